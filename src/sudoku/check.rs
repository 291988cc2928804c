//! Whether a grid is a solution. It uses neither solver.

use std::fmt;

use super::{Clash, Grid};

/// Why a grid is no solution. A cell is its row and column, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// This cell is empty.
    Empty((u32, u32)),
    /// A cell differs from the puzzle's clue.
    #[non_exhaustive]
    Changed {
        /// Where.
        cell: (u32, u32),
        /// What the puzzle has there.
        clue: u8,
        /// What the grid has there.
        digit: u8,
    },
    /// A digit is repeated.
    Clash(Clash),
}

/// The first flaw of `grid` as a solution, of `puzzle` if there is one. `None` if it is valid.
pub fn check(grid: &Grid, puzzle: Option<&Grid>) -> Option<Flaw> {
    let clues = puzzle.map_or([0; 81], |puzzle| puzzle.0);
    let wrong_cell = (0..).zip(grid.0.into_iter().zip(clues)).find_map(|(at, (digit, clue))| {
        let cell = (at / 9, at % 9);
        match digit {
            0 => Some(Flaw::Empty(cell)),
            _ => (clue != 0 && clue != digit).then_some(Flaw::Changed { cell, clue, digit }),
        }
    });
    wrong_cell.or_else(|| grid.clash().map(Flaw::Clash))
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty((row, column)) => write!(formatter, "cell {row},{column} is empty"),
            Self::Changed { cell: (row, column), clue, digit } => {
                write!(formatter, "cell {row},{column} holds {digit}, but the clue is {clue}")
            }
            Self::Clash(clash) => clash.fmt(formatter),
        }
    }
}
