//! `everyway rotating`: a file for each verb.

use super::flags::subcommands;

mod answers;
mod check;
mod count;
mod flags;
mod generate;
mod list;
mod notes;
mod solve;

pub const ABOUT: &str = "Turn the shuffled boxes of a sudoku back, and complete it";

pub const EXAMPLES: &str = "\
Examples:
  everyway rotating solve puzzle.txt                 the fewest turns, and the grid
  everyway rotating count puzzles.txt                solvable classes and solutions of each
  everyway rotating generate --seed 1 | everyway rotating solve --both-ways
  everyway rotating solve --help                     the flags of a verb";

subcommands! {
    pub enum Verb {
        /// Count the solvable classes and their solutions (the default verb)
        Count(count::Arguments),
        /// Find the fewest turns, and complete the grid
        #[command(visible_alias = "trace")]
        Solve(solve::Arguments),
        /// Print every solution of every solvable class
        List(list::List),
        /// Print random ones of those, each as likely as any other
        Sample(list::Sample),
        /// Replay the turns of an answer, and verify its grid
        Check(check::Arguments),
        /// Make a puzzle with one solvable class and one solution
        Generate(generate::Arguments),
    }
}
