//! What one line of a sudoku file is, seen by itself.

use super::titles::number;
use super::words::{is_commented_out, is_mark, words};
use super::{Content, Form, Settings, Sudoku};
use crate::input::Line;
use crate::input::square::{BARS, is_gap, is_number};
use crate::input::table::{Packing, Row, Shape, Size, text};
use crate::sudoku::sized::cells::{is_group, value};
use crate::sudoku::sized::puzzle::{Boxes, MAX_SIDE, Puzzle};

/// More cells than this on a line were meant as a whole grid, and fewer as a row with labels and a frame.
const LONGEST_ROW: usize = MAX_SIDE + 8;

/// The most places of pencil marks.
const MOST_CELLS: usize = MAX_SIDE.pow(3);

pub(super) enum Kind {
    /// Nothing, or a comment, and whether that holds a grid.
    Blank(bool),
    Rule,
    /// Words or a short number, with no trace of a grid.
    Words,
    Rows(Vec<Row>),
    /// A grid and the solution that may follow it, or what is wrong.
    Whole(Result<Content, String>),
}

impl Settings {
    pub(super) fn classify(self, &Line { number: line, ref text }: &Line) -> Kind {
        if text.is_empty() || is_commented_out(text, 16) {
            return Kind::Blank(self.beside(text).is_some_and(|grid| grid.is_ok()));
        } else if let Some(content) = self.beside(text).or_else(|| self.remains(text).map(Err)) {
            return Kind::Whole(content);
        }
        // Numbers above 9 have spaces between them, and so fill a field of a record.
        let mut fields =
            text.split([',', ';', '\t', '"']).filter(|it| (199..text.len()).contains(&it.len()));
        let bare = &*text::whole_numbers(text::without_comment(text));
        if let Some(grid) = fields.find_map(|field| self.cells(field.split(' '), true)?.ok()) {
            return Kind::Whole(Ok((grid, None)));
        } else if text::is_comment(text, is_mark) {
            // `#2,` is a record that has lost its grid.
            let is_record = text.starts_with('#')
                && number(text[1..].split([',', ';', '\t']).next().unwrap_or("")).is_some();
            return if is_record && number(&text[1..]).is_none() {
                Kind::Words
            } else {
                Kind::Blank(false)
            };
        } else if is_rule(bare) {
            return Kind::Rule;
        } else if number(bare).is_some() && !matches!(bare.trim().len(), 4 | 6 | 8)
            || text::is_title(bare, is_mark) && !are_letters(bare)
        {
            return Kind::Words;
        } else if bare.len() > 8 * MOST_CELLS {
            return Kind::Whole(Err(self.miscount(words(bare).count())));
        }
        let mut rows = Vec::from_iter(self.shape().rows(line, bare));
        // Brackets, commas or slashes may part the boxes of one row.
        let is_parted = rows.len() > 1 && rows.iter().all(|row| (2..4).contains(&row.width));
        if is_parted || bare.contains(['/', '!']) && !bare.contains([',', ';', '\t']) {
            let barred = bare.replace(|c| is_gap(c) && c != ' ' || "/!".contains(c), "|");
            rows = self.shape().rows(line, &barred).collect();
        }
        match &rows[..] {
            [row] if row.width > LONGEST_ROW && !row.is_hollow() => {
                Kind::Whole(self.row(row).map(|grid| (grid, None)))
            }
            _ => Kind::Rows(rows),
        }
    }

    /// The grid that is all of one row, but for a frame or a last separator.
    pub(super) fn row(self, row: &Row) -> Result<Sudoku, String> {
        let ([left, right], width) = (row.margins().map(|margin| margin.min(1)), row.width);
        let part = |start, end| self.cells(row.cells().take(end).skip(start), !row.is_packed);
        let grid =
            part(0, width).or_else(|| part(0, width - right)).or_else(|| part(left, width - right));
        let foreign = row.filled().find(|cell| grid.is_none() && value(cell, 0).is_err());
        grid.unwrap_or_else(|| {
            Err(foreign.map_or(self.miscount(width), |it| self.shape().no_cell(it)))
        })
    }

    /// The grid with these cells or places, if they are as many as one has.
    pub(super) fn cells<'a>(
        self,
        cells: impl Iterator<Item = &'a str>,
        are_parted: bool,
    ) -> Option<Result<Sudoku, String>> {
        let cells = Vec::from_iter(cells.take(MOST_CELLS + 1).map(|cell| (0, cell)));
        let read = |power: u32| {
            let side = (4..=MAX_SIDE).find(|&side| side.pow(power) == cells.len())?;
            let boxes = self.boxes.or(Boxes::usual(side)).filter(|boxes| boxes.side() == side)?;
            Some(Puzzle::of_cells(&cells, boxes, are_parted, self.is_filled))
        };
        // The places of a 4x4 grid are as many as the cells of an 8x8 one, in which they would clash.
        let is_marks = |marks: &Puzzle| self.form != Some(Form::Grids) && !marks.has_dead_cell();
        let puzzle = match read(3) {
            Some(Ok(marks)) if is_marks(&marks) => Ok(marks),
            marks => read(2).or(marks)?,
        };
        Some(puzzle.map(Sudoku::from).map_err(|(_, fault)| fault))
    }

    pub(super) fn allows(self, side: usize) -> bool {
        self.sides() >> side & 1 == 1
    }

    pub(super) fn miscount(self, count: usize) -> String {
        let squares = (4..=MAX_SIDE).filter(|&side| self.allows(side)).map(|side| side * side);
        let nearest = squares.min_by_key(|cells| cells.abs_diff(count)).unwrap_or_default();
        format!("this grid has {count} cells, not {nearest}; {}", self.shape().remedy)
    }

    /// A bit for each side that a grid may have: those from 4 to 25 that are no primes.
    fn sides(self) -> u32 {
        self.boxes.map_or(0b11_0111_0101_1101_0111_0101_0000, |boxes| 1 << boxes.side())
    }

    pub(super) fn shape(self) -> Shape {
        let is_symbol = |mark: char| mark.is_ascii_alphanumeric() || is_mark(mark);
        let remedy = "write a symbol in each, or . if it is empty";
        Shape { size: Size::Boxed(self.sides(), pick), is_symbol, packing, noun: "cell", remedy }
    }
}

/// Words are cells if they can be: the numbers of a large grid, or nine groups of candidates.
fn packing(row: &Row) -> Packing {
    let is_cell = |cell: &str| match value(cell, 0) {
        Ok(Some(..10)) if cell.len() > 1 => row.width > 3 && row.margins() == [0; 2],
        Ok(Some(number @ 10..)) if cell.len() > 1 => row.width > 9 && number as usize <= MAX_SIDE,
        value => cell.chars().nth(1).is_none() || value.is_ok() && (row.width > 9 || cell == "-1"),
    };
    // The first word may be a label.
    let is_label = |word: &&str| row.width > 4 && word.starts_with(char::is_alphabetic);
    let mut cells = row.filled().skip(row.filled().next().filter(is_label).into_iter().count());
    if (9..=12).contains(&row.width) && cells.clone().all(is_group) || cells.all(is_cell) {
        return |_| false;
    }
    let has_label = row.filled().next().is_some_and(|word| word.len() < 3)
        && row.filled().skip(1).all(|word| word.len() > 2);
    if has_label && row.filled().count() > 1 { |word| word.len() > 2 } else { |_| true }
}

/// Of several sides that fit, the one that has room for the symbols. That is 9 if it can be, unless they
/// fill a smaller grid.
fn pick(sides: &[usize], rows: &[&Row]) -> Option<usize> {
    let least =
        |cell: &str| Some(value(cell, 0).ok()?? as usize - if is_number(cell) { 0 } else { 9 });
    let most = rows.iter().flat_map(|row| row.filled()).filter_map(least).max().unwrap_or(0);
    let sides = Vec::from_iter(sides.iter().copied().filter(|&side| side >= most));
    let is_classic = sides.contains(&9) && (most == 9 || !sides.contains(&most));
    if is_classic { Some(9) } else { sides.first().copied().filter(|_| sides.len() == 1) }
}

/// A rule may have dots or stars for corners. Dashes and bars alone may be an empty row.
fn is_rule(text: &str) -> bool {
    let is_of = |marks: &str| text.chars().all(|mark| marks.contains(mark) || BARS.contains(&mark));
    text::is_rule(text) && !(is_of("- ") && Boxes::usual(text.matches('-').count()).is_some())
        || text.contains("---") && is_of("-.*':+ ") && text.contains(['.', '*', '\''])
}

/// Whether the words of a line are the letters of a row: of one case, in even groups, and early enough
/// in the alphabet.
fn are_letters(text: &str) -> bool {
    let lengths =
        || words(text).filter(|word| !is_number(word)).map(str::len).filter(|&length| length > 1);
    let is_drawn = text.contains(BARS) && lengths().all(|length| length <= 5);
    let room = if is_drawn { MAX_SIDE } else { words(text).map(str::len).sum() };
    let letters = || words(text).flat_map(str::chars).filter(|&mark| !is_mark(mark));
    (is_drawn || lengths().min() == lengths().max())
        && letters().next().is_some()
        && !text.contains('=')
        && !(letters().any(char::is_lowercase) && letters().any(char::is_uppercase))
        && (room > 9 || !text.contains(char::is_lowercase) || !text.contains(char::is_uppercase))
        && letters().all(|mark| mark.to_digit(36).is_some_and(|value| value as usize <= room + 9))
}
