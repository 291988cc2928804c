//! The sweep as a problem for the engine.

use super::{Cost, Course, Network, Sweep, plain, probe};
use crate::engine::{Context, Plan, Probe, Problem, Staged};
use crate::graph::{Graph, Paths};
use crate::words::{core_time, size};
use crate::{BigUint, Error, Result};

/// The time of the gauge on the machine to which the models are fitted.
const GAUGE_SECONDS: f64 = 0.0072;

impl Sweep {
    /// How many times as long this machine takes as the models say, by a small sweep of a ring with chords.
    fn slowness(&self, context: &Context) -> Result<f64> {
        const VERTICES: u32 = 26;
        let edges = (0..VERTICES).flat_map(|at| [1, 5].map(|step| (at, (at + step) % VERTICES)));
        let network = Network::of(&Paths::new(Graph::new(VERTICES as usize, edges)?));
        let course = Course::along(&network, (0..VERTICES).collect(), VERTICES as usize / 3);
        let cost = Cost { sure_bytes: 0.0, ..self.cost };
        let gauge = Self::new(String::new(), network, course, cost, self.isa);
        context.poll()?;
        // It is outside the run, whose memory limit is for the count.
        let time =
            || Probe::measure(|| gauge.unit(0, 0, &mut (), &Context::default()).map(|_| 0.0));
        let seconds = time()?.seconds.min(time()?.seconds);
        Ok(seconds / GAUGE_SECONDS)
    }
}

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
        let slowness = match self.slowness(context) {
            Ok(slowness) => slowness,
            Err(error) => return Some(Err(error)),
        };
        let (seconds, bytes) =
            (slowness * self.cost.seconds_within(budget), self.cost.bytes_within(budget));
        let count = probe::loops(&self.network, &self.course.order, seed, context);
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
