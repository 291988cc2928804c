//! The states between two steps, grouped by pattern, and the taking of one step.
//!
//! Each pattern of the next layer gathers from the few patterns that lead to it. So patterns are
//! independent tasks. A task holds the chunks that it reads, and the tasks that read the same ones run
//! one after another. So a layer is freed about as fast as the next one grows.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::chunk::{CHUNK, Chunk, Group};
use super::merger::{Gather, Merger};
use super::pattern::Format;
use super::patterns::{Patterns, places};
use super::sources::{Buffers, SourceSearch};
use super::step::Step;
use crate::engine::Team;
use crate::{Isa, Result};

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
    pub fn first(format: &Format, counters: usize, team: &Team) -> Result<Self> {
        let mut chunk = Chunk::new(&[0], &[0], counters, 1, &team.context())?;
        chunk.counts_mut()[0] = 1;
        let patterns = Patterns::of([format.first].into_iter(), 1, team)?;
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
            group.prefetch(32);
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
        step: &Step,
        kinds: &Range<u32>,
        patterns: Arc<Patterns>,
        isa: Isa,
        share: f64,
        team: &Team,
    ) -> Result<Self> {
        let choices = step.choices(kinds);
        let (counters, shift) = (self.counters, step.shift());
        let targets =
            |chunk: usize| &patterns[chunk * CHUNK..patterns.len().min((chunk + 1) * CHUNK)];
        let tasks = patterns.len().div_ceil(CHUNK);
        let sources = team.map(tasks, 0.1 * share, |chunk, buffers: &mut Buffers, _| {
            let search = SourceSearch {
                patterns: &self.patterns,
                before: &self.chunks,
                shift,
                choices: &choices,
                targets: targets(chunk),
                buffers,
                team,
            };
            Ok(Mutex::new(Some(isa.with(search).expect("the instruction set was checked")?)))
        })?;
        drop(self);

        let mut order = Vec::from_iter(0..tasks);
        let untouched = !step.touched();
        order.sort_by_cached_key(|&chunk| targets(chunk)[0] & untouched);
        let made = team.map(tasks, 0.9 * share, |task, merger: &mut Merger, context| {
            let chunk = order[task];
            let targets = targets(order[task]);
            let mut held = sources[chunk].lock().expect("one thread has this task");
            let sources = held.as_ref().expect("a task that succeeds is not run again");
            let gather =
                Gather { merger, shift, choices: &choices, targets, sources, counters, context };
            let made = isa.with(gather).expect("the instruction set was checked")?;
            *held = None;
            Ok(Arc::new(made))
        })?;
        let mut chunks = vec![None; tasks];
        order.iter().zip(made).for_each(|(&at, chunk)| chunks[at] = Some(chunk));
        let chunks = Vec::from_iter(chunks.into_iter().flatten());
        let digits = chunks.iter().map(|chunk| chunk.digits).max().unwrap_or(1);
        Ok(Self { patterns, counters, digits, chunks })
    }
}
