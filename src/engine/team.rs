//! The pool and the limits of a run, for a method that works in stages and not in fixed pieces.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::context::{Reserved, Shared};
use super::runner::pool;
use super::{Context, Outcome, Runner};
use crate::Result;

/// The threads of one run. They start when a stage first has work for several.
pub(crate) struct Team {
    shared: Arc<Shared>,
    threads: usize,
    pool: OnceLock<rayon::ThreadPool>,
    tasks: AtomicU64,
}

impl Runner {
    /// Runs `work`, whose stages' shares of the progress add up to 1, within the
    /// [memory budget](Runner::memory_budget).
    pub(crate) fn in_stages<T>(&self, work: impl FnOnce(&Team) -> Result<T>) -> Result<Outcome<T>> {
        let (started, threads) = (Instant::now(), self.thread_count()?);
        let runner = self.clone().memory_limit(self.memory_budget());
        let workers = self.workers()?;
        let shared = runner.shared_for_shares(workers);
        let team =
            Team { shared, threads: workers, pool: OnceLock::new(), tasks: AtomicU64::new(0) };
        let answer = work(&team)?;
        let units = team.tasks.into_inner();
        Ok(Outcome { answer, work: None, units, threads, elapsed: started.elapsed() })
    }
}

impl Team {
    /// A link to the run, for work between the stages.
    pub fn context(&self) -> Context {
        Context::new(Arc::clone(&self.shared))
    }

    /// Takes `bytes` from the memory budget, or fails.
    pub fn reserve(&self, bytes: usize) -> Result<Reserved> {
        self.context().hold(bytes as u64)
    }

    /// Makes `held` at least `bytes`, for buffers that only grow.
    pub fn reserve_up_to(&self, held: &mut Option<Reserved>, bytes: usize) -> Result<()> {
        let before = held.as_ref().map_or(0, |held| held.bytes as usize);
        if bytes > before {
            let mut all = self.reserve(bytes - before)?;
            all.bytes += held.as_mut().map_or(0, |held| std::mem::take(&mut held.bytes));
            *held = Some(all);
        }
        Ok(())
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
        let (next, first_error) = (AtomicUsize::new(0), OnceLock::new());
        let results: Vec<Mutex<Option<T>>> = (0..tasks).map(|_| Mutex::new(None)).collect();
        let slot = |number: usize| results[number].lock().expect("one thread has this slot");
        let run = |number, scratch: &mut S, context: &Context| {
            context.poll()?;
            let result = task(number, scratch, context)?;
            *slot(number) = Some(result);
            context.advance(0, share / tasks as f64);
            Ok(())
        };
        let drain = || {
            let (context, mut scratch) = (self.context().giving_way(true), S::default());
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mut numbers = numbers.take_while(|&number| number < tasks);
            if let Err(error) = numbers.try_for_each(|number| run(number, &mut scratch, &context))
                && !context.gives_way_at(&error)
            {
                // The cause is stored before the others are stopped, so it is reported.
                let _ = first_error.set(error);
                self.shared.failed.store(true, Relaxed);
            }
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
