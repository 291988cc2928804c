//! `everyway._native`: the library for the Python package beside it, which gives its answers their types.
//!
//! A function takes the keywords that it knows out of a dictionary, and gives its work to a [`call::Call`].
//! Large arguments and answers are bytes, so that Python itself makes the objects that may not fit.

// The library's `build.rs` compiles this macro.
extern crate everyway_checkout;

mod call;
mod cover;
mod data;
mod graph;
mod job;
mod knight;
mod memory;
mod options;
mod queens;
mod rotating;
mod runs;
mod solutions;
mod sudoku;
mod tuples;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the `everyway` command, and returns its status. It takes over the process and its signals.
#[pyfunction]
fn command(py: Python<'_>, script: PathBuf, words: Vec<OsString>) -> u8 {
    memory::end_process_if_refused();
    py.detach(|| everyway::cli::main_of_script(script, words))
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        call::provoke,
        command,
        cover::{
            cover_check, cover_each_option, cover_job, cover_limited, cover_read, cover_sample,
            cover_solutions, cover_solve,
        },
        graph::{graph_check, graph_job, graph_read, graph_sample, graph_solutions, graph_solve},
        job::{Dealer, Job, read_job},
        knight::{knight_check, knight_job, knight_sample, knight_solutions, knight_solve},
        queens::{queens_check, queens_job, queens_sample, queens_solutions, queens_solve},
        rotating::{
            rotating_check, rotating_generate, rotating_job, rotating_sample, rotating_solutions,
            rotating_solve,
        },
        runs::{merge, read_table, status, usable_cores, verify},
        solutions::{Drawer, Solutions},
        sudoku::{
            sudoku_check, sudoku_count, sudoku_draw, sudoku_generate, sudoku_is_table, sudoku_job,
            sudoku_sample, sudoku_solutions, sudoku_solve,
        },
        tuples::tuples,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        everyway::cli::set_commit(everyway_checkout::commit!());
        Ok(())
    }
}
