//! Counts the covers of a small matrix, some nodes at a time.
//!
//! In a search each node waits for the one before it. A count needs no order, so the processor can work on several
//! at once. A node is a fixed number of words: the live options, and last the uncovered items.

use std::array::from_fn;

use bytemuck::{cast_slice, cast_slice_mut};

use super::super::Matrix;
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

#[derive(Default)]
pub(super) struct Batches {
    /// For each option of the slabs, the bits of a node that it leaves.
    leaves: Vec<u64>,
    waiting: Vec<u64>,
    pending: Pending,
}

impl Batches {
    pub fn suit(primary_items: usize, options: usize) -> bool {
        (1..=64).contains(&primary_items) && options <= 64 * SLABS
    }

    /// The most memory that they take.
    pub fn bytes(matrix: &Matrix) -> u64 {
        if !Self::suit(matrix.primary_items(), matrix.options()) {
            return 0;
        }
        let words = matrix.options().div_ceil(64) + 2;
        // No more wait than there are subsets of the options.
        let waiting = (CROWD + BATCH * matrix.widest()).min(1 << matrix.options().min(20));
        ((waiting + 2 * matrix.options()) * 8 * words) as u64
            + (BATCH * words) as u64 * Pending::BYTES
    }

    /// The covers below a node, until `go_on` says no. That is told of the effort since its last call, in quarters.
    #[inline(always)]
    pub fn count(
        &mut self,
        simd: impl Simd,
        tables: &Tables,
        root: (&[Word], u64),
        context: &Context,
        go_on: &mut dyn FnMut(usize) -> bool,
    ) -> Result<u64> {
        match tables.slabs.options.len().div_ceil(64) {
            ..=2 => self.count_in::<2, 3>(simd, tables, root, context, go_on),
            3 => self.count_in::<3, 4>(simd, tables, root, context, go_on),
            4 => self.count_in::<4, 5>(simd, tables, root, context, go_on),
            5 | 6 => self.count_in::<6, 7>(simd, tables, root, context, go_on),
            _ => self.count_in::<SLABS, { SLABS + 1 }>(simd, tables, root, context, go_on),
        }
    }

    /// The same with nodes of `N` words, all but one of which are `LIVE`.
    #[inline(always)]
    fn count_in<const LIVE: usize, const N: usize>(
        &mut self,
        simd: impl Simd,
        tables: &Tables,
        (live, uncovered): (&[Word], u64),
        context: &Context,
        go_on: &mut dyn FnMut(usize) -> bool,
    ) -> Result<u64> {
        let (Self { leaves, waiting, pending }, slabs) = (self, &tables.slabs);
        // A word beyond the slabs is zero, and may read any blocks.
        let mut all = [Word::default(); LIVE];
        all.iter_mut().zip(tables.all_of(slabs.options.len(), 0)).for_each(|(to, word)| *to = word);
        for &option in &slabs.options[leaves.len() / N..] {
            leaves
                .extend(all.map(|word| slabs.without(word, tables.sets_of(option as usize)).bits));
            leaves.push(!tables.items_of(option as usize)[0].1);
        }
        let (leaves, items) =
            (cast_slice::<_, [u64; N]>(leaves), !0 >> (64 - tables.lengths.len()));
        let words =
            |node: &[u64; N]| from_fn::<_, LIVE, _>(|at| Word { bits: node[at], ..all[at] });
        waiting.resize(waiting.len().max(N), 0);
        waiting[..N].fill(0);
        live.iter().for_each(|word| waiting[word.number as usize] = word.bits);
        waiting[LIVE] = uncovered;
        let (mut batch, mut keys) = ([[0; N]; BATCH], [0; BATCH]);
        let (mut left, mut covers, mut effort, mut batches) = (1_usize, 0_u64, 0, 0_u64);
        let mut work = Work::default();
        while left > 0 {
            let nodes = if left > CROWD { 1 } else { left.min(BATCH) };
            left -= nodes;
            batch[..nodes].copy_from_slice(&cast_slice(waiting)[left..][..nodes]);
            for (key, node) in keys.iter_mut().zip(&batch[..nodes]) {
                *key = simd.smallest_meet(&words(node), &slabs.blocks, [node[LIVE], items]);
            }
            let (mut children, mut held) = (0_usize, 0_usize);
            for (at, (&key, node)) in keys.iter().zip(&batch[..nodes]).enumerate() {
                if node[LIVE] == 0 {
                    covers += 1;
                    continue;
                }
                let item = key as usize % 64;
                children =
                    children.wrapping_add(pending.offer(slabs, &words(node), item, at) as usize);
                held = held.wrapping_add(tables.lengths[item] as usize);
            }
            waiting.resize(waiting.len().max((left + children) * N), 0);
            for child in &mut cast_slice_mut::<_, [u64; N]>(waiting)[left..][..children] {
                let (place, parent) = pending.pop().expect("each child is pending");
                *child = from_fn(|at| batch[parent % BATCH][at] & leaves[place][at]);
            }
            left += children;
            work = Work::new(work.nodes + nodes as u128, work.pruned + (held - children) as u128);
            effort += nodes * (20 + LIVE * (4 + tables.lengths.len() / 8)) + 100;
            batches += 1;
            if batches.is_multiple_of(POLLED) || left == 0 {
                context.poll()?;
                if !go_on(std::mem::take(&mut effort)) {
                    break;
                }
            }
        }
        context.record(work);
        Ok(covers)
    }
}
