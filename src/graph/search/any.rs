//! Finds one solution.
//!
//! The search tries the vertex with the fewest exits first (Warnsdorff's rule), and leaves hopeless paths
//! early. An early mistake can still cost years, so it starts again with other ties and more patience.

use super::bits::Bits;
use super::outlook::is_hopeless;
use super::tree::{Path, PathTree};
use crate::engine::{Context, Random, Tree};
use crate::graph::{Paths, Vertex};
use crate::{Result, Symmetry};

/// The nodes of the first attempt, on a small graph. Each further one has a quarter more.
const FIRST_PATIENCE: u64 = 500;

/// They find the same solution on every run.
pub(crate) struct Attempts<B> {
    tree: PathTree<B>,
    random: Random,
    /// The nodes of the next.
    pub patience: u64,
}

impl<B: Bits> Attempts<B> {
    pub fn new(paths: &Paths) -> Result<Self> {
        let patience = FIRST_PATIENCE.max(3 * paths.graph.vertices() as u64);
        Ok(Self {
            tree: PathTree::new(paths, Symmetry::None, true)?,
            random: Random::new(0),
            patience,
        })
    }

    /// A solution, or that there is none. `None` if its patience runs out first.
    pub fn next(&mut self, context: &Context) -> Result<Option<Option<Vec<Vertex>>>> {
        let Self { tree, random, patience } = self;
        let mut pending = Vec::from_iter(tree.beginnings().map(Some));
        let (mut vertices, mut unordered) = (Vec::new(), 0);
        for _ in 0..*patience {
            context.poll()?;
            random.shuffle(&mut pending[unordered..]);
            let exits =
                |path: Path<B>| (tree.near(path.position.vertex) & path.position.free).len();
            pending[unordered..].sort_by_key(|path| std::cmp::Reverse(path.map(exits)));
            let Some(node @ Some(Path { position, length, .. })) = pending.pop() else {
                return Ok(Some(None));
            };
            vertices.splice(usize::from(length).., [position.vertex.into()]);
            unordered = pending.len();
            if !position.free.any() {
                return Ok(Some(Some(vertices)));
            } else if !is_hopeless(tree, position) {
                tree.expand(&node, &mut pending);
            }
        }
        *patience = patience.saturating_add(*patience / 4);
        Ok(None)
    }

    /// The same, however long it takes.
    pub fn finish(mut self, context: &Context) -> Result<Option<Vec<Vertex>>> {
        loop {
            if let Some(found) = self.next(context)? {
                return Ok(found);
            }
        }
    }
}
