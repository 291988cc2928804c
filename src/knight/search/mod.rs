//! Visits every tour, by a depth-first search on bitboards.
//!
//! `rules` says which moves are worth trying. `tree` applies them and the board's symmetries to the
//! first moves, which the engine's frontier turns into units, and `walk` searches below a unit.
//! `list` and `trace` observe that same walk.

mod bits;
mod list;
mod outlook;
mod plain;
mod rules;
#[cfg(test)]
mod tests;
mod trace;
mod tree;
mod walk;

use super::{Board, Tours};
use crate::engine::{Context, Expansion, Frontier, Plan, Probe, Problem, Tally, Tree, Work};
use crate::{Error, Result, Symmetry};
use bits::Bits;
pub use list::List;
use rules::View;
pub use trace::{DeadEnd, Step, Trace};
pub(crate) use tree::MAX_SQUARES;
use tree::{Path, Paths};
use walk::{AnyWalk, Observer};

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

/// The number of tours, by search.
#[derive(Debug)]
pub(crate) struct Search {
    tree: Paths,
    frontier: Frontier<Option<Path>>,
    options: Options,
}

/// Numbers of tours, each with the set of starts that have so many.
type Counts = Vec<(u128, u128)>;

impl Search {
    /// Plans the count, on a board of up to [`MAX_SQUARES`] squares.
    pub(crate) fn new(board: Board, tours: Tours, options: Options) -> Result<Self> {
        let tree = Paths::new(board, tours, options.symmetry, options.prune)?;
        let frontier = Frontier::new(&tree, options.split_depth)?;
        Ok(Self { tree, frontier, options })
    }

    fn plan_called(&self, name: &str) -> Plan {
        let pruning = if self.options.prune { "" } else { "-unpruned" };
        self.frontier.plan(&format!("{name}-{}{pruning}", self.options.symmetry), 1)
    }

    /// The tours at and below `node`.
    fn count(&self, node: &Option<Path>, walk: &mut AnyWalk, context: &Context) -> Result<Counts> {
        let (mut pending, mut counts, mut work) = (vec![*node], Vec::new(), Work::default());
        while let Some(node) = pending.pop() {
            // The walk knows neither the empty board nor symmetries, which end with the first move.
            let Some(path) = node.filter(|path| path.symmetries == 0 || !path.position.free.any())
            else {
                if let Expansion::Branch { pruned } = self.tree.expand(&node, &mut pending) {
                    work = Work { nodes: work.nodes + 1, pruned: work.pruned + u128::from(pruned) };
                }
                continue;
            };
            let found = if self.options.count_work {
                walk.count(path.position, &mut work, context)?
            } else {
                walk.count(path.position, &mut (), context)?
            };
            counts.push((found * u128::from(path.weight), self.tree.starts_like(path.start)));
        }
        if self.options.count_work {
            context.record(work);
        }
        Ok(counts)
    }

    fn count_unit(
        &self,
        (piece, unit): (u64, u64),
        walk: &mut AnyWalk,
        context: &Context,
    ) -> Result<Counts> {
        if self.options.count_work {
            self.frontier.record_work_above(piece, unit, context);
        }
        let node = self.frontier.node(piece, unit);
        node.map_or(Ok(Vec::new()), |node| self.count(node, walk, context))
    }

    /// The same by the plain twin, which ignores what pruning has learnt about the last square.
    fn count_plainly(&self, piece: u64, unit: u64, context: &Context) -> Result<Counts> {
        let tree = &self.tree;
        let paths = match self.frontier.node(piece, unit) {
            None => Vec::new(),
            Some(None) => tree.beginnings().collect(),
            Some(Some(path)) => vec![*path],
        };
        let count = |Path { position, start, weight, .. }| {
            let from = tree.square(position.square);
            let free: Vec<_> = position.free.squares().map(|index| tree.square(index)).collect();
            let anywhere = [&free[..], &[from]].concat();
            let ends = if tree.tours == Tours::Closed { &[(2, 1)] } else { &anywhere[..] };
            let found = plain::count(from, &free, ends, context)?;
            Ok((found * u128::from(weight), tree.starts_like(start)))
        };
        paths.into_iter().map(count).collect()
    }
}

/// The sum over all starts.
fn total(counts: Counts) -> Result<u128> {
    let mut total = 0;
    for (count, starts) in counts {
        total.accumulate(&count.checked_mul(starts.len().into()).ok_or(Error::Overflow)?)?;
    }
    Ok(total)
}

impl Problem for Search {
    type Tally = u128;
    type Scratch = AnyWalk;

    fn plan(&self) -> Plan {
        self.plan_called("knight-search")
    }

    fn is_tiny(&self) -> bool {
        self.options.prune && self.tree.board.squares() <= TINY_UP_TO
    }

    fn units(&self, piece: u64) -> u64 {
        self.frontier.units(piece)
    }

    fn scratch(&self) -> AnyWalk {
        AnyWalk::new(&self.tree)
    }

    fn unit(&self, piece: u64, unit: u64, walk: &mut AnyWalk, context: &Context) -> Result<u128> {
        total(self.count_unit((piece, unit), walk, context)?)
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<u128>> {
        Some(self.count_plainly(piece, unit, context).and_then(total))
    }

    fn probe(&self, piece: u64, seed: u64, walk: &mut AnyWalk, context: &Context) -> Result<Probe> {
        self.frontier.probe(&self.tree, piece, seed, context, |node| {
            Ok(total(self.count(node, walk, context)?)? as f64)
        })
    }
}

/// The number of open tours from each square, row by row.
#[derive(Debug)]
pub(crate) struct EachStart(Search);

impl EachStart {
    /// Plans the counts. Only one start of each orbit is searched.
    pub(crate) fn new(board: Board, options: Options) -> Result<Self> {
        Search::new(board, Tours::Open, options).map(Self)
    }

    fn by_start(&self, counts: Counts) -> Result<Vec<u128>> {
        let mut tally = vec![0; self.0.tree.board.squares() as usize];
        for (count, starts) in counts {
            starts.squares().try_for_each(|start| tally[usize::from(start)].accumulate(&count))?;
        }
        Ok(tally)
    }
}

impl Problem for EachStart {
    type Tally = Vec<u128>;
    type Scratch = AnyWalk;

    fn plan(&self) -> Plan {
        self.0.plan_called("knight-search-each-start")
    }

    fn is_tiny(&self) -> bool {
        self.0.is_tiny()
    }

    fn units(&self, piece: u64) -> u64 {
        self.0.units(piece)
    }

    fn scratch(&self) -> AnyWalk {
        self.0.scratch()
    }

    fn unit(
        &self,
        piece: u64,
        unit: u64,
        walk: &mut AnyWalk,
        context: &Context,
    ) -> Result<Vec<u128>> {
        self.by_start(self.0.count_unit((piece, unit), walk, context)?)
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<Vec<u128>>> {
        Some(self.0.count_plainly(piece, unit, context).and_then(|counts| self.by_start(counts)))
    }

    fn probe(&self, piece: u64, seed: u64, walk: &mut AnyWalk, context: &Context) -> Result<Probe> {
        self.0.probe(piece, seed, walk, context)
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
