//! Sudoku as the rest of the crate sees every puzzle: a job, three questions and a self-test.

use std::ops::ControlFlow;

use super::lanes::{Verdict, screen};
use super::sized::Puzzle;
use super::{Count, Grid, Method, Solver};
use crate::engine::{Definition, Job, Runner, Sampler};
use crate::methods::Methods;
use crate::published::SUDOKUS;
use crate::selftest::{Check, Fault, compare};
use crate::{BigUint, Error, Isa, Result, Solutions};

impl Count {
    /// The count as a job, which can be estimated, saved and sharded.
    pub fn job(&self) -> Result<Job> {
        let (puzzle, method) = (self.puzzle, self.method.chosen());
        let definition = Definition::new(format!("sudoku {puzzle}"))
            .with("method", Some(method))
            .with("split-depth", self.split_depth);
        let about = Puzzle::from(&puzzle).about(method.name());
        Ok(Job::new(definition, about, self.isa, self.problem()?))
    }
}

/// The job that a definition of [`Count::job`] describes.
pub(crate) fn read_job(definition: &Definition) -> Option<Result<Job>> {
    if definition.has("boxes") {
        return super::sized::read_job(definition);
    }
    let method = Method::named(definition.word("method")?)?;
    let count = Count::new(definition.argument(0)?).method(method).isa(definition.isa);
    Some(Count { split_depth: definition.value("split-depth"), ..count }.job())
}

/// Solutions come in increasing order.
impl Solutions for Grid {
    type Solution = Self;

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(Count::new(*self).run(runner)?.answer.into())
    }

    fn list(
        &self,
        runner: &Runner,
        mut visit: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Result<u64> {
        let mut calls = 0;
        let mut is_stopped = false;
        let ended =
            Solver::new(Method::Auto, Isa::best()).list(self, None, &runner.context()?, |grid| {
                (calls, is_stopped) = (calls + 1, visit(grid).is_break());
                if is_stopped { Err(Error::Cancelled) } else { Ok(()) }
            });
        if is_stopped { Ok(calls) } else { ended.map(|()| calls) }
    }

    fn solve(&self, runner: &Runner) -> Result<Option<Self>> {
        Ok(super::solve_many(&[*self], runner)?[0].map(|solution| solution.grid))
    }

    fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, Self>> {
        Count::new(*self).sampler(runner)
    }
}

pub(crate) fn checks() -> Vec<Check> {
    Check::each("sudoku", |method, _, isa, runner| {
        let cases = SUDOKUS.map(|(puzzle, count)| (puzzle.into(), puzzle, count));
        let count = |text: &str| Count::new(text.parse()?).method(method).isa(isa).run(runner);
        match compare(cases, |text| Ok(count(text)?.answer))? {
            None if method != Method::Dlx => screening_fault(isa),
            fault => Ok(fault),
        }
    })
}

/// Screens enough copies of each puzzle to fill every lane, and names a verdict that is wrong.
fn screening_fault(isa: Isa) -> Fault {
    for (text, expected) in SUDOKUS {
        let puzzle = text.parse()?;
        let is_right = |verdict: &Verdict| match verdict {
            Verdict::Unknown => true,
            Verdict::Impossible => expected == 0,
            Verdict::Unique(grid) => expected == 1 && super::check(grid, Some(&puzzle)).is_none(),
            Verdict::Several => expected > 1,
        };
        if !screen(&[puzzle; 32], isa).iter().all(is_right) {
            return Ok(Some(format!("{text} got a wrong answer among other puzzles")));
        }
    }
    Ok(None)
}
