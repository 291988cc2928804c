//! The pool and the limits of a run, for a method whose threads work together, stage by stage.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::context::{Reserved, Shared};
use super::ledger::{Ledger, Witness};
use super::runner::pool;
use super::{Context, Outcome, Problem, Runner, Tally, Work};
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
}

pub struct Finished<T> {
    pub piece: u64,
    pub tally: T,
    /// The unit that is saved for checking, and its value.
    pub witness: (u64, T),
    /// Its part of the processor time.
    pub time: Duration,
}

/// The threads of one run. They start when a stage first has work for several.
pub struct Team {
    shared: Arc<Shared>,
    threads: usize,
    pool: OnceLock<rayon::ThreadPool>,
    tasks: AtomicU64,
    /// The progress of the whole, in the meter's costs.
    scale: f64,
    /// The shares of the stages so far, and the processor time of the pool.
    spent: Mutex<(f64, Duration)>,
    /// That of the caller's thread, when the run began.
    began: Duration,
    work: Mutex<Option<Work>>,
    /// Whether anything hears of single pieces. If not, their tallies need only add up.
    pub is_saving: bool,
}

impl Runner {
    /// Runs `work`, whose stages' shares of the progress add up to 1, within the
    /// [memory budget](Runner::memory_budget).
    pub(crate) fn in_stages<T>(&self, work: impl FnOnce(&Team) -> Result<T>) -> Result<Outcome<T>> {
        let (started, threads, workers) = (Instant::now(), self.thread_count()?, self.workers()?);
        let runner = self.clone().memory_limit(self.memory_budget());
        let team = Team::new(runner.shared_for_shares(workers), workers, 1.0);
        let answer = work(&team)?;
        let units = team.tasks.into_inner();
        Ok(Outcome { answer, work: None, units, threads, elapsed: started.elapsed() })
    }
}

/// The sum of a ledger's pieces, with their units and work.
pub(super) fn sum<P: Problem, L: Ledger<P::Tally>>(
    (problem, staged): (&P, &dyn Staged<P::Tally>),
    ledger: &L,
    (shared, threads): (Arc<Shared>, usize),
) -> Result<(P::Tally, u64, Option<Work>)> {
    let mut pieces = Vec::from_iter((0..ledger.len()).map(|position| ledger.piece(position)));
    pieces.dedup();
    let team = Team::new(shared, threads, pieces.iter().map(|&piece| problem.cost(piece)).sum());
    let team = Team { is_saving: L::SAVES, ..team };
    let _tables = team.reserve(problem.shared_bytes() as usize)?;
    let (mut total, mut units) = (P::Tally::zero(), 0);
    if !pieces.is_empty() {
        staged.run(&pieces, &team, &mut |Finished {
                                              piece,
                                              tally,
                                              witness: (unit, value),
                                              time,
                                          }| {
            let mut witness = Witness::new(piece, problem.units(piece));
            witness.offer(unit, value);
            ledger.save(piece, &tally, witness, time);
            units += problem.units(piece);
            total.accumulate(&tally)
        })?;
    }
    Ok((total, units, team.work.into_inner().expect("nothing panics under this lock")))
}

impl Team {
    pub(super) fn new(shared: Arc<Shared>, threads: usize, scale: f64) -> Self {
        let (pool, tasks, spent, work) = Default::default();
        Self {
            shared,
            threads,
            pool,
            tasks,
            scale,
            spent,
            began: thread_time(),
            work,
            is_saving: false,
        }
    }

    fn spent(&self) -> std::sync::MutexGuard<'_, (f64, Duration)> {
        self.spent.lock().expect("nothing panics under this lock")
    }

    /// Adds to the run's work counters.
    pub fn record(&self, work: Work) {
        let mut all = self.work.lock().expect("nothing panics under this lock");
        *all = Work::sum(*all, Some(work));
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The shares of all stages so far, those that failed included.
    pub fn progress(&self) -> f64 {
        self.spent().0
    }

    /// The processor time of all its threads. Call it on the run's own.
    pub fn time(&self) -> Duration {
        self.spent().1 + (thread_time() - self.began)
    }

    /// What is left of the memory budget.
    pub fn free_bytes(&self) -> u64 {
        let reserved = self.shared.memory_reserved.load(Relaxed);
        self.shared.memory_limit.unwrap_or(u64::MAX).saturating_sub(reserved)
    }

    /// Does `work`, and says how many more bytes were reserved at its peak.
    pub fn measuring_memory<T>(&self, work: impl FnOnce() -> T) -> (T, u64) {
        let before = self.shared.memory_reserved.load(Relaxed);
        self.shared.memory_peak.store(before, Relaxed);
        (work(), self.shared.memory_peak.load(Relaxed) - before)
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
        self.tasks.fetch_add(tasks as u64, Relaxed);
        self.spent().0 += share;
        let (next, first_error) = (AtomicUsize::new(0), OnceLock::new());
        let results: Vec<Mutex<Option<T>>> = (0..tasks).map(|_| Mutex::new(None)).collect();
        let slot = |number: usize| results[number].lock().expect("one thread has this slot");
        let run = |number, scratch: &mut S, context: &Context| {
            context.poll()?;
            let result = task(number, scratch, context)?;
            *slot(number) = Some(result);
            context.advance(0, self.scale * share / tasks as f64);
            Ok(())
        };
        let drain = || {
            let (context, mut scratch) = (self.context().giving_way(true), S::default());
            let began = thread_time();
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mut numbers = numbers.take_while(|&number| number < tasks);
            if let Err(error) = numbers.try_for_each(|number| run(number, &mut scratch, &context))
                && !context.gives_way_at(&error)
            {
                // The cause is stored before the others are stopped, so it is reported.
                let _ = first_error.set(error);
                self.shared.failed.store(true, Relaxed);
            }
            self.spent().1 += thread_time() - began;
        };
        if tasks >= 3 && self.threads > 1 {
            if self.pool.get().is_none() {
                let _ = self.pool.set(pool(self.threads)?);
            }
            self.pool.get().expect("it was just set").broadcast(|_| drain());
        }
        if let Some(error) = first_error.into_inner() {
            return Err(error);
        }
        let (context, mut scratch) = (self.context(), S::default());
        for number in (0..tasks).filter(|&number| slot(number).is_none()) {
            run(number, &mut scratch, &context)?;
        }
        Ok(results.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect())
    }
}
