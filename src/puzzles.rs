//! The one list of the puzzles, and what they all answer.

use std::ops::ControlFlow;
use std::path::Path;

use crate::engine::{Definition, Job, Runner, Survey};
use crate::{BigUint, Error, Result};

/// Calls a macro with each puzzle: its name as a type, and as a module of the crate and of `cli`.
macro_rules! with_puzzles {
    ($callback:ident) => {
        $callback! { Queens queens, Knight knight, Sudoku sudoku, Rotating rotating, Cover cover }
    };
}
pub(crate) use with_puzzles;

/// The three questions that every puzzle answers, by its fastest method and within the limits of a
/// [`Runner`]. Each puzzle's module has builders for other settings.
///
/// ```
/// use everyway::Solutions;
/// use everyway::engine::Runner;
/// use everyway::{knight, queens};
///
/// fn describe(puzzle: &impl Solutions) -> everyway::Result<String> {
///     let runner = Runner::new();
///     Ok(format!("{} {}", puzzle.count(&runner)?, puzzle.solve(&runner)?.is_some()))
/// }
///
/// assert_eq!(describe(&queens::Board::new(8))?, "92 true");
/// assert_eq!(describe(&(knight::Board::new(4, 4)?, knight::Tours::Open))?, "0 false");
/// # Ok::<(), everyway::Error>(())
/// ```
pub trait Solutions {
    /// One solution.
    type Solution: ToOwned + ?Sized;

    /// The number of solutions.
    fn count(&self, runner: &Runner) -> Result<BigUint>;

    /// Calls `visit` with each solution, on the caller's thread and in one fixed order, until it
    /// breaks. Returns the number of calls.
    fn list(
        &self,
        runner: &Runner,
        visit: impl FnMut(&Self::Solution) -> ControlFlow<()>,
    ) -> Result<u64>;

    /// One solution, the same on every run, or `None` if it is proved that there is none.
    fn solve(&self, runner: &Runner) -> Result<Option<<Self::Solution as ToOwned>::Owned>> {
        let mut first = None;
        self.list(runner, |solution| {
            first = Some(solution.to_owned());
            ControlFlow::Break(())
        })?;
        Ok(first)
    }
}

impl Job {
    /// The job that has this [`Job::definition`].
    pub fn read(definition: &str) -> Result<Self> {
        Self::rebuilt(definition).unwrap_or_else(|| {
            let first = definition.lines().next().unwrap_or_default().escape_debug();
            Err(Error::Invalid(format!(
                "`{first}` defines no job; give what Job::definition wrote"
            )))
        })
    }

    /// The job of these checkpoints, or of most of them.
    pub fn of_checkpoints(files: &[impl AsRef<Path>]) -> Result<Self> {
        Self::of_survey(&Survey::read(files)?)
    }

    pub(crate) fn of_survey(survey: &Survey) -> Result<Self> {
        let job = Self::rebuilt(&survey.header().problem).ok_or_else(|| {
            Error::Invalid(format!(
                "{} is of a problem that this program does not know, `{}`; use the program that \
                 wrote it",
                survey.files[0].path.display(),
                survey.header().title()
            ))
        })??;
        survey.require(job.definition(), job.plan()).map(|()| job)
    }

    fn rebuilt(text: &str) -> Option<Result<Self>> {
        let definition = Definition(text.into());
        macro_rules! read {
            ($($_:ident $puzzle:ident),*) => {
                match definition.words().next()? {
                    $(stringify!($puzzle) => crate::$puzzle::read_job(&definition),)*
                    _ => None,
                }
            };
        }
        with_puzzles!(read).filter(|job| job.as_ref().map_or(true, |job| job.definition() == text))
    }
}
