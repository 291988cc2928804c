//! Runs a file of command lines, and keeps a JSON record of each. `docs/batch.md` has the rules.
//!
//! `command` reads a line and `jobs` the file of them. `process` runs one job, `record` is what it
//! leaves, and `results` is the file of records. This file decides which job starts when.

pub(crate) mod command;
mod expand;
pub(crate) mod jobs;
mod process;
pub(crate) mod record;
mod results;

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::engine::Cancel;
use crate::input::Input;
use crate::{Error, Result};
use command::Command;
use jobs::{Job, Jobs};
use process::Launcher;
use record::Record;
use results::Results;

/// Set to `json`, this variable asks a command for the JSON line of a failure, whatever its format.
pub const ERRORS_VARIABLE: &str = "EVERYWAY_ERRORS";

/// How the jobs are run.
pub struct Settings {
    pub program: PathBuf,
    /// The time that a job may take.
    pub timeout: Option<Duration>,
    /// Whether a job whose record is not `ok` runs again.
    pub retry: bool,
    /// The most jobs that run at one time.
    pub at_once: usize,
}

/// Jobs and their results file, which is locked.
pub struct Batch {
    jobs: Jobs,
    results: Results,
    settings: Settings,
}

/// How a run left the results.
pub struct Summary {
    pub ran: u64,
    /// The number of records that moved to the archive.
    pub retired: u64,
    pub archive: PathBuf,
    /// The number of jobs with each status, in the order of their first lines.
    pub statuses: Vec<(String, u64)>,
}

impl Batch {
    /// Reads all the jobs and the records so far, and refuses before anything runs.
    pub fn open(input: Input, results: &Path, settings: Settings) -> Result<Self> {
        let jobs = Jobs::read(input)?;
        let results = Results::open(results, &jobs, settings.retry)?;
        Ok(Self { jobs, results, settings })
    }

    /// Runs the unfinished jobs until `cancel` is set, and puts the records in order.
    pub fn run(mut self, cancel: &Cancel, on_record: impl Fn(&Record)) -> Result<Summary> {
        let launcher = Launcher::new(&self.settings, self.results.path(), cancel);
        let ran = thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let (mut running, mut ran) = (Vec::<(usize, Option<Command>)>::new(), 0);
            let mut waiting = self.jobs.in_order()?;
            let mut next: Option<(Job, Option<Command>)> = None;
            let mut dispatch = || loop {
                while next.is_none()
                    && let Some(job) = waiting.next().transpose()?
                {
                    if self.results.is_due(job.index, self.settings.retry) {
                        let command = Command::parse(&job.text).ok();
                        next = Some((job, command));
                    }
                }
                let may_start = |(_, command): &mut (Job, Option<Command>)| {
                    let mut others = running.iter().filter_map(|(_, other)| other.as_ref());
                    !cancel.is_cancelled()
                        && running.len() < self.settings.at_once
                        && !command.as_ref().is_some_and(|own| others.any(|it| own.waits_for(it)))
                };
                if let Some((job, command)) = next.take_if(may_start) {
                    running.push((job.index, command));
                    let (sender, launcher) = (sender.clone(), &launcher);
                    thread::Builder::new()
                        .spawn_scoped(scope, move || sender.send((job.index, launcher.run(&job))))
                        .map_err(|error| Error::io("start a thread for a job", error))?;
                } else if running.is_empty() {
                    return Ok(ran);
                } else if let Ok((index, record)) = receiver.recv() {
                    running.retain(|(other, _)| *other != index);
                    if let Some(record) = record? {
                        self.results.append(&self.jobs, &record)?;
                        on_record(&record);
                        ran += 1;
                    }
                }
            };
            // No job may outlive the batch.
            dispatch().inspect_err(|_: &Error| cancel.cancel())
        })?;
        let retired = self.results.put_in_order(&self.jobs)?;
        let (archive, statuses) = (self.results.archive(), self.results.statuses());
        Ok(Summary { ran, retired, archive, statuses })
    }
}

/// `path` with `suffix` after its whole name.
fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
