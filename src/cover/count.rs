//! The number of covers, as a tree for the engine.

use std::ops::ControlFlow;

use super::plain;
use super::solver::Seen;
use super::solvers::Solvers;
use super::tree::{Cursor, DEEPEST_SPLIT, node_bytes};
use crate::Result;
use crate::engine::{Context, Reserved, Runner, Subtrees, TreeSearch, Work};

/// Cuts a count into units. The cut is the same for every method.
pub(super) fn plan<'a>(
    solvers: Solvers<'a>,
    split_depth: Option<u32>,
    runner: &Runner,
) -> Result<TreeSearch<Solvers<'a>>> {
    solvers.require_room(runner)?;
    let context = runner.context()?;
    context.reserve(solvers.common_bytes())?;
    TreeSearch::split("cover", solvers, split_depth, &context)
}

/// What one thread holds.
#[derive(Default)]
pub(crate) struct Scratch {
    cursor: Option<Cursor>,
    /// For the nodes that it has made, to cut the tree or to probe it.
    nodes: Option<Reserved>,
}

impl Solvers<'_> {
    /// The cover of a node that has one and no more choices.
    pub(super) fn cover(
        &self,
        leaf: &[u32],
        scratch: &mut Scratch,
        context: &Context,
    ) -> Result<Vec<usize>> {
        let mut options = Vec::new();
        self.own(&mut scratch.cursor, context)?.search(leaf, context, &mut |seen| {
            if let Seen::Cover(cover) = seen {
                cover.clone_into(&mut options);
            }
            ControlFlow::Continue(())
        })?;
        options.sort_unstable();
        Ok(options)
    }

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
    type Scratch = Scratch;
    const MAX_UNITS: usize = 1 << 19;
    const MAX_EXPANDED: usize = 1 << 19;
    const MAX_DEPTH: u32 = DEEPEST_SPLIT as u32;

    fn root(&self) -> Vec<u32> {
        Vec::new()
    }

    fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    fn expand(
        &self,
        node: &Vec<u32>,
        children: &mut Vec<Vec<u32>>,
        Scratch { cursor, nodes }: &mut Scratch,
        context: &Context,
    ) -> Result<Option<Work>> {
        // The level above is held too. A probe also keeps eight nodes of each level, half as long on average.
        let depth = node.len() + 1;
        let make_room = |level: usize| {
            context.hold_at_least(nodes, (2 * level + 4 * depth) * node_bytes(depth))
        };
        let cursor = self.own(cursor, context)?;
        let (before, nodes) = (cursor.effort(), children.len());
        let work = cursor.expand(node, children, make_room, context)?;
        (self.hear)(cursor.effort() - before + 50 * (children.len() - nodes) as u64).map(|()| work)
    }

    fn count(&self, node: &Vec<u32>, scratch: &mut Scratch, context: &Context) -> Result<u128> {
        let own = &mut scratch.cursor;
        // The search with multiplicities turns round by itself.
        if !context.is_second_route() || self.matrix().has_multiplicities() {
            return self.own(own, context)?.count(node, context, self.hear);
        }
        if own.is_none() {
            // The reversed tables are shared, but only a thread can reserve memory.
            context.reserve(self.common_bytes())?;
        }
        let node =
            Vec::from_iter(node.iter().map(|option| self.matrix().options() as u32 - 1 - option));
        self.reversed().own(own, context)?.count(&node, context, self.hear)
    }

    fn count_plainly(&self, node: &Vec<u32>, context: &Context) -> Result<u128> {
        if self.matrix().has_multiplicities() {
            let _cursor = context.hold(self.cursor_bytes())?;
            if let Some(remainder) = self.cursor().remainder(node, context)? {
                return plain::count_subsets(self.matrix(), remainder, context);
            }
        }
        plain::count(self.matrix(), node, context)
    }

    fn is_measured(&self) -> bool {
        true
    }

    fn shared_bytes(&self, units: &[Vec<u32>]) -> u64 {
        self.common_bytes() + units.iter().map(|node| node_bytes(node.len()) as u64).sum::<u64>()
    }
}
