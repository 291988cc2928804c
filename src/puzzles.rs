//! The one list of the puzzles, and all that needs it: making a job from its text.

use std::path::Path;

use crate::engine::{Comparison, Definition, Findings, Job, Standing, Survey};
use crate::error::refuse;
use crate::{Error, Isa, Result};

/// Calls a macro with each puzzle: its name as a type, and as a module of the crate and of `cli`.
macro_rules! with_puzzles {
    ($callback:ident) => {
        $callback! { Queens queens, Knight knight, Graph graph, Sudoku sudoku, Rotating rotating, Cover cover }
    };
}
pub(crate) use with_puzzles;

macro_rules! names {
    ($($_:ident $puzzle:ident),*) => { &[$(stringify!($puzzle)),*] };
}
pub(crate) const NAMES: &[&str] = with_puzzles!(names);

impl Standing {
    /// The standing of these checkpoints, or of most of them. It fails only if none can be read, or if
    /// they are of a [`Job`] or a plan that this version does not have.
    pub fn of_checkpoints(files: &[impl AsRef<Path>]) -> Result<Self> {
        let survey = Survey::read(files)?;
        Ok(Self::of(&survey, &Job::to_add_up(&survey)?))
    }
}

impl Job {
    /// The job that has this [`Job::definition`].
    pub fn read(definition: &str) -> Result<Self> {
        Self::read_resuming(definition, "", Isa::best())
    }

    /// The same on this instruction set, and with the plan of this name if the problem can have that.
    #[doc(hidden)]
    pub fn read_resuming(definition: &str, plan: &str, isa: Isa) -> Result<Self> {
        Self::rebuilt(definition, isa, plan.into()).unwrap_or_else(|| {
            let first = definition.lines().next().unwrap_or_default().escape_debug();
            Err(Error::Invalid(format!(
                "`{first}` defines no job; give what Job::definition wrote"
            )))
        })
    }

    /// The job of these checkpoints, or of most of them. A [`Standing`] reads those of any problem.
    pub fn of_checkpoints(files: &[impl AsRef<Path>]) -> Result<Self> {
        Self::of_survey(&Survey::read(files)?, Isa::best())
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
            None => (ours.compare(theirs, &|piece| self.problem.cost(piece)), Comparison::Pieces),
            Some(_) => (self.compare_totals(ours, theirs)?, Comparison::Totals),
        };
        Ok((self.checking_total(ours, found), comparison))
    }

    fn compare_totals(&self, ours: &Survey, theirs: &Survey) -> Result<Findings> {
        let other = Self::of_survey(theirs, Isa::best())?;
        let question = |job: &Self| {
            let input = Definition::new(job.definition()).input().map(String::from);
            (job.about.label.clone(), job.about.parameters.0.clone(), input)
        };
        if question(self) != question(&other) {
            let [ours, theirs] = [ours, theirs].map(|survey| survey.header().title());
            refuse!(
                "the runs count different things, `{ours}` and `{theirs}`; name two runs of one problem"
            );
        }
        let planned = self.plan().pieces;
        let saved = ours.numbers().count() as u64;
        let mut found = Findings { planned, saved, ..Findings::default() };
        match (self.total(ours), other.total(theirs)) {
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

    /// The job of the files, or if a user's own program wrote them, one that can only add them up. A
    /// built-in puzzle that this version cannot read is refused, since its sum need not be its answer.
    pub(crate) fn to_add_up(survey: &Survey) -> Result<Self> {
        let name = survey.header().problem.split([' ', '\n']).next().unwrap_or_default();
        match NAMES.contains(&name) && !survey.is_plain_sum() {
            true => Self::of_survey(survey, Isa::best()),
            false => Ok(Self::foreign(survey)),
        }
    }

    /// The job of the files on another instruction set than most of the runs had, if there is one about as fast.
    pub(crate) fn to_check(survey: &Survey) -> Result<Self> {
        let runs = || survey.files.iter().flat_map(|file| &file.runs);
        let fast = Isa::available().filter(|&isa| isa != Isa::Portable || isa == Isa::best());
        let isa = fast.min_by_key(|isa| runs().filter(|run| run.isa() == isa.name()).count());
        Self::of_survey(survey, isa.unwrap_or_else(Isa::best))
    }

    pub(crate) fn of_survey(survey: &Survey, isa: Isa) -> Result<Self> {
        let header = survey.header();
        let job = || Self::rebuilt(&header.problem, isa, header.plan.to_string());
        // Only other programs write that their answer is a plain sum.
        let Some(job) = (!survey.is_plain_sum()).then(job).flatten().transpose()? else {
            refuse!(
                "{} is of a problem that this program does not know, `{}`; use the program that \
                 wrote it",
                survey.files[0].path.display(),
                header.title()
            );
        };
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
