//! Many puzzles, which are screened side by side before a solver takes what is left open.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::lanes::{Verdict, screen};
use super::{Grid, Method, Solution, Solver};
use crate::engine::{Context, Runner, Sink};
use crate::{Isa, Result};

/// The puzzles that a thread takes at once.
const TASK: usize = 256;

/// What [`solve`](super::solve) gives for each puzzle, on every core and by the fastest path there is.
///
/// ```
/// use everyway::engine::Runner;
/// use everyway::sudoku;
///
/// let file = format!("{0}\n11{1}\n", ".".repeat(81), ".".repeat(79));
/// let puzzles = sudoku::read(std::io::Cursor::new(file)).collect::<Result<Vec<_>, _>>()?;
/// let solutions = sudoku::solve_many(&puzzles, &Runner::new())?;
/// assert_eq!(solutions, [sudoku::solve(&puzzles[0]), None]);
/// assert_eq!(sudoku::count_many(&puzzles, Some(5), &Runner::new())?, [5, 0]);
/// # Ok::<(), everyway::Error>(())
/// ```
pub fn solve_many(puzzles: &[Grid], runner: &Runner) -> Result<Vec<Option<Solution>>> {
    answer(puzzles, runner, Posed::solve)
}

/// The same for the number of solutions of each, or `limit` if there are more.
pub fn count_many(puzzles: &[Grid], limit: Option<u64>, runner: &Runner) -> Result<Vec<u64>> {
    answer(puzzles, runner, |posed, solver, context| posed.count(solver, limit, context))
}

fn answer<T: Send>(
    puzzles: &[Grid],
    runner: &Runner,
    answer: impl Fn(&Posed, &mut Solver, &Context) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (mut tasks, mut all) = (puzzles.chunks(TASK), Vec::new());
    let work = |task: &[Grid], solver: &mut Solver, sink: &mut Sink<Vec<T>>| {
        let posed = pose(task, Method::Auto, Isa::best());
        let answers = posed.map(|posed| answer(&posed, solver, sink.context()));
        sink.advance(task.len() as f64 / puzzles.len() as f64);
        let answers = answers.collect::<Result<_>>()?;
        sink.emit(answers)
    };
    let keep = |answers, _: &Context| {
        all.extend(answers);
        Ok(ControlFlow::Continue(()))
    };
    let runner = if tasks.len() < 2 { &runner.clone().threads(1) } else { runner };
    runner.stream(|_| Ok(tasks.next()), || Solver::new(Method::Auto, Isa::best()), work, keep)?;
    Ok(all)
}

/// A puzzle, and what screening found. Its methods answer as those of [`Solver`] do.
pub(crate) struct Posed {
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

/// Screens the puzzles, unless they are for dancing links.
pub(crate) fn pose<'a>(
    puzzles: impl IntoIterator<Item = &'a Grid, IntoIter: Clone>,
    method: Method,
    isa: Isa,
) -> impl Iterator<Item = Posed> {
    let (puzzles, started) = (puzzles.into_iter(), Instant::now());
    let verdicts = if method == Method::Dlx { Vec::new() } else { screen(puzzles.clone(), isa) };
    let spent = started.elapsed() / verdicts.len().max(1) as u32;
    let verdicts = verdicts.into_iter().chain(std::iter::repeat(Verdict::Unknown));
    puzzles.zip(verdicts).map(move |(&puzzle, verdict)| Posed { puzzle, verdict, spent })
}
