//! The `count` verb of every puzzle.

use std::time::Instant;

use super::driver::Driver;
use super::estimate;
use super::flags::CountFlags;
use super::record::{Format, RecordWriter};
use super::status::note;
use crate::engine::{About, Job, Outcome, Runner, Shard};
use crate::error::refuse;
use crate::{BigUint, Error, Result};

pub struct Counter<'a> {
    pub driver: Driver,
    pub writer: RecordWriter,
    flags: &'a CountFlags,
}

impl<'a> Counter<'a> {
    pub fn new(flags: &'a CountFlags) -> Self {
        let writer = RecordWriter::new(flags.output.format);
        Self { driver: Driver::new(&flags.run), writer, flags }
    }

    /// Says of which side the next count is. Text shows that only in a range.
    pub fn index(&mut self, side: u32, is_range: bool) -> Result<()> {
        let is_bfile = matches!(self.flags.output.format, Format::Bfile);
        if is_bfile && (self.flags.estimate || self.flags.shard.is_some()) {
            refuse!("--format bfile prints whole counts; leave out --estimate and --shard");
        } else if is_bfile || is_range {
            self.writer.prefix = format!("{side}{}", if is_bfile { ' ' } else { '\t' });
        }
        Ok(())
    }

    /// Builds a job, runs it and prints its record. The time reported includes the building.
    pub fn count(&mut self, build: impl FnOnce() -> Result<Job>) -> Result<()> {
        let started = Instant::now();
        let job = build()?;
        if self.flags.estimate {
            return self.estimate(job);
        }
        let building = started.elapsed();
        let mut outcome = self.run(&job)?;
        outcome.elapsed = outcome.elapsed.saturating_add(building);
        let Some(shard) = self.flags.shard else { return self.print(job.about, &outcome) };
        let plan = job.plan();
        if shard.of(plan.pieces).len == 0 {
            let pieces = plan.pieces;
            note(format_args!(
                "note: shard {shard} is empty, since the plan has only {pieces} pieces; `everyway merge` needs it all the same"
            ));
        }
        self.print(job.about.of_shard(shard, &plan), &outcome)
    }

    fn run(&self, job: &Job) -> Result<Outcome<Vec<BigUint>>> {
        let CountFlags { shard, checkpoint: path, .. } = self.flags;
        let checkpoint = path
            .as_ref()
            .map(|path| job.checkpoint(path).on_note(|words| note(format_args!("note: {words}"))));
        let mut label = job.about.label.clone();
        label.extend(shard.map(|shard| format!(", shard {shard}")));
        let work = |runner: &Runner| {
            let runner = runner.clone().second_route(self.flags.second_route);
            job.run_shard(&runner, shard.unwrap_or(Shard::WHOLE), checkpoint.as_ref())
        };
        let result = self.driver.run_timed(&label, work, |outcome| outcome.elapsed);
        match (&result, path.as_ref().map(|path| path.display()), shard) {
            (Err(Error::Cancelled | Error::TimeLimit(_) | Error::Memory { .. }), Some(path), _) => {
                note(format_args!("note: finished pieces are in {path}; the same command resumes"));
            }
            (Err(Error::Inconsistent(_)), Some(path), _) => {
                note(format_args!(
                    "note: `everyway verify {path} --sample all` names wrong pieces"
                ));
            }
            (Ok(_), _, Some(shard)) => note(format_args!(
                "note: this is the sum of shard {shard} only; `everyway merge` on the checkpoints \
                 of all shards prints the total"
            )),
            _ => {}
        }
        result
    }

    /// Prints an estimate in place of a count.
    fn estimate(&mut self, job: Job) -> Result<()> {
        let label = format!("sampling {}", job.about.label);
        let found = &self.driver.run(&label, |runner| match self.flags.samples {
            Some(samples) => job.estimate_from(runner, 0, samples),
            None => job.estimate(runner),
        })?;
        if found.is_cut_short {
            note(format_args!(
                "note: the time limit left {} samples, so the intervals are wide",
                found.samples
            ));
        }
        self.writer.write(&estimate::record(job.about, found), estimate::sentence(found))
    }

    /// Prints a finished count.
    pub fn print(&mut self, about: About, outcome: &Outcome<Vec<BigUint>>) -> Result<()> {
        let mut details = (about.settings.clone())
            .with("threads", outcome.threads)
            .with("seconds", outcome.elapsed.as_micros() as f64 / 1e6);
        if self.flags.stats {
            details = details
                .with_optional("nodes", outcome.work.map(|work| work.nodes.to_string()))
                .with_optional("pruned", outcome.work.map(|work| work.pruned.to_string()))
                .with("units", outcome.units.to_string());
        }
        self.writer.write_answer(&about, &outcome.answer, &details)?;
        if self.flags.stats {
            let facts = details.entries().map(|(name, value)| format!("{name} {value}"));
            note(format_args!("{}: {}", about.label, Vec::from_iter(facts).join(", ")));
        }
        Ok(())
    }
}
