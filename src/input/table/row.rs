//! Cuts a list into rows of cells.

use std::borrow::Cow;

use super::Packing;
use super::text::BARS;
use crate::input::square::{is_gap, is_number};

const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// The most strings of a list that are each a row, the most bytes of a row that may have blanks for
/// cells, and the most bars that are remembered. They keep a long line from filling the memory.
const MOST: usize = 1 << 12;

/// A row of a table.
#[derive(Clone, Default)]
pub(crate) struct Row {
    pub line: u64,
    /// The cells, with tabs between them.
    text: String,
    pub width: usize,
    pub style: Style,
    /// Whether commas, semicolons, tabs or quotes parted its cells.
    pub is_listed: bool,
    /// Whether some of its cells stood side by side.
    pub is_packed: bool,
    /// The cells before each bar, or before each heavy one if there are two kinds.
    pub bars: Vec<usize>,
    /// The blank lines before it.
    pub(super) gap: usize,
    pub(super) is_after_rule: bool,
    /// The row as it was typed, unless it is listed.
    pub(super) drawn: String,
}

/// What parted the cells of a row.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Style {
    Nothing,
    /// The blanks outside a frame are among the cells.
    Bars,
    #[default]
    Other,
}

impl Row {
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
        if row.is_listed && row.width <= MOST && !row.is_blank() && !row.is_heading() {
            let is_packed = packing(&row);
            if row.filled().all(|cell| cell.contains(is_parting) || is_run(cell, is_packed)) {
                let strings =
                    fields(&text, delimiter(&text)).filter(|field| !bare(field).is_empty());
                let row_of = |field: &str| {
                    let field = field.trim().trim_matches(QUOTES);
                    Self {
                        is_listed: true,
                        ..Self::of_fields(line, field).unpacked(field, packing)
                    }
                };
                return strings.map(row_of).collect();
            }
        }
        vec![row.unpacked(&text, packing)]
    }

    /// A text cut at its separators, or else at its spaces, and no further.
    pub fn of_fields(line: u64, text: &str) -> Self {
        let mark = delimiter(text);
        let mut row = Self::new(line, fields(text, mark).map(bare));
        row.is_listed = !matches!(mark, '|' | ' ');
        if mark == '|' {
            row.style = Style::Bars;
            row.bars = Vec::from_iter((1..row.width).take(MOST));
            let kinds = Vec::from_iter(text.matches(BARS).take(MOST));
            let is_heavy = |bar: &usize| matches!(kinds[bar - 1], "┃" | "║");
            if row.bars.iter().filter(|bar| is_heavy(bar)).count() > 2
                || kinds.len() < 8 && row.bars.iter().any(is_heavy)
            {
                row.bars.retain(is_heavy);
            }
        }
        if !row.is_listed && text.len() <= MOST {
            row.drawn = text.into();
        }
        row.with_whole_numbers()
    }

    /// The same row, with a cell for each word of a field and for each character of a packed word.
    fn unpacked(self, text: &str, packing: fn(&Row) -> Packing) -> Self {
        // One long field among the cells of a list is a slip. Beside a label it is the row.
        if self.is_heading() || self.is_listed && self.width > 2 && self.filled().count() != 2 {
            return self;
        }
        let is_spaced = self.filled().any(|cell| cell.contains(is_parting));
        let words = is_spaced.then(|| Self::new(self.line, words(text)).with_whole_numbers());
        let words = words.as_ref().unwrap_or(&self);
        let is_packed = packing(words);
        let has_runs = words.filled().any(|word| is_run(word, is_packed));
        if !is_spaced && (!has_runs || self.is_listed && self.width > 3) {
            return self;
        }
        let cells = |word| {
            let is_run = is_run(word, is_packed);
            str::split_inclusive(word, move |_| is_run)
        };
        let row = Self::new(self.line, words.filled().flat_map(cells));
        let (mut before, mut rest) = (0, words.filled());
        let parts = text.split(BARS).take(MOST).map(move |part| {
            before += rest.by_ref().take(self::words(part).count()).flat_map(cells).count();
            before
        });
        let mut bars = Vec::from_iter(parts.take_while(|_| self.style == Style::Bars));
        bars.dedup();
        let style = if words.filled().count() == 1 { Style::Nothing } else { Style::Other };
        Self {
            style,
            bars,
            is_packed: has_runs,
            is_listed: self.is_listed,
            drawn: self.drawn,
            ..row
        }
    }

    /// Reads `4.0` as 4, if the row is numbers. Elsewhere its dot may be a cell.
    fn with_whole_numbers(self) -> Self {
        let is_fraction = |cell: &str| whole_part(cell).is_some();
        if !self.text.contains(['.', ',']) || !self.filled().any(is_fraction) {
            return self;
        }
        let is_cell =
            |cell: &str| is_fraction(cell) || is_number(cell) || cell == "-1" || cell.len() == 1;
        let is_long = self.width > 3 || self.is_listed && self.width > 1;
        let are_all = self.width > 1 && self.filled().all(is_fraction);
        let may_be_packed = self.style == Style::Bars
            && self.filled().all(|cell| cell.len() == self.text.trim().find('\t').unwrap_or(0))
            && !(are_all && self.text.contains(".0"));
        if may_be_packed && self.filled().count() > 1
            || !(are_all || is_long && self.filled().skip(1).all(is_cell))
        {
            return self;
        }
        let cells = self.cells().map(|cell| whole_part(cell).unwrap_or(cell.into()));
        Self { text: Self::new(self.line, cells).text, ..self }
    }

    pub(super) fn new(line: u64, cells: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let (mut text, mut width) = (String::with_capacity(32), 0);
        for cell in cells {
            text.extend((width > 0).then_some('\t'));
            text.extend(
                cell.as_ref().chars().map(|letter| if letter == '\t' { ' ' } else { letter }),
            );
            width += 1;
        }
        Self { line, text, width: width.max(1), ..Self::default() }
    }

    /// The same line with other cells.
    pub(super) fn with<'a>(&self, cells: impl Iterator<Item = &'a str>) -> Self {
        let Self { gap, is_after_rule, is_listed, is_packed, .. } = *self;
        Self { gap, is_after_rule, is_listed, is_packed, ..Self::new(self.line, cells) }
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

    /// The same row in less memory, which cannot be cut again.
    pub fn shrunk(mut self) -> Self {
        self.text.shrink_to_fit();
        Self { drawn: String::new(), bars: Vec::new(), ..self }
    }

    /// The memory that it takes once it is shrunk.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 16 + self.text.capacity()
    }

    /// Its words as they were typed, with commas between them.
    pub fn typed(&self) -> String {
        self.text
            .trim_matches('\t')
            .replace('\t', if self.style == Style::Nothing { "" } else { "," })
    }

    pub fn is_blank(&self) -> bool {
        self.text.len() < self.width
    }

    /// Whether it may be no row at all: a rule, a spreadsheet's empty row, or a comment such as `# 1`.
    pub fn is_hollow(&self) -> bool {
        let mark = self.text.trim_start_matches('\t').bytes().next().unwrap_or(b'-');
        let is_all =
            |marks: &[u8]| self.text.bytes().all(|byte| byte == b'\t' || marks.contains(&byte));
        b"-_*".contains(&mark) && is_all(&[mark]) || mark == b'#' && is_all(b"#-_*01")
    }

    /// Whether it names columns, as `a b c` and `0 1 2` do. The column of labels may have a name too.
    pub fn is_heading(&self) -> bool {
        let has_corner =
            self.cells().next().is_some_and(|cell| cell.matches(char::is_alphabetic).count() > 1);
        are_labels(self.filled()) || has_corner && are_labels(self.filled().skip(1))
    }
}

/// Whether three or more cells count up from `a`, 0 or 1. Numbers may have one prefix, as in `r1`.
pub(crate) fn are_labels<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let cells = cells.map(|cell| cell.trim_end_matches([':', '.']));
    let Some(first) = cells.clone().next() else { return false };
    let prefix = first.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let is_letter = |(cell, letter): (&str, u32)| matches!(cell.as_bytes(), [byte] if u32::from(byte.to_ascii_lowercase()) == letter);
    let number = |cell: &str| cell.strip_prefix(prefix)?.parse::<u64>().ok();
    let is_named = prefix.is_empty() || prefix.starts_with(char::is_alphabetic);
    let counts = match number(first) {
        Some(start @ ..2) => {
            is_named && cells.clone().zip(start..).all(|(cell, n)| number(cell) == Some(n))
        }
        _ => cells.clone().zip(u32::from('a')..).all(is_letter),
    };
    counts && cells.clone().nth(2).is_some()
}

/// What parts the fields of a text: the strongest separator outside double quotes, else a quote if it
/// is a row of strings, else a space.
fn delimiter(text: &str) -> char {
    let (mut strongest, mut is_quoted) = (' ', false);
    let rank = |mark: char| " \t,;|".find(mark);
    for mark in text.matches(|c: char| !c.is_ascii_alphanumeric() && c != '.').flat_map(str::chars)
    {
        is_quoted ^= mark == '"';
        let mark = if BARS.contains(&mark) { '|' } else { mark };
        if !is_quoted && rank(mark) > rank(strongest) {
            strongest = mark;
        }
    }
    let text = text.trim();
    if strongest == ' ' && text.starts_with(QUOTES) && text.ends_with(QUOTES) {
        '"'
    } else {
        strongest
    }
}

fn fields(text: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let is_end = move |letter: char| match delimiter {
        ' ' => letter.is_whitespace(),
        '"' => {
            QUOTES.contains(&letter) && {
                is_quoted = !is_quoted;
                !is_quoted
            }
        }
        _ => {
            is_quoted ^= letter == '"';
            !is_quoted && (letter == delimiter || delimiter == '|' && BARS.contains(&letter))
        }
    };
    let text = if delimiter == '"' { text.trim() } else { text };
    text.split(is_end).filter(move |field| !field.is_empty() || !matches!(delimiter, ' ' | '"'))
}

fn bare(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || QUOTES.contains(&c))
}

fn is_parting(letter: char) -> bool {
    is_gap(letter) || !letter.is_ascii() && (BARS.contains(&letter) || QUOTES.contains(&letter))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_parting).filter(|word| !word.is_empty())
}

/// A word that ends in a colon is a label.
fn is_run(word: &str, is_packed: Packing) -> bool {
    word.chars().nth(1).is_some() && !word.ends_with(':') && is_packed(word)
}

/// The whole number that is written as `4.`, `4.0`, `4,0` or `4.000e+00`.
fn whole_part(cell: &str) -> Option<Cow<'_, str>> {
    let (whole, fraction) = cell.split_once(['.', ','])?;
    if !is_number(whole.strip_prefix('-').unwrap_or(whole)) {
        return None;
    } else if fraction.bytes().all(|digit| digit == b'0') {
        return Some(whole.into()).filter(|_| !cell.ends_with(','));
    }
    let number: f64 = cell.parse().ok().filter(|_| fraction.contains(['e', 'E']))?;
    (number.fract() == 0.0 && number.abs() < 1e9).then(|| number.to_string().into())
}
