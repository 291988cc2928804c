//! What a user is told about a puzzle's layout, and about why it has no solution.

use crate::Result;
use crate::engine::Context;
use crate::sudoku::rotating::reader::{Found, Layout};
use crate::sudoku::rotating::{Puzzle, Search};

/// The note on a layout that had to be assumed.
pub fn guess(found: &Found) -> Option<&'static str> {
    found.is_first_guess.then_some(match found.layout {
        Layout::Rows => {
            "read as the nine rows of a grid; if they are nine boxes, give --layout boxes"
        }
        Layout::Boxes => {
            "read as nine boxes; if they are the nine rows of a grid, give --layout rows"
        }
    })
}

/// The digits that are repeated in a box.
pub fn repeats(found: &Found) -> impl Iterator<Item = String> {
    found.puzzle.repeats().map(|(label, digit)| {
        format!("box {label} holds the digit {digit} more than once, which no turn can mend")
    })
}

pub fn is_solvable(puzzle: &Puzzle, spin: bool, context: &Context) -> Result<bool> {
    let search = Search::new().spin(spin);
    search.is_solvable(puzzle, &mut search.solver(), context)
}

/// For a puzzle without a solution: the other layout, if that has one.
pub fn other_layout(found: &Found, spin: bool, context: &Context) -> Result<Option<String>> {
    let puzzle = found.puzzle.other_layout();
    let is_solvable = puzzle.repeats().next().is_none() && is_solvable(&puzzle, spin, context)?;
    let other = if found.layout == Layout::Rows { "boxes" } else { "rows" };
    Ok(is_solvable.then(|| format!("it has a solution with --layout {other}")))
}

/// For a puzzle without a solution: its repeated digits, and the other readings that have one.
pub fn reasons(found: &Found, spin: bool, context: &Context) -> Result<Vec<String>> {
    let mut reasons: Vec<_> = repeats(found).chain(other_layout(found, spin, context)?).collect();
    if is_solvable(&found.puzzle, !spin, context)? {
        reasons.push(format!("it has a solution {} --spin", if spin { "without" } else { "with" }));
    }
    Ok(reasons)
}
