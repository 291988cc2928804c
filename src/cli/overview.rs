//! `everyway status`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::flags::FormatFlag;
use super::record::{Record, RecordWriter};
use super::runs;
use super::status::{Status, note};
use super::values::{describe_duration, percent};
use crate::Result;
use crate::engine::{Job, Shards, Standing, Survey, Total};
use crate::error::refuse;
use crate::words::counted;

const EXAMPLES: &str = "\
Examples:
  everyway status run                 what is done, and the time spent and left
  everyway status run --missing       the shards to run again, such as 3,7-9
  everyway status run --machines 5    five commands that would finish it";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Checkpoints of one count or range, which may still be running, or directories of them
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Print only the shards to run again, as numbers and ranges
    #[arg(long)]
    missing: bool,
    /// Look for missing ones among these shards, such as 1-60/60 [default: all of the files' N]
    #[arg(long, value_name = "I/N", requires = "missing", allow_hyphen_values = true)]
    shard: Option<Shards>,
    /// Print only commands that would finish the count on K machines, one for each
    #[arg(long, value_name = "K", conflicts_with = "missing", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    machines: Option<u32>,
    #[command(flatten)]
    output: FormatFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        if let Some(machines) = self.machines {
            return super::finish::print_commands(&self.files, machines, &self.output);
        }
        if self.missing {
            return self.print_missing(&runs::read_one(&self.files, "--missing")?);
        }
        let (mut writer, mut worst) = (RecordWriter::new(self.output.format), Status::Done);
        for (_, survey) in runs::read(&self.files)? {
            let (record, text, faults) = describe(&survey, &Job::to_add_up(&survey)?);
            let printed = writer.write(&record, text);
            faults.iter().for_each(note);
            let status = if faults.is_empty() { Status::Done } else { Status::Negative };
            worst = worst.max(status.despite(printed)?);
        }
        Ok(worst)
    }

    fn print_missing(&self, survey: &Survey) -> Result<Status> {
        survey.faults().iter().for_each(note);
        let missing = match self.shard.clone().or_else(|| survey.shards()) {
            Some(shards) => survey.missing(&shards).to_string(),
            None if survey.shortfalls().is_empty() => String::new(),
            None => refuse!(
                "the files mix different numbers of shards; choose one N with --shard 1-N/N, or \
                 use --machines"
            ),
        };
        if !missing.is_empty() || self.output.format.encoder().is_some() {
            let record = Record::default().with("missing", missing.as_str());
            RecordWriter::new(self.output.format).write(&record, missing)?;
        }
        Ok(Status::Done)
    }
}

/// The record of a run, its text, and what is wrong with its files.
pub(crate) fn describe(survey: &Survey, job: &Job) -> (Record, String, Vec<String>) {
    let standing = Standing::of(survey, job);
    let confirmation = confirmation(&standing);
    let twice = (standing.pieces_confirmed > 0).then(|| {
        format!(
            "twice    {} computed twice, of which {} by both routes: {}% of the work",
            counted(standing.pieces_confirmed, "piece"),
            standing.pieces_by_two_routes,
            percent(standing.fraction_by_two_routes)
        )
    });
    let Standing { pieces_done: pieces, fraction, seconds, core_seconds, .. } = standing;
    let Standing { plan, core_seconds_left, missing, shortfalls, faults, total, .. } = standing;
    let (hosts, shards) = (survey.hosts(), survey.shards().map(|shards| shards.count()));
    let is_complete = faults.is_empty() && shortfalls.is_empty();
    // Only a lone run has a wall-clock time left: shards may run side by side or in turn.
    let seconds_left = match (&survey.files[..], shards) {
        ([file], Some(1)) => core_seconds_left
            .filter(|_| core_seconds > 0.0)
            .map(|left| left * file.spent().as_secs_f64() / core_seconds),
        _ => None,
    };

    let done = (fraction * 1000.0).floor() / 10.0;
    let mut lines = vec![
        format!("problem  {}", survey.header().title()),
        format!("plan     {}", plan.to_string().escape_debug()),
        format!("done     {done:.1}% of the work, {pieces} of {} pieces", plan.pieces),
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
    if !shortfalls.is_empty() && !job.is_foreign {
        lines.push(
            "finish   add --machines K for commands that count the rest on K machines".into(),
        );
    }
    lines.extend(twice.into_iter().chain(super::hosts::lines(&hosts)));
    lines.extend(survey.mixed_routes().into_iter().chain(shortfalls));

    let rounded = |seconds: f64| (seconds * 1e3).round() / 1e3;
    let record = job
        .about
        .blank()
        .with("plan", plan.to_string())
        .with("complete", is_complete)
        .with("fraction", fraction)
        .with("pieces", plan.pieces.to_string())
        .with("pieces_done", pieces.to_string())
        .with_optional("shards", shards)
        .with_optional("missing", missing)
        .with("seconds", rounded(seconds))
        .with_optional("seconds_left", seconds_left.map(rounded))
        .with("core_seconds", rounded(core_seconds))
        .with_optional("core_seconds_left", core_seconds_left.map(rounded))
        .with("hosts", super::hosts::field(&hosts))
        .followed_by(confirmation);
    (record, lines.join("\n"), faults)
}

/// The fields that say how much was computed twice.
pub fn confirmation(standing: &Standing) -> Record {
    Record::default()
        .with("pieces_confirmed", standing.pieces_confirmed.to_string())
        .with("pieces_by_two_routes", standing.pieces_by_two_routes.to_string())
        .with("fraction_by_two_routes", standing.fraction_by_two_routes)
}

fn time(seconds: f64) -> String {
    describe_duration(Duration::try_from_secs_f64(seconds.round()).unwrap_or(Duration::MAX))
}
