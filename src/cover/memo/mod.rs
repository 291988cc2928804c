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
//! | [`sieve`] | finds the options that fit a state |
//! | [`layer`], [`sweep`] | take all states through a step, and through all |
//! | [`trial`] | does that in a race |
//! | [`swept`], [`table`] | go back through the layers |
//! | [`walkers`], [`completions`] | do that for a sample, and for the covers of each option |
//! | [`digits`] | adds and multiplies ways |
//! | [`problem`] | gives the pieces to the engine |
//! | [`plain`] | computes a piece with none of those |

mod completions;
mod digits;
mod layer;
mod order;
mod plain;
mod problem;
mod program;
mod schedule;
mod sieve;
mod sweep;
mod swept;
mod table;
#[cfg(test)]
mod tests;
mod trial;
mod walkers;

use std::sync::Arc;

use super::Matrix;
use crate::Result;
use crate::engine::{Context, Random};
use schedule::Schedule;
pub(super) use swept::Swept;
pub(super) use trial::Trial;

/// The most pieces whose ways are kept apart in one sweep.
const COUNTERS: usize = 8;

/// The last step at which the cut may lie.
const LATEST_CUT: usize = 200;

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
}
