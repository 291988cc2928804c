//! `everyway queens`: a file for each verb.

use super::flags::subcommands;

mod board;
mod check;
mod count;
mod list;
pub mod rules;
mod sample;
mod solve;
mod trace;

pub const ABOUT: &str = "Place n queens on an n by n board so that no two attack each other";

pub const EXAMPLES: &str = "\
Examples:
  everyway queens 8                         92
  everyway queens 8 --unique                12, up to rotation and reflection
  everyway queens 8 --each-square           the solutions that use each square
  everyway queens 4..18 --format csv        a table, with times
  everyway queens 20 -j 4 --time-limit 90s  on four threads, giving up after 90 seconds
  everyway queens 22 --checkpoint q22       saving as it goes; the same command resumes
  everyway queens 12 --method bitboard --symmetry none --stats";

subcommands! {
    #[command(flatten_help = true)]
    pub enum Verb {
        /// Count the solutions (the default verb)
        #[command(after_help = EXAMPLES)]
        Count(count::CountArguments),
        /// Print every solution, in lexicographic order
        List(list::Arguments),
        /// Draw uniform random solutions
        Sample(sample::Arguments),
        /// Give one solution, on a board of any size
        Solve(solve::Arguments),
        /// Check solutions, and name the two queens that clash
        Check(check::Arguments),
        /// Show the search step by step
        Trace(trace::Arguments),
    }
}
