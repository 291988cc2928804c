//! `everyway knight`: a file for each verb.

use super::flags::subcommands;

mod board;
mod check;
mod count;
mod judge;
mod list;
mod sample;
mod solve;
mod trace;

pub const ABOUT: &str = "Move a knight to every square of a board exactly once";

pub const EXAMPLES: &str = "\
Examples:
  everyway knight 5 4 --start 0,0     32 tours from a corner
  everyway knight 6 6 --closed        9862 loops
  everyway knight judge cases.txt     a count for each line `n m x y`
  everyway knight solve 1000 1000     one tour
  everyway knight count --help        the flags of a verb";

subcommands! {
    pub enum Verb {
        /// Count the tours (the default verb)
        Count(count::Arguments),
        /// Read T, then T lines `n m x y`, and count the tours from each start
        Judge(judge::Arguments),
        /// Print every tour, in one fixed order
        List(list::Arguments),
        /// Draw uniform random tours
        Sample(sample::Arguments),
        /// Build one tour, or say why there is none
        Solve(solve::Arguments),
        /// Check tours, and name the first bad move of each
        Check(check::Arguments),
        /// Show the search step by step
        Trace(trace::Arguments),
    }
}
