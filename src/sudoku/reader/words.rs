//! Grids that are written as one word, and what is left of them after damage.

use super::{Content, Settings, Sudoku};
use crate::input::quoted;
use crate::sudoku::Grid;
use crate::sudoku::sized::cells::is_empty_mark;

/// More cells than this in a word are no row or band, no date and no serial number.
const LONGEST_PART: usize = 27;

/// Whether a character is a cell of a grid of digits.
pub(super) fn is_mark(mark: char) -> bool {
    mark.is_ascii_digit() || is_empty_mark(mark) || matches!(mark, 'x' | 'X' | 'o' | 'O')
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_separator = |mark: char| {
        mark.is_whitespace()
            || matches!(mark, '\u{2500}'..='\u{257F}')
            || ",;:|!+/\"'`“”‘’[](){}=&#<>\\".contains(mark)
    };
    let words =
        text.split(move |mark: char| !mark.is_ascii_digit() && mark != '.' && is_separator(mark));
    words.filter(|word| !word.is_empty())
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
    rest.is_some_and(|rest| {
        let marks = rest.chars().take_while(|&mark| is_mark(mark) || mark.is_ascii_uppercase());
        rest.starts_with([' ', '\t', '#', '/']) || marks.count() >= word
    })
}

impl Settings {
    /// The grid that is a word of the line, and the solution that may follow it.
    pub(super) fn beside(self, text: &str) -> Option<Result<Content, String>> {
        let is_comment = |&(at, _): &(usize, &str)| {
            is_commented_out(&text[at..], 0)
                && text[..at].ends_with(char::is_whitespace)
                && !text[at + 1..].starts_with(|mark: char| mark.is_ascii_digit())
        };
        let words = Vec::from_iter(words(text).filter(|word| word.len() >= 14).take(64));
        // In an address or a file's name, no separator need stand before or after a grid.
        let inside = |word| {
            let query =
                str::split_once(word, '?').filter(|_| text.contains('/')).map(|(_, query)| query);
            let has_name = word.contains(|mark| !is_mark(mark));
            let digits = word.split(|mark: char| !mark.is_ascii_digit()).filter(|_| has_name);
            let is_classic = |part: &&str| part.chars().count() == 81 && part.chars().all(is_mark);
            [word].into_iter().chain(query).chain(digits).find(is_classic).unwrap_or(word)
        };
        let mut found = Vec::from_iter(words.iter().filter_map(|&word| {
            let part = if word.len() > 81 { inside(word) } else { word };
            let is_drawn = part.chars().all(|mark| mark == '-')
                || part.len() < 81
                    && part.chars().all(is_empty_mark)
                    && text.contains(char::is_alphabetic);
            Some((part, self.word(part).filter(|_| !is_drawn)?.ok()?))
        }));
        // Numbers above 9 have spaces between them, and so fill a field.
        if found.is_empty() && text.len() > 200 {
            let fields = text.split([',', ';', '\t', '"']).filter(|field| field.len() >= 199);
            let cells = |field| {
                Vec::from_iter(str::split_whitespace(field).take(1 << 10).map(|cell| (0, cell)))
            };
            found.extend(
                fields.filter_map(|field| Some((field, self.cells(&cells(field), true)?.ok()?))),
            );
        }
        // A name or a hash may look like a smaller grid.
        let length =
            found.iter().map(|(word, _)| word.chars().count()).find(|&length| length == 81);
        found.retain(|(word, _)| length.is_none_or(|length| word.chars().count() == length));
        let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let first = found.first()?.0;
        let mut comments = text.match_indices(['#', '/']).filter(|mark| mark.0 > start(first));
        let end = comments.find(is_comment).map_or(text.len(), |(at, _)| at);
        found.retain(|(word, _)| start(word) < end);
        // A record may give its puzzle, and also a link that holds it.
        found.dedup_by(|(_, grid), (_, other)| grid == other && text.contains("://"));
        let length = first.chars().count();
        if length == 16
            && (words.len() > 2 || text[..end].trim().len() == first.len() && self.boxes.is_none())
        {
            return None;
        }
        let is_other =
            |word: &&&str| start(word) < end && !found.iter().any(|(part, _)| word.contains(part));
        let is_near = |word: &&&str| word.chars().count().abs_diff(length) <= length / 8;
        let damaged = words
            .iter()
            .filter(is_other)
            .filter(is_near)
            .find_map(|word| self.damage(word, length));
        let mut grids = found.into_iter().map(|(_, grid)| grid);
        let (grid, solution, more) = (grids.next()?, grids.next(), grids.count());
        Some(match (damaged, solution) {
            (Some(fault), _) => Err(fault),
            // HoDoKu's lines, which list struck candidates after the grid.
            _ if text.starts_with(':')
                && text[start(first) + first.len()..]
                    .split(':')
                    .nth(1)
                    .is_some_and(|list| !list.is_empty()) =>
            {
                let rest = quoted(&text[start(first) + first.len()..]);
                Err(format!(
                    "{rest} after the grid is not understood; write pencil marks as 729 places"
                ))
            }
            // A solution must not stand in for the damaged puzzle before it.
            (_, None) if grid.is_filled() => {
                self.remains(&text[..start(first)]).map_or(Ok((grid, None)), Err)
            }
            (_, solution)
                if more == 0
                    && solution.as_ref().is_none_or(|solution| {
                        solution.is_filled() || solution.is_nearly_filled(&grid)
                    }) =>
            {
                Ok((grid, solution))
            }
            _ => Err(format!(
                "this line holds {} grids; give each puzzle a line of its own",
                more + 2
            )),
        })
    }

    /// The grid that a word is, if it is as long as one.
    pub(super) fn word(self, word: &str) -> Option<Result<Sudoku, String>> {
        if let Some(grid) = plain(word).filter(|_| self.allows(9)) {
            return Some(Ok(Sudoku::Classic(grid)));
        }
        self.boxes_for(word.chars().count())?;
        self.cells(&Vec::from_iter(word.matches(|_| true).map(|cell| (0, cell))), false)
    }

    /// What is wrong with a line that shows the remains of a grid.
    pub(in crate::sudoku) fn remains(self, text: &str) -> Option<String> {
        let is_rounded = |number: &str| {
            let least = if number.contains("E+") { 1e11 } else { 1e30 };
            number.contains(['e', 'E'])
                && number.contains(['.', '+'])
                && number.parse().is_ok_and(|number: f64| number > least)
        };
        let mut numbers = text.split(|mark: char| !mark.is_ascii_digit() && !".eE+".contains(mark));
        match numbers.find(|number| is_rounded(number)) {
            Some(number) => Some(format!(
                "a spreadsheet has rounded this grid to {}; keep the column as text",
                quoted(number)
            )),
            None => words(text)
                .filter(|word| word.len() > LONGEST_PART)
                .find_map(|word| self.damage(word, 81)),
        }
    }

    /// The same for one word: a long stretch of cells, or about `length` marks of which few are no cells.
    fn damage(self, word: &str, length: usize) -> Option<String> {
        let is_digit = |mark: char| mark.is_ascii_digit();
        let is_stretch = |run: &str| run.chars().count() > LONGEST_PART && run.contains(is_digit);
        let mut foreign = Vec::from_iter(word.chars().filter(|&mark| !is_mark(mark)).take(1 << 14));
        let (first, count) = (foreign.first().copied(), word.chars().count());
        foreign.sort_unstable();
        foreign.dedup();
        let is_near =
            count.abs_diff(length) <= length / 8 && foreign.len() <= 2 && word.contains(is_digit);
        let is_lettered = !word.contains(char::is_lowercase)
            || !word.contains(char::is_uppercase) && word.contains("..");
        let is_grid = count == 81 && foreign.len() <= 10
            || count > 33 && is_lettered && !foreign.is_empty() && !word.contains(['-', '_'])
            || count > 90 && is_lettered && word.contains(char::is_alphanumeric);
        if !(is_near
            || is_grid && !foreign.is_empty()
            || word.split(|mark| !is_mark(mark)).any(is_stretch))
        {
            return None;
        }
        Some(match (self.word(word), first) {
            (Some(Err(fault)), _) => fault,
            (_, Some(mark)) if !mark.is_ascii_alphabetic() => {
                self.shape().no_cell(&mark.to_string())
            }
            _ => self.miscount(count),
        })
    }
}
