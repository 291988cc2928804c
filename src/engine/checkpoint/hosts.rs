//! Who computed the pieces of a run, and in what time. A copy of a file adds nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::provenance::Run;
use super::union::Union;

/// What some runs have done, such as those of one host.
#[derive(Default)]
pub(crate) struct Worked<'a> {
    pub runs: u64,
    pub pieces: u64,
    pub core_seconds: f64,
    pub threads: BTreeSet<u64>,
    /// The values that each of [`FACTS`](super::FACTS) has had.
    pub facts: [BTreeSet<&'a str>; 7],
}

impl Union {
    /// Each run once, with its wall-clock time. There is no run for the time whose `start` line is lost.
    fn runs(&self) -> impl Iterator<Item = (Option<&Run>, Duration)> {
        let mut longest = HashMap::<_, Duration>::new();
        for file in &self.files {
            let runs = [None].into_iter().chain(file.runs.iter().map(Some));
            for (at, (run, &time)) in runs.zip(&file.run_times).enumerate() {
                // Only their places tell the runs of version 1 apart.
                let place = run.is_some_and(|run| run.number == 0).then_some(at);
                let longest = longest.entry((&file.header.shards, run, place)).or_default();
                *longest = time.max(*longest);
            }
        }
        longest.into_iter().map(|((_, run, _), time)| (run, time))
    }

    /// The wall-clock time of all runs.
    pub fn seconds(&self) -> f64 {
        self.runs().fold(Duration::ZERO, |sum, (_, time)| sum.saturating_add(time)).as_secs_f64()
    }

    /// The processor time of all computations.
    pub fn core_seconds(&self) -> f64 {
        self.computations().fold(0.0, |sum, (_, entry)| sum + entry.seconds)
    }

    /// The work of each host, by its name.
    pub fn hosts(&self) -> BTreeMap<&str, Worked<'_>> {
        self.work_by(Run::host)
    }

    /// The work of each build, by its version, its commit and the instruction set that it used.
    pub fn builds(&self) -> BTreeMap<[&str; 3], Worked<'_>> {
        self.work_by(Run::build)
    }

    fn work_by<'a, K: Ord>(&'a self, key: impl Fn(&'a Run) -> K) -> BTreeMap<K, Worked<'a>> {
        let mut all = BTreeMap::<K, Worked>::new();
        for run in self.runs().filter_map(|(run, _)| run) {
            let worked = all.entry(key(run)).or_default();
            worked.runs += 1;
            worked.threads.insert(run.threads);
            for (seen, fact) in worked.facts.iter_mut().zip(&run.facts) {
                seen.insert(fact);
            }
        }
        // Pieces are many, and so are added up by their runs first.
        let (mut places, mut sums) = (FxHashMap::default(), Vec::new());
        for (file, entry) in self.computations() {
            let place = *places.entry((std::ptr::from_ref(file), entry.run)).or_insert(sums.len());
            if place == sums.len() {
                sums.push((file.run_of(entry), 0, 0.0));
            }
            sums[place].1 += 1;
            sums[place].2 += entry.seconds;
        }
        for (run, pieces, seconds) in sums {
            let worked = all.entry(key(run)).or_default();
            worked.pieces += pieces;
            worked.core_seconds += seconds;
        }
        all
    }
}
