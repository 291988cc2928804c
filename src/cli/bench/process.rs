//! One timed run: its input and output, and what its ending means.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use super::inputs::Scratch;
use super::puzzle::{Problem, Puzzle};
use crate::cli::pipe;
use crate::cli::record::output_error;
use crate::engine::Cancel;
use crate::launcher::{Ending, Process, Stop};
use crate::{Error, Result};

/// The most that a run may print.
const MOST_OUTPUT_MIB: u64 = 256;

/// The most characters of a complaint that are passed on.
const LONGEST_COMPLAINT: usize = 300;

/// Why a cell has no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Skipped,
    CutOff,
    Refused,
    Failed,
    Wrong,
}

/// What a run gave, or else the mark that its cell gets, with the reason.
pub type Marked<T> = std::result::Result<T, (Mark, String)>;

/// A run that ended with status 0.
pub struct Finished {
    pub seconds: f64,
    pub output: String,
}

pub struct Launcher {
    everyway: PathBuf,
    /// Standard output and error go to files: no reader competes for a core, and none can hang.
    outputs: [PathBuf; 2],
    cancel: Cancel,
}

impl Launcher {
    pub fn new(scratch: &Scratch, cancel: Cancel) -> Result<Self> {
        let everyway =
            crate::machine::program().map_err(|error| Error::io("find everyway", error))?;
        Ok(Self { everyway, outputs: ["stdout", "stderr"].map(|name| scratch.path(name)), cancel })
    }

    /// Runs our own `count`.
    pub fn count(
        &self,
        puzzle: Puzzle,
        problem: &Problem,
        flags: impl IntoIterator<Item = String>,
        limit: Duration,
    ) -> Result<Marked<Finished>> {
        let mut command = Command::new(&self.everyway);
        command.args([puzzle.name(), "count"]).args(problem.arguments());
        command.args(puzzle.flags()).args(flags);
        self.run(command, None, limit, |status, complaint| {
            // Only a failed check of its own sends the user to the self-test.
            matches!(status.code(), Some(2 | 3)) && !complaint.contains("everyway selftest")
        })
    }

    /// Runs any program. `is_refusal` judges a failure by its status and what it said.
    pub fn run(
        &self,
        mut command: Command,
        input: Option<&Path>,
        limit: Duration,
        is_refusal: fn(ExitStatus, &str) -> bool,
    ) -> Result<Marked<Finished>> {
        self.check_wanted()?;
        let fault = |error| Error::io("keep the input and output of a run", error);
        let [stdout, stderr] = self.outputs.each_ref().map(File::create);
        let stdin = input.map(File::open).transpose().map_err(fault)?;
        command.stdin(stdin.map_or(Stdio::null(), Stdio::from));
        command.stdout(stdout.map_err(fault)?).stderr(stderr.map_err(fault)?);

        let program = command.get_program().display().to_string();
        let process = match Process::start(command, Stop::WithItsGroup) {
            Ok(process) => process,
            Err(error) => {
                return Ok(Err((Mark::Failed, format!("cannot start {program}: {error}"))));
            }
        };
        let ending = process.wait(limit, &|| !self.is_flooded() && self.check_wanted().is_ok());
        let Ending { status, time, was_stopped } =
            ending.map_err(|error| Error::io("wait for a run", error))?;
        self.check_wanted()?;
        if self.is_flooded() {
            return Ok(Err((Mark::Failed, format!("it printed over {MOST_OUTPUT_MIB} MiB"))));
        }
        if was_stopped {
            return Ok(Err((Mark::CutOff, format!("still running after {limit:.1?}"))));
        }
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if status.success() {
            let output = read(&self.outputs[0]).map_err(fault)?;
            return Ok(Ok(Finished { seconds: time.as_secs_f64(), output }));
        }
        let said = read(&self.outputs[1]).map_err(fault)?;
        let line = said.lines().find_map(|line| line.strip_prefix("error: "));
        let line = line.or(said.trim().lines().last()).unwrap_or("no message");
        let complaint: String = line.chars().take(LONGEST_COMPLAINT).collect();
        Ok(Err(if is_refusal(status, &said) {
            (Mark::Refused, complaint)
        } else {
            (Mark::Failed, format!("{complaint} ({status})"))
        }))
    }

    /// Fails after a signal, or once nobody reads the tables.
    fn check_wanted(&self) -> Result<()> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if pipe::is_output_piped() && pipe::is_output_closed() {
            return Err(output_error(io::ErrorKind::BrokenPipe.into()));
        }
        Ok(())
    }

    fn is_flooded(&self) -> bool {
        let is_long =
            |path| fs::metadata(path).is_ok_and(|file| file.len() > MOST_OUTPUT_MIB << 20);
        self.outputs.iter().any(is_long)
    }
}
