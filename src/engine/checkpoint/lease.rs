//! The right to write a checkpoint: a lock of the operating system, and a heartbeat.
//!
//! On one machine the lock tells at once whether the owner lives. Between machines a lock may not
//! be seen, or may outlast a dead node, so there the sign of life is that the lease file changes.
//! No clocks are compared. No sum depends on any of this: see [`super::journal`].
//!
//! On an SMB mount a lock bars reading through every other descriptor, even in the owner's process.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::{Error, Result};

/// The longest pause between an owner's heartbeats.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(2);

/// An owner on another machine that is silent for this long is taken for dead.
pub(super) const SILENCE: Duration = Duration::from_secs(15);

/// The time that a killed process gets to let go of its lock.
const DYING: Duration = Duration::from_millis(500);

/// The time between two looks at a lease that is held.
const PAUSE: Duration = Duration::from_millis(50);

const UNSTEADY: &str = "its lock file never stays the same file; choose another file system";

const LOCK_ENDING: &str = ".everyway-lock";
const DRAFT_ENDING: &str = ".everyway-new";
const DROPPED_ENDING: &str = ".everyway-dropped";

/// Whether this is one of the files that stand beside a checkpoint in use, or one that was repaired.
pub(super) fn is_sidecar(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(DROPPED_ENDING)
        || name.starts_with('.') && (name.ends_with(LOCK_ENDING) || name.ends_with(DRAFT_ENDING))
}

/// The file that keeps the lines which were dropped from a checkpoint.
pub(super) fn dropped(checkpoint: &Path) -> PathBuf {
    OsString::from_iter([checkpoint.as_os_str(), DROPPED_ENDING.as_ref()]).into()
}

fn sidecar(checkpoint: &Path, ending: &str) -> PathBuf {
    let name = [".".as_ref(), checkpoint.file_name().unwrap_or_default(), ending.as_ref()];
    checkpoint.with_file_name(OsString::from_iter(name))
}

fn draft(checkpoint: &Path, token: u64) -> PathBuf {
    sidecar(checkpoint, &format!(".{token:016x}{DRAFT_ENDING}"))
}

/// Names the running kernel, whose locks can be relied on, if the system tells.
fn machine() -> Option<String> {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").ok().map(|id| id.trim().into())
}

pub(super) struct Lease {
    path: PathBuf,
    file: File,
    /// The lease file's first line, which no other owner has.
    owner: String,
    beats: u64,
    /// Where this owner alone may write the checkpoint's next version.
    pub draft: PathBuf,
}

impl Lease {
    /// Takes the lease of `checkpoint`, unless its owner lives. `waiting` is called, with the time
    /// so far, while an owner elsewhere is watched for up to `silence`; its error ends the wait.
    pub fn take(
        checkpoint: &Path,
        silence: Duration,
        mut waiting: impl FnMut(Duration) -> Result<()>,
    ) -> Result<Self> {
        let path = sidecar(checkpoint, LOCK_ENDING);
        let failed = |error| unwritable(checkpoint, error);
        let open =
            || File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let machine = machine();
        let started = Instant::now();
        let mut first_seen = None;
        let (file, locked, former) = loop {
            let file = open().map_err(failed)?;
            let lock = try_lock(&file);
            let seen = match contents_if_at(&file, &path) {
                // Its owner has just left, and took it along.
                Ok(None) if started.elapsed() <= silence => continue,
                Ok(None) => return Err(failed(io::Error::other(UNSTEADY))),
                Ok(Some(seen)) => String::from_utf8_lossy(&seen).into_owned(),
                // The server enforces this lock, and lifts it when its owner is gone.
                Err(error)
                    if lock == Some(false) && error.kind() == ErrorKind::PermissionDenied =>
                {
                    if started.elapsed() > DYING {
                        return Err(in_use(checkpoint, ""));
                    }
                    std::thread::sleep(PAUSE);
                    continue;
                }
                Err(error) => return Err(failed(error)),
            };
            let is_local = machine.as_ref().is_some_and(|here| seen.starts_with(here));
            match lock {
                Some(true) if is_local || seen.is_empty() => break (file, true, seen),
                None if seen.is_empty() => break (file, false, seen),
                _ => {}
            }
            drop(file);
            let has_beaten = *first_seen.get_or_insert_with(|| seen.clone()) != seen;
            if has_beaten || (is_local && lock.is_some() && started.elapsed() > DYING) {
                return Err(in_use(checkpoint, &seen));
            }
            if started.elapsed() > silence {
                // A new file, since the dead owner's lock may never be lifted from the old one.
                let file = fs::remove_file(&path).and_then(|()| open()).map_err(failed)?;
                let locked = try_lock(&file) == Some(true);
                break (file, locked, seen);
            }
            waiting(started.elapsed())?;
            std::thread::sleep(PAUSE);
        };
        // The former owner may have died before it renamed its draft, or may yet wake up to do so.
        if let Some(Ok(token)) = former.split(' ').nth(1).map(|hex| u64::from_str_radix(hex, 16)) {
            let _ = fs::remove_file(draft(checkpoint, token));
        }
        // Only an owner that holds the lock names its machine: the lock's absence proves its death.
        let machine = machine.filter(|_| locked).unwrap_or_else(|| "-".into());
        let host = crate::machine::host();
        let (token, process) = (RandomState::new().hash_one(started), std::process::id());
        let owner = format!("{machine} {token:016x} process {process} on {host}\n");
        let mut lease = Self { path, file, owner, beats: 0, draft: draft(checkpoint, token) };
        if let Err(error) = lease.file.set_len(0).and_then(|()| lease.write()) {
            let _ = fs::remove_file(&lease.path);
            return Err(failed(error));
        }
        Ok(lease)
    }

    fn write(&mut self) -> io::Result<()> {
        self.beats += 1;
        self.file.rewind()?;
        self.file.write_all(format!("{}{}\n", self.owner, self.beats).as_bytes())
    }

    /// Shows a sign of life, or fails if the lease has passed to another process.
    pub fn renew(&mut self) -> io::Result<()> {
        self.check()?;
        self.write()?;
        // A network file system sends the bytes to its server when any handle is closed.
        self.file.try_clone().map(drop)
    }

    fn check(&self) -> io::Result<()> {
        match contents_if_at(&self.file, &self.path)? {
            Some(seen) if seen.starts_with(self.owner.as_bytes()) => Ok(()),
            _ => Err(io::Error::other("another process has taken it over, or removed its lock")),
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.check().is_ok() {
            // If it stays, the next owner finds it silent.
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// What `file` holds, unless `path` no longer names it.
fn contents_if_at(mut file: &File, path: &Path) -> io::Result<Option<Vec<u8>>> {
    let mut read = || {
        // Opened anew, since that makes a network file system ask its server, but never read.
        if Handle::from_path(path)? != Handle::from_file(file.try_clone()?)? {
            return Ok(None);
        }
        let mut contents = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut contents).map(|_| Some(contents))
    };
    // NFS calls a file stale once another machine has removed it.
    let gone = [ErrorKind::NotFound, ErrorKind::StaleNetworkFileHandle];
    read().or_else(|error| if gone.contains(&error.kind()) { Ok(None) } else { Err(error) })
}

/// Whether the lock was won, if the file system has locks. Those of Windows would bar reading.
fn try_lock(file: &File) -> Option<bool> {
    match cfg!(unix).then(|| file.try_lock())? {
        Ok(()) => Some(true),
        Err(TryLockError::WouldBlock) => Some(false),
        Err(TryLockError::Error(_)) => None,
    }
}

pub(super) fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::file("write the checkpoint", path, error)
}

fn in_use(checkpoint: &Path, lease: &str) -> Error {
    let owner = lease.lines().next().and_then(|line| line.splitn(3, ' ').nth(2));
    let cause = format!(
        "it is in use by {}; stop that run, or choose another file",
        owner.unwrap_or("another process")
    );
    unwritable(checkpoint, io::Error::new(ErrorKind::ResourceBusy, cause))
}
