//! Pencil marks with a line for each row, of which each line looks like a puzzle.

use super::{Content, Form, State, Sudoku};
use crate::input::table::Misfit;
use crate::sudoku::sized::Puzzle;

impl State {
    /// Takes a puzzle that is one line, and holds it if each symbol stands in its own place.
    pub(super) fn one_line(&mut self, line: u64, content: Result<Content, Misfit>) {
        let is_in_place =
            |(at, &digit): (usize, &u8)| digit == 0 || usize::from(digit) == at % 9 + 1;
        let row = match &content {
            _ if self.settings.form == Some(Form::Grids) => None,
            Ok((Sudoku::Classic(grid), None))
                if grid.cells().iter().enumerate().all(is_in_place) =>
            {
                Some(grid.into())
            }
            Ok((Sudoku::Sized(puzzle), None)) => Some(puzzle.clone()),
            _ => None,
        };
        let Some(row) = row.filter(|row| row.as_row_of_marks().is_some()) else {
            return self.give(line, content);
        };
        let boxes = row.boxes();
        if self.marks.first().is_some_and(|first| first.1.boxes() != boxes) {
            self.end_marks();
        }
        self.marks.push((line, row));
        if self.marks.len() == boxes.side() {
            self.end_marks();
        }
    }

    /// Answers the lines that were held, as the one thing that they can be without a clash.
    pub(super) fn end_marks(&mut self) {
        let Some(&(first, ref top)) = self.marks.first() else { return };
        let (side, rows) = (top.boxes().side(), std::mem::take(&mut self.marks));
        let may_be_grids =
            self.settings.form.is_none() && rows.iter().all(|row| row.1.clash().is_none());
        let fault = match Puzzle::of_rows_of_marks(rows.iter().map(|row| &row.1)) {
            Some(puzzle) if !may_be_grids => return self.give(first, Ok((puzzle.into(), None))),
            Some(puzzle) if puzzle.clash().is_none() => {
                format!(
                    "these {side} lines could be {side} puzzles or the pencil marks of one; give --input grids or --input marks"
                )
            }
            None if !may_be_grids => {
                let count = rows.len();
                format!(
                    "these pencil marks stop after {count} of their {side} rows; mend them, or give --input grids"
                )
            }
            _ => {
                return rows
                    .into_iter()
                    .for_each(|(line, row)| self.give(line, Ok((row.into(), None))));
            }
        };
        self.give(first, Err((first, fault)));
    }
}
