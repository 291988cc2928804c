//! The stages of a piece, as a team does them, or as a probe does a random few of their tasks.
//!
//! A probe so runs the very code that it guesses the time of, and leaves out no kind of work.

use std::cell::{Cell, RefCell};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Result;
use crate::engine::{Context, Random, Team, hold};
use crate::machine::thread_time;

/// Tasks that threads may take in any order.
#[derive(Clone, Copy)]
pub struct Stage {
    /// The name under which its time is reported.
    pub phase: &'static str,
    pub tasks: usize,
    /// About the tasks that a probe does.
    pub probed: usize,
    /// Whether progress moves with it. The others are short.
    pub is_main: bool,
}

impl Stage {
    /// A short one, which a probe does too.
    pub fn whole(phase: &'static str, tasks: usize) -> Self {
        Self { phase, tasks, probed: tasks, is_main: false }
    }
}

pub struct Crew<'a> {
    pub team: &'a Team,
    /// The choices of a probe.
    random: Option<RefCell<Random>>,
    /// The part of the piece's progress that the present work has.
    share: Cell<f64>,
    /// How much work like the present a probe lets it stand for.
    weight: Cell<f64>,
    /// The seconds of each stage so far: as they were, and with all that it stands for.
    stages: RefCell<Vec<(&'static str, [f64; 2])>>,
    began: f64,
}

impl<'a> Crew<'a> {
    /// With a seed it is a probe.
    pub fn new(team: &'a Team, seed: Option<u64>) -> Self {
        Self {
            team,
            random: seed.map(|seed| Random::new(seed).into()),
            share: 1.0.into(),
            weight: 1.0.into(),
            stages: RefCell::default(),
            began: team.time().as_secs_f64(),
        }
    }

    pub fn is_probe(&self) -> bool {
        self.random.is_some()
    }

    /// The seconds of each stage by its phase, and those between the stages.
    pub fn phases(&self) -> Vec<(&'static str, f64)> {
        let stages = self.stages.borrow();
        let staged: f64 = stages.iter().map(|(_, [spent, _])| spent).sum();
        let serial = self.team.time().as_secs_f64() - self.began - staged;
        let phases = stages.iter().map(|&(phase, [_, all])| (phase, all));
        phases.chain([("serial", serial.max(0.0))]).collect()
    }

    /// Does `work`, which has this `share` of the present work and stands for `weight` times itself.
    pub fn within<T>(&self, share: f64, weight: f64, work: impl FnOnce() -> T) -> T {
        let before = [self.share.get(), self.weight.get()];
        self.share.set(before[0] * share);
        self.weight.set(before[1] * weight);
        let result = work();
        self.share.set(before[0]);
        self.weight.set(before[1]);
        result
    }

    /// A probe takes every so many of a stage's tasks. An odd step follows no bit of their numbers.
    pub fn step(&self, stage: Stage) -> usize {
        if self.is_probe() { (stage.tasks / stage.probed.max(1)) | 1 } else { 1 }
    }

    fn first(&self, step: usize) -> usize {
        self.random.as_ref().map_or(0, |random| random.borrow_mut().below(step as u64) as usize)
    }

    /// Calls `work` with each number below `count` in turn. A probe takes one of them.
    pub fn each(&self, count: usize, work: &mut dyn FnMut(usize) -> Result<()>) -> Result<()> {
        let step = if self.is_probe() { count.max(1) } else { 1 };
        let mut numbers = (self.first(step)..count).step_by(step);
        self.within(1.0 / count as f64, step as f64, || numbers.try_for_each(work))
    }

    /// The result of `task` for each of the stage's numbers, or the default for those that a probe leaves
    /// out. Each thread that has a task makes a value with `scratch`, and drops it at the stage's end.
    pub fn stage<S, T: Default + Send>(
        &self,
        stage: Stage,
        scratch: impl Fn(&Context) -> Result<S> + Sync,
        task: impl Fn(usize, &mut S, &Context) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let step = self.step(stage);
        let numbers = Vec::from_iter((self.first(step)..stage.tasks).step_by(step));
        let results = Vec::from_iter((0..stage.tasks).map(|_| Mutex::default()));
        let nanoseconds = AtomicU64::new(0);
        let began = self.team.time();
        let share = if stage.is_main { self.share.get() } else { 0.0 };
        self.team.map(numbers.len(), share, |at, own: &mut Option<S>, context| {
            let own = match own {
                Some(own) => own,
                None => own.insert(scratch(context)?),
            };
            let began = (step > 1).then(thread_time);
            *hold(&results[numbers[at]]) = task(numbers[at], own, context)?;
            let spent = began.map_or(0, |began| (thread_time() - began).as_nanos() as u64);
            nanoseconds.fetch_add(spent, Relaxed);
            Ok(())
        })?;
        let spent = (self.team.time() - began).as_secs_f64();
        let left_out = (step - 1) as f64 * nanoseconds.into_inner() as f64 * 1e-9;
        let all = (spent + left_out) * self.weight.get();
        self.stages.borrow_mut().push((stage.phase, [spent, all]));
        Ok(results.iter().map(|result| std::mem::take(&mut *hold(result))).collect())
    }
}

/// Cuts `items` into stretches of these lengths, for different tasks to write to.
pub fn stretches<T>(
    mut items: &mut [T],
    lengths: impl Iterator<Item = usize>,
) -> Vec<Mutex<&mut [T]>> {
    let mut take = |length| items.split_off_mut(..length).expect("the lengths add up to no more");
    lengths.map(|length| Mutex::new(take(length))).collect()
}
