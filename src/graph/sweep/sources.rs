//! Finds what each chunk of the next layer is made from.
//!
//! ```text
//! for each choice: select the targets that it can have made, and undo it in them
//!     look those up, in order, among the patterns of the layer before
//! ```

use std::sync::Arc;

use super::chunk::{CHUNK, Chunk};
use super::pattern::Shift;
use super::patterns::places;
use super::step::{Choice, MOST_SOURCES};
use crate::Result;
use crate::engine::{Reserved, Team};
use crate::simd::{Simd, WithSimd, vectorised};

/// A pattern that leads to another by a choice.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(super) struct Source {
    /// Among the chunks of its [`Sources`].
    pub chunk: u16,
    pub place: u8,
    pub choice: u8,
}

/// What a chunk of the next layer is made from.
pub(super) struct Sources {
    pub chunks: Vec<Arc<Chunk>>,
    /// How many each of its patterns has, and all of them in that order.
    pub counts: [u8; CHUNK],
    pub all: Vec<Source>,
    _memory: Reserved,
}

/// Finds the patterns of a layer that lead to each of `targets`.
pub(super) struct SourceSearch<'a> {
    pub patterns: &'a [u64],
    pub before: &'a [Arc<Chunk>],
    pub shift: Shift,
    pub choices: &'a [Choice],
    pub targets: &'a [u64],
    pub buffers: &'a mut Buffers,
    pub team: &'a Team,
}

#[derive(Default)]
pub(super) struct Buffers {
    /// The sources of each target.
    found: Vec<[Source; MOST_SOURCES]>,
    /// Those that one choice would give, and the places of their targets.
    keys: Vec<u64>,
    wanted: Vec<u64>,
    /// For each choice, where its last search ended. The next often begins near there.
    cursors: Vec<usize>,
}

impl WithSimd for SourceSearch<'_> {
    type Output = Result<Sources>;

    fn call<S: Simd>(self, simd: S) -> Result<Sources> {
        vectorised!(simd, self.find(simd))
    }
}

impl SourceSearch<'_> {
    #[inline(always)]
    fn find<S: Simd>(self, simd: S) -> Result<Sources> {
        let Self {
            patterns: list,
            before,
            shift,
            choices,
            targets,
            buffers: Buffers { found, keys, wanted, cursors },
            team,
        } = self;
        let mut sums = [0; CHUNK];
        let mut tests = [0; CHUNK];
        let numbers: [u64; CHUNK] = std::array::from_fn(|target| target as u64);
        let mut at = [0; CHUNK];
        for ((sum, test), &pattern) in sums.iter_mut().zip(&mut tests).zip(targets) {
            (*sum, *test) = (shift.lifted(pattern), shift.filled(shift.lifted(pattern)));
        }
        let [sums, tests, numbers] = [&sums, &tests, &numbers].map(|all| &all[..targets.len()]);
        found.resize(CHUNK, Default::default());
        cursors.resize(choices.len(), 0);
        let mut chunks = Vec::with_capacity(2 * choices.len());
        let mut counts = [0_u8; CHUNK];
        for ((choice, number), cursor) in choices.iter().zip(0..).zip(cursors) {
            keys.clear();
            simd.select(tests, sums, choice.backwards(), keys);
            let Some((&lowest, &highest)) = keys.first().zip(keys.last()) else { continue };
            wanted.clear();
            simd.select(tests, numbers, choice.backwards().adding(0), wanted);
            let first = gallop(list, *cursor, lowest);
            *cursor = gallop(list, first, highest + 1);
            let near = &list[first..*cursor];
            let mut held = usize::MAX;
            places(near, keys, &mut at);
            for ((&place, key), &wanted) in at.iter().zip(&*keys).zip(&*wanted) {
                let is_found = near.get(place) == Some(key);
                let place = first.wrapping_add(place);
                if place / CHUNK != held && place < list.len() {
                    held = place / CHUNK;
                    chunks.push(Arc::clone(&before[held]));
                }
                let chunk = chunks.len().wrapping_sub(1) as u16;
                let target = wanted as usize % CHUNK;
                found[target][usize::from(counts[target]) % MOST_SOURCES] =
                    Source { chunk, place: (place % CHUNK) as u8, choice: number };
                counts[target] = counts[target].wrapping_add(is_found.into());
            }
        }
        let total = counts.iter().map(|&count| usize::from(count)).sum::<usize>();
        let (mut all, mut length) = (vec![Source::default(); total + MOST_SOURCES], 0);
        for (found, &count) in found.iter().zip(&counts) {
            all[length..][..MOST_SOURCES].copy_from_slice(found);
            length += usize::from(count);
        }
        let _memory = team.reserve(4 * all.len() + 8 * chunks.capacity() + 3 * CHUNK)?;
        Ok(Sources { chunks, counts, all, _memory })
    }
}

/// How many of `list` are below `key`. It is quick if that is a little more than `hint`.
#[inline(always)]
fn gallop(list: &[u64], hint: usize, key: u64) -> usize {
    let first = if hint > 0 && list[hint - 1] >= key { 0 } else { hint };
    let mut reach = 64;
    while list.get(first + reach).is_some_and(|&pattern| pattern < key) {
        reach *= 4;
    }
    first + list[first..list.len().min(first + reach)].partition_point(|&pattern| pattern < key)
}
