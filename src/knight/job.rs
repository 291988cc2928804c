//! Tours as the rest of the crate sees every puzzle: a job, its questions and a self-test.

use std::ops::ControlFlow;

use super::count::Route;
use super::{Board, Count, List, Region, Square, Tours, search};
use crate::engine::{About, Definition, Job, Part, Runner, Sampler, Shape};
use crate::graph::count::{Zeros, search_part};
use crate::graph::{Method, Paths, Purpose, Settings, classes};
use crate::published::{Known, TOURS};
use crate::record::Record;
use crate::selftest::{Check, Fault, compare};
use crate::{BigUint, Error, Isa, Result, Solutions};

impl Count {
    /// The count as a job, which can be estimated, saved and sharded.
    pub fn job(&self) -> Result<Job> {
        self.job_by(self.natural_route()?, false)
    }

    /// The same for [`Count::each_start`].
    pub fn each_start_job(&self) -> Result<Job> {
        self.job_by(self.natural_route()?, true)
    }

    /// Either of those, unless this runner cannot serve the purpose.
    #[doc(hidden)]
    pub fn job_for(&self, purpose: Purpose, runner: &Runner, is_table: bool) -> Result<Job> {
        self.job_by(self.route_for(purpose, runner, is_table)?, is_table)
    }

    pub(crate) fn job_by(&self, route: Route, is_table: bool) -> Result<Job> {
        let about = self.about(route, is_table)?;
        let Settings { isa, options, .. } = self.settings;
        let mut definition = self.settings.define(Definition::new(&about.label), route.method());
        if !self.region.is_whole() {
            definition = definition.with_input(self.blocks().trim_start());
        }
        let job = match route {
            Route::Theory(_) => {
                let entries = if is_table { self.table_size()? } else { 1 };
                Job::new(definition, about, Isa::Portable, Zeros("knight", entries))
            }
            _ if self.is_undirected || self.is_unique => {
                let (directed, is_tiny) = match route == Route::Search {
                    true => {
                        search_part("knight", &search::paths(&self.region, self.tours)?, options)?
                    }
                    false => (Part::new(self.sweep(false)?), false),
                };
                let Self { is_undirected, is_unique, .. } = *self;
                let paths = Paths { is_undirected, is_unique, ..self.region.paths(self.tours)? };
                let classes = classes::combination(&paths, directed, options.symmetry, isa)?;
                return Ok(Job::new(definition, about, isa, classes.tiny(is_tiny)));
            }
            Route::Sweep => Job::new(definition, about, isa, self.sweep(is_table)?),
            _ if self.region.squares() <= 64 => {
                Job::new(definition, about, Isa::Portable, self.search::<u64>(is_table)?)
            }
            _ => Job::new(definition, about, Isa::Portable, self.search::<u128>(is_table)?),
        };
        let board = Some(self.region.board()).filter(|_| self.region.is_whole());
        let count = board.and_then(|board| board.published(self.tours));
        Ok(job.knowing(Known { count, ..Known::default() }))
    }

    /// The command that asks for the count, without its holes.
    pub(super) fn question(&self, is_table: bool) -> Result<String> {
        let board = self.region.board();
        let name = |(row, column): Square| format!("{row},{column}");
        let question = Definition::new(format!("knight {} {}", board.rows(), board.columns()))
            .with("start", self.tours.start().map(name))
            .with("end", self.tours.end().map(name))
            .switch("closed", self.tours == Tours::Closed)
            .switch("undirected", self.is_undirected)
            .switch("unique", self.is_unique)
            .switch("each-start", is_table.then(|| self.table_size()).transpose()?.is_some());
        Ok(question.text)
    }

    /// The flags that make its holes.
    pub(super) fn blocks(&self) -> String {
        self.region.holes().map(|(row, column)| format!(" --block {row},{column}")).collect()
    }

    /// What is printed around the count, or around the table of starts.
    pub(crate) fn about(&self, route: Route, is_table: bool) -> Result<About> {
        let (rows, columns) = (self.region.board().rows(), self.region.board().columns());
        let mut parameters =
            Record::default().with("puzzle", "knight").with("rows", rows).with("columns", columns);
        for (name, square) in [("start", self.tours.start()), ("end", self.tours.end())] {
            parameters =
                square.into_iter().fold(parameters, |record, (r, c)| record.with(name, [r, c]));
        }
        let switches = [
            ("closed", self.tours == Tours::Closed),
            ("undirected", self.is_undirected),
            ("unique", self.is_unique),
        ];
        for (name, _) in switches.into_iter().filter(|switch| switch.1) {
            parameters = parameters.with(name, true);
        }
        if !self.region.is_whole() {
            parameters = parameters.with("blocked", self.region.holes().len());
        }
        let settings = self.settings.record(route.method());
        let shape = if is_table { Shape::Table("start", columns as usize) } else { Shape::Count };
        Ok(About { label: self.question(is_table)?, parameters, settings, shape })
    }
}

/// The job that a definition of [`Count::job`] describes.
pub(crate) fn read_job(definition: &Definition) -> Option<Result<Job>> {
    let square = |word: &str| {
        let (row, column) = word.split_once(',')?;
        Some((row.parse().ok()?, column.parse().ok()?))
    };
    let [start, end] = ["start", "end"].map(|flag| definition.word(flag).and_then(square));
    let tours = if definition.has("closed") { Tours::Closed } else { Tours::open(start, end) };
    let board = Region::from(Board::new(definition.argument(0)?, definition.argument(1)?).ok()?);
    let mut holes = definition.input().unwrap_or_default().split(' ').filter_map(square);
    let count = Count::new(holes.try_fold(board, Region::block).ok()?, tours)
        .by(Settings::of(definition))
        .undirected(definition.has("undirected"))
        .unique(definition.has("unique"));
    Some(if definition.has("each-start") { count.each_start_job() } else { count.job() })
}

/// A solution is the squares of a tour, in order. The board may be a [`Board`] or a [`Region`].
impl<B: Clone + Into<Region>> Solutions for (B, Tours) {
    type Solution = [Square];

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(Count::new(self.0.clone(), self.1).run(runner)?.answer)
    }

    fn list(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[Square]) -> ControlFlow<()>,
    ) -> Result<u64> {
        List::new(self.0.clone(), self.1).for_each(runner, visit)
    }

    fn solve(&self, runner: &Runner) -> Result<Option<Vec<Square>>> {
        Ok(super::construct::solve_within(&self.0.clone().into(), self.1, &runner.context()?)?.ok())
    }

    fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, Vec<Square>>> {
        Count::new(self.0.clone(), self.1).sampler(runner)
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
    let cases = TOURS[..boards].iter().flat_map(|&(rows, columns, kind, count)| {
        let tours = Tours::of(kind);
        let tables = [false, true].into_iter().take(1 + usize::from(tours == Tours::Open));
        let name = move || format!("the {rows}x{columns} board");
        tables.map(move |is_table| (name(), (rows, columns, tours, is_table), count))
    });
    compare(cases, |(rows, columns, tours, is_table)| {
        let count = configure(Count::new(Board::new(rows, columns)?, tours));
        // The report is to show a wrong total, which a job would withhold.
        let job = count.job_by(count.route(runner, is_table)?, is_table)?.knowing(Known::default());
        let total: BigUint = job.run(runner)?.answer.into_iter().sum();
        total.try_into().map_err(|_| Error::Overflow)
    })
}
