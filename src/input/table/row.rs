//! Cuts a list into rows of cells.

use std::borrow::Cow;

use crate::input::square::{BARS, QUOTES, is_gap, words};

/// The most strings of a list that are each a row, and the most bytes of a row that is also kept as
/// it was drawn. It keeps a long line from filling the memory.
const MOST: usize = 1 << 12;

/// Whether a word is several cells side by side.
pub(crate) type Packing = fn(&str) -> bool;

/// A row of a table.
#[derive(Clone, Default)]
pub(crate) struct Row {
    pub line: u64,
    /// The cells, with tabs between them.
    pub(super) text: String,
    pub width: usize,
    pub style: Style,
    /// Whether commas, semicolons, tabs or quotes parted its cells, and whether some stood side by side.
    pub is_listed: bool,
    pub is_packed: bool,
    /// The cells before each bar that parts boxes.
    pub(super) bars: Vec<usize>,
    /// The blank lines before it.
    pub(super) gap: usize,
    pub(super) is_after_rule: bool,
    /// The row as it was typed, unless it is listed.
    pub drawn: String,
}

/// What parted the cells of a row.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Style {
    Nothing,
    /// The blanks outside a frame are among the cells.
    Bars,
    #[default]
    Other,
    /// It is no row, and may stand above a table.
    Title,
}

impl Row {
    pub fn title(line: u64, text: &str) -> Self {
        Self { style: Style::Title, ..Self::new(line, [text.trim_matches(is_gap)]) }
    }

    /// The rows of a list, of which a list of strings has several.
    pub(super) fn all(line: u64, list: &str, packing: fn(&Row) -> Packing) -> Vec<Self> {
        let mut text = Cow::from(list);
        if !list.is_ascii() {
            text = list.replace('…', "...").replace(['\u{FE0E}', '\u{FE0F}'], "").into();
        }
        if text.trim_start().starts_with('[') {
            text = format!("|{}", text.trim()).replace(']', "|").replace('[', "").into();
        }
        let row = Self::of_fields(line, &text);
        let is_row = |cell: &str| cell.contains(is_gap) || is_run(cell, packing(&row));
        if row.is_listed
            && row.width <= MOST
            && !row.is_blank()
            && !row.is_heading()
            && row.filled().all(is_row)
        {
            let own = |cell| Self::of_fields(line, cell).unpacked(cell, packing);
            return row.filled().map(|cell| Self { is_listed: true, ..own(cell) }).collect();
        }
        vec![row.unpacked(&text, packing)]
    }

    /// A text cut at its strongest separator outside double quotes, and no further.
    pub fn of_fields(line: u64, text: &str) -> Self {
        let (mut is_quoted, rank) = (false, |mark: &char| " \t,;|".find(*mark));
        let mut unquoted = move |letter: char| {
            is_quoted ^= letter == '"';
            (!is_quoted).then_some(if BARS.contains(&letter) { '|' } else { letter })
        };
        let marks = text.chars().filter(|&letter| is_gap(letter)).filter_map(unquoted);
        let mark = marks.filter(|mark| rank(mark).is_some()).max_by_key(rank);
        let bare =
            |field| str::trim_matches(field, |c: char| c.is_whitespace() || QUOTES.contains(&c));
        let is_strings = text.trim().starts_with(QUOTES) && text.trim().ends_with(QUOTES);
        let mut row = match mark.filter(|&mark| mark != ' ') {
            None if is_strings => Self::new(line, text.split(QUOTES).skip(1).step_by(2).map(bare)),
            None => Self::new(line, text.split_whitespace()),
            mark => Self::new(
                line,
                text.split(|letter| is_gap(letter) && unquoted(letter) == mark).map(bare),
            ),
        };
        row.is_listed = is_strings || matches!(mark, Some('\t' | ',' | ';'));
        if mark == Some('|') {
            let is_heavy = |(_, bar): &(usize, &str)| matches!(*bar, "┃" | "║");
            row.bars =
                (1..MOST).zip(text.matches(BARS)).filter(is_heavy).map(|bar| bar.0).collect();
            row.style = Style::Bars;
        }
        row.drawn.extend((!row.is_listed && text.len() <= MOST).then_some(text));
        row
    }

    /// The same row, with a cell for each word of a field and for each character of a packed word.
    fn unpacked(self, text: &str, packing: fn(&Row) -> Packing) -> Self {
        // One long field among the cells of a list is a slip. Beside a label it is the row.
        if self.is_listed && self.width > 2 || self.is_heading() {
            return self;
        }
        let is_spaced = self.filled().any(|cell| cell.contains(is_gap));
        let spaced = is_spaced.then(|| Self::new(self.line, words(text)));
        let all = spaced.as_ref().unwrap_or(&self);
        let packing = packing(all);
        let is_packed = all.filled().any(|word| is_run(word, packing));
        if !is_spaced && !is_packed {
            return self;
        }
        let cells = |word| {
            let is_run = is_run(word, packing);
            str::split_inclusive(word, move |_| is_run)
        };
        let parts = text.split(BARS).take(if self.style == Style::Bars { MOST } else { 0 });
        let mut bars = Vec::from_iter(parts.scan((0, all.filled()), |(before, rest), part| {
            *before += rest.take(words(part).count()).flat_map(cells).count();
            Some(*before)
        }));
        bars.dedup();
        let Self { text, width, .. } = Self::new(self.line, all.filled().flat_map(cells));
        let style = if all.filled().count() == 1 { Style::Nothing } else { Style::Other };
        Self { text, width, style, bars, is_packed, ..self }
    }

    fn new(line: u64, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut row = Self { line, ..Self::default() };
        row.set(cells);
        row
    }

    /// Gives it other cells.
    pub(super) fn set(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        (self.text, self.width) = (String::with_capacity(32), 1);
        for (before, cell) in cells.into_iter().enumerate() {
            self.text.extend((before > 0).then_some('\t'));
            self.text.extend(cell.as_ref().chars().map(|c| if c == '\t' { ' ' } else { c }));
            self.width = before + 1;
        }
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.text.split(['\t'])
    }

    /// The cells that are not blank.
    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// The blank cells at its start and at its end.
    pub fn margins(&self) -> [usize; 2] {
        let rests = [self.text.trim_start_matches('\t'), self.text.trim_end_matches('\t')];
        rests.map(|rest| if rest.is_empty() { self.width } else { self.text.len() - rest.len() })
    }

    /// The cells inside any frame.
    pub(super) fn inner_width(&self) -> usize {
        let is_framed = self.style == Style::Bars && self.width > 2 && !self.margins().contains(&0);
        self.width - 2 * usize::from(is_framed)
    }

    /// Its words as they were typed, with commas between them.
    pub fn typed(&self) -> String {
        let joint = if self.style == Style::Nothing { "" } else { "," };
        self.text.trim_matches('\t').replace('\t', joint)
    }

    pub fn is_blank(&self) -> bool {
        self.text.len() < self.width
    }

    /// Whether it may be no row at all: a title, a rule, an empty row, or a comment such as `# 1`.
    pub fn is_hollow(&self) -> bool {
        let mark = self.text.bytes().find(|&byte| byte != b'\t').unwrap_or(b'-');
        let is_all = |marks: &[u8]| self.text.bytes().all(|c| c == b'\t' || marks.contains(&c));
        let is_drawn = b"-_*".contains(&mark) && is_all(&[mark]);
        is_drawn || mark == b'#' && is_all(b"#-_*01") || self.style == Style::Title
    }

    /// Whether it names columns, as `a b c` and `0 1 2` do.
    pub fn is_heading(&self) -> bool {
        self.names() > 0
    }

    /// How many it names. The column of labels may have a name too.
    pub(super) fn names(&self) -> usize {
        let has_corner = self.text.bytes().take(2).all(|byte| byte.is_ascii_alphabetic());
        let mut cells = (0..=usize::from(has_corner)).map(|corner| self.filled().skip(corner));
        cells.find(|cells| are_labels(cells.clone())).map_or(0, Iterator::count)
    }
}

/// Whether three or more cells count up from `a`, 0 or 1. Numbers may have one prefix, as in `r1`.
pub(crate) fn are_labels<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let cells = cells.map(|cell| cell.trim_end_matches([':', '.']));
    let first = cells.clone().next().unwrap_or_default();
    let prefix = first.trim_end_matches(|letter: char| !letter.is_alphabetic());
    let value = |cell: &str| match first {
        "a" | "A" => Some(u32::from_str_radix(cell, 36).ok()?.checked_sub(9)?),
        _ => cell.strip_prefix(prefix)?.parse().ok(),
    };
    let counts = |start| cells.clone().zip(start..).all(|(cell, n)| value(cell) == Some(n));
    value(first).is_some_and(|start| start < 2 && counts(start)) && cells.clone().nth(2).is_some()
}

/// A word that ends in a colon is a label.
fn is_run(word: &str, packing: Packing) -> bool {
    word.chars().nth(1).is_some() && !word.ends_with(':') && packing(word)
}
