//! The values of `--format`. One that writes records is a file here, and an entry of [`ENCODERS`].

mod csv;
mod json;

use crate::record::Record;
pub use {csv::Csv, csv::is_formula, json::Json};

/// The formats that every command takes, beside plain text.
pub const ENCODERS: [&dyn Encoder; 2] = [&Json, &Csv];

/// Writes records as lines.
pub trait Encoder: Sync {
    /// Its name, and what `--help` says of it.
    fn words(&self) -> (&'static str, &'static str);

    /// The lines that go before records with the fields of this one.
    fn header(&self, _record: &Record) -> String {
        String::new()
    }

    /// The record, with a line ending.
    fn line(&self, record: &Record) -> String;

    /// Whether a value can be a list of lists. If not, solutions come as their plain text.
    fn has_lists(&self) -> bool;

    /// What stands before and after a solution that is one more field of `record`. A solution may be
    /// too long to hold as a value, so whoever writes it escapes it.
    fn around(&self, record: &Record, field: &str) -> [String; 2];
}

/// How answers are printed.
#[derive(Clone, Copy)]
pub enum Format {
    Text,
    /// A solution drawn in characters.
    Board,
    /// One JSON array of such drawings.
    Leetcode,
    /// A picture.
    Svg,
    /// The lines of a b-file of the OEIS.
    Bfile,
    Records(&'static dyn Encoder),
}

impl Format {
    /// The encoder, if the answers are records.
    pub fn encoder(self) -> Option<&'static dyn Encoder> {
        if let Self::Records(encoder) = self { Some(encoder) } else { None }
    }

    /// Its name and its help.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("text", "Plain text"),
            Self::Board => ("board", "Drawn boards, with a blank line between them"),
            Self::Leetcode => ("leetcode", "One JSON array of boards, each an array of rows"),
            Self::Svg => ("svg", "A picture: one SVG document a line"),
            Self::Bfile => ("bfile", "The side that varies, a space and the count, as in the OEIS"),
            Self::Records(encoder) => encoder.words(),
        }
    }

    /// The lines that go before records like this one.
    pub fn header(self, record: &Record) -> String {
        self.encoder().map(|encoder| encoder.header(record)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_in_every_format() {
        let record = Record::default()
            .with("n", -8)
            .with_optional("absent", None::<bool>)
            .with("name", "=a,\"b\"");
        let written = ENCODERS.map(|encoder| encoder.header(&record) + &encoder.line(&record));
        assert_eq!(written[0], "{\"n\":-8,\"name\":\"=a,\\\"b\\\"\"}\n");
        assert_eq!(written[1], "n,absent,name\n-8,,\"'=a,\"\"b\"\"\"\n");
    }
}
