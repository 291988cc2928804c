//! What the readers of solutions share: their faults, and the spellings of tables and records.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

/// What stands between the cells of a table, as spreadsheets save them.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// What a spreadsheet writes in a cell that it cannot compute.
const CELL_ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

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
    text.trim_start_matches([',', ';', '\t', '"']).is_empty()
        || ["#", "//", "```", "sep="].iter().any(|mark| text.starts_with(mark))
            && !is_cell_error(text)
}

/// Whether a line begins with a spreadsheet's error, which must not pass for a comment.
pub(crate) fn is_cell_error(text: &str) -> bool {
    CELL_ERRORS.iter().any(|error| text.starts_with(error))
}

/// A column of a CSV table.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    name: &'static str,
    delimiter: char,
    place: usize,
}

impl Column {
    /// The column called `name`, if `header` has one.
    pub fn find(header: &str, name: &'static str) -> Option<Self> {
        let delimiter = header.chars().find(|letter| DELIMITERS.contains(letter)).unwrap_or(';');
        let place = cells(header, delimiter).position(|cell| cell.eq_ignore_ascii_case(name))?;
        Some(Self { name, delimiter, place })
    }

    /// Its cell in `row`, without quotes.
    pub fn cell(self, row: &str) -> Result<&str, Fault> {
        let short = || Fault::Unreadable(format!("the row ends before its `{}` cell", self.name));
        cells(row, self.delimiter).nth(self.place).ok_or_else(short)
    }
}

fn cells(text: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_cell = move |letter| {
        is_quoted ^= letter == '"';
        letter == delimiter && !is_quoted
    };
    text.split(ends_cell).map(|cell| cell.trim().trim_matches('"').trim())
}

/// A JSON object. Raw values keep a long solution from becoming a tree many times its size.
pub(crate) struct Object<'a> {
    fields: BTreeMap<String, &'a RawValue>,
    example: &'static str,
}

impl<'a> Object<'a> {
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

/// Solutions, or their faults, each with its line.
pub(crate) type Solutions<T> = Vec<(u64, std::result::Result<Vec<T>, Fault>)>;
