//! The first splits of the bisecting join, which are by the diagonals of the key.
//!
//! The placements are sorted by key, so these splits move none: a list is just some keys. The outcome of
//! the first few splits is the number of a task. When every diagonal of the key is used up, a thread
//! copies the two lists and [bisects](super::bisect) them further.

use std::sync::Mutex;

use super::bisect::{Bisector, LONGEST_LIST};
use super::crew::{Crew, Stage};
use super::hits::{Hits, PART};
use super::sorted::Sorted;
use crate::Result;
use crate::engine::Context;
use crate::simd::Simd;

/// The most splits that make a task.
const TASK_SPLITS: u32 = 11;

/// A small join has a task for about so many of its placements.
const TASK_PLACEMENTS: usize = 1 << 13;

/// A probe does tasks until they are that part of the join which so many placements are of its lists.
const PROBED_PLACEMENTS: usize = 1 << 20;

/// Where the counts go.
pub struct Target<'a> {
    /// It has a line of `width` counts for each outer set.
    pub table: &'a mut [u16],
    pub width: usize,
    /// The diagonals outside the key.
    pub others: u32,
    /// The bytes that each thread may take for its hits.
    pub hits: usize,
}

/// The keys of the outer list, and those of the inner one, in rising order.
type Keys = [Vec<u16>; 2];

/// Adds the pairs that fit, of these outer and inner placements, to the target.
pub fn join<S: Simd>(
    simd: S,
    sorted: [&Sorted; 2],
    Target { table, width, others, hits }: Target,
    phase: &'static str,
    crew: &Crew,
) -> Result<()> {
    let parts = Vec::from_iter(table.chunks_mut(PART).map(Mutex::new));
    let all = sorted.map(|Sorted { counts, .. }| {
        Vec::from_iter((0..counts.len() as u16).filter(|&key| counts[usize::from(key)] > 0))
    });
    let bits = sorted[0].counts.len().ilog2();
    let placements: usize = sorted.iter().flat_map(|side| &side.counts).sum();
    let splits = bits.min(TASK_SPLITS).min((placements / TASK_PLACEMENTS + 1).ilog2());
    let tasks = 1 << splits;
    let probed = tasks * PROBED_PLACEMENTS / placements.max(PROBED_PLACEMENTS);
    let stage = Stage { phase, tasks, probed: probed.max(16), is_main: true };
    let new = |context: &Context| {
        Ok(Bisector::new(simd, Hits::new(&parts, hits, context)?, width, others))
    };
    crew.stage(stage, new, |task, bisector, context| {
        let mut keys = all.clone();
        // The longest lists come first: they are those off the diagonals.
        for split_number in 0..splits {
            let is_on = task >> split_number & 1 == 1;
            keys = split(sorted, &keys, bits - 1 - split_number, is_on);
        }
        descend(sorted, &keys, bits - splits, bisector, context)
    })?;
    Ok(())
}

/// One of the two pairs of lists into which a bit of the key splits a pair.
fn split(sorted: [&Sorted; 2], keys: &Keys, bit: u32, is_on: bool) -> Keys {
    let length = |side: usize| -> usize {
        keys[side].iter().map(|&key| sorted[side].counts[usize::from(key)]).sum()
    };
    let long = usize::from(length(1) > length(0));
    [0, 1].map(|side| {
        let is_kept = |key: &u16| match (key >> bit & 1 == 1, side == long) {
            (has_bit, true) => has_bit == is_on,
            (has_bit, false) => !(has_bit && is_on),
        };
        keys[side].iter().copied().filter(is_kept).collect()
    })
}

/// Joins two lists, of whose keys the lowest `bits` can still keep a pair apart.
fn descend<S: Simd>(
    sorted: [&Sorted; 2],
    keys: &Keys,
    bits: u32,
    bisector: &mut Bisector<S>,
    context: &Context,
) -> Result<()> {
    if keys.iter().any(Vec::is_empty) {
        return Ok(());
    }
    if let Some(bit) = bits.checked_sub(1) {
        return [false, true].into_iter().try_for_each(|is_on| {
            descend(sorted, &split(sorted, keys, bit, is_on), bit, bisector, context)
        });
    }
    let [outer, inner] = [0, 1].map(|side| batches(sorted[side], &keys[side]));
    for outer in &outer {
        inner.iter().try_for_each(|inner| bisector.join([outer, inner], context))?;
    }
    Ok(())
}

/// The placements of some keys, in batches that a thread has room for.
fn batches<'a>(sorted: &'a Sorted, keys: &[u16]) -> Vec<Vec<&'a [u64]>> {
    let mut batches = vec![Vec::new()];
    let all: usize = keys.iter().map(|&key| sorted.counts[usize::from(key)]).sum();
    let size = all.div_ceil(all.div_ceil(LONGEST_LIST));
    let mut room = size;
    for run in keys.chunk_by(|&key, &next| key + 1 == next) {
        let first = usize::from(run[0]);
        for mut words in sorted.with_keys(first..first + run.len()) {
            while !words.is_empty() {
                if room == 0 {
                    batches.push(Vec::new());
                    room = size;
                }
                let (some, rest) = words.split_at(words.len().min(room));
                batches.last_mut().expect("there is one").push(some);
                room -= some.len();
                words = rest;
            }
        }
    }
    batches
}
