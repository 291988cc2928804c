//! `everyway rotating solve`.

use clap::Args;

use super::reader::Found;
use super::{PuzzleArguments, answers, notes};
use crate::Result;
use crate::cli::batch::{Batch, Reply};
use crate::cli::driver::Driver;
use crate::cli::flags::{FormatFlag, RunFlags};
use crate::cli::signals::Signals;
use crate::cli::status::Status;
use crate::sudoku::Solver;

const EXAMPLES: &str = "\
Examples:
  everyway rotating solve examples/rotating.txt               the fewest clockwise turns
  everyway rotating solve examples/rotating.txt --both-ways   0' is turn 0 anticlockwise
  everyway rotating solve puzzles.txt --format json           one line for each puzzle";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An anticlockwise turn is one move too
    #[arg(long)]
    both_ways: bool,
    #[command(flatten)]
    puzzles: PuzzleArguments,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let search = self.puzzles.search()?.both_ways(self.both_ways);
        let (puzzles, spin) = (self.puzzles.open(false)?, self.puzzles.rules.spin);
        let on_all_threads = |found: Found| {
            let driver = Driver::new(&self.run, signals);
            driver.run("rotating", |runner| search.solve(&found.puzzle, runner))
        };
        let known = puzzles.only.map(on_all_threads).transpose()?;
        let batch = Batch {
            puzzle: "rotating",
            fields: answers::fields(spin),
            file: self.puzzles.file.as_deref(),
            format: self.output.format,
            is_spaced: true,
            run: &self.run,
            signals,
        };
        let answer = |found: Found, solver: &mut Solver, reply: &mut Reply| {
            notes::guess(&found).into_iter().for_each(|words| reply.note(words));
            let answer = match &known {
                Some(answer) => answer.clone(),
                None => search.solve_with(&found.puzzle, solver, reply.context())?,
            };
            let answer = answer.as_ref();
            reply.write(
                || answers::record(answer, spin),
                |text| answers::text(answer, spin, text),
            )?;
            if answer.is_none() {
                reply.raise(Status::Negative);
                reply.note("no turns lead to a grid that can be completed");
                reply.flush()?;
                for reason in notes::reasons(&found, spin, reply.context())? {
                    reply.note(reason);
                }
            }
            Ok(())
        };
        batch.answer(&puzzles.name, puzzles.entries, || search.solver(), answer)
    }
}
