//! Checking saved sums: whole pieces by the second route, and their saved units by the plain one.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::findings::Findings;
use super::survey::{Held, Survey};
use crate::engine::ledger::{Ledger, Witness};
use crate::engine::{Context, Plan, Problem, Random, Runner, Tally};
use crate::{Error, Result};

/// Without a size, a sample is what the saved times put at this many seconds on the runner's cores.
const SAMPLE_SECONDS: f64 = 50.0;

/// The plain route may be a thousand times slower. It gets this long, or a quarter of the recount's time.
const PLAIN_TIME: Duration = Duration::from_secs(3);

/// The chance with which a sample may miss a fault of the size that it reports.
const RISK: f64 = 0.05;

/// Which saved pieces [`Job::verify`](crate::engine::Job::verify) checks. By default they are all, if
/// that takes about a minute, and otherwise a fresh random sample of that long.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// How many pieces to draw.
    pub sample: Option<u64>,
    /// The seed of the draw.
    pub seed: Option<u64>,
    /// The pieces to check, in place of a sample.
    pub pieces: Vec<u64>,
    /// Whether to check their saved units only, and no sums.
    pub units_only: bool,
}

/// Saved pieces under test, and what was found wrong with them.
struct Audit<'a, P> {
    problem: &'a P,
    held: Vec<Held<'a>>,
    differences: &'a Mutex<BTreeMap<u64, String>>,
    done: AtomicU64,
}

impl Survey {
    /// Checks saved pieces of `problem`.
    pub fn verify<P: Problem>(
        &self,
        problem: &P,
        runner: &Runner,
        selection: &Selection,
    ) -> Result<Findings> {
        let seed = selection.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 32);
        let chosen = self.select(selection, seed, runner.workers()?.min(Runner::usable_cores()))?;
        let recounted = if selection.units_only { &[] } else { &chosen[..] };
        let mut found = Findings::of(self, recounted, |piece| problem.cost(piece));
        let differences = Mutex::default();
        let audit = |held| Audit { problem, held, differences: &differences, done: 0.into() };

        let started = Instant::now();
        for is_second in [true, false] {
            // A piece whose route is not known gets both.
            let lacks_it = |(file, entry): &&Held| file.took_second_route(entry) != Some(is_second);
            let mut held = Vec::from_iter(recounted.iter().filter(lacks_it).copied());
            // Neighbours often share their preparing.
            held.sort_by_key(|(_, entry)| entry.piece);
            runner.clone().second_route(is_second).sum(problem, &audit(held))?;
        }
        found.by_two_routes = found.sums;
        let has_units = |(_, entry): &&Held| entry.unit < problem.units(entry.piece);
        let plain = audit(chosen.iter().filter(has_units).copied().collect());
        if selection.units_only || !selection.pieces.is_empty() {
            runner.run(&plain)?;
        } else {
            runner
                .for_at_most(PLAIN_TIME.max(started.elapsed() / 4), |runner| runner.run(&plain))?;
        }

        (found.pieces, found.units) = (chosen.len() as u64, plain.done.into_inner());
        found.differences = differences.into_inner().expect("no check panicked");
        if selection.pieces.is_empty() && found.pieces < found.saved {
            (found.seed, found.could_miss) = (Some(seed), could_miss(found.sums, found.saved));
        }
        Ok(found)
    }

    /// The pieces to check, in the order of the draw.
    fn select(&self, selection: &Selection, seed: u64, cores: usize) -> Result<Vec<Held<'_>>> {
        if !selection.pieces.is_empty() {
            return self.named(&selection.pieces);
        }
        // Each file's pieces lie at even steps along the draw, since a faulty machine spoils its own
        // files only. Every piece still has the same chance.
        let (mut random, mut drawn) = (Random::new(seed), Vec::new());
        for entries in self.held().chunk_by_mut(|a, b| std::ptr::eq(a.0, b.0)) {
            let offset = random.below(1 << 20) as f64;
            random.shuffle(entries);
            let place =
                |turn: usize| (turn as f64 + offset / f64::from(1 << 20)) / entries.len() as f64;
            drawn.extend(entries.iter().enumerate().map(|(turn, &held)| (place(turn), held)));
        }
        drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = SAMPLE_SECONDS * cores as f64;
        let fitting = drawn.iter().take_while(|(_, (_, entry))| {
            left -= entry.seconds;
            left >= 0.0
        });
        let size = selection.sample.unwrap_or_else(|| fitting.count().max(1) as u64);
        Ok(drawn.into_iter().zip(0..size).map(|((_, held), _)| held).collect())
    }

    /// These pieces, which must all be saved.
    pub(super) fn named(&self, pieces: &[u64]) -> Result<Vec<Held<'_>>> {
        let mut held = self.held();
        held.retain(|(_, entry)| pieces.contains(&entry.piece));
        match pieces.iter().find(|&&piece| held.iter().all(|(_, entry)| entry.piece != piece)) {
            Some(piece) => {
                Err(Error::Invalid(format!("none of the files has saved piece {piece}")))
            }
            None => Ok(held),
        }
    }
}

/// The most wrong pieces, of `all`, that a random `sample` misses with more than the chance [`RISK`].
fn could_miss(sample: u64, all: u64) -> u64 {
    let mut chance = 1.0;
    let is_missed = |wrong: &u64| {
        chance *= (all - sample - wrong) as f64 / (all - wrong) as f64;
        chance > RISK
    };
    (0..all - sample).take_while(is_missed).count() as u64
}

impl<P> Audit<'_, P> {
    fn differs(&self, (file, entry): Held, cause: String) {
        let (path, piece, host) = (file.path.display(), entry.piece, file.run_of(entry).host());
        let sentence = format!("{path}: piece {piece} differs: {cause}; host {host} computed it");
        self.differences.lock().expect("no check panicked").entry(piece).or_insert(sentence);
    }
}

/// The recount: the problem runs as ever, and what it would save is compared.
impl<P: Problem> Ledger<P::Tally> for Audit<'_, P> {
    const SAVES: bool = true;

    fn len(&self) -> u64 {
        self.held.len() as u64
    }

    fn piece(&self, position: u64) -> u64 {
        self.held[position as usize].1.piece
    }

    fn save(&self, piece: u64, tally: &P::Tally, witness: Witness<P::Tally>, _: Duration) {
        let (sum, (unit, value)) = (tally.to_text(), witness.chosen());
        let first = self.held.partition_point(|(_, entry)| entry.piece < piece);
        for &(file, entry) in self.held[first..].iter().take_while(|held| held.1.piece == piece) {
            let (saved_sum, saved_value, value) =
                (file.sum_of(entry), file.unit_of(entry), value.to_text());
            let cause = if saved_sum != sum {
                format!("its sum was saved as {saved_sum}, but the recount gives {sum}")
            } else if (entry.unit, saved_value) != (unit, &value) {
                format!(
                    "it saved {saved_value} for unit {}, but the recount {value} for unit {unit}",
                    entry.unit
                )
            } else {
                continue;
            };
            self.differs((file, entry), cause);
        }
    }
}

/// The saved units, as a problem with a piece for each.
impl<P: Problem> Problem for Audit<'_, P> {
    type Tally = u128;
    type Scratch = ();

    fn plan(&self) -> Plan {
        Plan::new("audit", 1, self.held.len() as u64)
    }

    fn scratch(&self) {}

    fn unit(&self, number: u64, _: u64, _: &mut (), context: &Context) -> Result<u128> {
        let (file, entry) = self.held[number as usize];
        let Some(value) = self.problem.recompute(entry.piece, entry.unit, context) else {
            return Ok(0);
        };
        let (value, saved, unit) = (value?.to_text(), file.unit_of(entry), entry.unit);
        if value != saved {
            let cause =
                format!("its unit {unit} was saved as {saved}, but the plain route gives {value}");
            self.differs((file, entry), cause);
        }
        self.done.fetch_add(1, Relaxed);
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use super::could_miss;

    #[test]
    fn the_size_of_a_missed_fault_is_the_hypergeometric_one() {
        // Half of the pieces: four wrong ones all escape about 1 time in 16, and five 1 in 32.
        assert_eq!(could_miss(500, 1000), 4);
        // The rule of three.
        assert!((2940..3000).contains(&could_miss(1000, 1_000_000)));
        assert_eq!([(0, 7), (7, 7), (99, 100)].map(|(k, n)| could_miss(k, n)), [7, 0, 0]);
    }
}
