//! Every solution, streamed in lexicographic order.

use std::mem::take;

use super::bits::Bits;
use super::outlook::is_hopeless;
use super::rules::View;
use super::tree::{Path, PathTree};
use super::walk::{MOVES_PER_POLL, Observer, Walk};
use crate::engine::{Batch, Consume, Context, Descent, Expansion, Runner, Sink, Tree};
use crate::graph::Paths;
use crate::{Result, Symmetry};

/// The bits of the choices that a task has by default, which are those of a knight with 28 squares to go. Its solutions
/// then fit in its worker's lead, so that all workers stay busy on any graph.
const TASK_BITS: f64 = 28.0;

/// With more free vertices than a task has and these, a dead subtree costs more than the test that finds it.
const OUTLOOK_MARGIN: u32 = 2;

/// A batch is handed on once it has this many solutions.
const BATCH_SOLUTIONS: usize = 128;

/// Moves between two looks at the size of a batch.
const MOVES_PER_LOOK: u32 = 1 << 9;

type Keeps<'a, L> = &'a (dyn Fn(&[L]) -> bool + Sync);

/// A listing of directed solutions, as their vertices' `labels`.
pub(crate) struct Listing<'a, L, T> {
    pub paths: &'a Paths,
    pub labels: &'a [L],
    pub split_depth: Option<u32>,
    pub limit: Option<u64>,
    /// Says whether a solution is listed.
    pub keeps: Option<Keeps<'a, L>>,
    /// The workers call it.
    pub encode: &'a (dyn Fn(&[L], &mut Vec<T>) + Sync),
}

impl<L: Copy + Send + Sync, T: Send> Listing<'_, L, T> {
    /// Gives `consume` runs of whole encoded solutions.
    pub fn stream<B: Bits>(&self, runner: &Runner, consume: Consume<T>) -> Result<()> {
        let tree = PathTree::<B>::new(self.paths, Symmetry::None, true)?;
        if self.limit == Some(0) {
            return Ok(());
        }
        let graph = &self.paths.graph;
        let degree = 2.0 * graph.edges().count() as f64 / graph.vertices() as f64;
        let per_move = (degree / 3.0).log2().max(1.0) + f64::from(self.paths.is_simple);
        let task_moves = (TASK_BITS / per_move) as u32;
        let (mut descent, mut labels) =
            (Descent::new(tree.root()), vec![self.labels[0]; graph.vertices()]);
        let unrooted = usize::from(tree.root().is_none());
        let tasks = |context: &Context| {
            let task = descent.next(context, |node, _, children| {
                if let Some(path @ Path { position, length, .. }) = node {
                    let (left, length) = (position.free.len(), usize::from(*length));
                    labels[length] = self.labels[usize::from(position.vertex)];
                    let is_dead =
                        left > task_moves + OUTLOOK_MARGIN && is_hopeless(&tree, *position);
                    let is_small = match self.split_depth {
                        Some(moves) => length + unrooted >= moves as usize,
                        None => left.min(tree.edges_left(path)) <= task_moves,
                    };
                    if is_dead || left == 0 || is_small {
                        return Ok(!is_dead);
                    }
                }
                tree.expand(node, children);
                Ok(false)
            })?;
            Ok(task.map(|(node, share)| (node, labels.clone(), share)))
        };
        let work = |(node, path, share), walk: &mut Walk<B>, sink: &mut Sink<'_, Batch<T>>| {
            let mut recorder = Recorder { listing: self, path, batch: Batch::default() };
            recorder.record(&tree, node, walk, sink)?;
            sink.advance(share);
            Ok(())
        };
        let walk = || Walk::new(tree.neighbours.clone(), true);
        runner.stream(tasks, walk, work, Batch::up_to(self.limit, consume)).map(drop)
    }
}

/// Follows the search, and encodes each solution that it completes.
struct Recorder<'a, L, T> {
    listing: &'a Listing<'a, L, T>,
    /// It has room for every vertex.
    path: Vec<L>,
    batch: Batch<T>,
}

impl<L: Copy, T> Recorder<'_, L, T> {
    /// Emits the solutions below a node, in batches that are never empty or long delayed.
    fn record<B: Bits>(
        &mut self,
        tree: &PathTree<B>,
        node: Option<Path<B>>,
        walk: &mut Walk<B>,
        sink: &mut Sink<'_, Batch<T>>,
    ) -> Result<()> {
        let mut pending = vec![node];
        let is_over = |walk: &Walk<B>, pending: &[_]| walk.is_finished() && pending.is_empty();
        while !is_over(walk, &pending) {
            sink.context().poll()?;
            for _ in 0..MOVES_PER_POLL / MOVES_PER_LOOK {
                if !walk.is_finished() {
                    walk.advance(MOVES_PER_LOOK, self);
                } else if let Some(Some(path)) = pending.pop() {
                    self.enter(tree, path, walk, &mut pending);
                }
                if is_over(walk, &pending) || self.batch.ends.len() >= BATCH_SOLUTIONS {
                    break;
                }
            }
            if !self.batch.ends.is_empty() {
                sink.emit(take(&mut self.batch))?;
            }
        }
        Ok(())
    }

    /// Starts the walk at a node, or else expands it.
    fn enter<B: Bits>(
        &mut self,
        tree: &PathTree<B>,
        path: Path<B>,
        walk: &mut Walk<B>,
        pending: &mut Vec<Option<Path<B>>>,
    ) {
        if tree.is_walkable(&path) {
            return walk.start(path.position);
        }
        let (known, length) = (pending.len(), usize::from(path.length));
        self.path[length] = self.listing.labels[usize::from(path.position.vertex)];
        if tree.expand(&Some(path), pending) == Expansion::Leaf {
            self.found(length + 1);
        }
        pending[known..].reverse();
    }

    /// The first so many of the path are a solution.
    #[inline(always)]
    fn found(&mut self, vertices: usize) {
        let (Listing { keeps, encode, .. }, path) = (self.listing, &self.path[..vertices]);
        if keeps.is_none_or(|keeps| keeps(path)) {
            self.batch.push(|items| encode(path, items));
        }
    }
}

impl<B, L: Copy, T> Observer<B> for Recorder<'_, L, T> {
    #[inline(always)]
    fn land(&mut self, vertex: usize, left: usize, _: &View<B>, _: B) {
        let index = self.path.len() - 1 - left;
        self.path[index] = self.listing.labels[vertex];
        if left == 0 {
            self.found(self.path.len());
        }
    }
}
