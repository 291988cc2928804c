//! Which pieces a run takes, and who hears of their tallies.
//!
//! This is all that differs between a whole run and one that takes a part, resumes or samples.

use std::time::Duration;

use crossbeam_channel::Receiver;

use super::progress::Earlier;
use super::{Random, Tally};
use crate::Result;

/// The pieces of one run, as a list that is computed and never stored.
pub(crate) trait Ledger: Sync {
    /// Whether the run is to call [`Ledger::save`] and [`Ledger::tend`].
    fn saves(&self) -> bool {
        true
    }

    /// How many pieces the run takes.
    fn len(&self) -> u64;

    /// The number of the piece at `position`, which is below [`Ledger::len`].
    fn piece(&self, position: u64) -> u64;

    /// The work of earlier runs, which progress goes on from.
    fn earlier(&self) -> Earlier {
        Earlier::default()
    }

    /// Takes a finished piece for saving, on the thread that ran it.
    fn save(&self, _: Finished<String>) {}

    /// Runs on a thread of its own until the channel closes. An error stops the run.
    fn tend(&self, _ended: Receiver<usize>) -> Result<()> {
        Ok(())
    }
}

/// A piece that is computed.
pub struct Finished<T> {
    pub piece: u64,
    pub tally: T,
    /// The unit that is saved for checking, and its value.
    pub witness: (u64, T),
    /// Its part of the processor time.
    pub time: Duration,
}

impl<T> Finished<T> {
    /// The same piece, with its values passed through `convert`.
    pub(super) fn map<U>(self, convert: impl Fn(T) -> U) -> Finished<U> {
        let Self { piece, tally, witness: (unit, value), time } = self;
        Finished { piece, tally: convert(tally), witness: (unit, convert(value)), time }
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

    /// The same, if units that are not offered are zero.
    pub fn of_zeros(piece: u64, units: u64) -> Self {
        let mut witness = Self::new(piece, units);
        witness.offer(witness.seeded, &T::zero());
        witness
    }

    /// The same choice, with its value passed through `convert`.
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Witness<U> {
        let best = self.best.map(|(rank, unit, value)| (rank, unit, convert(value)));
        Witness { seeded: self.seeded, best }
    }

    /// Considers a unit.
    pub fn offer(&mut self, unit: u64, value: &T) {
        let distance = unit.wrapping_sub(self.seeded);
        let beats = |rank| self.best.as_ref().is_none_or(|(best, ..)| rank < *best);
        // Most units cannot win whatever their value, which is then not looked at.
        if beats((false, distance)) {
            let rank = (value.approximate() == 0.0, distance);
            if beats(rank) {
                self.best = Some((rank, unit, value.clone()));
            }
        }
    }

    /// Considers the best of other units of the same piece.
    pub fn absorb(&mut self, other: Self) {
        other.best.iter().for_each(|(_, unit, value)| self.offer(*unit, value));
    }

    /// The unit and its value, which are both zero for a piece without units.
    pub fn chosen(self) -> (u64, T) {
        self.best.map_or_else(|| (0, T::zero()), |(_, unit, value)| (unit, value))
    }
}
