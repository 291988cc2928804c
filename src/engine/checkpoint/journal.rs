//! Writing a checkpoint, as the ledger of a run.
//!
//! A run starts by putting a clean copy of the file in its place, and then only appends. So no saved
//! byte is ever overwritten, and a former owner that wakes up holds a file that has lost its name.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::format::{Header, Line, Seal};
use super::lease::{HEARTBEAT, Lease, unwritable};
use super::provenance::Run;
use super::saved::Saved;
use crate::Result;
use crate::engine::hand::Hand;
use crate::engine::ledger::{Finished, Ledger};
use crate::engine::progress::Earlier;
use crate::engine::threads::hold;

/// The wait before the first save. It doubles up to [`HEARTBEAT`], so that short runs save too.
const FIRST_SAVE: Duration = Duration::from_millis(10);

pub(super) struct Journal {
    /// The pieces to compute.
    hand: Hand,
    earlier: Earlier,
    log: Log,
    /// Apart from the log, so that no working thread waits for the disk.
    disk: Mutex<Disk>,
}

/// The lines of one run, as they come.
pub(super) struct Log {
    seal: Seal,
    run: u32,
    started: Instant,
    pending: Mutex<Pending>,
}

#[derive(Default)]
struct Pending {
    lines: String,
    /// The time of this run that lines account for.
    millis: u64,
}

/// A checkpoint that is open for more lines.
pub(super) struct Disk {
    path: PathBuf,
    file: File,
    /// Of the file after the last save; none once a save has failed.
    length: Option<u64>,
    lease: Lease,
}

impl Log {
    pub fn new(seal: Seal, run: Run) -> Self {
        let log =
            Self { seal, run: run.number, started: Instant::now(), pending: Mutex::default() };
        log.write(Line::Start(run));
        log
    }

    fn write(&self, line: Line) {
        self.seal.write(&mut hold(&self.pending).lines, line);
    }

    /// Adds a line, which is given the time since the last.
    fn record<'a>(&self, line: impl FnOnce(u64) -> Line<'a>) {
        let mut pending = hold(&self.pending);
        let now = self.started.elapsed().as_millis() as u64;
        let millis = now - std::mem::replace(&mut pending.millis, now);
        self.seal.write(&mut pending.lines, line(millis));
    }

    pub fn save(&self, finished: Finished<String>) {
        let Finished { piece, tally: ref sum, witness: (unit, ref unit_sum), time } = finished;
        let origin = Some((self.run, time.as_micros() as u64));
        self.record(|millis| Line::Piece { piece, sum, unit, unit_sum, millis, origin });
    }

    pub fn stop(&self) {
        self.record(|millis| Line::Stop { millis });
    }

    /// The lines since the last call.
    pub fn take(&self) -> String {
        std::mem::take(&mut hold(&self.pending).lines)
    }
}

impl Journal {
    /// Puts a file with the sound lines of `saved` at `path`, ready for those of `hand`.
    pub fn open(
        path: &Path,
        lease: Lease,
        header: &Header,
        saved: Option<&Saved>,
        hand: Hand,
        earlier: Earlier,
        run: Run,
    ) -> Result<Self> {
        let (text, seal) = header.to_text();
        let log = Log::new(seal, run);
        let disk = Disk::open(path, lease, &(saved.map_or(text, Saved::repaired) + &log.take()))?;
        Ok(Self { hand, earlier, log, disk: Mutex::new(disk) })
    }

    fn flush(&self) -> Result<()> {
        hold(&self.disk).append(&self.log.take())
    }

    /// Saves what is left, with the run's `result` lines, and gives up the lease.
    pub fn close(self, results: &[&str]) -> Result<()> {
        if hold(&self.disk).length.is_none() {
            // That failure has stopped the run, and is its error.
            return Ok(());
        }
        self.log.stop();
        results.iter().for_each(|result| self.log.write(Line::Result(result)));
        self.flush()
    }
}

impl Disk {
    /// Puts a file with this text at `path`.
    pub fn open(path: &Path, mut lease: Lease, text: &str) -> Result<Self> {
        let file = replace(path, text, &mut lease).map_err(|error| unwritable(path, error))?;
        Ok(Self { path: path.into(), file, length: Some(text.len() as u64), lease })
    }

    /// Saves any lines, and renews the lease.
    pub fn append(&mut self, lines: &str) -> Result<()> {
        self.write(lines).map_err(|error| unwritable(&self.path, error))
    }

    fn write(&mut self, lines: &str) -> io::Result<()> {
        // Nothing may follow a failed write: a torn line is harmless only at the end.
        let length = self.length.take().ok_or_else(|| io::Error::other("a save has failed"))?;
        self.lease.renew()?;
        if !lines.is_empty() {
            self.file.write_all(lines.as_bytes())?;
            self.file.sync_data()?;
        }
        let length = length + lines.len() as u64;
        if fs::metadata(&self.path)?.len() != length {
            return Err(io::Error::other("another program has changed or replaced it"));
        }
        self.length = Some(length);
        Ok(())
    }
}

/// Gives `path` the contents `text` in one step, and returns the file, open at its end.
pub(super) fn replace(path: &Path, text: &str, lease: &mut Lease) -> io::Result<File> {
    rename_draft(path, text, lease).inspect_err(|_| drop(fs::remove_file(&lease.draft)))
}

fn rename_draft(path: &Path, text: &str, lease: &mut Lease) -> io::Result<File> {
    let mut file = File::create_new(&lease.draft)?;
    match File::options().append(true).open(path) {
        // Some file systems have no permissions to keep.
        Ok(old) => drop(file.set_permissions(old.metadata()?.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    lease.renew()?;
    fs::rename(&lease.draft, path)?;
    // Makes the new name outlast a power cut, where a folder can be synced.
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
    Ok(file)
}

impl Ledger for Journal {
    fn len(&self) -> u64 {
        self.hand.len
    }

    fn piece(&self, position: u64) -> u64 {
        self.hand.piece(position)
    }

    fn earlier(&self) -> Earlier {
        self.earlier
    }

    fn save(&self, finished: Finished<String>) {
        self.log.save(finished);
    }

    fn tend(&self, ended: Receiver<usize>) -> Result<()> {
        let mut pause = FIRST_SAVE;
        while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            self.flush()?;
            pause = HEARTBEAT.min(2 * pause);
        }
        Ok(())
    }
}
