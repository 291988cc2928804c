//! `everyway sudoku count`: one thread a puzzle, or all threads for a sparse puzzle that is alone.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::{InputFlags, MethodFlags, note_clash, sized};
use crate::cli::counter::Counter;
use crate::cli::each::{Each, Entry, Reply, nothing_in};
use crate::cli::flags::CountFlags;
use crate::cli::opening::Opening;
use crate::cli::record::{Format, Record};
use crate::cli::signals::Signals;
use crate::cli::status::{Status, note};
use crate::cli::values;
use crate::engine::Context;
use crate::sudoku::reader::Sudoku;
use crate::sudoku::{Count, Grid, Method, Solver};
use crate::{Result, cover};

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

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Puzzles, each on one line or with a line a row [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    input: InputFlags,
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

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let ((method, isa), flags, file) =
            (self.method.require()?, &self.flags, self.file.as_deref());
        let fields = ("sudoku", &["clues", "count", "capped", "method", "seconds"][..]);
        let each =
            Each::new(fields, file, flags.output.format, &flags.run, signals).counting(flags);
        let reader = self.input.open(file, None)?;
        let (source, is_long_run) = (reader.name(), flags.estimate || flags.is_saving());
        if self.limit.is_some() {
            return self.count_each(&each, &source, reader.puzzles());
        }
        let is_patient = is_long_run || each.plain_file().is_some();
        let mut opening = Opening::read(source.clone(), reader.puzzles(), is_patient, nothing_in)?;
        if is_long_run {
            opening.require_only("--estimate, --checkpoint and --shard take")?;
        }
        let runner = flags.run.runner();
        let is_sparse = |puzzle: &Sudoku| match puzzle {
            Sudoku::Classic(grid) => {
                let count = || {
                    Solver::new(method, isa).count(grid.cells(), Some(MANY), &Context::default())
                };
                flags.stats || count().is_ok_and(|count| count == MANY)
            }
            Sudoku::Sized(puzzle) => {
                let count = runner.context().and_then(|run| puzzle.count_up_to(Some(MANY), &run));
                count.is_ok_and(|count| count == MANY)
            }
        };
        let Some((line, puzzle)) = opening.only.filter(|only| is_long_run || is_sparse(&only.1))
        else {
            return self.count_each(&each, &source, opening.entries);
        };
        let mut counter = Counter::new(flags, signals);
        counter.writer.schema = each.schema(line);
        match puzzle {
            Sudoku::Classic(puzzle) => {
                if let Some(clash) = puzzle.clash() {
                    note(format_args!("note: {source}, line {line}: the clues clash: {clash}"));
                } else if !is_long_run && puzzle.clues() < FEW_CLUES {
                    note(format_args!("note: {source}, line {line}: {}", warning(&puzzle)));
                }
                let count = Count::new(puzzle).method(method).isa(isa);
                counter
                    .count(|| self.split_depth.into_iter().fold(count, Count::split_depth).job())?;
            }
            Sudoku::Sized(puzzle) => {
                counter.count(|| puzzle.job_by(|search| self.sized(search), &runner))?
            }
        }
        Ok(Status::Done)
    }

    fn sized<'a>(&self, search: cover::Search<'a>) -> cover::Search<'a> {
        let method = if self.method.method == Method::Dlx {
            cover::Method::Dlx
        } else {
            cover::Method::Auto
        };
        self.split_depth.into_iter().fold(search.method(method), cover::Search::split_depth)
    }

    fn count_each(
        &self,
        each: &Each,
        source: &str,
        puzzles: impl Iterator<Item = Entry<Sudoku>> + Send + 'static,
    ) -> Result<Status> {
        let ((method, _), began) = (self.method.require()?, Instant::now());
        let sized = |puzzle, reply: &mut Reply| sized::count(puzzle, self.limit, reply);
        let status = self.method.answer(each, source, puzzles, sized, |posed, solver, reply| {
            // Reading the clock takes a twentieth of an easy puzzle's time, and text shows none.
            let started = if matches!(each.format, Format::Text) { began } else { Instant::now() };
            let (puzzle, context) = (posed.puzzle, reply.context());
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
}

fn warning(puzzle: &Grid) -> String {
    format!(
        "with {} clues this count may never finish; --limit K stops it, and --estimate gives a rough one",
        puzzle.clues()
    )
}
