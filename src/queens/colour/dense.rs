//! The sweep for a colour whose pairs often fit: it counts them eight at a time.
//!
//! A byte lane holds sliced placements of one column set. Each record adds the population counts
//! of its survivors to the byte *tallies* of its own column set. After a group of sets, the tallies
//! are transposed and added to the cells.
//!
//! No tally can wrap. Additions stop at 255, and a run of records that reaches 255 is thrown away
//! and redone in halves. That ends, since 31 records add at most 248.

use bytemuck::{Zeroable, cast_slice};

use super::listing::Groups;
use super::phase::{Phase, Tracker};
use super::walk::{SET_SHIFT, Sweep, Tables};
use crate::simd::{Picker, Segment, Simd, transpose};

/// Walked column sets in a group.
pub(super) const GROUP: usize = 64;

/// One vector for each value of a record's top byte. All are zero between groups.
pub(super) type Tallies<S> = [<S as Simd>::Vector; 256];

pub(super) struct Dense<'a, S: Simd> {
    pub tallies: &'a mut Tallies<S>,
    /// Shorts. A lane's owner is its row, and walked sets are columns.
    pub cells: &'a mut [S::Vector],
    /// The vectors in a row.
    pub stride: usize,
    /// How many walked column sets there are.
    pub sets: usize,
}

impl<S: Simd> Sweep<S> for Dense<'_, S> {
    #[inline(always)]
    fn block<const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables<S>,
        owners: &[u16],
        records: &Groups,
        tracker: &Tracker,
    ) {
        for group in 0..records.len() {
            let mut rest = records.group(group);
            let mut run = rest.len();
            while !rest.is_empty() {
                let (now, later) = rest.split_at(run.min(rest.len()));
                tracker.enter(Phase::Sweep);
                sweep::<S, PAIRS>(simd, tables, now, self.tallies);
                tracker.enter(Phase::Accumulating);
                let mut highest = S::Vector::zeroed();
                for &tally in &self.tallies[..GROUP] {
                    highest = simd.max_bytes(highest, tally);
                }
                if simd.has_full_byte(highest) {
                    run = now.len().div_ceil(2);
                } else {
                    self.accumulate(simd, owners, group);
                    rest = later;
                }
                self.tallies[..GROUP].fill(S::Vector::zeroed());
            }
        }
    }
}

/// The inner loop.
#[inline(always)]
fn sweep<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables<S>,
    records: &[u64],
    tallies: &mut Tallies<S>,
) {
    let picker = Picker::new();
    let (whole, rest) = records.as_chunks::<8>();
    for &records in whole {
        step::<S, PAIRS, 8>(simd, picker, tables, records, tallies);
    }
    for &record in rest {
        step::<S, PAIRS, 1>(simd, picker, tables, [record], tallies);
    }
}

/// Counts a few records. All their loads from the tables come before the first store to a tally.
#[inline(always)]
fn step<S: Simd, const PAIRS: usize, const N: usize>(
    simd: S,
    picker: Picker<S::Vector>,
    tables: &Tables<S>,
    records: [u64; N],
    tallies: &mut Tallies<S>,
) {
    let mut fits = [S::Vector::zeroed(); N];
    for (fits, record) in fits.iter_mut().zip(records) {
        *fits = simd.count_bits(tables.survivors::<PAIRS>(simd, picker, record));
    }
    for (fits, record) in fits.into_iter().zip(records) {
        let tally = picker.get_mut(tallies, record, SET_SHIFT);
        *tally = simd.add_bytes(*tally, fits);
    }
}

impl<S: Simd> Dense<'_, S> {
    /// Adds each lane of the tallies to its owner's row of cells.
    #[inline(always)]
    fn accumulate(&mut self, simd: S, owners: &[u16], group: usize) {
        let (tallies, cells, sets) = (&*self.tallies, &mut *self.cells, self.sets);
        let stride = self.stride;
        simd.run(
            #[inline(always)]
            || {
                let in_group = GROUP.min(sets - group * GROUP);
                for (part, tallies) in tallies[..GROUP].chunks_exact(S::BYTES).enumerate() {
                    if part * S::BYTES >= in_group {
                        break;
                    }
                    let (tallies, segments): (&[Segment], _) = (cast_slice(tallies), S::BYTES / 16);
                    let cells = &mut cells[2 * (group * GROUP / S::BYTES + part)..];
                    for segment in 0..segments {
                        let owners = &owners[16 * segment..][..16];
                        let mut rows = [S::Vector::zeroed(); 16];
                        for (set, row) in rows.iter_mut().enumerate() {
                            *row = simd.gather(|i| tallies[(16 * i + set) * segments + segment]);
                        }
                        let lanes = transpose(
                            rows,
                            #[inline(always)]
                            |a, b| simd.zip_bytes(a, b),
                        );
                        for (lane, &owner) in lanes.into_iter().zip(owners) {
                            let row = &mut cells[usize::from(owner).wrapping_mul(stride)..][..2];
                            let [low, high] = simd.widen(lane);
                            row[0] = simd.add_shorts(row[0], low);
                            row[1] = simd.add_shorts(row[1], high);
                        }
                    }
                }
            },
        );
    }
}

/// Appends `records`, which are in order of column set, so that neighbours are of different sets.
/// Additions to one tally would otherwise wait for each other.
pub(super) fn interleave(records: &[u64], out: &mut Vec<u64>) {
    const WAYS: usize = 32;
    let stride = records.len() / WAYS;
    for first in 0..stride {
        out.extend((0..WAYS).map(|way| records[way.wrapping_mul(stride).wrapping_add(first)]));
    }
    out.extend_from_slice(&records[WAYS * stride..]);
}
