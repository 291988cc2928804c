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

/// Is shown each cover, and `None` at each poll.
pub(super) type Visitor<'a> = dyn FnMut(Option<&[usize]>) -> ControlFlow<()> + 'a;

/// One thread's partial cover.
pub(super) trait Solver: Send {
    /// The number of options in it.
    fn depth(&self) -> usize;

    /// Adds an option that clashes with none of them.
    fn take(&mut self, option: usize);

    /// Drops all but the first `kept` options.
    fn keep(&mut self, kept: usize);

    /// Appends the options that the branching item has left, and returns how many it has lost.
    /// `None` if the cover is complete.
    fn branch(&mut self, options: &mut Vec<u32>) -> Option<u64>;

    /// Visits all completions, records the work, and leaves the partial cover as it was.
    fn search(&mut self, context: &Context, visitor: &mut Visitor<'_>) -> Result<()>;

    /// The options that are taken and those that are left, if the first do not imply the second.
    fn remainder(&self) -> Option<[Vec<usize>; 2]> {
        None
    }
}
