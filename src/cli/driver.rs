//! Runs any problem with progress, signals and limits, and prints its count.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Instant;

use super::bar::{Bar, ShowProgress};
use super::estimate;
use super::flags::{CountFlags, RunFlags};
use super::pipe;
use super::record::{Record, RecordWriter, output_error};
use super::signals::Signals;
use super::status::note;
use crate::engine::{Cancel, Outcome, Problem, Runner, Tally};
use crate::{Error, Result};

/// Runs the problems of one command, under one time limit.
pub struct Driver<'a> {
    runner: Runner,
    progress: ShowProgress,
    is_output_piped: bool,
    signals: &'a Signals,
}

impl<'a> Driver<'a> {
    /// Starts the clock of the time limit.
    pub fn new(flags: &RunFlags, signals: &'a Signals) -> Self {
        Self {
            runner: flags.runner(),
            progress: flags.progress,
            is_output_piped: pipe::is_output_piped(),
            signals,
        }
    }

    /// Lends `work` a runner that shows its progress under `label`, and that stops on a signal or
    /// when the reader of the answer leaves.
    pub fn run<T>(&self, label: &str, work: impl FnOnce(&Runner) -> Result<T>) -> Result<T> {
        let started = Instant::now();
        let bar = Bar::new(self.progress, label).map(Arc::new);
        let result = self.signals.cancelling(|token| work(&self.runner_for(token, bar.clone())));
        if let Some(bar) = bar {
            bar.close(result.is_ok().then(|| started.elapsed()));
        }
        match result {
            // Ctrl-C ends the reader too, and then the signal is the cause.
            Err(Error::Cancelled)
                if self.signals.status().is_none() && pipe::is_output_closed() =>
            {
                Err(output_error(ErrorKind::BrokenPipe.into()))
            }
            result => result,
        }
    }

    fn runner_for(&self, token: Cancel, bar: Option<Arc<Bar>>) -> Runner {
        let (runner, piped) = (self.runner.clone().cancel(token.clone()), self.is_output_piped);
        if bar.is_none() && !piped {
            return runner;
        }
        runner.on_progress(move |progress| {
            if piped && pipe::is_output_closed() {
                token.cancel();
            } else if let Some(bar) = &bar {
                bar.show(progress);
            }
        })
    }
}

/// What a puzzle says about one count, for printing around the answer.
pub struct Question {
    /// Names the count beside its progress and statistics, such as "queens 18".
    pub label: String,
    /// The fields before `count`: `puzzle`, then the problem's parameters.
    pub parameters: Record,
    /// The fields after `count`: how it is counted.
    pub settings: Record,
    /// What stands before the count in the text format.
    pub text_prefix: String,
}

/// The `count` verb of every puzzle.
pub struct Counter<'a> {
    driver: Driver<'a>,
    writer: RecordWriter,
    stats: bool,
    estimate: bool,
}

impl<'a> Counter<'a> {
    /// Starts the clock of the time limit.
    pub fn new(flags: &CountFlags, signals: &'a Signals) -> Self {
        let writer = RecordWriter::new(flags.output.format);
        Self {
            driver: Driver::new(&flags.run, signals),
            writer,
            stats: flags.stats,
            estimate: flags.estimate,
        }
    }

    /// Builds a problem, runs it and prints its record. The time reported includes the building.
    pub fn count<P: Problem>(
        &mut self,
        question: Question,
        build: impl FnOnce() -> Result<P>,
    ) -> Result<()> {
        let started = Instant::now();
        let problem = build()?;
        if self.estimate {
            return self.estimate(question, &problem);
        }
        let mut outcome = self.driver.run(&question.label, |runner| runner.run(&problem))?;
        outcome.elapsed = started.elapsed();
        self.print(question, &outcome)
    }

    fn estimate(&mut self, question: Question, problem: &impl Problem) -> Result<()> {
        let label = format!("sampling {}", question.label);
        let found = self.driver.run(&label, |runner| runner.estimate(problem))?;
        let record = question
            .parameters
            .followed_by(estimate::fields(&found))
            .followed_by(question.settings);
        self.writer
            .write(&record, format_args!("{}{}", question.text_prefix, estimate::sentence(&found)))
    }

    fn print(&mut self, question: Question, outcome: &Outcome<impl Tally>) -> Result<()> {
        let count = outcome.answer.to_text();
        let mut details = question
            .settings
            .with("threads", outcome.threads)
            .with("seconds", outcome.elapsed.as_micros() as f64 / 1e6);
        if self.stats {
            details = details
                .with_optional("nodes", outcome.work.map(|work| work.nodes.to_string()))
                .with_optional("pruned", outcome.work.map(|work| work.pruned.to_string()))
                .with("units", outcome.units.to_string());
        }
        let record = question.parameters.with("count", count.as_str()).followed_by(details.clone());
        self.writer.write(&record, format_args!("{}{count}", question.text_prefix))?;
        if self.stats {
            let facts: Vec<_> =
                details.entries().map(|(name, value)| format!("{name} {value}")).collect();
            note(format_args!("{}: {}", question.label, facts.join(", ")));
        }
        Ok(())
    }
}
