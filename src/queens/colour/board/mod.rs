//! The squares that queens may take, and the symmetries that keep them.
//!
//! The parities of a square's row and column put it in one of four *quarters*. Each colour is two
//! quarters that share no row and no column, only diagonals.

pub(super) mod listing;
pub(super) mod sets;

use crate::error::refuse;
use crate::{Result, Symmetry};
use sets::side;

/// The largest board: a colour's diagonals fill a 64-bit word.
pub(crate) const MAX_N: u32 = 32;

/// For each row, a bit for each column.
type Masks = [u32; MAX_N as usize];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    pub n: u32,
    /// The squares that may have a queen, unless all may. The identity holds for any set of squares.
    allowed: Option<Masks>,
    /// Whether its rows are the columns of the board that was asked for.
    is_transposed: bool,
}

impl Board {
    pub fn new(n: u32) -> Result<Self> {
        if n > MAX_N {
            refuse!("the colour method takes n up to {MAX_N}, not {n}; choose a smaller board");
        }
        Ok(Self { n, allowed: None, is_transposed: false })
    }

    /// The board on which each row may have its queen in the columns that `allowed` gives it.
    pub fn within(self, allowed: impl Fn(u32) -> u32) -> Self {
        let masks = std::array::from_fn(|row| match row as u32 {
            row if row < self.n => allowed(row),
            _ => 0,
        });
        let board = Self { allowed: Some(masks).filter(|&masks| masks != [u32::MAX; 32]), ..self };
        // `mirror` is the row flip, and transposing the board keeps its count.
        let transposed = board.transposed();
        if transposed.keeps_row_flip() && !board.is_plain() {
            Self { is_transposed: true, ..transposed }
        } else {
            board
        }
    }

    /// Where a square is on the board that was asked for.
    pub fn asked(&self, (row, column): (u32, u32)) -> (u32, u32) {
        if self.is_transposed { (column, row) } else { (row, column) }
    }

    pub fn is_plain(&self) -> bool {
        self.allowed.is_none()
    }

    /// As much of the symmetry that is `asked` for as keeps the allowed squares.
    pub fn symmetry(&self, asked: Symmetry) -> Symmetry {
        match asked {
            _ if !self.keeps_row_flip() => Symmetry::None,
            Symmetry::Full if self.transposed() != *self => Symmetry::Mirror,
            asked => asked,
        }
    }

    /// The half-indices of the columns of one parity in which a row may have its queen.
    pub fn open(&self, row: u32, parity: u32) -> u32 {
        let width = side(self.n, parity);
        let Some(masks) = &self.allowed else { return (1 << width) - 1 };
        let columns = masks[row as usize] >> parity;
        (0..width).map(|half| (columns >> (2 * half) & 1) << half).sum()
    }

    fn keeps_row_flip(&self) -> bool {
        let rows = self.allowed.iter().flat_map(|masks| &masks[..self.n as usize]);
        rows.clone().eq(rows.rev())
    }

    fn transposed(self) -> Self {
        let transpose = |masks: Masks| {
            std::array::from_fn(|column| (0..32).map(|row| (masks[row] >> column & 1) << row).sum())
        };
        Self { allowed: self.allowed.map(transpose), ..self }
    }
}
