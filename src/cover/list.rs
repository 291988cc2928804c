//! Every cover, streamed in the order in which one thread would find them.

use std::mem::take;
use std::ops::ControlFlow;

use super::tree::{Cursor, DEEPEST_SPLIT, node_bytes};
use super::{Matrix, Search};
use crate::engine::{Batch, Consume, Context, Descent, Outcome, Runner, Sink};
use crate::{Error, Result};

/// By default a node is a task once its share of the tree is this small.
const TASK_SHARE: f64 = 1.0 / 4096.0;

/// A batch is handed on once its covers and their encoded length add up to this.
const BATCH_SIZE: usize = 1 << 14;

/// The polls of a search for which a cover may wait in its batch.
const POLLS_PER_BATCH: u32 = 256;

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

/// Emits the covers below `node`, in batches that are never empty or long delayed.
fn record<T>(
    node: &[u32],
    cursor: &mut Cursor,
    encode: impl Fn(&[usize], &mut Vec<T>),
    sink: &mut Sink<'_, Batch<T>>,
) -> Result<()> {
    let (mut batch, mut sorted) = (Batch::default(), Vec::new());
    let (mut polls, mut sent) = (0, Ok(()));
    cursor.search(node, sink.context(), &mut |cover| {
        if let Some(cover) = cover {
            cover.clone_into(&mut sorted);
            sorted.sort_unstable();
            batch.push(|items| encode(&sorted, items));
        } else if !batch.ends.is_empty() {
            polls += 1;
        }
        if polls == POLLS_PER_BATCH || batch.items.len() + batch.ends.len() >= BATCH_SIZE {
            polls = 0;
            sent = emit(take(&mut batch), sink);
        }
        if sent.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    sent?;
    if batch.ends.is_empty() { Ok(()) } else { emit(batch, sink) }
}

/// One cover can be as long as the input.
fn emit<T>(batch: Batch<T>, sink: &mut Sink<'_, Batch<T>>) -> Result<()> {
    let bytes = batch.bytes();
    sink.emit_large(batch, bytes)
}

impl Search<'_> {
    /// Has the workers `encode` each of the first `limit` covers, and gives `consume` runs of them.
    /// The answer is the number of covers that it was given.
    #[doc(hidden)]
    pub fn stream<T: Send>(
        &self,
        limit: Option<u64>,
        runner: &Runner,
        encode: &(dyn Fn(&[usize], &mut Vec<T>) + Sync),
        consume: Consume<T>,
    ) -> Result<Outcome<u64>> {
        let (solvers, mut given) = (self.solvers()?, 0);
        solvers.require_room(runner)?;
        let (shared, own) = (solvers.common_bytes(), solvers.cursor_bytes());
        let cutting = own + waiting_bytes(self.matrix, self.split_depth);
        let (runner, split_depth) = match runner.fitted(shared + cutting, own) {
            // Cutting the tree takes a cursor of its own. Without room, the root is the only task.
            Err(Error::Memory { .. }) => (runner.fitted(shared, own)?, Some(0)),
            fitted => (fitted?, self.split_depth),
        };
        // The cursor is made for the first node that is expanded.
        let (mut descent, mut cursor) = (Descent::new(Vec::new()), None);
        let next = |context: &Context| {
            if limit == Some(0) {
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
        let work =
            |(node, share): (Vec<u32>, f64), cursor: &mut Cursor, sink: &mut Sink<Batch<T>>| {
                record(&node, cursor, encode, sink).map(|()| sink.advance(share))
            };
        let count = &mut |items: &[T], ends: &[usize], context: &Context| {
            given += ends.len() as u64;
            consume(items, ends, context)
        };
        let outcome = runner.stream(next, || solvers.cursor(), work, Batch::up_to(limit, count))?;
        // Workers run ahead of a limit, so their counters depend on timing.
        Outcome { work: None, ..outcome }.try_map(|_| Ok(given))
    }
}
