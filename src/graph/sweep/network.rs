//! What the sweep counts: the loops of a multigraph.
//!
//! A path is a loop through one extra vertex, the *hub*. A given end has a forced edge to it.

use crate::graph::{Paths, Vertex};

/// The second end of an edge to the hub.
pub(crate) const HUB: Vertex = Vertex::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub ends: [Vertex; 2],
    /// What it adds to the length of a loop: at most 4.
    pub length: u32,
    pub is_odd: bool,
    /// Whether a loop that visits its first end must take it. Only an edge to the hub may be so.
    pub is_forced: bool,
    /// The kind of start that an edge to the hub counts for.
    pub kind: Option<u32>,
}

impl Edge {
    pub fn new(ends: [Vertex; 2], length: u32) -> Self {
        Self { ends, length, is_odd: false, is_forced: false, kind: None }
    }

    /// An edge to the hub.
    pub fn exit(vertex: Vertex, is_forced: bool) -> Self {
        Self { is_forced, ..Self::new([vertex, HUB], 0) }
    }
}

/// Two edges with the same ends make a loop.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    /// For each vertex, whether every loop must visit it.
    pub is_required: Vec<bool>,
    pub edges: Vec<Edge>,
    /// Whether every loop must visit the hub.
    pub has_hub: bool,
    pub max_length: Option<u32>,
    /// Whether a loop must have an odd number of odd edges.
    pub is_odd: bool,
}

impl Network {
    /// It has a loop for each solution, or for each and its reverse if that is one too.
    pub fn of(paths: &Paths) -> Self {
        let graph = &paths.graph;
        let ends = Vec::from_iter(paths.ends());
        let mut edges = Vec::from_iter(graph.edges().map(|(a, b)| Edge::new([a, b], 1)));
        if !paths.is_closed && !paths.is_simple && graph.vertices() == 1 {
            edges.extend([Edge::exit(0, false); 2]);
        } else if !paths.is_closed {
            edges.extend(ends.iter().map(|&end| Edge::exit(end, true)));
            let free = graph.all().zip(paths.free_ends()).filter(|end| end.1);
            edges.extend(free.map(|(vertex, _)| Edge::exit(vertex, false)));
        }
        Self {
            is_required: graph.all().map(|it| !paths.is_simple || ends.contains(&it)).collect(),
            edges,
            has_hub: !paths.is_closed,
            max_length: paths.bound(),
            is_odd: false,
        }
    }

    pub fn vertices(&self) -> usize {
        self.is_required.len()
    }

    /// Drops edges that no loop can take, and says for each of the others whether every loop must. A required vertex with
    /// two edges needs both, and two that are needed leave a vertex no other.
    pub(super) fn settle(&mut self) -> Vec<bool> {
        let (incidence, edges) = (self.incidence(), &self.edges);
        let is_given = |edge: &Edge| edge.is_forced && self.is_required[edge.ends[0] as usize];
        let mut is_needed = Vec::from_iter(edges.iter().map(is_given));
        let (mut is_kept, mut pending) =
            (vec![true; edges.len()], Vec::from_iter(0..self.vertices()));
        let mut degrees = Vec::from_iter(incidence.iter().map(Vec::len));
        let mut needs = Vec::from_iter(
            incidence.iter().map(|own| own.iter().filter(|&&it| is_needed[it]).count()),
        );
        let mut is_settled = vec![false; self.vertices()];
        while let Some(vertex) = pending.pop() {
            let is_full = needs[vertex] >= 2;
            if is_settled[vertex] || !is_full && (degrees[vertex] != 2 || !self.is_required[vertex])
            {
                continue;
            }
            is_settled[vertex] = true;
            for &edge in &incidence[vertex] {
                if !is_kept[edge] || is_needed[edge] || edges[edge].is_forced {
                    continue;
                }
                (is_kept[edge], is_needed[edge]) = (!is_full, !is_full);
                for end in
                    edges[edge].ends.into_iter().filter(|&end| end != HUB).map(|end| end as usize)
                {
                    (degrees[end], needs[end]) =
                        (degrees[end] - usize::from(is_full), needs[end] + usize::from(!is_full));
                    pending.push(end);
                }
            }
        }
        let kept = (0..edges.len()).filter(|&edge| is_kept[edge]);
        let needed;
        (self.edges, needed) = kept.map(|edge| (edges[edge], is_needed[edge])).unzip();
        needed
    }

    /// For each vertex, the numbers of its edges.
    pub(super) fn incidence(&self) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.vertices()];
        for (number, edge) in self.edges.iter().enumerate() {
            edge.ends
                .iter()
                .filter(|&&end| end != HUB)
                .for_each(|&end| lists[end as usize].push(number));
        }
        lists
    }

    /// For each vertex, its neighbours other than the hub, in rising order and each once.
    pub(super) fn neighbours(&self) -> Vec<Vec<Vertex>> {
        let mut lists = vec![Vec::new(); self.vertices()];
        for [a, b] in self.edges.iter().map(|edge| edge.ends).filter(|ends| ends[1] != HUB) {
            lists[a as usize].push(b);
            lists[b as usize].push(a);
        }
        for list in &mut lists {
            list.sort_unstable();
            list.dedup();
        }
        lists
    }
}
