//! Builds a chunk of a layer. Equal states only have to be found within one pattern, in a table that
//! usually fits the cache.
//!
//! Counts are digits of 32 bits, as many as they need. A step adds them in 64 bits, and carries at its
//! end. A state is the sum of fewer than 2^10 others (16 choices, by 20 places for a splice, twice for
//! a mark), so those sums cannot wrap.

use super::layer::{Chunk, Group};
use super::loops::PAIRINGS;
use super::pairing::Splice;
use super::sources::Sources;
use super::step::{Choice, MOST_CHOICES, Step, path_ends};
use super::wide::{Move, is_wide};
use crate::engine::{Context, Reserved};
use crate::simd::{Simd, WithSimd};
use crate::{Error, Result};

/// The states that are spliced before they are merged.
const RUN: usize = 1 << 10;

/// One task.
pub(super) struct Gather<'a> {
    pub merger: &'a mut Merger,
    pub step: &'a Step,
    pub choices: &'a [Choice],
    pub targets: &'a [u64],
    pub sources: &'a Sources,
    pub counters: usize,
    pub context: &'a Context,
}

impl WithSimd for Gather<'_> {
    type Output = Result<Chunk>;

    fn call<S: Simd>(self, simd: S) -> Result<Chunk> {
        let Self { merger, step, choices, targets, sources, counters, context } = self;
        merger.begin(counters, sources.chunks.iter().map(|chunk| chunk.digits).max().unwrap_or(1));
        simd.run(
            #[inline(always)]
            || {
                let mut rest = &sources.all[..];
                let mut groups = [(0, Group::default()); MOST_CHOICES];
                for (&target, &count) in targets.iter().zip(&sources.counts) {
                    let own = rest.split_off(..usize::from(count)).unwrap_or_default();
                    for (found, source) in groups.iter_mut().zip(own) {
                        let group =
                            sources.chunks[usize::from(source.chunk)].group(source.place.into());
                        group.prefetch();
                        *found = (usize::from(source.choice), group);
                    }
                    let groups = groups[..own.len()]
                        .iter()
                        .map(|&(choice, group)| (&choices[choice], group));
                    merger.gather(simd, step, target, groups, context)?;
                }
                merger.finish(context)
            },
        )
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
    /// Some pairings of one source after its splice, and their places in it.
    spliced: Vec<(u64, usize)>,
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
        self.spliced.resize(RUN + 1, (0, 0));
    }

    /// Makes room for so many states, and so many entries of the table.
    #[cold]
    fn grow(&mut self, states: usize, slots: usize, context: &Context) -> Result<()> {
        if states >= 1 << 31 {
            return Err(Error::Overflow);
        }
        let sums = self.sums.len().max(states * self.counters * self.digits);
        let (states, slots) = (self.pairings.len().max(states), self.table.len().max(slots));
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
        step: &Step,
        target: u64,
        groups: impl ExactSizeIterator<Item = (&'a Choice, Group<'a>)> + Clone,
        context: &Context,
    ) -> Result<()> {
        let (ends, is_alone) = (path_ends(target).count_ones(), groups.len() == 1);
        let total = groups.clone().map(|(_, group)| group.pairings.len()).sum::<usize>();
        let most = total.min(PAIRINGS[ends as usize / 2] as usize);
        let (first, room) = (self.states, self.states + most + 1);
        let slots = (8 * most).min(2 * most + (1 << 14)).next_power_of_two().max(64);
        if self.pairings.len() < room
            || self.sums.len() < room * self.counters * self.digits
            || self.table.len() < slots
        {
            self.grow(room + RUN, slots, context)?;
        }
        for (choice, group) in groups {
            let pattern = step.lifted(target).wrapping_sub(choice.added);
            // Only a move that connects two pieces can make different pairings equal.
            let slots = if is_alone && ends >= path_ends(pattern).count_ones() { 0 } else { slots };
            for (run, pairings) in group.pairings.chunks(RUN).enumerate() {
                if run % 64 == 63 {
                    context.poll()?;
                }
                let kept = match choice.link {
                    None => self.splice(pairings, run, |pairing| (pairing, true)),
                    Some(link) if is_wide(pattern) || is_wide(target) => {
                        self.splice_wide(pairings, run, &Move::new(pattern, link))
                    }
                    Some(link) => {
                        let splice = Splice::of_move(pattern, link);
                        self.splice(
                            pairings,
                            run,
                            #[inline(always)]
                            |pairing| (splice.apply(simd, pairing), !splice.closes_loop(pairing)),
                        )
                    }
                };
                if self.counters * self.digits == 1 {
                    self.add::<true>(group, kept, choice.mark, first, slots);
                } else {
                    self.add::<false>(group, kept, choice.mark, first, slots);
                }
            }
        }
        self.bounds.push(self.states as u32);
        Ok(())
    }

    /// Notes what `change` makes of each pairing, where it says to keep that. Returns how many it kept.
    #[inline(always)]
    fn splice(
        &mut self,
        pairings: &[u64],
        run: usize,
        change: impl Fn(u64) -> (u64, bool),
    ) -> usize {
        let (spliced, mut kept) = (&mut self.spliced[..RUN], 0_usize);
        for (place, &pairing) in pairings.iter().enumerate() {
            let (pairing, keep) = change(pairing);
            spliced[kept % RUN] = (pairing, place.wrapping_add(run.wrapping_mul(RUN)));
            kept = kept.wrapping_add(usize::from(keep));
        }
        kept
    }

    #[inline(never)]
    fn splice_wide(&mut self, pairings: &[u64], run: usize, change: &Move) -> usize {
        self.splice(pairings, run, |pairing| {
            change.apply(pairing).map_or((0, false), |to| (to, true))
        })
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
        let bytes = self.states * (8 + 4 * self.counters * digits) + 4 * self.bounds.len() + 256;
        let memory = context.hold(bytes as u64)?;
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
        Ok(Chunk { bounds, pairings, counts, counters: self.counters, digits, memory })
    }
}

#[inline(always)]
fn add_digits(sums: &mut [u64], digits: &[u32]) {
    for (sum, &digit) in sums.iter_mut().zip(digits) {
        *sum = sum.wrapping_add(digit.into());
    }
}
