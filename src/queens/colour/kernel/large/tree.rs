//! The tree of a join's inner placements, which the team grows and shares. Its first splits are by the
//! diagonals of the key, and below those each key has a *branch* that one thread grows:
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
//! No outer placement on a split's diagonal needs testing against the first part, so about one in a
//! hundred reaches each leaf. A tree of ten times the records halves that.

use super::crew::{Crew, Stage, stretches};
use super::geometry::{KEY, LOOKED_AT, NO_DIAGONAL, OTHERS, Sample, shares};
use super::sorted::Sorted;
use crate::Result;
use crate::engine::{Context, Pages, hold};
use crate::simd::{Rule, Simd, vectorised};

/// What one more leaf costs, in records that are swept.
const LEAF_COST: f32 = 380.0;

/// Lanes with fewer placements than this fill less than a layer, and cannot be made cheaper.
const SHORT_LANE: f32 = 4.0;

/// The records by which the sweep looks ahead.
pub const AHEAD: usize = 8;

/// The shorts that it may so read behind a tree's last record, which has at most 16 loads.
const READ_AHEAD: usize = AHEAD * 17;

/// Every record has at least so many loads.
pub const FEWEST_LOADS: usize = 3;

/// About the records that a probe grows.
const PROBED_RECORDS: usize = 8 << 20;

#[derive(Clone, Copy)]
pub enum Node {
    /// The next node has the records on the diagonal, and node `rest` the others, unless that is 0.
    Split {
        diagonal: u8,
        rest: u32,
    },
    Leaf(Leaf),
}

/// A stretch of its branch's entries, and one of the stream, in shorts:
///
/// ```text
///     | set | place | place | ... | set | place | place | ... |
///           <------ loads ------>
///     <------- a record -------->
/// ```
///
/// An entry is two diagonals, a byte each, for which the sweep will look up the outer placements that are
/// on neither. A record has the diagonals that it does not share with its leaf as the places of entries in
/// the lookup, counted in words.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub first_entry: u32,
    pub entries: u16,
    /// Counted from the start of its branch.
    pub start: u32,
    pub loads: u8,
    pub records: u32,
}

/// It has no node if there is no record.
#[derive(Default)]
pub struct Branch {
    pub nodes: Vec<Node>,
    pub entries: Vec<[u8; 2]>,
    /// Where its records start in the stream.
    pub start: usize,
}

pub struct Tree {
    /// By key.
    pub branches: Vec<Branch>,
    pub stream: Pages<u16>,
    /// How many times its records a probe has left out, plus one.
    pub weight: f64,
}

/// The most shorts of each key's records, if there are so many of each with so many `queens`.
fn lengths(counts: &[usize], queens: u32) -> impl Iterator<Item = usize> + Clone {
    counts.iter().zip(0_u32..).map(move |(count, key)| {
        let loads = (2 * queens).saturating_sub(key.count_ones()).div_ceil(2);
        count * (1 + FEWEST_LOADS.max(loads as usize))
    })
}

impl Tree {
    /// The memory of a tree with so many records of each key. Nodes and entries take under a byte a record.
    pub fn bytes(counts: &[usize], queens: u32) -> usize {
        2 * lengths(counts, queens).sum::<usize>() + counts.iter().sum::<usize>()
    }

    /// Its splits are judged by a `sample` of the outer placements.
    pub fn grow<S: Simd>(
        simd: S,
        records: &Sorted,
        queens: u32,
        sample: &Sample,
        crew: &Crew,
    ) -> Result<Self> {
        let lengths = lengths(&records.counts, queens);
        let length = lengths.clone().sum::<usize>() + READ_AHEAD;
        let mut stream = Pages::new(length, &crew.team.context())?;
        let streams = stretches(&mut stream, lengths.clone());
        let busy = shares(sample.words.len(), |at| sample.words[at]);
        let tasks = streams.len();
        let probed = tasks / records.counts.iter().sum::<usize>().div_ceil(PROBED_RECORDS).max(1);
        let stage = Stage { phase: "trees", tasks, probed, is_main: false };
        let new = |_: &Context| Ok(Grower::new(simd, 1.0 / sample.sets as f32));
        let mut branches = crew.stage(stage, new, |key, grower, context| {
            if records.counts[key] == 0 {
                return Ok(Branch::default());
            }
            let Lists { records: own, sample: spared } = &mut grower.stack[0];
            own.clear();
            records.with_keys(key..key + 1).for_each(|some| own.extend_from_slice(some));
            spared.clear();
            let rule = Rule::without((key as u64) << KEY);
            vectorised!(simd, simd.select(&sample.words, &sample.words, rule, spared));
            grower.written = 0;
            grower.grow(0, !OTHERS, &busy, &mut hold(&streams[key]), context)?;
            let Branch { nodes, entries, .. } = &mut grower.branch;
            Ok(Branch { nodes: nodes.split_off(0), entries: entries.split_off(0), start: 0 })
        })?;
        drop(streams);
        let mut start = 0;
        for (branch, length) in branches.iter_mut().zip(lengths) {
            branch.start = start;
            start += length;
        }
        Ok(Self { branches, stream, weight: crew.step(stage) as f64 })
    }
}

#[derive(Clone, Default)]
struct Lists {
    records: Vec<u64>,
    sample: Vec<u64>,
}

/// One thread's buffers, and the branch that it grows.
struct Grower<S> {
    simd: S,
    branch: Branch,
    /// The shorts of the branch's leaves so far.
    written: usize,
    /// The lists at each depth.
    stack: Vec<Lists>,
    rest: Vec<u64>,
    /// The place of each entry of the leaf being written, by its two diagonals, or `u16::MAX`.
    places: Box<[u16; 64 * 64]>,
    /// For each placement of the sample, the placements in a lane.
    scale: f32,
}

impl<S: Simd> Grower<S> {
    fn new(simd: S, scale: f32) -> Self {
        Self {
            simd,
            branch: Branch::default(),
            written: 0,
            stack: vec![Lists::default(); KEY as usize + 2],
            rest: Vec::new(),
            places: Box::new([u16::MAX; 64 * 64]),
            scale,
        }
    }

    /// Adds the nodes of the records at this depth, which all have the bits `shared`, while the sample has
    /// none of those diagonals. A sample that is too small leaves the diagonals as busy as they were `above`.
    fn grow(
        &mut self,
        depth: usize,
        shared: u64,
        above: &[f32; 64],
        stream: &mut [u16],
        context: &Context,
    ) -> Result<()> {
        let simd = self.simd;
        let sample = &self.stack[depth].sample;
        let busy = match sample.len() {
            ..32 => *above,
            length => vectorised!(simd, shares(length.min(LOOKED_AT), |at| sample[at])),
        };
        while let Some(diagonal) = vectorised!(simd, self.best_split(depth, shared, &busy)) {
            context.poll()?;
            let bit = 1 << diagonal;
            let node = self.branch.nodes.len();
            self.branch.nodes.push(Node::Split { diagonal, rest: 0 });
            let [own, on] = self.stack.get_disjoint_mut([depth, depth + 1]).expect("they differ");
            let selections = [
                (&own.records, Rule::with(bit), &mut on.records),
                (&own.records, Rule::without(bit), &mut self.rest),
                (&own.sample, Rule::without(bit), &mut on.sample),
            ];
            for (words, rule, kept) in selections {
                kept.clear();
                vectorised!(simd, simd.select(words, words, rule, kept));
            }
            std::mem::swap(&mut own.records, &mut self.rest);
            self.grow(depth + 1, shared | bit, &busy, stream, context)?;
            if self.stack[depth].records.is_empty() {
                return Ok(());
            }
            let rest = self.branch.nodes.len() as u32;
            self.branch.nodes[node] = Node::Split { diagonal, rest };
        }
        vectorised!(simd, self.leaf(depth, shared, stream));
        Ok(())
    }

    /// The diagonal that saves most tests, if any saves more than one more leaf costs.
    #[inline(always)]
    fn best_split(&self, depth: usize, shared: u64, busy: &[f32; 64]) -> Option<u8> {
        let Lists { records, sample } = &self.stack[depth];
        let length = records.len() as f32;
        if sample.len() as f32 * self.scale < SHORT_LANE || 2.0 * length < LEAF_COST {
            return None;
        }
        let on = shares(records.len(), |at| records[at] & !shared);
        let score = |bit: usize| {
            let part = on[bit] * length;
            let pays = part * busy[bit] >= LEAF_COST * (1.0 - busy[bit]) && 2.0 * part >= LEAF_COST;
            (if pays { (on[bit] * busy[bit]).to_bits() & !63 } else { 0 }) | bit as u32
        };
        let best = (0..KEY as usize).map(score).fold(0, u32::max);
        (best > 63).then_some(best as u8 & 63)
    }

    #[inline(always)]
    fn leaf(&mut self, depth: usize, shared: u64, stream: &mut [u16]) {
        let records = &self.stack[depth].records;
        let most = records.iter().map(|record| (record & !shared).count_ones()).fold(0, u32::max);
        let loads = FEWEST_LOADS.max(most.div_ceil(2) as usize);
        let entries = &mut self.branch.entries;
        let first_entry = entries.len();
        let shorts = &mut stream[self.written..][..records.len() * (1 + loads)];
        for (record, shorts) in records.iter().zip(shorts.chunks_exact_mut(1 + loads)) {
            shorts[0] = (record >> KEY) as u16;
            let mut rest = record & !shared;
            for short in &mut shorts[1..] {
                let [first, second] = [(); 2].map(|()| {
                    let diagonal = (rest | 1 << NO_DIAGONAL).trailing_zeros() as usize;
                    rest &= rest.wrapping_sub(1);
                    diagonal
                });
                let place = &mut self.places[first * 64 + second];
                if *place == u16::MAX {
                    *place = ((entries.len() - first_entry) * S::BYTES / 8) as u16;
                    entries.push([first as u8, second as u8]);
                }
                *short = *place;
            }
        }
        for &[first, second] in &entries[first_entry..] {
            self.places[usize::from(first) * 64 + usize::from(second)] = u16::MAX;
        }
        let narrow = |number: usize| u32::try_from(number).expect("a key has fewer records");
        self.branch.nodes.push(Node::Leaf(Leaf {
            first_entry: narrow(first_entry),
            entries: (entries.len() - first_entry) as u16,
            start: narrow(self.written),
            loads: loads as u8,
            records: narrow(records.len()),
        }));
        self.written += shorts.len();
    }
}
