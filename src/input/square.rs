//! Squares as people type them: `0,2`, or `b1` as in chess.

use std::fmt;

/// A square whose board may not be known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// A row from the top and a column, both from 0.
    At(u32, u32),
    /// A file from `a` on the left, and a rank from 1 at the bottom.
    Named(char, u32),
}

impl Spot {
    /// The square that is all of `text`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let inner = text.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
        let (spot, rest) = split(inner.unwrap_or(text).trim())?;
        rest.is_empty().then_some(spot)
    }

    /// Whether `word` is a square such as `b1`.
    pub fn is_name(word: &str) -> bool {
        matches!(Self::parse(word), Some(Self::Named(..)))
    }

    /// Its row and column on a board of this size. Only a name is required to be on the board.
    pub fn on(self, rows: u32, columns: u32) -> Result<(u32, u32), String> {
        match self {
            Self::At(row, column) => Ok((row, column)),
            Self::Named(file, rank) => {
                let column = u32::from(file) - u32::from('a');
                if column < columns && (1..=rows).contains(&rank) {
                    return Ok((rows - rank, column));
                }
                Err(format!(
                    "the square {self} is off the {rows}x{columns} board, where a1 is the bottom left"
                ))
            }
        }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(row, column) => write!(formatter, "{row},{column}"),
            Self::Named(file, rank) => write!(formatter, "{file}{rank}"),
        }
    }
}

pub(crate) const BARS: [char; 6] = ['|', '│', '┃', '║', '¦', '┆'];
pub(crate) const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// Whether a letter may stand between the items of a list.
pub(crate) fn is_gap(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(letter, ',' | ';' | '|' | '"' | '\'' | '`' | '(' | ')' | '[' | ']' | '{' | '}')
        || !letter.is_ascii() && (BARS.contains(&letter) || QUOTES.contains(&letter))
}

/// The items of a list.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// Whether a word is all digits.
pub(crate) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The squares of a list such as `0,0 1,2`, `(0, 0) -> (1, 2)` or `1. Na1 2. Nb3`. It ends with the
/// first word that is no square.
pub(crate) fn list(text: &str) -> impl Iterator<Item = Result<Spot, &str>> {
    let mut rest = text.trim_start_matches(is_gap);
    std::iter::from_fn(move || {
        let here = Some(std::mem::take(&mut rest)).filter(|here| !here.is_empty())?;
        let counted = split_number(here).and_then(|(_, after)| after.strip_prefix('.'));
        let counted = counted.filter(|after| !after.starts_with(|c: char| c.is_ascii_digit()));
        let found = split(counted.map_or(here, |after| after.trim_start_matches(is_gap)));
        let is_parted = |after: &str| after.chars().next().is_none_or(|c| is_gap(c) || is_arrow(c));
        let Some((spot, after)) = found.filter(|(_, after)| is_parted(after)) else {
            return Some(Err(here.split_whitespace().next().unwrap_or(here)));
        };
        rest = after.trim_start_matches(is_gap);
        // A dash that touches a number is its sign.
        let past = rest.trim_start_matches(is_arrow);
        if !(rest.starts_with('-') && split_number(&rest[1..]).is_some()) {
            rest = past.trim_start_matches(is_gap);
        }
        Some(Ok(spot))
    })
}

fn is_arrow(letter: char) -> bool {
    matches!(letter, '-' | '–' | '>' | '→')
}

fn split_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// The square at the front of `text`, and what follows it.
fn split(text: &str) -> Option<(Spot, &str)> {
    let Some((row, rest)) = split_number(text) else {
        let is_file = |rest: &&str| rest.starts_with(|c: char| c.is_ascii_lowercase());
        let text =
            text.strip_prefix(['N', 'Q', '♞', '♘', '♛', '♕']).filter(is_file).unwrap_or(text);
        let file = text.chars().next().filter(char::is_ascii_alphabetic)?;
        let (rank, rest) = split_number(&text[1..])?;
        return Some((Spot::Named(file.to_ascii_lowercase(), rank), rest));
    };
    let second = rest.trim_start().strip_prefix(',')?;
    let (column, rest) = split_number(second.trim_start())?;
    // `1,4,7` and `1, 4, 7` are rows of numbers, but `1,4, 7,2` is two squares.
    let third = rest.strip_prefix(',');
    let third = if second.starts_with(' ') { third.map(str::trim_start) } else { third };
    third.and_then(split_number).is_none().then_some((Spot::At(row, column), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a1_is_the_bottom_left() {
        let on = |text| Spot::parse(text).unwrap().on(3, 4).ok();
        let squares = ["a1", "D3", "Nb1", " (2, 1) ", "e1", "a4", "a0"].map(on);
        let corners = [Some((2, 0)), Some((0, 3))];
        assert_eq!(squares, [corners[0], corners[1], Some((2, 1)), Some((2, 1)), None, None, None]);
        for text in ["", "a", "1", "1a", "aa1", "a1b", "é1", "1,2,3", "-1,2", "a99999999999"] {
            assert_eq!(Spot::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_list_ends_at_what_is_no_square() {
        let last = |text| list(text).last().unwrap();
        assert_eq!(last("1. a1 2. b3"), Ok(Spot::Named('b', 3)));
        assert_eq!(last("(0, 0) -> (1, 2)"), Ok(Spot::At(1, 2)));
        assert_eq!(last("0,0 -1,2 2,0"), Err("-1,2"));
        assert_eq!(last("0,0 1.1,2"), Err("1.1,2"));
        assert_eq!(last("1, 4, 7, 10"), Err("1,"));
    }
}
