//! Counts up to reversal and symmetry. By Burnside's lemma, the classes are the mean number of solutions that a
//! symmetry leaves as they are.
//!
//! Those are the loops of a smaller network, whose vertices are the symmetry's orbits. A symmetry can do three things to a
//! solution that it keeps:
//!
//! - **Fix** each of its vertices.
//! - **Turn** a cycle. Its orbits then make a cycle too, which must lead from a vertex to an image that generates the
//!   others. That is so if an odd number of its edges join an odd image to an even one.
//! - **Fold** it in the middle of an edge or at a fixed vertex: a path once, and a cycle twice. Its orbits then make a path,
//!   and each crease is an edge to the hub.

use super::sweep::{Edge, Layout, Network};
use super::{Paths, Vertex};
use crate::engine::{Combination, Part};
use crate::error::refuse;
use crate::{BigUint, Isa, Result, Symmetry};

/// The count of `paths`, given that of the directed solutions.
pub(crate) fn combination(
    paths: &Paths,
    directed: Part<BigUint>,
    symmetry: Symmetry,
    isa: Isa,
) -> Result<Combination<BigUint>> {
    let directions = 1 + u128::from(paths.has_reverses());
    let reversal = if paths.is_undirected { directions } else { 1 };
    let group = if paths.obstacle().is_none() { paths.group() } else { Vec::new() };
    let mut parts = vec![directed.share_of_time(1.0)];
    let useful = paths.useful();
    for images in &group {
        let orbits = Orbits { paths, images, useful: &useful, ends: paths.binding_ends() };
        let terms = [
            (orbits.fixed(), directions),
            (orbits.turned(), reversal),
            (orbits.folded(), reversal),
        ];
        for (network, times) in
            terms.into_iter().filter_map(|(network, times)| Some((network?, times)))
        {
            let layout = match Layout::new(network, Vec::new()) {
                Ok(layout) => layout,
                Err(wide) => refuse!(
                    "--unique sweeps the symmetric solutions, whose width is {} here and may be {}; choose a smaller board",
                    wide.width,
                    wide.most
                ),
            };
            parts.push(
                Part::new(layout.sweep(symmetry, isa, false)).times(times).share_of_time(0.05),
            );
        }
    }
    Ok(Combination::new(parts, reversal * (group.len() as u128 + 1)))
}

/// A symmetry of order 2 or 4.
struct Orbits<'a> {
    paths: &'a Paths,
    images: &'a [Vertex],
    useful: &'a [bool],
    ends: Vec<Vertex>,
}

impl Orbits<'_> {
    /// A vertex and its other images, in turn.
    fn of(&self, vertex: Vertex) -> Vec<Vertex> {
        let next = |&at: &Vertex| Some(self.images[at as usize]).filter(|&image| image != vertex);
        std::iter::successors(Some(vertex), next).collect()
    }

    fn order(&self) -> usize {
        self.paths.graph.all().map(|vertex| self.of(vertex).len()).max().unwrap_or(1)
    }

    fn is_required(&self, vertex: Vertex) -> bool {
        !self.paths.is_simple || self.ends.contains(&vertex)
    }

    /// The least vertex of each orbit that `is_used`, and a network of those without edges. There is none if an orbit
    /// that is not used is required.
    fn network(&self, is_used: impl Fn(usize) -> bool) -> Option<(Vec<Vertex>, Network)> {
        let is_least = |&vertex: &Vertex| self.of(vertex).iter().all(|&image| image >= vertex);
        let all = self.paths.graph.all().filter(|&it| self.useful[it as usize]).filter(is_least);
        let (used, others): (Vec<_>, Vec<_>) =
            all.partition(|&vertex| is_used(self.of(vertex).len()));
        let network = Network {
            is_required: used.iter().map(|&vertex| self.is_required(vertex)).collect(),
            edges: Vec::new(),
            has_hub: false,
            max_length: self.paths.bound(),
            is_odd: false,
        };
        let is_possible =
            !used.is_empty() && !others.iter().any(|&vertex| self.is_required(vertex));
        is_possible.then_some((used, network))
    }

    /// The edges of each of the `least` vertices: its number, that of the other end's orbit, and how many times the
    /// symmetry takes that end on to the least of its orbit.
    fn edges<'a>(
        &'a self,
        least: &'a [Vertex],
    ) -> impl Iterator<Item = (Vertex, Vertex, usize)> + 'a {
        (0..).zip(least).flat_map(move |(from, &vertex)| {
            self.paths.graph.neighbours(vertex).iter().filter_map(move |&other| {
                let mut places =
                    self.of(other).into_iter().map(|image| least.binary_search(&image)).enumerate();
                places.find_map(|(turns, to)| Some((from, to.ok()? as Vertex, turns)))
            })
        })
    }

    /// It has a loop for each solution whose vertices are all fixed, or for each and its reverse.
    fn fixed(&self) -> Option<Network> {
        let (fixed, _) = self.network(|size| size == 1)?;
        let place = |end: Vertex| fixed.partition_point(|&vertex| vertex < end) as Vertex;
        let (start, end) = (self.paths.start.map(place), self.paths.end.map(place));
        let graph = self.paths.graph.induced(&fixed).into();
        Some(Network::of(&Paths { graph, start, end, ..*self.paths }))
    }

    fn turned(&self) -> Option<Network> {
        let order = self.order();
        let (least, mut network) =
            self.network(|size| size == order).filter(|_| self.paths.is_closed)?;
        network.is_odd = true;
        for (from, to, turns) in self.edges(&least) {
            let edge = Edge { is_odd: turns % 2 == 1, ..Edge::new([from, to], order as u32) };
            if from < to {
                network.edges.push(edge);
            } else if from == to && order == 4 && turns == 1 {
                // One orbit is a whole cycle. Its loop goes by way of a spare vertex.
                let ends = [from, network.vertices() as Vertex];
                network.edges.extend([Edge { ends, ..edge }, Edge::new(ends, 0)]);
                network.is_required.push(false);
            }
        }
        Some(network)
    }

    fn folded(&self) -> Option<Network> {
        let Paths { is_closed, is_undirected, .. } = *self.paths;
        let is_moved = |&vertex: &Vertex| self.images[vertex as usize] != vertex;
        if self.order() != 2 || !(is_closed || is_undirected && self.ends.iter().all(is_moved)) {
            return None;
        }
        let (least, mut network) = self.network(|_| true)?;
        // A path has one crease and one end.
        (network.has_hub, network.is_odd) = (true, !is_closed);
        let crease = |at, is_forced| Edge { is_odd: !is_closed, ..Edge::exit(at, is_forced) };
        for (from, to, _) in self.edges(&least).filter(|edge| is_moved(&least[edge.0 as usize])) {
            if from == to {
                network.edges.push(Edge { length: 1, ..crease(from, false) });
            } else if from < to || !is_moved(&least[to as usize]) {
                network.edges.push(Edge::new([from, to], 2));
            }
        }
        for (at, vertex) in (0..).zip(&least) {
            if !is_moved(vertex) {
                network.edges.push(crease(at, true));
            } else if !is_closed && (self.ends.is_empty() || self.ends.contains(vertex)) {
                network.edges.push(Edge::exit(at, !self.ends.is_empty()));
            }
        }
        Some(network)
    }
}
