//! What the symbols of a drawn board mean, for `--from` and for `check`.

use std::borrow::Cow;

use crate::Result;
use crate::input::table::{self, Misfit, Shape, Size, Table, text};
use crate::input::{Input, Line};
use crate::queens::Board;
use crate::queens::plain::Square;

pub(super) const SHAPE: Shape = Shape {
    size: Size::Square,
    is_symbol,
    packing: table::marks,
    noun: "square",
    remedy: "write Q for a queen, x for a blocked square and . for an empty one",
};

/// The most ranks of a position in FEN.
const MOST_RANKS: usize = 1 << 8;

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

pub(super) fn is_comment(text: &str) -> bool {
    !text.trim().is_empty() && text::is_comment(text, is_symbol)
}

/// A position in the Forsyth-Edwards notation of chess as a list of rows, and any other line as it is.
pub(super) fn without_fen(text: &str) -> Cow<'_, str> {
    let (position, state) = text.trim().split_once(' ').unwrap_or((text.trim(), "w"));
    let side = position.split('/').count();
    let run = |run: &[u8]| match str::from_utf8(run).ok()?.parse() {
        Ok(empty) => (1..=side).contains(&empty).then(|| ". ".repeat(empty)),
        Err(_) => run[0].is_ascii_alphabetic().then(|| format!("{} ", char::from(run[0]))),
    };
    let row = |rank: &str| {
        let runs = rank.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        Some(format!("[{}]", runs.take(side + 1).map(run).collect::<Option<String>>()?))
    };
    let is_fen =
        (2..=MOST_RANKS).contains(&side) && matches!(state.split(' ').next(), Some("w" | "b"));
    let rows =
        position.split('/').map(|rank| is_fen.then(|| row(rank))?).collect::<Option<Vec<_>>>();
    rows.map_or(text.into(), |rows| format!("[{}]", rows.join(",")).into())
}

/// The one board that the lines draw, and a note on its reading.
pub(super) fn read(input: &Input, lines: &mut [Line]) -> Result<(Board, Option<String>)> {
    for line in lines.iter_mut().filter(|line| line.text.contains('/')) {
        line.text = without_fen(&line.text).into();
    }
    let (name, grid) = (input.name(), SHAPE.only(input, lines)?);
    let fault = |(line, fault): Misfit| input.error(line, fault);
    let mut board = Board::new(grid.rows.len() as u32);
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
        let is_doubtful = is_everywhere || is_chequered && grid.rows.len() > 3;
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
pub(super) fn queens(grid: &Table) -> std::result::Result<Vec<(u64, Square)>, Misfit> {
    let mut queens = Vec::new();
    for (line, square, cell) in grid.cells().filter(|cell| !matches!(cell.2, "." | "")) {
        if cell.chars().nth(1).is_some() || !cell.starts_with(is_symbol) {
            return Err((line, SHAPE.no_cell(cell)));
        }
        queens.extend(is_queen(cell).then_some((line, square)));
    }
    Ok(queens)
}
