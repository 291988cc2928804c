//! Problems whose pieces a whole team of threads computes.

use std::time::Duration;

use super::ledger::{Finished, Witness};
use super::{Tally, Team};
use crate::Result;

/// A problem whose pieces a team computes, stage by stage.
pub trait Teamwork<T>: Sync {
    /// About the memory with which a team is fastest.
    fn wanted_bytes(&self) -> u64;

    /// The sum of a piece's units, or `None` if it must be computed unit by unit. The shares of its stages
    /// add up to 1, and it takes no more than [its team's memory](super::Context::team_bytes).
    fn piece(&self, piece: u64, team: &Team) -> Option<Result<UnitSum<T>>>;
}

/// The sum of some units of a piece. Those that are left out count as zero.
pub struct UnitSum<T> {
    pub(super) tally: T,
    pub(super) witness: Witness<T>,
}

impl<T: Tally> UnitSum<T> {
    /// Of no unit yet, for a piece that has so many.
    pub fn new(piece: u64, units: u64) -> Self {
        Self { tally: T::zero(), witness: Witness::of_zeros(piece, units) }
    }

    pub fn add(&mut self, unit: u64, value: &T) -> Result<()> {
        self.witness.offer(unit, value);
        self.tally.accumulate(value)
    }

    /// Adds other units of the same piece.
    pub fn absorb(&mut self, other: Self) -> Result<()> {
        self.witness.absorb(other.witness);
        self.tally.accumulate(&other.tally)
    }

    /// The `piece` whose units are all in the sum, and took this processor `time`.
    pub(super) fn finished(self, piece: u64, time: Duration) -> Finished<T> {
        Finished { piece, tally: self.tally, witness: self.witness.chosen(), time }
    }

    /// The same sum, with its values passed through `convert`.
    pub(super) fn map<U>(self, convert: impl Fn(T) -> U) -> UnitSum<U> {
        UnitSum { tally: convert(self.tally), witness: self.witness.map(convert) }
    }

    #[cfg(test)]
    pub fn into_parts(self) -> (T, (u64, T)) {
        (self.tally, self.witness.chosen())
    }
}
