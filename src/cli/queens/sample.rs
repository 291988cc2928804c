//! `everyway queens sample`.

use clap::Args;

use super::board::{BoardArguments, SolutionFlag};
use crate::cli::flags::{IsaFlag, RunFlags, SampleFlags, SearchFlags, named};
use crate::cli::listing;
use crate::cli::status::Status;
use crate::queens::{Count, Method};
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  everyway queens sample 16 --format board             one solution, as likely as any other
  everyway queens sample 14 --count 1000 --seed 7      the same thousand every time
  everyway queens sample 36 --invariant quarter-turn";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    #[command(flatten)]
    sample: SampleFlags,
    /// Draw classes of solutions that differ by a rotation or a reflection, each as its least
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    output: SolutionFlag,
    /// How to count first; every method draws uniformly, but a seed gives each other solutions
    #[arg(long, default_value_t, value_parser = named::<Method>(), help_heading = "Method")]
    method: Method,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    isa: IsaFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let board = self.board.board()?;
        let layout = render::queens::layout(self.output.format, &board)?;
        let label = format!("queens {}", board.side());
        let count = Count::new(board).method(self.method).symmetry(self.search.symmetry);
        let count = count.isa(self.isa.require()?).unique(self.unique);
        let count = self.search.split_depth.into_iter().fold(count, Count::split_depth);
        let encode = |columns: &Vec<u32>, text: &mut Vec<u8>| layout.solution(columns, text);
        listing::sample(
            (&self.sample, &self.run),
            &label,
            &layout.frame,
            |runner| count.sampler(runner),
            encode,
        )
    }
}
