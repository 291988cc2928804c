//! Whether a list of vertices is a solution.

use std::collections::HashSet;

use super::{Paths, Vertex};
use crate::Result;
use crate::error::refuse;
use crate::words::quoted;

impl Paths {
    /// The first reason why these vertices are no solution, or `None` if they are one. A cycle may have its first vertex
    /// again at its end, and an undirected path may run either way.
    pub fn check(&self, path: &[Vertex]) -> Result<Option<String>> {
        self.require()?;
        let graph = &self.graph;
        if let Some(vertex) = path.iter().find(|&&vertex| vertex as usize >= graph.vertices()) {
            refuse!(
                "the graph has no vertex {vertex}; its vertices are 0 to {}",
                graph.vertices() - 1
            );
        }
        let name = |vertex: Vertex| {
            graph.board().map_or_else(|| quoted(&graph.label(vertex)), |_| graph.label(vertex))
        };
        let path = match path {
            [first, .., last] if self.is_closed && first == last => &path[..path.len() - 1],
            _ => path,
        };
        let (Some(&first), Some(&last)) = (path.first(), path.last()) else {
            return Ok(Some("it has no vertex".into()));
        };
        let mut seen = HashSet::from([first]);
        for (step, pair) in (1..).zip(path.windows(2)) {
            if !graph.has_edge(pair[0], pair[1]) {
                return Ok(Some(format!(
                    "step {step}, from {} to {}, is no edge",
                    name(pair[0]),
                    name(pair[1])
                )));
            } else if !seen.insert(pair[1]) {
                return Ok(Some(format!("step {step} returns to {}", name(pair[1]))));
            }
        }
        let is_reversed =
            self.is_undirected && (self.start == Some(last) || self.end == Some(first));
        let [first, last] = if is_reversed { [last, first] } else { [first, last] };
        let length = path.len() - usize::from(!self.is_closed);
        let missed = graph
            .all()
            .find(|it| (!self.is_simple || self.start == Some(*it)) && !seen.contains(it));
        Ok(match (self.start, self.end, missed, self.max_length) {
            (Some(start), ..) if !self.is_closed && start != first => {
                Some(format!("it starts at {}, not at {}", name(first), name(start)))
            }
            (.., Some(missed), _) => Some(format!("it never visits {}", name(missed))),
            (_, Some(end), ..) if end != last => {
                Some(format!("it ends at {}, not at {}", name(last), name(end)))
            }
            _ if self.is_closed && length < 3 => Some("a cycle has at least three vertices".into()),
            _ if self.is_closed && !graph.has_edge(last, first) => Some(format!(
                "it is not closed: from {} back to {} is no edge",
                name(last),
                name(first)
            )),
            _ if self.is_simple && length == 0 => Some("it has no edge".into()),
            (.., Some(most)) if length > most as usize => {
                Some(format!("it has {length} edges, and may have {most}"))
            }
            _ => None,
        })
    }
}
