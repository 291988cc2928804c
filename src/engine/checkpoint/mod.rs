//! Runs that can be killed and resumed, put together from shards, and checked afterwards.
//!
//! | file | does |
//! |---|---|
//! | [`format`] | spells and checksums the lines |
//! | [`saved`] | reads a file |
//! | [`renamed`] | knows the other names of plans |
//! | [`journal`] | writes one during a run |
//! | [`lease`] | keeps a second writer out |
//! | [`paths`], [`pile`] | find and read many files, and sort them into runs |
//! | [`union`] | gathers each piece's computations, and tells copies from them |
//! | [`survey`] | says whether a run's files cover its problem, and adds them up |
//! | [`rest`] | says what they lack, and deals that again |
//! | [`lot`] | computes some pieces for a file that is elsewhere |
//! | [`dealer`], [`pace`] | hand out such lots and save their lines; choose their size |
//! | [`hosts`] | says who computed what |
//! | [`provenance`] | describes a run: its date, host and program |
//! | [`findings`] | says what a check has shown |
//! | [`verify`] | computes saved sums again by other routes |
//! | [`compare`] | sets two runs side by side |
//! | [`repair`] | takes pieces out of a file |

mod compare;
mod dealer;
mod findings;
mod format;
mod hosts;
mod journal;
mod lease;
mod lot;
mod pace;
mod paths;
mod pile;
mod provenance;
mod renamed;
mod repair;
mod rest;
mod saved;
mod survey;
#[cfg(test)]
mod tests;
mod union;
mod verify;

use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::erased::{AnyProblem, read_back};
use super::{Outcome, Problem, Runner, Shard, Shards};
use crate::error::refuse;
use crate::{Error, Isa, Result};
pub use dealer::Dealer;
pub use findings::Findings;
pub(super) use format::typical_bytes;
use format::{Header, PLAIN_SUM};
use journal::Journal;
use lease::{Lease, unwritable};
pub use lot::Lot;
use provenance::Run;
use saved::Saved;
use saved::add_up;
pub use verify::Selection;
pub(crate) use {
    hosts::Worked,
    paths::{file_of_side, files_at},
    pile::Pile,
    provenance::FACTS,
    repair::{Dropped, Unwanted},
    rest::Except,
    survey::Survey,
};

/// A file in which a run saves its finished pieces, and from which the next run resumes.
///
/// ```
/// # use everyway::engine::{Context, Plan, Problem};
/// # struct Squares;
/// # impl Problem for Squares {
/// #     type Tally = u128;
/// #     type Scratch = ();
/// #     fn plan(&self) -> Plan { Plan::new("squares", 1, 10) }
/// #     fn scratch(&self) {}
/// #     fn unit(&self, piece: u64, _: u64, _: &mut (), _: &Context) -> everyway::Result<u128> {
/// #         Ok(u128::from(piece * piece))
/// #     }
/// # }
/// # let temporary = tempfile::tempdir().unwrap();
/// # let folder = temporary.path();
/// use everyway::engine::{Checkpoint, Runner, Shard, merge};
///
/// let (problem, files) = ("the squares below 100", [folder.join("1"), folder.join("2")]);
/// for (index, file) in (1..).zip(&files) {
///     let checkpoint = Checkpoint::new(file, problem);
///     Runner::new().run_shard(&Squares, Shard::new(index, 2)?, Some(&checkpoint))?;
/// }
/// assert_eq!(merge(&Squares, problem, &files)?, 285);
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Checkpoint {
    pub(super) path: PathBuf,
    pub(super) problem: String,
    listener: Arc<dyn Fn(&str) + Send + Sync>,
    silence: Duration,
    /// What the problem runs on, for the record.
    pub(super) isa: Isa,
    /// Whether the file is to say that the answer is just the sum of the pieces.
    is_plain_sum: bool,
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Checkpoint").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Checkpoint {
    /// The checkpoint at `path`, which need not exist yet.
    ///
    /// `problem` is any text, of any number of lines, that holds all that the answer depends on. It
    /// is saved, and a file with another text or another [`Plan`](super::Plan) is refused.
    pub fn new(path: impl Into<PathBuf>, problem: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            problem: problem.into(),
            listener: Arc::new(|_| {}),
            silence: lease::SILENCE,
            isa: Isa::best(),
            is_plain_sum: false,
        }
    }

    /// Tells `listener`, in a sentence each, of a resume, of damage and of waiting for an owner.
    pub fn on_note(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// The file's text, which is empty if there is no file.
    fn text(&self) -> Result<String> {
        let path = &self.path;
        // Checked first, since opening a pipe would block.
        if path.metadata().is_ok_and(|facts| !facts.is_file()) || lease::is_sidecar(path) {
            let path = path.display();
            refuse!("{path} cannot be a checkpoint; name a file");
        }
        match saved::read_text(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            text => text.map_err(|error| Error::file("read", path, error)),
        }
    }

    /// What `text` has saved, which must be under `header`, and not by the first route if `runner` asks
    /// for the second.
    fn parse(&self, text: String, header: &Header, runner: &Runner) -> Result<Option<Saved>> {
        if text.is_empty() {
            return Ok(None);
        }
        let refusal = |cause: String| {
            Error::Invalid(format!("{cause}; it is left untouched, so choose another file"))
        };
        let saved = Saved::parse(&self.path, text).map_err(|error| refusal(error.to_string()))?;
        let (found, wanted) = (&saved.header.shards, &header.shards);
        let other_shard = (found != wanted).then(|| format!("holds shard {found}, not {wanted}"));
        let other_route = (runner.is_second_route && saved.is_second_route() == Some(false))
            .then(|| "was begun by the first route, and cannot go on by the second".to_string());
        match saved.header.difference(header).or(other_shard).or(other_route) {
            Some(cause) => Err(refusal(format!("{} {cause}", self.path.display()))),
            None => Ok(Some(saved)),
        }
    }

    /// Takes the file's lease, and returns it with the file's real path.
    fn lease(&self, runner: &Runner) -> Result<(Lease, PathBuf)> {
        // All links to one file must meet at one lease.
        let path =
            if self.path.is_symlink() { self.path.canonicalize() } else { Ok(self.path.clone()) };
        let path = path.map_err(|error| unwritable(&self.path, error))?;
        let mut has_told = false;
        let lease = Lease::take(&path, self.silence, |waited| {
            if waited > Duration::from_secs(1) && !std::mem::replace(&mut has_told, true) {
                let (path, silence) = (self.path.display(), self.silence);
                (self.listener)(&format!(
                    "{path} is locked; taking it over if its owner stays silent for {silence:?}"
                ));
            }
            runner.check_limits()
        })?;
        Ok((lease, path))
    }

    fn announce(&self, saved: &Saved, is_second_route: bool) {
        if let Some(damage) = saved.damage() {
            (self.listener)(&format!("{damage}; what was saved there is computed again"));
        }
        let (path, done, all) = (self.path.display(), saved.entries.len(), saved.dealt());
        let route = if is_second_route { ", by the second route" } else { "" };
        (self.listener)(&format!(
            "resuming from {path}, which holds {done} of {all} pieces{route}"
        ));
        if saved.has_lost_route() {
            (self.listener)(&format!(
                "{path} no longer says which route some pieces took; `everyway verify` recounts \
                 those by both"
            ));
        }
    }
}

impl Runner {
    /// Like [`Runner::run`], but saves as it goes, and skips the pieces that were saved before.
    ///
    /// Time and units cover all the runs. [`Outcome::work`] is not saved, so a resumed run has none.
    ///
    /// A checkpoint keeps its [route](Runner::second_route). One of the second goes on by it whatever
    /// the runner says, and one of the first refuses a runner of the second.
    pub fn run_saving<P: Problem>(
        &self,
        problem: &P,
        checkpoint: &Checkpoint,
    ) -> Result<Outcome<P::Tally>> {
        self.resume_own(problem, Shard::WHOLE, checkpoint, &|total| problem.answer(&total))
    }

    /// Adds up one shard's pieces, without [`Problem::finish`]. [`merge`] takes the checkpoints of
    /// all shards to the answer.
    pub fn run_shard<P: Problem>(
        &self,
        problem: &P,
        shard: Shard,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Outcome<P::Tally>> {
        match checkpoint {
            Some(checkpoint) => self.resume_own(problem, shard, checkpoint, &Ok),
            None => self.sum(problem, &Shards::from(shard).of(problem.plan().pieces)),
        }
    }

    /// [`Runner::resume`] for a problem that other programs do not have.
    fn resume_own<P: Problem>(
        &self,
        problem: &P,
        shard: Shard,
        checkpoint: &Checkpoint,
        finish: &dyn Fn(String) -> Result<String>,
    ) -> Result<Outcome<P::Tally>> {
        let checkpoint = Checkpoint { is_plain_sum: problem.is_plain_sum(), ..checkpoint.clone() };
        let outcome = self.resume(problem, &shard.into(), &[], &checkpoint, finish)?;
        outcome.try_map(|answer| read_back(&answer))
    }

    /// Adds up some shards from their checkpoint on, and saves what `finish` makes of the sum as the result.
    /// It computes none of the pieces `except`.
    pub(super) fn resume(
        &self,
        problem: &dyn AnyProblem,
        shards: &Shards,
        except: &[u64],
        checkpoint: &Checkpoint,
        finish: &dyn Fn(String) -> Result<String>,
    ) -> Result<Outcome<String>> {
        let threads = self.thread_count()?;
        let (plan, shards) = (problem.plan(), shards.clone());
        let header = Header { problem: checkpoint.problem.clone(), plan, shards };
        let left = |saved: Option<&Saved>| {
            let own = saved.into_iter().flat_map(Saved::held).map(|(_, entry)| entry.piece);
            header.shards.of_all_but(header.plan.pieces, own.chain(except.iter().copied()))
        };
        if header.plan.name.contains('\n') {
            refuse!("a plan's name must be one line to be saved");
        }
        // A file that is foreign or finished needs no lease, and so no right to write.
        let mut saved = checkpoint.parse(checkpoint.text()?, &header, self)?;
        let is_finished = |saved: &&Saved| saved.damaged.is_empty() && left(Some(saved)).len == 0;
        if let Some(saved) = saved.as_ref().filter(is_finished) {
            (checkpoint.listener)(&format!("{} is already finished", saved.path.display()));
            let answer = add_up(problem, std::iter::empty())?;
            let nothing =
                Outcome { answer, work: None, units: 0, threads, elapsed: Duration::ZERO };
            return with_saved(nothing, saved, problem)?.try_map(finish);
        }

        let (lease, path) = checkpoint.lease(self)?;
        let text = checkpoint.text()?;
        if saved.as_ref().is_none_or(|saved| saved.text != text) {
            saved = checkpoint.parse(text, &header, self)?;
        }
        let earlier = saved.as_ref().map(|saved| saved.earlier(problem)).unwrap_or_default();
        let number = saved.as_ref().map_or(0, Saved::last_run) + 1;
        let is_second_route =
            saved.as_ref().and_then(Saved::is_second_route).unwrap_or(self.is_second_route);
        let runner = self.clone().second_route(is_second_route);
        let run = Run::new(number, self.workers()? as u64, is_second_route, checkpoint.isa);
        let hand = left(saved.as_ref());
        let journal = Journal::open(&path, lease, &header, saved.as_ref(), hand, earlier, run)?;
        saved.iter().for_each(|saved| checkpoint.announce(saved, is_second_route));

        let outcome = problem.sum(&runner, &journal).and_then(|outcome| match &saved {
            Some(saved) => with_saved(outcome, saved, problem)?.try_map(finish),
            None => outcome.try_map(finish),
        });
        journal.close(&match &outcome {
            Ok(outcome) if checkpoint.is_plain_sum => vec![PLAIN_SUM, &outcome.answer],
            Ok(outcome) => vec![&*outcome.answer],
            Err(_) => Vec::new(),
        })?;
        outcome
    }
}

/// The answer of `problem` from checkpoints, or directories of them, that between them hold every piece.
///
/// `text` is the problem as [`Checkpoint::new`] was given it. A piece that occurs twice counts once.
///
/// # Errors
/// [`Error::Invalid`], with a line for each fault, if a piece is missing or has two different sums, or
/// if a file is damaged or of another problem.
pub fn merge<P: Problem>(problem: &P, text: &str, files: &[impl AsRef<Path>]) -> Result<P::Tally> {
    let survey = Survey::read(files)?;
    survey.require(text, problem.plan())?;
    read_back(&problem.answer(&survey.sum(problem)?)?)
}

/// Adds what earlier runs saved to the outcome of this one.
fn with_saved(
    mut outcome: Outcome<String>,
    saved: &Saved,
    problem: &dyn AnyProblem,
) -> Result<Outcome<String>> {
    let earlier = add_up(problem, saved.held())?;
    outcome.units += saved.entries.iter().map(|entry| problem.units(entry.piece)).sum::<u64>();
    outcome.elapsed = outcome.elapsed.saturating_add(saved.spent());
    outcome.work = outcome.work.filter(|_| saved.entries.is_empty());
    outcome.try_map(|sum| {
        let total = problem.add(&mut [&*sum, &earlier].into_iter())?;
        total.ok_or_else(|| Error::Inconsistent("a tally cannot read its own text".into()))
    })
}
