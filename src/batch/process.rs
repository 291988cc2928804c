//! Runs one job as a process, and makes its record.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{self, Child, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use wait_timeout::ChildExt;

use super::command::Command;
use super::jobs::Job;
use super::record::Record;
use super::{ERRORS_VARIABLE, Settings, expand};
use crate::engine::Cancel;
use crate::{Error, Result};

/// More output than this goes to a file, so that no job can exhaust the memory.
const MOST_INLINE_BYTES: u64 = 1 << 20;

/// What a job has between SIGTERM and SIGKILL, to save its checkpoint.
#[cfg(unix)]
const GRACE: Duration = Duration::from_secs(30);

/// How soon a waiting thread sees that the batch is cancelled.
const POLL: Duration = Duration::from_millis(10);

pub struct Launcher<'a> {
    settings: &'a Settings,
    /// The directory for large outputs.
    spill: PathBuf,
    cancel: &'a Cancel,
}

impl<'a> Launcher<'a> {
    pub fn new(settings: &'a Settings, results: &Path, cancel: &'a Cancel) -> Self {
        Self { settings, spill: super::suffixed(results, ".files"), cancel }
    }

    /// The record of a job, or `None` if it was cut short by cancelling.
    pub fn run(&self, job: &Job) -> Result<Option<Record>> {
        let prepared = Command::parse(&job.text).and_then(|it| Ok((open_source(&it)?, it)));
        let (source, command) = match prepared {
            Ok(prepared) => prepared,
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
        let mut process = process::Command::new(&self.settings.program);
        process.args(command.words.iter().flat_map(expand::arguments)).env(ERRORS_VARIABLE, "json");

        let started = Instant::now();
        let mut child = match process.stdin(source).stdout(stdout).stderr(stderr).spawn() {
            Err(error) if error.kind() == ErrorKind::ArgumentListTooLong => {
                let fault = "its patterns match more files than one command can take";
                return Ok(Some(invalid(job, fault)));
            }
            child => child.map_err(running())?,
        };
        let (exit, was_stopped) = self.wait(&mut child, started).map_err(running())?;
        let seconds = (started.elapsed().as_secs_f64() * 1e4).round() / 1e4;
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
        if exit.success() && command.value_of("--shard").is_some() {
            record = record.with("partial", true);
        }
        let record = self.keep(record, "output", output).map_err(keeping())?;
        self.keep(record, "stderr", errors).map(Some).map_err(keeping())
    }

    /// How the child ended, and whether it was told to.
    fn wait(&self, child: &mut Child, started: Instant) -> io::Result<(ExitStatus, bool)> {
        loop {
            let left =
                self.settings.timeout.map_or(POLL, |it| it.saturating_sub(started.elapsed()));
            if let Some(exit) = child.wait_timeout(left.min(POLL))? {
                return Ok((exit, false));
            }
            if left.is_zero() || self.cancel.is_cancelled() {
                break;
            }
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process};
            kill_process(Pid::from_child(child), Signal::TERM)?;
            if let Some(exit) = child.wait_timeout(GRACE)? {
                return Ok((exit, true));
            }
        }
        child.kill()?;
        Ok((child.wait()?, true))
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

fn open_source(command: &Command) -> std::result::Result<Stdio, String> {
    let Some(path) = command.source.as_ref().map(expand::path) else { return Ok(Stdio::null()) };
    let file = if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { File::open(&path) };
    file.map(Stdio::from).map_err(|error| format!("cannot read {}: {error}", path.display()))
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
