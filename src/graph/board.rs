//! Boards on which a piece leaps from square to square.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::error::refuse;
use crate::words::quoted;
use crate::{Error, Result};

/// A row and a column, both counted from 0.
pub type Square = (u32, u32);

/// A name, and the leaps of the piece that has it.
const PIECES: [(&str, &[Square]); 7] = [
    ("wazir", &[(0, 1)]),
    ("king", &[(0, 1), (1, 1)]),
    ("knight", &[(1, 2)]),
    ("camel", &[(1, 3)]),
    ("zebra", &[(2, 3)]),
    ("giraffe", &[(1, 4)]),
    ("ferz", &[(1, 1)]),
];

/// The leaps of a piece. A leap goes so many squares one way and so many at a right angle, in any direction.
///
/// It parses from `wazir`, `king`, `knight`, `camel`, `zebra`, `giraffe` or `ferz`, and from a leap such as `1,2`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece(BTreeSet<Square>);

impl Piece {
    /// The piece that has one leap, which is not 0,0.
    pub fn leaper(a: u32, b: u32) -> Result<Self> {
        if (a, b) == (0, 0) {
            refuse!("the leap 0,0 goes nowhere; give one such as 1,2");
        }
        Ok(Self([(a.min(b), a.max(b))].into()))
    }

    /// The piece that has the leaps of both.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl FromStr for Piece {
    type Err = Error;

    /// Several names or leaps may be joined by `+`.
    fn from_str(text: &str) -> Result<Self> {
        let one = |word: &str| {
            let named = PIECES.iter().find(|piece| piece.0.eq_ignore_ascii_case(word.trim()));
            let leap = word
                .split_once(',')
                .and_then(|(a, b)| Some((a.trim().parse().ok()?, b.trim().parse().ok()?)));
            match (named, leap) {
                (Some((_, leaps)), _) => Ok(Self(leaps.iter().copied().collect())),
                (_, Some((a, b))) => Self::leaper(a, b),
                _ => refuse!(
                    "{} is no piece; give {}, or a leap such as 1,2",
                    quoted(word),
                    PIECES.map(|piece| piece.0).join(", ")
                ),
            }
        };
        text.split('+').try_fold(Self(BTreeSet::new()), |all, word| Ok(all.and(one(word)?)))
    }
}

/// It prints as its name, or else as its leaps with `+` between them.
impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let leaps = || Vec::from_iter(self.0.iter().map(|(a, b)| format!("{a},{b}"))).join("+");
        let named = PIECES.iter().find(|piece| self.0.iter().eq(piece.1));
        formatter.write_str(&named.map_or_else(leaps, |piece| piece.0.into()))
    }
}

/// A rectangular board, its holes, and the piece that moves on it. [`Graph::of_board`](super::Graph::of_board)
/// makes its graph.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Board {
    pub(crate) rows: u32,
    pub(crate) columns: u32,
    pub(crate) piece: Piece,
    /// Whether the rows go round, and whether the columns do.
    pub(crate) wraps: [bool; 2],
    pub(crate) holes: BTreeSet<Square>,
}

impl Board {
    /// A whole board.
    pub fn new(rows: u32, columns: u32, piece: Piece) -> Self {
        Self { rows, columns, piece, wraps: [false; 2], holes: BTreeSet::new() }
    }

    /// Makes the last row border on the first, or the last column on the first. One is a cylinder, and both a torus.
    pub fn wrap(self, rows: bool, columns: bool) -> Self {
        Self { wraps: [rows, columns], ..self }
    }

    /// Leaves out a square.
    pub fn block(mut self, square: Square) -> Self {
        self.holes.insert(square);
        self
    }

    /// Fails unless a square is on a board of this size.
    pub(crate) fn require_on(rows: u32, columns: u32, (row, column): Square) -> Result<()> {
        if row < rows && column < columns {
            return Ok(());
        }
        refuse!(
            "the square {row},{column} is off the {rows}x{columns} board; rows are 0 to {}, columns 0 to {}",
            rows - 1,
            columns - 1
        )
    }

    /// Fails unless a board of this size has a square.
    pub(crate) fn require_sides(rows: u32, columns: u32) -> Result<()> {
        if rows == 0 || columns == 0 {
            refuse!("a board of {rows} by {columns} has no squares; make both sides at least 1");
        }
        Ok(())
    }

    /// The squares that are no holes, row by row.
    pub(crate) fn squares(&self) -> impl Iterator<Item = Square> {
        let row = |row| (0..self.columns).map(move |column| (row, column));
        (0..self.rows).flat_map(row).filter(|square| !self.holes.contains(square))
    }

    /// The squares a leap away, holes included. On a board that wraps, one may come twice.
    pub(super) fn leaps_from(&self, (row, column): Square) -> impl Iterator<Item = Square> {
        let moved = |at: u32, by: i64, side: u32, wraps: bool| {
            let to = i64::from(at) + by;
            let to = if wraps { to.rem_euclid(side.into()) } else { to };
            u32::try_from(to).ok().filter(|&to| to < side)
        };
        let turns = |&(a, b): &Square| {
            let (a, b) = (i64::from(a), i64::from(b));
            [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)]
        };
        self.piece.0.iter().flat_map(turns).filter_map(move |(down, right)| {
            let row = moved(row, down, self.rows, self.wraps[0])?;
            Some((row, moved(column, right, self.columns, self.wraps[1])?))
        })
    }

    /// The bits of `code` flip the columns (1), flip the rows (2) and then transpose (4).
    pub(super) fn image(&self, code: u8, (row, column): Square) -> Square {
        let column = if code & 1 == 0 { column } else { self.columns - 1 - column };
        let row = if code & 2 == 0 { row } else { self.rows - 1 - row };
        if code & 4 == 0 { (row, column) } else { (column, row) }
    }
}
