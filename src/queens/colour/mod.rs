//! Counting by colour split.
//!
//! Queens on squares of different colour share no diagonal, so a solution is a black placement and
//! a white one that divide the rows and the columns between them:
//!
//! ```text
//! Q(n) = sum over row sets R and column sets S of  B(R, S) * W(not R, not S)
//! ```
//!
//! One (R, S) is a *cell*. The identity is that of peterallenwebb/pnqueens and
//! SergeyChere/colorsplit-nqueens; `docs/colour-split.md` explains the whole method.
//!
//! [`plan`] cuts the cells into pieces, using the [`sets`] of each class. [`kernel`] computes a
//! piece, with one [`join`] for each colour, in these phases:
//!
//! | phase | does |
//! |---|---|
//! | [`listing`] | lists the placements on a [`quarter`] of the board |
//! | [`slicing`] | sorts one quarter into blocks that share diagonals, and bit-slices them |
//! | [`walk`] | filters the other quarter for each block, and builds the block's tables |
//! | [`dense`], [`sparse`] | sweep the filtered list over the tables, and add to the cells |
//! | [`product`] | multiplies the black cells by the white ones |
//!
//! [`plain`] computes the same units with none of that. Large boards have plans and joins of their own,
//! in [`deep`].

mod deep;
mod dense;
mod join;
mod kernel;
mod listing;
mod phase;
mod plain;
mod plan;
mod product;
mod quarter;
pub mod sample;
mod sets;
mod slicing;
mod sparse;
#[cfg(test)]
mod tests;
mod walk;

use crate::Symmetry;
use crate::engine::{Context, Part, Plan, Probe, Problem, Random};
use crate::{Error, Isa, Result};
use kernel::Kernel;
use plan::Layout;

/// The largest board: a colour's diagonals fill a 64-bit word, and a pair of half-columns a byte.
pub(crate) const MAX_N: u32 = 32;

/// The smallest board on which the deep joins are the faster. It decides the plan of a new count.
const DEEP_FROM: u32 = 22;

/// The N-Queens count as a sum over cells.
pub(crate) struct ColourSplit {
    layout: Layout,
    isa: Isa,
}

impl ColourSplit {
    pub fn new(n: u32, symmetry: Symmetry, isa: Isa) -> Result<Self> {
        if n > MAX_N {
            return Err(Error::Invalid(format!(
                "the colour method takes n up to {MAX_N}, not {n}; choose a smaller board"
            )));
        }
        Ok(Self { layout: Layout::new(n, symmetry), isa: isa.require()? })
    }

    /// The solutions whose queens stand on `allowed` squares: a mask of columns for each row. The
    /// identity holds for any set of squares. Of `symmetry` it uses as much as keeps that set.
    pub fn with_allowed(allowed: &[u32], symmetry: Symmetry, isa: Isa) -> Result<Self> {
        let n = allowed.len().min(MAX_N as usize);
        let line = |column: usize| (0..n).map(|row| (allowed[row] >> column & 1) << row).sum();
        let transposed: Vec<u32> = (0..n).map(line).collect();
        let flips = |masks: &[u32]| masks.iter().eq(masks.iter().rev());
        // `mirror` is the row flip, and transposing the board keeps its count.
        let masks = if flips(&transposed) { &transposed } else { &allowed[..n] };
        let symmetry = match symmetry {
            _ if !flips(masks) => Symmetry::None,
            Symmetry::Full if transposed != allowed => Symmetry::Mirror,
            asked => asked,
        };
        let mut problem =
            Self::new(u32::try_from(allowed.len()).unwrap_or(u32::MAX), symmetry, isa)?;
        problem.layout.allowed[..n].copy_from_slice(masks);
        Ok(problem)
    }

    /// The count under the fastest plan for the board, or under the kind that `plan` names.
    pub fn under(self, plan: &str) -> Part {
        let Layout { n, symmetry, allowed, .. } = self.layout;
        let is_deep = match ["colour-tiles-", "colour-trees-", "colour-rings."]
            .map(|name| plan.contains(name))
        {
            [false, false, false] => n >= DEEP_FROM,
            [is_tiles, ..] => !is_tiles,
        };
        if is_deep {
            Part::new(deep::Deep::new(n, symmetry, allowed, self.isa))
        } else {
            Part::new(self)
        }
    }

    /// The symmetries that it uses.
    pub fn symmetry(&self) -> Symmetry {
        self.layout.symmetry
    }
}

/// A thread's kernel, and the sums of the units that it computed together last.
pub(crate) struct Scratch {
    kernel: Box<dyn Kernel>,
    /// The piece and the batch that `sums` belongs to.
    batch: Option<(u64, u64)>,
    batch_units: u64,
    sums: Vec<u128>,
}

impl Problem for ColourSplit {
    type Tally = u128;
    type Scratch = Scratch;

    fn plan(&self) -> Plan {
        Plan::new(format!("colour-tiles-{}", self.layout.symmetry), 1, self.layout.pieces())
    }

    fn units(&self, piece: u64) -> u64 {
        self.layout.piece(piece).units()
    }

    fn cost(&self, piece: u64) -> f64 {
        self.layout.piece(piece).cost()
    }

    fn scratch(&self) -> Scratch {
        Scratch { kernel: kernel::new(self.isa), batch: None, batch_units: 1, sums: Vec::new() }
    }

    fn unit(&self, piece: u64, unit: u64, held: &mut Scratch, context: &Context) -> Result<u128> {
        if held.batch != Some((piece, unit / held.batch_units)) {
            let cells = self.layout.piece(piece);
            held.batch = None;
            held.batch_units = cells.batch_units();
            let batch = unit / held.batch_units;
            held.kernel.batch(&cells, batch as usize, &mut held.sums, context)?;
            held.batch = Some((piece, batch));
        }
        Ok(held.sums[(unit % held.batch_units) as usize])
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<u128>> {
        Some(plain::unit(&self.layout.piece(piece), unit, context))
    }

    fn probe(&self, piece: u64, seed: u64, held: &mut Scratch, context: &Context) -> Result<Probe> {
        let piece = self.layout.piece(piece);
        let batches = piece.even_rows.len();
        held.batch = None;
        let preparing = Probe::measure(|| held.kernel.prepare(&piece, context).map(|()| 0.0))?;
        let mut batch = Probe::measure(|| {
            let batch = Random::new(seed).below(batches as u64) as usize;
            held.kernel.batch(&piece, batch, &mut held.sums, context)?;
            Ok(held.sums.iter().map(|&sum| sum as f64).sum())
        })?;
        batch.seconds += preparing.seconds / plan::SHARING_BATCHES as f64;
        Ok(batch.times(batches as f64))
    }
}
