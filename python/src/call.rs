//! Runs work on a thread of its own, while Python's thread waits without the GIL.
//!
//! The waiting thread sees to signals, the progress bar and notes, so no working thread ever touches Python.
//! It takes no lock that they hold, and no thread outlives its call, which is why a `fork` does no harm.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use everyway::engine::{Cancel, Runner, spawn_with_alarm};
use everyway::{Error, Result};
use pyo3::prelude::*;

use crate::memory;
use crate::options::{Options, Size, failure, raise};

/// The time between two looks at signals.
const GLANCE: Duration = Duration::from_millis(50);

/// How long work that has nothing to save may take to stop, before it is left to end by itself.
const GRACE: Duration = Duration::from_millis(700);

/// The messages by which the work may run ahead.
const LEAD: usize = 64;

enum Message<T> {
    /// The name of a function of `everyway._notes`, and its text.
    Note(&'static str, String),
    Item(T),
    End(Result<()>),
}

/// Sends a [`Message::Note`].
type Note = Arc<dyn Fn(&'static str, &str) + Send + Sync>;

/// What the work has of its call.
pub struct Errand<'a> {
    pub runner: &'a Runner,
    pub note: Note,
}

impl Errand<'_> {
    /// Tells the user how the input was read, or what is odd about it.
    pub fn warn(&self, text: &str) {
        (self.note)("warn", text);
    }
}

#[derive(Default)]
struct Signs {
    cancel: Cancel,
    /// Whether the system has refused it memory.
    is_starved: AtomicBool,
    /// The bits of the share that is done.
    fraction: AtomicU64,
}

/// The keywords that every call takes.
pub struct Call {
    pub runner: Runner,
    pub threads: Option<usize>,
    /// Whether the work is small and soon over, and so may run on the caller's thread.
    pub is_quick: bool,
    /// Whether it saves a checkpoint when it is stopped.
    pub is_saving: bool,
    signs: Arc<Signs>,
    time_limit: Option<(Instant, Duration)>,
    bar: Option<Py<PyAny>>,
}

impl Call {
    /// Takes the last of the `options`. A progress bar gets the `label`.
    pub fn new(mut options: Options, label: &str) -> PyResult<Self> {
        memory::prepare()?;
        let signs = Arc::<Signs>::default();
        let mut runner = Runner::new().cancel(signs.cancel.clone());
        let threads = options.get::<u32>("threads")?.map(|threads| threads as usize);
        let (limit, memory) = (options.get("time_limit")?, options.get("memory")?);
        runner = threads.into_iter().fold(runner, Runner::threads);
        runner = limit.into_iter().fold(runner, Runner::time_limit);
        runner = memory.into_iter().fold(runner, |runner, Size(bytes)| runner.memory_limit(bytes));
        let progress = options.take("progress")?;
        options.finish()?;
        let open = |progress: Bound<PyAny>| {
            let module = progress.py().import("everyway._progress")?;
            module
                .call_method1("bar", (progress, label))?
                .extract::<Option<Py<PyAny>>>()
                .map_err(PyErr::from)
        };
        let bar = progress.map(open).transpose()?.flatten();
        if bar.is_some() {
            let signs = Arc::clone(&signs);
            runner =
                runner.on_progress(move |now| signs.fraction.store(now.fraction.to_bits(), SeqCst));
        }
        let time_limit = limit.map(|limit| (Instant::now(), limit));
        Ok(Self { runner, threads, is_quick: false, is_saving: false, signs, time_limit, bar })
    }

    pub fn quick(self, is_quick: bool) -> Self {
        Self { is_quick, ..self }
    }

    /// The result of `work`. An exception in a signal handler or the progress bar stops it.
    pub fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Errand) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let mut running = self.start(py, |errand, send| send(work(errand)?))?;
        let answer = running.next(py).inspect_err(|_| running.stop(py))?;
        running.close_bar(py, true)?;
        answer.ok_or_else(|| raise(Error::Inconsistent("a call ended without an answer".into())))
    }

    /// Starts `work`, which is given a way to send items that fails once they are no longer wanted.
    pub fn start<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Errand, &dyn Fn(T) -> Result<()>) -> Result<()> + Send + 'static,
    ) -> PyResult<Running<T>> {
        let (sender, receiver) = sync_channel(LEAD);
        let runner = self.runner.clone();
        if self.is_quick && self.threads.is_none_or(|threads| threads == 1) {
            py.detach(move || serve(&runner.threads(1), &sender, work));
        } else {
            let signs = Arc::clone(&self.signs);
            let alarm = Arc::new(move || {
                signs.is_starved.store(true, SeqCst);
                signs.cancel.cancel();
            });
            spawn_with_alarm(alarm, move || serve(&runner, &sender, work)).map_err(raise)?;
        }
        Ok(Running { call: self, receiver, ahead: None, starved_since: None })
    }
}

fn serve<T: Send + 'static>(
    runner: &Runner,
    sender: &SyncSender<Message<T>>,
    work: impl FnOnce(&Errand, &dyn Fn(T) -> Result<()>) -> Result<()>,
) {
    let notes = sender.clone();
    let note = Arc::new(move |kind, text: &str| drop(notes.send(Message::Note(kind, text.into()))));
    let send = |item| sender.send(Message::Item(item)).map_err(|_| Error::Cancelled);
    let ended = catch_unwind(AssertUnwindSafe(|| work(&Errand { runner, note }, &send)));
    let ended = ended.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Error::Inconsistent(format!("the engine panicked: {text}")))
    });
    let _ = sender.send(Message::End(ended));
}

/// Work that has been started.
pub struct Running<T> {
    call: Call,
    receiver: Receiver<Message<T>>,
    /// A message that was received, and left for its turn.
    ahead: Option<Message<T>>,
    starved_since: Option<Instant>,
}

impl<T: Send> Running<T> {
    fn receive(&mut self, py: Python<'_>) -> std::result::Result<Message<T>, RecvTimeoutError> {
        let receiver = &mut self.receiver;
        let at_once = self.ahead.take().or_else(|| receiver.try_recv().ok());
        at_once.map_or_else(|| py.detach(move || receiver.recv_timeout(GLANCE)), Ok)
    }

    /// The next item, if it has come and is wanted.
    pub fn at_hand(&mut self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        match self.ahead.take().or_else(|| self.receiver.try_recv().ok())? {
            Message::Item(item) if is_wanted(&item) => return Some(item),
            message => self.ahead = Some(message),
        }
        None
    }

    /// Waits for the next item, or the end. After an error of Python's own, the work goes on.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        loop {
            match self.receive(py) {
                Ok(Message::Item(item)) => return Ok(Some(item)),
                Ok(Message::Note(kind, text)) => {
                    py.import("everyway._notes")?.call_method1(kind, (text,))?;
                }
                Ok(Message::End(Ok(()))) => return Ok(None),
                Ok(Message::End(Err(_))) if self.is_starved() => return Err(out_of_memory()),
                Ok(Message::End(Err(error))) => return Err(raise(error)),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(failure(
                        "cancelled",
                        "an earlier error has ended this; start again",
                    ));
                }
                Err(RecvTimeoutError::Timeout) => {
                    self.attend(py)?;
                    self.require_timely()?;
                }
            }
        }
    }

    /// Runs Python's signal handlers, and moves the bar.
    pub fn attend(&self, py: Python<'_>) -> PyResult<()> {
        py.check_signals()?;
        let fraction = f64::from_bits(self.call.signs.fraction.load(SeqCst));
        self.call.bar.iter().try_for_each(|bar| bar.call_method1(py, "show", (fraction,)).map(drop))
    }

    fn is_starved(&self) -> bool {
        self.call.signs.is_starved.load(SeqCst)
    }

    /// Fails for work that should have ended by itself, but waits for memory or its input.
    fn require_timely(&mut self) -> PyResult<()> {
        if self.is_starved()
            && self.starved_since.get_or_insert_with(Instant::now).elapsed() > GRACE
        {
            return Err(out_of_memory());
        }
        match self.call.time_limit.filter(|_| !self.call.is_saving) {
            Some((began, limit)) if began.elapsed().saturating_sub(limit) > GRACE => {
                Err(raise(Error::TimeLimit(limit)))
            }
            _ => Ok(()),
        }
    }

    /// Stops the work, and waits for it. Only a further signal cuts short the saving of a checkpoint.
    pub fn stop(&mut self, py: Python<'_>) {
        self.call.signs.cancel.cancel();
        let began = Instant::now();
        while !matches!(self.receive(py), Err(RecvTimeoutError::Disconnected)) {
            let is_worth_it = self.call.is_saving && !self.is_starved();
            if began.elapsed() > GRACE && (!is_worth_it || py.check_signals().is_err()) {
                break;
            }
        }
        // The error that stopped the work is the one to raise.
        let _ = self.close_bar(py, false);
    }

    pub fn close_bar(&mut self, py: Python<'_>, is_done: bool) -> PyResult<()> {
        self.call
            .bar
            .take()
            .map_or(Ok(()), |bar| bar.call_method1(py, "close", (is_done,)).map(drop))
    }
}

fn out_of_memory() -> PyErr {
    failure("memory", "out of memory; allow more, use fewer threads or give a smaller problem")
}

/// Panics, or asks for more memory than any machine has, so that tests can see the interpreter live on.
#[pyfunction]
pub fn provoke(py: Python<'_>, panic: bool, options: Options) -> PyResult<usize> {
    Call::new(options, "")?.run(py, move |_| match panic {
        true => panic!("it was provoked"),
        false => Ok(std::hint::black_box(vec![1_u8; 1 << 60]).len()),
    })
}
