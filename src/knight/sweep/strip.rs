//! The board as the sweep sees it: cropped, turned so that its rows are short, and with its symmetries.

use crate::knight::{Region, Square, Tours};

/// The longest short side. The plan has no wider boards.
pub(crate) const MAX_WIDTH: u32 = 9;

/// The longest long side.
pub(crate) const MAX_LENGTH: u32 = 10_000;

#[derive(Clone)]
pub(crate) struct Strip {
    pub width: u32,
    pub length: u32,
    /// For each row, a bit for each column that is no hole.
    rows: Vec<u16>,
    /// The given ends of a tour.
    pub ends: Vec<Square>,
    /// The first row and column of the board that have a square.
    origin: Square,
    /// What takes the board's squares here, as a code of [`Strip::image`].
    turn: u8,
}

impl Strip {
    /// `None` beyond the limits of the method.
    pub fn new(region: &Region, tours: Tours) -> Option<Self> {
        let (_, (rows, columns)) = region.bounds();
        let fits = rows.min(columns) <= MAX_WIDTH && rows.max(columns) <= MAX_LENGTH;
        fits.then(|| Self::turned(region, tours, columns > rows))
    }

    pub fn turned(region: &Region, tours: Tours, is_turned: bool) -> Self {
        let (origin, (rows, columns)) = region.bounds();
        let (width, length) = if is_turned { (rows, columns) } else { (columns, rows) };
        let turn = 4 * u8::from(is_turned);
        let (all, ends) = (vec![0; length as usize], Vec::new());
        let mut strip = Self { width, length, rows: all, ends, origin, turn };
        // A given end goes to the near half, and to the left.
        if let Some((row, column)) = tours.ends().next().map(|end| strip.place(end)) {
            strip.turn |= u8::from(2 * column >= width) | u8::from(2 * row >= length) << 1;
        }
        strip.ends = tours.ends().map(|end| strip.place(end)).collect();
        let inside = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        for square in inside.map(|(row, column)| (origin.0 + row, origin.1 + column)) {
            if region.has(square) {
                let (row, column) = strip.place(square);
                strip.rows[row as usize] |= 1 << column;
            }
        }
        strip
    }

    /// Where a square of the region lies.
    pub fn place(&self, (row, column): Square) -> Square {
        self.image(self.turn, (row - self.origin.0, column - self.origin.1))
    }

    /// The bits of `code` transpose (4), and then flip the rows (2) and the columns (1).
    pub fn image(&self, code: u8, (row, column): Square) -> Square {
        let (row, column) = if code & 4 == 0 { (row, column) } else { (column, row) };
        let row = if code & 2 == 0 { row } else { self.length - 1 - row };
        (row, if code & 1 == 0 { column } else { self.width - 1 - column })
    }

    pub fn has(&self, (row, column): Square) -> bool {
        column < self.width && self.rows.get(row as usize).is_some_and(|row| row >> column & 1 == 1)
    }

    pub fn squares(&self) -> impl Iterator<Item = Square> {
        let row = |row| (0..self.width).map(move |column| (row, column));
        (0..self.length).flat_map(row).filter(|&square| self.has(square))
    }

    /// The most squares in two neighbouring rows.
    pub fn widest_window(&self) -> u32 {
        let squares = |pair: &[u16]| pair.iter().map(|row| row.count_ones()).sum();
        self.rows.windows(2).map(squares).max().unwrap_or(1)
    }

    /// Whether [`Strip::image`] takes the tours in question to one another.
    pub fn keeps(&self, code: u8) -> bool {
        (code & 4 == 0 || self.width == self.length)
            && self.ends.iter().all(|&end| self.ends.contains(&self.image(code, end)))
            && self.squares().all(|square| self.has(self.image(code, square)))
    }
}
