//! Runs any problem with progress, signals and limits.

use std::io::{ErrorKind, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use super::bar::{Bar, ShowProgress};
use super::flags::RunFlags;
use super::record::output_error;
use super::{pipe, signals};
use crate::engine::{Cancel, Runner};
use crate::{Error, Result};

/// Runs the problems of one command, under one time limit.
pub struct Driver {
    runner: Runner,
    progress: ShowProgress,
    is_output_piped: bool,
}

impl Driver {
    /// Starts the clock of the time limit.
    pub fn new(flags: &RunFlags) -> Self {
        Self {
            runner: flags.runner(),
            progress: flags.progress,
            is_output_piped: pipe::is_output_piped(),
        }
    }

    /// For answers that stream: shows no bar unasked where it would be drawn among them.
    pub fn among_answers(mut self) -> Self {
        if matches!(self.progress, ShowProgress::Auto) && std::io::stdout().is_terminal() {
            self.progress = ShowProgress::Never;
        }
        self
    }

    /// Lends `work` a runner that shows its progress under `label`, and that stops on a signal or
    /// when the reader of the answer leaves.
    pub fn run<T>(&self, label: &str, work: impl FnOnce(&Runner) -> Result<T>) -> Result<T> {
        let started = Instant::now();
        self.run_timed(label, work, |_| started.elapsed())
    }

    /// The same, for work whose verdict is the exit status. It goes on if the reader leaves, since
    /// the status of a closed pipe would claim that there is a solution.
    pub fn decide<T>(&self, label: &str, work: impl FnOnce(&Runner) -> Result<T>) -> Result<T> {
        Self { runner: self.runner.clone(), is_output_piped: false, ..*self }.run(label, work)
    }

    /// The same, for work that knows its own time, which may include earlier runs.
    pub fn run_timed<T>(
        &self,
        label: &str,
        work: impl FnOnce(&Runner) -> Result<T>,
        time: impl FnOnce(&T) -> Duration,
    ) -> Result<T> {
        let bar = Arc::new(Bar::new(self.progress, label));
        let result = signals::cancelling(|token| work(&self.runner_for(token, bar.clone())));
        bar.close(result.as_ref().ok().map(time));
        match result {
            // Ctrl-C ends the reader too, and then the signal is the cause.
            Err(Error::Cancelled) if !signals::is_signalled() && pipe::is_output_closed() => {
                Err(output_error(ErrorKind::BrokenPipe.into()))
            }
            result => result,
        }
    }

    fn runner_for(&self, token: Cancel, bar: Arc<Bar>) -> Runner {
        let (runner, piped) = (self.runner.clone().cancel(token.clone()), self.is_output_piped);
        runner.on_progress(move |progress| {
            if piped && pipe::is_output_closed() {
                token.cancel();
            } else if signals::WANTS_PROGRESS.swap(false, SeqCst) {
                bar.tell(progress);
            } else {
                bar.show(progress);
            }
        })
    }
}
