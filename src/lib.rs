//! Counts, lists and solves combinatorial puzzles exactly, on every core.

pub mod engine;
mod error;
pub mod queens;
mod simd;

pub use error::{Error, Result};
pub use simd::Isa;
