//! Solutions as text and pictures, appended to byte buffers.

pub mod format;
pub mod graph;
pub mod heat;
pub mod knight;
pub mod layout;
pub mod player;
pub mod queens;
pub mod sudoku;
pub mod svg;

/// Every square that is blocked, by itself or with a diagonal, row by row.
fn blocked_squares(board: &crate::queens::Board) -> impl Iterator<Item = (u32, u32)> {
    let rows = if board.is_plain() { 0 } else { board.side() };
    let squares = (0..rows).flat_map(|row| (0..board.side()).map(move |column| (row, column)));
    squares.filter(|&(row, column)| board.is_blocked(row, column))
}

/// Appends a number in decimal, padded on the left to `width`.
///
/// Listings are mostly numbers, and `write!` would be the larger part of their cost.
fn push_number(number: u32, width: usize, output: &mut Vec<u8>) {
    if number < 10 && width < 2 {
        return output.push(b'0' + number as u8);
    }
    let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
    let from = output.len();
    output.resize(from + width.max(digits), b' ');
    let mut rest = number;
    for place in output[from..].iter_mut().rev().take(digits) {
        *place = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
}
