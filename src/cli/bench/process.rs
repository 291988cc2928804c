//! Running one process against the clock, and leaving nothing of it behind.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::inputs::Scratch;
use super::puzzle::{Problem, Puzzle};
use super::sweep::{Mark, Marked};
use crate::cli::pipe;
use crate::cli::record::output_error;
use crate::engine::Cancel;
use crate::{Error, Result};

/// The most that a run may print.
const MOST_OUTPUT_MIB: u64 = 256;

/// The most characters of a complaint that are passed on.
const LONGEST_COMPLAINT: usize = 300;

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
            std::env::current_exe().map_err(|error| Error::io("find everyway", error))?;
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
        is_refusal: impl Fn(ExitStatus, &str) -> bool,
    ) -> Result<Marked<Finished>> {
        self.check_wanted()?;
        let fault = |error| Error::io("keep the input and output of a run", error);
        let [stdout, stderr] = self.outputs.each_ref().map(File::create);
        let stdin = input.map(File::open).transpose().map_err(fault)?;
        command.stdin(stdin.map_or(Stdio::null(), Stdio::from));
        command.stdout(stdout.map_err(fault)?).stderr(stderr.map_err(fault)?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let started = Instant::now();
        let mut child = match command.spawn() {
            Ok(child) => child,
            Err(error) => {
                let program = command.get_program().display();
                return Ok(Err((Mark::Failed, format!("cannot start {program}: {error}"))));
            }
        };
        let ended = supervise(&mut child, || {
            started.elapsed() < limit && !self.is_flooded() && self.check_wanted().is_ok()
        });
        let status = child.wait().map_err(|error| Error::io("wait for a run", error))?;
        let ended = ended.map_err(|error| Error::io("watch a run", error))?;
        self.check_wanted()?;
        if self.is_flooded() {
            return Ok(Err((Mark::Failed, format!("it printed over {MOST_OUTPUT_MIB} MiB"))));
        }
        let Some(ended) = ended else {
            return Ok(Err((Mark::CutOff, format!("still running after {limit:.1?}"))));
        };
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if status.success() {
            let output = read(&self.outputs[0]).map_err(fault)?;
            return Ok(Ok(Finished { seconds: (ended - started).as_secs_f64(), output }));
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

/// Waits while `may_go_on`, and kills all that the child has started. Returns when it ended, if it
/// did so by itself.
#[cfg(unix)]
fn supervise(child: &mut Child, may_go_on: impl Fn() -> bool) -> io::Result<Option<Instant>> {
    use std::sync::mpsc::{RecvTimeoutError, channel};

    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

    const GLANCE: Duration = Duration::from_millis(20);

    let (pid, (sender, receiver)) = (Pid::from_child(child), channel());
    // The child is not reaped here, so its group's number cannot pass to a stranger.
    let wait = move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let waited = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), options));
        // Nobody listens after a run is cut off.
        let _ = sender.send(waited.map(|_| Instant::now()));
    };
    let ended = std::thread::Builder::new().spawn(wait).and_then(|_| {
        loop {
            match receiver.recv_timeout(GLANCE) {
                Ok(ended) => return Ok(Some(ended?)),
                Err(RecvTimeoutError::Timeout) if may_go_on() => {}
                Err(_) => return Ok(None),
            }
        }
    });
    // These fail only if there is nothing left to kill. The second is for a child that left its group.
    let _ = kill_process_group(pid, Signal::KILL);
    let _ = child.kill();
    ended
}

/// Elsewhere only the child itself is killed, and times are good to a millisecond.
#[cfg(not(unix))]
fn supervise(child: &mut Child, may_go_on: impl Fn() -> bool) -> io::Result<Option<Instant>> {
    while child.try_wait()?.is_none() {
        if !may_go_on() {
            return child.kill().map(|()| None);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(Some(Instant::now()))
}
