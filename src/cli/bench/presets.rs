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
const OPEN: Puzzle = Puzzle::Knight(Tours::Open);
const CLOSED: Puzzle = Puzzle::Knight(Tours::Closed);

fn list(words: &str) -> Vec<String> {
    vec![words.into()]
}

fn by(methods: &str) -> Axes {
    Axes { method: list(methods), ..Axes::default() }
}

fn table(
    (name, topic): (&'static str, &str),
    puzzle: Puzzle,
    problems: Vec<Problem>,
    axes: Axes,
) -> Result<Sweep> {
    Ok(Sweep {
        name,
        title: format!("{}: {topic}", puzzle.title()),
        ..axes.sweep(puzzle, problems)?
    })
}

fn open_tours(boards: &[(u32, u32)]) -> Result<Vec<Problem>> {
    Problem::knight(boards, Tours::Open)
}

fn closed_tours(boards: &[(u32, u32)]) -> Result<Vec<Problem>> {
    Problem::knight(boards, Tours::Closed)
}

pub fn symmetry(scratch: &Scratch) -> Result<Vec<Sweep>> {
    let all = |method, nodes| Axes { symmetry: list("all"), nodes, ..by(method) };
    let on_off = |method, nodes| Axes { symmetry: list("full,none"), nodes, ..by(method) };
    let (few, many) = (vec![scratch.rotating(4)?], vec![scratch.rotating(200)?]);
    Ok(vec![
        table(
            ("bitboard", "backtracking"),
            Puzzle::Queens,
            Problem::queens(10..=14)?,
            all("bitboard", true),
        )?,
        table(
            ("colour", "colour split"),
            Puzzle::Queens,
            Problem::queens(13..=17)?,
            all("colour", false),
        )?,
        table(
            ("search", "search"),
            OPEN,
            open_tours(&[(5, 5), (5, 6), (5, 7)])?,
            on_off("search", true),
        )?,
        table(
            ("frontier", "frontier sweep"),
            CLOSED,
            closed_tours(&[(6, 7), (6, 8), (6, 10)])?,
            on_off("frontier", false),
        )?,
        table(("rotating", "default method"), ROTATING, many, on_off("auto", false))?,
        table(("rotating-dlx", "dancing links"), ROTATING, few, on_off("dlx", false))?,
    ])
}

pub fn pruning() -> Result<Vec<Sweep>> {
    let plain = Axes { symmetry: list("none"), nodes: true, ..by("bitboard") };
    let queens = table(
        ("queens", "backtracking against n!"),
        Puzzle::Queens,
        Problem::queens(4..=15)?,
        plain,
    )?;
    let on_off = Axes { prune: list("all"), nodes: true, ..by("search") };
    let boards = open_tours(&[(3, 7), (4, 5), (5, 5), (4, 7)])?;
    Ok(vec![
        Sweep { shows_saving: true, ..queens },
        table(("knight", "pruning"), OPEN, boards, on_off)?,
    ])
}

pub fn methods(scratch: &Scratch) -> Result<Vec<Sweep>> {
    let isas = Axes { isa: list("all"), ..by("colour") };
    Ok(vec![
        table(("queens", "methods"), Puzzle::Queens, Problem::queens(8..=15)?, by("all"))?,
        table(("isa", "instruction sets"), Puzzle::Queens, Problem::queens(15..=17)?, isas)?,
        table(("knight", "methods"), OPEN, open_tours(&[(5, 5), (5, 6), (5, 7)])?, by("all"))?,
        table(("sudoku", "methods"), SUDOKU, vec![scratch.sudokus(500)?], by("all"))?,
        table(("rotating", "methods"), ROTATING, vec![scratch.rotating(100)?], by("all"))?,
        table(("cover", "methods"), Puzzle::Cover, scratch.langford()?, by("all"))?,
    ])
}

pub fn threads(scratch: &Scratch) -> Result<Vec<Sweep>> {
    let cores = Runner::usable_cores();
    // One core has nothing to show but that a second thread gains nothing.
    let scaled =
        |method| Axes { threads: list(if cores > 1 { "all" } else { "1,2" }), ..by(method) };
    // Many cores need more work, or they would only show their start.
    let queens = |n: u32| Problem::queens([n + u32::from(cores >= 16)]);
    Ok(vec![
        table(("colour", "colour split"), Puzzle::Queens, queens(18)?, scaled("colour"))?,
        table(("bitboard", "backtracking"), Puzzle::Queens, queens(15)?, scaled("bitboard"))?,
        table(("search", "search"), OPEN, open_tours(&[(6, 6)])?, scaled("search"))?,
        table(
            ("frontier", "frontier sweep"),
            CLOSED,
            closed_tours(&[(7, 8)])?,
            scaled("frontier"),
        )?,
        table(
            ("sudoku", "a file of puzzles"),
            SUDOKU,
            vec![scratch.sudokus(2000)?],
            scaled("bitboard"),
        )?,
        table(
            ("cover", "bitsets"),
            Puzzle::Cover,
            scratch.langford()?.split_off(2),
            scaled("bitset"),
        )?,
    ])
}
