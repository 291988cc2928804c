//! `everyway graph`.

use super::flags::subcommands;

mod check;
mod count;
mod list;
mod question;

pub const ABOUT: &str = "Find the paths and cycles of any graph, or of any piece on a board";

pub const EXAMPLES: &str = "\
Input: an edge list with two names a line, as text or CSV; DIMACS; or graph6.

Examples:
  everyway graph edges.txt --closed                       its Hamiltonian cycles
  everyway graph --board 12x12 --piece wazir --closed     those of a grid
  everyway graph --board 6x5 --piece 1,2 --toroidal --closed
  everyway graph solve edges.txt --start a                one path through every vertex
  everyway graph count --help                             the flags of a verb";

subcommands! {
    pub enum Verb {
        /// Count the paths or cycles (the default verb)
        Count(count::Arguments),
        /// Print every one, in one fixed order
        List(list::ListArguments),
        /// Draw uniform random ones
        Sample(list::SampleArguments),
        /// Print one; status 1 if there is none
        Solve(list::SolveArguments),
        /// Check paths, and name the first fault of each
        Check(check::Arguments),
    }
}
