//! Rotating sudoku: the nine boxes are shuffled, and must be turned back before the grid can be
//! completed.
//!
//! Positions 0 to 8 are row-major, and each [`Turn`] moves a 2x2 block of boxes a quarter round.
//!
//! ```
//! use everyway::engine::Runner;
//! use everyway::sudoku::rotating::{Puzzle, Search};
//!
//! let puzzle: Puzzle = ".2...1.7. ...7...9. 7.6..2543 5.3.984.2 6.83....9 \
//!                       .6..81... .8....25. 9..61...7 ..954..6."
//!     .parse()?;
//! let (search, runner) = (Search::new(), Runner::new());
//!
//! let totals = search.count(&puzzle, &runner)?.answer;
//! assert_eq!((totals.classes, totals.solutions), (1, 1));
//!
//! let answer = search.solve(&puzzle, &runner)?.expect("one class is solvable");
//! assert_eq!(answer.turns.len(), 1);
//! assert_eq!(answer.grid.clues(), 81);
//! # Ok::<(), everyway::Error>(())
//! ```

pub(crate) mod answers;
mod check;
mod classes;
mod count;
mod generate;
mod job;
mod list;
mod puzzle;
pub(crate) mod reader;
mod sample;
mod search;
mod shortest;
#[cfg(test)]
mod tests;
mod turns;

pub use count::Totals;
pub use generate::generate;
pub(crate) use job::{checks, read_job};
pub use puzzle::Puzzle;
pub use search::{Answer, Search};
pub use turns::{State, Turn};

/// Reads the puzzles of a file, as boxes or rows according to what the text shows. One that is
/// damaged is an error that names its line, and the others follow it.
pub fn read(
    source: impl std::io::Read + Send + 'static,
) -> impl Iterator<Item = crate::Result<Puzzle>> {
    let input = crate::input::Input::new("the input", source);
    reader::Reader::new(input, None).map(|(_, found)| Ok(found?.puzzle))
}
