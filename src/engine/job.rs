//! A built-in count with its type hidden, and the text that defines it.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use super::checkpoint::{Dealer, Except, Findings, Lot, Pile, Selection, Survey};
use super::erased::{AnyProblem, read_back};
use super::estimate::Sampling;
use super::{
    About, Checkpoint, Estimate, Field, Outcome, Plan, Problem, Runner, Shape, Shard, Shards,
};
use crate::error::refuse;
use crate::published::Known;
use crate::{BigUint, Error, Isa, Result};

/// One of the built-in counts, cut into pieces. It can be estimated, saved, sharded, merged and
/// verified, and its checkpoints are those of the `everyway` command.
///
/// An answer is a list of numbers: one, or for rotating sudoku the classes and then the solutions,
/// or for a table of the knight's starts one for each square. [`Job::records`] names them.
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
    /// Whether it is another program's, whose sums it can only add up.
    pub(crate) is_foreign: bool,
    pub(crate) problem: Arc<dyn AnyProblem + Send>,
}

impl fmt::Debug for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Job").field(&self.definition).finish()
    }
}

impl Job {
    /// The problem's tallies must write themselves as numbers, with commas between them.
    pub(crate) fn new(
        definition: Definition,
        about: About,
        isa: Isa,
        problem: impl Problem + Send + 'static,
    ) -> Self {
        Self {
            definition: definition.text,
            about,
            isa,
            known: Known::default(),
            is_foreign: false,
            problem: Arc::new(problem),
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

    /// A short name of the count for people, such as `queens 18`.
    pub fn label(&self) -> &str {
        &self.about.label
    }

    /// What [`Job::run_shard`] gave for `shard`, as the named fields of the command's `--format json`:
    /// the puzzle and its parameters, the numbers, and how they are counted. There is one record, or
    /// for a table of starts one for each square. A shard's sum has the field `partial`.
    ///
    /// ```
    /// use everyway::engine::{Field, Runner, Shard};
    ///
    /// let job = everyway::queens::Count::new(8).job()?;
    /// let records = job.records(&job.run(&Runner::new())?.answer, Shard::WHOLE);
    /// assert_eq!(records[0][0], ("puzzle", Field::Text("queens".into())));
    /// assert_eq!(records[0][2], ("count", Field::Number(92_u32.into())));
    /// # Ok::<(), everyway::Error>(())
    /// ```
    pub fn records(&self, counts: &[BigUint], shard: Shard) -> Vec<Vec<(&'static str, Field)>> {
        let mut about = self.about.clone();
        if shard != Shard::WHOLE {
            about = about.of_shards(&shard.into(), &self.plan(), None);
        }
        about.records(counts).into_iter().map(|record| about.fields(record)).collect()
    }

    /// How the count is cut into pieces.
    pub fn plan(&self) -> Plan {
        self.problem.plan()
    }

    /// The checkpoint of this job at `path`, which need not exist yet.
    pub fn checkpoint(&self, path: impl Into<PathBuf>) -> Checkpoint {
        let mut checkpoint = Checkpoint::new(path, &self.definition);
        checkpoint.isa = self.isa;
        checkpoint
    }

    /// Samples the count for a few seconds, or a large one for up to a minute.
    pub fn estimate(&self, runner: &Runner) -> Result<Estimate> {
        runner.estimate_by(&*self.problem, Sampling::default())
    }

    /// An estimate from so many `samples`, at least 2. Four times as many halve its intervals. Estimates with
    /// different seeds are independent.
    pub fn estimate_from(&self, runner: &Runner, seed: u64, samples: u64) -> Result<Estimate> {
        runner.estimate_by(&*self.problem, Sampling::exactly(samples, seed)?)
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
        self.run_shards(runner, &shard.into(), &[], checkpoint)
    }

    /// The same for several shards. It leaves out the pieces that the checkpoints or directories `except`
    /// hold, and if any is named, its sum is a partial one. A new checkpoint takes the second route if they all do.
    ///
    /// ```
    /// use everyway::engine::{Runner, Shard};
    ///
    /// # let temporary = tempfile::tempdir().unwrap();
    /// # let folder = temporary.path().to_owned();
    /// let (job, runner) = (everyway::queens::Count::new(12).job()?, Runner::new());
    /// job.run_shards(&runner, &"1,3-4/5".parse()?, &[], Some(&job.checkpoint(folder.join("some"))))?;
    /// let (run, rest) = ([folder.clone()], job.checkpoint(folder.join("rest")));
    /// job.run_shards(&runner, &Shard::WHOLE.into(), &run, Some(&rest))?;
    /// assert_eq!(job.merge(&run)?, [14_200_u32.into()]);
    /// # Ok::<(), everyway::Error>(())
    /// ```
    pub fn run_shards(
        &self,
        runner: &Runner,
        shards: &Shards,
        except: &[PathBuf],
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Outcome<Vec<BigUint>>> {
        let except = match Pile::read(except) {
            _ if except.is_empty() => None,
            pile if pile.is_empty() => Some(Except::default()),
            pile => Some(Except::of(&pile.into_run()?)?),
        };
        self.run_except(runner, shards, except.as_ref(), checkpoint)
    }

    pub(crate) fn run_except(
        &self,
        runner: &Runner,
        shards: &Shards,
        except: Option<&Except>,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Outcome<Vec<BigUint>>> {
        except.map_or(Ok(()), |except| except.require(&self.definition, self.plan()))?;
        // A checkpoint that exists keeps its own route.
        let follows = except.is_some_and(|except| except.is_second_route)
            && checkpoint.is_some_and(|checkpoint| !checkpoint.path.exists());
        let runner = &runner.clone().second_route(runner.is_second_route || follows);
        let others = except.map_or(&[][..], |except| &except.pieces);
        if checkpoint.is_some_and(|checkpoint| checkpoint.problem != self.definition) {
            refuse!("the checkpoint is of another problem; make it with Job::checkpoint");
        }
        let finish = |total: String| {
            if shards.count() > 1 || except.is_some() {
                return Ok(total);
            }
            let answer = self.problem.answer(&total)?;
            self.check_known(&read_back::<Vec<_>>(&answer)?).map_err(Error::Inconsistent)?;
            Ok(answer)
        };
        let outcome = match checkpoint {
            Some(checkpoint) => runner.resume(&*self.problem, shards, others, checkpoint, &finish),
            None => {
                let hand = shards.of_all_but(self.plan().pieces, others.iter().copied());
                self.problem.sum(runner, &hand)?.try_map(finish)
            }
        };
        outcome?.try_map(|text| read_back(&text))
    }

    /// Deals the pieces that the checkpoints in `directory` lack by the runner's route.
    #[doc(hidden)]
    pub fn deal(&self, directory: &Path, runner: &Runner) -> Result<Dealer> {
        Dealer::open(Arc::clone(&self.problem), &self.definition, directory, runner)
    }

    /// Computes a lot of [`Job::deal`], on any machine, and returns the lines that its dealer takes.
    #[doc(hidden)]
    pub fn run_lot(&self, lot: &Lot, runner: &Runner) -> Result<String> {
        lot.run(&*self.problem, &self.definition, self.isa, runner)
    }

    /// What the numbers of its answer are.
    #[doc(hidden)]
    pub fn shape(&self) -> Shape {
        self.about.shape
    }

    /// The answer, from checkpoints or directories of them, as by [`merge`](super::merge). One that
    /// contradicts a published value is withheld, as [`Error::Inconsistent`].
    pub fn merge(&self, files: &[impl AsRef<Path>]) -> Result<Vec<BigUint>> {
        let counts = self.total(&self.own(Survey::read(files)?)?)?;
        self.check_known(&counts).map(|_| counts).map_err(Error::Inconsistent)
    }

    /// The same before that check.
    pub(crate) fn total(&self, survey: &Survey) -> Result<Vec<BigUint>> {
        read_back(&self.problem.answer(&survey.sum(&*self.problem)?)?)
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
        Ok(self.checking_total(survey, survey.verify(&*self.problem, runner, selection)?))
    }

    /// Findings that vouch for the whole problem vouch for its total, which must then pass the checks
    /// of [`Job::merge`].
    pub(crate) fn checking_total(&self, survey: &Survey, mut found: Findings) -> Findings {
        if found.is_sound() && found.share == 1.0 {
            found.faults.extend(self.checked_total(survey).err());
        }
        found
    }

    /// The total of files that hold every piece, or why it is withheld.
    pub(super) fn checked_total(
        &self,
        survey: &Survey,
    ) -> std::result::Result<Vec<BigUint>, String> {
        let counts = self.total(survey).map_err(|error| error.to_string())?;
        self.check_known(&counts).map(|_| counts)
    }

    /// The files, if they are of this job.
    pub(crate) fn own(&self, survey: Survey) -> Result<Survey> {
        survey.require(&self.definition, self.plan()).map(|()| survey)
    }
}

/// What was compared of two runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    Pieces,
    Totals,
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
