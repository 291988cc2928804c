//! Exit statuses, and words for standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use crate::{Error, Result};

/// How the command ends. Of several outcomes, the highest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// There is no solution, or a check failed.
    Negative = 1,
    BadInput = 2,
    Unfinished = 3,
}

impl Status {
    /// This verdict, given how printing it went: a reader that has left does not change it.
    pub fn despite(self, printed: Result<()>) -> Result<Self> {
        match printed {
            Err(error) if !is_reader_gone(&error) => Err(error),
            _ => Ok(self),
        }
    }

    /// The same for the worst verdict so far of a check, which has not passed if it is cut short.
    pub fn unless_cut_short(self, ended: Result<()>) -> Result<Self> {
        match ended {
            Err(error) if self == Self::Done && is_reader_gone(&error) => {
                fail("io", "the reader of the output left before the verdict was known");
                Ok(Self::Unfinished)
            }
            ended => self.despite(ended),
        }
    }
}

fn is_reader_gone(error: &Error) -> bool {
    matches!(error, Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe)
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

/// Says why the command ends: to the user, and to a program that asked for JSON.
pub fn fail(kind: &str, message: &str) {
    note(format_args!("error: {message}"));
    super::failure::tell(kind, message);
}

/// Tells the user of an error, and returns the status that it calls for.
pub fn report(error: &Error) -> Status {
    let (status, remedy) = match error {
        // The reader has all that it wants.
        _ if is_reader_gone(error) => return Status::Done,
        Error::Invalid(_) => (Status::BadInput, ""),
        Error::Cancelled => (Status::Unfinished, ""),
        Error::TimeLimit(_) => (Status::Unfinished, "; raise --time-limit"),
        Error::Memory { .. } => (Status::Unfinished, "; raise --memory"),
        Error::Inconsistent(_) => (Status::Unfinished, "; run `everyway selftest`"),
        Error::OutOfReach(_) | Error::Overflow | Error::Io { .. } => (Status::Unfinished, ""),
    };
    fail(error.kind(), &format!("{error}{remedy}"));
    status
}
