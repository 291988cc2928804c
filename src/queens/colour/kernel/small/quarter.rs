//! A quarter with the rows that its queens must fill, and the numbers of its diagonals.

use crate::bits::members;
use crate::queens::colour::board::Board;
use crate::queens::colour::board::listing::Row;
use crate::queens::colour::board::sets::{complement, side};

pub struct Quarter<'a> {
    board: &'a Board,
    /// Rows of the board.
    pub rows: Vec<u32>,
    column_parity: u32,
    /// On the second route the rows are in reverse, and the diagonals have the numbers of their images
    /// under a quarter turn. Other queens then share a table, and other diagonals split the blocks.
    is_turned: bool,
}

impl<'a> Quarter<'a> {
    /// That of a colour on the rows of a parity, of which black takes `black_rows`.
    pub fn new(
        board: &'a Board,
        colour: u32,
        parity: u32,
        black_rows: u32,
        is_turned: bool,
    ) -> Self {
        let half = if colour == 0 { black_rows } else { complement(black_rows, board.n, parity) };
        let mut rows = Vec::from_iter(members(half).map(|half| 2 * half + parity));
        if is_turned {
            rows.reverse();
        }
        Self { board, rows, column_parity: parity ^ colour, is_turned }
    }

    pub fn to_list(&self) -> Vec<Row> {
        let row = |&row| Row::new(self.board.open(row, self.column_parity), |j| self.bits(row, j));
        self.rows.iter().map(row).collect()
    }

    /// How many columns it has.
    pub fn width(&self) -> u32 {
        side(self.board.n, self.column_parity)
    }

    /// The numbers of the two diagonals through a square. They count outwards from the middle of
    /// the board, so the busiest diagonals are the lowest, and all are below [`diagonal_count`].
    pub fn diagonals(&self, row: u32, half_column: u32) -> [u32; 2] {
        let last = self.board.n - 1;
        let column = 2 * half_column + self.column_parity;
        let (row, column) = if self.is_turned { (column, last - row) } else { (row, column) };
        // Offsets of one colour have one parity, so no two get the same number.
        let outwards = |a: u32, b: u32| a.abs_diff(b) - u32::from(a < b);
        [2 * outwards(row + column, last), 2 * outwards(row, column) + 1]
    }

    /// The same two diagonals as bits.
    pub fn bits(&self, row: u32, half_column: u32) -> u64 {
        let [rising, falling] = self.diagonals(row, half_column);
        1 << rising | 1 << falling
    }
}

/// A bound on the numbers of diagonals. It is never 0, so that diagonal 0 can mark padding.
pub fn diagonal_count(n: u32) -> usize {
    2 * n.max(1) as usize
}
