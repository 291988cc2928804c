//! Encoded solutions on their way from a worker to the consumer.

use std::ops::ControlFlow;

use crate::Result;
use crate::engine::Context;

/// Takes the items of some whole solutions, and where each one ends.
pub(crate) type Consume<'a, T> =
    &'a mut dyn FnMut(&[T], &[usize], &Context) -> Result<ControlFlow<()>>;

/// Encoded solutions, and where each one ends. One that is emitted is never empty.
pub(crate) struct Batch<T> {
    pub items: Vec<T>,
    pub ends: Vec<usize>,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Batch<T> {
    /// Adds the solution that `encode` appends to the items.
    #[inline(always)]
    pub fn push(&mut self, encode: impl FnOnce(&mut Vec<T>)) {
        encode(&mut self.items);
        self.ends.push(self.items.len());
    }

    /// The memory that the solutions take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.ends[..])
    }

    /// A stream's consumer that gives `consume` the items and ends of the first `limit` solutions,
    /// and then stops the stream. The limit is not 0.
    pub fn up_to(
        limit: Option<u64>,
        consume: Consume<T>,
    ) -> impl FnMut(Self, &Context) -> Result<ControlFlow<()>> {
        let mut room = limit.unwrap_or(u64::MAX);
        move |Self { items, ends }, context| {
            let kept = room.min(ends.len() as u64) as usize;
            room -= kept as u64;
            let flow = consume(&items[..ends[kept - 1]], &ends[..kept], context)?;
            Ok(if room == 0 { ControlFlow::Break(()) } else { flow })
        }
    }

    /// Shows `visit` each solution that `stream` gives its consumer. Returns the number of calls.
    pub fn visit_each<R>(
        mut visit: impl FnMut(&[T]) -> ControlFlow<()>,
        stream: impl FnOnce(Consume<T>) -> Result<R>,
    ) -> Result<u64> {
        let mut calls = 0;
        stream(&mut |items, ends, _| {
            let starts = std::iter::once(&0).chain(ends);
            let solutions = starts.zip(ends).map(|(&start, &end)| &items[start..end]);
            Ok(solutions.inspect(|_| calls += 1).try_for_each(&mut visit))
        })?;
        Ok(calls)
    }
}
