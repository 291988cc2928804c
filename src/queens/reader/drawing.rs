//! A board drawn a row a line.

use crate::input::{Input, Line, quoted};
use crate::queens::Board;
use crate::{Error, Result};

const QUEENS: &str = "Qq♛♕1";
const BLOCKED: &str = "Xx#*×✗■█";
const EMPTY: &str = "._-·•□0";

/// The symbols of one row, and the number of the line that drew it.
type Row = (u64, Vec<char>);

pub(super) fn read(input: &Input, lines: &[Line]) -> Result<Board> {
    let mut rows: Vec<Row> = Vec::new();
    for line in lines {
        rows.extend(rows_of(&line.text).into_iter().map(|row| (line.number, row)));
    }
    let is_square = |rows: &[Row]| rows.iter().all(|row| row.1.len() == rows.len());
    if !is_square(&rows) {
        // Dashes alone are an empty row where the board needs one, and otherwise a rule. A row of
        // empty cells at either end is the same: spreadsheets add them.
        let mut bare = rows.clone();
        bare.retain(|row| ['-', '_', ' '].iter().all(|rule| row.1.iter().any(|c| c != rule)));
        let sides = [rows.first(), rows.last()];
        let width = bare.first().map_or(0, |row| row.1.len());
        let is_framed = sides.iter().flatten().any(|row| !bare.contains(row));
        if width > 0 && is_square(&bare) && (is_framed || rows.iter().any(|r| r.1.len() != width)) {
            rows = bare;
        }
    }
    let Some((first_line, first)) = rows.first() else {
        let name = input.name();
        return Err(Error::Invalid(format!(
            "{name} holds no board; draw one with Q for a queen, x for a blocked square and . for \
             an empty one"
        )));
    };
    let is_known = |c: &char| *c == ' ' || [QUEENS, BLOCKED, EMPTY].iter().any(|s| s.contains(*c));
    for (line, row) in &rows {
        if let Some(symbol) = row.iter().find(|symbol| !is_known(symbol)) {
            let symbol = quoted(&symbol.to_string());
            let remedy = "write Q for a queen, x for a blocked square and . for an empty one";
            return Err(input.error(*line, format!("{symbol} is no square; {remedy}")));
        }
    }
    let n = first.len();
    if let Some((line, row)) = rows.iter().find(|row| row.1.len() != n) {
        let fault = format!(
            "this row has {} squares, but that on line {first_line} has {n}; draw every square",
            row.len()
        );
        return Err(input.error(*line, fault));
    }
    if rows.len() != n {
        let line = rows[n.min(rows.len() - 1)].0;
        let fault = format!("there are {} rows of {n} squares; draw one square board", rows.len());
        return Err(input.error(line, fault));
    }
    let symbols = || rows.iter().flat_map(|row| &row.1);
    if symbols().any(|&c| c == '*') && symbols().all(|&c| c == '*' || QUEENS.contains(c)) {
        let fault = "`*` could mean empty or blocked here; write . for empty and x for blocked";
        return Err(input.error(*first_line, fault));
    }
    let mut board = Board::new(n as u32);
    for (row, (_, symbols)) in (0..).zip(&rows) {
        for (column, &symbol) in (0..).zip(symbols) {
            if QUEENS.contains(symbol) {
                board = board.place(row, column)?;
            } else if BLOCKED.contains(symbol) {
                board = board.block(row, column)?;
            }
        }
    }
    Ok(board)
}

/// The rows on a line: none on a frame, and several in a list of strings. A space is an empty cell.
fn rows_of(text: &str) -> Vec<Vec<char>> {
    let text = text.replace(['│', '┃', '║'], "|").replace('…', "...").replace('\u{FE0F}', "");
    let is_corner = |c: char| "+=".contains(c) || ('\u{2500}'..='\u{257F}').contains(&c);
    let is_frame = text.chars().all(|c| is_corner(c) || "-|: \t".contains(c))
        && (text.contains(is_corner) || text.contains("--") && text.matches('|').count() > 2);
    let trimmed = text.trim();
    if is_frame || trimmed.is_empty() && !text.contains('\t') {
        return Vec::new();
    }
    let separator = ['|', ',', ';', '\t'].into_iter().find(|&mark| text.contains(mark));
    let inner = match separator {
        Some('|') => {
            let inner = trimmed.strip_prefix('|').unwrap_or(trimmed);
            inner.strip_suffix('|').unwrap_or(inner)
        }
        Some('\t') => &text,
        _ => trimmed.strip_suffix("],").unwrap_or(trimmed),
    };
    let is_symbol = |c: &char| !c.is_whitespace() && !"[]\"'".contains(*c);
    let cells: Vec<Vec<char>> = inner
        .split(separator.unwrap_or('\n'))
        .map(|cell| cell.chars().filter(is_symbol).collect())
        .collect();
    if cells.len() == 1 || cells.iter().any(|cell| cell.len() > 1) {
        return cells.into_iter().filter(|cell| !cell.is_empty()).collect();
    }
    vec![cells.iter().map(|cell| cell.first().copied().unwrap_or(' ')).collect()]
}
