//! The moves of a tour under construction, without their direction.

use crate::knight::{Board, Square};

/// A row and a column, or a difference of two.
pub(super) type Point = (i32, i32);

/// The knight's moves, ordered so that move `7 - k` undoes move `k`.
pub(super) const MOVES: [Point; 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// For each square, a bit for each of `MOVES` that the tour uses there.
pub(super) struct Links {
    columns: usize,
    moves: Vec<u8>,
}

impl Links {
    pub fn new(board: Board) -> Self {
        Self { columns: board.columns() as usize, moves: vec![0; board.squares() as usize] }
    }

    /// Adds the moves of a path, none of which is present.
    pub fn add(&mut self, mut path: impl Iterator<Item = Point>) {
        let Some(mut from) = path.next() else { return };
        for to in path {
            self.toggle(from, to);
            from = to;
        }
    }

    /// Removes a move, and says whether it was present.
    pub fn remove(&mut self, from: Point, to: Point) -> bool {
        let is_present = self.moves[self.index(from)] & (1 << direction(from, to)) != 0;
        if is_present {
            self.toggle(from, to);
        }
        is_present
    }

    /// The squares from `start` to the end of its path, or once round its loop.
    pub fn walk(mut self, start: Square) -> Vec<Square> {
        let mut tour = Vec::with_capacity(self.moves.len());
        let first = (start.0 as i32, start.1 as i32);
        let mut at = first;
        loop {
            tour.push((at.0 as u32, at.1 as u32));
            let unused = self.moves[self.index(at)];
            let Some(step) = MOVES.get(unused.trailing_zeros() as usize) else { return tour };
            let next = (at.0 + step.0, at.1 + step.1);
            if next == first {
                return tour;
            }
            self.toggle(at, next);
            at = next;
        }
    }

    fn toggle(&mut self, from: Point, to: Point) {
        let (direction, from, to) = (direction(from, to), self.index(from), self.index(to));
        self.moves[from] ^= 1 << direction;
        self.moves[to] ^= 1 << (7 - direction);
    }

    fn index(&self, (row, column): Point) -> usize {
        row as usize * self.columns + column as usize
    }
}

/// The place in `MOVES` of the move between two squares that are a move apart.
fn direction(from: Point, to: Point) -> i32 {
    let rows = to.0 - from.0;
    2 * (rows + 2 - i32::from(rows > 0)) + i32::from(to.1 > from.1)
}
