//! The sweep for a colour whose pairs rarely fit: it finds them and counts them one by one.
//!
//! Each bit has an owner of its own, so a block may mix all the column sets and row sets of a box.
//! Blocks then share many more diagonals than with byte lanes, and far fewer records reach them.

use bytemuck::{Zeroable, cast_slice_mut};

use super::listing::Groups;
use super::walk::{Sweep, Tables, set_of};
use crate::simd::Simd;

/// Walked column sets in a group.
pub(super) const GROUP: usize = 128;

/// Records that are swept before their survivors are counted.
const RUN: usize = 128;

/// For each byte, the positions of its set bits.
static POSITIONS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut at) = (byte, 0);
        while rest != 0 {
            table[byte][at] = rest.trailing_zeros() as u16;
            (rest, at) = (rest & (rest - 1), at + 1);
        }
        byte += 1;
    }
    table
};

/// The survivors of a run of records.
pub(super) struct Hits<S: Simd> {
    alive: [S::Vector; RUN],
    /// The words of `alive` that are not zero.
    places: [u16; 8 * RUN + 8],
}

impl<S: Simd> Hits<S> {
    pub fn new() -> Self {
        Self { alive: [S::Vector::zeroed(); RUN], places: [0; 8 * RUN + 8] }
    }
}

pub(super) struct Sparse<'a, S: Simd> {
    pub hits: &'a mut Hits<S>,
    /// A pair's cell is its bit's owner plus `step` times its record's column set.
    pub cells: &'a mut [u16],
    pub step: usize,
}

impl<S: Simd> Sweep<S> for Sparse<'_, S> {
    #[inline(always)]
    fn block<const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables<S>,
        owners: &[u32],
        records: &Groups,
    ) {
        for records in records.words.chunks(RUN) {
            let found = sweep::<S, PAIRS>(simd, tables, records, self.hits);
            self.count(&owners[..8 * S::BYTES], records, found);
        }
    }
}

/// The inner loop. Returns how many words are not zero.
#[inline(always)]
fn sweep<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables<S>,
    records: &[u64],
    hits: &mut Hits<S>,
) -> usize {
    let (mut found, mut first) = (0_usize, [0_u16; 8]);
    for (record, alive) in records.iter().zip(&mut hits.alive) {
        *alive = tables.survivors::<PAIRS>(simd, record);
        let nonzero = simd.nonzero_words(*alive);
        // Fewer than `RUN` records came before, so the remainder only spares a bounds check.
        let places = &mut hits.places[found % (8 * RUN)..][..8];
        for i in 0..8 {
            places[i] = first[i].wrapping_add(POSITIONS[usize::from(nonzero)][i]);
            first[i] = first[i].wrapping_add(S::BYTES as u16 / 8);
        }
        found = found.wrapping_add(u32::from(nonzero).count_ones() as usize);
    }
    found
}

impl<S: Simd> Sparse<'_, S> {
    /// Adds each surviving pair to its cell. A pass takes one bit from every word that has any left.
    #[inline(always)]
    fn count(&mut self, owners: &[u32], records: &[u64], mut found: usize) {
        let words: &mut [u64] = cast_slice_mut(&mut self.hits.alive);
        let (places, cells, step) = (&mut self.hits.places, &mut *self.cells, self.step);
        let per_vector = S::BYTES / 8;
        while found > 0 {
            let mut again = 0_usize;
            for hit in 0..found.min(8 * RUN) {
                let place = usize::from(places[hit]) % words.len();
                let word = u64::from_le(words[place]);
                let owner = owners[place % per_vector * 64 + word.trailing_zeros() as usize % 64];
                let column_set = set_of(records[place / per_vector]).wrapping_mul(step);
                let cell = &mut cells[column_set.wrapping_add(owner as usize)];
                *cell = cell.saturating_add(1);
                let rest = word & word.wrapping_sub(1);
                words[place] = rest.to_le();
                places[again % (8 * RUN)] = place as u16;
                again = again.wrapping_add(usize::from(rest != 0));
            }
            found = again;
        }
    }
}
