//! `everyway status`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::flags::FormatFlag;
use super::record::{Record, RecordWriter};
use super::status::{Status, note};
use super::values::describe_duration;
use crate::engine::{Job, Saved, Standing, Survey, Total};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway status run/*              what is done, and the time spent and left
  everyway status run/* --missing    the shards to run again, such as 3,7-9";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Checkpoints of one count, which may still be running
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print only the shards to run again, as numbers and ranges
    #[arg(long)]
    missing: bool,
    #[command(flatten)]
    output: FormatFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let survey = Survey::read(&self.files)?;
        if !self.missing {
            return self.show(&survey, &Job::to_add_up(&survey)?);
        }
        survey.faults().iter().for_each(note);
        let missing = survey.shards_without(Saved::is_finished).ok_or_else(|| {
            Error::Invalid("the files mix different numbers of shards; name those of one N".into())
        })?;
        if !missing.is_empty() || self.output.format.encoder().is_some() {
            let record = Record::default().with("missing", missing.as_str());
            RecordWriter::new(self.output.format).write(&record, missing)?;
        }
        Ok(Status::Done)
    }
    fn show(&self, survey: &Survey, job: &Job) -> Result<Status> {
        let standing = Standing::of(survey, job);
        let Standing { pieces_done: pieces, fraction, seconds, core_seconds, .. } = standing;
        let Standing { plan, core_seconds_left, missing, shortfalls, faults, total, .. } = standing;
        let is_complete = faults.is_empty() && shortfalls.is_empty();
        // Only a lone run has a wall-clock time left: shards may run side by side or in turn.
        let seconds_left = match (&survey.files[..], survey.shard_count()) {
            ([file], Some(1)) => core_seconds_left
                .filter(|_| core_seconds > 0.0)
                .map(|left| left * file.spent.as_secs_f64() / core_seconds),
            _ => None,
        };

        let percent = (fraction * 1000.0).floor() / 10.0;
        let mut lines = vec![
            format!("problem  {}", survey.header().title()),
            format!("plan     {}", plan.to_string().escape_debug()),
            format!("done     {percent:.1}% of the work, {pieces} of {} pieces", plan.pieces),
            format!("spent    {} of running, {} of core time", time(seconds), time(core_seconds)),
        ];
        lines.push(match (seconds_left, core_seconds_left.map(time)) {
            _ if matches!(total, Some(Total::Answer(_))) => {
                "left     nothing: `everyway merge` prints the total".into()
            }
            _ if is_complete => {
                "left     nothing: the program that wrote the files has the answer".into()
            }
            (Some(left), Some(core)) => {
                format!("left     about {} of running, {core} of core time", time(left))
            }
            (_, Some(core)) => format!("left     about {core} of core time"),
            (_, None) => "left     unknown until a piece is saved".into(),
        });
        lines.extend(super::hosts::lines(survey).chain(survey.mixed_routes()).chain(shortfalls));

        let rounded = |seconds: f64| (seconds * 1e3).round() / 1e3;
        let record = job
            .about
            .blank()
            .with("plan", plan.to_string())
            .with("complete", is_complete)
            .with("fraction", fraction)
            .with("pieces", plan.pieces.to_string())
            .with("pieces_done", pieces.to_string())
            .with_optional("shards", survey.shard_count())
            .with_optional("missing", missing)
            .with("seconds", rounded(seconds))
            .with_optional("seconds_left", seconds_left.map(rounded))
            .with("core_seconds", rounded(core_seconds))
            .with_optional("core_seconds_left", core_seconds_left.map(rounded))
            .with("hosts", super::hosts::field(survey));
        let printed = RecordWriter::new(self.output.format).write(&record, lines.join("\n"));
        faults.iter().for_each(note);
        if faults.is_empty() { Status::Done } else { Status::Negative }.despite(printed)
    }
}

fn time(seconds: f64) -> String {
    describe_duration(Duration::try_from_secs_f64(seconds.round()).unwrap_or(Duration::MAX))
}
