//! Knight's tours: paths of knight's moves that visit every square of a board exactly once.

mod board;
mod check;
pub(crate) mod choice;
mod construct;
mod count;
pub(crate) mod frontier;
pub(crate) mod search;
pub(crate) mod theory;

pub use board::{Board, Square, Tours};
pub use check::{Flaw, check};
#[cfg(feature = "cli")]
pub(crate) use construct::require_size;
pub use construct::{LARGEST_TOUR, solve};
pub use count::{Count, Method, count};
#[cfg(feature = "cli")]
pub(crate) use count::{Route, Zeros};
pub use search::{DeadEnd, List, Step, Trace};
pub use theory::Obstacle;
