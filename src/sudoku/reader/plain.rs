//! The usual spellings of a 9 by 9 grid, read quickly. The table layer reads them alike, only slower.

use super::words::plain_grid;
use super::{Kind, State, Sudoku};
use crate::input::Line;
use crate::input::table::MANY_ROWS;

/// Nine digits and dots, among spaces and bars or between commas.
fn row(text: &str) -> Option<[u8; 9]> {
    let text = Some(text.as_bytes()).filter(|text| (9..=25).contains(&text.len()))?;
    let (mut marks, mut at, has_commas) = ([b'.'; 9], 0, text.contains(&b','));
    for (index, &byte) in text.iter().enumerate() {
        match byte {
            b',' => at += 1,
            b' ' | b'|' if !has_commas => {}
            b'.' | b'0'..=b'9' if !has_commas || index == 0 || text[index - 1] == b',' => {
                (*marks.get_mut(at)?, at) = (byte, at + usize::from(!has_commas));
            }
            _ => return None,
        }
    }
    (at + usize::from(has_commas) == 9).then_some(marks)
}

impl State {
    /// The grid that is all of a line, if nothing that came before has a bearing on it.
    pub(super) fn at_once(&self, text: &str) -> Option<Sudoku> {
        let is_idle = self.is_idle() && self.held.is_empty() && self.marks.is_empty();
        let grid = Sudoku::Classic(plain_grid(text.as_bytes()).filter(|_| is_idle)?);
        (self.titles.is_among_grids() && !self.may_be_marks(&grid)).then_some(grid)
    }

    fn is_idle(&self) -> bool {
        self.pending.rows.is_empty() && self.play_rows == 0 && self.settings.allows(9)
    }

    /// Answers the plain rows that were held, if `is_end` and they are whole grids. Else the layer gets them.
    pub(super) fn release(&mut self, is_end: bool) {
        let held = std::mem::take(&mut self.held);
        let rows =
            Vec::from_iter(held.iter().filter_map(|(line, row)| Some((line.number, (*row)?))));
        let read = |rows: &[(u64, [u8; 9])]| {
            let grid = plain_grid(<[_; 9]>::try_from(rows).ok()?.map(|row| row.1).as_flattened())?;
            grid.0.contains(&9).then_some((rows[0].0, grid))
        };
        let Some(grids) =
            rows.chunks(9).map(|rows| is_end.then(|| read(rows))?).collect::<Option<Vec<_>>>()
        else {
            return held.iter().for_each(|(line, _)| self.take(line, self.settings.classify(line)));
        };
        for (line, grid) in grids {
            self.titles.row();
            self.give(line, Ok((Sudoku::Classic(grid), None)));
        }
    }

    /// Takes a line, and says whether it is a grid in a comment.
    pub(super) fn push(&mut self, line: Line) -> bool {
        let row = row(&line.text).filter(|_| self.is_idle());
        let kind = row.is_none().then(|| self.settings.classify(&line));
        if row.is_some() || !self.held.is_empty() && matches!(kind, Some(Kind::Rule)) {
            self.held.push((line, row));
            if self.held.len() == MANY_ROWS {
                let first = self.held[0].0.number;
                self.release(true);
                self.answered_from.get_or_insert(first);
            }
            return false;
        } else if !self.held.is_empty() {
            self.release(!matches!(kind, Some(Kind::Rows(_))));
        }
        let holds_grid = matches!(kind, Some(Kind::Blank(true)));
        kind.into_iter().for_each(|kind| self.take(&line, kind));
        holds_grid
    }
}
