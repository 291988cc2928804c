//! Counts covers without visiting them, by merging equal subproblems.
//!
//! The options are decided in one order. All that the rest of them can see of those decisions is a
//! *state*: how often each open item is covered, and in which colour. Equal states merge and add their
//! ways, as in Knuth's Algorithm Z and in Nishino and others' DXZ, but a layer at a time, so that only two
//! layers are held.
//!
//! A piece is some of the states of an early layer, the *cut*.
//!
//! | file | does |
//! |---|---|
//! | [`order`], [`schedule`] | choose the order |
//! | [`program`] | packs a state into words |
//! | [`layer`] | takes all states through a step |
//! | [`problem`] | gives the pieces to the engine |
//! | [`plain`] | computes a piece with neither of those |

mod layer;
mod order;
mod plain;
mod problem;
mod program;
mod schedule;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::Matrix;
use crate::engine::{Context, Problem, Random, Team, Work};
use crate::{BigUint, Error, Result};
use layer::Layer;
use program::Program;
use schedule::Schedule;

/// The most pieces whose ways are kept apart in one sweep.
const COUNTERS: usize = 8;

/// The last step at which the cut may lie.
const LATEST_CUT: usize = 200;

/// A layer of this many bytes is never halved for the sake of later ones.
const SMALL_LAYER: u64 = 1 << 12;

pub(crate) struct Memo {
    matrix: Arc<Matrix>,
    schedule: Schedule,
    /// Whether an item that must be covered has no option.
    is_impossible: bool,
    pieces: u64,
    /// The memory of the matrix, and of what the caller holds beside it.
    input_bytes: u64,
}

impl Memo {
    pub fn new(matrix: Arc<Matrix>, input_bytes: u64, context: &Context) -> Result<Self> {
        let _memory = context.hold(input_bytes + Schedule::choosing_bytes(&matrix))?;
        let schedule = Schedule::new(&matrix, context)?;
        let is_impossible = (0..)
            .zip(&schedule.spans)
            .any(|(item, span)| span.is_none() && matrix.bounds(item)[0] > 0);
        // Where the boundary is narrow, every piece soon meets every state, and so more would only repeat the work.
        let pieces = if schedule.coarse_bound() < 44 { COUNTERS as u64 } else { 256 };
        Ok(Self { matrix, schedule, is_impossible, pieces, input_bytes })
    }

    /// No more states than this are made in all.
    pub fn most_states(&self) -> f64 {
        (self.schedule.coarse_bound() as f64 + 1.0).exp2()
    }

    /// Whether the whole count ends within so much work, which is in words of states and tests of options.
    pub fn ends_within(&self, mut work: usize, team: &Team) -> Result<bool> {
        let _memory = team.reserve(self.shared_bytes() as usize)?;
        let program = Program::new(&self.matrix, &self.schedule, false, &team.context())?;
        let mut layer = Layer::first(program.words, &team.context())?;
        for step in &program.steps {
            let Some(left) = work.checked_sub(layer.len() * (program.words + step.options() / 4))
            else {
                return Ok(false);
            };
            (layer, work) = (layer.next(step, 0.0, team)?, left);
        }
        Ok(true)
    }

    /// Whether the cut lies before this step, if there are so many states and it lay before no other.
    fn is_cut_at(&self, step: usize, states: usize) -> bool {
        states as u64 >= 8 * self.pieces || step == LATEST_CUT.min(self.schedule.steps.len())
    }

    /// The piece of a state of the cut, from how often each of its open items is covered.
    fn piece_of(&self, covered: impl Iterator<Item = (u32, u64)>) -> u64 {
        let primary = covered
            .filter(|&(item, times)| (item as usize) < self.matrix.primary_items() && times > 0);
        primary
            .fold(0, |sum, (item, times)| sum ^ Random::new(u64::from(item) << 32 | times).word())
            % self.pieces
    }

    /// The totals of the counters of `first`. A layer that is too large for the memory goes on in halves,
    /// one after the other, which no longer merge.
    fn sweep(
        &self,
        program: &Program,
        first: Layer,
        share: f64,
        team: &Team,
        totals: &mut [BigUint],
    ) -> Result<()> {
        let spare = team.free_bytes() / 8;
        let context = team.context();
        let weight = |width: &f64| width.min(24.0).exp2();
        let mut pending =
            vec![(first, share / self.schedule.widths.iter().map(weight).sum::<f64>())];
        while let Some((mut layer, mut share)) = pending.pop() {
            while let Some(step) = program.steps.get(layer.step).filter(|_| layer.len() > 0) {
                let room = (team.free_bytes().saturating_sub(spare) / 2).max(SMALL_LAYER);
                match layer.next(step, share * weight(&self.schedule.widths[layer.step]), team) {
                    Ok(next) if next.bytes() <= room || layer.len() == 1 => {
                        team.record(Work::new(next.len() as u128, 0));
                        layer = next;
                    }
                    Err(error) if layer.len() == 1 || !matches!(error, Error::Memory { .. }) => {
                        return Err(error);
                    }
                    next => {
                        drop(next);
                        share /= 2.0;
                        pending.push((layer.halve(&context)?, share));
                    }
                }
            }
            layer.add_to(totals);
        }
        Ok(())
    }
}
