//! Looks for a path or a cycle through every vertex by Pósa's rotations (1976). On sparse graphs they often succeed where a
//! search is lost, but they never show that there is none.
//!
//! If the path's last vertex has no free neighbour, it takes an edge to one on the path, and the part behind that one is
//! reversed. So the path has a new last vertex.

use super::{Paths, Vertex};
use crate::Result;
use crate::engine::{Context, Random};

/// A solution, if one is found from a random beginning within about so many steps. The paths are not simple ones.
pub(super) fn attempt(
    paths: &Paths,
    steps: u64,
    random: &mut Random,
    context: &Context,
) -> Result<Option<Vec<Vertex>>> {
    let graph = paths.graph();
    let mut draw = |among: usize| random.below(among as u64) as usize;
    // A vertex with one edge can only be an end.
    let is_leaf = |vertex: &Vertex| graph.neighbours(*vertex).len() < 2;
    let first = paths.ends().chain(graph.all().filter(is_leaf)).next();
    let first =
        first.unwrap_or_else(|| if paths.is_closed { 0 } else { draw(graph.vertices()) as Vertex });
    // This one waits until it can be the last.
    let last = paths.ends().chain(graph.all().filter(is_leaf)).find(|&vertex| vertex != first);
    let goal = if paths.is_closed { Some(first) } else { last };
    let (mut path, mut places) = (vec![first], vec![None; graph.vertices()]);
    places[first as usize] = Some(0);
    let mut left = steps;
    while left > 0 {
        let end = path[path.len() - 1];
        if path.len() + usize::from(last.is_some()) == graph.vertices()
            && goal.is_none_or(|it| graph.has_edge(end, it))
        {
            path.extend(last);
            if paths.end == Some(first) || paths.is_closed && path.get(1) > path.last() {
                path[usize::from(paths.is_closed)..].reverse();
            }
            return Ok(paths.check(&path)?.is_none().then_some(path));
        }
        let near = graph.neighbours(end);
        if near.is_empty() {
            break;
        }
        let offset = draw(near.len());
        let is_free =
            |vertex: &&Vertex| places[**vertex as usize].is_none() && Some(**vertex) != last;
        let exits =
            |vertex: &&Vertex| graph.neighbours(**vertex).iter().filter(is_free).take(8).count();
        let changed = match near[offset..]
            .iter()
            .chain(&near[..offset])
            .filter(is_free)
            .take(8)
            .min_by_key(exits)
        {
            Some(&next) => {
                path.push(next);
                path.len() - 1
            }
            None => places[near[offset] as usize].map_or(path.len(), |place: usize| place + 1),
        };
        path[changed..].reverse();
        (changed..path.len()).for_each(|place| places[path[place] as usize] = Some(place));
        left = left.saturating_sub(16 + (path.len() - changed) as u64);
        context.poll()?;
    }
    Ok(None)
}
