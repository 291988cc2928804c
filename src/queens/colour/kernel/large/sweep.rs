//! The tree join, for a colour whose pairs often fit.
//!
//! ```text
//! at a split:  go down with the outer placements that are off its diagonal; go on with all of them
//! at a leaf, for each pass of the outer placements that have reached it:
//!     bit-slice them, and look up those that each of the leaf's entries spares
//!     for each record:
//!         survivors = the AND of its entries, in each layer
//!         counters[record's set] += population count of each nibble of the survivors
//! ```

use bytemuck::{Zeroable, cast_slice, pod_read_unaligned};

use super::counters::{Counters, carry};
use super::geometry::KEY;
use super::lanes::Lanes;
use super::packing::{PASS, Pass, ROUNDS, lanes};
use super::sorted::MOST_SETS;
use super::tree::{AHEAD, Branch, Leaf, Node, Tree};
use crate::Result;
use crate::engine::Context;
use crate::simd::ints::each_lane;
use crate::simd::{MAX_BYTES, Simd, prefetch, vectorised};

/// The vectors from one layer of a leaf's lookup to the next. There are fewer than 2^11 pairs of 48
/// diagonals, and the rest keeps the layers out of step in the cache.
const PLANE: usize = (1 << 11) + 16;

/// The words that a 16-bit place can reach. They are all inside the lookup, so a load needs no check.
const REACH: usize = (1 << 16) + MAX_BYTES / 8;

/// The vectors of the lookup, if each has so many bytes.
const fn lookup_length(bytes: usize) -> usize {
    8 * REACH / bytes + PASS * PLANE
}

/// About the bytes of a [`Sweeper`] for so many inner sets, and so many outer placements in a group.
pub fn bytes(sets: usize, placements: usize) -> usize {
    MAX_BYTES * (6 * sets + lookup_length(MAX_BYTES)) + 48 * placements
}

/// One thread's buffers.
pub struct Sweeper<S: Simd> {
    simd: S,
    /// The lanes at each depth of the present branch. The first are those that were added.
    stack: Vec<Lanes>,
    marks: Vec<[u32; 2]>,
    pass: Pass,
    /// For each layer and diagonal, the placements that are not on it.
    spared: Box<[[S::Vector; 64]; PASS]>,
    /// The same for each layer and entry.
    lookup: Vec<S::Vector>,
    /// The bytes of a word that hold the diagonals outside the key.
    word_bytes: usize,
    counters: Counters<S>,
}

impl<S: Simd> Sweeper<S> {
    /// For trees of so many sets, with so many diagonals outside the key.
    pub fn new(simd: S, others: u32, sets: usize) -> Result<Self> {
        Ok(Self {
            simd,
            stack: vec![Lanes::default(); 64],
            marks: Vec::new(),
            pass: Pass::new(),
            spared: bytemuck::zeroed_box(),
            lookup: bytemuck::zeroed_vec(lookup_length(S::BYTES)),
            word_bytes: others.div_ceil(8) as usize,
            counters: Counters::new(sets)?,
        })
    }

    /// Takes the outer placements of a lane. Lanes are added in order.
    pub fn add(&mut self, lane: usize, words: &[u64]) {
        self.stack[0].set(lane, words);
    }

    /// Joins those with a tree.
    pub fn join(&mut self, tree: &Tree, context: &Context) -> Result<()> {
        self.by_key(tree, &tree.branches, 0, context)
    }

    /// Writes the counts of the first so many lanes to a table with lines of this `width`.
    pub fn unload(&mut self, lanes: usize, table: &mut [u16], width: usize) {
        vectorised!(self.simd, self.counters.unload(self.simd, lanes, table, width));
    }

    /// Makes the lanes below this depth: those off a diagonal.
    fn filter(&mut self, depth: usize, diagonal: u8) {
        let simd = self.simd;
        let (above, below) = self.stack.split_at_mut(depth + 1);
        vectorised!(simd, above[depth].filter(simd, diagonal, &mut below[0], &mut self.marks));
    }

    /// Goes down to some branches, whose keys differ only in the last bits.
    fn by_key(
        &mut self,
        tree: &Tree,
        branches: &[Branch],
        depth: usize,
        context: &Context,
    ) -> Result<()> {
        let is_bare = |branches: &[Branch]| branches.iter().all(|branch| branch.nodes.is_empty());
        if let [branch] = branches {
            context.poll()?;
            vectorised!(self.simd, self.counters.relieve(self.simd));
            let stream = &tree.stream[branch.start..];
            return if is_bare(branches) { Ok(()) } else { self.descend(branch, stream, 0, depth) };
        }
        let (off, on) = branches.split_at(branches.len() / 2);
        self.by_key(tree, off, depth, context)?;
        if is_bare(on) {
            return Ok(());
        }
        self.filter(depth, (KEY + on.len().ilog2()) as u8);
        self.by_key(tree, on, depth + 1, context)
    }

    fn descend(
        &mut self,
        branch: &Branch,
        stream: &[u16],
        mut node: usize,
        depth: usize,
    ) -> Result<()> {
        if self.stack[depth].starts[lanes::<S>()] == 0 {
            return Ok(());
        }
        loop {
            let (diagonal, rest) = match branch.nodes[node] {
                Node::Split { diagonal, rest } => (diagonal, rest),
                Node::Leaf(leaf) => {
                    let entries =
                        &branch.entries[leaf.first_entry as usize..][..leaf.entries.into()];
                    self.leaf(entries, &stream[leaf.start as usize..], leaf, depth);
                    return Ok(());
                }
            };
            self.filter(depth, diagonal);
            self.descend(branch, stream, node + 1, depth + 1)?;
            if rest == 0 {
                return Ok(());
            }
            node = rest as usize;
        }
    }

    fn leaf(&mut self, entries: &[[u8; 2]], records: &[u16], leaf: Leaf, depth: usize) {
        let simd = self.simd;
        let mut firsts = *self.stack[depth].starts.first_chunk().expect("there is one more");
        loop {
            vectorised!(simd, self.pass.take::<S>(&mut firsts, &self.stack[depth].starts[1..]));
            for (layer, spared) in self.pass.layers().zip(self.spared.iter_mut()) {
                vectorised!(simd, self.stack[depth].slice(simd, layer, self.word_bytes, spared));
            }
            vectorised!(simd, self.look_up(entries));
            macro_rules! sweep {
                ($($loads:literal)*) => {
                    match leaf.loads {
                        $($loads => vectorised!(simd, self.sweep::<{ $loads + 1 }>(records, leaf)),)*
                        _ => unreachable!("a colour with more queens is bisected"),
                    }
                };
            }
            sweep!(3 4 5 6 7 8 9);
            if self.pass.is_last {
                return;
            }
        }
    }

    /// Fills the lookup for the layers of the pass.
    #[inline(always)]
    fn look_up(&mut self, entries: &[[u8; 2]]) {
        let layers = self.pass.own.layers + self.pass.shared.layers;
        // Two layers at a time halve the work of reading the entries.
        let planes = self.lookup.chunks_mut(2 * PLANE);
        for (spared, planes) in self.spared[..layers].chunks(2).zip(planes) {
            let (first, second) = planes.split_at_mut(PLANE);
            let spare = {
                #[inline(always)]
                |spared: &[S::Vector; 64], pair: &[u8; 2]| {
                    let [first, second] = pair.map(|diagonal| usize::from(diagonal) % 64);
                    self.simd.and(spared[first], spared[second])
                }
            };
            match spared {
                [lower, upper] => {
                    for ((first, second), pair) in first.iter_mut().zip(second).zip(entries) {
                        [*first, *second] = [spare(lower, pair), spare(upper, pair)];
                    }
                }
                _ => {
                    for (first, pair) in first.iter_mut().zip(entries) {
                        *first = spare(&spared[0], pair);
                    }
                }
            }
        }
    }

    /// The inner loop, for records of so many shorts.
    #[inline(always)]
    fn sweep<const SIZE: usize>(&mut self, stream: &[u16], leaf: Leaf) {
        let Self { simd, pass, lookup, counters, .. } = self;
        let simd = *simd;
        let lookup: &[u64] = cast_slice(&lookup[..lookup_length(S::BYTES)]);
        let Counters { bytes, carried, carries, .. } = counters;
        let counters = &mut bytes[..MOST_SETS];
        let (shared, layers) = (pass.shared.layers, pass.shared.layers + pass.own.layers);
        if layers == 0 {
            return;
        }
        let mut shuffles = [[S::Vector::zeroed(); 2]; ROUNDS];
        for (vectors, bytes) in shuffles.iter_mut().zip(&pass.shuffles) {
            *vectors = pod_read_unaligned(&bytes[..lanes::<S>()]);
        }
        let rounds = pass.rounds;
        // No byte overflows, so ints add them, and more ports can do that.
        let add = {
            #[inline(always)]
            |[a, b]: [S::Vector; 2], [c, d]: [S::Vector; 2]| {
                [each_lane(a, c, u32::wrapping_add), each_lane(b, d, u32::wrapping_add)]
            }
        };
        let to_own_slots = {
            #[inline(always)]
            |[first, second]: [S::Vector; 2]| {
                let round = {
                    #[inline(always)]
                    |[low, high]: [S::Vector; 2]| {
                        [simd.shuffle_bytes(first, low), simd.shuffle_bytes(second, high)]
                    }
                };
                let [first, second, third, fourth] = shuffles;
                let sums = add(round(first), round(second));
                if rounds < 3 {
                    return sums;
                }
                let sums = add(sums, round(third));
                if rounds < 4 { sums } else { add(sums, round(fourth)) }
            }
        };
        let records = &stream.as_chunks::<SIZE>().0[..leaf.records as usize];
        for (record, later) in records.iter().zip(stream[AHEAD * SIZE..].as_chunks::<SIZE>().0) {
            prefetch(&counters[usize::from(later[0])]);
            // Loads are what limits this loop, so each place is read once for all layers.
            let record = record.map(usize::from);
            let counts = {
                #[inline(always)]
                |layer: usize| {
                    let plane = &lookup[layer * PLANE * S::BYTES / 8..][..REACH];
                    let mut fit = S::Vector::zeroed();
                    for load in 1..SIZE {
                        let words = &plane[record[load]..][..S::BYTES / 8];
                        let entry = pod_read_unaligned(cast_slice(words));
                        fit = if load == 1 { entry } else { simd.and(fit, entry) };
                    }
                    simd.count_nibbles(fit)
                }
            };
            // Written out for each layer, so that the place of its plane is a constant. A loop that the
            // compiler leaves rolled takes twice as long.
            macro_rules! sums {
                ($($layer:literal)*) => {'all: {
                    const { assert!([$($layer),*].len() + 1 == PASS) };
                    let mut sums = counts(0);
                    $(
                        if $layer == shared {
                            sums = to_own_slots(sums);
                        }
                        if $layer == layers {
                            break 'all sums;
                        }
                        sums = add(sums, counts($layer));
                    )*
                    if shared == PASS { to_own_slots(sums) } else { sums }
                }};
            }
            let sums = sums!(1 2 3 4 5);
            let counter = &mut counters[record[0]];
            let mut before = *counter;
            if simd.has_high_bit(each_lane(before[0], before[1], |a: u32, b| a | b)) {
                cold();
                carry(simd, before, &mut carried[record[0]]);
                before = Zeroable::zeroed();
                *carries = carries.wrapping_add(1);
            }
            *counter = add(before, sums);
        }
    }
}

#[cold]
#[inline(always)]
fn cold() {}
