//! One line of a results file.

use std::io::{self, BufRead, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::{Map, Value};

use super::command::Job;
use super::inputs::Digest;

/// How every record begins.
pub const START: &str = "{\"line\":";

/// Two streams of a mebibyte fit, even with every byte escaped.
const LONGEST_RECORD: u64 = 1 << 24;

/// A JSON object that has at least `line`, `command`, `repeat` and `status`.
#[derive(Clone, Debug, PartialEq)]
pub struct Record(Map<String, Value>);

impl Record {
    pub fn new(job: &Job, status: &str) -> Self {
        Self(Map::new()).moved_to(job).with("repeat", job.repeat).with("status", status)
    }

    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    pub fn with_inputs(self, digest: Option<Digest>) -> Self {
        digest.into_iter().fold(self, |record, digest| record.with("inputs", digest.to_text()))
    }

    /// The record with the line number and the spelling of `job`.
    pub fn moved_to(self, job: &Job) -> Self {
        self.with("line", job.line).with("command", &*job.text)
    }

    pub fn line(&self) -> u64 {
        self.0["line"].as_u64().unwrap_or_default()
    }

    pub fn command(&self) -> &str {
        self.0["command"].as_str().unwrap_or_default()
    }

    pub fn repeat(&self) -> u64 {
        self.0["repeat"].as_u64().unwrap_or_default()
    }

    pub fn status(&self) -> &str {
        self.0["status"].as_str().unwrap_or_default()
    }

    pub fn seconds(&self) -> f64 {
        self.0.get("seconds").and_then(Value::as_f64).unwrap_or_default()
    }

    /// Whether the job failed for a reason that may pass: a checkpoint in use, a full disk.
    pub fn is_mishap(&self) -> bool {
        self.0.get("kind").is_some_and(|kind| kind == "io")
    }

    pub fn inputs(&self) -> Option<Digest> {
        self.0.get("inputs").and_then(Value::as_str).map(Digest::parse)
    }

    /// The record and its line ending.
    pub fn encode(&self) -> String {
        format!("{}\n", Value::Object(self.0.clone()))
    }
}

/// What a line of a results file holds.
#[derive(Debug, PartialEq)]
pub enum Entry {
    Record(Record),
    Blank,
    /// The start of a record, at the end of the file.
    Torn,
    /// Something that a batch did not write.
    Foreign,
}

/// The entry that starts at byte `place` and its text, or `None` at the end of the file.
pub fn read(reader: &mut impl BufRead, place: u64) -> io::Result<Option<(Entry, Vec<u8>)>> {
    let mut text = Vec::new();
    if reader.by_ref().take(LONGEST_RECORD).read_until(b'\n', &mut text)? == 0 {
        return Ok(None);
    }
    // An editor may have added a byte order mark. Records are appended in UTF-8, so no other encoding is read.
    let mut json = Vec::with_capacity(text.len());
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.bom_sniffing(false).strip_bom(true).build(&text[..]).read_to_end(&mut json)?;
    let is_last = !text.ends_with(b"\n") && (text.len() as u64) < LONGEST_RECORD;
    let entry = match serde_json::from_slice(&json) {
        Ok(fields) if is_record(&fields) => Entry::Record(Record(fields)),
        _ if json.trim_ascii().is_empty() => Entry::Blank,
        Err(_) if is_last && is_torn(&text, place) => Entry::Torn,
        _ => Entry::Foreign,
    };
    Ok(Some((entry, text)))
}

fn is_record(fields: &Map<String, Value>) -> bool {
    let has = |name, test: fn(&Value) -> bool| fields.get(name).is_some_and(test);
    has("line", Value::is_u64)
        && has("command", Value::is_string)
        && has("repeat", |repeat| repeat.as_i64() > Some(0))
        && has("status", Value::is_string)
}

/// A kill tears a record, and a power cut may leave zeros for the rest of it. A file of nothing but
/// zeros may be anyone's.
fn is_torn(text: &[u8], place: u64) -> bool {
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let begins_well = text.iter().zip(START.bytes()).all(|(&found, wanted)| found == wanted);
    let is_cut = match serde_json::from_slice(text) {
        Ok(fields) => is_record(&fields),
        Err(error) => error.is_eof(),
    };
    begins_well && is_cut && (place > 0 || !text.is_empty())
}
