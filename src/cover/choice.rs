//! Which method counts: a race between the memo and a search, and a model of the two searches.
//!
//! Both runners count their *effort*, in units of about a nanosecond, and each has an expectation of its whole. The
//! memo goes on while it expects less than the search does. A search expects at least what it has spent, so however
//! wrong its probes are, the loser takes about as much as the winner at most. No clock or thread has a say.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::bitset::{Bitset, Tables};
use super::memo::{Memo, Swept, Trial};
use super::solvers::Solvers;
use super::tree::Cursor;
use super::{Matrix, Method, count};
use crate::engine::{Outcome, Random, Runner, Team, Work, hold};
use crate::{BigUint, Error, Result};

/// The most memory of the tables of [`Method::Bitset`] and one solver: if it is named, and if not.
pub(super) const BITSET_BYTES: [u64; 2] = [1 << 30, 1 << 27];

/// The effort of the search's first turn, and more for each entry. The memo could not begin with less.
const FIRST_TURN: [u64; 2] = [200_000, 5];

/// The probes may take this share of the memo's effort, and of the search that they expect.
const PROBING: [f64; 2] = [1.0 / 4.0, 1.0 / 100.0];

/// Probes are so many times too high with a chance of at most one in that many.
const FAR_BEHIND: f64 = 1e4;

/// The most effort of either runner before a job's method is settled. Every shard spends it again.
const LONGEST_HEAT: f64 = 3e9;

/// A search of more effort, some weeks, does not take the place of a memo that was refused memory for its layers.
const HOPELESS: f64 = 1e15;

/// The memory of the tables of bitsets, and of one solver.
pub(super) fn bitset_bytes(matrix: &Matrix) -> u64 {
    Tables::bytes(matrix) + Bitset::bytes(matrix)
}

/// The effort of a node near the root, by bitsets and by dancing links. The first read the live words for each
/// block of items, and the second unlink and restore the options that clash.
fn node_efforts(matrix: &Matrix) -> [f64; 2] {
    let options = matrix.options().max(1) as f64;
    let (length, items) = (matrix.entries() as f64 / options, matrix.items().max(1) as f64);
    let primary = matrix.primary_items() as f64;
    let clashing = (length * length * options / items).min(options);
    [
        (options / 64.0).ceil() * (primary / 16.0 + length / 4.0),
        primary / 2.0 + 2.0 * length * clashing,
    ]
}

/// Whether bitsets should be the faster search. Deeper down, they gain more.
pub(super) fn suits_bitsets(matrix: &Matrix) -> bool {
    let [bitsets, links] = node_efforts(matrix);
    bitsets <= 2.0 * links && bitset_bytes(matrix) <= BITSET_BYTES[1]
}

/// Roughly the effort of a usual node, by the faster search.
pub(super) fn node_effort(matrix: &Matrix) -> u64 {
    let [bitsets, links] = node_efforts(matrix);
    50 + (bitsets / 8.0).min(links / 2.0).min(2000.0) as u64
}

/// The search as a runner, before it starts in earnest.
struct Prober {
    cursor: Cursor,
    random: Random,
    /// The effort that it is known to need.
    least: f64,
    /// The sum of the probes' guesses, their number and their effort.
    guesses: f64,
    probes: f64,
    spent: f64,
}

impl Prober {
    fn expected(&self) -> f64 {
        self.least.max(self.guesses / self.probes.max(1.0))
    }

    /// Probes for a part of the memo's `effort`, or a small part of the search's, unless that is far behind.
    fn probe(&mut self, effort: f64, team: &Team) -> Result<()> {
        while self.probes < 2.0
            || self.spent < (PROBING[0] * effort).min(PROBING[1] * self.expected())
                && self.expected() < FAR_BEHIND * effort
        {
            let (guess, spent) = self.cursor.probe(&mut self.random, &team.context())?;
            self.guesses += guess;
            self.probes += 1.0;
            self.spent += spent;
        }
        Ok(())
    }

    /// Searches from the root. Returns the count and its work, if that ends within this effort.
    fn run(&mut self, effort: u64, team: &Team) -> Result<Option<(BigUint, Option<Work>)>> {
        let context = team.context();
        let (covers, _) = self.cursor.count_within(&[], effort, &context)?;
        self.least = self.least.max(effort as f64);
        Ok(covers.map(|covers| (covers.into(), context.work())))
    }
}

/// A count, by which method, and its work.
type Finish = (BigUint, Method, Option<Work>);

struct Race<'a> {
    solvers: &'a Solvers<'a>,
    matrix: &'a (dyn Fn() -> Arc<Matrix> + Sync),
    team: &'a Team,
    /// `None` once it has lost for want of memory.
    memo: Option<Trial>,
    /// What it was then refused.
    refusal: Option<Error>,
    /// The effort that the search expects.
    expected: f64,
}

impl<'a> Race<'a> {
    fn new(
        solvers: &'a Solvers<'a>,
        matrix: &'a (dyn Fn() -> Arc<Matrix> + Sync),
        team: &'a Team,
    ) -> Self {
        let memo = Some(Trial::new(solvers.matrix(), solvers.matrix().bytes(), u64::MAX));
        Self { solvers, matrix, team, memo, refusal: None, expected: 0.0 }
    }

    /// The effort of the search at which the memo gets its next turn.
    fn threshold(&self) -> f64 {
        self.memo.as_ref().map_or(f64::INFINITY, Trial::threshold)
    }

    /// Gives the memo its turn, up to the effort `most` in all.
    fn merge(&mut self, most: f64) -> Result<Option<Finish>> {
        let Some(memo) = &mut self.memo else { return Ok(None) };
        match memo.advance(self.expected, most, self.matrix, self.team) {
            Ok(Some(count)) => {
                return Ok(Some((count, Method::Memo, Some(Work::new(memo.states(), 0)))));
            }
            // It would only hold on to the memory.
            Ok(None) if memo.is_cramped() && memo.threshold() > self.expected => self.memo = None,
            Ok(None) => {}
            Err(error @ Error::Memory { .. }) => (self.memo, self.refusal) = (None, Some(error)),
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    /// Gives the search a short turn, and then the memo and the probes longer and longer ones. It ends once the
    /// memo is behind, or has taken the effort `most`.
    fn heat(&mut self, most: f64) -> Result<(Option<Finish>, Prober)> {
        let (cursor, random) = (self.solvers.cursor(), Random::new(0));
        let mut search =
            Prober { cursor, random, least: 0.0, guesses: 0.0, probes: 0.0, spent: 0.0 };
        let mut turn = FIRST_TURN[0] + FIRST_TURN[1] * self.solvers.matrix().entries() as u64;
        if let Some((count, work)) = search.run(turn, self.team)? {
            return Ok((Some((count, self.solvers.method(), work)), search));
        }
        loop {
            turn = turn.saturating_mul(2);
            search.probe(turn as f64, self.team)?;
            self.expected = search.expected();
            self.memo.iter_mut().for_each(|memo| memo.rivals_estimate = self.expected);
            let finish = self.merge(most.min(turn as f64))?;
            if finish.is_some() || self.threshold() > self.expected || turn as f64 >= most {
                return Ok((finish, search));
            }
        }
    }

    /// A heat, for a question that cannot change its method later. It has a result if either runner has ended.
    fn settle(&mut self, most: f64) -> Result<Option<Finish>> {
        let (mut finish, mut search) = self.heat(most)?;
        // The probes may have missed most of the tree. A search that is as short as they say soon shows it.
        while finish.is_none()
            && self.expected < self.threshold()
            && self.expected < LONGEST_HEAT / 8.0
        {
            let turn = (2.0 * self.expected).max(self.threshold().min(LONGEST_HEAT / 8.0));
            if let Some((count, work)) = search.run(turn as u64, self.team)? {
                return Ok(Some((count, self.solvers.method(), work)));
            }
            self.expected = turn;
            finish = self.merge(most)?;
        }
        Ok(finish)
    }

    /// The search on all threads. Whenever it passes the memo's threshold, it waits for the memo's turn.
    fn run(self, runner: &Runner) -> Result<std::result::Result<Outcome<u128>, Finish>> {
        let (solvers, spent) = (self.solvers, AtomicU64::new(0));
        let threshold = AtomicU64::new(self.threshold() as u64);
        let race = Mutex::new((self, None));
        let hear = |effort: u64| {
            let spent = spent.fetch_add(effort, Relaxed).saturating_add(effort);
            if spent < threshold.load(Relaxed) {
                return Ok(());
            }
            let (race, finish) = &mut *hold(&race);
            if finish.is_none() {
                race.expected = race.expected.max(spent as f64);
                *finish = race.merge(f64::INFINITY)?;
                threshold
                    .store(if finish.is_some() { 0 } else { race.threshold() as u64 }, Relaxed);
            }
            if finish.is_some() { Err(Error::Cancelled) } else { Ok(()) }
        };
        let ended =
            count::plan(solvers.sharing(&hear), None, runner).and_then(|plan| runner.run(&plan));
        hold(&race).1.take().map_or_else(|| ended.map(Ok), |finish| Ok(Err(finish)))
    }
}

/// Counts by whichever method ends first, and names that.
pub(super) fn count(
    solvers: &Solvers,
    matrix: &(dyn Fn() -> Arc<Matrix> + Sync),
    runner: &Runner,
) -> Result<(Outcome<BigUint>, Method)> {
    solvers.require_room(runner)?;
    let runner = &runner.steady();
    let mut units = 1;
    let raced = runner.in_stages(|team| {
        let mut race = Race::new(solvers, matrix, team);
        let own = team.reserve((solvers.common_bytes() + solvers.cursor_bytes()) as usize)?;
        if let (Some(finish), _) = race.heat(f64::INFINITY)? {
            return Ok(finish);
        }
        let more = team.reserve((team.free_bytes() / 2) as usize)?;
        let beside = runner.clone().memory_limit((own.bytes() + more.bytes()) as u64);
        let searched = match race.run(&beside) {
            Ok(Err(finish)) => return Ok(finish),
            Ok(Ok(searched)) => searched,
            // The memo is gone now, and its memory free.
            Err(Error::Memory { .. }) => {
                runner.run(&count::plan(solvers.sharing(&|_| Ok(())), None, runner)?)?
            }
            Err(error) => return Err(error),
        };
        units = searched.units;
        Ok((searched.answer.into(), solvers.method(), searched.work))
    })?;
    let (method, work) = (raced.answer.1, raced.answer.2);
    Ok((Outcome { work, units, ..raced }.try_map(|(count, ..)| Ok(count))?, method))
}

/// The memo, if it is to count a job, whose method cannot change later. That is if it wins a short race, or is
/// sure to win a long one.
pub(super) fn memo_for_a_job(
    solvers: &Solvers,
    matrix: &(dyn Fn() -> Arc<Matrix> + Sync),
    runner: &Runner,
) -> Result<Option<Memo>> {
    solvers.require_room(runner)?;
    let choose = |team: &Team| {
        let mut race = Race::new(solvers, matrix, team);
        let _own = team.reserve((solvers.common_bytes() + solvers.cursor_bytes()) as usize)?;
        let finish = race.settle(LONGEST_HEAT)?;
        let is_ahead = |memo: &Trial| match &finish {
            Some((_, method, _)) => *method == Method::Memo,
            None => memo.bound() < race.expected,
        };
        Ok(race.memo.filter(is_ahead).and_then(Trial::into_memo))
    };
    // Both routes must have one plan.
    Ok(runner.clone().second_route(false).in_stages(choose)?.answer)
}

/// The layers of the memo, if it `is_named` or wins a race.
pub(super) fn swept(
    solvers: &Solvers,
    matrix: &(dyn Fn() -> Arc<Matrix> + Sync),
    is_named: bool,
    team: &Team,
) -> Result<Option<Swept>> {
    let mut race = Race::new(solvers, matrix, team);
    race.memo.iter_mut().for_each(|memo| memo.leaves_trail = true);
    let finish = if is_named {
        race.expected = f64::INFINITY;
        race.merge(f64::INFINITY)?
    } else {
        let _own = team.reserve((solvers.common_bytes() + solvers.cursor_bytes()) as usize)?;
        race.settle(f64::INFINITY)?
    };
    match (finish, race.refusal) {
        (Some((covers, Method::Memo, _)), _) => {
            Ok(race.memo.and_then(|memo| memo.into_swept(covers)))
        }
        (None, Some(refusal)) if race.expected > HOPELESS => Err(refusal),
        _ => Ok(None),
    }
}
