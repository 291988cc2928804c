//! The tree join: takes lanes down a tree, and at each leaf counts the placements that fit each record.
//!
//! Byte i of a vector holds eight placements of lane i. So a record's population counts are those of a
//! run of cells, and are added straight to its *tally*. Long lanes have further bytes, as
//! [`packing`](super::packing) says.
//!
//! No counter wraps. A pass's count fits a byte, and a tally that would reach 128 is carried into
//! shorts, which stop at 65,535.

use std::array::from_fn;

use bytemuck::{Zeroable, cast_slice, pod_read_unaligned};

use super::board::splat;
use super::lanes::Lanes;
use super::packing::{PASS, Pass, ROUNDS};
use super::tree::{Leaf, MOST_SETS, Node, Tree};
use crate::Result;
use crate::engine::Context;
use crate::simd::ints::each_lane;
use crate::simd::{Simd, prefetch};

/// The records by which a tally is fetched before it is needed.
const AHEAD: usize = 8;

/// The shorts that may be read behind a tree's last record, which has at most 16 loads.
pub(super) const READ_AHEAD: usize = AHEAD * 17;

/// The places in a vector. Addressing can scale by their size.
const PLACES: usize = 8;

/// The vectors from one layer of a leaf's table to the next. There are fewer than 2^11 pairs of 62
/// diagonals, and the rest keeps the layers out of step in the cache.
const PLANE: usize = (1 << 11) + 16;

/// Any 16-bit place is inside the table, so a load needs no check.
const TABLE: usize = (1 << 16) / PLACES + PASS * PLANE;

/// Where an entry is.
pub(super) fn entry_place(entry: usize) -> u16 {
    (entry * PLACES) as u16
}

/// The cells of one group of lanes, while they are counted: a vector of each kind for each record set.
pub(super) struct Tallies<S: Simd> {
    bytes: Vec<S::Vector>,
    carried: Vec<[S::Vector; 2]>,
    has_carried: bool,
}

impl<S: Simd> Tallies<S> {
    /// The counts of a record set, as shorts. Taking all of them leaves the tallies ready again.
    #[inline(always)]
    pub fn take(&mut self, simd: S, set: usize) -> [S::Vector; 2] {
        let [low, high] = simd.widen(std::mem::replace(&mut self.bytes[set], Zeroable::zeroed()));
        if !self.has_carried {
            return [low, high];
        }
        let carried = std::mem::replace(&mut self.carried[set], Zeroable::zeroed());
        [simd.add_shorts(low, carried[0]), simd.add_shorts(high, carried[1])]
    }
}

/// One thread's buffers.
pub(super) struct Sweeper<S: Simd> {
    simd: S,
    /// The lanes at each depth of the present branch. The first are the caller's.
    pub stack: Vec<Lanes>,
    marks: Vec<[u32; 2]>,
    /// For each diagonal, the placements of a layer that are not on it.
    spared: Box<[S::Vector; 64]>,
    /// The same for each layer and entry.
    table: Vec<S::Vector>,
    pub tallies: Tallies<S>,
}

impl<S: Simd> Sweeper<S> {
    /// The memory of the fixed buffers.
    pub const BYTES: u64 = (S::BYTES * (3 * MOST_SETS + TABLE)) as u64;

    pub fn new(simd: S) -> Self {
        let (bytes, carried) = (bytemuck::zeroed_vec(MOST_SETS), Vec::new());
        Self {
            simd,
            stack: vec![Lanes::default(); 64],
            marks: Vec::new(),
            spared: bytemuck::zeroed_box(),
            table: bytemuck::zeroed_vec(TABLE),
            tallies: Tallies { bytes, carried, has_carried: false },
        }
    }

    /// Joins the first lanes of the stack with a tree of so many record sets, whose diagonals fill
    /// `bytes` of each half of a word.
    pub fn join(
        &mut self,
        tree: &Tree,
        sets: usize,
        bytes: usize,
        context: &Context,
    ) -> Result<()> {
        let Tallies { carried, has_carried, .. } = &mut self.tallies;
        carried.resize(sets.max(carried.len()), Zeroable::zeroed());
        *has_carried = false;
        if tree.nodes.is_empty() { Ok(()) } else { self.descend((tree, bytes), 0, 0, context) }
    }

    fn descend(
        &mut self,
        (tree, bytes): (&Tree, usize),
        mut node: usize,
        depth: usize,
        context: &Context,
    ) -> Result<()> {
        let simd = self.simd;
        if self.stack[depth].starts[S::BYTES] == 0 {
            return Ok(());
        }
        loop {
            let (diagonal, rest) = match tree.nodes[node] {
                Node::Split { diagonal, rest } => (diagonal, rest),
                Node::Leaf(leaf) => {
                    self.leaf(&tree.stream[leaf.start..], leaf, depth, bytes);
                    return if node.is_multiple_of(64) || leaf.records > 1 << 12 {
                        context.poll()
                    } else {
                        Ok(())
                    };
                }
            };
            let (above, below) = self.stack.split_at_mut(depth + 1);
            simd.run(
                #[inline(always)]
                || above[depth].filter(simd, diagonal, &mut below[0], &mut self.marks),
            );
            self.descend((tree, bytes), node + 1, depth + 1, context)?;
            if rest == 0 {
                return Ok(());
            }
            node = rest as usize;
        }
    }

    fn leaf(&mut self, stream: &[u16], leaf: Leaf, depth: usize, bytes: usize) {
        let (simd, (entries, records)) = (self.simd, stream.split_at(leaf.entries.into()));
        let starts = self.stack[depth].starts;
        let (mut firsts, ends) = (from_fn(|lane| starts[lane]), from_fn(|lane| starts[lane + 1]));
        while let Some(pass) = simd.run(
            #[inline(always)]
            || Pass::take::<S>(&mut firsts, &ends),
        ) {
            for (layer, plane) in pass.layers().zip(self.table.chunks_exact_mut(PLANE)) {
                simd.run(
                    #[inline(always)]
                    || {
                        let spared = &mut *self.spared;
                        self.stack[depth].slice((simd, bytes), layer, spared);
                        for (entry, pair) in plane.iter_mut().zip(entries) {
                            let [first, second] = pair.to_le_bytes().map(usize::from);
                            *entry = simd.and(spared[first % 64], spared[second % 64]);
                        }
                    },
                );
            }
            macro_rules! sweep {
                ($($own:literal $shared:literal),*) => {
                    match (pass.own.layers, pass.shared.layers) {
                        $(($own, $shared) => simd.run(
                            #[inline(always)]
                            || self.sweep::<$own, { $own + $shared }>(&pass, records, leaf),
                        ),)*
                        _ => unreachable!("a pass has no other shape"),
                    }
                };
            }
            sweep!(1 0, 2 0, 0 1, 1 1, 2 1, 0 2, 1 2, 2 2, 0 3, 1 3, 2 3, 0 4, 1 4, 2 4);
        }
    }

    /// The inner loop, for a pass whose first `OWN` layers are not shared.
    #[inline(always)]
    fn sweep<const OWN: usize, const LAYERS: usize>(
        &mut self,
        pass: &Pass,
        stream: &[u16],
        leaf: Leaf,
    ) {
        let (simd, table) = (self.simd, cast_slice::<_, u8>(&self.table[..TABLE]));
        let (tallies, high_bits) = (&mut self.tallies.bytes[..MOST_SETS], splat(0x8080_8080));
        let mut homeward = [S::Vector::zeroed(); ROUNDS];
        for (vector, bytes) in homeward.iter_mut().zip(&pass.homeward) {
            *vector = pod_read_unaligned(&bytes[..S::BYTES]);
        }
        let entry = {
            #[inline(always)]
            |place: u16, layer: usize| -> S::Vector {
                let start = usize::from(place) * (S::BYTES / PLACES) + layer * PLANE * S::BYTES;
                pod_read_unaligned(&table[start..start + S::BYTES])
            }
        };
        let size = 1 + usize::from(leaf.loads).max(1);
        let length = leaf.records as usize * size;
        let later = stream[AHEAD * size..][..length].chunks_exact(size);
        for (record, later) in stream[..length].chunks_exact(size).zip(later) {
            prefetch(&tallies[usize::from(later[0])..][..1]);
            let mut fits = [S::Vector::zeroed(); LAYERS];
            for (layer, fit) in fits.iter_mut().enumerate() {
                *fit = entry(record[1], layer);
            }
            let (twos, odd) = record[2..].as_chunks();
            for &[first, second] in twos {
                for (layer, fit) in fits.iter_mut().enumerate() {
                    *fit = simd.and(*fit, simd.and(entry(first, layer), entry(second, layer)));
                }
            }
            if let [last] = *odd {
                for (layer, fit) in fits.iter_mut().enumerate() {
                    *fit = simd.and(*fit, entry(last, layer));
                }
            }
            // No byte overflows, so ints add them, and more ports can do that.
            let [mut sum, mut shared] = [S::Vector::zeroed(); 2];
            for (layer, fit) in fits.into_iter().enumerate() {
                let to = if layer < OWN { &mut sum } else { &mut shared };
                *to = each_lane(*to, simd.count_bits(fit), u32::wrapping_add);
            }
            if OWN < LAYERS {
                for homeward in homeward {
                    sum = each_lane(sum, simd.shuffle_bytes(shared, homeward), u32::wrapping_add);
                }
            }
            let tally = &mut tallies[usize::from(record[0])];
            let total = simd.add_bytes(sum, *tally);
            if simd.is_nonzero(simd.and(total, high_bits)) {
                cold();
                let carried = &mut self.tallies.carried[usize::from(record[0])];
                for [low, high] in [simd.widen(sum), simd.widen(*tally)] {
                    *carried =
                        [simd.add_shorts(carried[0], low), simd.add_shorts(carried[1], high)];
                }
                (*tally, self.tallies.has_carried) = (Zeroable::zeroed(), true);
            } else {
                *tally = total;
            }
        }
    }
}

#[cold]
#[inline(always)]
fn cold() {}
