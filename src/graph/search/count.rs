//! The count by search, and guesses at its size.

use super::bits::{Bits, with_bits};
use super::plain;
use super::rules::View;
use super::tree::{Path, PathTree, Position};
use super::walk::{Observer, Walk};
use crate::engine::{Context, Expansion, Random, Subtrees, Tally, Tree, TreeSearch, Work};
use crate::graph::{Paths, Vertex};
use crate::{Result, Symmetry};

/// The most edges of a graph that is searched before threads could start.
const TINY_UP_TO: usize = 48;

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

/// The number of directed solutions by search, or for a table the number from each square of the graph's board, row by
/// row. Only one start of each orbit is searched.
pub(crate) struct Search<B> {
    pub(super) tree: PathTree<B>,
    pub(super) options: Options,
    pub(super) is_table: bool,
}

/// About the nodes of the search, and the same on every machine.
pub(crate) fn size(paths: &Paths) -> Result<f64> {
    /// The nodes of each depth that are followed.
    const POPULATION: usize = 1 << 9;
    with_bits!(paths.graph.vertices(), B => {
        let tree = PathTree::<B>::new(paths, Symmetry::Full, true)?;
        let (mut level, mut weight, mut nodes) = (vec![tree.root()], 1.0, 0.0);
        let degree = tree.neighbours.iter().map(|set| set.len() as usize).max().unwrap_or(0);
        let (mut random, population) = (Random::new(0), POPULATION / (B::SIZE * degree.max(8)).div_ceil(1 << 12));
        let population = population.max(8);
        while !level.is_empty() && nodes < 1e30 {
            nodes += weight * level.len() as f64;
            let mut children = Vec::new();
            for node in &level {
                tree.expand(node, &mut children);
            }
            random.shuffle(&mut children);
            weight *= (children.len() as f64 / population as f64).max(1.0);
            children.truncate(population);
            level = children;
        }
        Ok(nodes)
    })
}

/// Whether the whole search has at most so many nodes.
pub(crate) fn ends_within(paths: &Paths, nodes: usize) -> bool {
    with_bits!(paths.graph.vertices(), B => PathTree::<B>::new(paths, Symmetry::Full, true).is_ok_and(|tree| {
        let mut pending = vec![tree.root()];
        (0..=nodes).any(|_| pending.pop().map(|node| tree.expand(&node, &mut pending)).is_none())
    }))
}

impl<B: Bits> Search<B> {
    /// Plans the count. The name of its plan begins with that of the `puzzle`.
    pub fn plan(
        puzzle: &str,
        paths: &Paths,
        is_table: bool,
        options: Options,
    ) -> Result<TreeSearch<Self>> {
        let Options { symmetry, prune, split_depth, .. } = options;
        let tree = PathTree::new(paths, symmetry, prune)?;
        let table = if is_table { "-each-start" } else { "" };
        let name =
            format!("{puzzle}-search{table}-{symmetry}{}", if prune { "" } else { "-unpruned" });
        let search = Self { tree, options, is_table };
        TreeSearch::split(&name, search, split_depth, &Context::default())
    }

    /// Adds the solutions that were found to continue `path`.
    fn add(&self, tally: &mut [u128], path: &Path<B>, found: u128) -> Result<()> {
        let graph = &self.tree.paths.graph;
        let table = graph.board().zip(graph.squares()).filter(|_| self.is_table);
        let found = found * u128::from(path.weight);
        self.tree.starts_like(path.start).members().try_for_each(|start| {
            let entry = table.map_or(0, |(board, squares)| {
                squares[start].0 as usize * board.columns as usize + squares[start].1 as usize
            });
            tally[entry].accumulate(&found)
        })
    }

    /// A set with the vertices numbered from the other end, as the second route has them.
    fn turned(&self, set: B) -> B {
        B::of(set.members().map(|vertex| self.tree.neighbours.len() - 1 - vertex))
    }
}

impl<B: Bits> Subtrees for Search<B> {
    type Node = Option<Path<B>>;
    type Tally = Vec<u128>;
    /// For each route.
    type Scratch = [Option<Walk<B>>; 2];
    const MAX_UNITS: usize = PathTree::<B>::MAX_UNITS;
    const MAX_EXPANDED: usize = PathTree::<B>::MAX_EXPANDED;

    fn root(&self) -> Self::Node {
        self.tree.root()
    }

    fn scratch(&self) -> Self::Scratch {
        [None, None]
    }

    fn expand(
        &self,
        node: &Self::Node,
        children: &mut Vec<Self::Node>,
        _: &mut Self::Scratch,
        _: &Context,
    ) -> Result<Option<Work>> {
        Ok(self.tree.expand(node, children).work())
    }

    fn count(
        &self,
        node: &Self::Node,
        walks: &mut Self::Scratch,
        context: &Context,
    ) -> Result<Vec<u128>> {
        let (mut pending, mut tally, mut work) = (vec![*node], self.zero(), Work::default());
        let (tree, is_second) = (&self.tree, context.is_second_route());
        let walk = walks[usize::from(is_second)].get_or_insert_with(|| {
            let turned = || tree.neighbours.iter().rev().map(|&set| self.turned(set)).collect();
            Walk::new(if is_second { turned() } else { tree.neighbours.clone() }, tree.prunes)
        });
        while let Some(node) = pending.pop() {
            let Some(path) = node.filter(|path| tree.is_walkable(path)) else {
                let known = pending.len();
                if let Expansion::Branch { pruned } = tree.expand(&node, &mut pending) {
                    work.pruned += u128::from(pruned);
                } else if let Some(path) = &node {
                    self.add(&mut tally, path, 1)?;
                }
                work.nodes += 1;
                if is_second {
                    pending[known..].reverse();
                }
                if work.nodes % 256 == 0 {
                    context.poll()?;
                }
                continue;
            };
            let mut position = path.position;
            if is_second {
                let [free, ends] = [position.free, position.ends].map(|set| self.turned(set));
                position = Position {
                    vertex: tree.neighbours.len() as u16 - 1 - position.vertex,
                    free,
                    ends,
                };
            }
            let found = if self.options.count_work {
                walk.count(position, &mut work, context)?
            } else {
                walk.count(position, &mut (), context)?
            };
            self.add(&mut tally, &path, found)?;
        }
        if self.options.count_work {
            context.record(work);
        }
        Ok(tally)
    }

    /// It ignores what pruning has learnt about the last vertex.
    fn count_plainly(&self, node: &Self::Node, context: &Context) -> Result<Vec<u128>> {
        let (tree, mut tally) = (&self.tree, self.zero());
        let Paths { graph, is_closed, is_simple, end, .. } = &tree.paths;
        let listed = |set: B| Vec::from_iter(set.members().map(|vertex| vertex as Vertex));
        for path in node.map_or_else(|| tree.beginnings().collect(), |path| vec![path]) {
            let (from, free) = (path.position.vertex.into(), listed(path.position.free));
            // From its start, a cycle is found in both directions.
            let is_undirected = *is_closed && path.length == 0;
            let ends = listed(match *end {
                Some(end) => B::only(end as usize),
                None if is_undirected => tree.near(path.start),
                None if *is_closed => tree.returns(&path),
                None => tree.all,
            });
            let found = match tree.edges_left(&path) {
                most if *is_simple && !free.is_empty() => {
                    let count =
                        |most| plain::count_simple(graph, from, &free, (&ends, most), context);
                    // One edge is no cycle.
                    count(most)? - count(most.min(is_undirected.into()))?
                }
                _ => plain::count(graph, from, &free, &ends, context)?,
            };
            self.add(&mut tally, &path, found >> u8::from(is_undirected))?;
        }
        Ok(tally)
    }

    fn zero(&self) -> Vec<u128> {
        let board = self.tree.paths.graph.board().filter(|_| self.is_table);
        vec![0; board.map_or(1, |board| board.rows as usize * board.columns as usize)]
    }

    fn is_measured(&self) -> bool {
        self.options.count_work
    }

    fn is_tiny(&self) -> bool {
        let Paths { graph, is_simple, .. } = &self.tree.paths;
        // That is the knight on 5x5. Denser graphs have far more paths.
        let most = (2 * graph.vertices()).min(TINY_UP_TO);
        self.options.prune
            && !is_simple
            && graph.vertices() <= 25
            && graph.edges().nth(most).is_none()
    }
}

/// Measures a walk.
impl<B: Bits> Observer<B> for Work {
    #[inline(always)]
    fn land(&mut self, _: usize, _: usize, view: &View<B>, moves: B) {
        self.nodes += 1;
        self.pruned += u128::from((view.near ^ moves).len());
    }
}
