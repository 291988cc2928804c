//! Exit statuses, and words for standard error.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::batch::ERRORS_VARIABLE;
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
    tell(kind, message);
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

/// Whether the line of JSON that tells a program why the command failed was asked for, and is not yet written.
static IS_OWED: AtomicBool = AtomicBool::new(false);

/// Looks at the bare words, since a command line that clap refuses has no parsed `--format`.
pub fn note_request_for_json(words: &[OsString]) {
    let words = &words[..words.iter().position(|word| word == "--").unwrap_or(words.len())];
    let is_asked = words.iter().any(|word| word.eq_ignore_ascii_case("--format=json"))
        || words.windows(2).any(|two| two[0] == "--format" && two[1].eq_ignore_ascii_case("json"))
        || std::env::var_os(ERRORS_VARIABLE).is_some_and(|format| format == "json");
    IS_OWED.store(is_asked, SeqCst);
}

/// Whether the caller is to write the line. It is true at most once, and does not allocate.
pub fn claim_failure_line() -> bool {
    IS_OWED.swap(false, SeqCst)
}

/// Writes the line, if it is owed.
pub fn tell(kind: &str, message: &str) {
    if claim_failure_line() {
        note(serde_json::json!({ "kind": kind, "message": message }));
    }
}

/// Writes the line for a command that named its faults as it went, and ended without an error.
pub fn tell_status(status: Status) {
    if status == Status::BadInput {
        tell("bad_input", "some of the input was refused; the output names each place");
    }
}
