//! The jobs file. Its text waits in a temporary file, and memory holds a few numbers for each job.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use super::command::{Command, Job};
use super::record;
use crate::error::refuse;
use crate::input::{Input, Line};
use crate::{Error, Result};

/// The characters that a line may hold.
const LONGEST_LINE: usize = 1 << 16;

struct Entry {
    /// 128 bits of a randomly keyed hash of the command.
    key: [u64; 2],
    text_hash: u64,
    line: u64,
    repeat: u64,
}

pub struct Jobs {
    entries: Vec<Entry>,
    /// The indices of the entries, by key and then by line.
    by_key: Vec<usize>,
    /// A line for each entry.
    texts: File,
    hasher: RandomState,
}

impl Jobs {
    pub fn read(mut input: Input) -> Result<Self> {
        let (texts, hasher) = (tempfile::tempfile().map_err(spool_error)?, RandomState::new());
        let (mut entries, mut spool) = (Vec::new(), BufWriter::new(&texts));
        while let Some(Line { number: line, text }) = input.next().transpose()? {
            if text.contains('\0') || text.chars().count() > LONGEST_LINE {
                let fault = format!(
                    "this is not text with at most {LONGEST_LINE} characters a line; JOBS holds \
                     one everyway command a line, in UTF-8 or in UTF-16 with a byte order mark"
                );
                return Err(input.error(line, fault));
            }
            if text.starts_with(record::START) {
                let fault = "this file holds results; name JOBS first and RESULTS second";
                return Err(input.error(line, fault));
            }
            let text = text.trim();
            if !text.is_empty() && !text.starts_with('#') {
                let (key, text_hash) = (key(&hasher, text), hasher.hash_one(text));
                entries.push(Entry { key, text_hash, line, repeat: 1 });
                writeln!(spool, "{text}").map_err(spool_error)?;
            }
        }
        spool.into_inner().map_err(|error| spool_error(error.into_error()))?;
        if entries.is_empty() {
            refuse!("{} holds no jobs; write one everyway command a line", input.name());
        }
        let mut by_key = Vec::from_iter(0..entries.len());
        by_key.sort_unstable_by_key(|&index| (entries[index].key, index));
        for pair in by_key.windows(2) {
            if entries[pair[0]].key == entries[pair[1]].key {
                entries[pair[1]].repeat = entries[pair[0]].repeat + 1;
            }
        }
        Ok(Self { entries, by_key, texts, hasher })
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The index of the job with this command, however it is spelt.
    pub fn find(&self, text: &str, repeat: u64) -> Option<usize> {
        let wanted = (key(&self.hasher, text), repeat);
        let of = |&index: &usize| (self.entries[index].key, self.entries[index].repeat);
        self.by_key.binary_search_by_key(&wanted, of).ok().map(|place| self.by_key[place])
    }

    /// Whether a job has just this line number and spelling.
    pub fn is_at(&self, index: usize, line: u64, text: &str) -> bool {
        let entry = &self.entries[index];
        (entry.line, entry.text_hash) == (line, self.hasher.hash_one(text))
    }

    /// Every job. A call ends the use of any earlier iterator.
    pub fn in_order(&self) -> Result<impl Iterator<Item = Result<Job>>> {
        (&self.texts).rewind().map_err(spool_error)?;
        let texts = BufReader::new(&self.texts).lines();
        Ok(self.entries.iter().zip(texts).enumerate().map(|(index, (entry, text))| {
            let text = text.map_err(spool_error)?;
            Ok(Job { index, line: entry.line, text, repeat: entry.repeat })
        }))
    }
}

/// A line that is no command is known by its text.
fn key(hasher: &RandomState, text: &str) -> [u64; 2] {
    let identity = Command::parse(text).map_err(|_| text);
    [0_u8, 1].map(|half| hasher.hash_one((half, &identity)))
}

fn spool_error(source: io::Error) -> Error {
    Error::file("keep the jobs in", &std::env::temp_dir(), source)
}
