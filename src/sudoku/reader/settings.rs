//! What a reader is told, and what it gives.

use crate::sudoku::Sudoku;
use crate::sudoku::sized::puzzle::Boxes;

/// A puzzle, and the solution that may follow it on its line.
pub(crate) type Content = (Sudoku, Option<Sudoku>);

/// What lines are that could be puzzles, or the rows of one puzzle's pencil marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Form {
    Grids,
    Marks,
}

crate::methods::methods!(Form {
    Grids ["grids"] heeds [],
    Marks ["marks"] heeds [],
});

/// What the text need not show by itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settings {
    pub boxes: Option<Boxes>,
    pub form: Option<Form>,
    /// Whether a grid is filled if it has 0 wherever its last symbol would be. By default only 9 by 9 is not.
    pub is_filled: Option<bool>,
}

impl Settings {
    pub fn of(boxes: Option<Boxes>) -> Self {
        Self { boxes, ..Self::default() }
    }
}
