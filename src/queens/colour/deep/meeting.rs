//! The end of the bisecting join: one short list is bit-sliced, and the other is tested against it.
//!
//! Each pair that fits adds 1 to its cell, which stops at 65,535.

use std::ops::Range;

use bytemuck::Zeroable;

use super::arena::Arena;
use super::board::transpose_bits;
use crate::simd::ints::{each_int, load, store};
use crate::simd::{MAX_BYTES, Simd, prefetch};

/// The layers that are sliced at once.
const PASS: usize = 4;

/// The placements that are tested before their pairs are collected.
const RUN: usize = 128;

/// Pairs that wait for their cells, which are seldom in a cache.
const PENDING: usize = 256;

/// One thread's buffers.
pub(super) struct Meeting<S: Simd> {
    simd: S,
    /// For each diagonal and layer, the sliced placements that are not on it. The last has them all.
    spared: Box<[[S::Vector; PASS]; 65]>,
    /// The survivors of a run that are not zero, each with its placement in the run and its layer.
    found: Vec<(S::Vector, u32)>,
    /// Their ints that are not zero, and where each was.
    ints: [Vec<u32>; 2],
    pending: Vec<u32>,
}

impl<S: Simd> Meeting<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            spared: Box::new([[Zeroable::zeroed(); PASS]; 65]),
            found: vec![(Zeroable::zeroed(), 0); RUN * PASS + 1],
            ints: [(); 2].map(|()| vec![0; (RUN * PASS + 1) * S::BYTES / 4]),
            pending: Vec::new(),
        }
    }

    /// Tests every pair of two short lists.
    pub fn meet(
        &mut self,
        arena: &Arena,
        [mut sliced, mut walked]: [Range<usize>; 2],
        live: u64,
        cells: &mut [u16],
    ) {
        let (simd, layer) = (self.simd, 8 * S::BYTES);
        // Slicing a layer costs about as much as testing forty placements against it.
        let cost = |sliced: &Range<usize>, walked: &Range<usize>| {
            sliced.len().div_ceil(layer) * (walked.len() + 40)
        };
        if cost(&sliced, &walked) > cost(&walked, &sliced) {
            std::mem::swap(&mut sliced, &mut walked);
        }
        for first in sliced.clone().step_by(PASS * layer) {
            let part = first..sliced.end.min(first + PASS * layer);
            simd.run(
                #[inline(always)]
                || self.slice(arena, part.clone()),
            );
            for from in walked.clone().step_by(RUN) {
                let run = from..walked.end.min(from + RUN);
                let found = match part.len().div_ceil(layer) {
                    1 => simd.run(
                        #[inline(always)]
                        || self.test::<1>(arena, run, live),
                    ),
                    2 => simd.run(
                        #[inline(always)]
                        || self.test::<2>(arena, run, live),
                    ),
                    3 => simd.run(
                        #[inline(always)]
                        || self.test::<3>(arena, run, live),
                    ),
                    _ => simd.run(
                        #[inline(always)]
                        || self.test::<4>(arena, run, live),
                    ),
                };
                simd.run(
                    #[inline(always)]
                    || self.collect(arena, found, [first, from], cells),
                );
            }
        }
    }

    /// Placement `w * i + j` of a layer becomes bit i of int j, where a vector has w ints.
    #[inline(always)]
    fn slice(&mut self, arena: &Arena, part: Range<usize>) {
        let (simd, width) = (self.simd, S::BYTES / 4);
        let places: S::Vector =
            load(&std::array::from_fn::<_, { MAX_BYTES / 4 }, _>(|int| int as u32));
        for (layer, first) in part.clone().step_by(32 * width).enumerate() {
            let last = ((part.end - first).min(32 * width) + width - 1) as u32;
            let absent = each_int(places, places, |int, _| {
                (u64::MAX << (last.wrapping_sub(int) / width as u32 % 64)) as u32
            });
            for (half, spared) in self.spared.chunks_exact_mut(32).enumerate() {
                let mut rows = [S::Vector::zeroed(); 32];
                for (row, ints) in
                    rows.iter_mut().zip(arena.ints[half][first..][..32 * width].chunks_exact(width))
                {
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
    fn test<const LAYERS: usize>(&mut self, arena: &Arena, run: Range<usize>, live: u64) -> usize {
        let (simd, spared, found) = (self.simd, &*self.spared, &mut self.found[..=RUN * PASS]);
        let halves = arena.ints[0][run.clone()].iter().zip(&arena.ints[1][run]);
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

    /// Notes the cell of each pair among so many `found`, of lists that begin at these places.
    #[inline(always)]
    fn collect(
        &mut self,
        arena: &Arena,
        found: usize,
        [sliced, walked]: [usize; 2],
        cells: &mut [u16],
    ) {
        let (simd, width) = (self.simd, S::BYTES / 4);
        let [ints, tags] = self.ints.each_mut().map(Vec::as_mut_slice);
        let places: S::Vector =
            load(std::hint::black_box(&std::array::from_fn::<_, { MAX_BYTES / 4 }, _>(|int| {
                int as u32
            })));
        let mut queued = 0;
        for &(fit, tag) in &self.found[..found] {
            let (packed, kept) = simd.pack_ints(fit, each_int(places, places, |int, _| int | tag));
            store(packed[0], &mut ints[queued..]);
            store(packed[1], &mut tags[queued..]);
            queued += kept;
        }
        let (sliced, walked) = (&arena.ints[2][sliced..], &arena.ints[2][walked..]);
        while queued > 0 {
            let (before, mut again) = (self.pending.len(), 0_usize);
            self.pending.resize(before + queued, 0);
            for (at, cell) in self.pending[before..].iter_mut().enumerate() {
                let (int, tag) = (ints[at], tags[at]);
                let position = (tag as usize & 0xffff) | (int.trailing_zeros() as usize * width);
                *cell = sliced[position].wrapping_add(walked[tag as usize >> 16]);
                prefetch(&cells[*cell as usize..][..1]);
                (ints[again], tags[again]) = (int & int.wrapping_sub(1), tag);
                again = again.wrapping_add(usize::from(int & int.wrapping_sub(1) != 0));
            }
            queued = again;
        }
        if self.pending.len() >= PENDING {
            self.add_pending(cells);
        }
    }

    /// Counts the pairs that have waited.
    #[inline(always)]
    pub fn add_pending(&mut self, cells: &mut [u16]) {
        for cell in self.pending.drain(..) {
            cells[cell as usize] = cells[cell as usize].saturating_add(1);
        }
    }
}
