//! Rotating sudoku as the rest of the crate sees every puzzle: a job, three questions and a self-test.

use std::ops::ControlFlow;

use super::{Puzzle, Search, State};
use crate::engine::{About, Definition, Job, Runner, Sampler, Shape};
use crate::methods::Methods;
use crate::published::ROTATING;
use crate::record::Record;
use crate::selftest::Check;
use crate::sudoku::{Grid, Method};
use crate::{BigUint, Result, Solutions, Symmetry};

impl Search {
    /// The count as a job, which can be estimated, saved and sharded.
    pub fn job(&self, puzzle: &Puzzle) -> Result<Job> {
        let about = self.about(puzzle);
        let method = if self.method == Method::Dlx { Method::Dlx } else { Method::Auto };
        let definition = Definition::new(about.label.clone())
            .with("method", Some(method))
            .with("symmetry", Some(self.symmetry))
            .with_input(puzzle);
        Ok(Job::new(definition, about, self.isa, self.problem(puzzle)?))
    }

    /// The name of the number that stands before the solutions.
    pub(crate) fn first_field(&self) -> &'static str {
        if self.spin { "states" } else { "classes" }
    }

    pub(crate) fn about(&self, puzzle: &Puzzle) -> About {
        let parameters = Record::default().with("puzzle", "rotating");
        let settings = Record::default().with("method", self.method.chosen().name());
        About {
            label: Definition::new("rotating").switch("spin", self.spin).text,
            parameters: parameters.with("boxes", puzzle.to_string()).with("spin", self.spin),
            settings: settings.with("symmetry", self.symmetry.name()),
            shape: Shape::Pair(self.first_field()),
        }
    }
}

/// The job that a definition of [`Search::job`] describes.
pub(crate) fn read_job(definition: &Definition) -> Option<Result<Job>> {
    let search = Search::new()
        .isa(definition.isa)
        .spin(definition.has("spin"))
        .method(Method::named(definition.word("method")?)?)
        .symmetry(Symmetry::named(definition.word("symmetry")?)?);
    Some(search.job(&definition.input()?.parse().ok()?))
}

/// A solution is an arrangement of the boxes, one for each class, and a grid that completes it.
/// `solve` takes the arrangement that needs the fewest turns.
impl Solutions for Puzzle {
    type Solution = (State, Grid);

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(Search::new().count(self, runner)?.answer.solutions.into())
    }

    fn list(
        &self,
        runner: &Runner,
        mut visit: impl FnMut(&(State, Grid)) -> ControlFlow<()>,
    ) -> Result<u64> {
        Search::new().for_each(self, runner, |state, grid| visit(&(state, *grid)))
    }

    fn solve(&self, runner: &Runner) -> Result<Option<(State, Grid)>> {
        Ok(Search::new().solve(self, runner)?.map(|answer| (answer.state, answer.grid)))
    }

    fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, (State, Grid)>> {
        Search::new().sampler(self, runner)
    }
}

pub(crate) fn checks() -> Vec<Check> {
    Check::each("rotating", |method, _, isa, runner| {
        let (boxes, expected) = ROTATING;
        let puzzle = boxes.parse()?;
        let search = Search::new().method(method).isa(isa);
        let totals = search.count(&puzzle, runner)?.answer;
        let turns = |both_ways| -> Result<u128> {
            let answer = search.both_ways(both_ways).solve(&puzzle, runner)?;
            Ok(answer.map_or(0, |answer| answer.turns.len() as u128))
        };
        let found = [totals.classes, totals.solutions, turns(false)?, turns(true)?];
        Ok((found != expected).then(|| format!("it gave {found:?}, not {expected:?}")))
    })
}
