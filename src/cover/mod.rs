//! Exact cover, with secondary items, colours and multiplicities.
//!
//! Build a [`Matrix`], or read a [`Document`] in Knuth's DLX text format. A [`Search`] then counts,
//! lists, samples or solves it on every core, and [`check()`] verifies a cover. For many small questions about one matrix, such as the
//! completions of many sudoku grids, keep one [`Links`] on each thread.
//!
//! ```
//! use everyway::cover::{Matrix, Search};
//! use everyway::engine::Runner;
//!
//! // Dominoes on two rows of ten squares.
//! let mut matrix = Matrix::new(20, 0)?;
//! for left in (0..20).filter(|square| square % 10 < 9) {
//!     matrix.add_option([left, left + 1])?;
//! }
//! for top in 0..10 {
//!     matrix.add_option([top, top + 10])?;
//! }
//! let (search, runner) = (Search::new(&matrix), Runner::new());
//! assert_eq!(search.count(&runner)?.answer, 89);
//! assert_eq!(search.solve(&runner)?.map(|options| options.len()), Some(10));
//! # Ok::<(), everyway::Error>(())
//! ```

// `links` and `bitset` are the two methods, behind the trait in `solver`. They walk the same tree,
// which `tree` cuts into units for `count` and into `tasks` for `list` and `hunt`. `bounded` is a third, for
// multiplicities, and `plain` is the twin of all. `memo` counts without a search, and `learning` finds
// covers without one. `choice` and `hunt` race them against it.
mod bitset;
mod bounded;
mod check;
mod choice;
mod count;
mod document;
mod each_option;
mod hunt;
mod job;
mod learning;
mod links;
mod list;
mod lists;
mod matrix;
mod memo;
mod method;
mod plain;
mod reader;
mod sample;
mod search;
mod solver;
mod solvers;
mod table;
mod tasks;
#[cfg(test)]
mod tests;
mod tree;

pub use check::{Flaw, check};
pub use document::Document;
pub(crate) use job::{checks, read_job};
pub(crate) use learning::refutes;
pub use links::Links;
pub use matrix::Matrix;
pub use method::Method;
pub use reader::{Format, read, read_as};
pub use search::Search;
