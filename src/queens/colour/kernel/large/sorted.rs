//! The placements of some sets in order of their keys. That is the first splits of either join, made by
//! the whole team in one pass.
//!
//! ```text
//! for each chunk of the sets, on any thread:  list it, and count the placements of each key
//! for each chunk, on any thread:              list it again, and write each placement to its place
//! ```
//!
//! Listing twice costs less than a copy would, and gives the exact size before any memory is taken.

use std::ops::Range;

use super::crew::{Crew, Stage, stretches};
use super::geometry::{Geometry, KEY, OTHERS, Sets};
use crate::Result;
use crate::engine::{Context, Pages, hold};
use crate::queens::colour::board::listing::Lister;
use crate::simd::{Simd, prefetch_at};

/// A placement's set has a 16-bit number.
pub const MOST_SETS: usize = 1 << (64 - KEY);

/// About the fewest placements that are worth a task.
const LEAST_CHUNK: usize = 1 << 14;

/// The placements in a cache line.
const AHEAD: usize = 8;

/// How many placements of each key some sets have.
pub struct Census<'a> {
    geometry: &'a Geometry,
    sets: &'a Sets,
    /// The numbers of the first set of each chunk, and of the set behind the last.
    bounds: Vec<usize>,
    /// For each chunk, where each key starts in it, and where the last ends.
    starts: Vec<Vec<u32>>,
    /// For each key.
    pub counts: Vec<usize>,
}

/// The chunks, end to end. A placement's place implies its key, so those bits hold the number of its set,
/// counted from the first that was listed:
///
/// ```text
///     | chunk 0: key 0 | key 1 | ... | chunk 1: key 0 | key 1 | ... |
///
///     a placement:  | set: 16 bits | the diagonals outside the key: 48 bits |
/// ```
pub struct Sorted {
    words: Pages<u64>,
    /// Where each chunk starts, and its keys in it.
    chunks: Vec<(usize, Vec<u32>)>,
    /// The placements of each key.
    pub counts: Vec<usize>,
}

fn new_lister(_: &Context) -> Result<Lister> {
    Ok(Lister::default())
}

/// Writes the placements of a `set` to the `next` places of their keys.
fn deal(words: &[u64], set: u64, next: &mut [u32], chunk: &mut [u64]) {
    for word in words {
        let next = &mut next[(word >> KEY) as usize];
        let place = std::mem::replace(next, next.wrapping_add(1)) as usize;
        chunk[place] = word & OTHERS | set;
        prefetch_at(chunk, place.wrapping_add(AHEAD));
    }
}

impl<'a> Census<'a> {
    /// `numbers` are those of at most [`MOST_SETS`] sets.
    pub fn take<S: Simd>(
        simd: S,
        geometry: &'a Geometry,
        (sets, numbers): (&'a Sets, Range<usize>),
        crew: &Crew,
    ) -> Result<Self> {
        assert!(numbers.len() <= MOST_SETS);
        let worth = (numbers.len() * geometry.typical(sets)).div_ceil(LEAST_CHUNK);
        let chunks = (6 * crew.team.threads() - 5).min(numbers.len()).min(worth);
        let bounds = (0..=chunks).map(|chunk| numbers.start + chunk * numbers.len() / chunks);
        let bounds = Vec::from_iter(bounds);
        let keys = 1 << geometry.key_bits;
        let starts =
            crew.stage(Stage::whole("listing", chunks), new_lister, |at, lister, run| {
                let mut starts = vec![0_u32; keys + 1];
                let mut count = |_: usize, words: &[u64]| {
                    words.iter().for_each(|word| starts[(word >> KEY) as usize + 1] += 1);
                    Ok(())
                };
                geometry.list(simd, (sets, bounds[at]..bounds[at + 1]), lister, run, &mut count)?;
                (0..keys).for_each(|key| starts[key + 1] += starts[key]);
                Ok(starts)
            })?;
        let mut counts = vec![0; keys];
        for starts in &starts {
            let own = starts.windows(2).map(|pair| (pair[1] - pair[0]) as usize);
            counts.iter_mut().zip(own).for_each(|(count, own)| *count += own);
        }
        Ok(Self { geometry, sets, bounds, starts, counts })
    }

    pub fn placements(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The memory of the sorted placements.
    pub fn bytes(&self) -> usize {
        8 * self.placements() + (4 * self.starts.len() + 8) * self.counts.len()
    }

    pub fn sort<S: Simd>(self, simd: S, crew: &Crew) -> Result<Sorted> {
        let mut words = Pages::new(self.placements(), &crew.team.context())?;
        let Self { geometry, sets, bounds, starts, counts } = self;
        let lengths = starts.iter().map(|starts| starts[counts.len()] as usize);
        let chunks = stretches(&mut words, lengths.clone());
        crew.stage(Stage::whole("listing", chunks.len()), new_lister, |at, lister, run| {
            let chunk = &mut **hold(&chunks[at]);
            let mut next = starts[at].clone();
            let mut write = |set: usize, words: &[u64]| {
                deal(words, ((set - bounds[0]) as u64) << KEY, &mut next, chunk);
                Ok(())
            };
            geometry.list(simd, (sets, bounds[at]..bounds[at + 1]), lister, run, &mut write)
        })?;
        drop(chunks);
        let firsts = lengths.scan(0, |sum, length| Some(std::mem::replace(sum, *sum + length)));
        let chunks = Vec::from_iter(firsts).into_iter().zip(starts).collect();
        Ok(Sorted { words, chunks, counts })
    }
}

impl Sorted {
    /// The placements that have these keys, in a stretch for each chunk.
    pub fn with_keys(&self, keys: Range<usize>) -> impl Iterator<Item = &[u64]> {
        self.chunks.iter().map(move |(first, starts)| {
            &self.words[*first..][starts[keys.start] as usize..starts[keys.end] as usize]
        })
    }

    /// Placements that are given with their keys, set by set.
    #[cfg(test)]
    pub fn of(sets: &[Vec<u64>], key_bits: u32) -> Self {
        let all = sets.iter().zip(0_u64..).flat_map(|(words, set)| {
            words.iter().map(move |word| ((word >> KEY) as usize, word & OTHERS | set << KEY))
        });
        let mut all = Vec::from_iter(all);
        all.sort();
        let mut words = Pages::new(all.len(), &Context::default()).unwrap();
        words.iter_mut().zip(&all).for_each(|(to, &(_, word))| *to = word);
        let starts = (0..=1 << key_bits).map(|key| all.partition_point(|one| one.0 < key) as u32);
        let starts = Vec::from_iter(starts);
        let counts = starts.windows(2).map(|pair| (pair[1] - pair[0]) as usize).collect();
        Self { words, chunks: vec![(0, starts)], counts }
    }
}
