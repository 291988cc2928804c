//! Puzzles from text: nine boxes, or the nine rows of a drawn grid.
//!
//! Either is a table of nine rows of nine cells. Each line gives a hint of whether they are boxes or rows.

use std::collections::{BTreeMap, VecDeque};

use super::Puzzle;
use crate::input::table::{Misfit, Pending, Row, Shape, Size, text};
use crate::input::{Input, Line, quoted};
use crate::sudoku::reader::titles::{Titles, number};
use crate::sudoku::reader::{Settings, is_commented_out};
use crate::{Error, Result};

const REMEDY: &str = "give nine boxes of nine cells, or the nine rows of a grid";
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

const SHAPE: Shape = Shape {
    size: Size::Boxed(1 << 9, |_, _| Some(9)),
    is_symbol: |letter| cell(letter).is_some(),
    packing: |_| |word| word.chars().all(|letter| cell(letter).is_some()),
    noun: "cell",
    remedy: "write 1 to 9, and . or 0 if it is empty",
};

/// The most bytes of a line that is cells alone.
const LONGEST_LINE: usize = 1 << 12;

/// What the nine groups of nine cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Rows,
    Boxes,
}

crate::methods::methods!(Layout {
    Rows ["rows", "grid"] heeds [],
    Boxes ["boxes"] heeds [],
});

/// A puzzle, and how it was read.
#[derive(Clone, Copy)]
pub struct Found {
    pub puzzle: Puzzle,
    pub layout: Layout,
    /// Whether it is the input's first puzzle for which this layout had to be assumed.
    pub is_first_guess: bool,
}

/// What a line looks like.
#[derive(Clone, Copy)]
struct Hint {
    layout: Option<Layout>,
    /// Whether it has words in quotes, commas or brackets, in which people list rows as well as boxes.
    is_listed: bool,
}

/// The puzzles of an input. A bad one is an error in its place.
pub struct Reader {
    input: Input,
    layout: Option<Layout>,
    /// For each layout, whether it has been assumed.
    has_guessed: [bool; 2],
    pending: Pending,
    /// Those of the lines that are pending.
    hints: BTreeMap<u64, Hint>,
    titles: Titles,
    items: VecDeque<(u64, Result<Found>)>,
}

impl Reader {
    /// `layout` overrides what the text suggests.
    pub fn new(input: Input, layout: Option<Layout>) -> Self {
        let (input, pending) = (input.unfolding(), Pending::new(SHAPE));
        let (has_guessed, hints, titles, items) = Default::default();
        Self { input, layout, has_guessed, pending, hints, titles, items }
    }

    pub fn name(&self) -> &str {
        self.input.name()
    }

    fn push(&mut self, &Line { number: line, ref text }: &Line) {
        let is_after_blank =
            std::mem::replace(&mut self.titles.is_after_blank, text.trim().is_empty());
        let text = &without_quoted_spaces(text);
        let bare = text::without_comment(text);
        // A name, an address or more columns may stand beside a puzzle that is on one line.
        let words = |text| {
            let words =
                str::split(text, |letter: char| cell(letter).is_none() && !letter.is_alphabetic());
            let is_group = |word: &&str| {
                matches!(word.chars().count(), 9 | 81) && word.chars().all(SHAPE.is_symbol)
            };
            Vec::from_iter(words.filter(is_group).take(81))
        };
        let cells = |words: &[&str]| words.iter().map(|word| word.chars().count()).sum::<usize>();
        let groups =
            Some(words(bare)).filter(|groups| cells(groups) == 81).unwrap_or_else(|| words(text));
        let is_listed = !groups.is_empty()
            && (bare.contains(QUOTES) || bare.contains([',', ';', '[', '{', '(']));
        let layout = match groups.first().map(|word| word.len() < 81) {
            Some(true) if is_listed || groups.len() > 1 => Some(Layout::Boxes),
            Some(true) if bare.contains(['|', '│', '┃', '║']) => Some(Layout::Rows),
            None if !bare.contains([',', ';', '[', '{', '(', '"', '\''])
                && bare.matches(SHAPE.is_symbol).count() < 18 =>
            {
                Some(Layout::Rows)
            }
            _ => None,
        };
        let hint = Hint { layout, is_listed };
        let remains = || Settings::default().remains(text);
        if is_commented_out(text, 9) {
        } else if cells(&groups) == 81 {
            self.one_line(line, text, Ok((groups.concat(), hint)));
        } else if let Some(fault) = remains().or_else(|| {
            (bare.len() > LONGEST_LINE || bare.trim().is_empty() && groups.len() > 3)
                .then(|| miscount(cells(&groups)))
        }) {
            self.one_line(line, text, Err(fault));
        } else if text::is_comment(text, SHAPE.is_symbol) {
            self.pending.pause(|_| false).iter().for_each(|rows| self.settle(rows));
        } else if text::is_rule(bare) {
            self.pending.rule().iter().for_each(|rows| self.settle(rows));
        } else if text::is_title(bare, SHAPE.is_symbol)
            || self.pending.rows().is_empty()
                && number(bare).is_some_and(|digits| digits.len() + 2 > bare.trim().len())
        {
            self.finish();
            if !self.titles.admits(line, text.trim(), is_after_blank) {
                self.give(
                    line,
                    Err((line, format!("{} holds no puzzle; {REMEDY}", quoted(text.trim())))),
                );
            }
        } else {
            let listed = if groups.len() > 1 && !is_listed {
                bare.replace([' ', '|'], ",")
            } else {
                bare.replace('!', "|")
            };
            let rows = Vec::from_iter(
                text::lists(&listed)
                    .filter(|list| !list.is_empty())
                    .flat_map(|list| SHAPE.rows(line, list)),
            );
            let all = String::from_iter(
                rows.iter()
                    .flat_map(Row::cells)
                    .map(|cell| if cell.is_empty() { "." } else { cell }),
            );
            if rows.len() == 1
                && all.chars().count() == 81
                && all.chars().all(SHAPE.is_symbol)
                && rows[0].width == 81
            {
                return self.one_line(line, text, Ok((all, hint)));
            }
            self.hints.insert(line, hint);
            for row in rows {
                let rows = self.pending.add(row);
                self.settle(&rows);
            }
        }
    }

    fn one_line(
        &mut self,
        line: u64,
        text: &str,
        content: std::result::Result<(String, Hint), String>,
    ) {
        self.finish();
        self.titles.puzzle(text);
        let found = content.map_err(|fault| (line, fault)).and_then(|(cells, hint)| {
            self.found(line, cells.matches(|_| true).map(|cell| (line, cell)), &[hint])
        });
        self.give(line, found);
    }

    fn finish(&mut self) {
        self.pending.end().iter().for_each(|rows| self.settle(rows));
    }

    /// Answers rows that belong together.
    fn settle(&mut self, rows: &[Row]) {
        let Some(last) = rows.last() else { return };
        let mut previous = 0;
        for table in SHAPE.tables(rows) {
            self.titles.row();
            let line = table.as_ref().map_or_else(|fault| fault.0, |table| table.top());
            let boxes = rows.iter().filter(|row| row.line == line && row.width == 9).count();
            let found = table
                .map_err(|fault| if boxes > 3 { (line, miscount(9 * boxes)) } else { fault })
                .and_then(|table| {
                    let lines = Vec::from_iter(table.rows().map(|row| row.line));
                    let is_shared = |line| {
                        rows.iter().filter(|row| row.line == line).count()
                            > lines.iter().filter(|&&own| own == line).count()
                    };
                    if std::mem::replace(&mut previous, lines[8]) == line
                        || self.hints[&lines[8]].layout == Some(Layout::Boxes)
                            && is_shared(lines[8])
                    {
                        return Err((line, format!("a line holds boxes of two puzzles; {REMEDY}")));
                    }
                    let hints = Vec::from_iter(lines.iter().map(|line| self.hints[line]));
                    self.found(line, table.cells().map(|(line, _, cell)| (line, cell)), &hints)
                });
            self.give(line, found);
        }
        self.hints = self.hints.split_off(&last.line);
    }

    fn found<'a>(
        &mut self,
        line: u64,
        cells: impl Iterator<Item = (u64, &'a str)>,
        hints: &[Hint],
    ) -> std::result::Result<Found, Misfit> {
        let mut groups = [[0; 9]; 9];
        for (digit, (line, text)) in groups.as_flattened_mut().iter_mut().zip(cells) {
            let mut letters = text.chars();
            let known = letters.next().map_or(Some(0), cell).filter(|_| letters.next().is_none());
            *digit = known.ok_or_else(|| (line, SHAPE.no_cell(text)))?;
        }
        let has = |layout| hints.iter().any(|hint| hint.layout == Some(layout));
        if self.layout.is_none() && has(Layout::Boxes) && has(Layout::Rows) {
            return Err((
                line,
                "some lines look like boxes and some like rows; give --layout".into(),
            ));
        }
        let shown = self.layout.or(hints.iter().find_map(|hint| hint.layout));
        let boxes = Puzzle::new(groups).map_err(|fault| (line, fault.to_string()))?;
        let layout = shown.unwrap_or(Layout::Rows);
        let puzzle = if layout == Layout::Rows { boxes.other_layout() } else { boxes };
        // Listed words are surely boxes only if, as rows, they would repeat a digit in a box.
        let may_be_rows = || {
            puzzle.other_layout().repeats().next().is_none() || puzzle.repeats().next().is_some()
        };
        let is_guess = shown.is_none()
            || self.layout.is_none() && hints.iter().any(|hint| hint.is_listed) && may_be_rows();
        let is_first_guess =
            is_guess && !std::mem::replace(&mut self.has_guessed[layout as usize], true);
        Ok(Found { puzzle, layout, is_first_guess })
    }

    fn give(&mut self, line: u64, found: std::result::Result<Found, Misfit>) {
        self.items.push_back((line, found.map_err(|(line, fault)| self.input.error(line, fault))));
    }
}

impl Iterator for Reader {
    /// A puzzle, or why there is none, with the line on which it starts.
    type Item = (u64, Result<Found>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.items.is_empty() {
            match self.input.next() {
                Some(Ok(line)) => self.push(&line),
                end => {
                    self.finish();
                    self.items.extend(
                        end.and_then(Result::err)
                            .map(|error| (self.input.lines_read(), Err(error))),
                    );
                    break;
                }
            }
            if !self.input.has_text_at_hand() {
                let rows = self.pending.take_whole();
                self.settle(&rows);
            }
        }
        self.items.pop_front()
    }
}

/// The error for an input without a puzzle.
pub fn nothing_in(name: &str) -> Error {
    Error::Invalid(format!("{name} holds no puzzle; {REMEDY}"))
}

fn miscount(cells: usize) -> String {
    format!("the puzzle has {} boxes or rows; {REMEDY}", cells / 9)
}

/// Nine characters in quotes may use spaces for empty cells.
fn without_quoted_spaces(text: &str) -> String {
    let pieces = text.split_inclusive(QUOTES).enumerate();
    let is_box = |piece: &str| {
        piece.chars().count() == 10
            && piece
                .trim_end_matches(QUOTES)
                .chars()
                .all(|letter| letter == ' ' || cell(letter).is_some())
    };
    pieces
        .map(
            |(index, piece)| {
                if index % 2 == 1 && is_box(piece) { piece.replace(' ', ".") } else { piece.into() }
            },
        )
        .collect()
}

/// The digit that a character stands for, with 0 for an empty cell.
pub fn cell(letter: char) -> Option<u8> {
    match letter {
        '.' | '_' | '*' | '·' => Some(0),
        _ => letter.to_digit(10).map(|digit| digit as u8),
    }
}
