//! `everyway repair`.

use clap::Args;

use super::record::{Record, RecordWriter};
use super::status::{Status, note};
use super::verify::Check;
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
        let survey = Survey::read(&self.check.files)?;
        let mut pieces = self.piece.clone();
        let mut is_sound = survey.bad_files().is_empty();
        if pieces.is_empty() && self.host.is_empty() {
            let job = Job::to_check(&survey)?;
            let (found, comparison) = self.check.run(&survey, &job, Selection::default())?;
            if comparison == Some(Comparison::Totals) {
                refuse!("runs of different plans have no pieces in common; leave out --against");
            }
            note(format_args!("note: {} of {} sums were checked", found.sums, found.saved));
            is_sound = found.faults.is_empty();
            pieces = found.differences.into_keys().collect();
        } else {
            survey.bad_files().iter().for_each(note);
        }
        pieces.sort_unstable();
        let unwanted = if self.host.is_empty() {
            Unwanted::Pieces(&pieces)
        } else {
            Unwanted::Hosts(&self.host)
        };
        let mut writer = RecordWriter::new(self.check.output.format);
        let mut printed = Ok(());
        let mut files = 0;
        let runner = self.check.run.runner();
        unwanted.require_in(&survey)?;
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
