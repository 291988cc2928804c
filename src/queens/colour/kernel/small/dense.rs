//! The sweep for a colour whose pairs often fit: it counts them eight at a time.
//!
//! ```text
//! for each group of outer sets of columns:
//!     for each of its records:
//!         counters[record's set] += population count of each byte of its survivors
//!     transpose the counters, and add each byte's to the line of the byte's owner
//! ```
//!
//! No counter can wrap. Additions stop at 255, and a run of records that reaches 255 is thrown away
//! and redone in halves. That ends, since 31 records add at most 248.

use bytemuck::{Zeroable, cast_slice};

use super::walk::{Lookup, SET_SHIFT, Sweep};
use crate::queens::colour::board::listing::Groups;
use crate::simd::{Picker, Segment, Simd, transpose, vectorised};

/// Outer sets of columns in a group.
pub const GROUP: usize = 64;

/// One vector for each value of a record's top byte. All are zero between groups.
///
/// ```text
///                    byte 0      byte 1      ...      each byte: eight inner placements of one owner
///     outer set 0  | pairs     | pairs     | ...
///     outer set 1  | pairs     | pairs     | ...
/// ```
pub type Counters<S> = [<S as Simd>::Vector; 256];

pub struct Dense<'a, S: Simd> {
    pub counters: &'a mut Counters<S>,
    /// Shorts, in a line for each owner, with a place for each outer set.
    pub counts: &'a mut [S::Vector],
    /// The vectors in a line.
    pub stride: usize,
    /// How many outer sets there are.
    pub sets: usize,
}

impl<S: Simd> Sweep<S> for Dense<'_, S> {
    #[inline(always)]
    fn block<const PAIRS: usize>(
        &mut self,
        simd: S,
        lookup: &Lookup<S>,
        owners: &[u16],
        records: &Groups,
    ) {
        for group in 0..records.len() {
            let mut rest = records.group(group);
            let mut run = rest.len();
            while !rest.is_empty() {
                let (now, later) = rest.split_at(run.min(rest.len()));
                sweep::<S, PAIRS>(simd, lookup, now, self.counters);
                let mut highest = S::Vector::zeroed();
                for &counter in &self.counters[..GROUP] {
                    highest = simd.max_bytes(highest, counter);
                }
                if simd.has_full_byte(highest) {
                    run = now.len().div_ceil(2);
                } else {
                    self.accumulate(simd, owners, group);
                    rest = later;
                }
                self.counters[..GROUP].fill(S::Vector::zeroed());
            }
        }
    }
}

/// The inner loop.
#[inline(always)]
fn sweep<S: Simd, const PAIRS: usize>(
    simd: S,
    lookup: &Lookup<S>,
    records: &[u64],
    counters: &mut Counters<S>,
) {
    let picker = Picker::new();
    let (whole, rest) = records.as_chunks::<8>();
    for &records in whole {
        step::<S, PAIRS, 8>(simd, picker, lookup, records, counters);
    }
    for &record in rest {
        step::<S, PAIRS, 1>(simd, picker, lookup, [record], counters);
    }
}

/// Counts a few records. All their loads from the lookup come before the first store to a counter.
#[inline(always)]
fn step<S: Simd, const PAIRS: usize, const N: usize>(
    simd: S,
    picker: Picker<S::Vector>,
    lookup: &Lookup<S>,
    records: [u64; N],
    counters: &mut Counters<S>,
) {
    let mut fits = [S::Vector::zeroed(); N];
    for (fits, record) in fits.iter_mut().zip(records) {
        *fits = simd.count_bits(lookup.survivors::<PAIRS>(simd, picker, record));
    }
    for (fits, record) in fits.into_iter().zip(records) {
        let counter = picker.get_mut(counters, record, SET_SHIFT);
        *counter = simd.add_bytes(*counter, fits);
    }
}

impl<S: Simd> Dense<'_, S> {
    /// Adds each lane of the counters to its owner's line.
    #[inline(always)]
    fn accumulate(&mut self, simd: S, owners: &[u16], group: usize) {
        let Self { stride, sets, .. } = *self;
        let counters = &*self.counters;
        let counts = &mut *self.counts;
        vectorised!(simd, {
            let in_group = GROUP.min(sets - group * GROUP);
            for (part, counters) in counters[..GROUP].chunks_exact(S::BYTES).enumerate() {
                if part * S::BYTES >= in_group {
                    break;
                }
                let counters: &[Segment] = cast_slice(counters);
                let segments = S::BYTES / 16;
                let counts = &mut counts[2 * (group * GROUP / S::BYTES + part)..];
                for segment in 0..segments {
                    let owners = &owners[16 * segment..][..16];
                    let mut rows = [S::Vector::zeroed(); 16];
                    for (set, row) in rows.iter_mut().enumerate() {
                        *row = simd.gather(|i| counters[(16 * i + set) * segments + segment]);
                    }
                    let lanes = transpose(simd, rows);
                    for (lane, &owner) in lanes.into_iter().zip(owners) {
                        let line = &mut counts[usize::from(owner).wrapping_mul(stride)..][..2];
                        let [low, high] = simd.widen(lane);
                        line[0] = simd.add_shorts(line[0], low);
                        line[1] = simd.add_shorts(line[1], high);
                    }
                }
            }
        });
    }
}

/// Appends `records`, which are in order of their sets, so that neighbours are of different sets.
/// Additions to one counter would otherwise wait for each other.
pub fn interleave(records: &[u64], out: &mut Vec<u64>) {
    const WAYS: usize = 32;
    let stride = records.len() / WAYS;
    for first in 0..stride {
        out.extend((0..WAYS).map(|way| records[way.wrapping_mul(stride).wrapping_add(first)]));
    }
    out.extend_from_slice(&records[WAYS * stride..]);
}
