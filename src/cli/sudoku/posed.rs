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
    let pose = |puzzle| Posed { puzzle, verdict: Verdict::Unknown, spent: Duration::ZERO };
    let entries = puzzles.map(move |(line, puzzle)| (line, puzzle.map(pose)));
    let prepare = |entries: &mut [Entry<Posed>]| {
        if method != Method::Dlx {
            screen_all(entries, isa);
        }
    };
    batch.answer_prepared(source, entries, prepare, || Solver::new(method, isa), answer)
}

fn screen_all(entries: &mut [Entry<Posed>], isa: Isa) {
    let posed: Vec<_> = entries.iter_mut().filter_map(|(_, posed)| posed.as_mut().ok()).collect();
    let (puzzles, started) =
        (Vec::from_iter(posed.iter().map(|posed| posed.puzzle)), Instant::now());
    let verdicts = screen(&puzzles, isa);
    let spent = started.elapsed() / puzzles.len().max(1) as u32;
    for (posed, verdict) in posed.into_iter().zip(verdicts) {
        (posed.verdict, posed.spent) = (verdict, spent);
    }
}
