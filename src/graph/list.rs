//! Every solution, or one.

use std::ops::ControlFlow;

use super::count::layout;
use super::search::{Attempts, Listing, with_bits};
use super::{Count, Paths, Vertex, rotations};
use crate::engine::{Batch, Consume, Random, Runner, Sampler};
use crate::methods::setters;
use crate::{BigUint, Isa, Result, Solutions, Symmetry};

/// The nodes after which an attempt to solve is long enough to ask the sweep whether there is any solution.
const DOUBTFUL_ATTEMPT: u64 = 1 << 13;

/// The seconds that the sweep may take for each node of such an attempt.
const SECONDS_PER_NODE: f64 = 1e-5;

/// The steps of rotations on a graph that is too large for the search. Each takes about a nanosecond.
const LARGE_ROTATIONS: u64 = 1 << 32;

/// A listing of solutions, on a graph of up to 4,096 vertices.
///
/// They come in lexicographic order of their vertices' numbers, whatever the threads. A cycle comes once, from its given or
/// least vertex, by way of the earlier of its two neighbours there. Of solutions that count as one, the first comes.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use everyway::engine::Runner;
/// use everyway::graph::{Graph, List, Paths};
///
/// let triangle = Graph::new(3, [(0, 1), (1, 2), (2, 0)])?;
/// let mut found = Vec::new();
/// List::new(Paths::new(triangle).undirected(true)).for_each(&Runner::new(), |path| {
///     found.push(path.to_vec());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(found, [[0, 1, 2], [0, 2, 1], [1, 0, 2]]);
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct List {
    paths: Paths,
    split_depth: Option<u32>,
    limit: Option<u64>,
}

impl List {
    /// All of these.
    pub fn new(paths: Paths) -> Self {
        Self { paths, split_depth: None, limit: None }
    }

    setters! {
        /// Stops after this many solutions.
        limit(solutions: u64) => limit;
        /// Gives each thread the solutions that share their first so many edges. The output is the same.
        split_depth(edges: u32) => split_depth;
    }

    /// Calls `visit` with each solution, on the caller's thread, until it breaks. Returns the number of calls.
    pub fn for_each(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[Vertex]) -> ControlFlow<()>,
    ) -> Result<u64> {
        let copy = |path: &[Vertex], batch: &mut Vec<Vertex>| batch.extend_from_slice(path);
        Batch::visit_each(visit, |consume| self.stream(runner, &copy, consume))
    }

    /// Has the workers `encode` each solution, and gives `consume` runs of whole encoded ones.
    #[doc(hidden)]
    pub fn stream<T: Send>(
        &self,
        runner: &Runner,
        encode: &(dyn Fn(&[Vertex], &mut Vec<T>) + Sync),
        consume: Consume<T>,
    ) -> Result<()> {
        let Self { ref paths, split_depth, limit } = *self;
        paths.require()?;
        if paths.obstacle().is_some() {
            return Ok(());
        }
        let (trimmed, labels) = paths.trimmed();
        let group = paths.listed_group();
        let is_first = |path: &[Vertex]| paths.is_first(path, &group);
        let keeps = (!group.is_empty()).then_some(&is_first as _);
        let listing =
            Listing { paths: &trimmed, labels: &labels, split_depth, limit, keeps, encode };
        with_bits!(labels.len(), B => listing.stream::<B>(runner, consume))
    }
}

impl Paths {
    /// One solution, or why there is none.
    #[doc(hidden)]
    pub fn find(&self, runner: &Runner) -> Result<std::result::Result<Vec<Vertex>, &'static str>> {
        self.require()?;
        if let Some(obstacle) = self.obstacle() {
            return Ok(Err(obstacle));
        }
        let (context, (paths, labels)) = (runner.context()?, self.trimmed());
        // The sweep runs once, when the search has had as long. It is dropped if it lacks memory.
        let mut sweep = None;
        let mut has_none = |patience: u64| {
            let Some(slot) = (patience >= DOUBTFUL_ATTEMPT)
                .then(|| sweep.get_or_insert_with(|| layout(&paths).ok()))
            else {
                return Ok(false);
            };
            let due = slot.take_if(|it| it.cost.core_seconds <= patience as f64 * SECONDS_PER_NODE);
            match due.map(|layout| runner.run(&layout.sweep(Symmetry::Full, Isa::best(), false))) {
                None | Some(Err(crate::Error::Memory { .. })) => Ok(false),
                Some(outcome) => outcome.map(|outcome| outcome.answer == [BigUint::ZERO]),
            }
        };
        let mut random = Random::new(0);
        let mut rotated = |steps: u64| match paths.is_simple {
            true => Ok(None),
            false => rotations::attempt(&paths, steps, &mut random, &context),
        };
        let found = with_bits!(labels.len(), B => match Attempts::<B>::new(&paths) {
            Err(refusal) => Ok(rotated(LARGE_ROTATIONS)?.ok_or(refusal)?),
            Ok(mut attempts) => loop {
                match attempts.next(&context)? {
                    Some(found) => break found.ok_or("a complete search finds none"),
                    None if has_none(attempts.patience)? => break Err("the frontier sweep counts none"),
                    None => {}
                }
                // A node of the search looks at every vertex.
                if let Some(path) = rotated(attempts.patience.saturating_mul(8 * labels.len() as u64))? {
                    break Ok(path);
                }
            },
        });
        Ok(found.map(|path| path.into_iter().map(|vertex| labels[vertex as usize]).collect()))
    }
}

/// A solution is the vertices of a path or a cycle, in order.
impl Solutions for Paths {
    type Solution = [Vertex];

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(Count::new(self.clone()).run(runner)?.answer)
    }

    fn list(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[Vertex]) -> ControlFlow<()>,
    ) -> Result<u64> {
        List::new(self.clone()).for_each(runner, visit)
    }

    fn solve(&self, runner: &Runner) -> Result<Option<Vec<Vertex>>> {
        Ok(self.find(runner)?.ok())
    }

    fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, Vec<Vertex>>> {
        Count::new(self.clone()).sampler(runner)
    }
}
