//! Exit statuses, and words for standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use crate::Error;

/// How the command ends. Of several outcomes, the highest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// There is no solution, or a check failed.
    Negative = 1,
    BadInput = 2,
    Unfinished = 3,
    Interrupted = 130,
    Terminated = 143,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Writes a line to standard error. If that fails, there is nobody left to tell.
pub fn note(line: impl Display) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Tells the user of an error, and returns the status that it calls for. `signal` is the status of a
/// signal that came, if one did.
pub fn report(error: &Error, signal: Option<Status>) -> Status {
    let (status, remedy) = match error {
        // The reader has all that it wants.
        Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe => return Status::Done,
        Error::Invalid(_) => (Status::BadInput, ""),
        Error::Cancelled => (signal.unwrap_or(Status::Unfinished), ""),
        Error::TimeLimit(_) => (Status::Unfinished, "; raise --time-limit"),
        Error::Memory { .. } => (Status::Unfinished, "; raise --memory"),
        Error::Inconsistent(_) => (Status::Unfinished, "; run `everyway selftest`"),
        Error::OutOfReach(_) | Error::Overflow | Error::Io { .. } => (Status::Unfinished, ""),
    };
    note(format_args!("error: {error}{remedy}"));
    status
}
