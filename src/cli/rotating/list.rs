//! `everyway rotating list` and `sample`.

use std::cell::LazyCell;
use std::ops::ControlFlow;

use clap::Args;

use super::answers::spaced;
use super::flags::PuzzleArguments;
use super::notes;
use crate::cli::driver::Driver;
use crate::cli::flags::{FormatFlag, RunFlags, SampleFlags};
use crate::cli::lines::print_lines;
use crate::cli::listing::NOTHING_TO_DRAW;
use crate::cli::record::Record;
use crate::cli::status::{Status, note};
use crate::engine::{Consume, Context, Runner};
use crate::sudoku::Grid;
use crate::sudoku::rotating::{Puzzle, Search, State};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway rotating list puzzle.txt               an arrangement, a tab and 81 digits on each line
  everyway rotating list puzzle.txt --limit 10";

const SAMPLE_EXAMPLES: &str = "\
Examples:
  everyway rotating sample puzzle.txt --count 10 --seed 7";

/// Prints some solutions.
type Print<'a> = &'a mut dyn FnMut(&[(State, Grid)], &Context) -> Result<()>;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct List {
    /// Stop after this many solutions of each puzzle
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    #[command(flatten)]
    listing: Listing,
}

#[derive(Args)]
#[command(after_help = SAMPLE_EXAMPLES)]
pub struct Sample {
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    listing: Listing,
}

#[derive(Args)]
struct Listing {
    #[command(flatten)]
    puzzles: PuzzleArguments,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl List {
    pub fn run(&self) -> Result<Status> {
        self.listing.run(Status::Done, |search, puzzle, runner, print| {
            let most = self.limit.unwrap_or(u64::MAX);
            let mut left = most;
            search.list(puzzle, self.limit, runner, &mut |mut solutions, context| {
                solutions.truncate(usize::try_from(left).unwrap_or(usize::MAX));
                left -= solutions.len() as u64;
                print(&solutions, context)?;
                Ok(if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
            Ok(left == most && most > 0)
        })
    }
}

impl Sample {
    pub fn run(&self) -> Result<Status> {
        let (seed, mut streams) = (LazyCell::new(|| self.sample.seed()), 0..);
        self.listing.run(Status::Negative, |search, puzzle, runner, print| {
            let runner = &runner.steady();
            let sampler =
                search.sampler(puzzle, runner)?.on_stream(streams.next().unwrap_or_default());
            let consume: Consume<_> =
                &mut |solutions, _, context| print(solutions, context).map(ControlFlow::Continue);
            sampler.stream(
                self.sample.count,
                *seed,
                runner,
                &|&found, run| run.push(found),
                consume,
            )?;
            Ok(sampler.is_empty())
        })
    }
}

impl Listing {
    /// `answer` prints the solutions of a puzzle, and says if it has none. The status is then `of_none`.
    fn run(
        &self,
        of_none: Status,
        mut answer: impl FnMut(&Search, &Puzzle, &Runner, Print) -> Result<bool>,
    ) -> Result<Status> {
        let (search, puzzles) = (self.puzzles.search()?, self.puzzles.open(None)?);
        let driver = Driver::new(&self.run).among_answers();
        let (format, mut status) = (self.output.format, Status::Done);
        let print = |text: &str| print_lines(text.as_bytes(), &Context::default());
        print(&format.header(&self.record(0, None, None)))?;
        let ended = puzzles.entries.enumerate().try_for_each(|(index, (line, found))| {
            if index > 0 && format.encoder().is_none() {
                print("\n")?;
            }
            let found = match found {
                Err(Error::Invalid(fault)) => {
                    status = Status::BadInput;
                    let printed = print(&self.line(line, None, Some(&fault)));
                    note(format_args!("error: {fault}"));
                    return printed;
                }
                found => found?,
            };
            let tell =
                |words: &str| note(format_args!("note: {}, line {line}: {words}", puzzles.name));
            found.guess().into_iter().for_each(tell);
            notes::repeats(&found).for_each(|words| tell(&words));
            let mut print = |solutions: &[(State, Grid)], context: &Context| {
                let lines = solutions.iter().map(|&found| self.line(line, Some(found), None));
                print_lines(String::from_iter(lines).as_bytes(), context)
            };
            if driver
                .run("rotating", |runner| answer(&search, &found.puzzle, runner, &mut print))?
            {
                status = status.max(of_none);
                if of_none == Status::Negative {
                    tell(NOTHING_TO_DRAW);
                }
                let spin = self.puzzles.rules.spin;
                let hint = driver.run("rotating", |runner| {
                    notes::other_layout(&found, spin, &runner.context()?)
                })?;
                hint.iter().for_each(|words| tell(words));
            }
            Ok(())
        });
        status.despite(ended)
    }

    fn record(&self, line: u64, solution: Option<(State, Grid)>, error: Option<&str>) -> Record {
        let (state, grid) = solution.unzip();
        let mut record = Record::default()
            .with("puzzle", "rotating")
            .with("line", line)
            .with_optional("arrangement", state.map(State::arrangement));
        if self.puzzles.rules.spin {
            record = record.with_optional("orientations", state.map(State::orientations));
        }
        record
            .with_optional("grid", grid.map(|grid| grid.to_string()))
            .with_optional("error", error)
    }

    /// A solution or an error, with its line ending.
    fn line(&self, line: u64, solution: Option<(State, Grid)>, error: Option<&str>) -> String {
        match (self.output.format.encoder(), solution) {
            (Some(encoder), _) => encoder.line(&self.record(line, solution, error)),
            (None, None) => "error\n".into(),
            (None, Some((state, grid))) if self.puzzles.rules.spin => {
                let (labels, quarters) = (state.arrangement(), state.orientations());
                format!("{}\t{}\t{grid}\n", spaced(&labels), spaced(&quarters))
            }
            (None, Some((state, grid))) => {
                format!("{}\t{grid}\n", spaced(&state.arrangement()))
            }
        }
    }
}
