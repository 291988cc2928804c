//! A search for a few covers, with rivals that get their turn while it finds none.
//!
//! The search reports its nodes and covers in the order in which one thread would meet them, and a [`Referee`]
//! deals effort to the rivals from that alone. So the outcome depends on no thread, clock or method.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::learning::{Found, Learner};
use super::memo::Trial;
use super::solver::{POLL_INTERVAL, Seen};
use super::solvers::Solvers;
use super::tree::Cursor;
use super::{Matrix, Search, check};
use crate::engine::{Context, Outcome, Runner, Sink};
use crate::{Error, Result};

/// A search is barren once it has found no cover for this effort, and this more for each entry of the matrix.
const PATIENCE: [u64; 2] = [2_000_000, 50];

/// The learner's effort, for each of a barren search.
const LEARNING: f64 = 3.0;

/// A search is trusted to end, until it has taken so many times its estimate. Meanwhile the learner gets at most
/// this share of that estimate.
const TRUST: f64 = 4.0;
const WHILE_TRUSTED: f64 = 0.125;

/// The probes of that estimate.
const PROBES: u32 = 32;

/// The most memory that the memo may take as a rival.
const MEMO_BYTES: u64 = 1 << 29;

/// What a hunt has found.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Catch {
    /// The number of covers, or the limit if there are more.
    pub count: u64,
    /// The one that was found first, if that was asked for.
    pub first: Option<Vec<usize>>,
}

/// What a search has done since its last report.
#[derive(Default)]
struct Report {
    polls: u64,
    covers: u64,
    /// The first cover below its node.
    first: Option<Vec<usize>>,
}

/// Searches below a node for up to `limit` covers. Reports come at once for the first and then ever more rarely.
fn search(
    node: &[u32],
    limit: u64,
    cursor: &mut Cursor,
    context: &Context,
    emit: &mut dyn FnMut(Report) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (mut report, mut polls, mut covers) = (Report { polls: 1, ..Report::default() }, 0, 0);
    let mut sent = Ok(ControlFlow::Continue(()));
    cursor.search(node, context, &mut |seen| {
        let is_due = match seen {
            Seen::Poll(_) => {
                (polls, report.polls) = (polls + 1, report.polls + 1);
                report.polls >= 16 + polls / 8
            }
            Seen::Cover(cover) => {
                (covers, report.covers) = (covers + 1, report.covers + 1);
                report.first = (covers == 1).then(|| cover.to_vec());
                covers == 1
            }
        };
        if is_due {
            sent = emit(std::mem::take(&mut report));
        }
        match sent {
            Ok(ControlFlow::Continue(())) if covers < limit => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    })?;
    if sent?.is_continue() { emit(report).map(drop) } else { Ok(()) }
}

struct Referee<'a> {
    matrix: &'a Matrix,
    limit: u64,
    wants_first: bool,
    catch: Catch,
    /// The effort that is taken for a poll, whichever method searches.
    poll_effort: u64,
    /// That of the search: in all, since its last cover, and while it was barren.
    effort: u64,
    drought: u64,
    barren: u64,
    /// That of the whole search, once it has been estimated.
    estimate: Option<f64>,
    solvers: &'a Solvers<'a>,
    /// A rival is `None` once it is out of the race. The learner is made when it first gets a turn.
    memo: Option<Trial>,
    learner: Option<Option<Learner>>,
    learnt: u64,
    /// The rivals' link to the run, with their own memory.
    context: Context,
}

impl<'a> Referee<'a> {
    fn new(solvers: &'a Solvers<'a>, limit: u64, wants_first: bool, context: Context) -> Self {
        let matrix = solvers.matrix();
        Self {
            matrix,
            limit,
            wants_first,
            catch: Catch::default(),
            poll_effort: POLL_INTERVAL * super::choice::node_effort(matrix),
            effort: 0,
            drought: 0,
            barren: 0,
            estimate: None,
            solvers,
            memo: Some(Trial::new(matrix, 0, MEMO_BYTES)),
            learner: (!matrix.has_multiplicities()).then_some(None),
            learnt: 0,
            context,
        }
    }

    /// Takes a report of the search, and breaks once the answer is known.
    fn hear(&mut self, Report { polls, covers, first }: Report) -> Result<ControlFlow<()>> {
        self.catch.count = self.limit.min(self.catch.count.saturating_add(covers));
        self.keep(first);
        let effort = polls.saturating_mul(self.poll_effort);
        let patience = PATIENCE[0] + PATIENCE[1] * self.matrix.entries() as u64;
        self.effort = self.effort.saturating_add(effort);
        self.drought = if covers == 0 { self.drought.saturating_add(effort) } else { 0 };
        self.barren = self.barren.saturating_add(effort.min(self.drought.saturating_sub(patience)));
        let is_known = self.catch.count == self.limit
            || self.barren > 0 && self.give_up_if_full(Self::learn, |own| own.learner = None)?
            || self.effort > patience
                && self.give_up_if_full(Self::merge, |own| own.memo = None)?;
        Ok(if is_known { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn keep(&mut self, cover: Option<Vec<usize>>) {
        if self.catch.first.is_none() && self.wants_first {
            self.catch.first = cover;
            self.catch.first.iter_mut().for_each(|cover| cover.sort_unstable());
        }
    }

    /// Gives a rival its turn. If it is refused memory, it is out of the race.
    fn give_up_if_full(
        &mut self,
        turn: fn(&mut Self) -> Result<bool>,
        drop: fn(&mut Self),
    ) -> Result<bool> {
        match turn(self) {
            Err(Error::Memory { .. }) => {
                drop(self);
                Ok(false)
            }
            is_known => is_known,
        }
    }

    /// Whether the learner has found the answer.
    fn learn(&mut self) -> Result<bool> {
        if self.learner.is_none() {
            return Ok(false);
        }
        let allowed = self.learners_effort()?;
        loop {
            let learner = match &mut self.learner {
                Some(Some(learner)) => learner,
                own => own.insert(None).insert(Learner::new(self.matrix, &self.context)?),
            };
            match learner.next(allowed, &self.context)? {
                Found::NothingYet => return Ok(false),
                Found::NoMore => return self.settle(self.learnt),
                Found::Cover(cover) => {
                    if let Some(flaw) = check(self.matrix, &cover) {
                        return Err(Error::Inconsistent(format!(
                            "a learnt cover is wrong: {flaw}"
                        )));
                    }
                    self.keep(Some(cover));
                    self.learnt += 1;
                    if self.learnt == self.limit {
                        return self.settle(self.limit);
                    }
                }
            }
        }
    }

    fn learners_effort(&mut self) -> Result<u64> {
        if self.estimate.is_none() {
            let _memory = self.context.hold(self.solvers.cursor_bytes())?;
            let nodes = self.solvers.cursor().nodes(PROBES, &self.context)?;
            self.estimate = Some(nodes * (self.poll_effort / POLL_INTERVAL) as f64);
        }
        let (barren, estimate) = (self.barren as f64, self.estimate.unwrap_or_default());
        let while_trusted = (LEARNING * barren).min(WHILE_TRUSTED * estimate);
        Ok((while_trusted + LEARNING * (barren - TRUST * estimate).max(0.0)) as u64)
    }

    /// Whether the memo's count has given the answer.
    fn merge(&mut self) -> Result<bool> {
        let Some(memo) = &mut self.memo else { return Ok(false) };
        let copy = || Arc::new(self.matrix.clone());
        let Some(total) =
            memo.advance(self.effort as f64 / 2.0, f64::MAX, copy, &self.context.team())?
        else {
            return Ok(false);
        };
        self.memo = None;
        let total = u64::try_from(total).unwrap_or(u64::MAX);
        // It has no cover to show.
        if self.wants_first && total > 0 && self.catch.first.is_none() {
            Ok(false)
        } else {
            self.settle(total)
        }
    }

    fn settle(&mut self, total: u64) -> Result<bool> {
        if total < self.catch.count.max(self.learnt) {
            return Err(Error::Inconsistent("two methods differ on the number of covers".into()));
        }
        self.catch.count = total.min(self.limit);
        Ok(true)
    }
}

impl Search<'_> {
    /// The number of covers, or `limit` as soon as it is known that there are so many.
    pub fn count_up_to(&self, limit: u64, runner: &Runner) -> Result<Outcome<u64>> {
        self.hunt(limit, false, runner)?.try_map(|catch| Ok(catch.count))
    }

    /// A cover, if there is one: the same whatever the threads and settings. It is the first of
    /// [`Search::for_each`] if that is soon found.
    pub fn solve(&self, runner: &Runner) -> Result<Option<Vec<usize>>> {
        Ok(self.hunt(1, true, runner)?.answer.first)
    }

    /// Counts up to `limit` covers, and gives the first that is found if it `wants_first`.
    fn hunt(&self, limit: u64, wants_first: bool, runner: &Runner) -> Result<Outcome<Catch>> {
        let solvers = self.solvers()?;
        // A cover must not depend on the split.
        let tasks = solvers.tasks(self.split_depth.filter(|_| !wants_first), runner)?;
        let spare = runner.clone().memory_limit(tasks.spare_bytes());
        let mut referee = Referee::new(&solvers, limit, wants_first, spare.context()?);
        let work = |node: &[u32], cursor: &mut Cursor, sink: &mut Sink<Report>| {
            let context = sink.context();
            search(node, limit, cursor, context, &mut |own| {
                sink.emit(own).map(ControlFlow::Continue)
            })
        };
        let outcome = tasks.stream(limit == 0, work, |report, _| referee.hear(report))?;
        outcome.try_map(|()| Ok(referee.catch))
    }

    /// The same on this thread alone, for one of many problems.
    pub(crate) fn hunt_alone(
        &self,
        limit: u64,
        wants_first: bool,
        context: &Context,
    ) -> Result<Catch> {
        let solvers = self.solvers()?;
        let mut referee = Referee::new(&solvers, limit, wants_first, context.another());
        if limit > 0 {
            search(&[], limit, &mut solvers.cursor(), context, &mut |report| referee.hear(report))?;
        }
        Ok(referee.catch)
    }
}
