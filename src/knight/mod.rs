//! Knight's tours: paths of knight's moves that visit every square of a board exactly once.

mod board;

pub use board::{Board, Square, Tours};
