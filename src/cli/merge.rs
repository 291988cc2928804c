//! `everyway merge`.

use std::path::PathBuf;

use clap::Args;

use super::destination::ForceFlag;
use super::flags::{FormatFlag, with_bfile_and_svg};
use super::record::{Format, Record, RecordWriter};
use super::report::{self, Merged};
use super::runs;
use super::status::{Status, fail, note};
use crate::engine::{Job, Shape, Standing, Survey};
use crate::error::refuse;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway queens 18 --shard 1/2 --checkpoint part1
  everyway queens 18 --shard 2/2 --checkpoint part2
  everyway merge part1 part2
  everyway merge part1 part2 --report result.md";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("format", with_bfile_and_svg))]
pub struct Arguments {
    /// Checkpoints of one count or range, or directories of them. A piece that occurs twice counts once
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Also write a page of Markdown: the total, who computed it, and the checks that passed
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    report: Option<PathBuf>,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    force: ForceFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let report = self.report.clone().map(|path| self.force.claim(path, report::KIND));
        let report = report.transpose()?;
        let mut writer = RecordWriter::new(self.output.format);
        let (mut pages, mut next) = (Vec::new(), None);
        for (side, survey) in runs::read(&self.files)? {
            if side.is_none() && matches!(self.output.format, Format::Bfile) {
                refuse!(
                    "--format bfile is for the directory of a range; name that, or leave it out"
                );
            }
            // A range ends at the first board without a total, since a b-file has no gaps.
            if let Some(absent) = next.filter(|_| next != side) {
                let cause = format!("no total for the side {absent}, which has no checkpoint");
                fail("no_total", &format!("{cause}; repeat the range's command"));
                return Ok(Status::Negative);
            }
            next = side.map(|side| side.saturating_add(1));
            writer.index(side);
            if self.merge(&survey, &mut writer, &mut pages)? != Status::Done {
                return Ok(Status::Negative);
            }
        }
        report.map_or(Ok(()), |report| report.write(&pages.join("\n")))?;
        Ok(Status::Done)
    }

    /// Prints the total of one run, and adds to the `pages` of a report.
    fn merge(
        &self,
        survey: &Survey,
        writer: &mut RecordWriter,
        pages: &mut Vec<String>,
    ) -> Result<Status> {
        let job = &Job::to_add_up(survey)?;
        let is_sum = job.about.shape == Shape::Sum;
        let counts = &match job.total(survey) {
            Ok(counts) => counts,
            Err(_) if is_sum && survey.faults().is_empty() && survey.shortfalls().is_empty() => {
                refuse!("the pieces' sums are not numbers; merge with the program that wrote them")
            }
            Err(Error::Invalid(faults)) => {
                note(faults);
                let label = job.label().escape_debug();
                fail(
                    "no_total",
                    &format!(
                        "no total of {label}, since the files do not give each piece one sound sum"
                    ),
                );
                return Ok(Status::Negative);
            }
            Err(error) => return Err(error),
        };
        let passed = &match job.check_known(counts) {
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
        // Text shows the total alone, and the rest takes several more passes over the pieces.
        if self.report.is_none() && self.output.format.encoder().is_none() {
            let printed = writer.write_answer(&job.about, counts, &Record::default());
            return printed.map(|()| Status::Done);
        }
        let standing = &Standing::of(survey, job);
        if self.report.is_some() {
            let (paths, digest) = (&self.files, &report::digest(survey));
            pages.push(Merged { paths, survey, job, standing, counts, passed, digest }.page()?);
        }
        let details = details(survey, standing, passed);
        writer.write_answer(&job.about, counts, &details).map(|()| Status::Done)
    }
}

/// The fields after a total, which has `passed` some checks.
pub(crate) fn details(survey: &Survey, standing: &Standing, passed: &[String]) -> Record {
    Record::default()
        .with("plan", standing.plan.to_string())
        .with("files", survey.files.len())
        .with("seconds", (standing.seconds * 1e3).round() / 1e3)
        .with("core_seconds", (standing.core_seconds * 1e3).round() / 1e3)
        .with("checks", passed)
        .with("hosts", super::hosts::field(&survey.hosts()))
        .followed_by(super::overview::confirmation(standing))
        .with("digest", report::digest(survey))
}
