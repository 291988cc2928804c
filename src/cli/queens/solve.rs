//! `everyway queens solve`.

use std::io::{self, Write};

use clap::Args;

use super::board::BoardArguments;
use super::format::{Layout, SolutionFormat};
use crate::cli::driver::Driver;
use crate::cli::flags::RunFlags;
use crate::cli::record::output_error;
use crate::cli::signals::Signals;
use crate::cli::status::{Status, note};
use crate::queens::solve;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway queens solve 8 --format board    a solution, drawn
  everyway queens solve 10000000            ten million queens on one line
  everyway queens solve 8 --place 3,3       one with a queen on that square";

/// The largest side that is drawn square by square: 200 MB of text.
const MAX_DRAWN: u32 = 10_000;

/// Queens printed in one write, so that the text of a large solution is never held whole.
/// A picture has at most 1000, and so is drawn in one.
const QUEENS_PER_WRITE: usize = 1 << 10;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    /// How to print the solution
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: SolutionFormat,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let board = self.board.board()?;
        let n = board.side();
        if n > MAX_DRAWN && matches!(self.format, SolutionFormat::Board | SolutionFormat::Leetcode)
        {
            return Err(Error::Invalid(format!(
                "n = {n} is too large to draw; choose n up to {MAX_DRAWN}, or --format columns"
            )));
        }
        let layout = Layout::new(self.format, &board)?;
        let driver = Driver::new(&self.run, signals);
        let solution = driver.decide(&format!("queens {n}"), |runner| solve(&board, runner))?;
        let Some(columns) = solution else {
            let constraints = if board.is_plain() { "" } else { " with these constraints" };
            note(format_args!("the {n} by {n} board has no solution{constraints}"));
            let printed = io::stdout().write_all(layout.none().as_bytes());
            return Status::Negative.despite(printed.map_err(output_error));
        };
        print(&layout, &columns).map_err(output_error)?;
        Ok(Status::Done)
    }
}

fn print(layout: &Layout, columns: &[u32]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    let mut text = [layout.opening, &layout.head].concat().into_bytes();
    // The empty board is one run too, since it has a picture.
    let runs = columns.chunks(QUEENS_PER_WRITE).chain(columns.is_empty().then_some(columns));
    for (index, part) in runs.enumerate() {
        if index > 0 {
            output.write_all(&text)?;
            text.clear();
            text.extend(layout.joint.as_bytes());
        }
        layout.queens(part, &mut text);
    }
    text.extend([layout.tail, layout.closing].concat().as_bytes());
    output.write_all(&text)
}
