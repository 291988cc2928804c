//! Times a seeded sample of a count, for `benches/classes.rs`. It is no part of the library's API.

use std::collections::BTreeMap;

use super::{Board, ColourSplit, Plan};
use crate::engine::{Problem, Random, Runner, Team};
use crate::{Error, Isa, Result, Symmetry};

/// Of a plan with more pieces than this, only some at even steps are looked at.
const MOST_PIECES: u64 = 1 << 22;

/// What to time.
pub struct Sampling<'a> {
    /// The name of a plan, or else the fastest is taken.
    pub plan: Option<&'a str>,
    /// The instruction set.
    pub isa: Isa,
    /// The pieces of each class.
    pub samples: u32,
    /// Whether those are computed whole, by all the runner's threads, and not just probed.
    pub is_whole: bool,
    /// The threads and the memory.
    pub runner: Runner,
}

/// The core-seconds of a class, extrapolated from a sample.
#[derive(Clone, Default)]
pub struct ClassTime {
    /// By the kernel's phases.
    pub phases: BTreeMap<&'static str, f64>,
    /// The square of the standard error of their sum, as if the sample were not stratified.
    pub variance: f64,
    /// The longest piece in the sample.
    pub longest_piece: f64,
    /// The most memory of a piece in the sample.
    pub bytes: u64,
}

/// A piece, and the cost of its class up to and including it.
struct Entry {
    piece: u64,
    running_cost: f64,
}

/// For the queens of each colour in a class, its time: from pieces at even steps of its cost.
pub fn class_times(n: u32, sampling: &Sampling) -> Result<BTreeMap<[u32; 2], ClassTime>> {
    let Sampling { plan, isa, samples, is_whole, ref runner } = *sampling;
    let board = Board::new(n)?;
    let plan = plan.map_or(Some(Plan::fastest(&board, Symmetry::Full)), Plan::named);
    let plan = plan.filter(|plan| Symmetry::ALL.iter().any(|&used| plan.suits(&board, used)));
    let plan = plan.ok_or_else(|| Error::Invalid(format!("n = {n} has no such plan")))?;
    let problem = ColourSplit::new(board, plan, isa)?;

    let step = problem.pieces.len().div_ceil(MOST_PIECES).max(1);
    let mut classes = BTreeMap::<_, Vec<Entry>>::new();
    for piece in (0..problem.pieces.len()).step_by(step as usize) {
        let entries = classes.entry(problem.pieces.piece(piece).shape().queens).or_default();
        let before = entries.last().map_or(0.0, |last| last.running_cost);
        entries.push(Entry { piece, running_cost: before + step as f64 * problem.cost(piece) });
    }

    let mut random = Random::new(n.into());
    let mut time = |number: u64, team: &Team| match is_whole {
        true => Ok(problem.together(number, team)?.1),
        false => {
            let piece = problem.pieces.piece(number);
            Ok(problem.time(&*piece, &mut random, &mut None, &team.context())?.0)
        }
    };
    let mut times = BTreeMap::<_, ClassTime>::new();
    for (queens, entries) in classes {
        let share = entries[entries.len() - 1].running_cost / f64::from(samples);
        let class = times.entry(queens).or_default();
        let mut parts = Vec::new();
        for stratum in 0..samples {
            // A golden-ratio place in each stratum falls in step with no period of the pieces.
            let point =
                share * (f64::from(stratum) + (0.5 + 0.618_034 * f64::from(stratum)).fract());
            let piece = entries[entries.partition_point(|entry| entry.running_cost < point)].piece;
            let timing = runner.in_stages(|team| time(piece, team))?.answer;
            let weight = share / problem.cost(piece);
            for &(phase, seconds) in &timing.phases {
                *class.phases.entry(phase).or_default() += seconds * weight;
            }
            parts.push(timing.seconds() * weight);
            class.longest_piece = class.longest_piece.max(timing.seconds());
            class.bytes = class.bytes.max(timing.bytes);
        }
        let mean = parts.iter().sum::<f64>() / f64::from(samples);
        let squares: f64 = parts.iter().map(|part| (part - mean).powi(2)).sum();
        class.variance = squares * f64::from(samples) / f64::from(samples - 1);
    }
    Ok(times)
}
