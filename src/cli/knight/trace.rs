//! `everyway knight trace`.

use std::io::{self, BufWriter, Write};

use clap::Args;

use super::TourArguments;
use crate::Result;
use crate::cli::page::HtmlFlag;
use crate::cli::record::output_error;
use crate::cli::status::Status;
use crate::knight::{Step, Trace};
use crate::render::player::Recording;

const EXAMPLES: &str = "\
Examples:
  everyway knight trace 3 4 --start 0,0               the search for its two tours
  everyway knight trace 3 4 --start 0,0 --no-prune    the textbook search, to compare
  everyway knight trace 5 5 --html tours.html         a player for the browser";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
    /// Try every legal move
    #[arg(long)]
    no_prune: bool,
    /// Stop after this many steps
    #[arg(long, value_name = "K", default_value_t = 10_000, allow_negative_numbers = true)]
    max_steps: u64,
    #[command(flatten)]
    html: HtmlFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let begin = if self.no_prune { Trace::unpruned } else { Trace::new };
        let (board, tours) = (self.tour.board()?, self.tour.tours()?);
        let trace = begin(board, tours)?;
        if let Some(file) = self.html.open(self.max_steps)? {
            let mut steps = begin(board, tours)?;
            let mut recording =
                Recording::of_knight(board, tours, !self.no_prune, steps.work().nodes);
            (0..self.max_steps).zip(&mut steps).for_each(|(_, step)| recording.push_knight(step));
            file.write(&recording.page(steps.next().is_some()))?;
            print(trace, self.max_steps, io::sink())
        } else {
            print(trace, self.max_steps, BufWriter::new(io::stdout()))
        }
        .map_err(output_error)?;
        Ok(Status::Done)
    }
}

/// Writes a line for each step, after the length of the path that it concerns. Then prints the
/// counters, wherever the steps went.
fn print(mut trace: Trace, max_steps: u64, mut output: impl Write) -> io::Result<()> {
    let (mut length, mut steps, mut dead_ends, mut solutions) = (0, 0_u64, 0_u64, 0_u64);
    while steps < max_steps
        && let Some(step) = trace.next()
    {
        steps += 1;
        match step {
            Step::Place((row, column)) => {
                length += 1;
                writeln!(output, "{length:>3} place {row},{column}")?;
            }
            Step::DeadEnd(reason) => {
                dead_ends += 1;
                writeln!(output, "{length:>3} dead end: {reason}")?;
            }
            Step::Solution => {
                solutions += 1;
                writeln!(output, "{length:>3} solution {solutions}")?;
            }
            Step::Undo((row, column)) => {
                writeln!(output, "{length:>3} undo {row},{column}")?;
                length -= 1;
            }
        }
    }
    output.flush()?;
    let mut output = io::stdout().lock();
    let (nodes, pruned) = (trace.work().nodes, trace.work().pruned);
    if trace.next().is_some() {
        writeln!(output, "stopped at the limit of {steps} steps; raise --max-steps to see more")?;
        write!(output, "so far: ")?;
    }
    writeln!(
        output,
        "solutions {solutions}, nodes {nodes}, pruned {pruned}, dead ends {dead_ends}, steps {steps}"
    )?;
    output.flush()
}
