//! Knight's tours: paths of knight's moves that visit every square of a board exactly once.
//!
//! [`count()`] gives the number of tours, and [`Count`] does so with settings. [`List`] visits them,
//! [`solve()`] builds one of any size, [`check()`] verifies one, and [`Trace`] shows the search.
//!
//! ```
//! use everyway::knight::{self, Board, Tours};
//!
//! assert_eq!(knight::count(5, 4, Tours::From((0, 0)))?.to_string(), "32");
//!
//! let board = Board::new(100, 100)?;
//! let tour = knight::solve(board, Tours::Closed)?.expect("this board has closed tours");
//! assert_eq!(knight::check(board, Tours::Closed, &tour)?, None);
//! # Ok::<(), everyway::Error>(())
//! ```

mod board;
#[cfg(feature = "cli")]
pub(crate) mod cases;
mod check;
pub(crate) mod choice;
mod construct;
mod count;
pub(crate) mod frontier;
#[cfg(feature = "cli")]
pub(crate) mod reader;
pub(crate) mod search;
pub(crate) mod theory;

pub use board::{Board, Square, Tours};
pub use check::{Flaw, check};
#[cfg(feature = "cli")]
pub(crate) use construct::require_size;
pub use construct::solve;
pub use count::{Count, Method, count};
#[cfg(feature = "cli")]
pub(crate) use count::{Route, Zeros};
pub use search::{DeadEnd, List, Step, Trace};
pub use theory::Obstacle;
