//! The `everyway` command, run as its users run it.
#![cfg(feature = "cli")]

mod checkpoints;
mod constrained;
mod cover;
mod estimate;
mod knight;
mod knight_search;
mod knight_tours;
#[cfg(unix)]
mod mishaps;
mod pictures;
mod queens;
mod queens_solutions;
#[cfg(unix)]
mod rotating;
mod stopping;
mod sudoku;
mod support;
mod tools;
