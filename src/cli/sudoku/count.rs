//! `everyway sudoku count`: one thread a puzzle, or all threads for a sparse puzzle that is alone.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, Command, FromArgMatches};
use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};

use super::puzzles::Puzzles;
use super::{MethodFlags, note_clash, posed};
use crate::cli::batch::{Batch, Entry, Vouches};
use crate::cli::driver::{Counter, Question};
use crate::cli::flags::CountFlags;
use crate::cli::record::Record;
use crate::cli::signals::Signals;
use crate::cli::status::{Status, note};
use crate::cli::values;
use crate::engine::{Context, Problem};
use crate::sudoku::{Count, Grid, Solver};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway sudoku count puzzles.txt              a count for each puzzle
  everyway sudoku count puzzles.txt --limit 2    0, 1, or 2 for several solutions
  everyway sudoku count sparse.txt --estimate
  everyway sudoku count sparse.txt --checkpoint sparse.save";

/// A puzzle with this many solutions may take long.
const MANY: u64 = 10_000;

/// With fewer clues than this, a count takes hours or far longer.
const FEW_CLUES: usize = 13;

/// How long a pipe has to show that it holds only one puzzle.
const PATIENCE: Duration = Duration::from_millis(250);

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Puzzles, each a line of 81 cells or nine rows [default: standard input]
    file: Option<PathBuf>,
    /// Stop each count at K
    #[arg(long, value_name = "K", allow_negative_numbers = true, conflicts_with_all = ["estimate", "checkpoint", "shard"])]
    limit: Option<u64>,
    #[command(flatten)]
    method: MethodFlags,
    /// Cells that are filled to cut a single puzzle into units of work [default: automatic]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true, help_heading = "Method")]
    split_depth: Option<u32>,
    #[command(flatten)]
    flags: CountFlags,
}

/// The count that the words of a checkpoint's command ask for. The grid stands in place of FILE.
pub fn rebuild(words: &[&str]) -> Option<Result<(Question, impl Problem + use<>)>> {
    let matches = Arguments::augment_args(Command::new("sudoku")).try_get_matches_from(words);
    let arguments = Arguments::from_arg_matches(&matches.ok()?).ok()?;
    let puzzle = arguments.file.as_ref()?.to_str()?.parse().ok()?;
    Some(arguments.question(puzzle).and_then(|(question, count)| Ok((question, count.problem()?))))
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let (mut counter, (method, isa)) =
            (Counter::new(&self.flags, signals), self.method.require()?);
        let puzzles = Puzzles::open(self.file.as_deref())?;
        let source = puzzles.name();
        let CountFlags { estimate, checkpoint, shard, stats, .. } = &self.flags;
        let is_long_run = *estimate || checkpoint.is_some() || shard.is_some();
        let mut opening = Opening::read(puzzles.grids())?;
        let is_alone =
            self.limit.is_none() && opening.is_single((!is_long_run).then_some(PATIENCE));
        let is_sparse = |puzzle: &Grid| {
            Solver::new(method, isa)
                .count(puzzle.cells(), Some(MANY), &Context::default())
                .is_ok_and(|count| count == MANY)
        };
        match &opening.seen[..] {
            [(line, Ok(puzzle))] if is_alone && (is_long_run || *stats || is_sparse(puzzle)) => {
                match puzzle.clash() {
                    Some(clash) => note(format_args!("note: {source}, line {line}: the clues clash: {clash}")),
                    None if !is_long_run && puzzle.clues() < FEW_CLUES => note(format_args!("note: {}", warning(puzzle))),
                    None => {}
                }
                let (question, count) = self.question(*puzzle)?;
                counter.count(question, || count.problem()).map(|()| Status::Done)
            }
            [_, _] if is_long_run => Err(opening.seen.into_iter().find_map(|(_, puzzle)| puzzle.err()).unwrap_or_else(|| {
                Error::Invalid(format!("--estimate, --checkpoint and --shard take one puzzle, and {source} holds several; give each its own file"))
            })),
            _ => self.count_each(&source, opening.entries(), signals),
        }
    }

    fn count_each(
        &self,
        source: &str,
        puzzles: impl Iterator<Item = Entry<Grid>> + Send + 'static,
        signals: &Signals,
    ) -> Result<Status> {
        let ((method, isa), began) = (self.method.require()?, Instant::now());
        let batch = Batch {
            puzzle: "sudoku",
            vouches: Vouches::Nothing,
            fields: &["clues", "count", "capped", "method", "seconds"],
            file: self.file.as_deref(),
            is_paired: false,
            format: self.flags.output.format,
            is_spaced: false,
            run: &self.flags.run,
            signals,
        };
        let status =
            posed::answer(&batch, source, puzzles, (method, isa), |posed, solver, reply| {
                let (puzzle, started, context) = (posed.puzzle, Instant::now(), reply.context());
                let mut count =
                    posed.count(solver, Some(self.limit.unwrap_or(MANY).min(MANY)), context)?;
                if count == MANY {
                    if self.limit.is_none() && puzzle.clues() < FEW_CLUES {
                        reply.note(warning(&puzzle));
                    }
                    reply.flush()?;
                    count = solver.count(puzzle.cells(), self.limit, context)?;
                }
                let record = || {
                    Record::default()
                        .with("clues", puzzle.to_string())
                        .with("count", count.to_string())
                        .with_optional("capped", (Some(count) == self.limit).then_some(true))
                        .with("method", method.name())
                        .with("seconds", (posed.spent + started.elapsed()).as_micros() as f64 / 1e6)
                };
                reply.write(record, |text| text.extend(count.to_string().as_bytes()))?;
                if count == 0 {
                    note_clash(&puzzle, reply);
                }
                Ok(())
            })?;
        if self.flags.stats {
            note(format_args!(
                "sudoku {source}: method {}, seconds {:.6}",
                method.name(),
                began.elapsed().as_secs_f64()
            ));
        }
        Ok(status)
    }

    fn question(&self, puzzle: Grid) -> Result<(Question, Count)> {
        let (method, isa) = self.method.require()?;
        let count = self
            .split_depth
            .into_iter()
            .fold(Count::new(puzzle).method(method).isa(isa), Count::split_depth);
        let mut definition = format!("sudoku {puzzle} --method {}", method.name());
        definition.extend(self.split_depth.map(|cells| format!(" --split-depth {cells}")));
        let question = Question {
            label: format!("sudoku of {} clues", puzzle.clues()),
            definition,
            parameters: Record::default()
                .with("puzzle", "sudoku")
                .with("clues", puzzle.to_string()),
            settings: Record::default().with("method", method.name()),
            text_prefix: String::new(),
            table_columns: None,
        };
        Ok((question, count))
    }
}

fn warning(puzzle: &Grid) -> String {
    format!(
        "with {} clues this count may never finish; --limit K stops it, and --estimate gives a rough one",
        puzzle.clues()
    )
}

/// The first two puzzles of an input, which may be slow to come, and the rest.
struct Opening<I> {
    seen: Vec<Entry<Grid>>,
    first: Receiver<Entry<Grid>>,
    rest: Receiver<I>,
}

impl<I: Iterator<Item = Entry<Grid>> + Send + 'static> Opening<I> {
    fn read(mut puzzles: I) -> Result<Self> {
        let ((send_first, first), (send_rest, rest)) = (bounded(2), bounded(1));
        let read = move || {
            // A send fails only if the command is over.
            puzzles.by_ref().take(2).for_each(|entry| drop(send_first.send(entry)));
            drop(send_rest.send(puzzles));
        };
        std::thread::Builder::new()
            .spawn(read)
            .map_err(|error| Error::io("start a thread", error))?;
        Ok(Self { seen: Vec::new(), first, rest })
    }

    /// Whether the input ends after one puzzle. Without `patience` it waits to know.
    fn is_single(&mut self, patience: Option<Duration>) -> bool {
        while self.seen.len() < 2 {
            match self.first.recv_timeout(patience.unwrap_or(Duration::MAX)) {
                Ok(entry) => self.seen.push(entry),
                Err(end) => return end == RecvTimeoutError::Disconnected && self.seen.len() == 1,
            }
        }
        false
    }

    fn entries(self) -> impl Iterator<Item = Entry<Grid>> + Send + 'static {
        self.seen.into_iter().chain(self.first).chain(self.rest.into_iter().flatten())
    }
}
