//! Sudokus of every size from text.
//!
//! A puzzle is one line or a table. Which lines are rows, and which rows are a table, is for
//! [`input::table`](crate::input::table) to say.

use std::collections::VecDeque;
use std::mem::replace;
use std::str::FromStr;

use super::sized::puzzle::{Boxes, Puzzle};
use super::{Grid, Sudoku};
use crate::input::table::{Fitted, Pending, Row, Table};
use crate::input::{Input, Line, quoted};
use crate::{Error, Result};
use line::Kind;
pub use settings::Form;
pub(crate) use settings::{Content, Settings};
use titles::Titles;
pub(super) use words::{is_commented_out, is_mark};

mod line;
mod marks;
mod plain;
mod settings;
#[cfg(test)]
mod tests;
mod titles;
mod words;

/// Sections of a saved game that follow its puzzle.
const PLAY_SECTIONS: [&str; 4] = ["[state]", "[pencilmarks]", "[colours]", "[colors]"];

/// The puzzles of an input, each with its line, as soon as they are certain. One that is damaged is an
/// error in its place.
pub(crate) struct Reader {
    pub input: Input,
    state: State,
}

#[derive(Default)]
struct State {
    settings: Settings,
    /// Whether somebody may wait for an answer before writing more.
    is_live: bool,
    /// It is told of the first grid that is commented out.
    note: Option<fn(String)>,
    items: VecDeque<(u64, Fitted<Content>)>,
    /// Plain rows and the rules among them, which the layer has not seen.
    held: Vec<(Line, Option<[u8; 9]>)>,
    pending: Pending,
    /// One-line puzzles that may be rows of pencil marks.
    marks: Vec<(u64, Puzzle)>,
    titles: Titles,
    /// Where the rows began that were answered before their end was seen.
    answered_from: Option<u64>,
    /// The rows still to come of a saved game's state of play.
    play_rows: u8,
    /// An error of the input, which comes after the items.
    fault: Option<Error>,
}

impl Iterator for Reader {
    type Item = (u64, Result<Content>);

    fn next(&mut self) -> Option<Self::Item> {
        self.next_with(|_| {})
    }
}

impl Reader {
    pub fn new(input: Input, settings: Settings) -> Self {
        Self { input, state: State { settings, ..State::default() } }
    }

    /// The same for a person, who gets notes and if `is_live` does not wait for answers.
    pub fn attended(self, is_live: bool, note: fn(String)) -> Self {
        Self { state: State { is_live, note: Some(note), ..self.state }, ..self }
    }

    pub fn name(&self) -> String {
        self.input.name().into()
    }

    /// The puzzles alone.
    pub fn puzzles(self) -> impl Iterator<Item = (u64, Result<Sudoku>)> + Send + use<> {
        self.map(|(line, content)| (line, content.map(|(puzzle, _)| puzzle)))
    }

    /// The next puzzle, from lines that `edit` sees first.
    pub fn next_with(&mut self, mut edit: impl FnMut(&mut Line)) -> Option<(u64, Result<Content>)> {
        let Self { input, state } = self;
        while state.items.is_empty() {
            let mut line = match input.next() {
                Some(Ok(line)) => line,
                end => {
                    state.release(true);
                    state.finish();
                    state.end_marks();
                    if let Some((line, text)) = state.titles.unmet_count() {
                        state.refuse(line, &text);
                    }
                    state.fault = state.fault.take().or(end.and_then(Result::err));
                    break;
                }
            };
            edit(&mut line);
            let number = line.number;
            if let Some(grid) = state.at_once(&line.text) {
                return Some((number, Ok((grid, None))));
            }
            if state.push(line)
                && let Some(note) = state.note.take()
            {
                let words = "a grid in a comment gets no answer; remove the mark if it needs one";
                note(format!("note: {}", input.error(number, words)));
            }
            if state.is_live && !input.has_text_at_hand() {
                state.release(false);
                let rows = state.pending.take_whole(state.settings.shape());
                state.settle_early(&rows);
            }
        }
        let Some((line, content)) = state.items.pop_front() else {
            return state.fault.take().map(|error| (input.lines_read(), Err(error)));
        };
        Some((line, content.map_err(|(line, fault)| input.error(line, fault))))
    }
}

impl State {
    fn take(&mut self, &Line { number, ref text }: &Line, kind: Kind) {
        let (is_blank, shape) = (matches!(kind, Kind::Blank(_)), self.settings.shape());
        let is_after_blank = replace(&mut self.titles.is_after_blank, is_blank);
        // A state of play is one grid at most.
        let left = if is_blank { 0 } else { std::mem::take(&mut self.play_rows) };
        match kind {
            Kind::Rule if left > 0 => self.play_rows = left,
            Kind::Whole(Ok(_)) if left == 9 => {}
            Kind::Rows(_) | Kind::Whole(Err(_)) if left > 0 => self.play_rows = left - 1,
            Kind::Whole(content) => self.whole(number, text, content),
            Kind::Words => {
                self.finish();
                self.play_rows =
                    9 * u8::from(PLAY_SECTIONS.contains(&&*text.trim().to_lowercase()));
                if !self.titles.admits(number, text.trim(), is_after_blank) {
                    self.refuse(number, text.trim());
                }
            }
            Kind::Blank(_) => {
                self.pending.pause(shape, |_| false).iter().for_each(|rows| self.settle(rows));
                self.answered_from.take_if(|_| self.pending.rows.is_empty());
            }
            Kind::Rule => self.pending.rule(shape).iter().for_each(|rows| self.settle(rows)),
            Kind::Rows(rows) => rows.into_iter().for_each(|row| self.row(row, text)),
        }
    }

    fn whole(&mut self, line: u64, text: &str, content: std::result::Result<Content, String>) {
        self.finish();
        if let Some((above, text)) = self.titles.puzzle(text) {
            self.refuse(above, &text);
        }
        self.one_line(line, content.map_err(|fault| (line, fault)));
    }

    fn row(&mut self, row: Row, text: &str) {
        // A row of 16 repeats no symbol, and a grid of 4 by 4 has none above 4.
        let clues = || row.filled().filter(|&cell| cell > "0" && !"_?xXoO·•".contains(cell));
        let repeats = || clues().any(|clue| clues().filter(|&other| other == clue).count() > 1);
        let is_small = |row: &Row| row.is_hollow() || self.small(row).is_some();
        let grid = self.small(&row).filter(|_| self.settings.boxes.is_some() || repeats());
        if let Some(grid) = grid.filter(|_| self.pending.rows.iter().all(is_small)) {
            return self.whole(row.line, text, Ok((grid, None)));
        }
        let rows = self.pending.add(row, self.settings.shape());
        self.settle_early(&rows);
    }

    /// The grid of 4 by 4 that a row could be.
    fn small(&self, row: &Row) -> Option<Sudoku> {
        (row.width == 16 && !row.is_hollow()).then(|| self.settings.row(row).ok())?
    }

    /// Ends the puzzle in hand, whole or not.
    fn finish(&mut self) {
        if !self.pending.rows.is_empty() {
            self.pending.end(self.settings.shape()).iter().for_each(|rows| self.settle(rows));
        }
        self.answered_from = None;
    }

    fn settle_early(&mut self, rows: &[Row]) {
        self.settle(rows);
        self.answered_from = self.answered_from.or(rows.first().map(|row| row.line));
    }

    /// Answers rows that belong together.
    fn settle(&mut self, rows: &[Row]) {
        let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return };
        let is_apart = rows.get(1).is_none_or(|next| next.width != first.width);
        let rows =
            &rows[usize::from(is_apart && self.titles.takes_number(first.line, &first.drawn))..];
        let solid = rows.iter().filter(|row| !row.is_hollow());
        let small: Option<Vec<_>> = solid.map(|row| Some((row.line, self.small(row)?))).collect();
        let Some(small) = small.filter(|small| !small.is_empty()) else {
            let early = |start| format!("; discard the answers to lines {start} to {}", last.line);
            let early = self.answered_from.map(early).unwrap_or_default();
            for table in self.settings.shape().tables(rows) {
                self.titles.row();
                let line = table.as_ref().map_or_else(|fault| fault.0, Table::top);
                let table = table.map_err(|(line, fault)| (line, fault + &early));
                self.give(line, table.and_then(|table| Ok((self.table(&table)?.into(), None))));
            }
            return;
        };
        if rows.len().is_multiple_of(16) {
            let fault = "these lines could be one grid or 16; give --boxes 4x4 or --boxes 2x2";
            return self.give(first.line, Err((first.line, fault.into())));
        }
        small.into_iter().for_each(|(line, grid)| self.one_line(line, Ok((grid, None))));
    }

    fn table(&self, table: &Table) -> Fitted<Puzzle> {
        let side = table.rows.len();
        let drawn = table.box_width().and_then(|width| Boxes::new(side / width, width).ok());
        let boxes = self.settings.boxes.or(drawn).or(Boxes::usual(side)).expect("it has boxes");
        let cells = Vec::from_iter(table.cells().map(|(line, _, cell)| (line, cell)));
        Puzzle::of_cells(&cells, boxes, !table.rows[0].is_packed, self.settings.is_filled)
    }

    fn refuse(&mut self, line: u64, text: &str) {
        let remedy = "give all its cells, or begin a comment with `# `";
        self.give(line, Err((line, format!("{} holds no grid; {remedy}", quoted(text)))));
    }

    fn give(&mut self, line: u64, content: Fitted<Content>) {
        self.end_marks();
        self.items.push_back((line, content));
    }
}

/// Reads the puzzles of a file, in any spelling that the command takes. They have these boxes, or without
/// them any size. One that is damaged is an error that names its line, and the others follow it.
pub fn read_any(
    source: impl std::io::Read + Send + 'static,
    boxes: Option<Boxes>,
) -> impl Iterator<Item = Result<Sudoku>> {
    let reader = Reader::new(Input::new("the input", source), Settings::of(boxes));
    reader.puzzles().map(|(_, puzzle)| puzzle)
}

/// The plain 9 by 9 puzzles of an input.
pub(super) fn grids(input: Input) -> impl Iterator<Item = Result<Grid>> {
    let fault = "the grid has pencil marks or other symbols than 1 to 9; use `sized::read`";
    Reader::new(input, Settings::of(Boxes::usual(9))).map(move |(line, grid)| match grid?.0 {
        Sudoku::Classic(grid) => Ok(grid),
        Sudoku::Sized(_) => Err(Error::Invalid(format!("line {line}: {fault}"))),
    })
}

pub(super) fn only<T>(all: impl Iterator<Item = Result<T>>) -> Result<T> {
    let mut all = all.collect::<Result<Vec<_>>>()?;
    let fault = Error::Invalid(format!("the text holds {} grids; give one", all.len()));
    all.pop().filter(|_| all.is_empty()).ok_or(fault)
}

/// Reads one grid: 81 cells on a line, or nine rows, with or without borders, commas and comments.
/// An empty cell is `.`, `0`, `_`, `-`, `*`, `?`, `x` or `o`.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        words::plain_grid(text.as_bytes()).map_or_else(|| only(grids(Input::of_text(text))), Ok)
    }
}
