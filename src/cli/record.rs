//! Answers on standard output, as text, JSON or CSV.

use std::fmt::Display;
use std::io::{self, Stdout, Write};

use clap::ValueEnum;
use serde_json::Value;

use crate::{Error, Result};

/// The values of `--format`.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

/// Named values in a fixed order. All records of one command have the same names.
#[derive(Clone, Default)]
pub struct Record(Vec<(&'static str, Option<Value>)>);

impl Record {
    /// Adds a field.
    pub fn with(self, name: &'static str, value: impl Into<Value>) -> Self {
        self.with_optional(name, Some(value))
    }

    /// Adds a field that JSON leaves out, and CSV leaves empty, if it has no value.
    pub fn with_optional(mut self, name: &'static str, value: Option<impl Into<Value>>) -> Self {
        self.0.push((name, value.map(Into::into)));
        self
    }

    /// Adds the fields of another record.
    pub fn followed_by(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The record with `value` in its last field, if that had none.
    pub fn completed(&self, value: impl Into<Value>) -> Option<Self> {
        let ((name, None), others) = self.0.split_last()? else { return None };
        Some(Self(others.to_vec()).with(name, value))
    }

    /// The names and plain text of the fields that have a value.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.0.iter().filter_map(|(name, value)| Some((*name, plain(value.as_ref()?))))
    }

    pub fn json(&self) -> String {
        let present = self.0.iter().filter_map(|(name, value)| Some((*name, value.clone()?)));
        Value::from_iter(present).to_string()
    }

    pub fn csv_header(&self) -> String {
        self.0.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(",")
    }

    pub fn csv_row(&self) -> String {
        let cells =
            self.0.iter().map(|(_, value)| value.as_ref().map(csv_cell).unwrap_or_default());
        cells.collect::<Vec<_>>().join(",")
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

fn csv_cell(value: &Value) -> String {
    let mut text = plain(value);
    // A spreadsheet would run such text as a formula.
    if !value.is_number() && text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        text.insert(0, '\'');
    }
    if text.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

/// The error for a failed write to standard output.
pub fn output_error(source: io::Error) -> Error {
    Error::io("write to standard output", source)
}

/// Prints each record as soon as it is known.
pub struct RecordWriter<W = Stdout> {
    format: Format,
    output: W,
    is_first: bool,
}

impl RecordWriter {
    /// A writer to standard output.
    pub fn new(format: Format) -> Self {
        Self { format, output: io::stdout(), is_first: true }
    }
}

impl<W: Write> RecordWriter<W> {
    /// Prints `record`, or in the text format `text`, and a line ending.
    pub fn write(&mut self, record: &Record, text: impl Display) -> Result<()> {
        let lines = match self.format {
            Format::Text => format!("{text}\n"),
            Format::Json => format!("{}\n", record.json()),
            Format::Csv if self.is_first => {
                format!("{}\n{}\n", record.csv_header(), record.csv_row())
            }
            Format::Csv => format!("{}\n", record.csv_row()),
        };
        self.is_first = false;
        // In one write, so that a signal cannot leave the first digits of a count behind.
        self.output
            .write_all(lines.as_bytes())
            .and_then(|()| self.output.flush())
            .map_err(output_error)
    }

    /// Prints each of `records`, or in the text format `text`, which stands for them all.
    pub fn write_several(
        &mut self,
        mut records: impl Iterator<Item = Record>,
        text: impl Display,
    ) -> Result<()> {
        match self.format {
            Format::Text => self.write(&Record::default(), text),
            Format::Json | Format::Csv => records.try_for_each(|record| self.write(&record, "")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written_twice(format: Format) -> String {
        let record = Record::default()
            .with("n", -8)
            .with_optional("absent", None::<bool>)
            .with("name", "=a,\"b\"");
        let mut writer = RecordWriter { format, output: Vec::new(), is_first: true };
        (0..2).try_for_each(|_| writer.write(&record, "plain")).unwrap();
        String::from_utf8(writer.output).unwrap()
    }

    #[test]
    fn text_stays_text_in_every_format() {
        assert_eq!(written_twice(Format::Text), "plain\nplain\n");
        assert_eq!(written_twice(Format::Json), "{\"n\":-8,\"name\":\"=a,\\\"b\\\"\"}\n".repeat(2));
        let rows = "-8,,\"'=a,\"\"b\"\"\"\n".repeat(2);
        assert_eq!(written_twice(Format::Csv), format!("n,absent,name\n{rows}"));
    }
}
