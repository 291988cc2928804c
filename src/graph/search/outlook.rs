//! A slow, strong test that a path cannot be finished, for the upper levels of a listing.
//!
//! The rules of the search look one move ahead. On a large graph they can spend years below an
//! early mistake, before the first solution is printed.
//!
//! The rest of a path through every vertex picks two edges at every free vertex and one at the path's end, if we let the
//! last vertex have an edge to an extra *hub*. If edges join opposite colours, such a choice is a bipartite
//! matching, found by augmenting paths. Any other choice differs from it by alternating cycles, so
//! an edge that is neither chosen nor on such a cycle is useless (Régin's filtering, 1994). The
//! remaining edges must still connect the path to every free vertex.
//!
//! On any graph, the rest of the path and the hub make a cycle, so no one vertex may cut them apart.

use super::bits::Bits;
use super::tree::{PathTree, Position};

/// Whether no solution continues `position`, which has free vertices and comes from a pruning tree.
/// `false` proves nothing.
pub(super) fn is_hopeless<B: Bits>(tree: &PathTree<B>, position: Position<B>) -> bool {
    match tree.colour {
        _ if tree.paths.is_simple => false,
        _ if !position.ends.any() => true,
        Some(colour) if B::SIZE <= 512 => lacks_matching(tree, colour, position),
        _ => has_cut(tree, position),
    }
}

/// Tarjan's test, by a depth-first search from the hub.
fn has_cut<B: Bits>(tree: &PathTree<B>, Position { vertex, free, ends }: Position<B>) -> bool {
    let graph = &tree.paths.graph;
    // For each vertex that has been met: when, and the earliest that its subtree has an edge to. The hub's time is 0.
    let (mut times, mut lows) = (vec![0; graph.vertices()], vec![0; graph.vertices()]);
    let (mut stack, mut clock) =
        (vec![(usize::from(vertex), graph.neighbours(vertex.into()).iter())], 1);
    (times[usize::from(vertex)], lows[usize::from(vertex)]) = (1, 1);
    while let Some((at, others)) = stack.last_mut() {
        let at = *at;
        match others.next().map(|&other| other as usize) {
            Some(other) if times[other] > 0 => lows[at] = lows[at].min(times[other]),
            Some(other) if free.has(other) => {
                clock += 1;
                (times[other], lows[other]) = (clock, if ends.has(other) { 0 } else { clock });
                stack.push((other, graph.neighbours(other as u32).iter()));
            }
            Some(_) => {}
            None => {
                stack.pop();
                let Some(&(parent, _)) = stack.last() else { break };
                // The path's end has one edge left, so its first subtree must be all.
                if lows[at] >= times[parent] || stack.len() == 1 {
                    return lows[at] >= times[parent] || clock <= free.len();
                }
                lows[parent] = lows[parent].min(lows[at]);
            }
        }
    }
    true
}

fn lacks_matching<B: Bits>(
    tree: &PathTree<B>,
    colour: B,
    Position { vertex, free, ends }: Position<B>,
) -> bool {
    let vertex = usize::from(vertex);
    let live = free | B::only(vertex);
    if !(!live).any() {
        return false;
    }
    // The hub borrows a bit that is not in use, and stands on the side opposite to the ends.
    let hub = (!live).first();
    let side = live & if (ends & colour).any() { colour } else { !colour };
    let size = tree.neighbours.len() + 1;
    let (mut moves, mut wanted) = (vec![B::EMPTY; size], vec![2; size]);
    for at in live.members() {
        moves[at] = tree.neighbours[at] & live | B::of(ends.has(at).then_some(hub));
    }
    moves[hub] = ends;
    (wanted[hub], wanted[vertex]) = (1, 1);

    // A chosen edge points towards `side`, and any other away from it.
    let mut arcs = vec![B::EMPTY; size];
    side.members().for_each(|at| arcs[at] = moves[at]);
    for at in side.members() {
        for _ in 0..wanted[at] {
            if !augment(at, side, &mut arcs, &mut wanted, &mut B::only(at)) {
                return true;
            }
        }
    }

    let reversed = Vec::from_iter((0..size).map(|at| moves[at] & !arcs[at]));
    let (mut useful, mut unplaced) = (vec![B::EMPTY; size], live | B::only(hub));
    while unplaced.any() {
        let root = unplaced.first();
        let on_cycles = reach(root, &reversed, reach(root, &arcs, unplaced));
        for at in on_cycles.members() {
            let chosen = if side.has(at) { reversed[at] } else { arcs[at] };
            useful[at] = chosen | moves[at] & on_cycles;
        }
        unplaced = unplaced ^ on_cycles;
    }
    reach(vertex, &useful, live) != live
}

/// Reverses a path of arcs from `at` to a vertex off `side` that still wants an edge, if one exists.
fn augment<B: Bits>(at: usize, side: B, arcs: &mut [B], wanted: &mut [u8], seen: &mut B) -> bool {
    if !side.has(at) && wanted[at] > 0 {
        wanted[at] -= 1;
        return true;
    }
    let fresh = arcs[at] & !*seen;
    *seen = *seen | fresh;
    let onward = fresh.members().find(|&next| augment(next, side, arcs, wanted, seen));
    if let Some(next) = onward {
        arcs[at] = arcs[at] ^ B::only(next);
        arcs[next] = arcs[next] ^ B::only(at);
    }
    onward.is_some()
}

/// The vertices that arcs lead to from `root`, without leaving `within`.
fn reach<B: Bits>(root: usize, arcs: &[B], within: B) -> B {
    let (mut reached, mut fresh) = (B::EMPTY, B::only(root));
    while fresh.any() {
        reached = reached | fresh;
        fresh = fresh.members().fold(B::EMPTY, |set, at| set | arcs[at]) & within & !reached;
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Symmetry;
    use crate::engine::{Expansion, Tree};
    use crate::graph::{Board, Graph, Paths};

    /// Whether a solution lies below `node`. It counts the dead nodes, and those that the test caught.
    fn check(
        tree: &PathTree<u64>,
        node: &<PathTree<u64> as Tree>::Node,
        dead: &mut (u32, u32),
    ) -> bool {
        let mut children = Vec::new();
        if tree.expand(node, &mut children) == Expansion::Leaf {
            return true;
        }
        let alive = children.iter().filter(|child| check(tree, child, dead)).count() > 0;
        let caught = node.is_some_and(|path| is_hopeless(tree, path.position));
        assert!(!(alive && caught), "{node:?}");
        *dead = (dead.0 + u32::from(!alive), dead.1 + u32::from(caught));
        alive
    }

    #[test]
    fn no_path_that_can_be_finished_is_hopeless_and_most_others_are() {
        for (rows, columns, piece, is_closed) in [
            (5, 5, "knight", false),
            (4, 6, "knight", false),
            (9, 3, "knight", false),
            (5, 6, "knight", true),
            (3, 5, "king", false),
            (4, 4, "king", true),
        ] {
            let board = Board::new(rows, columns, piece.parse().unwrap());
            let paths = Paths::new(Graph::of_board(&board).unwrap()).closed(is_closed);
            let (tree, mut dead) = (PathTree::new(&paths, Symmetry::Full, true).unwrap(), (0, 0));
            assert!(check(&tree, &tree.root(), &mut dead));
            assert!(2 * dead.1 > dead.0, "{board:?}: {dead:?}");
        }
    }
}
