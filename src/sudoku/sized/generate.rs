//! Seeded puzzles that have one solution.

use super::puzzle::{Boxes, Puzzle, Symbols};
use super::solver::matrix;
use crate::cover::{Links, refutes};
use crate::engine::{Context, Random, Runner};
use crate::error::refuse;
use crate::{Error, Result};

/// The nodes within which a search must end. A clue stays if no shorter one shows that it can go.
const PATIENCE: u64 = 1 << 11;

/// The effort of clause learning on each clue that is left, if they are more than were asked for.
const LEARNING: u64 = 30_000_000;

/// The cells of all attempts to reach a number of clues.
const EFFORT: usize = 300_000;

/// The first `limit` solutions, with the options in a random order. `None` if they are hard to find.
fn solutions(
    puzzle: &Puzzle,
    limit: usize,
    random: &mut Random,
    context: &Context,
) -> Result<Option<Vec<Puzzle>>> {
    let mut placings = puzzle.placings();
    random.shuffle(&mut placings);
    let covers =
        Links::new(&matrix(puzzle.boxes, &placings)).first_within(limit, PATIENCE, context)?;
    Ok(covers.map(|covers| covers.iter().map(|cover| puzzle.filled(&placings, cover)).collect()))
}

/// A full grid: a regular one, in which the cells of some symbols are filled afresh, again and again.
fn full(boxes: Boxes, random: &mut Random, context: &Context) -> Result<Puzzle> {
    let side = boxes.side();
    let symbol = |[row, column, _]: [usize; 3]| {
        1 << ((row * boxes.columns + row / boxes.rows + column) % side)
    };
    let mut grid = Puzzle {
        boxes,
        symbols: Symbols::USUAL,
        cells: (0..side * side).map(|cell| symbol(boxes.houses(cell))).collect(),
    };
    for _ in 0..2 * side {
        let mut symbols = Vec::from_iter((0..side).map(|at| 1 << at));
        random.shuffle(&mut symbols);
        let (cleared, mut open) = (symbols.iter().take(9).sum::<u32>(), grid.clone());
        open.cells
            .iter_mut()
            .filter(|marks| **marks & cleared != 0)
            .for_each(|marks| *marks = cleared);
        grid =
            solutions(&open, 1, random, context)?.and_then(|mut found| found.pop()).unwrap_or(grid);
    }
    Ok(grid)
}

/// Leaves out clues in this `order`, down to so many. One can go if the puzzle with the other symbols in its place
/// `is_barren`.
fn thin(
    puzzle: &mut Puzzle,
    order: &[usize],
    clues: Option<usize>,
    mut is_barren: impl FnMut(&Puzzle) -> Result<bool>,
) -> Result<()> {
    let all = puzzle.boxes.all();
    for &cell in order {
        let clue = puzzle.cells[cell];
        if clue.is_power_of_two() && Some(puzzle.clues()) != clues {
            puzzle.cells[cell] ^= all;
            puzzle.cells[cell] = if is_barren(puzzle)? { all } else { clue };
        }
    }
    Ok(())
}

/// A puzzle with one solution, which is the same for the same arguments. Without a number of `clues`,
/// it has none that could easily be left out.
///
/// # Errors
/// [`Error::Invalid`] if no puzzle can have that many, and [`Error::OutOfReach`] if none is found.
pub fn generate(boxes: Boxes, seed: u64, clues: Option<usize>, runner: &Runner) -> Result<Puzzle> {
    let (side, context, mut random) = (boxes.side(), runner.context()?, Random::new(seed));
    // For 9 by 9, McGuire, Tugemann and Civario (2014). With fewer than side - 1, two symbols could change places.
    let (least, cells) = (if side == 9 { 17 } else { side - 1 }, side * side);
    if clues.is_some_and(|clues| !(least..=cells).contains(&clues)) {
        refuse!(
            "a {side}x{side} puzzle with one solution has {least} to {cells} clues; ask for a number between"
        );
    }
    let solution = full(boxes, &mut random, &context)?;
    let (mut best, mut order) = (solution.clone(), Vec::from_iter(0..cells));
    for _ in 0..(EFFORT / cells / (cells / 81).max(1).pow(3)).max(1) {
        // A few clues more may let more than those go.
        let mut puzzle = best.clone();
        order[..3].iter().for_each(|&cell| puzzle.cells[cell] = solution.cells[cell]);
        random.shuffle(&mut order);
        let is_barren = |other: &Puzzle| {
            Ok(solutions(other, 1, &mut random, &context)?.is_some_and(|found| found.is_empty()))
        };
        thin(&mut puzzle, &order, clues, is_barren)?;
        if clues.is_none_or(|clues| clues == puzzle.clues()) {
            return Ok(puzzle);
        }
        best = if puzzle.clues() <= best.clues() { puzzle } else { best };
    }
    let is_barren = |other: &Puzzle| refutes(&matrix(boxes, &other.placings()), LEARNING, &context);
    thin(&mut best, &order, clues, is_barren)?;
    if clues == Some(best.clues()) {
        return Ok(best);
    }
    Err(Error::OutOfReach(format!(
        "the fewest clues that this seed reached are {}; ask for more, or try another seed",
        best.clues()
    )))
}
