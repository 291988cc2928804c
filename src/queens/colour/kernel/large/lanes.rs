//! The outer placements of a tree join: one list for each byte of a vector, which is its *lane*.
//!
//! ```text
//! filter: copy all lists at once, without the placements on a diagonal; find where each now starts
//! slice:  gather eight placements for each byte; transpose the bytes, and then the bits of each
//! ```

use bytemuck::{Zeroable, cast_slice, pod_read_unaligned};

use super::geometry::NO_DIAGONAL;
use super::packing::Slots;
use crate::engine::fault;
use crate::simd::ints::{load, splat, store, transpose_bits};
use crate::simd::{MAX_BYTES, Simd, transpose};

/// Ints that may be read or written behind a list's last.
const SLACK: usize = MAX_BYTES / 4 + 8;

/// The lists of all lanes, end to end, as the two halves of their words:
///
/// ```text
///     rising diagonals    | lane 0 .... | lane 1 .. | ... | lane 63 | slack |
///     falling diagonals   | lane 0 .... | lane 1 .. | ... | lane 63 | slack |
///                         ^ starts[0]   ^ starts[1]                 ^ starts[64]
/// ```
#[derive(Clone)]
pub struct Lanes {
    halves: [Vec<u32>; 2],
    pub starts: [u32; MAX_BYTES + 1],
}

impl Default for Lanes {
    fn default() -> Self {
        Self { halves: Default::default(), starts: [0; MAX_BYTES + 1] }
    }
}

impl Lanes {
    /// Makes `words` the list of a lane. Lanes are set in order, and those behind it are empty.
    pub fn set(&mut self, lane: usize, words: &[u64]) {
        for (half, ints) in self.halves.iter_mut().enumerate() {
            ints.truncate(self.starts[lane] as usize);
            let kept = words.iter().filter(|&&word| !fault::strikes(word));
            ints.extend(kept.map(|word| (word >> (32 * half)) as u32));
        }
        let end = self.halves[0].len();
        self.starts[lane + 1..].fill(end as u32);
        self.halves.iter_mut().for_each(|ints| ints.resize(end + SLACK, 0));
    }

    /// Copies the placements that are not on `diagonal`. `marks` is a buffer.
    #[inline(always)]
    pub fn filter<S: Simd>(
        &self,
        simd: S,
        diagonal: u8,
        out: &mut Self,
        marks: &mut Vec<[u32; 2]>,
    ) {
        let width = S::BYTES / 4;
        let total = self.starts[S::BYTES] as usize;
        let steps = total / width + 1;
        let room = total + SLACK;
        if out.halves[0].len() < room || marks.len() < steps {
            out.halves.iter_mut().for_each(|ints| ints.resize(room.max(ints.len()), 0));
            marks.resize(steps.max(marks.len()), [0; 2]);
        }
        let [rising, falling] = &self.halves;
        let [tested, other] = if diagonal < 32 { [rising, falling] } else { [falling, rising] };
        let [rising, falling] = &mut out.halves;
        let [rising, falling] = [&mut rising[..room], &mut falling[..room]];
        let [to_tested, to_other] =
            if diagonal < 32 { [rising, falling] } else { [falling, rising] };
        let bit = splat(1 << (diagonal % 32));
        let mut kept = 0_usize;
        let ints = tested.chunks_exact(width).zip(other.chunks_exact(width));
        for (mark, (tested, other)) in marks[..steps].iter_mut().zip(ints) {
            let [tested, other] = [load(tested), load(other)];
            let keep = simd.ints_without(tested, bit);
            // No more are kept than were read.
            let at = kept.min(total);
            store(simd.compress_ints(tested, keep), &mut to_tested[at..]);
            store(simd.compress_ints(other, keep), &mut to_other[at..]);
            *mark = [kept as u32, keep];
            kept = kept.wrapping_add(keep.count_ones() as usize);
        }
        for (to, &start) in out.starts[..=S::BYTES].iter_mut().zip(&self.starts) {
            let [before, keep] = marks[start as usize / width];
            let earlier = (1_u32 << (start as usize % width)).wrapping_sub(1);
            *to = before.wrapping_add((keep & earlier).count_ones());
        }
    }

    /// Bit-slices one *layer* of some slots: byte i of a vector holds at most eight placements of slot i.
    /// `spared` gets, for each diagonal, those that exist and are not on it. Diagonals fill `bytes` of
    /// each half of a word.
    #[inline(always)]
    pub fn slice<S: Simd>(
        &self,
        simd: S,
        slots: &Slots,
        layer: usize,
        bytes: usize,
        spared: &mut [S::Vector; 64],
    ) {
        let mut firsts = [0; MAX_BYTES];
        let mut absent = [0; MAX_BYTES];
        for lane in 0..S::BYTES {
            firsts[lane] = slots.firsts[lane].wrapping_add(8 * layer as u32);
            absent[lane] = (u32::MAX << slots.ends[lane].saturating_sub(firsts[lane]).min(8)) as u8;
        }
        let absent = pod_read_unaligned(&absent[..S::BYTES]);
        for (half, ints) in self.halves.iter().enumerate() {
            let last = ints.len() - 8;
            let mut eights = [[S::Vector::zeroed(); 16]; 2];
            let eight = {
                #[inline(always)]
                |lane: usize| -> &[[u8; 16]] {
                    cast_slice(&ints[(firsts[lane] as usize).min(last)..][..8])
                }
            };
            for lane in 0..16 {
                for (four, rows) in eights.iter_mut().enumerate() {
                    rows[lane] = simd.gather(
                        #[inline(always)]
                        |segment| eight(16 * segment + lane)[four],
                    );
                }
            }
            // Row 4p + b then holds byte b of placement p, of every lane.
            let turned = [transpose(simd, eights[0]), transpose(simd, eights[1])];
            for byte in 0..bytes.min(4) {
                let mut rows = [S::Vector::zeroed(); 8];
                for (placement, row) in rows.iter_mut().enumerate() {
                    *row = turned[placement / 4][placement % 4 * 4 + byte];
                }
                transpose_bits(&mut rows);
                for (bit, on) in rows.into_iter().enumerate() {
                    spared[32 * half + 8 * byte + bit] = simd.nor(on, absent);
                }
            }
        }
        spared[NO_DIAGONAL] = simd.nor(absent, absent);
    }
}
