//! What the benchmarks share.

use std::fmt::Debug;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use everyway::engine::Runner;

/// A group of benchmarks whose runs are too long for many samples.
pub struct Group<'a>(BenchmarkGroup<'a, WallTime>);

impl<'a> Group<'a> {
    pub fn new(criterion: &'a mut Criterion, name: &str) -> Self {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
        Self(group)
    }

    /// Times `run`, which must give `expected` every time.
    pub fn check<T: Debug + PartialEq>(&mut self, name: &str, expected: T, run: impl Fn() -> T) {
        self.0.bench_function(name, |bencher| bencher.iter(|| assert_eq!(run(), expected)));
    }
}

/// The powers of two below the number of cores, and that number.
pub fn thread_counts() -> impl Iterator<Item = usize> {
    let cores = Runner::usable_cores();
    (1..=cores).filter(move |&threads| threads.is_power_of_two() || threads == cores)
}
