//! Sudoku grids as text.

use crate::sudoku::Grid;

/// Appends nine rows, with rules between the boxes. Every line has its ending.
pub fn board(grid: &Grid, output: &mut Vec<u8>) {
    for (row, cells) in grid.characters().chunks(9).enumerate() {
        if row == 3 || row == 6 {
            output.extend(b"------+-------+------\n");
        }
        for (column, &cell) in cells.iter().enumerate() {
            output.push(cell);
            output.extend_from_slice(match column {
                2 | 5 => b" | ",
                8 => b"\n",
                _ => b" ",
            });
        }
    }
}
