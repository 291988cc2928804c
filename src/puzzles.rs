//! The one list of the puzzles, and what they all answer.

use std::ops::ControlFlow;
use std::path::Path;

use crate::engine::{Comparison, Definition, Findings, Job, Runner, Survey};
use crate::{BigUint, Error, Isa, Result};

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
        Self::rebuilt(definition, Isa::best(), String::new()).unwrap_or_else(|| {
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

    /// Compares two runs of this question: piece by piece if they have one plan, and otherwise by their
    /// totals. It is sound only if `others` hold another computation of every piece in `files`.
    pub fn compare(
        &self,
        files: &[impl AsRef<Path>],
        others: &[impl AsRef<Path>],
    ) -> Result<Findings> {
        Ok(self.compare_surveys(&self.own(Survey::read(files)?)?, &Survey::read(others)?)?.0)
    }

    pub(crate) fn compare_surveys(
        &self,
        ours: &Survey,
        theirs: &Survey,
    ) -> Result<(Findings, Comparison)> {
        ours.require_apart(theirs)?;
        let (found, comparison) = match ours.header().difference(theirs.header()) {
            None => (ours.compare(theirs, |piece| self.problem.weight(piece)), Comparison::Pieces),
            Some(_) => (self.compare_totals(ours, theirs)?, Comparison::Totals),
        };
        Ok((self.checking_total(ours, found), comparison))
    }

    fn compare_totals(&self, ours: &Survey, theirs: &Survey) -> Result<Findings> {
        let other = Self::of_survey(theirs)?;
        let question = |job: &Self| {
            let input = Definition::new(job.definition()).input().map(String::from);
            (job.about.label.clone(), job.about.parameters.0.clone(), input)
        };
        if question(self) != question(&other) {
            let [ours, theirs] = [ours, theirs].map(|survey| survey.header().title());
            return Err(Error::Invalid(format!(
                "the runs count different things, `{ours}` and `{theirs}`; name two runs of one problem"
            )));
        }
        let planned = self.plan().pieces;
        let mut saved = ours.pieces();
        saved.dedup_by_key(|&mut (piece, _)| piece);
        let mut found = Findings { planned, saved: saved.len() as u64, ..Findings::default() };
        match (self.problem.total(ours), other.problem.total(theirs)) {
            (Ok(our_total), Ok(their_total)) => {
                found.share = 1.0;
                found.by_two_routes = if ours.took_other_route_than(theirs) { planned } else { 0 };
                if our_total != their_total {
                    let fault = format!("the totals differ: {our_total:?} and {their_total:?}");
                    found.faults.push(fault);
                }
            }
            (Err(fault), _) | (_, Err(fault)) => {
                (found.unconfirmed, found.could_miss) = (found.saved, found.saved);
                found.faults.push(format!("a run has no total\n{fault}"));
            }
        }
        Ok(found)
    }

    pub(crate) fn of_survey(survey: &Survey) -> Result<Self> {
        Self::of_survey_on(survey, Isa::best())
    }

    /// The same on another instruction set than most of the runs had, if there is one about as fast.
    pub(crate) fn to_check(survey: &Survey) -> Result<Self> {
        let runs = || survey.files.iter().flat_map(|file| &file.runs);
        let fast = Isa::available().filter(|&isa| isa != Isa::Portable || isa == Isa::best());
        let isa = fast.min_by_key(|isa| runs().filter(|run| run.isa() == isa.name()).count());
        Self::of_survey_on(survey, isa.unwrap_or_else(Isa::best))
    }

    fn of_survey_on(survey: &Survey, isa: Isa) -> Result<Self> {
        let job = Self::rebuilt(&survey.header().problem, isa, survey.header().plan.to_string())
            .ok_or_else(|| {
            Error::Invalid(format!(
                "{} is of a problem that this program does not know, `{}`; use the program that \
                 wrote it",
                survey.files[0].path.display(),
                survey.header().title()
            ))
        })??;
        survey.require(job.definition(), job.plan()).map(|()| job)
    }

    fn rebuilt(text: &str, isa: Isa, plan: String) -> Option<Result<Self>> {
        let definition = Definition { text: text.into(), isa, plan };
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
