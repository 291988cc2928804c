//! The sweep for a colour whose pairs rarely fit: it finds them and counts them one by one.
//!
//! Each bit has an owner of its own, so a block may mix all the column sets and row sets of a box.
//! Blocks then share many more diagonals than with byte lanes, and far fewer records reach them.

use bytemuck::{Zeroable, cast_slice_mut};

use super::listing::Groups;
use super::phase::{Phase, Tracker};
use super::walk::{Sweep, Tables, set_of};
use crate::simd::{Picker, Simd};

/// Walked column sets in a group. Every group builds the tables of every block again. Narrow
/// vectors make more blocks, so for them fewer groups are worth a window that is slower to reach.
pub(super) const fn group<S: Simd>() -> usize {
    if S::BYTES < 64 { 256 } else { 128 }
}

/// Records that are swept before their survivors are counted.
const RUN: usize = 128;

/// For each byte, the positions of its set bits, as eight shorts in two words.
static POSITIONS: [[u64; 2]; 256] = {
    let (mut table, mut byte) = ([[0; 2]; 256], 0_usize);
    while byte < 256 {
        let (mut rest, mut at, mut bytes) = (byte, 0, [[0; 8]; 2]);
        while rest != 0 {
            bytes[at / 4][at % 4 * 2 + cfg!(target_endian = "big") as usize] =
                rest.trailing_zeros() as u8;
            (rest, at) = (rest & (rest - 1), at + 1);
        }
        table[byte] = [u64::from_ne_bytes(bytes[0]), u64::from_ne_bytes(bytes[1])];
        byte += 1;
    }
    table
};

/// Pairs that are noted before they are added to their cells. Those additions often miss the cache,
/// and in a loop of their own many are under way at once.
const PENDING: usize = 2048;

/// The survivors of a run of records.
pub(super) struct Hits<S: Simd> {
    alive: [S::Vector; RUN],
    /// The words of `alive` that are not zero.
    places: [u16; 8 * RUN + 8],
    /// The cells of pairs that are yet to be added.
    pending: [u32; PENDING + 8 * RUN],
}

impl<S: Simd> Hits<S> {
    pub fn new() -> Self {
        Self {
            alive: [S::Vector::zeroed(); RUN],
            places: [0; 8 * RUN + 8],
            pending: [0; PENDING + 8 * RUN],
        }
    }
}

/// The cells of one group of walked sets while they are counted. As bytes they fit a nearer cache.
#[derive(Default)]
pub(super) struct Window {
    bytes: Vec<u8>,
    /// A cell for each time that its byte passed 255.
    carries: Vec<u32>,
}

impl Window {
    /// Starts on `cells` cells, all zero.
    pub fn open(&mut self, cells: usize) {
        self.bytes.clear();
        self.bytes.resize(cells, 0);
        self.carries.clear();
    }

    /// Writes the counts to `cells`, where they stop at 65,535.
    #[inline(always)]
    pub fn close(&self, cells: &mut [u16]) {
        for (cell, &byte) in cells.iter_mut().zip(&self.bytes) {
            *cell = byte.into();
        }
        for &cell in &self.carries {
            cells[cell as usize] = cells[cell as usize].saturating_add(256);
        }
    }
}

pub(super) struct Sparse<'a, S: Simd> {
    pub hits: &'a mut Hits<S>,
    pub window: &'a mut Window,
    /// A pair's cell is its bit's owner plus `step` times its record's column set.
    pub step: usize,
}

impl<S: Simd> Sweep<S> for Sparse<'_, S> {
    #[inline(always)]
    fn block<const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables<S>,
        owners: &[u16],
        records: &Groups,
        tracker: &Tracker,
    ) {
        let mut pending = 0;
        for records in records.words.chunks(RUN) {
            tracker.enter(Phase::Sweep);
            let mut found = sweep::<S, PAIRS>(simd, tables, records, self.hits);
            tracker.enter(Phase::Accumulating);
            while found > 0 {
                let again =
                    self.hits.note(&owners[..8 * S::BYTES], records, found, self.step, pending);
                (pending, found) = (pending + found, again);
                if pending >= PENDING {
                    self.add(std::mem::take(&mut pending));
                }
            }
        }
        self.add(pending);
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
    // Hidden from the optimiser, the table's address stays in a register.
    let (mut found, mut first, positions) = (0_usize, 0_u64, std::hint::black_box(&POSITIONS));
    let (picker, per_vector) = (Picker::new(), S::BYTES / 8);
    for (&record, alive) in records.iter().zip(&mut hits.alive) {
        *alive = tables.survivors::<PAIRS>(simd, picker, record);
        let nonzero = simd.nonzero_words(*alive);
        // Fewer than `RUN` records came before, so the remainder only spares a bounds check.
        let places = &mut hits.places[found % (8 * RUN)..][..per_vector];
        let words = positions[usize::from(nonzero)].map(|word| word | first);
        places.copy_from_slice(&bytemuck::cast::<_, [u16; 8]>(words)[..per_vector]);
        first = first.wrapping_add(0x0001_0001_0001_0001 * S::BYTES as u64 / 8);
        found = found.wrapping_add(u32::from(nonzero).count_ones() as usize);
    }
    found
}

impl<S: Simd> Hits<S> {
    /// Takes one bit from each of the `found` words, and notes its cell after the `pending` ones.
    /// Returns how many words have more.
    #[inline(always)]
    fn note(
        &mut self,
        owners: &[u16],
        records: &[u64],
        found: usize,
        step: usize,
        pending: usize,
    ) -> usize {
        let words: &mut [u64] = cast_slice_mut(&mut self.alive);
        let (per_vector, mut again) = (S::BYTES / 8, 0_usize);
        for (hit, cell) in self.pending[pending..][..found.min(8 * RUN)].iter_mut().enumerate() {
            let place = usize::from(self.places[hit]) % words.len();
            let word = u64::from_le(words[place]);
            let owner = owners[place % per_vector * 64 + word.trailing_zeros() as usize % 64];
            *cell = u32::from(owner)
                .wrapping_add(set_of(records[place / per_vector]).wrapping_mul(step) as u32);
            let rest = word & word.wrapping_sub(1);
            words[place] = rest.to_le();
            self.places[again % (8 * RUN)] = place as u16;
            again = again.wrapping_add(usize::from(rest != 0));
        }
        again
    }
}

impl<S: Simd> Sparse<'_, S> {
    /// Adds the first `pending` pairs to their cells.
    #[inline(never)]
    fn add(&mut self, pending: usize) {
        let Window { bytes, carries } = &mut *self.window;
        let bytes = &mut bytes[..];
        for &cell in &self.hits.pending[..pending] {
            let byte = &mut bytes[cell as usize];
            *byte = byte.wrapping_add(1);
            if *byte == 0 {
                carries.push(cell);
            }
        }
    }
}
