//! A slow, strong test that a path cannot be finished, for the upper levels of a listing.
//!
//! The rules of the search look one move ahead. On a large board they can spend years below an
//! early mistake, before the first tour is printed.
//!
//! The rest of a tour picks two moves at every free square and one at the knight's, if we let the
//! last square move to an extra *hub*. Moves join opposite colours, so such a choice is a bipartite
//! matching, found by augmenting paths. Any other choice differs from it by alternating cycles, so
//! a move that is neither chosen nor on such a cycle is useless (Régin's filtering, 1994). The
//! remaining moves must still connect the knight to every free square.

use super::bits::Bits;
use super::tree::{MAX_SQUARES, Paths, Position};

/// For each square, the squares to which its arcs lead.
type Arcs = [u128; MAX_SQUARES];

/// Whether no tour continues `position`, which has free squares and comes from a pruning tree.
/// `false` proves nothing.
pub(super) fn is_hopeless(tree: &Paths, Position { square, free, ends }: Position) -> bool {
    let squares = free | 1 << square;
    if squares == u128::MAX || !ends.any() {
        return !ends.any();
    }
    // The hub borrows a bit that is not in use, and stands on the side opposite to the ends.
    let hub = (!squares).first();
    let side = squares & tree.colours[usize::from(ends & tree.colours[1] != 0)];
    let (mut moves, mut wanted) = ([0; MAX_SQUARES], [2; MAX_SQUARES]);
    for at in squares.squares() {
        moves[usize::from(at)] =
            tree.neighbours[usize::from(at)] & squares | (ends >> at & 1) << hub;
    }
    moves[usize::from(hub)] = ends;
    (wanted[usize::from(hub)], wanted[usize::from(square)]) = (1, 1);

    // A chosen move points towards `side`, and any other away from it.
    let mut arcs = [0; MAX_SQUARES];
    side.squares().for_each(|at| arcs[usize::from(at)] = moves[usize::from(at)]);
    for at in side.squares() {
        for _ in 0..wanted[usize::from(at)] {
            if !augment(at, side, &mut arcs, &mut wanted, &mut (1 << at)) {
                return true;
            }
        }
    }

    let reversed: Arcs = std::array::from_fn(|at| moves[at] & !arcs[at]);
    let (mut useful, mut unplaced) = ([0; MAX_SQUARES], squares | 1 << hub);
    while unplaced.any() {
        let root = unplaced.first();
        let on_cycles = reach(root, &reversed, reach(root, &arcs, unplaced));
        for at in on_cycles.squares().map(usize::from) {
            let chosen = if side >> at & 1 == 1 { reversed[at] } else { arcs[at] };
            useful[at] = chosen | moves[at] & on_cycles;
        }
        unplaced ^= on_cycles;
    }
    reach(square, &useful, squares) != squares
}

/// Reverses a path of arcs from `at` to a square off `side` that still wants a move, if one exists.
fn augment(at: u8, side: u128, arcs: &mut Arcs, wanted: &mut [u8], seen: &mut u128) -> bool {
    if side >> at & 1 == 0 && wanted[usize::from(at)] > 0 {
        wanted[usize::from(at)] -= 1;
        return true;
    }
    let fresh = arcs[usize::from(at)] & !*seen;
    *seen |= fresh;
    let onward = fresh.squares().find(|&next| augment(next, side, arcs, wanted, seen));
    if let Some(next) = onward {
        arcs[usize::from(at)] ^= 1 << next;
        arcs[usize::from(next)] ^= 1 << at;
    }
    onward.is_some()
}

/// The squares that arcs lead to from `root`, without leaving `within`.
fn reach(root: u8, arcs: &Arcs, within: u128) -> u128 {
    let (mut reached, mut fresh) = (0, 1_u128 << root);
    while fresh.any() {
        reached |= fresh;
        fresh = fresh.squares().fold(0, |set, at| set | arcs[usize::from(at)]) & within & !reached;
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::super::tests::board;
    use super::*;
    use crate::Symmetry;
    use crate::engine::{Expansion, Tree};
    use crate::knight::Tours;

    /// Whether a tour lies below `node`. It counts the dead nodes, and those that the test caught.
    fn check(tree: &Paths, node: &<Paths as Tree>::Node, dead: &mut (u32, u32)) -> bool {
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
        for (board, tours) in [
            (board(5, 5), Tours::Open),
            (board(4, 6), Tours::Open),
            (board(9, 3), Tours::Open),
            (board(5, 6), Tours::Closed),
        ] {
            let (tree, mut dead) =
                (Paths::new(board, tours, Symmetry::Full, true).unwrap(), (0, 0));
            assert!(check(&tree, &tree.root(), &mut dead));
            assert!(2 * dead.1 > dead.0, "{board}: {dead:?}");
        }
    }
}
