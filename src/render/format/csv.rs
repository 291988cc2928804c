//! A header, and then a row for each record.

use std::borrow::Cow;

use serde_json::Value;

use super::Encoder;
use crate::record::{Record, plain};

pub struct Csv;

impl Encoder for Csv {
    fn words(&self) -> (&'static str, &'static str) {
        ("csv", "CSV with a header")
    }

    fn header(&self, record: &Record) -> String {
        row(record.0.iter().map(|(name, _)| name))
    }

    fn line(&self, record: &Record) -> String {
        row(record.0.iter().map(|(_, value)| value.as_ref().map(cell).unwrap_or_default()))
    }

    fn has_lists(&self) -> bool {
        false
    }

    fn around(&self, record: &Record, _: &str) -> [String; 2] {
        [format!("{},\"", self.line(record).trim_end()), "\"\n".into()]
    }
}

/// Whether a spreadsheet would run a cell that begins so.
pub fn is_formula(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', '\t', '\r'])
}

fn cell(value: &Value) -> Cow<'_, str> {
    let text = plain(value);
    if !value.is_number() && is_formula(&text) { format!("'{text}").into() } else { text }
}

fn row(mut cells: impl Iterator<Item: AsRef<str>>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    let fields = cells.try_for_each(|cell| writer.write_field(cell.as_ref()));
    let row = fields
        .and_then(|()| writer.write_record([""; 0]))
        .ok()
        .and_then(|()| writer.into_inner().ok());
    row.and_then(|row| String::from_utf8(row).ok()).expect("text was written to memory")
}
