//! Sudokus of every size from text.
//!
//! A puzzle is one line or a table. Which lines are rows, and which rows are a table, is for
//! [`input::table`](crate::input::table) to say.

use std::collections::VecDeque;
use std::str::FromStr;

use super::Grid;
use super::sized::{Boxes, Puzzle};
use crate::input::table::{Misfit, Pending, Row, Table};
use crate::input::{Input, Line, quoted};
use crate::{Error, Result};
use line::Kind;
use titles::Titles;
pub(super) use words::is_commented_out;

mod line;
mod marks;
#[cfg(test)]
mod tests;
pub(super) mod titles;
mod words;

/// Sections of a saved game that follow its puzzle.
const PLAY_SECTIONS: [&str; 4] = ["[state]", "[pencilmarks]", "[colours]", "[colors]"];

/// A puzzle of any size, in the form that its fastest solver takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Sudoku {
    Classic(Grid),
    Sized(Puzzle),
}

/// A puzzle, and the solution that may follow it on its line.
pub(crate) type Content = (Sudoku, Option<Sudoku>);

/// What lines are that could be puzzles, or the rows of one puzzle's pencil marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Grids,
    Marks,
}

crate::methods::methods!(Form {
    Grids ["grids"] heeds [],
    Marks ["marks"] heeds [],
});

/// What the text need not show by itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settings {
    pub boxes: Option<Boxes>,
    pub form: Option<Form>,
    /// Whether a grid is filled if it has 0 wherever its last symbol would be. By default only 9 by 9 is not.
    pub is_filled: Option<bool>,
}

/// The puzzles of an input, each with its line, as soon as they are certain. One that is damaged is an
/// error in its place.
pub(crate) struct Reader {
    input: Input,
    settings: Settings,
    /// Whether somebody may wait for an answer before writing more.
    is_live: bool,
    /// It is told of the first grid that is commented out.
    note: Option<fn(String)>,
    items: VecDeque<(u64, Result<Content>)>,
    pending: Pending,
    /// One-line puzzles that may be rows of pencil marks.
    marks: Vec<(u64, Puzzle)>,
    titles: Titles,
    /// Where the rows began that were answered before their end was seen.
    answered_from: Option<u64>,
    /// The rows still to come of a saved game's state of play.
    play_rows: u8,
    is_over: bool,
}

impl Iterator for Reader {
    type Item = (u64, Result<Content>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.items.is_empty() && !self.is_over {
            match self.input.next() {
                Some(Ok(line)) => self.push(&line),
                end => {
                    self.finish();
                    self.end_marks();
                    self.items.extend(
                        end.and_then(Result::err)
                            .map(|error| (self.input.lines_read(), Err(error))),
                    );
                    self.is_over = true;
                }
            }
            if self.is_live && !self.input.has_text_at_hand() {
                let rows = self.pending.take_whole();
                self.settle_early(&rows);
            }
        }
        self.items.pop_front()
    }
}

impl Reader {
    pub fn new(input: Input, settings: Settings) -> Self {
        let (items, marks, titles) = Default::default();
        let (input, pending) = (input.unfolding(), Pending::new(settings.shape()));
        let (is_live, note, answered_from, play_rows, is_over) = Default::default();
        Self {
            input,
            settings,
            is_live,
            note,
            items,
            pending,
            marks,
            titles,
            answered_from,
            play_rows,
            is_over,
        }
    }

    /// The same for a person, who gets notes and if `is_live` does not wait for answers.
    pub fn attended(self, is_live: bool, note: fn(String)) -> Self {
        Self { is_live, note: Some(note), ..self }
    }

    pub fn name(&self) -> String {
        self.input.name().into()
    }

    /// The puzzles alone.
    pub fn puzzles(self) -> impl Iterator<Item = (u64, Result<Sudoku>)> + Send + use<> {
        self.map(|(line, content)| (line, content.map(|(puzzle, _)| puzzle)))
    }

    fn push(&mut self, &Line { number, ref text }: &Line) {
        let kind = self.settings.classify(number, text);
        if self.is_play(&kind, text) {
            return;
        }
        let is_after_blank =
            std::mem::replace(&mut self.titles.is_after_blank, matches!(kind, Kind::Blank(_)));
        match kind {
            Kind::Whole(content) => self.whole(number, text, content),
            Kind::Words => {
                self.finish();
                self.end_marks();
                let text = text.trim();
                self.play_rows =
                    9 * u8::from(PLAY_SECTIONS.iter().any(|name| text.eq_ignore_ascii_case(name)));
                if !self.titles.admits(number, text, is_after_blank) {
                    self.refuse(number, text);
                }
            }
            Kind::Blank(holds_grid) => {
                if let Some(note) = self.note.take_if(|_| holds_grid) {
                    let words =
                        "a grid in a comment gets no answer; remove the mark if it needs one";
                    note(format!("note: {}, line {number}: {words}", self.input.name()));
                }
                self.pending.pause(|_| false).iter().for_each(|rows| self.settle(rows));
                self.answered_from.take_if(|_| self.pending.rows().is_empty());
            }
            Kind::Rule => self.pending.rule().iter().for_each(|rows| self.settle(rows)),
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

    fn row(&mut self, row: Option<Row>, text: &str) {
        let Some(row) = row else { return self.finish() };
        // A row of 16 repeats no symbol, and a grid of 4 by 4 has none above 4.
        let is_sure = |grid: &Puzzle| {
            let cells = grid.cells();
            self.settings.boxes.is_some()
                || (1..=4).any(|symbol| cells.iter().filter(|&&cell| cell == symbol).count() > 1)
        };
        let is_small = |row: &Row| row.is_hollow() || self.small(row).is_some();
        let sure = self
            .small(&row)
            .filter(|grid| is_sure(grid) && self.pending.rows().iter().all(is_small));
        match sure {
            Some(grid) => self.whole(row.line, text, Ok((grid.into(), None))),
            None => {
                let rows = self.pending.add(row);
                self.settle_early(&rows);
            }
        }
    }

    /// The grid of 4 by 4 that a row could be.
    fn small(&self, row: &Row) -> Option<Puzzle> {
        let is_possible = row.width == 16
            && self.settings.allows(4)
            && (!row.is_hollow() || row.typed().starts_with('_'));
        is_possible.then(|| self.settings.row(row).ok().map(Puzzle::from))?
    }

    /// Ends the puzzle in hand, whole or not.
    fn finish(&mut self) {
        if !self.pending.rows().is_empty() {
            self.pending.end().iter().for_each(|rows| self.settle(rows));
        }
        self.answered_from = None;
    }

    fn settle_early(&mut self, rows: &[Row]) {
        self.settle(rows);
        self.answered_from = self.answered_from.or(rows.first().map(|row| row.line));
    }

    /// Answers rows that belong together.
    fn settle(&mut self, mut rows: &[Row]) {
        if let [first, rest @ ..] = rows
            && rest.first().is_none_or(|second| second.width != first.width)
            && self.titles.takes_number(&first.typed())
        {
            rows = rest;
        }
        let solid = || rows.iter().filter(|row| !row.is_hollow() || self.small(row).is_some());
        let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return };
        let small =
            Option::<Vec<_>>::from_iter(solid().map(|row| Some((row.line, self.small(row)?))));
        if let Some(small) = small.filter(|small| !small.is_empty()) {
            if small.len().is_multiple_of(16) || rows.len() == 16 {
                let fault = "these lines could be rows of 16 or grids of 4x4; give --boxes 4x4 or --boxes 2x2";
                return self.give(first.line, Err((first.line, fault.into())));
            }
            return small
                .into_iter()
                .for_each(|(line, grid)| self.one_line(line, Ok((grid.into(), None))));
        }
        for table in self.settings.shape().tables(rows) {
            self.titles.row();
            let puzzle = table.and_then(|table| Ok((table.top(), self.table(&table)))).map_err(
                |(line, fault)| {
                    let Some(start) = self.answered_from else { return (line, fault) };
                    let doubt = format!(
                        "lines {start} to {} are not whole grids, so discard their answers",
                        last.line
                    );
                    (line, format!("{fault}; {doubt}"))
                },
            );
            match puzzle {
                Ok((line, puzzle)) => self.give(line, puzzle.map(|puzzle| (puzzle.into(), None))),
                Err((line, fault)) => self.give(line, Err((line, fault))),
            }
        }
    }

    fn table(&self, table: &Table) -> std::result::Result<Puzzle, Misfit> {
        let (side, [band, stack]) = (table.height(), table.steps());
        let drawn = stack.and_then(|columns| Boxes::new(side / columns, columns).ok());
        let boxes = self
            .settings
            .boxes
            .or(drawn)
            .or(Boxes::usual(side))
            .expect("the shape allows the side");
        if let Some(band) = band.filter(|&band| band != boxes.rows && self.settings.boxes.is_none())
        {
            let fault = format!(
                "the rows come in bands of {band}, but the boxes would be {boxes}; give --boxes"
            );
            return Err((table.top(), fault));
        }
        let cells = Vec::from_iter(table.cells().map(|(line, _, cell)| (line, cell)));
        let are_separated = table.rows().all(|row| !row.is_packed);
        Puzzle::of_cells(&cells, boxes, are_separated, self.settings.is_filled)
    }

    fn refuse(&mut self, line: u64, text: &str) {
        let fault = format!(
            "{} holds no grid; give all its cells, or begin a comment with `# `",
            quoted(text)
        );
        self.give(line, Err((line, fault)));
    }

    fn give(&mut self, line: u64, content: std::result::Result<Content, Misfit>) {
        self.end_marks();
        self.items
            .push_back((line, content.map_err(|(line, fault)| self.input.error(line, fault))));
    }

    /// Whether a line belongs to a state of play, which is one grid at most.
    fn is_play(&mut self, kind: &Kind, text: &str) -> bool {
        let left = self.play_rows;
        let is_play;
        (is_play, self.play_rows) = match kind {
            _ if left == 0 => (false, 0),
            Kind::Blank(_) | Kind::Rule => (false, left),
            Kind::Words if text.contains(char::is_alphabetic) => (false, 0),
            Kind::Whole(Ok(_)) => (left == 9, 0),
            _ => (true, left - 1),
        };
        is_play
    }
}

impl Sudoku {
    fn is_filled(&self) -> bool {
        match self {
            Self::Classic(grid) => grid.clues() == 81,
            Self::Sized(puzzle) => !puzzle.cells().contains(&0),
        }
    }

    /// Whether it is a solution of `puzzle` in which 0 was taken for an empty cell.
    fn is_nearly_filled(&self, puzzle: &Self) -> bool {
        matches!((self, puzzle), (Self::Classic(grid), Self::Sized(puzzle)) if puzzle.has_zero() && grid.clues() == 72)
    }
}

impl From<Puzzle> for Sudoku {
    fn from(puzzle: Puzzle) -> Self {
        puzzle.classic().map_or(Self::Sized(puzzle), Self::Classic)
    }
}

impl From<Sudoku> for Puzzle {
    fn from(sudoku: Sudoku) -> Self {
        match sudoku {
            Sudoku::Classic(grid) => Self::from(&grid),
            Sudoku::Sized(puzzle) => puzzle,
        }
    }
}

/// The plain 9 by 9 puzzles of an input.
pub(super) fn grids(input: Input) -> impl Iterator<Item = Result<Grid>> {
    let reader = Reader::new(input, Settings { boxes: Boxes::usual(9), ..Settings::default() });
    let name = reader.name();
    reader.puzzles().map(move |(line, puzzle)| match puzzle? {
        Sudoku::Classic(grid) => Ok(grid),
        Sudoku::Sized(_) => Err(Error::Invalid(format!(
            "{name}, line {line}: the grid has pencil marks, or other symbols than 1 to 9; read it with `sized::read`"
        ))),
    })
}

/// The puzzles of an input, of any size or with these boxes.
pub(super) fn puzzles(input: Input, boxes: Option<Boxes>) -> impl Iterator<Item = Result<Puzzle>> {
    Reader::new(input, Settings { boxes, ..Settings::default() })
        .puzzles()
        .map(|(_, puzzle)| Ok(puzzle?.into()))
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
        words::plain(text).map_or_else(|| only(grids(Input::of_text(text))), Ok)
    }
}
