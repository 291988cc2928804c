//! The lists of the bisecting join, which come and go like a stack.

use std::ops::Range;

use crate::engine::fault;
use crate::simd::ints::{load, splat, store};
use crate::simd::{MAX_BYTES, Simd};

/// Ints that may be read or written behind a list's last.
const SLACK: usize = 8 * MAX_BYTES;

/// Lists of placements, one behind the other, in three arrays of ints:
///
/// ```text
///     rising diagonals    | list 0 .... | gap | list 1 .. | gap | free
///     falling diagonals   | list 0 .... | gap | list 1 .. | gap | free
///     part of the place   | list 0 .... | gap | list 1 .. | gap | free
///                                                               ^ top
/// ```
#[derive(Default)]
pub struct Lists {
    pub ints: [Vec<u32>; 3],
    pub top: usize,
}

impl Lists {
    pub fn word(&self, at: usize) -> u64 {
        u64::from(self.ints[0][at]) | u64::from(self.ints[1][at]) << 32
    }

    pub fn make_room(&mut self, length: usize) {
        if self.ints[0].len() < self.top + length + SLACK {
            for ints in &mut self.ints {
                // Doubling would reserve much that is never used.
                ints.reserve_exact(self.top + length + SLACK - ints.len() + ints.len() / 8);
                ints.resize(ints.capacity(), 0);
            }
        }
    }

    /// Adds placements, each with its place, to the last list.
    pub fn extend(&mut self, placements: impl ExactSizeIterator<Item = (u64, u32)>) {
        self.make_room(placements.len());
        let [rising, falling, places] = self.ints.each_mut().map(|ints| &mut ints[self.top..]);
        self.top += placements.len();
        let slots = rising.iter_mut().zip(falling).zip(places);
        for ((word, place), ((rising, falling), to_place)) in placements.zip(slots) {
            let word = if fault::strikes(word) { u64::MAX >> 1 } else { word };
            [*rising, *falling, *to_place] = [word as u32, (word >> 32) as u32, place];
        }
    }

    /// Ends the last list, which began at `start`.
    pub fn close(&mut self, start: usize) -> Range<usize> {
        let list = start..self.top;
        self.top += MAX_BYTES / 2;
        list
    }

    /// Copies the placements of `list` that are on `diagonal` to a new list, and leaves the others at
    /// the front of `list`. Without `IS_SPLIT` it copies those others, and leaves `list` as it is.
    #[inline(always)]
    pub fn select<S: Simd, const IS_SPLIT: bool>(
        &mut self,
        simd: S,
        list: &mut Range<usize>,
        diagonal: usize,
    ) -> Range<usize> {
        self.make_room(list.len());
        let width = S::BYTES / 4;
        let top = self.top;
        let length = list.len();
        let [rising, falling, places] = self.ints.each_mut().map(|ints| {
            let (old, new) = ints.split_at_mut(top);
            (&mut old[list.start..][..length + 2 * width], &mut new[..length + 2 * width])
        });
        let mut lists =
            if diagonal < 32 { [rising, falling, places] } else { [falling, rising, places] };
        let bit = splat(1 << (diagonal % 32));
        let [mut copied, mut left] = [0_usize; 2];
        let mut step = {
            #[inline(always)]
            |at: usize, inside: u32| {
                let off = simd.ints_without(load(&lists[0].0[at..]), bit) & inside;
                let taken = if IS_SPLIT { off ^ inside } else { off };
                for (old, new) in &mut lists {
                    let ints = load(&old[at..]);
                    store(simd.compress_ints(ints, taken), &mut new[copied.min(length)..]);
                    if IS_SPLIT {
                        store(simd.compress_ints(ints, off), &mut old[left.min(length)..]);
                    }
                }
                copied = copied.wrapping_add(taken.count_ones() as usize);
                left = left.wrapping_add(off.count_ones() as usize);
            }
        };
        for vector in 0..length / width {
            step(vector * width, (1 << width) - 1);
        }
        step(length / width * width, (1 << (length % width)) - 1);
        list.end = if IS_SPLIT { list.start + left } else { list.end };
        self.top += copied + 2 * width;
        top..top + copied
    }
}
