//! Puzzles from text: nine boxes, or the nine rows of a drawn grid.
//!
//! Each line gives some groups of nine cells, and a hint of whether they are boxes or rows.

use super::Puzzle;
use crate::input::solutions::is_cell_error;
use crate::input::{Input, Line, quoted};
use crate::sudoku::reader::words::{is_commented_out, remains};
use crate::{Error, Result};

const SHAPE: &str = "give nine boxes of nine cells, or the nine rows of a grid";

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

/// One line, or several lines of one puzzle.
#[derive(Default)]
struct Part {
    line: u64,
    cells: Vec<u8>,
    /// The groups of nine that it stands for, even if some are damaged.
    groups: usize,
    has_boxes: bool,
    has_rows: bool,
    /// Whether it has quotes, commas or brackets, in which people list rows as well as boxes.
    is_listed: bool,
    /// The first thing wrong, and its line.
    fault: Option<(u64, String)>,
}

/// The puzzles of an input. A bad one is an error in its place.
pub struct Reader {
    input: Input,
    layout: Option<Layout>,
    /// For each layout, whether it has been assumed.
    has_guessed: [bool; 2],
    /// A line that was read, but belongs to the next puzzle.
    held: Option<Part>,
}

impl Reader {
    /// `layout` overrides what the text suggests.
    pub fn new(input: Input, layout: Option<Layout>) -> Self {
        Self { input, layout, has_guessed: [false; 2], held: None }
    }

    /// The lines of the next puzzle, put together.
    fn gather(&mut self) -> Result<Option<Part>> {
        let (mut whole, mut lines, mut is_spaced) = (self.held.take(), 1, false);
        while whole.as_ref().is_none_or(|whole| (1..9).contains(&whole.groups)) {
            let Some(line) = self.input.next().transpose()? else { break };
            match (&mut whole, Part::of(&line)) {
                (None, part) => whole = part,
                // Blank lines may part the bands, or all the lines. Elsewhere one ends the puzzle.
                (Some(whole), None) if line.text.trim().is_empty() => {
                    is_spaced |= lines == 1;
                    if !is_spaced && whole.groups % 3 != 0 {
                        break;
                    }
                }
                (Some(_), None) => {}
                (Some(whole), Some(part)) if whole.groups + part.groups > 9 => {
                    self.held = Some(part);
                    break;
                }
                (Some(whole), Some(part)) => {
                    lines += 1;
                    whole.append(part);
                }
            }
        }
        Ok(whole)
    }

    fn found(&mut self, whole: Part) -> Result<Found> {
        let refusal = |fault: String| self.input.error(whole.line, fault);
        if let Some((line, fault)) = &whole.fault {
            return Err(self.input.error(*line, fault));
        }
        let (groups, _) = whole.cells.as_chunks::<9>();
        let count = groups.len();
        let Ok(groups) = groups.try_into() else {
            return Err(refusal(format!("the puzzle has {count} boxes or rows; {SHAPE}")));
        };
        let shown = match (self.layout, whole.has_boxes, whole.has_rows) {
            (None, true, true) => {
                let fault = "some lines look like boxes and some like rows; give --layout";
                return Err(refusal(fault.into()));
            }
            (None, true, _) => Some(Layout::Boxes),
            (None, _, true) => Some(Layout::Rows),
            (layout, ..) => layout,
        };
        let (boxes, layout) = (Puzzle::new(groups)?, shown.unwrap_or(Layout::Rows));
        let puzzle = if layout == Layout::Rows { boxes.other_layout() } else { boxes };
        // Listed words are surely boxes only if, as rows, they would repeat a digit in a box.
        let may_be_rows = || {
            puzzle.other_layout().repeats().next().is_none() || puzzle.repeats().next().is_some()
        };
        let is_guess = shown.is_none() || self.layout.is_none() && whole.is_listed && may_be_rows();
        let is_first_guess =
            is_guess && !std::mem::replace(&mut self.has_guessed[layout as usize], true);
        Ok(Found { puzzle, layout, is_first_guess })
    }

    pub fn name(&self) -> &str {
        self.input.name()
    }
}

impl Iterator for Reader {
    /// A puzzle, or why there is none, with the line on which it starts.
    type Item = (u64, Result<Found>);

    fn next(&mut self) -> Option<Self::Item> {
        match self.gather().transpose()? {
            Ok(whole) => Some((whole.line, self.found(whole))),
            Err(error) => Some((self.input.lines_read(), Err(error))),
        }
    }
}

/// The error for an input without a puzzle.
pub fn nothing_in(name: &str) -> Error {
    Error::Invalid(format!("{name} holds no puzzle; {SHAPE}"))
}

impl Part {
    /// `None` for a line with no cells: a blank, a comment, a rule, or source code round the boxes.
    fn of(line: &Line) -> Option<Self> {
        // A table may have further columns, such as the answers.
        if let Some((first, rest)) = line.text.split_once('\t')
            && !rest.split('\t').any(|field| field.trim().len() >= 9)
            && let Some(part) = Self::parse(line.number, first)
            && part.groups == 9
        {
            return Some(part);
        }
        match Self::parse(line.number, &line.text) {
            Some(part) if part.fault.is_none() => Some(part),
            _ if is_commented_out(&line.text, 9) => None,
            part => Self::among_words(line, part),
        }
    }

    /// The puzzle that stands beside a name or an address, on a line that was `unread` as a whole.
    fn among_words(line: &Line, unread: Option<Self>) -> Option<Self> {
        let words =
            line.text.split(|letter: char| cell(letter).is_none() && !letter.is_alphabetic());
        let words = Vec::from_iter(words.filter(|word| {
            matches!(word.chars().count(), 9 | 81) && word.chars().all(|c| cell(c).is_some())
        }));
        let cells: usize = words.iter().map(|word| word.chars().count()).sum();
        if cells == 81 {
            return Self::parse(line.number, &words.join(","));
        }
        let miscount = || (cells > 27).then(|| format!("the line has {cells} cells; {SHAPE}"));
        let Some(fault) = remains(&line.text).or_else(miscount) else { return unread };
        let fault = unread.and_then(|part| part.fault).or(Some((line.number, fault)));
        Some(Self { line: line.number, groups: 9, fault, ..Self::default() })
    }

    fn parse(line: u64, text: &str) -> Option<Self> {
        let marks: &[_] = if is_cell_error(text) { &[] } else { &["#", "//"] };
        let text = marks.iter().fold(text, |text, mark| text.split(mark).next().unwrap_or(""));
        let is_quoted = text.contains(is_quote);
        let text = data_of(text, is_quoted);
        let is_rule = ["--", "==", "─", "━", "═"].iter().any(|rule| text.contains(rule));
        if is_rule && !text.contains(char::is_alphanumeric) {
            return None;
        }
        let mut part = Self { line, ..Self::default() };
        let mut lengths = Vec::new();
        let is_gap = |letter: char| letter.is_whitespace() || is_bar(letter) || is_listing(letter);
        for word in text.split(is_gap).filter(|word| !word.is_empty()) {
            let before = part.cells.len();
            part.cells.extend(word.chars().filter_map(cell));
            let length = word.chars().count();
            if part.cells.len() - before != length {
                let fault =
                    format!("{} is not cells; write 1 to 9, and . or 0 if empty", quoted(word));
                part.fault.get_or_insert((line, fault));
            }
            lengths.extend((part.cells.len() > before).then_some((length, word)));
        }
        if lengths.is_empty() {
            return part.fault.is_some().then_some(part);
        }
        let total: usize = lengths.iter().map(|(length, _)| length).sum();
        part.groups = ((total + 4) / 9).max(1);
        let is_listed = is_quoted || text.contains(is_listing);
        let is_whole = |sizes: [usize; 2]| lengths.iter().all(|(length, _)| sizes.contains(length));
        if is_whole([9, 9]) {
            part.is_listed = is_listed;
            part.has_boxes = is_listed || lengths.len() > 1;
            // One word between bars is a row of a frame.
            part.has_rows = !part.has_boxes && text.contains(is_bar);
        } else if is_whole([1, 3]) && total.is_multiple_of(9) {
            part.has_rows = total == 9 && !is_listed;
        } else if !is_whole([81, 81]) {
            let fault = match lengths.iter().find(|(length, _)| *length > 3 && *length != 9) {
                Some((length, word)) => format!("{} has {length} cells; {SHAPE}", quoted(word)),
                None => format!("the {total} cells of the line are not groups of nine; {SHAPE}"),
            };
            part.fault.get_or_insert((line, fault));
        }
        Some(part)
    }

    fn append(&mut self, next: Self) {
        self.cells.extend(next.cells);
        self.groups += next.groups;
        self.has_boxes |= next.has_boxes;
        self.has_rows |= next.has_rows;
        self.is_listed |= next.is_listed;
        self.fault = self.fault.take().or(next.fault);
    }
}

/// A line without the source code around its data: a declaration, or all that is outside quotes.
fn data_of(text: &str, is_quoted: bool) -> String {
    if !is_quoted {
        let is_name = |head: &str| head.contains(char::is_alphabetic);
        let value = text.rsplit_once('=').filter(|(head, _)| is_name(head));
        let value = value.map_or(text, |(_, value)| value);
        let is_call = |head: &str| is_name(head) && !head.contains(|letter| cell(letter).is_some());
        let opening = value.find(['[', '{', '(']).filter(|&at| is_call(&value[..at]));
        return value[opening.unwrap_or(0)..].to_owned();
    }
    let strings = text.split(is_quote).enumerate().map(|(index, piece)| match index % 2 {
        // Nine characters in quotes may use spaces for empty cells.
        1 if piece.len() == 9 => piece.replace(' ', "."),
        1 => piece.to_owned(),
        // Outside quotes, only what could be a whole box is kept.
        _ => {
            let words = piece.split(|letter| cell(letter).is_none());
            words.filter(|word| word.len() >= 9).collect::<Vec<_>>().join(",")
        }
    });
    strings.collect::<Vec<_>>().join(",")
}

/// The digit that a character stands for, with 0 for an empty cell.
pub fn cell(letter: char) -> Option<u8> {
    match letter {
        '.' | '_' | '*' | '·' => Some(0),
        _ => letter.to_digit(10).map(|digit| digit as u8),
    }
}

fn is_quote(letter: char) -> bool {
    matches!(letter, '"' | '\'' | '`' | '“' | '”' | '‘' | '’')
}

fn is_listing(letter: char) -> bool {
    matches!(letter, ',' | ';' | '[' | ']' | '{' | '}' | '(' | ')')
}

fn is_bar(letter: char) -> bool {
    matches!(letter, '|' | '!' | '│' | '┃' | '║')
}
