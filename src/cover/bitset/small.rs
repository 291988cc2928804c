//! The search of a small matrix. A node is a fixed number of words: the live options, and last the uncovered items.
//!
//! In a search each node waits for the one before it. A count needs no order, so it takes the nodes in batches, and
//! the processor can work on several at once.

use std::array::from_fn;

use bytemuck::{cast_slice, cast_slice_mut};

use super::super::Matrix;
use super::super::solver::{POLL_INTERVAL, Seen, Visitor};
use super::steps::Pending;
use super::tables::Tables;
use crate::Result;
use crate::engine::{Context, Work};
use crate::simd::{Simd, Word};

/// The most slabs of such a matrix. With more, it pays to drop the words that are zero.
const SLABS: usize = 8;

/// The nodes of a batch. It is a single one while more than [`CROWD`] wait.
const BATCH: usize = 32;
const CROWD: usize = 256;

/// The batches between two polls.
const POLLED: u64 = 8;

/// What to do below a node.
pub(super) enum Task<'a, 'b> {
    /// As [`Solver::count`](super::Solver::count).
    Count(&'a mut dyn FnMut(u64) -> bool),
    Search(&'a mut Visitor<'b>),
}

/// The node, and what its solver has.
pub(super) struct Root<'a> {
    pub live: &'a [Word],
    pub uncovered: u64,
    pub chosen: &'a mut Vec<usize>,
    /// In quarters.
    pub effort: &'a mut u64,
}

#[derive(Default)]
pub(super) struct Small {
    /// For each option of the slabs, the bits of a node that it leaves.
    leaves: Vec<u64>,
    nodes: Vec<u64>,
    pending: Pending,
}

/// A [`Small`] at work, on nodes of `N` words, all but one of which are `LIVE`.
struct Run<'a, S, const LIVE: usize, const N: usize> {
    simd: S,
    tables: &'a Tables,
    /// A word beyond the slabs is zero, and may read any blocks.
    all: [Word; LIVE],
    leaves: &'a [[u64; N]],
    /// They begin with the root.
    nodes: &'a mut Vec<u64>,
    pending: &'a mut Pending,
    context: &'a Context,
}

impl Small {
    pub fn suits(primary_items: usize, options: usize) -> bool {
        (1..=64).contains(&primary_items) && options <= 64 * SLABS
    }

    /// The most memory that it takes.
    pub fn bytes(matrix: &Matrix) -> u64 {
        if !Self::suits(matrix.primary_items(), matrix.options()) {
            return 0;
        }
        let words = matrix.options().div_ceil(64) + 2;
        // No more wait than there are subsets of the options.
        let waiting = (CROWD + BATCH * matrix.widest()).min(1 << matrix.options().min(20));
        let pending = ((BATCH + matrix.deepest()) * words) as u64 * Pending::BYTES;
        ((waiting + 2 * matrix.options()) * 8 * words) as u64 + pending
    }

    /// Returns the covers that it met.
    #[inline(always)]
    pub fn run(
        &mut self,
        simd: impl Simd,
        tables: &Tables,
        root: Root<'_>,
        task: Task<'_, '_>,
        context: &Context,
    ) -> Result<u64> {
        match tables.slabs.options.len().div_ceil(64) {
            ..=2 => self.run_in::<2, 3>(simd, tables, root, task, context),
            3 => self.run_in::<3, 4>(simd, tables, root, task, context),
            4 => self.run_in::<4, 5>(simd, tables, root, task, context),
            5 | 6 => self.run_in::<6, 7>(simd, tables, root, task, context),
            _ => self.run_in::<SLABS, { SLABS + 1 }>(simd, tables, root, task, context),
        }
    }

    #[inline(always)]
    fn run_in<const LIVE: usize, const N: usize>(
        &mut self,
        simd: impl Simd,
        tables: &Tables,
        root: Root<'_>,
        task: Task<'_, '_>,
        context: &Context,
    ) -> Result<u64> {
        let (Self { leaves, nodes, pending }, slabs) = (self, &tables.slabs);
        let mut all = [Word::default(); LIVE];
        all.iter_mut().zip(tables.all_of(slabs.options.len(), 0)).for_each(|(to, word)| *to = word);
        for &option in &slabs.options[leaves.len() / N..] {
            leaves
                .extend(all.map(|word| slabs.without(word, tables.sets_of(option as usize)).bits));
            leaves.push(!tables.items_of(option as usize)[0].1);
        }
        nodes.resize(nodes.len().max(N * (tables.lengths.len() + 1)), 0);
        nodes[..N].fill(0);
        root.live.iter().for_each(|word| nodes[word.number as usize] = word.bits);
        nodes[LIVE] = root.uncovered;
        pending.clear();
        let leaves = cast_slice(leaves);
        let run = Run::<_, LIVE, N> { simd, tables, all, leaves, nodes, pending, context };
        match task {
            Task::Count(go_on) => run.count(root.effort, go_on),
            Task::Search(visitor) => run.search(root, visitor),
        }
    }
}

impl<S: Simd, const LIVE: usize, const N: usize> Run<'_, S, LIVE, N> {
    #[inline(always)]
    fn words(&self, node: &[u64; N]) -> [Word; LIVE] {
        from_fn(|at| Word { bits: node[at], ..self.all[at] })
    }

    /// The item to branch on, if one is uncovered.
    #[inline(always)]
    fn choose(&self, node: &[u64; N]) -> usize {
        let among = [node[LIVE], !0 >> (64 - self.tables.lengths.len())];
        self.simd.smallest_meet(&self.words(node), &self.tables.slabs.blocks, among) as usize % 64
    }

    /// Makes an item's live options pending. Returns how many they are, and how many it has lost.
    #[inline(always)]
    fn offer(&mut self, node: &[u64; N], item: usize, tag: usize) -> [usize; 2] {
        let options = self.pending.offer(&self.tables.slabs, &self.words(node), item, tag);
        [options as usize, self.tables.lengths[item].wrapping_sub(options) as usize]
    }

    /// That of a node of a batch, in quarters.
    fn node_effort(&self) -> u64 {
        (20 + LIVE * (4 + self.tables.lengths.len() / 8)) as u64
    }

    #[inline(always)]
    fn search(mut self, root: Root<'_>, visitor: &mut Visitor<'_>) -> Result<u64> {
        let (Root { chosen, effort, .. }, mut depth) = (root, 0);
        let (forced, mut node) = (chosen.len(), cast_slice::<_, [u64; N]>(self.nodes)[0]);
        let (mut nodes, mut pruned, mut covers) = (0_u64, 0_u128, 0);
        let end = loop {
            nodes += 1;
            if nodes.is_multiple_of(POLL_INTERVAL) {
                *effort += POLL_INTERVAL * self.node_effort();
                let polled = self.context.poll();
                if polled.is_err() || visitor(Seen::Poll(*effort / 4)).is_break() {
                    break polled;
                }
            }
            if node[LIVE] == 0 {
                covers += 1;
                if visitor(Seen::Cover(chosen)).is_break() {
                    break Ok(());
                }
            } else {
                let [_, lost] = self.offer(&node, self.choose(&node), depth);
                pruned = pruned.wrapping_add(lost as u128);
            }
            let Some((place, parent)) = self.pending.pop() else { break Ok(()) };
            let path = &mut self.nodes[parent.wrapping_mul(N)..][..2 * N];
            node = from_fn(|at| path[at] & self.leaves[place][at]);
            path[N..].copy_from_slice(&node);
            depth = parent.wrapping_add(1);
            chosen.truncate(forced.wrapping_add(parent));
            chosen.push(self.tables.slabs.options[place] as usize);
        };
        chosen.truncate(forced);
        self.context.record(Work { nodes: nodes.into(), pruned });
        end.map(|()| covers)
    }

    #[inline(always)]
    fn count(mut self, effort: &mut u64, go_on: &mut dyn FnMut(u64) -> bool) -> Result<u64> {
        let (mut batch, mut items) = ([[0; N]; BATCH], [0; BATCH]);
        let (mut left, mut covers, mut batches, mut work) = (1_usize, 0, 0_u64, Work::default());
        while left > 0 {
            let nodes = if left > CROWD { 1 } else { left.min(BATCH) };
            left -= nodes;
            batch[..nodes].copy_from_slice(&cast_slice(self.nodes)[left..][..nodes]);
            for (item, node) in items.iter_mut().zip(&batch[..nodes]) {
                *item = self.choose(node);
            }
            let (mut children, mut pruned) = (0_usize, 0_usize);
            for (at, (&item, node)) in items.iter().zip(&batch[..nodes]).enumerate() {
                if node[LIVE] == 0 {
                    covers += 1;
                } else {
                    let [options, lost] = self.offer(node, item, at);
                    (children, pruned) =
                        (children.wrapping_add(options), pruned.wrapping_add(lost));
                }
            }
            self.nodes.resize(self.nodes.len().max((left + children) * N), 0);
            for child in &mut cast_slice_mut::<_, [u64; N]>(self.nodes)[left..][..children] {
                let (place, parent) = self.pending.pop().expect("each child is pending");
                *child = from_fn(|at| batch[parent % BATCH][at] & self.leaves[place][at]);
            }
            left += children;
            work = Work::new(work.nodes + nodes as u128, work.pruned + pruned as u128);
            *effort += nodes as u64 * self.node_effort() + 100;
            batches += 1;
            if batches.is_multiple_of(POLLED) || left == 0 {
                self.context.poll()?;
                if !go_on(*effort / 4) {
                    break;
                }
            }
        }
        self.context.record(work);
        Ok(covers)
    }
}
