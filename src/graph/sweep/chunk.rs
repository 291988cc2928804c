//! The states of a run of patterns, in one block of memory.

use bytemuck::{cast_slice, cast_slice_mut};

use super::pairing::PADDING;
use crate::engine::{Context, Reserved};
use crate::simd::prefetch;
use crate::{BigUint, Result};

/// Patterns in a chunk, which is one task.
pub(super) const CHUNK: usize = 128;

/// ```text
/// words   | a pairing a state, u64 | counts, u32 [state][counter][digit], lowest first | PADDING |
///           ^bounds[0]  ^bounds[1] ...     the states of pattern p are bounds[p]..bounds[p + 1]
/// ```
pub(super) struct Chunk {
    bounds: [u32; CHUNK + 1],
    states: usize,
    /// One block, since the allocator is slow with so many sizes.
    words: Box<[u64]>,
    counters: usize,
    pub digits: usize,
    pub memory: Reserved,
}

impl Chunk {
    /// A chunk whose counts are 0.
    #[inline(always)]
    pub fn new(
        bounds: &[u32],
        pairings: &[u64],
        counters: usize,
        digits: usize,
        context: &Context,
    ) -> Result<Self> {
        let states = pairings.len();
        let length = states + (states * counters * digits).div_ceil(2) + PADDING;
        let memory = context.hold((8 * length + size_of::<Self>() + 64) as u64)?;
        let (mut words, mut all) = (Vec::with_capacity(length), [states as u32; CHUNK + 1]);
        words.extend_from_slice(pairings);
        words.resize(length, 0);
        all[..bounds.len()].copy_from_slice(bounds);
        Ok(Self { bounds: all, states, words: words.into(), counters, digits, memory })
    }

    #[inline(always)]
    pub fn counts_mut(&mut self) -> &mut [u32] {
        let counts = cast_slice_mut(&mut self.words[self.states..]);
        &mut counts[..self.states * self.counters * self.digits]
    }

    #[inline(always)]
    pub fn group(&self, place: usize) -> Group<'_> {
        let [start, end] = [0, 1].map(|side| self.bounds[place + side] as usize);
        let size = self.counters * self.digits;
        Group {
            padded: &self.words[start..end + PADDING],
            counts: &cast_slice(&self.words[self.states..])[start * size..end * size],
            digits: self.digits,
        }
    }
}

/// The states of one pattern.
#[derive(Clone, Copy, Default)]
pub(super) struct Group<'a> {
    /// Their pairings, and [`PADDING`].
    pub padded: &'a [u64],
    pub counts: &'a [u32],
    pub digits: usize,
}

impl<'a> Group<'a> {
    #[inline(always)]
    pub fn pairings(&self) -> &'a [u64] {
        &self.padded[..self.padded.len().saturating_sub(PADDING)]
    }

    /// The ways to reach a state, if it has one counter.
    pub fn count(&self, state: usize) -> BigUint {
        BigUint::from_slice(&self.counts[state * self.digits..][..self.digits])
    }

    /// Fetches the first states. The CPU finds the later ones by itself.
    #[inline(always)]
    pub fn prefetch(&self, states: usize) {
        prefetch(&self.padded[..self.padded.len().min(states)]);
        prefetch(&self.counts[..self.counts.len().min(states)]);
    }
}
