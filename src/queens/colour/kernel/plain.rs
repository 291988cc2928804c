//! The plain twin of every kernel. It lists placements by backtracking where they stand on the board,
//! with no shift, and tests every pair.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::engine::Context;
use crate::queens::colour::board::Board;
use crate::queens::colour::cells::{Halves, WeightedSet};
use crate::queens::colour::quarter::Squares;
use crate::simd::{Simd, WithSimd, vectorised};
use crate::{Isa, Result};

/// The placements that may be kept for the next cells.
const MOST_KEPT: usize = 1 << 22;

/// Counts the pairs of two lists that share no diagonal.
struct FittingPairs<'a>(&'a [u64], &'a [u64]);

impl WithSimd for FittingPairs<'_> {
    type Output = u64;

    fn call<S: Simd>(self, simd: S) -> u64 {
        vectorised!(simd, {
            let mut pairs = 0_u64;
            for one in self.0 {
                for other in self.1 {
                    // Two lists in memory have fewer than 2^64 pairs.
                    pairs = pairs.wrapping_add((one & other == 0).into());
                }
            }
            pairs
        })
    }
}

pub struct Plain<'a> {
    board: &'a Board,
    context: &'a Context,
    /// The instructions that the compiler may use to test the pairs.
    isa: Isa,
    /// The lists of the last cells, and how many placements they hold.
    lists: FxHashMap<Squares, Rc<[u64]>>,
    kept: usize,
}

impl<'a> Plain<'a> {
    pub fn new(board: &'a Board, context: &'a Context) -> Self {
        Self { board, context, isa: Isa::Portable, lists: FxHashMap::default(), kept: 0 }
    }

    pub fn on(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }

    /// The weighted sum of some cells of one set of rows.
    pub fn sum(&mut self, rows: WeightedSet, columns: &[WeightedSet]) -> Result<u128> {
        let queens = rows.halves.outer.count_ones() + rows.halves.inner.count_ones();
        // The colour with fewer queens is the cheaper, and where it gives 0 the other is not needed.
        let colours = if 2 * queens <= self.board.n { [0, 1] } else { [1, 0] };
        let mut sum = 0;
        for set in columns {
            let mut product = u128::from(rows.weight * set.weight);
            for colour in colours {
                if product != 0 {
                    product *= u128::from(self.count(colour, rows.halves, set.halves)?);
                }
            }
            sum += product;
        }
        Ok(sum)
    }

    /// The count of one colour in a cell.
    pub fn count(&mut self, colour: usize, rows: Halves, columns: Halves) -> Result<u64> {
        let [outer, inner] = Squares::of(self.board, colour, rows, columns);
        let (outer, inner) = (self.list(outer)?, self.list(inner)?);
        let mut pairs = 0;
        for some in outer.chunks(64) {
            self.context.poll()?;
            pairs += self.isa.run(FittingPairs(some, &inner))?;
        }
        Ok(pairs)
    }

    /// The diagonals of each placement.
    fn list(&mut self, squares: Squares) -> Result<Rc<[u64]>> {
        if let Some(list) = self.lists.get(&squares) {
            return Ok(Rc::clone(list));
        }
        if self.kept > MOST_KEPT {
            *self = Self::new(self.board, self.context).on(self.isa);
        }
        let mut list = Vec::new();
        squares.place(self.board, self.context, &mut |placement| list.push(placement.diagonals))?;
        self.kept += list.len();
        Ok(Rc::clone(self.lists.entry(squares).or_insert(list.into())))
    }
}
