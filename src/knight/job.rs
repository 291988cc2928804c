//! Tours as the rest of the crate sees every puzzle: a job, three questions and a self-test.

use std::ops::ControlFlow;

use super::count::{Route, Zeros};
use super::search::Search;
use super::{Board, Count, List, Method, Square, Tours};
use crate::engine::{About, Definition, Job, Runner, Shape};
use crate::methods::Methods;
use crate::published::{self, Known, TOURS};
use crate::record::Record;
use crate::selftest::{Check, Fault, compare};
use crate::{BigUint, Error, Isa, Result, Solutions, Symmetry};

impl Count {
    /// The count as a job, which can be estimated, saved and sharded. The frontier sweep has no
    /// pieces, so a job searches unless theory gives its answer.
    pub fn job(&self) -> Result<Job> {
        self.job_by(self.saving_route()?, false)
    }

    /// The same for [`Count::each_start`].
    pub fn each_start_job(&self) -> Result<Job> {
        self.job_by(self.saving_route()?, true)
    }

    /// The route of a count that has checkpoints or shards.
    pub(crate) fn saving_route(&self) -> Result<Route> {
        match self.natural_route()? {
            Route::Frontier if self.method == Method::Frontier => Err(Error::Invalid(
                "the frontier sweep is one computation, with no pieces to save or share out; \
                 leave out --checkpoint and --shard, or use --method search"
                    .into(),
            )),
            Route::Frontier => Ok(Route::Search),
            route => Ok(route),
        }
    }

    /// The job of a route that is not the sweep.
    pub(crate) fn job_by(&self, route: Route, is_table: bool) -> Result<Job> {
        let (about, options) = (self.about(route, is_table)?, self.options);
        let definition = Definition::new(about.label.clone());
        if let Route::Theory(_) = route {
            let zeros = Zeros(if is_table { self.table_size()? } else { 1 });
            return Ok(Job::new(definition, about, Isa::Portable, zeros));
        }
        let definition = definition
            .with("method", Some(Method::Search))
            .with("symmetry", Some(options.symmetry))
            .switch("no-prune", !options.prune)
            .with("split-depth", options.split_depth);
        let count = published::tours(self.board.rows(), self.board.columns(), self.tours);
        let job = if is_table {
            Job::new(
                definition,
                about,
                Isa::Portable,
                Search::<Vec<u128>>::plan(self.board, self.tours, options)?,
            )
        } else {
            Job::new(definition, about, Isa::Portable, self.search()?)
        };
        Ok(job.knowing(Known { count, ..Known::default() }))
    }

    /// What is printed around the count, or around the table of starts.
    pub(crate) fn about(&self, route: Route, is_table: bool) -> Result<About> {
        let (rows, columns) = (self.board.rows(), self.board.columns());
        let board = Record::default().with("puzzle", "knight").with("rows", rows);
        let board = board.with("columns", columns);
        let (flag, parameters) = match self.tours {
            _ if is_table => (self.table_size().map(|_| " --each-start".into())?, board),
            Tours::From((r, c)) => (format!(" --start {r},{c}"), board.with("start", [r, c])),
            Tours::Closed => (" --closed".into(), board.with("closed", true)),
            Tours::Open => (String::new(), board),
        };
        let settings = Record::default()
            .with("method", route.name())
            .with_optional("symmetry", Some(self.options.symmetry.name()).filter(|_| route.runs()))
            .with_optional(
                "isa",
                Some(self.chosen_isa()?.name()).filter(|_| route == Route::Frontier),
            );
        let shape = if is_table { Shape::Table(columns as usize) } else { Shape::Count };
        Ok(About { label: format!("knight {rows} {columns}{flag}"), parameters, settings, shape })
    }
}

/// The job that a definition of [`Count::job`] describes.
pub(crate) fn read_job(definition: &Definition) -> Option<Result<Job>> {
    let tours = match definition.word("start").and_then(|start| start.split_once(',')) {
        Some((row, column)) => Tours::From((row.parse().ok()?, column.parse().ok()?)),
        None if definition.has("closed") => Tours::Closed,
        None => Tours::Open,
    };
    let count =
        Count::new(Board::new(definition.argument(0)?, definition.argument(1)?).ok()?, tours)
            .method(if definition.has("method") { Method::Search } else { Method::Auto })
            .symmetry(definition.word("symmetry").and_then(Symmetry::named).unwrap_or_default())
            .prune(!definition.has("no-prune"));
    let count = definition.value("split-depth").into_iter().fold(count, Count::split_depth);
    Some(if definition.has("each-start") { count.each_start_job() } else { count.job() })
}

/// A solution is the squares of a tour, in order.
impl Solutions for (Board, Tours) {
    type Solution = [Square];

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(Count::new(self.0, self.1).run(runner)?.answer)
    }

    fn list(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[Square]) -> ControlFlow<()>,
    ) -> Result<u64> {
        List::new(self.0, self.1).for_each(runner, visit)
    }

    fn solve(&self, runner: &Runner) -> Result<Option<Vec<Square>>> {
        Ok(super::construct::solve_within(self.0, self.1, &runner.context()?)?.ok())
    }
}

pub(crate) fn checks() -> Vec<Check> {
    let mut checks = Check::each("knight", |method, symmetry, isa, runner| {
        let boards = if method == Method::Search { 8 } else { TOURS.len() };
        check(boards, runner, |count| count.method(method).symmetry(symmetry).isa(isa))
    });
    checks.push(Check::new("knight search unpruned", |runner| {
        check(4, runner, |count| count.method(Method::Search).prune(false))
    }));
    checks
}

/// Compares the counts of the first published boards, and the sums of their tables of starts.
fn check(boards: usize, runner: &Runner, configure: impl Fn(Count) -> Count) -> Fault {
    let cases = TOURS[..boards].iter().flat_map(|&(rows, columns, tours, count)| {
        let tables = [false, true].into_iter().take(1 + usize::from(tours == Tours::Open));
        let name = move || format!("the {rows}x{columns} board");
        tables.map(move |is_table| (name(), (rows, columns, tours, is_table), count))
    });
    compare(cases, |(rows, columns, tours, is_table)| {
        let count = configure(Count::new(Board::new(rows, columns)?, tours));
        let total = match is_table {
            true => count.each_start(runner)?.answer.into_iter().sum(),
            false => count.run(runner)?.answer,
        };
        total.try_into().map_err(|_| Error::Overflow)
    })
}
