//! The pool and the limits of a run, for a method that works in stages and not in fixed pieces.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::context::Shared;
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

/// Bytes of the run's memory budget, which go back to it when this is dropped.
pub(crate) struct Reserved {
    shared: Arc<Shared>,
    bytes: u64,
}

impl Drop for Reserved {
    fn drop(&mut self) {
        self.shared.memory_reserved.fetch_sub(self.bytes, Relaxed);
    }
}

impl Runner {
    /// Runs `work`, whose stages' shares of the progress add up to 1, within the
    /// [memory budget](Runner::memory_budget).
    pub(crate) fn in_stages<T>(&self, work: impl FnOnce(&Team) -> Result<T>) -> Result<Outcome<T>> {
        let (started, threads) = (Instant::now(), self.thread_count()?);
        let runner = self.clone().memory_limit(self.memory_budget());
        let shared = runner.shared_for_shares(threads);
        let team = Team { shared, threads, pool: OnceLock::new(), tasks: AtomicU64::new(0) };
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
        let (shared, bytes) = (Arc::clone(&self.shared), bytes as u64);
        Context::new(Arc::clone(&shared)).reserve(bytes)?;
        Ok(Reserved { shared, bytes })
    }

    /// One stage: the results of `task` for each number below `tasks`, in order. `share` is the
    /// stage's part of the progress, and each thread has a scratch value.
    pub fn map<S: Default, T: Send>(
        &self,
        tasks: usize,
        share: f64,
        task: impl Fn(usize, &mut S, &Context) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.tasks.fetch_add(tasks as u64, Relaxed);
        let (next, first_error) = (AtomicUsize::new(0), OnceLock::new());
        let results: Vec<Mutex<Option<T>>> = (0..tasks).map(|_| Mutex::new(None)).collect();
        let drain = || {
            let (context, mut scratch) = (Context::new(Arc::clone(&self.shared)), S::default());
            loop {
                let number = next.fetch_add(1, Relaxed);
                let Some(slot) = results.get(number) else { return };
                match context.poll().and_then(|()| task(number, &mut scratch, &context)) {
                    Ok(result) => *slot.lock().expect("one thread has this slot") = Some(result),
                    Err(error) => {
                        // The cause is stored before the others are stopped, so it is reported.
                        let _ = first_error.set(error);
                        return self.shared.failed.store(true, Relaxed);
                    }
                }
                context.advance(0, share / tasks as f64);
            }
        };
        self.on_threads(tasks, &drain)?;
        match first_error.into_inner() {
            Some(error) => Err(error),
            None => Ok(results.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect()),
        }
    }

    /// Runs `drain` on every thread, or on this one if the tasks are too few to share.
    fn on_threads(&self, tasks: usize, drain: &(dyn Fn() + Sync)) -> Result<()> {
        if tasks < 3 || self.threads == 1 {
            drain();
        } else {
            if self.pool.get().is_none() {
                let _ = self.pool.set(pool(self.threads)?);
            }
            self.pool.get().expect("it was just set").broadcast(|_| drain());
        }
        Ok(())
    }
}
