//! Sudoku grids as text.

use crate::sudoku::sized::Puzzle;

/// Appends the rows, with rules between the boxes. Every line has its ending.
pub fn board(grid: &Puzzle, output: &mut Vec<u8>) {
    let (boxes, side) = (grid.boxes(), grid.boxes().side());
    let cells = Vec::from_iter((0..side * side).map(|cell| grid.shown(cell)));
    let width = cells.iter().map(String::len).max().unwrap_or(1);
    for (row, cells) in cells.chunks(side).enumerate() {
        let block = |cells: &[String]| {
            Vec::from_iter(cells.iter().map(|cell| format!("{cell:>width$}"))).join(" ")
        };
        let line = Vec::from_iter(cells.chunks(boxes.columns).map(block)).join(" | ");
        if row > 0 && row.is_multiple_of(boxes.rows) {
            output.extend(
                line.bytes().map(|mark| if mark == b'|' { b'+' } else { b'-' }).chain(*b"\n"),
            );
        }
        output.extend(line.bytes().chain(*b"\n"));
    }
}
