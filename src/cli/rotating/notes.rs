//! What a user is told about a puzzle's layout, and about why it has no solution.

use super::reader::{Found, Layout};
use crate::Result;
use crate::engine::Context;
use crate::sudoku::rotating::{Puzzle, Search};

/// The note on a layout that had to be assumed.
pub fn guess(found: &Found) -> Option<&'static str> {
    found
        .is_first_guess
        .then_some("read as the nine rows of a grid; if they are nine boxes, give --layout boxes")
}

/// The digits that are repeated in a box.
pub fn repeats(found: &Found) -> impl Iterator<Item = String> {
    found.puzzle.repeats().map(|(label, digit)| {
        format!("box {label} holds the digit {digit} more than once, which no turn can mend")
    })
}

/// For a puzzle without a solution: its repeated digits, and the other readings that have one.
pub fn reasons(found: &Found, spin: bool, context: &Context) -> Result<Vec<String>> {
    let mut solver = Search::new().solver();
    let mut is_solvable =
        |puzzle: &Puzzle, spin| Search::new().spin(spin).is_solvable(puzzle, &mut solver, context);
    let mut reasons: Vec<_> = repeats(found).collect();
    if is_solvable(&found.puzzle.other_layout(), spin)? {
        let other = if found.layout == Layout::Rows { "boxes" } else { "rows" };
        reasons.push(format!("it has a solution with --layout {other}"));
    }
    if is_solvable(&found.puzzle, !spin)? {
        reasons.push(format!("it has a solution {} --spin", if spin { "without" } else { "with" }));
    }
    Ok(reasons)
}
