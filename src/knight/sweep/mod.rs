//! The knight's board as a course for the graph's sweep.
//!
//! Squares are retired in rows across the short side, and two middle rows are the cut. A digit of one half's middle row
//! thins the other half, so the rows take turns if the halves are equally long, and otherwise the far row comes first. The
//! digits, the symmetries and the owners of the moves between those rows belong to the plan.

mod cost;
mod starts;
mod strip;

use super::Square;
use crate::graph::sweep::{Course, HUB, Network, Sweep};
use crate::graph::{Paths, Vertex};
use crate::{Isa, Symmetry};
pub(crate) use strip::{MAX_LENGTH, MAX_WIDTH, Strip};

/// The shortest strip that has two halves.
const MIN_LENGTH: u32 = 4;

/// The sweep of the directed tours, which lie on `strip`.
pub(super) fn sweep(
    paths: &Paths,
    strip: &Strip,
    is_table: bool,
    symmetry: Symmetry,
    isa: Isa,
) -> Sweep {
    let (width, row) = (strip.width, (strip.length - 1) / 2);
    let squares = paths.graph.squares().expect("it is a board's graph");
    let places = Vec::from_iter(squares.iter().map(|&square| strip.place(square)));
    let is_even = strip.length.is_multiple_of(2);
    let is_alike = is_even && symmetry == Symmetry::Full && strip.keeps(2);
    // Halves that are alike and of odd width each take one of two moves that are each other's mirror image.
    let mirrors = symmetry != Symmetry::None && strip.keeps(1) && !(is_alike && width % 2 == 1);
    let is_short = strip.length < MIN_LENGTH;

    let mut network = Network::of(paths);
    let near_rows = if is_short { 0 } else { row + 1 };
    let table = is_table.then(|| starts::table(&mut network, paths, strip, mirrors, near_rows));
    let in_rows = |code: u8, rows: u32| {
        let mut list = Vec::from_iter(
            paths.graph.all().filter(|&it| strip.image(code, places[it as usize]).0 < rows),
        );
        list.sort_unstable_by_key(|&it| strip.image(code, places[it as usize]));
        list
    };
    let order = in_rows(0, strip.length);
    let course = if is_short {
        Course::along(&network, order, 0)
    } else {
        let digits = Vec::from_iter((0..2 * width).map(|digit| match is_even {
            true => (row + 1 - digit % 2, digit / 2),
            false => (row + 1 - digit / width, digit % width),
        }));
        let images = |image: &dyn Fn(Square) -> Square| {
            digits.iter().map(|&at| digits.iter().position(|&to| to == image(at))).collect()
        };
        // A move between the middle rows is the far half's if that is the shorter, or else that of the half whose
        // square is nearer the edge.
        let depth = |column: u32| column.min(width - 1 - column);
        let is_near = |ends: [Vertex; 2]| {
            let [one, other] =
                ends.map(|end| places.get(end as usize).copied().unwrap_or((u32::MAX, 0)));
            let (near, far) = (one.min(other), one.max(other));
            let is_owned = depth(near.1) < depth(far.1)
                || depth(near.1) == depth(far.1) && is_alike && near.1 < far.1;
            near.0 < row
                || near.0 == row && (ends[1] == HUB || far.0 == row + 1 && is_even && is_owned)
        };
        let half = |code: u8, route: u8, rows: u32| {
            let mut retired = in_rows(code + route, rows);
            // The squares at the sides have the fewest moves, so the layers grow later if both come first.
            retired.sort_by_key(|&it| {
                let (row, column) = strip.image(code + route, places[it as usize]);
                (row + 1 == rows, row + 1 == rows && column % (width - 1).max(1) != 0)
            });
            [&retired[..], &in_rows(code, rows + 2)[retired.len()..]].concat()
        };
        Course {
            // The second route retires each row from its other side.
            routes: [0, 1]
                .map(|route| [half(0, route, row), half(2, route, strip.length - row - 2)]),
            cut: digits
                .iter()
                .map(|at| places.iter().position(|it| it == at).map(|it| it as Vertex))
                .collect(),
            is_near: network.edges.iter().map(|edge| is_near(edge.ends)).collect(),
            piece_digits: match width {
                ..=3 => width,
                4..=6 => 3,
                7 | 8 => 4,
                _ => 8,
            },
            mirror: mirrors.then(|| images(&|at| strip.image(1, at))).flatten(),
            flip: (is_alike && !is_table).then(|| images(&|at| strip.image(2, at))).flatten(),
            shares: symmetry == Symmetry::Full,
            order,
        }
    };
    let name = format!("knight-slices{}-{symmetry}", if is_table { "-each-start" } else { "" });
    let cost = cost::of(strip, paths, table.as_ref().map_or(0, |table| table.kinds));
    // A reflection in a diagonal that has the given ends takes each first move to another.
    let keeps_ends = |code: &u8| {
        strip.keeps(*code) && strip.ends.iter().all(|&end| strip.image(*code, end) == end)
    };
    let is_free = symmetry == Symmetry::Full && !is_table && !mirrors && !is_alike;
    let diagonal = [4, 7].into_iter().find(keeps_ends).filter(|_| is_free).zip(paths.ends().next());
    let is_mirrored = |&edge: &usize| {
        let [a, b] = network.edges[edge].ends;
        diagonal.is_some_and(|(code, end)| {
            let other = places.get((a ^ b ^ end) as usize).filter(|_| a == end || b == end);
            other.is_some_and(|&other| other < strip.image(code, other))
        })
    };
    let mirrored = (0..network.edges.len()).filter(is_mirrored).collect();
    let mut sweep = Sweep::new(name, network, course, cost, isa);
    sweep.mirrored = mirrored;
    // The tally of a table has each loop once, unless the strip is short.
    sweep.directions += u32::from(paths.has_reverses() && (is_short || !is_table));
    sweep.table = table;
    sweep
}
