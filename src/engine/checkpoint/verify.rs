//! Checking saved sums: whole pieces by the second route, and their saved units by the plain one.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::saved::{Entry, Saved};
use super::survey::Survey;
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

/// What a check covered, and what it found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// The pieces that the files hold.
    pub saved: u64,
    /// The pieces that were chosen.
    pub pieces: u64,
    /// Those whose sums were computed again, or compared with another run's.
    pub sums: u64,
    /// Their share of the saved work, from 0 to 1.
    pub share: f64,
    /// The saved units that the plain route computed again.
    pub units: u64,
    /// The seed, if the pieces were a random sample.
    pub seed: Option<u64>,
    /// The most wrong sums that could have passed: any, or in a random sample 1 time in 20 or more.
    pub could_miss: u64,
    /// Each piece that differs, with a sentence about it.
    pub differences: BTreeMap<u64, String>,
    /// What is wrong with the files as a whole.
    pub faults: Vec<String>,
}

impl Findings {
    /// Whether all that was checked is right.
    pub fn is_sound(&self) -> bool {
        self.differences.is_empty() && self.faults.is_empty()
    }

    /// The findings on these files, of which the sums of `checked` are looked at.
    pub(super) fn of(survey: &Survey, checked: &[Held]) -> Self {
        let (saved, sums) = (survey.held().count() as u64, checked.len() as u64);
        // A piece that took no measurable time still counts for something.
        let work = |(_, entry): Held| entry.seconds + 1e-9;
        let share =
            checked.iter().copied().map(work).sum::<f64>() / survey.held().map(work).sum::<f64>();
        let mut faults = survey.bad_files();
        // Files that should hold work and hold none have passed no check.
        let is_idle = saved == 0 && !survey.files.iter().all(Saved::is_finished);
        faults.extend(is_idle.then(|| "nothing is saved yet".into()));
        // An empty sum is -0.
        let share = if sums == saved { 1.0 } else { share.abs() };
        Self {
            saved,
            pieces: sums,
            sums,
            share,
            could_miss: saved - sums,
            faults,
            ..Self::default()
        }
    }
}

/// A saved piece, with its file.
pub(super) type Held<'a> = (&'a Saved, &'a Entry);

/// Saved pieces under test, and what was found wrong with them.
struct Audit<'a, P> {
    problem: &'a P,
    held: Vec<Held<'a>>,
    differences: &'a Mutex<BTreeMap<u64, String>>,
    done: AtomicU64,
}

impl Survey {
    pub(super) fn held(&self) -> impl Iterator<Item = Held<'_>> {
        self.files.iter().flat_map(|file| file.entries.iter().map(move |entry| (file, entry)))
    }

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
        let (mut found, differences) = (Findings::of(self, recounted), Mutex::default());
        let audit = |held| Audit { problem, held, differences: &differences, done: 0.into() };

        let started = Instant::now();
        for was_second in [false, true] {
            let took_it =
                |(file, entry): &&Held| file.run_of(entry).is_second_route() == was_second;
            let mut held = Vec::from_iter(recounted.iter().filter(took_it).copied());
            // Neighbours often share their preparing.
            held.sort_by_key(|(_, entry)| entry.piece);
            runner.clone().second_route(!was_second).sum(problem, &audit(held))?;
        }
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
        for file in &self.files {
            let (mut entries, offset) =
                (Vec::from_iter(&file.entries), random.below(1 << 20) as f64);
            random.shuffle(&mut entries);
            let place =
                |turn: usize| (turn as f64 + offset / f64::from(1 << 20)) / entries.len() as f64;
            drawn.extend(
                entries.iter().enumerate().map(|(turn, &entry)| (place(turn), (file, entry))),
            );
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
        let held = Vec::from_iter(self.held().filter(|(_, entry)| pieces.contains(&entry.piece)));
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
