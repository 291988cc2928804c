//! What checkpoints hold, even those of a problem that this program does not have.

use super::checkpoint::Survey;
use super::progress::Portion;
use super::sum::{Call, Each};
use super::{About, Definition, Job, Plan, Shape};
use crate::record::Record;
use crate::{BigUint, Error, Isa};

/// What `everyway status` and `everyway merge` say of some checkpoints, whichever program wrote them.
/// [`Standing::of_checkpoints`] reads them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The text that defines the problem.
    pub problem: String,
    /// How it is cut into pieces.
    pub plan: Plan,
    /// The pieces that are saved.
    pub pieces_done: u64,
    /// Their share of the work, from 0 to 1. The pieces of another program's problem all weigh the same.
    pub fraction: f64,
    /// The saved pieces that were computed twice, with the same result. A copy is no computation.
    pub pieces_confirmed: u64,
    /// Those of them that were computed by both routes.
    pub pieces_by_two_routes: u64,
    /// The share of the work that those are, from 0 to 1.
    pub fraction_by_two_routes: f64,
    /// The wall-clock time of all runs.
    pub seconds: f64,
    /// The processor time of all computations of the saved pieces.
    pub core_seconds: f64,
    /// That of the other pieces, at the pace so far. It is unknown before a piece is saved.
    pub core_seconds_left: Option<f64>,
    /// The shards to run again, as in `3,7-9`, if all files have one number of shards.
    pub missing: Option<String>,
    /// A sentence for each piece of work that is unfinished, or has no file.
    pub shortfalls: Vec<String>,
    /// A sentence for all else that is wrong with the files.
    pub faults: Vec<String>,
    /// What the pieces add up to, if there is no fault or shortfall, and their tallies are numbers.
    pub total: Option<Total>,
}

/// What all the pieces of a problem add up to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Total {
    /// The answer of a [`Job`], or of a problem that [is a plain sum](super::Problem::is_plain_sum).
    Answer(Vec<BigUint>),
    /// The tallies of any other problem, added as numbers. Its own way to add and its
    /// [last step](super::Problem::finish) may give another answer, which only [`merge`](super::merge) can find.
    Sum(Vec<BigUint>),
}

impl Standing {
    /// How far the files of `job` have come.
    pub(crate) fn of(survey: &Survey, job: &Job) -> Self {
        let plan = job.plan();
        let portion = |pieces| Portion::of(pieces, plan.pieces, &|piece| job.problem.cost(piece));
        let done = portion(survey.numbers().collect());
        let confirmed = survey.pieces().filter(|piece| piece.is_confirmed());
        let by_two_routes = confirmed.clone().filter(|piece| piece.took_both_routes());
        let by_two_routes = portion(by_two_routes.map(|piece| piece.number()).collect());
        let once: f64 = survey.pieces().map(|piece| piece.seconds()).sum();
        let core_seconds_left = match done.pieces == plan.pieces {
            true => Some(0.0),
            false => (done.cost > 0.0).then(|| once * done.cost_left / done.cost),
        };
        let shortfalls = survey.shortfalls();
        let mut faults = survey.faults();
        let total = match faults.is_empty() && shortfalls.is_empty() {
            false => None,
            true if job.about.shape == Shape::Sum => job.total(survey).ok().map(Total::Sum),
            true => job.checked_total(survey).map_err(|e| faults.push(e)).ok().map(Total::Answer),
        };
        Self {
            problem: job.definition().into(),
            plan,
            pieces_done: done.pieces,
            fraction: done.share,
            pieces_confirmed: confirmed.count() as u64,
            pieces_by_two_routes: by_two_routes.pieces,
            fraction_by_two_routes: by_two_routes.share,
            seconds: survey.seconds(),
            core_seconds: survey.core_seconds(),
            core_seconds_left,
            missing: survey.shards().map(|shards| survey.missing(&shards).to_string()),
            shortfalls,
            faults,
            total,
        }
    }
}

impl Job {
    /// A job that can only add up these files of another program.
    pub(crate) fn foreign(survey: &Survey) -> Self {
        let header = survey.header();
        let parameters = Record::default().with("problem", header.title());
        let mut about = About::new(header.title(), parameters, Record::default());
        about.shape = if survey.is_plain_sum() { Shape::Count } else { Shape::Sum };
        let task: Call = &|_, _| Err(Error::Invalid("only its own program counts this".into()));
        let problem = Each { plan: header.plan.clone(), shared_bytes: 0, task };
        let mut job = Self::new(Definition::new(&header.problem), about, Isa::Portable, problem);
        job.is_foreign = true;
        job
    }
}
