//! Checking saved sums: whole pieces by the second route, and their saved units by the plain one.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::findings::Findings;
use super::saved::Held;
use super::survey::{Survey, by_piece, values};
use crate::Result;
use crate::engine::erased::AnyProblem;
use crate::engine::ledger::{Finished, Ledger};
use crate::engine::threads::hold;
use crate::engine::{Context, Random, Runner};
use crate::error::refuse;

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
struct Audit<'a> {
    held: Vec<Held<'a>>,
    differences: &'a Mutex<BTreeMap<u64, String>>,
}

impl Survey {
    /// Checks saved pieces of `problem`.
    pub fn verify(
        &self,
        problem: &dyn AnyProblem,
        runner: &Runner,
        selection: &Selection,
    ) -> Result<Findings> {
        let seed = selection.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 32);
        let chosen = self.select(selection, seed, runner.workers()?.min(Runner::usable_cores()))?;
        let recounted = if selection.units_only { &[] } else { &chosen[..] };
        let mut found = Findings::of(self, recounted, &|piece| problem.cost(piece));
        let differences = Mutex::default();
        let audit = |held| Audit { held, differences: &differences };

        let started = Instant::now();
        for is_second in [true, false] {
            // A piece whose route is not known gets both.
            let lacks_it = |(file, entry): &&Held| file.took_second_route(entry) != Some(is_second);
            // Neighbours often share their preparing.
            let held = by_piece(recounted.iter().filter(lacks_it).copied().collect());
            problem.sum(&runner.clone().second_route(is_second), &audit(held))?;
        }
        found.by_two_routes = found.sums;
        let has_units = |(_, entry): &&Held| entry.unit < problem.units(entry.piece);
        let plain = audit(chosen.iter().filter(has_units).copied().collect());
        let units = AtomicU64::new(0);
        let check_units = |runner: &Runner| {
            runner.each(plain.len(), 0, &|at, context| {
                let is_checked = plain.check_unit(problem, at, context)?;
                units.fetch_add(is_checked.into(), Relaxed);
                Ok(())
            })
        };
        if selection.units_only || !selection.pieces.is_empty() {
            check_units(runner)?;
        } else {
            runner.for_at_most(PLAIN_TIME.max(started.elapsed() / 4), check_units)?;
        }

        found.pieces = chosen.len() as u64;
        found.units = units.into_inner();
        found.differences = differences.into_inner().expect("no check panicked");
        if selection.pieces.is_empty() && found.pieces < found.saved {
            found.seed = Some(seed);
            found.could_miss = could_miss(found.sums, found.saved);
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
        let mut random = Random::new(seed);
        let mut drawn = Vec::new();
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
            Some(piece) => refuse!("none of the files has saved piece {piece}"),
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

impl Audit<'_> {
    /// Compares a saved unit with the plain route's, and says whether the problem has that route.
    fn check_unit(&self, problem: &dyn AnyProblem, at: u64, context: &Context) -> Result<bool> {
        let (file, entry) = self.held[at as usize];
        let (unit, saved) = (entry.unit, file.unit_of(entry));
        let value = problem.plain_unit(entry.piece, unit, context).transpose()?;
        if let Some(value) = value.as_ref().filter(|&value| value != saved) {
            let cause =
                format!("its unit {unit} was saved as {saved}, but the plain route gives {value}");
            self.differs((file, entry), cause);
        }
        Ok(value.is_some())
    }

    fn differs(&self, (file, entry): Held, cause: String) {
        let (path, piece, host) = (file.path.display(), entry.piece, file.run_of(entry).host());
        let sentence = format!("{path}: piece {piece} differs: {cause}; host {host} computed it");
        hold(self.differences).entry(piece).or_insert(sentence);
    }
}

/// The recount: the problem runs as ever, and what it would save is compared.
impl Ledger for Audit<'_> {
    fn len(&self) -> u64 {
        self.held.len() as u64
    }

    fn piece(&self, position: u64) -> u64 {
        self.held[position as usize].1.piece
    }

    fn save(&self, Finished { piece, tally: sum, witness: (unit, value), .. }: Finished<String>) {
        let first = self.held.partition_point(|(_, entry)| entry.piece < piece);
        for &(file, entry) in self.held[first..].iter().take_while(|held| held.1.piece == piece) {
            let (saved_sum, saved_unit, saved_value) = values((file, entry));
            let cause = if saved_sum != sum {
                format!("its sum was saved as {saved_sum}, but the recount gives {sum}")
            } else if (saved_unit, saved_value) != (unit, &value) {
                format!(
                    "it saved {saved_value} for unit {saved_unit}, but the recount {value} for unit {unit}"
                )
            } else {
                continue;
            };
            self.differs((file, entry), cause);
        }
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
