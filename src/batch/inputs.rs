//! What a job reads, as a digest that tells a later run whether the job's record still holds.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use twox_hash::XxHash3_64;

use super::expand::Expanded;

/// Picks from a job's arguments the files that it only reads.
pub type Picker = Box<dyn FnMut(&[OsString]) -> Vec<PathBuf>>;

/// What a record says of its job's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digest {
    /// Of their names and contents. Records keep it, so how it is computed must not change.
    Known(u64),
    /// One is a pipe or a device, which cannot be read twice, or it changed at an unknown time.
    Unknown,
}

impl Digest {
    pub fn parse(text: &str) -> Self {
        u64::from_str_radix(text, 16).map_or(Self::Unknown, Self::Known)
    }

    pub fn to_text(self) -> String {
        match self {
            Self::Known(digest) => format!("{digest:016x}"),
            Self::Unknown => "unknown".into(),
        }
    }
}

/// The files that a job reads. They need not exist.
#[derive(Default)]
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    pub fn of(job: &Expanded, picker: &mut Picker) -> Self {
        // To the job these mean its own standard input, and not that of the batch.
        let standard_input = ["-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"].map(Path::new);
        let mut files = picker(&job.arguments);
        files.retain(|file| !standard_input.contains(&file.as_path()));
        files.extend(job.source.clone());
        files.retain(|file| file != Path::new("/dev/null"));
        Self(files)
    }

    /// `None` if the job names no file.
    pub fn digest(&self) -> Option<Digest> {
        if self.0.is_empty() {
            return None;
        }
        if self.0.iter().any(|file| is_stream(file)) {
            return Some(Digest::Unknown);
        }
        let mut all = XxHash3_64::new();
        for file in &self.0 {
            let contents = digest_of(file).map(|digest| digest.to_le_bytes().to_vec());
            all.write(file.as_os_str().as_encoded_bytes());
            all.write(&[0]);
            all.write(&contents.unwrap_or_default());
        }
        Some(Digest::Known(all.finish()))
    }

    /// Whether a record that says `recorded` is of other inputs than these.
    pub fn differ_from(&self, recorded: Option<Digest>) -> bool {
        match recorded {
            None => self.last_change().is_some(),
            Some(Digest::Unknown) => true,
            known => known != self.digest(),
        }
    }

    /// When one of them was last written or replaced. `None` if none exists.
    pub fn last_change(&self) -> Option<SystemTime> {
        self.0.iter().filter_map(|file| changed_at(&fs::metadata(file).ok()?)).max()
    }
}

/// Whether the path leads to a pipe, a device or a socket.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|facts| !facts.is_file() && !facts.is_dir())
}

fn digest_of(file: &Path) -> io::Result<u64> {
    let (mut reader, mut digest) = (BufReader::new(File::open(file)?), XxHash3_64::new());
    while !reader.fill_buf()?.is_empty() {
        digest.write(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    Ok(digest.finish())
}

/// Unlike the time of modification, this moves on when an older file is put in its place.
#[cfg(unix)]
fn changed_at(facts: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanoseconds) = (facts.ctime().try_into(), facts.ctime_nsec().try_into());
    SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds.ok()?, nanoseconds.ok()?))
}

#[cfg(not(unix))]
fn changed_at(facts: &Metadata) -> Option<SystemTime> {
    facts.modified().ok()
}
