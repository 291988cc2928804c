//! Sudoku: fill a 9 by 9 grid so that every row, column and 3 by 3 box holds each digit once.
//! [`sized`] has other sizes, pencil marks and a generator, and a [`Sudoku`] is a puzzle of either kind.
//!
//! ```
//! use everyway::sudoku::{self, Grid};
//!
//! let puzzle: Grid =
//!     "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..".parse()?;
//! let solution = sudoku::solve(&puzzle).expect("it has one");
//! assert!(solution.is_unique && solution.grid.to_string().starts_with("812753649"));
//! assert_eq!(sudoku::check(&solution.grid, Some(&puzzle)), None);
//! assert_eq!(sudoku::count(&puzzle)?, 1);
//! # Ok::<(), everyway::Error>(())
//! ```

mod any;
mod bands;
mod bitboard;
mod check;
mod count;
mod grid;
mod job;
mod lanes;
mod links;
pub(crate) mod many;
pub(crate) mod reader;
pub mod rotating;
pub mod sized;
mod solver;
#[cfg(test)]
mod tests;

pub use any::Sudoku;
pub use check::{Flaw, check};
pub use count::Count;
pub use grid::{Clash, Grid};
pub(crate) use job::{checks, read_job};
#[doc(hidden)]
pub use many::Many;
pub use many::{count_many, solve_many};
pub use reader::read_any;
pub(crate) use solver::Solver;
pub use solver::{Method, Solution};

use crate::engine::{Context, Runner};
use crate::{Isa, Result};

/// Reads the 9 by 9 puzzles of a file, in any spelling that the command takes. One that is damaged is an
/// error that names its line, and the others follow it. [`read_any`] takes every size.
pub fn read(source: impl std::io::Read + Send + 'static) -> impl Iterator<Item = Result<Grid>> {
    reader::grids(crate::input::Input::new("the input", source))
}

/// The solution of `puzzle`, or the least of several as strings of digits. It takes one thread.
pub fn solve(puzzle: &Grid) -> Option<Solution> {
    let found = Solver::new(Method::Auto, Isa::best()).solve(puzzle, &Context::default());
    found.expect("nothing stops a search that belongs to no run")
}

/// The first `limit` solutions of `puzzle`, in increasing order. It takes one thread.
pub fn list(puzzle: &Grid, limit: u64) -> Vec<Grid> {
    Solver::new(Method::Auto, Isa::best()).first(puzzle, limit)
}

/// The number of solutions of `puzzle`, on every core. [`Count`] offers limits and other settings.
///
/// # Errors
/// If threads cannot be started.
pub fn count(puzzle: &Grid) -> Result<u128> {
    Ok(Count::new(*puzzle).run(&Runner::new())?.answer)
}
