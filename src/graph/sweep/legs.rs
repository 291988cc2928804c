//! The steps of both halves, and the patterns that each can reach.
//!
//! They are a tree of *legs*. If the halves begin with the same steps, as on a symmetric board, those are one leg that is
//! swept once. The steps that take the cut's own edges are *tails*. A layer grows most there, but each digit of the
//! meetings is soon settled, so tails can be swept for a few meetings at a time at no cost.

use std::sync::Arc;

use super::Sweep;
use super::half::Half;
use super::join::{Join, Joiner};
use super::layer::Layer;
use super::middle::Seating;
use super::patterns::Patterns;
use super::reach::{Reachable, Reached};
use super::step::Step;
use crate::engine::{Context, Reserved, Team};
use crate::{BigUint, Error, Result};

/// The most meetings that are joined together.
pub(super) const TASK: usize = 64;

pub(super) struct Leg<'a> {
    pub reach: Reachable<'a>,
    /// The leg that it goes on from, which comes before it.
    pub parent: Option<usize>,
    /// Otherwise the layer before its steps, if an earlier board of a range has left one.
    pub start: Option<Layer>,
    /// Whether it is part of the near half, and of the far one.
    pub sides: [bool; 2],
    pub is_tail: bool,
}

pub(super) struct Legs<'a> {
    pub sweep: &'a Sweep,
    pub seating: Seating,
    pub all: Vec<Leg<'a>>,
    /// The last of each half.
    pub lasts: [usize; 2],
    /// What earlier boards have left, since their runs have ended.
    _prefixes: Reserved,
}

impl<'a> Legs<'a> {
    /// They come with the meetings of `pieces`, in order.
    pub fn new(
        sweep: &'a Sweep,
        halves: &'a [Half; 2],
        pieces: &[u64],
        share: f64,
        team: &Team,
    ) -> Result<(Self, Vec<u64>, Reserved)> {
        let Sweep { middle, course, isa, .. } = sweep;
        let [near, far] = [&halves[0].steps, &halves[1].steps];
        let is_alike = |(near, far): &(&Step, &Step)| **far == near.unmarked();
        let alike = near.iter().zip(far).take_while(is_alike).count();
        let fork = if course.shares && 2 * alike > far.len() { alike } else { 0 };
        let share = share / (near.len() + far.len() - fork).max(1) as f64;
        let first = Layer::first(&middle.format, 1, team)?.patterns;
        let (mut all, mut lasts) = (Vec::new(), [None; 2]);
        let mut reached = [Arc::clone(&first), first];
        // The far half is the shorter, so the near one may grow from its prefix.
        for (sides, from, to) in [
            ([true; 2], 0, fork),
            ([false, true], fork, far.len()),
            ([true, false], fork, near.len()),
        ] {
            let side = usize::from(!sides[0]);
            let Half { steps, prefix, .. } = &halves[side];
            let tail = (*prefix).clamp(from, to);
            for (mut own, is_tail) in [(&steps[from..tail], false), (&steps[tail..to], true)] {
                let is_first = lasts[side].is_none();
                if own.is_empty() && (!is_first || sides == [true; 2]) {
                    continue;
                }
                let start = is_first.then(|| sweep.prefix(own, team)).transpose()?.flatten();
                own = if start.is_some() { &[] } else { own };
                let first =
                    Arc::clone(start.as_ref().map_or(&reached[side], |layer| &layer.patterns));
                let (reach, last) =
                    Reachable::new(first, own, *isa, share * own.len() as f64, team)?;
                all.push(Leg { reach, parent: lasts[side], start, sides, is_tail });
                for side in (0..2).filter(|&side| sides[side]) {
                    (lasts[side], reached[side]) = (Some(all.len() - 1), Arc::clone(&last));
                }
            }
        }
        let [last, _] = reached;
        let legs = Self {
            sweep,
            seating: Seating::new(middle, course, [&halves[0].slots, &halves[1].slots]),
            all,
            lasts: lasts.map(|last| last.expect("each half has a leg")),
            _prefixes: team
                .reserve(sweep.prefixes.as_ref().map_or(0, |prefixes| prefixes.bytes()))?,
        };
        let (meetings, memory) = legs.meetings(&last, pieces, team)?;
        Ok((legs, meetings, memory))
    }

    /// Those among the `last` patterns of the near half that the far half may complete.
    fn meetings(&self, last: &[u64], pieces: &[u64], team: &Team) -> Result<(Vec<u64>, Reserved)> {
        let middle = &self.sweep.middle;
        let mut is_wanted = vec![false; middle.pieces() as usize];
        pieces.iter().for_each(|&piece| is_wanted[piece as usize] = true);
        let far = self.all[self.lasts[1]].reach.last().map(|last| last.filter(team)).transpose()?;
        let is_possible = |&meeting: &u64| {
            is_wanted[middle.piece(meeting) as usize]
                && middle.weight(meeting) > 0
                && far.is_none_or(|far| far.passes(self.pattern(1, meeting)))
        };
        let parts = Vec::from_iter(last.chunks(1 << 14));
        let parts = team.map(parts.len(), 0.0, |task, (): &mut (), _| {
            let meetings = parts[task].iter().map(|&pattern| self.seating.meeting(pattern));
            let meetings = Vec::from_iter(meetings.filter(is_possible));
            Ok((team.reserve(8 * meetings.capacity())?, meetings))
        })?;
        let length = parts.iter().map(|part| part.1.len()).sum::<usize>();
        let (memory, mut meetings) = (team.reserve(8 * length)?, Vec::with_capacity(length));
        parts.into_iter().for_each(|part| meetings.extend(part.1));
        meetings.sort_unstable();
        Ok((meetings, memory))
    }

    /// The legs that go on from one.
    pub fn children(&self, leg: usize) -> impl Iterator<Item = usize> {
        (leg..self.all.len()).filter(move |&other| self.all[other].parent == Some(leg))
    }

    /// The last pattern of one half at a meeting.
    pub fn pattern(&self, side: usize, meeting: u64) -> u64 {
        self.seating.pattern(&self.sweep.middle, side, meeting)
    }

    /// The total of each counter at up to [`TASK`] meetings, and whether each has a loop. The first of the last `layers`
    /// is that of the half `marked`.
    pub fn join(
        &self,
        layers: [&Layer; 2],
        marked: usize,
        meetings: &[u64],
        joiner: &mut Joiner,
        context: &Context,
    ) -> Result<(Vec<BigUint>, [bool; TASK])> {
        let (middle, mut has_loops) = (&self.sweep.middle, [false; TASK]);
        let both = |meeting| [marked, 1 - marked].map(|side| self.pattern(side, meeting));
        let join = Join {
            joiner,
            layers,
            format: middle.format,
            across: &self.seating.across[marked],
            meetings: meetings.iter().map(|&meeting| (both(meeting), middle.weight(meeting))),
            has_loops: &mut has_loops,
            context,
        };
        Ok((self.sweep.isa.run(join)??, has_loops))
    }

    /// The patterns of a leg that lead to these meetings, before each of its steps and after the last. The first are
    /// thinned only if the layer `before` them is given.
    pub fn towards(
        &self,
        leg: usize,
        meetings: &[u64],
        before: Option<&Arc<Reached>>,
        share: f64,
        team: &Team,
    ) -> Result<Vec<Arc<Patterns>>> {
        let reach = &self.all[leg].reach;
        let sides = Vec::from_iter((0..2).filter(|&side| self.lasts[side] == leg));
        let own =
            sides.iter().flat_map(|&side| meetings.iter().map(move |&it| self.pattern(side, it)));
        let mut last = Patterns::of(own, sides.len() * meetings.len(), team)?;
        for child in self.children(leg) {
            let first = self.towards(child, meetings, reach.last(), 0.0, team)?.swap_remove(0);
            last = Patterns::united(last, first, team)?;
        }
        reach.towards(last, before, share, team)
    }
}

impl Sweep {
    /// The steps of each half by this route.
    pub(super) fn halves(&self, is_second: bool) -> [Half; 2] {
        let half = |is_second, side| {
            Half::of(&self.network, &self.course, self.middle.format, is_second, side)
        };
        [0, 1].map(|side| {
            half(is_second, side).or_else(|| half(false, side)).expect("the course fits its format")
        })
    }

    /// The layer after these first steps, if the sweep is one of a range and the memory is ample.
    fn prefix(&self, steps: &[Step], team: &Team) -> Result<Option<Layer>> {
        let Some(prefixes) = &self.prefixes else { return Ok(None) };
        let is_ample = self.table.is_none() && 8.0 * self.cost.bytes < team.free_bytes() as f64;
        match is_ample.then(|| prefixes.grow(&self.middle.format, steps, self.isa, team)) {
            None | Some(Err(Error::Memory { .. })) => {
                prefixes.clear();
                Ok(None)
            }
            Some(layer) => layer.map(Some),
        }
    }
}
