//! Search trees.

use super::{Context, Tally, Work};
use crate::Result;

/// The nodes that the default search expands between two polls, and hands on at once in a listing.
const NODES_PER_POLL: usize = 1 << 10;

/// A search tree. Its shape must depend on the problem alone.
pub trait Tree {
    /// A partial solution, with all that is needed to search on from it.
    type Node: Clone;

    /// The most nodes that a frontier may hold. Lower it for nodes of more than about 64 bytes.
    const MAX_UNITS: usize = 1 << 21;

    /// The most nodes that may lie above a frontier. Building cannot be cancelled, so lower it if
    /// [`Tree::expand`] takes more than about 50 ns.
    const MAX_EXPANDED: usize = 1 << 23;

    /// The empty partial solution.
    fn root(&self) -> Self::Node;

    /// Appends the children of `node` to `children`, always in the same order.
    fn expand(&self, node: &Self::Node, children: &mut Vec<Self::Node>) -> Expansion;
}

/// What [`Tree::expand`] found at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expansion {
    /// The node is complete, and nothing was appended. It becomes a unit however shallow it is.
    Leaf,
    /// The node's children were appended. A dead end has none.
    Branch {
        /// The moves that were ruled out.
        pruned: u64,
    },
}

impl Expansion {
    /// What [`Subtrees::expand`] says of such a node.
    pub fn work(self) -> Option<Work> {
        let Self::Branch { pruned } = self else { return None };
        Some(Work::new(1, pruned.into()))
    }
}

/// A tree with a count of its own below a node: a faster one, or one that adds other tallies.
pub trait Subtrees: Sync {
    /// As in [`Tree`].
    type Node: Clone + Sync;
    /// What a subtree yields.
    type Tally: Tally;
    /// One thread's buffers.
    type Scratch: Send;

    /// As in [`Tree`].
    const MAX_UNITS: usize = 1 << 21;
    /// As in [`Tree`].
    const MAX_EXPANDED: usize = 1 << 23;
    /// The deepest level at which the tree is cut.
    const MAX_DEPTH: u32 = u32::MAX;

    /// The empty partial solution.
    fn root(&self) -> Self::Node;

    /// Makes one thread's scratch value.
    fn scratch(&self) -> Self::Scratch;

    /// Appends the children of `node`, always in the same order, and returns the work between it
    /// and them. `None` if it is a leaf.
    fn expand(
        &self,
        node: &Self::Node,
        children: &mut Vec<Self::Node>,
        scratch: &mut Self::Scratch,
        context: &Context,
    ) -> Result<Option<Work>>;

    /// The tally at and below `node`. A long count polls.
    fn count(
        &self,
        node: &Self::Node,
        scratch: &mut Self::Scratch,
        context: &Context,
    ) -> Result<Self::Tally>;

    /// The same for [`Problem::recompute`](super::Problem::recompute), by plain code that shares no kernel with the count.
    fn count_plainly(&self, node: &Self::Node, context: &Context) -> Result<Self::Tally>;

    /// The tally of a tree whose branches all die above the units.
    fn zero(&self) -> Self::Tally {
        Tally::zero()
    }

    /// As in [`Problem`](super::Problem), given the nodes of all units.
    fn shared_bytes(&self, _units: &[Self::Node]) -> u64 {
        0
    }

    /// Whether [`Subtrees::count`] [records](Context::record) its work, so that the work above the
    /// units must be added.
    fn is_measured(&self) -> bool {
        false
    }

    /// As in [`Problem`](super::Problem).
    fn is_tiny(&self) -> bool {
        false
    }
}

/// The leaves of a [`Tree`], found through nothing but [`Tree::expand`].
#[derive(Clone, Debug)]
pub struct Leaves<T>(pub T);

impl<T: Tree> Leaves<T> {
    /// Visits the leaves at and below `node`, first children first.
    pub(super) fn visit(
        &self,
        node: &T::Node,
        context: &Context,
        mut visit: impl FnMut(Option<T::Node>) -> Result<()>,
    ) -> Result<()> {
        let mut pending = vec![node.clone()];
        let mut steps = 0_usize;
        while let Some(node) = pending.pop() {
            let before = pending.len();
            match self.0.expand(&node, &mut pending) {
                Expansion::Leaf => visit(Some(node))?,
                Expansion::Branch { .. } => pending[before..].reverse(),
            }
            steps = (steps + 1) % NODES_PER_POLL;
            if steps == 0 {
                context.poll().and_then(|()| visit(None))?;
            }
        }
        visit(None)
    }
}

impl<T: Tree<Node: Sync> + Sync> Subtrees for Leaves<T> {
    type Node = T::Node;
    type Tally = u128;
    type Scratch = ();
    const MAX_UNITS: usize = T::MAX_UNITS;
    const MAX_EXPANDED: usize = T::MAX_EXPANDED;

    fn root(&self) -> T::Node {
        self.0.root()
    }

    fn scratch(&self) {}

    fn expand(
        &self,
        node: &T::Node,
        children: &mut Vec<T::Node>,
        (): &mut (),
        _: &Context,
    ) -> Result<Option<Work>> {
        Ok(self.0.expand(node, children).work())
    }

    fn count(&self, node: &T::Node, (): &mut (), context: &Context) -> Result<u128> {
        self.count_plainly(node, context)
    }

    fn count_plainly(&self, node: &T::Node, context: &Context) -> Result<u128> {
        let mut leaves = 0;
        self.visit(node, context, |leaf| leaves.accumulate(&leaf.is_some().into()))?;
        Ok(leaves)
    }
}
