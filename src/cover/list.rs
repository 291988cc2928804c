//! Every cover, streamed in the order in which one thread would find them.

use std::mem::take;
use std::ops::ControlFlow;

use super::Search;
use super::solver::Seen;
use super::tree::Cursor;
use crate::Result;
use crate::engine::{Batch, Consume, Context, Outcome, Runner, Sink};

/// A batch is handed on once its covers and their encoded length add up to this.
const BATCH_SIZE: usize = 1 << 14;

/// The polls of a search for which a cover may wait in its batch.
const POLLS_PER_BATCH: u32 = 256;

/// Emits the covers below `node`, in batches that are never empty or long delayed.
fn record<T>(
    node: &[u32],
    cursor: &mut Cursor,
    encode: impl Fn(&[usize], &mut Vec<T>),
    sink: &mut Sink<'_, Batch<T>>,
) -> Result<()> {
    let (mut batch, mut sorted) = (Batch::default(), Vec::new());
    let (mut polls, mut sent) = (0, Ok(()));
    cursor.search(node, sink.context(), &mut |seen| {
        if let Seen::Cover(cover) = seen {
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
    /// Calls `visit` with each cover, on the caller's thread, until it breaks. Returns the number
    /// of calls.
    pub fn for_each(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Result<u64> {
        let copy = |cover: &[usize], batch: &mut Vec<usize>| batch.extend_from_slice(cover);
        Batch::visit_each(visit, |consume| self.stream(None, runner, &copy, consume))
    }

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
        let work = |node: &[u32], cursor: &mut Cursor, sink: &mut Sink<Batch<T>>| {
            record(node, cursor, encode, sink)
        };
        let count = &mut |items: &[T], ends: &[usize], context: &Context| {
            given += ends.len() as u64;
            consume(items, ends, context)
        };
        let tasks = solvers.tasks(self.split_depth, runner)?;
        tasks.stream(limit == Some(0), work, Batch::up_to(limit, count))?.try_map(|()| Ok(given))
    }
}
