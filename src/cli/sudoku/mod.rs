//! `everyway sudoku`: a file for each verb, and here the arguments that they share.

use std::path::Path;

use clap::{Args, Subcommand};

use super::each::{Each, Entry, Reply};
use super::flags::{IsaFlag, named};
use super::signals::Signals;
use super::status::{Status, note};
use crate::input::Input;
use crate::sudoku::many::{Posed, pose};
use crate::sudoku::reader::{Form, Reader, Settings, Sudoku};
use crate::sudoku::sized::{Boxes, Puzzle};
use crate::sudoku::{Grid, Method, Solver};
use crate::{Isa, Result};

mod check;
mod count;
mod generate;
mod sized;
mod solve;

pub const ABOUT: &str =
    "Fill a grid, from 4x4 to 25x25, so that every row, column and box holds each symbol once";

pub const EXAMPLES: &str = "\
Examples:
  everyway sudoku solve puzzles.txt              81 digits for each puzzle, or none
  everyway sudoku count puzzles.txt --limit 2    0, 1, or 2 for several solutions
  everyway sudoku list puzzle.txt                every solution
  everyway sudoku check puzzles.txt answers.txt";

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Count the solutions of each puzzle (the default verb)
    Count(count::Arguments),
    /// Print a solution of each puzzle, or none
    Solve(solve::Solve),
    /// Print every solution of each puzzle, in increasing order
    List(solve::List),
    /// Check filled grids, alone or against their puzzles
    Check(check::Arguments),
    /// Make a puzzle that has one solution
    Generate(generate::Arguments),
}

impl Verb {
    pub fn run(self, signals: &Signals) -> Result<Status> {
        match self {
            Self::Count(arguments) => arguments.run(signals),
            Self::Solve(arguments) => arguments.run(signals),
            Self::List(arguments) => arguments.run(signals),
            Self::Check(arguments) => arguments.run(signals),
            Self::Generate(arguments) => arguments.run(signals),
        }
    }
}

// How to solve.
#[derive(Args)]
#[command(next_help_heading = "Method")]
struct MethodFlags {
    /// auto is the bitboard solver, and dlx is dancing links; the answer never depends on it
    #[arg(long, default_value_t, value_parser = named::<Method>())]
    method: Method,
    #[command(flatten)]
    isa: IsaFlag,
}

impl MethodFlags {
    fn require(&self) -> Result<(Method, Isa)> {
        Ok((self.method.chosen(), self.isa.require()?))
    }

    /// Runs `each` with a solver on each thread, and the 9 by 9 puzzles that it takes together screened.
    fn answer(
        &self,
        each: &Each,
        source: &str,
        puzzles: impl Iterator<Item = Entry<Sudoku>> + Send + 'static,
        answer_sized: impl Fn(Puzzle, &mut Reply) -> Result<()> + Sync,
        answer: impl Fn(Posed, &mut Solver, &mut Reply) -> Result<()> + Sync,
    ) -> Result<Status> {
        let (method, isa) = self.require()?;
        let prepare = |entries: Vec<Entry<Sudoku>>| {
            let grids = entries.iter().filter_map(|(_, puzzle)| match puzzle {
                Ok(Sudoku::Classic(grid)) => Some(grid),
                _ => None,
            });
            let mut posed = Vec::from_iter(pose(grids, method, isa)).into_iter();
            let mut next = move |puzzle| match puzzle {
                Sudoku::Classic(_) => Task::Classic(posed.next().expect("every grid was posed")),
                Sudoku::Sized(puzzle) => Task::Sized(puzzle),
            };
            entries.into_iter().map(move |(line, puzzle)| (line, puzzle.map(&mut next)))
        };
        each.answer_prepared(
            source,
            puzzles,
            prepare,
            || Solver::new(method, isa),
            |task, solver, reply| match task {
                Task::Classic(posed) => answer(posed, solver, reply),
                Task::Sized(puzzle) => answer_sized(puzzle, reply),
            },
        )
    }
}

/// A [`Sudoku`] that is ready for its solver.
enum Task {
    Classic(Posed),
    Sized(Puzzle),
}

// What the text of a puzzle may leave in doubt.
#[derive(Args)]
struct InputFlags {
    /// The rows and columns of a box, such as 2x3 [default: the usual ones for the grid's size]
    #[arg(long, value_name = "RxC")]
    boxes: Option<Boxes>,
    /// What lines are that could each be a grid, or a row of one grid's pencil marks
    #[arg(long, value_name = "FORM", value_parser = named::<Form>())]
    input: Option<Form>,
}

impl InputFlags {
    fn open(&self, path: Option<&Path>, is_filled: Option<bool>) -> Result<Reader> {
        let settings = Settings { boxes: self.boxes, form: self.input, is_filled };
        Ok(Reader::new(Input::open(path)?, settings)
            .attended(!path.is_some_and(Path::is_file), note))
    }
}

/// Notes the clash, if that is why a puzzle has no solution.
fn note_clash(puzzle: &Grid, reply: &mut Reply) {
    if let Some(clash) = puzzle.clash() {
        reply.note(format_args!("the clues clash: {clash}"));
    }
}
