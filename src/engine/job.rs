//! A built-in count with its type hidden, and the text that defines it.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::checkpoint::{Findings, Selection, Survey};
use super::estimate::Sampling;
use super::{Checkpoint, Estimate, Outcome, Plan, Problem, Runner, Shard};
use crate::published::Known;
use crate::record::Record;
use crate::{BigUint, Error, Isa, Result};

/// One of the built-in counts, cut into pieces. It can be estimated, saved, sharded, merged and
/// verified, and its checkpoints are those of the `everyway` command.
///
/// An answer is a list of numbers: one, or for rotating sudoku the classes and then the solutions,
/// or for a table of the knight's starts one for each square.
///
/// ```
/// use everyway::engine::{Job, Runner, Selection, Shard};
/// use everyway::queens::Count;
///
/// # let temporary = tempfile::tempdir().unwrap();
/// # let folder = temporary.path();
/// let (job, runner) = (Count::new(12).job()?, Runner::new());
/// let files = [folder.join("1"), folder.join("2")];
/// for (index, file) in (1..).zip(&files) {
///     job.run_shard(&runner, Shard::new(index, 2)?, Some(&job.checkpoint(file)))?;
/// }
/// // Elsewhere, and later.
/// let job = Job::of_checkpoints(&files)?;
/// assert_eq!(job.merge(&files)?, [14_200_u32.into()]);
/// assert!(job.verify(&files, &runner, &Selection::default())?.is_sound());
/// # Ok::<(), everyway::Error>(())
/// ```
pub struct Job {
    definition: String,
    pub(crate) about: About,
    isa: Isa,
    known: Known,
    pub(crate) problem: Box<dyn AnyProblem>,
}

impl fmt::Debug for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Job").field(&self.definition).finish()
    }
}

impl Job {
    pub(crate) fn new(
        definition: Definition,
        about: About,
        isa: Isa,
        problem: impl Problem<Tally: Counts> + Send + 'static,
    ) -> Self {
        Self {
            definition: definition.text,
            about,
            isa,
            known: Known::default(),
            problem: Box::new(problem),
        }
    }

    /// Has every total checked against this.
    pub(crate) fn knowing(self, known: Known) -> Self {
        Self { known, ..self }
    }

    /// All that the answer and the plan depend on, as text that [`Job::read`] takes.
    pub fn definition(&self) -> &str {
        &self.definition
    }

    /// How the count is cut into pieces.
    pub fn plan(&self) -> Plan {
        self.problem.layout()
    }

    /// The checkpoint of this job at `path`, which need not exist yet.
    pub fn checkpoint(&self, path: impl Into<PathBuf>) -> Checkpoint {
        let mut checkpoint = Checkpoint::new(path, &self.definition);
        checkpoint.isa = self.isa;
        checkpoint
    }

    /// Samples the count for a few seconds.
    pub fn estimate(&self, runner: &Runner) -> Result<Estimate> {
        self.problem.estimate(runner, Sampling::default())
    }

    /// An estimate from so many samples, for measuring how often its interval holds the answer.
    #[doc(hidden)]
    pub fn estimate_from(&self, runner: &Runner, seed: u64, samples: u64) -> Result<Estimate> {
        self.problem
            .estimate(runner, Sampling { seed, least: samples, duration: Default::default() })
    }

    /// Counts.
    pub fn run(&self, runner: &Runner) -> Result<Outcome<Vec<BigUint>>> {
        self.run_shard(runner, Shard::WHOLE, None)
    }

    /// Counts one shard, and saves it in a [`Job::checkpoint`] if one is given. [`Shard::WHOLE`]
    /// gives the answer, and any other shard a partial sum that only [`Job::merge`] can finish.
    ///
    /// An answer that contradicts a published value is withheld, as [`Error::Inconsistent`].
    pub fn run_shard(
        &self,
        runner: &Runner,
        shard: Shard,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Outcome<Vec<BigUint>>> {
        if checkpoint.is_some_and(|checkpoint| checkpoint.problem != self.definition) {
            let fault = "the checkpoint is of another problem; make it with Job::checkpoint";
            return Err(Error::Invalid(fault.into()));
        }
        let check =
            |counts: &[BigUint]| self.check_known(counts).map(drop).map_err(Error::Inconsistent);
        self.problem.run(runner, shard, checkpoint, &check)
    }

    /// The answer, from checkpoints that hold every piece exactly once. One that contradicts a
    /// published value is withheld, as [`Error::Inconsistent`].
    pub fn merge(&self, files: &[impl AsRef<Path>]) -> Result<Vec<BigUint>> {
        let counts = self.problem.total(&self.own(Survey::read(files)?)?)?;
        self.check_known(&counts).map(|_| counts).map_err(Error::Inconsistent)
    }

    /// What is known that an answer agrees with, or else what it contradicts.
    pub(crate) fn check_known(
        &self,
        counts: &[BigUint],
    ) -> std::result::Result<Vec<String>, String> {
        self.known.check(&counts.iter().sum())
    }

    /// Recounts saved pieces by the second route, and their saved units by the plain one.
    pub fn verify(
        &self,
        files: &[impl AsRef<Path>],
        runner: &Runner,
        selection: &Selection,
    ) -> Result<Findings> {
        self.verify_survey(&self.own(Survey::read(files)?)?, runner, selection)
    }

    pub(crate) fn verify_survey(
        &self,
        survey: &Survey,
        runner: &Runner,
        selection: &Selection,
    ) -> Result<Findings> {
        Ok(self.checking_total(survey, self.problem.verify(survey, runner, selection)?))
    }

    /// Findings that vouch for the whole problem vouch for its total, which must then pass the checks
    /// of [`Job::merge`].
    pub(crate) fn checking_total(&self, survey: &Survey, mut found: Findings) -> Findings {
        if found.is_sound() && found.share == 1.0 {
            found.faults.extend(self.fault_of_total(survey));
        }
        found
    }

    /// Why the total of files that hold every piece is withheld, if it is.
    pub(crate) fn fault_of_total(&self, survey: &Survey) -> Option<String> {
        match self.problem.total_of_held(survey) {
            Ok(counts) => self.check_known(&counts).err(),
            Err(error) => Some(error.to_string()),
        }
    }

    /// The files, if they are of this job.
    pub(crate) fn own(&self, survey: Survey) -> Result<Survey> {
        survey.require(&self.definition, self.plan()).map(|()| survey)
    }
}

/// What was compared of two runs.
#[derive(Clone, Copy)]
pub(crate) enum Comparison {
    Pieces,
    Totals,
}

impl Comparison {
    pub fn name(self) -> &'static str {
        if let Self::Totals = self { "totals" } else { "pieces" }
    }
}

/// What is printed around an answer.
#[derive(Clone)]
pub(crate) struct About {
    /// Names the count beside its progress and statistics, such as "queens 18".
    pub label: String,
    /// The fields before the answer: `puzzle`, then the problem's parameters.
    pub parameters: Record,
    /// The fields after it: how it is counted.
    pub settings: Record,
    pub shape: Shape,
}

/// What the numbers of an answer are.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Count,
    /// A number of this name, and then the count.
    Pair(&'static str),
    /// A count for each square of a board of this width.
    Table(usize),
}

impl About {
    pub fn new(label: String, parameters: Record, settings: Record) -> Self {
        Self { label, parameters, settings, shape: Shape::Count }
    }

    /// The fields before the count, where there is no answer.
    pub fn blank(&self) -> Record {
        let Shape::Pair(name) = self.shape else { return self.parameters.clone() };
        self.parameters.clone().followed_by(Record::blank(&[name]))
    }
}

/// The text that defines a job. Its first line is the command that asks the question, without
/// `everyway` and with every setting that shapes the plan. Further lines hold the input.
///
/// Reading may be lax, since [`Job::read`] takes only a job that writes the same text again.
pub(crate) struct Definition {
    pub text: String,
    /// What a job that is made from it is to run on.
    pub isa: Isa,
    /// The plan that its files have, if it has any.
    pub plan: String,
}

impl Definition {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), isa: Isa::best(), plan: String::new() }
    }

    /// Adds `--flag`, if it is set.
    pub fn switch(self, flag: &str, is_set: bool) -> Self {
        if is_set { Self::new(format!("{} --{flag}", self.text)) } else { self }
    }

    /// Adds `--flag VALUE`, if there is a value.
    pub fn with(self, flag: &str, value: Option<impl Display>) -> Self {
        let Some(value) = value else { return self };
        Self::new(format!("{} --{flag} {value}", self.text))
    }

    pub fn with_input(self, input: impl Display) -> Self {
        Self::new(format!("{}\n{input}", self.text))
    }

    /// The puzzle's name, and then its arguments.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.lines().next().unwrap_or_default().split(' ')
    }

    pub fn argument<T: FromStr>(&self, index: usize) -> Option<T> {
        self.words().nth(index + 1)?.parse().ok()
    }

    pub fn has(&self, flag: &str) -> bool {
        self.words().any(|word| word.strip_prefix("--") == Some(flag))
    }

    pub fn word(&self, flag: &str) -> Option<&str> {
        self.words().skip_while(|word| word.strip_prefix("--") != Some(flag)).nth(1)
    }

    pub fn value<T: FromStr>(&self, flag: &str) -> Option<T> {
        self.word(flag)?.parse().ok()
    }

    pub fn input(&self) -> Option<&str> {
        self.text.split_once('\n').map(|(_, input)| input)
    }
}

/// A tally that is a list of numbers.
pub(crate) trait Counts {
    fn counts(self) -> Vec<BigUint>;
}

impl Counts for u128 {
    fn counts(self) -> Vec<BigUint> {
        vec![self.into()]
    }
}

impl Counts for BigUint {
    fn counts(self) -> Vec<BigUint> {
        vec![self]
    }
}

impl Counts for Vec<u128> {
    fn counts(self) -> Vec<BigUint> {
        if self.is_empty() { 0.counts() } else { self.into_iter().map(Into::into).collect() }
    }
}

impl Counts for Vec<BigUint> {
    fn counts(self) -> Vec<BigUint> {
        if self.is_empty() { 0.counts() } else { self }
    }
}

/// Fails if an answer is to be withheld.
type Check<'a> = &'a dyn Fn(&[BigUint]) -> Result<()>;

/// All that is done with a [`Problem`], whatever its tally and scratch.
pub(crate) trait AnyProblem: Send + Sync {
    fn layout(&self) -> Plan;
    fn weight(&self, piece: u64) -> f64;
    fn estimate(&self, runner: &Runner, sampling: Sampling) -> Result<Estimate>;
    fn run(
        &self,
        _: &Runner,
        _: Shard,
        _: Option<&Checkpoint>,
        _: Check,
    ) -> Result<Outcome<Vec<BigUint>>>;
    fn total(&self, survey: &Survey) -> Result<Vec<BigUint>>;
    fn total_of_held(&self, survey: &Survey) -> Result<Vec<BigUint>>;
    fn verify(&self, survey: &Survey, runner: &Runner, selection: &Selection) -> Result<Findings>;
}

impl<P: Problem<Tally: Counts> + Send> AnyProblem for P {
    fn layout(&self) -> Plan {
        self.plan()
    }

    fn weight(&self, piece: u64) -> f64 {
        self.cost(piece)
    }

    fn estimate(&self, runner: &Runner, sampling: Sampling) -> Result<Estimate> {
        runner.estimate_by(self, sampling)
    }

    fn run(
        &self,
        runner: &Runner,
        shard: Shard,
        checkpoint: Option<&Checkpoint>,
        check: Check,
    ) -> Result<Outcome<Vec<BigUint>>> {
        let checked = |answer: P::Tally| check(&answer.clone().counts()).map(|()| answer);
        let outcome = match (shard, checkpoint) {
            (Shard::WHOLE, None) => runner.run(self)?.try_map(checked),
            (Shard::WHOLE, Some(checkpoint)) => {
                runner.resume(self, shard, checkpoint, |total| checked(self.finish(total)?))
            }
            _ => runner.run_shard(self, shard, checkpoint),
        };
        outcome?.try_map(|tally| Ok(tally.counts()))
    }

    fn total(&self, survey: &Survey) -> Result<Vec<BigUint>> {
        survey.total(self).map(Counts::counts)
    }

    fn total_of_held(&self, survey: &Survey) -> Result<Vec<BigUint>> {
        survey.total_of_held(self).map(Counts::counts)
    }

    fn verify(&self, survey: &Survey, runner: &Runner, selection: &Selection) -> Result<Findings> {
        survey.verify(self, runner, selection)
    }
}
