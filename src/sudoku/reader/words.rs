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
    text.split(move |c: char| !c.is_ascii_digit() && is_end(c)).filter(|word| !word.is_empty())
}

/// The usual line, read quickly: 81 digits and dots, among which 0 cannot be a symbol.
pub(super) fn plain(text: &str) -> Option<Grid> {
    let marks: &[u8; 81] = text.as_bytes().try_into().ok()?;
    let cells = marks.map(|mark| if mark == b'.' { 0 } else { mark.wrapping_sub(b'0') });
    let most = cells.iter().fold(0, |most, &digit| digit.max(most));
    let zeros = || marks.iter().filter(|&&mark| mark == b'0').count();
    (most == 9 || most < 9 && !(1..=9).contains(&zeros())).then_some(Grid(cells))
}

/// Whether a line is a comment even if it holds a puzzle: a space follows the mark, or at least
/// `word` cells do. In `#2`, the mark is part of a name.
pub(in crate::sudoku) fn is_commented_out(text: &str, word: usize) -> bool {
    let rest = text.trim_start().strip_prefix('#').or(text.trim_start().strip_prefix("//"));
    let cells = |rest: &str| rest.chars().take_while(|&c| is_mark(c) || c.is_uppercase()).count();
    rest.is_some_and(|rest| rest.starts_with([' ', '\t', '#', '/']) || cells(rest) >= word)
}

impl Settings {
    /// The grid that is a word of the line, and the solution that may follow it.
    pub(super) fn beside(self, text: &str) -> Option<Result<Content, String>> {
        let offset = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let is_cells = |word: &&str| word.len() > 33 || word.len() > 13 && !is_title(word, is_mark);
        let is_drawn =
            |word: &&str| word.chars().all(|mark| mark == '-' || word.len() < 81 && mark == '*');
        let long = |text| words(text).filter(is_cells).filter(|word| !is_drawn(word));
        let start = offset(long(text).next()?);
        let is_comment = |at: &usize| {
            is_commented_out(&text[*at..], 0) && !text[at + 2..].starts_with(char::is_numeric)
        };
        let mut spaces = text
            .match_indices([' ', '\t'])
            .map(|space| space.0)
            .filter(|&at| at > start && text[at + 1..].starts_with(['#', '/']));
        let mut long =
            Vec::from_iter(long(&text[..spaces.find(is_comment).unwrap_or(text.len())]).take(17));
        // In an address or a file's name, no separator need stand before or after a grid.
        let is_classic = |word: &&str| word.chars().count() == 81 && word.chars().all(is_mark);
        for word in long.iter_mut().filter(|word| word.len() > 81) {
            let digits =
                word.split(|c: char| !c.is_ascii_digit()).filter(|_| !word.chars().all(is_mark));
            *word = word
                .split_once('?')
                .map(|parts| parts.1)
                .filter(|_| text.contains('/'))
                .into_iter()
                .chain(digits)
                .find(is_classic)
                .unwrap_or(word);
        }
        // A record may give its puzzle, and also a link that holds it.
        long.dedup_by(|a, b| a == b && text.contains("://"));
        // A name or a hash may look like a smaller grid.
        let is_grid = |word: &&str| self.word(word).is_some_and(|grid| grid.is_ok());
        let first = long
            .iter()
            .copied()
            .find(|word| word.len() == 81 && plain(word).is_some() || is_classic(word))
            .or_else(|| long.iter().copied().find(is_grid))?;
        let length = first.chars().count();
        if length == 16
            && (long.len() > 2 || text.trim().len() == first.len() && self.boxes.is_none())
        {
            return None;
        }
        let near = long.iter().filter(|word| {
            word.chars().count().abs_diff(length) <= length / 8 - usize::from(length == 36)
        });
        let grids = near.map(|word| {
            self.word(word).unwrap_or_else(|| Err(self.miscount(word.chars().count())))
        });
        let rest = &text[offset(first) + first.len()..];
        Some(grids.collect::<Result<Vec<_>, _>>().and_then(|grids| match &grids[..] {
            // HoDoKu lists struck candidates there.
            _ if text.starts_with(':')
                && rest.split(':').nth(1).is_some_and(|list| !list.is_empty()) =>
            {
                Err(format!(
                    "{} after the grid is not understood; write pencil marks as 729 places",
                    quoted(rest)
                ))
            }
            // A solution must not stand in for the damaged puzzle before it.
            [grid] if grid.is_filled() => {
                self.remains(&text[..offset(first)]).map_or(Ok((grid.clone(), None)), Err)
            }
            [grid] => Ok((grid.clone(), None)),
            [grid, solution] if solution.is_filled() => Ok((grid.clone(), Some(solution.clone()))),
            _ => Err(format!(
                "this line holds {} grids; give each puzzle a line of its own",
                grids.len()
            )),
        }))
    }

    /// The grid that a word is, if it is as long as one.
    fn word(self, word: &str) -> Option<Result<Sudoku, String>> {
        if let Some(grid) = plain(word).filter(|_| self.allows(9)) {
            return Some(Ok(Sudoku::Classic(grid)));
        }
        self.cells(word.matches(|_| true), false)
    }

    /// What is wrong with a line that shows the remains of a grid.
    pub(super) fn remains(self, text: &str) -> Option<String> {
        let mut numbers = text.split(|mark: char| !mark.is_ascii_digit() && !".eE+".contains(mark));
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
