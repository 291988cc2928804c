//! The 81 cells of a puzzle or a solution.

use std::fmt;

use crate::{Error, Result};

/// A sudoku, solved or not: 81 cells, row by row, each a digit from 1 to 9 or 0 for empty.
///
/// Its digits may [`clash`](Self::clash). It prints as 81 characters, with a dot for an empty cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid(pub(crate) [u8; 81]);

/// Two cells of one row, column or box that hold the same digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clash {
    /// The digit that is repeated.
    pub digit: u8,
    /// The earlier cell: its row and column, from 0.
    pub first: (u32, u32),
    /// The later cell.
    pub second: (u32, u32),
}

/// The row, column and box of a cell, each from 0 to 8.
pub(crate) const fn houses(cell: usize) -> [usize; 3] {
    [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3]
}

impl Grid {
    /// The grid with these cells.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a cell is above 9.
    pub fn new(cells: [u8; 81]) -> Result<Self> {
        let Some(cell) = cells.iter().position(|&digit| digit > 9) else { return Ok(Self(cells)) };
        let [row, column, _] = houses(cell);
        Err(Error::Invalid(format!(
            "cell {row},{column} holds {}; use 1 to 9, or 0 for an empty cell",
            cells[cell]
        )))
    }

    /// The cells, row by row.
    pub fn cells(&self) -> &[u8; 81] {
        &self.0
    }

    /// The number of cells that hold a digit.
    pub fn clues(&self) -> usize {
        self.0.iter().filter(|&&digit| digit != 0).count()
    }

    /// The first cell, in reading order, that repeats a digit of its row, column or box.
    pub fn clash(&self) -> Option<Clash> {
        let mut seen = [[0_u16; 9]; 3];
        let second = (0..81).filter(|&cell| self.0[cell] != 0).find(|&cell| {
            let (bit, mut is_repeated) = (1 << self.0[cell], false);
            for (kind, house) in seen.iter_mut().zip(houses(cell)) {
                is_repeated |= kind[house] & bit != 0;
                kind[house] |= bit;
            }
            is_repeated
        })?;
        let digit = self.0[second];
        let sees = |cell| houses(cell).into_iter().zip(houses(second)).any(|(a, b)| a == b);
        let first = (0..second).find(|&cell| self.0[cell] == digit && sees(cell))?;
        let place = |cell: usize| (cell as u32 / 9, cell as u32 % 9);
        Some(Clash { digit, first: place(first), second: place(second) })
    }

    /// For each cell, the digits that its row, column and box lack: bit d stands for the digit d.
    pub(crate) fn candidates(&self) -> [u16; 81] {
        let mut held = [[0_u16; 9]; 3];
        for (cell, digit) in self.0.iter().enumerate() {
            held.iter_mut().zip(houses(cell)).for_each(|(kind, house)| kind[house] |= 1 << digit);
        }
        std::array::from_fn(|cell| {
            let [row, column, block] = houses(cell);
            0b11_1111_1110 & !(held[0][row] | held[1][column] | held[2][block])
        })
    }

    /// The first of the empty cells that have the fewest candidates, and those in rising order.
    pub(crate) fn tightest(&self) -> Option<(usize, impl Iterator<Item = u8> + use<>)> {
        let candidates = self.candidates();
        let empty = (0..81).filter(|&cell| self.0[cell] == 0);
        let cell = empty.min_by_key(|&cell| candidates[cell].count_ones())?;
        Some((cell, (1..10).filter(move |digit| candidates[cell] >> digit & 1 != 0)))
    }

    /// The same grid with one cell changed.
    pub(crate) fn with(mut self, cell: usize, digit: u8) -> Self {
        self.0[cell] = digit;
        self
    }

    /// The 81 characters, in ASCII.
    pub(crate) fn characters(&self) -> [u8; 81] {
        self.0.map(|digit| if digit == 0 { b'.' } else { b'0' | digit })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&String::from_utf8_lossy(&self.characters()))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Grid({self})")
    }
}

impl fmt::Display for Clash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { digit, first: (row, column), second: (other_row, other_column) } = *self;
        let house = match (row == other_row, column == other_column) {
            (true, _) => "row",
            (_, true) => "column",
            _ => "box",
        };
        write!(
            formatter,
            "cells {row},{column} and {other_row},{other_column} share a {house} and both hold {digit}"
        )
    }
}
