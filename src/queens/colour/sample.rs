//! A fixed, seeded sample of a count's batches, for the benchmark of the kernel. It is no part of the
//! library's API.

use std::collections::BTreeMap;
use std::time::Instant;

pub use super::deep::{ClassTime, class_times, small_tasks};
use super::kernel::{self, Kernel};
pub use super::phase::{PHASES, Tracker};
use super::plan::{Layout, SHARING_BATCHES};
use super::quarter::Colour;
use super::{ColourSplit, plain};
use crate::engine::{Context, Random};
use crate::{Isa, Result, Symmetry};

/// Classes with less than this share of the expected time are left out.
const NEGLIGIBLE: f64 = 0.005;

/// One batch of the sample.
#[derive(Clone, Copy)]
pub struct Draw {
    /// The queens of each colour in its class.
    pub queens: [u32; 2],
    piece: u64,
    batch: usize,
    /// How many batches of the whole count it stands for.
    pub weight: f64,
}

/// A kernel, and the batches to run on it.
pub struct Sample {
    layout: Layout,
    kernel: Box<dyn Kernel>,
    /// The batches, class by class.
    pub draws: Vec<Draw>,
    /// The sums of the units of the last batch.
    pub sums: Vec<u128>,
}

impl Sample {
    /// `per_class` batches of each class, drawn by their number of cells.
    pub fn new(n: u32, isa: Isa, per_class: usize) -> Result<Self> {
        let ColourSplit { layout, isa } = ColourSplit::new(n, Symmetry::Full, isa)?;
        // For each class, its pieces with the running total of their cells.
        let mut classes = BTreeMap::<_, Vec<(u64, f64)>>::new();
        for number in (0..layout.pieces()).step_by(1 + (layout.pieces() >> 20) as usize) {
            let piece = layout.piece(number);
            let pieces =
                classes.entry([Colour::Black, Colour::White].map(|c| piece.queens(c))).or_default();
            pieces.push((number, pieces.last().map_or(0.0, |last| last.1) + piece.cells() as f64));
        }
        let cells = |pieces: &[(u64, f64)]| pieces[pieces.len() - 1].1;
        let cost = |pieces: &[(u64, f64)]| {
            let first = layout.piece(pieces[0].0);
            cells(pieces) * first.cost() / first.cells() as f64
        };
        let total: f64 = classes.values().map(|pieces| cost(pieces)).sum();
        let (mut random, mut draws) = (Random::new(n.into()), Vec::new());
        for (&queens, pieces) in classes.iter().filter(|class| cost(class.1) > NEGLIGIBLE * total) {
            let share = cells(pieces) / per_class as f64;
            for stratum in 0..per_class {
                let point = share * (stratum as f64 + random.below(1000) as f64 / 1000.0);
                let number = pieces[pieces.partition_point(|piece| piece.1 <= point)].0;
                let piece = layout.piece(number);
                let batches = piece.even_rows.len();
                let stands_for =
                    (1 + (layout.pieces() >> 20)) as f64 * share / piece.cells() as f64;
                let batch = random.below(batches as u64) as usize;
                draws.push(Draw {
                    queens,
                    piece: number,
                    batch,
                    weight: stands_for * batches as f64,
                });
            }
        }
        Ok(Self { layout, kernel: kernel::new(isa), draws, sums: Vec::new() })
    }

    /// Tells the kernel's phase, to any thread.
    pub fn tracker(&self) -> Tracker {
        self.kernel.tracker()
    }

    /// Prepares a batch's box. Returns its share of the seconds that this took.
    pub fn prepare(&mut self, draw: Draw) -> Result<f64> {
        let (piece, started) = (self.layout.piece(draw.piece), Instant::now());
        self.kernel.prepare(&piece, &Context::default())?;
        Ok(started.elapsed().as_secs_f64() / piece.even_rows.len().max(SHARING_BATCHES) as f64)
    }

    /// Computes a batch, and returns its seconds.
    pub fn run(&mut self, draw: Draw) -> Result<f64> {
        let (piece, started) = (self.layout.piece(draw.piece), Instant::now());
        self.kernel.batch(&piece, draw.batch, &mut self.sums, &Context::default())?;
        Ok(started.elapsed().as_secs_f64())
    }

    /// The sum of one unit of a batch, by the plain join.
    pub fn plain(&self, draw: Draw, unit: usize) -> Result<u128> {
        let piece = self.layout.piece(draw.piece);
        plain::unit(
            &piece,
            draw.batch as u64 * piece.batch_units() + unit as u64,
            &Context::default(),
        )
    }
}
