//! Counts, lists and solves combinatorial puzzles exactly, on every core.
//!
//! ```
//! assert_eq!(everyway::queens::count(10)?, 724);
//! # Ok::<(), everyway::Error>(())
//! ```
//!
//! Each puzzle has a module, such as [`queens`]. All of them answer the questions of
//! [`Solutions`], and make a [`Job`](engine::Job) for a long count. [`engine`] runs them, and runs
//! your own puzzles too.

#![warn(missing_docs)]
// Some of the library serves only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod binding;
mod bits;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod cover;
pub mod engine;
mod error;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod fuzzing;
pub mod graph;
mod input;
pub mod knight;
#[cfg(feature = "cli")]
mod launcher;
mod machine;
mod methods;
mod published;
mod puzzles;
pub mod queens;
mod record;
#[cfg(feature = "cli")]
mod render;
mod selftest;
mod simd;
mod solutions;
pub mod sudoku;
mod symmetry;
#[cfg(test)]
mod testing;
mod words;

pub use error::{Error, Result};
pub use num_bigint::BigUint;
pub use simd::Isa;
pub use solutions::Solutions;
use sudoku::rotating;
pub use symmetry::Symmetry;

/// Runs the README's example with the other tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
