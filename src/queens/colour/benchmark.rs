//! Times a seeded sample of a count, for `benches/classes.rs`. It is no part of the library's API.

use std::collections::BTreeMap;

use super::{Board, ColourSplit, Plan};
use crate::engine::{Context, Problem, Random};
use crate::{Error, Isa, Result, Symmetry};

/// Of a plan with more pieces than this, only some at even steps are looked at.
const MOST_PIECES: u64 = 1 << 22;

/// The core-seconds of a class, extrapolated from a sample.
#[derive(Clone, Default)]
pub struct ClassTime {
    /// By the kernel's phases.
    pub phases: BTreeMap<&'static str, f64>,
    /// The longest piece in the sample.
    pub longest_piece: f64,
    /// The longest task in the sample.
    pub longest_task: f64,
}

/// A piece, and the cost of its class up to and including it.
struct Entry {
    piece: u64,
    running_cost: f64,
}

/// For the queens of each colour in a class, its time: from so many `samples` at even steps of its
/// cost, under the plan of this name or else the fastest.
pub fn class_times(
    n: u32,
    plan: Option<&str>,
    isa: Isa,
    samples: u32,
) -> Result<BTreeMap<[u32; 2], ClassTime>> {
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

    let mut worker = None;
    let mut random = Random::new(n.into());
    let mut times = BTreeMap::<_, ClassTime>::new();
    for (queens, entries) in classes {
        let share = entries[entries.len() - 1].running_cost / f64::from(samples);
        let time = times.entry(queens).or_default();
        for stratum in 0..samples {
            let point = share * (f64::from(stratum) + 0.5);
            let entry = &entries[entries.partition_point(|entry| entry.running_cost < point)];
            let piece = problem.pieces.piece(entry.piece);
            let tasks = piece.shape().tasks as f64;
            let (timing, _) =
                problem.time(&*piece, &mut random, &mut worker, &Context::default())?;
            for &(phase, seconds) in &timing.phases {
                *time.phases.entry(phase).or_default() += seconds * tasks * share / piece.cost();
            }
            time.longest_piece = time.longest_piece.max(timing.seconds() * tasks);
            time.longest_task = time.longest_task.max(timing.seconds());
        }
    }
    Ok(times)
}
