//! Puzzles from text, in the spellings that people and programs use.
//!
//! A puzzle is a line of 81 cells, or nine rows. Rows that follow each other form a *group*, which
//! must hold whole puzzles. Short groups that only blank lines part form a *run*, which must be all
//! bands or all single rows. Nothing is cut into puzzles before its end is seen, since one missing
//! row would otherwise join the halves of two.

use std::collections::VecDeque;
use std::str::FromStr;

use super::Grid;
use crate::Error;
use line::{Kind, classify};
use titles::Titles;

mod line;
pub(crate) mod puzzles;
#[cfg(test)]
mod tests;
mod titles;
pub(super) mod words;

/// Whole puzzles are let go once this many rows are held, so that memory stays flat.
const MOST_ROWS: usize = 9 << 12;

/// The most blank lines between the bands, or the rows, of one puzzle.
const WIDEST_GAP: usize = 2;

/// Sections of a saved game that follow its puzzle.
const PLAY_SECTIONS: [&str; 4] = ["[state]", "[pencilmarks]", "[colours]", "[colors]"];

/// Whether a line is blank, a comment, a rule or words, with no trace of a 9 by 9 grid.
pub(super) fn is_passed_over(text: &str) -> bool {
    matches!(classify(text), Kind::Blank(_) | Kind::Rule | Kind::Words)
}

/// A puzzle, or what stands in its place.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Item {
    /// The line on which it starts.
    pub line: u64,
    /// The grid and the solution that may follow it on its line, or the fault and its line.
    pub content: Result<(Grid, Option<Grid>), (u64, String)>,
}

struct Row {
    line: u64,
    cells: Result<[u8; 9], String>,
    /// Nine dashes, which are a row only where a dash is an empty cell.
    is_dashes: bool,
}

/// Takes lines, and gives items as soon as they are certain.
#[derive(Default)]
pub(crate) struct Reader {
    /// Those that are certain.
    pub items: VecDeque<Item>,
    group: Vec<Row>,
    group_has_dashes: bool,
    run: Vec<Row>,
    /// The size of the run's first group, and whether another differs from it.
    run_unit: usize,
    is_run_uneven: bool,
    /// The blank lines just passed, and those after the run's first group.
    gap: usize,
    run_gap: usize,
    is_after_rule: bool,
    /// Where the rows began that were answered before their end was seen.
    answered_from: Option<u64>,
    titles: Titles,
    /// The rows still to come of a saved game's state of play.
    play_rows: u8,
    /// The first line on which a grid was commented out.
    commented: Option<u64>,
}

impl Reader {
    /// Takes the line with this number.
    pub fn push(&mut self, line: u64, text: &str) {
        let kind = match classify(text) {
            Kind::Row(Err(_)) if self.titles.is_count(text) => Kind::Words,
            kind => kind,
        };
        if self.is_play(&kind, text) {
            return;
        }
        let is_break = matches!(kind, Kind::Blank(_) | Kind::Words | Kind::Whole(_));
        let is_after_rule = std::mem::replace(&mut self.is_after_rule, matches!(kind, Kind::Rule));
        match kind {
            Kind::Words => self.words(line, text.trim()),
            Kind::Blank(holds_grid) => {
                if holds_grid {
                    self.commented.get_or_insert(line);
                }
                self.end_group();
                self.gap += 1;
                if self.run.len() == self.run_unit && self.gap <= WIDEST_GAP {
                    self.run_gap = self.gap;
                } else if self.gap > self.run_gap {
                    self.finish();
                }
            }
            // One grid's lower edge, and the next one's upper.
            Kind::Rule if is_after_rule => self.finish(),
            Kind::Rule => self.gap = 0,
            Kind::Dashes => self.row(Row { line, cells: Ok([0; 9]), is_dashes: true }),
            Kind::Row(row) => {
                self.group_has_dashes |= matches!(row, Ok((_, true)));
                self.titles.row();
                self.row(Row { line, cells: row.map(|(cells, _)| cells), is_dashes: false });
            }
            Kind::Whole(content) => {
                self.finish();
                self.gap = 0;
                if let Some(above) = self.titles.puzzle(text) {
                    self.refuse(above);
                }
                self.items
                    .push_back(Item { line, content: content.map_err(|fault| (line, fault)) });
            }
        }
        if is_break && self.run.is_empty() && self.group.is_empty() {
            self.answered_from = None;
        }
    }

    /// Ends the puzzle in hand, whole or not.
    pub fn finish(&mut self) {
        self.end_group();
        self.end_run();
    }

    /// Lets go of the rows in hand if they are whole puzzles, for when the next line may be long in
    /// coming.
    pub fn pause(&mut self) {
        let is_row = |row: &&Row| !row.is_dashes || self.group_has_dashes;
        let rows = self.run.len() + self.group.iter().filter(is_row).count();
        let is_even = self.run.is_empty() || [0, self.run_unit].contains(&(rows - self.run.len()));
        if rows > 0 && rows.is_multiple_of(9) && is_even {
            let first = self.run.first().or(self.group.first()).map(|row| row.line);
            self.finish();
            self.answered_from = self.answered_from.or(first);
        }
    }

    fn row(&mut self, row: Row) {
        self.gap = 0;
        self.group.push(row);
        match self.run.len() + self.group.len() {
            held if held > MOST_ROWS + 18 => self.finish(),
            held if held >= MOST_ROWS => self.pause(),
            _ => {}
        }
    }

    fn words(&mut self, line: u64, text: &str) {
        self.finish();
        if PLAY_SECTIONS.iter().any(|section| text.eq_ignore_ascii_case(section)) {
            self.play_rows = 9;
        }
        if !self.titles.admits(line, text, std::mem::take(&mut self.gap) > 0) {
            self.refuse(line);
        }
    }

    fn refuse(&mut self, line: u64) {
        let fault = "this line holds no grid; give 81 cells, or begin a comment with `# `";
        self.items.push_back(Item { line, content: Err((line, fault.into())) });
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

    fn end_group(&mut self) {
        if self.group.is_empty() {
            return;
        }
        let (mut group, has_dashes) =
            (std::mem::take(&mut self.group), std::mem::take(&mut self.group_has_dashes));
        group.retain(|row| has_dashes || !row.is_dashes);
        // The next band is due, so a long group may be the end of one puzzle and the start of another.
        let is_among_bands = self.run_unit == 3 && !self.run.len().is_multiple_of(9);
        if group.len() > 6 && !is_among_bands {
            self.end_run();
            return self.settle(&group, true);
        }
        if self.run.is_empty() {
            self.run_unit = group.len();
        }
        let is_unit = group.len() == self.run_unit && matches!(group.len(), 1 | 3);
        // One puzzle's last band and the next one's first need no blank line between them.
        let is_seam = is_among_bands && self.run.len() % 9 == 6 && group.len() == 6;
        self.is_run_uneven |= !(group.is_empty() || is_unit || is_seam);
        self.run.extend(group);
        // A puzzle with a row too few or too many ends here, and the next may be sound.
        if self.is_run_uneven && self.run.len() >= 8 && matches!(self.run.len() % 9, 8 | 0 | 1) {
            self.end_run();
        }
    }

    fn end_run(&mut self) {
        if !self.run.is_empty() {
            let (run, is_uneven) =
                (std::mem::take(&mut self.run), std::mem::take(&mut self.is_run_uneven));
            self.settle(&run, !is_uneven);
        }
    }

    /// Cuts rows into puzzles, or gives an error for each puzzle that they seem to be.
    fn settle(&mut self, rows: &[Row], is_even: bool) {
        let (first, last, count) = (rows[0].line, rows[rows.len() - 1].line, rows.len());
        let fault = if !count.is_multiple_of(9) {
            Some(match (self.answered_from, count) {
                (Some(start), _) => format!(
                    "the rows of lines {start} to {last} are not whole grids, so discard their answers; mend them, and put a blank line between grids"
                ),
                (_, 1) => "this row stands alone, and a grid has 9; add the others".into(),
                _ => format!(
                    "lines {first} to {last} hold {count} rows, and a grid has 9; mend them, and put a blank line between grids"
                ),
            })
        } else {
            (!is_even).then(|| {
                format!(
                    "blank lines cut lines {first} to {last} unevenly; remove those inside a grid"
                )
            })
        };
        for puzzle in rows.chunks(9).take(((count + 4) / 9).max(1)) {
            let line = puzzle[0].line;
            let mut grid = Grid([0; 81]);
            let filled =
                puzzle.iter().zip(grid.0.as_chunks_mut().0).try_for_each(|(row, cells)| {
                    *cells = row.cells.clone().map_err(|fault| (row.line, fault))?;
                    Ok(())
                });
            let content =
                filled.and(fault.clone().map_or(Ok((grid, None)), |fault| Err((line, fault))));
            self.items.push_back(Item { line, content });
        }
    }
}

/// Reads one grid: 81 cells on a line, or nine rows, with or without borders, commas and comments.
/// An empty cell is `.`, `0`, `_`, `-`, `*`, `?`, `x` or `o`.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let mut reader = Reader::default();
        (1..)
            .zip(text.trim_start_matches('\u{FEFF}').lines())
            .for_each(|(line, text)| reader.push(line, text));
        reader.finish();
        let grids = reader.items.into_iter().map(|item| {
            item.content.map_err(|(line, fault)| Error::Invalid(format!("line {line}: {fault}")))
        });
        match grids.collect::<crate::Result<Vec<_>>>()?[..] {
            [(grid, _)] => Ok(grid),
            ref grids => {
                Err(Error::Invalid(format!("the text holds {} grids; give one", grids.len())))
            }
        }
    }
}
