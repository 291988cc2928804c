//! A sudoku of any size, and the choice of its solver.

use std::fmt;
use std::ops::ControlFlow;

use super::sized::Puzzle;
use super::{Count, Grid, Method, check};
use crate::engine::{Job, Runner, Sampler};
use crate::error::refuse;
use crate::{BigUint, Isa, Result, Solutions, cover};

/// A sudoku of any size, in the form that its fastest solver takes. Any [`Puzzle`] converts to one.
///
/// ```
/// use everyway::engine::Runner;
/// use everyway::{Solutions, sudoku};
///
/// let file = format!("123456{}\n{}\n", ".".repeat(30), ".".repeat(81));
/// for puzzle in sudoku::read_any(std::io::Cursor::new(file), None) {
///     let puzzle = puzzle?;
///     let grid = puzzle.solve(&Runner::new())?.expect("both have many");
///     assert_eq!(grid.flaw(Some(&puzzle)), None);
/// }
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sudoku {
    /// Nine by nine digits, without pencil marks.
    Classic(Grid),
    /// Any other.
    Sized(Puzzle),
}

impl Sudoku {
    /// The first two cells of one row, column or box that hold the same symbol, in words.
    pub fn clash(&self) -> Option<String> {
        match self {
            Self::Classic(grid) => grid.clash().map(|clash| clash.to_string()),
            Self::Sized(puzzle) => puzzle.clash(),
        }
    }

    /// Why it is no solution, of `puzzle` if there is one, in words. `None` if it is valid.
    pub fn flaw(&self, puzzle: Option<&Self>) -> Option<String> {
        let flaw = match (self, puzzle) {
            (Self::Classic(grid), None) => check(grid, None),
            (Self::Classic(grid), Some(Self::Classic(puzzle))) => check(grid, Some(puzzle)),
            _ => return Puzzle::from(self).flaw(puzzle.map(Puzzle::from).as_ref()),
        };
        flaw.map(|flaw| flaw.to_string())
    }

    /// The same, but a small grid that is valid only if 0 is a symbol is refused, unless its puzzle or the user
    /// has settled that.
    #[doc(hidden)]
    pub fn judge(&self, puzzle: Option<&Self>, is_zero_settled: bool) -> Result<Option<String>> {
        let flaw = self.flaw(puzzle);
        let Self::Sized(grid) = self else { return Ok(flaw) };
        let side = grid.boxes().side();
        let is_settled =
            is_zero_settled || matches!(puzzle, Some(Self::Sized(own)) if own.has_zero());
        // As a grid with empty cells it would be invalid.
        if flaw.is_none() && side <= 9 && grid.has_zero() && !is_settled {
            refuse!(
                "0 stands wherever {side} would, as a symbol or as an empty cell; give --zero symbol or --zero empty"
            );
        }
        Ok(flaw)
    }

    /// The count as a job, which can be estimated, saved and sharded.
    pub fn job(&self, runner: &Runner) -> Result<Job> {
        self.job_by(Method::Auto, Isa::best(), None, runner)
    }

    #[doc(hidden)]
    pub fn job_by(
        &self,
        method: Method,
        isa: Isa,
        split_depth: Option<u32>,
        runner: &Runner,
    ) -> Result<Job> {
        match *self {
            Self::Classic(puzzle) => Count { puzzle, method, isa, split_depth }.job(),
            Self::Sized(ref puzzle) => puzzle
                .job_by(|search| search.method(of_cover(method)).split_at(split_depth), runner),
        }
    }

    #[doc(hidden)]
    pub fn sampler_by(
        &self,
        method: Method,
        isa: Isa,
        runner: &Runner,
    ) -> Result<Sampler<'static, Self>> {
        Ok(match self {
            Self::Classic(puzzle) => {
                Count::new(*puzzle).method(method).isa(isa).sampler(runner)?.map(Self::Classic)
            }
            Self::Sized(puzzle) => puzzle.sampler_by(of_cover(method), runner)?.map(Self::Sized),
        })
    }

    pub(super) fn is_filled(&self) -> bool {
        match self {
            Self::Classic(grid) => grid.clues() == 81,
            Self::Sized(puzzle) => !puzzle.cells().contains(&0),
        }
    }
}

/// The method for a puzzle that is solved as an exact cover.
fn of_cover(method: Method) -> cover::Method {
    if method == Method::Dlx { cover::Method::Dlx } else { cover::Method::Auto }
}

/// Up to 9 by 9 solutions come in increasing order, and on larger grids in a fixed one.
impl Solutions for Sudoku {
    type Solution = Self;

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(self.job(runner)?.run(runner)?.answer.into_iter().sum())
    }

    fn list(
        &self,
        runner: &Runner,
        mut visit: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Result<u64> {
        match self {
            Self::Classic(puzzle) => puzzle.list(runner, |grid| visit(&Self::Classic(*grid))),
            Self::Sized(puzzle) => puzzle.list(runner, |grid| visit(&Self::Sized(grid.clone()))),
        }
    }

    fn solve(&self, runner: &Runner) -> Result<Option<Self>> {
        Ok(match self {
            Self::Classic(puzzle) => puzzle.solve(runner)?.map(Self::Classic),
            Self::Sized(puzzle) => puzzle.solve(runner)?.map(Self::Sized),
        })
    }

    fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, Self>> {
        self.sampler_by(Method::Auto, Isa::best(), runner)
    }
}

impl From<Puzzle> for Sudoku {
    fn from(puzzle: Puzzle) -> Self {
        puzzle.classic().map_or(Self::Sized(puzzle), Self::Classic)
    }
}

impl From<&Sudoku> for Puzzle {
    fn from(sudoku: &Sudoku) -> Self {
        match sudoku {
            Sudoku::Classic(grid) => Self::from(grid),
            Sudoku::Sized(puzzle) => puzzle.clone(),
        }
    }
}

impl From<Sudoku> for Puzzle {
    fn from(sudoku: Sudoku) -> Self {
        Self::from(&sudoku)
    }
}

impl fmt::Display for Sudoku {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Classic(grid) => grid.fmt(formatter),
            Self::Sized(puzzle) => puzzle.fmt(formatter),
        }
    }
}
