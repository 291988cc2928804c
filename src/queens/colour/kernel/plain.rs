//! The plain twin of every kernel. It lists placements by backtracking where they stand on the board,
//! with no shift, and tests every pair.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::bits::members;
use crate::engine::Context;
use crate::queens::colour::board::Board;
use crate::queens::colour::cells::{Halves, WeightedSet};

/// The placements that may be kept for the next cells.
const MOST_KEPT: usize = 1 << 22;

/// Some rows and columns of one quarter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Squares {
    rows: u32,
    columns: u32,
    row_parity: u32,
    column_parity: u32,
}

pub struct Plain<'a> {
    board: &'a Board,
    context: &'a Context,
    /// The lists of the last cells, and how many placements they hold.
    lists: FxHashMap<Squares, Rc<[u64]>>,
    kept: usize,
}

impl<'a> Plain<'a> {
    pub fn new(board: &'a Board, context: &'a Context) -> Self {
        Self { board, context, lists: FxHashMap::default(), kept: 0 }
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
        let rows = rows.rows_of(colour, self.board.n);
        let columns = columns.columns_of(colour, self.board.n);
        let outer = self.on_outer_quarter(rows, columns)?;
        let inner = self.on_outer_quarter(rows.exchanged(), columns.exchanged())?;
        let mut pairs = 0;
        for some in outer.chunks(64) {
            self.context.poll()?;
            for one in some {
                pairs += inner.iter().filter(|&other| one & other == 0).count() as u64;
            }
        }
        Ok(pairs)
    }

    fn on_outer_quarter(&mut self, rows: Halves, columns: Halves) -> Result<Rc<[u64]>> {
        let squares = Squares {
            rows: rows.outer,
            columns: columns.outer,
            row_parity: rows.is_swapped.into(),
            column_parity: columns.is_swapped.into(),
        };
        if let Some(list) = self.lists.get(&squares) {
            return Ok(Rc::clone(list));
        }
        if self.kept > MOST_KEPT {
            *self = Self::new(self.board, self.context);
        }
        let mut list = Vec::new();
        self.extend(squares, 0, &mut list)?;
        self.kept += list.len();
        Ok(Rc::clone(self.lists.entry(squares).or_insert(list.into())))
    }

    /// Appends the diagonals of each placement that fills `free`, after queens that have `taken`.
    fn extend(&self, free: Squares, taken: u64, list: &mut Vec<u64>) -> Result<()> {
        let Some(half_row) = members(free.rows).next() else {
            list.push(taken);
            return Ok(());
        };
        if free.rows.count_ones() > 6 {
            self.context.poll()?;
        }
        let row = 2 * half_row + free.row_parity;
        for half in members(free.columns & self.board.open(row, free.column_parity)) {
            let column = 2 * half + free.column_parity;
            let own = 1 << ((row + column) / 2) | 1 << (32 + (row + 31 - column) / 2);
            if taken & own == 0 {
                let rows = free.rows ^ 1 << half_row;
                let columns = free.columns ^ 1 << half;
                self.extend(Squares { rows, columns, ..free }, taken | own, list)?;
            }
        }
        Ok(())
    }
}
