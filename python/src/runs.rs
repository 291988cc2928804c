//! Saved runs and tables of results. Their records go out as JSON.

use std::path::PathBuf;

use everyway::binding::runs::{self, Merged};
use everyway::binding::tables;
use everyway::engine::{Runner, Selection};
use pyo3::prelude::*;

use crate::call::Call;
use crate::data::{Bytes, Source};
use crate::job::Answer;
use crate::options::{Options, argument, failure};

#[pyfunction]
pub fn merge(paths: &Bound<PyAny>, options: Options) -> PyResult<(Answer, Bytes)> {
    let files: Vec<PathBuf> = argument("paths", paths)?;
    match Call::new(options, "merge")?.run(paths.py(), move |_| runs::merge(&files))? {
        Merged::Total(counts, shape, record) => Ok((Answer::new(counts, shape), record.into())),
        Merged::NoTotal(reasons) => Err(failure("no_total", &reasons)),
    }
}

#[pyfunction]
pub fn status(paths: &Bound<PyAny>, options: Options) -> PyResult<Bytes> {
    let files: Vec<PathBuf> = argument("paths", paths)?;
    Call::new(options, "status")?.run(paths.py(), move |_| runs::status(&files).map(Bytes::from))
}

#[pyfunction]
pub fn verify(paths: &Bound<PyAny>, mut options: Options) -> PyResult<Bytes> {
    const EXCLUSIVE: [[&str; 2]; 8] = [
        ["against", "sample"],
        ["against", "seed"],
        ["against", "piece"],
        ["against", "units_only"],
        ["piece", "sample"],
        ["piece", "seed"],
        ["complete", "piece"],
        ["complete", "units_only"],
    ];
    EXCLUSIVE.into_iter().try_for_each(|names| options.require_apart(names))?;
    let files: Vec<PathBuf> = argument("paths", paths)?;
    let against: Option<Vec<PathBuf>> = options.get("against")?;
    let mut selection = Selection::default();
    selection.sample = match options.take("sample")? {
        Some(sample) if sample.eq("all")? => Some(u64::MAX),
        sample => sample.map(|sample| argument("sample", &sample)).transpose()?,
    };
    if selection.sample == Some(0) {
        return Err(failure("bad_input", "sample cannot be 0: expected 1 or more, or \"all\""));
    }
    selection.seed = options.get("seed")?;
    selection.pieces = options.or_default("piece")?;
    selection.units_only = options.or_default("units_only")?;
    selection.spare_confirmed = options.or_default("complete")?;
    Call::new(options, "verifying")?.run(paths.py(), move |errand| {
        runs::verify(&files, against.as_deref(), selection, errand.runner).map(Bytes::from)
    })
}

/// The records of a file of this `kind`: `bench`, `batch` or `records`.
#[pyfunction]
pub fn read_table(
    py: Python<'_>,
    kind: String,
    source: Source,
    options: Options,
) -> PyResult<Bytes> {
    Call::new(options, "")?.run(py, move |_| {
        let records = match (&*kind, &source) {
            ("batch", Source::File(path)) => tables::batch(path),
            ("bench", _) => tables::bench(source.open()?),
            _ => tables::records(source.open()?),
        };
        records.map(Bytes::from)
    })
}

#[pyfunction]
pub fn usable_cores() -> usize {
    Runner::usable_cores()
}
