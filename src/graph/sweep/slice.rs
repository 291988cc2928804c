//! Sweeps both halves towards some meetings, and adds up their loops piece by piece.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::cost::{PEAK_EXPONENT, relative_size};
use super::join::Joiner;
use super::layer::Layer;
use super::legs::{Leg, Legs, TASK};
use super::middle::Middle;
use super::patterns::Patterns;
use crate::engine::{Context, Random, Tally, Team};
use crate::{BigUint, Result};

/// The part of the free memory that a slice is meant to fill.
pub(super) const FILL: f64 = 0.82;

/// About the bytes before the tails that one thread takes through them together. So few stay in its cache.
const BATCH_BYTES: usize = 1 << 24;

/// The most batches of a slice. More would differ in digits that the tails settle late, and so repeat work.
const MOST_BATCHES: usize = 100;

/// The share of the progress before the tails.
const HEADS: f64 = 0.4;

/// The peak of a step, over the larger of the layers before and after it.
const STEP_PEAK: f64 = 1.2;

/// What some meetings of a piece give.
#[derive(Default)]
pub(super) struct Subtotal {
    pub tally: Vec<BigUint>,
    /// The number of the meeting that is saved for checking, with its tally: of those with a loop, the first by
    /// [`Subtotal::rank`]. That does not depend on how the piece was sliced.
    pub witness: Option<(u64, Vec<BigUint>)>,
    /// Those that have a loop, if they are to be kept.
    pub blocks: Vec<Block>,
}

/// Some meetings that were joined together, and their weighted loops.
pub(super) struct Block {
    pub first: u64,
    pub last: u64,
    pub loops: BigUint,
}

impl Subtotal {
    fn rank(number: u64) -> u64 {
        Random::new(number).word()
    }

    pub fn absorb(&mut self, other: Self) -> Result<()> {
        match (&mut self.witness, other.witness) {
            // Each pass has some entries of its tally.
            (Some((ours, tally)), Some((theirs, more))) if *ours == theirs => {
                tally.accumulate(&more)?
            }
            (ours, theirs) => {
                *ours = ours.take().into_iter().chain(theirs).min_by_key(|it| Self::rank(it.0))
            }
        }
        self.blocks.extend(other.blocks);
        self.tally.accumulate(&other.tally)
    }
}

/// About the states of these meetings, beside others.
pub(super) fn weight(middle: &Middle, meetings: &[u64]) -> f64 {
    meetings.iter().map(|&meeting| relative_size(middle.ends(meeting))).sum()
}

/// The first of `meetings`, of at most this weight. They end where the highest digit changes, since meetings that share
/// digits share states.
pub(super) fn first_of<'a>(middle: &Middle, meetings: &'a [u64], most: f64) -> &'a [u64] {
    let weighing = |part: f64| {
        let sums = meetings.iter().scan(0.0, |sum, &meeting| {
            *sum += relative_size(middle.ends(meeting));
            Some(*sum)
        });
        sums.take_while(|&sum| sum <= part * most).count().max(1)
    };
    let Some(&beyond) = meetings.get(weighing(1.0)) else { return meetings };
    let boundary = middle.boundary(meetings[weighing(0.55) - 1], beyond);
    &meetings[..meetings.partition_point(|&meeting| meeting < boundary)]
}

/// Some meetings that are swept together.
pub(super) struct Slice<'a> {
    pub legs: &'a Legs<'a>,
    /// It drops the last of them if it sees that it would run out of memory.
    pub meetings: &'a [u64],
    /// The share of the progress that each unit of their weight is.
    pub pace: f64,
    pub keeps_blocks: bool,
    pub team: &'a Team,
}

impl Slice<'_> {
    /// The subtotals of the pieces that its meetings are in.
    pub fn sweep(&mut self) -> Result<BTreeMap<u64, Subtotal>> {
        let (legs, team, middle) = (self.legs, self.team, &self.legs.sweep.middle);
        let (passes, mut subtotals) = (legs.sweep.passes(), BTreeMap::new());
        let pace = self.pace / passes.len() as f64;
        for (number, (kinds, is_far)) in passes.into_iter().enumerate() {
            let pass = Pass {
                legs,
                kinds,
                marked: usize::from(is_far),
                keeps_blocks: self.keeps_blocks,
                team,
            };
            let mut held = vec![None; legs.all.len()];
            // Later passes must take the meetings that the first has taken.
            pass.sweep(false, &mut held, &mut self.meetings, HEADS * pace, number == 0)?;
            let bytes: usize = held.iter().flatten().map(Layer::bytes).sum();
            let batches = (bytes / BATCH_BYTES / team.threads())
                .max(8 * bytes / (team.free_bytes() as usize).max(1));
            let most = weight(middle, self.meetings) / batches.min(MOST_BATCHES) as f64;
            let mut rest = self.meetings;
            while !rest.is_empty() {
                let mut batch = first_of(middle, rest, most);
                rest = &rest[batch.len()..];
                let mut layers =
                    if rest.is_empty() { std::mem::take(&mut held) } else { held.clone() };
                pass.sweep(true, &mut layers, &mut batch, (0.8 - HEADS) * pace, false)?;
                let last =
                    |side: usize| layers[legs.lasts[side]].as_ref().expect("every leg is swept");
                let layers = [last(pass.marked), last(1 - pass.marked)];
                pass.add(layers, batch, &mut subtotals, 0.2 * pace * weight(middle, batch))?;
            }
        }
        Ok(subtotals)
    }
}

/// The patterns of the layers that are still to come.
struct Ahead {
    layers: Vec<Option<Arc<Patterns>>>,
    /// About the states of each beside the others, the most from each on, and their sum.
    sizes: Vec<f64>,
    peaks: Vec<f64>,
    total: f64,
}

impl Ahead {
    fn new(layers: Vec<Arc<Patterns>>, ones: u64) -> Self {
        let size = |patterns: &Arc<Patterns>| {
            let stride = patterns.len() / 1000 * 2 + 1;
            let sample = patterns.iter().step_by(stride);
            stride as f64 * sample.map(|it| relative_size((it & ones).count_ones())).sum::<f64>()
                + 1.0
        };
        let sizes = Vec::from_iter(layers.iter().map(size));
        let mut peaks = sizes.clone();
        (1..peaks.len()).rev().for_each(|at| peaks[at - 1] = peaks[at - 1].max(peaks[at]));
        Self {
            layers: layers.into_iter().map(Some).collect(),
            total: sizes.iter().sum(),
            sizes,
            peaks,
        }
    }

    /// How many times the `room` the peak will take, if that is more than once, given the bytes of the layer `at`.
    fn excess(&self, at: usize, bytes: f64, room: f64) -> Option<f64> {
        let excess = STEP_PEAK * bytes * self.peaks[at + 1] / self.sizes[at] / room;
        // A small layer says little about the large ones.
        (excess > 1.0 && 16.0 * bytes > room).then_some(excess)
    }
}

/// One sweep of a slice, which has counters for some kinds of start.
struct Pass<'a> {
    legs: &'a Legs<'a>,
    kinds: Range<u32>,
    /// The half that those are in.
    marked: usize,
    keeps_blocks: bool,
    team: &'a Team,
}

impl Pass<'_> {
    /// Sweeps the tails or the other legs, and leaves in `layers` those of their last layers that are still needed. If it
    /// `may_narrow`, it drops the last meetings when it sees that it would run out of memory.
    fn sweep(
        &self,
        tails: bool,
        layers: &mut [Option<Layer>],
        meetings: &mut &[u64],
        pace: f64,
        may_narrow: bool,
    ) -> Result<()> {
        let legs = self.legs;
        // The near half is the larger, and so goes first.
        let mut order =
            Vec::from_iter((0..legs.all.len()).filter(|&leg| legs.all[leg].is_tail == tails));
        order.sort_by_key(|&leg| !legs.all[leg].sides[0]);
        for (at, &leg) in order.iter().enumerate() {
            let Leg { parent, start, sides, .. } = &legs.all[leg];
            let kinds = if sides[self.marked] { self.kinds.clone() } else { 0..0 };
            let start = match *parent {
                Some(parent) => {
                    let is_waiting = |other| {
                        order[at + 1..].contains(&other) || !tails && legs.all[other].is_tail
                    };
                    let is_needed =
                        legs.lasts.contains(&parent) || legs.children(parent).any(is_waiting);
                    if is_needed { layers[parent].clone() } else { layers[parent].take() }
                }
                None => start.clone(),
            };
            let first = || Layer::first(&legs.sweep.middle.format, 1 + kinds.len(), self.team);
            let room = may_narrow.then_some(if at + 1 < order.len() { 0.7 } else { 0.9 });
            let pace = pace / order.len() as f64;
            layers[leg] =
                Some(self.leg(leg, start.map_or_else(first, Ok)?, &kinds, meetings, pace, room)?);
        }
        Ok(())
    }

    /// The last layer of a leg. It narrows the meetings so as to take no more than the part `room` of the free memory.
    fn leg(
        &self,
        leg: usize,
        mut layer: Layer,
        kinds: &Range<u32>,
        meetings: &mut &[u64],
        pace: f64,
        room: Option<f64>,
    ) -> Result<Layer> {
        let (legs, team, middle) = (self.legs, self.team, &self.legs.sweep.middle);
        let steps = legs.all[leg].reach.steps;
        if steps.is_empty() {
            return Ok(layer);
        }
        let look = |meetings: &[u64], share: f64| {
            legs.towards(leg, meetings, None, share, team)
                .map(|all| Ahead::new(all, middle.format.ones()))
        };
        let mut share = pace * weight(middle, meetings);
        let mut ahead = look(meetings, 0.1 * share)?;
        for (at, step) in steps.iter().enumerate() {
            let bytes = layer.bytes() as f64;
            let room = room.filter(|_| meetings.len() > 1 && at > 0);
            let excess =
                |part: f64| ahead.excess(at, bytes, part * (team.free_bytes() as f64 + bytes));
            if let Some(excess) = room.and_then(excess) {
                let most = weight(middle, meetings) * (FILL / excess).powf(1.0 / PEAK_EXPONENT);
                *meetings = first_of(middle, meetings, most);
                ahead.layers.clear();
                (ahead, share) = (look(meetings, 0.0)?, pace * weight(middle, meetings));
                ahead.layers[..at].fill(None);
            }
            let own = 0.9 * share * ahead.sizes[at + 1] / ahead.total;
            ahead.layers[at] = None;
            let patterns = ahead.layers[at + 1].take().expect("each step is taken once");
            layer = layer.next(step, kinds, patterns, legs.sweep.isa, own, team)?;
        }
        Ok(layer)
    }

    /// This pass's entries of the tally of at most [`TASK`] meetings, and their witness.
    fn join(
        &self,
        layers: [&Layer; 2],
        meetings: &[u64],
        joiner: &mut Joiner,
        context: &Context,
    ) -> Result<Subtotal> {
        let middle = &self.legs.sweep.middle;
        let (mut tally, has_loops) =
            self.legs.join(layers, self.marked, meetings, joiner, context)?;
        tally.truncate(1 + self.kinds.len());
        if self.kinds.start > 0 {
            tally.splice(..1, vec![BigUint::ZERO; 1 + self.kinds.start as usize]);
        }
        let looped = meetings.iter().zip(has_loops).filter(|(_, has_loops)| *has_loops);
        let witness = looped.map(|(&it, _)| middle.number(it)).min_by_key(|&it| Subtotal::rank(it));
        let block = || Block {
            first: meetings[0],
            last: meetings[meetings.len() - 1],
            loops: tally[0].clone(),
        };
        let blocks = Vec::from_iter((self.keeps_blocks && witness.is_some()).then(block));
        Ok(Subtotal { tally, witness: witness.map(|number| (number, Vec::new())), blocks })
    }

    fn add(
        &self,
        layers: [&Layer; 2],
        meetings: &[u64],
        subtotals: &mut BTreeMap<u64, Subtotal>,
        share: f64,
    ) -> Result<()> {
        let (team, middle) = (self.team, &self.legs.sweep.middle);
        let pieces = meetings.chunk_by(|&a, &b| middle.piece(a) == middle.piece(b));
        let length = (meetings.len() / (64 * team.threads())).clamp(TASK / 4, 16 * TASK);
        let tasks = Vec::from_iter(pieces.flat_map(|piece| piece.chunks(length)));
        let parts = team.map(tasks.len(), share, |task, joiner: &mut Joiner, context| {
            let mut sum = Subtotal::default();
            for meetings in tasks[task].chunks(TASK) {
                context.poll()?;
                sum.absorb(self.join(layers, meetings, joiner, context)?)?;
            }
            Ok(sum)
        })?;
        let (mut joiner, context) = (Joiner::default(), team.context());
        let mut found = BTreeMap::<u64, Subtotal>::new();
        for (task, part) in tasks.iter().zip(parts) {
            found.entry(middle.piece(task[0])).or_default().absorb(part)?;
        }
        for (piece, mut part) in found {
            if let Some((number, tally)) = &mut part.witness {
                *tally =
                    self.join(layers, &[middle.meeting(*number)], &mut joiner, &context)?.tally;
            }
            subtotals.entry(piece).or_default().absorb(part)?;
        }
        Ok(())
    }
}
