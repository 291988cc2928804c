//! Counts the pairs that the bisecting join finds, which are its *hits*.
//!
//! ```text
//! for each run of hits in one part: append their places to its bucket; if that is full, count and empty it
//! ```
//!
//! They come in no order, and their table is far larger than a cache. So each waits in its thread's
//! *bucket* for its part of the table, and a full bucket is counted while that part is in the cache.
//! A part then goes to and from memory once for each bucket, so larger buckets make cheaper hits.

use std::sync::Mutex;

use crate::Result;
use crate::bits::indices;
use crate::engine::{Context, Pages, hold};
use crate::simd::ints::{each_lane, load, splat};
use crate::simd::{Simd, prefetch_at};

/// The cells of a part, whose places within it have 16 bits.
pub const PART: usize = 1 << 16;

/// The most hits that are copied at once. Those of one outer placement follow each other, and share a part.
const RUN: usize = 16;

/// The places that may be read behind the last.
pub const SLACK: usize = 64 + RUN;

/// The fewest hits of a bucket, and the most.
const BUCKET: [usize; 2] = [1 << 7, 1 << 15];

/// A little more than the hits in a cache line.
const AHEAD: usize = 48;

/// The parts of a table, which threads take in turn.
pub type Parts<'a> = [Mutex<&'a mut [u16]>];

/// One thread's buckets. Dropping them counts what they still hold.
///
/// ```text
///     a place:  | part: 16 bits | within the part: 16 bits |
///     buckets:  part 0  | within | within | ...        |
///               part 1  | within | ...                 |
/// ```
pub struct Hits<'a> {
    parts: &'a Parts<'a>,
    buckets: Pages<u16>,
    /// The room in a bucket: a power of two.
    size: usize,
    /// Where the next hit of each part goes.
    ends: Vec<u32>,
    /// The low halves of the places that are being added.
    withins: Vec<u16>,
}

impl<'a> Hits<'a> {
    /// The memory that pays, for a table of so many cells.
    pub fn wanted_bytes(cells: usize) -> usize {
        cells.div_ceil(PART) * 2 * BUCKET[1]
    }

    /// Buckets of about so many `bytes` at most.
    pub fn new(parts: &'a Parts<'a>, bytes: usize, context: &Context) -> Result<Self> {
        assert!(parts.len() <= 1 << 16, "a plan's pieces are smaller");
        let size = 1 << (bytes / 2 / parts.len()).clamp(BUCKET[0], BUCKET[1]).ilog2();
        let mut buckets = Pages::new(parts.len() * size, context)?;
        // A probe must not take the first touch of each page for a cost of the hits.
        buckets.iter_mut().step_by(2048).for_each(|hit| *hit = 0);
        let ends = (0..parts.len()).map(|part| (part * size) as u32).collect();
        Ok(Self { parts, buckets, size, ends, withins: Vec::new() })
    }

    /// Adds 1 to the cell at each of the first so many `places`, now or later. A cell stops at 65,535. There
    /// must be [`SLACK`] more places, which may be anything.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, places: &[u32], hits: usize) {
        let Self { parts, buckets, size, ends, withins } = self;
        let (buckets, ends, size) = (&mut buckets[..], &mut ends[..], *size);
        withins.clear();
        withins.extend(places[..hits + SLACK].iter().map(|&place| place as u16));
        for first in (0..hits).step_by(64) {
            let places = &places[first..][..SLACK];
            let withins = &withins[first..][..SLACK];
            let mut same = 0;
            for at in (0..64).step_by(S::BYTES / 4) {
                let [own, next]: [S::Vector; 2] = [load(&places[at..]), load(&places[at + 1..])];
                let changes = each_lane(own, next, |own: u32, next| own ^ next);
                same |= u64::from(simd.ints_without(changes, splat(!(PART as u32 - 1)))) << at;
            }
            let last = (hits - first).min(64) - 1;
            let lasts = (!same | 0x8000_8000_8000_8000 | 1 << last) & u64::MAX >> (63 - last);
            let mut start = 0;
            for last in indices(lasts) {
                let part = places[start % 64] as usize / PART;
                let end = ends[part] as usize;
                buckets[end..end + RUN].copy_from_slice(&withins[start % 64..][..RUN]);
                prefetch_at(buckets, end.wrapping_add(AHEAD));
                let end = end.wrapping_add(last).wrapping_sub(start).wrapping_add(1);
                ends[part] = end as u32;
                start = last.wrapping_add(1);
                if end.wrapping_add(2 * RUN) & size.wrapping_sub(RUN) == 0 {
                    ends[part] = (part * size) as u32;
                    count(&buckets[part * size..end], &parts[part]);
                }
            }
        }
    }
}

impl Drop for Hits<'_> {
    fn drop(&mut self) {
        for (number, (&end, part)) in self.ends.iter().zip(self.parts).enumerate() {
            count(&self.buckets[number * self.size..end as usize], part);
        }
    }
}

#[cold]
#[inline(never)]
fn count(places: &[u16], part: &Mutex<&mut [u16]>) {
    let cells = &mut **hold(part);
    if places.len() > PART / 32 {
        // Loads bring the part into the cache faster than hints do.
        std::hint::black_box(cells.iter().step_by(32).fold(0, |all, cell| all | cell));
    }
    for &place in places {
        let cell = &mut cells[usize::from(place)];
        *cell = cell.saturating_add(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Isa;
    use crate::engine::Random;
    use crate::simd::WithSimd;

    const CELLS: usize = 2 * PART + 77;

    /// Counts some places on two threads, whose buckets have so many bytes.
    struct Counted<'a>(&'a [u32], usize);

    impl WithSimd for Counted<'_> {
        type Output = Vec<u16>;

        fn call<S: Simd>(self, simd: S) -> Vec<u16> {
            let mut cells = vec![0; CELLS];
            let parts = Vec::from_iter(cells.chunks_mut(PART).map(Mutex::new));
            let mut threads =
                [0, 1].map(|_| Hits::new(&parts, self.1, &Context::default()).unwrap());
            let (mut rest, mut random) = (self.0, Random::new(2));
            while !rest.is_empty() {
                let some = rest.split_off(..rest.len().min(random.below(300) as usize)).unwrap();
                let padded = [some, &[u32::MAX; SLACK]].concat();
                threads[some.len() % 2].add(simd, &padded, some.len());
            }
            drop(threads);
            cells
        }
    }

    #[test]
    fn every_hit_is_counted_and_a_cell_stops_at_its_limit() {
        let mut random = Random::new(1);
        let mut places = Vec::from_iter((0..150_000).map(|_| random.below(CELLS as u64) as u32));
        places.extend([CELLS as u32 - 1; 70_000]);
        random.shuffle(&mut places);
        // Long runs in one part, too.
        places[..50_000].chunks_mut(100).for_each(<[u32]>::sort);
        let mut plain = vec![0_u16; CELLS];
        places.iter().for_each(|&at| plain[at as usize] = plain[at as usize].saturating_add(1));
        for (isa, bytes) in Isa::available().flat_map(|isa| [0, 5000, usize::MAX].map(|b| (isa, b)))
        {
            assert!(isa.run(Counted(&places, bytes)).unwrap() == plain, "{isa} {bytes}");
        }
    }
}
