//! Adds up a problem's units. Only [`Sum::of`] is compiled for each problem.

use std::sync::Mutex;
use std::time::Duration;

use super::ledger::{Ledger, Witness};
use super::schedule::{Queue, Task};
use super::threads::hold;
use super::{Context, Finished, Outcome, Plan, Problem, Runner, Shard, Shards, Tally, UnitSum};
use crate::machine::thread_time;
use crate::{BigUint, Result};

impl Runner {
    /// Computes every unit of `problem`, and returns its answer.
    pub fn run<P: Problem>(&self, problem: &P) -> Result<Outcome<P::Tally>> {
        let all = Shards::from(Shard::WHOLE).of(problem.plan().pieces);
        self.sum(problem, &all)?.try_map(|total| problem.finish(total))
    }

    /// Calls `task` with each number below `tasks`, with the threads, limits and progress of a sum.
    pub(super) fn each(&self, tasks: u64, shared_bytes: u64, task: Call) -> Result<()> {
        self.run(&Each { plan: Plan::new("each", 1, tasks), shared_bytes, task }).map(drop)
    }

    /// Adds up the ledger's pieces, without the problem's last step.
    #[inline(never)]
    pub(super) fn sum<P: Problem>(
        &self,
        problem: &P,
        ledger: &dyn Ledger,
    ) -> Result<Outcome<P::Tally>> {
        let saves = ledger.saves();
        let total =
            Total { ledger, saves, tally: Mutex::new(Tally::zero()), open: Mutex::default() };
        let ended = match (problem.staged(), problem.teamwork()) {
            (_, Some(teamwork)) => {
                self.in_teams(problem, ledger, teamwork.wanted_bytes(), &|position, team| {
                    let piece = ledger.piece(position);
                    let began = team.time();
                    let context = team.context();
                    let sum = match teamwork.piece(piece, team) {
                        Some(sum) => sum.inspect(|_| context.advance(problem.units(piece), 0.0))?,
                        None => {
                            let task = Task { position, piece, part: 0, parts: 1 };
                            let sum = || Sum::of(problem, task, saves, &mut None, &context);
                            context.releasing(sum)?.units
                        }
                    };
                    context.end();
                    total.settle(sum.finished(piece, team.time() - began), &mut hold(&total.tally))
                })
            }
            (Some(staged), None) => self.in_team(problem, ledger, &mut |pieces, team| {
                staged.run(pieces, team, &mut |piece| total.settle(piece, &mut hold(&total.tally)))
            }),
            (None, None) => self.in_parallel(problem, ledger, &|queue, context| {
                let mut scratch = None;
                let sum = &mut |task| Sum::of(problem, task, saves, &mut scratch, context);
                total.add_tasks(queue, context, sum)
            }),
        };
        ended?.try_map(|()| Ok(hold(&total.tally).clone()))
    }
}

pub(super) type Call<'a> = &'a (dyn Fn(u64, &Context) -> Result<()> + Sync);

/// A call for each piece of a plan, as a problem that adds nothing.
pub(super) struct Each<'a> {
    pub plan: Plan,
    pub shared_bytes: u64,
    pub task: Call<'a>,
}

impl Problem for Each<'_> {
    type Tally = Vec<BigUint>;
    type Scratch = ();

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn shared_bytes(&self) -> u64 {
        self.shared_bytes
    }

    fn scratch(&self) {}

    fn unit(&self, number: u64, _: u64, (): &mut (), run: &Context) -> Result<Self::Tally> {
        (self.task)(number, run).map(|()| Vec::new())
    }
}

/// The sum of some parts of a piece.
struct Sum<T> {
    /// The piece's place in the ledger, and how many of its parts these are.
    position: u64,
    parts: u64,
    units: UnitSum<T>,
    /// Its processor time, if it is to be saved.
    time: Duration,
}

impl<T: Tally> Sum<T> {
    fn of<P: Problem<Tally = T>>(
        problem: &P,
        Task { position, piece, part, parts }: Task,
        saves: bool,
        scratch: &mut Option<P::Scratch>,
        context: &Context,
    ) -> Result<Self> {
        let units = problem.units(piece);
        let cost = problem.cost(piece);
        // The first value is not copied into a zero, which for a list would allocate.
        let mut tally: Option<T> = None;
        let mut witness = Witness::new(piece, units);
        let started = saves.then(thread_time);
        if units == 0 {
            context.poll()?;
            context.advance(0, cost / parts as f64);
        }
        let bound = |part: u64| (u128::from(units) * u128::from(part) / u128::from(parts)) as u64;
        for unit in if parts == 1 { 0..units } else { bound(part)..bound(part + 1) } {
            context.poll()?;
            let scratch = scratch.get_or_insert_with(|| problem.scratch());
            let value = problem.unit(piece, unit, scratch, context)?;
            if saves {
                witness.offer(unit, &value);
            }
            match &mut tally {
                Some(tally) => tally.accumulate(&value)?,
                None => tally = Some(value),
            }
            context.advance(1, cost / units as f64);
        }
        let time = started.map_or(Duration::ZERO, |started| thread_time() - started);
        let units = UnitSum { tally: tally.unwrap_or_else(T::zero), witness };
        Ok(Self { position, parts: 1, units, time })
    }
}

/// The sum of a run so far.
struct Total<'a, T> {
    ledger: &'a dyn Ledger,
    saves: bool,
    tally: Mutex<T>,
    /// The pieces to be saved, of which only some parts are finished.
    open: Mutex<Vec<Sum<T>>>,
}

impl<T: Tally> Total<'_, T> {
    /// Computes tasks with `sum_of`, and adds them. A piece is saved by the thread that finishes it.
    #[inline(never)]
    fn add_tasks(
        &self,
        queue: &Queue,
        context: &Context,
        sum_of: &mut dyn FnMut(Task) -> Result<Sum<T>>,
    ) -> Result<()> {
        let mut own = T::zero();
        queue.drain(context, &mut |task| {
            let mut sum = sum_of(task)?;
            if !self.saves {
                return own.accumulate(&sum.units.tally);
            }
            if task.parts > 1 {
                let mut open = hold(&self.open);
                if let Some(at) = open.iter().position(|other| other.position == task.position) {
                    let others = open.swap_remove(at);
                    sum.units.absorb(others.units)?;
                    sum.time += others.time;
                    sum.parts += others.parts;
                }
                if sum.parts < task.parts {
                    open.push(sum);
                    return Ok(());
                }
            }
            self.settle(sum.units.finished(task.piece, sum.time), &mut own)
        })?;
        hold(&self.tally).accumulate(&own)
    }

    /// Adds a piece to `total`, and tells the ledger.
    fn settle(&self, finished: Finished<T>, total: &mut T) -> Result<()> {
        total.accumulate(&finished.tally)?;
        if self.saves {
            self.ledger.save(finished.map(|tally| tally.to_text()));
        }
        Ok(())
    }
}
