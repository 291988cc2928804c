//! Streaming in order: workers compute tasks side by side, and one consumer gets their output as if
//! a single thread had done them one after another.
//!
//! Each worker has one bounded channel, and a log says which worker took each task. The consumer
//! follows the log, so the channel that it drains is always that of the earliest unfinished task,
//! which therefore never waits for a later one. A worker that runs ahead stops when its channel is
//! full, which bounds the memory. The channel only announces chunks, which wait in a queue beside it,
//! so that channels and threads are compiled once for all streams.

mod batch;
mod descent;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded, unbounded};

use super::context::Shared;
use super::memory::OUTPUT_PART;
use super::threads::{hold, pool};
use super::{Context, Outcome, Runner};
use crate::{Error, Result};
pub(crate) use batch::{Batch, Consume};
pub(crate) use descent::Descent;

/// The chunks and ends of tasks by which a worker, or a `Feed`, may run ahead.
const LEAD: usize = 256;

/// A chunk takes one place in a channel for every so many of its bytes.
const PLACE_BYTES: usize = 1 << 16;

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

enum Message {
    /// The worker has taken the next task. This goes to the log.
    Taken,
    Chunk,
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
        mut consume: impl FnMut(C, &Context) -> Result<ControlFlow<()>>,
    ) -> Result<Outcome<ControlFlow<()>>> {
        let places = self.memory_limit.unwrap_or(u64::MAX) / OUTPUT_PART / PLACE_BYTES as u64;
        let workers = (places / LEAST_LEAD).clamp(1, self.workers()? as u64);
        // One place is for the chunk that a worker is making.
        let lead = (places / workers).saturating_sub(1).min(LEAD as u64) as usize;
        let chunks = Vec::from_iter((0..workers).map(|_| Mutex::new(VecDeque::new())));
        let source = Mutex::new(Some(tasks));
        let serve = |worker: usize, post: &dyn Fn(Message) -> bool, context: &Context| {
            let send = &mut |chunk, bytes| {
                hold(&chunks[worker]).push_back(chunk);
                announce(post, bytes, lead)
            };
            let mut own = None;
            while let Some(task) = take(&source, post, context) {
                let sink = &mut Sink { send, context };
                let result =
                    task.and_then(|task| work(task, own.get_or_insert_with(&scratch), sink));
                context.advance(1, 0.0);
                let has_failed = result.is_err();
                if !post(Message::End(result)) || has_failed {
                    break;
                }
            }
        };
        let consume = &mut |worker: usize, context: &Context| {
            let chunk = hold(&chunks[worker]).pop_front();
            consume(chunk.expect("it was announced"), context)
        };
        let started = Instant::now();
        let shared = self.shared_for_shares(workers as usize);
        let answer = match workers {
            1 => alone(&shared, &serve, consume),
            _ => together(&shared, workers as usize, lead, &serve, consume),
        };
        self.outcome(answer?, &shared, started)
    }
}

/// The loop of the worker of some number. It posts messages until one is refused.
type Serve<'a> = &'a (dyn Fn(usize, &dyn Fn(Message) -> bool, &Context) + Sync);

/// Consumes the next chunk of the worker of some number.
type Deliver<'a> = &'a mut dyn FnMut(usize, &Context) -> Result<ControlFlow<()>>;

/// Takes the next task, and logs who took it. The end, or an error, closes the source.
fn take<T>(
    source: &Mutex<Option<impl FnMut(&Context) -> Result<Option<T>>>>,
    post: &dyn Fn(Message) -> bool,
    context: &Context,
) -> Option<Result<T>> {
    let mut source = source.lock().ok()?;
    let tasks = source.as_mut()?;
    let task = context.poll().and_then(|()| tasks(context)).transpose();
    if !matches!(task, Some(Ok(_))) {
        *source = None;
    }
    task.filter(|_| post(Message::Taken))
}

/// Tells the consumer of a chunk, and waits for the places that its `bytes` take.
fn announce(post: &dyn Fn(Message) -> bool, bytes: usize, lead: usize) -> Result<()> {
    let padding = (1..bytes.div_ceil(PLACE_BYTES).min(lead + 1)).map(|_| Message::Padding);
    std::iter::once(Message::Chunk).chain(padding).all(post).then_some(()).ok_or(Error::Cancelled)
}

/// The whole stream on the caller's thread.
fn alone(shared: &Arc<Shared>, serve: Serve, consume: Deliver) -> Result<ControlFlow<()>> {
    let context = Context::new(Arc::clone(shared));
    let consumer = RefCell::new((consume, Ok(ControlFlow::Continue(()))));
    let goes_on = |verdict: &Result<_>| matches!(verdict, Ok(ControlFlow::Continue(())));
    let post = |message| {
        let (consume, verdict) = &mut *consumer.borrow_mut();
        match message {
            _ if !goes_on(verdict) => {}
            Message::Chunk => *verdict = context.poll().and_then(|()| consume(0, &context)),
            Message::End(result) => *verdict = result.map(ControlFlow::Continue),
            Message::Taken | Message::Padding => {}
        }
        goes_on(verdict)
    };
    serve(0, &post, &context);
    context.end();
    consumer.into_inner().1
}

/// The stream on a pool of workers, with the caller's thread as the consumer.
fn together(
    shared: &Arc<Shared>,
    workers: usize,
    lead: usize,
    serve: Serve,
    consume: Deliver,
) -> Result<ControlFlow<()>> {
    pool(workers)?.in_place_scope(|scope| {
        let (log, takers) = unbounded();
        let mut outputs = Vec::new();
        for (worker, log) in std::iter::repeat_n(log, workers).enumerate() {
            let (output, receiver) = bounded(lead);
            outputs.push(receiver);
            scope.spawn(move |_| {
                let context = Context::new(Arc::clone(shared));
                let post = |message| match message {
                    Message::Taken => log.send(worker).is_ok(),
                    message => output.send(message).is_ok(),
                };
                serve(worker, &post, &context);
                context.end();
            });
        }
        let answer = follow(&takers, &outputs, &Context::new(Arc::clone(shared)), consume);
        // This stops the workers that compute, and dropping `outputs` those that wait.
        shared.failed.store(true, Relaxed);
        answer
    })
}

/// Consumes the output of each task in the order of the log.
fn follow(
    takers: &Receiver<usize>,
    outputs: &[Receiver<Message>],
    context: &Context,
    consume: Deliver,
) -> Result<ControlFlow<()>> {
    while let Some(worker) = receive(takers, context)? {
        loop {
            // Only a worker that panics leaves in the middle of a task, and the pool reports that.
            match receive(&outputs[worker], context)?.ok_or(Error::Cancelled)? {
                Message::Chunk if consume(worker, context)?.is_break() => {
                    return Ok(ControlFlow::Break(()));
                }
                Message::End(result) => break result?,
                _ => {}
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
