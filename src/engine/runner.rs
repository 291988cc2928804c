//! The settings of a run, and the loop that every thread runs.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use super::context::Shared;
use super::ledger::{Ledger, Queue, Whole, Witness};
use super::progress::{Meter, Observer, total_cost};
use super::{Cancel, Context, Problem, Progress, Tally, Work};
use crate::{Error, Result};

/// The answer of a finished run, and what it took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<T> {
    /// The exact answer.
    pub answer: T,
    /// The size of the search, if the problem measures it.
    pub work: Option<Work>,
    /// The number of units that were computed.
    pub units: u64,
    /// The threads that the run was given. A small problem may start fewer.
    pub threads: usize,
    /// Wall-clock time.
    pub elapsed: Duration,
}

impl<T> Outcome<T> {
    /// The same outcome, with its answer passed through `convert`.
    pub(crate) fn try_map<U>(self, convert: impl FnOnce(T) -> Result<U>) -> Result<Outcome<U>> {
        let Self { answer, work, units, threads, elapsed } = self;
        Ok(Outcome { answer: convert(answer)?, work, units, threads, elapsed })
    }
}

/// Runs problems. By default it uses every core, and has no limits.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Runner {
    threads: Option<usize>,
    cancel: Cancel,
    deadline: Option<(Instant, Duration)>,
    memory_limit: Option<u64>,
    observer: Option<Observer>,
}

/// What one thread has added up.
struct Share<T> {
    total: T,
    work: Option<Work>,
    units: u64,
}

impl Runner {
    /// The most threads that a run accepts.
    pub const MAX_THREADS: usize = 4096;

    /// A runner with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cores that this process may use, given its affinity and its cgroup's quota.
    pub fn usable_cores() -> usize {
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(Self::MAX_THREADS))
    }

    /// Uses this many threads, from 1 to [`Runner::MAX_THREADS`]. One thread is the caller's own.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Stops with [`Error::Cancelled`] once `token` is set.
    pub fn cancel(mut self, token: Cancel) -> Self {
        self.cancel = token;
        self
    }

    /// Stops with [`Error::TimeLimit`] once `limit` has passed.
    ///
    /// The clock starts at this call, so one limit covers all that this runner and its clones run.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.deadline = Instant::now().checked_add(limit).map(|deadline| (deadline, limit));
        self
    }

    /// Stops with [`Error::Memory`] if a problem asks to [reserve](Context::reserve) more.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Calls `observer` about ten times a second, on one of the working threads.
    pub fn on_progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.observer = Some(Observer(Arc::new(observer)));
        self
    }

    /// Computes every unit of `problem`, and returns its answer.
    pub fn run<P: Problem>(&self, problem: &P) -> Result<Outcome<P::Tally>> {
        let whole = Whole { pieces: problem.plan().pieces };
        self.sum(problem, &whole)?.try_map(|total| problem.finish(total))
    }

    /// The memory limit, or without one what the machine, the cgroup and `ulimit -v` leave.
    pub(crate) fn memory_budget(&self) -> u64 {
        self.memory_limit.unwrap_or_else(super::memory::available)
    }

    /// The threads that a run is given.
    pub(super) fn thread_count(&self) -> Result<usize> {
        let threads = self.threads.unwrap_or_else(Self::usable_cores);
        if !(1..=Self::MAX_THREADS).contains(&threads) {
            let most = Self::MAX_THREADS;
            return Err(Error::Invalid(format!(
                "cannot use {threads} threads; choose 1 to {most}"
            )));
        }
        Ok(threads)
    }

    fn shared(&self, meter: Option<Meter>) -> Arc<Shared> {
        let (cancel, deadline, memory_limit) =
            (self.cancel.clone(), self.deadline, self.memory_limit);
        Arc::new(Shared { cancel, deadline, memory_limit, meter, ..Shared::default() })
    }

    /// What the threads of a run have in common, if its progress comes in shares of 1.
    pub(super) fn shared_for_shares(&self, threads: usize) -> Arc<Shared> {
        let meter = |observer| Meter::new(observer, 1.0, Default::default(), threads);
        self.shared(self.observer.clone().map(meter))
    }

    /// Fails if a run would be stopped now. It is for waits that come before one.
    pub(super) fn check_limits(&self) -> Result<()> {
        Context::new(self.shared(None)).poll()
    }

    /// Adds up the ledger's pieces, without the problem's last step.
    pub(crate) fn sum<P: Problem>(
        &self,
        problem: &P,
        ledger: &impl Ledger<P::Tally>,
    ) -> Result<Outcome<P::Tally>> {
        let (started, threads) = (Instant::now(), self.thread_count()?);
        let shared = self.shared(self.observer.clone().map(|observer| {
            let cost = total_cost(ledger.len(), |at| problem.cost(ledger.piece(at)));
            Meter::new(observer, cost, ledger.earlier(), threads)
        }));

        let queue = Queue::new(ledger.len(), threads as u64);
        let first_error = OnceLock::new();
        let useful = if problem.is_tiny() && self.threads.is_none() { 1 } else { ledger.len() };
        let fail = |error| {
            // The cause is stored before the others are stopped, so it is the one reported.
            let _ = first_error.set(error);
            shared.failed.store(true, Relaxed);
        };
        let task = || {
            let context = Context::new(Arc::clone(&shared));
            let total = drain(problem, ledger, &queue, &context).unwrap_or_else(|error| {
                fail(error);
                Tally::zero()
            });
            Share { total, work: context.work(), units: context.units() }
        };
        let shares =
            tending(ledger, fail, || on_threads(useful.min(threads as u64) as usize, task))?;
        if let Some(error) = first_error.into_inner() {
            return Err(error);
        }

        let (mut answer, mut work, mut units) = (P::Tally::zero(), None, 0);
        for share in shares {
            answer.accumulate(&share.total)?;
            work = Work::sum(work, share.work);
            units += share.units;
        }
        Ok(Outcome { answer, work, units, threads, elapsed: started.elapsed() })
    }
}

/// Runs `work`, beside the ledger's own thread if it has one.
fn tending<T, L: Ledger<T>, R>(
    ledger: &L,
    fail: impl Fn(Error) + Send,
    work: impl FnOnce() -> Result<R>,
) -> Result<R> {
    if !L::SAVES {
        return work();
    }
    std::thread::scope(|scope| {
        // Dropped when the work ends, even in a panic.
        let (_working, ended) = mpsc::channel();
        std::thread::Builder::new()
            .spawn_scoped(scope, move || ledger.tend(ended).unwrap_or_else(fail))
            .map_err(|error| Error::io("start a thread", error))?;
        work()
    })
}

/// Runs `task` once on each of `threads` threads. A single thread needs no pool.
fn on_threads<T: Send>(threads: usize, task: impl Fn() -> T + Sync) -> Result<Vec<T>> {
    if threads <= 1 {
        return Ok(vec![task()]);
    }
    Ok(pool(threads)?.broadcast(|_| task()))
}

/// Starts `threads` threads.
pub(super) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    // A thread that gets its stack but nothing more aborts the process, so some room must be left.
    const SPARE_BYTES: u64 = 16 << 20;
    let mut is_capped = true;
    let start = |thread: rayon::ThreadBuilder| {
        match is_capped.then(super::memory::address_space).flatten() {
            Some(..SPARE_BYTES) => return Err(std::io::ErrorKind::OutOfMemory.into()),
            room => is_capped = room.is_some(),
        }
        std::thread::Builder::new().spawn(|| thread.run()).map(drop)
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(start).build().map_err(
        |error| Error::io(format!("start {threads} threads"), std::io::Error::other(error)),
    )
}

/// Runs pieces until the queue is empty, and returns their sum.
fn drain<P: Problem, L: Ledger<P::Tally>>(
    problem: &P,
    ledger: &L,
    queue: &Queue,
    context: &Context,
) -> Result<P::Tally> {
    let mut scratch = None;
    let mut total = P::Tally::zero();
    context.poll()?;
    for position in queue.positions() {
        let piece = ledger.piece(position);
        let (units, cost) = (problem.units(piece), problem.cost(piece));
        let mut tally = P::Tally::zero();
        let mut witness = Witness::new(piece, units);
        if units == 0 {
            context.poll()?;
            context.advance(0, cost);
        }
        for unit in 0..units {
            context.poll()?;
            let scratch = scratch.get_or_insert_with(|| problem.scratch());
            let value = problem.unit(piece, unit, scratch, context)?;
            tally.accumulate(&value)?;
            if L::SAVES {
                witness.offer(unit, value);
            }
            context.advance(1, cost / units as f64);
        }
        ledger.settle(piece, &tally)?;
        if L::SAVES {
            ledger.save(piece, &tally, witness);
        }
        total.accumulate(&tally)?;
    }
    Ok(total)
}
