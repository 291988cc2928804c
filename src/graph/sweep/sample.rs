//! From a rank to its loop, back through the layers.
//!
//! ```text
//! count, and keep the sum of each block of meetings
//! for the blocks that ranks fall in, as many together as the memory holds:
//!     sweep both halves towards their meetings, and leave a trail
//!     for each rank: find its meeting, then its near state, then a far state that makes one loop with that
//!     for each step from the last, and each of those states: find its choice and its source by their counts
//! ```

use std::sync::Arc;

use super::chunk::Group;
use super::half::Half;
use super::join::{Joiner, Weigh};
use super::layer::Layer;
use super::legs::Legs;
use super::loops::is_one_loop;
use super::merger::Spliced;
use super::patterns::Patterns;
use super::slice::Block;
use super::step::{Choice, Step};
use super::{Sweep, wide};
use crate::engine::{Context, Hit, Layers, Runner, Sampler, Team, Trail, locate, lost};
use crate::graph::Vertex;
use crate::simd::{Simd, WithSimd, vectorised};
use crate::{BigUint, Error, Result};

/// The ends of each edge of a loop, in any order.
pub(crate) type Loop = Vec<[Vertex; 2]>;

/// One half of a loop, as far as it is known.
#[derive(Clone)]
struct Walker {
    side: usize,
    /// The steps of its half that are left, and the state after them.
    steps: usize,
    pattern: u64,
    pairing: u64,
    /// Among the ways to reach that.
    rank: BigUint,
    edges: Loop,
}

impl Sweep {
    /// Counts its loops, whose number [`Sweep::directions`] does not multiply here. They are as likely as their
    /// meetings weigh, and none takes a [mirrored](Sweep::mirrored) edge.
    pub fn sampler(self, runner: &Runner) -> Result<Sampler<'static, Loop>> {
        let sweep =
            Self { prefixes: None, ..if self.mirrored.is_empty() { self } else { self.halved() } };
        let (pieces, mut blocks) = (Vec::from_iter(0..sweep.middle.pieces()), Vec::new());
        runner.in_stages(|team| sweep.count(&pieces, team, Some(&mut blocks), &mut |_| Ok(())))?;
        blocks.sort_unstable_by_key(|block| block.first);
        let (loops, bytes) =
            (blocks.iter().map(|block| &block.loops).sum(), 24 * sweep.network.vertices());
        Ok(Sampler::new(loops, bytes, move |ranks: &[BigUint], runner| {
            let hits = locate(ranks, blocks.iter().map(|block| Ok((block, block.loops.clone()))))?;
            Ok(runner.in_stages(|team| sweep.loops(&hits, team))?.answer)
        }))
    }

    fn loops(&self, hits: &[Hit<&Block, BigUint>], team: &Team) -> Result<Vec<Loop>> {
        let _gaps = Self::gaps(team)?;
        let halves = self.halves(false);
        let pieces = Vec::from_iter(hits.iter().map(|hit| self.middle.piece(hit.part.first)));
        let (legs, all, held) = Legs::new(self, &halves, &pieces, 0.0, team)?;
        let inside = |&Block { first, last, .. }: &Block| {
            all[all.partition_point(|&it| it < first)..all.partition_point(|&it| it <= last)]
                .to_vec()
        };
        let hits = Vec::from_iter(hits.iter().map(|hit| (inside(hit.part), &hit.ranks[..])));
        drop((all, held));
        let (mut loops, mut rest, mut size) = (Vec::new(), &hits[..], hits.len());
        while !rest.is_empty() {
            let (some, others) = rest.split_at(size.min(rest.len()));
            team.begin(some.len() as f64 / hits.len() as f64);
            match (Retracing { legs: &legs, halves: &halves, team }).loops(some) {
                Err(Error::Memory { .. }) if some.len() > 1 => size = some.len().div_ceil(3),
                found => {
                    loops.extend(found?);
                    rest = others;
                }
            }
        }
        Ok(loops)
    }
}

struct Retracing<'a> {
    legs: &'a Legs<'a>,
    halves: &'a [Half; 2],
    team: &'a Team,
}

/// The steps of a leg, towards some patterns.
struct Towards<'a> {
    steps: &'a [Step],
    patterns: Vec<Arc<Patterns>>,
    retracing: &'a Retracing<'a>,
}

impl Layers for Towards<'_> {
    type Layer = Layer;

    fn next(&self, at: usize, layer: Layer) -> Result<Layer> {
        let Retracing { legs, team, .. } = self.retracing;
        layer.next(
            &self.steps[at],
            &(0..0),
            Arc::clone(&self.patterns[at + 1]),
            legs.sweep.isa,
            0.0,
            team,
        )
    }

    fn bytes(&self, layer: &Layer) -> usize {
        layer.bytes()
    }
}

impl Retracing<'_> {
    /// The loops of some blocks, each of which is its meetings and its ranks.
    fn loops(&self, blocks: &[(Vec<u64>, &[BigUint])]) -> Result<Vec<Loop>> {
        let Self { legs, team, .. } = *self;
        let meetings = Vec::from_iter(blocks.iter().flat_map(|block| &block.0).copied());
        let room = team.trail_bytes() / legs.all.len();
        let (mut trails, mut lasts) = (Vec::new(), Vec::<Layer>::new());
        for (number, leg) in legs.all.iter().enumerate() {
            let patterns = legs.towards(number, &meetings, None, 0.0, team)?;
            let towards = Towards { steps: leg.reach.steps, patterns, retracing: self };
            let first = || Layer::first(&legs.sweep.middle.format, 1, team);
            let first = leg.parent.map_or_else(first, |parent| Ok(lasts[parent].clone()))?;
            let (trail, last) = Trail::lay(&towards, 0..towards.steps.len(), first, room)?;
            trails.push((towards, trail));
            lasts.push(last);
        }
        let layers = legs.lasts.map(|leg| &lasts[leg]);
        let found = team.map(blocks.len(), 0.5, |at, joiner: &mut Joiner, context| {
            let (meetings, ranks) = &blocks[at];
            let weigh = |&meeting| {
                Ok((meeting, legs.join(layers, 0, &[meeting], joiner, context)?.0.swap_remove(0)))
            };
            let hits = locate(ranks, meetings.iter().map(weigh))?;
            let each = hits.iter().map(|hit| self.states(layers, hit, joiner, context));
            Ok(each.collect::<Result<Vec<_>>>()?.concat())
        })?;
        drop(lasts);
        let mut walkers = found.concat();
        for (leg, (towards, trail)) in legs.all.iter().zip(trails).rev() {
            trail.retrace(&towards, &mut |at, layer| {
                self.step_back(&mut walkers, leg.sides, &towards.steps[at], layer)
            })?;
        }
        Ok(walkers
            .chunks(2)
            .map(|halves| [&halves[0].edges[..], &halves[1].edges].concat())
            .collect())
    }

    /// For each rank of a meeting, its near state and then its far one.
    fn states(
        &self,
        layers: [&Layer; 2],
        &Hit { part: meeting, ref ranks }: &Hit<u64, BigUint>,
        joiner: &mut Joiner,
        context: &Context,
    ) -> Result<Vec<Walker>> {
        let (legs, Sweep { middle, isa, .. }) = (self.legs, self.legs.sweep);
        let patterns = [0, 1].map(|side| legs.pattern(side, meeting));
        let groups = [0, 1].map(|side| layers[side].find(&[patterns[side]])[0]);
        let [Some(near), Some(far)] = groups else { return Err(lost()) };
        let ends = patterns.map(|pattern| pattern & middle.format.ones());
        let weigh =
            Weigh { joiner, groups: [near, far], ends, across: &legs.seating.across[0], context };
        let (order, partners) = isa.run(weigh)??;
        // The weight of the meeting only repeats its loops.
        let weight = middle.weight(meeting);
        let ranks = Vec::from_iter(ranks.iter().map(|rank| rank / weight));
        let ways = |state: usize| {
            let digits = partners[state * far.digits..][..far.digits].iter().rev();
            Ok((
                state,
                near.count(state) * digits.fold(BigUint::ZERO, |high, &digit| (high << 32) + digit),
            ))
        };
        let walker = |side: usize, pairing, rank| Walker {
            side,
            steps: self.halves[side].steps.len(),
            pattern: patterns[side],
            pairing,
            rank,
            edges: Vec::new(),
        };
        let mut walkers = Vec::new();
        for Hit { part: state, ranks } in locate(&ranks, (0..near.pairings().len()).map(ways))? {
            let (count, pairing) = (near.count(state), near.pairings()[state]);
            // Its mates, as the far half numbers the ends.
            let (own, mut mates) = (wide::mates(pairing, order.len() as u32), [0; 32]);
            order
                .iter()
                .zip(own)
                .for_each(|(&end, mate)| mates[usize::from(end)] = order[usize::from(mate)]);
            let fits = |&other: &usize| {
                let other = wide::mates(far.pairings()[other], order.len() as u32);
                is_one_loop(&mates, &other, (order.len() / 2).max(1))
            };
            let fitting =
                (0..far.pairings().len()).filter(fits).map(|other| Ok((other, far.count(other))));
            let hits = locate(&Vec::from_iter(ranks.iter().map(|rank| rank / &count)), fitting)?;
            let fars = hits
                .into_iter()
                .flat_map(|hit| hit.ranks.into_iter().map(move |rank| (hit.part, rank)));
            for (rank, (other, far_rank)) in ranks.iter().zip(fars) {
                walkers.extend([
                    walker(0, pairing, rank % &count),
                    walker(1, far.pairings()[other], far_rank),
                ]);
            }
        }
        Ok(walkers)
    }

    /// Takes the walkers of these `sides` back through a step, to the `layer` before it.
    fn step_back(
        &self,
        walkers: &mut [Walker],
        sides: [bool; 2],
        step: &Step,
        layer: &Layer,
    ) -> Result<()> {
        let choices = step.choices(&(0..0));
        let size = walkers.len().div_ceil(8 * self.team.threads()).max(64);
        let runs = Vec::from_iter(walkers.chunks_mut(size).map(std::sync::Mutex::new));
        self.team.map(runs.len(), 0.0, |at, spliced: &mut Spliced, context| {
            for walker in
                crate::engine::hold(&runs[at]).iter_mut().filter(|walker| sides[walker.side])
            {
                context.poll()?;
                let back = StepBack { walker, step, choices: &choices, layer, spliced };
                let taken = self.legs.sweep.isa.run(back)??;
                walker.steps -= 1;
                let edges = &self.halves[walker.side].edges[walker.steps];
                walker.edges.extend(crate::bits::indices(taken).map(|at| edges[at]));
            }
            Ok(())
        })?;
        Ok(())
    }
}

/// Moves a walker to the source that its rank falls in, and gives the moves of that choice.
struct StepBack<'a> {
    walker: &'a mut Walker,
    step: &'a Step,
    choices: &'a [Choice],
    layer: &'a Layer,
    spliced: &'a mut Spliced,
}

impl WithSimd for StepBack<'_> {
    type Output = Result<u32>;

    fn call<S: Simd>(self, simd: S) -> Result<u32> {
        let Self { walker, step, choices, layer, spliced } = self;
        let (shift, sum) = (step.shift(), step.shift().lifted(walker.pattern));
        for choice in choices {
            let source = sum.wrapping_sub(choice.added as u64);
            let group: Option<Group> = choice.sum(source).and_then(|_| layer.find(&[source])[0]);
            for (group, run) in
                group.iter().flat_map(|group| Spliced::runs(group).map(move |run| (group, run)))
            {
                let after = vectorised!(
                    simd,
                    spliced.of(simd, choice, shift.ends(source), group, run.clone())
                );
                for (state, _) in run.zip(after).filter(|(_, after)| **after == walker.pairing) {
                    let count = group.count(state);
                    if walker.rank < count {
                        (walker.pattern, walker.pairing) = (source, group.pairings()[state]);
                        return Ok(choice.taken);
                    }
                    walker.rank -= count;
                }
            }
        }
        Err(lost())
    }
}
