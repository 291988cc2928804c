//! Answers on standard output, in any format.

use std::fmt::Display;
use std::io::{self, Write};

use crate::engine::{About, Shape};
pub(crate) use crate::record::Record;
pub use crate::render::format::Format;
use crate::render::heat;
use crate::{BigUint, Error, Result};

/// The error for a failed write to standard output.
pub fn output_error(source: io::Error) -> Error {
    Error::io("write to standard output", source)
}

/// The error for `--format svg` where there is nothing to draw.
pub fn no_picture() -> Error {
    let words = "--format svg draws the whole table of --each-square or --each-start; choose another format";
    Error::Invalid(words.into())
}

/// Prints `text` now and in one write, so that a signal cannot leave the first digits of a count behind.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_ref()).and_then(|()| output.flush()).map_err(output_error)
}

/// Prints each record as soon as it is known.
pub struct RecordWriter {
    format: Format,
    is_first: bool,
    /// The fields that every count has, in their order, with any values that they share.
    pub schema: Record,
    /// What stands before a count in the text format.
    prefix: String,
}

impl RecordWriter {
    pub fn new(format: Format) -> Self {
        Self { format, is_first: true, schema: Record::default(), prefix: String::new() }
    }

    /// Has the side of a board, if there is one, stand before its text.
    pub fn index(&mut self, side: Option<u32>) {
        let gap = if matches!(self.format, Format::Bfile) { ' ' } else { '\t' };
        self.prefix = side.map(|side| format!("{side}{gap}")).unwrap_or_default();
    }

    /// Prints `record`, or in the text format `text`, and a line ending.
    pub fn write(&mut self, record: &Record, text: impl Display) -> Result<()> {
        let lines = match self.format.encoder() {
            None => format!("{}{text}\n", self.prefix),
            Some(encoder) if self.is_first => encoder.header(record) + &encoder.line(record),
            Some(encoder) => encoder.line(record),
        };
        self.is_first = false;
        print(lines)
    }

    /// Prints each of `records`, or in the text format `text`, which stands for them all.
    pub fn write_several(
        &mut self,
        mut records: impl Iterator<Item = Record>,
        text: impl Display,
    ) -> Result<()> {
        match self.format.encoder() {
            None => self.write(&Record::default(), text),
            Some(_) => records.try_for_each(|record| self.write(&record, "")),
        }
    }

    /// Prints the numbers of an answer, and then `details`. A table is drawn as the board in text, and
    /// is otherwise a record for each square.
    pub fn write_answer(
        &mut self,
        about: &About,
        counts: &[BigUint],
        details: &Record,
    ) -> Result<()> {
        let numbers = Vec::from_iter(counts.iter().map(ToString::to_string));
        let text = match about.shape {
            Shape::Table(_, width) if matches!(self.format, Format::Svg) => {
                heat::map(&about.label, width, counts)
            }
            _ if matches!(self.format, Format::Svg) => return Err(no_picture()),
            Shape::Count => numbers.join(","),
            Shape::Pair(_) => numbers.join("\t"),
            Shape::Table(_, width) => {
                Vec::from_iter(numbers.chunks(width).map(|row| row.join("\t"))).join("\n")
            }
            Shape::Sum => format!("sum of the pieces: {}", numbers.join(",")),
        };
        let schema = self.schema.clone();
        let whole =
            |record: Record| schema.clone().filled_from(record.followed_by(details.clone()));
        self.write_several(about.records(counts).into_iter().map(whole), text)
    }
}
