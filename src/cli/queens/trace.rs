//! `everyway queens trace`.

use std::io::{self, BufWriter, Write};

use clap::Args;

use super::board::BoardArguments;
use crate::cli::flags::named;
use crate::cli::page::HtmlFlag;
use crate::cli::record::output_error;
use crate::cli::status::{Status, note};
use crate::queens::{Counters, Step, Trace};
use crate::render::player::Recording;
use crate::{Result, Symmetry};

const EXAMPLES: &str = "\
Examples:
  everyway queens trace 4                      the search for its two solutions
  everyway queens trace 6 --symmetry mirror    half the search, and what it skips
  everyway queens trace 8 --html queens.html   a player for the browser";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    /// Symmetries that save work: all, one reflection or none
    #[arg(long, default_value = "none", value_parser = named::<Symmetry>())]
    symmetry: Symmetry,
    /// Stop after this many steps
    #[arg(long, value_name = "K", default_value_t = 20_000, allow_negative_numbers = true)]
    max_steps: u64,
    #[command(flatten)]
    html: HtmlFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let (board, asked) = (self.board.board()?, self.symmetry);
        let (n, trace) = (board.side(), Trace::new(board.clone(), asked)?);
        if trace.symmetry() != asked {
            let used = trace.symmetry();
            note(format_args!("note: the constraints allow only --symmetry {used}"));
        }
        if let Some(file) = self.html.open(self.max_steps)? {
            let mut steps = Trace::new(board.clone(), asked)?;
            let mut recording =
                Recording::of_queens(&board, steps.symmetry(), steps.counters().nodes);
            while steps.counters().steps < self.max_steps
                && let Some(step) = steps.next()
            {
                recording.push_queens(step, steps.weight());
            }
            file.write(&recording.page(steps.next().is_some()))?;
            print(n, trace, self.max_steps, io::sink())
        } else {
            print(n, trace, self.max_steps, BufWriter::new(io::stdout()))
        }
        .map_err(output_error)?;
        Ok(Status::Done)
    }
}

/// Writes a line for each step, after the number of queens that it concerns. Then prints the
/// counters, wherever the steps went.
fn print(n: u32, mut trace: Trace, max_steps: u64, mut output: impl Write) -> io::Result<()> {
    while trace.counters().steps < max_steps
        && let Some(step) = trace.next()
    {
        let (word, (row, column)) = match step {
            Step::Place(square) => ("place", square),
            Step::Conflict(square) => ("conflict", square),
            Step::Blocked(square) => ("blocked", square),
            Step::Skip(square) => ("skip", square),
            Step::Undo(square) => ("undo", square),
            Step::Solution => {
                write!(output, "{n:>3} solution {}", trace.counters().solutions)?;
                match trace.weight() {
                    1 => writeln!(output)?,
                    weight => writeln!(output, " (counts {weight} times, by symmetry)")?,
                }
                continue;
            }
        };
        writeln!(output, "{:>3} {word} {row},{column}", row + 1)?;
    }
    output.flush()?;
    let mut output = io::stdout().lock();
    let Counters { solutions, nodes, conflicts, blocked, skipped, steps } = trace.counters();
    if trace.next().is_some() {
        writeln!(output, "stopped at the limit of {steps} steps; raise --max-steps to see more")?;
        write!(output, "so far: ")?;
    }
    write!(output, "solutions {solutions}, nodes {nodes}, conflicts {conflicts}")?;
    for (name, squares) in [("blocked", blocked), ("skipped", skipped)] {
        if squares > 0 {
            write!(output, ", {name} {squares}")?;
        }
    }
    // A trace has a side of at most 32, and 32! < 2^118.
    let permutations: u128 = (1..=u128::from(n)).product();
    let plural = if permutations == 1 { "" } else { "s" };
    writeln!(output, ", steps {steps}; brute force tries {permutations} permutation{plural}")?;
    output.flush()
}
