//! The arguments that describe a graph and its paths, which the verbs share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::Result;
use crate::cli::flags::{ClassFlags, named};
use crate::cli::sides::Sides;
use crate::cli::status::note;
use crate::cli::values;
use crate::error::refuse;
use crate::graph::reader::{Document, Format};
use crate::graph::{Graph, Paths, Piece};
use crate::input::square::Spot;
use crate::input::{Input, quoted};
use crate::knight::{Board, Marks, Question};

#[derive(Args)]
pub struct PathArguments {
    /// The graph: an edge list, DIMACS or graph6 [default: standard input]
    #[arg(value_name = "GRAPH")]
    pub file: Option<PathBuf>,
    /// The format of the file [default: by its first lines]
    #[arg(long, value_name = "FORMAT", value_parser = named::<Format>(), conflicts_with = "drawn")]
    input: Option<Format>,
    /// Cycles, each once whatever its start and direction
    #[arg(long)]
    closed: bool,
    /// Paths or cycles that need not visit every vertex
    #[arg(long)]
    simple: bool,
    /// Start at this vertex or square; with --closed, pass through it
    #[arg(long, value_name = "VERTEX", allow_hyphen_values = true)]
    start: Option<String>,
    /// End at this vertex or square
    #[arg(long, value_name = "VERTEX", allow_hyphen_values = true, conflicts_with = "closed")]
    end: Option<String>,
    /// Only those of at most K edges
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true)]
    max_length: Option<u32>,
    #[command(flatten)]
    classes: ClassFlags,
    #[command(flatten)]
    board: BoardFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Board")]
#[command(group = clap::ArgGroup::new("drawn").args(["board", "from"]).multiple(true).requires("piece"))]
struct BoardFlags {
    /// The moves of a piece on this board, in place of a file. count also takes a range, as 4x2..9, or 2..9 for squares
    #[arg(long, value_name = "RxC", allow_hyphen_values = true)]
    board: Option<String>,
    /// wazir, king, knight, camel, zebra, giraffe, ferz, or a leap such as 1,2; may repeat
    #[arg(long, value_name = "PIECE", requires = "drawn", allow_hyphen_values = true)]
    piece: Vec<Piece>,
    /// Leave out this square; may repeat
    #[arg(long, value_name = "R,C", value_parser = values::square, allow_hyphen_values = true, requires = "drawn")]
    block: Vec<Spot>,
    /// Read the board from a drawing: . a square, x a hole, S the start, E the end
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Join the opposite edges of the board: the same as --wrap both
    #[arg(long, requires = "drawn", conflicts_with = "wrap")]
    toroidal: bool,
    /// Make the last row border on the first, or the last column, or both
    #[arg(long, value_name = "SIDES", value_enum, requires = "drawn")]
    wrap: Option<Wrap>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Wrap {
    Rows,
    Columns,
    Both,
}

impl PathArguments {
    /// Whether the graph is a board's.
    pub fn has_board(&self) -> bool {
        !self.board.piece.is_empty()
    }

    /// The size of the board, if it was typed.
    pub fn sides(&self) -> Result<Option<Sides>> {
        let sides = |word: &String| Sides::joined(word).unwrap_or_else(|| Sides::new(word, None));
        self.board.board.as_ref().map(sides).transpose()
    }

    /// The boards of a range, if there is one.
    pub fn range(&self) -> Result<Option<(Sides, std::ops::RangeInclusive<u32>)>> {
        let Some(sides) = self.sides()?.filter(|_| self.board.from.is_none()) else {
            return Ok(None);
        };
        Ok(sides.range()?.map(|range| (sides, range)))
    }

    /// Fails if there is both a board and a file.
    pub fn require_one_source(&self) -> Result<()> {
        if let Some(file) = self.file.as_ref().filter(|_| self.has_board()) {
            refuse!(
                "{} is one graph too many; give a file or a board",
                quoted(&file.to_string_lossy())
            );
        }
        Ok(())
    }

    /// The question about each graph: that of the board, or those of the file. Unless it `may_be_several`, there is one.
    pub fn all(&self, may_be_several: bool) -> Result<Vec<Paths>> {
        if self.has_board() {
            return Ok(vec![self.on(self.sides()?.map(|sides| sides.only()).transpose()?)?]);
        }
        let document = Document::read(Input::open(self.file.as_deref())?, self.input)?;
        document.notes.iter().for_each(|words| note(format_args!("note: {words}")));
        let of = |graph: Graph| {
            let [start, end] = [&self.start, &self.end]
                .map(|name| name.as_ref().map(|it| graph.vertex(it)).transpose());
            self.asking(Paths { start: start?, end: end?, ..Paths::new(graph) })
        };
        if may_be_several { document.graphs } else { vec![document.only()?] }
            .into_iter()
            .map(of)
            .collect()
    }

    /// The question about the one graph.
    pub fn paths(&self) -> Result<Paths> {
        self.require_one_source()?;
        Ok(self.all(false)?.remove(0))
    }

    /// The question about a board, which may be left to the drawing.
    pub fn on(&self, board: Option<Board>) -> Result<Paths> {
        let BoardFlags { piece, block, from, toroidal, wrap, .. } = &self.board;
        let spot = |flag: &str, word: &Option<String>| {
            let spot = word.as_deref().map(values::square).transpose();
            spot.map_err(|cause| crate::Error::Invalid(format!("--{flag} is no square: {cause}")))
        };
        let (start, end) = (spot("start", &self.start)?, spot("end", &self.end)?);
        let marks = Marks { block: block.clone(), start, end, closed: self.closed };
        let drawing = from.as_deref().map(|path: &Path| Input::open(Some(path))).transpose()?;
        let piece = piece.iter().cloned().reduce(Piece::and).expect("a board has a piece");
        let wraps = [Wrap::Rows, Wrap::Columns]
            .map(|side| *toroidal || [Some(side), Some(Wrap::Both)].contains(wrap));
        self.asking(Question::new(board, drawing, &marks)?.paths_of(piece, wraps)?)
    }

    fn asking(&self, paths: Paths) -> Result<Paths> {
        let paths =
            paths.closed(self.closed).simple(self.simple).undirected(self.classes.undirected);
        let paths = Paths { max_length: self.max_length, ..paths.unique(self.classes.unique) };
        paths.require().map(|()| paths)
    }
}
