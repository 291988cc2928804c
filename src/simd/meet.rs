//! Finds which of some sets has the fewest members in common with another.

use std::hint::select_unpredictable;

use crate::bits::indices;

/// The same 64 members of eight sets.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [u64; 8]);

/// A word of a sparse set.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Word {
    pub bits: u64,
    /// Which of its words this is.
    pub number: u32,
    /// The first of the blocks that have these members of the other sets.
    pub block: u32,
}

/// [`super::Simd::smallest_meet`], one set at a time.
#[inline(always)]
pub(super) fn smallest(words: &[Word], blocks: &[Block], among: u64) -> u64 {
    let (others, mut least): (&[u64], _) = (bytemuck::cast_slice(blocks), u64::MAX);
    for set in indices(among) {
        let common = |word: &Word| others[8 * word.block as usize + set] & word.bits;
        // A set has fewer than 2^32 members.
        let size = words.iter().map(|word| common(word).count_ones()).fold(0, u32::wrapping_add);
        if size <= 1 {
            return 1 << 32 | set as u64;
        }
        let key = u64::from(size) << 32 | set as u64;
        least = select_unpredictable(key < least, key, least);
    }
    least
}
