//! The number of covers, as a tree for the engine.

use super::plain;
use super::solvers::Solvers;
use super::tree::{Cursor, DEEPEST_SPLIT};
use crate::Result;
use crate::engine::{Context, Runner, Subtrees, TreeSearch, Work};

/// Cuts a count into units. The cut is the same for every method.
pub(super) fn plan<'a>(
    solvers: Solvers<'a>,
    split_depth: Option<u32>,
    runner: &Runner,
) -> Result<TreeSearch<Solvers<'a>>> {
    solvers.require_room(runner)?;
    TreeSearch::split("cover", solvers, split_depth, &runner.context()?)
}

impl Solvers<'_> {
    /// The thread's cursor, which is made only if there is room for it.
    fn own<'c>(&self, own: &'c mut Option<Cursor>, context: &Context) -> Result<&'c mut Cursor> {
        if own.is_none() {
            context.reserve(self.cursor_bytes())?;
        }
        Ok(own.get_or_insert_with(|| self.cursor()))
    }
}

impl Subtrees for Solvers<'_> {
    type Node = Vec<u32>;
    type Tally = u128;
    type Scratch = Option<Cursor>;
    const MAX_UNITS: usize = 1 << 19;
    const MAX_EXPANDED: usize = 1 << 19;
    const MAX_DEPTH: u32 = DEEPEST_SPLIT as u32;

    fn root(&self) -> Vec<u32> {
        Vec::new()
    }

    fn scratch(&self) -> Option<Cursor> {
        None
    }

    fn expand(
        &self,
        node: &Vec<u32>,
        children: &mut Vec<Vec<u32>>,
        own: &mut Option<Cursor>,
        context: &Context,
    ) -> Result<Option<Work>> {
        self.own(own, context)?.expand(node, children, context)
    }

    fn count(&self, node: &Vec<u32>, own: &mut Option<Cursor>, context: &Context) -> Result<u128> {
        // The search with multiplicities turns round by itself.
        if !context.is_second_route() || self.matrix().has_multiplicities() {
            return self.own(own, context)?.count(node, context);
        }
        if own.is_none() {
            // The reversed tables are shared, but only a thread can reserve memory.
            context.reserve(self.common_bytes())?;
        }
        let node =
            Vec::from_iter(node.iter().map(|option| self.matrix().options() as u32 - 1 - option));
        self.reversed().own(own, context)?.count(&node, context)
    }

    fn count_plainly(&self, node: &Vec<u32>, context: &Context) -> Result<u128> {
        if self.matrix().has_multiplicities()
            && let Some(remainder) = self.cursor().remainder(node, context)?
        {
            return plain::count_subsets(self.matrix(), remainder, context);
        }
        plain::count(self.matrix(), node, context)
    }

    fn is_measured(&self) -> bool {
        true
    }

    fn shared_bytes(&self, units: &[Vec<u32>]) -> u64 {
        // The allocator adds about as much to each node's choices as its handle takes.
        let choices: usize = units.iter().map(|node| size_of_val(&node[..])).sum();
        self.common_bytes() + (2 * size_of_val(units) + choices) as u64
    }
}
