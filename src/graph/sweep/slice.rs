//! Sweeps both halves towards some meetings, and adds up their loops piece by piece.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::cost::{PEAK_EXPONENT, relative_size};
use super::join::{Join, Joiner};
use super::layer::Layer;
use super::legs::{Legs, TRUNK};
use super::middle::Middle;
use super::patterns::Patterns;
use crate::engine::{Context, Random, Tally, Team};
use crate::{BigUint, Result};

/// The meetings that one task joins.
const TASK: usize = 64;

/// The part of the free memory that a slice is meant to fill.
pub(super) const FILL: f64 = 0.82;

/// The peak of a step, over the larger of the layers before and after it.
const STEP_PEAK: f64 = 1.2;

/// What some meetings of a piece give.
#[derive(Default)]
pub(super) struct Subtotal {
    pub tally: Vec<BigUint>,
    /// The number of the meeting that is saved for checking, with its tally: of those with a loop, the first by
    /// [`Subtotal::rank`]. That does not depend on how the piece was sliced.
    pub witness: Option<(u64, Vec<BigUint>)>,
}

impl Subtotal {
    fn rank(number: u64) -> u64 {
        Random::new(number).word()
    }

    pub fn absorb(&mut self, other: Self) -> Result<()> {
        let both = self.witness.take().into_iter().chain(other.witness);
        self.witness = both.min_by_key(|(number, _)| Self::rank(*number));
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
    pub team: &'a Team,
}

impl Slice<'_> {
    /// The subtotals of the pieces that its meetings are in.
    pub fn sweep(&mut self) -> Result<BTreeMap<u64, Subtotal>> {
        let (legs, mut subtotals) = (self.legs, BTreeMap::<u64, Subtotal>::new());
        let passes = legs.sweep.passes();
        let share = 1.0 / passes.len() as f64;
        for (number, (kinds, is_far)) in passes.into_iter().enumerate() {
            let (marked, other) = (usize::from(is_far), usize::from(!is_far));
            // Later passes must take the meetings that the first has taken.
            let mut leg = |leg, start, kinds: &Range<u32>, part: f64, room: f64| {
                self.leg(leg, start, kinds, part * share, (number == 0).then_some(room))
            };
            let (first, second) = if legs.all.len() > TRUNK {
                let is_forked = legs.all[..TRUNK].iter().any(|leg| !leg.reach.steps.is_empty());
                let fork = leg(TRUNK, None, &kinds, 0.7, if is_forked { 0.6 } else { 1.0 })?;
                let second = leg(other, Some(fork.clone()), &kinds, 0.05, 1.0)?;
                (leg(marked, Some(fork), &kinds, 0.05, 1.0)?, second)
            } else {
                (leg(marked, None, &kinds, 0.5, 0.8)?, leg(other, None, &(0..0), 0.3, 1.0)?)
            };
            let pass = Pass { legs, layers: [&first, &second], kinds, marked };
            pass.add(self.meetings, &mut subtotals, self.share(0.2 * share), self.team)?;
        }
        Ok(subtotals)
    }

    fn share(&self, part: f64) -> f64 {
        part * self.pace * weight(&self.legs.sweep.middle, self.meetings)
    }

    /// The last layer of a leg. It may narrow the slice so as to take no more than the part `room` of the free memory.
    fn leg(
        &mut self,
        leg: usize,
        start: Option<Layer>,
        kinds: &Range<u32>,
        part: f64,
        room: Option<f64>,
    ) -> Result<Layer> {
        let (legs, team, sweep) = (self.legs, self.team, self.legs.sweep);
        let (steps, format) = (legs.all[leg].reach.steps, &sweep.middle.format);
        let start = start.or_else(|| legs.all[leg].start.clone());
        let mut layer = start.map_or_else(|| Layer::first(format, 1 + kinds.len(), team), Ok)?;
        if steps.is_empty() {
            return Ok(layer);
        }
        let mut share = self.share(part);
        let mut ahead =
            Ahead::new(legs.towards(leg, self.meetings, 0.1 * share, team)?, format.ones());
        for (at, step) in steps.iter().enumerate() {
            let room = room.filter(|_| self.meetings.len() > 1 && at > 0);
            let room = room.map(|part| part * (team.free_bytes() as f64 + layer.bytes() as f64));
            if let Some(excess) = room.and_then(|room| ahead.excess(at, layer.bytes() as f64, room))
            {
                let most = weight(&sweep.middle, self.meetings)
                    * (FILL / excess).powf(1.0 / PEAK_EXPONENT);
                self.meetings = first_of(&sweep.middle, self.meetings, most);
                ahead.layers.clear();
                ahead = Ahead::new(legs.towards(leg, self.meetings, 0.0, team)?, format.ones());
                share = self.share(part);
            }
            let own = 0.9 * share * ahead.sizes[at + 1] / ahead.total;
            let patterns = ahead.layers[at + 1].take().expect("each step is taken once");
            ahead.layers[..=at].iter_mut().rev().map_while(Option::take).for_each(drop);
            layer = layer.next(step, kinds, patterns, sweep.isa, own, team)?;
            if std::env::var_os("DBG").is_some() { eprintln!("DBG {leg} {at} {} {} {} {}", layer.patterns.len(), layer.chunks.iter().map(|c| c.states).sum::<usize>(), layer.bytes(), self.meetings.len()); }
        }
        Ok(layer)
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

/// The join of one sweep, which has counters for some kinds of start.
struct Pass<'a> {
    legs: &'a Legs<'a>,
    layers: [&'a Layer; 2],
    kinds: Range<u32>,
    /// The half that those are in, whose layer comes first.
    marked: usize,
}

impl Pass<'_> {
    /// This pass's entries of the tally of at most [`TASK`] meetings, and their witness.
    fn join(&self, meetings: &[u64], joiner: &mut Joiner, context: &Context) -> Result<Subtotal> {
        let Self { legs, layers, marked, .. } = *self;
        let middle = &legs.sweep.middle;
        let mut has_loops = [false; TASK];
        let both = |meeting| [marked, 1 - marked].map(|side| legs.pattern(side, meeting));
        let join = Join {
            joiner,
            layers,
            format: middle.format,
            across: &legs.seating.across[marked],
            meetings: meetings.iter().map(|&meeting| (both(meeting), middle.weight(meeting))),
            has_loops: &mut has_loops,
            context,
        };
        let mut tally = legs.sweep.isa.with(join).expect("the instruction set was checked")?;
        tally.truncate(1 + self.kinds.len());
        if self.kinds.start > 0 {
            tally.splice(..1, vec![BigUint::ZERO; 1 + self.kinds.start as usize]);
        }
        let looped = meetings.iter().zip(has_loops).filter(|(_, has_loops)| *has_loops);
        let witness = looped.map(|(&it, _)| middle.number(it)).min_by_key(|&it| Subtotal::rank(it));
        Ok(Subtotal { tally, witness: witness.map(|number| (number, Vec::new())) })
    }

    fn add(
        &self,
        meetings: &[u64],
        subtotals: &mut BTreeMap<u64, Subtotal>,
        share: f64,
        team: &Team,
    ) -> Result<()> {
        let middle = &self.legs.sweep.middle;
        let pieces = meetings.chunk_by(|&a, &b| middle.piece(a) == middle.piece(b));
        let length = (meetings.len() / (64 * team.threads())).clamp(TASK / 4, 16 * TASK);
        let tasks = Vec::from_iter(pieces.flat_map(|piece| piece.chunks(length)));
        let parts = team.map(tasks.len(), share, |task, joiner: &mut Joiner, context| {
            let mut sum = Subtotal::default();
            for meetings in tasks[task].chunks(TASK) {
                context.poll()?;
                sum.absorb(self.join(meetings, joiner, context)?)?;
            }
            Ok(sum)
        })?;
        for (task, part) in tasks.iter().zip(parts) {
            subtotals.entry(middle.piece(task[0])).or_default().absorb(part)?;
        }
        let mut joiner = Joiner::default();
        let context = team.context();
        for (number, tally) in subtotals.values_mut().filter_map(|own| own.witness.as_mut()) {
            tally
                .accumulate(&self.join(&[middle.meeting(*number)], &mut joiner, &context)?.tally)?;
        }
        Ok(())
    }
}
