//! Solutions as text and pictures, appended to byte buffers.

pub mod knight;
pub mod player;
pub mod queens;
pub mod sudoku;
pub mod svg;

/// Appends a number in decimal, padded on the left to `width`.
///
/// Listings are mostly numbers, and `write!` would be the larger part of their cost.
fn push_number(number: u32, width: usize, output: &mut Vec<u8>) {
    let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
    let from = output.len();
    output.resize(from + width.max(digits), b' ');
    let mut rest = number;
    for place in output[from..].iter_mut().rev().take(digits) {
        *place = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
}
