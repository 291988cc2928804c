//! Many puzzles, which are screened side by side before a solver takes what is left open.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::lanes::{Verdict, screen};
use super::{Grid, Method, Solution, Solver, Sudoku};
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
    answer(puzzles, runner, Verdict::solve)
}

/// The same for the number of solutions of each, or `limit` if there are more.
pub fn count_many(puzzles: &[Grid], limit: Option<u64>, runner: &Runner) -> Result<Vec<u64>> {
    answer(puzzles, runner, |verdict, puzzle, solver, context| {
        verdict.count(puzzle, limit, solver, context)
    })
}

fn answer<T: Send>(
    puzzles: &[Grid],
    runner: &Runner,
    answer: impl Fn(Verdict, &Grid, &mut Solver, &Context) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut tasks = puzzles.chunks(TASK);
    let mut all = Vec::new();
    let work = |task: &[Grid], solver: &mut Solver, sink: &mut Sink<Vec<T>>| {
        let screened = screen(task, Isa::best()).into_iter().zip(task);
        let answers =
            screened.map(|(verdict, puzzle)| answer(verdict, puzzle, solver, sink.context()));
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

/// These answer as the methods of [`Solver`] do.
impl Verdict {
    fn solve(
        self,
        puzzle: &Grid,
        solver: &mut Solver,
        context: &Context,
    ) -> Result<Option<Solution>> {
        match self {
            Self::Impossible => Ok(None),
            Self::Unique(grid) => Ok(Some(Solution { grid, is_unique: true })),
            _ => solver.solve(puzzle, context),
        }
    }

    fn count(
        self,
        puzzle: &Grid,
        limit: Option<u64>,
        solver: &mut Solver,
        context: &Context,
    ) -> Result<u64> {
        match (self, limit) {
            (Self::Impossible, _) | (_, Some(0)) => Ok(0),
            (Self::Unique(_), _) => Ok(1),
            (Self::Several, Some(limit @ ..=2)) => Ok(limit),
            _ => solver.count(puzzle.cells(), limit, context),
        }
    }
}

/// A puzzle of any size, and what screening found. The solver that its methods take serves 9 by 9.
pub(crate) struct Screened {
    pub puzzle: Sudoku,
    verdict: Verdict,
    /// Its share of the time that screening took.
    pub spent: Duration,
}

impl Screened {
    /// Screens those of the puzzles that are 9 by 9, unless they are for dancing links.
    pub fn all(puzzles: &mut [&mut Self], method: Method, isa: Isa) {
        let started = Instant::now();
        let grids = puzzles.iter().filter_map(|own| own.classic());
        let verdicts = if method == Method::Dlx { Vec::new() } else { screen(grids, isa) };
        let spent = started.elapsed() / verdicts.len().max(1) as u32;
        for (own, verdict) in puzzles.iter_mut().filter(|own| own.classic().is_some()).zip(verdicts)
        {
            (own.verdict, own.spent) = (verdict, spent);
        }
    }

    /// A puzzle of which nothing is known yet.
    pub fn new(puzzle: Sudoku) -> Self {
        Self { puzzle, verdict: Verdict::Unknown, spent: Duration::ZERO }
    }

    pub fn classic(&self) -> Option<&Grid> {
        if let Sudoku::Classic(grid) = &self.puzzle { Some(grid) } else { None }
    }

    /// The first solution, and whether it is the only one.
    pub fn solve(&self, solver: &mut Solver, context: &Context) -> Result<Option<(Sudoku, bool)>> {
        Ok(match &self.puzzle {
            Sudoku::Classic(grid) => {
                let found = self.verdict.solve(grid, solver, context)?;
                found.map(|found| (Sudoku::Classic(found.grid), found.is_unique))
            }
            Sudoku::Sized(puzzle) => {
                let found = puzzle.first(2, context)?;
                found.first().map(|grid| (Sudoku::Sized(grid.clone()), found.len() == 1))
            }
        })
    }

    /// The number of solutions, or `limit` if there are more.
    pub fn count(&self, solver: &mut Solver, limit: Option<u64>, context: &Context) -> Result<u64> {
        match &self.puzzle {
            Sudoku::Classic(grid) => self.verdict.count(grid, limit, solver, context),
            Sudoku::Sized(puzzle) => puzzle.count_up_to(limit, context),
        }
    }

    /// Shows `visit` the first `limit` solutions.
    pub fn list(
        &self,
        solver: &mut Solver,
        limit: Option<u64>,
        context: &Context,
        visit: &mut dyn FnMut(&Sudoku) -> Result<()>,
    ) -> Result<()> {
        match (&self.puzzle, self.verdict) {
            (_, verdict) if verdict == Verdict::Impossible || limit == Some(0) => Ok(()),
            (_, Verdict::Unique(grid)) => visit(&Sudoku::Classic(grid)),
            (Sudoku::Classic(grid), _) => {
                solver.list(grid, limit, context, |&grid| visit(&Sudoku::Classic(grid)))
            }
            (Sudoku::Sized(puzzle), _) => {
                let mut left = limit.unwrap_or(u64::MAX);
                let ended = puzzle.each(context, &mut |grid| {
                    visit(&Sudoku::Sized(grid.clone()))?;
                    left -= 1;
                    Ok(if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
                });
                ended.map(drop)
            }
        }
    }
}
