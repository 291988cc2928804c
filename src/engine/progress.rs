//! How far a run has come, measured in the problem's own costs.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Random;

pub(super) const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// The most pieces whose cost is looked at to find the cost of all.
const COST_SAMPLES: u64 = 1 << 14;

/// A report on a run that is under way.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. It never goes back.
    pub fraction: f64,
    /// Time since the run began.
    pub elapsed: Duration,
    /// Time left at the pace so far; unknown until a unit is finished.
    pub remaining: Option<Duration>,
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
    total_cost: f64,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    done_cost: f64,
    next_report: Instant,
}

impl Meter {
    pub fn new(observer: Observer, total_cost: f64) -> Self {
        let started = Instant::now();
        let state = Mutex::new(State { done_cost: 0.0, next_report: started + REPORT_INTERVAL });
        Self { observer, started, total_cost, state }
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
        let fraction = if done_cost > 0.0 { (done_cost / self.total_cost).min(1.0) } else { 0.0 };
        let seconds_left = elapsed.as_secs_f64() * (1.0 - fraction) / fraction;
        Progress { fraction, elapsed, remaining: Duration::try_from_secs_f64(seconds_left).ok() }
    }
}

/// The sum of `cost` over `0..pieces`: exact for few pieces, and from a sample for many.
///
/// The sample takes one piece from each of equal stretches, at a scattered place, so that neither a
/// trend nor a period in the costs misleads it.
pub(super) fn total_cost(pieces: u64, cost: impl Fn(u64) -> f64) -> f64 {
    let stretches = pieces.min(COST_SAMPLES);
    let bound = |stretch| (u128::from(pieces) * u128::from(stretch) / u128::from(stretches)) as u64;
    let stretch_cost = |stretch: u64| {
        let (start, length) = (bound(stretch), bound(stretch + 1) - bound(stretch));
        cost(start + Random::new(stretch).below(length)) * length as f64
    };
    (0..stretches).map(stretch_cost).sum()
}
