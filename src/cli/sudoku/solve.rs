//! `everyway sudoku solve` and `list`.

use std::path::PathBuf;

use clap::Args;

use super::shared::{InputFlags, MethodFlags, draw, note_clash};
use crate::Result;
use crate::cli::each::{Answer, Each, Vouches};
use crate::cli::flags::{RunFlags, formats};
use crate::cli::record::{Format, Record};
use crate::cli::status::Status;
use crate::sudoku::many::Screened;
use crate::sudoku::{Solver, Sudoku};

pub const SOLVE_EXAMPLES: &str = "\
Examples:
  everyway sudoku solve puzzles.txt                  81 digits for each puzzle, or none
  everyway sudoku solve puzzle.txt --format board    the solution, drawn";

const LIST_EXAMPLES: &str = "\
Examples:
  everyway sudoku list puzzle.txt --limit 10
  everyway sudoku list puzzles.txt --format csv      `line` says whose solution each is";

#[derive(Args)]
#[command(after_help = LIST_EXAMPLES)]
pub struct List {
    /// Stop after this many solutions of each puzzle
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    #[command(flatten)]
    solve: Solve,
}

#[derive(Args)]
pub struct Solve {
    /// Puzzles, each on one line or with a line a row [default: standard input]
    pub(super) file: Option<PathBuf>,
    #[command(flatten)]
    pub(super) input: InputFlags,
    /// How to print a grid; text is its cells on one line
    #[arg(long, default_value = "text", ignore_case = true, help_heading = "Output")]
    #[arg(value_parser = formats(&[Format::Board, Format::Svg], None))]
    pub(super) format: Format,
    #[command(flatten)]
    pub(super) method: MethodFlags,
    #[command(flatten)]
    pub(super) run: RunFlags,
}

impl Solve {
    pub(super) fn each<'a>(&'a self, fields: &'a [&'static str], vouches: Vouches) -> Each<'a> {
        let each = Each::new("sudoku", fields, self.file.as_deref(), self.format, &self.run);
        Each { vouches, is_spaced: matches!(self.format, Format::Board), ..each }
    }

    fn answer(
        &self,
        fields: &[&'static str],
        vouches: Vouches,
        answer: Answer<Screened, Solver>,
    ) -> Result<Status> {
        let (each, reader) =
            (self.each(fields, vouches), self.input.open(self.file.as_deref(), None)?);
        self.method.answer(&each, &reader.name(), Box::new(reader.puzzles()), answer)
    }

    pub fn run(&self) -> Result<Status> {
        self.answer(&["grid", "unique"], Vouches::Solved, &|own, solver, reply| {
            let (grid, is_unique) = own.solve(solver, reply.context())?.unzip();
            let cells = || grid.as_ref().map(Sudoku::to_string);
            reply.write(
                || Record::default().with("grid", cells()).with("unique", is_unique),
                |text| draw(self.format, &own.puzzle, grid.as_ref(), text),
            )?;
            match (is_unique, &own.puzzle) {
                (Some(true), _) => {}
                (Some(false), Sudoku::Sized(puzzle)) if !puzzle.is_ordered() => {
                    reply.note("the solution is not unique; this is one of them");
                }
                (Some(false), _) => {
                    reply.note("the solution is not unique; this is the least of them")
                }
                (None, puzzle) => {
                    note_clash(puzzle, reply);
                    reply.raise(Status::Negative);
                }
            }
            Ok(())
        })
    }
}

impl List {
    pub fn run(&self) -> Result<Status> {
        self.solve.answer(&["grid"], Vouches::Nothing, &|own, solver, reply| {
            note_clash(&own.puzzle, reply);
            own.list(solver, self.limit, reply.context(), &mut |grid| {
                reply.write(
                    || Record::default().with("grid", grid.to_string()),
                    |text| draw(self.solve.format, &own.puzzle, Some(grid), text),
                )
            })
        })
    }
}
