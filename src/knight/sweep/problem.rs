//! The sweep as a problem for the engine.

use super::cost::relative_size;
use super::{Sweep, plain};
use crate::engine::{Context, Plan, Probe, Problem, Staged};
use crate::knight::search::{AnyWalk, MAX_SQUARES};
use crate::words::{core_time, size};
use crate::{BigUint, Error, Result};

impl Problem for Sweep {
    type Tally = Vec<BigUint>;
    type Scratch = Option<AnyWalk>;

    fn plan(&self) -> Plan {
        let table = if self.starts.is_some() { "-each-start" } else { "" };
        Plan::new(format!("knight-slices{table}-{}", self.symmetry), 1, self.pieces())
    }

    fn staged(&self) -> Option<&dyn Staged<Self::Tally>> {
        (self.pieces() > 1).then_some(self)
    }

    fn shares_pieces(&self) -> bool {
        true
    }

    /// About the threads that the layers of a piece keep busy.
    fn parts(&self, _: u64) -> u64 {
        1 << self.strip.width.saturating_sub(4)
    }

    fn units(&self, _: u64) -> u64 {
        if self.pieces() == 1 { 1 } else { 3_u64.pow(self.middle.digits() - self.piece_digits()) }
    }

    fn cost(&self, piece: u64) -> f64 {
        relative_size(piece as u32)
    }

    fn scratch(&self) -> Self::Scratch {
        self.search.as_ref().map(Problem::scratch)
    }

    fn unit(
        &self,
        piece: u64,
        unit: u64,
        _: &mut Self::Scratch,
        context: &Context,
    ) -> Result<Self::Tally> {
        let fault =
            || Error::OutOfReach("a meeting of this board is too large to count alone".into());
        self.recompute(piece, unit, context).unwrap_or_else(|| Err(fault()))
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<Self::Tally>> {
        if self.pieces() == 1 {
            return Some(Ok(plain::every_path(self)));
        }
        match plain::meeting(self, (piece * self.units(piece) + unit) as u32, context) {
            Err(Error::Memory { .. }) => None,
            tally => tally.transpose(),
        }
    }

    /// Only its time, from the model.
    fn probe(&self, piece: u64, _: u64, _: &mut Self::Scratch, context: &Context) -> Result<Probe> {
        let all: f64 = (0..self.pieces()).map(|piece| Problem::cost(self, piece)).sum();
        let seconds = self.cost().seconds_within(context.memory_budget(u64::MAX));
        Ok(Probe { seconds: seconds * Problem::cost(self, piece) / all, ..Probe::default() })
    }

    /// The count from a probe of the search, and the time from the model.
    fn probe_whole(
        &self,
        seed: u64,
        own: &mut Self::Scratch,
        context: &Context,
    ) -> Option<Result<Probe>> {
        let cost = self.cost();
        let budget = context.memory_budget(u64::MAX);
        let seconds = cost.seconds_within(budget);
        let Some((search, own)) = self.search.as_ref().zip(own.as_mut()) else {
            return Some(Err(Error::Invalid(format!(
                "--estimate samples the search, which takes up to {MAX_SQUARES} squares; without it, the \
                 frontier sweep gives the exact count, with about {} of memory and {}",
                size(cost.bytes_within(budget)),
                core_time(seconds)
            ))));
        };
        let bytes = cost.bytes_within(budget) as u64;
        Some(search.probe_whole(seed, own, context)?.map(|probe| Probe { seconds, bytes, ..probe }))
    }

    fn finish(&self, total: Self::Tally) -> Result<Self::Tally> {
        let Some(starts) = &self.starts else { return Ok(self.padded(total)) };
        let tours = |square| match self.region.has(square) {
            true => starts.tours(self.strip.place(square), &total),
            false => BigUint::ZERO,
        };
        Ok(self.region.board().all().map(tours).collect())
    }
}
