//! Algorithm X on sets of options.
//!
//! Choosing an option takes the sets of its items from the options that are *live*, and backing up costs nothing.
//! Only the nonzero words of the live set are kept. Once those are sparse, the live options are packed into fewer
//! slabs, for the search below. [`small`] does the same faster for a small matrix.
//!
//! ```text
//! search(live): item = the uncovered one with the least popcount(live & holders[item]); if none, visit
//!     for each option in live & holders[item]: cover its items, and search(live without their holders)
//! ```
//!
//! No place or count in these files is beyond the size of a table, so their `wrapping_*` never wraps.

mod small;
mod steps;
mod tables;

use std::sync::Arc;

use super::Matrix;
use super::solver::{POLL_INTERVAL, Seen, Solver, Visitor};
use crate::Result;
use crate::bits::indices;
use crate::engine::{Context, Work};
use crate::simd::{Isa, Simd, WithSimd, Word, vectorised};
use small::{Root, Small, Task};
use steps::{Choice, Pending, cover};
use tables::Slabs;
pub(super) use tables::Tables;

/// The live options after some choices.
#[derive(Clone, Copy)]
struct Level {
    /// Their place in [`Bitset::live`].
    start: usize,
    end: usize,
    /// The slabs of [`Bitset::packed`] that are in use. If there are none, the words are of the shared slabs.
    packed: usize,
}

/// A partial cover, with the options that are still possible at each of its levels.
pub(super) struct Bitset {
    tables: Arc<Tables>,
    isa: Isa,
    chosen: Vec<usize>,
    /// The set of those primary items at each level, which has so many words.
    uncovered: Vec<u64>,
    width: usize,
    live: Vec<Word>,
    /// The present level, and all up to it.
    level: Level,
    levels: Vec<Level>,
    packed: Slabs,
    pending: Pending,
    small: Option<Small>,
    /// In quarters.
    effort: u64,
}

impl Bitset {
    /// The most memory that a solver of `matrix` takes beside the tables.
    pub fn bytes(matrix: &Matrix) -> u64 {
        let (options, levels) = (matrix.options() as u64, matrix.deepest() as u64 + 3);
        let level = 8 * matrix.primary_items().div_ceil(64) as u64
            + (options.div_ceil(64) + 1) * size_of::<Word>() as u64
            + 8
            + size_of::<Level>() as u64;
        // Packing at least halves the slabs.
        levels * level
            + Pending::BYTES * options
            + Small::bytes(matrix)
            + Tables::slab_bytes(matrix)
    }

    /// The CPU must have `isa`, from which the search takes its population count.
    pub fn new(tables: Arc<Tables>, isa: Isa) -> Self {
        let uncovered = tables.lengths.chunks(64).map(|own| !0 >> (64 - own.len())).collect();
        let live = Vec::from_iter(tables.all_of(tables.slabs.options.len(), 0));
        let small = (!live.is_empty() && Small::suits(tables.lengths.len(), tables.options()))
            .then(Small::default);
        let width = tables.lengths.len().div_ceil(64);
        let level = Level { start: 0, end: live.len(), packed: 0 };
        let (levels, (chosen, packed, pending)) = (vec![level], Default::default());
        Self {
            tables,
            isa,
            chosen,
            uncovered,
            width,
            live,
            level,
            levels,
            packed,
            pending,
            small,
            effort: 0,
        }
    }

    /// The item to branch on.
    #[inline(always)]
    fn choose(&mut self, simd: impl Simd) -> Option<Choice> {
        let live = &self.live[self.level.start..self.level.end];
        let slabs = if self.level.packed == 0 { &self.tables.slabs } else { &self.packed };
        let uncovered = &self.uncovered[self.chosen.len().wrapping_mul(self.width)..][..self.width];
        let mut counted = 0;
        let choice = slabs.choose(simd, live, uncovered, &mut counted);
        let effort = counted.wrapping_mul(live.len().wrapping_add(1)) / 2;
        self.spend(effort.wrapping_add(2 * self.width));
        choice
    }

    /// It would take a century to wrap.
    #[inline(always)]
    fn spend(&mut self, quarters: usize) {
        self.effort = self.effort.wrapping_add(quarters as u64);
    }

    /// Makes the options that `item` has left pending. Returns how many it has lost.
    #[inline(always)]
    fn offer(&mut self, item: usize) -> u32 {
        let live = &self.live[self.level.start..self.level.end];
        let slabs = if self.level.packed == 0 { &self.tables.slabs } else { &self.packed };
        let options = self.pending.offer(slabs, live, item, self.chosen.len());
        self.tables.lengths[item].wrapping_sub(options)
    }

    /// Takes out the next pending option, and goes back to its parent.
    #[inline(always)]
    fn next_option(&mut self) -> Option<u32> {
        let (place, depth) = self.pending.pop()?;
        self.keep(depth);
        let slabs = if self.level.packed == 0 { &self.tables.slabs } else { &self.packed };
        Some(slabs.options[place])
    }

    /// Packs the live options, if that should repay itself below a node with so many `branches`.
    #[inline(always)]
    fn pack(&mut self, branches: usize) {
        let Level { start, end, packed } = self.level;
        let live = &self.live[start..end];
        let options: usize = live.iter().map(|word| word.bits.count_ones() as usize).sum();
        let slabs = options.div_ceil(64);
        let saved = (live.len() - slabs) * branches;
        // Putting an option in its new slab takes as long as a branch saves on a quarter of a word.
        if 2 * slabs > live.len() || options > 4 * saved {
            return;
        }
        self.packed.options.resize(64 * packed, 0);
        for word in live {
            for bit in indices(word.bits) {
                let from = if packed == 0 { &self.tables.slabs } else { &self.packed };
                self.packed.options.push(from.options[64 * word.number as usize + bit]);
            }
        }
        let members = self.tables.fill(&mut self.packed, packed);
        self.live.truncate(end);
        self.live.extend(self.tables.all_of(options, packed));
        self.level = Level { start: end, end: end + slabs, packed: packed + slabs };
        self.levels[self.chosen.len()] = self.level;
        self.spend(8 * options + 2 * members + 2 * slabs * self.tables.blocks);
    }

    #[inline(always)]
    fn walk(
        &mut self,
        simd: impl Simd,
        context: &Context,
        visitor: &mut Visitor<'_>,
    ) -> Result<()> {
        let (root, unpacked) = (self.depth(), self.level);
        let mut nodes = 0_u64;
        let mut pruned = 0_u128;
        let end = loop {
            nodes += 1;
            if nodes.is_multiple_of(POLL_INTERVAL) {
                let polled = context.poll();
                if polled.is_err() || visitor(Seen::Poll(self.effort())).is_break() {
                    break polled;
                }
            }
            if let Some(Choice { item, branches }) = self.choose(simd) {
                if self.level.end.wrapping_sub(self.level.start) > 2 && branches > 1 {
                    self.pack(branches);
                }
                pruned = pruned.wrapping_add(self.offer(item).into());
            } else if visitor(Seen::Cover(&self.chosen)).is_break() {
                break Ok(());
            }
            let Some(option) = self.next_option() else { break Ok(()) };
            self.take(option as usize);
        };
        self.pending.clear();
        self.levels[root] = unpacked;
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
        let Level { start, end, packed } = self.level;
        if self.live.len() < 2 * end - start {
            self.live.resize(2 * end - start, Word::default());
        }
        let slabs = if packed == 0 { &self.tables.slabs } else { &self.packed };
        let sets = self.tables.sets_of(option);
        let (before, after) = self.live.split_at_mut(end);
        let mut kept = 0_usize;
        for &word in &before[start..] {
            let word = slabs.without(word, sets);
            after[kept] = word;
            kept = kept.wrapping_add(usize::from(word.bits != 0));
        }
        let next = self.chosen.len().wrapping_add(1).wrapping_mul(self.width);
        if self.uncovered.len() <= next {
            self.uncovered.resize(next + self.width, 0);
        }
        let (before, after) = self.uncovered.split_at_mut(next);
        cover(&before[next.wrapping_sub(self.width)..], self.tables.items_of(option), after);
        let entries = 3 * sets.plain.len() + 2 * sets.coloured.len();
        self.spend((end - start).wrapping_mul(entries.wrapping_add(4)).wrapping_add(60));
        self.level = Level { start: end, end: end.wrapping_add(kept), packed };
        self.levels.push(self.level);
        self.chosen.push(option);
    }

    #[inline(always)]
    fn keep(&mut self, kept: usize) {
        self.level = self.levels[kept];
        self.levels.truncate(kept.wrapping_add(1));
        self.chosen.truncate(kept);
    }

    fn branch(&mut self, options: &mut Vec<u32>) -> Option<u64> {
        let choice = self.isa.with(Branch(self)).expect("the CPU has this set")?;
        let lost = self.offer(choice.item);
        self.spend(12 * choice.branches + 8 * (self.level.end - self.level.start));
        options.extend(std::iter::from_fn(|| self.next_option()));
        Some(lost.into())
    }

    fn count(&mut self, context: &Context, go_on: &mut dyn FnMut(u64) -> bool) -> Result<u64> {
        if self.small.is_none() {
            return self.count_by_search(context, go_on);
        }
        self.isa
            .with(InSmall { solver: self, context, task: Task::Count(go_on) })
            .expect("the CPU has this set")
    }

    fn search(&mut self, context: &Context, visitor: &mut Visitor<'_>) -> Result<()> {
        if self.small.is_some() {
            let search = InSmall { solver: self, context, task: Task::Search(visitor) };
            return search.solver.isa.with(search).expect("the CPU has this set").map(drop);
        }
        self.isa.with(Walk { solver: self, context, visitor }).expect("the CPU has this set")
    }

    #[inline(always)]
    fn effort(&self) -> u64 {
        self.effort / 4
    }
}

/// One choice of an item, one search, and one task of a small matrix, to be compiled for each instruction set.
struct Branch<'a>(&'a mut Bitset);

struct Walk<'a, 'b> {
    solver: &'a mut Bitset,
    context: &'a Context,
    visitor: &'a mut Visitor<'b>,
}

struct InSmall<'a, 'b> {
    solver: &'a mut Bitset,
    context: &'a Context,
    task: Task<'a, 'b>,
}

impl WithSimd for InSmall<'_, '_> {
    type Output = Result<u64>;

    fn call<S: Simd>(self, simd: S) -> Result<u64> {
        let Bitset { tables, chosen, uncovered, live, level, small, effort, .. } = self.solver;
        let (live, uncovered) = (&live[level.start..level.end], uncovered[chosen.len()]);
        let (root, small) =
            (Root { live, uncovered, chosen, effort }, small.get_or_insert_default());
        vectorised!(simd, small.run(simd, tables, root, self.task, self.context))
    }
}

impl WithSimd for Branch<'_> {
    type Output = Option<Choice>;

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        vectorised!(simd, self.0.choose(simd))
    }
}

impl WithSimd for Walk<'_, '_> {
    type Output = Result<()>;

    fn call<S: Simd>(self, simd: S) -> Result<()> {
        vectorised!(simd, self.solver.walk(simd, self.context, self.visitor))
    }
}
