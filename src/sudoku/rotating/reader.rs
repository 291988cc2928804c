//! Puzzles from text: nine boxes, or the nine rows of a drawn grid.
//!
//! The reader of sudokus finds nine groups of nine cells. Their lines show whether those are boxes or rows.

use std::collections::BTreeMap;

use super::Puzzle;
use crate::input::square::{BARS, QUOTES};
use crate::input::table::MANY_ROWS;
use crate::input::table::text::{whole_numbers, without_comment};
use crate::input::{Input, Line, quoted};
use crate::sudoku::Sudoku;
use crate::sudoku::reader::{self, Form, Settings, is_commented_out, is_mark};
use crate::sudoku::sized::Boxes;
use crate::{Error, Result};

const SHAPE: &str = "give nine boxes of nine cells, or the nine rows of a grid";

/// What the nine groups of nine cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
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

impl Found {
    /// The note on a layout that had to be assumed.
    pub fn guess(&self) -> Option<&'static str> {
        self.is_first_guess.then_some(match self.layout {
            Layout::Rows => {
                "read as the nine rows of a grid; if they are nine boxes, give --layout boxes"
            }
            Layout::Boxes => {
                "read as nine boxes; if they are the nine rows of a grid, give --layout rows"
            }
        })
    }
}

/// What a line looks like.
struct Hint {
    layout: Option<Layout>,
    /// Whether it has quotes, commas or brackets, in which people list rows as well as boxes.
    is_listed: bool,
    /// Its words of nine cells.
    groups: usize,
    fault: Option<String>,
}

/// The puzzles of an input. A bad one is an error in its place.
pub struct Reader {
    grids: reader::Reader,
    layout: Option<Layout>,
    /// For each layout, whether it has been assumed.
    has_guessed: [bool; 2],
    hints: BTreeMap<u64, Hint>,
}

impl Reader {
    /// `layout` overrides what the text suggests.
    pub fn new(input: Input, layout: Option<Layout>) -> Self {
        let settings =
            Settings { boxes: Boxes::usual(9), form: Some(Form::Grids), is_filled: None };
        let grids = reader::Reader::new(input, settings).attended(true, drop);
        Self { grids, layout, has_guessed: [false; 2], hints: BTreeMap::new() }
    }

    pub fn name(&self) -> &str {
        self.grids.input.name()
    }

    fn found(&mut self, line: u64, grid: Result<reader::Content>) -> Result<Found> {
        self.hints = self.hints.split_off(&line);
        let lines = self.hints.values().scan(0, |groups, hint| {
            (std::mem::replace(groups, *groups + hint.groups) < 9).then_some(hint)
        });
        let hints = Vec::from_iter(lines);
        let refusal = |fault: &str| Err(self.grids.input.error(line, fault));
        let has = |layout| hints.iter().any(|hint| hint.layout == Some(layout));
        let groups: usize = hints.iter().map(|hint| hint.groups).sum();
        let grid = match (hints.iter().find_map(|hint| hint.fault.as_ref()), grid) {
            (Some(fault), Ok(_)) => return refusal(fault),
            _ if hints
                .first()
                .is_some_and(|hint| hint.groups > 3 && groups != 9 && hint.layout.is_some()) =>
            {
                return refusal(&format!(
                    "the puzzle has {} boxes or rows; {SHAPE}",
                    hints[0].groups
                ));
            }
            (_, Ok(_)) if self.layout.is_none() && has(Layout::Boxes) && has(Layout::Rows) => {
                return refusal("some lines look like boxes and some like rows; give --layout");
            }
            (_, grid) => grid?.0,
        };
        let Sudoku::Classic(grid) = grid else {
            return refusal("write 1 to 9, and one mark for all empty cells");
        };
        let shown = self.layout.or(hints.iter().find_map(|hint| hint.layout));
        let boxes = Puzzle::new(std::array::from_fn(|group| grid.cells().as_chunks().0[group]))?;
        let layout = shown.unwrap_or(Layout::Rows);
        let puzzle = if layout == Layout::Rows { boxes.other_layout() } else { boxes };
        // Listed words are surely boxes only if, as rows, they would repeat a digit in a box.
        let may_be_rows = || {
            puzzle.other_layout().repeats().next().is_none() || puzzle.repeats().next().is_some()
        };
        let is_listed = self.layout.is_none() && hints.iter().any(|hint| hint.is_listed);
        let is_guess = shown.is_none() || is_listed && may_be_rows();
        let is_first_guess =
            is_guess && !std::mem::replace(&mut self.has_guessed[layout as usize], true);
        Ok(Found { puzzle, layout, is_first_guess })
    }
}

impl Iterator for Reader {
    /// A puzzle, or why there is none, with the line on which it starts.
    type Item = (u64, Result<Found>);

    fn next(&mut self) -> Option<Self::Item> {
        let (line, grid) = self.grids.next_with(|line| {
            self.hints.extend(regroup(line).map(|hint| (line.number, hint)));
            // No more rows than that are ever pending.
            if self.hints.len() > 3 * MANY_ROWS {
                self.hints.pop_first();
            }
        })?;
        Some((line, self.found(line, grid)))
    }
}

/// Writes the words of nine cells on a line as one grid or a list of rows, and says how they stood.
fn regroup(line: &mut Line) -> Option<Hint> {
    // What `generate` prints needs none of the rest.
    let is_plain =
        |word: &str| word.len() == 9 && word.bytes().all(|c| matches!(c, b'.' | b'1'..=b'9'));
    if line.text.len() == 89 && line.text.split(' ').all(is_plain) {
        line.text.retain(|letter| letter != ' ');
        return Some(Hint {
            layout: Some(Layout::Boxes),
            is_listed: false,
            groups: 9,
            fault: None,
        });
    }
    let whole = whole_numbers(&line.text).into_owned();
    // Nine characters in quotes may use spaces for empty cells.
    let is_box = |piece: &str| piece.len() == 9 && piece.chars().all(|c| c == ' ' || is_mark(c));
    let pieces = (0..).zip(whole.split(QUOTES)).map(|(at, piece)| {
        if at % 2 == 1 && is_box(piece) { piece.replace(' ', ".") } else { piece.into() }
    });
    let text = Some(Vec::from_iter(pieces).join("\"")).filter(|text| !is_commented_out(text, 9))?;
    let is_group = |word: &&str| word.chars().count() == 9 && word.chars().all(is_mark);
    let words = |text| {
        let words = str::split(text, |letter: char| !is_mark(letter) && !letter.is_alphabetic());
        Vec::from_iter(words.filter(is_group).filter(|word| *word != "---------").take(99))
    };
    // A `#` may be part of a name.
    let bare = without_comment(&text);
    let groups = Some(words(bare)).filter(|own| !own.is_empty()).unwrap_or_else(|| words(&text));
    let cells = bare.matches(|letter| cell(letter).is_some()).count();
    let is_listed = bare.contains(['"', ',', ';', '[', '{', '(']);
    let is_row = !bare.contains(char::is_alphabetic) && (cells > 0 || bare.contains([',', ';']));
    let layout = match groups.len() {
        0 => (!is_listed && cells < 18).then_some(Layout::Rows),
        1 if !is_listed => bare.contains(BARS).then_some(Layout::Rows),
        _ => Some(Layout::Boxes),
    };
    let fault = groups.iter().find(|word| word.contains(|letter| cell(letter).is_none()));
    let fault = fault
        .map(|word| format!("{} is not cells; write 1 to 9, and . or 0 if empty", quoted(word)));
    let count = if groups.is_empty() { (cells / 9).max(1) } else { groups.len() };
    let hint = Hint { layout, is_listed: is_listed && !groups.is_empty(), groups: count, fault };
    match groups.len() {
        4.. if groups.len() == 9 || bare.trim().is_empty() => line.text = groups.concat(),
        2.. if !is_listed => line.text = bare.replace([' ', '|'], ","),
        1.. => line.text.clone_from(&text),
        0 => {}
    }
    (is_row || cells >= 81 || !groups.is_empty()).then_some(hint)
}

/// The error for an input without a puzzle.
pub fn nothing_in(name: &str) -> Error {
    Error::Invalid(format!("{name} holds no puzzle; {SHAPE}"))
}

/// The digit that a character stands for, with 0 for an empty cell.
pub fn cell(letter: char) -> Option<u8> {
    match letter {
        '.' | '_' | '*' | '·' => Some(0),
        _ => letter.to_digit(10).map(|digit| digit as u8),
    }
}
