//! The line of JSON that tells a program why the command failed.

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::status::{Status, note};
use crate::batch::ERRORS_VARIABLE;

/// Whether the line was asked for, and is not yet written.
static IS_OWED: AtomicBool = AtomicBool::new(false);

/// Looks at the bare words, since a command line that clap refuses has no parsed `--format`.
pub fn prepare(words: &[OsString]) {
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
