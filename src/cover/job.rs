//! Exact cover as the rest of the crate sees every puzzle: a job, three questions and a self-test.

use std::ops::ControlFlow;

use super::{Document, Matrix, Search, count};
use crate::engine::{About, Definition, Job, Runner};
use crate::input::Input;
use crate::published::QUEENS;
use crate::record::Record;
use crate::selftest::{Check, compare, sequence};
use crate::{BigUint, Result, Solutions};

impl Search<'_> {
    /// The count as a job, which can be estimated, saved and sharded. Cutting a large matrix takes a
    /// while, so the runner's limits apply to that too.
    ///
    /// The definition holds the document of [`Search::of`], or else the matrix with numbers for names.
    pub fn job(&self, runner: &Runner) -> Result<Job> {
        let numbered;
        let document = match self.document {
            Some(document) => document,
            None => {
                numbered = Document::numbered(self.matrix)?;
                &numbered
            }
        };
        // The method is no part of it, since all of them have the same units.
        let definition = Definition::new("cover")
            .with("split-depth", self.split_depth)
            .with_input(document.to_string().trim_end());
        let solvers = self.solvers_of(document.shared_matrix(), definition.text.len())?;
        Ok(Job::new(
            definition,
            self.about(),
            solvers.isa,
            count::plan(solvers, self.split_depth, runner)?,
        ))
    }

    pub(crate) fn about(&self) -> About {
        let matrix = self.matrix;
        let parameters = Record::default()
            .with("puzzle", "cover")
            .with("primary_items", matrix.primary_items())
            .with("secondary_items", matrix.items() - matrix.primary_items())
            .with("options", matrix.options());
        let settings = Record::default().with("method", self.chosen_method().name());
        About::new("cover".into(), parameters, settings)
    }
}

/// The job that a definition of [`Search::job`] describes.
pub(crate) fn read_job(definition: &Definition) -> Option<Result<Job>> {
    let document = Document::read(Input::of_text(definition.input()?)).ok()?;
    let depth = definition.value("split-depth");
    Some(
        depth
            .into_iter()
            .fold(Search::of(&document).isa(definition.isa), Search::split_depth)
            .job(&Runner::new()),
    )
}

/// A solution is the numbers of a cover's options, in rising order.
impl Solutions for Matrix {
    type Solution = [usize];

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(Search::new(self).count(runner)?.answer.into())
    }

    fn list(&self, runner: &Runner, visit: impl FnMut(&[usize]) -> ControlFlow<()>) -> Result<u64> {
        Search::new(self).for_each(runner, visit)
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
