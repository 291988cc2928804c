//! Builds a chunk of a layer. Equal states only have to be found within one pattern, in a table that
//! usually fits the cache.
//!
//! Counts are digits of 32 bits, as many as they need. A step adds them in 64 bits, and carries at its
//! end. A state is the sum of fewer than 2^10 others (16 choices, by 30 places for a splice, twice for
//! a mark), so those sums cannot wrap.
//!
//! ```text
//! for each pattern of the chunk, and each choice that leads to it from a source:
//!     for each state of the source: pairing = splice(choice, pairing)
//!         unless that closed a loop: sums[find or add pairing] += count
//! ```

use std::hint::select_unpredictable;

use super::chunk::{Chunk, Group};
use super::loops::PAIRINGS;
use super::pairing::{CLOSED, PADDING, Splice};
use super::pattern::Shift;
use super::sources::Sources;
use super::step::{Choice, Link, MOST_SOURCES};
use super::wide::{Move, is_wide};
use crate::engine::{Context, Reserved};
use crate::simd::{Simd, WithSimd, vectorised};
use crate::{Error, Result};

/// The states that are spliced before they are merged.
const RUN: usize = 1 << 10;

/// One task.
pub(super) struct Gather<'a> {
    pub merger: &'a mut Merger,
    pub shift: Shift,
    pub choices: &'a [Choice],
    pub targets: &'a [u64],
    pub sources: &'a Sources,
    pub counters: usize,
    pub context: &'a Context,
}

impl WithSimd for Gather<'_> {
    type Output = Result<Chunk>;

    fn call<S: Simd>(self, simd: S) -> Result<Chunk> {
        let Self { merger, shift, choices, targets, sources, counters, context } = self;
        merger.begin(counters, sources.chunks.iter().map(|chunk| chunk.digits).max().unwrap_or(1));
        vectorised!(simd, {
            let mut rest = &sources.all[..];
            let mut groups = [(0, Group::default()); MOST_SOURCES];
            for (&target, &count) in targets.iter().zip(&sources.counts) {
                let own = rest.split_off(..usize::from(count)).unwrap_or_default();
                for (found, source) in groups.iter_mut().zip(own) {
                    let group =
                        sources.chunks[usize::from(source.chunk)].group(source.place.into());
                    group.prefetch();
                    *found = (usize::from(source.choice), group);
                }
                let groups =
                    groups[..own.len()].iter().map(|&(choice, group)| (&choices[choice], group));
                merger.gather(simd, &shift, target, groups, context)?;
            }
            merger.finish(context)
        })
    }
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Merger {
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
    /// Some pairings of one source after its splice.
    spliced: Vec<u64>,
    /// For all of these buffers.
    memory: Option<Reserved>,
}

impl Merger {
    fn begin(&mut self, counters: usize, digits: usize) {
        self.sums[..self.states * self.counters * self.digits].fill(0);
        self.offset += self.states as u32 + 1;
        if self.offset >= 1 << 31 {
            self.table.fill(0);
            self.offset = 1;
        }
        (self.counters, self.digits, self.states) = (counters, digits, 0);
        self.bounds.splice(.., [0]);
        self.spliced.resize(RUN + PADDING, 0);
    }

    /// Makes room for so many states, and so many entries of the table.
    #[cold]
    fn grow(&mut self, states: usize, slots: usize, context: &Context) -> Result<()> {
        if states >= 1 << 31 {
            return Err(Error::Overflow);
        }
        let sums = self.sums.len().max(states * self.counters * self.digits);
        let states = self.pairings.len().max(states);
        let slots = self.table.len().max(slots);
        context.hold_at_least(&mut self.memory, 8 * (states + sums + RUN) + 4 * slots)?;
        self.pairings.resize(states, 0);
        self.sums.resize(sums, 0);
        self.table.resize(slots, 0);
        Ok(())
    }

    /// Adds the states of the pattern `target`.
    #[inline(always)]
    fn gather<'a, S: Simd>(
        &mut self,
        simd: S,
        shift: &Shift,
        target: u64,
        groups: impl ExactSizeIterator<Item = (&'a Choice, Group<'a>)> + Clone,
        context: &Context,
    ) -> Result<()> {
        let ends = shift.ends(target);
        let is_alone = groups.len() == 1;
        let total = groups.clone().map(|(_, group)| group.pairings().len()).sum::<usize>();
        let most = (total as u64).min(PAIRINGS[ends.count_ones() as usize / 2]) as usize;
        let first = self.states;
        let room = self.states + most + 1;
        let slots = (8 * most).min(2 * most + (1 << 14)).next_power_of_two().max(64);
        if self.pairings.len() < room
            || self.sums.len() < room * self.counters * self.digits
            || self.table.len() < slots
        {
            self.grow(room + RUN, slots, context)?;
        }
        let mut spliced = std::mem::take(&mut self.spliced);
        for (choice, group) in groups {
            let before = shift.ends(shift.lifted(target).wrapping_sub(choice.added as u64));
            // Only a move that connects two paths can make different pairings equal, or close a loop.
            let is_new = is_alone && ends.count_ones() >= before.count_ones();
            let size = self.counters * group.digits;
            for (run, old) in group.pairings().chunks(RUN).enumerate() {
                if run % 64 == 63 {
                    context.poll()?;
                }
                let pairings = match choice.link {
                    Link::None => old,
                    // Its source has one state.
                    Link::Close => &[0],
                    Link::Slots(link) if is_wide(before) || is_wide(ends) => {
                        splice_wide(old, &Move::new(before, link), &mut spliced);
                        &spliced[..old.len()]
                    }
                    Link::Slots(link) => {
                        let padded = &group.padded[run * RUN..][..old.len() + PADDING];
                        Splice::of_move(before, link).apply(simd, padded, &mut spliced);
                        &spliced[..old.len()]
                    }
                };
                let counts = &group.counts[run * RUN * size..][..old.len() * size];
                if is_new && group.digits == self.digits && choice.mark.is_none() {
                    self.append(pairings, counts);
                } else if self.counters * self.digits == 1 {
                    let add = |sums: &mut [u64], state: usize, &count: &u32| {
                        sums[state] = sums[state].wrapping_add(count.into());
                    };
                    self.merge(pairings.iter().zip(counts), [first, slots], add);
                } else {
                    let counters = self.counters;
                    let digits = [self.digits, group.digits];
                    let add = |sums: &mut [u64], state: usize, counts: &[u32]| {
                        let length = counters.wrapping_mul(digits[0]);
                        let sums = &mut sums[state.wrapping_mul(length)..][..length];
                        add_state(sums, counts, digits, choice.mark);
                    };
                    self.merge(pairings.iter().zip(counts.chunks_exact(size)), [first, slots], add);
                }
            }
        }
        self.spliced = spliced;
        self.bounds.push(self.states as u32);
        Ok(())
    }

    /// Adds states that are known to be new.
    #[inline(always)]
    fn append(&mut self, pairings: &[u64], counts: &[u32]) {
        self.pairings[self.states..][..pairings.len()].copy_from_slice(pairings);
        add_digits(&mut self.sums[self.states * self.counters * self.digits..], counts);
        self.states += pairings.len();
    }

    /// Finds each of these among the states from `first` on, or makes it one, by `slots` entries of the
    /// table. Then `add` adds its counts to the sums of that state.
    #[inline(never)]
    fn merge<'a, C>(
        &mut self,
        spliced: impl Iterator<Item = (&'a u64, C)>,
        [first, slots]: [usize; 2],
        add: impl Fn(&mut [u64], usize, C),
    ) {
        let table = &mut self.table[..slots];
        let pairings = &mut self.pairings[..];
        let sums = &mut self.sums[..];
        let offset = self.offset as usize;
        let mut states = self.states;
        let least = offset + first;
        let mask = slots - 1;
        let shift = 64 - slots.ilog2();
        for (&pairing, counts) in spliced.filter(|(pairing, _)| **pairing != CLOSED) {
            // Whether a state is new is a coin toss, so nothing here branches on it.
            pairings[states] = pairing;
            let mut slot = (pairing.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize;
            let state = loop {
                let entry = table[slot] as usize;
                let state = select_unpredictable(entry < least, states, entry.wrapping_sub(offset));
                if pairings[state] == pairing {
                    break state;
                }
                slot = slot.wrapping_add(1) & mask;
            };
            table[slot] = state.wrapping_add(offset) as u32;
            states = states.wrapping_add(usize::from(state == states));
            add(sums, state, counts);
        }
        self.states = states;
    }

    /// Carries, and packs the chunk.
    #[inline(always)]
    fn finish(&mut self, context: &Context) -> Result<Chunk> {
        let sums = &self.sums[..self.states * self.counters * self.digits];
        // A top digit's sum that is below this stays one digit, whatever is carried into it.
        let safe = (1 << 32) - if self.digits == 1 { 0 } else { 1 << 10 };
        let highest = match self.digits {
            1 => sums.iter().fold(0, |top, &sum| sum.max(top)),
            digits => sums.chunks_exact(digits).fold(0, |top, sums| sums[digits - 1].max(top)),
        };
        let digits = self.digits + usize::from(highest >= safe);
        let pairings = &self.pairings[..self.states];
        let mut chunk = Chunk::new(&self.bounds, pairings, self.counters, digits, context)?;
        let counts = chunk.counts_mut();
        if digits == 1 {
            counts.iter_mut().zip(sums).for_each(|(count, &sum)| *count = sum as u32);
        } else {
            for (count, sums) in counts.chunks_exact_mut(digits).zip(sums.chunks_exact(self.digits))
            {
                let mut carry = 0;
                for (at, digit) in count.iter_mut().enumerate() {
                    carry += sums.get(at).unwrap_or(&0);
                    (*digit, carry) = (carry as u32, carry >> 32);
                }
            }
        }
        Ok(chunk)
    }
}

#[inline(never)]
fn splice_wide(pairings: &[u64], change: &Move, out: &mut [u64]) {
    for (new, &old) in out.iter_mut().zip(pairings) {
        *new = change.apply(old).unwrap_or(CLOSED);
    }
}

/// Adds one state's `counts` to `sums`, where each has so many `digits`, and its ways to the counter `mark`.
#[inline(always)]
fn add_state(sums: &mut [u64], counts: &[u32], digits: [usize; 2], mark: Option<usize>) {
    if sums.len() == counts.len() {
        add_digits(sums, counts);
    } else {
        for (sums, counts) in sums.chunks_mut(digits[0]).zip(counts.chunks(digits[1])) {
            add_digits(sums, counts);
        }
    }
    if let Some(mark) = mark {
        add_digits(&mut sums[mark * digits[0]..], &counts[..digits[1]]);
    }
}

#[inline(always)]
fn add_digits(sums: &mut [u64], digits: &[u32]) {
    for (sum, &digit) in sums.iter_mut().zip(digits) {
        *sum = sum.wrapping_add(digit.into());
    }
}
