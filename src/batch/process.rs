//! Runs one job as a process, and makes its record.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::command::Job;
use super::expand::Expanded;
use super::inputs::{Inputs, is_stream};
use super::record::Record;
use crate::engine::Cancel;
use crate::launcher::{Background, Ending, Process, Stop};
use crate::{Error, Result};

/// More output than this goes to a file, so that no job can exhaust the memory.
const MOST_INLINE_BYTES: u64 = 1 << 20;

/// How soon a thread that waits for a pipe sees that the batch is cancelled.
const POLL: Duration = Duration::from_millis(10);

/// Set to `json`, this variable asks a command for the JSON line of a failure, whatever its format.
pub const ERRORS_VARIABLE: &str = "EVERYWAY_ERRORS";

/// How the jobs are run.
pub struct Settings {
    pub program: PathBuf,
    /// The time that a job may take.
    pub timeout: Duration,
    /// Whether a job whose record is not `ok` runs again.
    pub retry: bool,
    /// The most jobs that run at one time.
    pub at_once: usize,
}

/// A job that is about to start.
pub struct Task {
    pub job: Job,
    /// Or why it cannot.
    pub expanded: std::result::Result<Expanded, String>,
    pub inputs: Inputs,
    pub is_partial: bool,
}

pub struct Executor<'a> {
    pub settings: &'a Settings,
    /// The directory for large outputs.
    pub spill: PathBuf,
    pub cancel: &'a Cancel,
}

impl Executor<'_> {
    /// The record of a job, or `None` if it was cut short by cancelling.
    pub fn run(&self, task: &Task) -> Result<Option<Record>> {
        // Taken first, so that an edit while the job runs makes it run again.
        let digest = task.inputs.digest();
        Ok(self.execute(task)?.map(|record| record.with_inputs(digest)))
    }

    fn execute(&self, Task { job, expanded, is_partial, .. }: &Task) -> Result<Option<Record>> {
        let Expanded { arguments, source } = match expanded {
            Ok(expanded) => expanded,
            Err(fault) => return Ok(Some(invalid(job, fault))),
        };
        let source = match source.as_deref().map_or(Ok(Stdio::null()), |path| self.open(path)) {
            Ok(source) => source,
            Err(_) if self.cancel.is_cancelled() => return Ok(None),
            Err(fault) => return Ok(Some(invalid(job, &fault))),
        };
        let action =
            |what: String| move |error| Error::io(format!("{what} for line {}", job.line), error);
        let keeping = || action(format!("keep output in or beside {}", self.spill.display()));
        let running = || action(format!("run {}", self.settings.program.display()));
        // Beside the results, since the temporary directory is often held in memory.
        let capture = || {
            let file = tempfile::tempfile_in(std::path::absolute(&self.spill)?.with_file_name(""))?;
            Ok((file.try_clone()?, file))
        };
        let (stdout, output) = capture().map_err(keeping())?;
        let (stderr, errors) = capture().map_err(keeping())?;
        let mut command = Command::new(&self.settings.program);
        command.args(arguments).env(ERRORS_VARIABLE, "json");
        command.stdin(source).stdout(stdout).stderr(stderr);

        let process = match Process::start(command, Stop::Gently) {
            Err(error) if error.kind() == ErrorKind::ArgumentListTooLong => {
                let fault = "its patterns match more files than one command can take";
                return Ok(Some(invalid(job, fault)));
            }
            process => process.map_err(running())?,
        };
        let ending = process.wait(self.settings.timeout, &|| !self.cancel.is_cancelled());
        let Ending { status: exit, time, was_stopped } = ending.map_err(running())?;
        let seconds = (time.as_secs_f64() * 1e4).round() / 1e4;
        if !exit.success() && self.cancel.is_cancelled() {
            return Ok(None);
        }

        let time_limit = Error::TimeLimit(Duration::ZERO).kind();
        let said = take_kind(&errors).map_err(keeping())?;
        let kind = if was_stopped && !exit.success() { Some(time_limit) } else { said.as_deref() };
        let status = match kind {
            _ if exit.success() => "ok",
            Some(kind) if kind == time_limit => "timeout",
            _ => "failed",
        };
        let mut record =
            Record::new(job, status).with("exit_code", exit_code(exit)).with("seconds", seconds);
        if let Some(kind) = kind {
            record = record.with("kind", kind);
        }
        if exit.success() && *is_partial {
            record = record.with("partial", true);
        }
        let record = self.keep(record, "output", output).map_err(keeping())?;
        self.keep(record, "stderr", errors).map(Some).map_err(keeping())
    }

    /// The file after `<`, or why it cannot be read.
    fn open(&self, path: &Path) -> std::result::Result<Stdio, String> {
        let file = match path {
            _ if path.is_dir() => Err(ErrorKind::IsADirectory.into()),
            _ if is_stream(path) => self.open_stream(path.into()),
            _ => File::open(path),
        };
        file.map(Stdio::from).map_err(|error| format!("cannot read {}: {error}", path.display()))
    }

    /// Opening a pipe waits for its writer, and so is left to a thread that nobody joins.
    fn open_stream(&self, path: PathBuf) -> io::Result<File> {
        let started = Instant::now();
        let opening = Background::start(move || File::open(path))?;
        while !opening.ends_within(POLL) {
            if started.elapsed() >= self.settings.timeout || self.cancel.is_cancelled() {
                return Err(io::Error::other("nothing began to write to it within --timeout"));
            }
        }
        opening.join()
    }

    /// Adds what a stream holds to the record, or the name of a file that holds it.
    fn keep(&self, record: Record, field: &str, mut stream: File) -> io::Result<Record> {
        stream.rewind()?;
        if stream.metadata()?.len() <= MOST_INLINE_BYTES {
            let mut bytes = Vec::new();
            stream.read_to_end(&mut bytes)?;
            let text = String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(&bytes));
            let object = |line| serde_json::from_str(line).ok().filter(Value::is_object);
            return Ok(match text.split('\n').map(object).collect::<Option<Vec<_>>>() {
                Some(objects) if field == "output" => record.with("records", objects),
                _ => record.with(field, &*text),
            });
        }
        fs::create_dir_all(&self.spill)?;
        let (mut builder, prefix) = (tempfile::Builder::new(), format!("{field}-"));
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut kept = builder.prefix(&prefix).tempfile_in(&self.spill)?;
        io::copy(&mut stream, kept.as_file_mut())?;
        kept.as_file().sync_data()?;
        let path = self.spill.join(kept.keep()?.1.file_name().unwrap_or_default());
        Ok(record.with(&format!("{field}_file"), path.to_string_lossy()))
    }
}

fn invalid(job: &Job, fault: &str) -> Record {
    Record::new(job, "invalid")
        .with("exit_code", Value::Null)
        .with("seconds", 0)
        .with("output", "")
        .with("stderr", format!("batch: {fault}"))
}

/// Cuts the JSON line of a failure from the end of a job's standard error, and returns its `kind`.
fn take_kind(mut errors: &File) -> io::Result<Option<String>> {
    let start = errors.metadata()?.len().saturating_sub(MOST_INLINE_BYTES);
    errors.seek(SeekFrom::Start(start))?;
    let mut tail = Vec::new();
    errors.read_to_end(&mut tail)?;
    let last = tail.trim_ascii_end().iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let failure: Value = serde_json::from_slice(&tail[last..]).unwrap_or_default();
    let Some(kind) = failure["kind"].as_str() else { return Ok(None) };
    errors.set_len(start + last as u64)?;
    Ok(Some(kind.into()))
}

/// As a shell shows it.
fn exit_code(exit: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&exit) {
        return Some(128 + signal);
    }
    exit.code()
}
