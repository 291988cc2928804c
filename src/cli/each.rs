//! Answers a file of many puzzles: side by side, in input order, and as they arrive.
//!
//! A worker takes as many puzzles as fill about a millisecond, so quick puzzles share the cost of
//! handing over and of writing. A pipe has a thread that reads ahead, and a worker takes only what is
//! waiting there, so a puzzle from a pipe is answered at once.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::driver::Driver;
use super::flags::{CountFlags, RunFlags};
use super::lines::print_lines;
use super::record::{Format, Record};
use super::status::{Status, note};
use crate::engine::{Context, Feed, Runner, Sink, Work};
use crate::input::Input;
use crate::{Error, Result};

/// The most puzzles that a worker takes at once.
const LARGEST_TASK: usize = 512;

/// The puzzles that may wait for a worker.
const READ_AHEAD: usize = 2 * LARGEST_TASK;

/// The time that a task should take.
const TASK_TIME: Duration = Duration::from_millis(1);

/// Output is handed on when it reaches this size, or has waited this long.
const CHUNK_BYTES: usize = 1 << 15;
const CHUNK_TIME: Duration = Duration::from_millis(50);

/// A run that takes longer than this reads its file a second time, to know its length for progress.
const SHORT_RUN: Duration = Duration::from_millis(700);

/// A puzzle, or why there is none, with the line on which it starts.
///
/// An [`Error::Invalid`] names its own place, and the run goes on after it. Any other error ends it.
pub type Entry<P> = (u64, Result<P>);

/// The entries of an input.
pub type Entries<P> = Box<dyn Iterator<Item = Entry<P>> + Send>;

/// Answers one puzzle, with a value that its thread keeps.
pub type Answer<'a, P, S> = &'a (dyn Fn(P, &mut S, &mut Reply) -> Result<()> + Sync);

/// What a status of 0 tells a script, and so what must be known before a closed pipe may give it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vouches {
    Nothing,
    /// The answers that were printed are solutions.
    Solved,
    /// All of the input is valid.
    Checked,
}

/// One command on one file.
pub struct Each<'a> {
    /// The value of the field `puzzle`, such as "sudoku".
    pub puzzle: &'static str,
    pub vouches: Vouches,
    /// The names of the fields of an answer's record, in order. `puzzle` and `line` go before them
    /// and `error` after.
    pub fields: &'a [&'static str],
    /// The argument FILE.
    pub file: Option<&'a Path>,
    /// Whether a second input is read beside it, which may be a pipe.
    pub is_paired: bool,
    pub format: Format,
    /// Whether a blank line parts the answers in the text format, as it does drawn boards.
    pub is_spaced: bool,
    /// The fields after `error`.
    pub last: Record,
    pub has_stats: bool,
    pub run: &'a RunFlags,
}

/// Where the workers get their entries.
enum Supply<I: Iterator> {
    /// Reading never waits for a writer, so they do it themselves.
    File(I),
    Live(Feed<I::Item>),
}

/// A stretch of the output.
#[derive(Default)]
struct Chunk {
    text: Vec<u8>,
    /// Each note, after the length of the text that goes before it.
    notes: Vec<(usize, String)>,
    status: Option<Status>,
}

/// Where the answer to one puzzle goes.
pub struct Reply<'a, 'b> {
    each: &'a Each<'a>,
    source: &'a str,
    line: u64,
    /// What the worker had done before this puzzle.
    earlier: Work,
    chunk: Chunk,
    sink: &'a mut Sink<'b, Chunk>,
}

impl<'b> Reply<'_, 'b> {
    /// The worker's link to the run.
    pub fn context(&self) -> &'b Context {
        self.sink.context()
    }

    /// The line on which the puzzle starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Prints a record, of which a puzzle may have any number. Only one of the two functions is
    /// called: `text` appends the text format, with or without its last line ending.
    pub fn write(
        &mut self,
        record: impl FnOnce() -> Record,
        text: impl FnOnce(&mut Vec<u8>),
    ) -> Result<()> {
        self.write_with(record, None, text)
    }

    fn write_with(
        &mut self,
        record: impl FnOnce() -> Record,
        error: Option<&str>,
        text: impl FnOnce(&mut Vec<u8>),
    ) -> Result<()> {
        let work = self.context().work().filter(|_| self.each.has_stats && error.is_none());
        let stats = work.map_or_else(Record::default, |Work { nodes, pruned, .. }| {
            let nodes = Record::default().with("nodes", (nodes - self.earlier.nodes).to_string());
            nodes.with("pruned", (pruned - self.earlier.pruned).to_string())
        });
        let whole = || self.each.framed(self.line, record(), error).filled_from(stats);
        self.each.encode(whole, text, &mut self.chunk.text);
        if self.chunk.text.len() >= CHUNK_BYTES { self.flush() } else { Ok(()) }
    }

    /// Writes "note: FILE, line N: `words`" to standard error, in its turn.
    pub fn note(&mut self, words: impl Display) {
        self.tell(format!("note: {}, line {}: {words}", self.source, self.line));
    }

    /// Writes a line to standard error as it is, in its turn.
    fn tell(&mut self, line: String) {
        self.chunk.notes.push((self.chunk.text.len(), line));
    }

    /// Makes the exit status at least `status`.
    pub fn raise(&mut self, status: Status) {
        self.chunk.status = self.chunk.status.max(Some(status));
    }

    /// Hands on the answers so far. Call it before work that may take long.
    pub fn flush(&mut self) -> Result<()> {
        let Chunk { text, notes, status } = &self.chunk;
        if text.is_empty() && notes.is_empty() && status.is_none() {
            return Ok(());
        }
        self.sink.emit(std::mem::take(&mut self.chunk))
    }

    fn refuse(&mut self, fault: &str) -> Result<()> {
        let each = self.each;
        self.write_with(|| Record::blank(each.fields), Some(fault), |text| text.extend(b"error"))?;
        self.tell(format!("error: {fault}"));
        self.raise(Status::BadInput);
        Ok(())
    }
}

/// The error for an input without a puzzle.
pub fn nothing_in(source: &str) -> Error {
    Error::Invalid(format!("{source} holds no puzzle; is this the right file?"))
}

impl<'a> Each<'a> {
    /// A command whose answers are single lines, and whose status vouches for nothing.
    pub fn new(
        puzzle: &'static str,
        fields: &'a [&'static str],
        file: Option<&'a Path>,
        format: Format,
        run: &'a RunFlags,
    ) -> Self {
        Self {
            puzzle,
            vouches: Vouches::Nothing,
            fields,
            file,
            is_paired: false,
            format,
            is_spaced: false,
            last: Record::default(),
            has_stats: false,
            run,
        }
    }

    /// Adds the fields of a count that runs on the engine, so that one that does not has them too.
    pub fn counting(self, flags: &CountFlags) -> Self {
        let last = Record::default()
            .with("threads", self.run.threads.unwrap_or_else(Runner::usable_cores));
        let stats = Record::blank(&["nodes", "pruned"]).with("units", "1");
        Self {
            last: if flags.stats { last.followed_by(stats) } else { last },
            has_stats: flags.stats,
            ..self
        }
    }

    /// Calls `answer` on each of `entries`, with one `scratch` value for each thread, and returns
    /// the highest status met. `source` is the input's name.
    ///
    /// An [`Error::Invalid`] from `answer` becomes that puzzle's error record, with its place added.
    /// The puzzles that a worker took together first go through `prepare`.
    pub fn answer<P: Send + 'static, S>(
        &self,
        source: &str,
        entries: Entries<P>,
        prepare: &(dyn Fn(&mut [Entry<P>]) + Sync),
        scratch: &(dyn Fn() -> S + Sync),
        answer: Answer<P, S>,
    ) -> Result<Status> {
        let driver = Driver::new(self.run).among_answers();
        let mut supply = if self.plain_file().is_some() && !self.is_paired {
            Supply::File(entries.fuse())
        } else {
            Supply::Live(Feed::with_lead(entries.map(Ok), READ_AHEAD)?)
        };
        let task_size = AtomicUsize::new(1);
        let mut last_line = 0;
        let started = Instant::now();
        let length = OnceLock::new();
        let tasks = |context: &Context| {
            let most = task_size.load(Relaxed);
            let entries = match &mut supply {
                Supply::File(entries) => entries.take(most).collect(),
                Supply::Live(feed) => feed.next_several(most, context)?,
            };
            let Some(&(line, _)) = entries.last() else { return Ok(None) };
            let mut share = 0.0;
            if started.elapsed() > SHORT_RUN
                && let Some(lines) = length.get_or_init(|| self.lines())
            {
                share = line.saturating_sub(std::mem::replace(&mut last_line, line)) as f64 / lines;
            }
            Ok(Some((entries, share)))
        };
        let work = |(mut entries, share): (Vec<Entry<P>>, f64),
                    own: &mut S,
                    sink: &mut Sink<Chunk>| {
            let began = Instant::now();
            let size = entries.len();
            let mut reply = Reply {
                each: self,
                source,
                line: 0,
                earlier: Work::default(),
                chunk: Chunk::default(),
                sink,
            };
            let mut due = began + CHUNK_TIME;
            prepare(&mut entries);
            let result = entries.into_iter().try_for_each(|(line, puzzle)| {
                (reply.line, reply.earlier) = (line, reply.context().work().unwrap_or_default());
                match puzzle.map(|puzzle| answer(puzzle, own, &mut reply)) {
                    Err(Error::Invalid(fault)) => reply.refuse(&fault)?,
                    Ok(Err(Error::Invalid(fault))) => {
                        reply.refuse(&format!("{source}, line {line}: {fault}"))?;
                    }
                    result => result??,
                }
                let now = Instant::now();
                if now >= due {
                    due = now + CHUNK_TIME;
                    reply.flush()?;
                }
                Ok(())
            });
            let fitting = size as f64 * TASK_TIME.div_duration_f64(began.elapsed());
            task_size.store((fitting as usize).clamp(1, LARGEST_TASK.min(4 * size)), Relaxed);
            let flushed = reply.flush();
            sink.advance(share);
            result.and(flushed)
        };

        let mut status = Status::Done;
        let mut is_first = true;
        let mut header = Some(self.format.header(&self.schema(0)));
        let print = |chunk: Chunk, context: &Context| {
            status = status.max(chunk.status.unwrap_or(status));
            print_lines(header.take().unwrap_or_default().as_bytes(), context)?;
            let mut done = 0;
            if !chunk.text.is_empty() && std::mem::take(&mut is_first) {
                done = usize::from(chunk.text[0] == b'\n');
            }
            for (before, words) in &chunk.notes {
                print_lines(&chunk.text[done..done.max(*before)], context)?;
                done = done.max(*before);
                note(words);
            }
            print_lines(&chunk.text[done..], context)?;
            Ok(ControlFlow::Continue(()))
        };
        let label = format!("{} {source}", self.puzzle);
        let ended = driver.run(&label, |runner| runner.stream(tasks, scratch, work, print));
        if ended.as_ref().is_ok_and(|outcome| outcome.units == 0) {
            return Err(nothing_in(source));
        }
        match self.vouches {
            Vouches::Checked => status.unless_cut_short(ended.map(drop)),
            Vouches::Solved if is_first => status.unless_cut_short(ended.map(drop)),
            Vouches::Solved | Vouches::Nothing => status.despite(ended.map(drop)),
        }
    }

    /// Appends a whole record, or what `text` does in the text format, and a line ending.
    pub fn encode(
        &self,
        record: impl FnOnce() -> Record,
        text: impl FnOnce(&mut Vec<u8>),
        output: &mut Vec<u8>,
    ) {
        if let Some(encoder) = self.format.encoder() {
            output.extend(encoder.line(&record()).as_bytes());
        } else {
            output.extend(self.is_spaced.then_some(b'\n'));
            text(output);
        }
        if output.last() != Some(&b'\n') {
            output.push(b'\n');
        }
    }

    fn framed(&self, line: u64, fields: Record, error: Option<&str>) -> Record {
        let head = Record(Vec::with_capacity(16)).with("puzzle", self.puzzle).with("line", line);
        head.followed_by(fields).with_optional("error", error).followed_by(self.last.clone())
    }

    /// The record of the puzzle on `line`, without its answer.
    pub fn schema(&self, line: u64) -> Record {
        self.framed(line, Record::blank(self.fields), None)
    }

    /// The input, if it never waits for a writer and can be read twice.
    pub fn plain_file(&self) -> Option<&Path> {
        // Opening /dev/stdin again may share its position.
        let path = self.file.filter(|&path| path != Path::new("-") && !path.starts_with("/dev"))?;
        path.symlink_metadata().is_ok_and(|facts| facts.is_file()).then_some(path)
    }

    /// The number of lines of such an input.
    fn lines(&self) -> Option<f64> {
        Some(Input::open(Some(self.plain_file()?)).ok()?.count().max(1) as f64)
    }
}
