//! A board with queens already placed and squares that no queen may take.

use std::collections::{BTreeSet, HashMap};

use super::plain::Square;
use super::rules::{Piece, Rules, Turn};
use crate::error::refuse;
use crate::methods::setters;
use crate::{Result, Symmetry};

/// A diagonal of a board of side n, by a number from 0 to 2n - 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Diagonal {
    /// The squares whose row + column is this number.
    Rising(u64),
    /// The squares whose row - column + n - 1 is this number.
    Falling(u64),
}

/// One of the eight rotations and reflections of a square board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion(u8);

impl Motion {
    pub(crate) const IDENTITY: Self = Self(0);
    /// Swaps left and right.
    pub(crate) const MIRROR: Self = Self(1);
    pub(crate) const HALF_TURN: Self = Self(3);
    pub(crate) const QUARTER_TURN: Self = Self(5);

    /// The identity comes first.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// Where `square` goes on a board of side `n`.
    pub(crate) fn apply(self, n: u32, (row, column): Square) -> Square {
        let (row, column) = if self.0 & 4 == 0 { (row, column) } else { (column, row) };
        let flipped = |bit: u8, line: u32| if self.0 & bit == 0 { line } else { n - 1 - line };
        (flipped(2, row), flipped(1, column))
    }
}

/// An n by n board and its constraints. Squares are a row and a column, which count from 0.
///
/// Its size in memory follows the constraints, not the side.
///
/// ```
/// use everyway::queens::Board;
///
/// let board = Board::new(8).place(3, 3)?.place(4, 1)?.block(0, 0)?;
/// assert_eq!(board.clash(), None);
/// assert!(board.place(8, 0).is_err());
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Board {
    n: u32,
    placed: BTreeSet<Square>,
    blocked: BTreeSet<Square>,
    diagonals: BTreeSet<Diagonal>,
    rules: Rules,
}

impl From<u32> for Board {
    fn from(n: u32) -> Self {
        Self::new(n)
    }
}

impl Board {
    /// The board of side `n`, without constraints.
    pub fn new(n: u32) -> Self {
        Self {
            n,
            placed: BTreeSet::new(),
            blocked: BTreeSet::new(),
            diagonals: BTreeSet::new(),
            rules: Rules::default(),
        }
    }

    setters! {
        /// Fills the board with this piece in place of queens. A count, a listing or a trace then takes a side of
        /// up to 32, unless it is [invariant](Board::invariant).
        piece(piece: Piece) => rules.piece;
        /// Takes only the solutions that this turn leaves unchanged, on a side of up to 64.
        invariant(turn: Turn) => rules.invariant;
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    #[doc(hidden)]
    pub fn under(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// As [`check`](super::check()), with the board's piece and turn. Its side and constraints are not looked at.
    pub fn check(&self, columns: &[u32]) -> Option<super::Flaw> {
        self.rules.check(columns)
    }

    /// Demands a queen on a square, which must be on the board.
    pub fn place(mut self, row: u32, column: u32) -> Result<Self> {
        self.placed.insert(self.square(row, column)?);
        Ok(self)
    }

    /// Forbids a square, which must be on the board. It does not stop attacks across it.
    pub fn block(mut self, row: u32, column: u32) -> Result<Self> {
        self.blocked.insert(self.square(row, column)?);
        Ok(self)
    }

    /// Forbids every square of a diagonal, which must be on the board.
    pub fn block_diagonal(mut self, diagonal: Diagonal) -> Result<Self> {
        let (Diagonal::Rising(number) | Diagonal::Falling(number)) = diagonal;
        let (n, diagonals) = (self.n, (2 * u64::from(self.n)).saturating_sub(1));
        if number >= diagonals {
            refuse!(
                "diagonal {number} is off the {n} by {n} board, whose {diagonals} diagonals each \
                 way count from 0"
            );
        }
        self.diagonals.insert(diagonal);
        Ok(self)
    }

    fn square(&self, row: u32, column: u32) -> Result<Square> {
        let n = self.n;
        if row.max(column) >= n {
            refuse!(
                "square {row},{column} is off the {n} by {n} board; rows and columns count from 0"
            );
        }
        Ok((row, column))
    }

    /// The number of rows, of columns, and of queens in a solution.
    pub fn side(&self) -> u32 {
        self.n
    }

    /// Whether nothing is placed or blocked.
    pub(crate) fn is_plain(&self) -> bool {
        self.placed.is_empty() && self.blocked.is_empty() && self.diagonals.is_empty()
    }

    /// The placed queens, row by row.
    pub fn placed(&self) -> impl ExactSizeIterator<Item = (u32, u32)> {
        self.placed.iter().copied()
    }

    /// The squares that were blocked one by one, row by row.
    pub fn blocked(&self) -> impl ExactSizeIterator<Item = (u32, u32)> {
        self.blocked.iter().copied()
    }

    /// The blocked diagonals.
    pub fn blocked_diagonals(&self) -> impl ExactSizeIterator<Item = Diagonal> {
        self.diagonals.iter().copied()
    }

    /// Whether a square is blocked, by itself or with a diagonal, or is off the board.
    pub(crate) fn is_blocked(&self, row: u32, column: u32) -> bool {
        row.max(column) >= self.n
            || self.blocked.contains(&(row, column))
            || self.through((row, column)).iter().any(|line| self.diagonals.contains(line))
    }

    fn through(&self, (row, column): Square) -> [Diagonal; 2] {
        let [n, row, column] = [self.n, row, column].map(u64::from);
        [Diagonal::Rising(row + column), Diagonal::Falling(row + n - 1 - column)]
    }

    /// The rows, and the columns, without a placed queen, in order.
    pub(crate) fn free_lines(&self) -> [Vec<u32>; 2] {
        let mut is_free = vec![[true; 2]; self.n as usize];
        for (row, column) in self.placed() {
            is_free[row as usize][0] = false;
            is_free[column as usize][1] = false;
        }
        [0, 1].map(|way| (0..self.n).filter(|&line| is_free[line as usize][way]).collect())
    }

    /// The squares of a diagonal.
    pub(crate) fn along(&self, diagonal: Diagonal) -> impl Iterator<Item = Square> + use<> {
        let (Diagonal::Rising(number) | Diagonal::Falling(number)) = diagonal;
        let last = u64::from(self.n - 1);
        (number.saturating_sub(last)..=number.min(last)).map(move |row| match diagonal {
            Diagonal::Rising(_) => (row as u32, (number - row) as u32),
            Diagonal::Falling(_) => (row as u32, (row + last - number) as u32),
        })
    }

    /// Two placed queens that attack each other, if there are any. Then there is no solution.
    pub fn clash(&self) -> Option<[(u32, u32); 2]> {
        let mut holders = HashMap::new();
        self.placed().find_map(|queen| {
            let [n, row, column] = [self.n, queen.0, queen.1].map(u64::from);
            let mut lines = [row, column, row + column, row + n - column].into_iter().enumerate();
            lines.find_map(|line| holders.insert(line, queen)).map(|other| [other, queen])
        })
    }

    /// A queen that is placed on a blocked square, if there is one. Then there is no solution.
    pub(crate) fn blocked_queen(&self) -> Option<(u32, u32)> {
        self.placed().find(|&(row, column)| self.is_blocked(row, column))
    }

    /// The squares of `row` that are neither blocked nor attacked by a placed queen on another
    /// square: bit c stands for column c. The side must be at most 64.
    ///
    /// The solutions of the board are exactly the placements that keep to these squares.
    pub(crate) fn allowed(&self, row: u32) -> u64 {
        assert!(self.n <= u64::BITS, "a row fits a word");
        let is_open = |&column: &u32| {
            let spares = |queen| {
                queen == (row, column) || !self.rules.piece.attacks(self.n, queen, (row, column))
            };
            !self.is_blocked(row, column) && self.placed().all(spares)
        };
        (0..self.n).filter(is_open).map(|column| 1 << column).sum()
    }

    /// As much of `asked` as a search by rows may use.
    pub(crate) fn usable_symmetry(&self, asked: Symmetry) -> Symmetry {
        let kept = self.kept_symmetries();
        match asked {
            Symmetry::Full if kept.len() == 8 => asked,
            Symmetry::Full | Symmetry::Mirror if kept.contains(&Motion::MIRROR) => Symmetry::Mirror,
            _ => Symmetry::None,
        }
    }

    /// The motions that take placed queens to placed queens and blocked squares to blocked squares.
    /// They form a group, and the identity comes first.
    pub(crate) fn kept_symmetries(&self) -> Vec<Motion> {
        let keeps = |&motion: &Motion| {
            let image = |square| motion.apply(self.n, square);
            let is_blocked = |(row, column)| self.is_blocked(row, column);
            let keeps_line = |diagonal| {
                let images = || self.along(diagonal).map(image);
                // Two squares fix a line, which saves a walk along one of billions.
                let holds_two = |line| images().take(2).all(|at| self.through(at).contains(&line));
                let mut lines = images().take(1).flat_map(|first| self.through(first));
                lines.any(|line| self.diagonals.contains(&line) && holds_two(line))
                    || images().all(is_blocked)
            };
            self.placed().all(|queen| self.placed.contains(&image(queen)))
                && self.blocked().map(image).all(is_blocked)
                && self.blocked_diagonals().all(keeps_line)
        };
        Motion::all().filter(keeps).collect()
    }
}
