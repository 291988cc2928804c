//! `everyway finish`, and the commands of it that `status --machines` prints.

use std::path::{Path, PathBuf};

use clap::Args;

use super::counter::Counter;
use super::flags::{CountFlags, FormatFlag, IsaFlag};
use super::record::{Record, RecordWriter};
use super::runs;
use super::status::{Status, note};
use crate::engine::{Job, Standing, Survey};
use crate::error::refuse;
use crate::words::{core_time, counted};
use crate::{Error, Isa, Result};

const EXAMPLES: &str = "\
Examples:
  everyway finish run --checkpoint run/rest                all that the files in run lack
  everyway finish run --shard 2/3 --checkpoint run/rest2   a third of that";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Checkpoints of one count, or directories of them. They hold the problem and its plan
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    isa: IsaFlag,
    #[command(flatten)]
    flags: CountFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        if self.flags.estimate {
            refuse!("finish takes no --estimate; `everyway status` gives the time that is left");
        }
        let survey = runs::read_one(&[&self.files[..], &self.flags.except].concat(), "finish")?;
        let job = Job::of_survey(&survey, self.isa.require()?)?;
        Counter::new(&self.flags).except(survey)?.count(|| Ok(job)).map(|()| Status::Done)
    }
}

/// Prints a command for each of so many `machines`, which between them finish the run at `paths`.
pub fn print_commands(paths: &[PathBuf], machines: u32, output: &FormatFlag) -> Result<Status> {
    let survey = runs::read_one(paths, "--machines")?;
    let job = Job::of_survey(&survey, Isa::best())?;
    let Standing { core_seconds_left, faults, .. } = Standing::of(&survey, &job);
    faults.iter().for_each(note);
    let assignments = survey.deal(machines, &|piece| job.problem.cost(piece));
    let (files, directory) = (words(paths)?, directory(paths, &survey));
    let mut writer = RecordWriter::new(output.format);
    let printed = assignments.iter().try_for_each(|own| {
        let shards = own.shards.to_string();
        let name = format!("rest-{}", shards.replace('/', "-of-"));
        let checkpoint = words(&[directory.join(name)])?;
        let command = format!("everyway finish {files} --shard {shards} --checkpoint {checkpoint}");
        let seconds = core_seconds_left.map(|left| (left * own.share * 1e3).round() / 1e3);
        let record = Record::default().with("shard", shards).with("command", &*command);
        writer.write(&record.with_optional("core_seconds", seconds), command)
    });
    let longest = assignments.iter().map(|own| own.share).fold(0.0, f64::max);
    match core_seconds_left {
        _ if assignments.is_empty() => note("note: no piece is left"),
        Some(left) => note(format_args!(
            "note: about {} are left, in {}, and the longest takes about {}",
            core_time(left),
            counted(assignments.len(), "command"),
            core_time(left * longest)
        )),
        None => {}
    }
    if faults.is_empty() { Status::Done } else { Status::Negative }.despite(printed)
}

/// Where the new checkpoints of a run belong.
fn directory<'a>(paths: &'a [PathBuf], survey: &'a Survey) -> &'a Path {
    let named = paths.iter().find(|path| path.is_dir()).map(PathBuf::as_path);
    named.or(survey.files[0].path.parent()).unwrap_or(Path::new(""))
}

/// Paths as words of a shell command, none of which looks like a flag.
pub fn words(paths: &[PathBuf]) -> Result<String> {
    let word = |path: &PathBuf| {
        let text = path.to_str().map(|text| match text.starts_with('-') {
            true => format!("./{text}"),
            false => text.into(),
        });
        let quoted = text.and_then(|text| shlex::try_quote(&text).ok().map(String::from));
        let path = path.display();
        quoted.ok_or_else(|| Error::Invalid(format!("{path} is not UTF-8 text; rename it")))
    };
    Ok(paths.iter().map(word).collect::<Result<Vec<_>>>()?.join(" "))
}
