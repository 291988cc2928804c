//! The tree join: takes lanes down a tree, and at each leaf counts the placements that fit each record.
//!
//! Byte i of a vector holds eight placements of lane i. So a record's population counts are those of a
//! run of cells, and are added straight to its *tally*. Lanes that need more layers than most share a
//! last one, whose counts a shuffle sends home.
//!
//! No counter wraps. A pass adds at most 8 * ([`PASS`] + [`ROUNDS`]) <= 127 to a byte, and a tally that
//! reaches 128 is carried into shorts, which stop at 65,535.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::board::splat;
use super::lanes::Lanes;
use super::tree::{Leaf, MOST_SETS, Node, Tree};
use crate::Result;
use crate::engine::Context;
use crate::simd::{MAX_BYTES, Simd};

/// The most layers that one pass over a leaf's records takes, and their most bytes. With more, the
/// leaf's table outgrows the first-level cache.
const PASS: usize = 4;
const PASS_BYTES: usize = 128;

/// The most lanes of the shared layer that one lane may fill.
const ROUNDS: usize = 5;

const _: () = assert!(8 * (PASS + ROUNDS) <= 127);

/// The bytes in which a place is counted, which addressing can scale by.
const PLACE_BYTES: usize = 8;

/// An entry of a leaf's table has a cache line in each *plane*, which holds one or more of its layers.
/// So a pass of few layers still uses every set of the cache.
const LINE: usize = 64;

/// There are fewer than 2^11 pairs of 62 diagonals. The rest keeps the planes out of step.
const PLANE: usize = LINE * ((1 << 11) + 16);

/// Where an entry is.
pub(super) fn entry_place(entry: usize) -> u16 {
    (entry * LINE / PLACE_BYTES) as u16
}

/// The bytes from an entry's place to one of its layers.
const fn layer_offset<S: Simd>(layer: usize) -> usize {
    layer * S::BYTES / LINE * PLANE + layer * S::BYTES % LINE
}

/// Any 16-bit place is inside the table, so a load needs no check.
const TABLE_BYTES: usize = (PLACE_BYTES << 16) + PASS * PLANE;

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

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u8; LINE]);

/// One thread's buffers.
pub(super) struct Sweeper<S: Simd> {
    simd: S,
    /// The lanes at each depth of the present branch. The first are the caller's.
    pub stack: Vec<Lanes>,
    marks: Vec<[u32; 2]>,
    /// For each diagonal and layer, the placements that are not on it.
    spared: Box<[[S::Vector; PASS]; 64]>,
    /// The same for each entry.
    table: Vec<Line>,
    /// For each round, the lane of the shared layer that each lane takes a count from, if any.
    homeward: [[u8; MAX_BYTES]; ROUNDS],
    pub tallies: Tallies<S>,
}

impl<S: Simd> Sweeper<S> {
    /// The memory of the fixed buffers.
    pub const BYTES: u64 = (3 * S::BYTES * MOST_SETS + TABLE_BYTES) as u64;

    pub fn new(simd: S) -> Self {
        let (bytes, carried) = (bytemuck::zeroed_vec(MOST_SETS), Vec::new());
        Self {
            simd,
            stack: vec![Lanes::default(); 64],
            marks: Vec::new(),
            spared: Box::new([[Zeroable::zeroed(); PASS]; 64]),
            table: bytemuck::zeroed_vec(TABLE_BYTES / LINE),
            homeward: [[0; MAX_BYTES]; ROUNDS],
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
        let records = &records[..leaf.records as usize * (usize::from(leaf.loads) + 1)];
        let (own, layers) = simd.run(
            #[inline(always)]
            || layers::<S>(&self.stack[depth]),
        );
        let mut first = 0;
        for passes in (1..=layers.div_ceil(PASS.min(PASS_BYTES / S::BYTES))).rev() {
            let count = (layers - first).div_ceil(passes);
            for layer in 0..count {
                simd.run(
                    #[inline(always)]
                    || self.slice(depth, bytes, (first + layer, own), layer),
                );
            }
            first += count;
            macro_rules! sweep {
                ($($loads:literal)*) => {
                    match leaf.loads {
                        $($loads => sweep!(@ $loads),)*
                        _ => sweep!(@ 0),
                    }
                };
                (@ $loads:literal) => { sweep!(@ $loads, 1 false, 2 false, 3 false, 4 false, 1 true, 2 true, 3 true, 4 true) };
                (@ $loads:literal, $($layers:literal $is_shared:literal),*) => {
                    match (count, first > own) {
                        $(($layers, $is_shared) => simd.run(
                            #[inline(always)]
                            || self.sweep::<$loads, $layers, $is_shared>(entries, records, leaf.loads.into()),
                        ),)*
                        _ => unreachable!("a pass has at most four layers"),
                    }
                };
            }
            sweep!(2 3 4 5 6);
        }
    }

    /// Slices a layer of the lanes at `depth` into `spared`, at `slot`. Layer `own` is the shared one.
    #[inline(always)]
    fn slice(&mut self, depth: usize, bytes: usize, (layer, own): (usize, usize), slot: usize) {
        let (lanes, skipped) = (&self.stack[depth], (8 * layer) as u32);
        let (mut firsts, mut lengths) = ([0; MAX_BYTES], [0; MAX_BYTES]);
        for lane in 0..S::BYTES {
            firsts[lane] = lanes.starts[lane].wrapping_add(skipped);
            lengths[lane] = lanes.starts[lane + 1].saturating_sub(firsts[lane]).min(8) as u8;
        }
        if layer == own {
            let is_long = |mask, lane: usize| mask | u64::from(lengths[lane] > 0) << lane;
            let long = (0..S::BYTES).fold(0, is_long);
            (lengths, self.homeward) = ([0; MAX_BYTES], [[128; MAX_BYTES]; ROUNDS]);
            for segment in 0..S::BYTES / 16 {
                let mut to = 0;
                for lane in super::board::bits(long & 0xffff << (16 * segment)) {
                    let (mut from, end) = (lanes.starts[lane] + skipped, lanes.starts[lane + 1]);
                    for homeward in &mut self.homeward {
                        let length = end.saturating_sub(from).min(8);
                        if length > 0 {
                            (firsts[16 * segment + to], lengths[16 * segment + to]) =
                                (from, length as u8);
                            homeward[lane] = to as u8;
                        }
                        (from, to) = (from + 8, to + usize::from(length > 0));
                    }
                }
            }
        }
        let spared = &mut *self.spared;
        lanes.slice(
            (self.simd, bytes),
            &firsts,
            &lengths,
            #[inline(always)]
            |diagonal, vector| spared[diagonal % 64][slot % PASS] = vector,
        );
    }

    /// The inner loop. `LOADS` is `loads`, or 0 for the rare numbers that have no loop of their own.
    #[inline(always)]
    fn sweep<const LOADS: usize, const LAYERS: usize, const IS_SHARED: bool>(
        &mut self,
        entries: &[u16],
        records: &[u16],
        loads: usize,
    ) {
        let (simd, loads) = (self.simd, if LOADS == 0 { loads } else { LOADS });
        let spared = &*self.spared;
        let vectors =
            &mut cast_slice_mut::<_, S::Vector>(&mut self.table)[..TABLE_BYTES / S::BYTES];
        for (entry, pair) in (0..PLANE / LINE).zip(entries) {
            let [first, second] = pair.to_le_bytes().map(|diagonal| usize::from(diagonal) % 64);
            for layer in 0..LAYERS {
                vectors[(entry * LINE + layer_offset::<S>(layer)) / S::BYTES] =
                    simd.and(spared[first][layer], spared[second][layer]);
            }
        }
        let words = S::BYTES / PLACE_BYTES;
        let table = &cast_slice::<_, [u8; PLACE_BYTES]>(&self.table)[..TABLE_BYTES / PLACE_BYTES];
        let (tallies, high_bits) = (&mut self.tallies.bytes[..MOST_SETS], splat(0x8080_8080));
        let mut homeward = [S::Vector::zeroed(); ROUNDS];
        for (vector, bytes) in homeward.iter_mut().zip(&self.homeward) {
            *vector = pod_read_unaligned(&bytes[..S::BYTES]);
        }
        for record in records.chunks_exact(loads + 1) {
            let mut sum = S::Vector::zeroed();
            for layer in 0..LAYERS {
                let entry = {
                    #[inline(always)]
                    |load: usize| -> S::Vector {
                        let start =
                            usize::from(record[load]) + layer_offset::<S>(layer) / PLACE_BYTES;
                        pod_read_unaligned(table[start..start + words].as_flattened())
                    }
                };
                let mut fit = entry(1);
                for load in 1..loads {
                    fit = simd.and(fit, entry(load + 1));
                }
                let count = simd.count_bits(fit);
                if IS_SHARED && layer == LAYERS - 1 {
                    for homeward in homeward {
                        sum = simd.add_bytes(sum, simd.shuffle_bytes(count, homeward));
                    }
                } else {
                    sum = simd.add_bytes(sum, count);
                }
            }
            sum = simd.add_bytes(sum, tallies[usize::from(record[0])]);
            if simd.is_nonzero(simd.and(sum, high_bits)) {
                cold();
                let ([low, high], carried) =
                    (simd.widen(sum), &mut self.tallies.carried[usize::from(record[0])]);
                *carried = [simd.add_shorts(carried[0], low), simd.add_shorts(carried[1], high)];
                (sum, self.tallies.has_carried) = (Zeroable::zeroed(), true);
            }
            tallies[usize::from(record[0])] = sum;
        }
    }
}

#[cold]
#[inline(always)]
fn cold() {}

/// The layers in which every lane has its own byte, and all layers: one more if the rest is shared.
#[inline(always)]
fn layers<S: Simd>(lanes: &Lanes) -> (usize, usize) {
    let mut needed = [0_u32; MAX_BYTES];
    for (lane, needed) in needed[..S::BYTES].iter_mut().enumerate() {
        *needed = lanes.starts[lane + 1].wrapping_sub(lanes.starts[lane]).wrapping_add(7) / 8;
    }
    let most = needed[..S::BYTES].iter().fold(0, |most, &needed| needed.max(most));
    for own in most.saturating_sub(ROUNDS as u32)..most.saturating_sub(1) {
        let beyond = |lanes: &[u32; 16]| {
            lanes.iter().fold(0, |sum: u32, lane| sum.wrapping_add(lane.saturating_sub(own)))
        };
        // A shuffle stays within sixteen bytes.
        if needed[..S::BYTES].as_chunks().0.iter().all(|lanes| beyond(lanes) <= 16) {
            return (own as usize, own as usize + 1);
        }
    }
    (most as usize, most as usize)
}
