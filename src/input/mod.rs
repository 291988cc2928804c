//! Lines of text from a file or standard input, however they were saved.
//!
//! Every text input goes through [`Input`]. It reads UTF-8 and UTF-16, takes LF, CRLF and CR as line
//! endings, and drops byte order marks and the Ctrl-Z that ends a DOS file. A non-breaking space
//! becomes a space. A byte that is no text becomes U+FFFD, which is harmless in a comment and is
//! refused, with its line, by whoever parses the rest.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::path::Path;

use crate::{Error, Result};

pub(crate) mod grid;
pub(crate) mod solutions;
pub(crate) mod square;
#[cfg(test)]
mod tests;

/// Bytes that a line may hold (in UTF-16, code units), unless [`Input::longest_line`] says otherwise.
/// The cap keeps a file that is no text from filling the memory.
const LONGEST_LINE: usize = 1 << 24;

/// The most lines of [`Input::whole`].
const MOST_LINES: usize = 1 << 20;

/// A line, without its ending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    /// Counts from 1, blank lines included.
    pub number: u64,
    pub text: String,
}

/// An iterator over lines, which never waits for more input than the line that it returns.
///
/// A line that is too long is an [`Error::Invalid`], and a failed read an [`Error::Io`]. Either is the
/// end, since such a line may have none.
pub(crate) struct Input {
    name: String,
    reader: BufReader<Box<dyn Read + Send>>,
    /// Unknown until the first line is asked for.
    encoding: Option<Encoding>,
    longest_line: usize,
    lines_read: u64,
    position: Position,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    /// Holds the function that puts two bytes together.
    Utf16(fn([u8; 2]) -> u16),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    LineStart,
    /// An LF here belongs to the line before, which did not wait for it.
    AfterReturn,
    InLongLine,
    End,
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
        Self {
            name: name.into(),
            reader: BufReader::with_capacity(1 << 16, Box::new(source)),
            encoding: None,
            longest_line: LONGEST_LINE,
            lines_read: 0,
            position: Position::LineStart,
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
        self.reader.buffer().iter().any(|byte| !matches!(byte, b'\n' | b'\r' | 0))
    }

    /// An [`Error::Invalid`] that reads "NAME, line N: `fault`".
    pub fn error(&self, line: u64, fault: impl Display) -> Error {
        Error::Invalid(format!("{}, line {line}: {fault}", self.name))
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

    /// The bytes at hand, after waiting for at least one. None are left at the end.
    fn fill(&mut self) -> io::Result<&[u8]> {
        loop {
            match self.reader.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
                Ok(_) => return Ok(self.reader.buffer()),
            }
        }
    }

    fn byte(&mut self) -> io::Result<Option<u8>> {
        let byte = self.fill()?.first().copied();
        self.reader.consume(usize::from(byte.is_some()));
        Ok(byte)
    }

    /// Tells UTF-16 by its byte order mark, or by the zero byte in its first letter.
    fn detect(&mut self) -> io::Result<Encoding> {
        let head: Vec<u8> = match *self.fill()? {
            [] => {
                self.position = Position::End;
                Vec::new()
            }
            [first, second, ..] => vec![first, second],
            [b'\n' | b'\r'] => Vec::new(),
            [first] => {
                self.reader.consume(1);
                let head = std::iter::once(first).chain(self.fill()?.first().copied()).collect();
                let rest =
                    std::mem::replace(&mut self.reader, BufReader::new(Box::new(io::empty())));
                self.reader = BufReader::new(Box::new(Cursor::new([first]).chain(rest)));
                head
            }
        };
        Ok(match head[..] {
            [0xFF, 0xFE] | [1..=0x7F, 0] => Encoding::Utf16(u16::from_le_bytes),
            [0xFE, 0xFF] | [0, 1..=0x7F] => Encoding::Utf16(u16::from_be_bytes),
            _ => Encoding::Utf8,
        })
    }

    /// The text up to the next line ending, and the position after it.
    fn segment(&mut self) -> io::Result<(String, Position)> {
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => self.detect()?,
        };
        self.encoding = Some(encoding);
        match encoding {
            _ if self.position == Position::End => Ok((String::new(), Position::End)),
            Encoding::Utf8 => self.utf8_segment(),
            Encoding::Utf16(join) => self.utf16_segment(join),
        }
    }

    fn utf8_segment(&mut self) -> io::Result<(String, Position)> {
        let mut bytes = Vec::new();
        let position = loop {
            let at_hand = self.fill()?;
            if at_hand.is_empty() {
                break Position::End;
            }
            let length = at_hand.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let ending = length.map(|length| at_hand[length]);
            let length = length.unwrap_or(at_hand.len());
            bytes.extend_from_slice(&at_hand[..length]);
            self.reader.consume(length);
            if bytes.len() > self.longest_line {
                return Ok((String::new(), Position::InLongLine));
            }
            if let Some(ending) = ending {
                self.reader.consume(1);
                break if ending == b'\r' { Position::AfterReturn } else { Position::LineStart };
            }
        };
        Ok((String::from_utf8(bytes).unwrap_or_else(|error| repaired(error.as_bytes())), position))
    }

    fn utf16_segment(&mut self, join: fn([u8; 2]) -> u16) -> io::Result<(String, Position)> {
        let mut units = Vec::new();
        let position = loop {
            let Some(first) = self.byte()? else { break Position::End };
            let Some(second) = self.byte()? else {
                // Half a letter is damage, unless a tool that knows only bytes ended the file.
                units.extend((!matches!(first, b'\n' | 0x1A)).then_some(0xFFFD));
                break Position::End;
            };
            match join([first, second]) {
                0x0A => break Position::LineStart,
                0x0D => break Position::AfterReturn,
                _ if units.len() == self.longest_line => {
                    return Ok((String::new(), Position::InLongLine));
                }
                unit => units.push(unit),
            }
        };
        Ok((String::from_utf16_lossy(&units), position))
    }
}

impl Iterator for Input {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        while self.position != Position::End {
            let before = self.position;
            let text;
            (text, self.position) = match self.segment() {
                Ok(segment) => segment,
                Err(error) => {
                    self.position = Position::End;
                    return Some(Err(Error::io(format!("read {}", self.name), error)));
                }
            };
            let positions = (before, self.position);
            if positions == (Position::AfterReturn, Position::LineStart) && text.is_empty() {
                continue;
            }
            let text = tidied(text);
            if self.position == Position::End && text.is_empty() {
                break;
            }
            self.lines_read += 1;
            let number = self.lines_read;
            if self.position == Position::InLongLine {
                self.position = Position::End;
                let most = self.longest_line;
                let fault = format!(
                    "the line is longer than {most} bytes, so reading stops here; is this the right file?"
                );
                return Some(Err(self.error(number, fault)));
            }
            return Some(Ok(Line { number, text }));
        }
        None
    }
}

/// Text from bytes that are not all UTF-8.
fn repaired(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        match chunk.invalid() {
            [] => {}
            // The non-breaking space of Latin-1.
            [0xA0] => text.push(' '),
            _ => text.push(char::REPLACEMENT_CHARACTER),
        }
    }
    text
}

/// Drops the marks at a file's two ends, from any line since files may have been joined.
fn tidied(text: String) -> String {
    let trimmed = text.trim_matches(['\u{FEFF}', '\u{1A}']);
    if trimmed.len() == text.len() && text.is_ascii() {
        return text;
    }
    trimmed.replace(['\u{A0}', '\u{2007}', '\u{202F}'], " ")
}

/// A word of the input as a message shows it: in quotes, short, and with no control characters.
pub(crate) fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(24).collect();
    let rest = if shown.len() < word.len() { "..." } else { "" };
    format!("`{}{rest}`", shown.escape_debug())
}

pub(crate) struct Readers;
