//! Sweeps both halves towards some meetings, and adds up their loops piece by piece.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::Sweep;
use super::join::{Halves, Join, Joiner};
use super::layer::Layer;
use super::patterns::{Patterns, Reach};
use super::schedule::Half;
use crate::engine::{Context, Random, Reserved, Tally, Team};
use crate::{BigUint, Result};

/// The meetings that one task joins.
const TASK: usize = 64;

/// What some meetings of a piece give.
#[derive(Default)]
pub(super) struct Share {
    pub tally: Vec<BigUint>,
    /// The meeting that is saved for checking, with its tally: of those with a loop, the first by
    /// [`Share::rank`]. That does not depend on how the piece was sliced.
    pub witness: Option<(u32, Vec<BigUint>)>,
}

impl Share {
    fn rank(number: u32) -> u64 {
        Random::new(number.into()).word()
    }

    pub fn absorb(&mut self, other: Self) -> Result<()> {
        let both = self.witness.take().into_iter().chain(other.witness);
        self.witness = both.min_by_key(|(number, _)| Self::rank(*number));
        self.tally.accumulate(&other.tally)
    }
}

/// All that the slices of a run have in common.
pub(super) struct Slicer<'a> {
    sweep: &'a Sweep,
    is_reversed: bool,
    /// The near half, and the far one if it has its own sweep. Each may start from a trunk.
    halves: Vec<(Reach<'a>, Option<Layer>)>,
    team: &'a Team,
}

impl<'a> Slicer<'a> {
    /// It comes with the numbers of the meetings of `pieces`, in order.
    pub fn new(
        sweep: &'a Sweep,
        (halves, trunks): (&'a [Half], Vec<Layer>),
        pieces: &[u64],
        share: f64,
        team: &'a Team,
    ) -> Result<(Self, Vec<u32>, Reserved)> {
        let (middle, is_reversed) = (&sweep.middle, team.context().is_second_route());
        let (mut slicer, mut last) = (Self { sweep, is_reversed, halves: Vec::new(), team }, None);
        for (side, half) in halves.iter().enumerate().rev() {
            drop(last.take());
            let (first, steps) = match trunks.get(side) {
                Some(trunk) => (Arc::clone(&trunk.patterns), &half.steps[half.trunk..]),
                None => (Layer::first(1, team)?.patterns, &half.steps[..]),
            };
            let share = share / halves.len() as f64;
            let (reach, patterns) =
                Reach::new(first, steps, (middle.width, sweep.isa), share, team)?;
            slicer.halves.insert(0, (reach, trunks.get(side).cloned()));
            last = Some(patterns);
        }
        let (last, far) = (last.expect("there is a half"), &slicer.halves[halves.len() - 1].0);
        let mut is_wanted = vec![false; sweep.pieces() as usize];
        pieces.iter().for_each(|&piece| is_wanted[piece as usize] = true);
        let parts = Vec::from_iter(last.chunks(1 << 14));
        let _passing = team.reserve(4 * last.len())?;
        let parts = team.map(parts.len(), 0.0, |task, (): &mut (), _| {
            let meetings = parts[task].iter().map(|&pattern| slicer.on_route(pattern));
            let meets = |&meeting: &u64| {
                middle.weight(meeting) > 0
                    && far.may_end_in(slicer.on_route(middle.partner(meeting)))
            };
            let numbers = meetings.filter(meets).map(|meeting| middle.number(meeting));
            Ok(Vec::from_iter(numbers.filter(|&number| is_wanted[sweep.piece_of(number) as usize])))
        })?;
        let memory = team.reserve(4 * parts.iter().map(Vec::len).sum::<usize>())?;
        let mut numbers = parts.concat();
        numbers.sort_unstable();
        Ok((slicer, numbers, memory))
    }

    /// A last pattern of the plan as this route has it, or the other way round.
    fn on_route(&self, pattern: u64) -> u64 {
        if self.is_reversed { self.sweep.middle.mirrored(pattern) } else { pattern }
    }

    /// The patterns of a meeting in the near half and in the far one.
    fn patterns(&self, number: u32) -> [u64; 2] {
        let meeting = self.sweep.middle.meeting(number);
        [meeting, self.sweep.middle.partner(meeting)].map(|pattern| self.on_route(pattern))
    }

    /// The last layer of a half, with the states of `last`.
    fn half(
        &self,
        side: usize,
        last: Arc<Patterns>,
        kinds: &Range<u32>,
        share: f64,
    ) -> Result<Layer> {
        let ((reach, trunk), team) = (&self.halves[side], self.team);
        let layers = reach.towards(last, 0.1 * share, team)?;
        let all = layers.iter().map(|patterns| patterns.len()).sum::<usize>().max(1) as f64;
        let mut layer = trunk.clone().map_or_else(|| Layer::first(1 + kinds.len(), team), Ok)?;
        for (step, patterns) in reach.steps.iter().zip(layers) {
            let share = 0.9 * share * patterns.len() as f64 / all;
            layer = layer.next((step, kinds), patterns, self.sweep.isa, share, team)?;
        }
        Ok(layer)
    }

    /// The shares of the pieces that these meetings are in.
    pub fn slice(&self, numbers: &[u32], share: f64) -> Result<BTreeMap<u64, Share>> {
        let (team, mut shares) = (self.team, BTreeMap::<u64, Share>::new());
        let mut passes =
            self.sweep.starts.as_ref().map(|starts| starts.passes()).unwrap_or_default();
        passes.extend(passes.is_empty().then_some((0..0, false)));
        let share = share / passes.len() as f64;
        for (kinds, is_far) in passes {
            let (marked, other) = (usize::from(is_far), usize::from(!is_far));
            let both = || numbers.iter().map(|&number| self.patterns(number));
            let layers = if self.halves.len() == 1 {
                let last = Patterns::of(both().flatten(), 2 * numbers.len(), team)?;
                [Some(self.half(0, last, &kinds, 0.8 * share)?), None]
            } else {
                let last = Patterns::of(both().map(|both| both[marked]), numbers.len(), team)?;
                let first = self.half(marked, last, &kinds, 0.5 * share)?;
                let last = Patterns::of(both().map(|both| both[other]), numbers.len(), team)?;
                [first, self.half(other, last, &(0..0), 0.3 * share)?].map(Some)
            };
            let first = layers[0].as_ref().expect("it was swept");
            let layers = [first, layers[1].as_ref().unwrap_or(first)];
            let pass = Pass {
                slicer: self,
                halves: Halves { layers, width: self.sweep.middle.width },
                kinds,
                is_far,
            };
            pass.add(numbers, &mut shares, 0.2 * share)?;
        }
        Ok(shares)
    }
}

/// The join of one sweep, which has counters for some kinds of start.
struct Pass<'a> {
    slicer: &'a Slicer<'a>,
    halves: Halves<'a>,
    kinds: Range<u32>,
    /// Whether those are in the far half, which then comes first.
    is_far: bool,
}

impl Pass<'_> {
    /// This pass's entries of the tally of at most [`TASK`] meetings, and their witness.
    fn join(&self, numbers: &[u32], joiner: &mut Joiner, context: &Context) -> Result<Share> {
        let (Sweep { middle, isa, directions, .. }, mut has_loops) =
            (self.slicer.sweep, [false; TASK]);
        let meetings = numbers.iter().map(|&number| {
            let [near, far] = self.slicer.patterns(number);
            let weight = middle.weight(self.slicer.on_route(near)) * directions;
            (if self.is_far { [far, near] } else { [near, far] }, weight)
        });
        let join =
            Join { joiner, halves: self.halves, meetings, has_loops: &mut has_loops, context };
        let mut tally = isa.with(join).expect("the instruction set was checked")?;
        if self.kinds.start > 0 {
            tally.splice(..1, vec![BigUint::ZERO; 1 + self.kinds.start as usize]);
        }
        let looped = numbers.iter().zip(has_loops).filter(|(_, has_loops)| *has_loops);
        let witness = looped.map(|(&number, _)| number).min_by_key(|&number| Share::rank(number));
        Ok(Share { tally, witness: witness.map(|number| (number, Vec::new())) })
    }

    fn add(&self, numbers: &[u32], shares: &mut BTreeMap<u64, Share>, share: f64) -> Result<()> {
        let (sweep, team) = (self.slicer.sweep, self.slicer.team);
        let pieces = numbers.chunk_by(|&a, &b| sweep.piece_of(a) == sweep.piece_of(b));
        let tasks = Vec::from_iter(pieces.flat_map(|piece| piece.chunks(16 * TASK)));
        let parts = team.map(tasks.len(), share, |task, joiner: &mut Joiner, context| {
            let mut sum = Share::default();
            for numbers in tasks[task].chunks(TASK) {
                context.poll()?;
                sum.absorb(self.join(numbers, joiner, context)?)?;
            }
            Ok(sum)
        })?;
        for (task, part) in tasks.iter().zip(parts) {
            shares.entry(sweep.piece_of(task[0])).or_default().absorb(part)?;
        }
        let (mut joiner, context) = (Joiner::default(), team.context());
        for (number, tally) in shares.values_mut().filter_map(|share| share.witness.as_mut()) {
            tally.accumulate(&self.join(&[*number], &mut joiner, &context)?.tally)?;
        }
        Ok(())
    }
}
