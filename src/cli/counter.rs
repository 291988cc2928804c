//! The `count` verb of every puzzle.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Instant;

use super::driver::Driver;
use super::flags::CountFlags;
use super::record::{Format, Record, RecordWriter, no_picture};
use super::status::note;
use super::{estimate, runs};
use crate::engine::{
    About, Except, Job, Outcome, Runner, Shape, Shard, Shards, Survey, file_of_side,
};
use crate::error::refuse;
use crate::{BigUint, Error, Result};

/// A `side` here is that of one board of a range. Without a range there is none.
pub struct Counter<'a> {
    pub driver: Driver,
    pub writer: RecordWriter,
    flags: &'a CountFlags,
    /// That of the next count.
    side: Option<u32>,
    /// The pieces to leave out, by side, once their files are read.
    except: Option<BTreeMap<Option<u32>, Except>>,
}

impl<'a> Counter<'a> {
    pub fn new(flags: &'a CountFlags) -> Self {
        let writer = RecordWriter::new(flags.output.format);
        Self { driver: Driver::new(&flags.run), writer, flags, side: None, except: None }
    }

    /// Leaves out the pieces of this run, in place of those that the flags name.
    pub fn except(self, survey: Survey) -> Result<Self> {
        Ok(Self { except: Some([(None, pieces_of(&survey)?)].into()), ..self })
    }

    /// The pieces to leave out, unless the count is to have them all.
    fn excepted(&mut self, side: Option<u32>) -> Result<Option<&mut Except>> {
        if self.except.is_none() && !self.flags.except.is_empty() {
            let runs = match runs::pile(&self.flags.except) {
                pile if pile.is_empty() => Vec::new(),
                pile if side.is_some() => pile.into_runs()?,
                pile => vec![(None, pile.into_run()?)],
            };
            if runs.first().is_some_and(|run| run.0.is_none()) && side.is_some() {
                refuse!("--except names the files of one board; name the directories of a range");
            }
            let each = runs.iter().map(|(side, survey)| Ok((*side, pieces_of(survey)?)));
            self.except = Some(each.collect::<Result<_>>()?);
        }
        Ok(self.except.as_mut().map(|by_side| by_side.entry(side).or_default()))
    }

    fn checkpoint(&self, side: Option<u32>) -> Result<Option<PathBuf>> {
        match (&self.flags.checkpoint, side) {
            (None, Some(_)) if self.flags.is_saving() => refuse!(
                "--shard and --except take one problem, not a range, unless it is saved; add --checkpoint DIR"
            ),
            (Some(path), Some(_)) if path.exists() && !path.is_dir() => refuse!(
                "{} is a file, and a range keeps a directory with a checkpoint for each board; choose another name",
                path.display()
            ),
            (Some(directory), Some(side)) => Ok(Some(file_of_side(directory, side))),
            (path, _) => Ok(path.clone()),
        }
    }

    /// The plan of the checkpoint, if there is one to resume, or else that of the pieces to leave out.
    /// Opening the checkpoint reports any fault of it.
    pub fn saved_plan(&mut self, side: Option<u32>) -> Result<String> {
        let path = self.checkpoint(side)?.filter(|path| path.is_file());
        let own = path.and_then(|path| Some(Survey::read(&[path]).ok()?.header().plan.clone()));
        let plan = own.or(self.excepted(side)?.and_then(|except| except.plan().cloned()));
        Ok(plan.map(|plan| plan.to_string()).unwrap_or_default())
    }

    /// Says of which side the next count is. Text shows that only in a range.
    pub fn index(&mut self, side: u32, is_range: bool) -> Result<()> {
        let CountFlags { estimate, shard, except, output, .. } = self.flags;
        let is_bfile = matches!(output.format, Format::Bfile);
        if is_bfile && (*estimate || shard.is_some() || !except.is_empty()) {
            refuse!(
                "--format bfile prints whole counts; leave out --estimate, --shard and --except"
            );
        }
        self.writer.index((is_bfile || is_range).then_some(side));
        self.side = is_range.then_some(side);
        Ok(())
    }

    /// Builds a job, runs it and prints its record. The time reported includes the building.
    pub fn count(&mut self, build: impl FnOnce() -> Result<Job>) -> Result<()> {
        let started = Instant::now();
        let job = build()?;
        let is_whole =
            !self.flags.estimate && self.flags.shard.is_none() && self.flags.except.is_empty();
        if matches!(self.flags.output.format, Format::Svg)
            && !(is_whole && matches!(job.shape(), Shape::Table(..)))
        {
            return Err(no_picture());
        }
        if self.flags.estimate {
            return self.estimate(job);
        }
        let building = started.elapsed();
        let side = self.side;
        let except = self.excepted(side)?.map(std::mem::take);
        let shards = self.flags.shard.clone().unwrap_or(Shard::WHOLE.into());
        let mut outcome = self.run(&job, &shards, except.as_ref())?;
        outcome.elapsed = outcome.elapsed.saturating_add(building);
        if self.flags.shard.is_none() && except.is_none() {
            return self.print(job.about, &outcome);
        }
        let plan = job.plan();
        let (pieces, dealt) = (plan.pieces, shards.of(plan.pieces).len);
        let left_out = except.map(|except| dealt - shards.of_all_but(pieces, except.pieces).len);
        let part = match (&self.flags.shard, left_out) {
            (Some(shards), None) => format!("shard {shards} only"),
            (Some(shards), Some(_)) => format!("the rest of shard {shards} only"),
            (None, _) => "the rest only".into(),
        };
        note(format_args!(
            "note: this is the sum of {part}; `everyway merge` on all the checkpoints prints the total"
        ));
        if dealt == 0 {
            note(format_args!(
                "note: shard {shards} is empty, since the plan has only {pieces} pieces"
            ));
        }
        self.print(job.about.of_shards(&shards, &plan, left_out), &outcome)
    }

    fn run(
        &self,
        job: &Job,
        shards: &Shards,
        except: Option<&Except>,
    ) -> Result<Outcome<Vec<BigUint>>> {
        let path = self.checkpoint(self.side)?;
        if let Some(directory) = self.side.and(self.flags.checkpoint.as_ref()) {
            match fs::create_dir(directory) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(Error::file("make the directory", directory, error));
                }
                _ => {}
            }
        }
        let checkpoint = path
            .as_ref()
            .map(|path| job.checkpoint(path).on_note(|words| note(format_args!("note: {words}"))));
        let mut label = job.about.label.clone();
        label.extend(self.flags.shard.as_ref().map(|shards| format!(", shard {shards}")));
        let work = |runner: &Runner| {
            let runner = runner.clone().second_route(self.flags.second_route);
            job.run_except(&runner, shards, except, checkpoint.as_ref())
        };
        let result = self.driver.run_timed(&label, work, |outcome| outcome.elapsed);
        match (&result, path.as_ref().map(|path| path.display())) {
            (Err(Error::Cancelled | Error::TimeLimit(_) | Error::Memory { .. }), Some(path)) => {
                note(format_args!("note: finished pieces are in {path}; the same command resumes"));
            }
            (Err(Error::Inconsistent(_)), Some(path)) => {
                note(format_args!(
                    "note: `everyway verify {path} --sample all` names wrong pieces"
                ));
            }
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
        self.print_with(&about, outcome, |writer, details| {
            writer.write_answer(&about, &outcome.answer, details)
        })
    }

    /// The same for an answer of another shape. `write` gets the fields that follow it.
    pub fn print_with<T>(
        &mut self,
        about: &About,
        outcome: &Outcome<T>,
        write: impl FnOnce(&mut RecordWriter, &Record) -> Result<()>,
    ) -> Result<()> {
        let mut details = (about.settings.clone())
            .with("threads", outcome.threads)
            .with("seconds", outcome.elapsed.as_micros() as f64 / 1e6);
        if self.flags.stats {
            details = details
                .with_optional("nodes", outcome.work.map(|work| work.nodes.to_string()))
                .with_optional("pruned", outcome.work.map(|work| work.pruned.to_string()))
                .with("units", outcome.units.to_string());
        }
        write(&mut self.writer, &details)?;
        if self.flags.stats {
            let facts = details.entries().map(|(name, value)| format!("{name} {value}"));
            note(format_args!("{}: {}", about.label, Vec::from_iter(facts).join(", ")));
        }
        Ok(())
    }
}

/// The pieces of a run. What is wrong with its files is told now, since `merge` will not pass it.
fn pieces_of(survey: &Survey) -> Result<Except> {
    let except = Except::of(survey)?;
    survey.faults().iter().for_each(|fault| note(format_args!("note: {fault}")));
    Ok(except)
}
