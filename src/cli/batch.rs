//! `everyway batch`.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgMatches, Args};

use super::flags::with_default_verb;
use super::signals;
use super::status::{Status, note};
use crate::batch::record::Record;
use crate::batch::{Batch, Picker, Settings, Summary};
use crate::engine::files_at;
use crate::input::Input;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway batch jobs.txt results.jsonl    run again, it skips what is finished and unchanged
  everyway batch jobs.txt results.jsonl --jobs 4 --timeout 60
  everyway batch jobs.txt results.jsonl --retry";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A command a line; - is standard input
    #[arg(value_name = "JOBS")]
    file: PathBuf,
    /// A JSON record a line, in the order of the jobs
    results: PathBuf,
    /// Run this many jobs at once
    #[arg(long, value_name = "K", default_value_t = 1, allow_negative_numbers = true,
        value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: u16,
    /// Stop a job that takes longer
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// Run again the jobs that are not ok
    #[arg(long)]
    retry: bool,
    /// The program that runs the jobs [default: $EVERYWAY, or this one]
    #[arg(long, value_name = "PATH")]
    everyway: Option<PathBuf>,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e8).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.001 to 1e8")
}

impl Arguments {
    pub fn run(&self, parser: clap::Command) -> Result<Status> {
        let timeout = self.timeout.unwrap_or(Duration::MAX);
        let (retry, at_once) = (self.retry, self.jobs.into());
        let settings = Settings { program: self.program()?, timeout, retry, at_once };
        let jobs = Input::open(Some(&self.file))?;
        let batch = Batch::open(jobs, &self.results, settings, picker(parser))?;
        let ended =
            signals::cancelling(|cancel| Ok(self.sum_up(&batch.run(&cancel, show_progress)?)));
        ended.inspect_err(|_| {
            note("batch: stopped; the finished jobs are kept, and the same command goes on");
        })
    }

    fn program(&self) -> Result<PathBuf> {
        let variable = std::env::var_os("EVERYWAY").filter(|name| !name.is_empty());
        let Some(name) = self.everyway.clone().or(variable.map(PathBuf::from)) else {
            return crate::machine::program()
                .map_err(|error| Error::io("find this program", error));
        };
        which::which(&name).map_err(|_| {
            Error::Invalid(format!(
                "cannot find the program {}; correct --everyway or $EVERYWAY, or leave both out",
                name.display()
            ))
        })
    }

    fn sum_up(&self, Summary { ran, retired, archive, statuses }: &Summary) -> Status {
        if *retired > 0 {
            note(format_args!(
                "batch: records that were replaced or have no job, now in {}: {retired}",
                archive.display()
            ));
        }
        let total: u64 = statuses.iter().map(|(_, count)| count).sum();
        let parts = statuses.iter().map(|(name, count)| format!("{count} {}", name.escape_debug()));
        let (results, parts) = (self.results.display(), Vec::from_iter(parts).join(", "));
        note(format_args!("batch: ran {ran} of {total} jobs; {results} has {parts}"));
        if statuses.iter().all(|(name, _)| name == "ok") { Status::Done } else { Status::Negative }
    }
}

/// Finds the files that a job reads, by parsing its arguments as the job itself will.
fn picker(mut parser: clap::Command) -> Picker {
    Box::new(move |arguments| {
        let words = [OsString::from("everyway")].into_iter().chain(arguments.iter().cloned());
        let words = with_default_verb(&parser, words.collect());
        match parser.try_get_matches_from_mut(words) {
            // It changes its files, and a second time would drop what has been counted again since.
            Ok(matches) if matches.subcommand_name() == Some("repair") => Vec::new(),
            Ok(matches) => files_read("everyway", &matches),
            Err(_) => possible_files(arguments),
        }
    })
}

/// Every path among the arguments of a verb is read, unless it is named here.
fn files_read(verb: &str, matches: &ArgMatches) -> Vec<PathBuf> {
    if let Some((verb, inner)) = matches.subcommand() {
        return files_read(verb, inner);
    }
    let is_read = |id: &&str| match *id {
        "checkpoint" | "dir" | "everyway" | "html" | "out" | "report" | "results" => false,
        // The sides of a knight's board. Only `check` may have its file in their place.
        "rows" | "columns" => verb == "check",
        _ => true,
    };
    let ids = matches.ids().map(clap::Id::as_str).filter(is_read);
    let paths = ids.filter_map(|id| matches.try_get_many::<PathBuf>(id).ok()?).flatten();
    // A directory of checkpoints changes with its files.
    paths.flat_map(|path| files_at(path).flatten()).collect()
}

/// The program of `--everyway` may take arguments that this one refuses. Any but a checkpoint may then be
/// a file that it reads.
fn possible_files(arguments: &[OsString]) -> Vec<PathBuf> {
    let (mut files, mut words) = (Vec::new(), arguments.iter());
    while let Some(word) = words.next() {
        match word.to_str().and_then(|word| word.split_once('=')) {
            _ if word == "--checkpoint" => _ = words.next(),
            Some(("--checkpoint", _)) => {}
            Some((flag, value)) if flag.starts_with("--") => files.push(PathBuf::from(value)),
            _ => files.push(word.into()),
        }
    }
    files.retain(|file| file.is_file());
    files
}

fn show_progress(record: &Record) {
    if std::io::stderr().is_terminal() {
        let (line, status, seconds) = (record.line(), record.status(), record.seconds());
        let command = record.command().replace(char::is_control, " ");
        note(format_args!("batch: line {line}: {status}, {seconds} s: {command}"));
    }
}
