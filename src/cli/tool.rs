//! What the commands that read checkpoints ask of each puzzle.

use super::driver::Question;
use super::status::Status;
use crate::engine::{Problem, Survey};
use crate::{Error, Result};

/// A command that works on the checkpoints of any puzzle.
pub trait Tool {
    /// Runs it, on files whose problem and plan are those of `problem`.
    fn apply<P: Problem>(self, survey: &Survey, question: Question, problem: &P) -> Result<Status>;
}

/// Applies `tool`, if the problem could be rebuilt and is that of the files.
pub fn checked<P: Problem>(
    survey: &Survey,
    tool: impl Tool,
    rebuilt: Option<Result<(Question, P)>>,
) -> Result<Status> {
    let (question, problem) = rebuilt.ok_or_else(|| unknown(survey))??;
    survey.require(&question.definition, problem.plan())?;
    tool.apply(survey, question, &problem)
}

/// The error for files whose problem cannot be rebuilt.
pub fn unknown(survey: &Survey) -> Error {
    Error::Invalid(format!(
        "{} is of a problem that this program does not know, `{}`; use the program that wrote it",
        survey.files[0].path.display(),
        survey.header().title()
    ))
}
