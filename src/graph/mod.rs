//! Paths and cycles of any graph: those through every vertex, or all simple ones.
//!
//! A [`Graph`] comes from edges, a [`Board`] or a file that [`read`] takes. [`Paths`] says which of its paths are meant,
//! answers the questions of [`Solutions`](crate::Solutions) and checks a path. [`Count`] and [`List`] have further settings.
//!
//! ```
//! use everyway::Solutions;
//! use everyway::engine::Runner;
//! use everyway::graph::{Board, Graph, Paths};
//!
//! let grid = Graph::of_board(&Board::new(5, 5, "wazir".parse()?))?;
//! let (start, end) = (grid.vertex("0,0")?, grid.vertex("4,4")?);
//! let paths = Paths::new(grid).simple(true).start(start).end(end);
//! assert_eq!(paths.count(&Runner::new())?.to_string(), "8512");
//!
//! let path = paths.solve(&Runner::new())?.expect("there are many");
//! assert_eq!(paths.check(&path)?, None);
//! # Ok::<(), everyway::Error>(())
//! ```

mod board;
mod check;
pub(crate) mod classes;
pub(crate) mod count;
mod job;
mod list;
mod paths;
pub(crate) mod reader;
mod rotations;
mod sample;
pub(crate) mod search;
mod selftest;
pub(crate) mod settings;
mod structure;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;

pub use board::{Board, Piece, Square};
pub use count::Count;
pub(crate) use job::read_job;
pub use list::List;
pub use paths::Paths;
pub use reader::read;
pub(crate) use selftest::checks;
pub use settings::Method;
#[doc(hidden)]
pub use settings::{Purpose, Settings};
pub use structure::{Graph, Vertex};
