//! The `everyway` command, run as its users run it.
#![cfg(feature = "cli")]

#[cfg(unix)]
mod batch;
mod bench;
mod checkpoints;
mod constrained;
mod cover;
mod destinations;
mod drawings;
mod estimate;
mod failures;
mod findings;
mod knight;
mod knight_search;
mod knight_tours;
#[cfg(unix)]
mod limits;
mod manual;
#[cfg(unix)]
mod mishaps;
mod pictures;
mod queens;
mod queens_solutions;
mod rotating;
#[cfg(unix)]
mod scripts;
#[cfg(unix)]
mod stopping;
mod sudoku;
mod support;
mod tools;
