//! The colour split for large boards, with joins that filter far more deeply.
//!
//! | file | does |
//! |---|---|
//! | [`rings`], [`tiles`] | the two plans, which say what [`cells`] a piece has |
//! | [`kernel`] | computes a task: a [`table`] for each colour, and their product |
//! | [`board`] | lists the placements |
//! | [`tree`], [`forest`] | sort one quarter into a tree, which the threads share |
//! | [`lanes`], [`packing`], [`sweep`] | take the other quarter down that tree |
//! | [`bisect`], [`arena`], [`meeting`], [`hits`] | join a colour whose pairs seldom fit |
//! | [`plain`] | computes the same units with none of that |
//!
//! A unit is one set of rows with a *strip* of the sets of columns.

mod arena;
mod bisect;
mod board;
mod cells;
mod forest;
mod hits;
mod kernel;
mod lanes;
mod meeting;
mod packing;
mod plain;
mod rings;
mod sample;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod tiles;
mod tree;

use super::plan::{Layout, Sizes};
use super::quarter::{Allowed, typical_placements};
use crate::engine::{Context, Plan, Probe, Problem, Random};
use crate::{Isa, Result, Symmetry};
use cells::Cells;
use forest::Forest;
use kernel::Kernel;
use plain::Plain;
use rings::Rings;
pub use sample::{ClassTime, class_times, small_tasks};
use tiles::Tiles;

/// How a class is cut. It belongs to the plan: changing a size changes what saved sums mean.
#[derive(Clone, Copy)]
struct Cuts {
    /// About the sets of rows in a tile, and the sets of columns on each side of a box.
    tile_rows: usize,
    columns: usize,
    /// About the lanes' sets of rows in a task, and the most tasks in a piece.
    task_rows: usize,
    piece_tasks: usize,
}

impl Cuts {
    /// For a class whose fuller colour has so many queens. A ring has n / 2 sets at most.
    fn new(n: u32, queens: u32, has_rings: bool) -> Self {
        let (is_lopsided, ring) = (2 * queens >= n + 5, n as u64 / 2);
        let (tile_rows, task_rows) = match (has_rings, is_lopsided) {
            (true, _) if 2 * queens == n => (4 * ring, ring),
            (true, _) => (2 * ring, ring),
            (false, false) => (48, 4),
            (false, true) => (48, 16),
        };
        // A thread's tables take about 4 bytes a cell, and a box's trees up to 60 a record.
        let cells: u64 = if is_lopsided { 28 << 20 } else { 44 << 20 };
        let records: u64 = if has_rings { 24 << 20 } else { 40 << 20 };
        let (rows, placements) = (tile_rows * task_rows, pairs(n, queens).isqrt());
        let columns =
            (cells / rows).isqrt().min(records / (tile_rows * placements)).clamp(ring.max(1), 800);
        // A task takes about a nanosecond for each cell and placement, and more on the largest boards.
        let work: u64 = if n < 27 { 1 << 39 } else { 1 << 38 };
        let piece_tasks = (work / (rows * columns * columns * placements)).clamp(1, 32);
        let [tile_rows, columns, task_rows, piece_tasks] =
            [tile_rows, columns, task_rows, piece_tasks].map(|size| size as usize);
        Self { tile_rows, columns, task_rows, piece_tasks }
    }
}

/// The pairs of placements that the plain join tests in a cell, roughly.
fn pairs(n: u32, queens: u32) -> u64 {
    [queens / 2, queens.div_ceil(2)].map(|half| typical_placements(n, half) as u64).iter().product()
}

/// The sets of columns in a unit: few enough for the plain join to take about a second at most.
fn strip(n: u32, cells: &dyn Cells) -> usize {
    let [first, second] = cells.queens();
    ((1 << 30) / pairs(n, first.max(second))).clamp(64, 1 << 13) as usize
}

enum Pieces {
    Rings(Rings),
    Tiles(Box<Layout>),
}

/// The N-Queens count as a sum over cells.
pub(crate) struct Deep {
    n: u32,
    symmetry: Symmetry,
    allowed: Allowed,
    pieces: Pieces,
    cuts: fn(u32, u32, bool) -> Cuts,
    isa: Isa,
    forest: Forest,
}

impl Deep {
    /// `symmetry` must keep the `allowed` squares.
    pub(super) fn new(n: u32, symmetry: Symmetry, allowed: Allowed, isa: Isa) -> Self {
        Self::cut_by(Cuts::new, n, symmetry, allowed, isa)
    }

    fn cut_by(
        cuts: fn(u32, u32, bool) -> Cuts,
        n: u32,
        symmetry: Symmetry,
        allowed: Allowed,
        isa: Isa,
    ) -> Self {
        let pieces = if n > 0
            && n.is_multiple_of(2)
            && symmetry == Symmetry::Full
            && allowed == [u32::MAX; 32]
        {
            Pieces::Rings(Rings::new(n, |queens| cuts(n, queens, true)))
        } else {
            Pieces::Tiles(Box::new(Layout::sized(n, symmetry, |class| {
                let black: u32 = class.black_queens.iter().sum();
                let Cuts { tile_rows, columns, task_rows, piece_tasks } =
                    cuts(n, black.max(n - black), false);
                Sizes { tile_rows, piece_rows: task_rows * piece_tasks, columns: [columns; 2] }
            })))
        };
        Self { n, symmetry, allowed, pieces, cuts, isa, forest: Forest::default() }
    }

    fn piece(&self, number: u64) -> Box<dyn Cells + '_> {
        match &self.pieces {
            Pieces::Rings(rings) => Box::new(rings.piece(number)),
            Pieces::Tiles(layout) => {
                let piece = layout.piece(number);
                let black = piece.queens(super::quarter::Colour::Black);
                Box::new(Tiles(
                    piece,
                    (self.cuts)(self.n, black.max(self.n - black), false).task_rows,
                ))
            }
        }
    }

    fn constraints(&self) -> Option<&Allowed> {
        Some(&self.allowed).filter(|&allowed| *allowed != [u32::MAX; 32])
    }

    fn plain(&self) -> Plain<'_> {
        Plain { n: self.n, allowed: &self.allowed }
    }

    /// The units of a set of rows, and of a task. A task with fewer rows ends in units that are 0.
    fn unit_counts(&self, cells: &dyn Cells) -> [u64; 2] {
        let [rows, columns] = cells.sides();
        let strips = columns.div_ceil(strip(self.n, cells));
        [strips as u64, (rows * strips) as u64]
    }

    /// A guess at a piece's sum, from random cells by the plain join.
    fn guess(&self, cells: &dyn Cells, random: &mut Random, context: &Context) -> Result<f64> {
        let (rows, columns) =
            (cells.rows(random.below(cells.tasks() as u64) as usize).concat(), cells.columns());
        let [first, second] = cells.queens();
        let (draws, mut sum) =
            (((1 << 26) / (pairs(self.n, first.max(second)) + (1 << 15))).max(16), 0.0);
        for _ in 0..draws {
            let [row, column] =
                [&rows, &columns].map(|links| links[random.below(links.len() as u64) as usize]);
            sum += self.plain().sum(row, &[column], context)? as f64;
        }
        Ok(sum * (cells.tasks() * rows.len() * columns.len()) as f64 / draws as f64)
    }
}

/// A thread's kernel, and the units of the task that it computed last.
pub(crate) struct Scratch {
    kernel: Box<dyn Kernel>,
    /// The piece, and the units that `sums` begins.
    task: Option<(u64, std::ops::Range<u64>)>,
    sums: Vec<u128>,
}

impl Problem for Deep {
    type Tally = u128;
    type Scratch = Scratch;

    fn plan(&self) -> Plan {
        match &self.pieces {
            Pieces::Rings(rings) => Plan::new("colour-rings", 1, rings.pieces()),
            Pieces::Tiles(layout) => {
                Plan::new(format!("colour-trees-{}", self.symmetry), 1, layout.pieces())
            }
        }
    }

    fn shares_pieces(&self) -> bool {
        true
    }

    fn parts(&self, piece: u64) -> u64 {
        self.piece(piece).tasks() as u64
    }

    fn units(&self, piece: u64) -> u64 {
        let cells = self.piece(piece);
        cells.tasks() as u64 * self.unit_counts(&*cells)[1]
    }

    /// The exponent is fitted to measured pieces.
    fn cost(&self, piece: u64) -> f64 {
        let cells = self.piece(piece);
        let ([rows, columns], joins) =
            (cells.sides(), cells.queens().map(|queens| pairs(self.n, queens) as f64));
        (cells.tasks() * rows * columns) as f64
            * joins.iter().map(|pairs| pairs.powf(0.5)).sum::<f64>()
    }

    fn scratch(&self) -> Scratch {
        Scratch { kernel: kernel::new(self.isa), task: None, sums: Vec::new() }
    }

    fn unit(&self, piece: u64, unit: u64, own: &mut Scratch, context: &Context) -> Result<u128> {
        let first = match &own.task {
            Some((held, units)) if *held == piece && units.contains(&unit) => units.start,
            _ => {
                let cells = self.piece(piece);
                let [_, units] = self.unit_counts(&*cells);
                let (task, first) = (unit / units, unit / units * units);
                own.task = None;
                let computed =
                    own.kernel.task(self, &*cells, task as usize, &mut own.sums, context);
                // A join that was cut short leaves counts in its tallies.
                computed.inspect_err(|_| own.kernel = kernel::new(self.isa))?;
                own.task = Some((piece, first..first + units));
                first
            }
        };
        Ok(own.sums.get((unit - first) as usize).copied().unwrap_or(0))
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<u128>> {
        let cells = self.piece(piece);
        let ([strips, units], columns) = (self.unit_counts(&*cells), cells.columns());
        let rows = cells
            .rows((unit / units) as usize)
            .into_iter()
            .flatten()
            .nth((unit % units / strips) as usize);
        let columns = columns.chunks(strip(self.n, &*cells)).nth((unit % strips) as usize);
        Some(
            rows.zip(columns)
                .map_or(Ok(0), |(rows, columns)| self.plain().sum(rows, columns, context)),
        )
    }

    fn probe(&self, piece: u64, seed: u64, own: &mut Scratch, context: &Context) -> Result<Probe> {
        let (cells, mut random) = (self.piece(piece), Random::new(seed));
        let seconds =
            own.kernel.seconds(self, &*cells, &mut random, context)?.phases().iter().sum();
        Ok(Probe { count: self.guess(&*cells, &mut random, context)?, seconds })
    }
}
