//! A count with its settings, and the choice of a method.

use std::time::Duration;

use num_bigint::BigUint;

use super::sweep::{self, MAX_LENGTH, MAX_WIDTH, Strip};
use super::theory::{self, Obstacle};
use super::{Board, Region, Tours, choice, search};
use crate::engine::{Outcome, Problem, Runner, TreeSearch};
use crate::error::refuse;
use crate::graph::count::LONGEST_COUNT;
use crate::graph::search::{Bits, Search};
use crate::graph::settings::method_setters;
use crate::graph::sweep::Sweep;
use crate::graph::{Method, Purpose, Settings};
use crate::methods::setters;
use crate::{Error, Result};

/// The most squares for which there is a table of starts.
const LARGEST_TABLE: u64 = 1 << 20;

/// What answers a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Theory(Obstacle),
    Search,
    Sweep,
}

impl Route {
    /// Theory has none.
    pub fn method(self) -> Option<Method> {
        match self {
            Self::Theory(_) => None,
            Self::Search => Some(Method::Search),
            Self::Sweep => Some(Method::Frontier),
        }
    }

    /// Whether anything is computed.
    pub fn runs(self) -> bool {
        !matches!(self, Self::Theory(_))
    }
}

/// The number of tours on a board of `rows` by `columns`, by the fastest method on every core.
///
/// ```
/// use everyway::knight::{self, Tours};
///
/// assert_eq!(knight::count(5, 4, Tours::From((0, 0)))?, 32u32.into());
/// # Ok::<(), everyway::Error>(())
/// ```
pub fn count(rows: u32, columns: u32, tours: Tours) -> Result<BigUint> {
    Ok(Count::new(Board::new(rows, columns)?, tours).run(&Runner::new())?.answer)
}

/// A count with its settings.
///
/// ```
/// use everyway::engine::Runner;
/// use everyway::knight::{Board, Count, Method, Tours};
///
/// let count = Count::new(Board::new(6, 6)?, Tours::Closed).method(Method::Frontier);
/// assert_eq!(count.run(&Runner::new().threads(2))?.answer.to_string(), "9862");
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Count {
    pub(super) region: Region,
    pub(super) tours: Tours,
    pub(super) settings: Settings,
    pub(super) is_undirected: bool,
    pub(super) is_unique: bool,
}

impl Count {
    /// These tours of this board.
    pub fn new(board: impl Into<Region>, tours: Tours) -> Self {
        Self {
            region: board.into(),
            tours,
            settings: Settings::default(),
            is_undirected: false,
            is_unique: false,
        }
    }

    setters! {
        /// Counts a tour and its reverse as one.
        undirected(is_undirected: bool) => is_undirected;
        /// Counts as one the tours that a rotation or reflection takes to one another. Only such symmetries
        /// count as keep the holes and the given ends.
        unique(is_unique: bool) => is_unique;
    }

    method_setters!();

    /// Counts.
    pub fn run(&self, runner: &Runner) -> Result<Outcome<BigUint>> {
        self.run_by(self.route(runner, false)?, runner)
    }

    /// Counts the tours from each square, row by row, sharing the work between them. The count
    /// must be of [`Tours::Open`] or [`Tours::To`], on at most 2^20 squares.
    ///
    /// ```
    /// use everyway::engine::Runner;
    /// use everyway::knight::{Board, Count, Tours};
    ///
    /// let table = Count::new(Board::new(5, 5)?, Tours::Open).each_start(&Runner::new())?.answer;
    /// assert_eq!(table[..5], [304u32, 0, 56, 0, 304].map(Into::into));
    /// # Ok::<(), everyway::Error>(())
    /// ```
    pub fn each_start(&self, runner: &Runner) -> Result<Outcome<Vec<BigUint>>> {
        self.job_by(self.route(runner, true)?, true)?.run(runner)
    }

    pub(crate) fn run_by(&self, route: Route, runner: &Runner) -> Result<Outcome<BigUint>> {
        self.job_by(route, false)?.run(runner)?.try_map(|counts| Ok(counts.into_iter().sum()))
    }

    /// The route that the problem alone suggests, whatever the machine can hold.
    pub(crate) fn natural_route(&self) -> Result<Route> {
        self.region.require(self.tours)?;
        self.settings.isa.require()?;
        Ok(match (self.settings.method, theory::obstacle(&self.region, self.tours)) {
            (Method::Search, _) => Route::Search,
            (Method::Frontier, _) => Route::Sweep,
            (Method::Auto, Some(obstacle)) => Route::Theory(obstacle),
            (Method::Auto, None) if choice::search_is_faster(&self.region, self.tours) => {
                Route::Search
            }
            (Method::Auto, None) if Strip::new(&self.region, self.tours).is_none() => Route::Search,
            (Method::Auto, None) => Route::Sweep,
        })
    }

    pub(crate) fn route_for(
        &self,
        purpose: Purpose,
        runner: &Runner,
        is_table: bool,
    ) -> Result<Route> {
        match purpose {
            Purpose::Plan => self.natural_route(),
            Purpose::Save => self.long_route(runner, is_table),
            Purpose::Count => self.route(runner, is_table),
        }
    }

    /// The route within the runner's memory, however long it takes, or the reason that there is none.
    fn long_route(&self, runner: &Runner, is_table: bool) -> Result<Route> {
        let route = self.natural_route()?;
        if self.settings.method != Method::Auto || route != Route::Sweep {
            return Ok(route);
        }
        self.unless_short_of_memory(runner, is_table)
    }

    /// The same for a count that is neither saved nor sharded, and so must not take days.
    pub(crate) fn route(&self, runner: &Runner, is_table: bool) -> Result<Route> {
        match self.modelled_route(runner, is_table) {
            Err(Error::OutOfReach(why)) if !self.region.is_whole() => {
                let Ok(sweep) = self.sweep(is_table) else { return Err(Error::OutOfReach(why)) };
                let trial =
                    Runner::new().threads(runner.workers()?).memory_limit(runner.memory_budget());
                trial.time_limit(choice::TRIED_SWEEP).run(&sweep).map(|_| Route::Sweep).map_err(|_| {
                    Error::OutOfReach(why + "; holes may make the sweep far shorter, and --method frontier tries it")
                })
            }
            route => route,
        }
    }

    /// The same by the sweep's model alone.
    fn modelled_route(&self, runner: &Runner, is_table: bool) -> Result<Route> {
        let route = self.natural_route()?;
        if self.settings.method != Method::Auto
            || !route.runs()
            || route == Route::Search && choice::search_is_faster(&self.region, self.tours)
        {
            return Ok(route);
        }
        let route = self.unless_short_of_memory(runner, is_table)?;
        if route == Route::Sweep {
            let (sweep, budget) = (self.sweep(is_table)?, runner.memory_budget());
            let seconds = sweep.cost.seconds_within(budget);
            if seconds > LONGEST_COUNT {
                let question = self.question(is_table)? + &self.blocks();
                let pieces = sweep.plan().pieces;
                return Err(choice::too_long(&self.region, &question, seconds, budget, pieces));
            }
        }
        Ok(route)
    }

    /// The sweep, or the search if no sweep can run and the search is short.
    fn unless_short_of_memory(&self, runner: &Runner, is_table: bool) -> Result<Route> {
        let least = self.sweep(is_table).ok().map(|sweep| sweep.cost.least_bytes);
        let budget = runner.memory_budget();
        if least.is_some_and(|least| least <= budget as f64) {
            return Ok(Route::Sweep);
        }
        let sample = |search| runner.clone().threads(1).estimate_within(&search, Duration::ZERO);
        let search = self.search::<u128>(false).ok().map(sample).transpose()?;
        choice::resort_to_search(&self.region, least, budget, search).map(|()| Route::Search)
    }

    /// The entries of the table of starts, unless there can be no table.
    pub(crate) fn table_size(&self) -> Result<usize> {
        let (board, squares) = (self.region.board(), self.region.board().squares());
        if !matches!(self.tours, Tours::Open | Tours::To(_)) {
            return Err(Error::Invalid(
                "a table of starts counts open tours from every square".into(),
            ));
        }
        if self.is_undirected || self.is_unique {
            refuse!(
                "a table of starts counts directed tours, each by itself; leave out --undirected and --unique"
            );
        }
        if squares > LARGEST_TABLE {
            refuse!(
                "a table of starts holds at most {LARGEST_TABLE} squares, and the {board} board \
                 has {squares}; ask for one start, or for the total"
            );
        }
        Ok(squares as usize)
    }

    pub(crate) fn search<B: Bits>(&self, is_table: bool) -> Result<TreeSearch<Search<B>>> {
        Search::plan(
            "knight",
            &search::paths(&self.region, self.tours)?,
            is_table,
            self.settings.options,
        )
    }

    pub(crate) fn sweep(&self, is_table: bool) -> Result<Sweep> {
        let Self { ref region, tours, settings: Settings { options, .. }, .. } = *self;
        let isa = self.settings.isa.require()?;
        let Some(strip) = Strip::new(region, tours) else {
            refuse!(
                "the frontier method takes boards up to {MAX_WIDTH} by {MAX_LENGTH}, not {}; \
                 choose a smaller board",
                region.board()
            );
        };
        if is_table {
            self.table_size()?;
        }
        let mut sweep =
            sweep::sweep(&region.paths(tours)?, &strip, is_table, options.symmetry, isa);
        sweep.prefixes.clone_from(&self.settings.prefixes);
        Ok(sweep)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_of(rows: u32, columns: u32, tours: Tours) -> Count {
        Count::new(Board::new(rows, columns).unwrap(), tours)
    }

    #[test]
    fn theory_search_and_sweep_agree_on_every_small_board() {
        let runner = Runner::new().threads(1);
        let boards = (1..=9).flat_map(|rows| (1..=9).map(move |columns| (rows, columns)));
        for (rows, columns) in boards.filter(|(rows, columns)| rows * columns <= 27) {
            let table = count_of(rows, columns, Tours::Open).each_start(&runner).unwrap().answer;
            let closed = count(rows, columns, Tours::Closed).unwrap();
            for method in [Method::Auto, Method::Search, Method::Frontier] {
                let case = format!("{rows}x{columns} {method}");
                let of = |tours| count_of(rows, columns, tours).method(method);
                let found = |tours| of(tours).run(&runner).unwrap().answer;
                assert_eq!(of(Tours::Open).each_start(&runner).unwrap().answer, table, "{case}");
                assert_eq!(found(Tours::Open), table.iter().sum(), "{case}");
                assert_eq!(found(Tours::Closed), closed, "{case}");
                for (square, expected) in (0..).zip(&table) {
                    let start = (square / columns, square % columns);
                    assert_eq!(&found(Tours::From(start)), expected, "{case} {start:?}");
                }
            }
        }
    }

    #[test]
    fn auto_searches_when_the_sweep_lacks_memory_and_the_search_is_short() {
        let (roomy, cramped) = (Runner::new().memory_limit(1 << 30), Runner::new().memory_limit(1));
        let count = count_of(5, 7, Tours::Open);
        assert_eq!(count.route(&roomy, false).unwrap(), Route::Sweep);
        assert_eq!(count.route(&cramped, false).unwrap(), Route::Search);
        assert_eq!(count.long_route(&cramped, false).unwrap(), Route::Search);
        let refusal = count_of(7, 8, Tours::Closed).run(&cramped);
        assert!(matches!(refusal, Err(Error::OutOfReach(_))), "{refusal:?}");
    }

    #[test]
    fn bad_questions_are_refused_even_where_there_is_no_tour() {
        assert!(matches!(count(2, 2, Tours::From((2, 0))), Err(Error::Invalid(_))));
        let table = count_of(5, 5, Tours::Closed).each_start(&Runner::new());
        assert!(matches!(table, Err(Error::Invalid(_))));
    }
}
