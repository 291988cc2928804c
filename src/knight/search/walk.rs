//! The inner loop: a depth-first walk with an explicit stack, which can pause after any move.

use super::bits::Bits;
use super::rules::{View, ends_after};
use super::tree::{MAX_SQUARES, Paths, Position};
use crate::Result;
use crate::engine::Context;

/// Moves between two polls: about a third of a millisecond.
pub(super) const MOVES_PER_POLL: u32 = 1 << 16;

/// Watches a walk. The observer `()` costs nothing.
pub(super) trait Observer<B> {
    /// The knight has landed on `square`, with `left` squares to go, and will try `moves`.
    #[inline(always)]
    fn land(&mut self, _square: u8, _left: u8, _view: &View<B>, _moves: B) {}
}

impl<B> Observer<B> for () {}

/// The number of exits of every square, modulo 8: bit i of each count is in set i.
///
/// A neighbour of the knight has lost an exit and has at most 7, so its count is exact.
#[derive(Clone, Copy, Debug)]
struct Exits<B>([B; 3]);

impl<B: Bits> Exits<B> {
    fn of(neighbours: &[B], free: B) -> Self {
        let mut exits = Self([B::EMPTY; 3]);
        // Taking 1 from a complement adds 1 to the number.
        let complement = |exits: Self| Self(exits.0.map(|set| !set));
        for square in free.squares() {
            exits = complement(complement(exits).less(neighbours[usize::from(square)]));
        }
        exits
    }

    /// Takes one exit from each of `squares`.
    #[inline(always)]
    fn less(self, squares: B) -> Self {
        let [ones, twos, fours] = self.0;
        let borrow = squares & !ones;
        Self([ones ^ squares, twos ^ borrow, fours ^ (borrow & !twos)])
    }
}

/// A position that has moves still to try.
#[derive(Clone, Copy, Debug)]
struct Frame<B> {
    untried: B,
    free: B,
    ends: B,
    tight: B,
    exits: Exits<B>,
    left: u8,
}

/// A walk over all tours that continue one position, in lexicographic order.
#[derive(Debug)]
pub(crate) struct Walk<B> {
    neighbours: [B; MAX_SQUARES],
    /// All squares if the search prunes, and none if not.
    watched: B,
    /// Frames lie at different depths, so there are fewer of them than squares.
    stack: [Frame<B>; MAX_SQUARES],
    height: usize,
}

impl<B: Bits> Walk<B> {
    /// A finished walk on a board that fits `B`: if `is_turned`, for the positions of [`Paths::turned`].
    pub(super) fn new(tree: &Paths, is_turned: bool) -> Self {
        let neighbours = if is_turned { tree.turned_neighbours() } else { tree.neighbours };
        let none = B::EMPTY;
        let exits = Exits([none; 3]);
        let frame = Frame { untried: none, free: none, ends: none, tight: none, exits, left: 0 };
        Self {
            neighbours: neighbours.map(B::narrow),
            watched: if tree.prunes { !none } else { none },
            stack: [frame; MAX_SQUARES],
            height: 0,
        }
    }

    /// Starts again. The first move is the one that leads to `position`.
    pub(super) fn start(&mut self, position: Position) {
        let here = B::narrow(1 << position.square);
        let free = B::narrow(position.free) | here;
        self.stack[0] = Frame {
            untried: here,
            free,
            ends: B::narrow(position.ends),
            tight: B::EMPTY,
            exits: Exits::of(&self.neighbours, free),
            left: free.len() as u8,
        };
        self.height = 1;
    }

    pub(super) fn is_finished(&self) -> bool {
        self.height == 0
    }

    /// Makes up to `budget` moves, and returns the number of tours that they complete.
    ///
    /// A frame leaves the stack with its last move, so a chain of forced moves is undone in one
    /// step, and the loop has no branch that depends on the position.
    pub(super) fn advance(&mut self, budget: u32, observer: &mut impl Observer<B>) -> u32 {
        let (mut height, mut found) = (self.height, 0_u32);
        // Nothing wraps: the height stays within the stack, and `found` within the budget.
        for _ in 0..budget {
            let Some(top) = height.checked_sub(1) else { break };
            let parent = &mut self.stack[top % MAX_SQUARES];
            let (square, untried) = (parent.untried.first(), parent.untried.rest());
            let target = parent.untried ^ untried;
            parent.untried = untried;
            height = top.wrapping_add(untried.any().into());

            let neighbours = self.neighbours[usize::from(square)];
            let (free, left) = (parent.free ^ target, parent.left.wrapping_sub(1));
            let ends = ends_after(parent.ends, parent.tight, target);
            let exits = parent.exits.less(neighbours);
            let [ones, twos, fours] = exits.0;
            let near = neighbours & free;
            let tight = near & self.watched & !(twos | fours);
            let view = View { free, ends, near, tight, cut_off: tight & !ones };
            let untried = view.moves();
            observer.land(square, left, &view, untried);

            found = found.wrapping_add((left == 0).into());
            self.stack[height % MAX_SQUARES] = Frame { untried, free, ends, tight, exits, left };
            height = height.wrapping_add(untried.any().into());
        }
        self.height = height;
        found
    }

    /// The number of tours that continue `position`.
    pub(super) fn count(
        &mut self,
        position: Position,
        observer: &mut impl Observer<B>,
        context: &Context,
    ) -> Result<u128> {
        self.start(position);
        let mut found = 0;
        while !self.is_finished() {
            context.poll()?;
            found += u128::from(self.advance(MOVES_PER_POLL, observer));
        }
        Ok(found)
    }
}

/// A walk on the narrowest sets that hold its board.
#[derive(Debug)]
pub(crate) enum AnyWalk {
    Narrow(Box<Walk<u64>>),
    Wide(Box<Walk<u128>>),
}

impl AnyWalk {
    /// See [`Walk::new`].
    pub(super) fn new(tree: &Paths, is_turned: bool) -> Self {
        if tree.squares.len() <= u64::BITS as usize {
            Self::Narrow(Box::new(Walk::new(tree, is_turned)))
        } else {
            Self::Wide(Box::new(Walk::new(tree, is_turned)))
        }
    }

    /// See [`Walk::count`].
    pub(super) fn count(
        &mut self,
        position: Position,
        observer: &mut (impl Observer<u64> + Observer<u128>),
        context: &Context,
    ) -> Result<u128> {
        match self {
            Self::Narrow(walk) => walk.count(position, observer, context),
            Self::Wide(walk) => walk.count(position, observer, context),
        }
    }
}
