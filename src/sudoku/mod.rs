//! Sudoku: fill a 9 by 9 grid so that every row, column and 3 by 3 box holds each digit once.

mod grid;

pub use grid::{Clash, Grid};
