//! `everyway rotating count`.

use std::time::Instant;

use clap::Args;

use super::flags::PuzzleArguments;
use super::notes;
use crate::Result;
use crate::cli::counter::Counter;
use crate::cli::each::{Answer, Each, Reply};
use crate::cli::flags::CountFlags;
use crate::cli::record::Record;
use crate::cli::status::{Status, note};
use crate::engine::Context;
use crate::sudoku::Solver;
use crate::sudoku::rotating::Search;
use crate::sudoku::rotating::reader::Found;

const EXAMPLES: &str = "\
Examples:
  everyway rotating count puzzle.txt                solvable classes, a tab, and their solutions
  everyway rotating count puzzles.txt --method dlx  dancing links on each of the 10080 classes
  everyway rotating count puzzle.txt --spin         solvable states, a tab, and their solutions";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    puzzles: PuzzleArguments,
    #[command(flatten)]
    flags: CountFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let (search, flags, spin) = (self.puzzles.search()?, &self.flags, self.puzzles.rules.spin);
        let is_long_run = flags.estimate || flags.is_saving();
        let rule = is_long_run.then_some("--checkpoint, --shard, --except and --estimate take");
        let (puzzles, file) = (self.puzzles.open(rule)?, self.puzzles.file.as_deref());
        let fields =
            ["boxes", "spin", search.first_field(), "count", "method", "symmetry", "seconds"];
        let each = Each::new("rotating", &fields, file, flags.output.format, &flags.run);
        let each = each.counting(flags);
        let Some((line, found)) = puzzles.only else {
            let answer: Answer<_, _> =
                &|found, solver, reply| self.answer(search, found, solver, reply);
            return each.answer(
                &puzzles.name,
                puzzles.entries,
                &|_| {},
                &|| search.solver(),
                answer,
            );
        };

        // One puzzle has all the threads.
        found.guess().into_iter().for_each(|words| note(format_args!("note: {words}")));
        let mut counter = Counter::new(flags);
        counter.writer.schema = each.schema(line);
        counter.count(|| search.job(&found.puzzle))?;
        let explain = |context: &Context| {
            if is_long_run || found.puzzle.is_solvable(spin, context)? {
                return Ok(notes::repeats(&found).collect());
            }
            notes::reasons(&found, spin, context)
        };
        // The count is printed, so a limit that cuts the notes short is no failure.
        let reasons = counter.driver.run("rotating", |runner| explain(&runner.context()?));
        reasons.into_iter().flatten().for_each(|reason| note(format_args!("note: {reason}")));
        Ok(Status::Done)
    }

    /// One of many puzzles, on one thread.
    fn answer(
        &self,
        search: Search,
        found: Found,
        solver: &mut Solver,
        reply: &mut Reply,
    ) -> Result<()> {
        found.guess().into_iter().for_each(|words| reply.note(words));
        let started = Instant::now();
        let totals = search.count_with(&found.puzzle, None, solver, reply.context())?;
        let seconds = started.elapsed().as_micros() as f64 / 1e6;
        if totals.classes == 0 {
            notes::repeats(&found).for_each(|words| reply.note(words));
            let hint = notes::other_layout(&found, self.puzzles.rules.spin, reply.context())?;
            hint.into_iter().for_each(|words| reply.note(words));
        }
        if self.flags.stats {
            reply.note(format_args!("seconds {seconds}"));
        }
        let record = || {
            let about = search.about(&found.puzzle);
            Record(about.parameters.0[1..].to_vec())
                .with(search.first_field(), totals.classes.to_string())
                .with("count", totals.solutions.to_string())
                .followed_by(about.settings)
                .with("seconds", seconds)
        };
        let text = format!("{}\t{}", totals.classes, totals.solutions);
        reply.write(record, |output| output.extend(text.as_bytes()))
    }
}
