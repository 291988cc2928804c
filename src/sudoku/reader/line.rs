//! What one line of a sudoku file is, seen by itself.

use super::titles::number;
use super::words::{is_commented_out, is_mark, plain, words};
use super::{Content, Settings, Sudoku};
use crate::input::square::{is_gap, is_number};
use crate::input::table::{Packing, Row, Shape, Size, text};
use crate::sudoku::sized::cells::{is_group, value};
use crate::sudoku::sized::{Boxes, MAX_SIDE, Puzzle};

/// More cells than this on a line were meant as a whole grid, and fewer as a row with labels and a frame.
const LONGEST_ROW: usize = MAX_SIDE + 8;

/// The most bytes of a line that is cells alone. The largest pencil marks take a quarter of them.
const LONGEST_GRID: usize = 1 << 17;

pub(super) enum Kind {
    /// Nothing, or a comment, and whether that holds a grid.
    Blank(bool),
    Rule,
    /// Words or a short number, with no trace of a grid.
    Words,
    /// Rows, among which `None` is the end of a list of lists.
    Rows(Vec<Option<Row>>),
    /// A grid and the solution that may follow it, or what is wrong.
    Whole(Result<Content, String>),
}

impl Settings {
    pub(super) fn classify(self, line: u64, text: &str) -> Kind {
        if let Some(grid) = plain(text).filter(|_| self.allows(9)) {
            return Kind::Whole(Ok((Sudoku::Classic(grid), None)));
        } else if is_commented_out(text, 16) {
            let holds_grid = |(grid, _): Content| Puzzle::from(grid).clues() > 0;
            return Kind::Blank(self.beside(text).is_some_and(|grid| grid.is_ok_and(holds_grid)));
        }
        let long = Some(text).filter(|text| text.len() >= 16);
        if let Some(content) = long.and_then(|text| self.beside(text)) {
            return Kind::Whole(content);
        } else if let Some(fault) =
            text.contains('+').then_some(text).or(long).and_then(|text| self.remains(text))
        {
            return Kind::Whole(Err(fault));
        }
        let bare = text::without_comment(text);
        if text::is_comment(text, is_mark) {
            // `#2,` is a record that has lost its grid.
            let is_record = text.trim_start().starts_with('#') && text.contains([',', ';', '\t']);
            let is_named =
                text.trim_start().chars().nth(1).is_some_and(|mark| mark.is_ascii_digit());
            return if is_record && is_named { Kind::Words } else { Kind::Blank(false) };
        } else if is_rule(bare) {
            return Kind::Rule;
        } else if number(bare).is_some_and(|digits| {
            !matches!(digits.len(), 4 | 6) && bare.trim().len() < digits.len() + 2
        }) || text::is_title(bare, is_mark) && !are_letters(bare) && !text.contains(",#")
        {
            return Kind::Words;
        } else if bare.len() > LONGEST_GRID {
            return Kind::Whole(Err(self.miscount(words(bare).count())));
        }
        let rows_of = |text: &str| {
            let rows = |list: &str| {
                if list.is_empty() {
                    vec![None]
                } else {
                    self.shape().rows(line, list).into_iter().map(Some).collect()
                }
            };
            Vec::from_iter(text::lists(text).flat_map(rows))
        };
        let mut rows = if bare.contains(['/', '!']) {
            rows_of(&bare.replace('/', " ").replace('!', "|"))
        } else {
            rows_of(bare)
        };
        // Brackets or commas may part the boxes of one row.
        let widths = || rows.iter().flatten().map(|row| row.width);
        if widths().count() > 1 && widths().all(|width| (2..4).contains(&width)) {
            rows = rows_of(&bare.replace(|mark| is_gap(mark) && mark != ' ', "|"));
        }
        let mut all = rows.iter().flatten();
        match (all.next(), all.next()) {
            (Some(row), None)
                if row.width > LONGEST_ROW
                    && (!row.is_hollow()
                        || self.boxes_for(row.width).is_some() && row.is_blank()) =>
            {
                Kind::Whole(self.row(row).map(|grid| (grid, None)))
            }
            _ => Kind::Rows(rows),
        }
    }

    /// The grid that is all of one row, but for a frame or a last separator.
    pub(super) fn row(self, row: &Row) -> Result<Sudoku, String> {
        let (cells, [left, right]) =
            (Vec::from_iter(row.cells().map(|cell| (0, cell))), row.margins());
        let mut spans =
            [0..row.width, 0..row.width - right.min(1), left.min(1)..row.width - right.min(1)]
                .into_iter();
        spans.find_map(|span| self.cells(cells.get(span)?, !row.is_packed)).unwrap_or_else(|| {
            let foreign = row.filled().find(|cell| value(cell, 0).is_err());
            Err(foreign.map_or_else(|| self.miscount(row.width), |cell| self.shape().no_cell(cell)))
        })
    }

    /// The grid with these cells or places, if they are as many as one has.
    pub(super) fn cells(
        self,
        cells: &[(u64, &str)],
        are_separated: bool,
    ) -> Option<Result<Sudoku, String>> {
        let read = |boxes| Puzzle::of_cells(cells, boxes, are_separated, self.is_filled);
        // The places of a 4x4 grid are as many as the cells of an 8x8 one, which would clash.
        let is_small =
            cells.len() == 64 && self.boxes.is_none() && self.form != Some(super::Form::Grids);
        let small =
            is_small.then(|| read(Boxes::usual(4)?).ok().filter(|marks| !marks.has_dead_cell()));
        let puzzle = small.flatten().map_or(read(self.boxes_for(cells.len())?), Ok);
        Some(puzzle.map(Sudoku::from).map_err(|(_, fault)| fault))
    }

    /// The boxes of a grid that has this many cells or places.
    pub(super) fn boxes_for(self, count: usize) -> Option<Boxes> {
        let side =
            |power| (4..=MAX_SIDE).find(|&side| side.pow(power) == count && self.allows(side));
        side(2).or_else(|| side(3)).and_then(|side| self.boxes.or(Boxes::usual(side)))
    }

    pub(super) fn allows(self, side: usize) -> bool {
        self.boxes.map_or_else(|| Boxes::usual(side).is_some(), |boxes| boxes.side() == side)
    }

    pub(super) fn miscount(self, count: usize) -> String {
        let squares = (4..=MAX_SIDE).filter(|&side| self.allows(side)).map(|side| side * side);
        let nearest = squares.min_by_key(|cells| cells.abs_diff(count)).unwrap_or_default();
        format!("this grid has {count} cells, not {nearest}; {}", self.shape().remedy)
    }

    pub(in crate::sudoku) fn shape(self) -> Shape {
        // The sides from 4 to 25 that are no primes.
        let sides =
            self.boxes.map_or(0b11_0111_0101_1101_0111_0101_0000, |boxes| 1 << boxes.side());
        Shape {
            size: Size::Boxed(sides, pick),
            is_symbol: |mark| mark.is_ascii_alphanumeric() || is_mark(mark),
            packing,
            noun: "cell",
            remedy: "write a symbol in each, or . if it is empty",
        }
    }
}

/// Words are cells if they can be: the numbers of a large grid, or nine groups of candidates.
fn packing(row: &Row) -> Packing {
    let is_cell = |cell: &str| match value(cell, 0) {
        _ if cell.chars().nth(1).is_none() => true,
        Ok(Some(number)) if number < 10 => {
            row.width >= 4 && row.margins() == [0; 2] && row.bars.is_empty()
        }
        Ok(number) => {
            row.width >= 10 && number.is_none_or(|number| number as usize <= MAX_SIDE)
                || cell == "-1"
        }
        Err(()) => false,
    };
    let mut cells = row.filled().skip(usize::from(row.width > 4 && row.filled().nth(1).is_some()));
    let are_groups = (9..=12).contains(&row.width) && cells.clone().all(is_group);
    let is_labelled = |first: &str| is_cell(first) || !first.chars().all(is_mark);
    if are_groups || cells.all(is_cell) && row.filled().next().is_none_or(is_labelled) {
        return |_| false;
    }
    // A label may stand before a packed row.
    if row.width == 2 && row.filled().last().is_some_and(|word| word.len() >= 4) {
        |word| word.len() >= 4
    } else {
        |_| true
    }
}

/// Of several sides that fit, the one that has room for the symbols. That is 9 if it can be, unless they
/// fill a smaller grid.
fn pick(sides: &[usize], rows: &[&Row]) -> Option<usize> {
    let least =
        |cell: &str| Some(value(cell, 0).ok()?? as usize - if is_number(cell) { 0 } else { 9 });
    let most = rows.iter().flat_map(|row| row.filled()).filter_map(least).max().unwrap_or(0);
    let sides = Vec::from_iter(sides.iter().copied().filter(|&side| side >= most));
    match sides[..] {
        [side] => Some(side),
        _ => (sides.contains(&9) && (most == 9 || !sides.contains(&most))).then_some(9),
    }
}

/// A rule may have dots or stars for corners. Dashes and bars alone may be an empty row.
fn is_rule(text: &str) -> bool {
    let is_row = text.chars().all(|mark| "-| ".contains(mark))
        && Boxes::usual(text.matches('-').count()).is_some();
    let is_starred = text.contains("---")
        && text.chars().all(|mark| "-.*':+| ".contains(mark))
        && text.contains(['.', '*', '\'']);
    text::is_rule(text) && !is_row || is_starred
}

/// Whether the words of a line are the letters of a row: of one case, in even groups, and early enough
/// in the alphabet.
fn are_letters(text: &str) -> bool {
    let lengths = || words(text).map(str::len).filter(|&length| length > 1);
    let is_drawn = text.matches(['|', '│']).count() > 2 && lengths().all(|length| length <= 5);
    let room = if is_drawn { MAX_SIDE } else { words(text).map(str::len).sum() };
    let is_early = |mark: char| {
        is_mark(mark) || mark.to_digit(36).is_some_and(|value| value as usize <= room + 9)
    };
    let letters = || text.chars().filter(|&mark| !is_mark(mark));
    (is_drawn || lengths().min() == lengths().max())
        && !(letters().any(char::is_lowercase) && letters().any(char::is_uppercase))
        && words(text).flat_map(str::chars).all(is_early)
}
