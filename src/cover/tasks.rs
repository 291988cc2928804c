//! The tree as tasks in the order of a depth-first search, whose output is streamed.

use std::ops::ControlFlow;

use super::Matrix;
use super::solvers::Solvers;
use super::tree::{Cursor, DEEPEST_SPLIT, node_bytes};
use crate::engine::{Context, Descent, Outcome, Runner, Sink};
use crate::{Error, Result};

/// By default a node is a task once its share of the tree is this small.
const TASK_SHARE: f64 = 1.0 / 4096.0;

/// The most memory of the nodes that wait for their turn: the children of each node on one path.
fn waiting_bytes(matrix: &Matrix, split_depth: Option<u32>) -> u64 {
    // Each choice at least halves a node's share.
    let levels = split_depth.map_or(-TASK_SHARE.log2() as usize, |depth| depth as usize);
    let levels = levels.min(DEEPEST_SPLIT);
    let mut nodes = levels * (matrix.widest() + 1);
    if !matrix.has_multiplicities() {
        // A choice rules out all the options of its item.
        nodes = nodes.min(matrix.options());
    }
    // A node has its share beside it, and passes through a second list.
    nodes as u64 * (node_bytes(levels) + size_of::<(Vec<u32>, f64)>()) as u64
}

pub(super) struct Tasks<'a> {
    solvers: &'a Solvers<'a>,
    /// With as many threads as fit.
    runner: Runner,
    split_depth: Option<u32>,
    /// The memory that all of them take.
    bytes: u64,
}

impl Solvers<'_> {
    pub(super) fn tasks(&self, split_depth: Option<u32>, runner: &Runner) -> Result<Tasks<'_>> {
        self.require_room(runner)?;
        let (shared, own) = (self.common_bytes(), self.cursor_bytes());
        let cutting = own + waiting_bytes(self.matrix(), split_depth);
        let (runner, split_depth, shared) = match runner.fitted(shared + cutting, own) {
            // Cutting the tree takes a cursor of its own. Without room, the root is the only task.
            Err(Error::Memory { .. }) => (runner.fitted(shared, own)?, Some(0), shared),
            fitted => (fitted?, split_depth, shared + cutting),
        };
        let bytes = shared + own * runner.workers()? as u64;
        Ok(Tasks { solvers: self, runner, split_depth, bytes })
    }
}

impl Tasks<'_> {
    /// The memory that they leave.
    pub fn spare_bytes(&self) -> u64 {
        self.runner.memory_budget().saturating_sub(self.bytes)
    }

    /// Does `work` on the node of each task, unless `is_idle`, and gives `consume` what that emits.
    pub fn stream<C: Send>(
        &self,
        is_idle: bool,
        work: impl Fn(&[u32], &mut Cursor, &mut Sink<C>) -> Result<()> + Sync,
        consume: impl FnMut(C, &Context) -> Result<ControlFlow<()>>,
    ) -> Result<Outcome<()>> {
        let Self { solvers, split_depth, .. } = *self;
        // The cursor is made for the first node that is expanded.
        let (mut descent, mut cursor) = (Descent::new(Vec::new()), None);
        let next = |context: &Context| {
            if is_idle {
                return Ok(None);
            }
            descent.next(context, |node: &Vec<u32>, share, children| {
                let is_small = node.len() >= DEEPEST_SPLIT
                    || split_depth.map_or(share <= TASK_SHARE, |most| node.len() as u32 >= most);
                if is_small {
                    return Ok(true);
                }
                let cursor = cursor.get_or_insert_with(|| solvers.cursor());
                Ok(cursor.expand(node, children, |_| Ok(()), context)?.is_none())
            })
        };
        let work = |(node, share): (Vec<u32>, f64), cursor: &mut Cursor, sink: &mut Sink<C>| {
            work(&node, cursor, sink).map(|()| sink.advance(share))
        };
        let outcome = self.runner.stream(next, || solvers.cursor(), work, consume)?;
        // Workers run ahead of a limit, so their counters depend on timing.
        Outcome { work: None, ..outcome }.try_map(|_| Ok(()))
    }
}
