//! Brendan McKay's graph6: the number of vertices and the upper triangle of the matrix, six bits to a letter.

use crate::Result;
use crate::error::refuse;
use crate::graph::{Graph, Vertex};

const HEADER: &str = ">>graph6<<";

/// Whether a line is one word of its letters, or of those of its sister formats.
pub(super) fn is_word(text: &str) -> bool {
    let body = text.rsplit("<<").next().unwrap_or(text);
    body.trim_start_matches([':', '&']).bytes().all(|byte| (63..127).contains(&byte))
}

pub(super) fn read(text: &str) -> Result<Graph> {
    let text = text.strip_prefix(HEADER).unwrap_or(text);
    if text.starts_with([':', '&', '>']) {
        refuse!("this is sparse6 or digraph6; convert it to graph6, as nauty's `copyg -g` does");
    } else if let Some(letter) = text.chars().find(|letter| !('?'..='~').contains(letter)) {
        refuse!(
            "{letter:?} is no letter of graph6, which has those from ? to ~; is this the right file?"
        );
    }
    let sixes = Vec::from_iter(text.bytes().map(|byte| u64::from(byte - 63)));
    let (size, rest) = match sixes[..] {
        [63, 63, ..] => sixes[2..].split_at(6.min(sixes.len() - 2)),
        [63, ..] => sixes[1..].split_at(3.min(sixes.len() - 1)),
        _ => sixes.split_at(1.min(sixes.len())),
    };
    let vertices = size.iter().fold(0, |high, low| high << 6 | u128::from(*low));
    let letters = (vertices * vertices.saturating_sub(1) / 2).div_ceil(6);
    if letters != rest.len() as u128 {
        refuse!(
            "as graph6 the line has {vertices} vertices, so it needs {letters} more letters, not {}; an edge list has two \
             names a line",
            rest.len()
        );
    }
    let pairs = (0..vertices as Vertex).flat_map(|b| (0..b).map(move |a| (a, b)));
    let edges = pairs.enumerate().filter(|(bit, _)| rest[bit / 6] >> (5 - bit % 6) & 1 == 1);
    Graph::new(vertices as usize, edges.map(|(_, edge)| edge))
}
