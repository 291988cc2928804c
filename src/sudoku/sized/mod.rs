//! Sudoku of any size from 4 by 4 to 25 by 25, and with pencil marks, through exact cover.
//!
//! ```
//! use everyway::Solutions;
//! use everyway::engine::Runner;
//! use everyway::sudoku::sized::Puzzle;
//!
//! let empty: Puzzle = "....\n....\n....\n....".parse()?;
//! assert_eq!(empty.count(&Runner::new())?, 288_u32.into());
//! assert_eq!(empty.solve(&Runner::new())?.unwrap().to_string(), "1234341221434321");
//! # Ok::<(), everyway::Error>(())
//! ```

pub(super) mod cells;
mod generate;
pub(super) mod puzzle;
mod solver;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use super::reader::{Reader, Settings, only, read_any};
use crate::input::Input;
use crate::{Error, Result};
pub use generate::generate;
pub use puzzle::{Boxes, Puzzle};
pub(crate) use solver::{matrix, read_job};

/// Reads the puzzles of a file, in any spelling that the command takes. They have these boxes, or without
/// them any size. One that is damaged is an error that names its line, and the others follow it.
///
/// ```
/// let file = format!("1..4..1......3..\n123456{}\n", ".".repeat(30));
/// let puzzles = everyway::sudoku::sized::read(std::io::Cursor::new(file), None);
/// let sides = puzzles.map(|puzzle| puzzle.map(|puzzle| puzzle.boxes().side()));
/// assert_eq!(sides.collect::<Result<Vec<_>, _>>()?, [4, 6]);
/// # Ok::<(), everyway::Error>(())
/// ```
pub fn read(
    source: impl std::io::Read + Send + 'static,
    boxes: Option<Boxes>,
) -> impl Iterator<Item = Result<Puzzle>> {
    read_any(source, boxes).map(|puzzle| puzzle.map(Puzzle::from))
}

impl Puzzle {
    /// Reads one grid that has these boxes, or without them the usual ones for its size.
    pub fn read(text: &str, boxes: Option<Boxes>) -> Result<Self> {
        let reader = Reader::new(Input::of_text(text), Settings::of(boxes));
        only(reader.map(|(_, content)| Ok(content?.0.into())))
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text, None)
    }
}
