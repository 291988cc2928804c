//! Random solutions of the search, whose nodes then remember their vertices.

use super::tree::Path;
use super::{Bits, Options, Search, Walk};
use crate::Result;
use crate::engine::{Context, Runner, Sampler, Subtrees, TreeSearch, Work};
use crate::graph::{Paths, Vertex};

struct Remembering<B>(Search<B>);

impl<B: Bits> Remembering<B> {
    /// The node that comes after these `vertices`.
    fn node(path: Option<Path<B>>, vertices: &[u16]) -> <Self as Subtrees>::Node {
        (path, vertices.iter().copied().chain(path.map(|path| path.position.vertex)).collect())
    }
}

impl<B: Bits> Subtrees for Remembering<B> {
    type Node = (Option<Path<B>>, Vec<u16>);
    type Tally = u128;
    type Scratch = [Option<Walk<B>>; 2];
    const MAX_UNITS: usize = Search::<B>::MAX_UNITS / 8;
    const MAX_EXPANDED: usize = Search::<B>::MAX_EXPANDED / 8;

    fn root(&self) -> Self::Node {
        Self::node(self.0.root(), &[])
    }

    fn scratch(&self) -> Self::Scratch {
        self.0.scratch()
    }

    fn expand(
        &self,
        node: &Self::Node,
        children: &mut Vec<Self::Node>,
        own: &mut Self::Scratch,
        run: &Context,
    ) -> Result<Option<Work>> {
        let mut paths = Vec::new();
        let work = self.0.expand(&node.0, &mut paths, own, run)?;
        children.extend(paths.into_iter().map(|path| Self::node(path, &node.1)));
        Ok(work)
    }

    fn count(&self, node: &Self::Node, walks: &mut Self::Scratch, run: &Context) -> Result<u128> {
        Ok(self.0.count(&node.0, walks, run)?[0])
    }

    fn count_plainly(&self, node: &Self::Node, run: &Context) -> Result<u128> {
        Ok(self.0.count_plainly(&node.0, run)?[0])
    }
}

/// Counts the directed solutions. One that it draws stands for its images under the symmetries that the `options` use.
pub(crate) fn sampler<B: Bits + 'static>(
    paths: &Paths,
    options: Options,
    runner: &Runner,
) -> Result<Sampler<'static, Vec<Vertex>>> {
    let tree = super::PathTree::<B>::new(paths, options.symmetry, options.prune)?;
    let search = Remembering(Search { tree, options, is_table: false });
    let search = TreeSearch::split("sample", search, options.split_depth, &runner.context()?)?;
    Sampler::of_tree(
        search,
        4 * paths.graph.vertices(),
        runner,
        |_: &Remembering<B>, leaf, _, _| {
            Ok(vec![leaf.part.1.into_iter().map(Vertex::from).collect(); leaf.ranks.len()])
        },
    )
}
