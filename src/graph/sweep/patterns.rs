//! Takes the degree patterns alone through a step, forwards or backwards.
//!
//! Patterns are far fewer than states, and a state whose pattern leads to no meeting of its slice need
//! never be made. A choice keeps the order of patterns, so a layer is a merge of sorted lists.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::pattern::Shift;
use super::step::{Choice, Step};
use crate::engine::{Reserved, Team};
use crate::simd::{Rule, Simd, WithSimd, prefetch, vectorised};
use crate::{Isa, Result};

/// About the patterns that one task reads.
const TASK: usize = 1 << 12;

/// The patterns whose words of a filter are fetched together.
const BATCH: usize = 128;

/// The bits of those first slots of a pattern that do not choose a filter's window, and its words.
const NEAR_BITS: u32 = 14;
const WINDOW: usize = 256;

/// Patterns in rising order.
pub(super) struct Patterns {
    list: Vec<u64>,
    _memory: Reserved,
}

impl Deref for Patterns {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.list
    }
}

impl Patterns {
    /// At most `most` patterns, in any order.
    pub fn of(patterns: impl Iterator<Item = u64>, most: usize, team: &Team) -> Result<Arc<Self>> {
        let _memory = team.reserve(8 * most)?;
        let mut list = Vec::with_capacity(most);
        list.extend(patterns);
        list.sort_unstable();
        list.dedup();
        Ok(Arc::new(Self { list, _memory }))
    }

    /// Those that are in either.
    pub fn united(one: Arc<Self>, other: Arc<Self>, team: &Team) -> Result<Arc<Self>> {
        if one.is_empty() {
            return Ok(other);
        }
        let (middle, end) = (one.len(), one.len() + other.len());
        let _memory = team.reserve(8 * end)?;
        let mut list = [&one[..], &other[..]].concat();
        drop((one, other));
        let _spare = team.reserve(8 * end)?;
        unite(&mut list, &mut Vec::new(), vec![0, middle, end]);
        Ok(Arc::new(Self { list, _memory }))
    }

    /// Every pattern that a step leads to from these, or with a filter those that pass it and lead to these.
    pub fn spread(
        self: Arc<Self>,
        step: &Step,
        back: Option<&Filter>,
        isa: Isa,
        share: f64,
        team: &Team,
    ) -> Result<Arc<Self>> {
        let shift = step.shift();
        // Whether or not a choice is allowed, this keeps the order.
        let image = |pattern: u64, choice: &Choice| match back {
            None => i128::from(pattern) + choice.added,
            Some(_) => i128::from(shift.lifted(pattern)) - choice.added,
        };
        // Each task makes the images between two bounds.
        let choices = step.choices(&(0..0));
        let mut bounds = Vec::new();
        for &pattern in self.iter().step_by(TASK).skip(1) {
            bounds.extend(choices.iter().map(|choice| image(pattern, choice)));
        }
        bounds.sort_unstable();
        let inner = bounds.into_iter().step_by(choices.len().max(1));
        let bounds = Vec::from_iter([i128::MIN].into_iter().chain(inner).chain([i128::MAX]));
        let parts = team.map(bounds.len() - 1, share, |task, buffers: &mut [Vec<u64>; 2], _| {
            let runs = choices.iter().map(|choice| {
                let [first, end] = [bounds[task], bounds[task + 1]]
                    .map(|bound| self.partition_point(|&pattern| image(pattern, choice) < bound));
                (choice, &self[first..end])
            });
            let spread = Spread { step, shift, runs: runs.collect(), back, buffers };
            let images = isa.with(spread).expect("the instruction set was checked");
            Ok((team.reserve(8 * images.len())?, images))
        })?;
        drop(self);
        let length = parts.iter().map(|part| part.1.len()).sum();
        let _memory = team.reserve(8 * length)?;
        let mut list = Vec::with_capacity(length);
        parts.into_iter().for_each(|part| list.extend(part.1));
        Ok(Arc::new(Self { list, _memory }))
    }
}

/// One task of [`Patterns::spread`]: the patterns that each choice takes to its images.
struct Spread<'a> {
    step: &'a Step,
    shift: Shift,
    runs: Vec<(&'a Choice, &'a [u64])>,
    back: Option<&'a Filter>,
    buffers: &'a mut [Vec<u64>; 2],
}

impl WithSimd for Spread<'_> {
    type Output = Vec<u64>;

    fn call<S: Simd>(self, simd: S) -> Vec<u64> {
        let Self { step, shift, runs, back, buffers: [images, spare] } = self;
        let mut ends = vec![0];
        images.clear();
        vectorised!(simd, {
            let mut sums = [0; 256];
            let mut tests = [0; 256];
            for (choice, run) in runs {
                if back.is_none() {
                    simd.select(run, run, choice.forwards(), images);
                }
                for run in run.chunks(sums.len()).filter(|_| back.is_some()) {
                    for ((sum, test), &pattern) in sums.iter_mut().zip(&mut tests).zip(run) {
                        (*sum, *test) =
                            (shift.lifted(pattern), shift.filled(shift.lifted(pattern)));
                    }
                    simd.select(
                        &tests[..run.len()],
                        &sums[..run.len()],
                        choice.backwards(),
                        images,
                    );
                }
                ends.push(images.len());
            }
            ends.dedup();
            unite(images, spare, ends);
            let allowed = [step.format.first.checked_sub(1), Some(step.format.last())];
            let [first, end] = allowed.map(|most| images.partition_point(|&it| Some(it) <= most));
            let images = &mut images[first..end];
            let Some(filter) = back else {
                spare.clear();
                spare.extend(images.iter().map(|&sum| shift.filled(shift.lowered(sum))));
                images.iter_mut().for_each(|image| *image = shift.lowered(*image));
                let mut kept = Vec::new();
                simd.select(spare, images, Rule::with(step.needed), &mut kept);
                return kept;
            };
            let mut kept = 0_usize;
            for first in (0..images.len()).step_by(BATCH) {
                let batch = first..images.len().min(first + BATCH);
                let mut places = [(0, 0); BATCH];
                for (place, &image) in places.iter_mut().zip(&images[batch.clone()]) {
                    *place = filter.place(image);
                    prefetch(&filter.words[place.0..][..1]);
                }
                for (at, place) in batch.zip(places) {
                    images[kept] = images[at];
                    kept = kept.wrapping_add(filter.has(place).into());
                }
            }
            images[..kept].to_vec()
        })
    }
}

/// Makes one rising list without repeats of the rising runs between `ends`.
#[inline(always)]
fn unite(list: &mut Vec<u64>, spare: &mut Vec<u64>, mut ends: Vec<usize>) {
    spare.resize(list.len(), 0);
    while ends.len() > 2 {
        let mut merged = vec![0];
        let mut length = 0_usize;
        for first in (0..ends.len() - 1).step_by(2) {
            let [mut a, middle, end] = [0, 1, 2].map(|at| ends[(first + at).min(ends.len() - 1)]);
            let mut b = middle;
            let lower = &list[..middle];
            let upper = &list[..end];
            while let (Some(&x), Some(&y)) = (lower.get(a), upper.get(b)) {
                spare[length] = x.min(y);
                (a, b) = (a.wrapping_add((x <= y).into()), b.wrapping_add((y <= x).into()));
                length = length.wrapping_add(1);
            }
            for rest in [&lower[a..], &upper[b..]] {
                spare[length..][..rest.len()].copy_from_slice(rest);
                length += rest.len();
            }
            merged.push(length);
        }
        std::mem::swap(list, spare);
        ends = merged;
    }
    list.truncate(ends[ends.len() - 1]);
}

/// For each key, the last place in `list` that holds no more than it, or else 0. The searches go in step,
/// so that none waits for another's load.
#[inline(always)]
pub(super) fn places(list: &[u64], keys: &[u64], places: &mut [usize]) {
    let mut size = list.len();
    let places = &mut places[..keys.len()];
    places.fill(0);
    while size > 1 {
        let half = size / 2;
        for (place, key) in places.iter_mut().zip(keys) {
            let next = place.wrapping_add(half);
            *place = std::hint::select_unpredictable(list[next] <= *key, next, *place);
        }
        size -= half;
    }
}

/// A Bloom filter of a layer's patterns. The few others that pass it have no states, and so cost little.
///
/// Patterns are tested in order, so those that differ only in their first slots share a *window* of it.
pub(super) struct Filter {
    words: Vec<AtomicU64>,
    _memory: Reserved,
}

impl Filter {
    pub fn new(patterns: &[u64], team: &Team) -> Result<Self> {
        let words = patterns.len() / 6 + 1;
        let _memory = team.reserve(8 * words)?;
        let filter = Self { words: (0..words).map(|_| 0.into()).collect(), _memory };
        let is_alone = team.threads() == 1;
        team.map(patterns.len().div_ceil(4 * TASK), 0.0, |task, (): &mut (), _| {
            for &pattern in patterns[task * 4 * TASK..].iter().take(4 * TASK) {
                let (word, bits) = filter.place(pattern);
                let word = &filter.words[word];
                if is_alone {
                    word.store(word.load(Relaxed) | bits, Relaxed);
                } else {
                    word.fetch_or(bits, Relaxed);
                }
            }
            Ok(())
        })?;
        Ok(filter)
    }

    #[inline(always)]
    fn place(&self, pattern: u64) -> (usize, u64) {
        let mixed = |bits: u64| {
            let product = u128::from(bits) * 0x9e37_79b9_7f4a_7c15;
            (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
        };
        let below =
            |hash: u64, bound: usize| ((hash >> 32).wrapping_mul(bound as u64) >> 32) as usize;
        let hash = mixed(pattern);
        let window = self.words.len().min(WINDOW);
        let start = below(mixed(pattern >> NEAR_BITS), self.words.len() - window + 1);
        let word = start.wrapping_add(below(hash, window));
        (word, 1 << (hash >> 14 & 63) | 1 << (hash >> 20 & 63) | 1 << (hash >> 26 & 63))
    }

    /// Whether a pattern may be one of the layer's.
    pub fn passes(&self, pattern: u64) -> bool {
        self.has(self.place(pattern))
    }

    #[inline(always)]
    fn has(&self, (word, bits): (usize, u64)) -> bool {
        self.words[word].load(Relaxed) & bits == bits
    }
}
