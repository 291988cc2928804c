//! Which pieces a run takes, and who hears of their tallies.
//!
//! This is all that differs between a whole run and one that takes a part, resumes or samples.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Receiver;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::progress::Earlier;
use super::{Random, Tally};
use crate::Result;

/// The pieces of one run, as a list that is computed and never stored.
pub(crate) trait Ledger<T>: Sync {
    /// Whether the run is to call [`Ledger::save`] and [`Ledger::tend`].
    const SAVES: bool = false;

    /// How many pieces the run takes.
    fn len(&self) -> u64;

    /// The number of the piece at `position`, which is below [`Ledger::len`].
    fn piece(&self, position: u64) -> u64;

    /// The work of earlier runs, which progress goes on from.
    fn earlier(&self) -> Earlier {
        Earlier::default()
    }

    /// Takes a finished piece for saving, with its processor time, on the thread that ran it.
    fn save(&self, _piece: u64, _tally: &T, _witness: Witness<T>, _time: Duration) {}

    /// Runs on a thread of its own until the channel closes. An error stops the run.
    fn tend(&self, _ended: Receiver<()>) -> Result<()> {
        Ok(())
    }
}

/// Picks the unit of a piece that is saved for checking, from the very values that make its sum.
///
/// A zero proves little, so it is the first other value from a seeded unit on, going round.
pub(crate) struct Witness<T> {
    seeded: u64,
    /// The best unit so far: its rank, where less is better, its number and its value.
    best: Option<((bool, u64), u64, T)>,
}

impl<T: Tally> Witness<T> {
    pub fn new(piece: u64, units: u64) -> Self {
        Self { seeded: Random::new(!piece).below(units), best: None }
    }

    /// Considers a unit.
    pub fn offer(&mut self, unit: u64, value: T) {
        let distance = unit.wrapping_sub(self.seeded);
        let beats = |rank| self.best.as_ref().is_none_or(|(best, ..)| rank < *best);
        // Most units cannot win whatever their value, which is then not looked at.
        if beats((false, distance)) {
            let rank = (value.approximate() == 0.0, distance);
            if beats(rank) {
                self.best = Some((rank, unit, value));
            }
        }
    }

    /// Considers the best of other units of the same piece.
    pub fn absorb(&mut self, other: Self) {
        other.best.into_iter().for_each(|(_, unit, value)| self.offer(unit, value));
    }

    /// The unit and its value, which are both zero for a piece without units.
    pub fn chosen(self) -> (u64, T) {
        self.best.map_or_else(|| (0, T::zero()), |(_, unit, value)| (unit, value))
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
    /// What threads have handed back.
    returned: Mutex<Vec<Range<u64>>>,
}

impl Queue {
    pub fn new(end: u64, threads: u64) -> Self {
        Self { next: AtomicU64::new(0), end, threads, returned: Mutex::default() }
    }

    /// The next positions for the calling thread.
    pub fn take(&self) -> Option<Range<u64>> {
        let after = |start: u64| start + ((self.end - start) / (32 * self.threads)).clamp(1, 256);
        let take = |start| (start < self.end).then(|| after(start));
        let fresh = self.next.fetch_update(Relaxed, Relaxed, take).ok();
        fresh.map(|start| start..after(start)).or_else(|| self.returned().pop())
    }

    /// Takes back positions, to hand them out again after all others.
    pub fn put_back(&self, positions: Range<u64>) {
        self.returned().push(positions);
    }

    /// Whether some positions were put back, and not taken again.
    pub fn has_returned(&self) -> bool {
        !self.returned().is_empty()
    }

    fn returned(&self) -> MutexGuard<'_, Vec<Range<u64>>> {
        self.returned.lock().expect("nothing panics under this lock")
    }
}
