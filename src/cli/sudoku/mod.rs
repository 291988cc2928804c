//! `everyway sudoku`: a file for each verb.

use super::flags::subcommands;

mod check;
mod count;
mod generate;
mod sample;
mod shared;
mod solve;

pub const ABOUT: &str =
    "Fill a grid, from 4x4 to 25x25, so that every row, column and box holds each symbol once";

pub const EXAMPLES: &str = "\
Examples:
  everyway sudoku solve puzzles.txt              81 digits for each puzzle, or none
  everyway sudoku count puzzles.txt --limit 2    0, 1, or 2 for several solutions
  everyway sudoku list puzzle.txt                every solution
  everyway sudoku check puzzles.txt answers.txt";

subcommands! {
    pub enum Verb {
        /// Count the solutions of each puzzle (the default verb)
        Count(count::Arguments),
        /// Print a solution of each puzzle, or none
        #[command(after_help = solve::SOLVE_EXAMPLES)]
        Solve(solve::Solve),
        /// Print every solution of each puzzle, in increasing order
        List(solve::List),
        /// Print random solutions of each puzzle, each as likely as any other
        Sample(sample::Arguments),
        /// Check filled grids, alone or against their puzzles
        Check(check::Arguments),
        /// Make a puzzle that has one solution
        Generate(generate::Arguments),
    }
}
