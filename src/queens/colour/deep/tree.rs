//! The tree of a join's records, which is grown once and shared by the threads.
//!
//! The records are split into those on a busy diagonal and the rest, again and again. No placement on
//! that diagonal needs testing against the first part, so a few in a hundred reach each leaf. A leaf
//! stores each record's other diagonals in pairs, as places in a table that the sweep fills.
//!
//! For the bisecting join the splits stop where the records are fewer than the lanes, and a leaf keeps
//! its records as they are.

use super::board::{Board, Listing, NO_DIAGONAL, Role, Sets, bits};
use super::sweep::{READ_AHEAD, entry_place};
use crate::Result;
use crate::engine::{Context, Random};
use crate::simd::Simd;

/// The placements of the other quarter by which splits are judged, and those looked at for one split.
const SAMPLE: usize = 1 << 14;
const LOOKED_AT: usize = 192;

/// What one more leaf costs, in records that are swept.
const LEAF_COST: f32 = 450.0;

/// Lanes with fewer placements than this fill less than a layer, and cannot be made cheaper.
const SHORT_LANE: f64 = 4.0;

/// The records that a leaf of the bisecting join may always have, and the most that it may have.
const COARSE_LEAF: [f64; 2] = [8e3, 1e6];

/// A record's cells have a 16-bit number.
pub(super) const MOST_SETS: usize = 1 << 16;

/// About what a record takes while its tree grows, and what it takes afterwards.
pub(super) const GROWING_BYTES: u64 = 10;
pub(super) const RECORD_BYTES: u64 = 14;

#[derive(Clone, Copy)]
pub(super) enum Node {
    /// The next node has the records on the diagonal, and node `rest` the others, unless that is 0.
    Split {
        diagonal: u8,
        rest: u32,
    },
    Leaf(Leaf),
}

/// A stretch of the stream: first the `entries` of the table, each a pair of diagonals in two bytes;
/// then for each record the number of its cells, and the places of its `loads` entries. For the
/// bisecting join, a stretch of the records.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub start: usize,
    pub entries: u16,
    pub loads: u8,
    pub records: u32,
}

/// It has no node if there is no record.
#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub stream: Vec<u16>,
    pub records: Vec<Record>,
}

#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(super) struct Record {
    pub diagonals: u64,
    pub cells: u16,
}

struct Grower<'a> {
    tree: Tree,
    /// The place of each entry of the leaf being written, by its two diagonals, or `u16::MAX`.
    places: Box<[u16; 64 * 64]>,
    body: Vec<u16>,
    /// The placements in a lane, or in all that are bisected, for each word of the sample.
    lanes_per_word: f64,
    /// For the bisecting join, the records in the leaves so far.
    written: Option<usize>,
    context: &'a Context,
}

impl Tree {
    /// The tree of the placements on `sets`, for lanes like those on `lanes`. For the bisecting join,
    /// `bisected` is about how many placements go down it together.
    pub fn grow<S: Simd>(
        (simd, board): (S, &Board),
        [sets, lanes]: [&Sets; 2],
        bisected: Option<usize>,
        listing: &mut Listing,
        context: &Context,
    ) -> Result<Self> {
        assert!(sets.len() <= MOST_SETS, "a plan's boxes are smaller");
        let mut random = Random::new(u64::from(board.is_turned));
        let mut draw = |all: &[u32], size: usize| {
            let mut some = all.to_vec();
            random.shuffle(&mut some);
            some.truncate(size.max(1));
            some
        };
        let wanted = SAMPLE / board.typical(lanes.rows[0]);
        let rows = draw(&lanes.rows, wanted.isqrt());
        let (some, mut sample) =
            (Sets { columns: draw(&lanes.columns, wanted / rows.len()), rows }, Vec::new());
        listing.each((simd, board, Role::Lanes), &some, context, |_, _, words| {
            sample.extend_from_slice(words);
            Ok(())
        })?;
        random.shuffle(&mut sample);

        let mut records = Vec::new();
        listing.each((simd, board, Role::Records), sets, context, |row, column, words| {
            let cells = (row * sets.columns.len() + column) as u16;
            records.extend(words.iter().map(|&diagonals| Record { diagonals, cells }));
            Ok(())
        })?;
        let mut grower = Grower {
            tree: Self::default(),
            places: Box::new([u16::MAX; 64 * 64]),
            body: Vec::new(),
            lanes_per_word: bisected
                .map_or(1.0 / some.len() as f64, |lanes| lanes as f64 / sample.len().max(1) as f64),
            written: bisected.map(|_| 0),
            context,
        };
        if !records.is_empty() {
            simd.run(|| grower.grow(&mut records, 0, &sample, &[0.0; 64]))?;
        }
        grower.tree.stream.extend([0; READ_AHEAD]);
        grower.tree.stream.shrink_to_fit();
        if bisected.is_some() {
            records.shrink_to_fit();
            grower.tree.records = records;
        }
        Ok(grower.tree)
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
pub(super) fn shares(length: usize, word: impl Fn(usize) -> u64) -> [f32; 64] {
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
            let (bit, node) = (1 << diagonal, self.tree.nodes.len());
            let middle = partition(records, bit);
            let (on, rest) = records.split_at_mut(middle);
            self.tree.nodes.push(Node::Split { diagonal, rest: 0 });
            let (mut spared, mut kept) = (sample.to_vec(), 0);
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
        let (lanes, [least, most]) = (sample.len() as f64 * self.lanes_per_word, COARSE_LEAF);
        let is_leaf = match self.written {
            Some(_) => records.len() as f64 <= lanes.clamp(least, most),
            None => lanes < SHORT_LANE,
        };
        if is_leaf {
            return None;
        }
        let on = shares(records.len(), |at| records[at].diagonals & !shared);
        let (count, cost) = (records.len() as f32, LEAF_COST);
        let pays = |&bit: &usize| {
            let (part, stopped) = (on[bit] * count, busy[bit]);
            stopped > 0.0
                && (on[bit] == 1.0
                    || part * stopped >= cost * (1.0 - stopped) && 2.0 * part >= cost)
        };
        (0..NO_DIAGONAL)
            .filter(pays)
            .max_by_key(|&bit| (on[bit] * busy[bit]).to_bits())
            .map(|bit| bit as u8)
    }

    fn leaf(&mut self, records: &[Record], shared: u64) {
        if let Some(start) = &mut self.written {
            self.tree.nodes.push(Node::Leaf(Leaf {
                start: *start,
                entries: 0,
                loads: 0,
                records: records.len() as u32,
            }));
            *start += records.len();
            return;
        }
        let most = records.iter().map(|record| (record.diagonals & !shared).count_ones()).max();
        let (loads, stream) = (most.unwrap_or(0).div_ceil(2).max(1), &mut self.tree.stream);
        let start = stream.len();
        self.body.clear();
        for record in records.iter() {
            self.body.push(record.cells);
            let mut rest = bits(record.diagonals & !shared);
            for _ in 0..loads {
                let [first, second] = [(); 2].map(|()| rest.next().unwrap_or(NO_DIAGONAL));
                let place = &mut self.places[first * 64 + second];
                if *place == u16::MAX {
                    *place = entry_place(stream.len() - start);
                    stream.push(u16::from_le_bytes([first as u8, second as u8]));
                }
                self.body.push(*place);
            }
        }
        for [first, second] in stream[start..].iter().map(|pair| pair.to_le_bytes()) {
            self.places[usize::from(first) * 64 + usize::from(second)] = u16::MAX;
        }
        let (entries, records) = ((stream.len() - start) as u16, records.len() as u32);
        stream.extend_from_slice(&self.body);
        self.tree.nodes.push(Node::Leaf(Leaf { start, entries, loads: loads as u8, records }));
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
