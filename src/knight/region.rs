//! Boards with holes.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use super::{Board, Square, Tours};
use crate::graph::{self, Graph, Paths, Piece};
use crate::{Error, Result};

/// The most squares of a tour that is built or checked: those of a 5000x5000 board.
const LARGEST_TOUR: u64 = 25_000_000;

/// The squares that a tour must visit: a board without its holes. A whole [`Board`] converts to one.
///
/// ```
/// use everyway::engine::Runner;
/// use everyway::knight::{Board, Count, Tours};
///
/// let ring = Board::new(3, 3)?.block((1, 1))?;
/// assert_eq!(Count::new(ring, Tours::Closed).run(&Runner::new())?.answer, 1_u32.into());
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    board: Board,
    holes: Arc<BTreeSet<Square>>,
}

impl From<Board> for Region {
    fn from(board: Board) -> Self {
        Self { board, holes: Arc::default() }
    }
}

impl From<&Region> for Region {
    fn from(region: &Region) -> Self {
        region.clone()
    }
}

impl Board {
    /// The board without one square.
    pub fn block(self, square: Square) -> Result<Region> {
        Region::from(self).block(square)
    }
}

impl Region {
    /// The region without this square, which must be on the board and not be the last.
    pub fn block(mut self, square: Square) -> Result<Self> {
        self.board.require(square)?;
        Arc::make_mut(&mut self.holes).insert(square);
        if self.squares() == 0 {
            let fault =
                format!("every square of the {} board is blocked; leave one free", self.board);
            return Err(Error::Invalid(fault));
        }
        Ok(self)
    }

    /// The board, with its holes.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The blocked squares, row by row.
    pub fn holes(&self) -> impl ExactSizeIterator<Item = Square> {
        self.holes.iter().copied()
    }

    /// The number of squares that are no holes.
    pub fn squares(&self) -> u64 {
        self.board.squares() - self.holes.len() as u64
    }

    /// Whether a square is on the board, and no hole.
    pub fn has(&self, square: Square) -> bool {
        square.0 < self.board.rows()
            && square.1 < self.board.columns()
            && !self.holes.contains(&square)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.holes.is_empty()
    }

    /// Fails unless a tour may stand on the square.
    pub(crate) fn require_square(&self, (row, column): Square) -> Result<()> {
        self.board.require((row, column))?;
        if self.has((row, column)) {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the square {row},{column} is blocked, so no tour can start or end there; choose another"
        )))
    }

    /// The same for the given ends of `tours`.
    pub(crate) fn require(&self, tours: Tours) -> Result<()> {
        tours.ends().try_for_each(|end| self.require_square(end))
    }

    /// Its tours as paths of its graph. Their given ends must be in it.
    pub(crate) fn paths(&self, tours: Tours) -> Result<Paths> {
        self.paths_of(Piece::leaper(1, 2)?, [false; 2], tours)
    }

    /// The same for any piece, on a board whose rows and columns may go round.
    pub(super) fn paths_of(&self, piece: Piece, wraps: [bool; 2], tours: Tours) -> Result<Paths> {
        let board = graph::Board::new(self.board.rows(), self.board.columns(), piece)
            .wrap(wraps[0], wraps[1]);
        let graph = Graph::of_board(&self.holes().fold(board, graph::Board::block))?;
        let [start, end] = [tours.start(), tours.end()].map(|end| graph.at(end?));
        Ok(Paths { start, end, ..Paths::new(graph).closed(tours == Tours::Closed) })
    }

    /// The first row and column that have a square, and the size of the least board from there that
    /// has them all.
    pub(crate) fn bounds(&self) -> (Square, (u32, u32)) {
        let span = |line: fn(Square) -> u32, lines: u32, across: u32| {
            let mut holes = HashMap::new();
            self.holes().for_each(|hole| *holes.entry(line(hole)).or_insert(0) += 1);
            let mut used = (0..lines).filter(|line| holes.get(line) != Some(&across));
            let first = used.next().expect("a region has a square");
            (first, used.next_back().unwrap_or(first) - first + 1)
        };
        let (rows, columns) = (self.board.rows(), self.board.columns());
        let [rows, columns] = [span(|at| at.0, rows, columns), span(|at| at.1, columns, rows)];
        ((rows.0, columns.0), (rows.1, columns.1))
    }

    /// How many more squares have an even sum of row and column than an odd one.
    pub(crate) fn excess(&self) -> i64 {
        let lost = self.holes().map(|(row, column)| if row % 2 == column % 2 { 1 } else { -1 });
        (self.board.squares() % 2) as i64 - lost.sum::<i64>()
    }
}

/// It prints as `8x8 board`, or as `8x8 board with 2 holes`.
impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.board, self.holes.len()) {
            (board, 0) => write!(formatter, "{board} board"),
            (board, 1) => write!(formatter, "{board} board with a hole"),
            (board, holes) => write!(formatter, "{board} board with {holes} holes"),
        }
    }
}

/// Fails if a tour of the board is too large to hold.
pub(crate) fn require_size(board: impl Into<Region>) -> Result<()> {
    let region = board.into();
    if region.squares() <= LARGEST_TOUR {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the {region} has {} squares, but a tour may have at most {LARGEST_TOUR}, \
         as on 5000x5000; choose a smaller board",
        region.squares()
    )))
}
