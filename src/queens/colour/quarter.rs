//! The geometry of a quarter: the squares whose row has one parity and whose column has one.
//!
//! Each colour is two quarters that share no row and no column, only diagonals.

use super::listing::Squares;
use super::sets::{members, side};

/// Black is the colour of the square in row 0 and column 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Colour {
    Black,
    White,
}

/// For each row of the board, a bit for each column.
pub(super) type Allowed = [u32; 32];

/// A quarter, with the rows that its queens must fill.
#[derive(Clone, Debug)]
pub(super) struct Quarter {
    pub n: u32,
    pub colour: Colour,
    /// Rows of the board.
    pub rows: Vec<u32>,
    pub column_parity: u32,
    /// For each row of the board, the columns in which it may have its queen.
    allowed: Allowed,
    /// Whether the diagonals have the numbers of their images under a quarter turn.
    is_turned: bool,
}

impl Quarter {
    /// `black_rows` are the rows of this parity that black takes; white takes the others.
    pub fn new(n: u32, colour: Colour, row_parity: u32, black_rows: u32) -> Self {
        let taken = share(colour, black_rows, side(n, row_parity));
        let rows = members(taken).map(|half| 2 * half + row_parity).collect();
        Self {
            n,
            colour,
            rows,
            column_parity: row_parity ^ colour as u32,
            allowed: [u32::MAX; 32],
            is_turned: false,
        }
    }

    /// The quarter of these half-rows, whose rows and columns are odd or even as `are_odd` says.
    pub fn on(n: u32, are_odd: [bool; 2], rows: u32) -> Self {
        Self {
            column_parity: are_odd[1].into(),
            ..Self::new(n, Colour::Black, are_odd[0].into(), rows)
        }
    }

    pub fn squares(&self) -> Squares {
        let width = self.width();
        let lines = |&row| {
            std::array::from_fn(|j| if j < width as usize { self.lines(row, j as u32) } else { 0 })
        };
        let open = self.rows.iter().map(|&row| self.open(row)).collect();
        Squares { width, lines: self.rows.iter().map(lines).collect(), open }
    }

    /// Keeps the queens to some squares.
    pub fn within(self, allowed: &Allowed) -> Self {
        Self { allowed: *allowed, ..self }
    }

    /// For the second route: the rows in reverse, and other numbers for the diagonals. Other queens
    /// then share a table, and other diagonals split the blocks.
    pub fn turned(mut self, is_turned: bool) -> Self {
        if is_turned {
            self.rows.reverse();
        }
        Self { is_turned, ..self }
    }

    /// The half-columns in which a row of the board may have its queen.
    pub fn open(&self, row: u32) -> u32 {
        let columns = self.allowed[row as usize] >> self.column_parity;
        (0..self.width()).map(|half| (columns >> (2 * half) & 1) << half).sum()
    }

    /// How many columns the quarter has.
    pub fn width(&self) -> u32 {
        side(self.n, self.column_parity)
    }

    /// The half-columns of this quarter's queens, given those that black takes.
    pub fn columns(&self, black_columns: u32) -> u32 {
        share(self.colour, black_columns, self.width())
    }

    /// The numbers of the two diagonals through a square. They count outwards from the middle of
    /// the board, so the busiest diagonals are the lowest bits, and all are below [`line_count`].
    pub fn diagonals(&self, row: u32, half_column: u32) -> [u32; 2] {
        let column = 2 * half_column + self.column_parity;
        let (row, column) = if self.is_turned { (column, self.n - 1 - row) } else { (row, column) };
        // Offsets of one colour have one parity, so no two get the same number.
        let outwards = |a: u32, b: u32| a.abs_diff(b) - u32::from(a < b);
        [2 * outwards(row + column, self.n - 1), 2 * outwards(row, column) + 1]
    }

    /// The same two diagonals as bits. A placement's *lines* are these bits of all its queens.
    pub fn lines(&self, row: u32, half_column: u32) -> u64 {
        let [up, down] = self.diagonals(row, half_column);
        1 << up | 1 << down
    }
}

fn share(colour: Colour, black: u32, side: u32) -> u32 {
    if colour == Colour::Black { black } else { black ^ ((1 << side) - 1) }
}

/// A bound on the numbers of diagonals. It is never 0, so that diagonal 0 can mark padding.
pub(super) fn line_count(n: u32) -> usize {
    2 * n.max(1) as usize
}

/// About how many placements of `queens` a quarter has on given rows and columns: each pair of
/// queens survives with a chance near 1 - 3.2/n.
///
/// The plan depends on this, so it uses integers alone.
pub(super) fn typical_placements(n: u32, queens: u32) -> usize {
    let (tenths, queens) = (10 * u64::from(n.max(4)), u64::from(queens));
    let mut scaled = 1_u64 << 16;
    for earlier in 0..queens {
        scaled *= earlier + 1;
        for _ in 0..earlier {
            scaled = scaled * (tenths - 32) / tenths;
        }
    }
    (scaled >> 16).max(1) as usize
}
