//! What the readers of solutions share: their faults, and the spellings of tables and records.

use std::collections::BTreeMap;
use std::io::{Cursor, SeekFrom};

use csv::StringRecord;
use serde_json::value::RawValue;

use super::square;
use super::table::text;

/// What stands between the cells of a table, as spreadsheets save them.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Why some text is not a solution.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// It is understood, and it is wrong.
    Wrong(String),
    /// It is not understood.
    Unreadable(String),
}

/// Whether a trimmed line is empty, a comment, a Markdown fence or a spreadsheet's filler.
pub(crate) fn is_blank(text: &str) -> bool {
    text.trim_start_matches([',', ';', '\t', '"']).is_empty() || text::is_comment(text, |_| false)
}

/// Whether a line may stand above a board, and cannot be a solution in a form that is not understood.
pub(crate) fn is_title(text: &str, is_symbol: fn(char) -> bool) -> bool {
    let has_data = text.split_once(':').is_some_and(|(_, rest)| rest.contains(char::is_numeric));
    !has_data && !matches!(text, "none" | "null" | "error") && text::is_title(text, is_symbol)
}

/// The rows under a CSV header that names a column of solutions.
pub(crate) struct Records {
    reader: csv::Reader<Cursor<Vec<u8>>>,
    header: StringRecord,
    row: StringRecord,
    name: &'static str,
}

impl Records {
    /// The table that `line` begins, if it has a cell `name` and holds no data.
    pub fn of_header(line: &str, name: &'static str) -> Option<Self> {
        let head = line.split(|letter: char| letter.is_ascii_digit()).next()?;
        if !head.contains(char::is_alphabetic)
            || !square::words(line).any(|word| word.eq_ignore_ascii_case(name))
        {
            return None;
        }
        let delimiter = line.chars().find(|letter| DELIMITERS.contains(letter)).unwrap_or(';');
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter as u8)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(Cursor::default());
        let mut table =
            Self { reader, header: StringRecord::new(), row: StringRecord::new(), name };
        table.load(line).ok()?;
        table.header = table.row.clone();
        (table.cell(name).is_some() && !table.row.iter().any(is_data)).then_some(table)
    }

    fn load(&mut self, line: &str) -> csv::Result<bool> {
        *self.reader.get_mut() = Cursor::new(line.into());
        self.reader.seek_raw(SeekFrom::Start(0), csv::Position::new())?;
        self.reader.read_record(&mut self.row)
    }

    /// Reads a row, and gives its solution's cell.
    pub fn read(&mut self, line: &str) -> Result<&str, Fault> {
        let name = self.name;
        self.load(line).map_err(|error| Fault::Unreadable(error.to_string()))?;
        if self.row.iter().skip(self.header.len()).any(|cell| !cell.is_empty()) {
            return Err(Fault::Unreadable(format!(
                "the row has more cells than the header; put its `{name}` in double quotes"
            )));
        }
        let short = || Fault::Unreadable(format!("the row ends before its `{name}` cell"));
        self.cell(name).ok_or_else(short)
    }

    /// A cell of the row that was read last.
    pub fn cell(&self, name: &str) -> Option<&str> {
        let is_named = |cell: &str| cell.trim_matches('"').eq_ignore_ascii_case(name);
        self.row.get(self.header.iter().position(is_named)?)
    }

    /// Whether a line that begins like a comment is a row, as one whose name is `#2` is.
    pub fn has_row(&mut self, line: &str) -> bool {
        self.load(line).is_ok() && self.cell(self.name).is_some_and(is_data)
    }
}

/// Whether a cell begins as a solution does.
fn is_data(cell: &str) -> bool {
    let mut words = square::words(cell);
    words.next().is_some_and(|word| {
        square::is_number(word)
            || word == "none"
            || square::Spot::is_name(word) && words.next().is_some()
    })
}

/// A JSON object. Raw values keep a long solution from becoming a tree many times its size.
pub(crate) struct Object<'a> {
    fields: BTreeMap<String, &'a RawValue>,
    example: &'static str,
}

impl<'a> Object<'a> {
    /// Whether a trimmed line is meant as one, and not as a list in braces.
    pub fn begins(text: &str) -> bool {
        text == "{}" || text.starts_with('{') && text.contains(':')
    }

    /// Reads a line that should look like `example`.
    pub fn read(text: &'a str, example: &'static str) -> Result<Self, Fault> {
        let empty = Self { fields: BTreeMap::new(), example };
        match serde_json::from_str(text) {
            Ok(fields) => Ok(Self { fields, example }),
            Err(error) => Err(empty.fault(&format!("it breaks at column {}", error.column()))),
        }
    }

    /// The JSON text of a field.
    pub fn field(&self, name: &str) -> Result<&'a str, Fault> {
        let text = self.fields.get(name).map(|value| value.get());
        text.ok_or_else(|| self.fault(&format!("it has no `{name}`")))
    }

    /// The fault of not looking like the example, in the way that `clause` says.
    pub fn fault(&self, clause: &str) -> Fault {
        let example = self.example;
        Fault::Unreadable(format!(
            "expected one JSON object a line, such as {example}, but {clause}"
        ))
    }
}

/// A solution of squares or columns, or why there is none.
pub(crate) type Parsed<T> = Result<Vec<T>, Fault>;
