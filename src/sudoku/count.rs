//! Counting the solutions of one sparse puzzle, on the engine.

use super::{Grid, Method, Solver};
use crate::engine::{Context, Expansion, Frontier, Outcome, Plan, Probe, Problem, Runner, Tree};
use crate::{Isa, Result};

/// The number of solutions of a puzzle, with a choice of how to count them.
#[derive(Clone, Debug)]
#[must_use]
pub struct Count {
    puzzle: Grid,
    method: Method,
    isa: Isa,
    split_depth: Option<u32>,
}

impl Count {
    /// Counts by the fastest method.
    pub fn new(puzzle: Grid) -> Self {
        Self { puzzle, method: Method::Auto, isa: Isa::best(), split_depth: None }
    }

    /// Chooses the solver.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Chooses the instruction set.
    pub fn isa(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }

    /// Makes a unit of work from each way to fill this many cells.
    pub fn split_depth(self, cells: u32) -> Self {
        Self { split_depth: Some(cells), ..self }
    }

    /// Counts.
    ///
    /// # Errors
    /// If the CPU lacks the instruction set, the split is too deep, or the runner stops the count.
    pub fn run(&self, runner: &Runner) -> Result<Outcome<u128>> {
        runner.run(&self.problem()?)
    }

    pub(crate) fn problem(&self) -> Result<Search> {
        let (tree, isa) = (Fillings(self.puzzle), self.isa.require()?);
        let frontier = Frontier::new(&tree, self.split_depth)?;
        Ok(Search { tree, frontier, method: self.method, isa })
    }
}

/// Fills the first of the cells that have the fewest candidates. It uses neither solver, so that
/// checkpoints outlive changes to them.
struct Fillings(Grid);

impl Tree for Fillings {
    type Node = Grid;
    const MAX_UNITS: usize = 1 << 20;
    const MAX_EXPANDED: usize = 1 << 21;

    fn root(&self) -> Grid {
        self.0
    }

    fn expand(&self, grid: &Grid, children: &mut Vec<Grid>) -> Expansion {
        // Only the root can clash.
        if *grid == self.0 && grid.clash().is_some() {
            return Expansion::Branch { pruned: 0 };
        }
        let candidates = grid.candidates();
        let empty = (0..81).filter(|&cell| grid.0[cell] == 0);
        let Some(cell) = empty.min_by_key(|&cell| candidates[cell].count_ones()) else {
            return Expansion::Leaf;
        };
        let digits = (1..10).filter(|digit| candidates[cell] >> digit & 1 != 0);
        children.extend(digits.map(|digit| grid.with(cell, digit)));
        Expansion::Branch { pruned: 9 - u64::from(candidates[cell].count_ones()) }
    }
}

/// A count, cut into pieces.
pub(crate) struct Search {
    tree: Fillings,
    frontier: Frontier<Grid>,
    method: Method,
    isa: Isa,
}

impl Problem for Search {
    type Tally = u128;
    type Scratch = Solver;

    fn plan(&self) -> Plan {
        self.frontier.plan("cells", 1)
    }

    fn is_tiny(&self) -> bool {
        self.frontier.nodes().len() < 2
    }

    fn units(&self, piece: u64) -> u64 {
        self.frontier.units(piece)
    }

    fn scratch(&self) -> Solver {
        Solver::new(self.method, self.isa)
    }

    fn unit(&self, piece: u64, unit: u64, solver: &mut Solver, context: &Context) -> Result<u128> {
        let Some(grid) = self.frontier.node(piece, unit) else { return Ok(0) };
        solver.count(&grid.0, None, context).map(u128::from)
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<u128>> {
        let other = if self.method == Method::Dlx { Method::Auto } else { Method::Dlx };
        Some(self.unit(piece, unit, &mut Solver::new(other, self.isa), context))
    }

    fn probe(
        &self,
        piece: u64,
        seed: u64,
        solver: &mut Solver,
        context: &Context,
    ) -> Result<Probe> {
        let count = |grid: &Grid| Ok(solver.count(&grid.0, None, context)? as f64);
        self.frontier.probe(&self.tree, piece, seed, context, count)
    }
}
