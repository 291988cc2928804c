//! The states between two steps, and the taking of one step.
//!
//! A state is its key and then its ways: a number of as many 64-bit digits as the layer needs, for each
//! *counter*. Counters keep the ways of different pieces apart. A top digit is below 2^32, so it has room for a step.

use super::digits;
use super::program::{Program, Step};
use crate::engine::{Context, Reserved, Team};
use crate::{BigUint, Error, Result};

/// About the states of a part, whose table then fits the cache, and the most parts.
const PART: usize = 1 << 12;
const MOST_PARTS: usize = 1 << 10;

/// About the most words of successors that are made between two looks at the memory and the clock.
const STRIDE_WORDS: usize = 1 << 13;

/// What a part takes besides its states.
const OVERHEAD: usize = 128;

/// The effort of a step without its states, of a state, and of a successor whose key and ways are a word each.
pub(super) const STEP_EFFORT: f64 = 1000.0;
pub(super) const STATE_EFFORT: f64 = 14.0;
const SUCCESSOR_EFFORT: f64 = 14.0;

/// The states from which a step is foreseen.
const SAMPLED: usize = 32;

/// What a step should take.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    successors: f64,
    pub effort: f64,
    pub bytes: u64,
}

struct Part {
    words: Vec<u64>,
    _memory: Reserved,
}

impl Part {
    fn new(mut words: Vec<u64>, context: &Context) -> Result<Self> {
        words.shrink_to_fit();
        Ok(Self { _memory: context.hold((8 * words.len() + OVERHEAD) as u64)?, words })
    }
}

/// The successors of some `states`: each a key and the place of its source, sorted by the part that it goes to.
struct Successors<'a> {
    states: &'a [u64],
    list: Part,
    bounds: Vec<usize>,
}

pub(super) struct Layer {
    /// The steps that lie behind it.
    pub step: usize,
    pub words: usize,
    pub counters: usize,
    pub digits: usize,
    is_near_full: bool,
    /// Whether it may drop states that will die later. Before the cut that would change the pieces.
    pub looks_ahead: bool,
    /// Each part has the states of one of so many [targets](target).
    pub targets: usize,
    parts: Vec<Part>,
}

#[inline(always)]
pub(super) fn hash(key: &[u64], seed: u64) -> u64 {
    let mix = |hash: u64, word: &u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    key.iter().fold(seed, mix).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// Which of so many parts a key belongs to.
#[inline(always)]
pub(super) fn target(key: &[u64], targets: usize) -> usize {
    (((hash(key, 1) >> 32) * targets as u64) >> 32) as usize
}

impl Layer {
    /// Before the first step: one way to have chosen nothing.
    pub fn first(words: usize, context: &Context) -> Result<Self> {
        let parts = vec![Part::new([vec![0; words], vec![1]].concat(), context)?];
        Ok(Self {
            step: 0,
            words,
            counters: 1,
            digits: 1,
            is_near_full: false,
            looks_ahead: false,
            targets: 1,
            parts,
        })
    }

    pub fn size(&self) -> usize {
        self.words + self.counters * self.digits
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(|part| part.words.len()).sum::<usize>() / self.size()
    }

    pub fn bytes(&self) -> u64 {
        (8 * self.len() * self.size() + OVERHEAD * self.parts.len()) as u64
    }

    /// The states of each part, none of which is empty unless all are.
    pub fn parts(&self) -> Vec<&[u64]> {
        self.parts.iter().map(|part| &part.words[..]).collect()
    }

    fn states(&self) -> impl Iterator<Item = (&[u64], &[u64])> {
        self.parts
            .iter()
            .flat_map(|part| part.words.chunks(self.size()))
            .map(|state| state.split_at(self.words))
    }

    /// Adds the ways of all its states to the total of each counter.
    pub fn add_to(&self, totals: &mut [BigUint]) {
        for (_, ways) in self.states() {
            for (total, own) in totals.iter_mut().zip(ways.chunks(self.digits)) {
                *total += digits::number(own);
            }
        }
    }

    /// The states of a layer of one counter that `counter` gives one of so many `counters`.
    pub fn dealt(
        &self,
        counters: usize,
        counter: impl Fn(&[u64]) -> Option<usize>,
        context: &Context,
    ) -> Result<Self> {
        let (mut words, mut memory) = (Vec::new(), None);
        for (key, ways) in self.states() {
            let Some(counter) = counter(key) else { continue };
            let length = words.len() + key.len() + counters * ways.len();
            context.hold_at_least(&mut memory, 8 * length)?;
            words.extend(key);
            (0..counters).for_each(|at| {
                words.extend(ways.iter().map(|&digit| if at == counter { digit } else { 0 }))
            });
        }
        drop(memory);
        let parts = vec![Part::new(words, context)?];
        Ok(Self { counters, looks_ahead: true, targets: 1, parts, ..*self })
    }

    /// Takes out the states whose keys pass a test, and returns them.
    pub fn take_out(
        &mut self,
        mut test: impl FnMut(&[u64]) -> bool,
        context: &Context,
    ) -> Result<Self> {
        let (mut taken, size) = (Self { parts: Vec::new(), ..*self }, self.size());
        for Part { words, _memory } in std::mem::take(&mut self.parts) {
            let mut halves = [Vec::new(), Vec::new()];
            words
                .chunks(size)
                .for_each(|state| halves[usize::from(test(&state[..self.words]))].extend(state));
            drop((words, _memory));
            for (half, parts) in halves.into_iter().zip([&mut self.parts, &mut taken.parts]) {
                parts.extend((!half.is_empty()).then(|| Part::new(half, context)).transpose()?);
            }
        }
        Ok(taken)
    }

    /// Takes out about half of two or more states. They differ from the rest in one bit, so the halves
    /// would not have merged while its item is open. If every bit would take only a few, it takes every
    /// other state.
    pub fn halve(&mut self, context: &Context) -> Result<Self> {
        let (mut ones, mut seen) = (vec![0_usize; 64 * self.words], 0_usize);
        for (key, _) in self.states().step_by(self.len().div_ceil(256)) {
            ones.iter_mut()
                .enumerate()
                .for_each(|(bit, ones)| *ones += (key[bit / 64] >> (bit % 64) & 1) as usize);
            seen += 1;
        }
        let bit = (0..ones.len()).min_by_key(|&bit| seen.abs_diff(2 * ones[bit])).unwrap_or(0);
        if 16 * ones[bit].min(seen - ones[bit]) < seen {
            let mut turns = [true, false].into_iter().cycle();
            return self.take_out(|_| turns.next() == Some(true), context);
        }
        self.take_out(|key| key[bit / 64] >> (bit % 64) & 1 == 1, context)
    }

    /// What its next step should take, from a sample of its states.
    pub fn outlook(&self, program: &Program) -> Outlook {
        let (Some(step), states @ 1..) = (program.steps.get(self.step), self.len()) else {
            return Outlook::default();
        };
        let sampled = states.div_ceil(16).min(SAMPLED);
        let (mut found, mut successors, mut tested) = (Vec::new(), 0, 0);
        for number in 0..sampled {
            let part = &self.parts[number * self.parts.len() / sampled].words;
            let place = (2 * number + 1) * (part.len() / self.size()) / (2 * sampled);
            let Some(key) = part.get(place * self.size()..).and_then(|rest| rest.get(..self.words))
            else {
                continue;
            };
            tested += step.successors(key, |_| 0, self.looks_ahead, &mut found);
            successors += found.drain(..).len() / (self.words + 1);
        }
        let [successors, tested] =
            [successors, tested].map(|own| own as f64 * states as f64 / sampled as f64);
        let width = match self.size() {
            2 => 1.0,
            words => 1.0 + words as f64 / 4.0,
        };
        let effort = STEP_EFFORT
            + 1.5 * tested
            + width * (STATE_EFFORT * states as f64 + SUCCESSOR_EFFORT * successors);
        Outlook {
            successors,
            effort,
            bytes: (successors * (8 * (self.words + 1 + self.size())) as f64) as u64,
        }
    }

    /// The layer after its next step.
    pub fn next(
        &self,
        program: &Program,
        outlook: Outlook,
        share: f64,
        team: &Team,
    ) -> Result<Self> {
        // The allocator keeps some of what each thread frees, so a small layer is shared out only if there is room.
        let has_room = outlook.bytes <= team.free_bytes() / 4;
        let successors = if has_room { outlook.successors as usize } else { 0 };
        let targets = successors.max(self.len()).div_ceil(PART).clamp(1, MOST_PARTS);
        // A part whose states have many successors is several tasks.
        let cuts = (targets / self.parts.len().max(1)).max(1);
        let sources = self.parts.iter().flat_map(|part| {
            part.words.chunks((part.words.len() / self.size()).div_ceil(cuts).max(1) * self.size())
        });
        let (sources, step) = (Vec::from_iter(sources), &program.steps[self.step]);
        let successors =
            team.map(sources.len(), share / 2.0, |task, found, context| match self.words {
                1 => self.successors(1, step, sources[task], targets, found, context),
                words => self.successors(words, step, sources[task], targets, found, context),
            })?;
        let digits = self.digits + usize::from(self.is_near_full);
        let mut next = Self { step: self.step + 1, digits, targets, parts: Vec::new(), ..*self };
        let parts = team.map(targets, share / 2.0, |target, table, context| {
            let merge = Merge { successors: &successors, target, table, context };
            match (self.words, self.counters, self.digits, digits) {
                (1, 1, 1, 1) => merge.run(1, 1, [1, 1]),
                (1, 1, 2, 2) => merge.run(1, 1, [2, 2]),
                (1, 1, from, to) => merge.run(1, 1, [from, to]),
                (words, counters, from, to) => merge.run(words, counters, [from, to]),
            }
        })?;
        next.is_near_full = parts.iter().any(|part| part.1);
        next.parts
            .extend(parts.into_iter().map(|part| part.0).filter(|part| !part.words.is_empty()));
        Ok(next)
    }

    /// It is compiled anew for keys of one of its `words`.
    #[inline(always)]
    fn successors<'a>(
        &self,
        words: usize,
        step: &Step,
        states: &'a [u64],
        targets: usize,
        (found, memory): &mut (Vec<u64>, Option<Reserved>),
        context: &Context,
    ) -> Result<Successors<'a>> {
        let size = words + 1;
        found.clear();
        let most = (step.options.len() + 1) * size;
        let (stride, mut places) = ((STRIDE_WORDS / most).max(1), (0_u64..).step_by(self.size()));
        for states in states.chunks(stride * self.size()) {
            let states = states.chunks_exact(self.size());
            context.poll()?;
            context.hold_at_least(memory, 8 * (found.len() + states.len() * most))?;
            for (state, place) in states.zip(&mut places) {
                step.successors(&state[..words], |_| place, self.looks_ahead, found);
            }
        }
        let target = |successor: &[u64]| target(&successor[..words], targets);
        let mut bounds = vec![0; targets + 1];
        found.chunks_exact(size).for_each(|successor| bounds[target(successor)] += size);
        (0..targets).for_each(|at| bounds[at + 1] += bounds[at]);
        let _memory = context.hold((8 * (found.len() + targets) + OVERHEAD) as u64)?;
        let mut sorted = vec![0; found.len()];
        for successor in found.chunks_exact(size).rev() {
            let start = &mut bounds[target(successor)];
            *start -= size;
            sorted[*start..][..size].iter_mut().zip(successor).for_each(|(to, &from)| *to = from);
        }
        Ok(Successors { states, list: Part { words: sorted, _memory }, bounds })
    }
}

/// The making of one part of the next layer.
struct Merge<'a> {
    successors: &'a [Successors<'a>],
    target: usize,
    /// A thread's hash table of places in the part, and the part as it grows.
    table: &'a mut (Vec<u32>, Vec<u64>, Option<Reserved>),
    context: &'a Context,
}

impl Merge<'_> {
    /// The part, and whether a top digit of it has reached 2^32. The ways of a counter have so many `digits` before
    /// and after. It is compiled anew for the usual sizes.
    #[inline(always)]
    fn run(
        self,
        words: usize,
        counters: usize,
        [before, digits]: [usize; 2],
    ) -> Result<(Part, bool)> {
        let Self { successors, target, table: (table, states, memory), context } = self;
        let own = |from: &Successors| from.bounds[target]..from.bounds[target + 1];
        let size = words + counters * digits;
        let total = successors.iter().map(|from| own(from).len()).sum::<usize>() / (words + 1);
        let slots = (3 * total).next_power_of_two().max(2);
        u32::try_from(slots * size).map_err(|_| Error::Overflow)?;
        context.hold_at_least(memory, 4 * slots + 8 * size * total)?;
        table.clear();
        table.resize(slots, u32::MAX);
        states.clear();
        states.resize(size * total, 0);
        let (mut end, mut tops, mut has_overflowed) = (0, 0, false);
        for from in successors {
            for successor in from.list.words[own(from)].chunks_exact(words + 1) {
                let key = &successor[..words];
                let mut slot = (hash(key, 2) >> (64 - slots.ilog2())) as usize;
                while table[slot] != u32::MAX
                    && states[table[slot] as usize..][..words].iter().zip(key).any(|(a, b)| a != b)
                {
                    slot = (slot + 1) & (slots - 1);
                }
                // A new state takes the next place, whose ways are still 0.
                let place = (table[slot] as usize).min(end);
                (table[slot], end) = (place as u32, end + usize::from(place == end) * size);
                let (own_key, sums) = states[place..][..size].split_at_mut(words);
                own_key.iter_mut().zip(key).for_each(|(to, &from)| *to = from);
                let ways = &from.states[successor[words] as usize + words..][..counters * before];
                for counter in 0..counters {
                    let sums = &mut sums[counter * digits..][..digits];
                    has_overflowed |= digits::add(sums, &ways[counter * before..][..before]);
                    tops |= sums[digits - 1];
                }
            }
        }
        if has_overflowed {
            return Err(Error::Overflow);
        }
        let _memory = context.hold((8 * end + OVERHEAD) as u64)?;
        Ok((Part { words: states[..end].to_vec(), _memory }, tops >> 32 != 0))
    }
}
