//! Random puzzles with exactly one solvable class and one solution.

use super::puzzle::Puzzle;
use super::search::{Search, can_complete};
use super::turns::State;
use crate::engine::{Context, Random};
use crate::error::refuse;
use crate::sudoku::Solver;
use crate::{Error, Result};

/// No sudoku with fewer clues has one solution (McGuire, Tugemann and Civario, 2012).
const FEWEST_CLUES: usize = 17;

/// Full grids that are thinned out before the search gives up.
const ATTEMPTS: usize = 100;

/// A puzzle with `clues` clues, one solvable class and one solution, which needs at least one turn.
///
/// A seed gives the same puzzle on every machine.
///
/// # Errors
/// [`Error::Invalid`] unless there are 17 to 81 clues. [`Error::OutOfReach`] if no such puzzle turns
/// up, as is likely below 25 clues.
pub fn generate(seed: u64, clues: usize) -> Result<Puzzle> {
    if !(FEWEST_CLUES..=81).contains(&clues) {
        refuse!(
            "no puzzle with {clues} clues has exactly one solution, which takes at least \
             {FEWEST_CLUES} of the 81 cells; 26 to 81 are found quickly"
        );
    }
    let search = Search::new();
    let (random, solver) = (Random::new(seed), search.solver());
    let mut maker = Maker { search, random, solver, context: Context::default() };
    let mut fewest = 81;
    for _ in 0..ATTEMPTS {
        let full = maker.full_grid()?;
        match maker.thinned(full, clues)? {
            Some((puzzle, left)) if left == clues => return maker.shuffled(&puzzle),
            Some((_, left)) => fewest = fewest.min(left),
            None => {}
        }
    }
    Err(Error::OutOfReach(format!(
        "no puzzle with {clues} clues and one solution turned up in {ATTEMPTS} grids; the fewest \
         was {fewest}, so ask for that many, or try another seed"
    )))
}

struct Maker {
    search: Search,
    random: Random,
    solver: Solver,
    context: Context,
}

impl Maker {
    fn order<const N: usize>(&mut self) -> [u8; N] {
        let mut order = std::array::from_fn(|index| index as u8);
        self.random.shuffle(&mut order);
        order
    }

    /// The boxes of a random solution. The solver only says yes or no, so its order has no part.
    fn full_grid(&mut self) -> Result<[[u8; 9]; 9]> {
        let mut rows = [0; 81];
        for cell in 0..81 {
            for digit in self.order::<9>() {
                rows[cell] = digit + 1;
                if can_complete(&rows, &mut self.solver, &self.context)? {
                    break;
                }
            }
        }
        Ok(*Puzzle::from_rows(&rows).boxes())
    }

    fn is_unique(&mut self, boxes: [[u8; 9]; 9]) -> Result<bool> {
        let puzzle = Puzzle::new(boxes)?;
        Ok(self.search.count_with(&puzzle, Some(2), &mut self.solver, &self.context)?.solutions
            == 1)
    }

    /// Takes away clues in a random order while the solution stays unique, down to `clues`. Gives
    /// the puzzle and the clues left, unless even the full boxes fit together in several ways.
    fn thinned(
        &mut self,
        mut boxes: [[u8; 9]; 9],
        clues: usize,
    ) -> Result<Option<(Puzzle, usize)>> {
        if !self.is_unique(boxes)? {
            return Ok(None);
        }
        let mut left = 81;
        for cell in self.order::<81>() {
            let mut fewer = boxes;
            fewer.as_flattened_mut()[usize::from(cell)] = 0;
            if left > clues && self.is_unique(fewer)? {
                (boxes, left) = (fewer, left - 1);
            }
        }
        Ok(Some((Puzzle::new(boxes)?, left)))
    }

    /// The boxes in a random order, outside the one solvable class.
    fn shuffled(&mut self, solved: &Puzzle) -> Result<Puzzle> {
        loop {
            let puzzle = Puzzle::new(self.order().map(|label| solved.boxes()[usize::from(label)]))?;
            if !can_complete(puzzle.grid(State::START).cells(), &mut self.solver, &self.context)? {
                return Ok(puzzle);
            }
        }
    }
}
