//! The records of `--estimate`, `merge`, `status` and `verify`, as JSON.

use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::cli::{estimate, merge, overview, verify};
use crate::engine::{Estimate, Job, Runner, Selection, Shape, Standing, Survey};
use crate::record::Record;
use crate::{BigUint, Result};

/// What `merge` finds.
pub enum Merged {
    /// The answer, and the record around it.
    Total(Vec<BigUint>, Shape, String),
    /// Why there is none.
    NoTotal(String),
}

fn object(record: Record) -> Value {
    let fields = record.0.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
    Map::from_iter(fields).into()
}

/// The fields of a record, with those of the problem apart under `parameters`.
fn json(job: &Job, record: Record) -> String {
    object(record.with("parameters", object(job.about.parameters.clone()))).to_string()
}

/// How a job counts.
pub fn settings(job: &Job) -> String {
    json(job, job.about.settings.clone())
}

/// An estimate, with the command's sentence as `text`.
pub fn estimate(job: &Job, found: &Estimate) -> String {
    json(job, estimate::record(job.about.clone(), found).with("text", estimate::sentence(found)))
}

/// The name of the plan of these checkpoints, or nothing if there are none.
pub fn saved_plan(paths: &[PathBuf]) -> String {
    Survey::read(paths).map(|survey| survey.header().plan.to_string()).unwrap_or_default()
}

/// The total of some checkpoints. Those of another program's problem have one only if it is a plain sum.
pub fn merge(paths: &[PathBuf]) -> Result<Merged> {
    let survey = &Survey::read(paths)?;
    let job = &Job::to_add_up(survey)?;
    let standing = Standing::of(survey, job);
    let Some(crate::engine::Total::Answer(counts)) = &standing.total else {
        let reasons = [&standing.faults[..], &standing.shortfalls].concat().join("\n");
        let label = job.label().escape_debug();
        return Ok(Merged::NoTotal(match &*reasons {
            "" => format!("no total of {label}; merge with the program that wrote the files"),
            _ => format!("no total of {label}:\n{reasons}"),
        }));
    };
    let passed = job.check_known(counts).unwrap_or_default();
    let details = merge::details(survey, &standing, &passed);
    Ok(Merged::Total(counts.clone(), job.shape(), json(job, details)))
}

/// How far they have come, with the command's lines as `text`, and the `faults` that it notes.
pub fn status(paths: &[PathBuf]) -> Result<String> {
    let survey = &Survey::read(paths)?;
    let job = &Job::to_add_up(survey)?;
    let (record, text, faults) = overview::describe(survey, job);
    Ok(json(job, record.with("text", text).with("faults", faults)))
}

/// Recounts what is selected, or compares with the checkpoints `against`. It has `text` and `faults` too.
pub fn verify(
    paths: &[PathBuf],
    against: Option<&[PathBuf]>,
    selection: Selection,
    runner: &Runner,
) -> Result<String> {
    let survey = &Survey::read(paths)?;
    let job = &Job::to_check(survey)?;
    let selection = &verify::with_usual_sample(selection);
    let (found, comparison) = match against {
        None => (job.verify_survey(survey, runner, selection)?, None),
        Some(against) => job
            .compare_surveys(survey, &Survey::read(against)?)
            .map(|both| (both.0, Some(both.1)))?,
    };
    let faults = Vec::from_iter(found.faults.iter().chain(found.differences.values()).cloned());
    let (_, record, text) = verify::describe(job, selection, &found, comparison);
    Ok(json(job, record.with("text", text).with("faults", faults)))
}
