//! Counts: whole, saved, in shards, estimated, or dealt out in lots.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use everyway::binding::runs;
use everyway::engine::{self, Lot, Runner, Shape, Shard, Shards, hold};
use everyway::knight::Purpose;
use everyway::{BigUint, Error, Isa, Result};
use pyo3::prelude::*;

use crate::call::{Call, Errand};
use crate::data::{Bytes, Count};
use crate::options::{Options, argument, raise};

/// Makes a job that goes on with checkpoints of the named plan, if there are any.
type Recipe = Arc<dyn Fn(&Errand, Purpose, &str) -> Result<engine::Job> + Send + Sync>;

/// A count that needs no job, unless it gives `None`.
type Shortcut = Arc<dyn Fn(&Errand) -> Result<Option<BigUint>> + Send + Sync>;

/// The numbers of an answer, and what they are: one count (`None`), the first of a pair by its name, or a table
/// by its width.
#[derive(IntoPyObject)]
pub struct Answer(Vec<Count>, Option<Arrangement>);

#[derive(IntoPyObject)]
enum Arrangement {
    Pair(&'static str),
    Table(usize),
}

impl Answer {
    pub fn new(counts: Vec<BigUint>, shape: Shape) -> Self {
        let arrangement = match shape {
            Shape::Count | Shape::Sum => None,
            Shape::Pair(name) => Some(Arrangement::Pair(name)),
            Shape::Table(_, width) => Some(Arrangement::Table(width)),
        };
        Self(counts.into_iter().map(Count).collect(), arrangement)
    }
}

/// For a part of a count: its shards and its plan.
type Part = Option<(String, String)>;

/// The record of a job, its threads, seconds and units, and its nodes and pruned moves.
type Details = (Bytes, usize, f64, u64, Option<(u128, u128)>);

#[pyclass(frozen, module = "everyway._native")]
#[derive(Clone)]
pub struct Job {
    label: String,
    recipe: Recipe,
    shortcut: Option<Shortcut>,
    is_quick: bool,
    /// The instruction set, if one was asked for.
    isa: Option<Isa>,
    built: Option<Arc<engine::Job>>,
}

impl Job {
    pub fn new(
        label: String,
        isa: Option<Isa>,
        recipe: impl Fn(&Errand, Purpose, &str) -> Result<engine::Job> + Send + Sync + 'static,
    ) -> Self {
        Self { label, recipe: Arc::new(recipe), shortcut: None, is_quick: false, isa, built: None }
    }

    /// Gives a plain count a faster way. It may be so quick that it needs no thread.
    pub fn with_shortcut(
        self,
        is_quick: bool,
        shortcut: impl Fn(&Errand) -> Result<Option<BigUint>> + Send + Sync + 'static,
    ) -> Self {
        Self { shortcut: Some(Arc::new(shortcut)), is_quick, ..self }
    }

    /// The job that goes on with these checkpoints.
    fn resuming(
        &self,
        errand: &Errand,
        purpose: Purpose,
        files: &[&[PathBuf]],
    ) -> Result<Arc<engine::Job>> {
        let mut plans =
            files.iter().filter(|paths| !paths.is_empty()).map(|paths| runs::saved_plan(paths));
        let plan = plans.find(|plan| !plan.is_empty()).unwrap_or_default();
        match &self.built {
            Some(job) if plan.is_empty() || job.plan().to_string() == plan => Ok(Arc::clone(job)),
            _ => (self.recipe)(errand, purpose, &plan).map(Arc::new),
        }
    }

    fn count(
        &self,
        py: Python<'_>,
        mut options: Options,
        has_details: bool,
    ) -> PyResult<(Answer, Part, Option<Details>)> {
        let path: Option<PathBuf> = options.get("checkpoint")?;
        let shards: Option<Shards> = options.get("shard")?;
        let except: Option<Vec<PathBuf>> = options.get("except_")?;
        let is_second_route: bool = options.or_default("second_route")?;
        let is_part = shards.is_some() || except.is_some();
        let purpose = if is_part || path.is_some() { Purpose::Save } else { Purpose::Count };
        let is_plain = purpose == Purpose::Count && !is_second_route && !has_details;
        let mut call = Call::new(options, &self.label)?.quick(self.is_quick && is_plain);
        call.is_saving = path.is_some();
        let own = self.clone();
        call.run(py, move |errand| {
            let shortcut = own.shortcut.as_ref().filter(|_| is_plain);
            if let Some(count) = shortcut.map(|count| count(errand)).transpose()?.flatten() {
                return Ok((Answer::new(vec![count], Shape::Count), None, None));
            }
            let (shards, except) =
                (shards.unwrap_or(Shard::WHOLE.into()), except.unwrap_or_default());
            let file = path.clone().filter(|path| path.is_file());
            let job = own.resuming(errand, purpose, &[file.as_slice(), &except])?;
            let note = Arc::clone(&errand.note);
            let checkpoint =
                path.map(|path| job.checkpoint(path).on_note(move |text| note("log", text)));
            let runner = errand.runner.clone().second_route(is_second_route);
            let found = job.run_shards(&runner, &shards, &except, checkpoint.as_ref())?;
            let details = has_details.then(|| {
                let work = found.work.map(|work| (work.nodes, work.pruned));
                let seconds = found.elapsed.as_secs_f64();
                (runs::settings(&job).into(), found.threads, seconds, found.units, work)
            });
            let part = is_part.then(|| (shards.to_string(), job.plan().to_string()));
            Ok((Answer::new(found.answer, job.shape()), part, details))
        })
    }
}

#[pymethods]
impl Job {
    /// The answer, or the terms of a part.
    fn answer(&self, py: Python<'_>, options: Options) -> PyResult<(Answer, Part)> {
        self.count(py, options, false).map(|(answer, part, _)| (answer, part))
    }

    /// The same, with what it took.
    fn run(&self, py: Python<'_>, options: Options) -> PyResult<(Answer, Part, Option<Details>)> {
        self.count(py, options, true)
    }

    fn estimate(&self, py: Python<'_>, mut options: Options) -> PyResult<Bytes> {
        let (samples, own) = (options.get("samples")?, self.clone());
        Call::new(options, &format!("sampling {}", self.label))?.run(py, move |errand| {
            let job = own.resuming(errand, Purpose::Plan, &[])?;
            let found = match samples {
                Some(samples) => job.estimate_from(errand.runner, 0, samples),
                None => job.estimate(errand.runner),
            };
            Ok(runs::estimate(&job, &found?).into())
        })
    }

    /// The same job with its plan made, which is that of any checkpoints at `paths`. With it come its label, its
    /// definition, the name and the pieces of that plan, and the instruction set that was asked for.
    #[expect(clippy::type_complexity)]
    fn build(
        &self,
        py: Python<'_>,
        paths: Vec<PathBuf>,
        options: Options,
    ) -> PyResult<(Self, String, Bytes, String, u64, Option<&'static str>)> {
        let own = self.clone();
        Call::new(options, &self.label)?.run(py, move |errand| {
            let job = own.resuming(errand, Purpose::Plan, &[&paths])?;
            let (label, plan) = (job.label().to_owned(), job.plan());
            let (definition, isa) = (job.definition().to_owned().into(), own.isa.map(Isa::name));
            let built = Self { label: label.clone(), built: Some(job), ..own };
            Ok((built, label, definition, plan.to_string(), plan.pieces, isa))
        })
    }

    /// Opens the checkpoint of one route in `directory`.
    fn deal(
        &self,
        py: Python<'_>,
        directory: PathBuf,
        is_second_route: bool,
        options: Options,
    ) -> PyResult<Dealer> {
        let own = self.clone();
        Call::new(options, "")?.run(py, move |errand| {
            let runner = errand.runner.clone().second_route(is_second_route);
            let dealer = own.resuming(errand, Purpose::Plan, &[])?.deal(&directory, &runner)?;
            Ok(Dealer(Mutex::new(Some(dealer))))
        })
    }

    /// The lines of a lot. Unless `memory` says otherwise, it takes the share of the machine's memory that its
    /// threads are of the cores, and at most `most_bytes`.
    fn run_lot(
        &self,
        py: Python<'_>,
        lot: (String, Bytes, bool),
        most_bytes: Option<u64>,
        options: Options,
    ) -> PyResult<Bytes> {
        let has_memory = options.has("memory")?;
        let (call, own) = (Call::new(options, "")?, self.clone());
        let threads = call.threads;
        call.run(py, move |errand| {
            let (plan, pieces, is_second_route) = lot;
            let pieces = pieces.as_ref().as_chunks().0.iter().copied().map(u64::from_le_bytes);
            let lot = Lot { plan, pieces: pieces.collect(), is_second_route };
            let mut runner = errand.runner.clone();
            if !has_memory {
                let cores = Runner::usable_cores() as u64;
                let used = threads.map_or(cores, |threads| cores.min(threads as u64));
                let share = runner.memory_budget() / cores * used;
                runner = runner.memory_limit(share.min(most_bytes.unwrap_or(u64::MAX)));
            }
            Ok(own.resuming(errand, Purpose::Plan, &[])?.run_lot(&lot, &runner)?.into())
        })
    }
}

/// The job of a definition. It has the named plan, unless checkpoints have another.
#[pyfunction]
pub fn read_job(definition: &Bound<PyAny>, plan: String, mut options: Options) -> PyResult<Job> {
    let (definition, isa): (String, _) = (argument("definition", definition)?, options.isa()?);
    Ok(Job::new("count".into(), isa, move |_, _, saved| {
        let plan = if saved.is_empty() { &plan } else { saved };
        engine::Job::read_resuming(&definition, plan, isa.unwrap_or_else(Isa::best))
    }))
}

/// Hands out lots, and saves their lines. It is for one thread.
#[pyclass(frozen, module = "everyway._native")]
pub struct Dealer(Mutex<Option<engine::Dealer>>);

impl Dealer {
    /// Runs `work` to its end whatever signal comes, so that nothing that has come back is lost.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut engine::Dealer) -> Result<T> + Send,
    ) -> PyResult<T> {
        crate::memory::prepare()?;
        let done = py.detach(|| hold(&self.0).as_mut().map_or(Err(Error::Cancelled), work));
        done.map_err(raise)
    }
}

#[pymethods]
impl Dealer {
    /// The next lot for a worker with `own` threads of `all`.
    fn deal(&self, py: Python<'_>, own: u64, all: u64) -> PyResult<Option<(String, Bytes, bool)>> {
        Ok(self.with(py, |dealer| Ok(dealer.deal(own, all)))?.map(|lot| {
            let pieces = Vec::from_iter(lot.pieces.into_iter().flat_map(u64::to_le_bytes));
            (lot.plan, pieces.into(), lot.is_second_route)
        }))
    }

    /// Saves the lines of some lots, and returns the share of the work that is saved.
    fn save(&self, py: Python<'_>, lots: Vec<Bytes>) -> PyResult<f64> {
        self.with(py, |dealer| {
            dealer.save(&Vec::from_iter(
                lots.iter().map(|lot| String::from_utf8_lossy(lot.as_ref())),
            ))?;
            Ok(dealer.fraction())
        })
    }

    /// Gives up the checkpoint.
    fn close(&self) {
        hold(&self.0).take();
    }
}
