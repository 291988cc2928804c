//! Graphs from text: an edge list, DIMACS or graph6.

mod cells;
mod dimacs;
mod edges;
mod graph6;
pub(crate) mod names;
pub(crate) mod solutions;

use super::Graph;
use crate::Result;
use crate::error::refuse;
use crate::input::table::text::is_comment;
use crate::input::{Input, Line};
use crate::methods::methods;
use crate::words::{counted, quoted};

/// How a graph is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Two names a line.
    Edges,
    /// A line of the sizes, and one for each edge.
    Dimacs,
    /// A graph a line.
    Graph6,
}

methods!(Format {
    Edges ["edges", "csv"] heeds [],
    Dimacs ["dimacs"] heeds [],
    Graph6 ["graph6", "g6"] heeds [],
});

/// What a file holds.
#[derive(Debug)]
pub struct Document {
    /// There is at least one, and only graph6 has more.
    pub graphs: Vec<Graph>,
    /// What its writer may not expect.
    pub notes: Vec<String>,
}

/// Reads an edge list, a DIMACS file, or one graph in graph6. An error names its line.
///
/// ```
/// let graph = everyway::graph::read("from,to\nOslo,Bergen\nBergen,Bodø\n".as_bytes())?;
/// assert_eq!((graph.vertices(), graph.vertex("Bodø")?), (3, 2));
/// # Ok::<(), everyway::Error>(())
/// ```
pub fn read(source: impl std::io::Read + Send + 'static) -> Result<Graph> {
    Document::read(Input::new("the input", source), None)?.only()
}

impl Document {
    /// Without a `format`, it takes the one that the first lines have.
    pub fn read(mut input: Input, format: Option<Format>) -> Result<Self> {
        let mut lines = input.whole()?;
        lines.retain(|line| !is_blank(line));
        if lines.is_empty() {
            refuse!("{} holds no graph; give two vertices a line, or --board", input.name());
        }
        let is_told = format.is_some();
        let format = format.unwrap_or(match &lines[..] {
            lines if dimacs::begins(lines) => Format::Dimacs,
            lines if lines.iter().all(|it| graph6::is_word(it.text.trim())) => Format::Graph6,
            _ => Format::Edges,
        });
        let mut notes = Vec::new();
        let (names, edges) = match format {
            Format::Graph6 => {
                let graph = |line: &Line| {
                    graph6::read(line.text.trim()).map_err(|it| input.placed(line.number, it))
                };
                return Ok(Self { graphs: lines.iter().map(graph).collect::<Result<_>>()?, notes });
            }
            Format::Dimacs => dimacs::read(&input, &lines)?,
            Format::Edges => edges::read(&input, &lines, is_told, &mut notes)?,
        };
        let loops = edges.iter().filter(|(a, b)| a == b).count();
        let graph = Graph::named(names, edges.iter().copied())
            .map_err(|it| input.placed(lines[0].number, it))?;
        let repeats = edges.len() - loops - graph.edges().count();
        if loops > 0 {
            notes.push(format!(
                "no path can use a loop, and the file has {}",
                counted(loops, "loop")
            ));
        }
        if repeats > 0 {
            let repeats = counted(repeats, "repeat");
            notes.push(format!(
                "an edge counts once in either direction, and the file has {repeats}"
            ));
        }
        let alone = graph.all().find(|&it| graph.neighbours(it).is_empty() && graph.vertices() > 1);
        notes
            .extend(alone.map(|it| format!("the vertex {} has no edge", quoted(&graph.label(it)))));
        Ok(Self { graphs: vec![graph], notes })
    }

    /// Its one graph.
    pub fn only(mut self) -> Result<Graph> {
        if self.graphs.len() > 1 {
            refuse!(
                "the file holds {} graphs, and only a plain count takes several; give one",
                self.graphs.len()
            );
        }
        Ok(self.graphs.remove(0))
    }
}

/// Whether a line is empty, a comment or a spreadsheet's filler. A name may begin with `$`, and graph6 as a fence does.
fn is_blank(line: &Line) -> bool {
    let text = line.text.trim();
    let is_data = text.starts_with('$') && !text.starts_with("$ ")
        || text.starts_with('`') && text.len() > 20;
    text.trim_matches([',', ';', '\t', ' ']).is_empty()
        || is_comment(&line.text, |_| false) && !is_data
}
