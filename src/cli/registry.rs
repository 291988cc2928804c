//! From the text in a checkpoint back to its problem.
//!
//! The text's first line is the command that asks the question, without `everyway` and with every
//! setting that shapes the plan. Further lines hold the input, for puzzles that read one.

use super::driver::Question;
use super::status::Status;
use super::{cover, knight, queens, rotating, sudoku};
use crate::engine::{Problem, Survey};
use crate::fuzzing::Readers;
use crate::{Error, Result};

/// A command that works on the checkpoints of any puzzle.
pub trait Tool {
    /// Runs it, on files whose problem and plan are those of `problem`.
    fn apply<P: Problem>(self, survey: &Survey, question: Question, problem: &P) -> Result<Status>;
}

/// Builds the problem of the files again, and applies `tool`.
pub fn apply(survey: &Survey, tool: impl Tool) -> Result<Status> {
    let command = survey.header().problem.lines().next().unwrap_or_default();
    let words: Vec<_> = command.split(' ').collect();
    match words[0] {
        "queens" => checked(survey, tool, queens::rebuild(&words, &survey.header().problem)),
        "knight" => knight::apply(&words, survey, tool).unwrap_or_else(|| Err(unknown(survey))),
        "rotating" => rotating::apply(&words, survey, tool).unwrap_or_else(|| Err(unknown(survey))),
        "cover" => cover::apply(&words, survey, tool).unwrap_or_else(|| Err(unknown(survey))),
        "sudoku" => checked(survey, tool, sudoku::rebuild(&words)),
        _ => Err(unknown(survey)),
    }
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

fn unknown(survey: &Survey) -> Error {
    Error::Invalid(format!(
        "{} is of a problem that this program does not know, `{}`; use the program that wrote it",
        survey.files[0].path.display(),
        survey.header().title()
    ))
}

impl Readers {
    /// Rebuilds the problem, and asks it all that `merge` and `status` do.
    pub(crate) fn rebuild(survey: &Survey) -> Result<()> {
        struct Total;
        impl Tool for Total {
            fn apply<P: Problem>(
                self,
                survey: &Survey,
                _: Question,
                problem: &P,
            ) -> Result<Status> {
                for (piece, _) in survey.pieces() {
                    assert!(piece < problem.plan().pieces && problem.cost(piece) >= 0.0);
                }
                survey.total(problem).map(|_| Status::Done)
            }
        }
        apply(survey, Total).map(drop)
    }
}
