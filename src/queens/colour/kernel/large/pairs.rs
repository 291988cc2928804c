//! The end of the bisecting join: tests every pair of two short lists.
//!
//! ```text
//! for a few layers of one list, each with a placement for each bit of a vector:
//!     spared[diagonal] = the placements that are not on it
//!     for each placement of the other list:
//!         survivors = the AND of spared[diagonal] over its live diagonals
//!         queue the ints of the survivors that are not zero
//!     until the queue is empty: count the first bit of each int as a hit, and keep the ints with more
//! ```

use std::array::from_fn;
use std::ops::Range;

use bytemuck::Zeroable;

use super::hits::{Hits, SLACK};
use super::lists::Lists;
use crate::bits::indices;
use crate::simd::ints::{each_lane, first_bit, load, splat, store, transpose_bits};
use crate::simd::{MAX_BYTES, Simd, vectorised};

/// The layers that are sliced at once.
const PASS: usize = 4;

/// The placements that are tested before their hits are collected.
const RUN: usize = 64;

/// The ints that may wait to be taken apart: those of a run, and fewer than as many from before.
const QUEUE: usize = 2 * RUN * PASS * MAX_BYTES / 4;

/// So many are worth taking apart.
const BATCH: usize = 256;

/// The most placements that are sliced at once.
const SLICED: usize = PASS * 8 * MAX_BYTES;

/// One thread's buffers. If a vector has w ints, placement `w * i + j` of a layer is bit i of int j.
///
/// ```text
///     a tag:    | set of the walked placement: 16 bits | first of the layer + j: 16 bits |
/// ```
pub struct Tester<'a, S: Simd> {
    simd: S,
    /// For each diagonal and layer, the sliced placements that are not on it. The last has them all.
    spared: Box<[[S::Vector; PASS]; 65]>,
    /// What each sliced placement adds to the place of a hit.
    places: Box<[u32; SLICED]>,
    /// For each placement of a run and each layer.
    survivors: Box<[[S::Vector; PASS]; RUN]>,
    /// For each placement of the run, a bit for each layer that has a survivor.
    found: [u8; RUN],
    /// The ints of those that are not zero, the tag of each, and the place of its first bit.
    queue: Box<[[u32; QUEUE + SLACK]; 3]>,
    queued: usize,
    /// What the number of an outer set is multiplied by in a place, and that of an inner one.
    strides: [u32; 2],
    hits: Hits<'a>,
}

impl<'a, S: Simd> Tester<'a, S> {
    /// For a table with lines of this `width`.
    pub fn new(simd: S, hits: Hits<'a>, width: usize) -> Self {
        Self {
            simd,
            spared: Box::new([[Zeroable::zeroed(); PASS]; 65]),
            places: bytemuck::zeroed_box(),
            survivors: Box::new([[Zeroable::zeroed(); PASS]; RUN]),
            found: [0; RUN],
            queue: bytemuck::zeroed_box(),
            queued: 0,
            strides: [u32::try_from(width).expect("a plan's pieces are smaller"), 1],
            hits,
        }
    }

    /// Adds 1 to the cell of each outer and inner placement that share none of the diagonals `live`.
    pub fn test_all(&mut self, lists: &Lists, sides: [Range<usize>; 2], live: u64) {
        let simd = self.simd;
        let layer = 8 * S::BYTES;
        // Slicing a layer costs about as much as testing forty placements against it.
        let cost = |side: usize| sides[side].len().div_ceil(layer) * (sides[1 - side].len() + 40);
        // Hits are cheaper if the outer placements are the walked ones.
        let side = usize::from(2 * cost(1) < 3 * cost(0));
        let [sliced, walked] = [&sides[side], &sides[1 - side]];
        let strides = [self.strides[side], self.strides[1 - side]];
        for first in sliced.clone().step_by(PASS * layer) {
            let part = first..sliced.end.min(first + PASS * layer);
            vectorised!(simd, self.slice(lists, part.clone(), strides[0]));
            for from in walked.clone().step_by(RUN) {
                let run = from..walked.end.min(from + RUN);
                macro_rules! test {
                    ($layers:literal) => {
                        vectorised!(simd, self.test::<$layers>(lists, run.clone(), live))
                    };
                }
                match part.len().div_ceil(layer) {
                    1 => test!(1),
                    2 => test!(2),
                    3 => test!(3),
                    _ => test!(4),
                }
                vectorised!(simd, self.collect(&lists.ints[1][run.clone()]));
                while self.queued > if run.end == walked.end { 0 } else { BATCH } {
                    let hits = vectorised!(simd, self.take_first_bits(strides[1]));
                    vectorised!(simd, self.hits.add(simd, &self.queue[2], hits));
                }
            }
        }
    }

    #[inline(always)]
    fn slice(&mut self, lists: &Lists, part: Range<usize>, stride: u32) {
        let simd = self.simd;
        for (place, high) in self.places.iter_mut().zip(&lists.ints[1][part.clone()]) {
            *place = (high >> 16).wrapping_mul(stride);
        }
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

    /// The inner loop. Keeps the survivors of each placement of `run`, and notes those that are not zero.
    #[inline(always)]
    fn test<const LAYERS: usize>(&mut self, lists: &Lists, run: Range<usize>, live: u64) {
        let simd = self.simd;
        let spared = &*self.spared;
        let halves = lists.ints[0][run.clone()].iter().zip(&lists.ints[1][run]);
        let words = halves.map(|(&low, &high)| (u64::from(low) | u64::from(high) << 32) & live);
        // The same number for all, so that the loop's end is predicted. A spent word gives row 64.
        let pairs = words.clone().fold(1, |most, word| word.count_ones().max(most)).div_ceil(2);
        self.found = [0; RUN];
        for ((mut rest, survivors), found) in words.zip(&mut *self.survivors).zip(&mut self.found) {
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
            let mut layers = 0;
            for (layer, fit) in fit.into_iter().enumerate() {
                survivors[layer] = fit;
                layers |= u8::from(simd.is_nonzero(fit)) << layer;
            }
            *found = layers;
        }
    }

    /// Queues the ints of the survivors, for a run whose placements have these `high` halves.
    #[inline(always)]
    fn collect(&mut self, high: &[u32]) {
        let mut vectors = [0_u16; RUN * PASS];
        let mut count = 0_usize;
        // Two words of nibbles make one, which has a bit for each layer of sixteen placements.
        for (number, sixteen) in self.found.as_chunks::<16>().0.iter().enumerate() {
            let [first, second]: [u64; 2] = bytemuck::cast(*sixteen);
            for bit in indices(u64::from_le(first) | u64::from_le(second) << PASS) {
                let placement = 16 * number + bit / 8 + 8 * (bit / PASS % 2);
                vectors[count % (RUN * PASS)] = (placement * PASS + bit % PASS) as u16;
                count = count.wrapping_add(1);
            }
        }
        let [ints, tags, _] = &mut *self.queue;
        let mut queued = self.queued;
        let places = from_fn::<_, { MAX_BYTES / 4 }, _>(|int| int as u32);
        let places: S::Vector = load(&places);
        let survivors = self.survivors.as_flattened();
        for &vector in &vectors[..count] {
            let vector = usize::from(vector) % (RUN * PASS);
            let tag = high[vector / PASS] >> 16 << 16 | (vector % PASS * 8 * S::BYTES) as u32;
            let ([packed, places], kept) = self.simd.pack_ints(survivors[vector], places);
            store(packed, &mut ints[queued % QUEUE..]);
            let tagged = each_lane(places, splat(tag), |int: u32, tag| int | tag);
            store(tagged, &mut tags[queued % QUEUE..]);
            queued = queued.wrapping_add(kept);
        }
        self.queued = queued;
    }

    /// Finds the place of the first hit of each queued int, whose walked sets have this `stride`, and keeps
    /// the ints that have more. Says how many places those are.
    #[inline(always)]
    fn take_first_bits(&mut self, stride: u32) -> usize {
        let width = S::BYTES / 4;
        let queued = self.queued;
        let mut again = 0_usize;
        let [ints, tags, hits] = &mut *self.queue;
        ints[queued..][..width].fill(0);
        for at in (0..queued.min(QUEUE)).step_by(width) {
            let [int, tag]: [S::Vector; 2] = [load(&ints[at..]), load(&tags[at..])];
            let place = each_lane(int, tag, |int: u32, tag| {
                let sliced = tag | (first_bit(int.to_le()) * width as u32);
                sliced % SLICED as u32
            });
            let place = each_lane(place, place, |at: u32, _| self.places[at as usize % SLICED]);
            let place = each_lane(place, tag, |place: u32, tag| {
                (tag >> 16).wrapping_mul(stride).wrapping_add(place)
            });
            store(place, &mut hits[at..]);
            let rest = each_lane(int, int, |int: u32, _| int & int.wrapping_sub(1));
            let (packed, kept) = self.simd.pack_ints(rest, tag);
            store(packed[0], &mut ints[again % QUEUE..]);
            store(packed[1], &mut tags[again % QUEUE..]);
            again = again.wrapping_add(kept);
        }
        std::mem::replace(&mut self.queued, again)
    }
}
