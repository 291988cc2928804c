//! Builds a chunk of a layer. Equal states only have to be found within one pattern, in a table that
//! usually fits the cache.
//!
//! Counts are digits of 32 bits, as many as they need. A step adds them in 64 bits, and carries at its
//! end. A state is the sum of fewer than 2^20 others (8 choices, by 30 places for each of three splices, and
//! a mark), so those sums cannot wrap.
//!
//! ```text
//! for each pattern of the chunk, and each choice that leads to it from a source:
//!     for each state of the source: pairing = splice(choice, pairing)
//!         unless that closed a loop: sums[find or add pairing] += count
//! ```

use std::hint::select_unpredictable;
use std::ops::Range;

use super::chunk::{Chunk, Group};
use super::loops::PAIRINGS;
use super::pairing::{CLOSED, PADDING, Splice};
use super::pattern::Shift;
use super::sources::{Source, Sources};
use super::step::{Choice, MOST_SOURCES};
use super::wide::{Move, is_wide};
use crate::engine::{Context, Reserved};
use crate::simd::{Simd, WithSimd, prefetch, vectorised};
use crate::{Error, Result};

/// The states that are spliced before they are merged.
const RUN: usize = 1 << 10;

/// The sources that are fetched early, and the most states of each.
const AHEAD: usize = 3;
const FETCHED: usize = 96;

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
            let (mut rest, mut fetched) = (&sources.all[..], 0);
            let total = sources.counts.iter().map(|&count| usize::from(count)).sum();
            let group = |source: &Source| {
                sources.chunks[usize::from(source.chunk)].group(source.place.into())
            };
            let mut groups = [(0, Group::default()); MOST_SOURCES];
            for (&target, &count) in targets.iter().zip(&sources.counts) {
                let own = rest.split_off(..usize::from(count)).unwrap_or_default();
                for (found, source) in groups.iter_mut().zip(own) {
                    *found = (usize::from(source.choice), group(source));
                }
                // Memory is slow, so the next few sources are fetched while these are merged.
                let until = (sources.all.len() - rest.len() + AHEAD).min(total);
                (fetched..until).for_each(|at| group(&sources.all[at]).prefetch(FETCHED));
                fetched = until;
                let groups =
                    groups[..own.len()].iter().map(|&(choice, group)| (&choices[choice], group));
                merger.gather(simd, &shift, target, groups, context)?;
            }
            merger.finish(context)
        })
    }
}

/// Some pairings of one source after its latest splice, and after the one before.
#[derive(Default)]
pub(super) struct Spliced([Vec<u64>; 2]);

impl Spliced {
    /// The numbers of a group's states, as many at a time as it takes.
    #[inline(always)]
    pub fn runs(group: &Group) -> impl Iterator<Item = Range<usize>> + use<> {
        let states = group.pairings().len();
        (0..states.div_ceil(RUN)).map(move |run| run * RUN..states.min((run + 1) * RUN))
    }

    /// What a choice makes of a run of the pairings of a group, whose pattern has these `ends`.
    #[inline(always)]
    pub fn of<'a, S: Simd>(
        &'a mut self,
        simd: S,
        choice: &Choice,
        mut ends: u64,
        group: &Group<'a>,
        run: Range<usize>,
    ) -> &'a [u64] {
        let padded = &group.padded[run.start..run.end + PADDING];
        for (at, link) in choice.links.iter().enumerate() {
            self.0.swap(0, 1);
            let [new, earlier] = &mut self.0;
            if new.is_empty() {
                *new = vec![0; RUN + PADDING];
            }
            let padded = if at == 0 { padded } else { &earlier[..padded.len()] };
            if is_wide(ends) || is_wide(ends ^ bits(link)) {
                splice_wide(&padded[..run.len()], &Move::new(ends, *link), new);
            } else {
                Splice::of_move(ends, *link).apply(simd, padded, new);
            }
            ends ^= bits(link);
        }
        match choice.links.is_empty() {
            // Its source has one state.
            _ if choice.closes => &[0],
            true => &padded[..run.len()],
            false => &self.0[0][..run.len()],
        }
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
    spliced: Spliced,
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
        context.hold_at_least(&mut self.memory, 8 * (states + sums + 2 * RUN) + 4 * slots)?;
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
        let sources = groups.len();
        let total = groups.clone().map(|(_, group)| group.pairings().len()).sum::<usize>();
        let most = (total as u64).min(PAIRINGS[ends.count_ones() as usize / 2]) as usize;
        let first = self.states;
        // Whether a splice closes a loop is a coin toss, so those that do are merged too, into a spare state.
        let spare = self.states + most + 1;
        let room = spare + 1;
        let slots = (16 * most).min(2 * most + (1 << 15)).next_power_of_two().max(64);
        if self.pairings.len() < room
            || self.sums.len() < room * self.counters * self.digits
            || self.table.len() < slots
        {
            self.grow(room + RUN, slots, context)?;
        }
        let spare_slot = hash(CLOSED, 64 - slots.ilog2());
        (self.table[spare_slot], self.pairings[spare]) = (self.offset + spare as u32, CLOSED);
        let mut spliced = std::mem::take(&mut self.spliced);
        for (source, (choice, group)) in groups.enumerate() {
            let before = shift.ends(shift.lifted(target).wrapping_sub(choice.added as u64));
            // Only a move that connects two paths can make different pairings equal, or close a loop.
            let is_apart = |link: &[u32; 2]| before & bits(link) != bits(link);
            let is_new = source == 0 && choice.links.iter().all(is_apart);
            let size = self.counters * group.digits;
            for run in Spliced::runs(&group) {
                if run.start % (64 * RUN) == 63 * RUN {
                    context.poll()?;
                }
                let counts = &group.counts[run.start * size..run.end * size];
                prefetch(&counts[(FETCHED * size).min(counts.len())..]);
                let pairings = spliced.of(simd, choice, before, &group, run);
                if is_new && group.digits == self.digits && choice.mark.is_none() {
                    if sources > 1 {
                        self.enter(pairings, [first, slots]);
                    }
                    self.append(pairings, counts);
                } else if self.counters == 1 && group.digits == self.digits && size <= 4 {
                    match size {
                        1 => self.merge_digits::<1>(pairings, counts, [first, slots]),
                        2 => self.merge_digits::<2>(pairings, counts, [first, slots]),
                        3 => self.merge_digits::<3>(pairings, counts, [first, slots]),
                        _ => self.merge_digits::<4>(pairings, counts, [first, slots]),
                    }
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
        self.table[spare_slot] = 0;
        let size = self.counters * self.digits;
        self.sums[spare * size..][..size].iter_mut().for_each(|sum| *sum = 0);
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

    /// Enters in the table the states that will be appended next, as [`Merger::merge`] would.
    #[inline(never)]
    fn enter(&mut self, pairings: &[u64], [first, slots]: [usize; 2]) {
        let (table, least) = (&mut self.table[..slots], self.offset + first as u32);
        let shift = 64 - slots.ilog2();
        let mut entry = self.offset + self.states as u32;
        for &pairing in pairings {
            let mut slot = hash(pairing, shift);
            while table[slot] >= least {
                slot = slot.wrapping_add(1) & (slots - 1);
            }
            table[slot] = entry;
            entry = entry.wrapping_add(1);
        }
    }

    /// [`Merger::merge`] for one counter of so many digits.
    #[inline(always)]
    fn merge_digits<const N: usize>(
        &mut self,
        pairings: &[u64],
        counts: &[u32],
        place: [usize; 2],
    ) {
        let add = |sums: &mut [u64], state: usize, count: &[u32; N]| {
            add_digits(&mut sums.as_chunks_mut::<N>().0[state], count)
        };
        self.merge(pairings.iter().zip(counts.as_chunks().0), place, add);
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
        for (&pairing, counts) in spliced {
            // Whether a state is new is a coin toss, so nothing here branches on it.
            pairings[states] = pairing;
            let mut slot = hash(pairing, shift);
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
        let pack = |digits: usize| {
            let pairings = &self.pairings[..self.states];
            Chunk::new(&self.bounds, pairings, self.counters, digits, context)
        };
        match self.digits {
            1 => carried::<1>(sums, 1, pack),
            2 => carried::<2>(sums, 2, pack),
            3 => carried::<3>(sums, 3, pack),
            4 => carried::<4>(sums, 4, pack),
            digits => carried::<0>(sums, digits, pack),
        }
    }
}

/// The chunk that `pack` makes, with the counts of these sums. They have `N` digits, or if that is 0 so many.
#[inline(always)]
fn carried<const N: usize>(
    sums: &[u64],
    digits: usize,
    pack: impl Fn(usize) -> Result<Chunk>,
) -> Result<Chunk> {
    let digits = if N == 0 { digits } else { N };
    // A top digit's sum that is below this stays one digit, whatever is carried into it.
    let safe = (1 << 32) - if digits == 1 { 0 } else { 1 << 20 };
    let grows = sums.chunks_exact(digits).fold(0, |top, sums| sums[digits - 1].max(top)) >= safe;
    let mut chunk = pack(digits + usize::from(grows))?;
    // The top digit has room, so nothing wraps.
    let carry = |count: &mut [u32], sums: &[u64]| {
        count.iter_mut().zip(sums).fold(0_u64, |carry, (digit, &sum)| {
            *digit = carry.wrapping_add(sum) as u32;
            carry.wrapping_add(sum) >> 32
        })
    };
    if grows {
        for (count, sums) in
            chunk.counts_mut().chunks_exact_mut(digits + 1).zip(sums.chunks_exact(digits))
        {
            count[digits] = carry(count, sums) as u32;
        }
    } else {
        for (count, sums) in
            chunk.counts_mut().chunks_exact_mut(digits).zip(sums.chunks_exact(digits))
        {
            carry(count, sums);
        }
    }
    Ok(chunk)
}

/// The low bits of two slots.
#[inline(always)]
fn bits(link: &[u32; 2]) -> u64 {
    1 << (2 * link[0]) | 1 << (2 * link[1])
}

#[inline(always)]
fn hash(pairing: u64, shift: u32) -> usize {
    (pairing.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize
}

#[inline(never)]
fn splice_wide(pairings: &[u64], change: &Move, out: &mut [u64]) {
    for (new, &old) in out.iter_mut().zip(pairings) {
        *new = Some(old)
            .filter(|&old| old != CLOSED)
            .and_then(|old| change.apply(old))
            .unwrap_or(CLOSED);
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
