//! Solutions as SVG. Each picture is a whole document on one line, with no line ending.
//!
//! A square is 10 units wide.

use crate::knight::{Region, Square};
use crate::sudoku::sized::Puzzle;
use crate::{Error, Result, queens};

/// The most squares of a picture. Beyond it, a square is smaller than a pixel of most screens.
const MOST_SQUARES: u64 = 1_000_000;

pub(super) const INK: &str = "#1d2430";
const GREY: &str = "#5a6472";
const ACCENT: &str = "#1f5fc4";

/// A queen, from the top left corner of her square.
const CROWN: &str = "m2.6 6.9l-1-4 2.1 1.9 1.3-3 1.3 3 2.1-1.9-1 4zm0 .5h4.8v.9h-4.8z";

/// Refuses a board that is too large to draw.
pub fn require_drawable(rows: u64, columns: u64) -> Result<()> {
    if rows.saturating_mul(columns) <= MOST_SQUARES {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "--format svg draws at most {MOST_SQUARES} squares, and this board has {rows}x{columns}; \
         use --format text"
    )))
}

/// Appends a solution of `board`. The queens that it demands are blue, and blocked squares grey.
pub fn queens(board: &queens::Board, columns: &[u32], output: &mut Vec<u8>) {
    let n = board.side();
    let mut body = chessboard(n, n);
    body += &stamps(GREY, "m2 2h6v6h-6z", &mut super::blocked_squares(board));
    body += &stamps(INK, CROWN, &mut (0..).zip(columns.iter().copied()));
    body += &stamps(ACCENT, CROWN, &mut board.placed());
    document(&format!("Queens on {n}x{n}"), n, n, &body, output);
}

/// Appends a knight's tour.
pub fn knight(region: &Region, squares: &[Square], is_closed: bool, output: &mut Vec<u8>) {
    tour("A knight's tour of", region, squares, is_closed, output);
}

/// Appends a tour as a line, with its squares numbered if there is room. The size of the board follows the `title`.
pub fn tour(title: &str, region: &Region, tour: &[Square], is_closed: bool, output: &mut Vec<u8>) {
    let board = region.board();
    let centre = |&(row, column): &Square| (column * 10 + 5, row * 10 + 5);
    let points = Vec::from_iter(tour.iter().map(centre).map(|(x, y)| format!("{x},{y}"))).join(" ");
    let shape = if is_closed { "polygon" } else { "polyline" };
    let mut body = chessboard(board.rows(), board.columns());
    if !region.is_whole() {
        body += &stamps(GREY, "h10v10h-10z", &mut region.holes());
    }
    body += &format!(
        r#"<{shape} points="{points}" fill="none" stroke="{ACCENT}" stroke-width=".7" stroke-linejoin="round"/>"#
    );
    let numbered = if tour.len() < 1000 { tour.len() } else { 1 };
    for (number, (x, y)) in (1..).zip(tour[..numbered].iter().map(centre)) {
        body += &format!(
            r#"<circle cx="{x}" cy="{y}" r="2.8" fill="white" stroke="{ACCENT}" stroke-width=".4"/><text x="{x}" y="{}" font-size="2.7">{number}</text>"#,
            y + 1
        );
    }
    let title = format!("{title} {board}");
    document(&title, board.rows(), board.columns(), &body, output);
}

/// Appends a grid. The digits that `clues` has too are bold, and the others blue.
pub fn sudoku(clues: &Puzzle, grid: &Puzzle, output: &mut Vec<u8>) {
    let (boxes, side, size) = (grid.boxes(), grid.boxes().side(), grid.boxes().side() * 10);
    let mut body = format!(r#"<rect width="{size}" height="{size}" fill="white"/>"#);
    for (line, at) in (0..=side).map(|line| (line, line * 10)) {
        for (path, step) in
            [(format!("M{at} 0v{size}"), boxes.columns), (format!("M0 {at}h{size}"), boxes.rows)]
        {
            let width = if line % step == 0 { ".6" } else { ".15" };
            body += &format!(
                r#"<path d="{path}" stroke="{INK}" stroke-width="{width}" stroke-linecap="square"/>"#
            );
        }
    }
    for (cell, &clue) in clues.cells().iter().enumerate() {
        let (x, y, symbol) = (cell % side * 10 + 5, cell / side * 10 + 7, grid.shown(cell));
        let (colour, weight) = if clue == 0 { (ACCENT, "normal") } else { (INK, "bold") };
        body += &format!(
            r#"<text x="{x}" y="{y}" font-size="6" font-weight="{weight}" fill="{colour}">{symbol}</text>"#
        );
    }
    document("A solved sudoku", side as u32, side as u32, &body, output);
}

/// One path with `outline` on each of the squares.
fn stamps(colour: &str, outline: &str, squares: &mut dyn Iterator<Item = Square>) -> String {
    let at = |(row, column): Square| format!("M{} {}{outline}", column * 10, row * 10);
    format!(r#"<path fill="{colour}" d="{}"/>"#, String::from_iter(squares.map(at)))
}

/// The squares, as a pattern: its size does not depend on the board's.
fn chessboard(rows: u32, columns: u32) -> String {
    format!(
        r##"<pattern id="squares" width="20" height="20" patternUnits="userSpaceOnUse"><path d="M0 0h20v20H0z" fill="#f4efe4"/><path d="M10 0h10v10H0v10h10z" fill="#d9cfba"/></pattern><rect width="{}" height="{}" fill="url(#squares)"/>"##,
        columns * 10,
        rows * 10
    )
}

pub(super) fn document(title: &str, rows: u32, columns: u32, body: &str, output: &mut Vec<u8>) {
    let (width, height) = (columns * 10 + 2, rows * 10 + 2);
    let zoom = (1000 / width.max(height)).clamp(1, 5);
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 {width} {height}" width="{}" height="{}" font-family="sans-serif" text-anchor="middle" fill="{INK}"><title>{title}</title>{body}</svg>"#,
        width * zoom,
        height * zoom
    );
    output.extend(text.as_bytes());
}
