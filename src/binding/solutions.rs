//! Puzzles and solutions from text, and solutions as pictures.

use crate::engine::Context;
use crate::error::refuse;
use crate::graph::{self, Paths, Vertex};
use crate::input::Input;
use crate::input::solutions::{Fault, Parsed};
use crate::knight::{self, Question, Square};
use crate::queens::{self, Rules};
use crate::render::format::Format;
use crate::render::{self, svg};
use crate::sudoku::Sudoku;
use crate::sudoku::reader::{Form, Reader, Settings};
use crate::sudoku::rotating::reader::Layout;
use crate::sudoku::rotating::{self, answers};
use crate::sudoku::sized::Boxes;
use crate::{Error, Result};

/// The one `thing` that an input holds.
pub fn only<T>(mut all: Vec<T>, name: &str, thing: &str) -> Result<T> {
    match all.len() {
        1 => Ok(all.remove(0)),
        0 => refuse!("{name} holds no {thing}; give one"),
        many => refuse!("{name} holds {many} {thing}s; give one at a time"),
    }
}

/// The one solution that was read, or what is wrong with it.
fn claimed<T>(
    read: Vec<(u64, Parsed<T>)>,
    name: &str,
) -> Result<std::result::Result<Vec<T>, String>> {
    let claim = |(line, parsed)| match parsed {
        Ok(solution) => Ok(Ok(solution)),
        Err(Fault::Wrong(reason)) => Ok(Err(reason)),
        Err(Fault::Unreadable(fault)) => refuse!("{name}, line {line}: {fault}"),
    };
    only(read.into_iter().map(claim).collect::<Result<_>>()?, name, "solution")
}

/// Why a text is no solution of the queens. `remark` hears how it was read, if there was a choice.
pub fn queens_fault(input: Input, rules: Rules, remark: &dyn Fn(&str)) -> Result<Option<String>> {
    let (name, mut read) = (input.name().to_owned(), Vec::new());
    queens::reader::solutions::read(input, |entry| {
        entry.remark.into_iter().for_each(remark);
        read.push((entry.line, entry.placement));
        Ok(())
    })?;
    Ok(claimed(read, &name)?.map_or_else(Some, |columns| rules.fault(&columns)))
}

/// Why a text is no tour.
pub fn tour_fault(input: Input, question: &Question) -> Result<Option<String>> {
    let (name, mut read) = (input.name().to_owned(), Vec::new());
    knight::require_size(&question.region)?;
    knight::reader::read(input, &question.region, |line, tour| {
        read.push((line, tour));
        Ok(())
    })?;
    match claimed(read, &name)? {
        Ok(tour) => Ok(question.flaw(&tour)?.map(|flaw| flaw.to_string())),
        Err(reason) => Ok(Some(reason)),
    }
}

/// Why a text is no solution of these.
pub fn path_fault(input: Input, paths: &Paths) -> Result<Option<String>> {
    let (name, mut read) = (input.name().to_owned(), Vec::new());
    graph::reader::solutions::read(input, paths.graph(), |line, path| {
        read.push((line, path));
        Ok(())
    })?;
    claimed(read, &name)?.map_or_else(|reason| Ok(Some(reason)), |path| paths.check(&path))
}

/// Why the one answer of `input`, as `rotating solve` prints it, is wrong.
pub fn rotating_fault(
    mut input: Input,
    puzzle: &rotating::Puzzle,
    spin: bool,
    context: &Context,
) -> Result<Option<String>> {
    let given = std::iter::from_fn(|| answers::read(&mut input).transpose());
    let given = given.collect::<Result<_>>()?;
    only(given, input.name(), "answer")?.flaw(puzzle, spin, context)
}

/// The sudokus of an input, each with its line and the solution that may stand beside it. If `is_filled`, 0 may be a symbol
/// of a full grid.
pub fn sudokus(
    input: Input,
    boxes: Option<Boxes>,
    form: Option<Form>,
    is_filled: Option<bool>,
) -> impl Iterator<Item = (u64, Result<(Sudoku, Option<Sudoku>)>)> {
    Reader::new(input, Settings { boxes, form, is_filled })
}

/// The one rotating sudoku of an input, and a remark if its layout had to be assumed.
pub fn rotating_puzzle(
    input: Input,
    layout: Option<Layout>,
) -> Result<(rotating::Puzzle, Option<&'static str>)> {
    let name = input.name().to_owned();
    let all = rotating::reader::Reader::new(input, layout).map(|(_, found)| found);
    let found = only(all.collect::<Result<_>>()?, &name, "puzzle")?;
    Ok((found.puzzle, found.guess()))
}

fn picture(rows: u32, columns: u32, draw: impl FnOnce(&mut Vec<u8>)) -> Option<String> {
    svg::require_drawable(rows.into(), columns.into()).ok().map(|()| text_of(draw))
}

fn text_of(draw: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut text = Vec::new();
    draw(&mut text);
    String::from_utf8_lossy(&text).into()
}

fn undrawable(flaw: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("only a solution can be drawn, and {flaw}"))
}

/// A solution as SVG, unless the board is too large for a picture.
pub fn draw_queens(board: &queens::Board, columns: &[u32]) -> Result<Option<String>> {
    let n = board.side();
    if columns.len() != n as usize || columns.iter().any(|&column| column >= n) {
        return Err(undrawable(format_args!("this does not fit the {n} by {n} board")));
    }
    Ok(picture(n, n, |text| svg::queens(board, columns, text)))
}

/// The same for a tour.
pub fn draw_tour(question: &Question, tour: &[Square]) -> Result<Option<String>> {
    question.flaw(tour)?.map_or(Ok(()), |flaw| Err(undrawable(flaw)))?;
    let Question { region, is_closed, .. } = question;
    let board = region.board();
    Ok(picture(board.rows(), board.columns(), |text| svg::knight(region, tour, *is_closed, text)))
}

/// The same for a path on a board.
pub fn draw_path(paths: &Paths, path: &[Vertex]) -> Result<Option<String>> {
    paths.check(path)?.map_or(Ok(()), |flaw| Err(undrawable(flaw)))?;
    let layout = render::graph::layout(Format::Svg, paths).ok();
    Ok(layout.map(|layout| text_of(|text| (layout.body)(path, text))))
}

/// A grid that completes `puzzle`, as SVG.
pub fn draw_sudoku(puzzle: &Sudoku, grid: &Sudoku) -> Result<String> {
    grid.flaw(Some(puzzle)).map_or(Ok(()), |flaw| Err(undrawable(flaw)))?;
    Ok(text_of(|text| svg::sudoku(&puzzle.into(), &grid.into(), text)))
}
