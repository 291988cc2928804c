//! Graphs: their vertices, names and edges.

use std::collections::VecDeque;

use super::board::{Board, Square};
use crate::Result;
use crate::error::refuse;
use crate::input::square::Spot;
use crate::words::quoted;

/// A vertex, by its number from 0.
pub type Vertex = u32;

/// The most vertices of a graph, and the most edges.
pub(crate) const MOST_VERTICES: usize = 1 << 20;
pub(crate) const MOST_EDGES: usize = 1 << 24;

/// The distance of a vertex that cannot be reached.
pub(super) const FAR: u32 = u32::MAX;

/// An undirected graph. A loop is dropped, since no path can use it, and an edge that is given again is the same edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// In rising order.
    neighbours: Vec<Vec<Vertex>>,
    labels: Labels,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Labels {
    Names(Vec<String>),
    /// The squares are in rising order.
    Squares(Board, Vec<Square>),
}

/// A rotation or reflection of a board that takes its graph to itself.
pub(crate) struct Automorphism {
    pub images: Vec<Vertex>,
    pub is_reflection: bool,
}

impl Graph {
    /// So many vertices, which are named by their numbers, and these edges.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = (Vertex, Vertex)>) -> Result<Self> {
        require_vertices(vertices as u64)?;
        Self::named((0..vertices).map(|vertex| vertex.to_string()).collect(), edges)
    }

    /// A vertex for each name, and these edges. The names must differ, and none may be empty or hold a control character.
    pub fn named(
        names: Vec<String>,
        edges: impl IntoIterator<Item = (Vertex, Vertex)>,
    ) -> Result<Self> {
        let mut sorted = Vec::from_iter(&names);
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            refuse!("two vertices are named {}; give each its own name", quoted(pair[0]));
        }
        names.iter().try_for_each(|name| require_name(name))?;
        Self::of(names.len(), edges, Labels::Names(names))
    }

    /// The moves of a piece. The vertices are the squares that are no holes, row by row.
    pub fn of_board(board: &Board) -> Result<Self> {
        let Board { rows, columns, ref holes, .. } = *board;
        Board::require_sides(rows, columns)?;
        holes.iter().try_for_each(|&hole| Board::require_on(rows, columns, hole))?;
        require_vertices(u64::from(rows) * u64::from(columns) - holes.len() as u64)?;
        let squares = Vec::from_iter(board.squares());
        let vertex = |square| Some(squares.binary_search(&square).ok()? as Vertex);
        let edges = (0..).zip(&squares).flat_map(|(from, &square)| {
            let later = board.leaps_from(square).filter(move |&to| to > square);
            later.filter_map(vertex).map(move |to| (from, to))
        });
        Self::of(squares.len(), edges, Labels::Squares(board.clone(), squares.clone()))
    }

    fn of(
        vertices: usize,
        edges: impl IntoIterator<Item = (Vertex, Vertex)>,
        labels: Labels,
    ) -> Result<Self> {
        require_vertices(vertices as u64)?;
        let mut neighbours = vec![Vec::new(); vertices];
        for (number, (a, b)) in edges.into_iter().enumerate() {
            if a.max(b) as usize >= vertices {
                refuse!(
                    "the edge {a} {b} leaves the graph, whose vertices are 0 to {}",
                    vertices - 1
                );
            } else if number == MOST_EDGES {
                refuse!("a graph has at most {MOST_EDGES} edges; give a smaller one");
            } else if a != b {
                neighbours[a as usize].push(b);
                neighbours[b as usize].push(a);
            }
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Ok(Self { neighbours, labels })
    }

    /// The number of vertices, which is at least 1.
    pub fn vertices(&self) -> usize {
        self.neighbours.len()
    }

    /// Each edge once, its lower vertex first, in rising order.
    pub fn edges(&self) -> impl Iterator<Item = (Vertex, Vertex)> {
        self.all()
            .flat_map(|a| self.neighbours(a).iter().map(move |&b| (a, b)))
            .filter(|(a, b)| a < b)
    }

    /// The name of a vertex, if there is one of that number. That of a square is its row and column, as `0,2`.
    pub fn name(&self, vertex: Vertex) -> Option<String> {
        match &self.labels {
            Labels::Names(names) => names.get(vertex as usize).cloned(),
            Labels::Squares(_, squares) => {
                squares.get(vertex as usize).map(|(row, column)| format!("{row},{column}"))
            }
        }
    }

    /// The vertex of this name. A square may also be named as in chess.
    pub fn vertex(&self, name: &str) -> Result<Vertex> {
        let found = match (&self.labels, Spot::parse(name)) {
            (Labels::Names(names), _) => names.iter().position(|own| own == name),
            (Labels::Squares(board, _), Some(spot)) => {
                let square = spot.on(board.rows, board.columns).map_err(crate::Error::Invalid)?;
                Board::require_on(board.rows, board.columns, square)?;
                let Some(vertex) = self.at(square) else {
                    refuse!("the square {spot} is blocked; choose another");
                };
                return Ok(vertex);
            }
            _ => None,
        };
        let Some(vertex) = found else {
            let example = quoted(&self.label(0));
            refuse!("the graph has no vertex {}; its first is {example}", quoted(name));
        };
        Ok(vertex as Vertex)
    }

    /// The squares of the vertices, if it is the graph of a board.
    pub fn squares(&self) -> Option<&[Square]> {
        if let Labels::Squares(_, squares) = &self.labels { Some(squares) } else { None }
    }

    pub(crate) fn board(&self) -> Option<&Board> {
        if let Labels::Squares(board, _) = &self.labels { Some(board) } else { None }
    }

    /// The vertex on a square.
    pub(crate) fn at(&self, square: Square) -> Option<Vertex> {
        Some(self.squares()?.binary_search(&square).ok()? as Vertex)
    }

    /// The name of a vertex that there is.
    pub(crate) fn label(&self, vertex: Vertex) -> String {
        self.name(vertex).expect("the vertex is the graph's")
    }

    pub(crate) fn all(&self) -> std::ops::Range<Vertex> {
        0..self.vertices() as Vertex
    }

    pub(crate) fn neighbours(&self, vertex: Vertex) -> &[Vertex] {
        &self.neighbours[vertex as usize]
    }

    pub(crate) fn has_edge(&self, a: Vertex, b: Vertex) -> bool {
        self.neighbours(a).binary_search(&b).is_ok()
    }

    /// The graph on some of its vertices, which are in rising order. They keep their names.
    pub(super) fn induced(&self, kept: &[Vertex]) -> Self {
        let near = |&vertex: &Vertex| {
            let numbers = self.neighbours(vertex).iter().map(|other| kept.binary_search(other));
            numbers.filter_map(|number| Some(number.ok()? as Vertex)).collect()
        };
        let labels = match &self.labels {
            Labels::Names(_) => Labels::Names(kept.iter().map(|&at| self.label(at)).collect()),
            Labels::Squares(board, squares) => Labels::Squares(
                board.clone(),
                kept.iter().map(|&at| squares[at as usize]).collect(),
            ),
        };
        Self { neighbours: kept.iter().map(near).collect(), labels }
    }

    /// The edges from `origin` to each vertex, or [`FAR`].
    pub(super) fn distances(&self, origin: Vertex) -> Vec<u32> {
        let mut distances = vec![FAR; self.vertices()];
        self.explore(origin, &mut distances);
        distances
    }

    fn explore(&self, origin: Vertex, distances: &mut [u32]) {
        distances[origin as usize] = 0;
        let mut queue = VecDeque::from([origin]);
        while let Some(vertex) = queue.pop_front() {
            for &next in self.neighbours(vertex) {
                if distances[next as usize] == FAR {
                    distances[next as usize] = distances[vertex as usize] + 1;
                    queue.push_back(next);
                }
            }
        }
    }

    /// Two colours that every edge joins, if it has such. Those of a chessboard come first, if they serve.
    pub(crate) fn colours(&self) -> Option<Vec<bool>> {
        let is_proper = |colours: &Vec<bool>| {
            self.edges().all(|(a, b)| colours[a as usize] != colours[b as usize])
        };
        let chequered =
            self.squares().map(|all| all.iter().map(|at| at.0 % 2 != at.1 % 2).collect());
        chequered.filter(is_proper).or_else(|| {
            let mut distances = vec![FAR; self.vertices()];
            for vertex in self.all() {
                if distances[vertex as usize] == FAR {
                    self.explore(vertex, &mut distances);
                }
            }
            Some(distances.iter().map(|distance| distance % 2 == 1).collect()).filter(is_proper)
        })
    }

    /// All but the identity, the reflections first. On a narrow board, some may move no square.
    pub(crate) fn automorphisms(&self) -> Vec<Automorphism> {
        let Labels::Squares(board, squares) = &self.labels else { return Vec::new() };
        let of = |code: u8| {
            let images = squares.iter().map(|&square| self.at(board.image(code, square)));
            let images: Vec<Vertex> = images.collect::<Option<_>>()?;
            let keeps =
                self.edges().all(|(a, b)| self.has_edge(images[a as usize], images[b as usize]));
            keeps.then_some(Automorphism { images, is_reflection: code.count_ones() % 2 == 1 })
        };
        let codes = [1, 2, 4, 7, 3, 5, 6].into_iter();
        codes.filter(|code| code & 4 == 0 || board.rows == board.columns).filter_map(of).collect()
    }
}

pub(super) fn require_vertices(vertices: u64) -> Result<()> {
    if vertices == 0 {
        refuse!("the graph has no vertex; give it at least one");
    } else if vertices > MOST_VERTICES as u64 {
        refuse!("a graph has at most {MOST_VERTICES} vertices, not {vertices}; give a smaller one");
    }
    Ok(())
}

pub(super) fn require_name(name: &str) -> Result<()> {
    if name.is_empty() || name.contains(char::is_control) {
        refuse!("{} cannot name a vertex; give a name without control characters", quoted(name));
    }
    Ok(())
}
