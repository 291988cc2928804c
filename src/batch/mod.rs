//! Runs a file of command lines, and keeps a JSON record of each. `docs/batch.md` has the rules.
//!
//! `command` reads a line and `jobs` the file of them. `expand` and `pattern` find the files that a line
//! names, and `inputs` tells whether they have changed. `process` runs one job, `record` is what it
//! leaves, and `results` is the file of records. This file decides which job starts when.

pub(crate) mod command;
mod expand;
mod inputs;
pub(crate) mod jobs;
pub(crate) mod pattern;
mod process;
pub(crate) mod record;
pub(crate) mod results;

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use crate::engine::Cancel;
use crate::input::Input;
use crate::{Error, Result};
use command::{Command, Job};
use expand::Expanded;
use inputs::Inputs;
pub use inputs::Picker;
use jobs::Jobs;
pub use process::{ERRORS_VARIABLE, Settings};
use process::{Executor, Task};
use record::Record;
use results::Results;

/// Jobs and their results file, which is locked.
pub struct Batch {
    jobs: Jobs,
    results: Results,
    settings: Settings,
    picker: Picker,
    /// The records that have moved to the archive so far.
    retired: u64,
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
    pub fn open(input: Input, path: &Path, settings: Settings, picker: Picker) -> Result<Self> {
        let jobs = Jobs::read(input)?;
        let results = Results::open(path, &jobs)?;
        let mut batch = Self { jobs, results, settings, picker, retired: 0 };
        if batch.add_digests()? {
            batch.retired = batch.results.put_in_order(&batch.jobs)?;
            batch.results = Results::open(path, &batch.jobs)?;
        }
        if let Err(refusal) = batch.results.require_own_archive()
            && batch.replaces_a_record()?
        {
            return Err(refusal);
        }
        Ok(batch)
    }

    /// Whether any record got a digest. That must be saved before a new record makes the file younger.
    fn add_digests(&mut self) -> Result<bool> {
        let mut has_added = false;
        for job in self.jobs.in_order()? {
            let job = job?;
            if self.results.lacks_digest(job.index) {
                has_added |= self.results.add_digest(job.index, &inputs_of(&job, &mut self.picker));
            }
        }
        Ok(has_added)
    }

    fn replaces_a_record(&mut self) -> Result<bool> {
        for job in self.jobs.in_order()? {
            let job = job?;
            let inputs = inputs_of(&job, &mut self.picker);
            if self.results.has_record(job.index)
                && self.results.is_due(job.index, &inputs, self.settings.retry)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs the unfinished jobs until `cancel` is set, and puts the records in order.
    pub fn run(mut self, cancel: &Cancel, on_record: impl Fn(&Record)) -> Result<Summary> {
        let spill = self.results.path.with_added_extension("files");
        let executor = Executor { settings: &self.settings, spill, cancel };
        let ran = thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let (mut running, mut ran) = (Vec::<(usize, Option<Command>)>::new(), 0);
            let mut waiting = self.jobs.in_order()?;
            let mut next = None;
            let mut dispatch = || loop {
                if next.is_none()
                    && let Some(job) = waiting.next().transpose()?
                {
                    let command = Command::parse(&job.text);
                    next = Some((job, command));
                }
                let may_start = |(_, command): &mut (Job, std::result::Result<Command, _>)| {
                    let mut others = running.iter().filter_map(|(_, other)| other.as_ref());
                    !cancel.is_cancelled()
                        && running.len() < self.settings.at_once
                        && !command.as_ref().is_ok_and(|own| others.any(|it| own.waits_for(it)))
                };
                if let Some((job, command)) = next.take_if(may_start) {
                    // Only now, since an earlier job may have written what this one reads.
                    let expanded = command.as_ref().map(Expanded::new).map_err(String::clone);
                    let inputs = expanded.as_ref().map(|it| Inputs::of(it, &mut self.picker));
                    let inputs = inputs.unwrap_or_default();
                    if !self.results.is_due(job.index, &inputs, self.settings.retry) {
                        continue;
                    }
                    let is_partial = command.as_ref().is_ok_and(|command| command.is_partial());
                    running.push((job.index, command.ok()));
                    let task = Task { job, expanded, inputs, is_partial };
                    let (sender, executor) = (sender.clone(), &executor);
                    thread::Builder::new()
                        .spawn_scoped(scope, move || {
                            sender.send((task.job.index, executor.run(&task)))
                        })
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
        let retired = self.retired + self.results.put_in_order(&self.jobs)?;
        let (archive, statuses) = (self.results.archive(), self.results.statuses());
        Ok(Summary { ran, retired, archive, statuses })
    }
}

/// A line that is no command has none.
fn inputs_of(job: &Job, picker: &mut Picker) -> Inputs {
    let command = Command::parse(&job.text);
    command.map(|command| Inputs::of(&Expanded::new(&command), picker)).unwrap_or_default()
}
