//! The pool and the limits of a run, for a method whose threads work together, stage by stage.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::context::{Reserved, Shared};
use super::threads::{broadcast, hold, pool};
use super::{Context, Finished, Outcome, Runner, Work};
use crate::Result;
use crate::machine::thread_time;

/// A problem whose pieces share so much that it chooses which to compute together.
pub trait Staged<T>: Sync {
    /// Gives `finish` each of `pieces`, once. The shares of its stages add up to 1.
    fn run(
        &self,
        pieces: &[u64],
        team: &Team,
        finish: &mut dyn FnMut(Finished<T>) -> Result<()>,
    ) -> Result<()>;

    /// About the core-seconds of all its pieces, if it has a model of that.
    fn seconds(&self) -> Option<f64> {
        None
    }

    /// Whether a few of its pieces take nearly as long as all, so that shards cannot help.
    fn is_indivisible(&self) -> bool {
        false
    }
}

/// The threads of one run. They start when a stage first has work for several.
pub struct Team {
    shared: Arc<Shared>,
    threads: usize,
    pool: OnceLock<rayon::ThreadPool>,
    spent: Mutex<Spent>,
    /// The processor time of the caller's thread, when the run began.
    began: Duration,
    /// Whether anything hears of single pieces. If not, their tallies need only add up.
    pub is_saving: bool,
}

/// What the stages so far have taken.
#[derive(Default)]
struct Spent {
    tasks: u64,
    shares: f64,
    /// The meter's cost of a share of 1.
    scale: f64,
    pool_time: Duration,
}

/// Does tasks by their numbers. It owns one thread's scratch value.
type Worker<'a> = Box<dyn FnMut(usize, &Context) -> Result<()> + 'a>;

impl Context {
    /// A team of this thread alone, whose stages report no progress.
    pub(crate) fn team(&self) -> Team {
        Team::new(Arc::clone(&self.shared), 1)
    }
}

impl Runner {
    /// Runs `work`, whose stages' shares of the progress add up to 1, within the
    /// [memory budget](Runner::memory_budget).
    pub(crate) fn in_stages<T>(&self, work: impl FnOnce(&Team) -> Result<T>) -> Result<Outcome<T>> {
        let started = Instant::now();
        let workers = self.workers()?;
        let runner = self.clone().memory_limit(self.memory_budget());
        let team = Team::new(runner.shared_for_shares(workers), workers);
        team.begin(1.0);
        let ended = work(&team);
        let outcome =
            self.outcome(team.shared.take_failure().and(ended)?, &team.shared, started)?;
        Ok(Outcome { work: None, units: hold(&team.spent).tasks, ..outcome })
    }
}

impl Team {
    pub(super) fn new(shared: Arc<Shared>, threads: usize) -> Self {
        let (pool, spent) = Default::default();
        Self { shared, threads, pool, spent, began: thread_time(), is_saving: false }
    }

    /// Begins work of this `cost`, over which the shares of the next stages add up to 1.
    pub(crate) fn begin(&self, cost: f64) {
        let mut spent = hold(&self.spent);
        spent.shares = 0.0;
        spent.scale = cost;
    }

    /// Adds to the run's work counters.
    pub fn record(&self, work: Work) {
        self.shared.count(Some(work), 0);
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The shares of all stages so far, those that failed included.
    pub fn progress(&self) -> f64 {
        hold(&self.spent).shares
    }

    /// The processor time of all its threads. Call it on the run's own.
    pub fn time(&self) -> Duration {
        hold(&self.spent).pool_time + (thread_time() - self.began)
    }

    /// What is left of the memory budget.
    pub fn free_bytes(&self) -> u64 {
        let reserved = self.shared.memory_reserved.load(Relaxed);
        self.shared.memory_limit.unwrap_or(u64::MAX).saturating_sub(reserved)
    }

    /// Does `work`, and says how many more bytes were reserved at its peak. That is rough if other teams are at work.
    pub fn measuring_memory<T>(&self, work: impl FnOnce() -> T) -> (T, u64) {
        let before = self.shared.memory_reserved.load(Relaxed);
        self.shared.memory_peak.store(before, Relaxed);
        (work(), self.shared.memory_peak.load(Relaxed).saturating_sub(before))
    }

    /// A link to the run, for work between the stages.
    pub fn context(&self) -> Context {
        Context::new(Arc::clone(&self.shared))
    }

    /// Takes `bytes` from the memory budget, or fails.
    pub(crate) fn reserve(&self, bytes: usize) -> Result<Reserved> {
        self.context().hold(bytes as u64)
    }

    /// One stage: the results of `task` for each number below `tasks`, in order. `share` is the
    /// stage's part of the progress, and each thread has a scratch value. A thread whose task is
    /// refused memory drops that value and stops, and the task is done again on the caller's thread.
    pub fn map<S: Default, T: Send>(
        &self,
        tasks: usize,
        share: f64,
        task: impl Fn(usize, &mut S, &Context) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let results = Vec::from_iter((0..tasks).map(|_| Mutex::new(None)));
        let run = &|number: usize, scratch: &mut S, context: &Context| {
            task(number, scratch, context).map(|result| *hold(&results[number]) = Some(result))
        };
        self.stage(tasks, share, &|| {
            let mut scratch = S::default();
            Box::new(move |number, context| run(number, &mut scratch, context))
        })?;
        Ok(results.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect())
    }

    fn stage<'a>(
        &self,
        tasks: usize,
        share: f64,
        start: &(dyn Fn() -> Worker<'a> + Sync),
    ) -> Result<()> {
        let cost = {
            let mut spent = hold(&self.spent);
            spent.tasks += tasks as u64;
            spent.shares += share;
            spent.scale * share / tasks as f64
        };
        let run = |number, worker: &mut Worker, context: &Context| {
            context.poll().and_then(|()| worker(number, context)).map(|()| context.advance(0, cost))
        };
        let next = AtomicUsize::new(0);
        let take = || Some(next.fetch_add(1, Relaxed)).filter(|&number| number < tasks);
        let refused = Mutex::new(Vec::new());
        let drain = || {
            let began = thread_time();
            let context = self.context().giving_way(true);
            context.releasing(|| {
                let mut worker = start();
                while let Some(number) = take() {
                    match run(number, &mut worker, &context) {
                        Ok(()) => continue,
                        Err(error) if context.gives_way_at(&error) => hold(&refused).push(number),
                        Err(error) => self.shared.fail(error),
                    }
                    break;
                }
            });
            hold(&self.spent).pool_time += thread_time() - began;
        };
        if tasks >= 3 && self.threads > 1 {
            if self.pool.get().is_none() {
                let _ = self.pool.set(pool(self.threads)?);
            }
            broadcast(self.pool.get().expect("it was just set"), &drain);
            // The run ends with the first cause, which other teams must not take away.
            self.context().poll()?;
        }
        let context = self.context();
        context.releasing(|| {
            let mut worker = start();
            let mut rest = std::iter::from_fn(|| hold(&refused).pop().or_else(take));
            rest.try_for_each(|number| run(number, &mut worker, &context))
        })
    }
}
