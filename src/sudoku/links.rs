//! Sudoku as exact cover: 729 options, one for each digit in each cell, and 324 items, which say that
//! a cell is filled or that a row, column or box has a digit.

use std::ops::ControlFlow;

use super::sized::{Boxes, matrix};
use crate::Result;
use crate::cover::Links;
use crate::engine::Context;

/// One thread's solver by dancing links. The matrix is built once, and clues are forced options.
pub(crate) struct Dlx(Links);

impl Dlx {
    pub fn new() -> Self {
        let placings = Vec::from_iter((0..729).map(|option| (option / 9, 1 << (option % 9))));
        Self(Links::new(&matrix(Boxes { rows: 3, columns: 3 }, &placings)))
    }

    /// Forces the clues in place of the last puzzle's. False if they clash.
    fn pose(&mut self, puzzle: &[u8; 81]) -> bool {
        // Most arrangements of a rotating puzzle clash, and masks show that sooner than the lists.
        if repeats_in_a_line(puzzle) {
            return false;
        }
        self.0.reset();
        let mut clues = puzzle.iter().enumerate().filter(|&(_, &digit)| digit != 0);
        clues.all(|(cell, &digit)| self.0.choose(9 * cell + usize::from(digit) - 1))
    }

    /// Shows `visit` the solutions, in an order that depends on the puzzle alone.
    pub fn search(
        &mut self,
        puzzle: &[u8; 81],
        context: &Context,
        mut visit: impl FnMut(&[u8; 81]) -> ControlFlow<()>,
    ) -> Result<()> {
        if !self.pose(puzzle) {
            return Ok(());
        }
        let mut grid = [0; 81];
        let ending = self.0.visit(context, |options| {
            options.iter().for_each(|option| grid[option / 9] = (option % 9) as u8 + 1);
            visit(&grid)
        });
        ending.map(drop)
    }

    /// The number of solutions, or `limit` if there are more.
    pub fn count(
        &mut self,
        puzzle: &[u8; 81],
        limit: Option<u64>,
        context: &Context,
    ) -> Result<u64> {
        if self.pose(puzzle) { self.0.count(limit, context) } else { Ok(0) }
    }
}

/// Whether a row or a column holds a digit twice.
fn repeats_in_a_line(puzzle: &[u8; 81]) -> bool {
    let mut columns = [0_u32; 9];
    puzzle.as_chunks::<9>().0.iter().any(|cells| {
        let (mut row, mut repeated) = (0, 0);
        for (column, digit) in columns.iter_mut().zip(cells) {
            let bit = 1 << (digit % 16);
            repeated |= (row | *column) & bit;
            (row, *column) = (row | bit, *column | bit);
        }
        // Bit 0 stands for the empty cells.
        repeated > 1
    })
}
