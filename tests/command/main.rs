//! The `everyway` command, run as its users run it.
#![cfg(feature = "cli")]

#[cfg(unix)]
mod batch;
mod bench;
#[cfg(unix)]
mod build_script;
#[cfg(unix)]
mod checkpoint_recovery;
mod checkpoints;
mod confirmation;
mod cover;
#[cfg(unix)]
mod docs;
mod estimate;
mod failures;
mod fleet;
mod fuzzing;
mod graph;
mod html_and_svg;
mod info_selftest_help;
mod input_styles;
mod knight;
mod knight_boards;
mod knight_search;
mod knight_tours;
#[cfg(unix)]
mod limits;
mod manual;
mod output_files;
mod own_problems;
mod plans;
mod queens;
mod queens_constrained;
mod queens_solutions;
mod queens_variants;
mod ranges;
mod read_back;
mod rotating;
mod sampling;
mod saved_files;
mod schemas;
#[cfg(unix)]
mod scripts;
#[cfg(unix)]
mod stopping;
mod stored;
mod sudoku;
mod sudoku_sizes;
mod support;
mod union;
mod verification;
