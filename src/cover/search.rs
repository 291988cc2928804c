//! The questions that can be asked about a matrix, and the choice of a method.

use std::borrow::Borrow;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::memo::Memo;
use super::solvers::Solvers;
use super::{Document, Matrix, count};
use crate::engine::{Batch, Outcome, Runner, Team};
use crate::error::refuse;
use crate::methods::{methods, setters};
use crate::{BigUint, Error, Isa, Result};

/// The most options, and primary items, of [`Method::Bitset`]. Its tables then take 256 MiB.
const BITSET_LIMIT: usize = 1 << 15;

/// The most options, and primary items, for which it can be the automatic choice.
const BITSET_UP_TO: usize = 1 << 14;

/// A search of fewer nodes than this is over before the memo has chosen an order.
const SHORT_SEARCH: f64 = 1e5;

/// The work of a trial of the memo: for each node of the search, and at most.
const TRIAL_SHARE: f64 = 1.0 / 30.0;
const LONGEST_TRIAL: f64 = 3e7;

/// A way to search. Neither the covers nor their order depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// For a count, the memo if merging pays. Otherwise dancing links if the matrix is large or sparse, and
    /// else bitsets.
    #[default]
    Auto,
    /// Dancing links, whose memory is linear in the matrix.
    Dlx,
    /// Sets of options as bits, with a table of the pairs that clash. It takes up to 32,768
    /// options and primary items.
    Bitset,
    /// Counts by merging equal subproblems. A listing searches as [`Method::Auto`] does.
    Memo,
}

methods!(Method {
    Auto ["auto"] heeds [Isa, SplitDepth, Stats],
    Bitset ["bitset"] heeds [Isa, SplitDepth, Stats],
    Dlx ["dlx"] heeds [SplitDepth, Stats],
    Memo ["memo"] heeds [Stats],
});

/// A search for the covers of a matrix, with its settings.
///
/// A cover is given as the numbers of its options, in rising order. Covers come in one fixed
/// order, whatever the threads and settings.
///
/// # Errors
/// Each question fails with [`Error::Invalid`] if the settings do not suit the matrix or the CPU,
/// and with whatever stops the runner.
#[derive(Clone, Debug)]
#[must_use]
pub struct Search<'a> {
    pub(super) matrix: &'a Matrix,
    pub(super) document: Option<&'a Document>,
    method: Method,
    isa: Option<Isa>,
    pub(super) split_depth: Option<u32>,
}

impl<'a> Search<'a> {
    /// A search with automatic settings.
    pub fn new(matrix: &'a Matrix) -> Self {
        Self { matrix, method: Method::Auto, isa: None, split_depth: None, document: None }
    }

    /// The same for the matrix of a document, whose names a [`Search::job`] then keeps.
    pub fn of(document: &'a Document) -> Self {
        Self { document: Some(document), ..Self::new(document.matrix()) }
    }

    setters! {
        /// Searches by this method.
        method(method: Method) => method;
        /// Runs bitsets on this instruction set instead of the best. The CPU must have it.
        isa(isa: Isa) => isa;
        /// Makes a unit of work from each way to make the first `choices` choices, up to 64 of them.
        /// Forced moves are not choices.
        split_depth(choices: u32) => split_depth;
    }

    /// Has [`Method::Auto`] count by the method that began a checkpoint with this plan. Any other
    /// name changes nothing.
    pub fn resuming(self, plan: &str) -> Self {
        match self.method {
            Method::Auto if plan.starts_with("cover-memo") => self.method(Method::Memo),
            _ if plan.starts_with("cover-") => self.visiting(),
            _ => self,
        }
    }

    /// Has this [`Search::split_depth`], or the automatic one.
    pub(crate) fn split_at(self, split_depth: Option<u32>) -> Self {
        Self { split_depth, ..self }
    }

    /// The method of a search that visits each cover: [`Method::Dlx`] or [`Method::Bitset`].
    pub(crate) fn chosen_method(&self) -> Method {
        match self.method {
            _ if self.matrix.has_multiplicities() => Method::Dlx,
            Method::Dlx | Method::Bitset => self.method,
            _ if self.size() <= BITSET_UP_TO && self.suits_bitsets() => Method::Bitset,
            _ => Method::Dlx,
        }
    }

    /// The same search, with [`Method::Auto`] settled as one that visits each cover.
    pub(crate) fn visiting(self) -> Self {
        let method = if self.method == Method::Auto { self.chosen_method() } else { self.method };
        Self { method, ..self }
    }

    /// The memo, if that is to count. No clock has a say in it.
    pub(super) fn memo(
        &self,
        solvers: &Solvers,
        matrix: impl FnOnce() -> Arc<Matrix>,
        runner: &Runner,
    ) -> Result<Option<Memo>> {
        let context = runner.context()?;
        let new = || {
            let matrix = matrix();
            let copy = if std::ptr::eq(&*matrix, solvers.matrix()) { 0 } else { matrix.bytes() };
            Memo::new(matrix, solvers.input_bytes() + copy, &context)
        };
        if self.method != Method::Auto || self.split_depth.is_some() {
            return (self.method == Method::Memo).then(new).transpose();
        }
        solvers.require_room(runner)?;
        let nodes = solvers.cursor().size(self.matrix.entries(), &context)?;
        if nodes < SHORT_SEARCH.max(20.0 * self.matrix.entries() as f64) {
            return Ok(None);
        }
        // The search's tables stay, in case it is the one that counts.
        let tables = solvers.common_bytes() - solvers.input_bytes();
        context.reserve(tables)?;
        let trial = (nodes * TRIAL_SHARE).min(LONGEST_TRIAL) as usize;
        let if_it_pays = |memo: Memo| {
            let try_out = |team: &Team| {
                let _tables = team.reserve(tables as usize)?;
                memo.ends_within(trial, team)
            };
            let pays = memo.most_states() < nodes || runner.in_stages(try_out)?.answer;
            Ok(pays.then_some(memo))
        };
        match new().and_then(if_it_pays) {
            Err(Error::Memory { .. }) => Ok(None),
            memo => memo,
        }
    }

    /// The number of covers. One of 2^128 or more is [`Error::Overflow`]; [`Search::count_all`] takes any.
    pub fn count(&self, runner: &Runner) -> Result<Outcome<u128>> {
        self.count_all(runner)?.try_map(|count| count.try_into().map_err(|_| Error::Overflow))
    }

    /// The number of covers, with as many digits as it needs.
    pub fn count_all(&self, runner: &Runner) -> Result<Outcome<BigUint>> {
        let solvers = self.solvers()?;
        match self.memo(&solvers, || Arc::new(self.matrix.clone()), runner)? {
            Some(memo) => {
                drop(solvers);
                runner.run(&memo)
            }
            None => runner
                .run(&count::plan(solvers, self.split_depth, runner)?)?
                .try_map(|count| Ok(count.into())),
        }
    }

    /// The number of covers, or `limit` as soon as that many are found.
    pub fn count_up_to(&self, limit: u64, runner: &Runner) -> Result<Outcome<u64>> {
        self.stream::<usize>(Some(limit), runner, &|_, _| {}, &mut |_, _, _| {
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The first cover, if there is one.
    pub fn solve(&self, runner: &Runner) -> Result<Option<Vec<usize>>> {
        let mut first = None;
        self.for_each(runner, |cover| {
            first = Some(cover.to_vec());
            ControlFlow::Break(())
        })?;
        Ok(first)
    }

    /// Calls `visit` with each cover, on the caller's thread, until it breaks. Returns the number
    /// of calls.
    pub fn for_each(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Result<u64> {
        let copy = |cover: &[usize], batch: &mut Vec<usize>| batch.extend_from_slice(cover);
        Batch::visit_each(visit, |consume| self.stream(None, runner, &copy, consume))
    }

    /// Compares the steps of one move near the root: bitsets read a row for each primary item,
    /// and dancing links unlink and restore the options that clash. Deeper down, bitsets gain more.
    fn suits_bitsets(&self) -> bool {
        let matrix = self.matrix;
        let (options, primary) = (matrix.options().max(1) as u128, matrix.primary_items() as u128);
        let entries: u128 = (0..matrix.options()).map(|k| matrix.usable(k).len() as u128).sum();
        let unlinked = entries.pow(3) / (options.pow(2) * matrix.items().max(1) as u128);
        primary * options.div_ceil(64) <= 16 * (primary + 2 * unlinked)
    }

    fn size(&self) -> usize {
        self.matrix.options().max(self.matrix.primary_items())
    }

    pub(super) fn solvers(&self) -> Result<Solvers<'a>> {
        self.solvers_of(self.matrix, 0)
    }

    /// Solvers with these settings for `held`. The caller holds `bytes` more than the document.
    pub(super) fn solvers_of<'m>(
        &self,
        held: impl Borrow<Matrix> + Send + Sync + 'm,
        bytes: usize,
    ) -> Result<Solvers<'m>> {
        let (matrix, isa) = (self.matrix, self.isa.unwrap_or_else(Isa::best).require()?);
        let is_bitset = self.chosen_method() == Method::Bitset;
        if is_bitset && self.size() > BITSET_LIMIT {
            refuse!(
                "the bitset method takes at most {BITSET_LIMIT} options and as many primary \
                 items, and this problem has {} and {}; choose dlx or auto",
                matrix.options(),
                matrix.primary_items()
            );
        }
        let bytes = bytes + self.document.map_or(0, Document::text_bytes);
        Ok(Solvers::new(held, isa, is_bitset, bytes as u64))
    }
}
