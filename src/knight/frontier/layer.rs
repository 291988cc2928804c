//! The states between two steps, grouped by pattern, and the taking of one step.
//!
//! Each pattern of the next layer gathers from the few patterns that lead to it. So patterns are
//! independent tasks. A task holds the chunks that it reads, and the tasks that read the same ones run
//! one after another. So a layer is freed about as fast as the next one grows.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytemuck::{cast_slice, cast_slice_mut};

use super::merger::{Gather, Merger};
use super::pairing::PADDING;
use super::patterns::{Patterns, places};
use super::sources::{Buffers, Tracing};
use super::step::Step;
use crate::engine::{Context, Reserved, Team};
use crate::simd::prefetch;
use crate::{Isa, Result};

/// Patterns in a chunk, which is one task.
pub(super) const CHUNK: usize = 128;

pub(super) struct Chunk {
    /// Where each pattern's states start, and where the last ends.
    bounds: [u32; CHUNK + 1],
    states: usize,
    /// The pairings, then the counts by state, counter and digit, the lowest first, and then padding.
    /// They are one block, since the allocator is slow with so many sizes.
    words: Box<[u64]>,
    counters: usize,
    pub digits: usize,
    memory: Reserved,
}

impl Chunk {
    /// A chunk whose counts are 0.
    #[inline(always)]
    pub fn new(
        (bounds, pairings): (&[u32], &[u64]),
        [counters, digits]: [usize; 2],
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

    /// Fetches the first states. The CPU finds the later ones by itself.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.padded[..self.padded.len().min(32)]);
        prefetch(&self.counts[..self.counts.len().min(32)]);
    }
}

#[derive(Clone)]
pub(super) struct Layer {
    pub patterns: Arc<Patterns>,
    pub counters: usize,
    /// The most that any chunk has.
    pub digits: usize,
    pub chunks: Vec<Arc<Chunk>>,
}

impl Layer {
    /// The layer before the first step: one way to have chosen nothing.
    pub fn first(counters: usize, team: &Team) -> Result<Self> {
        let mut chunk = Chunk::new((&[0], &[0]), [counters, 1], &team.context())?;
        chunk.counts_mut()[0] = 1;
        let patterns = Patterns::of([0].into_iter(), 1, team)?;
        Ok(Self { patterns, counters, digits: 1, chunks: vec![Arc::new(chunk)] })
    }

    /// The states of each of at most [`CHUNK`] patterns, if it has any.
    pub fn find(&self, patterns: &[u64]) -> Vec<Option<Group<'_>>> {
        let mut found = [0; CHUNK];
        places(&self.patterns, patterns, &mut found);
        let group = |(pattern, place): (&u64, usize)| {
            let chunk =
                self.chunks.get(place / CHUNK).filter(|_| self.patterns[place] == *pattern)?;
            let group = chunk.group(place % CHUNK);
            group.prefetch();
            Some(group).filter(|group| !group.pairings().is_empty())
        };
        patterns.iter().zip(found).map(group).collect()
    }

    pub fn bytes(&self) -> usize {
        8 * self.patterns.len()
            + self.chunks.iter().map(|chunk| chunk.memory.bytes()).sum::<usize>()
    }

    /// The states of `patterns` after `step`, with a counter for each of `kinds`.
    pub fn next(
        self,
        (step, kinds): (&Step, &Range<u32>),
        patterns: Arc<Patterns>,
        isa: Isa,
        share: f64,
        team: &Team,
    ) -> Result<Self> {
        let (choices, counters) = (step.choices(kinds), self.counters);
        let targets =
            |chunk: usize| &patterns[chunk * CHUNK..patterns.len().min((chunk + 1) * CHUNK)];
        let tasks = patterns.len().div_ceil(CHUNK);
        let sources = team.map(tasks, 0.1 * share, |chunk, buffers: &mut Buffers, _| {
            let tracing = Tracing {
                layer: &self,
                step: *step,
                choices: &choices,
                targets: targets(chunk),
                buffers,
                team,
            };
            Ok(Mutex::new(Some(isa.with(tracing).expect("the instruction set was checked")?)))
        })?;
        drop(self);

        let (mut order, untouched) = (Vec::from_iter(0..tasks), !step.touched());
        order.sort_by_cached_key(|&chunk| targets(chunk)[0] & untouched);
        let mut chunks = team.map(tasks, 0.9 * share, |task, merger: &mut Merger, context| {
            let (chunk, targets) = (order[task], targets(order[task]));
            let mut held = sources[chunk].lock().expect("one thread has this task");
            let sources = held.as_ref().expect("a task that succeeds is not run again");
            let gather =
                Gather { merger, step, choices: &choices, targets, sources, counters, context };
            let made = isa.with(gather).expect("the instruction set was checked")?;
            *held = None;
            Ok((chunk, Arc::new(made)))
        })?;
        chunks.sort_unstable_by_key(|(chunk, _)| *chunk);
        let chunks = Vec::from_iter(chunks.into_iter().map(|(_, chunk)| chunk));
        let digits = chunks.iter().map(|chunk| chunk.digits).max().unwrap_or(1);
        Ok(Self { patterns, counters, digits, chunks })
    }
}
