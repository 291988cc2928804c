//! The one adapter that makes a [`Problem`] of any search tree.

use std::ops::ControlFlow;

use super::frontier::Limits;
use super::{Context, Frontier, Leaves, Plan, Probe, Problem, Runner, Sink, Subtrees, Tally, Tree};
use crate::Result;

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
        let mut nodes = self.frontier.nodes().iter();
        let mut calls = 0;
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

    pub(super) fn tree_and_frontier(&self) -> (&S, &Frontier<S::Node>) {
        (&self.subtrees, &self.frontier)
    }

    /// The tree that it has cut.
    pub(crate) fn into_tree(self) -> S {
        self.subtrees
    }

    fn guess(
        &self,
        piece: Option<u64>,
        seed: u64,
        own: &mut S::Scratch,
        run: &Context,
    ) -> Result<Probe> {
        let expand =
            |node: &_, next: &mut _, own: &mut _| self.subtrees.expand(node, next, own, run);
        let count = |node: &_, own: &mut _| Ok(self.subtrees.count(node, own, run)?.approximate());
        self.frontier.probe_with(piece, seed, own, run, expand, count)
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

    fn is_plain_sum(&self) -> bool {
        S::Tally::IS_DECIMAL
    }
}
