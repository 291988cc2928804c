//! N-Queens: place n queens on an n by n board so that no two attack each other.
//!
//! [`count()`] gives the number of solutions, and [`Count`] does so with settings.

mod bitboard;
#[allow(dead_code)]
mod board;
mod brute;
mod colour;
mod count;
mod plain;
#[cfg(feature = "cli")]
pub(crate) mod reader;
mod symmetric;
mod trace;

pub use board::{Board, Diagonal};
pub use count::{Count, Method, count};
pub use trace::Step;
