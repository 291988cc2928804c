//! The solutions at the leaves of each search tree, and the symmetries that spread them over all the others.

use super::board::{Board, Motion};
use super::plain::Square;
use super::rules::Piece;
use crate::Symmetry;
use crate::engine::Subtrees;

/// A search whose leaves know their queens.
pub(super) trait Solving: Subtrees<Tally = u128> {
    /// The column of each row's queen, in the solution of this `rank` among those that a leaf counts.
    fn solution(&self, leaf: &Self::Node, rank: u128) -> Vec<u32>;

    /// A bit for each of the first 64 rows whose queen is mirrored in half of those solutions.
    fn mirrored_rows(&self, _leaf: &Self::Node) -> u64 {
        0
    }
}

/// A group of symmetries that take solutions to solutions. It has all that a count has saved work by.
#[derive(Clone)]
pub(super) struct Images {
    n: u32,
    motions: Vec<Motion>,
    /// The numbers of columns by which a torus is turned round.
    shifts: u32,
}

impl Images {
    /// For a count that uses this `symmetry`. With any, the side is at most 64.
    pub fn new(board: &Board, symmetry: Symmetry) -> Self {
        let n = board.side();
        let only = |motions, shifts| Self { n, motions, shifts };
        if symmetry == Symmetry::None || board.rules().invariant.is_some() || n < 2 {
            return only(vec![Motion::IDENTITY], 1);
        } else if symmetry == Symmetry::Full
            && board.rules().piece == Piece::Toroidal
            && board.is_plain()
        {
            return only(vec![Motion::IDENTITY, Motion::MIRROR], n);
        }
        // The open squares may be more symmetric than the constraints, and the colour split knows only them.
        let open = Vec::from_iter((0..n).map(|row| board.allowed(row)));
        let is_open = |(row, column): Square| open[row as usize] >> column & 1 == 1;
        let keeps = |motion: &Motion| {
            let mut squares = (0..n * n).map(|square| (square / n, square % n));
            squares.all(|square| is_open(square) == is_open(motion.apply(n, square)))
        };
        only(Motion::all().filter(keeps).collect(), 1)
    }

    pub fn len(&self) -> usize {
        self.motions.len() * self.shifts as usize
    }

    /// Where the symmetry of this number takes a square.
    pub fn of_square(&self, number: usize, square: Square) -> Square {
        let (row, column) = self.motions[number % self.motions.len()].apply(self.n, square);
        (row, (column + (number / self.motions.len()) as u32) % self.n)
    }

    pub fn of_solution(&self, number: usize, columns: &[u32]) -> Vec<u32> {
        let mut image = columns.to_vec();
        for queen in (0..).zip(columns.iter().copied()) {
            let (row, column) = self.of_square(number, queen);
            image[row as usize] = column;
        }
        image
    }
}
