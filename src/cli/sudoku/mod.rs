//! `everyway sudoku`: a file for each verb, and here the arguments that they share.

use clap::{Args, Subcommand, ValueEnum};

use super::batch::Reply;
use super::flags::IsaFlag;
use super::signals::Signals;
use super::status::Status;
use crate::sudoku::{Grid, Method};
use crate::{Isa, Result};

mod check;
mod count;
mod posed;
mod puzzles;
mod solve;

pub use count::rebuild;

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
}

impl Verb {
    pub fn run(self, signals: &Signals) -> Result<Status> {
        match self {
            Self::Count(arguments) => arguments.run(signals),
            Self::Solve(arguments) => arguments.run(signals),
            Self::List(arguments) => arguments.run(signals),
            Self::Check(arguments) => arguments.run(signals),
        }
    }
}

// How to solve.
#[derive(Args)]
#[command(next_help_heading = "Method")]
struct MethodFlags {
    /// auto is the bitboard solver, and dlx is dancing links; the answer never depends on it
    #[arg(long, value_enum, default_value_t)]
    method: MethodName,
    #[command(flatten)]
    isa: IsaFlag,
}

impl MethodFlags {
    fn require(&self) -> Result<(Method, Isa)> {
        let method = match self.method {
            MethodName::Auto => Method::Bitboard,
            MethodName::Dlx => Method::Dlx,
        };
        Ok((method, self.isa.require()?))
    }
}

/// The values of `--method`.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum MethodName {
    #[default]
    #[value(alias = "bitboard")]
    Auto,
    Dlx,
}

/// Notes the clash, if that is why a puzzle has no solution.
fn note_clash(puzzle: &Grid, reply: &mut Reply) {
    if let Some(clash) = puzzle.clash() {
        reply.note(format_args!("the clues clash: {clash}"));
    }
}
