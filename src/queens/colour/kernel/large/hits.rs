//! Counts the pairs that the bisecting join finds.
//!
//! ```text
//! for each pair: append its place to the bucket of its part; if that is full, count and empty it
//! ```
//!
//! They come in no order, and their matrix is far larger than a cache. So each waits in the *bucket* of
//! its part of the matrix, and a full bucket is counted while that part is in the cache.

use crate::simd::prefetch;

/// The cells of a part, whose places within it have 16 bits.
const PART: usize = 1 << 16;

/// The pairs of a bucket: several for each cache line of its part.
const BUCKET: usize = 1 << 13;

/// A little more than the pairs in a cache line.
const AHEAD: usize = 40;

/// ```text
///     a place:  | part: 16 bits | within the part: 16 bits |
///     buckets:  part 0  | within | within | ...        |
///               part 1  | within | ...                 |
/// ```
#[derive(Default)]
pub struct Hits {
    buckets: Vec<[u16; BUCKET]>,
    lengths: Vec<u16>,
}

impl Hits {
    /// The memory for a matrix of so many cells.
    pub fn bytes(cells: usize) -> u64 {
        (cells.div_ceil(PART) * size_of::<[u16; BUCKET]>()) as u64
    }

    /// Makes room for a matrix of so many cells.
    pub fn prepare(&mut self, cells: usize) {
        let parts = cells.div_ceil(PART);
        if self.buckets.len() < parts {
            self.buckets = vec![[0; BUCKET]; parts];
            self.lengths = vec![0; parts];
        }
    }

    /// Adds 1 to the cell at each of `places`, now or by [`Hits::finish`]. A cell stops at 65,535.
    #[inline(always)]
    pub fn add(&mut self, places: impl Iterator<Item = u32>, cells: &mut [u16]) {
        let lengths = &mut self.lengths[..];
        let buckets = &mut self.buckets[..lengths.len()];
        for place in places {
            let part = place as usize / PART;
            let length = usize::from(lengths[part]) % BUCKET;
            buckets[part][length] = place as u16;
            prefetch(&buckets[part][(length + AHEAD) % BUCKET..][..1]);
            lengths[part] = ((length + 1) % BUCKET) as u16;
            if length + 1 == BUCKET {
                count(&buckets[part], &mut cells[part * PART..]);
            }
        }
    }

    pub fn finish(&mut self, cells: &mut [u16]) {
        let buckets = self.buckets.iter().zip(&mut self.lengths);
        for ((bucket, length), cells) in buckets.zip(cells.chunks_mut(PART)) {
            count(&bucket[..std::mem::take(length).into()], cells);
        }
    }
}

#[cold]
#[inline(never)]
fn count(places: &[u16], cells: &mut [u16]) {
    if places.len() > BUCKET / 4 {
        prefetch(&cells[..cells.len().min(PART)]);
    }
    for &place in places {
        let cell = &mut cells[usize::from(place)];
        *cell = cell.saturating_add(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Random;

    #[test]
    fn every_pair_is_counted_and_a_cell_stops_at_its_limit() {
        let mut random = Random::new(1);
        let mut hits = Hits::default();
        let size = 2 * PART + 77;
        let mut places = Vec::from_iter((0..50_000).map(|_| random.below(size as u64) as u32));
        places.extend([size as u32 - 1; 70_000]);
        random.shuffle(&mut places);
        let mut cells = vec![0; size];
        let mut plain = vec![0_u32; size];
        hits.prepare(size);
        for some in places.chunks(45_000) {
            hits.add(some.iter().copied(), &mut cells);
            hits.finish(&mut cells);
            some.iter().for_each(|&place| plain[place as usize] += 1);
            assert!(
                cells.iter().zip(&plain).all(|(&cell, &sum)| u32::from(cell) == sum.min(65_535))
            );
        }
    }
}
