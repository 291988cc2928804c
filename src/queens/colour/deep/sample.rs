//! Seeded samples of a large count, for the benchmark of the kernel.

use std::collections::BTreeMap;

use super::{Cuts, Deep};
use crate::engine::{Context, Problem, Random};
use crate::{Isa, Result, Symmetry};

/// The core-seconds of a class, extrapolated from a sample.
#[derive(Clone, Copy, Default)]
pub struct ClassTime {
    /// Its trees, listing, lighter joins, heavier joins and products.
    pub phases: [f64; 5],
    /// The longest piece in the sample, and the longest task.
    pub longest: [f64; 2],
}

/// For the queens of each colour in a class, its pieces with the running total of their cost.
fn classes(deep: &Deep) -> BTreeMap<[u32; 2], Vec<(u64, f64)>> {
    let mut classes = BTreeMap::<_, Vec<(u64, f64)>>::new();
    for piece in 0..deep.plan().pieces {
        let pieces = classes.entry(deep.piece(piece).queens()).or_default();
        pieces.push((piece, pieces.last().map_or(0.0, |last| last.1) + deep.cost(piece)));
    }
    classes
}

/// The time of each class, from so many `samples` at even steps of its cost.
pub fn class_times(n: u32, isa: Isa, samples: u32) -> Result<BTreeMap<[u32; 2], ClassTime>> {
    let deep = Deep::new(n, Symmetry::Full, [u32::MAX; 32], isa.require()?);
    let (mut kernel, mut random) = (deep.scratch().kernel, Random::new(n.into()));
    let mut sample = |pieces: &[(u64, f64)]| {
        let share = pieces[pieces.len() - 1].1 / f64::from(samples);
        let mut time = ClassTime::default();
        for stratum in 0..samples {
            let point = share * (f64::from(stratum) + 0.5);
            let piece = pieces[pieces.partition_point(|piece| piece.1 < point)].0;
            let cells = deep.piece(piece);
            let phases = kernel.seconds(&deep, &*cells, &mut random, &Context::default())?.phases();
            for (sum, phase) in time.phases.iter_mut().zip(phases) {
                *sum += phase * share / deep.cost(piece);
            }
            let (all, [piece, task]) = (phases.iter().sum::<f64>(), time.longest);
            time.longest = [piece.max(all), task.max(all / cells.tasks() as f64)];
        }
        Ok(time)
    };
    classes(&deep).iter().map(|(&queens, pieces)| Ok((queens, sample(pieces)?))).collect()
}

/// The units of one small task in each class whose fuller colour leads by at most `lead` queens.
pub fn small_tasks(n: u32, isa: Isa, lead: u32) -> Result<Vec<u128>> {
    fn small(_: u32, _: u32, has_rings: bool) -> Cuts {
        let (tile_rows, columns) = if has_rings { (1, 1) } else { (8, 24) };
        Cuts { tile_rows, columns, task_rows: 1, piece_tasks: 1 }
    }
    let deep = Deep::cut_by(small, n, Symmetry::Full, [u32::MAX; 32], isa.require()?);
    let (mut tasks, mut random) = (BTreeMap::new(), Random::new(n.into()));
    for _ in 0..10_000 {
        let piece = random.below(deep.plan().pieces);
        let [first, second] = deep.piece(piece).queens();
        if first.abs_diff(second) <= lead {
            tasks.entry(first.abs_diff(second)).or_insert(piece);
        }
    }
    let (mut scratch, context) = (deep.scratch(), Context::default());
    let units = tasks.values().flat_map(|&piece| (0..deep.units(piece)).map(move |at| (piece, at)));
    units.map(|(piece, unit)| deep.unit(piece, unit, &mut scratch, &context)).collect()
}
