//! The questions that can be asked about a matrix, and the choice of a method.

use std::borrow::Borrow;
use std::sync::Arc;

use super::choice::{self, BITSET_BYTES};
use super::memo::{Memo, Swept};
use super::solvers::Solvers;
use super::{Document, Matrix, Method, count};
use crate::engine::{Outcome, Runner, Team};
use crate::error::refuse;
use crate::methods::setters;
use crate::words::size;
use crate::{BigUint, Error, Isa, Result};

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
            _ if choice::suits_bitsets(self.matrix) => Method::Bitset,
            _ => Method::Dlx,
        }
    }

    /// The same search, with [`Method::Auto`] settled as one that visits each cover.
    pub(crate) fn visiting(self) -> Self {
        let method = if self.method == Method::Auto { self.chosen_method() } else { self.method };
        Self { method, ..self }
    }

    /// Whether the method of a count is yet to be found by a race.
    fn races(&self) -> bool {
        self.method == Method::Auto && self.split_depth.is_none()
    }

    /// The matrix, for the memo to keep.
    pub(super) fn shared_matrix(&self) -> Arc<Matrix> {
        self.document.map_or_else(|| Arc::new(self.matrix.clone()), Document::shared_matrix)
    }

    /// The memo, if that is to count a job.
    pub(super) fn memo(
        &self,
        solvers: &Solvers,
        matrix: &(dyn Fn() -> Arc<Matrix> + Sync),
        runner: &Runner,
    ) -> Result<Option<Memo>> {
        if self.races() {
            return choice::memo_for_a_job(solvers, matrix, runner);
        }
        let new = || {
            let matrix = matrix();
            let copy = if std::ptr::eq(&*matrix, solvers.matrix()) { 0 } else { matrix.bytes() };
            Memo::new(matrix, solvers.input_bytes() + copy, &runner.context()?)
        };
        (self.method == Method::Memo).then(new).transpose()
    }

    /// The layers of the memo, if that is to answer a question that goes back through them.
    pub(super) fn swept(&self, solvers: &Solvers, team: &Team) -> Result<Option<Swept>> {
        let is_named = self.method == Method::Memo;
        match is_named || self.races() {
            true => choice::swept(solvers, &|| self.shared_matrix(), is_named, team),
            false => Ok(None),
        }
    }

    /// The number of covers. One of 2^128 or more is [`Error::Overflow`]; [`Search::count_all`] takes any.
    pub fn count(&self, runner: &Runner) -> Result<Outcome<u128>> {
        self.count_all(runner)?.try_map(|count| count.try_into().map_err(|_| Error::Overflow))
    }

    /// The number of covers, with as many digits as it needs.
    pub fn count_all(&self, runner: &Runner) -> Result<Outcome<BigUint>> {
        self.count_by(runner).map(|(outcome, _)| outcome)
    }

    /// The same, with the method that gave it.
    pub(crate) fn count_by(&self, runner: &Runner) -> Result<(Outcome<BigUint>, Method)> {
        let solvers = self.solvers()?;
        if self.races() {
            return choice::count(&solvers, &|| self.shared_matrix(), runner);
        }
        if let Some(memo) = self.memo(&solvers, &|| self.shared_matrix(), runner)? {
            return Ok((runner.run(&memo)?, Method::Memo));
        }
        let method = solvers.method();
        let outcome = runner.run(&count::plan(solvers, self.split_depth, runner)?)?;
        Ok((outcome.try_map(|count| Ok(count.into()))?, method))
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
        let needed = if self.method == Method::Bitset { choice::bitset_bytes(matrix) } else { 0 };
        if is_bitset && needed > BITSET_BYTES[0] {
            let [most, needed] = [BITSET_BYTES[0], needed].map(|bytes| size(bytes as f64));
            refuse!(
                "the bitset method takes tables of at most {most}, and this problem needs {needed}; choose dlx or auto"
            );
        }
        let bytes = bytes + self.document.map_or(0, Document::text_bytes);
        Ok(Solvers::new(held, isa, is_bitset, bytes as u64))
    }
}
