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
    let solve = |own: &Screened, solver: &mut Solver, context: &Context| {
        own.verdict.solve(own.classic().expect("it is a grid"), solver, context)
    };
    Many::default().answer(puzzles, |&grid| Sudoku::Classic(grid), runner, solve)
}

/// The same for the number of solutions of each, or `limit` if there are more.
pub fn count_many(puzzles: &[Grid], limit: Option<u64>, runner: &Runner) -> Result<Vec<u64>> {
    let count =
        |own: &Screened, solver: &mut Solver, context: &Context| own.count(solver, limit, context);
    Many::default().answer(puzzles, |&grid| Sudoku::Classic(grid), runner, count)
}

/// Answers puzzles of any size, each on one thread.
#[derive(Clone, Copy, Debug)]
pub struct Many {
    /// The solver of those that are 9 by 9.
    pub method: Method,
    /// Its instruction set, which the CPU must have.
    pub isa: Isa,
}

impl Default for Many {
    fn default() -> Self {
        Self { method: Method::Auto, isa: Isa::best() }
    }
}

impl Many {
    /// The first solution of each.
    pub fn solve(self, puzzles: &[Sudoku], runner: &Runner) -> Result<Vec<Option<Sudoku>>> {
        self.answer(puzzles, Sudoku::clone, runner, |own, solver, context| {
            Ok(own.solve(solver, context)?.map(|(grid, _)| grid))
        })
    }

    /// The number of solutions of each, or `limit` if there are more.
    pub fn count(
        self,
        puzzles: &[Sudoku],
        limit: Option<u64>,
        runner: &Runner,
    ) -> Result<Vec<u64>> {
        self.answer(puzzles, Sudoku::clone, runner, |own, solver, context| {
            own.count(solver, limit, context)
        })
    }

    /// Shows `visit` the first `limit` solutions of one puzzle, until it fails.
    pub fn list(
        self,
        puzzle: Sudoku,
        limit: Option<u64>,
        runner: &Runner,
        visit: &mut dyn FnMut(&Sudoku) -> Result<()>,
    ) -> Result<()> {
        let solver = &mut Solver::new(self.method, self.isa);
        Screened::new(puzzle).list(solver, limit, &runner.context()?, visit)
    }

    fn answer<P: Sync, T: Send>(
        self,
        puzzles: &[P],
        sudoku: fn(&P) -> Sudoku,
        runner: &Runner,
        answer: impl Fn(&Screened, &mut Solver, &Context) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let Self { method, isa } = self;
        // A puzzle that is not screened may take long, and so is a task by itself.
        let task_size = |rest: &[P]| {
            let is_classic = |puzzle: &&P| matches!(sudoku(puzzle), Sudoku::Classic(_));
            rest.iter().take(TASK).take_while(is_classic).count().max(1)
        };
        let mut rest = puzzles;
        let next = |_: &Context| Ok(rest.split_off(..task_size(rest)));
        let work = |task: &[P], solver: &mut Solver, sink: &mut Sink<Vec<T>>| {
            let mut own = Vec::from_iter(task.iter().map(sudoku).map(Screened::new));
            Screened::all(&mut Vec::from_iter(&mut own), method, isa);
            let answers = own.iter().map(|own| answer(own, solver, sink.context()));
            let answers = answers.collect::<Result<_>>()?;
            sink.advance(task.len() as f64 / puzzles.len() as f64);
            sink.emit(answers)
        };
        let mut all = Vec::with_capacity(puzzles.len());
        let keep = |answers, _: &Context| {
            all.extend(answers);
            Ok(ControlFlow::Continue(()))
        };
        let is_one_task = task_size(puzzles) >= puzzles.len();
        let runner = if is_one_task { &runner.clone().threads(1) } else { runner };
        runner.stream(next, || Solver::new(method, isa), work, keep)?;
        Ok(all)
    }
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
                puzzle.first(2, context)?.map(|(grid, count)| (Sudoku::Sized(grid), count == 1))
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
