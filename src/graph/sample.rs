//! Uniform random paths and cycles, by either method.

use rustc_hash::FxHashMap;

use super::count::Route;
use super::search::{self, Options, with_bits};
use super::sweep::{HUB, Loop, Sweep};
use super::{Count, Paths, Purpose, Vertex};
use crate::engine::{Runner, Sampler};
use crate::{Result, Symmetry};

pub(crate) type PathSampler = Sampler<'static, Vec<Vertex>>;

impl Count {
    /// Counts the solutions, to draw random ones as a [`List`](super::List) gives them. Where several count as one, every
    /// such class is as likely as any other.
    pub fn sampler(&self, runner: &Runner) -> Result<Sampler<'static, Vec<Vertex>>> {
        let route = self.route(Purpose::Count, runner.memory_budget())?;
        let (options, (paths, labels)) = (self.settings.options, self.paths.trimmed());
        let directed = match route {
            Route::Theory(_) => return Ok(Sampler::empty()),
            Route::Search => paths.by_search(options, runner)?,
            Route::Sweep(layout) => paths.by_sweep(
                layout.sweep(options.symmetry, self.settings.isa, true),
                Vec::new(),
                runner,
            )?,
        };
        let relabelled = directed
            .map(move |path| path.into_iter().map(|vertex| labels[vertex as usize]).collect());
        Ok(self.paths.classes_of(relabelled))
    }
}

impl Paths {
    /// The directed solutions by the search.
    pub(crate) fn by_search(&self, options: Options, runner: &Runner) -> Result<PathSampler> {
        let found =
            with_bits!(self.graph.vertices(), B => search::sampler::<B>(self, options, runner)?);
        let is_used = options.symmetry != Symmetry::None && !self.is_closed;
        let symmetries = if is_used { self.symmetries(false) } else { Vec::new() };
        Ok(self.spread(found, symmetries.into_iter().map(|symmetry| symmetry.images).collect()))
    }

    /// The same by a sweep, which saves work by some of these `symmetries`. With the identity, they are a group.
    pub(crate) fn by_sweep(
        &self,
        sweep: Sweep,
        symmetries: Vec<Vec<Vertex>>,
        runner: &Runner,
    ) -> Result<PathSampler> {
        let directions = 1 + usize::from(self.has_reverses());
        let found = sweep.sampler(runner)?.spread(directions, |edges, direction| {
            let mut path = vertices(&edges);
            if direction == 1 {
                path.reverse();
            }
            path
        });
        Ok(self.spread(found, symmetries))
    }

    /// Gives each solution as a random one of itself and its images, in the form of a listing.
    fn spread(&self, found: PathSampler, symmetries: Vec<Vec<Vertex>>) -> PathSampler {
        let Self { is_closed, start, end, .. } = *self;
        found.spread(1 + symmetries.len(), move |mut path, number| {
            if let Some(images) = symmetries.get(number) {
                path.iter_mut().for_each(|vertex| *vertex = images[*vertex as usize]);
            }
            let last = path.len() - 1;
            if is_closed {
                let first = (0..=last).min_by_key(|&at| (Some(path[at]) != start, path[at]));
                path.rotate_left(first.unwrap_or(0));
                if path[1] > path[last] {
                    path[1..].reverse();
                }
            } else if start.is_some_and(|it| it != path[0])
                || end.is_some_and(|it| it != path[last])
            {
                path.reverse();
            }
            path
        })
    }

    /// Of the directed solutions that count as one, it keeps the first.
    pub(crate) fn classes_of(&self, directed: PathSampler) -> PathSampler {
        let (paths, group) = (self.clone(), self.listed_group());
        let odds = (1 + self.group().len()) << u8::from(self.is_undirected && !self.is_closed);
        directed.keeping(odds, move |path| paths.is_first(path, &group))
    }
}

/// The vertices of a loop in their order, from one side of the hub if it has that.
fn vertices(edges: &Loop) -> Vec<Vertex> {
    // The exclusive or of the two neighbours of each.
    let mut neighbours = FxHashMap::<Vertex, Vertex>::default();
    for &[one, other] in edges {
        *neighbours.entry(one).or_default() ^= other;
        *neighbours.entry(other).or_default() ^= one;
    }
    let [mut here, mut before] = *edges.iter().find(|edge| edge[1] == HUB).unwrap_or(&edges[0]);
    let mut path = Vec::new();
    for _ in 0..edges.len() {
        path.extend((here != HUB).then_some(here));
        [here, before] = [neighbours[&here] ^ before, here];
    }
    path
}
