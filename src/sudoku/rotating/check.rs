//! Checking an answer by replaying its turns. It uses no solver.

use super::puzzle::Puzzle;
use super::turns::{State, Turn};
use crate::sudoku::{Flaw, Grid, check};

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
        check(&self.grid, Some(&puzzle.grid(state))).map(|flaw| match flaw {
            Flaw::Changed { cell: (row, column), clue, digit } => {
                format!(
                    "cell {row},{column} holds {digit}, but the turns bring the clue {clue} there"
                )
            }
            flaw => flaw.to_string(),
        })
    }
}
