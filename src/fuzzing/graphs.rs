//! The readers of graphs and of their paths.

use super::support::{accepted, assert_line, assert_showable, input, joined};
use crate::graph::reader::{Document, Format, names, solutions};
use crate::graph::{Graph, Paths, Vertex};
use crate::input::solutions::Fault;

fn written(graph: &Graph, path: &[Vertex]) -> String {
    joined(path.iter().map(|&vertex| names::written(&graph.label(vertex))), " ")
}

/// The paths that could be read.
fn readable(graph: &Graph, bytes: &[u8]) -> Vec<Vec<Vertex>> {
    let mut found = Vec::new();
    let read = solutions::read(input(bytes), graph, |line, path| {
        assert_line(line, bytes);
        match path {
            Ok(path) => found.push(path),
            Err(Fault::Wrong(message) | Fault::Unreadable(message)) => assert_showable(&message),
        }
        Ok(())
    });
    accepted(read, bytes);
    found
}

pub fn graphs(bytes: &[u8]) -> bool {
    let read = |format| accepted(Document::read(input(bytes), format), bytes);
    let documents =
        [None, Some(Format::Edges), Some(Format::Dimacs), Some(Format::Graph6)].map(read);
    for Document { graphs, notes } in documents.iter().flatten() {
        notes.iter().for_each(|note| assert_showable(note));
        // Whatever the names are, a path of them reads back.
        let graph = &graphs[0];
        for path in
            graph.edges().take(if graph.vertices() < 1000 { 20 } else { 0 }).map(<[_; 2]>::from)
        {
            assert_eq!(readable(graph, written(graph, &path).as_bytes()), [Vec::from(path)]);
        }
    }
    documents[0].is_some()
}

pub fn paths(bytes: &[u8]) -> bool {
    let names = ["a", "New York", "1", "=\"x\""].map(String::from).into();
    let paths =
        Paths::new(Graph::named(names, [(0, 1), (1, 2), (2, 3), (3, 0)]).unwrap()).simple(true);
    let found = readable(paths.graph(), bytes);
    for path in found.iter().filter(|path| !path.is_empty()) {
        paths.check(path).unwrap().inspect(|reason| assert_showable(reason));
        assert_eq!(readable(paths.graph(), written(paths.graph(), path).as_bytes()), [&path[..]]);
    }
    !found.is_empty()
}
