//! What a unit can see of the run that it is part of.

use std::cell::Cell;
use std::sync::atomic::{
    AtomicBool, AtomicU64,
    Ordering::{Acquire, Relaxed, Release},
};
use std::sync::{Arc, Mutex, OnceLock, RwLock};
use std::time::{Duration, Instant};

use super::memory;
use super::progress::{Meter, REPORT_INTERVAL};
use super::spares::Spares;
use super::teams::Teams;
use super::threads::hold;
use crate::{Error, Result};

/// Stops runs from another thread or a signal handler. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Token>);

#[derive(Debug, Default)]
struct Token {
    is_set: AtomicBool,
    /// The time limit that set it, if one did.
    limit: OnceLock<Duration>,
}

impl Cancel {
    /// A token that is not yet set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every run that holds this token end soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.is_set.store(true, Release);
    }

    /// The same, but the runs end with [`Error::TimeLimit`].
    pub(crate) fn expire(&self, limit: Duration) {
        self.0.limit.get_or_init(|| limit);
        self.cancel();
    }

    /// What a run that this token has stopped ends with.
    #[cold]
    pub(crate) fn error(&self) -> Error {
        self.0.limit.get().map_or(Error::Cancelled, |&limit| Error::TimeLimit(limit))
    }

    /// Whether [`Cancel::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_set.load(Acquire)
    }
}

/// The size of a search, in measures that are the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Legal partial solutions, the root included.
    pub nodes: u128,
    /// Moves that were ruled out at the nodes that were expanded.
    pub pruned: u128,
}

impl Work {
    /// So many nodes and pruned moves.
    pub fn new(nodes: u128, pruned: u128) -> Self {
        Self { nodes, pruned }
    }

    /// The sum of two counters, of which either may never have been used.
    pub(super) fn sum(left: Option<Self>, right: Option<Self>) -> Option<Self> {
        match (left, right) {
            (Some(left), Some(right)) => {
                Some(Self { nodes: left.nodes + right.nodes, pruned: left.pruned + right.pruned })
            }
            _ => left.or(right),
        }
    }
}

/// What the threads of one run have in common.
#[derive(Debug, Default)]
pub(super) struct Shared {
    pub cancel: Cancel,
    /// Set by the first thread that fails, so that the others stop too.
    pub failed: AtomicBool,
    pub first_error: Mutex<Option<Error>>,
    /// The work and the units of the threads that have ended.
    pub done: Mutex<(Option<Work>, u64)>,
    /// When to stop, and the limit from which that came.
    pub deadline: Option<(Instant, Duration)>,
    pub is_second_route: bool,
    pub memory_limit: Option<u64>,
    pub memory_reserved: AtomicU64,
    pub memory_peak: AtomicU64,
    /// With what is reserved, they never take more than that peak.
    pub spares: Spares,
    /// What the system had left when that was first asked.
    pub memory_available: OnceLock<u64>,
    /// Is written by a thread that needs the whole budget, and read by those that share it.
    pub memory_turn: RwLock<()>,
    pub teams: Option<Teams>,
    pub meter: Option<Meter>,
}

impl Shared {
    /// Stops the run. The cause is stored before the others are stopped, so it is the one reported.
    pub fn fail(&self, error: Error) {
        hold(&self.first_error).get_or_insert(error);
        self.failed.store(true, Relaxed);
    }

    pub fn take_failure(&self) -> Result<()> {
        hold(&self.first_error).take().map_or(Ok(()), Err)
    }

    /// Adds to the run's counters.
    pub fn count(&self, work: Option<Work>, units: u64) {
        let mut done = hold(&self.done);
        *done = (Work::sum(done.0, work), done.1 + units);
    }
}

/// Bytes of the run's memory budget, which go back to it when this is dropped, on any thread.
pub(crate) struct Reserved {
    pub(super) shared: Arc<Shared>,
    bytes: u64,
}

impl Reserved {
    pub fn bytes(&self) -> usize {
        self.bytes as usize
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        self.shared.memory_reserved.fetch_sub(self.bytes, Relaxed);
    }
}

/// One thread's link to its run: cancelling, work counters and the memory budget.
///
/// The default belongs to no run and sets no limits.
#[derive(Debug, Default)]
pub struct Context {
    pub(super) shared: Arc<Shared>,
    work: Cell<Option<Work>>,
    units: Cell<u64>,
    /// This thread's part of the reserved bytes.
    reserved: Cell<u64>,
    /// Whether work that is refused memory will be done again with fewer threads. Then the system's
    /// memory is a limit too, if the run has no other.
    can_give_way: Cell<bool>,
    /// Cost of the units that were finished since the meter was last told.
    unreported_cost: Cell<f64>,
    next_report: Cell<Option<Instant>>,
}

impl Context {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        let mut context = Self::default();
        context.shared = shared;
        context
    }

    /// Another link to the same run.
    pub(crate) fn another(&self) -> Self {
        Self::new(Arc::clone(&self.shared))
    }

    /// Fails if the run should stop; pass the error on.
    ///
    /// It costs a few tens of nanoseconds at most. Call it every few milliseconds or oftener: there
    /// is no timer thread, so this is also where time limits are noticed and progress is reported.
    #[inline]
    pub fn poll(&self) -> Result<()> {
        let shared = &*self.shared;
        if shared.cancel.is_cancelled() {
            return Err(shared.cancel.error());
        }
        if shared.failed.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        if shared.deadline.is_some() || shared.meter.is_some() {
            return self.watch_clock();
        }
        Ok(())
    }

    fn watch_clock(&self) -> Result<()> {
        let now = Instant::now();
        if let Some((deadline, limit)) = self.shared.deadline
            && now >= deadline
        {
            return Err(Error::TimeLimit(limit));
        }
        if let Some(meter) = &self.shared.meter
            && self.next_report.get().is_none_or(|due| now >= due)
        {
            self.next_report.set(Some(now + REPORT_INTERVAL / 2));
            meter.advance(self.unreported_cost.take(), now);
        }
        Ok(())
    }

    /// Whether the run takes the [second route](super::Runner::second_route).
    pub fn is_second_route(&self) -> bool {
        self.shared.is_second_route
    }

    /// Adds to this thread's work counters.
    pub fn record(&self, work: Work) {
        self.work.set(Work::sum(self.work.get(), Some(work)));
    }

    /// All that was recorded through this context, if anything was.
    pub fn work(&self) -> Option<Work> {
        self.work.get()
    }

    /// The bytes that all threads of the run may hold together, if there is a limit.
    pub fn memory_limit(&self) -> Option<u64> {
        self.shared.memory_limit
    }

    /// Takes `bytes` from the run's memory budget, or fails with [`Error::Memory`].
    ///
    /// Call it before a large allocation, and pass the error on. If other threads are at work, this
    /// one then drops its scratch value, gives back all that it took, and leaves its piece to them.
    /// So a run fails only if a single thread needs more than [`Runner::memory_limit`].
    ///
    /// [`Runner::memory_limit`]: super::Runner::memory_limit
    pub fn reserve(&self, bytes: u64) -> Result<()> {
        let shared = &*self.shared;
        let limit_at = |needed| match shared.memory_limit {
            Some(limit) => limit,
            None if self.can_give_way.get() && needed > memory::TRIFLE => {
                *shared.memory_available.get_or_init(memory::available)
            }
            None => u64::MAX,
        };
        let take = |held: u64| Some(held.saturating_add(bytes)).filter(|&all| all <= limit_at(all));
        let held = shared.memory_reserved.fetch_update(Relaxed, Relaxed, take).map_err(|held| {
            let needed = held.saturating_add(bytes);
            Error::Memory { needed, limit: limit_at(needed) }
        })?;
        let all = held.saturating_add(bytes);
        let peak = shared.memory_peak.fetch_max(all, Relaxed);
        shared.spares.shrink_to(usize::try_from(peak.saturating_sub(all)).unwrap_or(usize::MAX));
        self.reserved.set(self.reserved.get().saturating_add(bytes));
        Ok(())
    }

    /// Takes `bytes` as [`Context::reserve`] does, for as long as the result lives.
    pub(crate) fn hold(&self, bytes: u64) -> Result<Reserved> {
        let own = self.reserved.get();
        self.reserve(bytes).map(|()| self.reserved.set(own))?;
        Ok(Reserved { shared: Arc::clone(&self.shared), bytes })
    }

    /// Makes `held` at least `bytes`, for buffers that only grow.
    pub(crate) fn hold_at_least(&self, held: &mut Option<Reserved>, bytes: usize) -> Result<()> {
        let before = held.as_ref().map_or(0, Reserved::bytes);
        if bytes > before {
            let mut all = self.hold((bytes - before) as u64)?;
            all.bytes += held.as_mut().map_or(0, |held| std::mem::take(&mut held.bytes));
            *held = Some(all);
        }
        Ok(())
    }

    /// The run's limit or else what the system has, for work that wants `wanted` bytes but can do with less.
    pub(crate) fn memory_budget(&self, wanted: u64) -> u64 {
        let available = || *self.shared.memory_available.get_or_init(memory::available);
        self.memory_limit()
            .unwrap_or_else(|| if wanted > memory::TRIFLE { available() } else { wanted })
    }

    /// The memory of each team, or all of the budget if the run has no teams.
    pub(crate) fn team_bytes(&self) -> u64 {
        self.shared.teams.map_or_else(|| self.memory_budget(u64::MAX), |teams| teams.bytes)
    }

    /// The threads of the largest team, for a probe that works alone in their place.
    pub(crate) fn team_threads(&self) -> usize {
        self.shared.teams.map_or(1, |teams| teams.size(0))
    }

    /// Gives back `bytes` that [`Context::reserve`] took.
    pub fn release(&self, bytes: u64) {
        let give = |held: u64| Some(held.saturating_sub(bytes));
        // The closure never declines, so neither does the update.
        let _ = self.shared.memory_reserved.fetch_update(Relaxed, Relaxed, give);
        self.reserved.set(self.reserved.get().saturating_sub(bytes));
    }

    /// Runs `work`, and then gives back all that it left reserved.
    pub(crate) fn releasing<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.reserved.get();
        let result = work();
        self.release(self.reserved.get().saturating_sub(before));
        result
    }

    /// Runs `work` beside other threads' calls, and if memory is short, again while they wait.
    pub(crate) fn sharing_memory<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        let turn = self.shared.memory_turn.read();
        let could = self.can_give_way.replace(true);
        let result = self.releasing(&mut work);
        self.can_give_way.set(could);
        drop(turn);
        if !matches!(result, Err(Error::Memory { .. })) {
            return result;
        }
        let _turn = self.shared.memory_turn.write();
        self.releasing(work)
    }

    /// The same link, for a thread whose work others can take over if `can` is true.
    pub(super) fn giving_way(self, can: bool) -> Self {
        self.can_give_way.set(can);
        self
    }

    /// Whether `error` only means that this thread should leave its work to others.
    pub(super) fn gives_way_at(&self, error: &Error) -> bool {
        self.can_give_way.get() && matches!(error, Error::Memory { .. })
    }

    /// Runs `work`, whose units and counters are forgotten if it fails.
    #[inline]
    pub(super) fn attempt<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (counters, units) = (self.work.get(), self.units.get());
        work().inspect_err(|_| {
            self.work.set(counters);
            self.units.set(units);
        })
    }

    /// Notes that `units` more units, of `cost` together, are finished.
    pub(super) fn advance(&self, units: u64, cost: f64) {
        self.units.set(self.units.get() + units);
        self.unreported_cost.set(self.unreported_cost.get() + cost);
    }

    /// Adds this thread's counters to those of the run.
    pub(super) fn end(self) {
        self.shared.count(self.work.get(), self.units.get());
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // The other threads may run on for long, and their reports should include this one's end.
        if let Some(meter) = &self.shared.meter {
            meter.add(self.unreported_cost.take());
        }
        if std::thread::panicking() {
            self.shared.failed.store(true, Relaxed);
        }
    }
}
