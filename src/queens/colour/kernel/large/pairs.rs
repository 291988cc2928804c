//! The end of the bisecting join: tests every pair of two short lists.
//!
//! ```text
//! for a few layers of one list, each with a placement for each bit of a vector:
//!     spared[diagonal] = the placements that are not on it
//!     for each placement of the other list:
//!         survivors = the AND of spared[diagonal] over its live diagonals
//!         queue the ints of the survivors that are not zero
//!     until the queue is empty: count the first bit of each int as a pair, and keep the ints with more
//! ```

use std::array::from_fn;
use std::ops::Range;

use bytemuck::Zeroable;

use super::hits::Hits;
use super::lists::Lists;
use crate::simd::ints::{each_lane, first_bit, load, store, transpose_bits};
use crate::simd::{MAX_BYTES, Simd, vectorised};

/// The layers that are sliced at once.
const PASS: usize = 4;

/// The placements that are tested before their pairs are collected.
const RUN: usize = 128;

/// The ints that may wait to be taken apart: those of a run, and fewer than as many from before.
const QUEUE: usize = 2 * RUN * PASS * MAX_BYTES / 4;

/// So many are worth taking apart.
const BATCH: usize = 256;

/// The placements that are tested against one slicing. Their places have 16 bits.
const WALK: usize = 1 << 16;

/// One thread's buffers. If a vector has w ints, placement `w * i + j` of a layer is bit i of int j.
///
/// ```text
///     a tag:    | walked placement: 16 bits | first of the layer + j: 16 bits |
///     a pair:   | walked placement: 16 bits | sliced placement: 16 bits       |
/// ```
pub struct Tester<S: Simd> {
    simd: S,
    /// For each diagonal and layer, the sliced placements that are not on it. The last has them all.
    spared: Box<[[S::Vector; PASS]; 65]>,
    /// The survivors of a run that are not zero, each with its placement in the run and its layer.
    found: Vec<(S::Vector, u32)>,
    /// Their ints that are not zero, the tag of each, and the pair of its first bit.
    queue: Box<[[u32; QUEUE + MAX_BYTES / 4]; 3]>,
    queued: usize,
    pub hits: Hits,
}

impl<S: Simd> Tester<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            spared: Box::new([[Zeroable::zeroed(); PASS]; 65]),
            found: vec![(Zeroable::zeroed(), 0); RUN * PASS + 1],
            queue: bytemuck::zeroed_box(),
            queued: 0,
            hits: Hits::default(),
        }
    }

    /// Adds 1 to the cell of each pair that shares none of the diagonals `live`.
    pub fn test_all(
        &mut self,
        lists: &Lists,
        [mut sliced, mut walked]: [Range<usize>; 2],
        live: u64,
        cells: &mut [u16],
    ) {
        let simd = self.simd;
        let layer = 8 * S::BYTES;
        // Slicing a layer costs about as much as testing forty placements against it.
        let cost = |sliced: &Range<usize>, walked: &Range<usize>| {
            sliced.len().div_ceil(layer) * (walked.len() + 40)
        };
        if cost(&sliced, &walked) > cost(&walked, &sliced) {
            std::mem::swap(&mut sliced, &mut walked);
        }
        for first in sliced.clone().step_by(PASS * layer) {
            let part = first..sliced.end.min(first + PASS * layer);
            vectorised!(simd, self.slice(lists, part.clone()));
            for from in walked.clone().step_by(RUN) {
                let run = from..walked.end.min(from + RUN);
                let before = (from - walked.start) % WALK;
                macro_rules! test {
                    ($layers:literal) => {
                        vectorised!(simd, self.test::<$layers>(lists, run.clone(), live))
                    };
                }
                let found = match part.len().div_ceil(layer) {
                    1 => test!(1),
                    2 => test!(2),
                    3 => test!(3),
                    _ => test!(4),
                };
                let is_last = run.end == walked.end || before + RUN == WALK;
                let places = [first, from - before].map(|start| &lists.ints[2][start..]);
                vectorised!(simd, {
                    self.collect(found, before as u32);
                    while self.queued > if is_last { 0 } else { BATCH } {
                        self.take_first_bits(places, cells);
                    }
                });
            }
        }
    }

    #[inline(always)]
    fn slice(&mut self, lists: &Lists, part: Range<usize>) {
        let simd = self.simd;
        let width = S::BYTES / 4;
        let places: S::Vector = load(&from_fn::<_, { MAX_BYTES / 4 }, _>(|int| int as u32));
        for (layer, first) in part.clone().step_by(32 * width).enumerate() {
            let last = ((part.end - first).min(32 * width) + width - 1) as u32;
            let absent = each_lane(places, places, |int: u32, _| {
                (u64::MAX << (last.wrapping_sub(int) / width as u32 % 64)) as u32
            });
            for (half, spared) in self.spared.chunks_exact_mut(32).enumerate() {
                let mut rows = [S::Vector::zeroed(); 32];
                let ints = &lists.ints[half][first..][..32 * width];
                for (row, ints) in rows.iter_mut().zip(ints.chunks_exact(width)) {
                    *row = load(ints);
                }
                transpose_bits(&mut rows);
                for (spared, on) in spared.iter_mut().zip(rows) {
                    spared[layer % PASS] = simd.nor(on, absent);
                }
            }
            self.spared[64][layer % PASS] = simd.nor(absent, absent);
        }
    }

    /// The inner loop. Keeps the survivors of each placement of `run`, and says how many vectors they are.
    #[inline(always)]
    fn test<const LAYERS: usize>(&mut self, lists: &Lists, run: Range<usize>, live: u64) -> usize {
        let simd = self.simd;
        let spared = &*self.spared;
        let found = &mut self.found[..=RUN * PASS];
        let halves = lists.ints[0][run.clone()].iter().zip(&lists.ints[1][run]);
        let words = halves.map(|(&low, &high)| (u64::from(low) | u64::from(high) << 32) & live);
        // The same number for all, so that the loop's end is predicted. A spent word gives row 64.
        let pairs = words.clone().fold(1, |most, word| word.count_ones().max(most)).div_ceil(2);
        let mut kept = 0_usize;
        for (mut rest, number) in words.zip(0_u32..RUN as u32) {
            let mut fit = [spared[64][0]; LAYERS];
            fit.copy_from_slice(&spared[64][..LAYERS]);
            for _ in 0..pairs {
                let first = &spared[rest.trailing_zeros() as usize];
                rest &= rest.wrapping_sub(1);
                let second = &spared[rest.trailing_zeros() as usize];
                rest &= rest.wrapping_sub(1);
                for (layer, fit) in fit.iter_mut().enumerate() {
                    *fit = simd.and(*fit, simd.and(first[layer], second[layer]));
                }
            }
            for (layer, fit) in fit.into_iter().enumerate() {
                found[kept % (RUN * PASS)] = (fit, number << 16 | (layer * 8 * S::BYTES) as u32);
                kept = kept.wrapping_add(simd.is_nonzero(fit).into());
            }
        }
        kept
    }

    /// Queues the ints of so many `found`, of a run that has so many placements `before` it.
    #[inline(always)]
    fn collect(&mut self, found: usize, before: u32) {
        let [ints, tags, _] = &mut *self.queue;
        let mut queued = self.queued;
        let places = from_fn::<_, { MAX_BYTES / 4 }, _>(|int| before << 16 | int as u32);
        let places: S::Vector = load(std::hint::black_box(&places));
        for &(fit, tag) in &self.found[..found] {
            let tag = each_lane(places, places, |int: u32, _| int.wrapping_add(tag));
            let (packed, kept) = self.simd.pack_ints(fit, tag);
            store(packed[0], &mut ints[queued % QUEUE..]);
            store(packed[1], &mut tags[queued % QUEUE..]);
            queued = queued.wrapping_add(kept);
        }
        self.queued = queued;
    }

    /// Counts the first pair of each queued int, for lists with these places, and keeps the others.
    #[inline(always)]
    fn take_first_bits(&mut self, [sliced, walked]: [&[u32]; 2], cells: &mut [u16]) {
        let width = S::BYTES / 4;
        let queued = self.queued;
        let mut again = 0_usize;
        let [ints, tags, pairs] = &mut *self.queue;
        store(S::Vector::zeroed(), &mut ints[queued..]);
        for at in (0..queued.div_ceil(width)).map(|vector| vector.wrapping_mul(width) % QUEUE) {
            let [int, tag]: [S::Vector; 2] = [load(&ints[at..]), load(&tags[at..])];
            let pair =
                each_lane(int, tag, |int: u32, tag| tag | (first_bit(int.to_le()) * width as u32));
            store(pair, &mut pairs[at..]);
            let rest = each_lane(int, int, |int: u32, _| int & int.wrapping_sub(1));
            let (packed, kept) = self.simd.pack_ints(rest, tag);
            store(packed[0], &mut ints[again % QUEUE..]);
            store(packed[1], &mut tags[again % QUEUE..]);
            again = again.wrapping_add(kept);
        }
        self.queued = again;
        let place =
            |&pair: &u32| sliced[pair as usize & 0xffff].wrapping_add(walked[pair as usize >> 16]);
        self.hits.add(pairs[..queued].iter().map(place), cells);
    }
}
