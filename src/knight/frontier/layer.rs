//! The states between two steps, grouped by pattern, and the taking of one step.
//!
//! Each pattern of the next layer gathers from the few patterns that lead to it. So patterns are
//! independent tasks, and equal states only have to be found within one pattern, in a table that
//! fits the cache.
//!
//! Counts are digits of 32 bits, as many as they need. A step adds them in 64 bits, and carries at its
//! end. A state is the sum of at most 2^9 others (16 choices, by 16 places for a splice, twice for
//! a mark), so those sums cannot wrap.

use std::sync::Arc;

use super::pairing::Splice;
use super::patterns::{Index, Patterns};
use super::schedule::{Step, path_ends};
use super::wide::{self, is_wide};
use crate::Result;
use crate::engine::{Reserved, Team};
use crate::simd::Simd;

/// Patterns in a chunk, which is one task.
pub(super) const CHUNK: usize = 128;

struct Chunk {
    /// Where each pattern's states start, and where the last ends.
    bounds: Box<[u32]>,
    pairings: Box<[u64]>,
    /// By state, counter and digit, the lowest first.
    counts: Box<[u32]>,
    digits: usize,
    _memory: Reserved,
}

/// The states of one pattern.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub pairings: &'a [u64],
    pub counts: &'a [u32],
    pub digits: usize,
}

pub(super) struct Layer {
    pub patterns: Arc<Patterns>,
    pub counters: usize,
    /// The most that any chunk has.
    pub digits: usize,
    chunks: Vec<Chunk>,
}

impl Layer {
    /// The layer before the first step: one way to have chosen nothing.
    pub fn first(patterns: Arc<Patterns>, counters: usize, team: &Team) -> Result<Self> {
        let chunk = Chunk {
            bounds: [0, 1].into(),
            pairings: [0].into(),
            counts: (0..counters).map(|counter| u32::from(counter == 0)).collect(),
            digits: 1,
            _memory: team.reserve(0)?,
        };
        Ok(Self { patterns, counters, digits: 1, chunks: vec![chunk] })
    }

    #[inline(always)]
    pub fn group(&self, place: usize) -> Group<'_> {
        let chunk = &self.chunks[place / CHUNK];
        let [start, end] = [0, 1].map(|side| chunk.bounds[place % CHUNK + side] as usize);
        let size = self.counters * chunk.digits;
        Group {
            pairings: &chunk.pairings[start..end],
            counts: &chunk.counts[start * size..end * size],
            digits: chunk.digits,
        }
    }

    /// The states of `patterns` after `step`.
    pub fn next<S: Simd>(
        self,
        simd: S,
        step: &Step,
        patterns: Arc<Patterns>,
        index: &Index,
        share: f64,
        team: &Team,
    ) -> Result<Self> {
        let chunks = index.holding(&self.patterns, team, || {
            team.map(patterns.len().div_ceil(CHUNK), share, |task, merger: &mut Merger, _| {
                let targets = &patterns[task * CHUNK..patterns.len().min((task + 1) * CHUNK)];
                merger.begin(self.counters, self.digits);
                simd.run(
                    #[inline(always)]
                    || {
                        for &target in targets {
                            merger.gather(simd, &self, step, target, index);
                        }
                    },
                );
                merger.finish(team)
            })
        })?;
        let digits = chunks.iter().map(|chunk| chunk.digits).max().unwrap_or(1);
        Ok(Self { patterns, counters: self.counters, digits, chunks })
    }
}

/// Builds a chunk.
#[derive(Default)]
struct Merger {
    counters: usize,
    digits: usize,
    bounds: Vec<u32>,
    /// The chunk's states so far. Beyond them is room, and there the sums are 0.
    states: usize,
    pairings: Vec<u64>,
    sums: Vec<u64>,
    /// Open addressing. An entry is a state's place plus `offset`, so those of earlier patterns and
    /// chunks read as empty, and the table need not be cleared.
    table: Vec<u32>,
    offset: u32,
    /// The pairings of one source after its splice, and their places in it.
    spliced: Vec<(u64, usize)>,
    /// For all of these buffers.
    memory: Option<Reserved>,
}

impl Merger {
    fn begin(&mut self, counters: usize, digits: usize) {
        self.sums[..self.states * self.counters * self.digits].fill(0);
        // A chunk has fewer than 128 * 15!! + 17!! < 2^29 states.
        self.offset += self.states as u32 + 1;
        if self.offset >= 1 << 31 {
            self.table.fill(0);
            self.offset = 1;
        }
        (self.counters, self.digits, self.states) = (counters, digits, 0);
        self.bounds.splice(.., [0]);
    }

    /// Adds the states of the pattern `target`.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, layer: &Layer, step: &Step, target: u64, index: &Index) {
        let (mut found, mut sources, mut total) = ([(0, 0, 0); 16], 0, 0);
        for (number, choice) in step.choices.iter().enumerate() {
            if let Some(pattern) = step.before(target, choice)
                && let Some(place) = index.find(pattern)
            {
                found[sources] = (number, pattern, place);
                sources += 1;
                total += layer.group(place).pairings.len();
            }
        }
        let room = self.states + total + 1;
        let slots = (8 * total).min(2 * total + (1 << 14)).next_power_of_two().max(64);
        grow(&mut self.pairings, room);
        grow(&mut self.sums, room * self.counters * self.digits);
        grow(&mut self.spliced, total + 1);
        grow(&mut self.table, slots);
        let first = self.states;
        for &(number, pattern, place) in &found[..sources] {
            let choice = &step.choices[number];
            let group = layer.group(place);
            let kept = match choice.link {
                None => self.splice(group, |pairing| (pairing, true)),
                Some(link) if is_wide(pattern) || is_wide(target) => {
                    self.splice(group, |pairing| {
                        wide::after_move(pattern, pairing, link)
                            .map_or((0, false), |pairing| (pairing, true))
                    })
                }
                Some(link) => {
                    let splice = Splice::of_move(pattern, link);
                    self.splice(
                        group,
                        #[inline(always)]
                        |pairing| (splice.apply(simd, pairing), !splice.closes_loop(pairing)),
                    )
                }
            };
            // Only a move that connects two pieces can make different pairings equal.
            let connects = path_ends(target).count_ones() < path_ends(pattern).count_ones();
            let slots = if sources == 1 && !connects { 0 } else { slots };
            if self.counters * self.digits == 1 {
                self.add::<true>(group, kept, choice.mark, first, slots);
            } else {
                self.add::<false>(group, kept, choice.mark, first, slots);
            }
        }
        self.bounds.push(self.states as u32);
    }

    /// Notes what `change` makes of each pairing, where it says to keep that. Returns how many it kept.
    #[inline(always)]
    fn splice(&mut self, group: Group, change: impl Fn(u64) -> (u64, bool)) -> usize {
        let (spliced, mut kept) = (&mut self.spliced[..], 0_usize);
        for (place, &pairing) in group.pairings.iter().enumerate() {
            let (pairing, keep) = change(pairing);
            spliced[kept] = (pairing, place);
            kept = kept.wrapping_add(usize::from(keep));
        }
        kept
    }

    /// Adds the `kept` spliced states of `group` to the states from `first` on, using `slots` entries
    /// of the table. With none, they are known to be new. `SMALL` says that a state has one counter of
    /// one digit.
    #[inline(always)]
    fn add<const SMALL: bool>(
        &mut self,
        group: Group,
        kept: usize,
        mark: Option<usize>,
        first: usize,
        slots: usize,
    ) {
        let (table, pairings, sums) =
            (&mut self.table[..slots], &mut self.pairings[..], &mut self.sums[..]);
        let (offset, mut states) = (self.offset as usize, self.states);
        let shift = 64 - slots.max(2).ilog2();
        for &(pairing, place) in &self.spliced[..kept] {
            // Whether a state is new is a coin toss, so nothing here branches on it.
            pairings[states] = pairing;
            let mut state = states;
            if slots > 0 {
                let mut slot = (pairing.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize;
                loop {
                    let entry = table[slot] as usize;
                    let is_empty = entry < offset.wrapping_add(first);
                    state = std::hint::select_unpredictable(
                        is_empty,
                        states,
                        entry.wrapping_sub(offset),
                    );
                    if pairings[state] == pairing {
                        break;
                    }
                    slot = slot.wrapping_add(1) & slots.wrapping_sub(1);
                }
                table[slot] = state.wrapping_add(offset) as u32;
            }
            states = states.wrapping_add(usize::from(state == states));
            if SMALL {
                sums[state] = sums[state].wrapping_add(group.counts[place].into());
                continue;
            }
            let (from, to) = (self.counters * group.digits, self.counters * self.digits);
            let (counts, sums) =
                (&group.counts[place * from..][..from], &mut sums[state * to..][..to]);
            if from == to {
                add_digits(sums, counts);
            } else {
                for (sums, counts) in sums.chunks_mut(self.digits).zip(counts.chunks(group.digits))
                {
                    add_digits(sums, counts);
                }
            }
            if let Some(mark) = mark {
                add_digits(&mut sums[mark * self.digits..], &counts[..group.digits]);
            }
        }
        self.states = states;
    }

    /// Carries, and packs the chunk.
    fn finish(&mut self, team: &Team) -> Result<Chunk> {
        let words = self.pairings.len() + self.sums.len() + 2 * self.spliced.len();
        team.reserve_up_to(&mut self.memory, 8 * words + 4 * self.table.len())?;
        let sums = &self.sums[..self.states * self.counters * self.digits];
        // A top digit's sum that is below this stays one digit, whatever is carried into it.
        let safe = (1 << 32) - if self.digits == 1 { 0 } else { 1 << 10 };
        let tops = sums.iter().skip(self.digits - 1).step_by(self.digits);
        let digits = self.digits + usize::from(tops.fold(0, |top, &sum| sum.max(top)) >= safe);
        let memory = team.reserve(self.states * (8 + 4 * self.counters * digits) + 8 * CHUNK)?;
        let counts = if digits == 1 {
            sums.iter().map(|&sum| sum as u32).collect()
        } else {
            let mut counts = vec![0; self.states * self.counters * digits].into_boxed_slice();
            for (count, sums) in counts.chunks_exact_mut(digits).zip(sums.chunks_exact(self.digits))
            {
                let mut carry = 0;
                for (at, digit) in count.iter_mut().enumerate() {
                    carry += sums.get(at).unwrap_or(&0);
                    (*digit, carry) = (carry as u32, carry >> 32);
                }
            }
            counts
        };
        let (bounds, pairings) = (self.bounds[..].into(), self.pairings[..self.states].into());
        Ok(Chunk { bounds, pairings, counts, digits, _memory: memory })
    }
}

#[inline(always)]
fn add_digits(sums: &mut [u64], digits: &[u32]) {
    for (sum, &digit) in sums.iter_mut().zip(digits) {
        *sum = sum.wrapping_add(digit.into());
    }
}

#[inline(always)]
fn grow<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
}
