//! Knight's tours as text.

use super::format::Format;
use super::layout::Layout;
use super::{push_number, svg};
use crate::Result;
use crate::knight::{Region, Square};
use crate::record::Record;

/// How the tours of a board are printed. Fails if it is too large for a picture.
pub fn layout(format: Format, region: &Region, is_closed: bool) -> Result<Layout<Square>> {
    let (on, region) = (region.board(), region.clone());
    let record = Record::default().with("puzzle", "knight").with("rows", on.rows());
    let plain = Layout::new(format, record.with("columns", on.columns()), "tour", Box::new(line));
    Ok(match format {
        Format::Board => {
            Layout { body: Box::new(move |tour, text| board(&region, tour, text)), ..plain.drawn() }
        }
        Format::Svg => {
            svg::require_drawable(on.rows().into(), on.columns().into())?;
            Layout {
                body: Box::new(move |tour, text| svg::knight(&region, tour, is_closed, text)),
                ..plain
            }
        }
        Format::Records(encoder) if encoder.has_lists() => {
            Layout { body: Box::new(pairs), joint: Some(","), ..plain }
        }
        _ => Layout { joint: Some(" "), ..plain },
    })
}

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

/// Appends the board with the squares numbered from 1 in the tour's order, x on its holes and . on any other. Every
/// row ends its line.
pub fn board(region: &Region, tour: &[Square], output: &mut Vec<u8>) {
    let (board, columns) = (region.board(), region.board().columns() as usize);
    let mut numbers = vec![0; board.squares() as usize];
    for (number, &(row, column)) in (1..).zip(tour) {
        numbers[row as usize * columns + column as usize] = number;
    }
    let width = region.squares().ilog10() as usize + 1;
    output.reserve(numbers.len() * (width + 1));
    for (row, numbers) in (0..).zip(numbers.chunks(columns)) {
        for (column, &number) in numbers.iter().enumerate() {
            push_number(number, width, output);
            if let Some(last) = output.last_mut().filter(|_| number == 0) {
                *last = if region.has((row, column as u32)) { b'.' } else { b'x' };
            }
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
