//! The puzzles of a batch, which are screened side by side before a solver takes what is left open.

use std::time::{Duration, Instant};

use crate::cli::batch::{Batch, Entry, Reply};
use crate::cli::status::Status;
use crate::engine::Context;
use crate::sudoku::{Grid, Method, Solution, Solver, Verdict, screen};
use crate::{Isa, Result};

/// A puzzle, and what screening found. Its methods answer as those of [`Solver`] do.
pub struct Posed {
    pub puzzle: Grid,
    verdict: Verdict,
    /// Its share of the time that screening took.
    pub spent: Duration,
}

impl Posed {
    pub fn solve(&self, solver: &mut Solver, context: &Context) -> Result<Option<Solution>> {
        match self.verdict {
            Verdict::Impossible => Ok(None),
            Verdict::Unique(grid) => Ok(Some(Solution { grid, is_unique: true })),
            _ => solver.solve(&self.puzzle, context),
        }
    }

    pub fn count(&self, solver: &mut Solver, limit: Option<u64>, context: &Context) -> Result<u64> {
        match (self.verdict, limit) {
            (Verdict::Impossible, _) | (_, Some(0)) => Ok(0),
            (Verdict::Unique(_), _) => Ok(1),
            (Verdict::Several, Some(limit @ ..=2)) => Ok(limit),
            _ => solver.count(self.puzzle.cells(), limit, context),
        }
    }

    pub fn list(
        &self,
        solver: &mut Solver,
        limit: Option<u64>,
        context: &Context,
        mut visit: impl FnMut(&Grid) -> Result<()>,
    ) -> Result<()> {
        match (self.verdict, limit) {
            (Verdict::Impossible, _) | (_, Some(0)) => Ok(()),
            (Verdict::Unique(grid), _) => visit(&grid),
            _ => solver.list(&self.puzzle, limit, context, visit),
        }
    }
}

/// Runs `batch` with a solver on each thread. Dancing links gets every puzzle unscreened.
pub fn answer(
    batch: &Batch,
    source: &str,
    puzzles: impl Iterator<Item = Entry<Grid>> + Send + 'static,
    (method, isa): (Method, Isa),
    answer: impl Fn(Posed, &mut Solver, &mut Reply) -> Result<()> + Sync,
) -> Result<Status> {
    let prepare = |entries: Vec<Entry<Grid>>| {
        let started = Instant::now();
        let puzzles = entries.iter().filter_map(|(_, puzzle)| puzzle.as_ref().ok());
        let verdicts = if method == Method::Dlx { Vec::new() } else { screen(puzzles, isa) };
        let spent = started.elapsed() / verdicts.len().max(1) as u32;
        let mut verdicts = verdicts.into_iter();
        entries.into_iter().map(move |(line, puzzle)| {
            let mut verdict = || verdicts.next().unwrap_or(Verdict::Unknown);
            (line, puzzle.map(|puzzle| Posed { puzzle, verdict: verdict(), spent }))
        })
    };
    batch.answer_prepared(source, puzzles, prepare, || Solver::new(method, isa), answer)
}
