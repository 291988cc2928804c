//! The one geometry that both joins use, and the lists of placements on it.
//!
//! Any two quarters of a colour can be moved so that the outer one stands on even rows and even columns
//! and the inner one on odd ones, if the board has a row and a column more on each side. A placement is
//! then a word with a bit for each of its diagonals:
//!
//! ```text
//!     bit 63       62                      32 31                      0
//!        | none   | falling: n - 1 of them   | rising: n - 1 of them   |
//! ```

use crate::Result;
use crate::bits::members;
use crate::engine::Context;
use crate::queens::colour::board::Board;
use crate::queens::colour::board::listing::{Diagonals, Lister, Row, Subsets};
use crate::queens::colour::board::sets::typical_placements;
use crate::simd::Simd;

/// The bit that stands for no diagonal.
pub const NO_DIAGONAL: usize = 63;

/// Which quarter of a join.
#[derive(Clone, Copy)]
pub enum Role {
    Outer = 0,
    Inner = 1,
}

/// Every half of rows with every half of columns. The *sets* are numbered row by row.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sets {
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
}

impl Sets {
    pub fn len(&self) -> usize {
        self.rows.len() * self.columns.len()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Geometry {
    board: Board,
    /// On a constrained board, the columns by which this colour has been moved.
    shift: u32,
    /// Whether the diagonals have the numbers of the second route.
    pub is_turned: bool,
}

impl Geometry {
    /// On a plain board both colours have the same, and so can share trees.
    pub fn new(board: Board, colour: usize, is_turned: bool) -> Self {
        Self { board, shift: if board.is_plain() { 0 } else { colour as u32 }, is_turned }
    }

    /// The diagonals of a square, but for those that only a corner of the larger board stands on.
    fn diagonals(&self, role: Role, row: u32, column: u32) -> u64 {
        let count = self.board.n.saturating_sub(1);
        let rising = (row + column + role as u32).wrapping_sub(1);
        let falling = (row + self.board.n.div_ceil(2)).wrapping_sub(column + 1);
        let bit = |half: u32, number: u32| match number < count {
            true if self.is_turned => 1 << (32 * (1 - half) + count - 1 - number),
            true => 1 << (32 * half + number),
            false => 0,
        };
        bit(0, rising) | bit(1, falling)
    }

    fn row(&self, role: Role, row: u32) -> Row {
        let parity = role as u32;
        let open = match self.board.is_plain() {
            true => (2 << (self.board.n / 2)) - 1,
            // The move takes odd columns to the next half-index.
            false => {
                self.board.open(2 * row + parity, parity ^ self.shift) << (self.shift & !parity)
            }
        };
        Row::new(open, |column| self.diagonals(role, row, column))
    }

    /// The bytes of each half of a word that hold diagonals.
    pub fn bytes(&self) -> usize {
        self.board.n.saturating_sub(1).div_ceil(8) as usize
    }

    /// About how many placements each of these sets has.
    pub fn typical(&self, sets: &Sets) -> usize {
        typical_placements(self.board.n, sets.rows[0].count_ones())
    }

    /// Shows `visit` the number and the placements of each set.
    pub fn list<S: Simd>(
        &self,
        simd: S,
        role: Role,
        sets: &Sets,
        lister: &mut Lister,
        context: &Context,
        visit: &mut dyn FnMut(usize, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let columns = Subsets::new(self.board.n + 2, &sets.columns);
        for (index, &half) in sets.rows.iter().enumerate() {
            let rows = Vec::from_iter(members(half).map(|row| self.row(role, row)));
            let listed = lister.list(simd, &rows, &columns, &Diagonals, context)?;
            for column in 0..sets.columns.len() {
                visit(index * sets.columns.len() + column, listed.group(column))?;
            }
        }
        Ok(())
    }
}
