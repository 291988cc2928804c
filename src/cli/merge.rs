//! `everyway merge`.

use std::path::PathBuf;

use clap::Args;

use super::flags::FormatFlag;
use super::record::{Record, RecordWriter};
use super::status::{Status, fail, note};
use crate::engine::{Job, Shape, Survey};
use crate::error::refuse;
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
        let survey = Survey::read(&self.files)?;
        let job = Job::to_add_up(&survey)?;
        let is_sum = job.about.shape == Shape::Sum;
        let counts = match job.total(&survey) {
            Ok(counts) => counts,
            Err(_) if is_sum && survey.faults().is_empty() && survey.shortfalls().is_empty() => {
                refuse!("the pieces' sums are not numbers; merge with the program that wrote them")
            }
            Err(Error::Invalid(faults)) => {
                note(faults);
                fail("no_total", "no total, since the files do not cover the problem exactly once");
                return Ok(Status::Negative);
            }
            Err(error) => return Err(error),
        };
        let passed = match job.check_known(&counts) {
            Ok(passed) => passed,
            Err(fault) => {
                fail(
                    "no_total",
                    &format!(
                        "no total: {fault}; `everyway verify --sample all` names wrong pieces"
                    ),
                );
                return Ok(Status::Negative);
            }
        };
        passed.iter().for_each(|check| note(format_args!("note: {check}")));
        if is_sum {
            note(
                "note: this may not be the answer, since the files do not say how the program that \
                 wrote them makes that of the pieces; `everyway::engine::merge` in that program does",
            );
        }
        let details = Record::default()
            .with("plan", job.plan().to_string())
            .with("files", survey.files.len())
            .with("seconds", (survey.seconds() * 1e3).round() / 1e3)
            .with("core_seconds", (survey.core_seconds() * 1e3).round() / 1e3)
            .with("checks", passed)
            .with("hosts", super::hosts::field(&survey));
        RecordWriter::new(self.output.format).write_answer(&job.about, &counts, &details)?;
        Ok(Status::Done)
    }
}
