//! Counting the solutions of one sparse puzzle, on the engine.

use super::{Grid, Method, Solver};
use crate::engine::{Context, Outcome, Runner, Sampler, Subtrees, TreeSearch, Work};
use crate::methods::setters;
use crate::{Isa, Result};

/// Fewer solutions than this are listed for a sample, which is quicker than cutting their tree.
const FEW: u64 = 1 << 10;

/// The number of solutions of a puzzle, with a choice of how to count them.
#[derive(Clone, Debug)]
#[must_use]
pub struct Count {
    pub(super) puzzle: Grid,
    pub(super) method: Method,
    pub(super) isa: Isa,
    pub(super) split_depth: Option<u32>,
}

impl Count {
    /// Counts by the fastest method.
    pub fn new(puzzle: Grid) -> Self {
        Self { puzzle, method: Method::Auto, isa: Isa::best(), split_depth: None }
    }

    setters! {
        /// Chooses the solver.
        method(method: Method) => method;
        /// Chooses the instruction set.
        isa(isa: Isa) => isa;
        /// Makes a unit of work from each way to fill this many cells.
        split_depth(cells: u32) => split_depth;
    }

    /// Counts.
    ///
    /// # Errors
    /// If the CPU lacks the instruction set, the split is too deep, or the runner stops the count.
    pub fn run(&self, runner: &Runner) -> Result<Outcome<u128>> {
        runner.run(&self.problem()?)
    }

    /// Counts, to draw uniform random solutions.
    pub fn sampler(&self, runner: &Runner) -> Result<Sampler<'static, Grid>> {
        let (mut solver, mut first) = (Solver::new(self.method, self.isa.require()?), Vec::new());
        solver.list(&self.puzzle, Some(FEW), &runner.context()?, |&grid| {
            first.push(grid);
            Ok(())
        })?;
        match (first.len() as u64) < FEW && self.split_depth.is_none() {
            true => Ok(Sampler::of_list(first)),
            false => Sampler::of_leaves::<Fillings>(self.problem()?, runner),
        }
    }

    pub(super) fn problem(&self) -> Result<TreeSearch<Fillings>> {
        let tree = Fillings { puzzle: self.puzzle, method: self.method, isa: self.isa.require()? };
        TreeSearch::split("cells", tree, self.split_depth, &Context::default())
    }
}

/// Fills the first of the cells that have the fewest candidates. It uses neither solver, so
/// that checkpoints outlive changes to them.
pub(super) struct Fillings {
    puzzle: Grid,
    method: Method,
    isa: Isa,
}

impl Subtrees for Fillings {
    type Node = Grid;
    type Tally = u128;
    type Scratch = Solver;
    const MAX_UNITS: usize = 1 << 20;
    const MAX_EXPANDED: usize = 1 << 21;

    fn root(&self) -> Grid {
        self.puzzle
    }

    fn scratch(&self) -> Solver {
        Solver::new(self.method, self.isa)
    }

    fn expand(
        &self,
        grid: &Grid,
        children: &mut Vec<Grid>,
        _: &mut Solver,
        _: &Context,
    ) -> Result<Option<Work>> {
        // Only the root can clash.
        if *grid == self.puzzle && grid.clash().is_some() {
            return Ok(Some(Work::default()));
        }
        Ok(grid.tightest().map(|(cell, digits)| {
            children.extend(digits.map(|digit| grid.with(cell, digit)));
            Work::default()
        }))
    }

    fn count(&self, grid: &Grid, solver: &mut Solver, context: &Context) -> Result<u128> {
        solver.count(&grid.0, None, context).map(u128::from)
    }

    fn count_plainly(&self, grid: &Grid, context: &Context) -> Result<u128> {
        self.count(grid, &mut Solver::new(self.method.other(), self.isa), context)
    }
}
