//! The tree join, for a colour whose pairs often fit.
//!
//! ```text
//! at a split:  go down with the outer placements that are off its diagonal; go on with all of them
//! at a leaf, for each pass of the outer placements that have reached it:
//!     bit-slice them, and look up those that each of the leaf's entries spares
//!     for each record:
//!         survivors = the AND of its entries, in each layer
//!         counters[record's set] += population count of each byte of the survivors
//! ```
//!
//! No counter wraps. A pass's count fits a byte, and a counter that would reach 128 is carried into
//! shorts, which stop at 65,535.

use std::array::from_fn;

use bytemuck::{Zeroable, cast_slice, pod_read_unaligned};

use super::lanes::Lanes;
use super::packing::{PASS, Pass, ROUNDS};
use super::tree::{AHEAD, Leaf, MOST_SETS, Node, PLACES, Tree};
use crate::Result;
use crate::engine::Context;
use crate::simd::ints::{each_lane, splat};
use crate::simd::{Simd, prefetch, vectorised};

/// The vectors from one layer of a leaf's lookup to the next. There are fewer than 2^11 pairs of 62
/// diagonals, and the rest keeps the layers out of step in the cache.
const PLANE: usize = (1 << 11) + 16;

/// Any 16-bit place is inside the lookup, so a load needs no check.
const LOOKUP: usize = (1 << 16) / PLACES + PASS * PLANE;

/// The counts of one group of outer sets, while they are counted:
///
/// ```text
///                       bytes, below 128             carried, as shorts
///     inner set 0   | lane 0 | lane 1 | ... |    | lane 0 | lane 1 | ... |
///     inner set 1   | lane 0 | lane 1 | ... |    | lane 0 | lane 1 | ... |
/// ```
pub struct Counters<S: Simd> {
    bytes: Vec<S::Vector>,
    carried: Vec<[S::Vector; 2]>,
    has_carried: bool,
}

impl<S: Simd> Counters<S> {
    /// The counts of an inner set, as shorts. Taking all of them leaves the counters ready again.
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
pub struct Sweeper<S: Simd> {
    simd: S,
    /// The lanes at each depth of the present branch. The first are those that were added.
    stack: Vec<Lanes>,
    marks: Vec<[u32; 2]>,
    /// For each diagonal, the placements of a layer that are not on it.
    spared: Box<[S::Vector; 64]>,
    /// The same for each layer and entry.
    lookup: Vec<S::Vector>,
    /// The bytes of each half of a word that hold diagonals.
    word_bytes: usize,
    pub counters: Counters<S>,
}

impl<S: Simd> Sweeper<S> {
    /// The memory of the fixed buffers.
    pub const BYTES: u64 = (S::BYTES * (3 * MOST_SETS + LOOKUP)) as u64;

    pub fn new(simd: S) -> Self {
        let bytes = bytemuck::zeroed_vec(MOST_SETS);
        Self {
            simd,
            stack: vec![Lanes::default(); 64],
            marks: Vec::new(),
            spared: bytemuck::zeroed_box(),
            lookup: bytemuck::zeroed_vec(LOOKUP),
            word_bytes: 0,
            counters: Counters { bytes, carried: Vec::new(), has_carried: false },
        }
    }

    /// Takes the outer placements of a lane. Lanes are added in order.
    pub fn add(&mut self, lane: usize, words: &[u64]) {
        self.stack[0].set(lane, words);
    }

    /// Joins those with a tree of so many sets, whose diagonals fill `bytes` of each half of a word.
    pub fn join(
        &mut self,
        tree: &Tree,
        sets: usize,
        bytes: usize,
        context: &Context,
    ) -> Result<()> {
        let Counters { carried, has_carried, .. } = &mut self.counters;
        carried.resize(sets.max(carried.len()), Zeroable::zeroed());
        *has_carried = false;
        self.word_bytes = bytes;
        if tree.nodes.is_empty() { Ok(()) } else { self.descend(tree, 0, 0, context) }
    }

    fn descend(
        &mut self,
        tree: &Tree,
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
                    self.leaf(&tree.stream[leaf.start..], leaf, depth);
                    let is_due = node.is_multiple_of(64) || leaf.records > 1 << 12;
                    return if is_due { context.poll() } else { Ok(()) };
                }
            };
            let (above, below) = self.stack.split_at_mut(depth + 1);
            vectorised!(simd, above[depth].filter(simd, diagonal, &mut below[0], &mut self.marks));
            self.descend(tree, node + 1, depth + 1, context)?;
            if rest == 0 {
                return Ok(());
            }
            node = rest as usize;
        }
    }

    fn leaf(&mut self, stream: &[u16], leaf: Leaf, depth: usize) {
        let simd = self.simd;
        let (entries, records) = stream.split_at(leaf.entries.into());
        let starts = self.stack[depth].starts;
        let mut firsts = from_fn(|lane| starts[lane]);
        let ends = from_fn(|lane| starts[lane + 1]);
        while let Some(pass) = vectorised!(simd, Pass::take::<S>(&mut firsts, &ends)) {
            let planes = self.lookup.chunks_exact_mut(PLANE);
            for ((slots, layer), plane) in pass.layers().zip(planes) {
                vectorised!(simd, {
                    let spared = &mut *self.spared;
                    self.stack[depth].slice(simd, slots, layer, self.word_bytes, spared);
                    for (entry, pair) in plane.iter_mut().zip(entries) {
                        let [first, second] = pair.to_le_bytes().map(usize::from);
                        *entry = simd.and(spared[first % 64], spared[second % 64]);
                    }
                });
            }
            macro_rules! sweep {
                ($($own:literal $shared:literal),*) => {
                    match (pass.own.layers, pass.shared.layers) {
                        $(($own, $shared) => vectorised!(simd, self.sweep::<$own, { $own + $shared }>(&pass, records, leaf)),)*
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
        let simd = self.simd;
        let lookup: &[u8] = cast_slice(&self.lookup[..LOOKUP]);
        let counters = &mut self.counters.bytes[..MOST_SETS];
        let high_bits = splat(0x8080_8080);
        let mut shuffles = [S::Vector::zeroed(); ROUNDS];
        for (vector, bytes) in shuffles.iter_mut().zip(&pass.shuffles) {
            *vector = pod_read_unaligned(&bytes[..S::BYTES]);
        }
        let entry = {
            #[inline(always)]
            |place: u16, layer: usize| -> S::Vector {
                let start = usize::from(place) * (S::BYTES / PLACES) + layer * PLANE * S::BYTES;
                pod_read_unaligned(&lookup[start..start + S::BYTES])
            }
        };
        let size = 1 + usize::from(leaf.loads).max(1);
        let length = leaf.records as usize * size;
        let later = stream[AHEAD * size..][..length].chunks_exact(size);
        for (record, later) in stream[..length].chunks_exact(size).zip(later) {
            prefetch(&counters[usize::from(later[0])..][..1]);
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
                for shuffle in shuffles {
                    sum = each_lane(sum, simd.shuffle_bytes(shared, shuffle), u32::wrapping_add);
                }
            }
            let counter = &mut counters[usize::from(record[0])];
            let total = simd.add_bytes(sum, *counter);
            if simd.is_nonzero(simd.and(total, high_bits)) {
                cold();
                let carried = &mut self.counters.carried[usize::from(record[0])];
                for [low, high] in [simd.widen(sum), simd.widen(*counter)] {
                    *carried =
                        [simd.add_shorts(carried[0], low), simd.add_shorts(carried[1], high)];
                }
                *counter = Zeroable::zeroed();
                self.counters.has_carried = true;
            } else {
                *counter = total;
            }
        }
    }
}

#[cold]
#[inline(always)]
fn cold() {}
