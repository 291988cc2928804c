//! A sudoku of any size as an exact cover: an option for each symbol that a cell may hold.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Boxes, Puzzle};
use crate::cover::{Links, Matrix, Method, Search};
use crate::engine::{About, Context, Definition, Job, Runner, Sampler};
use crate::record::Record;
use crate::{BigUint, Result, Solutions};

/// Up to this side solutions come in increasing order. On a larger grid the least may be far harder to find
/// than another.
const ORDERED_UP_TO: usize = 9;

/// The most solutions that are sorted at once.
const SORTED: usize = 256;

/// A cell, and the bit of a symbol.
pub(super) type Placing = (usize, u32);

/// The matrix whose options are these.
pub(crate) fn matrix(boxes: Boxes, placings: &[Placing]) -> Matrix {
    let (side, cells) = (boxes.side(), boxes.side().pow(2));
    let mut matrix = Matrix::new(4 * cells, 0).expect("2,500 items are few");
    for &(cell, bit) in placings {
        let [row, column, block] =
            boxes.houses(cell).map(|house| side * house + bit.ilog2() as usize);
        matrix
            .add_option([cell, cells + row, 2 * cells + column, 3 * cells + block])
            .expect("the four items differ");
    }
    matrix
}

impl Puzzle {
    /// The symbols that its cells may hold, but for those that a clue rules out.
    pub(super) fn placings(&self) -> Vec<Placing> {
        let mut held = [[0; super::puzzle::MAX_SIDE]; 3];
        let mut placings = Vec::new();
        for (cell, marks) in
            self.cells.iter().enumerate().filter(|(_, marks)| marks.is_power_of_two())
        {
            held.iter_mut()
                .zip(self.boxes.houses(cell))
                .for_each(|(kind, house)| kind[house] |= marks);
        }
        for (cell, &marks) in self.cells.iter().enumerate() {
            let seen = held
                .iter()
                .zip(self.boxes.houses(cell))
                .fold(0, |seen, (kind, house)| seen | kind[house]);
            let left = if marks.is_power_of_two() { marks } else { marks & !seen };
            placings.extend(
                (0..self.boxes.side()).map(|at| (cell, 1 << at)).filter(|(_, bit)| left & bit != 0),
            );
        }
        placings
    }

    /// The same grid with the placings of a cover.
    pub(super) fn filled(&self, placings: &[Placing], cover: &[usize]) -> Self {
        let mut grid = self.clone();
        cover.iter().map(|&option| placings[option]).for_each(|(cell, bit)| grid.cells[cell] = bit);
        grid
    }

    /// The number of solutions, or `limit` if there are more.
    pub(crate) fn count_up_to(&self, limit: Option<u64>, context: &Context) -> Result<u64> {
        let matrix = matrix(self.boxes, &self.placings());
        Ok(Search::new(&matrix).hunt_alone(limit.unwrap_or(u64::MAX), false, context)?.count)
    }

    pub(crate) fn is_ordered(&self) -> bool {
        self.boxes.side() <= ORDERED_UP_TO
    }

    /// Shows `visit` the solutions until it breaks.
    pub(crate) fn each(
        &self,
        context: &Context,
        visit: &mut dyn FnMut(&Self) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let placings = self.placings();
        let mut links = Links::new(&matrix(self.boxes, &placings));
        if !self.is_ordered() {
            let ended = links.visit(context, |cover| match visit(&self.filled(&placings, cover)) {
                Ok(ControlFlow::Continue(())) => ControlFlow::Continue(()),
                ended => ControlFlow::Break(ended),
            });
            return ended?.unwrap_or(Ok(ControlFlow::Continue(())));
        }
        let covers = links.first_within(SORTED, u64::MAX, context)?.unwrap_or_default();
        let mut grids = Vec::from_iter(covers.iter().map(|cover| self.filled(&placings, cover)));
        grids.sort_unstable_by(|a, b| a.cells.cmp(&b.cells));
        // With too many to sort, the first open cell takes each symbol in turn.
        let open = self
            .cells
            .iter()
            .position(|marks| !marks.is_power_of_two())
            .filter(|_| grids.len() == SORTED);
        if let Some(cell) = open {
            let own = (0..placings.len()).filter(|&option| placings[option].0 == cell);
            grids = own.map(|option| self.filled(&placings, &[option])).collect();
        }
        for grid in &grids {
            if (if open.is_some() { grid.each(context, visit) } else { visit(grid) })?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// A solution, which up to 9 by 9 is the least, and how many there are up to `limit`.
    pub(crate) fn first(&self, limit: u64, context: &Context) -> Result<Option<(Self, u64)>> {
        if !self.is_ordered() {
            let placings = self.placings();
            let catch =
                Search::new(&matrix(self.boxes, &placings)).hunt_alone(limit, true, context)?;
            return Ok(catch.first.map(|cover| (self.filled(&placings, &cover), catch.count)));
        }
        let mut found = None;
        let keep = &mut |grid: &Self| {
            let (_, count) = found.get_or_insert_with(|| (grid.clone(), 0));
            *count += 1;
            Ok(if *count < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        self.each(context, keep).map(|_| found)
    }

    /// The count as a job, which can be estimated, saved and sharded.
    pub fn job(&self, runner: &Runner) -> Result<Job> {
        self.job_by(|search| search, runner)
    }

    pub(crate) fn job_by(
        &self,
        settings: impl for<'a> FnOnce(Search<'a>) -> Search<'a>,
        runner: &Runner,
    ) -> Result<Job> {
        let matrix = Arc::new(matrix(self.boxes, &self.placings()));
        let search = settings(Search::new(&matrix));
        let definition = Definition::new("sudoku").with("boxes", Some(self.boxes));
        let about = self.about(search.chosen_method().name());
        search.job_of(Arc::clone(&matrix), 0, (definition, &self.to_string(), about), runner)
    }

    pub(crate) fn sampler_by(
        &self,
        method: Method,
        runner: &Runner,
    ) -> Result<Sampler<'static, Self>> {
        let (puzzle, placings) = (self.clone(), self.placings());
        let covers = Search::new(&matrix(self.boxes, &placings)).method(method).sampler(runner)?;
        Ok(covers.map(move |cover| puzzle.filled(&placings, &cover)))
    }

    /// What is printed around its count by the method of this name.
    pub(crate) fn about(&self, method: &'static str) -> About {
        About::new(
            format!("sudoku of {} clues", self.clues()),
            Record::default().with("puzzle", "sudoku").with("clues", self.to_string()),
            Record::default().with("method", method),
        )
    }
}

/// The job that a definition of [`Puzzle::job`] describes.
pub(crate) fn read_job(definition: &Definition) -> Option<Result<Job>> {
    let puzzle = Puzzle::read(definition.input()?, Some(definition.value("boxes")?)).ok()?;
    Some(puzzle.job_by(|search| search.defined_by(definition), &Runner::new()))
}

/// Up to 9 by 9 solutions come in increasing order, and on larger grids in a fixed one.
impl Solutions for Puzzle {
    type Solution = Self;

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(self.job(runner)?.run(runner)?.answer.into_iter().sum())
    }

    fn list(
        &self,
        runner: &Runner,
        mut visit: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Result<u64> {
        let mut calls = 0;
        let count = &mut |grid: &Self| {
            calls += 1;
            Ok(visit(grid))
        };
        self.each(&runner.context()?, count).map(|_| calls)
    }

    fn solve(&self, runner: &Runner) -> Result<Option<Self>> {
        Ok(self.first(1, &runner.context()?)?.map(|(grid, _)| grid))
    }

    fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, Self>> {
        self.sampler_by(Method::Auto, runner)
    }
}
