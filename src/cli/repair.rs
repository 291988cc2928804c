//! `everyway repair`.

use clap::Args;

use super::record::{Record, RecordWriter};
use super::runs;
use super::status::{Status, note};
use super::verify::{Check, Subject};
use crate::Result;
use crate::engine::{Comparison, Dropped, Job, Selection, Survey, Unwanted};
use crate::error::refuse;

const EXAMPLES: &str = "\
Examples:
  everyway repair run/* --sample all         recount every sum, and drop those that differ
  everyway repair run/* --against again/*    drop from the first run what the second disputes
  everyway repair run/* --piece 17
  everyway repair run/* --host node7         drop all that this host computed";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    check: Check,
    /// Drop this piece, without a check; may repeat
    #[arg(long, value_name = "P", conflicts_with_all = ["sample", "seed", "against"])]
    piece: Vec<u64>,
    /// Drop all that this host computed, without a check; may repeat
    #[arg(long, value_name = "NAME", conflicts_with_all = ["sample", "seed", "against", "piece"])]
    host: Vec<String>,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        if !self.piece.is_empty() || !self.host.is_empty() {
            let survey = &runs::read_one(&self.check.files, "--piece or --host")?;
            survey.bad_files().iter().for_each(note);
            let mut pieces = self.piece.clone();
            pieces.sort_unstable();
            let unwanted = match self.host.is_empty() {
                true => Unwanted::Pieces(&pieces),
                false => Unwanted::Hosts(&self.host),
            };
            let writer = &mut RecordWriter::new(self.check.output.format);
            return self.take_out(&unwanted, survey, survey.bad_files().is_empty(), writer);
        }
        self.check.each(|subject, writer| self.check_and_repair(&subject, writer))
    }

    fn check_and_repair(&self, subject: &Subject, writer: &mut RecordWriter) -> Result<Status> {
        let job = Job::to_check(subject.survey)?;
        let (found, comparison) = self.check.run(subject, &job, Selection::default())?;
        if comparison == Some(Comparison::Totals) {
            refuse!("runs of different plans have no pieces in common; leave out --against");
        }
        note(format_args!("note: {} of {} sums were checked", found.sums, found.saved));
        let pieces = Vec::from_iter(found.differences.into_keys());
        self.take_out(&Unwanted::Pieces(&pieces), subject.survey, found.faults.is_empty(), writer)
    }

    /// Drops pieces from every file that holds them. `is_sound` says whether nothing else is wrong.
    fn take_out(
        &self,
        unwanted: &Unwanted,
        survey: &Survey,
        is_sound: bool,
        writer: &mut RecordWriter,
    ) -> Result<Status> {
        let mut printed = Ok(());
        let mut files = 0;
        let runner = self.check.run.runner();
        unwanted.require_in(survey)?;
        for file in &survey.files {
            let Some(Dropped { path, pieces, kept_in }) = unwanted.drop_from(file, &runner)? else {
                continue;
            };
            let (path, kept_in) = (path.display().to_string(), kept_in.display().to_string());
            let text =
                format!("{path}: dropped {} pieces, whose lines are in {kept_in}", pieces.len());
            let record = Record::default().with("file", path).with("dropped", pieces);
            // The repair goes on whatever happens to its report.
            printed = printed.and(writer.write(&record.with("kept_in", kept_in), text));
            files += 1;
        }
        note(match files {
            0 => "note: nothing was dropped",
            _ => "note: the commands that wrote these files now compute those pieces again",
        });
        if is_sound { Status::Done } else { Status::Negative }.despite(printed)
    }
}
