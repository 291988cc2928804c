//! The states between two steps, and the taking of one step.
//!
//! A state is its key and then its ways: a number of as many 64-bit digits as the layer needs, for each
//! *counter*. Counters keep the ways of different pieces apart. A top digit is below 2^32, so it has room for a step.

use super::program::Step;
use crate::engine::{Context, Reserved, Team};
use crate::{BigUint, Error, Result};

/// About the states of a part, whose table then fits the cache, and the most parts.
const PART: usize = 1 << 12;
const MOST_PARTS: usize = 1 << 10;

/// About the most words of successors that are made between two looks at the memory and the clock.
const STRIDE_WORDS: usize = 1 << 13;

/// What a part takes besides its states.
const OVERHEAD: usize = 128;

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

/// The successors of one part: each a key and the place of its source, sorted by the part that it goes to.
struct Successors {
    list: Part,
    bounds: Vec<usize>,
}

pub(super) struct Layer {
    /// The steps that lie behind it.
    pub step: usize,
    words: usize,
    counters: usize,
    digits: usize,
    is_near_full: bool,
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

impl Layer {
    /// Before the first step: one way to have chosen nothing.
    pub fn first(words: usize, context: &Context) -> Result<Self> {
        let parts = vec![Part::new([vec![0; words], vec![1]].concat(), context)?];
        Ok(Self { step: 0, words, counters: 1, digits: 1, is_near_full: false, parts })
    }

    fn size(&self) -> usize {
        self.words + self.counters * self.digits
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(|part| part.words.len()).sum::<usize>() / self.size()
    }

    pub fn bytes(&self) -> u64 {
        (8 * self.len() * self.size() + OVERHEAD * self.parts.len()) as u64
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
            for (total, digits) in totals.iter_mut().zip(ways.chunks(self.digits)) {
                *total += BigUint::new(
                    digits.iter().flat_map(|&digit| [digit as u32, (digit >> 32) as u32]).collect(),
                );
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
        Ok(Self { counters, parts: vec![Part::new(words, context)?], ..*self })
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

    /// The layer after `step`.
    pub fn next(&self, step: &Step, share: f64, team: &Team) -> Result<Self> {
        let targets = (self.len() * step.options().clamp(1, 4).div_ceil(2))
            .div_ceil(PART)
            .clamp(1, MOST_PARTS);
        let successors = team.map(self.parts.len(), share / 2.0, |part, found, context| {
            self.successors(step, &self.parts[part].words, targets, found, context)
        })?;
        let digits = self.digits + usize::from(self.is_near_full);
        let mut next = Self { step: self.step + 1, digits, parts: Vec::new(), ..*self };
        let parts =
            team.map(targets, share / 2.0, |target, buffers: &mut [Vec<u32>; 2], context| {
                self.merge(&successors, target, &next, buffers, context)
            })?;
        next.is_near_full = parts.iter().any(|part| part.1);
        next.parts
            .extend(parts.into_iter().map(|part| part.0).filter(|part| !part.words.is_empty()));
        Ok(next)
    }

    fn successors(
        &self,
        step: &Step,
        states: &[u64],
        targets: usize,
        (found, memory): &mut (Vec<u64>, Option<Reserved>),
        context: &Context,
    ) -> Result<Successors> {
        let size = self.words + 1;
        found.clear();
        let most = (step.options() + 1) * size;
        let (stride, mut places) = ((STRIDE_WORDS / most).max(1), 0_u64..);
        for states in states.chunks(stride * self.size()) {
            let states = states.chunks_exact(self.size());
            context.poll()?;
            context.hold_at_least(memory, 8 * (found.len() + states.len() * most))?;
            for (state, place) in states.zip(&mut places) {
                step.successors(&state[..self.words], place, found);
            }
        }
        let target = |successor: &[u64]| {
            (((hash(&successor[..size - 1], 1) >> 32) * targets as u64) >> 32) as usize
        };
        let mut bounds = vec![0; targets + 1];
        found.chunks_exact(size).for_each(|successor| bounds[target(successor)] += size);
        (0..targets).for_each(|at| bounds[at + 1] += bounds[at]);
        let _memory = context.hold((8 * (found.len() + targets) + OVERHEAD) as u64)?;
        let mut words = vec![0; found.len()];
        for successor in found.chunks_exact(size).rev() {
            let start = &mut bounds[target(successor)];
            *start -= size;
            words[*start..].iter_mut().zip(successor).for_each(|(to, &from)| *to = from);
        }
        Ok(Successors { list: Part { words, _memory }, bounds })
    }

    /// One part of the `next` layer, and whether a top digit of it has reached 2^32.
    fn merge(
        &self,
        successors: &[Successors],
        target: usize,
        next: &Self,
        [table, places]: &mut [Vec<u32>; 2],
        context: &Context,
    ) -> Result<(Part, bool)> {
        let own = |from: &Successors| from.bounds[target]..from.bounds[target + 1];
        let (words, size) = (self.words, next.size());
        let total = successors.iter().map(|from| own(from).len()).sum::<usize>() / (words + 1);
        let slots = (3 * total).next_power_of_two().max(2);
        let _passing = context.hold((4 * slots + (4 + 8 * words) * total) as u64)?;
        u32::try_from(slots).map_err(|_| Error::Overflow)?;
        table.clear();
        table.resize(slots, u32::MAX);
        places.clear();
        let mut keys = Vec::with_capacity(total * words);
        for from in successors {
            for key in from.list.words[own(from)]
                .chunks_exact(words + 1)
                .map(|successor| &successor[..words])
            {
                let mut slot = (hash(key, 2) >> (64 - slots.ilog2())) as usize;
                while table[slot] != u32::MAX
                    && keys[table[slot] as usize * words..].iter().zip(key).any(|(a, b)| a != b)
                {
                    slot = (slot + 1) & (slots - 1);
                }
                if table[slot] == u32::MAX {
                    table[slot] = (keys.len() / words) as u32;
                    key.iter().for_each(|&word| keys.push(word));
                }
                places.push(table[slot]);
            }
        }
        let _memory = context.hold((8 * keys.len() / words * size + OVERHEAD) as u64)?;
        let (mut states, mut places, mut tops) =
            (vec![0_u64; keys.len() / words * size], places.iter(), 0);
        for (state, key) in states.chunks_exact_mut(size).zip(keys.chunks_exact(words)) {
            state.iter_mut().zip(key).for_each(|(to, &from)| *to = from);
        }
        for (from, part) in successors.iter().zip(&self.parts) {
            for (successor, &place) in
                from.list.words[own(from)].chunks_exact(words + 1).zip(&mut places)
            {
                let mut ways = &part.words[successor[words] as usize * self.size() + words..];
                let mut sums = &mut states[place as usize * size + words..];
                for _ in 0..self.counters {
                    let mut carry = false;
                    for (at, sum) in sums[..next.digits].iter_mut().enumerate() {
                        (*sum, carry) =
                            sum.carrying_add(if at < self.digits { ways[at] } else { 0 }, carry);
                    }
                    if carry {
                        return Err(Error::Overflow);
                    }
                    tops |= sums[next.digits - 1];
                    (ways, sums) = (&ways[self.digits..], &mut sums[next.digits..]);
                }
            }
        }
        Ok((Part { words: states, _memory }, tops >> 32 != 0))
    }
}
