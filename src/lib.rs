//! Counts, lists and solves combinatorial puzzles exactly, on every core.
//!
//! ```
//! assert_eq!(everyway::queens::count(10)?, 724);
//! # Ok::<(), everyway::Error>(())
//! ```
//!
//! Each puzzle has a module, such as [`queens`]. [`engine`] runs them, and runs your own puzzles too.

#![warn(missing_docs)]

#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod cover;
pub mod engine;
mod error;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod input;
pub mod knight;
pub mod queens;
#[cfg(feature = "cli")]
mod render;
mod simd;
pub mod sudoku;
mod symmetry;
mod words;

pub use error::{Error, Result};
pub use num_bigint::BigUint;
pub use simd::Isa;
pub use symmetry::Symmetry;

/// Runs the README's example with the other tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
