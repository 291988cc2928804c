//! What the symbols of a drawn board mean, for `--from` and for `check`.

use crate::input::grid::{self, Grid, Misfit, Shape};
use crate::input::solutions::{is_blank, is_cell_error};
use crate::input::square::is_gap;
use crate::input::{Input, Line, quoted};
use crate::queens::Board;
use crate::queens::plain::Square;
use crate::{Error, Result};

const QUEENS: &str = "Qq♛♕👑1";
const EMPTY: &str = "._-·•0□⬜░◻▫";
/// These block a square, whatever their pattern.
const CROSSES: &str = "Xx×✗";
/// These block a square, unless they shade a chessboard.
const SHADES: &str = "■█⬛▓◼▪";
/// These block a square, unless their pattern leaves that in doubt.
const MARKS: &str = "#*";

pub(super) fn is_symbol(letter: char) -> bool {
    [EMPTY, QUEENS, CROSSES, SHADES, MARKS].iter().any(|kind| kind.contains(letter))
}

/// Whether a trimmed line is a comment. `#` also draws a square, so it begins one only on a line
/// with something that a row cannot hold.
pub(super) fn is_comment(text: &str) -> bool {
    let is_foreign = |letter| !is_symbol(letter) && !is_gap(letter) && !"│…".contains(letter);
    match text.chars().next() {
        Some('$' | '%') => true,
        // One stray letter in a row is a slip, and must not hide the row.
        Some('#') if text.matches(['.', 'Q']).count() > 1 => {
            text.matches(is_foreign).nth(1).is_some() && !is_cell_error(text)
        }
        Some('#') => text.contains(is_foreign) && !is_cell_error(text),
        Some(letter) => !is_gap(letter) && is_blank(text),
        None => false,
    }
}

/// The one board that the lines draw, and a note on its reading.
pub(super) fn read(input: &Input, lines: &[Line]) -> Result<(Board, Option<String>)> {
    let mut rows = Vec::new();
    for line in lines.iter().filter(|line| !grid::is_frame(&line.text)) {
        let lists = grid::lists(&line.text).filter(|list| !list.is_empty());
        rows.extend(lists.flat_map(|list| Shape::Square.rows(line.number, list)));
    }
    let name = input.name();
    if rows.is_empty() {
        return Err(Error::Invalid(format!(
            "{name} holds no board; draw one with Q for a queen, x for a blocked square and . for \
             an empty one"
        )));
    }
    let fault = |(line, fault): Misfit| input.error(line, fault);
    let grid = Shape::Square.grid(&rows).map_err(fault)?;
    let mut board = Board::new(grid.height() as u32);
    for (_, (row, column)) in queens(&grid).map_err(fault)? {
        board = board.place(row, column)?;
    }
    let mut remarks = Vec::new();
    for symbol in [CROSSES, SHADES, MARKS].iter().flat_map(|kind| kind.matches(|_| true)) {
        let squares =
            Vec::from_iter(grid.cells().filter(|cell| cell.2 == symbol).map(|cell| cell.1));
        let Some(&first) = squares.first() else { continue };
        let colour = |(row, column): Square| (row + column) % 2;
        let empty = || grid.cells().filter(|cell| EMPTY.contains(cell.2));
        let is_everywhere = empty().next().is_none()
            && grid.cells().all(|cell| cell.2 == symbol || is_queen(cell.2));
        let is_chequered = empty().next().is_some()
            && squares.iter().all(|&square| colour(square) == colour(first))
            && empty().all(|cell| colour(cell.1) != colour(first));
        let is_doubtful = is_everywhere || is_chequered && grid.height() > 3;
        if is_chequered && SHADES.contains(symbol) {
            remarks.push(format!(
                "`{symbol}` is read as a chessboard's shading, which blocks nothing; write x for a \
                 blocked square"
            ));
            continue;
        } else if is_doubtful && !CROSSES.contains(symbol) {
            let remedy = "write . for empty and x for blocked";
            let doubt = format!("`{symbol}` could mean empty or blocked here; {remedy}");
            return Err(input.error(grid.top(), doubt));
        } else if is_doubtful || SHADES.contains(symbol) {
            remarks.push(format!("`{symbol}` is read as blocked; write . for an empty square"));
        }
        for (row, column) in squares {
            board = board.block(row, column)?;
        }
    }
    Ok((board, (!remarks.is_empty()).then(|| format!("{name}: {}", remarks.join("; ")))))
}

fn is_queen(cell: &str) -> bool {
    !cell.is_empty() && QUEENS.contains(cell)
}

/// Whether a cell is a blocked square, or may be.
pub(super) fn is_marked(cell: &str) -> bool {
    !EMPTY.contains(cell) && !is_queen(cell)
}

/// The line and square of each queen, if every cell is a known symbol.
pub(super) fn queens(grid: &Grid) -> std::result::Result<Vec<(u64, Square)>, Misfit> {
    let mut queens = Vec::new();
    for (line, square, cell) in grid.cells().filter(|cell| !matches!(cell.2, "." | "")) {
        if cell.chars().nth(1).is_some() || !cell.starts_with(is_symbol) {
            let remedy = "write Q for a queen, x for a blocked square and . for an empty one";
            return Err((line, format!("{} is no square; {remedy}", quoted(cell))));
        }
        queens.extend(is_queen(cell).then_some((line, square)));
    }
    Ok(queens)
}
