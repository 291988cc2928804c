//! A count with its settings, and the choice of a method.

use std::time::Duration;

use super::search::{self, MOST_SEARCHED, Options, Search, with_bits};
use super::settings::{Method, Purpose, Settings, method_setters};
use super::sweep::{Cost, Layout, Network, TooWide};
use super::{Paths, Vertex, classes};
use crate::engine::{Combination, Context, Part, Plan, Problem, Runner};
use crate::error::refuse;
use crate::words::{core_time, size};
use crate::{BigUint, Error, Isa, Result, Symmetry};

/// The longest count that `auto` starts without a checkpoint or a shard, in core-seconds.
pub(crate) const LONGEST_COUNT: f64 = 86_400.0;

/// A search of so many nodes ends before a sweep is planned.
const TINY_SEARCH: usize = 1 << 12;

/// A sweep of so many core-seconds ends before the search is sampled.
const TINY_SWEEP: f64 = 0.2;

/// A sweep is tried for so long before it is refused.
const TRIAL: Duration = Duration::from_millis(300);

/// A sample can miss most of a tree, so the search must seem so many times as fast.
const DISTRUST: f64 = 10.0;

/// What answers a count.
pub(crate) enum Route {
    /// There is no solution, for this reason.
    Theory(&'static str),
    Search,
    Sweep(Box<Layout>),
}

/// A count with its settings.
///
/// ```
/// use everyway::engine::Runner;
/// use everyway::graph::{Board, Count, Graph, Method, Paths};
///
/// let grid = Graph::of_board(&Board::new(6, 6, "wazir".parse()?))?;
/// let count = Count::new(Paths::new(grid).closed(true)).method(Method::Frontier);
/// assert_eq!(count.run(&Runner::new().threads(2))?.answer.to_string(), "1072");
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Count {
    pub(super) paths: Paths,
    pub(super) settings: Settings,
}

impl Count {
    /// The count of these.
    pub fn new(paths: Paths) -> Self {
        Self { paths, settings: Settings::default() }
    }

    method_setters!();

    /// The route, unless none serves the purpose in `budget` bytes.
    pub(crate) fn route(&self, purpose: Purpose, budget: u64) -> Result<Route> {
        self.paths.require()?;
        self.settings.isa.require()?;
        let (paths, _) = self.paths.trimmed();
        match (self.settings.method, self.paths.obstacle()) {
            (Method::Search, _) => Ok(Route::Search),
            (Method::Frontier, _) => match layout(&paths) {
                Ok(layout) => Ok(Route::Sweep(layout.into())),
                Err(TooWide { width, most }) => refuse!(
                    "the frontier sweep takes a width of up to {most}, and the best order found for this graph has \
                     {width}; give a narrower graph, or try --method search"
                ),
            },
            (_, Some(obstacle)) => Ok(Route::Theory(obstacle)),
            _ if search::ends_within(&paths, TINY_SEARCH) => Ok(Route::Search),
            _ => choose(&paths, purpose, budget),
        }
    }

    /// The problem that a route computes.
    pub(super) fn problem(&self, route: Route) -> Result<Combination<BigUint>> {
        let Settings { isa, options, ref prefixes, .. } = self.settings;
        let (directed, is_tiny) = match route {
            Route::Theory(_) => (Part::new(Zeros("graph", 1)), true),
            Route::Search => {
                let (paths, _) = self.paths.trimmed();
                search_part("graph", &paths, options)?
            }
            Route::Sweep(layout) => {
                let mut sweep = layout.sweep(options.symmetry, isa, true);
                sweep.directions += u32::from(self.paths.has_reverses());
                sweep.prefixes.clone_from(prefixes);
                (Part::new(sweep), false)
            }
        };
        Ok(classes::combination(&self.paths, directed, options.symmetry, isa)?.tiny(is_tiny))
    }
}

/// The search for the directed solutions, and whether it is tiny.
pub(crate) fn search_part(
    puzzle: &str,
    paths: &Paths,
    options: Options,
) -> Result<(Part<BigUint>, bool)> {
    with_bits!(paths.graph.vertices(), B => {
        let search = Search::<B>::plan(puzzle, paths, false, options)?;
        let is_tiny = search.is_tiny();
        Ok((Part::new(search), is_tiny))
    })
}

pub(super) fn layout(paths: &Paths) -> std::result::Result<Layout, TooWide> {
    let by_columns = paths.graph.squares().map(|squares| {
        let mut order = Vec::from_iter(paths.graph.all());
        order.sort_by_key(|&vertex: &Vertex| squares[vertex as usize].1);
        order
    });
    Layout::new(Network::of(paths), by_columns.into_iter().collect())
}

/// The faster method that can run.
fn choose(paths: &Paths, purpose: Purpose, budget: u64) -> Result<Route> {
    let layout = layout(paths);
    let sweep = layout.as_ref().map_or(f64::INFINITY, |layout| layout.cost.core_seconds);
    let words = paths.graph.vertices().div_ceil(64) as f64;
    let node = if paths.is_simple { 3e-8 } else { 4e-9 } * (1.0 + words / 2.0);
    let search =
        (sweep > TINY_SWEEP).then(|| search::size(paths).ok()).flatten().map(|nodes| nodes * node);
    let longest = if purpose == Purpose::Count { LONGEST_COUNT } else { f64::INFINITY };
    let budget = if purpose == Purpose::Plan { u64::MAX } else { budget };
    let can_search = search.is_some_and(|seconds| seconds <= longest);
    let (width, sweep) = match layout {
        _ if can_search && search.is_some_and(|seconds| DISTRUST * seconds < sweep) => {
            return Ok(Route::Search);
        }
        Err(TooWide { width, most }) => {
            (width, format!("the frontier sweep takes a width of up to {most}"))
        }
        Ok(layout) => match excess(&layout.cost, budget, longest) {
            Some(words) if !ends_soon(layout.clone(), budget) => (layout.width, words),
            Some(_) => return Ok(Route::Sweep(layout.doubting().into())),
            None => return Ok(Route::Sweep(layout.into())),
        },
    };
    let search = match search.or_else(|| Some(search::size(paths).ok()? * node)) {
        Some(seconds) if seconds <= LONGEST_COUNT => return Ok(Route::Search),
        Some(seconds) if seconds < 1e20 => {
            format!("the search would take about {}", core_time(seconds))
        }
        Some(_) => "the search would never end".into(),
        None => format!("the search takes up to {MOST_SEARCHED} vertices"),
    };
    Err(Error::OutOfReach(format!(
        "this graph is out of reach: its width is {width} in the best order found, {sweep}, and {search}; give a narrower graph"
    )))
}

/// Says why a sweep is past `budget` bytes or the `longest` core-seconds, if it surely is by its model.
fn excess(cost: &Cost, budget: u64, longest: f64) -> Option<String> {
    let [least, room] = [cost.least_bytes, budget as f64].map(size);
    if cost.sure_bytes > budget as f64 {
        return Some(format!(
            "the frontier sweep needs about {least} of memory however it is sliced, but may use {room}"
        ));
    }
    (cost.at_best().seconds_within(budget) > longest).then(|| {
        let [time, most] = [cost.seconds_within(budget), longest].map(core_time);
        format!("the frontier sweep would take about {time}, and no count of over {most} starts without --checkpoint or --shard")
    })
}

/// Whether a short trial shows that the model is wrong.
fn ends_soon(layout: Layout, budget: u64) -> bool {
    let sweep = layout.doubting().sweep(Symmetry::Full, Isa::best(), false);
    Runner::new().threads(1).memory_limit(budget).time_limit(TRIAL).run(&sweep).is_ok()
}

/// So many counts of a puzzle that theory proves to be 0. As a problem, they can be saved and merged like others.
pub(crate) struct Zeros(pub &'static str, pub usize);

impl Problem for Zeros {
    type Tally = Vec<u128>;
    type Scratch = ();

    fn plan(&self) -> Plan {
        Plan::new(format!("{}-theory", self.0), 1, 1)
    }

    fn is_tiny(&self) -> bool {
        true
    }

    fn units(&self, _: u64) -> u64 {
        0
    }

    fn scratch(&self) {}

    fn unit(&self, _: u64, _: u64, (): &mut (), _: &Context) -> Result<Vec<u128>> {
        Ok(Vec::new())
    }

    fn finish(&self, _: Vec<u128>) -> Result<Vec<u128>> {
        Ok(vec![0; self.1])
    }
}
