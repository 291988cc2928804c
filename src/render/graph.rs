//! Paths of a graph as text.

use super::format::{Format, is_formula};
use super::layout::{Body, Layout};
use super::{knight, svg};
use crate::Result;
use crate::error::refuse;
use crate::graph::reader::names;
use crate::graph::{Paths, Square, Vertex};
use crate::knight::{Board, Region};

/// How these are printed. Fails if they cannot be drawn so.
pub fn layout(format: Format, paths: &Paths) -> Result<Layout<Vertex>> {
    let graph = paths.graph();
    let has_lists = format.encoder().map(|encoder| encoder.has_lists());
    let word = |vertex: Vertex| match (graph.label(vertex), has_lists) {
        (name, Some(true)) if graph.board().is_some() => format!("[{name}]"),
        (name, Some(true)) => serde_json::Value::from(name).to_string(),
        (name, Some(false)) => names::written(&name).replace('"', "\"\""),
        (name, None) => names::written(&name),
    };
    let words = Vec::from_iter(graph.all().map(word));
    let joint = if has_lists == Some(true) { b',' } else { b' ' };
    let line = move |path: &[Vertex], text: &mut Vec<u8>| {
        text.extend(
            (has_lists == Some(false) && is_formula(&words[path[0] as usize])).then_some(b'\''),
        );
        for &vertex in path {
            text.extend_from_slice(words[vertex as usize].as_bytes());
            text.push(joint);
        }
        text.pop();
    };
    let plain = Layout::new(format, graph.parameters(), "path", Box::new(line));
    Ok(match format {
        Format::Board => Layout { body: drawn(paths, knight::board)?, ..plain.drawn() },
        Format::Svg => {
            let (is_closed, board) = (paths.is_closed, graph.board());
            board.map_or(Ok(()), |board| {
                svg::require_drawable(board.rows.into(), board.columns.into())
            })?;
            let draw = move |region: &Region, path: &[Square], text: &mut Vec<u8>| {
                svg::tour("A path on", region, path, is_closed, text);
            };
            Layout { body: drawn(paths, draw)?, ..plain }
        }
        _ => plain,
    })
}

/// Draws the squares of a path on its board.
fn drawn(
    paths: &Paths,
    draw: impl Fn(&Region, &[Square], &mut Vec<u8>) + Sync + 'static,
) -> Result<Body<Vertex>> {
    let Some((board, squares)) = paths.graph.board().zip(paths.graph.squares().map(Vec::from))
    else {
        refuse!("only the paths of a board can be drawn; use --format text, json or csv");
    };
    let whole = Region::from(Board::new(board.rows, board.columns)?);
    let region = board.holes.iter().copied().try_fold(whole, Region::block)?;
    Ok(Box::new(move |path, text| {
        draw(&region, &Vec::from_iter(path.iter().map(|&vertex| squares[vertex as usize])), text);
    }))
}
