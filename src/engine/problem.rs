//! What a puzzle must say about itself to be run.

use super::{Context, Probe, Random, Staged, Tally, Teamwork};
use crate::Result;

/// How a problem is cut into pieces.
///
/// It depends on the problem alone, never on threads, CPU or timing, so that a piece's number means
/// the same on every machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The way of cutting.
    pub name: String,
    /// Raised whenever the meaning of a piece's number changes.
    pub version: u32,
    /// Pieces are numbered from 0 up to, but not including, this.
    pub pieces: u64,
}

impl Plan {
    /// A plan of `pieces` pieces.
    pub fn new(name: impl Into<String>, version: u32, pieces: u64) -> Self {
        Self { name: name.into(), version, pieces }
    }
}

impl std::fmt::Display for Plan {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}.v{}", self.name, self.version)
    }
}

/// A sum of many independent terms, called units, which are grouped into numbered pieces.
///
/// One thread runs all the units of a piece, or of a [part](Problem::parts), in order,
/// so they can share work through the scratch
/// value. Pieces start in the order of their numbers: number the heavy ones first, and no thread
/// idles at the end.
pub trait Problem: Sync {
    /// What a unit yields.
    type Tally: Tally;
    /// One thread's buffers and caches. A unit's tally must not depend on what is left in them.
    type Scratch: Send;

    /// How the problem is cut.
    fn plan(&self) -> Plan;

    /// Whether all the work takes less time than starting threads would. Then it runs on the
    /// caller's thread, unless a number of threads was asked for.
    fn is_tiny(&self) -> bool {
        false
    }

    /// The number of units in a piece, which may be 0.
    fn units(&self, _piece: u64) -> u64 {
        1
    }

    /// Whether threads take [parts](Problem::parts) of pieces, one at a time, and not runs of whole ones.
    fn shares_pieces(&self) -> bool {
        false
    }

    /// If pieces are shared: the equal runs of a piece's units that different threads may take.
    fn parts(&self, _piece: u64) -> u64 {
        1
    }

    /// What computes its pieces, if that is not [`Problem::unit`].
    #[doc(hidden)]
    fn staged(&self) -> Option<&dyn Staged<Self::Tally>> {
        None
    }

    /// What computes each of its pieces with a team of threads, if anything does.
    #[doc(hidden)]
    fn teamwork(&self) -> Option<&dyn Teamwork<Self::Tally>> {
        None
    }

    /// A piece's expected time relative to the others, for progress and time left.
    ///
    /// It must be quick, and the same on every call.
    fn cost(&self, _piece: u64) -> f64 {
        1.0
    }

    /// The bytes of the problem's own large tables. They count against a memory limit, beside what
    /// the threads [reserve](Context::reserve).
    fn shared_bytes(&self) -> u64 {
        0
    }

    /// Makes one thread's scratch value. Leave a large buffer for a unit to
    /// [reserve](Context::reserve) and make.
    fn scratch(&self) -> Self::Scratch;

    /// Computes one unit. A long one calls [`Context::poll`] as it goes. On the
    /// [second route](Context::is_second_route) it should reach the same tally by other choices.
    fn unit(
        &self,
        piece: u64,
        unit: u64,
        scratch: &mut Self::Scratch,
        context: &Context,
    ) -> Result<Self::Tally>;

    /// Computes one unit again, by a plain route that shares no kernel with [`Problem::unit`], to
    /// verify saved units. `None` if the problem has no such route.
    fn recompute(
        &self,
        _piece: u64,
        _unit: u64,
        _context: &Context,
    ) -> Option<Result<Self::Tally>> {
        None
    }

    /// A quick guess at a piece, for estimates. Its mean over all seeds must be the piece's part of
    /// the answer, and the piece's time.
    ///
    /// The default computes one unit. Replace it if a unit can take long, if units share work, or if
    /// [`Problem::finish`] scales the total.
    fn probe(
        &self,
        piece: u64,
        seed: u64,
        scratch: &mut Self::Scratch,
        context: &Context,
    ) -> Result<Probe> {
        let units = self.units(piece);
        if units == 0 {
            return Ok(Probe::default());
        }
        let unit = Random::new(seed).below(units);
        let probe = Probe::measure(|| Ok(self.unit(piece, unit, scratch, context)?.approximate()))?;
        Ok(probe.times(units as f64))
    }

    /// The same for all pieces together, if a problem has such a guess. Where pieces differ greatly and
    /// [`Problem::cost`] does not know how, it gives a far narrower interval.
    fn probe_whole(&self, _seed: u64, _: &mut Self::Scratch, _: &Context) -> Option<Result<Probe>> {
        None
    }

    /// Turns the sum of all units into the answer.
    fn finish(&self, total: Self::Tally) -> Result<Self::Tally> {
        Ok(total)
    }

    /// Whether the answer is just the sum of the units: tallies are numbers or lists of them, and
    /// [`Problem::finish`] changes nothing. Checkpoints then say so, and a program that does not have
    /// the problem, such as `everyway merge`, can [give its answer](super::Standing).
    fn is_plain_sum(&self) -> bool {
        false
    }
}
