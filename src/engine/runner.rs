//! The settings of a run, and its outcome.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::context::Shared;
use super::memory;
use super::progress::{Meter, Observer};
use super::teams::Teams;
use super::threads::hold;
use super::{Cancel, Context, Progress, Work};
use crate::error::refuse;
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

impl Context {
    /// A runner of this thread alone, for a run within a task. It has the limits of this run.
    pub(crate) fn runner(&self) -> Runner {
        let Shared { cancel, deadline, .. } = &*self.shared;
        let own = Runner { cancel: cancel.clone(), deadline: *deadline, ..Runner::new() };
        own.threads(1).memory_limit(self.memory_budget(u64::MAX))
    }
}

/// Runs problems. By default it uses every core, and has no limits.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Runner {
    pub(super) threads: Option<usize>,
    /// What [`Runner::fitted`] found room for.
    fitting_threads: Option<usize>,
    cancel: Cancel,
    pub(super) is_second_route: bool,
    deadline: Option<(Instant, Duration)>,
    pub(super) memory_limit: Option<u64>,
    pub(super) observer: Option<Observer>,
    pub(super) teams: Option<Teams>,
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

    /// The same runner for several runs that are one piece of work, so that its progress never goes back.
    #[doc(hidden)]
    pub fn steady(&self) -> Self {
        let Some(Observer(observer)) = self.observer.clone() else { return self.clone() };
        let furthest = Mutex::new(0.0_f64);
        self.clone().on_progress(move |progress| {
            let mut furthest = hold(&furthest);
            *furthest = furthest.max(progress.fraction);
            observer(&Progress { fraction: *furthest, ..*progress });
        })
    }

    /// The memory limit, or without one what the machine, the cgroup and `ulimit` leave.
    #[doc(hidden)]
    pub fn memory_budget(&self) -> u64 {
        self.memory_limit.unwrap_or_else(memory::available)
    }

    /// The threads that a run is given.
    pub(super) fn thread_count(&self) -> Result<usize> {
        let threads = self.threads.unwrap_or_else(Self::usable_cores);
        if !(1..=Self::MAX_THREADS).contains(&threads) {
            let most = Self::MAX_THREADS;
            refuse!("cannot use {threads} threads; choose 1 to {most}");
        }
        Ok(threads)
    }

    /// The most threads that a run starts. More would only take turns on the cores, and so hold up
    /// every stage, every save and the head of every stream. By default they also suit `ulimit`.
    pub(crate) fn workers(&self) -> Result<usize> {
        const FEW: usize = 4;
        let threads = self.thread_count()?.min(self.fitting_threads.unwrap_or(usize::MAX));
        if threads <= FEW {
            return Ok(threads);
        }
        let most = match self.threads {
            Some(_) => 2 * Self::usable_cores(),
            None => memory::most_threads().unwrap_or(threads),
        };
        Ok(threads.min(most.max(FEW)))
    }

    /// A runner with no more threads than fit, if each holds `own` bytes beside `common` ones. They
    /// leave room for a stream's waiting output. Only a memory limit refuses the first thread.
    pub(crate) fn fitted(&self, common: u64, own: u64) -> Result<Self> {
        let workers = self.workers()? as u64;
        let needed = common.saturating_add(own);
        let budget = match self.memory_limit {
            Some(limit) if needed > limit => return Err(Error::Memory { needed, limit }),
            None if workers.saturating_mul(own) <= memory::TRIFLE => u64::MAX,
            _ => self.memory_budget(),
        };
        let room = (budget - budget / memory::OUTPUT_PART).saturating_sub(common);
        let fitting = (room / own.max(1)).clamp(1, workers);
        Ok(Self { fitting_threads: Some(fitting as usize), ..self.clone() })
    }

    pub(super) fn shared(&self, meter: Option<Meter>) -> Arc<Shared> {
        Arc::new(Shared {
            cancel: self.cancel.clone(),
            deadline: self.deadline,
            is_second_route: self.is_second_route,
            memory_limit: self.memory_limit,
            teams: self.teams,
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
    pub(super) fn for_at_most(
        &self,
        time: Duration,
        work: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        let short = self.clone().time_limit(time);
        let ends_sooner = self.deadline.is_some() && self.deadline < short.deadline;
        match work(if ends_sooner { self } else { &short }) {
            Err(Error::TimeLimit(_)) => self.check_limits(),
            result => result,
        }
    }

    /// A link to a run of the caller's thread alone.
    #[doc(hidden)]
    pub fn context(&self) -> Result<Context> {
        self.thread_count().map(|_| Context::new(self.shared_for_shares(1)))
    }

    /// Fails if a run would be stopped now. It is for waits that come before one.
    pub(super) fn check_limits(&self) -> Result<()> {
        Context::new(self.shared(None)).poll()
    }

    /// The outcome of a run whose threads have ended.
    pub(super) fn outcome<T>(&self, answer: T, run: &Shared, began: Instant) -> Result<Outcome<T>> {
        let (work, units) = *hold(&run.done);
        Ok(Outcome { answer, work, units, threads: self.thread_count()?, elapsed: began.elapsed() })
    }
}
