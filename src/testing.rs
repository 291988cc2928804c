//! What the puzzles' tests have in common.

use std::fmt::Debug;
use std::ops::ControlFlow;

use proptest::test_runner::{Config, RngSeed};

use crate::engine::{Context, Job, Problem, Runner, Selection, Shard};
use crate::{BigUint, Result};

/// Settings for properties whose cases are the same on every run.
pub fn seeded(seed: u64) -> Config {
    Config { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

/// The solutions that `for_each` visits, which must be as many as it says.
pub fn visited<T: ToOwned + ?Sized>(
    for_each: impl FnOnce(&mut dyn FnMut(&T) -> ControlFlow<()>) -> Result<u64>,
) -> Vec<T::Owned> {
    let mut solutions = Vec::new();
    let calls = for_each(&mut |solution| {
        solutions.push(solution.to_owned());
        ControlFlow::Continue(())
    });
    assert_eq!(calls.unwrap(), solutions.len() as u64);
    solutions
}

/// Each unit of these pieces has the same tally by the plain twin.
pub fn assert_recomputed(
    problem: &impl Problem<Tally: PartialEq + Debug>,
    pieces: impl Iterator<Item = u64>,
    case: impl Debug,
) {
    let context = Context::default();
    let mut scratch = problem.scratch();
    for piece in pieces {
        for unit in 0..problem.units(piece) {
            let fast = problem.unit(piece, unit, &mut scratch, &context).unwrap();
            let plain = problem.recompute(piece, unit, &context).unwrap().unwrap();
            assert_eq!(fast, plain, "{case:?} {piece} {unit}");
        }
    }
}

/// The total of so many saved shards, which must pass `verify` by both its routes.
pub fn sharded(job: &Job, shards: u64, runner: &Runner) -> BigUint {
    let folder = tempfile::tempdir().unwrap();
    let files = Vec::from_iter((1..=shards).map(|index| folder.path().join(index.to_string())));
    for (index, file) in (1..).zip(&files) {
        let shard = Shard::new(index, shards).unwrap();
        job.run_shard(runner, shard, Some(&job.checkpoint(file))).unwrap();
    }
    let job = Job::of_checkpoints(&files).unwrap();
    let found = job.verify(&files, runner, &Selection::default()).unwrap();
    assert!(found.is_sound(), "{} {found:?}", job.definition());
    job.merge(&files).unwrap().swap_remove(0)
}
