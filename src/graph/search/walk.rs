//! The inner loop: a depth-first walk with an explicit stack, which can pause after any move.

use super::bits::Bits;
use super::rules::{View, ends_after};
use super::tree::Position;
use crate::Result;
use crate::engine::Context;

/// Moves between two polls: about a third of a millisecond.
pub(super) const MOVES_PER_POLL: u32 = 1 << 16;

/// Watches a walk. The observer `()` costs nothing.
pub(crate) trait Observer<B> {
    /// The path has reached `vertex`, with `left` vertices to go, and will try `moves`.
    #[inline(always)]
    fn land(&mut self, _vertex: usize, _left: usize, _view: &View<B>, _moves: B) {}
}

impl<B> Observer<B> for () {}

/// The number of exits of every vertex, modulo 8: bit i of each count is in set i.
///
/// A neighbour of the path's end has lost an exit, so its count is exact unless it has over 8 edges.
#[derive(Clone, Copy, Debug)]
struct Exits<B>([B; 3]);

impl<B: Bits> Exits<B> {
    fn of(neighbours: &[B], free: B) -> Self {
        let mut exits = Self([B::EMPTY; 3]);
        // Taking 1 from a complement adds 1 to the number.
        let complement = |exits: Self| Self(exits.0.map(|set| !set));
        for vertex in free.members() {
            exits = complement(complement(exits).less(neighbours[vertex]));
        }
        exits
    }

    /// Takes one exit from each of `vertices`.
    #[inline(always)]
    fn less(self, vertices: B) -> Self {
        let [ones, twos, fours] = self.0;
        let borrow = vertices & !ones;
        Self([ones ^ vertices, twos ^ borrow, fours ^ (borrow & !twos)])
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
    left: u32,
}

/// A walk over all the paths through every vertex that continue one position, in lexicographic order.
#[derive(Debug)]
pub(crate) struct Walk<B> {
    /// It has room for as many vertices as a set has.
    neighbours: Vec<B>,
    /// All vertices if the search prunes, and none if not.
    watched: B,
    /// The vertices that have over 8 edges.
    crowded: B,
    /// Frames lie at different depths, so there are fewer of them than vertices.
    stack: Vec<Frame<B>>,
    height: usize,
}

impl<B: Bits> Walk<B> {
    /// A finished walk on the graph in which the vertices have these neighbours.
    pub fn new(mut neighbours: Vec<B>, prunes: bool) -> Self {
        let none = B::EMPTY;
        let crowded = B::of((0..neighbours.len()).filter(|&vertex| neighbours[vertex].len() > 8));
        neighbours.resize(B::SIZE, none);
        let watched = if prunes { !none } else { none };
        Self { neighbours, watched, crowded, stack: Vec::new(), height: 0 }
    }

    /// Starts again. The first move is the one that leads to `position`.
    pub fn start(&mut self, position: Position<B>) {
        let here = B::only(position.vertex.into());
        let free = position.free | here;
        let exits = Exits::of(&self.neighbours, free);
        let frame = Frame {
            untried: here,
            free,
            ends: position.ends,
            tight: B::EMPTY,
            exits,
            left: free.len(),
        };
        self.stack.resize(B::SIZE, frame);
        (self.stack[0], self.height) = (frame, 1);
    }

    pub fn is_finished(&self) -> bool {
        self.height == 0
    }

    /// Makes up to `budget` moves, and returns the number of tours that they complete.
    ///
    /// A frame leaves the stack with its last move, so a chain of forced moves is undone in one
    /// step, and the loop has no branch that depends on the position.
    pub fn advance(&mut self, budget: u32, observer: &mut impl Observer<B>) -> u32 {
        match self.crowded.any() {
            _ if self.is_finished() => 0,
            true => self.advance_by::<true>(budget, observer),
            false => self.advance_by::<false>(budget, observer),
        }
    }

    fn advance_by<const IS_CROWDED: bool>(
        &mut self,
        budget: u32,
        observer: &mut impl Observer<B>,
    ) -> u32 {
        let (mut height, mut found) = (self.height, 0_u32);
        let (stack, all) = (&mut self.stack[..B::SIZE], &self.neighbours[..B::SIZE]);
        // Nothing wraps: the height stays within the stack, and `found` within the budget.
        for _ in 0..budget {
            let Some(top) = height.checked_sub(1) else { break };
            let parent = &mut stack[top % B::SIZE];
            let (vertex, untried) = (parent.untried.first(), parent.untried.rest());
            let target = parent.untried ^ untried;
            parent.untried = untried;
            height = top.wrapping_add(untried.any().into());

            let neighbours = all[vertex];
            let (free, left) = (parent.free ^ target, parent.left.wrapping_sub(1));
            let ends = ends_after(parent.ends, parent.tight, target);
            let exits = parent.exits.less(neighbours);
            let [ones, twos, fours] = exits.0;
            let near = neighbours & free;
            let mut tight = near & self.watched & !(twos | fours);
            if IS_CROWDED {
                let doubtful = (tight & self.crowded).members();
                tight = tight ^ B::of(doubtful.filter(|&other| (all[other] & free).several()));
            }
            let view = View { free, ends, near, tight, cut_off: tight & !ones };
            let untried = view.moves();
            observer.land(vertex, left as usize, &view, untried);

            found = found.wrapping_add((left == 0).into());
            stack[height % B::SIZE] = Frame { untried, free, ends, tight, exits, left };
            height = height.wrapping_add(untried.any().into());
        }
        self.height = height;
        found
    }

    /// The number of solutions that continue `position`.
    pub(super) fn count(
        &mut self,
        position: Position<B>,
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
