//! Boards, squares and the kinds of tour.

use std::fmt;

use crate::graph;
use crate::published::{self, TourKind};
use crate::{Error, Result};

/// A row and a column, both counted from 0.
pub type Square = (u32, u32);

/// A rectangular board with at least one square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: u32,
    columns: u32,
}

impl Board {
    /// A board of this size, unless a side is 0.
    pub fn new(rows: u32, columns: u32) -> Result<Self> {
        graph::Board::require_sides(rows, columns).map(|()| Self { rows, columns })
    }

    /// The number of rows.
    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    pub fn columns(self) -> u32 {
        self.columns
    }

    /// The number of squares.
    pub fn squares(self) -> u64 {
        u64::from(self.rows) * u64::from(self.columns)
    }

    /// The number of these tours, if it is published.
    pub(crate) fn published(self, tours: Tours) -> Option<u128> {
        let kind = [TourKind::Open, TourKind::Closed]
            .into_iter()
            .find(|&kind| tours == Tours::of(kind))?;
        published::tours(self.rows, self.columns, kind)
    }

    /// Its squares, row by row.
    #[cfg(test)]
    pub(crate) fn all(self) -> impl Iterator<Item = Square> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| (row, column)))
    }

    /// The row and column of a typed square, which must be on the board.
    pub(crate) fn locate(self, spot: crate::input::square::Spot) -> Result<Square> {
        let square = spot.on(self.rows, self.columns).map_err(Error::Invalid)?;
        self.require(square).map(|()| square)
    }

    /// Fails unless the square is on the board.
    pub(crate) fn require(self, square: Square) -> Result<()> {
        graph::Board::require_on(self.rows, self.columns, square)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.rows, self.columns)
    }
}

/// Which tours are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tours {
    /// Directed tours from every start, those that end a move from their start included.
    Open,
    /// The same, from one start.
    From(Square),
    /// Loops, each counted once whatever its start and direction.
    Closed,
    /// Directed tours from every start to one end.
    To(Square),
    /// Those from the first square to the second.
    Between(Square, Square),
}

impl Tours {
    pub(super) fn of(kind: TourKind) -> Self {
        if kind == TourKind::Closed { Self::Closed } else { Self::Open }
    }

    /// The open tours that have this start and this end, where those are given.
    pub(crate) fn open(start: Option<Square>, end: Option<Square>) -> Self {
        match (start, end) {
            (Some(start), Some(end)) => Self::Between(start, end),
            (Some(start), None) => Self::From(start),
            (None, end) => end.map_or(Self::Open, Self::To),
        }
    }

    pub(crate) fn start(self) -> Option<Square> {
        if let Self::From(start) | Self::Between(start, _) = self { Some(start) } else { None }
    }

    pub(crate) fn end(self) -> Option<Square> {
        if let Self::To(end) | Self::Between(_, end) = self { Some(end) } else { None }
    }

    /// The start and the end, if they are given.
    pub(crate) fn ends(self) -> impl Iterator<Item = Square> {
        self.start().into_iter().chain(self.end())
    }
}
