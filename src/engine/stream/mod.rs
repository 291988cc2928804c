//! Streaming in order: workers compute tasks side by side, and one consumer gets their output as if
//! a single thread had done them one after another.
//!
//! Each worker has one bounded channel, and a log says which worker took each task. The consumer
//! follows the log, so the channel that it drains is always that of the earliest unfinished task,
//! which therefore never waits for a later one. A worker that runs ahead stops when its channel is
//! full, which bounds the memory.

mod batch;
mod descent;

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};

use super::context::Shared;
use super::runner::pool;
use super::{Context, Outcome, Runner, Work};
use crate::{Error, Result};
pub(crate) use batch::{Batch, Consume};
pub(crate) use descent::Descent;

/// The chunks and ends of tasks by which a worker, or a `Feed`, may run ahead.
const LEAD: usize = 256;

/// A chunk takes one place in a channel for every so many of its bytes.
const PLACE_BYTES: usize = 1 << 16;

/// Waiting output may take one part in this many of a memory limit.
pub(super) const OUTPUT_PART: u64 = 8;

/// The places that a worker needs to be of use: for a chunk, the end of its task, and its next chunk.
const LEAST_LEAD: u64 = 3;

/// How long a waiting thread goes without polling.
const PATIENCE: Duration = Duration::from_millis(20);

/// Where a task puts its output.
pub(crate) struct Sink<'a, C> {
    /// Takes a chunk and its bytes.
    send: &'a mut dyn FnMut(C, usize) -> Result<()>,
    context: &'a Context,
}

impl<'a, C> Sink<'a, C> {
    /// Hands on a chunk, and waits if the consumer is far behind. Fails if the stream has stopped;
    /// pass the error on. The chunk is of some tens of KiB at most.
    pub(crate) fn emit(&mut self, chunk: C) -> Result<()> {
        self.emit_large(chunk, 0)
    }

    /// The same for a chunk of any number of `bytes`.
    pub(crate) fn emit_large(&mut self, chunk: C, bytes: usize) -> Result<()> {
        (self.send)(chunk, bytes)
    }

    /// The worker's link to the run. A long task polls it.
    pub(crate) fn context(&self) -> &'a Context {
        self.context
    }

    /// Notes, for progress reports, that this share of all the work (0 to 1) is now done too.
    pub(crate) fn advance(&self, share: f64) {
        self.context.advance(0, share);
    }
}

/// Tasks from an iterator that may block, such as lines that are still being read from a pipe.
///
/// The iterator runs on a thread that nobody joins, so a stream can end while a read is pending.
pub(crate) struct Feed<T> {
    receiver: Receiver<Option<Result<T>>>,
    /// The end or the error that was met behind some tasks, and waits for its turn.
    held: Option<Option<Result<T>>>,
}

impl<T: Send + 'static> Feed<T> {
    /// Starts to read ahead, up to the iterator's end or its first error.
    pub(crate) fn new(tasks: impl Iterator<Item = Result<T>> + Send + 'static) -> Result<Self> {
        Self::with_lead(tasks, LEAD)
    }

    /// The same, reading up to `lead` tasks ahead.
    pub(crate) fn with_lead(
        mut tasks: impl Iterator<Item = Result<T>> + Send + 'static,
        lead: usize,
    ) -> Result<Self> {
        let (sender, receiver) = bounded(lead);
        let read = move || {
            loop {
                let task = tasks.next();
                let is_last = !matches!(task, Some(Ok(_)));
                if sender.send(task).is_err() || is_last {
                    break;
                }
            }
        };
        std::thread::Builder::new()
            .spawn(read)
            .map_err(|error| Error::io("start a thread", error))?;
        Ok(Self { receiver, held: None })
    }

    /// Waits for the next task, unless the run stops first.
    pub(crate) fn next(&mut self, context: &Context) -> Result<Option<T>> {
        // The end is a message of its own, so that a reader's panic cannot pass for it.
        let lost = || Error::Inconsistent("the reader of the input stopped".into());
        match self.held.take() {
            Some(last) => last.transpose(),
            None => receive(&self.receiver, context)?.ok_or_else(lost)?.transpose(),
        }
    }

    /// Waits for the next task, and adds those that are at hand, up to `most` in all. There are
    /// none at the end.
    pub(crate) fn next_several(&mut self, most: usize, context: &Context) -> Result<Vec<T>> {
        let Some(first) = self.next(context)? else { return Ok(Vec::new()) };
        let mut tasks = Vec::with_capacity(most);
        tasks.push(first);
        for task in self.receiver.try_iter().take(most.saturating_sub(1)) {
            match task {
                Some(Ok(task)) => tasks.push(task),
                last => self.held = Some(last),
            }
        }
        Ok(tasks)
    }
}

enum Message<C> {
    Chunk(C),
    /// Takes up a place for the large chunk before it.
    Padding,
    /// The task is over, or could not be had.
    End(Result<()>),
}

impl Runner {
    /// Runs `work` on every task, and gives what it emits to `consume`, in the order of the tasks
    /// and on the caller's thread. The answer is `Break` if `consume` stopped the stream.
    ///
    /// `tasks` gives the next task, or `None` at the end. It must poll if it can take long, as
    /// `|context| feed.next(context)` does for a `Feed`. An error from it or from `work` takes
    /// its turn: all the output before it is consumed, and none after. Handing over a chunk costs
    /// up to a few microseconds, so tasks that are smaller than that should come in batches.
    pub(crate) fn stream<T, S, C: Send>(
        &self,
        tasks: impl FnMut(&Context) -> Result<Option<T>> + Send,
        scratch: impl Fn() -> S + Sync,
        work: impl Fn(T, &mut S, &mut Sink<'_, C>) -> Result<()> + Sync,
        consume: impl FnMut(C, &Context) -> Result<ControlFlow<()>>,
    ) -> Result<Outcome<ControlFlow<()>>> {
        let (started, threads) = (Instant::now(), self.thread_count()?);
        let places = self.memory_limit.unwrap_or(u64::MAX) / OUTPUT_PART / PLACE_BYTES as u64;
        let workers = (places / LEAST_LEAD).clamp(1, self.workers()? as u64);
        let shared = self.shared_for_shares(workers as usize);
        let (answer, (work, units)) = if workers == 1 {
            alone(&Context::new(shared), tasks, scratch(), work, consume)?
        } else {
            // One place is for the chunk that a worker is making.
            let lead = (places / workers - 1).min(LEAD as u64) as usize;
            together(&shared, (workers as usize, lead), tasks, scratch, work, consume)?
        };
        Ok(Outcome { answer, work, units, threads, elapsed: started.elapsed() })
    }
}

/// How a stream ended, with its work and the number of its tasks.
type Ending = (ControlFlow<()>, (Option<Work>, u64));

/// The whole stream on the caller's thread.
fn alone<T, S, C>(
    context: &Context,
    mut tasks: impl FnMut(&Context) -> Result<Option<T>>,
    mut scratch: S,
    work: impl Fn(T, &mut S, &mut Sink<'_, C>) -> Result<()>,
    mut consume: impl FnMut(C, &Context) -> Result<ControlFlow<()>>,
) -> Result<Ending> {
    let mut verdict = Ok(ControlFlow::Continue(()));
    let goes_on = |verdict: &Result<_>| matches!(verdict, Ok(ControlFlow::Continue(())));
    while goes_on(&verdict) {
        context.poll()?;
        let Some(task) = tasks(context)? else { break };
        let send = &mut |chunk, _| {
            if goes_on(&verdict) {
                verdict = context.poll().and_then(|()| consume(chunk, context));
            }
            if goes_on(&verdict) { Ok(()) } else { Err(Error::Cancelled) }
        };
        let result = work(task, &mut scratch, &mut Sink { send, context });
        context.advance(1, 0.0);
        if goes_on(&verdict) {
            result?;
        }
    }
    Ok((verdict?, (context.work(), context.units())))
}

/// The stream on a pool of workers, with the caller's thread as the consumer.
fn together<T, S, C: Send>(
    shared: &Arc<Shared>,
    (threads, lead): (usize, usize),
    tasks: impl FnMut(&Context) -> Result<Option<T>> + Send,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(T, &mut S, &mut Sink<'_, C>) -> Result<()> + Sync,
    consume: impl FnMut(C, &Context) -> Result<ControlFlow<()>>,
) -> Result<Ending> {
    let (log, takers) = unbounded();
    let source = Mutex::new(Some((tasks, log)));
    let totals = Mutex::new((None, 0));
    let answer = pool(threads)?.in_place_scope(|scope| {
        let mut outputs = Vec::new();
        for worker in 0..threads {
            let (output, receiver) = bounded(lead);
            outputs.push(receiver);
            let (source, totals, scratch, work) = (&source, &totals, &scratch, &work);
            scope.spawn(move |_| {
                let context = &Context::new(Arc::clone(shared));
                let send = &mut |chunk, bytes: usize| {
                    let padding =
                        (1..bytes.div_ceil(PLACE_BYTES).min(lead + 1)).map(|_| Message::Padding);
                    let mut messages = std::iter::once(Message::Chunk(chunk)).chain(padding);
                    messages.try_for_each(|one| output.send(one)).map_err(|_| Error::Cancelled)
                };
                let mut own = None;
                while let Some(task) = take(source, worker, context) {
                    let result = task.and_then(|task| {
                        work(task, own.get_or_insert_with(scratch), &mut Sink { send, context })
                    });
                    context.advance(1, 0.0);
                    let failed = result.is_err();
                    if output.send(Message::End(result)).is_err() || failed {
                        break;
                    }
                }
                if let Ok(mut totals) = totals.lock() {
                    *totals = (Work::sum(totals.0, context.work()), totals.1 + context.units());
                }
            });
        }
        let answer = follow(&takers, &outputs, &Context::new(Arc::clone(shared)), consume);
        // This stops the workers that compute, and dropping `outputs` those that wait.
        shared.failed.store(true, Relaxed);
        answer
    })?;
    Ok((answer, totals.into_inner().unwrap_or_default()))
}

/// Takes the next task, and logs who took it. The end, or an error, closes the source and its log.
fn take<T>(
    source: &Mutex<Option<(impl FnMut(&Context) -> Result<Option<T>>, Sender<usize>)>>,
    worker: usize,
    context: &Context,
) -> Option<Result<T>> {
    let mut source = source.lock().ok()?;
    let (tasks, log) = source.as_mut()?;
    let task = context.poll().and_then(|()| tasks(context)).transpose();
    if task.is_some() {
        log.send(worker).ok()?;
    }
    if !matches!(task, Some(Ok(_))) {
        *source = None;
    }
    task
}

/// Consumes the output of each task in the order of the log.
fn follow<C>(
    takers: &Receiver<usize>,
    outputs: &[Receiver<Message<C>>],
    context: &Context,
    mut consume: impl FnMut(C, &Context) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    while let Some(worker) = receive(takers, context)? {
        loop {
            // Only a worker that panics leaves in the middle of a task, and the pool reports that.
            match receive(&outputs[worker], context)?.ok_or(Error::Cancelled)? {
                Message::Chunk(chunk) => {
                    if consume(chunk, context)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                Message::Padding => {}
                Message::End(result) => break result?,
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// Waits for a message, polling meanwhile. `None` once the senders have left.
fn receive<M>(channel: &Receiver<M>, context: &Context) -> Result<Option<M>> {
    loop {
        context.poll()?;
        match channel.recv_timeout(PATIENCE) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

#[cfg(test)]
mod tests;
