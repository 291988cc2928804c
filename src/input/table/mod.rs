//! Text into tables of cells: the one layer under boards, numbered tours, sudokus and matrices.
//!
//! [`text`] tells comments, rules and titles from rows. A [`Row`] is cut at its separators, and
//! [`Pending`] gathers the rows that belong together. [`Shape::tables`] then drops labels and padding,
//! but only where whole tables are left, and only if that can be done in one way. What a cell means is
//! left to the puzzle.

mod aligned;
mod fit;
mod misfit;
mod pending;
mod row;
pub(crate) mod text;

use std::borrow::Cow;

pub(crate) use pending::Pending;
pub(crate) use row::{Row, Style, are_labels};

use super::square::{Spot, is_number};
use super::{Input, Line};
use crate::{Error, Result};

/// The most rows of the only table of a file.
const MOST_ROWS: usize = 1 << 16;

/// A line, and what is wrong there.
pub(crate) type Misfit = (u64, String);

/// Whether a word is several cells side by side.
pub(crate) type Packing = fn(&str) -> bool;

/// The tables that a puzzle expects.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub size: Size,
    /// Whether a character may be part of a cell.
    pub is_symbol: fn(char) -> bool,
    /// Which words of a row are packed.
    pub packing: fn(&Row) -> Packing,
    /// What a cell is called, and what to write in it.
    pub noun: &'static str,
    pub remedy: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Size {
    /// Any rectangle, whose cells are never blank.
    Any,
    /// This many rows and columns.
    Exactly(usize, usize),
    /// A square of any side.
    Square,
    /// A square that is divided into boxes. It has a bit for each side, and picks among several that fit.
    Boxed(u32, fn(&[usize], &[&Row]) -> Option<usize>),
}

/// The cells of one board or grid.
pub(crate) struct Table<'a> {
    rows: Vec<Cow<'a, Row>>,
    columns: std::ops::Range<usize>,
}

impl Table<'_> {
    /// The line of the first row.
    pub fn top(&self) -> u64 {
        self.rows[0].line
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().map(|row| &**row)
    }

    /// Each cell row by row, with its line and its square.
    pub fn cells(&self) -> impl Iterator<Item = (u64, (u32, u32), &str)> + Clone {
        (0..).zip(self.rows()).flat_map(|(index, row)| {
            let cells = row.cells().take(self.columns.end).skip(self.columns.start);
            (0..).zip(cells).map(move |(column, cell)| (row.line, (index, column), cell))
        })
    }

    /// The rows between rules or blank lines, and the columns between bars, where those come at even steps.
    pub fn steps(&self) -> [Option<usize>; 2] {
        let is_parted = |&at: &usize| self.rows[at].is_after_rule || self.rows[at].gap > 0;
        let bars = self.rows().map(|row| &row.bars).find(|bars| !bars.is_empty());
        let bars = bars.into_iter().flatten().filter_map(|bar| bar.checked_sub(self.columns.start));
        let bars = bars.filter(|bar| (1..self.width()).contains(bar));
        let steps =
            [step((1..self.height()).filter(is_parted), self.height()), step(bars, self.width())];
        steps.map(|step| step.filter(|step| (2..self.width()).contains(step)))
    }

    fn into_owned(self) -> Table<'static> {
        let rows = self.rows.into_iter().map(|row| Cow::Owned(row.into_owned()));
        Table { rows: rows.collect(), columns: self.columns }
    }
}

/// The length of the parts, if `cuts` divide `whole` evenly.
fn step(cuts: impl Iterator<Item = usize> + Clone, whole: usize) -> Option<usize> {
    let step = cuts.clone().next().unwrap_or(whole);
    (whole.is_multiple_of(step) && cuts.eq((step..whole).step_by(step))).then_some(step)
}

impl Shape {
    /// The rows of one of a line's [`text::lists`].
    pub fn rows(self, line: u64, list: &str) -> Vec<Row> {
        Row::all(line, list, self.packing)
    }

    /// The only table of a file, between any titles.
    pub fn only(self, input: &Input, lines: &[Line]) -> Result<Table<'static>> {
        let (mut rows, mut is_after_rule, mut caption) = (Vec::new(), false, None);
        for &Line { number, ref text } in lines {
            if text::is_rule(text) {
                is_after_rule = true;
            } else if text::is_title(text, self.is_symbol) {
                caption = caption.or((!rows.is_empty()).then_some((number, text)));
            } else if !text::is_comment(text, self.is_symbol) {
                let lists = text::lists(text).filter(|list| !list.is_empty());
                for mut row in lists.flat_map(|list| self.rows(number, list)) {
                    if rows.iter().all(Row::is_blank) {
                        rows.truncate(if caption.take().is_some() { 0 } else { rows.len() });
                    } else if let Some((line, text)) = caption.filter(|_| !row.is_blank()) {
                        return Err(input.error(line, self.no_cell(text.trim())));
                    }
                    if rows.len() == MOST_ROWS {
                        let fault = format!(
                            "a board has at most {MOST_ROWS} rows; is this the right file?"
                        );
                        return Err(input.error(number, fault));
                    }
                    row.is_after_rule = std::mem::take(&mut is_after_rule);
                    rows.push(row);
                }
            }
        }
        if rows.is_empty() {
            let words = lines.iter().find(|line| text::is_title(&line.text, self.is_symbol));
            return Err(match words {
                Some(line) => input.error(line.number, self.no_cell(line.text.trim())),
                None => Error::Invalid(format!("{} holds no board; {}", input.name(), self.remedy)),
            });
        }
        self.table(&rows).map(Table::into_owned).map_err(|(line, fault)| input.error(line, fault))
    }
}

/// The packing of boards that have a mark for each square. Numbers and the names of squares stay whole,
/// unless they are all that a row of 0s and 1s has.
pub(crate) fn marks(row: &Row) -> Packing {
    fn is_marks(word: &str) -> bool {
        !is_number(word) && !(Spot::is_name(word) && !is_bits(word))
    }
    fn is_bits(word: &str) -> bool {
        word.bytes().all(|byte| matches!(byte, b'0' | b'1' | b'x' | b'X'))
    }
    let are_runs =
        (row.is_listed || row.filled().count() == 1) && row.filled().all(|word| word.len() > 1);
    if are_runs { |word| is_bits(word) || is_marks(word) } else { is_marks }
}
