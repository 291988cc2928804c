//! A complete search for one path through at most 128 squares.
//!
//! It is depth-first and tries the squares with the fewest exits first (Warnsdorff's rule). One
//! early mistake can cost such a search very long, so it starts again with ties broken otherwise,
//! and with a budget that grows without bound. The ties come from fixed seeds.

use super::links::{MOVES, Point};
use crate::bits::indices;
use crate::engine::Random;

/// A path from `start` through all of `squares` whose last square passes `may_end`, if any exists.
pub(super) fn find_path(
    squares: &[Point],
    start: Point,
    may_end: impl Fn(Point) -> bool,
) -> Option<Vec<Point>> {
    let set_of = |is_member: &dyn Fn(Point) -> bool| {
        let members = squares.iter().enumerate().filter(|&(_, &square)| is_member(square));
        members.fold(0, |set, (index, _)| set | 1 << index)
    };
    let reach = |from: &Point| set_of(&|to| MOVES.contains(&(to.0 - from.0, to.1 - from.1)));
    let mut search = Search {
        neighbours: squares.iter().map(reach).collect(),
        ends: set_of(&may_end),
        ties: Random::new(0),
        budget: 0,
        reversed: Vec::new(),
    };
    let (first, free) = (squares.iter().position(|&at| at == start)?, set_of(&|at| at != start));
    for attempt in 0.. {
        search.budget = 256 + 16 * attempt;
        if search.finish(first, free) {
            return Some(search.reversed.iter().rev().map(|&index| squares[index]).collect());
        }
        if search.budget > 0 {
            break;
        }
    }
    None
}

/// Squares are indices, and sets of them are bits.
struct Search {
    neighbours: Vec<u128>,
    ends: u128,
    ties: Random,
    /// The squares that this attempt may still try.
    budget: u64,
    /// The path found, last square first.
    reversed: Vec<usize>,
}

impl Search {
    /// Whether a path from `at` through all of `free` was found within the budget.
    fn finish(&mut self, at: usize, free: u128) -> bool {
        let is_found = if free == 0 { self.ends >> at & 1 == 1 } else { self.advance(at, free) };
        if is_found {
            self.reversed.push(at);
        }
        is_found
    }

    fn advance(&mut self, at: usize, free: u128) -> bool {
        if self.budget == 0 || self.is_hopeless(at, free) {
            return false;
        }
        self.budget -= 1;
        let mut choices: Vec<usize> = indices(self.neighbours[at] & free).collect();
        self.ties.shuffle(&mut choices);
        choices.sort_by_key(|&next| (self.neighbours[next] & free).count_ones());
        choices.into_iter().any(|next| self.finish(next, free & !(1 << next)))
    }

    /// A square with one way in and no other way out must be the last, and only one can be.
    fn is_hopeless(&self, at: usize, free: u128) -> bool {
        let mut ends = self.ends & free;
        for square in indices(free) {
            match (self.neighbours[square] & (free | 1 << at)).count_ones() {
                0 => return true,
                1 => ends &= 1 << square,
                _ => {}
            }
        }
        ends == 0
    }
}
