//! Visits every tour, by a depth-first search on bitboards.
//!
//! `rules` says which moves are worth trying. `tree` applies them and the board's symmetries to the
//! first moves, which the engine's `Frontier` turns into units, and `walk` searches below a unit.
//! `list` and `trace` observe that same walk.

mod any;
mod bits;
mod list;
mod outlook;
mod plain;
mod reasons;
mod rules;
#[cfg(test)]
pub(super) mod tests;
mod trace;
mod tree;
mod walk;

use super::{Region, Tours};
use crate::engine::{Context, Expansion, Subtrees, Tally, Tree, TreeSearch, Work};
use crate::{Result, Symmetry};
pub(crate) use any::any_tour;
use bits::Bits;
pub use list::List;
pub use reasons::{DeadEnd, Pruning};
use rules::View;
pub use trace::{Step, Trace};
pub(crate) use tree::MAX_SQUARES;
use tree::{Path, Paths};
pub(crate) use walk::AnyWalk;
use walk::Observer;

/// The largest board that is searched before threads could start.
const TINY_UP_TO: u64 = 25;

/// How to search. The answer never depends on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub symmetry: Symmetry,
    /// Whether to prune dead ends, forced moves and ends of the wrong colour.
    pub prune: bool,
    /// The moves that are expanded into units, or `None` to choose them from the problem.
    pub split_depth: Option<u32>,
    /// Whether to measure the search, which slows it a little.
    pub count_work: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { symmetry: Symmetry::Full, prune: true, split_depth: None, count_work: false }
    }
}

/// The number of tours by search, or for a table the number from each square, row by row. Only one
/// start of each orbit is searched.
pub(crate) struct Search {
    tree: Paths,
    options: Options,
    is_table: bool,
}

impl Search {
    /// Plans the count, on a board of up to [`MAX_SQUARES`] squares besides its holes.
    pub(crate) fn plan(
        region: &Region,
        tours: Tours,
        is_table: bool,
        options: Options,
    ) -> Result<TreeSearch<Self>> {
        let Options { symmetry, prune, split_depth, .. } = options;
        let tree = Paths::new(region, tours, symmetry, prune)?;
        let table = if is_table { "-each-start" } else { "" };
        let name =
            format!("knight-search{table}-{symmetry}{}", if prune { "" } else { "-unpruned" });
        let search = Self { tree, options, is_table };
        TreeSearch::split(&name, search, split_depth, &Context::default())
    }

    /// Whether the whole search has at most so many nodes.
    pub(crate) fn ends_within(region: &Region, tours: Tours, nodes: usize) -> bool {
        let Ok(tree) = Paths::new(region, tours, Symmetry::Full, true) else { return false };
        let mut pending = vec![tree.root()];
        (0..=nodes).any(|_| pending.pop().map(|node| tree.expand(&node, &mut pending)).is_none())
    }

    /// Adds the tours that were found to continue `path`.
    fn add(&self, tally: &mut [u128], path: Path, found: u128) -> Result<()> {
        let columns = self.tree.board.columns() as usize;
        let found = found * u128::from(path.weight);
        self.tree.starts_like(path.start).squares().try_for_each(|start| {
            let (row, column) = self.tree.square(start);
            let entry = if self.is_table { row as usize * columns + column as usize } else { 0 };
            tally[entry].accumulate(&found)
        })
    }
}

impl Subtrees for Search {
    type Node = Option<Path>;
    type Tally = Vec<u128>;
    type Scratch = AnyWalk;
    const MAX_UNITS: usize = Paths::MAX_UNITS;
    const MAX_EXPANDED: usize = Paths::MAX_EXPANDED;

    fn root(&self) -> Option<Path> {
        self.tree.root()
    }

    fn scratch(&self) -> AnyWalk {
        AnyWalk::new(&self.tree, false)
    }

    fn expand(
        &self,
        node: &Option<Path>,
        children: &mut Vec<Option<Path>>,
        _: &mut AnyWalk,
        _: &Context,
    ) -> Result<Option<Work>> {
        Ok(self.tree.expand(node, children).work())
    }

    fn count(
        &self,
        node: &Option<Path>,
        walk: &mut AnyWalk,
        context: &Context,
    ) -> Result<Vec<u128>> {
        let (mut pending, mut tally, mut work) = (vec![*node], self.zero(), Work::default());
        // The second route walks the board after a half turn.
        let mut turned = context.is_second_route().then(|| AnyWalk::new(&self.tree, true));
        let walk = turned.as_mut().unwrap_or(walk);
        while let Some(node) = pending.pop() {
            let Some(path) = node.filter(|&path| self.tree.is_walkable(path)) else {
                if let Expansion::Branch { pruned } = self.tree.expand(&node, &mut pending) {
                    work = Work { nodes: work.nodes + 1, pruned: work.pruned + u128::from(pruned) };
                }
                continue;
            };
            let position = if context.is_second_route() {
                self.tree.turned(path.position)
            } else {
                path.position
            };
            let found = if self.options.count_work {
                walk.count(position, &mut work, context)?
            } else {
                walk.count(position, &mut (), context)?
            };
            self.add(&mut tally, path, found)?;
        }
        if self.options.count_work {
            context.record(work);
        }
        Ok(tally)
    }

    /// It ignores what pruning has learnt about the last square.
    fn count_plainly(&self, node: &Option<Path>, context: &Context) -> Result<Vec<u128>> {
        let (tree, mut tally) = (&self.tree, self.zero());
        for path in node.map_or_else(|| tree.beginnings().collect(), |path| vec![path]) {
            let from = tree.square(path.position.square);
            let free = Vec::from_iter(path.position.free.squares().map(|index| tree.square(index)));
            let is_loop = tree.tours == Tours::Closed;
            // From its start, a loop is found in both directions.
            let is_undirected = is_loop && path.second == path.start;
            let ends = match tree.tours.end() {
                Some(end) => 1 << tree.index(end),
                None if is_undirected => tree.neighbours[usize::from(path.start)],
                None if is_loop => tree.returns(path),
                None => tree.all(),
            };
            let ends = Vec::from_iter(ends.squares().map(|index| tree.square(index)));
            let found = plain::count(from, &free, &ends, context)?;
            self.add(&mut tally, path, found >> u8::from(is_undirected))?;
        }
        Ok(tally)
    }

    fn zero(&self) -> Vec<u128> {
        vec![0; if self.is_table { self.tree.board.squares() as usize } else { 1 }]
    }

    fn is_measured(&self) -> bool {
        self.options.count_work
    }

    fn is_tiny(&self) -> bool {
        self.options.prune && u64::from(self.tree.all().len()) <= TINY_UP_TO
    }
}

/// Measures a walk.
impl<B: Bits> Observer<B> for Work {
    #[inline(always)]
    fn land(&mut self, _: u8, _: u8, view: &View<B>, moves: B) {
        self.nodes += 1;
        self.pruned += u128::from((view.near ^ moves).len());
    }
}
