//! The upper levels of a tree, expanded only as a listing asks for tasks.

use crate::Result;
use crate::engine::Context;

/// Nodes to visit, the next one last, each with its share of the tree.
pub(crate) struct Descent<N> {
    pending: Vec<(N, f64)>,
    children: Vec<N>,
}

impl<N> Descent<N> {
    pub fn new(root: N) -> Self {
        Self { pending: vec![(root, 1.0)], children: Vec::new() }
    }

    /// The next task in depth-first order, and its share of the tree with that of the dead branches
    /// before it. `is_task` is shown each node on the way with its share, and appends
    /// the children of any other.
    pub fn next(
        &mut self,
        context: &Context,
        mut is_task: impl FnMut(&N, f64, &mut Vec<N>) -> Result<bool>,
    ) -> Result<Option<(N, f64)>> {
        let mut passed = 0.0;
        while let Some((node, share)) = self.pending.pop() {
            context.poll()?;
            if is_task(&node, share, &mut self.children)? {
                return Ok(Some((node, share + passed)));
            }
            passed += if self.children.is_empty() { share } else { 0.0 };
            let share = share / self.children.len() as f64;
            self.pending.extend(self.children.drain(..).rev().map(|child| (child, share)));
        }
        Ok(None)
    }
}
