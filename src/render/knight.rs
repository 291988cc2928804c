//! Knight's tours as text.

use super::push_number;
use crate::knight::{Board, Square};

/// Appends the squares as `0,0 1,2 …`, with no line ending.
pub fn line(tour: &[Square], output: &mut Vec<u8>) {
    for (index, &(row, column)) in tour.iter().enumerate() {
        if index > 0 {
            output.push(b' ');
        }
        push_number(row, 0, output);
        output.push(b',');
        push_number(column, 0, output);
    }
}

/// Appends the board with the squares numbered from 1 in the tour's order. Every row ends its line.
pub fn board(board: Board, tour: &[Square], output: &mut Vec<u8>) {
    let columns = board.columns() as usize;
    let mut numbers = vec![0; board.squares() as usize];
    for (number, &(row, column)) in (1..).zip(tour) {
        numbers[row as usize * columns + column as usize] = number;
    }
    let width = board.squares().ilog10() as usize + 1;
    output.reserve(numbers.len() * (width + 1));
    for row in numbers.chunks(columns) {
        for (column, &number) in row.iter().enumerate() {
            push_number(number, width, output);
            output.push(if column + 1 == columns { b'\n' } else { b' ' });
        }
    }
}

/// Appends the squares as `[0,0],[1,2],…`: the items of a JSON array.
pub fn pairs(tour: &[Square], output: &mut Vec<u8>) {
    for (index, &square) in tour.iter().enumerate() {
        output.extend_from_slice(if index == 0 { b"[" } else { b",[" });
        line(&[square], output);
        output.push(b']');
    }
}
