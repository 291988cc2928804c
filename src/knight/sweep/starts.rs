//! The squares for which a table of starts has counters.
//!
//! Squares that a symmetry exchanges are of one *kind*, and have as many tours. One of each kind is
//! *marked*, with its mirror image if meetings stand for theirs.

use std::collections::HashMap;

use super::strip::Strip;
use crate::graph::Paths;
use crate::graph::sweep::{HUB, Network, Table};

/// Marks the network's edges to the hub. The first so many rows are the near half's.
pub(super) fn table(
    network: &mut Network,
    paths: &Paths,
    strip: &Strip,
    mirrors: bool,
    near_rows: u32,
) -> Table {
    let (board, squares) =
        paths.graph.board().zip(paths.graph.squares()).expect("it is a board's graph");
    let codes = Vec::from_iter((0..8).filter(|&code| strip.keeps(code)));
    let free = network.edges.iter_mut().filter(|edge| edge.ends[1] == HUB && !edge.is_forced);
    let mut exits =
        Vec::from_iter(free.map(|edge| (strip.place(squares[edge.ends[0] as usize]), edge)));
    exits.sort_by_key(|exit| exit.0);
    exits.dedup_by_key(|exit| exit.0);
    let mut table =
        Table { kinds: 0, near: 0, entries: vec![None; (board.rows * board.columns) as usize] };
    // For each square, its kind, the marks of that, and whether it is one.
    let mut kinds = HashMap::new();
    for (square, edge) in exits {
        if !kinds.contains_key(&square) {
            let twin = strip.image(mirrors.into(), square);
            for image in codes.iter().map(|&code| strip.image(code, square)) {
                kinds.insert(
                    image,
                    (table.kinds, 1 + u32::from(twin != square), image == square || image == twin),
                );
            }
            table.kinds += 1;
            table.near += u32::from(square.0 < near_rows);
        }
        let ((kind, marks, is_marked), (row, column)) =
            (kinds[&square], squares[edge.ends[0] as usize]);
        edge.kind = is_marked.then_some(kind);
        table.entries[(row * board.columns + column) as usize] = Some((kind, marks));
    }
    table
}
