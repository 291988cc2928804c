//! A graph, and which of its paths or cycles are meant.

use std::sync::Arc;

use super::structure::{Automorphism, FAR, Graph, Vertex};
use crate::Result;
use crate::error::refuse;
use crate::methods::setters;

/// The paths or cycles of a graph that are to be counted, listed or checked. Without settings they are the
/// directed paths through every vertex.
#[derive(Clone, Debug)]
#[must_use]
pub struct Paths {
    pub(crate) graph: Arc<Graph>,
    pub(crate) is_closed: bool,
    pub(crate) is_simple: bool,
    pub(crate) start: Option<Vertex>,
    pub(crate) end: Option<Vertex>,
    pub(crate) max_length: Option<u32>,
    pub(crate) is_undirected: bool,
    pub(crate) is_unique: bool,
}

impl Paths {
    /// The Hamiltonian paths of a graph, in both directions.
    pub fn new(graph: impl Into<Arc<Graph>>) -> Self {
        Self {
            graph: graph.into(),
            is_closed: false,
            is_simple: false,
            start: None,
            end: None,
            max_length: None,
            is_undirected: false,
            is_unique: false,
        }
    }

    setters! {
        /// Cycles of three or more vertices, each once whatever its start and direction.
        closed(is_closed: bool) => is_closed;
        /// They need not visit every vertex. A path then has at least one edge.
        simple(is_simple: bool) => is_simple;
        /// Only the paths from this vertex, or the cycles through it.
        start(vertex: Vertex) => start;
        /// Only the paths to this vertex.
        end(vertex: Vertex) => end;
        /// Only those of at most so many edges.
        max_length(edges: u32) => max_length;
        /// A path and its reverse are one.
        undirected(is_undirected: bool) => is_undirected;
        /// Those that a rotation or reflection of the board takes to one another are one. Only such symmetries
        /// count as keep the holes and the given ends.
        unique(is_unique: bool) => is_unique;
    }

    /// The graph.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Fails unless the settings suit the graph and each other.
    pub(crate) fn require(&self) -> Result<()> {
        let last = self.graph.vertices() - 1;
        if let Some(vertex) = self.ends().find(|&vertex| vertex as usize > last) {
            refuse!("the graph has no vertex {vertex}; its vertices are 0 to {last}");
        } else if self.is_closed && self.end.is_some() {
            refuse!("a cycle has no end; leave out --closed or --end");
        } else if self.is_simple && self.start.is_some() && self.start == self.end {
            refuse!(
                "a path visits its start only once; --closed with --start asks for the cycles through it"
            );
        } else if self.is_unique && self.graph.board().is_none() {
            refuse!(
                "--unique counts up to the symmetries of a board, and this graph is none; leave it out"
            );
        }
        Ok(())
    }

    /// The start and the end, if they are given.
    pub(crate) fn ends(&self) -> impl Iterator<Item = Vertex> + use<> {
        self.start.into_iter().chain(self.end)
    }

    /// Those of them that leave some solutions out. A cycle through every vertex passes any start.
    pub(super) fn binding_ends(&self) -> Vec<Vertex> {
        self.ends().filter(|_| self.is_simple || !self.is_closed).collect()
    }

    /// The edges of a solution that visits every vertex.
    pub(super) fn full_length(&self) -> u32 {
        self.graph.vertices() as u32 - u32::from(!self.is_closed)
    }

    /// The most edges, if that leaves any solution out.
    pub(super) fn bound(&self) -> Option<u32> {
        self.max_length.filter(|&most| most < self.full_length())
    }

    /// Whether the reverse of each directed solution is another.
    pub(crate) fn has_reverses(&self) -> bool {
        !self.is_closed && self.ends().next().is_none() && self.graph.vertices() > 1
    }

    /// The board's symmetries that take solutions to solutions, and with `may_reverse` to their reverses too.
    pub(super) fn symmetries(&self, may_reverse: bool) -> Vec<Automorphism> {
        let ends = self.binding_ends();
        let keeps = |symmetry: &Automorphism| {
            ends.iter().all(|&end| match symmetry.images[end as usize] {
                image if may_reverse => ends.contains(&image),
                image => image == end,
            })
        };
        self.graph.automorphisms().into_iter().filter(keeps).collect()
    }

    /// The permutations, other than the identity, by which solutions count as one.
    pub(super) fn group(&self) -> Vec<Vec<Vertex>> {
        let symmetries = self.is_unique.then(|| self.symmetries(self.is_undirected));
        let mut group = Vec::from_iter(symmetries.into_iter().flatten().map(|it| it.images));
        group.retain(|images| !images.is_sorted());
        group.sort_unstable();
        group.dedup();
        group
    }

    /// The same with the identity, if a solution and its reverse count as one.
    pub(super) fn listed_group(&self) -> Vec<Vec<Vertex>> {
        let identity = self.is_undirected.then(|| Vec::from_iter(self.graph.all()));
        identity.into_iter().chain(self.group()).collect()
    }

    /// Whether a solution is listed first of those that such a `group` makes of it.
    pub(super) fn is_first(&self, path: &[Vertex], group: &[Vec<Vertex>]) -> bool {
        group.iter().all(|images| !self.has_earlier_image(path, images))
    }

    /// Whether a permutation takes a solution to one that is listed before it.
    fn has_earlier_image(&self, path: &[Vertex], images: &[Vertex]) -> bool {
        let image = |at: usize| images[path[at % path.len()] as usize];
        let length = path.len();
        let firsts = match self.start {
            _ if !self.is_closed => [0, length - 1],
            Some(start) => [(0..length).find(|&at| image(at) == start).unwrap_or(0); 2],
            None => [(0..length).min_by_key(|&at| image(at)).unwrap_or(0); 2],
        };
        let has_ends = |first: usize, last: usize| {
            self.start.is_none_or(|it| it == image(first))
                && self.end.is_none_or(|it| it == image(last))
        };
        let forwards = (0..length).map(|at| image(firsts[0] + at));
        let backwards = (0..length).map(|at| image(firsts[1] + length - at));
        has_ends(firsts[0], length - 1) && forwards.lt(path.iter().copied())
            || (self.is_closed || self.is_undirected)
                && has_ends(firsts[1], 0)
                && backwards.lt(path.iter().copied())
    }

    /// For each vertex, whether a path may have an end there that is not given. Where colours alternate, both ends
    /// of a path through every vertex have the commoner colour, and differ if there is none.
    pub(crate) fn free_ends(&self) -> Vec<bool> {
        let ends = Vec::from_iter(self.ends());
        let colours = self.graph.colours().filter(|_| !self.is_simple);
        let excess = colours.as_deref().map_or(0, excess);
        let suits = |vertex: Vertex| match (&colours, excess) {
            (None, _) => true,
            (Some(of), 0) => ends.iter().all(|&end| of[end as usize] != of[vertex as usize]),
            (Some(of), excess) => excess == if of[vertex as usize] { 1 } else { -1 },
        };
        let is_free = |vertex| !self.is_closed && ends.len() < 2 && !ends.contains(&vertex);
        self.graph.all().map(|vertex| is_free(vertex) && suits(vertex)).collect()
    }

    /// Why there is no solution, if a look at the graph shows that.
    pub(crate) fn obstacle(&self) -> Option<&'static str> {
        let graph = &self.graph;
        if self.is_simple {
            return None;
        }
        let ends = self.binding_ends();
        let is_leaf =
            |vertex: &Vertex| graph.neighbours(*vertex).len() < 2 && !ends.contains(vertex);
        let spare_ends = if self.is_closed { 0 } else { 2 - ends.len() };
        let alternate = |colours: Vec<bool>| {
            let signs =
                Vec::from_iter(ends.iter().map(|&end| 2 * i64::from(colours[end as usize]) - 1));
            match excess(&colours) {
                0 => !matches!(signs[..], [start, end] if start == end),
                excess => {
                    !self.is_closed && excess.abs() == 1 && signs.iter().all(|&it| it == excess)
                }
            }
        };
        if self.bound().is_some() {
            Some(
                "a path through every vertex has more edges than --max-length; --simple allows shorter ones",
            )
        } else if graph.distances(0).contains(&FAR) {
            Some("the graph is not connected")
        } else if graph.all().filter(is_leaf).count() > spare_ends {
            Some("a vertex with fewer than two edges can only be an end, and too many have so few")
        } else if !graph.colours().is_none_or(alternate) {
            Some("every edge joins two colours, and they cannot alternate through all the vertices")
        } else if ends.len() == 2 && ends[0] == ends[1] && graph.vertices() > 1 {
            Some("a path visits its start only once; --closed asks for cycles")
        } else {
            None
        }
    }

    /// For each vertex, `false` if it is plain that no solution visits it.
    pub(super) fn useful(&self) -> Vec<bool> {
        let graph = &self.graph;
        if !self.is_simple {
            return vec![true; graph.vertices()];
        }
        let ends = Vec::from_iter(self.ends());
        let distances = Vec::from_iter(ends.iter().map(|&end| graph.distances(end)));
        let most = self.max_length.unwrap_or(FAR).min(FAR - 1);
        let is_near = |vertex: Vertex| {
            let way: u64 = distances.iter().map(|all| u64::from(all[vertex as usize])).sum();
            way << u32::from(self.is_closed) <= most.into() || ends.contains(&vertex)
        };
        let mut useful = Vec::from_iter(graph.all().map(is_near));
        // Where no end is free, a dead end is of no use.
        let mut pending = Vec::from_iter(graph.all().filter(|_| self.is_closed || ends.len() == 2));
        let count =
            |vertex| graph.neighbours(vertex).iter().filter(|&&it| useful[it as usize]).count();
        let mut degrees = Vec::from_iter(graph.all().map(count));
        while let Some(vertex) = pending.pop() {
            if useful[vertex as usize] && degrees[vertex as usize] < 2 && !ends.contains(&vertex) {
                useful[vertex as usize] = false;
                graph.neighbours(vertex).iter().for_each(|&other| degrees[other as usize] -= 1);
                pending.extend(graph.neighbours(vertex));
            }
        }
        useful
    }

    /// The same directed solutions on the useful vertices alone, and the number that each of those had.
    pub(super) fn trimmed(&self) -> (Self, Vec<Vertex>) {
        let useful = self.useful();
        let mut kept = Vec::from_iter(self.graph.all().filter(|&vertex| useful[vertex as usize]));
        kept.extend(kept.is_empty().then_some(0));
        let is_whole = kept.len() == useful.len();
        let graph =
            if is_whole { Arc::clone(&self.graph) } else { self.graph.induced(&kept).into() };
        let place = |end: Vertex| kept.partition_point(|&vertex| vertex < end) as Vertex;
        let (start, end) = (self.start.map(place), self.end.map(place));
        (Self { graph, start, end, is_undirected: false, is_unique: false, ..*self }, kept)
    }
}

/// How many more vertices have the colour `true` than `false`.
fn excess(colours: &[bool]) -> i64 {
    colours.iter().map(|&colour| if colour { 1 } else { -1 }).sum()
}
