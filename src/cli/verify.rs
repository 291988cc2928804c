//! `everyway verify`.

use std::path::PathBuf;

use clap::Args;

use super::driver::Driver;
use super::flags::{FormatFlag, RunFlags};
use super::record::{Record, RecordWriter};
use super::runs;
use super::status::{Status, note};
use super::values::percent;
use crate::Result;
use crate::engine::{Comparison, Findings, Job, Selection, Survey};
use crate::error::refuse;
use crate::words::counted;

const EXAMPLES: &str = "\
Examples:
  everyway verify run/*                      recount every sum, or a minute's sample of them
  everyway verify run/* --sample all         every sum, however long it takes
  everyway verify run/* --piece 17
  everyway verify run/* --against again/*    compare with a second run
  everyway verify run/* --complete           pass only if two routes computed the whole problem";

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
    /// Pass only if every piece of the plan was computed by two routes [default sample: all that the files have by one]
    #[arg(long, conflicts_with_all = ["piece", "whole", "units_only"])]
    complete: bool,
}

// What `verify` and `repair` share.
#[derive(Args)]
pub struct Check {
    /// Checkpoints of one count or range, finished or not, or directories of them
    #[arg(required = true, value_name = "PATH")]
    pub files: Vec<PathBuf>,
    /// Compare with the checkpoints of another run, instead of recounting
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["sample", "seed"])]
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

/// A run to check, and the one to compare it with, if any.
pub struct Subject<'a> {
    pub survey: &'a Survey,
    against: Option<&'a Survey>,
}

impl Check {
    /// Does `work` on the run of the files, or on that of each side of a range. The worst status stands.
    pub fn each(
        &self,
        work: impl Fn(Subject, &mut RecordWriter) -> Result<Status>,
    ) -> Result<Status> {
        let runs = runs::read(&self.files)?;
        let others = (!self.against.is_empty()).then(|| runs::read(&self.against)).transpose()?;
        let other = |side: Option<u32>| {
            let Some(others) = &others else { return Ok(None) };
            match (others.iter().find(|other| other.0 == side), side) {
                (Some((_, other)), _) => Ok(Some(other)),
                (None, Some(side)) => refuse!(
                    "--against names no range that has the side {side}; finish that, or name the files of one board"
                ),
                (None, None) => refuse!("--against names a range; name the files of one board"),
            }
        };
        let subjects = runs
            .iter()
            .map(|(side, survey)| other(*side).map(|against| (*side, Subject { survey, against })));
        let (mut writer, mut worst) = (RecordWriter::new(self.output.format), Status::Done);
        for (side, subject) in subjects.collect::<Result<Vec<_>>>()? {
            writer.index(side);
            worst = worst.max(work(subject, &mut writer)?);
        }
        Ok(worst)
    }

    /// Recounts or compares, and notes each fault. A comparison also says what it was of.
    pub fn run(
        &self,
        &Subject { survey, against }: &Subject,
        job: &Job,
        selection: Selection,
    ) -> Result<(Findings, Option<Comparison>)> {
        let (found, comparison) = if let Some(against) = against {
            let (found, comparison) = job.compare_surveys(survey, against)?;
            (found, Some(comparison))
        } else {
            let sample = self.sample.or(selection.sample);
            let selection = Selection { sample, seed: self.seed, ..selection };
            let driver = Driver::new(&self.run);
            let label = format!("verifying {}", job.about.label);
            (driver.run(&label, |runner| job.verify_survey(survey, runner, &selection))?, None)
        };
        found.faults.iter().chain(found.differences.values()).for_each(note);
        Ok((found, comparison))
    }
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        self.check.each(|subject, writer| self.verify(&subject, writer))
    }

    fn verify(&self, subject: &Subject, writer: &mut RecordWriter) -> Result<Status> {
        let survey = subject.survey;
        let job = Job::to_check(survey)?;
        let sample = self.whole.then_some(1);
        if self.complete {
            // Said first, since the recount may take days.
            survey.shortfalls().iter().for_each(note);
        }
        let pieces = self.piece.clone();
        let Self { units_only, complete: spare_confirmed, .. } = *self;
        let selection = with_usual_sample(Selection {
            sample,
            seed: None,
            pieces,
            units_only,
            spare_confirmed,
        });
        let (found, comparison) = match self.check.run(subject, &job, selection.clone()) {
            Ok(checked) => checked,
            Err(error) if survey.bad_files().is_empty() => {
                return Status::Done.unless_cut_short(Err(error));
            }
            Err(error) => return Status::Negative.despite(Err(error)),
        };
        if comparison == Some(Comparison::Pieces) && found.unconfirmed > 0 {
            note(format_args!(
                "the other run lacks {}, or holds mere copies; finish it, or count again into new files",
                counted(found.unconfirmed, "piece")
            ));
        }
        let (is_verified, record, text) = describe(&job, &selection, &found, comparison);
        let status = if is_verified { Status::Done } else { Status::Negative };
        status.despite(writer.write(&record, text))
    }
}

/// A selection that spares confirmed pieces is that of `--complete`, and takes all the others.
pub(crate) fn with_usual_sample(selection: Selection) -> Selection {
    let usual = match selection {
        Selection { spare_confirmed: true, .. } => Some(u64::MAX),
        _ => selection.units_only.then_some(1000),
    };
    Selection { sample: selection.sample.or(usual), ..selection }
}

/// Whether a check has passed, its record and its text.
pub(crate) fn describe(
    job: &Job,
    selection: &Selection,
    found: &Findings,
    comparison: Option<Comparison>,
) -> (bool, Record, String) {
    let is_by_piece = comparison == Some(Comparison::Pieces);
    let is_verified =
        if selection.spare_confirmed { found.is_complete() } else { found.is_sound() };
    let check = comparison.map_or("recount", |_| if is_by_piece { "pieces" } else { "totals" });
    let record = (job.about.blank())
        .with("verified", is_verified)
        .with("whole", !selection.units_only)
        .with("pieces_saved", found.saved.to_string())
        .with("pieces_checked", found.pieces.to_string())
        .with("units_checked", found.units.to_string())
        .with("differing", Vec::from_iter(found.differences.keys().copied()))
        .with("sums_checked", found.sums.to_string())
        .with("share_of_work", found.share)
        .with("could_miss", found.could_miss.to_string())
        .with_optional("seed", found.seed.map(|seed| seed.to_string()))
        .with("check", check)
        .with_optional("other_route", is_by_piece.then(|| found.by_two_routes.to_string()))
        .with_optional("unconfirmed", comparison.map(|_| found.unconfirmed.to_string()))
        .with("pieces", found.planned.to_string())
        .with("complete", found.is_complete());
    (is_verified, record, sentences(found, comparison))
}

/// What was checked with the verdict, what it cannot vouch for, and whether it is complete.
fn sentences(found: &Findings, comparison: Option<Comparison>) -> String {
    let Findings { saved, pieces, sums, units, by_two_routes, .. } = found;
    let share = format!("({}% of the whole problem)", percent(found.share));
    let done = match comparison {
        Some(Comparison::Totals) => format!("compared the totals of two plans {share}"),
        Some(Comparison::Pieces) => format!(
            "compared {sums} of {saved} sums {share}, {by_two_routes} of them by different routes"
        ),
        None if pieces < sums => format!(
            "checked {sums} of {saved} sums {share}: {pieces} by a recount, and {} by another computation in the files",
            sums - pieces
        ),
        None => format!(
            "recounted {sums} of {saved} sums {share}, and {} by the plain route",
            counted(units, "saved unit")
        ),
    };
    let mut lines = vec![format!("{done}: {}", verdict(found))];
    lines.extend((comparison != Some(Comparison::Totals)).then(|| gap(found)));
    lines.push(completeness(found));
    lines.join("\n")
}

fn verdict(found: &Findings) -> String {
    match (&Vec::from_iter(found.differences.keys())[..], found.faults.first()) {
        _ if found.is_sound() => "all agree".into(),
        ([], Some(fault)) => format!("not verified: {}", fault.lines().next().unwrap_or_default()),
        ([], None) => {
            format!("not verified: no other computation of {}", counted(found.unconfirmed, "piece"))
        }
        (pieces, _) if pieces.len() > 20 => format!("{} pieces differ", pieces.len()),
        (pieces, _) => format!("these pieces differ: {pieces:?}"),
    }
}

/// The saved sums that could be wrong all the same.
fn gap(found: &Findings) -> String {
    let Findings { saved, sums, could_miss, .. } = found;
    match found.seed {
        _ if sums == saved => "no saved sum was left out".into(),
        Some(seed) if *sums > 0 => format!(
            "the sample (--seed {seed}) finds a fault in {} or more pieces 19 times in 20, and may miss a smaller one",
            could_miss + 1
        ),
        Some(seed) => format!("the sample (--seed {seed}) would miss any wrong sum"),
        None => format!("a fault in any of the other {could_miss} sums would be missed"),
    }
}

fn completeness(found: &Findings) -> String {
    let Findings { planned, by_two_routes, .. } = found;
    if found.is_complete() {
        "complete: two routes computed every piece of the plan".into()
    } else if by_two_routes < planned {
        format!(
            "not complete: two routes computed {by_two_routes} of the plan's {}",
            counted(planned, "piece")
        )
    } else {
        "not complete: the check failed".into()
    }
}
