//! Sweeps the degree patterns alone, forwards and then back from the join.
//!
//! Patterns are far fewer than states, and a state whose pattern leads to no partner in the other
//! half need never be made.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::schedule::{HUB, SQUARES, Schedule, Step};
use crate::Result;
use crate::engine::{Reserved, Team};

/// Patterns, or words of the index, in one task.
const TASK: usize = 1 << 13;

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
    /// The concatenation of `parts`. On a long board the layers repeat, so `similar` is shared if equal.
    fn new(parts: &[Vec<u64>], similar: Option<&Arc<Self>>, team: &Team) -> Result<Arc<Self>> {
        if let Some(similar) = similar.filter(|similar| similar.iter().eq(parts.iter().flatten())) {
            return Ok(Arc::clone(similar));
        }
        let memory = team.reserve(8 * parts.iter().map(Vec::len).sum::<usize>())?;
        Ok(Arc::new(Self { list: parts.concat(), _memory: memory }))
    }
}

/// The patterns before each step of a half, and after the last.
pub(super) type Layers = Vec<Arc<Patterns>>;

/// A byte of a pattern, read as four digits in base 3.
const TERNARY: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] =
            ((byte & 3) + 3 * (byte >> 2 & 3) + 9 * (byte >> 4 & 3) + 27 * (byte >> 6)) as u8;
        byte += 1;
    }
    table
};

/// A set of patterns, as one bit for every pattern there could be. It is empty between uses.
///
/// A word has 32 of those bits, and above them the place in the list of its first pattern.
pub(super) struct Index {
    words: Vec<AtomicU64>,
    /// Between steps, only this many slots can have been touched.
    slots: u32,
    /// What a degree of the hub adds to a pattern's number.
    hub: usize,
    _memory: Reserved,
}

impl Index {
    pub fn new(schedule: &Schedule, team: &Team) -> Result<Self> {
        let slots = 2 * schedule.width + 1;
        let hub = 3_usize.pow(slots);
        let words = (if schedule.has_hub { 3 * hub } else { hub }).div_ceil(32);
        let memory = team.reserve(8 * words)?;
        Ok(Self {
            words: (0..words).map(|_| AtomicU64::new(0)).collect(),
            slots,
            hub,
            _memory: memory,
        })
    }

    /// The pattern read in base 3. It is below 3^18, so nothing wraps.
    #[inline(always)]
    fn number(&self, pattern: u64) -> usize {
        let digits = pattern.to_le_bytes()[..5].iter().rev().fold(0_usize, |number, &byte| {
            number.wrapping_mul(81).wrapping_add(TERNARY[usize::from(byte)].into())
        });
        digits.wrapping_add(self.hub.wrapping_mul((pattern >> (2 * HUB)) as usize))
    }

    fn pattern(&self, number: usize) -> u64 {
        let (mut rest, mut pattern) = ((number % self.hub) as u32, 0);
        for byte in 0..5 {
            let digits = u64::from(rest % 81);
            pattern |= (digits + digits / 3 + digits / 9 * 4 + digits / 27 * 16) << (8 * byte);
            rest /= 81;
        }
        pattern | ((number / self.hub) as u64) << (2 * HUB)
    }

    fn insert(&self, pattern: u64) {
        let number = self.number(pattern);
        let (word, bit) = (&self.words[number / 32], 1 << (number % 32));
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    /// Empties the set into lists, in rising order.
    fn drain(&self, team: &Team) -> Result<Vec<Vec<u64>>> {
        team.map(self.words.len().div_ceil(4 * TASK), 0.0, |task, (): &mut (), _| {
            let mut patterns = Vec::new();
            for (at, word) in self.words.iter().enumerate().skip(task * 4 * TASK).take(4 * TASK) {
                let mut bits = word.load(Relaxed);
                if bits != 0 {
                    word.store(0, Relaxed);
                }
                while bits != 0 {
                    patterns.push(self.pattern(32 * at + bits.trailing_zeros() as usize));
                    bits &= bits - 1;
                }
            }
            Ok(patterns)
        })
    }

    /// Does `work` while the set is `patterns`, whose places [`Index::find`] then gives.
    pub fn holding<T>(
        &self,
        patterns: &[u64],
        team: &Team,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        each_part(patterns, 0.0, team, |first, part| {
            let mut last = first.checked_sub(1).map(|before| self.number(patterns[before]) / 32);
            for (&pattern, place) in part.iter().zip(first as u64..) {
                let number = self.number(pattern);
                let place = if last.replace(number / 32) == Some(number / 32) { 0 } else { place };
                self.words[number / 32].fetch_or(place << 32 | 1 << (number % 32), Relaxed);
            }
        })?;
        let result = work()?;
        each_part(patterns, 0.0, team, |_, part| {
            part.iter()
                .for_each(|&pattern| self.words[self.number(pattern) / 32].store(0, Relaxed));
        })?;
        Ok(result)
    }

    #[inline(always)]
    pub fn find(&self, pattern: u64) -> Option<usize> {
        if (pattern & SQUARES) >> (2 * self.slots) != 0 {
            return None;
        }
        let number = self.number(pattern);
        let (word, bit) = (self.words[number / 32].load(Relaxed), 1 << (number % 32));
        let place = (word >> 32).wrapping_add((word & (bit - 1)).count_ones().into());
        (word & bit != 0).then_some(place as usize)
    }
}

/// Runs `task` on consecutive parts of `patterns`, each with the place of its first.
fn each_part<T: Send>(
    patterns: &[u64],
    share: f64,
    team: &Team,
    task: impl Fn(usize, &[u64]) -> T + Sync,
) -> Result<Vec<T>> {
    team.map(patterns.len().div_ceil(TASK), share, |part, (): &mut (), _| {
        Ok(task(part * TASK, &patterns[part * TASK..patterns.len().min((part + 1) * TASK)]))
    })
}

/// The layers of the near half, and of the far half if it has its own.
pub(super) fn useful(
    schedule: &Schedule,
    index: &Index,
    share: f64,
    team: &Team,
) -> Result<(Layers, Option<Layers>)> {
    let steps = schedule.near.len() + schedule.far.as_ref().map_or(0, Vec::len);
    let period = 2 * schedule.width as usize;
    let pass = Pass { index, team, period, share: share / (2 * steps) as f64 };
    let near = pass.forwards(&schedule.near)?;
    let far = schedule.far.as_ref().map(|steps| pass.forwards(steps)).transpose()?;

    let last = |layers: &Layers| Arc::clone(&layers[layers.len() - 1]);
    let (near_last, far_last) = (last(&near), last(far.as_ref().unwrap_or(&near)));
    let meets = |pattern| index.find(schedule.partner(pattern)).is_some();
    let counts = |pattern| schedule.weight(pattern) > 0;
    let is_shared = far.is_none();
    let near_last = pass.keep(&near_last, &far_last, None, |pattern| {
        meets(pattern) && (counts(pattern) || (is_shared && counts(schedule.partner(pattern))))
    })?;
    let far = schedule.far.as_ref().zip(far).map(|(steps, layers)| {
        pass.backwards(steps, layers, pass.keep(&far_last, &near_last, None, meets)?)
    });
    drop(far_last);
    Ok((pass.backwards(&schedule.near, near, near_last)?, far.transpose()?))
}

struct Pass<'a> {
    index: &'a Index,
    team: &'a Team,
    /// Steps after which the layers of a long board repeat.
    period: usize,
    /// One step's share of the progress.
    share: f64,
}

impl Pass<'_> {
    /// Every pattern that the steps can reach.
    fn forwards(&self, steps: &[Step]) -> Result<Layers> {
        let mut layers = vec![Patterns::new(&[vec![0]], None, self.team)?];
        for step in steps {
            each_part(&layers[layers.len() - 1], self.share, self.team, |_, part| {
                for &pattern in part {
                    let targets =
                        step.choices.iter().filter_map(|choice| step.after(pattern, choice));
                    targets.for_each(|target| self.index.insert(target));
                }
            })?;
            let similar = layers.len().checked_sub(self.period).map(|earlier| &layers[earlier]);
            layers.push(Patterns::new(&self.index.drain(self.team)?, similar, self.team)?);
        }
        Ok(layers)
    }

    /// Keeps of each layer the patterns that lead to `last`.
    fn backwards(&self, steps: &[Step], mut layers: Layers, last: Arc<Patterns>) -> Result<Layers> {
        layers[steps.len()] = last;
        for (at, step) in steps.iter().enumerate().rev() {
            layers[at] =
                self.keep(&layers[at], &layers[at + 1], layers.get(at + self.period), |pattern| {
                    let mut targets =
                        step.choices.iter().filter_map(|choice| step.after(pattern, choice));
                    targets.any(|target| self.index.find(target).is_some())
                })?;
        }
        Ok(layers)
    }

    /// The `patterns` that pass a test, which is made while the index holds `others`.
    fn keep(
        &self,
        patterns: &[u64],
        others: &[u64],
        similar: Option<&Arc<Patterns>>,
        test: impl Fn(u64) -> bool + Sync,
    ) -> Result<Arc<Patterns>> {
        let parts = self.index.holding(others, self.team, || {
            each_part(patterns, self.share, self.team, |_, part| {
                part.iter().copied().filter(|&pattern| test(pattern)).collect()
            })
        })?;
        Patterns::new(&parts, similar, self.team)
    }
}
