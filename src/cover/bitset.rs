//! Algorithm X on sets of options.
//!
//! A table says which options each option leaves possible, so choosing one is an intersection, and
//! backing up costs nothing. A set keeps only its nonzero words, which deep in the tree are few.
//!
//! ```text
//! search(live): item = the uncovered one with the least popcount(live & holders[item]); if none, visit
//!     for each option in live & holders[item]: cover its items, and search(live & compatible[option])
//! ```

use std::sync::Arc;

use super::Matrix;
use super::matrix::Entry;
use super::solver::{POLL_INTERVAL, Solver, Visitor};
use crate::Result;
use crate::bits::indices;
use crate::engine::{Context, Work};
use crate::simd::{Isa, Simd, WithSimd, vectorised};

/// The sets that all threads share, each a row of `width` words.
#[derive(Debug)]
pub(super) struct Tables {
    width: usize,
    /// The options that have a primary item.
    usable: Vec<u64>,
    /// For each primary item, the options that hold it, and their number.
    holders: Vec<u64>,
    lengths: Vec<u32>,
    /// For each option, those that do not clash with it.
    compatible: Vec<u64>,
    /// The primary items of option k are `items[starts[k]..starts[k + 1]]`.
    items: Vec<Word>,
    starts: Vec<usize>,
}

/// The members of a set from `64 * index` on.
#[derive(Clone, Copy, Debug, Default)]
struct Word {
    bits: u64,
    index: usize,
}

fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

impl Tables {
    /// Roughly the bytes that the tables of `matrix` take.
    pub fn bytes(matrix: &Matrix) -> u64 {
        let options = matrix.options() as u64;
        let primary = matrix.primary_items() as u64;
        let words = (matrix.entries() as u64).min(options * primary.div_ceil(64));
        (options + primary) * 8 * (options.div_ceil(64) + 1) + words * size_of::<Word>() as u64
    }

    /// The further bytes that [`Tables::new`] holds for a while.
    pub fn passing_bytes(matrix: &Matrix) -> u64 {
        matrix.entries() as u64 * size_of::<(Entry, usize)>() as u64
    }

    pub fn new(matrix: &Matrix) -> Self {
        let options = matrix.options();
        let primary = matrix.primary_items();
        let width = options.div_ceil(64);
        let mut tables = Self {
            width,
            usable: vec![0; width],
            holders: vec![0; primary * width],
            lengths: vec![0; primary],
            compatible: vec![!0; options * width],
            items: Vec::new(),
            starts: vec![0],
        };
        let mut entries = Vec::with_capacity(matrix.entries());
        for option in 0..options {
            entries.extend(matrix.usable(option).iter().map(|&entry| (entry, option)));
            let items = matrix.usable(option).iter().map(|entry| entry.item as usize);
            tables.add_option(option, items.filter(|&item| item < primary));
        }
        entries.sort_unstable_by_key(|(entry, _)| (entry.item, entry.colour));
        let mut clashing = vec![0; width];
        for holders in entries.chunk_by(|a, b| a.0.item == b.0.item) {
            clashing.fill(0);
            holders.iter().for_each(|&(_, option)| insert(&mut clashing, option));
            for alike in holders.chunk_by(|a, b| a.0.colour == b.0.colour) {
                let agreeing = if alike[0].0.colour.is_some() { alike } else { &[] };
                for &(_, option) in agreeing {
                    clashing[option / 64] &= !(1 << (option % 64));
                }
                for &(_, option) in alike {
                    let row = &mut tables.compatible[option * width..][..width];
                    row.iter_mut().zip(&clashing).for_each(|(word, clashing)| *word &= !clashing);
                }
                agreeing.iter().for_each(|&(_, option)| insert(&mut clashing, option));
            }
        }
        tables
    }

    fn add_option(&mut self, option: usize, primary_items: impl Iterator<Item = usize>) {
        for item in primary_items {
            insert(&mut self.usable, option);
            insert(&mut self.holders[item * self.width..], option);
            self.lengths[item] += 1;
            let (bits, index) = (1 << (item % 64), item / 64);
            match self.items[self.starts[option]..].last_mut() {
                Some(last) if last.index == index => last.bits |= bits,
                _ => self.items.push(Word { bits, index }),
            }
        }
        self.starts.push(self.items.len());
    }

    #[inline(always)]
    fn row<'a>(&self, table: &'a [u64], row: usize) -> &'a [u64] {
        &table[row * self.width..][..self.width]
    }
}

/// A partial cover, with the options that are still possible at each of its levels.
///
/// ```text
/// live   | level 0: every word | level 1: its nonzero words | level 2 | room
///        ^bounds[0]            ^bounds[1]                   ^bounds[2]
/// ```
pub(super) struct Bitset {
    tables: Arc<Tables>,
    isa: Isa,
    chosen: Vec<usize>,
    uncovered: Vec<u64>,
    live: Vec<Word>,
    bounds: Vec<usize>,
    /// The options that the search has yet to try, each with the depth of its parent.
    pending: Vec<(u32, u32)>,
}

impl Bitset {
    /// The most memory that a solver of `matrix` takes beside the tables.
    pub fn bytes(matrix: &Matrix) -> u64 {
        let options = matrix.options() as u64;
        let levels = matrix.deepest() as u64 + 2;
        levels * (options.div_ceil(64) + 1) * size_of::<Word>() as u64 + 8 * options
    }

    /// The CPU must have `isa`, from which the search takes its population count.
    pub fn new(tables: Arc<Tables>, isa: Isa) -> Self {
        let mut uncovered = vec![0; tables.lengths.len().div_ceil(64)];
        (0..tables.lengths.len()).for_each(|item| insert(&mut uncovered, item));
        let live: Vec<_> =
            tables.usable.iter().enumerate().map(|(index, &bits)| Word { bits, index }).collect();
        let bounds = vec![0, live.len()];
        Self { tables, isa, chosen: Vec::new(), uncovered, live, bounds, pending: Vec::new() }
    }

    #[inline(always)]
    fn toggle_items(&mut self, option: usize) {
        let Tables { items, starts, .. } = &*self.tables;
        for word in &items[starts[option]..starts[option + 1]] {
            self.uncovered[word.index] ^= word.bits;
        }
    }

    #[inline(always)]
    fn span(&self) -> (usize, usize) {
        (self.bounds[self.chosen.len()], self.bounds[self.chosen.len() + 1])
    }

    /// The item to branch on, and the number of options that it has lost.
    #[inline(always)]
    fn branching_item(&self) -> Option<(usize, u32)> {
        let (start, end) = self.span();
        let tables = &*self.tables;
        let live = &self.live[start..end];
        let mut best = 0;
        let mut fewest = u32::MAX;
        'scan: for (index, &word) in self.uncovered.iter().enumerate() {
            for bit in indices(word) {
                let item = index * 64 + bit;
                let holders = tables.row(&tables.holders, item);
                let mut length = 0_u32;
                for word in live {
                    // The sum is at most the number of options.
                    length = length.wrapping_add((word.bits & holders[word.index]).count_ones());
                }
                if length <= 1 {
                    (best, fewest) = (item, length);
                    break 'scan;
                }
                best = std::hint::select_unpredictable(length < fewest, item, best);
                fewest = fewest.min(length);
            }
        }
        if fewest == u32::MAX { None } else { Some((best, tables.lengths[best] - fewest)) }
    }

    /// Puts the options that `item` has left on `pending`, the first on top.
    #[inline(always)]
    fn offer(&mut self, item: usize) {
        let (start, end) = self.span();
        let depth = self.chosen.len() as u32;
        let holders = self.tables.row(&self.tables.holders, item);
        for word in self.live[start..end].iter().rev() {
            let mut options = word.bits & holders[word.index];
            while options != 0 {
                let last = options.ilog2();
                options ^= 1 << last;
                self.pending.push((word.index as u32 * 64 + last, depth));
            }
        }
    }

    #[inline(always)]
    fn walk(&mut self, context: &Context, visitor: &mut Visitor<'_>) -> Result<()> {
        let root = self.depth();
        let mut nodes = 0_u64;
        let mut pruned = 0_u128;
        let end = loop {
            nodes += 1;
            if nodes.is_multiple_of(POLL_INTERVAL) {
                let polled = context.poll();
                if polled.is_err() || visitor(None).is_break() {
                    break polled;
                }
            }
            if let Some((item, lost)) = self.branching_item() {
                pruned += u128::from(lost);
                if lost < self.tables.lengths[item] {
                    self.offer(item);
                }
            } else if visitor(Some(&self.chosen)).is_break() {
                break Ok(());
            }
            let Some((option, depth)) = self.pending.pop() else { break Ok(()) };
            self.keep(depth as usize);
            self.take(option as usize);
        };
        self.pending.clear();
        self.keep(root);
        context.record(Work { nodes: nodes.into(), pruned });
        end
    }
}

impl Solver for Bitset {
    #[inline(always)]
    fn depth(&self) -> usize {
        self.chosen.len()
    }

    #[inline(always)]
    fn take(&mut self, option: usize) {
        let (start, end) = self.span();
        if self.live.len() < 2 * end - start {
            self.live.resize(2 * end - start, Word::default());
        }
        let compatible = self.tables.row(&self.tables.compatible, option);
        let (before, after) = self.live.split_at_mut(end);
        let mut kept = 0_usize;
        for &Word { bits, index } in &before[start..] {
            let bits = bits & compatible[index];
            after[kept] = Word { bits, index };
            kept = kept.wrapping_add(usize::from(bits != 0));
        }
        self.bounds.push(end + kept);
        self.chosen.push(option);
        self.toggle_items(option);
    }

    #[inline(always)]
    fn keep(&mut self, kept: usize) {
        while self.chosen.len() > kept
            && let Some(option) = self.chosen.pop()
        {
            self.toggle_items(option);
            self.bounds.pop();
        }
    }

    fn branch(&mut self, options: &mut Vec<u32>) -> Option<u64> {
        let (item, lost) = self.branching_item()?;
        self.offer(item);
        options.extend(self.pending.drain(..).rev().map(|(option, _)| option));
        Some(lost.into())
    }

    fn search(&mut self, context: &Context, visitor: &mut Visitor<'_>) -> Result<()> {
        self.isa.with(Walk { solver: self, context, visitor }).expect("the CPU has this set")
    }
}

/// One search, to be compiled for each instruction set.
struct Walk<'a, 'b> {
    solver: &'a mut Bitset,
    context: &'a Context,
    visitor: &'a mut Visitor<'b>,
}

impl WithSimd for Walk<'_, '_> {
    type Output = Result<()>;

    fn call<S: Simd>(self, simd: S) -> Result<()> {
        vectorised!(simd, self.solver.walk(self.context, self.visitor))
    }
}
