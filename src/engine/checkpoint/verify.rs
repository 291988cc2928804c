//! Checking saved sums: whole pieces by the second route, and their saved units by the plain one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::findings::Findings;
use super::saved::Held;
use super::survey::Survey;
use super::union::Piece;
use crate::Result;
use crate::engine::erased::AnyProblem;
use crate::engine::ledger::{Finished, Ledger};
use crate::engine::threads::hold;
use crate::engine::{Context, Random, Runner, fresh_seed};
use crate::error::refuse;

/// Without a size, a sample is what the saved times put at this many seconds on the runner's cores.
const SAMPLE_SECONDS: f64 = 50.0;

/// The plain route may be a thousand times slower. It gets this long, or a quarter of the recount's time.
const PLAIN_TIME: Duration = Duration::from_secs(3);

/// The chance with which a sample may miss a fault of the size that it reports.
const RISK: f64 = 0.05;

/// Which saved pieces [`Job::verify`](crate::engine::Job::verify) checks. By default they are all, if
/// that takes about a minute, and otherwise a fresh random sample of that long. A piece that the files
/// have two computations of counts as checked, and is drawn only after all others.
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
    /// Whether to draw none of the pieces that the files have by both routes.
    pub spare_confirmed: bool,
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
        // It is short enough to type.
        let seed = selection.seed.unwrap_or_else(|| fresh_seed() >> 32);
        let chosen = self.select(selection, seed, runner.workers()?.min(Runner::usable_cores()))?;
        let recounted = if selection.units_only { &[] } else { &chosen[..] };
        let mut recounted = recounted.to_vec();
        // Neighbours often share their preparing.
        recounted.sort_by_key(|piece| piece.number());
        let is_recounted = |piece: &Piece| {
            recounted.binary_search_by_key(&piece.number(), |piece| piece.number()).is_ok()
        };
        let checked = self.pieces().filter(|piece| piece.is_confirmed() || is_recounted(piece));
        let checked = checked.filter(|_| !selection.units_only);
        let numbers = checked.clone().map(Piece::number).collect();
        let mut found = Findings::of(self, numbers, &|piece| problem.cost(piece));
        let by_two_routes = checked.filter(|piece| piece.took_both_routes() || is_recounted(piece));
        found.by_two_routes = by_two_routes.count() as u64;
        let differences = Mutex::default();
        let audit = |held| Audit { held, differences: &differences };

        let started = Instant::now();
        for is_second in [true, false] {
            // A piece whose route is not known gets both, and one that has had both gets the second.
            let is_due = |piece: &&Piece| {
                !piece.took_route(is_second) || is_second && piece.took_both_routes()
            };
            let held = recounted.iter().filter(is_due).flat_map(results).collect();
            problem.sum(&runner.clone().second_route(is_second), &audit(held))?;
        }
        let has_units = |(file, entry): &Held| file.result_of(entry).1 < problem.units(entry.piece);
        let plain = audit(chosen.iter().flat_map(results).filter(has_units).collect());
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
        for (piece, sentence) in differences.into_inner().expect("no check panicked") {
            let dispute = found.differences.remove(&piece).map(|dispute| dispute + "\n");
            found.differences.insert(piece, dispute.unwrap_or_default() + &sentence);
        }
        if selection.pieces.is_empty() && found.pieces < found.saved {
            let drawn = recounted.iter().filter(|piece| !piece.is_confirmed()).count() as u64;
            found.seed = Some(seed);
            found.could_miss = could_miss(drawn, drawn + found.saved - found.sums);
        }
        Ok(found)
    }

    /// The pieces to check, in the order of the draw.
    fn select(&self, selection: &Selection, seed: u64, cores: usize) -> Result<Vec<Piece<'_>>> {
        if !selection.pieces.is_empty() {
            return self.named(&selection.pieces);
        }
        // How well the files themselves vouch for a piece.
        let rank = |piece: &Piece| match piece.is_confirmed() {
            true => 1 + u8::from(piece.took_both_routes()),
            false => 0,
        };
        let is_wanted = |piece: &Piece| rank(piece) < 2 || !selection.spare_confirmed;
        let mut pieces = Vec::from_iter(self.pieces().filter(is_wanted));
        pieces.sort_by_key(|piece| (rank(piece), piece.file()));
        // Each file's pieces lie at even steps along the draw, since a faulty machine spoils its own
        // files only. Every piece of a rank still has the same chance.
        let mut random = Random::new(seed);
        let mut drawn = Vec::new();
        for pieces in pieces.chunk_by_mut(|a, b| (rank(a), a.file()) == (rank(b), b.file())) {
            let offset = random.below(1 << 20) as f64 / f64::from(1 << 20);
            random.shuffle(pieces);
            let first = f64::from(rank(&pieces[0]));
            let place = |turn: usize| first + (turn as f64 + offset) / pieces.len() as f64;
            drawn.extend(pieces.iter().enumerate().map(|(turn, &piece)| (place(turn), piece)));
        }
        drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = SAMPLE_SECONDS * cores as f64;
        let fitting = drawn.iter().take_while(|(_, piece)| {
            left -= piece.seconds();
            left >= 0.0
        });
        let size = selection.sample.unwrap_or_else(|| fitting.count().max(1) as u64);
        Ok(drawn.into_iter().zip(0..size).map(|((_, piece), _)| piece).collect())
    }

    /// These pieces, each once. They must all be saved.
    pub(super) fn named(&self, numbers: &[u64]) -> Result<Vec<Piece<'_>>> {
        let saved = |&number: &u64| match self.piece(number) {
            Some(piece) => Ok(piece),
            None => refuse!("none of the files has saved piece {number}"),
        };
        BTreeSet::from_iter(numbers).into_iter().map(saved).collect()
    }
}

/// A computation of the piece, and one that differs from it.
fn results<'a>(piece: &Piece<'a>) -> impl Iterator<Item = Held<'a>> + use<'a> {
    [piece.first()].into_iter().chain(piece.dissent())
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
        let (_, unit, saved) = file.result_of(entry);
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
            let (saved_sum, saved_unit, saved_value) = file.result_of(entry);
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
