//! The four ready-made benchmarks. Their sizes suit a slow machine with two cores.

use super::axes::Axes;
use super::inputs::Scratch;
use super::puzzle::{Problem, Puzzle};
use super::sweep::Sweep;
use crate::Result;
use crate::engine::Runner;
use crate::knight::Tours;

const SUDOKU: Puzzle = Puzzle::Sudoku { limit: None };
const ROTATING: Puzzle = Puzzle::Rotating { spin: false };

/// A puzzle, and the problems that are the rows of a table.
type Rows = (Puzzle, Vec<Problem>);

fn queens(sides: impl IntoIterator<Item = u32>) -> Result<Rows> {
    Ok((Puzzle::Queens(Default::default()), Problem::queens(sides, Default::default())?))
}

fn knight(tours: Tours, boards: &[(u32, u32)]) -> Result<Rows> {
    Ok((Puzzle::Knight(tours), Problem::knight(boards, tours)?))
}

fn list(words: &str) -> Vec<String> {
    vec![words.into()]
}

fn by(methods: &str) -> Axes {
    Axes { method: list(methods), ..Axes::default() }
}

fn table(name: &'static str, topic: &str, (puzzle, problems): Rows, axes: Axes) -> Result<Sweep> {
    let title = format!("{}: {topic}", puzzle.title());
    Ok(Sweep { name, title, ..axes.sweep(puzzle, problems)? })
}

pub fn symmetry(scratch: &Scratch) -> Result<Vec<Sweep>> {
    let all = |method, nodes| Axes { symmetry: list("all"), nodes, ..by(method) };
    let on_off = |method, nodes| Axes { symmetry: list("full,none"), nodes, ..by(method) };
    let (few, many) = (vec![scratch.rotating(4)?], vec![scratch.rotating(200)?]);
    let open = knight(Tours::Open, &[(5, 5), (5, 6), (5, 7)])?;
    let closed = knight(Tours::Closed, &[(6, 7), (6, 8), (6, 10)])?;
    Ok(vec![
        table("bitboard", "backtracking", queens(10..=14)?, all("bitboard", true))?,
        table("colour", "colour split", queens(13..=17)?, all("colour", false))?,
        table("search", "search", open, on_off("search", true))?,
        table("frontier", "frontier sweep", closed, on_off("frontier", false))?,
        table("rotating", "default method", (ROTATING, many), on_off("auto", false))?,
        table("rotating-dlx", "dancing links", (ROTATING, few), on_off("dlx", false))?,
    ])
}

pub fn pruning() -> Result<Vec<Sweep>> {
    let plain = Axes { symmetry: list("none"), nodes: true, ..by("bitboard") };
    let queens = table("queens", "backtracking against n!", queens(4..=15)?, plain)?;
    let on_off = Axes { prune: list("all"), nodes: true, ..by("search") };
    let open = knight(Tours::Open, &[(3, 7), (4, 5), (5, 5), (4, 7)])?;
    Ok(vec![Sweep { shows_saving: true, ..queens }, table("knight", "pruning", open, on_off)?])
}

pub fn methods(scratch: &Scratch) -> Result<Vec<Sweep>> {
    let isas = Axes { isa: list("all"), ..by("colour") };
    Ok(vec![
        table("queens", "methods", queens(8..=15)?, by("all"))?,
        table("isa", "instruction sets", queens(15..=17)?, isas)?,
        table("knight", "methods", knight(Tours::Open, &[(5, 5), (5, 6), (5, 7)])?, by("all"))?,
        table("sudoku", "methods", (SUDOKU, vec![scratch.sudokus(500)?]), by("all"))?,
        table("rotating", "methods", (ROTATING, vec![scratch.rotating(100)?]), by("all"))?,
        table("cover", "methods", (Puzzle::Cover, scratch.langford()?), by("all"))?,
    ])
}

pub fn threads(scratch: &Scratch) -> Result<Vec<Sweep>> {
    let cores = Runner::usable_cores();
    // One core has nothing to show but that a second thread gains nothing.
    let scaled =
        |method| Axes { threads: list(if cores > 1 { "all" } else { "1,2" }), ..by(method) };
    // Many cores need more work, or they would only show their start.
    let queens = |n: u32| queens([n + u32::from(cores >= 16)]);
    let (sudokus, langford) = (vec![scratch.sudokus(2000)?], scratch.langford()?.split_off(2));
    Ok(vec![
        table("colour", "colour split", queens(18)?, scaled("colour"))?,
        table("bitboard", "backtracking", queens(15)?, scaled("bitboard"))?,
        table("search", "search", knight(Tours::Open, &[(6, 6)])?, scaled("search"))?,
        table("frontier", "frontier sweep", knight(Tours::Closed, &[(7, 8)])?, scaled("frontier"))?,
        table("sudoku", "a file of puzzles", (SUDOKU, sudokus), scaled("bitboard"))?,
        table("cover", "bitsets", (Puzzle::Cover, langford), scaled("bitset"))?,
    ])
}
