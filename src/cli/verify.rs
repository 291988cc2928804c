//! `everyway verify`.

use std::path::PathBuf;

use clap::Args;

use super::driver::Driver;
use super::flags::{FormatFlag, RunFlags};
use super::record::{Record, RecordWriter};
use super::signals::Signals;
use super::status::{Status, note};
use crate::Result;
use crate::engine::{Comparison, Findings, Job, Selection, Survey};
use crate::words::counted;

const EXAMPLES: &str = "\
Examples:
  everyway verify run/*                      recount every sum, or a minute's sample of them
  everyway verify run/* --sample all         every sum, however long it takes
  everyway verify run/* --piece 17
  everyway verify run/* --against again/*    compare with a second run";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    check: Check,
    /// Check this piece instead of a sample; may repeat
    #[arg(long, value_name = "P", conflicts_with_all = ["sample", "seed", "against"])]
    piece: Vec<u64>,
    /// Recount whole pieces, as is the default, but sample only one unless --sample says more
    #[arg(long, conflicts_with = "against")]
    whole: bool,
    /// Check no sums, but only each piece's saved unit, by the plain route [default sample: 1000]
    #[arg(long, conflicts_with_all = ["whole", "against"])]
    units_only: bool,
}

// What `verify` and `repair` share.
#[derive(Args)]
pub struct Check {
    /// Checkpoints of one count, finished or not
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Compare with the checkpoints of another run, instead of recounting
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["sample", "seed"])]
    pub against: Vec<PathBuf>,
    /// Recount K saved pieces, or `all` [default: as many as take a minute]
    #[arg(long, value_name = "K", value_parser = sample, allow_negative_numbers = true)]
    sample: Option<u64>,
    /// Draw the sample from this seed [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    pub output: FormatFlag,
    #[command(flatten)]
    pub run: RunFlags,
}

fn sample(text: &str) -> std::result::Result<u64, &'static str> {
    let size = if text == "all" { Some(u64::MAX) } else { text.parse().ok() };
    size.filter(|&size| size > 0).ok_or("expected a number of pieces, 1 or more, or `all`")
}

impl Check {
    /// Recounts or compares, and notes each fault. A comparison also says what it was of.
    pub fn run(
        &self,
        (survey, job): (&Survey, &Job),
        selection: Selection,
        signals: &Signals,
    ) -> Result<(Findings, Option<Comparison>)> {
        let (found, comparison) = if self.against.is_empty() {
            let selection = Selection {
                sample: self.sample.or(selection.sample),
                seed: self.seed,
                ..selection
            };
            let (driver, label) =
                (Driver::new(&self.run, signals), format!("verifying {}", job.about.label));
            (driver.run(&label, |runner| job.problem.verify(survey, runner, &selection))?, None)
        } else {
            let (found, comparison) = job.compare_surveys(survey, &Survey::read(&self.against)?)?;
            (found, Some(comparison))
        };
        found.faults.iter().chain(found.differences.values()).for_each(note);
        Ok((found, comparison))
    }
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let survey = Survey::read(&self.check.files)?;
        let job = Job::to_check(&survey)?;
        let sample = if self.units_only { Some(1000) } else { self.whole.then_some(1) };
        let selection = Selection {
            sample,
            seed: None,
            pieces: self.piece.clone(),
            units_only: self.units_only,
        };
        let (found, comparison) = match self.check.run((&survey, &job), selection, signals) {
            Ok(checked) => checked,
            Err(error) if survey.bad_files().is_empty() => {
                return Status::Done.unless_cut_short(Err(error));
            }
            Err(error) => return Status::Negative.despite(Err(error)),
        };
        let crossed = comparison.and_then(|comparison| match comparison {
            Comparison::Pieces { crossed } => Some(crossed.to_string()),
            Comparison::Totals => None,
        });
        let record = (job.about.blank())
            .with("verified", found.is_sound())
            .with("whole", !self.units_only)
            .followed_by(fields(&found))
            .with("check", comparison.map_or("recount", Comparison::name))
            .with_optional("other_route", crossed);
        let status = if found.is_sound() { Status::Done } else { Status::Negative };
        let mut writer = RecordWriter::new(self.check.output.format);
        status.despite(writer.write(&record, sentences(&found, comparison)))
    }
}

fn fields(found: &Findings) -> Record {
    Record::default()
        .with("pieces_saved", found.saved.to_string())
        .with("pieces_checked", found.pieces.to_string())
        .with("units_checked", found.units.to_string())
        .with("differing", Vec::from_iter(found.differences.keys().copied()))
        .with("sums_checked", found.sums.to_string())
        .with("share_of_work", found.share)
        .with("could_miss", found.could_miss.to_string())
        .with_optional("seed", found.seed.map(|seed| seed.to_string()))
}

/// The verdict, and what it cannot vouch for.
fn sentences(found: &Findings, comparison: Option<Comparison>) -> String {
    let Findings { saved, sums, units, could_miss, .. } = found;
    let differing = Vec::from_iter(found.differences.keys());
    let verdict = match &differing[..] {
        _ if found.is_sound() => "all agree".into(),
        [] => format!("not verified: {}", found.faults[0].lines().next().unwrap_or_default()),
        pieces if pieces.len() > 20 => format!("{} pieces differ", pieces.len()),
        pieces => format!("these pieces differ: {pieces:?}"),
    };
    // Rounded down, so that 100% is all of it.
    let digits = (1.0 - (100.0 * found.share).log10().floor()).clamp(1.0, 9.0) as i32;
    let percent = (100.0 * found.share * 10_f64.powi(digits)).floor() / 10_f64.powi(digits);
    let part = format!("{sums} of {saved} sums ({percent}% of the work)");
    let done = match comparison {
        Some(Comparison::Totals) => return format!("compared the totals of two plans: {verdict}"),
        Some(Comparison::Pieces { crossed }) => {
            format!("compared {part}, {crossed} of them by different routes")
        }
        None => {
            format!("recounted {part}, and {} by the plain route", counted(units, "saved unit"))
        }
    };
    let gap = match found.seed {
        _ if sums == saved => "no saved sum was left out".into(),
        Some(seed) if *sums > 0 => format!(
            "the sample (--seed {seed}) finds a fault in {} or more pieces 19 times in 20, and may miss a smaller one",
            could_miss + 1
        ),
        Some(seed) => format!("the sample (--seed {seed}) would miss any wrong sum"),
        None => format!("a fault in any of the other {could_miss} sums would be missed"),
    };
    format!("{done}: {verdict}\n{gap}")
}
