//! Search trees, and the one adapter that makes a [`Problem`] of any of them.

use std::ops::ControlFlow;

use super::frontier::Limits;
use super::{Context, Frontier, Plan, Probe, Problem, Runner, Sink, Tally, Work};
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

    /// The same for [`Problem::recompute`], by plain code that shares no kernel with the count.
    fn count_plainly(&self, node: &Self::Node, context: &Context) -> Result<Self::Tally>;

    /// The tally of a tree whose branches all die above the units.
    fn zero(&self) -> Self::Tally {
        Tally::zero()
    }

    /// As in [`Problem`], given the nodes of all units.
    fn shared_bytes(&self, _units: &[Self::Node]) -> u64 {
        0
    }

    /// Whether [`Subtrees::count`] [records](Context::record) its work, so that the work above the
    /// units must be added.
    fn is_measured(&self) -> bool {
        false
    }

    /// As in [`Problem`].
    fn is_tiny(&self) -> bool {
        false
    }
}

/// The leaves of a [`Tree`], found through nothing but [`Tree::expand`].
#[derive(Clone, Debug)]
pub struct Leaves<T>(pub T);

impl<T: Tree> Leaves<T> {
    /// Visits the leaves at and below `node`, first children first.
    fn visit(
        &self,
        node: &T::Node,
        context: &Context,
        mut visit: impl FnMut(Option<T::Node>) -> Result<()>,
    ) -> Result<()> {
        let (mut pending, mut steps) = (vec![node.clone()], 0_usize);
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

/// A tree, cut into units at one depth. A [`Runner`] counts, estimates, shards and saves it.
///
/// ```
/// use everyway::engine::{Expansion, Runner, Tree, TreeSearch};
///
/// /// The ways to climb stairs one or two at a time. A node is the stairs that are left.
/// struct Stairs(u32);
///
/// impl Tree for Stairs {
///     type Node = u32;
///
///     fn root(&self) -> u32 {
///         self.0
///     }
///
///     fn expand(&self, &left: &u32, children: &mut Vec<u32>) -> Expansion {
///         children.extend([1, 2].into_iter().filter_map(|step| left.checked_sub(step)));
///         if left == 0 { Expansion::Leaf } else { Expansion::Branch { pruned: 0 } }
///     }
/// }
///
/// assert_eq!(Runner::new().run(&TreeSearch::new("stairs", Stairs(20))?)?.answer, 10_946);
/// # Ok::<(), everyway::Error>(())
/// ```
pub struct TreeSearch<S: Subtrees> {
    subtrees: S,
    frontier: Frontier<S::Node>,
    plan: Plan,
}

impl<T: Tree<Node: Sync> + Sync> TreeSearch<Leaves<T>> {
    /// The count of the leaves of `tree`. Checkpoints hold `name`: change it if the tree changes.
    pub fn new(name: &str, tree: T) -> Result<Self> {
        Self::split(name, Leaves(tree), None, &Context::default())
    }

    /// Calls `visit` with each leaf, on the caller's thread and in the order of a depth-first
    /// search, until it breaks. Returns the number of calls.
    pub fn for_each(
        &self,
        runner: &Runner,
        mut visit: impl FnMut(&T::Node) -> ControlFlow<()>,
    ) -> Result<u64>
    where
        T::Node: Send,
    {
        let (mut nodes, mut calls) = (self.frontier.nodes().iter(), 0);
        let share = 1.0 / nodes.len() as f64;
        let work = |node, (): &mut (), sink: &mut Sink<Vec<T::Node>>| {
            let mut found = Vec::new();
            self.subtrees.visit(node, sink.context(), |leaf| match leaf {
                None if !found.is_empty() => sink.emit(std::mem::take(&mut found)),
                leaf => {
                    found.extend(leaf);
                    Ok(())
                }
            })?;
            sink.advance(share);
            Ok(())
        };
        let consume = |leaves: Vec<_>, _: &Context| {
            Ok(leaves.iter().inspect(|_| calls += 1).try_for_each(&mut visit))
        };
        runner.stream(|_| Ok(nodes.next()), || (), work, consume).map(|_| calls)
    }
}

impl<S: Subtrees> TreeSearch<S> {
    /// Makes a unit of each node `depth` moves down, or at the depth that [`Frontier::new`] chooses.
    /// `context` can stop the cutting.
    pub fn split(name: &str, subtrees: S, depth: Option<u32>, context: &Context) -> Result<Self> {
        let limits = Limits { units: S::MAX_UNITS, expanded: S::MAX_EXPANDED, depth: S::MAX_DEPTH };
        let scratch = &mut subtrees.scratch();
        let frontier = Frontier::grow(subtrees.root(), limits, depth, |node, children| {
            subtrees.expand(node, children, scratch, context)
        })?;
        Ok(Self { plan: frontier.plan(name, 1), subtrees, frontier })
    }

    fn guess(
        &self,
        piece: Option<u64>,
        seed: u64,
        own: &mut S::Scratch,
        run: &Context,
    ) -> Result<Probe> {
        self.frontier.probe_with(
            (piece, seed),
            own,
            run,
            |node, children, own| self.subtrees.expand(node, children, own, run),
            |node, own| Ok(self.subtrees.count(node, own, run)?.approximate()),
        )
    }
}

impl<S: Subtrees> Problem for TreeSearch<S> {
    type Tally = S::Tally;
    type Scratch = S::Scratch;

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn is_tiny(&self) -> bool {
        self.subtrees.is_tiny()
    }

    fn units(&self, piece: u64) -> u64 {
        self.frontier.units(piece)
    }

    fn shared_bytes(&self) -> u64 {
        self.subtrees.shared_bytes(self.frontier.nodes())
    }

    fn scratch(&self) -> S::Scratch {
        self.subtrees.scratch()
    }

    fn unit(&self, piece: u64, unit: u64, own: &mut S::Scratch, run: &Context) -> Result<S::Tally> {
        if self.subtrees.is_measured() {
            self.frontier.record_work_above(piece, unit, run);
        }
        let node = self.frontier.node(piece, unit);
        node.map_or_else(|| Ok(self.subtrees.zero()), |node| self.subtrees.count(node, own, run))
    }

    fn recompute(&self, piece: u64, unit: u64, run: &Context) -> Option<Result<S::Tally>> {
        let node = self.frontier.node(piece, unit);
        Some(node.map_or_else(
            || Ok(self.subtrees.zero()),
            |node| self.subtrees.count_plainly(node, run),
        ))
    }

    fn probe(&self, piece: u64, seed: u64, own: &mut S::Scratch, run: &Context) -> Result<Probe> {
        self.guess(Some(piece), seed, own, run)
    }

    fn probe_whole(&self, seed: u64, own: &mut S::Scratch, run: &Context) -> Option<Result<Probe>> {
        Some(self.guess(None, seed, own, run))
    }
}
