//! `everyway merge`.

use std::path::PathBuf;

use clap::Args;

use super::driver::Question;
use super::flags::FormatFlag;
use super::record::{Record, RecordWriter};
use super::registry;
use super::status::{Status, fail, note};
use super::tool::Tool;
use crate::engine::{Problem, Survey, Tally};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway queens 18 --shard 1/2 --checkpoint part1
  everyway queens 18 --shard 2/2 --checkpoint part2
  everyway merge part1 part2";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The checkpoints of all shards
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: FormatFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        registry::apply(&Survey::read(&self.files)?, self)
    }
}

impl Tool for &Arguments {
    fn apply<P: Problem>(self, survey: &Survey, question: Question, problem: &P) -> Result<Status> {
        let count = match survey.total(problem) {
            Ok(answer) => answer.to_text(),
            Err(Error::Invalid(faults)) => {
                note(faults);
                fail("no_total", "no total, since the files do not cover the problem exactly once");
                return Ok(Status::Negative);
            }
            Err(error) => return Err(error),
        };
        let seconds: f64 = survey.files.iter().map(|file| file.spent.as_secs_f64()).sum();
        let core_seconds: f64 = survey.files.iter().map(|file| file.core_seconds).sum();
        let details = Record::default()
            .with("plan", problem.plan().to_string())
            .with("files", survey.files.len())
            .with("seconds", (seconds * 1e3).round() / 1e3)
            .with("core_seconds", (core_seconds * 1e3).round() / 1e3);
        question.write(&mut RecordWriter::new(self.output.format), &count, &details)?;
        Ok(Status::Done)
    }
}
