//! `everyway queens`: a file for each verb.

use clap::Subcommand;

use super::signals::Signals;
use super::status::Status;
use crate::Result;

#[allow(dead_code)]
mod board;
mod count;

pub use count::rebuild;

pub const EXAMPLES: &str = "\
Examples:
  everyway queens 8                         92
  everyway queens 8 --unique                12, up to rotation and reflection
  everyway queens 4..18 --format csv        a table, with times
  everyway queens 20 -j 4 --time-limit 90s  on four threads, giving up after 90 seconds
  everyway queens 22 --checkpoint q22       saving as it goes; the same command resumes
  everyway queens 12 --method bitboard --symmetry none --stats";

#[derive(Subcommand)]
pub enum Verb {
    /// Count the solutions (the default verb)
    #[command(after_help = EXAMPLES)]
    Count(count::CountArguments),
}

impl Verb {
    pub fn run(self, signals: &Signals) -> Result<Status> {
        match self {
            Self::Count(arguments) => arguments.run(signals),
        }
    }
}
