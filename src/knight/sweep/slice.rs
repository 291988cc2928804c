//! Sweeps both halves towards some meetings, and adds up their loops piece by piece.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::Sweep;
use super::half::Half;
use super::join::{Join, Joiner};
use super::layer::Layer;
use super::patterns::{Patterns, Reachable};
use crate::engine::{Context, Random, Reserved, Tally, Team};
use crate::{BigUint, Result};

/// The meetings that one task joins.
const TASK: usize = 64;

/// What some meetings of a piece give.
#[derive(Default)]
pub(super) struct Subtotal {
    pub tally: Vec<BigUint>,
    /// The meeting that is saved for checking, with its tally: of those with a loop, the first by
    /// [`Subtotal::rank`]. That does not depend on how the piece was sliced.
    pub witness: Option<(u32, Vec<BigUint>)>,
}

impl Subtotal {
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
    /// The near half, and the far one if it has its own sweep. Each may start from a prefix.
    halves: Vec<(Reachable<'a>, Option<Layer>)>,
    team: &'a Team,
}

impl<'a> Slicer<'a> {
    /// It comes with the numbers of the meetings of `pieces`, in order.
    pub fn new(
        sweep: &'a Sweep,
        halves: &'a [Half],
        prefixes: Vec<Layer>,
        pieces: &[u64],
        share: f64,
        team: &'a Team,
    ) -> Result<(Self, Vec<u32>, Reserved)> {
        let middle = &sweep.middle;
        let is_reversed = team.context().is_second_route();
        let mut slicer = Self { sweep, is_reversed, halves: Vec::new(), team };
        let mut last = None;
        for (side, half) in halves.iter().enumerate().rev() {
            drop(last.take());
            let (first, steps) = match prefixes.get(side) {
                Some(prefix) => (Arc::clone(&prefix.patterns), &half.steps[half.prefix..]),
                None => (Layer::first(1, team)?.patterns, &half.steps[..]),
            };
            let share = share / halves.len() as f64;
            let (reach, patterns) =
                Reachable::new(first, steps, middle.width, sweep.isa, share, team)?;
            slicer.halves.insert(0, (reach, prefixes.get(side).cloned()));
            last = Some(patterns);
        }
        let last = last.expect("there is a half");
        let far = &slicer.halves[halves.len() - 1].0;
        let mut is_wanted = vec![false; sweep.pieces() as usize];
        pieces.iter().for_each(|&piece| is_wanted[piece as usize] = true);
        let parts = Vec::from_iter(last.chunks(1 << 14));
        let _passing = team.reserve(4 * last.len())?;
        let parts = team.map(parts.len(), 0.0, |task, (): &mut (), _| {
            let meetings = parts[task].iter().map(|&pattern| slicer.on_route(pattern));
            let is_possible = |&meeting: &u64| {
                middle.weight(meeting) > 0
                    && far.may_end_in(slicer.on_route(middle.partner(meeting)))
            };
            let numbers = meetings.filter(is_possible).map(|meeting| middle.number(meeting));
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
        let (reach, prefix) = &self.halves[side];
        let team = self.team;
        let layers = reach.towards(last, 0.1 * share, team)?;
        let all = layers.iter().map(|patterns| patterns.len()).sum::<usize>().max(1) as f64;
        let mut layer = prefix.clone().map_or_else(|| Layer::first(1 + kinds.len(), team), Ok)?;
        for (step, patterns) in reach.steps.iter().zip(layers) {
            let share = 0.9 * share * patterns.len() as f64 / all;
            layer = layer.next(step, kinds, patterns, self.sweep.isa, share, team)?;
        }
        Ok(layer)
    }

    /// The subtotals of the pieces that these meetings are in.
    pub fn slice(&self, numbers: &[u32], share: f64) -> Result<BTreeMap<u64, Subtotal>> {
        let (team, mut subtotals) = (self.team, BTreeMap::<u64, Subtotal>::new());
        let mut passes =
            self.sweep.starts.as_ref().map(|starts| starts.passes()).unwrap_or_default();
        passes.extend(passes.is_empty().then_some((0..0, false)));
        let share = share / passes.len() as f64;
        for (kinds, is_far) in passes {
            let marked = usize::from(is_far);
            let other = usize::from(!is_far);
            let both = || numbers.iter().map(|&number| self.patterns(number));
            let (first, second) = if self.halves.len() == 1 {
                let last = Patterns::of(both().flatten(), 2 * numbers.len(), team)?;
                (self.half(0, last, &kinds, 0.8 * share)?, None)
            } else {
                let last = Patterns::of(both().map(|both| both[marked]), numbers.len(), team)?;
                let first = self.half(marked, last, &kinds, 0.5 * share)?;
                let last = Patterns::of(both().map(|both| both[other]), numbers.len(), team)?;
                (first, Some(self.half(other, last, &(0..0), 0.3 * share)?))
            };
            let layers = [&first, second.as_ref().unwrap_or(&first)];
            let pass = Pass { slicer: self, layers, kinds, is_far };
            pass.add(numbers, &mut subtotals, 0.2 * share)?;
        }
        Ok(subtotals)
    }
}

/// The join of one sweep, which has counters for some kinds of start.
struct Pass<'a> {
    slicer: &'a Slicer<'a>,
    layers: [&'a Layer; 2],
    kinds: Range<u32>,
    /// Whether those are in the far half, which then comes first.
    is_far: bool,
}

impl Pass<'_> {
    /// This pass's entries of the tally of at most [`TASK`] meetings, and their witness.
    fn join(&self, numbers: &[u32], joiner: &mut Joiner, context: &Context) -> Result<Subtotal> {
        let Sweep { middle, isa, directions, .. } = self.slicer.sweep;
        let mut has_loops = [false; TASK];
        let meetings = numbers.iter().map(|&number| {
            let [near, far] = self.slicer.patterns(number);
            let weight = middle.weight(self.slicer.on_route(near)) * directions;
            (if self.is_far { [far, near] } else { [near, far] }, weight)
        });
        let layers = self.layers;
        let width = middle.width;
        let join = Join { joiner, layers, width, meetings, has_loops: &mut has_loops, context };
        let mut tally = isa.with(join).expect("the instruction set was checked")?;
        if self.kinds.start > 0 {
            tally.splice(..1, vec![BigUint::ZERO; 1 + self.kinds.start as usize]);
        }
        let looped = numbers.iter().zip(has_loops).filter(|(_, has_loops)| *has_loops);
        let witness =
            looped.map(|(&number, _)| number).min_by_key(|&number| Subtotal::rank(number));
        Ok(Subtotal { tally, witness: witness.map(|number| (number, Vec::new())) })
    }

    fn add(
        &self,
        numbers: &[u32],
        subtotals: &mut BTreeMap<u64, Subtotal>,
        share: f64,
    ) -> Result<()> {
        let sweep = self.slicer.sweep;
        let team = self.slicer.team;
        let pieces = numbers.chunk_by(|&a, &b| sweep.piece_of(a) == sweep.piece_of(b));
        let tasks = Vec::from_iter(pieces.flat_map(|piece| piece.chunks(16 * TASK)));
        let parts = team.map(tasks.len(), share, |task, joiner: &mut Joiner, context| {
            let mut sum = Subtotal::default();
            for numbers in tasks[task].chunks(TASK) {
                context.poll()?;
                sum.absorb(self.join(numbers, joiner, context)?)?;
            }
            Ok(sum)
        })?;
        for (task, part) in tasks.iter().zip(parts) {
            subtotals.entry(sweep.piece_of(task[0])).or_default().absorb(part)?;
        }
        let mut joiner = Joiner::default();
        let context = team.context();
        for (number, tally) in subtotals.values_mut().filter_map(|own| own.witness.as_mut()) {
            tally.accumulate(&self.join(&[*number], &mut joiner, &context)?.tally)?;
        }
        Ok(())
    }
}
