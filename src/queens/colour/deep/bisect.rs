//! The bisecting join, for a colour whose pairs seldom fit.
//!
//! For any diagonal, the pairs of two lists that fit are in
//!
//! ```text
//! (longer list on it) x (shorter list off it)    or    (longer list off it) x (shorter list)
//! ```
//!
//! The lists are split so, by the busiest diagonals, until they are short enough for a [`Meeting`]. The
//! records are the longer list at first, so their first splits are a tree that the threads share.

use std::ops::Range;

use super::arena::Arena;
use super::board::{NO_DIAGONAL, bits};
use super::meeting::Meeting;
use super::tree::{Node, Tree, shares};
use crate::Result;
use crate::engine::Context;
use crate::simd::Simd;

/// About what a placement of the lanes takes, with its copies on the way down and the records beside it.
pub(super) const PLACEMENT_BYTES: u64 = 48;

/// Lists with no more pairs than this for each byte of a vector are not split.
const FEW_PAIRS: usize = 4000;

/// Shorter lists are split by the diagonals that were busiest in the lists that they came from.
const RANKED: usize = 8000;

/// One thread's buffers.
pub(super) struct Bisector<S: Simd> {
    simd: S,
    /// The lanes are its first list.
    pub arena: Arena,
    pub meeting: Meeting<S>,
}

impl<S: Simd> Bisector<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, arena: Arena::default(), meeting: Meeting::new(simd) }
    }

    /// Adds to `cells` the pairs that fit, of the lanes and of a tree with the places of its record sets.
    /// A pair's cell is the sum of its two places.
    pub fn join(
        &mut self,
        tree: (&Tree, &[u32]),
        cells: &mut [u16],
        context: &Context,
    ) -> Result<()> {
        let lanes = self.arena.close(0);
        self.meeting.hits.prepare(cells.len());
        if !tree.0.nodes.is_empty() {
            self.descend(tree, 0, (lanes, !(1 << NO_DIAGONAL)), cells, context)?;
        }
        self.meeting.hits.finish(cells);
        Ok(())
    }

    fn descend(
        &mut self,
        (tree, places): (&Tree, &[u32]),
        mut node: usize,
        (mut lanes, mut live): (Range<usize>, u64),
        cells: &mut [u16],
        context: &Context,
    ) -> Result<()> {
        let (simd, top) = (self.simd, self.arena.top);
        while !lanes.is_empty() {
            let (diagonal, rest) = match tree.nodes[node] {
                Node::Split { diagonal, rest } => (diagonal, rest),
                Node::Leaf(leaf) => {
                    let records = &tree.records[leaf.start..][..leaf.records as usize];
                    self.arena.extend(
                        records
                            .iter()
                            .map(|record| (record.diagonals, places[usize::from(record.cells)])),
                    );
                    let records = self.arena.close(top);
                    context.poll()?;
                    // The lanes are used up, which is right: this is the last node that they reach.
                    return self.bisect([lanes, records], live, &[], cells, context);
                }
            };
            let arena = &mut self.arena;
            let off = simd.run(
                #[inline(always)]
                || arena.select::<S, false>(simd, &mut lanes, diagonal.into()),
            );
            self.descend((tree, places), node + 1, (off, live & !(1 << diagonal)), cells, context)?;
            self.arena.top = top;
            if rest == 0 {
                break;
            }
            (node, live) = (rest as usize, live & !(1 << diagonal));
        }
        Ok(())
    }

    /// Only the diagonals `live` can still keep a pair apart. Short lists split by those of `order`.
    fn bisect(
        &mut self,
        [mut long, mut short]: [Range<usize>; 2],
        mut live: u64,
        order: &[u8],
        cells: &mut [u16],
        context: &Context,
    ) -> Result<()> {
        let (simd, top, mut known, mut next) = (self.simd, self.arena.top, [0; 64], 0);
        known[..order.len()].copy_from_slice(order);
        while !long.is_empty() && !short.is_empty() {
            if long.len() < short.len() {
                std::mem::swap(&mut long, &mut short);
            }
            if long.len() * short.len() <= FEW_PAIRS * S::BYTES || short.len() < 16 || live == 0 {
                self.meeting.meet(&self.arena, [long, short], live, cells);
                break;
            }
            if long.len() + short.len() >= RANKED || next == 0 && order.is_empty() {
                context.poll()?;
                (known, next) = (self.rank([&long, &short], live), 0);
            }
            let (arena, diagonal) = (&mut self.arena, usize::from(known[next]));
            (live, next) = (live ^ 1 << diagonal, next + 1);
            let on = simd.run(
                #[inline(always)]
                || arena.select::<S, true>(simd, &mut long, diagonal),
            );
            if !on.is_empty() {
                let off = simd.run(
                    #[inline(always)]
                    || arena.select::<S, false>(simd, &mut short, diagonal),
                );
                self.bisect(
                    [on, off],
                    live,
                    &known[next..][..live.count_ones() as usize],
                    cells,
                    context,
                )?;
            }
            self.arena.top = top;
        }
        Ok(())
    }

    /// The live diagonals, first those that most pairs share.
    fn rank(&self, lists: [&Range<usize>; 2], live: u64) -> [u8; 64] {
        let [first, second] =
            lists.map(|list| shares(list.len(), |at| self.arena.word(list.start + at)));
        let mut keys = [0; 64];
        for (key, bit) in keys.iter_mut().zip(bits(live)) {
            *key = (1 + (first[bit] * second[bit] * 1e6) as u32) << 8 | bit as u32;
        }
        keys.sort_unstable_by(|a, b| b.cmp(a));
        keys.map(|key| key as u8)
    }
}
