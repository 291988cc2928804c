//! Lines of text from a file or standard input, however they were saved.
//!
//! Every text input goes through [`Input`]. It reads UTF-8, and UTF-16 after a byte order mark. It takes
//! LF, CRLF and CR as line endings, and drops the Ctrl-Z that ends a DOS file. A non-breaking space
//! becomes a space. A byte that is no text becomes U+FFFD, which is harmless in a comment and is
//! refused, with its line, by whoever parses the rest.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) use crate::words::quoted;
use crate::{Error, Result};

pub(crate) mod solutions;
pub(crate) mod square;
pub(crate) mod table;
#[cfg(test)]
mod tests;

/// Bytes that a line may hold in UTF-8, unless [`Input::longest_line`] says otherwise.
/// The cap keeps a file that is no text from filling the memory.
const LONGEST_LINE: usize = 1 << 24;

/// The last has no width, and is what begins the second of two files that were joined.
const NON_BREAKING_SPACES: [char; 4] = ['\u{A0}', '\u{2007}', '\u{202F}', '\u{FEFF}'];

/// The most lines of [`Input::whole`].
const MOST_LINES: usize = 1 << 20;

/// A line, without its ending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Counts from 1, blank lines included.
    pub number: u64,
    pub text: String,
}

/// An iterator over lines, which after the first three bytes waits for no more than the line that it returns.
///
/// A line that is too long or holds a NUL is an [`Error::Invalid`], and a failed read an [`Error::Io`].
/// Either is the end, since what follows is no text.
pub struct Input {
    name: String,
    reader: BufReader<Box<dyn Read + Send>>,
    longest_line: usize,
    lines_read: u64,
    /// What [`Input::unfold`] has read in vain.
    ahead: VecDeque<Result<Line>>,
    /// Whether the last line ended in CR. An LF after it belongs to that line, which did not wait.
    is_after_return: bool,
    is_over: bool,
}

impl Input {
    /// The file at `path`, or standard input if there is no path or it is `-`.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self::new("standard input", io::stdin()));
        };
        let name = path.display().to_string();
        let refusal = |cause: &dyn Display| {
            Error::Invalid(format!(
                "cannot read {name}: {cause}; name a file, or - for standard input"
            ))
        };
        if path.is_dir() {
            return Err(refusal(&"it is a directory"));
        }
        let file = File::open(path).map_err(|error| refusal(&error))?;
        Ok(Self::new(name, file))
    }

    /// Lines from any source, which messages call `name`.
    pub fn new(name: impl Into<String>, source: impl Read + Send + 'static) -> Self {
        let source: Box<dyn Read + Send> = Box::new(source);
        let text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self {
            name: name.into(),
            reader: BufReader::with_capacity(1 << 16, Box::new(text)),
            longest_line: LONGEST_LINE,
            lines_read: 0,
            ahead: VecDeque::new(),
            is_after_return: false,
            is_over: false,
        }
    }

    /// The lines of a text that is at hand.
    pub fn of_text(text: &str) -> Self {
        Self::new("the text", io::Cursor::new(text.to_string())).longest_line(text.len())
    }

    /// Allows lines of this many bytes, if that is more than the usual 16 MiB.
    pub fn longest_line(self, bytes: usize) -> Self {
        Self { longest_line: bytes.max(LONGEST_LINE), ..self }
    }

    /// The path, or "standard input".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of the last line that was read.
    pub fn lines_read(&self) -> u64 {
        self.lines_read
    }

    /// Whether more than line endings has been read ahead. If not, the next line may be long in coming.
    pub fn has_text_at_hand(&self) -> bool {
        !self.ahead.is_empty() || self.reader.buffer().iter().any(|byte| !b"\r\n".contains(byte))
    }

    /// An [`Error::Invalid`] that reads "NAME, line N: `fault`".
    pub fn error(&self, line: u64, fault: impl Display) -> Error {
        Error::Invalid(format!("{}, line {line}: {fault}", self.name))
    }

    /// The same error, with its place if it is one of the input.
    pub fn placed(&self, line: u64, error: Error) -> Error {
        if let Error::Invalid(fault) = error { self.error(line, fault) } else { error }
    }

    /// Adds to a line that opens a list the rest of it, if that is a cell a line, as in indented JSON.
    fn unfold(&mut self, line: &mut Line) {
        let is_cell =
            |it: &str| it.parse::<f64>().is_ok() || it.len() < 6 && it.ends_with(['"', 'l']);
        let is_item = |text: &str| is_cell(text.trim().trim_end_matches(','));
        for at in 0..MOST_LINES >> 4 {
            let next = (at == self.ahead.len()).then(|| self.read());
            self.ahead.extend(next.flatten());
            match self.ahead.get(at) {
                Some(Ok(next)) if is_item(&next.text) => {}
                Some(Ok(next)) if at > 0 && next.text.trim_start().starts_with(']') => {
                    let rest = self.ahead.drain(..=at).flatten();
                    return rest.for_each(|next| line.text += next.text.trim());
                }
                _ => return,
            }
        }
    }

    fn read(&mut self) -> Option<Result<Line>> {
        self.next_line().inspect_err(|_| self.is_over = true).transpose()
    }

    /// All the lines, which together may be as long as one.
    pub fn whole(&mut self) -> Result<Vec<Line>> {
        let (mut lines, mut bytes, most) = (Vec::new(), 0, self.longest_line);
        while let Some(line) = self.next().transpose()? {
            bytes += line.text.len();
            if bytes > most || lines.len() == MOST_LINES {
                let fault = format!(
                    "the input is longer than {most} bytes or {MOST_LINES} lines; is this the right file?"
                );
                return Err(self.error(line.number, fault));
            }
            lines.push(line);
        }
        Ok(lines)
    }

    /// The bytes up to the next line ending or the end, or else more than a line may hold.
    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while !self.is_over && bytes.len() <= self.longest_line {
            let at_hand = match self.reader.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                at_hand => at_hand?,
            };
            self.is_over = at_hand.is_empty();
            if std::mem::take(&mut self.is_after_return) && at_hand.starts_with(b"\n") {
                self.reader.consume(1);
            } else if let Some(length) = memchr::memchr2(b'\n', b'\r', at_hand) {
                bytes.extend_from_slice(&at_hand[..length]);
                self.is_after_return = at_hand[length] == b'\r';
                self.reader.consume(length + 1);
                break;
            } else {
                let length = at_hand.len();
                bytes.extend_from_slice(at_hand);
                self.reader.consume(length);
            }
        }
        Ok(bytes)
    }

    fn next_line(&mut self) -> Result<Option<Line>> {
        let bytes = self.read_line().map_err(|e| Error::io(format!("read {}", self.name), e))?;
        let (number, most) = (self.lines_read + 1, self.longest_line);
        let fault = if bytes.len() > most {
            format!(
                "the line is longer than {most} bytes, so reading stops here; is this the right file?"
            )
        } else if bytes.contains(&0) {
            "the line holds a NUL, as UTF-16 without a byte order mark does, so reading stops here; \
             save the file as UTF-8"
                .into()
        } else {
            let text = String::from_utf8(bytes)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
            let text = tidied(text);
            if self.is_over && text.is_empty() {
                return Ok(None);
            }
            self.lines_read = number;
            return Ok(Some(Line { number, text }));
        };
        self.lines_read = number;
        Err(self.error(number, fault))
    }
}

impl Iterator for Input {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        let mut next = self.ahead.pop_front().or_else(|| self.read());
        if let Some(Ok(line)) = &mut next
            && line.text.ends_with('[')
        {
            self.unfold(line);
        }
        next
    }
}

/// Drops a Ctrl-Z, from any line since files may have been joined, and makes all spaces plain.
fn tidied(text: String) -> String {
    let trimmed = text.trim_matches('\u{1A}');
    if trimmed.len() == text.len() && text.is_ascii() {
        return text;
    }
    trimmed.replace(NON_BREAKING_SPACES, " ")
}
