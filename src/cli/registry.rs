//! From the text in a checkpoint back to its problem.
//!
//! The text's first line is the command that asks the question, without `everyway` and with every
//! setting that shapes the plan. Further lines hold the input, for puzzles that read one.

use super::driver::Question;
use super::status::Status;
use super::tool::{Tool, checked, unknown};
use super::{cover, knight, queens, rotating, sudoku};
use crate::Result;
use crate::engine::{Problem, Survey};
use crate::input::Readers;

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
