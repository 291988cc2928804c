//! The count as a problem for the engine: a plan's pieces, a kernel's tables, and their product.

use std::ops::Range;
use std::sync::Mutex;

use super::board::Board;
use super::board::sets::typical_pairs;
use super::cells::{Cells, Pieces, Task, WeightedSet};
use super::kernel::{Kernel, Kernels, Large, Plain, Product, Table, Timing};
use super::plan::Plan;
use crate::engine::{self, Context, Probe, Problem, Random, Team, Teamwork, UnitSum, hold};
use crate::{Isa, Result};

type ShowUnits<'a> = &'a (dyn Fn(&[(u64, u128)]) -> Result<()> + Sync);

pub(crate) struct ColourSplit {
    pub(super) board: Board,
    pub(super) plan: Plan,
    pub(super) pieces: Box<dyn Pieces>,
    pub(super) kernels: Kernels,
}

/// One thread's kernel, and the units of the task that it computed last.
pub(crate) struct Worker {
    kernel: Box<dyn Kernel>,
    product: Product,
    piece: u64,
    units: Range<u64>,
    sums: Vec<u128>,
}

impl ColourSplit {
    /// `plan` must [suit](Plan::suits) the board.
    pub fn new(board: Board, plan: Plan, isa: Isa) -> Result<Self> {
        let kernels = Kernels::fastest(board.n, plan.has_grids(), isa.require()?);
        Ok(Self { board, plan, pieces: plan.pieces(board.n), kernels })
    }

    /// Lends the thread's worker to `work`. A join that is cut short leaves counts behind, so a worker
    /// that has failed is not used again.
    fn with_worker<T>(
        &self,
        slot: &mut Option<Box<Worker>>,
        work: impl FnOnce(&mut Worker) -> Result<T>,
    ) -> Result<T> {
        let mut worker = match slot.take() {
            Some(worker) => worker,
            None => Box::new(Worker {
                kernel: self.kernels.make()?,
                product: Product::new(self.kernels.isa())?,
                piece: 0,
                units: 0..0,
                sums: Vec::new(),
            }),
        };
        let result = work(&mut worker)?;
        *slot = Some(worker);
        Ok(result)
    }

    /// The times of a piece by a probe, and the sum of the units that the kernel showed.
    pub(super) fn time(
        &self,
        piece: &dyn Cells,
        random: &mut Random,
        slot: &mut Option<Box<Worker>>,
        context: &Context,
    ) -> Result<(Timing, f64)> {
        let number = random.below(piece.shape().tasks as u64) as usize;
        let task = Task::new(&self.board, piece, number);
        self.with_worker(slot, |Worker { kernel, product, .. }| {
            product.prepare(piece);
            let mut sum = 0.0;
            let mut add = |task: &Task, table: Table, context: &Context| {
                product.of(task, &table, context).map(|unit| sum += unit as f64)
            };
            kernel.time(&task, random, &mut add, context).map(|timing| (timing, sum))
        })
    }

    /// Computes a piece with the large kernel and a whole team.
    pub(super) fn together(&self, number: u64, team: &Team) -> Result<(UnitSum<u128>, Timing)> {
        let units = self.units(number);
        let new = || UnitSum::new(number, units);
        let all = Mutex::new(new());
        let timing = self.each_unit(number, team, &|units| {
            let mut own = new();
            units.iter().try_for_each(|(unit, sum)| own.add(*unit, sum))?;
            hold(&all).absorb(own)
        })?;
        Ok((std::mem::replace(&mut hold(&all), new()), timing))
    }

    /// The same, but any thread shows the numbers and the sums of a row's units, unless that weighs nothing.
    pub(super) fn each_unit(&self, number: u64, team: &Team, show: ShowUnits) -> Result<Timing> {
        let piece = self.pieces.piece(number);
        let mut product = Product::new(self.kernels.isa())?;
        product.prepare(&*piece);
        let add = |task: &Task, row: usize, counts: [&[u16]; 2], context: &Context| {
            let unit = |table: Table| {
                Ok((task.unit(row, table.strip), product.of(task, &table, context)?))
            };
            show(&Table::of_row(task.shape, row, counts).map(unit).collect::<Result<Vec<_>>>()?)
        };
        Large(self.kernels.isa()).count_together(&Task::all(&self.board, &*piece), team, &add)
    }

    /// A guess at the sum of a random task, from random cells by the plain join.
    fn guess(&self, piece: &dyn Cells, random: &mut Random, context: &Context) -> Result<f64> {
        let shape = piece.shape();
        let rows = piece.rows(random.below(shape.tasks as u64) as usize).concat();
        let columns = piece.columns();
        let pairs = typical_pairs(self.board.n, shape.queens[0].max(shape.queens[1]));
        let draws = ((1 << 26) / (pairs + (1 << 15))).max(((1 << 28) / pairs).clamp(1, 16));
        let mut plain = Plain::new(&self.board, context);
        let mut sum = 0.0;
        for _ in 0..draws {
            let [row, column] =
                [&rows, &columns].map(|sets| sets[random.below(sets.len() as u64) as usize]);
            sum += plain.sum(row, &[column])? as f64;
        }
        Ok(sum * (rows.len() * columns.len()) as f64 / draws as f64)
    }
}

/// The row and the columns of a unit, unless its task has fewer rows.
pub(super) fn cells_of(piece: &dyn Cells, unit: u64) -> Option<(WeightedSet, Vec<WeightedSet>)> {
    let (shape, unit) = (piece.shape(), unit as usize);
    let rows = piece.rows(unit / shape.task_units()).concat();
    let row = *rows.get(unit % shape.task_units() / shape.strips())?;
    Some((row, piece.columns()[shape.strip_columns(unit % shape.strips())].to_vec()))
}

impl Problem for ColourSplit {
    type Tally = u128;
    type Scratch = Option<Box<Worker>>;

    fn plan(&self) -> engine::Plan {
        self.plan.with_pieces(self.pieces.len())
    }

    fn teamwork(&self) -> Option<&dyn Teamwork<u128>> {
        matches!(self.kernels, Kernels::Large(_)).then_some(self)
    }

    fn units(&self, piece: u64) -> u64 {
        let shape = self.pieces.piece(piece).shape();
        (shape.tasks * shape.task_units()) as u64
    }

    fn cost(&self, piece: u64) -> f64 {
        self.pieces.piece(piece).cost()
    }

    fn scratch(&self) -> Self::Scratch {
        None
    }

    fn unit(&self, piece: u64, unit: u64, slot: &mut Self::Scratch, run: &Context) -> Result<u128> {
        self.with_worker(slot, |worker| {
            if worker.piece != piece || !worker.units.contains(&unit) {
                let cells = self.pieces.piece(piece);
                let units = cells.shape().task_units() as u64;
                let number = unit / units;
                let task = Task::new(&self.board, &*cells, number as usize);
                let Worker { kernel, product, sums, .. } = worker;
                sums.clear();
                sums.resize(units as usize, 0);
                product.prepare(&*cells);
                let mut keep = |task: &Task, table: Table, context: &Context| {
                    let unit = task.unit(table.row, table.strip) - number * units;
                    product.of(task, &table, context).map(|sum| sums[unit as usize] = sum)
                };
                kernel.count(&task, &mut keep, run)?;
                worker.piece = piece;
                worker.units = number * units..(number + 1) * units;
            }
            Ok(worker.sums[(unit - worker.units.start) as usize])
        })
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<u128>> {
        let Some((row, columns)) = cells_of(&*self.pieces.piece(piece), unit) else {
            return Some(Ok(0));
        };
        Some(Plain::new(&self.board, context).sum(row, &columns))
    }

    fn probe(
        &self,
        piece: u64,
        seed: u64,
        slot: &mut Self::Scratch,
        run: &Context,
    ) -> Result<Probe> {
        let piece = self.pieces.piece(piece);
        let mut random = Random::new(seed);
        let (timing, sum) = self.time(&*piece, &mut random, slot, run)?;
        let count = if timing.has_counted { sum } else { self.guess(&*piece, &mut random, run)? };
        let count = count * piece.shape().tasks as f64;
        Ok(Probe { count, seconds: timing.seconds(), bytes: timing.bytes })
    }
}

impl Teamwork<u128> for ColourSplit {
    fn wanted_bytes(&self) -> u64 {
        if self.board.n < 25 { 2 << 30 } else { 10 << 30 }
    }

    fn piece(&self, piece: u64, team: &Team) -> Option<Result<UnitSum<u128>>> {
        Some(self.together(piece, team).map(|(sum, _)| sum))
    }
}
