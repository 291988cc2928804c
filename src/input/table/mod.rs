//! Text into tables of cells: the one layer under boards, numbered tours, sudokus and matrices.
//!
//! [`text`] tells comments, rules and titles from rows. A [`Row`] is cut at its separators, and
//! [`Pending`] gathers the rows that belong together. [`Shape::tables`] then drops labels and padding,
//! but only where a whole table is left, and only if that can be done in one way. What a cell means is
//! left to the puzzle.

mod aligned;
mod fit;
mod misfit;
mod pending;
mod row;
pub(crate) mod text;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use pending::{MANY_ROWS, Pending};
pub(crate) use row::{Packing, Row, Style, are_labels};

use super::square::{Spot, is_number};
use super::{Input, Line};
use crate::Result;
use crate::error::refuse;

/// A line, and what is wrong there.
pub(crate) type Misfit = (u64, String);
pub(crate) type Fitted<T> = std::result::Result<T, Misfit>;

/// The tables that a puzzle expects.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub size: Size,
    /// Whether a character may be part of a cell.
    pub is_symbol: fn(char) -> bool,
    pub packing: fn(&Row) -> Packing,
    /// What a cell is called, and what to write in it.
    pub noun: &'static str,
    pub remedy: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Size {
    Any,
    /// This many rows and columns.
    Exactly(usize, usize),
    Square,
    /// A square with boxes. It has a bit for each side, and picks among several that fit.
    Boxed(u32, fn(&[usize], &[&Row]) -> Option<usize>),
}

/// The cells of one board or grid.
pub(crate) struct Table<'a> {
    pub rows: Vec<Cow<'a, Row>>,
    pub columns: Range<usize>,
}

impl Table<'_> {
    /// The line of the first row.
    pub fn top(&self) -> u64 {
        self.rows[0].line
    }

    /// Each cell row by row, with its line and its square.
    pub fn cells(&self) -> impl Iterator<Item = (u64, (u32, u32), &str)> + Clone {
        (0..).zip(&self.rows).flat_map(|(index, row)| {
            let cells = row.cells().take(self.columns.end).skip(self.columns.start);
            (0..).zip(cells).map(move |(column, cell)| (row.line, (index, column), cell))
        })
    }

    /// The columns between bars, where those come at even steps.
    pub fn box_width(&self) -> Option<usize> {
        let Range { start, end } = self.columns;
        let bars = self.rows[0].bars.iter().filter(|&bar| (start + 1..end).contains(bar));
        step(bars.map(|bar| bar - start), end - start)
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
    /// The rows of a line, or of one of its [`text::lists`].
    pub fn rows(self, line: u64, text: &str) -> impl Iterator<Item = Row> {
        let lists = text::lists(text).filter(|list| !list.is_empty());
        lists.flat_map(move |list| Row::all(line, list, self.packing))
    }

    fn is_boxed(self) -> bool {
        matches!(self.size, Size::Boxed(..))
    }

    /// The only table of a file.
    pub fn only(self, input: &Input, lines: &[Line]) -> Result<Table<'static>> {
        let (mut rows, mut is_after_rule) = (Vec::new(), false);
        for Line { number, text } in lines {
            let text = &*text::whole_numbers(text);
            if text::is_comment(text, self.is_symbol) {
            } else if text::is_title(text, self.is_symbol) {
                rows.push(Row::title(*number, text));
            } else if !text::is_rule(text) {
                let own = self.rows(*number, text).map(|row| Row { is_after_rule, ..row });
                rows.extend(own.take(super::MOST_LINES));
            }
            is_after_rule = text::is_rule(text);
        }
        if rows.is_empty() {
            let (name, remedy) = (input.name(), self.remedy);
            refuse!("{name} holds no board; {remedy}");
        }
        self.table(&rows).map(Table::into_owned).map_err(|(line, fault)| input.error(line, fault))
    }
}

/// The packing of boards that have a mark for each square. Numbers and the names of squares stay whole,
/// unless they are a row of 0s and 1s.
pub(crate) fn marks(row: &Row) -> Packing {
    fn is_marks(word: &str) -> bool {
        !is_number(word) && (!Spot::is_name(word) || word.starts_with(['x', 'X']))
    }
    let is_run = |word: &str| word.chars().nth(1).is_some();
    match row.filled().count() {
        2 if !row.is_listed && row.filled().any(|word| word.len() > 3) => |word| word.len() > 2,
        count if (count == 1 || row.is_listed) && row.filled().all(is_run) => {
            |word| is_marks(word) || word.bytes().all(|byte| matches!(byte, b'0' | b'1'))
        }
        _ => is_marks,
    }
}
