//! The puzzles of a file, one at a time.

use super::{Item, Reader};
use crate::Result;
use crate::input::Input;
use crate::sudoku::Grid;

/// Each grid, with the solution that may follow it on its line.
pub struct Puzzles {
    input: Input,
    reader: Reader,
    /// Whether somebody may wait for an answer before writing more.
    is_live: bool,
    note: fn(String),
    /// An error of the input, which comes after the reader's items.
    fault: Option<crate::Error>,
    is_over: bool,
}

impl Puzzles {
    pub fn new(input: Input, is_live: bool, note: fn(String)) -> Self {
        Self { input, reader: Reader::default(), is_live, note, fault: None, is_over: false }
    }

    pub fn name(&self) -> String {
        self.input.name().into()
    }

    /// The grids alone.
    pub fn grids(self) -> impl Iterator<Item = (u64, Result<Grid>)> + Send + use<> {
        self.map(|(line, content)| (line, content.map(|(grid, _)| grid)))
    }
}

impl Iterator for Puzzles {
    type Item = (u64, Result<(Grid, Option<Grid>)>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(Item { line, content }) = self.reader.items.pop_front() {
                return Some((line, content.map_err(|(at, fault)| self.input.error(at, fault))));
            }
            if self.is_over {
                return self.fault.take().map(|error| (self.input.lines_read(), Err(error)));
            }
            match self.input.next() {
                Some(Ok(line)) => {
                    self.reader.push(line.number, &line.text);
                    if self.reader.commented == Some(line.number) {
                        (self.note)(format!(
                            "note: {}, line {}: a grid in a comment gets no answer; remove the mark if it needs one",
                            self.input.name(),
                            line.number
                        ));
                    }
                }
                end => {
                    self.reader.finish();
                    (self.is_over, self.fault) = (true, end.and_then(Result::err));
                }
            }
            if self.is_live && !self.input.has_text_at_hand() {
                self.reader.pause();
            }
        }
    }
}
