//! What a user is told about why a puzzle has no solution.

use crate::Result;
use crate::engine::Context;
use crate::sudoku::rotating::reader::{Found, Layout};

/// The digits that are repeated in a box.
pub fn repeats(found: &Found) -> impl Iterator<Item = String> {
    found.puzzle.repeats().map(|(label, digit)| {
        format!("box {label} holds the digit {digit} more than once, which no turn can mend")
    })
}

/// For a puzzle without a solution: the other layout, if that has one.
pub fn other_layout(found: &Found, spin: bool, context: &Context) -> Result<Option<String>> {
    let puzzle = found.puzzle.other_layout();
    let is_solvable = puzzle.repeats().next().is_none() && puzzle.is_solvable(spin, context)?;
    let other = if found.layout == Layout::Rows { "boxes" } else { "rows" };
    Ok(is_solvable.then(|| format!("it has a solution with --layout {other}")))
}

/// For a puzzle without a solution: its repeated digits, and the other readings that have one.
pub fn reasons(found: &Found, spin: bool, context: &Context) -> Result<Vec<String>> {
    let mut reasons: Vec<_> = repeats(found).chain(other_layout(found, spin, context)?).collect();
    if found.puzzle.is_solvable(!spin, context)? {
        reasons.push(format!("it has a solution {} --spin", if spin { "without" } else { "with" }));
    }
    Ok(reasons)
}
