//! The bisecting join, for a colour whose pairs seldom fit.
//!
//! ```text
//! bisect(long, short):
//!     while they have many pairs:
//!         take the diagonal that most pairs share
//!         bisect(those of long that are on it, those of short that are off it)
//!         long = those of long that are off it
//!     test every pair of long and short
//! ```
//!
//! The inner placements are the longer list at first, so their first splits are a tree that the threads share.

use std::ops::Range;

use super::geometry::NO_DIAGONAL;
use super::lists::Lists;
use super::pairs::Tester;
use super::tree::{Node, Record, Tree, shares};
use crate::Result;
use crate::bits::members;
use crate::engine::Context;
use crate::simd::{Simd, vectorised};

/// About what an outer placement takes, with its copies on the way down and the records beside it.
pub const PLACEMENT_BYTES: u64 = 48;

/// Lists with no more pairs than this for each byte of a vector are not split.
const FEW_PAIRS: usize = 4000;

/// Shorter lists are split by the diagonals that were busiest in the lists that they came from.
const RANKED: usize = 8000;

/// One thread's buffers.
pub struct Bisector<S: Simd> {
    simd: S,
    /// The outer placements are the first list.
    lists: Lists,
    tester: Tester<S>,
}

/// What stays the same throughout a join.
struct Target<'a> {
    tree: &'a Tree,
    /// For each inner set. A pair's count is at the sum of its two places.
    places: &'a [u32],
    matrix: &'a mut [u16],
    context: &'a Context,
}

impl<S: Simd> Bisector<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, lists: Lists::default(), tester: Tester::new(simd) }
    }

    /// Touches the memory for so many placements, and for a matrix of so many counts.
    pub fn warm(&mut self, placements: usize, counts: usize) {
        self.tester.hits.prepare(counts);
        self.lists.top = 0;
        self.lists.make_room(placements);
    }

    /// Takes the outer placements of a set that has this place.
    pub fn add(&mut self, is_first: bool, words: &[u64], place: u32) {
        if is_first {
            self.lists.top = 0;
        }
        self.lists.extend(words.iter().map(|&word| (word, place)));
    }

    /// Adds to `matrix` the pairs that fit, of those placements and a tree whose sets have these places.
    pub fn join(
        &mut self,
        tree: &Tree,
        places: &[u32],
        matrix: &mut [u16],
        context: &Context,
    ) -> Result<()> {
        let outer = self.lists.close(0);
        self.tester.hits.prepare(matrix.len());
        if !tree.nodes.is_empty() {
            let mut target = Target { tree, places, matrix, context };
            self.descend(0, outer, !(1 << NO_DIAGONAL), &mut target)?;
        }
        self.tester.hits.finish(matrix);
        Ok(())
    }

    /// Only the diagonals `live` can still keep a pair apart.
    fn descend(
        &mut self,
        mut node: usize,
        mut outer: Range<usize>,
        mut live: u64,
        target: &mut Target,
    ) -> Result<()> {
        let top = self.lists.top;
        while !outer.is_empty() {
            let (diagonal, rest) = match target.tree.nodes[node] {
                Node::Split { diagonal, rest } => (diagonal, rest),
                Node::Leaf(leaf) => {
                    let records = &target.tree.records[leaf.start..][..leaf.records as usize];
                    let places = target.places;
                    let placed = |&Record { diagonals, set }| (diagonals, places[usize::from(set)]);
                    self.lists.extend(records.iter().map(placed));
                    let inner = self.lists.close(top);
                    target.context.poll()?;
                    // The outer list is used up, which is right: this is the last node that it reaches.
                    return self.bisect([outer, inner], live, &[], target);
                }
            };
            live &= !(1 << diagonal);
            let off = self.select::<false>(&mut outer, diagonal.into());
            self.descend(node + 1, off, live, target)?;
            self.lists.top = top;
            if rest == 0 {
                break;
            }
            node = rest as usize;
        }
        Ok(())
    }

    /// Short lists split by the diagonals of `order`.
    fn bisect(
        &mut self,
        [mut long, mut short]: [Range<usize>; 2],
        mut live: u64,
        order: &[u8],
        target: &mut Target,
    ) -> Result<()> {
        let top = self.lists.top;
        let mut ranked = [0; 64];
        let mut next = 0;
        ranked[..order.len()].copy_from_slice(order);
        while !long.is_empty() && !short.is_empty() {
            if long.len() < short.len() {
                std::mem::swap(&mut long, &mut short);
            }
            if long.len() * short.len() <= FEW_PAIRS * S::BYTES || short.len() < 16 || live == 0 {
                self.tester.test_all(&self.lists, [long, short], live, target.matrix);
                break;
            }
            if long.len() + short.len() >= RANKED || next == 0 && order.is_empty() {
                target.context.poll()?;
                ranked = self.rank([&long, &short], live);
                next = 0;
            }
            let diagonal = usize::from(ranked[next]);
            live ^= 1 << diagonal;
            next += 1;
            let on = self.select::<true>(&mut long, diagonal);
            if !on.is_empty() {
                let off = self.select::<false>(&mut short, diagonal);
                let order = &ranked[next..][..live.count_ones() as usize];
                self.bisect([on, off], live, order, target)?;
            }
            self.lists.top = top;
        }
        Ok(())
    }

    fn select<const IS_SPLIT: bool>(
        &mut self,
        list: &mut Range<usize>,
        diagonal: usize,
    ) -> Range<usize> {
        let simd = self.simd;
        vectorised!(simd, self.lists.select::<S, IS_SPLIT>(simd, list, diagonal))
    }

    /// The live diagonals, first those that most pairs share.
    fn rank(&self, lists: [&Range<usize>; 2], live: u64) -> [u8; 64] {
        let [first, second] =
            lists.map(|list| shares(list.len(), |at| self.lists.word(list.start + at)));
        let mut keys = [0; 64];
        for (key, bit) in keys.iter_mut().zip(members(live)) {
            *key = (1 + (first[bit as usize] * second[bit as usize] * 1e6) as u32) << 8 | bit;
        }
        keys.sort_unstable();
        keys.reverse();
        keys.map(|key| key as u8)
    }
}
