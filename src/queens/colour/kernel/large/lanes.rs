//! The outer placements of a tree join: one list for each nibble of a vector, which is its *lane*.
//!
//! ```text
//! filter: copy all lists at once, without the placements on a diagonal; find where each now starts
//! slice:  gather four placements for each nibble; transpose the bytes, and then the bits of each
//! ```

use bytemuck::{Zeroable, cast_slice, pod_read_unaligned};

use super::geometry::NO_DIAGONAL;
use super::packing::{MAX_LANES, NIBBLE, Slots, lanes};
use crate::engine::fault;
use crate::simd::ints::{each_lane, load, splat, store, transpose_bits};
use crate::simd::{MAX_BYTES, Simd, transpose};

/// Ints that may be read or written behind a list's last.
const SLACK: usize = MAX_BYTES / 4;

/// The lists of all lanes, end to end, as the two halves of their words:
///
/// ```text
///     low halves          | lane 0 .... | lane 1 .. | ... | lane 63 | slack |
///     high halves         | lane 0 .... | lane 1 .. | ... | lane 63 | slack |
///                         ^ starts[0]   ^ starts[1]                 ^ starts[64]
/// ```
#[derive(Clone)]
pub struct Lanes {
    halves: [Vec<u32>; 2],
    pub starts: [u32; MAX_LANES + 1],
}

impl Default for Lanes {
    fn default() -> Self {
        Self { halves: Default::default(), starts: [0; MAX_LANES + 1] }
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
        let total = self.starts[lanes::<S>()] as usize;
        let steps = total / width + 1;
        let room = total + SLACK;
        if out.halves[0].len() < room || marks.len() < steps {
            out.halves.iter_mut().for_each(|ints| ints.resize(room.max(ints.len()), 0));
            marks.resize(steps.max(marks.len()), [0; 2]);
        }
        let [low, high] = &self.halves;
        let [tested, other] = if diagonal < 32 { [low, high] } else { [high, low] };
        let [low, high] = &mut out.halves;
        let [low, high] = [&mut low[..room], &mut high[..room]];
        let [to_tested, to_other] = if diagonal < 32 { [low, high] } else { [high, low] };
        let bit = splat(1 << (diagonal % 32));
        let mut kept = 0_usize;
        let ints = tested.chunks_exact(width).zip(other.chunks_exact(width));
        for (mark, (tested, other)) in marks[..steps].iter_mut().zip(ints) {
            let [tested, other] = [load(tested), load(other)];
            let keep = simd.ints_without(tested, bit);
            // No more are kept than the lists have.
            let at = kept.min(total);
            store(simd.compress_ints(tested, keep), &mut to_tested[at..]);
            store(simd.compress_ints(other, keep), &mut to_other[at..]);
            *mark = [kept as u32, keep];
            kept = kept.wrapping_add(keep.count_ones() as usize);
        }
        for (to, &start) in out.starts[..=lanes::<S>()].iter_mut().zip(&self.starts) {
            let [before, keep] = marks[start as usize / width];
            let earlier = (1_u32 << (start as usize % width)).wrapping_sub(1);
            *to = before.wrapping_add((keep & earlier).count_ones());
        }
    }

    /// Bit-slices one *layer* of some slots: nibble i of a vector holds at most four placements of slot i.
    /// `spared` gets, for each diagonal outside the key, those that exist and are not on it. Those diagonals
    /// fill so many `bytes` of a word.
    #[inline(always)]
    pub fn slice<S: Simd>(
        &self,
        simd: S,
        (slots, layer): (&Slots, usize),
        bytes: usize,
        spared: &mut [S::Vector; 64],
    ) {
        let mut firsts = [0; MAX_LANES];
        let mut nibbles = [0; MAX_LANES];
        for slot in 0..lanes::<S>() {
            firsts[slot] = slots.firsts[slot].wrapping_add((NIBBLE * layer) as u32);
            nibbles[slot] = slots.ends[slot].saturating_sub(firsts[slot]).min(NIBBLE as u32) as u8;
        }
        let [low, high] =
            [0, S::BYTES].map(|first| pod_read_unaligned(&nibbles[first..][..S::BYTES]));
        let missing = |bits: [u8; 5]| std::array::from_fn(|count| bits[count.min(NIBBLE)]);
        let low = simd.shuffle(simd.gather(|_| missing([0x0f, 0x0e, 0x0c, 0x08, 0])), low);
        let high = simd.shuffle(simd.gather(|_| missing([0xf0, 0xe0, 0xc0, 0x80, 0])), high);
        let absent = each_lane(low, high, |low: u32, high| low | high);
        let [lower, upper] = &self.halves;
        let turned = [turn(simd, lower, &firsts), turn(simd, lower, &firsts[S::BYTES..])];
        for byte in 0..4 {
            spare(simd, &turned, byte, absent, &mut spared[8 * byte..]);
        }
        if bytes > 4 {
            let turned = [turn(simd, upper, &firsts), turn(simd, upper, &firsts[S::BYTES..])];
            spare(simd, &turned, 0, absent, &mut spared[32..]);
            if bytes > 5 {
                spare(simd, &turned, 1, absent, &mut spared[40..]);
            }
        }
        spared[NO_DIAGONAL] = simd.nor(absent, absent);
    }
}

/// Gathers four ints from each of a vector's `firsts`. Row 4p + b has byte b of int p, of all of them.
#[inline(always)]
fn turn<S: Simd>(simd: S, ints: &[u32], firsts: &[u32]) -> [S::Vector; 16] {
    let last = ints.len().checked_sub(NIBBLE).expect("lists have slack");
    let firsts = &firsts[..S::BYTES];
    let mut rows = [S::Vector::zeroed(); 16];
    for (slot, row) in rows.iter_mut().enumerate() {
        *row = simd.gather(
            #[inline(always)]
            |segment| {
                let first = (firsts[16 * segment + slot] as usize).min(last);
                cast_slice(&ints[first..][..NIBBLE])[0]
            },
        );
    }
    transpose(simd, rows)
}

/// For each bit of one byte of the ints, the placements that have it clear and are not `absent`.
#[inline(always)]
fn spare<S: Simd>(
    simd: S,
    turned: &[[S::Vector; 16]; 2],
    byte: usize,
    absent: S::Vector,
    spared: &mut [S::Vector],
) {
    let mut rows = [S::Vector::zeroed(); 8];
    for (placement, row) in rows.iter_mut().enumerate() {
        *row = turned[placement / NIBBLE][placement % NIBBLE * 4 + byte];
    }
    transpose_bits(&mut rows);
    for (spared, on) in spared[..8].iter_mut().zip(rows) {
        *spared = simd.nor(on, absent);
    }
}
