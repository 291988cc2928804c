//! Knight's tours: paths of knight's moves that visit every square of a board exactly once.

mod board;
#[allow(dead_code)]
pub(crate) mod theory;

pub use board::{Board, Square, Tours};
pub use theory::Obstacle;
