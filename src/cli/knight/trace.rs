//! `everyway knight trace`.

use std::io::{self, BufWriter, Write};

use clap::Args;

use super::TourArguments;
use crate::Result;
use crate::cli::record::output_error;
use crate::cli::status::Status;
use crate::knight::{Step, Trace};

const EXAMPLES: &str = "\
Examples:
  everyway knight trace 3 4 --start 0,0               the search for its two tours
  everyway knight trace 3 4 --start 0,0 --no-prune    the textbook search, to compare";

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
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let begin = if self.no_prune { Trace::unpruned } else { Trace::new };
        let trace = begin(self.tour.board()?, self.tour.tours())?;
        print(trace, self.max_steps, BufWriter::new(io::stdout().lock())).map_err(output_error)?;
        Ok(Status::Done)
    }
}

/// Prints a line for each step, after the length of the path that it concerns, then the counters.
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
