//! Pencil marks with a line for each row, of which each line looks like a puzzle.

use super::{Content, Form, State, Sudoku};
use crate::input::table::Fitted;
use crate::sudoku::sized::puzzle::Puzzle;

impl State {
    /// A quick test, which hardly any puzzle passes.
    pub(super) fn may_be_marks(&self, grid: &Sudoku) -> bool {
        let is_off = |(&digit, place): (&u8, u8)| digit != 0 && digit != place % 9 + 1;
        !matches!(grid, Sudoku::Classic(grid) if grid.0.iter().zip(0..81).any(is_off))
            && self.settings.form != Some(Form::Grids)
    }

    /// Takes a puzzle that is one line, and holds it if each symbol stands in its own place.
    pub(super) fn one_line(&mut self, line: u64, content: Fitted<Content>) {
        let row =
            content.as_ref().ok().filter(|(grid, next)| next.is_none() && self.may_be_marks(grid));
        let Some(row) = row.map(|row| Puzzle::from(&row.0)).filter(|row| row.marks().is_some())
        else {
            return self.give(line, content);
        };
        let side = row.boxes().side();
        self.marks.push((line, row));
        if self.marks.len() >= side {
            self.end_marks();
        }
    }

    /// Answers the lines that were held, as the one thing that they can be without a clash.
    pub(super) fn end_marks(&mut self) {
        let Some(&(first, _)) = self.marks.first() else { return };
        let (lines, rows): (Vec<_>, Vec<_>) = self.marks.drain(..).unzip();
        let are_grids =
            self.settings.form.is_none() && rows.iter().all(|row| row.clash().is_none());
        let doubt = match Puzzle::of_rows_of_marks(&rows) {
            Some(puzzle) if !are_grids => return self.give(first, Ok((puzzle.into(), None))),
            Some(puzzle) if puzzle.clash().is_none() => "could be puzzles, or one's pencil marks",
            None if !are_grids => "look like pencil marks, but are not a row for each symbol",
            _ => {
                let grids = rows.into_iter().map(|row| Ok((row.into(), None)));
                return self.items.extend(lines.into_iter().zip(grids));
            }
        };
        let fault = format!("the lines from here {doubt}; give --input grids or --input marks");
        self.give(first, Err((first, fault)));
    }
}
