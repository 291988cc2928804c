//! The sweep for a colour whose pairs rarely fit: it finds them and counts them one by one.
//!
//! ```text
//! for each run of records:
//!     keep those that have any survivor
//!     queue the ints of their survivors that are not zero
//!     while the queue is long: note the first bit of each int as a pair, and keep the ints with more
//!     add 1 to the cell of each noted pair
//! ```
//!
//! Each bit has an owner of its own, so a block may mix all the inner sets of a box. Blocks then share
//! many more diagonals than with one owner for a byte, and far fewer records reach them.

use bytemuck::Zeroable;

use super::walk::{Lookup, Sweep, set_of};
use crate::queens::colour::board::listing::Groups;
use crate::simd::ints::{each_lane, first_bit, load, store, without_first_bit};
use crate::simd::{MAX_BYTES, Picker, Simd};

/// Outer sets of columns in a group. Every group builds the lookup tables of every block again. Narrow
/// vectors make more blocks, so for them fewer groups are worth a window that is slower to reach.
pub const fn group<S: Simd>() -> usize {
    if S::BYTES < 64 { 256 } else { 128 }
}

/// Whether this sweep beats the dense one for a colour with so many queens. Fewer of its pairs fit
/// as it takes more than half of the queens.
pub fn wins(n: u32, queens: u32) -> bool {
    2 * queens >= n + 3
}

/// Records that are swept before their survivors are counted.
const RUN: usize = 256;

/// The ints of the widest vector.
const MAX_INTS: usize = MAX_BYTES / 4;

/// Ints that may stay in the queue from one run to the next, so that few passes over it are short.
const LEFT_OVER: usize = 4 * MAX_INTS;

/// Room for those, for the ints of a run, and for a vector that is written behind them.
const QUEUE: usize = LEFT_OVER + (RUN + 1) * MAX_INTS;

/// Pairs that are noted before they are added to their cells. Those additions often miss the cache,
/// and in a loop of their own many are under way at once.
const PENDING: usize = 2048;

/// The bits that a position in a block takes.
const POSITION_BITS: u32 = (8 * MAX_BYTES).ilog2();

/// Survivors on their way to the cells: by their records, then as ints, and then as single pairs.
///
/// ```text
///     a tag:    | outer set: 8 bits | 0: 8 bits | position of the int's first bit: 16 bits |
///     a pair:   | first cell of the outer set: 23 bits | position in the block: 9 bits |
/// ```
///
/// Most stores go to the start of an array, and one that straddles two pages is slow.
#[repr(align(4096))]
pub struct Hits {
    /// The records of a run that have survivors.
    records: [u64; RUN + 4],
    /// The queue of ints that are not zero.
    ints: [u32; QUEUE],
    tags: [u32; QUEUE],
    /// The noted pairs.
    pending: [u32; PENDING + QUEUE],
}

impl Hits {
    pub fn new() -> Self {
        Self {
            records: [0; RUN + 4],
            ints: [0; QUEUE],
            tags: [0; QUEUE],
            pending: [0; PENDING + QUEUE],
        }
    }
}

/// The cells of one group of outer sets while they are counted. As bytes they fit a nearer cache.
#[derive(Default)]
pub struct Window {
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

pub struct Sparse<'a> {
    pub hits: &'a mut Hits,
    pub window: &'a mut Window,
    /// A pair's cell is its bit's owner plus `stride` times its record's set.
    pub stride: usize,
}

impl<S: Simd> Sweep<S> for Sparse<'_> {
    #[inline(always)]
    fn block<const PAIRS: usize>(
        &mut self,
        simd: S,
        lookup: &Lookup<S>,
        owners: &[u16],
        records: &Groups,
    ) {
        assert!(self.stride <= 1 << (24 - POSITION_BITS), "a cell and a position must fit an int");
        let [mut queued, mut pending] = [0; 2];
        let mut rest = &records.words[..];
        while !rest.is_empty() {
            let run;
            (run, rest) = rest.split_at(RUN.min(rest.len()));
            let found = sweep::<S, PAIRS>(simd, lookup, run, &mut self.hits.records);
            queued = self.hits.enqueue::<S, PAIRS>(simd, lookup, found, queued);
            while queued > if rest.is_empty() { 0 } else { LEFT_OVER } {
                let again = self.hits.note(simd, queued, self.stride as u32, pending);
                pending += std::mem::replace(&mut queued, again);
                if pending >= PENDING {
                    self.add::<S>(owners, std::mem::take(&mut pending));
                }
            }
        }
        self.add::<S>(owners, pending);
    }
}

/// The inner loop. Copies the records that have survivors, and returns how many they are. They are
/// so few that finding their survivors again costs less than storing those of every record.
#[inline(always)]
fn sweep<S: Simd, const PAIRS: usize>(
    simd: S,
    lookup: &Lookup<S>,
    records: &[u64],
    out: &mut [u64; RUN + 4],
) -> usize {
    let picker = Picker::new();
    let mut found = 0_usize;
    let mut step = {
        #[inline(always)]
        |records: &[u64]| {
            // Fewer than `RUN` records came before, so the remainder only spares bounds checks.
            let out = &mut out[found % RUN..][..4];
            let mut kept = 0_usize;
            for &record in records {
                out[kept] = record;
                let alive = lookup.survivors::<PAIRS>(simd, picker, record);
                kept += usize::from(simd.is_nonzero(alive));
            }
            found = found.wrapping_add(kept);
        }
    };
    let (fours, rest) = records.as_chunks::<4>();
    for four in fours {
        step(four);
    }
    step(rest);
    found
}

impl Hits {
    /// Queues the survivors of the first `found` records after the `queued` ints. Returns their end.
    #[inline(always)]
    fn enqueue<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        lookup: &Lookup<S>,
        found: usize,
        mut queued: usize,
    ) -> usize {
        // Where the compiler knows these, it builds each vector of tags in pieces.
        let positions = std::array::from_fn::<_, MAX_INTS, _>(|int| 32 * int as u32);
        let positions: S::Vector = load(std::hint::black_box(&positions));
        let picker = Picker::new();
        for at in 0..found.min(RUN) {
            let record = self.records[at];
            let set = (set_of(record) as u32) << 24;
            let tags = each_lane(positions, positions, |position: u32, _| set | position);
            queued = self.push(simd, lookup.survivors::<PAIRS>(simd, picker, record), tags, queued);
        }
        queued
    }

    /// Writes the ints that are not zero to the queue, from `at`. Returns their end.
    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, ints: S::Vector, tags: S::Vector, at: usize) -> usize {
        assert!(at <= QUEUE - MAX_INTS);
        let ([ints, tags], kept) = simd.pack_ints(ints, tags);
        store(ints, &mut self.ints[at..]);
        store(tags, &mut self.tags[at..]);
        at.wrapping_add(kept)
    }

    /// Takes one bit from each of the `queued` ints, and notes its pair after the `pending` ones.
    /// Returns how many ints have more.
    #[inline(always)]
    fn note<S: Simd>(&mut self, simd: S, queued: usize, stride: u32, pending: usize) -> usize {
        store(S::Vector::zeroed(), &mut self.ints[queued..]);
        let mut again = 0;
        for at in (0..queued.div_ceil(S::BYTES / 4)).map(|vector| vector * (S::BYTES / 4)) {
            let ints: S::Vector = load(&self.ints[at..]);
            let tags = load(&self.tags[at..]);
            let pairs = each_lane(ints, tags, |int: u32, tag| {
                (tag >> 24).wrapping_mul(stride << POSITION_BITS) | tag & 0xffff | first_bit(int)
            });
            store(pairs, &mut self.pending[pending + at..]);
            let rest = each_lane(ints, ints, |int: u32, _| without_first_bit(int));
            again = self.push(simd, rest, tags, again);
        }
        again
    }
}

impl Sparse<'_> {
    /// Adds the first `pending` pairs to their cells.
    #[inline(never)]
    fn add<S: Simd>(&mut self, owners: &[u16], pending: usize) {
        let Window { bytes, carries } = &mut *self.window;
        let bytes = &mut bytes[..];
        let owners = &owners[..8 * S::BYTES];
        for &pair in &self.hits.pending[..pending] {
            let cell = (pair >> POSITION_BITS) + u32::from(owners[pair as usize % owners.len()]);
            let byte = &mut bytes[cell as usize];
            *byte = byte.wrapping_add(1);
            if *byte == 0 {
                carries.push(cell);
            }
        }
    }
}
