//! Computes the units of a batch: both colours' joins, then their product.

use super::join::{Join, Workshop, matrix_sides};
use super::phase::{Phase, Tracker};
use super::plain;
use super::plan::{Piece, STRIP};
use super::product::{FULL, row_sum};
use super::quarter::Colour;
use super::sets::Set;
use crate::engine::Context;
use crate::simd::{Simd, WithSimd};
use crate::{Isa, Result};

/// One thread's kernel, whatever its instruction set.
pub(super) trait Kernel: Send {
    fn tracker(&self) -> Tracker;

    /// Prepares the piece's box, whether or not the kernel holds it already.
    fn prepare(&mut self, piece: &Piece, context: &Context) -> Result<()>;

    /// Fills `sums` with the units of the piece's `batch`th set of even rows.
    fn batch(
        &mut self,
        piece: &Piece,
        batch: usize,
        sums: &mut Vec<u128>,
        context: &Context,
    ) -> Result<()>;
}

/// A kernel for an instruction set that the CPU has.
pub(super) fn new(isa: Isa) -> Box<dyn Kernel> {
    struct New;
    impl WithSimd for New {
        type Output = Box<dyn Kernel>;
        fn call<S: Simd>(self, simd: S) -> Self::Output {
            Box::new(Generic {
                simd,
                shop: Workshop::new(simd),
                joins: [Colour::Black, Colour::White].map(Join::new),
                prepared: None,
                reserved: 0,
                weights: Default::default(),
            })
        }
    }
    isa.with(New).expect("the instruction set was checked when the problem was made")
}

struct Generic<S: Simd> {
    simd: S,
    shop: Workshop<S>,
    joins: [Join<S>; 2],
    /// The box that the joins hold.
    prepared: Option<(usize, usize)>,
    /// Bytes taken from the memory budget. Buffers only grow, so none are given back.
    reserved: u64,
    /// What the sets of even columns weigh beside odd columns that are on the edge, and inside.
    weights: [Vec<u8>; 2],
}

impl<S: Simd> Kernel for Generic<S> {
    fn tracker(&self) -> Tracker {
        self.shop.tracker.clone()
    }

    fn prepare(&mut self, piece: &Piece, context: &Context) -> Result<()> {
        self.prepared = None;
        let more = piece.memory().saturating_sub(self.reserved);
        context.reserve(more)?;
        self.reserved += more;
        for join in &mut self.joins {
            join.prepare(piece, &mut self.shop, context)?;
        }
        let [width, _] = matrix_sides::<S>(piece);
        self.weights = [false, true].map(|inside| {
            let weight =
                |&set: &Set| (set.weight as u8) << u8::from(inside && piece.is_inside(set));
            let mut weights: Vec<u8> = piece.even_columns.iter().map(weight).collect();
            weights.resize(width, 0);
            weights
        });
        self.prepared = Some(piece.box_number);
        Ok(())
    }

    fn batch(
        &mut self,
        piece: &Piece,
        batch: usize,
        sums: &mut Vec<u128>,
        context: &Context,
    ) -> Result<()> {
        if self.prepared != Some(piece.box_number) {
            self.prepare(piece, context)?;
        }
        let (simd, even_rows) = (self.simd, piece.even_rows[batch]);
        for join in &mut self.joins {
            join.begin_batch(piece, even_rows, &mut self.shop, context)?;
        }
        sums.clear();
        for (index, &odd_rows) in piece.odd_rows.iter().enumerate() {
            let row_weight = piece.row_weight(even_rows, odd_rows);
            if row_weight == 0 {
                sums.resize(sums.len() + piece.strips(), 0);
                continue;
            }
            for join in &mut self.joins {
                join.count(index, &mut self.shop, context)?;
            }
            self.shop.tracker.enter(Phase::Products);
            for (strip, columns) in piece.odd_columns.chunks(STRIP).enumerate() {
                let cells = self.joins.each_mut().map(|join| join.strip(simd, index, strip));
                let unit = Unit { piece, rows: [even_rows, odd_rows], columns, cells };
                sums.push(u128::from(row_weight) * unit.sum(simd, &self.weights, context)?);
            }
        }
        Ok(())
    }
}

/// A unit whose cells are counted.
pub(super) struct Unit<'a> {
    pub piece: &'a Piece<'a>,
    pub rows: [Set; 2],
    /// The sets of odd columns.
    pub columns: &'a [Set],
    /// Black, then white, each with the distance between its rows.
    pub cells: [(&'a [u16], usize); 2],
}

impl Unit<'_> {
    /// The sum of the products, each times its column weight.
    pub fn sum<S: Simd>(&self, simd: S, weights: &[Vec<u8>; 2], context: &Context) -> Result<u128> {
        let width = weights[0].len();
        let mut sum = 0;
        for (index, &odd) in self.columns.iter().enumerate() {
            let [black, white] =
                self.cells.map(|(cells, stride)| &cells[index * stride..][..width]);
            let weights = &weights[usize::from(self.piece.is_inside(odd))];
            let quick = simd.run(
                #[inline(always)]
                || row_sum(black, white, weights),
            );
            sum += match quick {
                Some(row) => u128::from(row) * u128::from(odd.weight),
                None => self.row_with_full_cells(odd, [black, white], context)?,
            };
        }
        Ok(sum)
    }

    /// The sum of one row, with its full cells recounted by the plain join.
    fn row_with_full_cells(&self, odd: Set, cells: [&[u16]; 2], context: &Context) -> Result<u128> {
        let mut sum = 0;
        for (index, &even) in self.piece.even_columns.iter().enumerate() {
            let mut product = u128::from(self.piece.column_weight(even, odd));
            for colour in [Colour::Black, Colour::White] {
                product *= u128::from(match cells[colour as usize][index] {
                    FULL => plain::cell(self.piece, colour, self.rows, [even, odd], context)?,
                    count => u64::from(count),
                });
            }
            sum += product;
        }
        Ok(sum)
    }
}
