//! A count as a job, and the text that defines it.

use super::count::Route;
use super::{Board, Count, Graph, Method, Paths, Purpose, Settings, Square, Vertex};
use crate::engine::{About, Definition, Job, Outcome, Runner};
use crate::record::Record;
use crate::{BigUint, Isa, Result};

impl Count {
    /// Counts.
    pub fn run(&self, runner: &Runner) -> Result<Outcome<BigUint>> {
        let outcome = self.job_for(Purpose::Count, runner)?.run(runner)?;
        outcome.try_map(|counts| Ok(counts.into_iter().sum()))
    }

    /// The count as a job, which can be estimated, saved and sharded.
    pub fn job(&self) -> Result<Job> {
        self.job_by(self.route(Purpose::Plan, u64::MAX)?)
    }

    /// The same, unless this runner cannot serve the purpose.
    #[doc(hidden)]
    pub fn job_for(&self, purpose: Purpose, runner: &Runner) -> Result<Job> {
        self.job_by(self.route(purpose, runner.memory_budget())?)
    }

    pub(crate) fn job_by(&self, route: Route) -> Result<Job> {
        let paths = &self.paths;
        let (method, width) = match &route {
            Route::Theory(_) => (None, None),
            Route::Search => (Some(Method::Search), None),
            Route::Sweep(layout) => (Some(Method::Frontier), Some(layout.width)),
        };
        let isa =
            if width.is_some() || paths.is_unique { self.settings.isa } else { Isa::Portable };
        let (label, settings) =
            (paths.question(), self.settings.record(method).with_optional("width", width));
        let definition = self.settings.define(Definition::new(&label), method);
        let definition = input(&paths.graph).into_iter().fold(definition, Definition::with_input);
        Ok(Job::new(
            definition,
            About::new(label, paths.parameters(), settings),
            isa,
            self.problem(route)?,
        ))
    }
}

impl Graph {
    /// The fields that name it in a record.
    pub(crate) fn parameters(&self) -> Record {
        let record = Record::default().with("puzzle", "graph");
        let Some(board) = self.board() else {
            return record.with("vertices", self.vertices()).with("edges", self.edges().count());
        };
        let record = record.with("rows", board.rows).with("columns", board.columns);
        let record = record.with("piece", board.piece.to_string());
        let record =
            board.wrapped().into_iter().fold(record, |record, sides| record.with("wrap", sides));
        Some(board.holes.len())
            .filter(|&holes| holes > 0)
            .into_iter()
            .fold(record, |it, holes| it.with("blocked", holes))
    }
}

impl Board {
    /// The sides that go round, if any do.
    fn wrapped(&self) -> Option<&'static str> {
        [None, Some("rows"), Some("columns"), Some("both")]
            [usize::from(self.wraps[0]) + 2 * usize::from(self.wraps[1])]
    }
}

impl Paths {
    /// The command that asks for them, without any holes or file. A vertex that is no square goes by its number.
    fn question(&self) -> String {
        let board = self.graph.board();
        let name = |vertex: Vertex| board.map_or(vertex.to_string(), |_| self.graph.label(vertex));
        let question = Definition::new("graph")
            .with("board", board.map(|board| format!("{}x{}", board.rows, board.columns)))
            .with("piece", board.map(|board| &board.piece))
            .with("wrap", board.and_then(Board::wrapped))
            .switch("closed", self.is_closed)
            .switch("simple", self.is_simple)
            .with("start", self.start.filter(|_| !self.binding_ends().is_empty()).map(name))
            .with("end", self.end.map(name))
            .with("max-length", self.max_length)
            .switch("undirected", self.is_undirected)
            .switch("unique", self.is_unique);
        question.text
    }

    fn parameters(&self) -> Record {
        let graph = &self.graph;
        let vertex = |vertex: Vertex| match graph.squares() {
            Some(squares) => <[u32; 2]>::from(squares[vertex as usize]).into(),
            None => serde_json::Value::from(graph.label(vertex)),
        };
        let switch = |is_set: bool| is_set.then_some(true.into());
        let fields = [
            ("start", self.start.filter(|_| !self.binding_ends().is_empty()).map(vertex)),
            ("end", self.end.map(vertex)),
            ("closed", switch(self.is_closed)),
            ("simple", switch(self.is_simple)),
            ("max_length", self.max_length.map(Into::into)),
            ("undirected", switch(self.is_undirected)),
            ("unique", switch(self.is_unique)),
        ];
        let given = fields.into_iter().filter_map(|(name, value)| Some((name, value?)));
        given.fold(graph.parameters(), |record, (name, value)| record.with(name, value))
    }
}

/// The holes of a board, if it has any. Of another graph, the names as a JSON list and then a line of the edges.
fn input(graph: &Graph) -> Option<String> {
    let pairs = |pairs: &mut dyn Iterator<Item = Square>| {
        Vec::from_iter(pairs.map(|(a, b)| format!("{a},{b}"))).join(" ")
    };
    let Some(board) = graph.board() else {
        let names = serde_json::Value::from_iter(graph.all().map(|vertex| graph.label(vertex)));
        return Some(format!("{names}\n{}", pairs(&mut graph.edges())).trim_end().into());
    };
    Some(pairs(&mut board.holes.iter().copied())).filter(|holes| !holes.is_empty())
}

/// The job that a definition of [`Count::job`] describes.
pub(crate) fn read_job(definition: &Definition) -> Option<Result<Job>> {
    let pairs = |text: &str| {
        let pair = |word: &str| {
            word.split_once(',').and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?)))
        };
        Vec::from_iter(text.split(' ').filter_map(pair))
    };
    let input = definition.input().unwrap_or_default();
    let graph = match definition.word("board") {
        Some(size) => {
            let (rows, columns) = size.split_once('x')?;
            let wraps = |side| definition.word("wrap").is_some_and(|it| it == side || it == "both");
            let board =
                Board::new(rows.parse().ok()?, columns.parse().ok()?, definition.value("piece")?);
            Graph::of_board(
                &pairs(input)
                    .into_iter()
                    .fold(board.wrap(wraps("rows"), wraps("columns")), Board::block),
            )
        }
        None => {
            let (names, edges) = input.split_once('\n').unwrap_or((input, ""));
            Graph::named(serde_json::from_str(names).ok()?, pairs(edges))
        }
    };
    let graph = graph.ok()?;
    let vertex =
        |word: &str| graph.board().map_or_else(|| word.parse().ok(), |_| graph.vertex(word).ok());
    let [start, end] = ["start", "end"].map(|flag| definition.word(flag).and_then(vertex));
    let [is_closed, is_simple, is_undirected, is_unique] =
        ["closed", "simple", "undirected", "unique"].map(|flag| definition.has(flag));
    let max_length = definition.value("max-length");
    let paths = Paths {
        graph: graph.into(),
        is_closed,
        is_simple,
        start,
        end,
        max_length,
        is_undirected,
        is_unique,
    };
    Some(Count::new(paths).by(Settings::of(definition)).job())
}
