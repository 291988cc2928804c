//! Counts, lists and solves combinatorial puzzles exactly, on every core.

pub mod engine;
mod error;
pub mod queens;

pub use error::{Error, Result};
