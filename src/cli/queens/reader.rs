//! Reads solutions: as lines of columns, drawn boards, arrays of boards, JSON records or CSV rows.

use crate::Result;
use crate::cli::status::note;
pub(super) use crate::input::solutions::Fault;
use crate::input::solutions::{Column, Object, Solutions, is_blank};
use crate::input::{Input, Readers, quoted};
use crate::queens::MAX_SIDE;

/// The bytes that a line may spend on each queen.
const BYTES_PER_QUEEN: usize = 11;

/// The column of each row's queen.
pub(super) type Parsed = std::result::Result<Vec<u32>, Fault>;

/// Gives `take` each placement and its line, or its fault and the line of that.
pub(super) fn read(input: Input, take: impl FnMut(u64, Parsed) -> Result<()>) -> Result<()> {
    let mut reader = Reader { take, table: None, drawing: None };
    let mut is_one_empty_line = false;
    for line in input.longest_line(MAX_SIDE as usize * BYTES_PER_QUEEN) {
        let line = line?;
        is_one_empty_line = line.number == 1 && line.text.is_empty();
        reader.line(line.number, &line.text)?;
    }
    if is_one_empty_line {
        note("note: the input is one empty line, which is the solution for n = 0");
        return (reader.take)(1, Ok(Vec::new()));
    }
    reader.end_drawing()
}

struct Reader<F> {
    take: F,
    table: Option<Table>,
    drawing: Option<Drawing>,
}

impl<F: FnMut(u64, Parsed) -> Result<()>> Reader<F> {
    fn line(&mut self, number: u64, whole: &str) -> Result<()> {
        let text = whole.trim();
        if is_blank(text) {
            return Ok(());
        }
        if text.trim_start_matches(is_gap).starts_with(is_square) && !has_word(text) {
            return self.rows(number, text);
        }
        self.end_drawing()?;
        let placement = if text.starts_with('{') {
            record(text)
        } else if let Some(table) = Table::of_header(text) {
            self.table = Some(table);
            return Ok(());
        } else if let Some(table) = &self.table {
            table.row(whole)
        } else if text == "[[]]" {
            Ok(Vec::new())
        } else if text != "[]" && text.chars().all(is_gap) {
            // The brackets of an array that is spread over lines.
            return Ok(());
        } else {
            columns(text)
        };
        (self.take)(number, placement)
    }

    /// Reads one row of a drawn board, or any number of quoted rows.
    fn rows(&mut self, number: u64, text: &str) -> Result<()> {
        let pieces = || text.split(['"', '\'']);
        // Quotes around single squares are those of a table's cells.
        if !pieces().skip(1).step_by(2).any(|row| row.len() > 1) {
            return self.row(number, text);
        }
        for (index, piece) in pieces().enumerate() {
            if index % 2 == 1 || !piece.chars().all(is_gap) {
                self.row(number, piece)?;
            } else if piece.contains(']') {
                self.end_drawing()?;
            }
        }
        Ok(())
    }

    fn row(&mut self, number: u64, text: &str) -> Result<()> {
        let squares = || text.chars().filter(|&letter| !is_gap(letter));
        let width = squares().count();
        let drawing = self.drawing.get_or_insert_with(|| Drawing::new(number, width));
        let row = drawing.columns.len();
        let mut queens = (0..).zip(squares()).filter(|&(_, letter)| is_queen(letter));
        let (first, second) = (queens.next(), queens.next());
        let fault = if let Some(letter) = squares().find(|&letter| !is_square(letter)) {
            let found = quoted(&letter.to_string());
            Some(Fault::Unreadable(format!("expected Q or . for a square, but found {found}")))
        } else if width != drawing.n {
            let n = drawing.n;
            Some(Fault::Unreadable(format!("row {row} has {width} squares, but row 0 has {n}")))
        } else if let (Some((a, _)), Some((b, _))) = (first, second) {
            Some(Fault::Wrong(format!("the queens on {row},{a} and {row},{b} share a row")))
        } else {
            first.is_none().then(|| Fault::Wrong(format!("row {row} has no queen")))
        };
        // The rows after a fault are read too, so that the next board is in step.
        drawing.fault = drawing.fault.take().or(fault.map(|fault| (number, fault)));
        drawing.columns.push(first.map_or(0, |(column, _)| column));
        if drawing.columns.len() >= drawing.n { self.end_drawing() } else { Ok(()) }
    }

    fn end_drawing(&mut self) -> Result<()> {
        let Some(Drawing { top, n, columns, fault }) = self.drawing.take() else { return Ok(()) };
        match fault {
            Some((line, fault)) => (self.take)(line, Err(fault)),
            None if columns.len() == n => (self.take)(top, Ok(columns)),
            None => {
                let short = format!("the board stops after {} of its {n} rows", columns.len());
                (self.take)(top, Err(Fault::Unreadable(short)))
            }
        }
    }
}

/// A drawn board whose rows are still coming.
struct Drawing {
    top: u64,
    n: usize,
    columns: Vec<u32>,
    fault: Option<(u64, Fault)>,
}

impl Drawing {
    fn new(top: u64, n: usize) -> Self {
        Self { top, n, columns: Vec::new(), fault: None }
    }
}

/// The columns of a CSV table that matter.
struct Table {
    columns: Column,
    n: Option<Column>,
}

impl Table {
    fn of_header(text: &str) -> Option<Self> {
        if !has_word(text) {
            return None;
        }
        Some(Self { columns: Column::find(text, "columns")?, n: Column::find(text, "n") })
    }

    fn row(&self, text: &str) -> Parsed {
        sized(self.columns.cell(text)?, self.n.and_then(|n| n.cell(text).ok()))
    }
}

fn record(text: &str) -> Parsed {
    let object = Object::read(text, r#"{"columns":[1,3,0,2]}"#)?;
    let field = |name| object.field(name).map(|value| value.trim_matches('"'));
    sized(field("columns")?, field("n").ok())
}

/// Reads columns, and compares their number with the side that the record states, if it does.
fn sized(text: &str, n: Option<&str>) -> Parsed {
    let Some(n) = n.filter(|n| !n.is_empty()) else { return columns(text) };
    let n: usize = n.parse().map_err(|_| {
        Fault::Unreadable(format!("expected a whole number for n, but found {}", quoted(n)))
    })?;
    if n == 0 && text.chars().all(is_gap) {
        return Ok(Vec::new());
    }
    match columns(text)? {
        columns if columns.len() == n => Ok(columns),
        columns => Err(Fault::Wrong(format!("n is {n}, but the queens number {}", columns.len()))),
    }
}

/// Reads `1,3,0,2`, with commas or spaces, and with or without brackets.
fn columns(text: &str) -> Parsed {
    if matches!(text, "none" | "null") || text.chars().all(is_gap) {
        return Err(Fault::Wrong("there is no solution here".into()));
    }
    let column = |word: &str| {
        word.parse().map_err(|_| {
            let found = quoted(word);
            Fault::Unreadable(format!("expected columns such as 1,3,0,2, but found {found}"))
        })
    };
    text.split(is_gap).filter(|word| !word.is_empty()).map(column).collect()
}

/// Whether a line has two letters of a word, as a CSV row or header has and no board.
fn has_word(text: &str) -> bool {
    let is_prose = |byte: u8| byte.is_ascii_alphabetic() && !is_square(byte.into());
    text.as_bytes().windows(2).any(|pair| is_prose(pair[0]) && is_prose(pair[1]))
}

/// Whether a letter may stand between two columns or two squares.
fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '|' | '"' | '\'' | '(' | ')' | '[' | ']')
}

fn is_queen(letter: char) -> bool {
    matches!(letter, 'Q' | 'q' | '♛' | '♕')
}

fn is_square(letter: char) -> bool {
    is_queen(letter) || matches!(letter, '.' | '_' | '·' | 'x' | 'X')
}

impl Readers {
    pub(crate) fn placements(input: Input) -> Result<Solutions<u32>> {
        let mut found = Vec::new();
        read(input, |line, placement| {
            found.push((line, placement));
            Ok(())
        })?;
        Ok(found)
    }
}
