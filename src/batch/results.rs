//! The results file.
//!
//! A record is appended as soon as its job ends, and the last record of a job stands. So a run can be
//! killed at any moment. Only at its end is the file put in order, if it is not, by an atomic rename.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;

use super::inputs::{Digest, Inputs};
use super::jobs::Jobs;
use super::record::{self, Entry, Record};
use crate::error::refuse;
use crate::{Error, Result};

/// A quicker job is cheaper to run again after a power cut than to sync.
const SYNC_SECONDS: f64 = 0.1;

/// The record that stands for a job.
#[derive(Clone, Copy)]
struct Standing {
    /// Its first byte in the file.
    place: u64,
    /// An index into [`Results::status_names`].
    status: u32,
    is_mishap: bool,
    inputs: Option<Digest>,
}

pub struct Results {
    pub path: PathBuf,
    file: File,
    /// When the file was last written, before this run.
    written: SystemTime,
    /// For each job.
    standing: Vec<Option<Standing>>,
    status_names: Vec<String>,
    /// The records that were replaced or have no job.
    spare: u64,
    /// The job of the last record.
    last: Option<usize>,
    is_in_order: bool,
}

impl Results {
    /// Locks and reads the file, which need not exist, and drops a torn last record.
    pub fn open(path: &Path, jobs: &Jobs) -> Result<Self> {
        let failed = |error| Error::file("write", path, error);
        let file = open_alone(path)?;
        let mut results = Self {
            path: path.into(),
            written: file.metadata().and_then(|facts| facts.modified()).map_err(failed)?,
            file,
            standing: vec![None; jobs.count()],
            status_names: vec!["ok".into()],
            spare: 0,
            last: None,
            is_in_order: true,
        };
        let file = results.file.try_clone().map_err(failed)?;
        let torn = scan(path, &file, |record, place, _| {
            results.enter(jobs, record, place);
            Ok(())
        })?;
        torn.map_or_else(|| end_line(&file), |place| file.set_len(place)).map_err(failed)?;
        if results.spare > 0 {
            results.require_own_archive()?;
        }
        Ok(results)
    }

    /// Where records go that no longer stand.
    pub fn archive(&self) -> PathBuf {
        self.path.with_added_extension("old")
    }

    /// Fails if the archive's name is that of some other file.
    pub fn require_own_archive(&self) -> Result<()> {
        let path = self.archive();
        let first = || record::read(&mut BufReader::new(File::open(&path)?), 0);
        let is_ours = !path.exists()
            || path.is_file()
                && matches!(
                    first().map_err(|error| Error::file("write", &path, error))?,
                    None | Some((Entry::Record(_) | Entry::Torn, _))
                );
        if !is_ours {
            refuse!(
                "{} is where replaced records go, but it holds something else; move it, or name \
                 another file for the results",
                path.display()
            );
        }
        Ok(())
    }

    /// Makes the record at `place` that of its job, if it has one.
    fn enter(&mut self, jobs: &Jobs, record: &Record, place: u64) {
        let index = jobs.find(record.command(), record.repeat());
        self.is_in_order &= index > self.last
            && index.is_some_and(|index| jobs.is_at(index, record.line(), record.command()));
        self.last = index;
        let Some(index) = index else {
            self.spare += 1;
            return;
        };
        let known = self.status_names.iter().position(|name| name == record.status());
        let status = known.unwrap_or_else(|| {
            self.status_names.push(record.status().into());
            self.status_names.len() - 1
        }) as u32;
        let standing =
            Standing { place, status, is_mishap: record.is_mishap(), inputs: record.inputs() };
        self.spare += u64::from(self.standing[index].replace(standing).is_some());
    }

    pub fn has_record(&self, index: usize) -> bool {
        self.standing[index].is_some()
    }

    /// Whether a job with these inputs is still to run.
    pub fn is_due(&self, index: usize, inputs: &Inputs, retry: bool) -> bool {
        self.standing[index].is_none_or(|record| {
            record.is_mishap || retry && record.status != 0 || inputs.differ_from(record.inputs)
        })
    }

    /// Whether a job has a record that says nothing of any inputs.
    pub fn lacks_digest(&self, index: usize) -> bool {
        self.standing[index].is_some_and(|record| record.inputs.is_none())
    }

    /// Gives such a record a digest if its job has inputs, as in a file from before there were digests.
    /// They are taken to be those that the job read, unless they are newer than the file.
    /// Returns whether there is a digest for [`Results::put_in_order`] to write.
    pub fn add_digest(&mut self, index: usize, inputs: &Inputs) -> bool {
        let (Some(record), Some(changed)) = (&mut self.standing[index], inputs.last_change())
        else {
            return false;
        };
        record.inputs =
            if changed > self.written { Some(Digest::Unknown) } else { inputs.digest() };
        self.is_in_order = false;
        true
    }

    pub fn append(&mut self, jobs: &Jobs, record: &Record) -> Result<()> {
        let write = |mut file: &File| {
            let text = record.encode();
            file.write_all(text.as_bytes())?;
            if record.seconds() >= SYNC_SECONDS {
                file.sync_data()?;
            }
            Ok(file.stream_position()? - text.len() as u64)
        };
        let place = write(&self.file).map_err(|error| Error::file("write", &self.path, error))?;
        self.enter(jobs, record, place);
        Ok(())
    }

    /// Leaves a record for each finished job, and returns how many others went to the archive.
    pub fn put_in_order(&self, jobs: &Jobs) -> Result<u64> {
        let failed = |error| Error::file("write", &self.path, error);
        self.file.sync_data().map_err(failed)?;
        if self.is_in_order {
            return Ok(0);
        }
        if self.spare > 0 {
            self.retire(jobs)?;
        }
        // A link stays a link.
        let target = fs::canonicalize(&self.path).map_err(failed)?;
        let draft =
            tempfile::Builder::new().prefix(".everyway-").tempfile_in(target.with_file_name(""));
        let draft = draft.map_err(failed)?;
        let mut reader = BufReader::new(&self.file);
        let mut writer = BufWriter::new(draft.as_file());
        for (job, standing) in jobs.in_order()?.zip(&self.standing) {
            let (job, Some(Standing { place, inputs, .. })) = (job?, *standing) else { continue };
            reader.seek(SeekFrom::Start(place)).map_err(failed)?;
            let is_own = |it: &Record| jobs.find(it.command(), it.repeat()) == Some(job.index);
            let record = match record::read(&mut reader, place).map_err(failed)? {
                Some((Entry::Record(record), _)) if is_own(&record) => record,
                _ => return Err(failed(io::Error::other("another program changed it in the run"))),
            };
            let record = record.moved_to(&job).with_inputs(inputs);
            writer.write_all(record.encode().as_bytes()).map_err(failed)?;
        }
        let file = writer.into_inner().map_err(|error| failed(error.into_error()))?;
        let permissions = self.file.metadata().map_err(failed)?.permissions();
        file.set_permissions(permissions).and_then(|()| file.sync_data()).map_err(failed)?;
        draft.persist(target).map_err(|error| failed(error.into()))?;
        Ok(self.spare)
    }

    /// Copies the records that do not stand to the archive.
    fn retire(&self, jobs: &Jobs) -> Result<()> {
        self.require_own_archive()?;
        let path = self.archive();
        let failed = |error| Error::file("write", &path, error);
        let mut archive = open_to_append(&path).map_err(failed)?;
        // A torn record here is still whole in the results.
        match record::read(&mut BufReader::new(&archive), 0).map_err(failed)? {
            Some((Entry::Torn, _)) => archive.set_len(0).map_err(failed)?,
            _ => end_line(&archive).map_err(failed)?,
        }
        scan(&self.path, &self.file, |record, place, text| {
            let index = jobs.find(record.command(), record.repeat());
            match index.and_then(|index| self.standing[index]) {
                Some(standing) if standing.place == place => Ok(()),
                _ => archive.write_all(text).map_err(failed),
            }
        })?;
        archive.sync_data().map_err(failed)
    }

    /// The number of jobs with each status, or `missing`.
    pub fn statuses(&self) -> Vec<(String, u64)> {
        let mut tally: Vec<(String, u64)> = Vec::new();
        for standing in &self.standing {
            let status =
                standing.map_or("missing", |record| &self.status_names[record.status as usize]);
            match tally.iter_mut().find(|(name, _)| name == status) {
                Some((_, count)) => *count += 1,
                None => tally.push((status.into(), 1)),
            }
        }
        tally
    }
}

/// Calls `visit` with each record, its place and its text. Returns the place of a torn last one.
pub fn scan(
    path: &Path,
    mut file: &File,
    mut visit: impl FnMut(&Record, u64, &[u8]) -> Result<()>,
) -> Result<Option<u64>> {
    let failed = |error| Error::file("read", path, error);
    file.rewind().map_err(failed)?;
    let (mut reader, mut place, mut line) = (BufReader::new(file), 0, 0_u64);
    while let Some((entry, text)) = record::read(&mut reader, place).map_err(failed)? {
        line += 1;
        match entry {
            Entry::Record(record) => visit(&record, place, &text)?,
            Entry::Blank => {}
            Entry::Torn => return Ok(Some(place)),
            Entry::Foreign => refuse!(
                "{}, line {line}: this is no record of a batch, so the file is left as it is; \
                     delete that line, or name another file for the results",
                path.display()
            ),
        }
        place += text.len() as u64;
    }
    Ok(None)
}

fn open_to_append(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

fn open_alone(path: &Path) -> Result<File> {
    let (name, failed) = (path.display(), |error| Error::file("write", path, error));
    if path.exists() && !path.is_file() {
        refuse!("{name} is not a plain file; name one for the results");
    }
    let file = open_to_append(path).map_err(failed)?;
    // A run that has just ended may have put a new file in this one's place.
    let is_current = || Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?);
    match file.try_lock() {
        // Many of a cluster's file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) if is_current().map_err(failed)? => Ok(file),
        _ => refuse!("another batch is writing {name}; wait, or name another file"),
    }
}

/// Ends the last line of a file, if it has one that is not ended.
fn end_line(mut file: &File) -> io::Result<()> {
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last == [b'\n'] { Ok(()) } else { file.write_all(b"\n") }
}
