//! Sudokus of any size from text: each on one line, or with a line for each row.
//!
//! The number of cells tells the size. Only 16 cells may be either: a grid of 4 by 4, or a row of 16. They
//! are rows if one of the lines that follow each other has a symbol above 4.

use std::collections::VecDeque;
use std::str::FromStr;

use super::line::{self, Cells, is_rule, side_of};
use super::{Boxes, Puzzle};
use crate::input::Input;
use crate::sudoku::reader::is_passed_over;
use crate::{Error, Result};

/// A puzzle, or the fault in its place, with its line.
type Item = (u64, std::result::Result<Puzzle, String>);

#[derive(Default)]
struct Reader {
    boxes: Option<Boxes>,
    items: VecDeque<Item>,
    /// The rows of the grid in hand, each with its line.
    rows: Vec<(u64, Cells)>,
}

impl Reader {
    fn push(&mut self, number: u64, text: &str) {
        let record = serde_json::from_str::<serde_json::Value>(text).ok();
        let text = record.as_ref().and_then(|record| record["grid"].as_str()).unwrap_or(text);
        let is_small = |cells: &Cells| line::puzzle(cells, 4, None).is_ok();
        let holds_small = self.rows.iter().all(|(_, row)| row.words.len() == 16 && is_small(row));
        // A word such as `Easy` or `Grid 02` has as many letters as a row.
        let is_title = |cells: &Cells| {
            let is_far = |word: &String| {
                u32::from_str_radix(word, 36)
                    .is_ok_and(|value| value as usize > 9 + cells.words.len())
                    && !matches!(&**word, "x" | "X" | "o")
            };
            !cells.are_separated && cells.words.iter().any(is_far)
                || text.split_whitespace().any(is_prose)
        };
        let cells = line::cells(text, self.boxes)
            .filter(|cells| !(is_rule(text) || is_title(cells) && is_passed_over(text)));
        let Some(cells) = cells else {
            let is_blank = text.chars().all(crate::input::square::is_gap);
            let is_words = !text.contains(|mark: char| mark.is_ascii_digit() || mark == '.')
                || text.split_whitespace().any(is_prose)
                || text.trim_start().starts_with(['#', '/']);
            if is_rule(text) || is_blank && !holds_small {
                // Bands may have a rule or a blank line between them.
                if self.rows.first().is_some_and(|first| {
                    self.boxes_of(&first.1)
                        .is_some_and(|boxes| !self.rows.len().is_multiple_of(boxes.rows))
                }) && is_blank
                    && self.rows.len() > 1
                {
                    self.finish();
                }
                return;
            }
            self.finish();
            if !(is_blank || is_words && is_passed_over(text)) {
                let size =
                    self.boxes.map_or("any size".into(), |boxes| format!("boxes of {boxes}"));
                self.items.push_back((
                    number,
                    Err(format!(
                        "this line is neither a row nor a grid of {size}; count its cells"
                    )),
                ));
            }
            return;
        };
        let count = cells.words.len();
        if self.rows.first().is_some_and(|first| first.1.words.len() != count) {
            self.finish();
        }
        if side_of(count, 1, self.boxes).is_none() {
            let side = side_of(count, 2, self.boxes).or(side_of(count, 3, self.boxes)).unwrap_or(0);
            return self.items.push_back((
                number,
                line::puzzle(&Cells { box_width: None, ..cells }, side, self.boxes),
            ));
        }
        self.rows.push((number, cells));
        if self.rows.len() == count {
            self.finish();
        }
    }

    fn boxes_of(&self, row: &Cells) -> Option<Boxes> {
        let drawn = row.box_width.and_then(|width| Boxes::new(row.words.len() / width, width).ok());
        self.boxes.or(drawn).or(Boxes::usual(row.words.len()))
    }

    /// Ends the grid in hand, whole or not.
    fn finish(&mut self) {
        let rows = std::mem::take(&mut self.rows);
        let Some((first, top)) = rows.first() else { return };
        let side = top.words.len();
        let small =
            |(number, row): &(u64, Cells)| Some((*number, Ok(line::puzzle(row, 4, None).ok()?)));
        if side == 16
            && self.boxes.is_none()
            && let Some(small) = rows.iter().map(small).collect::<Option<Vec<Item>>>()
        {
            let repeats = |(_, grid): &Item| {
                grid.as_ref().is_ok_and(|grid| {
                    (1..=4).any(|symbol| {
                        grid.cells().iter().filter(|&&cell| cell == symbol).count() > 1
                    })
                })
            };
            if rows.len() < 16 || small.iter().any(repeats) {
                return self.items.extend(small);
            }
            let fault = "these 16 lines could be one grid or 16; give --boxes 4x4 or --boxes 2x2";
            return self.items.push_back((*first, Err(fault.into())));
        }
        let whole = Cells {
            words: rows.iter().flat_map(|(_, row)| row.words.clone()).collect(),
            are_separated: rows.iter().all(|(_, row)| row.are_separated),
            box_width: top.box_width,
        };
        let (last, count) = (rows[rows.len() - 1].0, rows.len());
        self.items.push_back((*first, match count == side {
            true => line::puzzle(&whole, side, self.boxes),
            false => Err(format!("lines {first} to {last} hold {count} rows of {side} cells, and a grid has {side}; mend them")),
        }));
    }
}

/// Whether a word begins as words do, and not as symbols.
fn is_prose(word: &str) -> bool {
    let letters = word.trim_end_matches([':', ',']);
    letters.len() > 2
        && letters.starts_with(char::is_uppercase)
        && letters.chars().skip(1).all(char::is_lowercase)
}

/// Whether the first puzzle of `input` is one that only this reader takes. It reads no further than that.
pub(crate) fn is_needed(input: &mut Input) -> bool {
    let (mut reader, mut has_marks) = (Reader::default(), false);
    input.look_ahead(|text| {
        reader.push(0, text);
        has_marks = text.len() >= 729
            && line::cells(text, None).is_some_and(|cells| cells.words.len() == 729);
        reader.items.is_empty()
            && (!reader.rows.is_empty() || is_rule(text) || is_passed_over(text))
    });
    reader.finish();
    let is_classic = |puzzle: &Puzzle| puzzle.symbols.first == 1 && puzzle.to_string().len() == 81;
    has_marks || matches!(reader.items.front(), Some((_, Ok(puzzle))) if !is_classic(puzzle))
}

/// The puzzles of an input. One that is damaged is an error that names its line, and the others follow it.
pub(crate) fn puzzles(
    mut input: Input,
    boxes: Option<Boxes>,
) -> impl Iterator<Item = (u64, Result<Puzzle>)> + Send {
    let (mut reader, mut last) = (Reader { boxes, ..Reader::default() }, None);
    std::iter::from_fn(move || {
        while reader.items.is_empty() && last.is_none() {
            match input.next() {
                Some(Ok(line)) => reader.push(line.number, &line.text),
                end => {
                    reader.finish();
                    last = Some(end.and_then(Result::err));
                }
            }
        }
        match reader.items.pop_front() {
            Some((line, item)) => Some((line, item.map_err(|fault| input.error(line, fault)))),
            None => last.as_mut()?.take().map(|error| (input.lines_read(), Err(error))),
        }
    })
}

impl Puzzle {
    /// Reads one grid that has these boxes, or without them the usual ones for its size.
    pub fn read(text: &str, boxes: Option<Boxes>) -> Result<Self> {
        let mut all = puzzles(Input::of_text(text), boxes)
            .map(|(_, puzzle)| puzzle)
            .collect::<Result<Vec<_>>>()?;
        let fault = Error::Invalid(format!("the text holds {} grids; give one", all.len()));
        all.pop().filter(|_| all.is_empty()).ok_or(fault)
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text, None)
    }
}
