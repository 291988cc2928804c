//! The lists of the bisecting join, which come and go like a stack.

use std::ops::Range;

use super::geometry::OTHERS;
use crate::engine::fault;
use crate::simd::ints::{load, splat, store};
use crate::simd::{MAX_BYTES, Simd};

/// Ints that may be read or written behind a list's last.
const SLACK: usize = 8 * MAX_BYTES;

/// The ints between two lists: the widest vector.
const GAP: usize = MAX_BYTES / 4;

/// Lists of [sorted](super::sorted::Sorted) placements, one behind the other, as the halves of their words:
///
/// ```text
///     the 32 busier diagonals    | list 0 .... | gap | list 1 .. | gap | free
///     the set, and the others    | list 0 .... | gap | list 1 .. | gap | free
///                                                                      ^ top
/// ```
#[derive(Default)]
pub struct Lists {
    pub ints: [Vec<u32>; 2],
    pub top: usize,
}

impl Lists {
    #[inline(always)]
    fn make_room(&mut self, length: usize) {
        if self.ints[0].len() < self.top + length + SLACK {
            self.grow(self.top + length + SLACK);
        }
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        for ints in &mut self.ints {
            // Doubling would reserve much that is never used.
            ints.reserve_exact(length - ints.len() + ints.len() / 8);
            ints.resize(ints.capacity(), 0);
        }
    }

    /// Makes a list of the placements of some stretches.
    #[inline(always)]
    pub fn push(&mut self, stretches: &[&[u64]]) -> Range<usize> {
        let start = self.top;
        self.make_room(stretches.iter().map(|words| words.len()).sum());
        for words in stretches {
            let [low, high] = self.ints.each_mut().map(|ints| &mut ints[self.top..][..words.len()]);
            for ((&word, low), high) in words.iter().zip(low).zip(high) {
                let word = if fault::strikes(word) { word | OTHERS } else { word };
                [*low, *high] = [word as u32, (word >> 32) as u32];
            }
            self.top += words.len();
        }
        self.top += GAP;
        start..self.top - GAP
    }

    /// Copies the placements of `list` that are on one of the busier diagonals to a new list, and leaves the
    /// others at the front of `list`. Without `IS_SPLIT` it copies those others, and leaves `list` as it is.
    #[inline(always)]
    pub fn select<S: Simd, const IS_SPLIT: bool>(
        &mut self,
        simd: S,
        list: &mut Range<usize>,
        diagonal: u8,
    ) -> Range<usize> {
        self.make_room(list.len());
        let width = S::BYTES / 4;
        let top = self.top;
        let length = list.len();
        let mut lists = self.ints.each_mut().map(|ints| {
            let (old, new) = ints.split_at_mut(top);
            (&mut old[list.start..][..length + width], &mut new[..length + width])
        });
        let bit = splat(1 << diagonal);
        let [mut copied, mut left] = [0_usize; 2];
        let mut step = {
            #[inline(always)]
            |first: usize, inside: u32| {
                let ints: [S::Vector; 2] = [load(&lists[0].0[first..]), load(&lists[1].0[first..])];
                let off = simd.ints_without(ints[0], bit) & inside;
                let taken = if IS_SPLIT { off ^ inside } else { off };
                for ((old, new), ints) in lists.iter_mut().zip(ints) {
                    store(simd.compress_ints(ints, taken), &mut new[copied.min(length)..]);
                    if IS_SPLIT {
                        store(simd.compress_ints(ints, off), &mut old[left.min(length)..]);
                    }
                }
                copied = copied.wrapping_add(taken.count_ones() as usize);
                left = left.wrapping_add(off.count_ones() as usize);
            }
        };
        for number in 0..length / width {
            step(number * width, (1 << width) - 1);
        }
        step(length / width * width, (1 << (length % width)) - 1);
        list.end = if IS_SPLIT { list.start + left } else { list.end };
        self.top += copied + GAP;
        top..top + copied
    }
}
