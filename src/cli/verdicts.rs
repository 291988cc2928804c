//! What `check` prints for each solution, and the status that it ends with.

use super::record::{Format, Record, RecordWriter};
use super::status::{Status, note};
use crate::input::solutions::Fault;
use crate::{Error, Result};

pub struct Verdicts {
    writer: RecordWriter,
    /// The name of the input, unless faults name their own place.
    source: Option<String>,
    worst: Option<Status>,
}

impl Verdicts {
    pub fn new(format: Format, source: Option<&str>) -> Self {
        Self { writer: RecordWriter::new(format), source: source.map(Into::into), worst: None }
    }

    /// Prints the verdict on the solution that starts on `line`, after the fields of `puzzle`.
    pub fn print(&mut self, puzzle: Record, line: u64, fault: Option<Fault>) -> Result<()> {
        let place = self.source.as_ref().map(|_| format!("line {line}: ")).unwrap_or_default();
        let (status, text, reason, error) = match fault {
            None => (Status::Done, "valid".into(), None, None),
            Some(Fault::Wrong(reason)) => {
                (Status::Negative, format!("invalid: {place}{reason}"), Some(reason), None)
            }
            Some(Fault::Unreadable(error)) => {
                let source = self.source.as_ref().map(|name| format!("{name}, "));
                note(format_args!("error: {}{place}{error}", source.unwrap_or_default()));
                (Status::BadInput, "error".into(), None, Some(error))
            }
        };
        self.worst = self.worst.max(Some(status));
        let record = puzzle
            .with("line", line)
            .with_optional("valid", error.is_none().then_some(reason.is_none()))
            .with_optional("reason", reason)
            .with_optional("error", error);
        self.writer.write(&record, text)
    }

    /// The status, given how the reading `ended`. `nothing` is the error for an input without solutions.
    pub fn status(self, ended: Result<()>, nothing: Error) -> Result<Status> {
        match self.worst {
            Some(worst) => worst.unless_cut_short(ended),
            None => ended.and(Err(nothing)),
        }
    }
}
