//! Taking pieces out of a checkpoint, so that resuming computes them again.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::format::Line;
use super::saved::{Entry, Saved};
use super::survey::Survey;
use super::{Checkpoint, journal, lease};
use crate::engine::Runner;
use crate::error::refuse;
use crate::{Error, Result};

/// Which pieces to drop.
pub(crate) enum Unwanted<'a> {
    /// In rising order.
    Pieces(&'a [u64]),
    /// All that a host of one of these names computed.
    Hosts(&'a [String]),
}

/// What was dropped from one file.
pub(crate) struct Dropped {
    pub path: PathBuf,
    pub pieces: Vec<u64>,
    /// The file that keeps their lines.
    pub kept_in: PathBuf,
}

impl Unwanted<'_> {
    fn in_file(&self, file: &Saved) -> Vec<u64> {
        let is_unwanted = |entry: &&Entry| match self {
            Self::Pieces(pieces) => pieces.binary_search(&entry.piece).is_ok(),
            Self::Hosts(hosts) => hosts.iter().any(|host| host == file.run_of(entry).host()),
        };
        file.entries.iter().filter(is_unwanted).map(|entry| entry.piece).collect()
    }

    /// Fails if it names a piece or a host that the files do not have.
    pub fn require_in(&self, survey: &Survey) -> Result<()> {
        let hosts = match self {
            Self::Pieces(pieces) => return survey.named(pieces).map(drop),
            Self::Hosts(hosts) => hosts,
        };
        let known = survey.hosts();
        if let Some(host) = hosts.iter().find(|host| !known.contains_key(host.as_str())) {
            let names = Vec::from_iter(known.into_keys()).join(", ");
            refuse!("no run is by the host {host:?}; the hosts are {names}");
        }
        Ok(())
    }

    /// Drops the pieces from a file, if it has any of them.
    pub fn drop_from(&self, file: &Saved, runner: &Runner) -> Result<Option<Dropped>> {
        if self.in_file(file).is_empty() {
            return Ok(None);
        }
        let (mut lease, path) = Checkpoint::new(&file.path, "").lease(runner)?;
        // A run may have added to it meanwhile.
        let file = Saved::read(&path)?;
        let pieces = self.in_file(&file);
        let is_dropped = |line: &Line| match line {
            Line::Piece { piece, .. } => pieces.binary_search(piece).is_ok(),
            line => matches!(line, Line::Result(_)),
        };
        let dropped = file.rewritten(|line| is_dropped(line) || matches!(line, Line::Start(_)));
        let kept_in = lease::dropped(&path);
        let keep = File::options().create(true).append(true).open(&kept_in);
        keep.and_then(|mut keep| keep.write_all(dropped.as_bytes()).and_then(|()| keep.sync_all()))
            .map_err(|error| Error::file("write", &kept_in, error))?;
        journal::replace(&path, &file.rewritten(|line| !is_dropped(line)), &mut lease)
            .map_err(|error| lease::unwritable(&path, error))?;
        Ok(Some(Dropped { path, pieces, kept_in }))
    }
}
