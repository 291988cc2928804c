//! `everyway sudoku count`: one thread a puzzle, or all threads for a sparse puzzle that is alone.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::shared::{InputFlags, MethodFlags, few_clues, note_clash};
use crate::Result;
use crate::cli::counter::Counter;
use crate::cli::each::{Each, Entries, nothing_in};
use crate::cli::flags::CountFlags;
use crate::cli::opening::Opening;
use crate::cli::record::{Format, Record};
use crate::cli::status::{Status, note};
use crate::cli::values;
use crate::sudoku::many::Screened;
use crate::sudoku::{Grid, Method, Solver, Sudoku};

const EXAMPLES: &str = "\
Examples:
  everyway sudoku count puzzles.txt              a count for each puzzle
  everyway sudoku count puzzles.txt --limit 2    0, 1, or 2 for several solutions
  everyway sudoku count sparse.txt --estimate
  everyway sudoku count sparse.txt --checkpoint sparse.save";

const FIELDS: &[&str] = &["clues", "count", "capped", "method", "seconds"];

/// A puzzle with this many solutions may take long.
const MANY: u64 = 10_000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Puzzles, each on one line or with a line a row [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    input: InputFlags,
    /// Stop each count at K
    #[arg(long, value_name = "K", allow_negative_numbers = true, conflicts_with_all = ["estimate", "checkpoint", "shard", "except"])]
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
    pub fn run(&self) -> Result<Status> {
        let (method, isa) = self.method.require()?;
        let flags = &self.flags;
        let file = self.file.as_deref();
        let each = Each::new("sudoku", FIELDS, file, flags.output.format, &flags.run);
        let each = each.counting(flags);
        let reader = self.input.open(file, None)?;
        let source = reader.name();
        let puzzles = Box::new(reader.puzzles());
        if self.limit.is_some() {
            return self.count_each(&each, &source, puzzles);
        }
        let is_long_run = flags.estimate || flags.is_saving();
        let is_patient = is_long_run || each.plain_file().is_some();
        let mut opening = Opening::read(source.clone(), puzzles, is_patient, nothing_in)?;
        if is_long_run {
            opening.require_only("--estimate, --checkpoint, --shard and --except take")?;
        }
        let runner = flags.run.runner();
        let is_sparse = |puzzle: &Sudoku| {
            let own = Screened::new(puzzle.clone());
            let count = |run| own.count(&mut Solver::new(method, isa), Some(MANY), &run);
            flags.stats && own.classic().is_some()
                || runner.context().and_then(count).is_ok_and(|count| count == MANY)
        };
        let Some((line, puzzle)) = opening.only.filter(|only| is_long_run || is_sparse(&only.1))
        else {
            return self.count_each(&each, &source, opening.entries);
        };
        let mut counter = Counter::new(flags);
        counter.writer.schema = each.schema(line);
        if let Sudoku::Classic(grid) = &puzzle {
            let clash = grid.clash().map(|clash| format!("the clues clash: {clash}"));
            let words = clash.or(warning(grid).filter(|_| !is_long_run));
            words.inspect(|words| note(format_args!("note: {source}, line {line}: {words}")));
        }
        counter
            .count(|| puzzle.job_by(method, isa, self.split_depth, &runner))
            .map(|()| Status::Done)
    }

    fn count_each(&self, each: &Each, source: &str, puzzles: Entries<Sudoku>) -> Result<Status> {
        let (method, _) = self.method.require()?;
        let began = Instant::now();
        let status = self.method.answer(each, source, puzzles, &|own, solver, reply| {
            // Reading the clock takes a twentieth of an easy puzzle's time, and text shows none.
            let started = if matches!(each.format, Format::Text) { began } else { Instant::now() };
            let trial = own.classic().map(|_| self.limit.unwrap_or(MANY).min(MANY));
            let mut count = own.count(solver, trial.or(self.limit), reply.context())?;
            if let Some(grid) = own.classic().filter(|_| count == MANY) {
                warning(grid).filter(|_| self.limit.is_none()).inspect(|words| reply.note(words));
                reply.flush()?;
                count = own.count(solver, self.limit, reply.context())?;
            }
            let record = || {
                Record::default()
                    .with("clues", own.puzzle.to_string())
                    .with("count", count.to_string())
                    .with_optional("capped", (Some(count) == self.limit).then_some(true))
                    .with("method", own.classic().map_or(Method::Dlx, |_| method).name())
                    .with("seconds", (own.spent + started.elapsed()).as_micros() as f64 / 1e6)
            };
            reply.write(record, |text| text.extend(count.to_string().as_bytes()))?;
            if count == 0 {
                note_clash(&own.puzzle, reply);
            }
            Ok(())
        })?;
        if self.flags.stats {
            let seconds = began.elapsed().as_secs_f64();
            note(format_args!("sudoku {source}: method {method}, seconds {seconds:.6}"));
        }
        Ok(status)
    }
}

fn warning(puzzle: &Grid) -> Option<String> {
    let remedy = "--limit K stops it, and --estimate gives a rough one";
    Some(format!("with {} clues this count may never finish; {remedy}", few_clues(puzzle)?))
}
