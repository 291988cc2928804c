//! The search tree, node by node: its root, its symmetries and its upper levels.

use super::bits::{Bits, MOST_SEARCHED};
use super::rules::{View, ends_after};
use crate::engine::{Expansion, Tree};
use crate::error::refuse;
use crate::graph::Paths;
use crate::{Result, Symmetry};

/// All that the rest of a path depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position<B> {
    /// Where it stands.
    pub vertex: u16,
    /// The vertices that it may still visit. A solution has none.
    pub free: B,
    /// Those on which it may still end.
    pub ends: B,
}

/// A path, standing for all its images under the symmetries that are used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path<B> {
    pub position: Position<B>,
    pub start: u16,
    /// The vertex after that, or the start again if there is none yet.
    pub second: u16,
    /// Its edges.
    pub length: u16,
    /// The number of those images that have the same start.
    pub weight: u8,
    /// The set of `PathTree::symmetries` that fix every vertex of the path.
    pub symmetries: u8,
}

/// The tree of the paths that may become solutions. The node `None` is the empty path.
#[derive(Debug)]
pub(crate) struct PathTree<B> {
    pub paths: Paths,
    pub prunes: bool,
    pub neighbours: Vec<B>,
    pub all: B,
    /// The vertices of one colour, if every edge joins two.
    pub colour: Option<B>,
    /// The image of each vertex, under each symmetry in use other than the identity.
    symmetries: Vec<Vec<u32>>,
}

impl<B: Bits> PathTree<B> {
    /// The tree of the directed solutions. A cycle is pinned to its first vertex and a direction, and so has no symmetry.
    pub fn new(paths: &Paths, symmetry: Symmetry, prunes: bool) -> Result<Self> {
        let graph = &paths.graph;
        if graph.vertices() > B::SIZE {
            refuse!(
                "the search takes graphs of up to {MOST_SEARCHED} vertices, and this has {}; give a smaller one",
                graph.vertices()
            );
        }
        let is_used = symmetry != Symmetry::None && !paths.is_closed;
        let mut symmetries = if is_used { paths.symmetries(false) } else { Vec::new() };
        if symmetry == Symmetry::Mirror {
            symmetries.truncate(symmetries.first().map_or(0, |first| first.is_reflection.into()));
        }
        let near = |vertex| B::of(graph.neighbours(vertex).iter().map(|&other| other as usize));
        Ok(Self {
            paths: paths.clone(),
            prunes,
            neighbours: graph.all().map(near).collect(),
            all: B::of(0..graph.vertices()),
            colour: graph
                .colours()
                .map(|colours| B::of((0..colours.len()).filter(|&it| colours[it]))),
            symmetries: symmetries.into_iter().map(|symmetry| symmetry.images).collect(),
        })
    }

    pub fn near(&self, vertex: u16) -> B {
        self.neighbours[usize::from(vertex)]
    }

    /// The vertices from which a cycle may come back to its start, after leaving by way of `second`. It
    /// comes back from a later one, which picks one of its directions.
    pub fn returns(&self, &Path { start, second, .. }: &Path<B>) -> B {
        if second == start {
            self.near(start).rest()
        } else {
            self.near(start).after(second.into())
        }
    }

    /// Whether the walk knows all the rules below a path. It knows only paths through every vertex, and neither symmetries
    /// nor the direction of a cycle whose start has more than two edges.
    pub fn is_walkable(&self, path: &Path<B>) -> bool {
        let is_undirected =
            self.paths.is_closed && path.length == 0 && self.returns(path).several();
        path.symmetries == 0 && !is_undirected && !self.paths.is_simple
    }

    fn all_symmetries(&self) -> u8 {
        (1 << self.symmetries.len()) - 1
    }

    /// The images of a vertex under a set of symmetries, and those of them that fix it.
    fn orbit(&self, vertex: usize, symmetries: u8) -> (B, u8) {
        let (mut images, mut fixing) = (B::only(vertex), 0);
        for symmetry in u64::from(symmetries).members() {
            let image = self.symmetries[symmetry][vertex] as usize;
            images = images | B::only(image);
            fixing |= u8::from(image == vertex) << symmetry;
        }
        (images, fixing)
    }

    /// The starts that a path from `start` stands for.
    pub fn starts_like(&self, start: u16) -> B {
        self.orbit(start.into(), self.all_symmetries()).0
    }

    /// The path of one vertex. A cycle that may begin anywhere begins at its least vertex.
    fn begin(&self, start: u16) -> Path<B> {
        let (paths, here) = (&self.paths, usize::from(start));
        let is_least = paths.is_closed && paths.start.is_none();
        let free = if is_least { self.all.after(here) } else { self.all ^ B::only(here) };
        let symmetries = self.orbit(here, self.all_symmetries()).1;
        let position = Position { vertex: start, free, ends: free };
        let path = Path { position, start, second: start, length: 0, weight: 1, symmetries };
        let mut ends = match paths.end {
            Some(end) => free & B::only(end as usize),
            None if paths.is_closed => free & self.returns(&path),
            None => free,
        };
        if let Some(colour) = self.colour.filter(|_| self.prunes && !paths.is_simple) {
            let own = if colour.has(here) { colour } else { !colour };
            let (same, other) = (own & free, !own & free);
            // Colours alternate, beginning with the other one.
            ends = match other.len().checked_sub(same.len()) {
                Some(0) => ends & same,
                Some(1) => ends & other,
                _ => B::EMPTY,
            };
        }
        Path { position: Position { ends, ..position }, ..path }
    }

    /// The paths of one vertex, one of each orbit. They are the root, or else its children.
    pub fn beginnings(&self) -> impl Iterator<Item = Path<B>> {
        let paths = &self.paths;
        let starts = match paths.start {
            _ if !paths.is_simple && paths.bound().is_some() => B::EMPTY,
            Some(start) => B::only(start as usize),
            None if paths.is_closed && !paths.is_simple => B::only(0),
            None => self.all,
        };
        let is_first = |&start: &u16| self.starts_like(start).first() == usize::from(start);
        // One vertex alone is only a path through every vertex.
        let is_more =
            |path: &Path<B>| path.position.free.any() || !paths.is_closed && !paths.is_simple;
        let starts = starts.members().map(|start| start as u16);
        starts.filter(is_first).map(|start| self.begin(start)).filter(is_more)
    }

    fn view(&self, Position { vertex, free, ends }: Position<B>) -> View<B> {
        let near = self.near(vertex) & free;
        let mut view = View { free, ends, near, tight: B::EMPTY, cut_off: B::EMPTY };
        if self.prunes && !self.paths.is_simple {
            view.tight =
                B::of(near.members().filter(|&it| !(self.neighbours[it] & free).several()));
            view.cut_off =
                B::of(view.tight.members().filter(|&it| !(self.neighbours[it] & free).any()));
        }
        view
    }

    /// The edges that a path which need not visit every vertex may still add.
    pub fn edges_left(&self, path: &Path<B>) -> u32 {
        let most = self.paths.max_length.unwrap_or(u32::MAX);
        most.saturating_sub(u32::from(path.length) + u32::from(self.paths.is_closed))
    }

    /// The near vertices from which such a path can reach an end in time.
    fn hopeful(&self, path: &Path<B>, &View { free, ends, near, .. }: &View<B>) -> B {
        let left = self.edges_left(path);
        let (mut reached, mut fresh) = if self.prunes { (ends, ends) } else { (free, B::EMPTY) };
        for _ in 1..left {
            if !fresh.any() || !(near & !reached).any() {
                break;
            }
            fresh = fresh.members().fold(B::EMPTY, |set, it| set | self.neighbours[it])
                & free
                & !reached;
            reached = reached | fresh;
        }
        if left == 0 { B::EMPTY } else { near & reached }
    }
}

impl<B: Bits> Tree for PathTree<B> {
    type Node = Option<Path<B>>;

    const MAX_UNITS: usize = (1 << 20) / B::SIZE.div_ceil(128);
    const MAX_EXPANDED: usize = 4 * Self::MAX_UNITS;

    fn root(&self) -> Self::Node {
        let has_one = self.paths.start.is_some() || self.paths.is_closed && !self.paths.is_simple;
        self.beginnings().next().filter(|_| has_one)
    }

    fn expand(&self, node: &Self::Node, children: &mut Vec<Self::Node>) -> Expansion {
        let Some(path) = *node else {
            children.extend(self.beginnings().map(Some));
            return Expansion::Branch { pruned: 0 };
        };
        if !path.position.free.any() {
            return Expansion::Leaf;
        }
        let view = self.view(path.position);
        let moves = if self.paths.is_simple { self.hopeful(&path, &view) } else { view.moves() };
        for vertex in moves.members() {
            let (images, symmetries) = self.orbit(vertex, path.symmetries);
            if images.first() != vertex {
                continue;
            }
            let (target, vertex) = (B::only(vertex), vertex as u16);
            let second = if path.length == 0 { vertex } else { path.second };
            let weight = path.weight * images.len() as u8;
            let child = Path { second, length: path.length + 1, weight, symmetries, ..path };
            let is_leaving = self.paths.is_closed && path.length == 0 && !self.is_walkable(&path);
            let allowed = if is_leaving { view.ends & self.returns(&child) } else { view.ends };
            let (free, ends) =
                (view.free ^ target, ends_after(view.ends, view.tight, target) & allowed);
            let mut add = |free, ends| {
                children.push(Some(Path { position: Position { vertex, free, ends }, ..child }))
            };
            if self.paths.is_simple && (allowed & target).any() {
                add(B::EMPTY, B::EMPTY);
            }
            if !self.paths.is_simple || ends.any() && self.edges_left(&child) > 0 {
                add(free, ends);
            }
        }
        Expansion::Branch { pruned: (view.near ^ moves).len().into() }
    }
}
