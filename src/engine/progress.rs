//! How far a run has come, measured in the problem's own costs.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Random;

pub(super) const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// The most ranges of pieces that are told apart by cost.
const STRETCHES: u64 = 1 << 14;

/// A report on a run that is under way.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. It never goes back.
    pub fraction: f64,
    /// Time since the run began, with that of the runs that it resumes.
    pub elapsed: Duration,
    /// Time left at the pace so far; unknown until a unit is finished.
    pub remaining: Option<Duration>,
}

/// What the runs before a resumed one did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Earlier {
    pub cost: f64,
    pub elapsed: Duration,
    pub core_seconds: f64,
}

/// The caller's receiver of reports.
#[derive(Clone)]
pub(super) struct Observer(pub Arc<dyn Fn(&Progress) + Send + Sync>);

impl fmt::Debug for Observer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Observer")
    }
}

/// Gathers the threads' finished costs, and tells the observer at a steady rate.
#[derive(Debug)]
pub(super) struct Meter {
    observer: Observer,
    started: Instant,
    /// Of the pieces of this run, without the earlier ones.
    total_cost: f64,
    earlier: Earlier,
    threads: f64,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    done_cost: f64,
    next_report: Instant,
}

impl Meter {
    pub fn new(observer: Observer, total_cost: f64, earlier: Earlier, threads: usize) -> Self {
        let started = Instant::now();
        let state = Mutex::new(State { done_cost: 0.0, next_report: started + REPORT_INTERVAL });
        Self { observer, started, total_cost, earlier, threads: threads as f64, state }
    }

    /// Adds finished work. The lock is poisoned only if the observer panicked, which ends the run.
    pub fn add(&self, cost: f64) {
        if let Ok(mut state) = self.state.lock() {
            state.done_cost += cost;
        }
    }

    /// Adds finished work and reports, if a report is due.
    pub fn advance(&self, cost: f64, now: Instant) {
        let Ok(mut state) = self.state.lock() else { return };
        state.done_cost += cost;
        if now >= state.next_report {
            state.next_report = now + REPORT_INTERVAL;
            // Under the lock, so that reports arrive one at a time and in order.
            (self.observer.0)(&self.progress(state.done_cost, now - self.started));
        }
    }

    fn progress(&self, done_cost: f64, elapsed: Duration) -> Progress {
        // The total may be a sample's, and so a little too low.
        let left = (self.total_cost - done_cost).max(0.0);
        let done = self.earlier.cost + done_cost;
        let fraction =
            if done > 0.0 { (done / (self.earlier.cost + self.total_cost)).min(1.0) } else { 0.0 };
        // This run's own pace comes first, since the earlier ones may have had another CPU.
        let pace = if done_cost > 0.0 {
            elapsed.as_secs_f64() / done_cost
        } else {
            self.earlier.core_seconds / self.threads / self.earlier.cost
        };
        let remaining = Duration::try_from_secs_f64(left * pace).ok();
        Progress { fraction, elapsed: elapsed.saturating_add(self.earlier.elapsed), remaining }
    }
}

/// The sum of `cost` over `0..pieces`: exact for few pieces, and from a sample for many.
pub(crate) fn total_cost(pieces: u64, cost: &dyn Fn(u64) -> f64) -> f64 {
    stretch_costs(pieces, cost).sum()
}

/// The same for each of equal stretches of the pieces. The sample takes one piece from each, at a
/// scattered place, so that neither a trend nor a period in the costs misleads it.
pub(super) fn stretch_costs(pieces: u64, cost: &dyn Fn(u64) -> f64) -> impl Iterator<Item = f64> {
    (0..pieces.min(STRETCHES)).map(move |stretch| {
        let (piece, length) = piece_in(stretch, pieces, &mut Random::new(stretch));
        cost(piece) * length
    })
}

/// A random piece of such a stretch, and how many it has.
pub(super) fn piece_in(stretch: u64, pieces: u64, random: &mut Random) -> (u64, f64) {
    let stretches = u128::from(pieces.min(STRETCHES));
    let bound = |stretch| (u128::from(pieces) * u128::from(stretch) / stretches) as u64;
    let length = bound(stretch + 1) - bound(stretch);
    (bound(stretch) + random.below(length), length as f64)
}

/// Some of a plan's pieces, weighed against the others.
pub(crate) struct Portion {
    pub pieces: u64,
    pub cost: f64,
    pub cost_left: f64,
    /// Of the whole cost. It is 1 only if no piece is left.
    pub share: f64,
}

impl Portion {
    /// These of `all` pieces. They may come in any order, and repeat.
    pub fn of(mut taken: Vec<u64>, all: u64, cost_of: &dyn Fn(u64) -> f64) -> Self {
        taken.sort_unstable();
        taken.dedup();
        let pieces = taken.len() as u64;
        let gaps_before = Vec::from_iter(taken.iter().zip(0..).map(|(piece, at)| piece - at));
        let cost = total_cost(pieces, &|at| cost_of(taken[at as usize]));
        let cost_left = total_cost(all - pieces, &|at| {
            cost_of(at + gaps_before.partition_point(|&gaps| gaps <= at) as u64)
        });
        let share = match (pieces == all, cost > 0.0) {
            (true, _) => 1.0,
            (false, true) => (cost / (cost + cost_left)).min(0.999),
            (false, false) => 0.0,
        };
        Self { pieces, cost, cost_left, share }
    }
}
