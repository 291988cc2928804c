//! Exact cover as the rest of the crate sees every puzzle: a job, three questions and a self-test.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Document, Matrix, Method, Search, count};
use crate::engine::{About, Definition, Job, Runner, Sampler};
use crate::published::QUEENS;
use crate::record::Record;
use crate::selftest::{Check, compare, sequence};
use crate::{BigUint, Isa, Result, Solutions};

impl Search<'_> {
    /// The count as a job, which can be estimated, saved and sharded. Cutting a large matrix takes a
    /// while, so the runner's limits apply to that too.
    ///
    /// The definition holds the document of [`Search::of`], or else the matrix with numbers for names.
    pub fn job(&self, runner: &Runner) -> Result<Job> {
        let document = match self.document {
            Some(document) => document,
            None => &Document::numbered(self.matrix)?,
        };
        let text = document.to_string();
        let question =
            (Definition::new("cover"), text.trim_end(), self.about(self.chosen_method()));
        self.job_of(document.shared_matrix(), text.len(), question, runner)
    }

    /// The same for a puzzle that has a text of its own, of so many `bytes`. The definition gets the
    /// method or the split, and then the `input`.
    pub(crate) fn job_of(
        &self,
        matrix: Arc<Matrix>,
        bytes: usize,
        (definition, input, mut about): (Definition, &str, About),
        runner: &Runner,
    ) -> Result<Job> {
        let solvers = self.solvers_of(Arc::clone(&matrix), bytes)?;
        // The two searches have the same units, so only the memo is named.
        if let Some(memo) = self.memo(&solvers, &|| Arc::clone(&matrix), runner)? {
            let definition = definition.with("method", Some(Method::Memo)).with_input(input);
            about.settings = Method::Memo.settings();
            return Ok(Job::new(definition, about, Isa::Portable, memo));
        }
        let definition = definition.with("split-depth", self.split_depth).with_input(input);
        let isa = solvers.isa;
        Ok(Job::new(definition, about, isa, count::plan(solvers, self.split_depth, runner)?))
    }

    /// The same search by the method and the split of a definition.
    pub(crate) fn defined_by(self, definition: &Definition) -> Self {
        let method =
            if definition.word("method") == Some("memo") { Method::Memo } else { Method::Auto };
        self.method(method).isa(definition.isa).visiting().split_at(definition.value("split-depth"))
    }

    /// What is printed around a count by this method.
    pub(crate) fn about(&self, method: Method) -> About {
        let matrix = self.matrix;
        let parameters = Record::default()
            .with("puzzle", "cover")
            .with("primary_items", matrix.primary_items())
            .with("secondary_items", matrix.items() - matrix.primary_items())
            .with("options", matrix.options());
        About::new("cover".into(), parameters, method.settings())
    }
}

impl Method {
    fn settings(self) -> Record {
        Record::default().with("method", self.name())
    }
}

/// The job that a definition of [`Search::job`] describes.
pub(crate) fn read_job(definition: &Definition) -> Option<Result<Job>> {
    let document = Document::of_dlx(definition.input()?).ok()?;
    Some(Search::of(&document).defined_by(definition).job(&Runner::new()))
}

/// A solution is the numbers of a cover's options, in rising order.
impl Solutions for Matrix {
    type Solution = [usize];

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(Search::new(self).count_all(runner)?.answer)
    }

    fn list(&self, runner: &Runner, visit: impl FnMut(&[usize]) -> ControlFlow<()>) -> Result<u64> {
        Search::new(self).for_each(runner, visit)
    }

    fn solve(&self, runner: &Runner) -> Result<Option<Vec<usize>>> {
        Search::new(self).solve(runner)
    }

    fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, Vec<usize>>> {
        Search::new(self).sampler(runner)
    }
}

pub(crate) fn checks() -> Vec<Check> {
    Check::each("cover", |method, _, isa, runner| {
        compare(sequence(&QUEENS[..=10]), |n| {
            let matrix = queens_as_cover(n as usize)?;
            Ok(Search::new(&matrix).method(method).isa(isa).count(runner)?.answer)
        })
    })
}

/// Rows and columns are primary items. A rising diagonal is a secondary item, and a falling one
/// takes the row of its queen as a colour, so that both kinds are checked.
fn queens_as_cover(n: usize) -> Result<Matrix> {
    let mut matrix = Matrix::new(2 * n, 4 * n)?;
    for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
        let plain = [row, n + column, 2 * n + row + column].map(|item| (item, None));
        let falling = (5 * n + row - column, Some(row as u32));
        matrix.add_coloured_option(plain.into_iter().chain([falling]))?;
    }
    Ok(matrix)
}
