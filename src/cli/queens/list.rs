//! `everyway queens list`.

use clap::Args;

use super::board::{BoardArguments, SolutionFlag};
use crate::cli::flags::RunFlags;
use crate::cli::status::Status;
use crate::cli::{listing, values};
use crate::queens::List;
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  everyway queens list 8                            one solution a line
  everyway queens list 8 --unique --format board    the 12 classes, drawn
  everyway queens list 32 --limit 1                 the first in lexicographic order";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    /// Of solutions that differ by a rotation or a reflection, print only the least
    #[arg(long)]
    unique: bool,
    /// Stop after this many solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    #[command(flatten)]
    output: SolutionFlag,
    /// Rows that the solutions of one unit of work share [default: automatic]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true, help_heading = "Method")]
    split_depth: Option<u32>,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let board = self.board.board()?;
        let layout = render::queens::layout(self.output.format, &board)?;
        let label = format!("queens {}", board.side());
        let list = self.limit.into_iter().fold(List::new(board).unique(self.unique), List::limit);
        let list = self.split_depth.into_iter().fold(list, List::split_depth);
        listing::list(&self.run, &label, &layout.frame, |runner, print| {
            list.stream(runner, |columns, text| layout.solution(columns, text), print)
        })
    }
}
