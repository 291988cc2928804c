//! Cuts a line of a drawing into rows of cells.

use crate::input::square::{Spot, is_gap, is_number};

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];
const BARS: [char; 4] = ['|', '│', '┃', '║'];
const QUOTES: [char; 2] = ['"', '\''];

/// A row of a drawing.
#[derive(Clone)]
pub(crate) struct Row {
    pub line: u64,
    /// The cells, with tabs between them.
    text: String,
    pub width: usize,
    pub style: Style,
    /// Whether it begins and ends with a space, so that its outer bars may be no frame.
    pub(super) is_open: bool,
}

/// What parted the cells of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Nothing,
    /// The blanks outside a frame are among the cells.
    Bars,
    Other,
}

/// The lists of a line, of which `[1,2],[3,4]` has two. An empty one is the end of a list of lists.
pub(crate) fn lists(text: &str) -> impl Iterator<Item = &str> {
    let text = text.strip_prefix("array(").unwrap_or(text);
    // `[ ][Q][ ]` and `[ 1][14][ 9]` box each cell of one row.
    let is_cell = |part: &str| {
        let cell = part.trim_start().strip_prefix('[').map(str::trim);
        cell.is_some_and(|cell| cell.chars().count() < 2 || is_number(cell) && cell.len() < 4)
    };
    let is_boxed = text.trim_end().split_terminator(']').all(is_cell);
    let is_boxed = is_boxed && text.matches(']').nth(1).is_some();
    let parts = text.split_inclusive(move |letter| !is_boxed && CLOSERS.contains(&letter));
    parts.enumerate().filter_map(move |(index, part)| {
        let inner = if is_boxed { part } else { part.trim_end_matches(CLOSERS) };
        let rest = inner.trim_start_matches(|c: char| c.is_whitespace() || ",;".contains(c));
        let list = match rest.starts_with(OPENERS) {
            true if !is_boxed => {
                rest.trim_start_matches(|c: char| c.is_whitespace() || OPENERS.contains(&c))
            }
            _ if index > 0 && rest.chars().all(is_gap) || inner.trim_matches(' ').is_empty() => "",
            _ => inner,
        };
        (!list.is_empty() || inner.len() < part.len()).then_some(list)
    })
}

/// Whether a line is part of a frame, such as `+---+---+` or Markdown's `|---|---|`.
pub(crate) fn is_frame(text: &str) -> bool {
    let is_corner =
        |c: char| "+=".contains(c) || ('\u{2500}'..='\u{257F}').contains(&c) && !BARS.contains(&c);
    text.chars().all(|c| is_corner(c) || BARS.contains(&c) || "-: \t".contains(c))
        && (text.contains(is_corner)
            || text.contains(":-")
            || text.contains("--") && text.matches('|').count() > 2)
}

impl Row {
    /// The rows of one of the [`lists`]. If `may_pack`, cells may stand side by side, and so a list
    /// of strings has several rows.
    pub(super) fn all(line: u64, list: &str, may_pack: bool) -> Vec<Self> {
        let text =
            list.replace(BARS, "|").replace('…', "...").replace(['\u{FE0E}', '\u{FE0F}'], "");
        let is_boxed = text.trim_start().starts_with('[');
        let text =
            if is_boxed { format!("|{text}").replace(']', "|").replace('[', "") } else { text };
        let mark = ['|', ',', ';', '\t'].into_iter().find(|&mark| text.contains(mark));
        let bare = |c: char| c.is_whitespace() || QUOTES.contains(&c);
        let is_quoted = text.trim_start().starts_with(QUOTES) && text.trim_end().ends_with(QUOTES);
        let mut cells: Vec<&str> = match mark {
            Some(mark) => text.split(mark).map(|cell| cell.trim_matches(bare)).collect(),
            None if is_quoted => text.split(QUOTES).enumerate().filter_map(quoted_cell).collect(),
            None => text.split_whitespace().collect(),
        };
        let mut filled = cells.iter().filter(|cell| !cell.is_empty());
        if filled.clone().count() > 1 && filled.all(|cell| whole_part(cell).is_some()) {
            cells.iter_mut().for_each(|cell| *cell = whole_part(cell).unwrap_or_default());
        }
        let is_run = |cell: &str| may_pack && is_packed(cell);
        // `10` beside single squares is a label or a number, and not two squares.
        let has_singles = cells.iter().any(|cell| cell.chars().count() == 1);
        let is_several = |cell: &&str| {
            is_run(cell) && !(has_singles && is_number(cell)) || cell.contains(char::is_whitespace)
        };
        if !cells.iter().any(is_several) {
            let style = if mark == Some('|') { Style::Bars } else { Style::Other };
            let is_open = text.starts_with(' ') && text.ends_with(' ');
            return vec![Self { is_open, ..Self::new(line, cells.into_iter(), style) }];
        }
        let spaced = |text: &str| {
            let words = text.split(|c| bare(c) || c == '|').filter(|word| !word.is_empty());
            let is_alone = words.clone().count() == 1;
            let cells = words.flat_map(|word| {
                let is_packed = is_run(word) && (is_alone || !is_number(word));
                word.split_inclusive(move |_| is_packed)
            });
            Self::new(line, cells, if is_alone { Style::Nothing } else { Style::Other })
        };
        if matches!(mark, Some(',' | ';')) || mark.is_none() && is_quoted {
            return cells.into_iter().filter(|cell| !cell.is_empty()).map(spaced).collect();
        }
        vec![spaced(&text)]
    }

    fn new<'a>(line: u64, cells: impl Iterator<Item = &'a str>, style: Style) -> Self {
        let (mut text, mut width) = (String::new(), 0);
        for cell in cells {
            text.extend((width > 0).then_some('\t'));
            text.push_str(cell);
            width += 1;
        }
        Self { line, text, width: width.max(1), style, is_open: false }
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.text.split('\t')
    }

    /// The cells that are not blank.
    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// Its words as they were typed, with commas between them.
    pub fn typed(&self) -> String {
        Vec::from_iter(self.filled()).join(if self.style == Style::Nothing { "" } else { "," })
    }

    /// Whether it may be no row at all: a rule, a spreadsheet's filler, or a comment such as `# 1`.
    pub fn is_hollow(&self) -> bool {
        let is_all = |letters: &str| self.text.chars().all(|letter| letters.contains(letter));
        is_all("-\t") || is_all("_\t") || self.text.starts_with('#') && is_all("#-_*01\t")
    }

    /// Whether it names columns, as `a b c` and `0 1 2` do.
    pub fn is_heading(&self) -> bool {
        are_labels(self.filled())
    }
}

/// Whether three or more cells count up from `a`, 0 or 1.
pub(crate) fn are_labels<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_letter = |(cell, letter): (&str, u32)| matches!(cell.as_bytes(), [byte] if u32::from(byte.to_ascii_lowercase()) == letter);
    let counts_from =
        |first| cells.clone().zip(first..).all(|(cell, n): (_, u64)| cell.parse() == Ok(n));
    cells.clone().nth(2).is_some()
        && (counts_from(0) || counts_from(1) || cells.clone().zip(u32::from('a')..).all(is_letter))
}

/// A part of a text that is split at its quotes, unless it is the space between two cells.
fn quoted_cell((index, part): (usize, &str)) -> Option<&str> {
    Some(part.trim()).filter(|part| index % 2 == 1 || !part.is_empty())
}

/// The digits of `1.` or `1.0`, as NumPy prints whole numbers.
fn whole_part(cell: &str) -> Option<&str> {
    cell.strip_suffix(".0").or(cell.strip_suffix('.')).filter(|digits| is_number(digits))
}

/// Whether a word is several squares side by side, and not a number or a square's name.
fn is_packed(word: &str) -> bool {
    let is_matrix_row = word.bytes().all(|byte| matches!(byte, b'0' | b'1' | b'x' | b'X'));
    word.chars().nth(1).is_some() && (is_matrix_row || !is_number(word) && !Spot::is_name(word))
}
