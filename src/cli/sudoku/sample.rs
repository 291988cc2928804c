//! `everyway sudoku sample`: one thread a puzzle, or all threads for one that is alone.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use clap::Args;

use super::shared::{draw, few_clues};
use super::solve::Solve;
use crate::Result;
use crate::cli::each::{Entries, Reply, Vouches, nothing_in};
use crate::cli::flags::SampleFlags;
use crate::cli::listing::{self, NOTHING_TO_DRAW};
use crate::cli::opening::Opening;
use crate::cli::record::Record;
use crate::cli::status::{Status, note};
use crate::engine::Consume;
use crate::render::layout::Frame;
use crate::sudoku::Sudoku;

const EXAMPLES: &str = "\
Examples:
  everyway sudoku sample puzzle.txt --count 10 --seed 7
  everyway sudoku sample puzzles.txt --format csv    `line` says whose solution each is";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    solve: Solve,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let Solve { file, input, method, format, run } = &self.solve;
        let ((method, isa), each) =
            (method.require()?, self.solve.each(&["grid"], Vouches::Solved));
        let reader = input.open(file.as_deref(), None)?;
        let (source, is_patient) = (reader.name(), each.plain_file().is_some());
        let opening =
            Opening::read(source.clone(), Box::new(reader.puzzles()), is_patient, nothing_in)?;
        let record = |grid: &Sudoku| Record::default().with("grid", grid.to_string());
        if let Some((line, puzzle)) = opening.only {
            remark(&puzzle)
                .inspect(|words| note(format_args!("note: {source}, line {line}: {words}")));
            let separator = if each.is_spaced { "\n" } else { "" };
            let frame =
                Frame { opening: format.header(&each.schema(line)), separator, closing: "" };
            let encode = |grid: &Sudoku, text: &mut Vec<u8>| {
                each.encode(
                    || each.schema(line).filled_from(record(grid)),
                    |text| draw(*format, &puzzle, Some(grid), text),
                    text,
                );
            };
            let (flags, label) = ((&self.sample, run), format!("sudoku {source}"));
            return listing::sample(
                flags,
                &label,
                &frame,
                |runner| puzzle.sampler_by(method, isa, runner),
                encode,
            );
        }
        // Each puzzle has random numbers of its own.
        let numbered = opening
            .entries
            .zip(0..)
            .map(|((line, puzzle), stream)| (line, puzzle.map(|it| (it, stream))));
        let (numbered, seed): (Entries<_>, _) =
            (Box::new(numbered), LazyLock::new(|| self.sample.seed()));
        each.answer(
            &source,
            numbered,
            &|_| {},
            &|| (),
            &|(puzzle, stream), (), reply: &mut Reply| {
                if let Some(words) = remark(&puzzle) {
                    reply.note(words);
                    reply.flush()?;
                }
                let runner = &reply.context().runner();
                let sampler = puzzle.sampler_by(method, isa, runner)?.on_stream(stream);
                if sampler.is_empty() {
                    reply.note(NOTHING_TO_DRAW);
                    reply.raise(Status::Negative);
                    return Ok(());
                }
                let write: Consume<Sudoku> = &mut |grids, _, _| {
                    let mut write = |grid| {
                        reply
                            .write(|| record(grid), |text| draw(*format, &puzzle, Some(grid), text))
                    };
                    grids.iter().try_for_each(&mut write).map(ControlFlow::Continue)
                };
                sampler.stream(
                    self.sample.count,
                    *seed,
                    runner,
                    &|grid, run| run.push(grid.clone()),
                    write,
                )
            },
        )
    }
}

/// Why a puzzle has no sample, or may never give one.
fn remark(puzzle: &Sudoku) -> Option<String> {
    let clash = puzzle.clash().map(|clash| format!("the clues clash: {clash}"));
    let Sudoku::Classic(grid) = puzzle else { return clash };
    let endless =
        |clues| format!("a sample needs the count, and with {clues} clues that may never finish");
    clash.or(few_clues(grid).map(endless))
}
