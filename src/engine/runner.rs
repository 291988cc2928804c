//! The settings of a run, and the loop that every thread runs.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use super::context::Shared;
use super::ledger::{Ledger, Queue, Whole};
use super::progress::{Meter, Observer, total_cost};
use super::sharing::{Parts, Sum};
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
    /// The threads that the run was given. It may start fewer: see [`Runner::threads`].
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
    /// What [`Runner::fitted`] found room for.
    fitting_threads: Option<usize>,
    cancel: Cancel,
    pub(super) is_second_route: bool,
    deadline: Option<(Instant, Duration)>,
    pub(super) memory_limit: Option<u64>,
    observer: Option<Observer>,
}

/// What one thread has added up.
struct Share<T> {
    total: T,
    work: Option<Work>,
    units: u64,
    /// Whether it left early, for want of memory.
    gave_way: bool,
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

    /// Uses up to this many threads, from 1 to [`Runner::MAX_THREADS`]. One thread is the caller's own.
    ///
    /// A run uses fewer if the problem is small or memory is short. It starts at most two for each
    /// [usable core](Runner::usable_cores), or four if that is more.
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

    /// Keeps what a problem holds and [reserves](Context::reserve) within `bytes`, on fewer threads
    /// if need be. Stops with [`Error::Memory`] if a single thread needs more.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Computes the same units by other choices, where a problem has any: a mirrored board, another
    /// split. A fault that depends on the data then spoils other sums, and so a comparison finds it.
    /// A checkpoint [keeps the route](Runner::run_saving) by which it was begun.
    pub fn second_route(mut self, is_second_route: bool) -> Self {
        self.is_second_route = is_second_route;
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

    /// The memory limit, or without one what the machine, the cgroup and `ulimit` leave.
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

    /// The most threads that a run starts. More would only take turns on the cores, and so hold up
    /// every stage, every save and the head of every stream. By default they also suit `ulimit`.
    pub(super) fn workers(&self) -> Result<usize> {
        const FEW: usize = 4;
        let threads = self.thread_count()?.min(self.fitting_threads.unwrap_or(usize::MAX));
        if threads <= FEW {
            return Ok(threads);
        }
        let most = match self.threads {
            Some(_) => 2 * Self::usable_cores(),
            None => super::memory::most_threads().unwrap_or(threads),
        };
        Ok(threads.min(most.max(FEW)))
    }

    /// A runner with no more threads than fit, if each holds `own` bytes beside `common` ones. They
    /// leave room for a stream's waiting output. Only a memory limit refuses the first thread.
    pub(crate) fn fitted(&self, common: u64, own: u64) -> Result<Self> {
        let (workers, needed) = (self.workers()? as u64, common.saturating_add(own));
        let budget = match self.memory_limit {
            Some(limit) if needed > limit => return Err(Error::Memory { needed, limit }),
            None if workers.saturating_mul(own) <= super::memory::TRIFLE => u64::MAX,
            _ => self.memory_budget(),
        };
        let room = (budget - budget / super::stream::OUTPUT_PART).saturating_sub(common);
        let fitting = (room / own.max(1)).clamp(1, workers);
        Ok(Self { fitting_threads: Some(fitting as usize), ..self.clone() })
    }

    fn shared(&self, meter: Option<Meter>) -> Arc<Shared> {
        let (cancel, deadline, memory_limit) =
            (self.cancel.clone(), self.deadline, self.memory_limit);
        Arc::new(Shared {
            cancel,
            deadline,
            is_second_route: self.is_second_route,
            memory_limit,
            meter,
            ..Shared::default()
        })
    }

    /// What the threads of a run have in common, if its progress comes in shares of 1.
    pub(super) fn shared_for_shares(&self, threads: usize) -> Arc<Shared> {
        let meter = |observer| Meter::new(observer, 1.0, Default::default(), threads);
        self.shared(self.observer.clone().map(meter))
    }

    /// Lets `work` run until it ends, or for `time`. That it is cut short then is no failure.
    pub(super) fn for_at_most<T>(
        &self,
        time: Duration,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<()> {
        let short = self.clone().time_limit(time);
        match work(if self.deadline.is_some() && self.deadline < short.deadline {
            self
        } else {
            &short
        }) {
            Err(Error::TimeLimit(_)) => self.check_limits(),
            result => result.map(drop),
        }
    }

    /// A link to a run of the caller's thread alone.
    pub(crate) fn context(&self) -> Result<Context> {
        self.thread_count().map(|_| Context::new(self.shared_for_shares(1)))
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
        let workers = self.workers()?;
        if problem.staged().is_some() && self.memory_limit.is_none() {
            return self.clone().memory_limit(self.memory_budget()).sum(problem, ledger);
        }
        let shared = self.shared(self.observer.clone().map(|observer| {
            let cost = total_cost(ledger.len(), |at| problem.cost(ledger.piece(at)));
            Meter::new(observer, cost, ledger.earlier(), workers)
        }));

        if self.memory_limit.is_some() && problem.staged().is_none() {
            Context::new(Arc::clone(&shared)).reserve(problem.shared_bytes())?;
        }

        let (queue, parts) = (Queue::new(ledger.len(), workers as u64), Parts::new());
        let first_error = OnceLock::new();
        let useful = match problem.shares_pieces() {
            _ if problem.is_tiny() && self.threads.is_none() => 1,
            true => (0..ledger.len().min(workers as u64))
                .map(|at| problem.parts(ledger.piece(at)))
                .sum(),
            false => ledger.len(),
        };
        let fail = |error| {
            // The cause is stored before the others are stopped, so it is the one reported.
            let _ = first_error.set(error);
            shared.failed.store(true, Relaxed);
        };
        if let Some(staged) = problem.staged() {
            let sum =
                || super::team::sum((problem, staged), ledger, (Arc::clone(&shared), workers));
            let ended = tending(ledger, fail, sum);
            let (answer, units, work) = first_error.into_inner().map_or(ended, Err)?;
            return Ok(Outcome { answer, work, units, threads, elapsed: started.elapsed() });
        }
        let task = |has_company| {
            let context = Context::new(Arc::clone(&shared)).giving_way(has_company);
            let mut total = P::Tally::zero();
            let ending = context.releasing(|| match problem.shares_pieces() {
                true => parts.drain(problem, ledger, &mut total, &context),
                false => drain(problem, ledger, &queue, &mut total, &context),
            });
            let gave_way = ending.map_err(fail).is_ok_and(|ending| ending.is_break());
            Share { total, work: context.work(), units: context.units(), gave_way }
        };
        let shares = tending(ledger, fail, || {
            let (mut shares, mut workers) = (Vec::new(), useful.min(workers as u64) as usize);
            // A thread may give way when no other is left to take over. Fewer then start again.
            loop {
                let round = on_threads(workers, || task(workers > 1))?;
                workers = round.iter().filter(|share| !share.gave_way).count().max(workers / 2);
                shares.extend(round);
                if !(queue.has_returned() || parts.has_returned()) || first_error.get().is_some() {
                    return Ok(shares);
                }
            }
        })?;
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
    let mut is_capped = true;
    let start = |thread: rayon::ThreadBuilder| {
        match is_capped.then(super::memory::has_room_for_a_thread).flatten() {
            Some(false) => return Err(std::io::ErrorKind::OutOfMemory.into()),
            room => is_capped = room.is_some(),
        }
        std::thread::Builder::new().spawn(|| thread.run()).map(drop)
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(start).build().map_err(
        |error| Error::io(format!("start {threads} threads"), std::io::Error::other(error)),
    )
}

/// Adds pieces to `total` until the queue is empty. Breaks if this thread gives way, and has put
/// back the pieces that it did not add.
fn drain<P: Problem, L: Ledger<P::Tally>>(
    problem: &P,
    ledger: &L,
    queue: &Queue,
    total: &mut P::Tally,
    context: &Context,
) -> Result<ControlFlow<()>> {
    let mut scratch = None;
    context.poll()?;
    while let Some(positions) = queue.take() {
        for position in positions.clone() {
            let piece = ledger.piece(position);
            match context.attempt(|| Sum::of::<P, L>(problem, (piece, 0, 1), &mut scratch, context))
            {
                Err(error) if context.gives_way_at(&error) => {
                    queue.put_back(position..positions.end);
                    return Ok(ControlFlow::Break(()));
                }
                sum => sum?.settle(piece, ledger, total)?,
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}
