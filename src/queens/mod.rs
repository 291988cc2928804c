//! N-Queens: place n queens on an n by n board so that no two attack each other.
//!
//! [`count()`] gives the number of solutions, and [`Count`] does so with settings.

mod bitboard;
mod brute;
mod colour;
mod count;
mod plain;
mod symmetric;
mod trace;

pub use count::{Count, Method, count};
pub use trace::Step;
