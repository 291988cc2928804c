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
//! Each split saves about a fifth of the pairs, so the longer the lists are, the less a cell costs.

use std::ops::Range;

use super::geometry::shares;
use super::hits::Hits;
use super::lists::Lists;
use super::pairs::Tester;
use crate::Result;
use crate::bits::members;
use crate::engine::Context;
use crate::simd::{Simd, vectorised};

/// The most placements of each quarter that a thread takes at once.
pub const LONGEST_LIST: usize = 1 << 19;

/// Lists with no more pairs than this for each byte of a vector are not split.
const FEW_PAIRS: usize = 8000;

/// Shorter lists are split by the diagonals that were busiest in the lists that they came from.
const RANKED: usize = 8000;

/// About the bytes of a [`Bisector`] for a join of so many placements, with their copies on the way down.
pub fn bytes(placements: usize) -> usize {
    (1 << 20) + 24 * placements.min(2 * LONGEST_LIST)
}

/// One thread's buffers.
pub struct Bisector<'a, S: Simd> {
    simd: S,
    lists: Lists,
    tester: Tester<'a, S>,
    /// The diagonals outside the key.
    others: u64,
}

impl<'a, S: Simd> Bisector<'a, S> {
    /// For a table with lines of this `width`, and so many diagonals outside the key.
    pub fn new(simd: S, hits: Hits<'a>, width: usize, others: u32) -> Self {
        let tester = Tester::new(simd, hits, width);
        Self { simd, lists: Lists::default(), tester, others: (1 << others) - 1 }
    }

    /// Counts the pairs that fit, of these outer and inner placements.
    pub fn join(&mut self, sides: [&[&[u64]]; 2], context: &Context) -> Result<()> {
        self.lists.top = 0;
        let lists = sides.map(|stretches| vectorised!(self.simd, self.lists.push(stretches)));
        self.bisect(lists, self.others, &[], context)
    }

    /// Only the diagonals `live` can still keep a pair apart. Short lists split by those of `order`.
    fn bisect(
        &mut self,
        mut lists: [Range<usize>; 2],
        mut live: u64,
        order: &[u8],
        context: &Context,
    ) -> Result<()> {
        let top = self.lists.top;
        let mut ranked = [0; 32];
        let mut next = 0;
        ranked[..order.len()].copy_from_slice(order);
        while lists.iter().all(|list| !list.is_empty()) {
            let lengths = lists.each_ref().map(Range::len);
            let long = usize::from(lengths[1] > lengths[0]);
            let is_few = lengths[0] * lengths[1] <= FEW_PAIRS * S::BYTES || lengths[1 - long] < 16;
            // Only the busier diagonals, in the first int, are worth a split.
            if is_few || live as u32 == 0 {
                self.tester.test_all(&self.lists, lists, live);
                break;
            }
            if lengths[0] + lengths[1] >= RANKED || next == 0 && order.is_empty() {
                context.poll()?;
                ranked = vectorised!(self.simd, self.rank(&lists, live as u32));
                next = 0;
            }
            let diagonal = ranked[next];
            live ^= 1 << diagonal;
            next += 1;
            let mut parts = lists.clone();
            parts[long] = self.select::<true>(&mut lists[long], diagonal);
            if !parts[long].is_empty() {
                parts[1 - long] = self.select::<false>(&mut lists[1 - long], diagonal);
                let order = &ranked[next..][..(live as u32).count_ones() as usize];
                self.bisect(parts, live, order, context)?;
            }
            self.lists.top = top;
        }
        Ok(())
    }

    fn select<const IS_SPLIT: bool>(
        &mut self,
        list: &mut Range<usize>,
        diagonal: u8,
    ) -> Range<usize> {
        let simd = self.simd;
        vectorised!(simd, self.lists.select::<S, IS_SPLIT>(simd, list, diagonal))
    }

    /// The live diagonals, first those that most pairs share.
    #[inline(always)]
    fn rank(&self, lists: &[Range<usize>; 2], live: u32) -> [u8; 32] {
        let ints = &self.lists.ints[0];
        let first = shares(lists[0].len(), |at| ints[lists[0].start + at].into());
        let second = shares(lists[1].len(), |at| ints[lists[1].start + at].into());
        let mut keys = [0; 32];
        for (key, bit) in keys.iter_mut().zip(members(live)) {
            *key = (1 + (first[bit as usize] * second[bit as usize] * 1e6) as u32) << 8 | bit;
        }
        keys.sort_unstable();
        keys.reverse();
        keys.map(|key| key as u8)
    }
}
