//! Paths and cycles of any graph.

use std::ops::ControlFlow;

use everyway::binding::{GraphDocument, solutions};
use everyway::graph::{Count, Graph, List, Paths, Piece, Vertex};
use everyway::{Error, Result};
use pyo3::prelude::*;

use crate::call::{Call, Errand};
use crate::data::{Bytes, Source};
use crate::job::Job;
use crate::knight::{self, Size, settings};
use crate::options::{Options, failure};
use crate::solutions::{Drawer, Draws, Solutions, encode, forward};

#[derive(FromPyObject)]
pub enum Given<'py> {
    /// The names, each on a line; the ends of the edges; and the numbers of the start and the end.
    Edges(Bytes, Bytes, Option<Vertex>, Option<Vertex>),
    #[pyo3(transparent)]
    Board(Size<'py>),
}

enum Ground {
    Edges(Bytes, Bytes, [Option<Vertex>; 2]),
    Board(knight::Asked, Piece, [bool; 2]),
}

/// A question that is yet to be read.
struct Asked {
    ground: Ground,
    /// `closed`, `simple`, `undirected` and `unique`.
    switches: [bool; 4],
    max_length: Option<u32>,
}

impl Asked {
    fn new(given: Given, options: &mut Options) -> PyResult<Self> {
        let is_closed = options.has("closed")?;
        let ground = match given {
            Given::Edges(names, ends, start, end) => {
                options.get::<bool>("closed")?;
                Ground::Edges(names, ends, [start, end])
            }
            Given::Board(size) => {
                options.require_apart(["toroidal", "wrap"])?;
                let piece =
                    options.or_default::<Vec<Piece>>("piece")?.into_iter().reduce(Piece::and);
                let piece = piece.ok_or_else(|| {
                    failure("bad_input", "a board needs a piece; give one, such as piece=\"king\"")
                })?;
                let is_torus: bool = options.or_default("toroidal")?;
                let wraps = match options.get::<String>("wrap")?.as_deref() {
                    None => [is_torus; 2],
                    Some(sides @ ("rows" | "columns" | "both")) => {
                        [sides != "columns", sides != "rows"]
                    }
                    Some(_) => {
                        return Err(failure(
                            "bad_input",
                            "wrap must be \"rows\", \"columns\" or \"both\"",
                        ));
                    }
                };
                Ground::Board(knight::Asked::new(&size, options)?, piece, wraps)
            }
        };
        let [simple, undirected, unique] =
            ["simple", "undirected", "unique"].map(|it| options.or_default(it));
        Ok(Self {
            ground,
            switches: [is_closed, simple?, undirected?, unique?],
            max_length: options.get("max_length")?,
        })
    }

    fn paths(&self) -> Result<Paths> {
        let paths = match &self.ground {
            Ground::Board(asked, piece, wraps) => {
                asked.question()?.paths_of(piece.clone(), *wraps)?
            }
            Ground::Edges(names, ends, [start, end]) => {
                let names =
                    String::from_utf8_lossy(names.as_ref()).lines().map(Into::into).collect();
                let mut ends = ends.numbers();
                let graph =
                    Graph::named(names, std::iter::from_fn(|| ends.next().zip(ends.next())))?;
                end.iter()
                    .copied()
                    .fold(start.iter().copied().fold(Paths::new(graph), Paths::start), Paths::end)
            }
        };
        let [closed, simple, undirected, unique] = self.switches;
        let paths = paths.closed(closed).simple(simple).undirected(undirected).unique(unique);
        Ok(self.max_length.into_iter().fold(paths, Paths::max_length))
    }

    fn drawn(&self, drawer: &Drawer) -> Result<Paths> {
        let paths = self.paths()?;
        let own = paths.clone();
        drawer.set(move |path| solutions::draw_path(&own, &vertices(&own, path)?));
        Ok(paths)
    }
}

/// Appends a path: the rows and columns of its squares, or else the numbers of its vertices.
fn encode_path(paths: &Paths, path: &[Vertex], bytes: &mut Vec<u8>) {
    match paths.graph().squares() {
        Some(squares) => {
            encode(path.iter().flat_map(|&it| <[_; 2]>::from(squares[it as usize])), bytes)
        }
        None => encode(path.iter().copied(), bytes),
    }
}

/// The inverse of that.
fn vertices(paths: &Paths, path: &Bytes) -> Result<Vec<Vertex>> {
    let graph = paths.graph();
    match graph.squares() {
        Some(_) => knight::squares(path)
            .iter()
            .map(|(row, column)| graph.vertex(&format!("{row},{column}")))
            .collect(),
        None => Ok(path.numbers().collect()),
    }
}

/// The names of a text's vertices, each on a line, and the ends of its edges.
#[pyfunction]
pub fn graph_read(
    py: Python<'_>,
    source: Source,
    mut options: Options,
) -> PyResult<(Bytes, Bytes)> {
    let format = options.get("input")?;
    Call::new(options, "")?.run(py, move |errand| {
        let document = GraphDocument::read(source.open()?, format)?;
        document.notes.iter().for_each(|words| (errand.note)("warning", words));
        let graph = document.only()?;
        let names = String::from_iter((0..).map_while(|vertex| Some(graph.name(vertex)? + "\n")));
        Ok((names.into(), Bytes::of_numbers(graph.edges().flat_map(<[_; 2]>::from))))
    })
}

#[pyfunction]
pub fn graph_job(given: Given, mut options: Options) -> PyResult<Job> {
    let (asked, (settings, isa)) = (Asked::new(given, &mut options)?, settings(&mut options)?);
    Ok(Job::new("graph".into(), isa, move |errand, purpose, saved| {
        Count::new(asked.paths()?)
            .by(settings.clone())
            .resuming(saved)
            .job_for(purpose, errand.runner)
    }))
}

#[pyfunction]
pub fn graph_solutions(
    given: Given,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let asked = Asked::new(given, &mut options)?;
    let (limit, split_depth) = (options.get("limit")?, options.get("split_depth")?);
    let read = move |errand: &Errand, drawer: &Drawer| {
        let paths = asked.drawn(drawer)?;
        let list = split_depth.into_iter().fold(List::new(paths.clone()), List::split_depth);
        // An empty listing refuses what the whole one would.
        list.clone().limit(0).for_each(errand.runner, |_| ControlFlow::Break(()))?;
        Ok((limit.into_iter().fold(list, List::limit), paths))
    };
    Solutions::start(Call::new(options, "graph")?, decoder, read, |(list, paths), errand, send| {
        list.stream(
            errand.runner,
            &|path, bytes| encode_path(&paths, path, bytes),
            &mut forward(send),
        )
    })
}

#[pyfunction]
pub fn graph_sample(
    given: Given,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let (asked, (settings, _)) = (Asked::new(given, &mut options)?, settings(&mut options)?);
    let draws = Draws::new(&mut options)?;
    let read = move |_: &Errand, drawer: &Drawer| asked.drawn(drawer);
    Solutions::start(Call::new(options, "graph")?, decoder, read, move |paths, errand, send| {
        let count = Count::new(paths.clone()).by(settings);
        let encode = |path: &Vec<Vertex>, bytes: &mut _| encode_path(&paths, path, bytes);
        draws.send(errand, |runner| count.sampler(runner), &encode, send)
    })
}

#[pyfunction]
pub fn graph_solve(
    py: Python<'_>,
    given: Given,
    mut options: Options,
) -> PyResult<Option<(Bytes, Drawer)>> {
    let asked = Asked::new(given, &mut options)?;
    Call::new(options, "graph")?.run(py, move |errand| {
        let (drawer, mut bytes) = (Drawer::default(), Vec::new());
        let paths = asked.drawn(&drawer)?;
        let found = paths.find(errand.runner)?.map(|path| encode_path(&paths, &path, &mut bytes));
        let found = found.inspect_err(|why| (errand.note)("log", &format!("there is none: {why}")));
        Ok(found.ok().map(|()| (bytes.into(), drawer)))
    })
}

/// What is wrong with a path, which is encoded as a solution is if `is_encoded`, or else is text.
#[pyfunction]
pub fn graph_check(
    py: Python<'_>,
    given: Given,
    path: Source,
    is_encoded: bool,
    mut options: Options,
) -> PyResult<Option<String>> {
    let asked = Asked::new(given, &mut options)?;
    Call::new(options, "")?.run(py, move |_| match (asked.paths()?, path) {
        (paths, Source::Text(path)) if is_encoded => match vertices(&paths, &path) {
            Err(Error::Invalid(reason)) => Ok(Some(reason)),
            path => paths.check(&path?),
        },
        (paths, text) => solutions::path_fault(text.open()?, &paths),
    })
}
