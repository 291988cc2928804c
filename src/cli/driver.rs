//! Runs any problem with progress, signals and limits, and prints its count.

use std::io::{ErrorKind, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use super::bar::{self, Bar, ShowProgress};
use super::estimate;
use super::flags::{CountFlags, RunFlags};
use super::pipe;
use super::record::{Record, RecordWriter, output_error};
use super::signals::Signals;
use super::status::note;
use crate::engine::{Cancel, Checkpoint, Estimate, Outcome, Plan, Problem, Runner, Tally};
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
    fn run_timed<T>(
        &self,
        label: &str,
        work: impl FnOnce(&Runner) -> Result<T>,
        time: impl FnOnce(&T) -> Duration,
    ) -> Result<T> {
        let bar = Bar::new(self.progress, label).map(Arc::new);
        let result =
            self.signals.cancelling(|token| work(&self.runner_for(label, token, bar.clone())));
        if let Some(bar) = bar {
            bar.close(result.as_ref().ok().map(time));
        }
        match result {
            // Ctrl-C ends the reader too, and then the signal is the cause.
            Err(Error::Cancelled) if !self.signals.is_signalled() && pipe::is_output_closed() => {
                Err(output_error(ErrorKind::BrokenPipe.into()))
            }
            result => result,
        }
    }

    fn runner_for(&self, label: &str, token: Cancel, bar: Option<Arc<Bar>>) -> Runner {
        let (runner, piped) = (self.runner.clone().cancel(token.clone()), self.is_output_piped);
        let (label, wants_progress) = (label.to_string(), Arc::clone(&self.signals.wants_progress));
        runner.on_progress(move |progress| {
            if piped && pipe::is_output_closed() {
                token.cancel();
            } else if wants_progress.swap(false, SeqCst) {
                bar.as_ref().map_or_else(|| bar::tell(&label, progress), |bar| bar.tell(progress));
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
    /// The whole problem, as a checkpoint holds it and [`super::registry`] reads it.
    pub definition: String,
    /// The fields before `count`: `puzzle`, then the problem's parameters. If the answer is a pair
    /// of numbers, the last field has no value and takes the first of them.
    pub parameters: Record,
    /// The fields after `count`: how it is counted.
    pub settings: Record,
    /// What stands before the count in the text format.
    pub text_prefix: String,
    /// If the answer is a count for each starting square, the width of the board.
    pub table_columns: Option<usize>,
}

impl Question {
    /// Prints an answer, as [`Tally::to_text`] writes it. A table is drawn as the board in text, and
    /// is otherwise a record for each square.
    pub fn write(&self, writer: &mut RecordWriter, answer: &str, details: &Record) -> Result<()> {
        let record = |parameters: Record, count: &str| {
            parameters.with("count", count).followed_by(details.clone())
        };
        if let Some((first, count)) = answer.split_once(',')
            && let Some(parameters) = self.parameters.completed(first)
        {
            let text = format_args!("{}{first}\t{count}", self.text_prefix);
            return writer.write(&record(parameters, count), text);
        }
        let Some(columns) = self.table_columns else {
            let text = format_args!("{}{answer}", self.text_prefix);
            return writer.write(&record(self.parameters.clone(), answer), text);
        };
        let counts: Vec<_> = answer.split(',').collect();
        let records = counts.iter().enumerate().map(|(square, count)| {
            record(
                self.parameters.clone().with("start", [square / columns, square % columns]),
                count,
            )
        });
        let rows: Vec<_> = counts.chunks(columns).map(|row| row.join("\t")).collect();
        writer.write_several(records, rows.join("\n"))
    }
}

/// The `count` verb of every puzzle.
pub struct Counter<'a> {
    driver: Driver<'a>,
    writer: RecordWriter,
    flags: &'a CountFlags,
}

impl<'a> Counter<'a> {
    /// Starts the clock of the time limit.
    pub fn new(flags: &'a CountFlags, signals: &'a Signals) -> Self {
        let writer = RecordWriter::new(flags.output.format);
        Self { driver: Driver::new(&flags.run, signals), writer, flags }
    }

    /// Builds a problem, runs it and prints its record. The time reported includes the building.
    pub fn count<P: Problem>(
        &mut self,
        question: Question,
        build: impl FnOnce() -> Result<P>,
    ) -> Result<()> {
        let started = Instant::now();
        let problem = build()?;
        if self.flags.estimate {
            let found = self.sample(&question, &problem)?;
            return self.print_estimate(question, &found);
        }
        let building = started.elapsed();
        let mut outcome = self.run(&question, &problem)?;
        outcome.elapsed = outcome.elapsed.saturating_add(building);
        self.print(question, Some(&problem.plan()), &outcome.try_map(|sum| Ok(sum.to_text()))?)
    }

    /// Runs a method that has no pieces, and prints the count or counts that it gives.
    pub fn compute(
        &mut self,
        question: Question,
        work: impl FnOnce(&Runner) -> Result<Outcome<Vec<String>>>,
    ) -> Result<()> {
        let outcome = self.driver.run(&question.label, work)?;
        self.print(question, None, &outcome.try_map(|counts| Ok(counts.join(",")))?)
    }

    fn run<P: Problem>(&self, question: &Question, problem: &P) -> Result<Outcome<P::Tally>> {
        let CountFlags { shard, checkpoint: path, .. } = self.flags;
        let checkpoint = path.as_ref().map(|path| {
            Checkpoint::new(path, &question.definition)
                .on_note(|words| note(format_args!("note: {words}")))
        });
        let label = match shard {
            Some(shard) => format!("{}, shard {shard}", question.label),
            None => question.label.clone(),
        };
        let work = |runner: &Runner| match (shard.filter(|shard| shard.count() > 1), &checkpoint) {
            (Some(shard), checkpoint) => runner.run_shard(problem, shard, checkpoint.as_ref()),
            (None, Some(checkpoint)) => runner.run_saving(problem, checkpoint),
            (None, None) => runner.run(problem),
        };
        let result = self.driver.run_timed(&label, work, |outcome| outcome.elapsed);
        match (&result, path, shard) {
            (Err(Error::Cancelled | Error::TimeLimit(_) | Error::Memory { .. }), Some(path), _) => {
                let path = path.display();
                note(format_args!("note: finished pieces are in {path}; the same command resumes"));
            }
            (Ok(_), _, Some(shard)) => note(format_args!(
                "note: this is the sum of shard {shard} only; `everyway merge` on the checkpoints \
                 of all shards prints the total"
            )),
            _ => {}
        }
        result
    }

    /// Samples a problem for an estimate.
    pub fn sample(&self, question: &Question, problem: &impl Problem) -> Result<Estimate> {
        let label = format!("sampling {}", question.label);
        self.driver.run(&label, |runner| runner.estimate(problem))
    }

    /// Prints an estimate in place of a count.
    pub fn print_estimate(&mut self, question: Question, found: &Estimate) -> Result<()> {
        let record =
            question.parameters.followed_by(estimate::fields(found)).followed_by(question.settings);
        self.writer
            .write(&record, format_args!("{}{}", question.text_prefix, estimate::sentence(found)))
    }

    /// Prints a finished count.
    pub fn print(
        &mut self,
        mut question: Question,
        plan: Option<&Plan>,
        outcome: &Outcome<String>,
    ) -> Result<()> {
        let mut details = std::mem::take(&mut question.settings);
        if let Some((shard, plan)) = self.flags.shard.zip(plan) {
            // Only the problem's last step makes a table of the sums.
            question.table_columns = question.table_columns.filter(|_| shard.count() == 1);
            details = details
                .with("shard", shard.to_string())
                .with("plan", plan.to_string())
                .with("partial", true);
        }
        details = details
            .with("threads", outcome.threads)
            .with("seconds", outcome.elapsed.as_micros() as f64 / 1e6);
        if self.flags.stats {
            details = details
                .with_optional("nodes", outcome.work.map(|work| work.nodes.to_string()))
                .with_optional("pruned", outcome.work.map(|work| work.pruned.to_string()))
                .with("units", outcome.units.to_string());
        }
        question.write(&mut self.writer, &outcome.answer, &details)?;
        if self.flags.stats {
            let facts: Vec<_> =
                details.entries().map(|(name, value)| format!("{name} {value}")).collect();
            note(format_args!("{}: {}", question.label, facts.join(", ")));
        }
        Ok(())
    }
}
