//! Numbers by the keys of some states, and the arcs that lead to those from the layer before.

use super::digits;
use super::layer::{Layer, hash};
use super::program::Step;
use crate::Result;
use crate::engine::{Context, Reserved};

/// About the most words of successors that are looked up together.
const STRIDE_WORDS: usize = 1 << 11;

/// A hash table whose slots are a key and then a number, which is 0 only in a free one. Its callers say how many
/// words each has, so that they can be compiled anew for the usual sizes.
#[derive(Default)]
pub(super) struct Table {
    words: Vec<u64>,
    slots: usize,
    _memory: Option<Reserved>,
}

impl Table {
    /// For so many keys.
    pub fn new(keys: usize, size: usize, context: &Context) -> Result<Self> {
        let slots = 3 * keys + 1;
        let _memory = Some(context.hold((8 * size * slots + 128) as u64)?);
        Ok(Self { words: vec![0; size * slots], slots, _memory })
    }

    /// The start of the first slot that a key may have.
    #[inline(always)]
    fn home(&self, key: &[u64], digits: usize) -> usize {
        hash(key, 2).carrying_mul(self.slots as u64, 0).1 as usize * (key.len() + digits)
    }

    /// Reads both ends of that slot. Nothing branches on them, so the misses of many such reads overlap.
    #[inline(always)]
    pub fn touch(&self, key: &[u64], digits: usize) -> u64 {
        let slot = self
            .words
            .get(self.home(key, digits)..)
            .and_then(|rest| rest.get(..key.len() + digits));
        slot.map_or(0, |slot| slot[0] ^ slot[slot.len() - 1])
    }

    /// The start of the key's slot, or else of a free one.
    #[inline(always)]
    fn slot(&self, key: &[u64], digits: usize) -> usize {
        let (size, mut start) = (key.len() + digits, self.home(key, digits));
        loop {
            let (own, number) = self.words[start..][..size].split_at(key.len());
            if own.iter().zip(key).all(|(a, b)| a == b) | digits::is_zero(number) {
                return start;
            }
            start = if start + size == self.words.len() { 0 } else { start + size };
        }
    }

    /// The number of a key, if it has one.
    #[inline(always)]
    pub fn get(&self, key: &[u64], digits: usize) -> Option<&[u64]> {
        let start = (self.slots > 0).then(|| self.slot(key, digits))?;
        Some(&self.words[start + key.len()..][..digits]).filter(|own| !digits::is_zero(own))
    }

    /// The number of a key. If that is new it is 0, and the caller must make it more.
    #[inline(always)]
    pub fn entry(&mut self, key: &[u64], digits: usize) -> &mut [u64] {
        let start = self.slot(key, digits);
        let (own, number) = self.words[start..][..key.len() + digits].split_at_mut(key.len());
        own.iter_mut().zip(key).for_each(|(to, &from)| *to = from);
        number
    }
}

/// A thread's list of successors.
pub(super) type Found = (Vec<u64>, Option<Reserved>);

/// Shows `visit` each arc from some `states` of a layer whose keys have so many `words`: the number of its state
/// among them, its [choice](Step::successors), and the key that it leads to. `touch` sees some keys ahead.
#[inline(always)]
pub(super) fn arcs(
    (layer, words, states): (&Layer, usize, &[u64]),
    step: &Step,
    (found, memory): &mut Found,
    context: &Context,
    touch: impl Fn(&[u64]) -> u64,
    mut visit: impl FnMut(usize, usize, &[u64]),
) -> Result<()> {
    let most = (step.options.len() + 1) * (words + 1);
    let stride = (STRIDE_WORDS / most).max(1);
    context.hold_at_least(memory, 8 * stride * most)?;
    for (first, states) in (0..).step_by(stride).zip(states.chunks(stride * layer.size())) {
        context.poll()?;
        found.clear();
        for (number, state) in (0_u64..).zip(states.chunks_exact(layer.size())) {
            let tag = |choice: usize| number << 32 | choice as u64;
            step.successors(&state[..words], tag, layer.looks_ahead, found);
        }
        // A fold would not be compiled for the caller's sizes.
        let mut touched = 0;
        for successor in found.chunks_exact(words + 1) {
            touched ^= touch(&successor[..words]);
        }
        std::hint::black_box(touched);
        for successor in found.chunks_exact(words + 1) {
            let tag = successor[words];
            visit(first + (tag >> 32) as usize, tag as u32 as usize, &successor[..words]);
        }
    }
    Ok(())
}
