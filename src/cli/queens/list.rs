//! `everyway queens list`.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use clap::Args;

use super::board::BoardArguments;
use super::format::{Layout, SolutionFormat};
use crate::Result;
use crate::cli::bar::ShowProgress;
use crate::cli::driver::Driver;
use crate::cli::flags::RunFlags;
use crate::cli::lines::LineOutput;
use crate::cli::signals::Signals;
use crate::cli::status::Status;
use crate::cli::values;
use crate::engine::Context;
use crate::queens::List;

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
    /// How to print each solution
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: SolutionFormat,
    /// Rows that the solutions of one unit of work share [default: automatic]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true, help_heading = "Method")]
    split_depth: Option<u32>,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(mut self, signals: &Signals) -> Result<Status> {
        let board = self.board.board()?;
        let n = board.side();
        let layout = Layout::new(self.format, &board)?;
        let mut list = List::new(board).unique(self.unique);
        if let Some(limit) = self.limit {
            list = list.limit(limit);
        }
        if let Some(rows) = self.split_depth {
            list = list.split_depth(rows);
        }
        // A bar would be drawn among the solutions.
        if matches!(self.run.progress, ShowProgress::Auto) && io::stdout().is_terminal() {
            self.run.progress = ShowProgress::Never;
        }

        let output = LineOutput::new();
        let encode = |columns: &[u32], text: &mut Vec<u8>| layout.solution(columns, text);
        let mut is_first = true;
        let print = |mut text: &[u8], context: &Context| {
            if std::mem::take(&mut is_first) {
                output.write(layout.opening.as_bytes(), context)?;
                text = &text[layout.separator.len()..];
            }
            output.write(text, context).map(ControlFlow::Continue)
        };
        let label = format!("queens {n}");
        Driver::new(&self.run, signals).run(&label, |runner| list.stream(runner, encode, print))?;
        let opening = if is_first { layout.opening } else { "" };
        output.write([opening, layout.closing].concat().as_bytes(), &Context::default())?;
        Ok(Status::Done)
    }
}
