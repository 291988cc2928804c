//! Reads a board that is drawn, or given as a CSPLib parameter file.

mod drawing;
mod parameters;

use super::Board;
use crate::Result;
use crate::input::{Input, Line};

/// The board in `input`. With `first_diagonals`, only that many of its forbidden diagonals count.
pub(crate) fn read(mut input: Input, first_diagonals: Option<u32>) -> Result<Board> {
    let mut lines: Vec<Line> = input.by_ref().collect::<Result<_>>()?;
    lines.retain(|line| !is_comment(&line.text));
    let assigns = |line: &Line| {
        let text = line.text.trim_start().to_ascii_lowercase();
        text.starts_with("letting") || text.contains('=') && text.starts_with(char::is_alphabetic)
    };
    let (board, has_diagonals) = if lines.iter().any(assigns) {
        parameters::read(&input, &lines, first_diagonals)?
    } else {
        (drawing::read(&input, &lines)?, false)
    };
    if first_diagonals.is_some() && !has_diagonals {
        let name = input.name();
        return Err(crate::Error::Invalid(format!(
            "{name} has no list `diags` of forbidden diagonals; leave out --first-diagonals"
        )));
    }
    Ok(board)
}

/// A `#` also draws a blocked square, so it starts a comment only if a word follows.
fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    let is_prose = |letter: char| letter.is_alphabetic() && !"QqXx".contains(letter);
    ["$", "%", "//", "```"].iter().any(|mark| text.starts_with(mark))
        || text.starts_with('#') && text.chars().filter(|&letter| is_prose(letter)).count() > 1
}
