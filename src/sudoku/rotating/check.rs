//! Checking an answer by replaying its turns. It uses no solver.

use super::puzzle::Puzzle;
use super::turns::{State, Turn};
use crate::sudoku::Grid;

/// An answer as someone gives it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub turns: Vec<Turn>,
    pub arrangement: Option<[u8; 9]>,
    /// Only an answer with spin has them.
    pub orientations: Option<[u8; 9]>,
    pub grid: Grid,
}

impl Claim {
    /// The first thing that is wrong with it, if any is.
    pub fn flaw(&self, puzzle: &Puzzle, spin: bool) -> Option<String> {
        let state = State::START.after_all(&self.turns, spin || self.orientations.is_some());
        for (name, given, reached) in [
            ("arrangement", self.arrangement, state.arrangement()),
            ("orientations", self.orientations, state.orientations()),
        ] {
            if let Some(given) = given.filter(|&given| given != reached) {
                return Some(format!("the turns give the {name} {reached:?}, not {given:?}"));
            }
        }
        let clues = puzzle.grid(state);
        for (cell, (&clue, &digit)) in clues.cells().iter().zip(self.grid.cells()).enumerate() {
            let (row, column) = (cell / 9, cell % 9);
            if digit == 0 {
                return Some(format!("cell {row},{column} is empty"));
            }
            if clue != 0 && clue != digit {
                return Some(format!(
                    "cell {row},{column} holds {digit}, but the turns bring the clue {clue} there"
                ));
            }
        }
        self.grid.clash().map(|clash| clash.to_string())
    }
}
