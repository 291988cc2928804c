//! The steps of a node: choosing an item, offering its options, and taking one.

use super::tables::{BLOCK, Sets, Slabs};
use crate::simd::{Simd, Word};

/// The item to branch on: the first with the fewest options, where none counts as one.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub item: usize,
    /// At least 1.
    pub branches: usize,
}

/// The options of one slab that are yet to be tried below the node with this `tag`.
#[derive(Clone, Copy, Default)]
struct Entry {
    bits: u64,
    slab: u32,
    tag: u32,
}

/// A stack of the options that are yet to be tried. It has no branch that is hard to foresee.
#[derive(Default)]
pub(super) struct Pending {
    entries: Vec<Entry>,
    length: usize,
}

impl Slabs {
    /// `None` if no item is `uncovered`. `counted` grows by the items that it counts.
    #[inline(always)]
    pub fn choose(
        &self,
        simd: impl Simd,
        live: &[Word],
        uncovered: &[u64],
        counted: &mut usize,
    ) -> Option<Choice> {
        let mut least = u64::MAX;
        for (word, &items) in uncovered.iter().enumerate() {
            if least >> 32 == 1 {
                break;
            } else if items != 0 {
                let blocks = self.blocks.get(64 / BLOCK * word..).unwrap_or_default();
                let own = simd.smallest_meet(live, blocks, [items; 2]);
                least = least.min(own | (word as u64) << 6);
                *counted = counted.wrapping_add(items.count_ones() as usize);
            }
        }
        let choice = Choice { item: least as u32 as usize, branches: (least >> 32) as usize };
        (least != u64::MAX).then_some(choice)
    }

    /// A word of the live options, without those that clash with an option of these `sets`.
    #[inline(always)]
    pub fn without(&self, word: Word, sets: Sets<'_>) -> Word {
        let words: &[u64] = bytemuck::cast_slice(&self.blocks[word.block as usize..]);
        let mut bits = word.bits;
        for &[a, b, c] in sets.plain {
            bits &= !(words[a as usize] | words[b as usize] | words[c as usize]);
        }
        for &[item, colour] in sets.coloured {
            bits &= !words[item as usize] | words[colour as usize];
        }
        Word { bits, ..word }
    }
}

impl Pending {
    /// The most memory of one entry.
    pub const BYTES: u64 = size_of::<Entry>() as u64;

    /// Adds the `live` options of an item, the first on top. Returns how many they are.
    #[inline(always)]
    pub fn offer(&mut self, slabs: &Slabs, live: &[Word], item: usize, tag: usize) -> u32 {
        let (mut length, mut options) = (self.length, 0_u32);
        if self.entries.len() < length.wrapping_add(live.len()) {
            self.entries.resize(length + live.len(), Entry::default());
        }
        for word in live.iter().rev() {
            let bits = word.bits & slabs.blocks[word.block as usize + item / BLOCK].0[item % BLOCK];
            self.entries[length] = Entry { bits, slab: word.number, tag: tag as u32 };
            length = length.wrapping_add(usize::from(bits != 0));
            options = options.wrapping_add(bits.count_ones());
        }
        self.length = length;
        options
    }

    /// Takes out the top option. Returns its place in [`Slabs::options`], and its tag.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, usize)> {
        let top = &mut self.entries[self.length.checked_sub(1)?];
        let Entry { bits, slab, tag } = *top;
        top.bits &= bits.wrapping_sub(1);
        self.length = self.length.wrapping_sub(usize::from(top.bits == 0));
        Some((64 * slab as usize + bits.trailing_zeros() as usize, tag as usize))
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }
}

/// Sets `after` to the items of `before`, less those of an option.
#[inline(always)]
pub(super) fn cover(before: &[u64], items: &[(usize, u64)], after: &mut [u64]) {
    match *before {
        // These are faster than a call that copies.
        [only] => after[0] = only,
        [low, high] => (after[0], after[1]) = (low, high),
        _ => after[..before.len()].copy_from_slice(before),
    }
    items.iter().for_each(|&(word, bits)| after[word] ^= bits);
}
