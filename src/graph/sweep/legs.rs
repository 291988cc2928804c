//! The steps of both halves, and the patterns that each can reach.
//!
//! If the halves begin with the same steps, as on a symmetric board, those are a *trunk* that is swept once. The rest of
//! each half is its *branch*.

use std::sync::Arc;

use super::Sweep;
use super::half::Half;
use super::layer::Layer;
use super::middle::Seating;
use super::patterns::{Filter, Patterns, Reachable};
use super::step::Step;
use crate::engine::{Reserved, Team};
use crate::{Error, Result};

/// The branches are the legs 0 and 1.
pub(super) const TRUNK: usize = 2;

pub(super) struct Leg<'a> {
    pub reach: Reachable<'a>,
    /// The layer before its steps, if an earlier board of a range has left one.
    pub start: Option<Layer>,
}

pub(super) struct Legs<'a> {
    pub sweep: &'a Sweep,
    pub seating: Seating,
    /// The near branch, the far one, and any trunk.
    pub all: Vec<Leg<'a>>,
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
        let is_alike =
            |(near, far): &(&Step, &Step)| **far == Step { mark: None, ..Step::clone(near) };
        let alike = near.iter().zip(far).take_while(is_alike).count();
        let trunk = if course.shares && 2 * alike > far.len() { alike } else { 0 };
        let steps = near.len() + far.len() - trunk;
        let first = Layer::first(&middle.format, 1, team)?.patterns;
        let leg = |own: &'a [Step], first: &Arc<Patterns>, prefix: Option<usize>| {
            let start = prefix.map(|end| sweep.prefix(&own[..end], team)).transpose()?.flatten();
            let own = &own[start.as_ref().and(prefix).unwrap_or(0)..];
            let first = Arc::clone(start.as_ref().map_or(first, |layer| &layer.patterns));
            let share = share * own.len() as f64 / steps.max(1) as f64;
            let (reach, last) = Reachable::new(first, own, *isa, share, team)?;
            Ok::<_, Error>((Leg { reach, start }, last))
        };
        let prefix = halves[0].prefix.min(trunk);
        let trunk_leg =
            (trunk > 0).then(|| leg(&near[..trunk], &first, Some(prefix))).transpose()?;
        let (trunk_leg, fork) = trunk_leg.map_or((None, first), |(leg, last)| (Some(leg), last));
        // The far half is the shorter, so the near one may grow from its prefix.
        let branch = |side: usize| {
            leg(&halves[side].steps[trunk..], &fork, (trunk == 0).then_some(halves[side].prefix))
        };
        let (far, _) = branch(1)?;
        let (near, last) = branch(0)?;
        drop(fork);
        let legs = Self {
            sweep,
            seating: Seating::new(middle, course, [&halves[0].slots, &halves[1].slots]),
            all: [near, far].into_iter().chain(trunk_leg).collect(),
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
        let far = self.all[1].reach.filter().or(self.fork());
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

    /// The filter of the trunk's last layer.
    fn fork(&self) -> Option<&Arc<Filter>> {
        self.all.get(TRUNK)?.reach.filter()
    }

    /// The last pattern of one half at a meeting.
    pub fn pattern(&self, side: usize, meeting: u64) -> u64 {
        self.seating.pattern(&self.sweep.middle, side, meeting)
    }

    /// The patterns of a leg that lead to these meetings, before each of its steps and after the last.
    pub fn towards(
        &self,
        leg: usize,
        meetings: &[u64],
        share: f64,
        team: &Team,
    ) -> Result<Vec<Arc<Patterns>>> {
        let branch = |side: usize, before, share| {
            let patterns = meetings.iter().map(|&meeting| self.pattern(side, meeting));
            let last = Patterns::of(patterns, meetings.len(), team)?;
            self.all[side].reach.towards(last, before, share, team)
        };
        if leg != TRUNK {
            return branch(leg, None, share);
        }
        let near = branch(0, self.fork(), 0.0)?.swap_remove(0);
        let far = branch(1, self.fork(), 0.0)?.swap_remove(0);
        let fork = Patterns::united(near, far, team)?;
        self.all[TRUNK].reach.towards(fork, None, share, team)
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
