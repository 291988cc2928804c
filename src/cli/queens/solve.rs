//! `everyway queens solve`.

use clap::Args;

use super::board::{BoardArguments, SolutionFlag};
use crate::cli::driver::Driver;
use crate::cli::flags::RunFlags;
use crate::cli::listing;
use crate::cli::record::Format;
use crate::cli::status::{Status, note};
use crate::error::refuse;
use crate::queens::solve;
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  everyway queens solve 8 --format board    a solution, drawn
  everyway queens solve 10000000            ten million queens on one line
  everyway queens solve 8 --place 3,3       one with a queen on that square";

/// The largest side that is drawn square by square: 200 MB of text.
const MAX_DRAWN: u32 = 10_000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    #[command(flatten)]
    output: SolutionFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let board = self.board.board()?;
        let n = board.side();
        if n > MAX_DRAWN && matches!(self.output.format, Format::Board | Format::Leetcode) {
            refuse!(
                "n = {n} is too large to draw; choose n up to {MAX_DRAWN}, or --format columns"
            );
        }
        let layout = render::queens::layout(self.output.format, &board)?;
        let driver = Driver::new(&self.run);
        let solution = driver.decide(&format!("queens {n}"), |runner| solve(&board, runner))?;
        if solution.is_none() {
            let constraints = if board.is_plain() && board.rules().are_usual() {
                ""
            } else {
                " with these constraints"
            };
            let reason =
                board.rules().obstacle(n).map(|reason| format!(": {reason}")).unwrap_or_default();
            note(format_args!("the {n} by {n} board has no solution{constraints}{reason}"));
        }
        listing::solution(&layout, solution.as_deref())
    }
}
