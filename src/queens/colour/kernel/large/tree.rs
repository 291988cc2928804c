//! The tree of a join's inner placements, which is grown once and shared by the threads.
//!
//! ```text
//! grow(records, outer placements of a sample):
//!     while a split saves more tests than one more leaf costs:
//!         take the diagonal that most pairs share
//!         grow(the records on it, the sample off it)
//!         records = those off it
//!     make a leaf of the records
//! ```
//!
//! No outer placement on a split's diagonal needs testing against the first part, so a few in a hundred
//! reach each leaf. For the bisecting join the splits stop where the records are fewer than those.

use super::geometry::NO_DIAGONAL;
use crate::Result;
use crate::bits::indices;
use crate::engine::Context;

/// The placements that are looked at for one split.
const LOOKED_AT: usize = 192;

/// What one more leaf costs, in records that are swept.
const LEAF_COST: f32 = 450.0;

/// Lanes with fewer placements than this fill less than a layer, and cannot be made cheaper.
const SHORT_LANE: f64 = 4.0;

/// The records that a leaf of the bisecting join may always have, and the most that it may have.
const COARSE_LEAF: [f64; 2] = [8e3, 1e6];

/// The records by which the sweep looks ahead.
pub const AHEAD: usize = 8;

/// The shorts that it may so read behind a tree's last record, which has at most 16 loads.
const READ_AHEAD: usize = AHEAD * 17;

/// The place of an entry of a leaf's lookup is its number times this. Addressing can scale by the rest of
/// a vector's size.
pub const PLACES: usize = 8;

/// A record's set has a 16-bit number.
pub const MOST_SETS: usize = 1 << 16;

/// About what a record takes while its tree grows, and what it takes afterwards.
pub const GROWING_BYTES: u64 = 10;
pub const RECORD_BYTES: u64 = 14;

#[derive(Clone, Copy)]
pub enum Node {
    /// The next node has the records on the diagonal, and node `rest` the others, unless that is 0.
    Split {
        diagonal: u8,
        rest: u32,
    },
    Leaf(Leaf),
}

/// For the bisecting join, a stretch of the records. For the tree join, a stretch of the stream, in shorts:
///
/// ```text
///     | entry | entry | ... | set | place | place | ... | set | place | place | ... |
///     <----- entries ------>      <------ loads ------>
///                           <------- a record -------->
/// ```
///
/// An entry is two diagonals, a byte each, for which the sweep will look up the outer placements that are
/// on neither. A record has the diagonals that it does not share with its leaf as the places of entries.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub start: usize,
    pub entries: u16,
    pub loads: u8,
    pub records: u32,
}

/// It has no node if there is no record.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub stream: Vec<u16>,
    pub records: Vec<Record>,
}

/// An inner placement, and the number of its set.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct Record {
    pub diagonals: u64,
    pub set: u16,
}

/// Some outer placements, in random order.
pub struct Sample {
    pub words: Vec<u64>,
    /// For each of them, the placements in a lane, or in all that are bisected together.
    pub scale: f64,
}

struct Grower<'a> {
    tree: Tree,
    /// The place of each entry of the leaf being written, by its two diagonals, or `u16::MAX`.
    places: Box<[u16; 64 * 64]>,
    body: Vec<u16>,
    scale: f64,
    /// For the bisecting join, the records in the leaves so far.
    written: Option<usize>,
    context: &'a Context,
}

impl Tree {
    pub fn grow(
        mut records: Vec<Record>,
        sample: &Sample,
        is_bisected: bool,
        context: &Context,
    ) -> Result<Self> {
        let mut grower = Grower {
            tree: Self::default(),
            places: Box::new([u16::MAX; 64 * 64]),
            body: Vec::new(),
            scale: sample.scale,
            written: is_bisected.then_some(0),
            context,
        };
        if !records.is_empty() {
            grower.grow(&mut records, 0, &sample.words, &[0.0; 64])?;
        }
        let mut tree = grower.tree;
        tree.stream.extend([0; READ_AHEAD]);
        tree.stream.shrink_to_fit();
        if is_bisected {
            records.shrink_to_fit();
            tree.records = records;
        }
        Ok(tree)
    }
}

/// How many of at most 255 words have each bit, eight bits at a time.
fn bit_counts(words: impl Iterator<Item = u64>) -> [u8; 64] {
    let mut sums = [0_u64; 8];
    for word in words {
        for (bit, sum) in sums.iter_mut().enumerate() {
            *sum = sum.wrapping_add(word >> bit & 0x0101_0101_0101_0101);
        }
    }
    std::array::from_fn(|bit| (sums[bit % 8] >> (bit & 56)) as u8)
}

/// The share of a list's words that have each bit, from a few at even steps.
pub fn shares(length: usize, word: impl Fn(usize) -> u64) -> [f32; 64] {
    let seen = length.min(LOOKED_AT);
    let counts = bit_counts((0..seen).map(|at| word(at * length / seen)));
    counts.map(|count| f32::from(count) / seen.max(1) as f32)
}

impl Grower<'_> {
    /// Adds the nodes of `records`, which all stand on the diagonals `shared`, and `sample` on none.
    /// A sample that is too small to judge by leaves the diagonals as busy as they were `above`.
    fn grow(
        &mut self,
        mut records: &mut [Record],
        shared: u64,
        sample: &[u64],
        above: &[f32; 64],
    ) -> Result<()> {
        let busy = if sample.len() < 32 && shared != 0 {
            *above
        } else {
            shares(sample.len().min(LOOKED_AT), |at| sample[at])
        };
        while let Some(diagonal) = self.best_split(records, shared, sample, &busy) {
            self.context.poll()?;
            let bit = 1 << diagonal;
            let node = self.tree.nodes.len();
            let middle = partition(records, bit);
            let (on, rest) = records.split_at_mut(middle);
            self.tree.nodes.push(Node::Split { diagonal, rest: 0 });
            let mut spared = sample.to_vec();
            let mut kept = 0;
            for &word in sample {
                spared[kept] = word;
                kept += usize::from(word & bit == 0);
            }
            spared.truncate(kept);
            self.grow(on, shared | bit, &spared, &busy)?;
            if rest.is_empty() {
                return Ok(());
            }
            self.tree.nodes[node] = Node::Split { diagonal, rest: self.tree.nodes.len() as u32 };
            records = rest;
        }
        self.leaf(records, shared);
        Ok(())
    }

    /// The diagonal that saves most tests, if any saves more than one more leaf costs.
    fn best_split(
        &self,
        records: &[Record],
        shared: u64,
        sample: &[u64],
        busy: &[f32; 64],
    ) -> Option<u8> {
        let outer = sample.len() as f64 * self.scale;
        let is_leaf = match self.written {
            Some(_) => records.len() as f64 <= outer.clamp(COARSE_LEAF[0], COARSE_LEAF[1]),
            None => outer < SHORT_LANE,
        };
        if is_leaf {
            return None;
        }
        let on = shares(records.len(), |at| records[at].diagonals & !shared);
        let pays = |&bit: &usize| {
            let part = on[bit] * records.len() as f32;
            let saves =
                part * busy[bit] >= LEAF_COST * (1.0 - busy[bit]) && 2.0 * part >= LEAF_COST;
            busy[bit] > 0.0 && (on[bit] == 1.0 || saves)
        };
        (0..NO_DIAGONAL)
            .filter(pays)
            .max_by_key(|&bit| (on[bit] * busy[bit]).to_bits())
            .map(|bit| bit as u8)
    }

    fn leaf(&mut self, records: &[Record], shared: u64) {
        let mut leaf = Leaf { start: 0, entries: 0, loads: 0, records: records.len() as u32 };
        if let Some(written) = &mut self.written {
            leaf.start = std::mem::replace(written, *written + records.len());
            return self.tree.nodes.push(Node::Leaf(leaf));
        }
        let most = records.iter().map(|record| (record.diagonals & !shared).count_ones()).max();
        let loads = most.unwrap_or(0).div_ceil(2).max(1);
        let stream = &mut self.tree.stream;
        let start = stream.len();
        self.body.clear();
        for record in records.iter() {
            self.body.push(record.set);
            let mut rest = indices(record.diagonals & !shared);
            for _ in 0..loads {
                let [first, second] = [(); 2].map(|()| rest.next().unwrap_or(NO_DIAGONAL));
                let place = &mut self.places[first * 64 + second];
                if *place == u16::MAX {
                    *place = ((stream.len() - start) * PLACES) as u16;
                    stream.push(u16::from_le_bytes([first as u8, second as u8]));
                }
                self.body.push(*place);
            }
        }
        for [first, second] in stream[start..].iter().map(|pair| pair.to_le_bytes()) {
            self.places[usize::from(first) * 64 + usize::from(second)] = u16::MAX;
        }
        let entries = (stream.len() - start) as u16;
        stream.extend_from_slice(&self.body);
        self.tree.nodes.push(Node::Leaf(Leaf { start, entries, loads: loads as u8, ..leaf }));
    }
}

/// Moves the records on a diagonal to the front, without a branch, and says how many they are.
fn partition(records: &mut [Record], diagonal: u64) -> usize {
    let mut on = 0_usize;
    for at in 0..records.len() {
        let record = records[at];
        records.swap(at, on);
        on = on.wrapping_add(usize::from(record.diagonals & diagonal != 0));
    }
    on
}
