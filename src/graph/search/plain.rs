//! The search's plain twin: recursion over a list of vertices, sharing no table or rule with it.

use crate::Result;
use crate::engine::Context;
use crate::graph::{Graph, Vertex};

/// The number of paths from `from` that visit all of `free`, and then stand on one of `ends`.
pub(crate) fn count(
    graph: &Graph,
    from: Vertex,
    free: &[Vertex],
    ends: &[Vertex],
    context: &Context,
) -> Result<u128> {
    if free.is_empty() {
        return Ok(ends.contains(&from).into());
    }
    context.poll()?;
    // Every vertex but the last needs a way in and a way out.
    let lacks_ways = |&&vertex: &&Vertex| {
        let is_way = |other: &&Vertex| **other == from || free.binary_search(other).is_ok();
        graph.neighbours(vertex).iter().filter(is_way).nth(1).is_none()
    };
    if free.iter().filter(lacks_ways).nth(1).is_some() {
        return Ok(0);
    }
    onwards(graph, from, free).map(|(next, rest)| count(graph, next, &rest, ends, context)).sum()
}

/// The same for paths of one to `most` edges that visit any of `free`.
pub(super) fn count_simple(
    graph: &Graph,
    from: Vertex,
    free: &[Vertex],
    (ends, most): (&[Vertex], u32),
    context: &Context,
) -> Result<u128> {
    context.poll()?;
    let below = |(next, rest): (Vertex, Vec<Vertex>)| {
        let longer = count_simple(graph, next, &rest, (ends, most - 1), context)?;
        Ok(longer + u128::from(ends.contains(&next)))
    };
    onwards(graph, from, free).filter(|_| most > 0).map(below).sum()
}

/// Each free neighbour, with the other free vertices. They are in rising order.
fn onwards(
    graph: &Graph,
    from: Vertex,
    free: &[Vertex],
) -> impl Iterator<Item = (Vertex, Vec<Vertex>)> {
    let places = graph.neighbours(from).iter().filter_map(|next| free.binary_search(next).ok());
    places.map(|at| (free[at], [&free[..at], &free[at + 1..]].concat()))
}
