//! Placements of queens as text. A placement is the column of each row's queen.

use super::format::Format;
use super::layout::{Frame, Layout};
use super::{push_number, svg};
use crate::Result;
use crate::queens::Board;
use crate::record::Record;

/// How the solutions of `board` are printed. Fails if it is too large for a picture.
pub fn layout(format: Format, board: &Board) -> Result<Layout<u32>> {
    let (n, board) = (board.side() as usize, board.clone());
    let record = Record::default().with("puzzle", "queens").with("n", n);
    let plain =
        Layout { joint: Some(","), ..Layout::new(format, record, "columns", Box::new(line)) };
    Ok(match format {
        // The empty board is an empty line, so that it differs from no board.
        Format::Board if n > 0 => {
            let body = Box::new(move |columns: &[u32], text: &mut Vec<u8>| rows(n, columns, text));
            Layout { body, joint: Some(""), ..plain.drawn() }
        }
        Format::Leetcode => Layout {
            frame: Frame { opening: "[".into(), separator: ",", closing: "]\n" },
            around: ["[", "]"].map(Into::into),
            body: Box::new(move |columns, text| strings(n, columns, text)),
            none: String::new(),
            ..plain
        },
        Format::Svg => {
            svg::require_drawable(n as u64, n as u64)?;
            let body =
                move |columns: &[u32], text: &mut Vec<u8>| svg::queens(&board, columns, text);
            Layout { body: Box::new(body), joint: None, ..plain }
        }
        _ => plain,
    })
}

/// Each number below 100 and a comma, with the length of that text in the last byte.
const SMALL: [[u8; 4]; 100] = {
    let mut table = [[0; 4]; 100];
    let mut number = 0;
    while number < 100 {
        let (tens, ones) = (b'0' + number / 10, b'0' + number % 10);
        table[number as usize] =
            if number < 10 { [ones, b',', 0, 2] } else { [tens, ones, b',', 3] };
        number += 1;
    }
    table
};

/// Appends the columns as `1,3,0,2`, with no line ending.
pub fn line(columns: &[u32], output: &mut Vec<u8>) {
    for &column in columns {
        // In a listing, a branch on the number of digits would be mispredicted half the time.
        if let Some(text) = SMALL.get(column as usize) {
            let end = output.len() + usize::from(text[3]);
            output.extend_from_slice(text);
            output.truncate(end);
        } else {
            push_number(column, 0, output);
            output.push(b',');
        }
    }
    if !columns.is_empty() {
        output.pop();
    }
}

/// Appends rows of a board of side `n`, such as `. Q . .`. Every row ends its line.
pub fn rows(n: usize, columns: &[u32], output: &mut Vec<u8>) {
    for &column in columns {
        let from = output.len();
        output.extend(std::iter::repeat_n(*b". ", n).flatten());
        output[from + 2 * column as usize] = b'Q';
        output[from + 2 * n - 1] = b'\n';
    }
}

/// Appends rows of a board of side `n` as `".Q..","...Q"`: the items of a JSON array.
pub fn strings(n: usize, columns: &[u32], output: &mut Vec<u8>) {
    for (index, &column) in columns.iter().enumerate() {
        output.extend_from_slice(if index == 0 { b"\"" } else { b",\"" });
        let from = output.len();
        output.resize(from + n, b'.');
        output[from + column as usize] = b'Q';
        output.push(b'"');
    }
}
