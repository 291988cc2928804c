//! Which pieces a run takes, and who hears of their tallies.
//!
//! This is all that differs between a whole run and one that takes a part, resumes or samples.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Result;

/// The pieces of one run, as a list that is computed and never stored.
pub(crate) trait Ledger<T>: Sync {
    /// How many pieces the run takes.
    fn len(&self) -> u64;

    /// The number of the piece at `position`, which is below [`Ledger::len`].
    fn piece(&self, position: u64) -> u64;

    /// Hears of a finished piece, on the thread that ran it. An error stops the run.
    fn settle(&self, _piece: u64, _tally: &T) -> Result<()> {
        Ok(())
    }
}

/// Every piece of a plan, in order, with nothing saved.
pub(crate) struct Whole {
    pub pieces: u64,
}

impl<T> Ledger<T> for Whole {
    fn len(&self) -> u64 {
        self.pieces
    }

    fn piece(&self, position: u64) -> u64 {
        position
    }
}

/// Hands out each position below `end` once, in runs: neighbouring pieces often share cached work.
/// Runs shrink towards the end, so that no thread idles.
pub(super) struct Queue {
    next: AtomicU64,
    end: u64,
    threads: u64,
}

impl Queue {
    pub fn new(end: u64, threads: u64) -> Self {
        Self { next: AtomicU64::new(0), end, threads }
    }

    /// The positions that fall to the calling thread.
    pub fn positions(&self) -> impl Iterator<Item = u64> {
        let after = |start: u64| start + ((self.end - start) / (32 * self.threads)).clamp(1, 256);
        let take = move |start| (start < self.end).then(|| after(start));
        std::iter::from_fn(move || self.next.fetch_update(Relaxed, Relaxed, take).ok())
            .flat_map(move |start| start..after(start))
    }
}
