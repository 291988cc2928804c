//! Estimates a problem's answer and core time from probes of sampled pieces.
//!
//! Pieces are drawn in proportion to their cost, along a golden-ratio sequence, which covers every
//! kind of piece evenly at any number of draws. Each probe, divided by the chance of its piece, is
//! an unbiased guess at the whole, and the intervals come from the spread of those guesses.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::checkpoint::typical_bytes;
use super::erased::AnyProblem;
use super::progress::{piece_in, stretch_costs};
use super::teams::TEAM_THREADS;
use super::threads::hold;
use super::{Context, Probe, Problem, Random, Runner};
use crate::error::refuse;
use crate::words::counted;
use crate::{Error, Result};

/// Sampling goes on for this long, and then until there are [`LEAST_SAMPLES`].
const DURATION: Duration = Duration::from_secs(3);
const LEAST_SAMPLES: u64 = 40;

/// But after this long it begins no more, if it has begun so many.
const PATIENCE: (Duration, u64) = (Duration::from_secs(45), 8);

/// A small problem gains nothing from more.
const MOST_SAMPLES: u64 = 10_000;

/// The most samples that may be asked for. All are kept.
const MOST_ASKED: u64 = 10_000_000;

/// The share of the draws that ignores cost, so that a piece said to cost nothing has its chance.
const EVEN_SHARE: f64 = 0.02;

/// Clock speed and shared caches make the same work vary by about this much, which no sample sees.
const TIMING_NOISE: f64 = 0.1;

/// The time of a staged problem comes from a model, which may be off by a factor of two.
const MODEL_ERROR: f64 = std::f64::consts::LN_2;

/// A shard is worth a job of its own if it takes at least this many core-seconds.
const LEAST_SHARD: f64 = 60.0;

/// How much to sample.
#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    pub seed: u64,
    pub least: u64,
    pub duration: Duration,
    /// Whether slow probes may leave fewer than `least`.
    pub is_hurried: bool,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { seed: 0, least: LEAST_SAMPLES, duration: DURATION, is_hurried: true }
    }
}

impl Sampling {
    /// Just so many samples, however long they take.
    pub fn exactly(samples: u64, seed: u64) -> Result<Self> {
        if !(2..=MOST_ASKED).contains(&samples) {
            refuse!(
                "cannot estimate from {}; choose 2 to {MOST_ASKED}",
                counted(samples, "sample")
            );
        }
        Ok(Self { seed, least: samples, duration: Duration::ZERO, is_hurried: false })
    }
}

/// A best guess, and a range that holds the truth about 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The best guess.
    pub value: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// The mean of `guesses`, with `noise` as a further relative error.
    ///
    /// Guesses are skewed and never negative, so the interval is in the logarithm. It is somewhat over
    /// two standard errors each way, and more for few samples. A sample usually lacks the rare large
    /// guesses, and its spread then hides that, so the upper end allows for three more like its largest.
    /// The `coverage` benchmark measures the result.
    fn of_mean(guesses: impl ExactSizeIterator<Item = f64> + Clone, noise: f64) -> Self {
        let samples = guesses.len() as f64;
        let value = guesses.clone().sum::<f64>() / samples;
        if samples < 2.0 || value <= 0.0 {
            return Self { low: 0.0, value: 0.0, high: 0.0 };
        }
        let largest = guesses.clone().fold(0.0, f64::max) / (samples * value);
        let squares: f64 = guesses.map(|guess| (guess / value - 1.0).powi(2)).sum();
        let error = (squares / (samples - 1.0) / samples).sqrt();
        let spread = ((2.3 + 8.0 / samples) * error).hypot(noise);
        Self { low: value / spread.exp(), value, high: value * (spread + 3.0 * largest).exp() }
    }
}

/// What a full run would find, and take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The answer. If no probe met a solution it is 0, which does not prove that there is none.
    pub count: Interval,
    /// The time on one core like this machine's.
    pub core_seconds: Interval,
    /// The number of probes.
    pub samples: u64,
    /// Whether the time limit left fewer of them than usual.
    pub is_cut_short: bool,
    /// The pieces of the plan.
    pub pieces: u64,
    /// More cores than this would wait for the longest piece, or the longest part of a shared one.
    pub most_cores: u64,
    /// More shards than this would wait for the longest piece, or be shorter than a core-minute.
    pub most_shards: u64,
    /// Whether each shard would repeat most of the others' work. Then [`Estimate::most_shards`] is 1.
    pub shards_repeat_work: bool,
    /// About the most memory that a run with this runner's threads and limit takes, if the problem knows.
    pub memory_bytes: Option<u64>,
    /// About the size of its checkpoint, or of those of all its shards together.
    pub checkpoint_bytes: u64,
}

impl Runner {
    /// Samples `problem` for a few seconds, or for up to a minute if its probes are slow. At the time limit it
    /// gives the wider intervals that it has, if there are two samples.
    pub fn estimate<P: Problem>(&self, problem: &P) -> Result<Estimate> {
        self.estimate_by(problem, Sampling::default())
    }

    pub(crate) fn estimate_within(
        &self,
        problem: &dyn AnyProblem,
        duration: Duration,
    ) -> Result<Estimate> {
        self.estimate_by(problem, Sampling { duration, ..Sampling::default() })
    }

    pub(super) fn estimate_by(
        &self,
        problem: &dyn AnyProblem,
        mut sampling: Sampling,
    ) -> Result<Estimate> {
        let draw = Draw::new(problem);
        let pieces = draw.pieces;
        let tasks = pieces.min(Self::usable_cores() as u64);
        let (next, found) = Default::default();
        // Large pieces differ widely, and a count that has them is worth the wait.
        if sampling.is_hurried && problem.wanted_team_bytes().is_some() {
            sampling.least *= 3;
        }
        let sampler = Sampler { problem, draw, sampling, started: Instant::now(), next, found };
        // The probes are to guess at pieces that have the memory of a team.
        let teamed =
            problem.wanted_team_bytes().map(|wanted| self.with_teams(problem, wanted, pieces));
        let teamed = teamed.transpose()?;
        let runner = teamed.as_ref().unwrap_or(self);
        let ended =
            runner.each(tasks, problem.shared_bytes(), &|_, run| sampler.sample(tasks, run));
        let Found { guesses, longest, .. } = &*hold(&sampler.found);
        let is_cut_short = guesses.len() > 1 && matches!(ended, Err(Error::TimeLimit(_)));
        if !is_cut_short {
            ended?;
        }
        let noise = if problem.is_staged() { MODEL_ERROR } else { TIMING_NOISE };
        let core_seconds = Interval::of_mean(guesses.iter().map(|guess| guess.seconds), noise);
        let [by_piece, by_part] =
            longest.map(|longest| (core_seconds.value / longest.max(1e-9)) as u64);
        let by_piece = by_piece.min(pieces).max(1);
        let (most_cores, holders) = match runner.teams {
            Some(teams) => (by_piece * TEAM_THREADS[0] as u64, teams.count),
            None if problem.is_staged() => (by_part.max(by_piece), 1),
            None if problem.shares_pieces() => (by_part.max(by_piece), self.workers()?),
            None => (by_piece, self.workers()?),
        };
        let bytes = guesses.iter().map(|guess| guess.bytes).max().filter(|&bytes| bytes > 0);
        let bytes = bytes.map(|bytes| bytes.saturating_mul(pieces.min(holders as u64)));
        let count = Interval::of_mean(guesses.iter().map(|guess| guess.count), 0.0);
        let shards = if problem.is_indivisible() { 1 } else { by_piece };
        let units = if pieces == 0 { 0 } else { problem.units(pieces / 2) };
        Ok(Estimate {
            count,
            core_seconds,
            samples: guesses.len() as u64,
            is_cut_short,
            pieces,
            most_cores,
            most_shards: ((core_seconds.value / LEAST_SHARD) as u64).clamp(1, shards),
            shards_repeat_work: problem.is_indivisible(),
            memory_bytes: bytes.map(|bytes| bytes.min(runner.memory_budget())),
            checkpoint_bytes: typical_bytes(pieces, units, count.value, core_seconds.value),
        })
    }
}

/// Draws pieces: a stretch by its cost, and then any piece of it.
struct Draw {
    pieces: u64,
    /// For each stretch, the chance of drawing it or an earlier one.
    chances: Vec<f64>,
}

impl Draw {
    fn new(problem: &dyn AnyProblem) -> Self {
        let pieces = problem.plan().pieces;
        let costs = Vec::from_iter(stretch_costs(pieces, &|piece| problem.cost(piece)));
        let floor = (EVEN_SHARE * costs.iter().sum::<f64>() / costs.len() as f64).max(1e-300);
        let total: f64 = costs.iter().map(|cost| cost + floor).sum();
        let mut so_far = 0.0;
        let chances = costs.iter().map(|cost| {
            so_far += cost + floor;
            so_far / total
        });
        Self { pieces, chances: chances.collect() }
    }

    /// The piece of a sample, and the inverse of its chance.
    fn piece(&self, sample: u64, random: &mut Random) -> (u64, f64) {
        let point = (sample + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) as f64 / 2_f64.powi(64);
        let stretch =
            self.chances.partition_point(|&chance| chance < point).min(self.chances.len() - 1);
        let before = stretch.checked_sub(1).map_or(0.0, |before| self.chances[before]);
        let (piece, length) = piece_in(stretch as u64, self.pieces, random);
        (piece, length / (self.chances[stretch] - before))
    }
}

/// What the threads that draw samples have in common.
struct Sampler<'a> {
    problem: &'a dyn AnyProblem,
    draw: Draw,
    sampling: Sampling,
    started: Instant,
    next: AtomicU64,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    /// Each at the whole.
    guesses: Vec<Probe>,
    /// The seconds of the longest piece that was probed, and of the longest part of one.
    longest: [f64; 2],
    /// The progress that was reported.
    reported: f64,
    /// The numbers of samples whose threads gave way. They are drawn again, since they are the large ones.
    returned: Vec<u64>,
}

impl Sampler<'_> {
    /// How far sampling has come after so many samples: 1 or more when it is done.
    fn progress(&self, samples: u64) -> f64 {
        let time = self.started.elapsed().div_duration_f64(self.sampling.duration);
        let waited = self.started.elapsed().div_duration_f64(PATIENCE.0);
        let samples = samples as f64;
        let hurried =
            if self.sampling.is_hurried { waited.min(samples / PATIENCE.1 as f64) } else { 0.0 };
        time.min(samples / self.sampling.least as f64)
            .max(hurried)
            .max(samples / MOST_SAMPLES.max(self.sampling.least) as f64)
    }

    /// Draws samples until there are enough, as one of so many `tasks`.
    fn sample(&self, tasks: u64, context: &Context) -> Result<()> {
        let mut prober = self.problem.prober(context);
        loop {
            context.poll()?;
            let returned = hold(&self.found).returned.pop();
            let number = returned.unwrap_or_else(|| self.next.fetch_add(1, Relaxed));
            if returned.is_none() && self.progress(number) >= 1.0 {
                return Ok(());
            }
            let give_back = |_: &Error| hold(&self.found).returned.push(number);
            // Each seed has a stretch of the sequence to itself.
            let sample = number.wrapping_add(self.sampling.seed << 32);
            let mut random = Random::new(sample);
            let (piece, weight) = self.draw.piece(sample, &mut random);
            let whole = prober(None, random.word()).transpose().inspect_err(give_back)?;
            // Beside guesses at the whole, a few pieces are probed only to find the longest.
            let is_wanted = whole.is_none() || sample.is_multiple_of(4);
            let probe = is_wanted.then(|| prober(Some(piece), random.word())).flatten();
            let probe = probe.transpose().inspect_err(give_back)?.unwrap_or_default();
            let Found { guesses, longest, reported, .. } = &mut *hold(&self.found);
            guesses.push(whole.unwrap_or(probe.times(weight)));
            let part = probe.seconds / self.problem.parts(piece) as f64;
            *longest = [longest[0].max(probe.seconds), longest[1].max(part)];
            let now = self.progress(guesses.len() as u64);
            context.advance(0, (now - std::mem::replace(reported, now)) * tasks as f64);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Plan;

    /// Piece p holds p units of 1 each, and claims a cost that is only roughly right.
    struct Triangle(u64);

    impl Problem for Triangle {
        type Tally = u128;
        type Scratch = ();

        fn plan(&self) -> Plan {
            Plan::new("triangle", 1, self.0)
        }

        fn units(&self, piece: u64) -> u64 {
            piece
        }

        fn cost(&self, piece: u64) -> f64 {
            (piece as f64).sqrt()
        }

        fn scratch(&self) {}

        fn unit(&self, _: u64, _: u64, (): &mut (), _: &Context) -> Result<u128> {
            Ok(1)
        }
    }

    #[test]
    fn the_interval_holds_the_answer_at_any_number_of_pieces() {
        for pieces in [0, 1, 2, 7, 1000, 3_000_000_000] {
            let runner = Runner::new().threads(1);
            let count = runner.estimate_within(&Triangle(pieces), Duration::MAX).map(|e| e.count);
            let (count, truth) = (count.unwrap(), pieces as f64 * (pieces as f64 - 1.0) / 2.0);
            assert!(count.low <= truth && truth <= count.high, "{pieces}: {count:?}");
            assert!(count.high - count.low <= 0.05 * truth, "{pieces}: {count:?}");
        }
    }
}
