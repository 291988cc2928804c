//! Grids that are written as one word, and what is left of them after damage.

use crate::sudoku::Grid;

pub(super) const CELLS: &str = "write 1 to 9, and . or 0 for an empty cell";

/// More cells than this in a row are no date and no serial number.
const LONGEST_NUMBER: usize = 24;

/// The digit that a mark stands for: 0 for an empty cell.
pub(super) fn cell(mark: char) -> Option<u8> {
    match mark {
        '0'..='9' => Some(mark as u8 - b'0'),
        '.' | '_' | '-' | '*' | '?' | 'x' | 'X' | 'o' | 'O' | '·' | '•' => Some(0),
        _ => None,
    }
}

pub(super) fn is_separator(mark: char) -> bool {
    mark.is_whitespace()
        || matches!(mark, '\u{2500}'..='\u{257F}')
        || ",;:|!+/\"'`“”‘’[](){}".contains(mark)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark: char| {
        !mark.is_ascii_digit() && mark != '.' && (is_separator(mark) || "=&#<>\\".contains(mark))
    })
}

/// The usual line, read quickly: 81 digits and dots.
pub(super) fn plain(text: &str) -> Option<Grid> {
    let marks: &[u8; 81] = text.as_bytes().try_into().ok()?;
    let cells = marks.map(|mark| if mark == b'.' { 0 } else { mark.wrapping_sub(b'0') });
    (cells.iter().fold(0, |most, &digit| digit.max(most)) <= 9).then_some(Grid(cells))
}

/// Whether a line is a comment even if it holds a puzzle: a space follows the mark, or at least
/// `word` cells do. In `#2`, the mark is part of a name.
pub(in crate::sudoku) fn is_commented_out(text: &str, word: usize) -> bool {
    let rest = text.trim_start().strip_prefix('#').or(text.trim_start().strip_prefix("//"));
    rest.is_some_and(|rest| {
        rest.starts_with([' ', '\t', '#', '/'])
            || rest.chars().take_while(|&mark| cell(mark).is_some()).count() >= word
    })
}

/// The grid that is a word of the line, and the solution that may follow it.
pub(super) fn grids(text: &str) -> Option<Result<(Grid, Option<Grid>), String>> {
    let read = |word: &str| {
        let cells: Option<Vec<_>> = word.chars().map(cell).collect();
        cells?.try_into().ok().map(Grid).filter(|_| word.contains(|mark| mark != '-'))
    };
    // In an address or a file's name, no separator need stand before or after a grid.
    let embedded = |word: &str| {
        let query = word.split_once('?').filter(|_| text.contains('/'));
        let digits = || word.split(|mark: char| !mark.is_ascii_digit()).find_map(plain);
        let has_name = word.contains(|mark| cell(mark).is_none());
        query.and_then(|(_, query)| read(query)).or_else(|| digits().filter(|_| has_name))
    };
    let (mut grids, mut fault, mut end) = (Vec::new(), None, text.len());
    for word in words(text).filter(|word| word.len() >= 70) {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        if start > end {
            break;
        }
        match plain(word).or_else(|| read(word)).or_else(|| embedded(word)) {
            Some(grid) if grids.is_empty() => {
                grids.push(grid);
                let rest = &text[start + word.len()..];
                let is_comment = |&(at, _): &(usize, &str)| {
                    is_commented_out(&rest[at..], 0)
                        && !rest[at + 1..].starts_with(|mark: char| mark.is_ascii_digit())
                        && !rest[..at].ends_with(|mark: char| !mark.is_whitespace())
                };
                let comment = rest.match_indices(['#', '/']).find(is_comment);
                end = comment.map_or(end, |(at, _)| text.len() - rest.len() + at);
            }
            // A record may give its puzzle, and also a link that holds it.
            Some(grid) if grids.contains(&grid) && text.contains("://") => {}
            Some(grid) => grids.push(grid),
            None => fault = fault.or_else(|| damage(word).filter(|_| word.len() <= 90)),
        }
    }
    Some(match (&grids[..], fault) {
        ([], _) => return None,
        (_, Some(fault)) => Err(fault),
        // A solution must not stand in for the damaged puzzle before it.
        (&[grid], _) if grid.clues() == 81 => {
            let before = text.split(&grid.to_string()).next().unwrap_or_default();
            remains(before).map_or(Ok((grid, None)), Err)
        }
        (&[grid], _) => Ok((grid, None)),
        (&[grid, solution], _) if solution.clues() == 81 => Ok((grid, Some(solution))),
        _ => Err(format!(
            "this line holds {} grids; give each puzzle a line of its own",
            grids.len()
        )),
    })
}

/// What is wrong with a line that shows the remains of a grid.
pub(in crate::sudoku) fn remains(text: &str) -> Option<String> {
    let is_rounded = |number: &str| {
        number.contains(['e', 'E'])
            && number.contains(['.', '+'])
            && number.parse().is_ok_and(|number: f64| number > 1e30)
    };
    let mut numbers = text.split(|mark: char| !mark.is_ascii_digit() && !".eE+".contains(mark));
    match numbers.find(|number| is_rounded(number)) {
        Some(number) => Some(format!(
            "a spreadsheet has rounded this grid to {}; keep the column as text",
            shown(number)
        )),
        None => words(text).find_map(damage),
    }
}

/// The same for one word: a long stretch of cells, or about 81 marks of which some are no cells.
fn damage(word: &str) -> Option<String> {
    let is_digit = |mark: char| mark.is_ascii_digit();
    let is_stretch = |run: &str| run.chars().count() > LONGEST_NUMBER && run.contains(is_digit);
    let (length, foreign) = (word.chars().count(), foreign_marks(word));
    let is_near = (70..=90).contains(&length) && foreign.len() <= 2 && word.contains(is_digit);
    let is_lettered = length == 81 && (1..=10).contains(&foreign.len());
    (is_near || is_lettered || word.split(|mark| cell(mark).is_none()).any(is_stretch))
        .then(|| foreign.first().map_or_else(|| miscount(length), |&mark| no_cell(mark)))
}

/// The first few different marks that are neither cells nor separators.
pub(super) fn foreign_marks(text: &str) -> Vec<char> {
    let mut marks = Vec::new();
    for mark in text.chars().filter(|&mark| cell(mark).is_none() && !is_separator(mark)) {
        if marks.len() < 16 && !marks.contains(&mark) {
            marks.push(mark);
        }
    }
    marks
}

pub(super) fn shown(word: &str) -> String {
    format!("{:?}", String::from_iter(word.chars().take(24)))
}

pub(super) fn no_cell(mark: char) -> String {
    format!("{mark:?} is no cell; {CELLS}")
}

pub(super) fn miscount(cells: usize) -> String {
    format!("this grid has {cells} cells, not 81; {CELLS}")
}
