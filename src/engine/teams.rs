//! Forms teams of threads, each of which computes one piece at a time.
//!
//! Threads that share a piece share its memory too, and more memory makes it faster. Small teams wait
//! less at the end of each stage. So teams are as small as leaves each the memory that pays.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::layout::Layout;
use super::ledger::{Ledger, Witness};
use super::threads::{broadcast, pool};
use super::{Outcome, Runner, Tally, Team};
use crate::Result;

/// The threads of a team if memory is plentiful, and if it is short.
pub(super) const TEAM_THREADS: [usize; 2] = [8, 32];

/// A thread joins in only if there is so much memory for it, or its own buffers would crowd out the rest.
const THREAD_BYTES: u64 = 128 << 20;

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

    /// The same sum, with its values passed through `convert`.
    pub(super) fn map<U>(self, convert: impl Fn(T) -> U) -> UnitSum<U> {
        UnitSum { tally: convert(self.tally), witness: self.witness.map(convert) }
    }

    #[cfg(test)]
    pub fn into_parts(self) -> (T, (u64, T)) {
        (self.tally, self.witness.chosen())
    }
}

/// How the threads and the memory of a run are dealt out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Teams {
    pub count: usize,
    /// Those of all teams together.
    pub threads: usize,
    /// Those of each.
    pub bytes: u64,
}

impl Teams {
    fn form(threads: usize, budget: u64, wanted: u64, pieces: u64) -> Self {
        let threads = (budget / THREAD_BYTES).clamp(1, threads as u64) as usize;
        let [most, fewest] = TEAM_THREADS.map(|size| threads.div_ceil(size) as u64);
        let count = (budget / wanted.max(1)).clamp(fewest, most).min(pieces).max(1);
        Self { count: count as usize, threads, bytes: budget / count }
    }

    /// The threads of the team that has this number. The first is the largest.
    pub fn size(&self, number: usize) -> usize {
        (self.threads + self.count - 1 - number) / self.count
    }
}

impl Runner {
    /// The same runner with teams for so many pieces, unless it has some, within the [memory budget](Runner::memory_budget).
    pub(super) fn with_teams(&self, layout: &dyn Layout, wanted: u64, pieces: u64) -> Result<Self> {
        let budget = self.memory_budget();
        let free = budget.saturating_sub(layout.shared_bytes());
        let formed = Teams::form(self.workers()?, free, wanted, pieces);
        let mut runner = self.clone().memory_limit(budget);
        runner.teams.get_or_insert(formed);
        Ok(runner)
    }

    /// Gives `work` each position of the ledger, and the team that is to compute its piece.
    pub(super) fn in_teams(
        &self,
        layout: &dyn Layout,
        ledger: &dyn Ledger,
        wanted: u64,
        work: &(dyn Fn(u64, &Team) -> Result<()> + Sync),
    ) -> Result<Outcome<()>> {
        self.with_teams(layout, wanted, ledger.len())?.tending(layout, ledger, &mut |shared, _| {
            let teams = shared.teams.expect("the runner has them");
            let _tables =
                Team::new(Arc::clone(shared), 1).reserve(layout.shared_bytes() as usize)?;
            let (formed, next) = (AtomicU64::new(0), AtomicU64::new(0));
            let lead = || {
                let size = teams.size(formed.fetch_add(1, Relaxed) as usize);
                let team = Team::new(Arc::clone(shared), size);
                let positions = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                let ended =
                    positions.take_while(|&at| at < ledger.len()).try_for_each(|position| {
                        team.begin(layout.cost(ledger.piece(position)));
                        team.context().poll().and_then(|()| work(position, &team))
                    });
                ended.unwrap_or_else(|error| shared.fail(error));
            };
            match teams.count {
                1 => lead(),
                count => broadcast(&pool(count)?, &lead),
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::Mutex;

    use super::*;
    use crate::Error;
    use crate::engine::{Context, Plan, Problem};

    const GIB: u64 = 1 << 30;

    /// Unit u of piece p is p * u. A team computes the even pieces, and may fail in one.
    struct Grid {
        failing: Option<u64>,
        team_sizes: Mutex<BTreeSet<usize>>,
    }

    impl Problem for Grid {
        type Tally = u128;
        type Scratch = ();

        fn plan(&self) -> Plan {
            Plan::new("grid", 1, 200)
        }

        fn units(&self, _: u64) -> u64 {
            10
        }

        fn teamwork(&self) -> Option<&dyn Teamwork<u128>> {
            Some(self)
        }

        fn scratch(&self) {}

        fn unit(&self, piece: u64, unit: u64, (): &mut (), _: &Context) -> Result<u128> {
            if self.failing == Some(piece) {
                Err(Error::Overflow)
            } else {
                Ok((piece * unit).into())
            }
        }
    }

    impl Teamwork<u128> for Grid {
        fn wanted_bytes(&self) -> u64 {
            GIB
        }

        fn piece(&self, piece: u64, team: &Team) -> Option<Result<UnitSum<u128>>> {
            self.team_sizes.lock().unwrap().insert(team.threads());
            piece.is_multiple_of(2).then(|| {
                let units =
                    team.map(10, 1.0, |at, own, run| self.unit(piece, at as u64, own, run))?;
                let mut sum = UnitSum::new(piece, 10);
                (0..).zip(&units).try_for_each(|(unit, value)| sum.add(unit, value)).map(|()| sum)
            })
        }
    }

    #[test]
    fn several_teams_count_each_piece_once_and_report_the_first_failure() {
        let mut runner = Runner::new();
        runner.teams = Some(Teams { count: 3, threads: 7, bytes: GIB });
        let grid = |failing| Grid { failing, team_sizes: Mutex::default() };
        let sound = grid(None);
        let outcome = runner.run(&sound).unwrap();
        assert_eq!((outcome.answer, outcome.units), (19_900 * 45, 2000));
        assert!(sound.team_sizes.lock().unwrap().is_subset(&[2, 3].into()));
        for piece in [0, 51, 100] {
            assert!(matches!(runner.run(&grid(Some(piece))), Err(Error::Overflow)), "{piece}");
        }
    }

    #[test]
    fn a_server_gives_every_thread_work_and_every_team_the_memory_that_pays() {
        let teams = Teams::form(200, 400 * GIB, 10 * GIB, 500_000);
        assert_eq!(teams, Teams { count: 25, threads: 200, bytes: 16 * GIB });
        // With less memory teams grow, but not without end.
        assert_eq!(Teams::form(200, 100 * GIB, 10 * GIB, 500_000).count, 10);
        assert_eq!(Teams::form(200, 28 * GIB, 10 * GIB, 500_000).count, 7);
        assert_eq!(Teams::form(200, 400 * GIB, 10 * GIB, 3).count, 3);
        assert_eq!(Teams::form(2, 400 * GIB, 10 * GIB, 100).count, 1);
    }

    #[test]
    fn teams_share_out_just_the_threads_and_no_more_than_the_memory() {
        for (threads, budget) in
            (1..300).flat_map(|t| [0, GIB / 3, 7 * GIB, 900 * GIB].map(|b| (t, b)))
        {
            for pieces in [0, 1, 5, 1000] {
                let teams = Teams::form(threads, budget, 2 * GIB, pieces);
                let sizes = Vec::from_iter((0..teams.count).map(|number| teams.size(number)));
                assert_eq!(sizes.iter().sum::<usize>(), teams.threads);
                assert!(sizes.iter().all(|&size| size >= 1 && size + 1 >= sizes[0]));
                assert!(teams.threads == threads || budget < threads as u64 * THREAD_BYTES);
                assert!(teams.bytes * teams.count as u64 <= budget);
            }
        }
    }
}
