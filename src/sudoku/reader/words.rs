//! Grids that are written as one word, and what is left of them after damage.

use super::{Content, Settings, Sudoku};
use crate::input::quoted;
use crate::input::square::is_gap;
use crate::input::table::text::is_title;
use crate::sudoku::Grid;
use crate::sudoku::sized::cells::is_empty_mark;

/// More cells than this in a word are no row or band, no date and no serial number.
const LONGEST_PART: usize = 27;

/// Whether a character is a cell of a grid of digits.
pub(in crate::sudoku) fn is_mark(mark: char) -> bool {
    mark.is_ascii_digit() || is_empty_mark(mark) || matches!(mark, 'x' | 'X' | 'o' | 'O')
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_end =
        |c| is_gap(c) || matches!(c, ':' | '!' | '+' | '/' | '=' | '&' | '#' | '<' | '>' | '\\');
    text.split(move |c: char| !c.is_ascii_alphanumeric() && c != '.' && is_end(c))
        .filter(|word| !word.is_empty())
}

/// Whether a line is a comment even if it holds a puzzle: a space follows the mark, or at least
/// `word` cells do. In `#2`, the mark is part of a name.
pub(in crate::sudoku) fn is_commented_out(text: &str, word: usize) -> bool {
    let rest = text.trim_start().strip_prefix('#').or(text.trim_start().strip_prefix("//"));
    let cells = |rest: &str| rest.chars().take_while(|&c| is_mark(c) || c.is_uppercase()).count();
    rest.is_some_and(|rest| rest.starts_with([' ', '\t', '#', '/']) || cells(rest) >= word)
}

/// 81 digits and dots, among which 0 cannot be a symbol.
pub(super) fn plain_grid(marks: &[u8]) -> Option<Grid> {
    let marks: &[u8; 81] = marks.try_into().ok()?;
    let cells = marks.map(|mark| if mark == b'.' { 0 } else { mark.wrapping_sub(b'0') });
    let most = cells.iter().fold(0, |most, &digit| digit.max(most));
    let zeros = || marks.iter().filter(|&&mark| mark == b'0').count();
    (most == 9 || most < 9 && !(1..=9).contains(&zeros())).then_some(Grid(cells))
}

/// In an address or a file's name, no separator need stand before or after a grid.
fn embedded(word: &str) -> &str {
    if word.len() < 82 || word.chars().all(is_mark) && word.matches('?').count() != 1 {
        return word;
    }
    let mut parts = word.split('?').chain(word.split(|c: char| !c.is_ascii_digit()));
    let is_grid = |part: &&str| part.len() == 81 && part.chars().all(is_mark);
    parts.find(is_grid).unwrap_or(word)
}

impl Settings {
    /// The grid that is a word of the line, and the solution that may follow it.
    pub(super) fn beside(self, text: &str) -> Option<Result<Content, String>> {
        let offset = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let is_drawn = |word: &str| word.bytes().all(|c| c == b'-' || c == b'*' && word.len() < 81);
        let is_cells = |word: &str| word.len() > 33 || word.len() > 13 && !is_title(word, is_mark);
        let long = words(text).filter(|word| is_cells(word) && !is_drawn(word)).take(17);
        let mut long = Vec::from_iter(long.map(embedded));
        let start = offset(long.first()?);
        // After the first grid, a mark that follows a space and begins no number is a comment.
        let begins =
            |gap: &str| gap.starts_with(['#', '/']) && !gap[1..].starts_with(char::is_numeric);
        let is_comment = |gaps: &str| gaps.contains(' ') && gaps.split(' ').skip(1).any(begins);
        long.retain(|word| !is_comment(&text[start..offset(word)]));
        // A record may give its puzzle, and also a link that holds it.
        long.dedup_by(|a, b| a == b && text.contains("://"));
        let mut read = Vec::from_iter(long.iter().map(|word| (*word, self.word(word))));
        // A name or a hash may look like a smaller grid.
        let grids = || read.iter().filter(|read| matches!(read.1, Some(Ok(_)))).map(|read| read.0);
        let first = grids().find(|word| word.len() >= 81).or_else(|| grids().next())?;
        let length = first.chars().count();
        let is_row = long.len() > 2 || text.trim_matches(is_gap) == first;
        (length != 16 || !is_row).then_some(())?;
        let is_near = |word: &str| word.chars().count().abs_diff(length) <= length / 10 + 1;
        read.retain(|(word, grid)| {
            is_near(word) || matches!(grid, Some(Ok(_))) && word.contains("..")
        });
        let is_even = read.iter().all(|(word, _)| is_near(word));
        let miscount = |word: &str| Err(self.miscount(word.chars().count()));
        let mut grids = read.into_iter().map(|(word, grid)| grid.unwrap_or_else(|| miscount(word)));
        let (before, after) = (&text[..offset(first)], &text[offset(first) + first.len()..]);
        Some(match (grids.next()?, grids.next().transpose(), grids.count()) {
            (Err(fault), ..) | (_, Err(fault), _) => Err(fault),
            // HoDoKu lists struck candidates there.
            _ if text.starts_with(':')
                && after.split(':').nth(1).is_some_and(|it| !it.is_empty()) =>
            {
                Err(format!(
                    "{} is not understood; write pencil marks as 729 places",
                    quoted(after)
                ))
            }
            // A solution must not stand in for the damaged puzzle before it.
            (Ok(grid), Ok(None), _) if grid.is_filled() => {
                self.remains(before).map_or(Ok((grid, None)), Err)
            }
            (Ok(grid), Ok(next), 0) if is_even && next.as_ref().is_none_or(Sudoku::is_filled) => {
                Ok((grid, next))
            }
            _ => Err("this line holds several grids; give each puzzle a line of its own".into()),
        })
    }

    /// The grid that a word is, if it is as long as one.
    fn word(self, word: &str) -> Option<Result<Sudoku, String>> {
        let grid = plain_grid(word.as_bytes()).filter(|_| self.allows(9));
        grid.map(|grid| Ok(Sudoku::Classic(grid)))
            .or_else(|| self.cells(word.matches(|_| true), false))
    }

    /// What is wrong with a line that shows the remains of a grid.
    pub(super) fn remains(self, text: &str) -> Option<String> {
        let mut numbers = text.split(|mark: char| !mark.is_alphanumeric() && !".+".contains(mark));
        let is_rounded = |number: &&str| {
            number.contains(['e', 'E'])
                && number.contains(['.', '+'])
                && number.parse().is_ok_and(|number: f64| number > 1e11)
        };
        if let Some(number) = numbers.find(is_rounded) {
            return Some(format!(
                "a spreadsheet has rounded this grid to {}; keep the column as text",
                quoted(number)
            ));
        }
        words(text).filter(|word| word.contains(char::is_alphanumeric)).find_map(|word| {
            let count = Some(word.chars().count()).filter(|&count| count > LONGEST_PART)?;
            let is_cells =
                2 * word.matches(is_mark).count() > count || !word.contains(char::is_lowercase);
            self.word(word).and_then(Result::err).or_else(|| is_cells.then(|| self.miscount(count)))
        })
    }
}
