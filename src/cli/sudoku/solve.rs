//! `everyway sudoku solve` and `list`.

use std::path::PathBuf;

use clap::Args;

use super::{InputFlags, MethodFlags, note_clash, sized};
use crate::cli::each::{Each, Reply, Vouches};
use crate::cli::flags::{RunFlags, formats};
use crate::cli::record::{Format, Record};
use crate::cli::signals::Signals;
use crate::cli::status::Status;
use crate::sudoku::many::Posed;
use crate::sudoku::sized::Puzzle;
use crate::sudoku::{Grid, Solver};
use crate::{Result, render};

const SOLVE_EXAMPLES: &str = "\
Examples:
  everyway sudoku solve puzzles.txt                  81 digits for each puzzle, or none
  everyway sudoku solve puzzle.txt --format board    the solution, drawn";

const LIST_EXAMPLES: &str = "\
Examples:
  everyway sudoku list puzzle.txt --limit 10
  everyway sudoku list puzzles.txt --format csv      `line` says whose solution each is";

#[derive(Args)]
#[command(after_help = SOLVE_EXAMPLES)]
pub struct Solve {
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
#[command(after_help = LIST_EXAMPLES)]
pub struct List {
    /// Stop after this many solutions of each puzzle
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
struct Shared {
    /// Puzzles, each on one line or with a line a row [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    input: InputFlags,
    /// How to print a grid; text is its cells on one line
    #[arg(long, default_value = "text", ignore_case = true, help_heading = "Output")]
    #[arg(value_parser = formats(&[Format::Board, Format::Svg], None))]
    format: Format,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Shared {
    fn answer(
        &self,
        (fields, vouches): (&[&'static str], Vouches),
        signals: &Signals,
        answer_sized: impl Fn(Puzzle, &mut Reply) -> Result<()> + Sync,
        answer: impl Fn(Posed, &mut Solver, &mut Reply) -> Result<()> + Sync,
    ) -> Result<Status> {
        let (file, is_spaced) = (self.file.as_deref(), matches!(self.format, Format::Board));
        let each = Each::new(("sudoku", fields), file, self.format, &self.run, signals);
        let (each, reader) = (Each { vouches, is_spaced, ..each }, self.input.open(file, None)?);
        self.method.answer(&each, &reader.name(), reader.puzzles(), answer_sized, answer)
    }

    fn draw(&self, puzzle: &Grid, grid: Option<&Grid>, text: &mut Vec<u8>) {
        match (grid, self.format) {
            (None, _) => text.extend(b"none"),
            (Some(grid), Format::Board) => render::sudoku::board(grid, text),
            (Some(grid), Format::Svg) => render::svg::sudoku(puzzle, grid, text),
            (Some(grid), _) => text.extend(&grid.characters()),
        }
    }
}

impl Solve {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let fields = &["grid", "unique"];
        let sized = |puzzle, reply: &mut Reply| sized::solve(puzzle, self.shared.format, reply);
        self.shared.answer((fields, Vouches::Solved), signals, sized, |posed, solver, reply| {
            let (puzzle, found) = (posed.puzzle, posed.solve(solver, reply.context())?);
            let (grid, is_unique) = found.map(|found| (found.grid, found.is_unique)).unzip();
            let digits = || grid.map(|grid| grid.to_string());
            reply.write(
                || Record::default().with("grid", digits()).with("unique", is_unique),
                |text| self.shared.draw(&puzzle, grid.as_ref(), text),
            )?;
            match is_unique {
                Some(true) => {}
                Some(false) => reply.note("the solution is not unique; this is the least of them"),
                None => {
                    note_clash(&puzzle, reply);
                    reply.raise(Status::Negative);
                }
            }
            Ok(())
        })
    }
}

impl List {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let sized =
            |puzzle, reply: &mut Reply| sized::list(puzzle, self.limit, self.shared.format, reply);
        self.shared.answer((&["grid"], Vouches::Nothing), signals, sized, |posed, solver, reply| {
            let puzzle = posed.puzzle;
            note_clash(&puzzle, reply);
            posed.list(solver, self.limit, reply.context(), |grid| {
                reply.write(
                    || Record::default().with("grid", grid.to_string()),
                    |text| self.shared.draw(&puzzle, Some(grid), text),
                )
            })
        })
    }
}
