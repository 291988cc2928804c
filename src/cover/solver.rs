//! What the methods have in common.
//!
//! Each branches on the first uncovered primary item with at most one option left, or else on the
//! first with the fewest, and tries its options in the order of their numbers. So they all walk
//! one tree, and their listings, work counters and checkpoints are interchangeable.

use std::ops::ControlFlow;

use crate::Result;
use crate::engine::Context;

/// The nodes of a search between two polls.
pub(super) const POLL_INTERVAL: u64 = 64;

/// What a search shows as it goes.
#[derive(Clone, Copy)]
pub(super) enum Seen<'a> {
    Cover(&'a [usize]),
    /// With the [effort](Solver::effort) so far.
    Poll(u64),
}

pub(super) type Visitor<'a> = dyn FnMut(Seen) -> ControlFlow<()> + 'a;

/// One thread's partial cover.
pub(super) trait Solver: Send {
    /// The number of options in it.
    fn depth(&self) -> usize;

    /// Adds an option that clashes with none of them.
    fn take(&mut self, option: usize);

    /// Drops all but the first `kept` options.
    fn keep(&mut self, kept: usize);

    /// The number of covers that [`Solver::search`] would visit, with the same work. Now and then it tells `go_on`
    /// its [`Solver::effort`], and stops if that says no.
    fn count(&mut self, context: &Context, go_on: &mut dyn FnMut(u64) -> bool) -> Result<u64> {
        self.count_by_search(context, go_on)
    }

    /// The plain way to do that.
    fn count_by_search(
        &mut self,
        context: &Context,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<u64> {
        let mut covers = 0;
        self.search(context, &mut |seen| match seen {
            Seen::Poll(effort) if !go_on(effort) => ControlFlow::Break(()),
            seen => {
                covers += u64::from(matches!(seen, Seen::Cover(_)));
                ControlFlow::Continue(())
            }
        })?;
        Ok(covers)
    }

    /// Appends the options that the branching item has left, and returns how many it has lost.
    /// `None` if the cover is complete.
    fn branch(&mut self, options: &mut Vec<u32>) -> Option<u64>;

    /// Visits all completions, records the work, and leaves the partial cover as it was.
    fn search(&mut self, context: &Context, visitor: &mut Visitor<'_>) -> Result<()>;

    /// About the nanoseconds that all its moves have taken, by counting their steps.
    fn effort(&self) -> u64;

    /// The options that are taken and those that are left, if the first do not imply the second.
    fn remainder(&self) -> Option<[Vec<usize>; 2]> {
        None
    }
}
