//! Hands the pieces of a sum to threads. It sees no tally, and so is compiled once.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::context::Shared;
use super::layout::Layout;
use super::ledger::Ledger;
use super::progress::{Meter, total_cost};
use super::teams::Teams;
use super::threads::{broadcast, hold, inheriting, pool};
use super::{Context, Outcome, Runner, Team};
use crate::{Error, Result};

/// What a thread takes at a time: one of the equal `parts` of a piece's units.
#[derive(Clone, Copy)]
pub(super) struct Task {
    /// The piece's place in the ledger.
    pub position: u64,
    pub piece: u64,
    pub part: u64,
    pub parts: u64,
}

/// Hands out each task of a ledger once. Whole pieces come in runs, since neighbours often share
/// cached work. Runs shrink towards the end, so that no thread idles.
pub(super) struct Queue<'a> {
    layout: &'a dyn Layout,
    ledger: &'a dyn Ledger,
    threads: u64,
    /// The first position that is not handed out.
    next: AtomicU64,
    /// The other parts of shared pieces, and what threads have handed back.
    waiting: Mutex<VecDeque<Task>>,
    /// The threads that have left for want of memory.
    gave_way: AtomicU64,
}

impl Queue<'_> {
    /// Gives `compute` tasks until none is left. If this thread gives way, it puts its own back.
    pub fn drain(
        &self,
        context: &Context,
        compute: &mut dyn FnMut(Task) -> Result<()>,
    ) -> Result<()> {
        context.poll()?;
        let mut run = 0..0;
        while let Some(task) = self.take(&mut run) {
            match context.attempt(|| compute(task)) {
                Err(error) if context.gives_way_at(&error) => {
                    let mut waiting = hold(&self.waiting);
                    waiting.push_front(task);
                    waiting.extend(run.map(|position| self.whole(position)));
                    self.gave_way.fetch_add(1, Relaxed);
                    break;
                }
                result => result?,
            }
        }
        Ok(())
    }

    fn whole(&self, position: u64) -> Task {
        Task { position, piece: self.ledger.piece(position), part: 0, parts: 1 }
    }

    /// The next task of a thread that has been given the positions of `run`.
    fn take(&self, run: &mut Range<u64>) -> Option<Task> {
        if let Some(position) = run.next() {
            return Some(self.whole(position));
        }
        if !self.layout.shares_pieces() {
            let Some(fresh) = self.fresh(256) else { return hold(&self.waiting).pop_front() };
            *run = fresh;
            return self.take(run);
        }
        let mut waiting = hold(&self.waiting);
        if waiting.is_empty() {
            let whole = self.whole(self.fresh(1)?.start);
            let parts = self.layout.parts(whole.piece);
            waiting.extend((0..parts).map(|part| Task { part, parts, ..whole }));
        }
        waiting.pop_front()
    }

    /// Up to `most` positions that no thread has had.
    fn fresh(&self, most: u64) -> Option<Range<u64>> {
        let end = self.ledger.len();
        let after = |start: u64| start + ((end - start) / (32 * self.threads)).clamp(1, most);
        let take = |start| (start < end).then(|| after(start));
        self.next.fetch_update(Relaxed, Relaxed, take).ok().map(|start| start..after(start))
    }
}

impl Runner {
    /// Runs `work` on each thread that the ledger's pieces can keep busy.
    pub(super) fn in_parallel(
        &self,
        layout: &dyn Layout,
        ledger: &dyn Ledger,
        work: &(dyn Fn(&Queue, &Context) -> Result<()> + Sync),
    ) -> Result<Outcome<()>> {
        self.tending(layout, ledger, &mut |shared, workers| {
            if self.memory_limit.is_some() {
                Context::new(Arc::clone(shared)).reserve(layout.shared_bytes())?;
            }
            let threads = workers as u64;
            let queue = Queue {
                layout,
                ledger,
                threads,
                next: 0.into(),
                waiting: Mutex::default(),
                gave_way: 0.into(),
            };
            let useful: u64 = match layout.is_tiny() && self.threads.is_none() {
                true => 1,
                false => {
                    (0..ledger.len().min(threads)).map(|at| layout.parts(ledger.piece(at))).sum()
                }
            };
            let mut threads = useful.min(threads);
            // A thread may give way when no other is left to take over. Fewer then start again.
            loop {
                let serve = || {
                    let context = Context::new(Arc::clone(shared)).giving_way(threads > 1);
                    context.releasing(|| work(&queue, &context)).unwrap_or_else(|e| shared.fail(e));
                    context.end();
                };
                if threads <= 1 {
                    serve()
                } else {
                    broadcast(&pool(threads as usize)?, &serve)
                }
                if hold(&queue.waiting).is_empty() || shared.failed.load(Relaxed) {
                    return Ok(());
                }
                threads = (threads - queue.gave_way.swap(0, Relaxed)).max(threads / 2);
            }
        })
    }

    /// Gives `work` the ledger's pieces and a team, within the [memory budget](Runner::memory_budget).
    pub(super) fn in_team(
        &self,
        layout: &dyn Layout,
        ledger: &dyn Ledger,
        work: &mut dyn FnMut(&[u64], &Team) -> Result<()>,
    ) -> Result<Outcome<()>> {
        let runner = self.clone().memory_limit(self.memory_budget());
        runner.tending(layout, ledger, &mut |shared, workers| {
            let mut pieces = Vec::from_iter((0..ledger.len()).map(|at| ledger.piece(at)));
            pieces.dedup();
            let mut team = Team::new(Arc::clone(shared), workers);
            team.is_saving = ledger.saves();
            team.begin(pieces.iter().map(|&piece| layout.cost(piece)).sum());
            let _tables = team.reserve(layout.shared_bytes() as usize)?;
            shared.count(None, pieces.iter().map(|&piece| layout.units(piece)).sum());
            if pieces.is_empty() { Ok(()) } else { work(&pieces, &team) }
        })
    }

    /// The same runner with teams for so many pieces, unless it has some, within the [memory budget](Runner::memory_budget).
    pub(super) fn with_teams(&self, layout: &dyn Layout, wanted: u64, pieces: u64) -> Result<Self> {
        let budget = self.memory_budget();
        let free = budget.saturating_sub(layout.shared_bytes());
        let formed = Teams::form(self.workers()?, free, wanted, pieces);
        let mut runner = self.clone().memory_limit(budget);
        runner.teams.get_or_insert(formed);
        Ok(runner)
    }

    /// Gives `work` each position of the ledger, and the team that is to compute its piece.
    pub(super) fn in_teams(
        &self,
        layout: &dyn Layout,
        ledger: &dyn Ledger,
        wanted: u64,
        work: &(dyn Fn(u64, &Team) -> Result<()> + Sync),
    ) -> Result<Outcome<()>> {
        self.with_teams(layout, wanted, ledger.len())?.tending(layout, ledger, &mut |shared, _| {
            let teams = shared.teams.expect("the runner has them");
            let _tables =
                Team::new(Arc::clone(shared), 1).reserve(layout.shared_bytes() as usize)?;
            let (formed, next) = (AtomicU64::new(0), AtomicU64::new(0));
            let lead = || {
                let size = teams.size(formed.fetch_add(1, Relaxed) as usize);
                let team = Team::new(Arc::clone(shared), size);
                let positions = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                let ended =
                    positions.take_while(|&at| at < ledger.len()).try_for_each(|position| {
                        team.begin(layout.cost(ledger.piece(position)));
                        team.context().poll().and_then(|()| work(position, &team))
                    });
                ended.unwrap_or_else(|error| shared.fail(error));
            };
            match teams.count {
                1 => lead(),
                count => broadcast(&pool(count)?, &lead),
            }
            Ok(())
        })
    }

    /// Starts a run, and gives it to `work` with the most threads that it may have. A ledger that saves
    /// has a thread of its own meanwhile.
    fn tending(
        &self,
        layout: &dyn Layout,
        ledger: &dyn Ledger,
        work: &mut dyn FnMut(&Arc<Shared>, usize) -> Result<()>,
    ) -> Result<Outcome<()>> {
        let started = Instant::now();
        let workers = self.workers()?;
        let shared = &self.shared(self.observer.clone().map(|observer| {
            let cost = total_cost(ledger.len(), &|at| layout.cost(ledger.piece(at)));
            Meter::new(observer, cost, ledger.earlier(), workers)
        }));
        let ended = match ledger.saves() {
            false => work(shared, workers),
            true => std::thread::scope(|scope| {
                // Dropped when the work ends, even in a panic.
                let (_working, ended) = crossbeam_channel::unbounded();
                let tend = move || ledger.tend(ended).unwrap_or_else(|error| shared.fail(error));
                let thread = std::thread::Builder::new().spawn_scoped(scope, inheriting(tend));
                thread.map_err(|error| Error::io("start a thread", error))?;
                work(shared, workers)
            }),
        };
        self.outcome(shared.take_failure().and(ended)?, shared, started)
    }
}
