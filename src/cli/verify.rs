//! `everyway verify`.

use std::path::PathBuf;

use clap::Args;

use super::driver::Driver;
use super::flags::{FormatFlag, RunFlags};
use super::record::RecordWriter;
use super::signals::Signals;
use super::status::{Status, note};
use crate::Result;
use crate::engine::{Job, Selection, Survey};

const EXAMPLES: &str = "\
Examples:
  everyway verify run/*                       the saved units of 1000 pieces
  everyway verify run/* --sample all          those of every piece
  everyway verify run/* --whole --sample 3    every unit of three pieces
  everyway verify run/* --whole --piece 17";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Checkpoints of one count, finished or not
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check K saved pieces, or `all` [default: 1000, or 1 with --whole]
    #[arg(long, value_name = "K", value_parser = sample, allow_negative_numbers = true)]
    sample: Option<u64>,
    /// Check this piece instead of a sample; may repeat
    #[arg(long, value_name = "P", conflicts_with_all = ["sample", "seed"])]
    piece: Vec<u64>,
    /// Recompute every unit of each piece, and not only the saved one
    #[arg(long)]
    whole: bool,
    /// Another seed draws another sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

fn sample(text: &str) -> std::result::Result<u64, &'static str> {
    let size = if text == "all" { Some(u64::MAX) } else { text.parse().ok() };
    size.filter(|&size| size > 0).ok_or("expected a number of pieces, 1 or more, or `all`")
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let driver = Driver::new(&self.run, signals);
        let survey = Survey::read(&self.files)?;
        let job = Job::of_survey(&survey)?;
        let &Arguments { sample, ref piece, whole, seed, ref output, .. } = self;
        let bad_files = survey.bad_files();
        bad_files.iter().for_each(note);

        let sample = sample.unwrap_or(if whole { 1 } else { 1000 });
        let selection = Selection { sample, seed, named: piece.clone(), whole };
        let label = format!("verifying {}", job.about.label);
        let found = match driver
            .run(&label, |runner| job.problem.verify(&survey, runner, &selection))
        {
            Ok(found) => found,
            Err(error) if bad_files.is_empty() => return Status::Done.unless_cut_short(Err(error)),
            Err(error) => return Status::Negative.despite(Err(error)),
        };
        found.differences.iter().for_each(|(_, sentence)| note(sentence));

        let saved: usize = survey.files.iter().map(|file| file.entries.len()).sum();
        let differing: Vec<_> = found.differences.iter().map(|(piece, _)| *piece).collect();
        // Files that should hold work and hold none have passed no check.
        let is_idle = saved == 0 && !survey.files.iter().all(|file| file.is_finished());
        let is_sound = differing.is_empty() && bad_files.is_empty() && !is_idle;
        let verdict = match &differing[..] {
            _ if is_sound => "all agree".into(),
            [] if is_idle => "nothing is saved yet".into(),
            [] => "they agree, but not every file is sound".into(),
            pieces => format!("these pieces differ: {pieces:?}"),
        };
        let what = if whole { "every unit" } else { "the saved unit" };
        let text = format!("recomputed {what} of {} of {saved} pieces: {verdict}", found.pieces);
        let record = job
            .about
            .blank()
            .with("verified", is_sound)
            .with("whole", whole)
            .with("pieces_saved", saved.to_string())
            .with("pieces_checked", found.pieces.to_string())
            .with("units_checked", found.units.to_string())
            .with("differing", differing);
        let status = if is_sound { Status::Done } else { Status::Negative };
        status.despite(RecordWriter::new(output.format).write(&record, text))
    }
}
