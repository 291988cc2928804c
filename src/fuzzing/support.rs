//! What the checks of all parsers share.

use std::fmt::Debug;
use std::io::Cursor;

use crate::input::Input;
use crate::{Error, Result};

pub fn input(bytes: impl AsRef<[u8]>) -> Input {
    Input::new("file", Cursor::new(bytes.as_ref().to_vec()))
}

pub fn joined(items: impl IntoIterator<Item = String>, joint: &str) -> String {
    Vec::from_iter(items).join(joint)
}

#[track_caller]
pub fn assert_line(line: u64, bytes: &[u8]) {
    assert!((1..=input(bytes).count() as u64 + 2).contains(&line), "there is no line {line}");
}

/// A message must be short, and must not drive the terminal.
#[track_caller]
pub fn assert_showable(message: &str) {
    assert!(message.len() < 1000 && !message.contains(char::is_control), "{message:?}");
}

/// The value, or `None` after checking that the error is a refusal that names its place.
#[track_caller]
pub fn accepted<T: Debug>(result: Result<T>, bytes: &[u8]) -> Option<T> {
    let Err(Error::Invalid(message)) = result else { return Some(result.unwrap()) };
    assert_showable(&message);
    match message.strip_prefix("file, line ").and_then(|rest| rest.split_once(':')) {
        Some((line, _)) => assert_line(line.parse().unwrap(), bytes),
        None => assert!(["holds no", "names no"].iter().any(|m| message.contains(m)), "{message}"),
    }
    None
}
