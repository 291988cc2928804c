//! Every solution of every solvable class, in one order whatever the threads.

use std::ops::ControlFlow;

use super::classes::Candidates;
use super::puzzle::Puzzle;
use super::search::Search;
use super::turns::State;
use crate::engine::{Context, Runner, Sink};
use crate::sudoku::{Grid, Solver};
use crate::{Result, Symmetry};

/// Solutions that a worker hands over at once.
const CHUNK: usize = 256;

type Chunk = Vec<(State, Grid)>;

impl Search {
    /// Calls `visit` with each solution that [`Search::count`] counts, and the state that it
    /// completes, on the caller's thread, until it breaks. Returns the number of calls.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use everyway::engine::Runner;
    /// use everyway::sudoku::{self, rotating};
    ///
    /// let puzzle = rotating::generate(7, 32)?;
    /// let calls = rotating::Search::new().for_each(&puzzle, &Runner::new(), |state, grid| {
    ///     assert_eq!(sudoku::check(grid, Some(&puzzle.grid(state))), None);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(calls, 1);
    /// # Ok::<(), everyway::Error>(())
    /// ```
    pub fn for_each(
        &self,
        puzzle: &Puzzle,
        runner: &Runner,
        mut visit: impl FnMut(State, &Grid) -> ControlFlow<()>,
    ) -> Result<u64> {
        self.isa.require()?;
        let mut calls = 0;
        self.list(puzzle, None, runner, &mut |found, _| {
            let mut found = found.iter().inspect(|_| calls += 1);
            Ok(found.try_for_each(|(state, grid)| visit(*state, grid)))
        })?;
        Ok(calls)
    }

    /// Gives `consume` what [`Search::count`] counts, some at a time: the solutions of one member of
    /// each class, or with spin of each state. States and their solutions come in increasing order.
    /// `limit` is the most that are wanted of any one state.
    #[doc(hidden)]
    pub fn list(
        &self,
        puzzle: &Puzzle,
        limit: Option<u64>,
        runner: &Runner,
        consume: &mut dyn FnMut(Chunk, &Context) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let candidates = self.listed(puzzle);
        let mut pieces = candidates.pieces().into_iter();
        let share = 1.0 / pieces.len() as f64;
        let work = |piece, solver: &mut Solver, sink: &mut Sink<Chunk>| {
            let (context, mut chunk) = (sink.context(), Vec::new());
            candidates.try_each(piece, |state| {
                solver.list(&Grid(candidates.tiles.grid(state)), limit, context, |&solution| {
                    chunk.push((state, solution));
                    if chunk.len() < CHUNK { Ok(()) } else { sink.emit(std::mem::take(&mut chunk)) }
                })
            })?;
            sink.advance(share);
            if chunk.is_empty() { Ok(()) } else { sink.emit(chunk) }
        };
        runner.stream(|_| Ok(pieces.next()), || self.solver(), work, consume).map(drop)
    }

    /// The states whose solutions are listed.
    pub(super) fn listed(&self, puzzle: &Puzzle) -> Candidates {
        self.symmetry(if self.spin { Symmetry::None } else { Symmetry::Full }).candidates(puzzle)
    }
}
