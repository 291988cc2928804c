//! The sweep as a problem for the engine.

use super::{Sweep, plain, sample};
use crate::engine::{Context, Plan, Probe, Problem, Staged};
use crate::words::{core_time, size};
use crate::{BigUint, Error, Result};

impl Problem for Sweep {
    type Tally = Vec<BigUint>;
    type Scratch = ();

    fn plan(&self) -> Plan {
        Plan::new(&self.name, 1, self.middle.pieces())
    }

    fn staged(&self) -> Option<&dyn Staged<Self::Tally>> {
        Some(self)
    }

    fn shares_pieces(&self) -> bool {
        self.middle.pieces() > 1
    }

    /// About the threads that the layers of a piece keep busy.
    fn parts(&self, _: u64) -> u64 {
        1 << (self.course.cut.len() / 2).saturating_sub(4).min(6)
    }

    fn units(&self, _: u64) -> u64 {
        if self.middle.pieces() == 1 { 1 } else { self.middle.units() }
    }

    fn cost(&self, piece: u64) -> f64 {
        self.piece_size(piece)
    }

    fn scratch(&self) {}

    fn unit(&self, piece: u64, unit: u64, (): &mut (), context: &Context) -> Result<Self::Tally> {
        if self.middle.pieces() == 1 {
            let mut total = Vec::new();
            self.run(&[0], &context.team(), &mut |finished| {
                total = finished.tally;
                Ok(())
            })?;
            return Ok(total);
        }
        let fault =
            || Error::OutOfReach("a meeting of this sweep is too large to count alone".into());
        self.recompute(piece, unit, context).unwrap_or_else(|| Err(fault()))
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<Self::Tally>> {
        let loops = match self.middle.pieces() {
            1 => plain::whole(self, context),
            _ => plain::meeting(self, piece * self.middle.units() + unit, context),
        };
        match loops {
            Err(Error::Memory { .. }) => None,
            loops => Some(loops.transpose()?.map(|loops| self.tally(loops))),
        }
    }

    fn probe(&self, piece: u64, seed: u64, (): &mut (), context: &Context) -> Result<Probe> {
        let all: f64 = (0..self.middle.pieces()).map(|piece| self.piece_size(piece)).sum();
        let whole = self.probe_whole(seed, &mut (), context).expect("it has one")?;
        Ok(whole.times(self.piece_size(piece) / all))
    }

    /// The count from a sample of the states, and the time from the model.
    fn probe_whole(&self, seed: u64, (): &mut (), context: &Context) -> Option<Result<Probe>> {
        let budget = context.memory_budget(u64::MAX);
        let (seconds, bytes) = (self.cost.seconds_within(budget), self.cost.bytes_within(budget));
        let count = sample::loops(&self.network, &self.course.order, seed, context);
        Some(count.and_then(|count| match count * f64::from(self.directions) {
            count if count < 1e150 => Ok(Probe { count, seconds, bytes: bytes as u64 }),
            _ => Err(Error::Invalid(format!(
                "the count has over 150 digits, too many for --estimate; without it, the frontier sweep gives the \
                 exact count, with about {} of memory and {}",
                size(bytes),
                core_time(seconds)
            ))),
        }))
    }

    fn finish(&self, mut total: Self::Tally) -> Result<Self::Tally> {
        let Some(table) = &self.table else {
            total.resize(1, BigUint::ZERO);
            return Ok(total);
        };
        let count = |(kind, marks): (u32, u32)| Some(total.get(kind as usize + 1)? / marks);
        Ok(table.entries.iter().map(|entry| entry.and_then(count).unwrap_or_default()).collect())
    }
}
