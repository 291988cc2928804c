//! `everyway queens trace`.

use clap::Args;

use super::board::BoardArguments;
use crate::cli::flags::named;
use crate::cli::page::HtmlFlag;
use crate::cli::status::{Status, note};
use crate::error::refuse;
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
        let (n, mut trace) = (board.side(), Trace::new(board.clone(), asked)?);
        if self.html.is_given() && !board.rules().are_usual() {
            refuse!("the player draws the attacks of plain queens only; leave out --html");
        } else if trace.symmetry() != asked {
            let used = trace.symmetry();
            note(format_args!("note: the constraints allow only --symmetry {used}"));
        }
        let recording = Recording::of_queens(&board, trace.symmetry(), trace.counters().nodes);
        let mut show = self.html.show(self.max_steps, recording)?;
        while let Some(step) = show.next(&mut trace) {
            let (found, weight) = (trace.counters().solutions, trace.weight());
            let on = |word, (row, column): (u32, u32)| (row + 1, format!("{word} {row},{column}"));
            let (queens, words) = match step {
                Step::Place(square) => on("place", square),
                Step::Conflict(square) => on("conflict", square),
                Step::Blocked(square) => on("blocked", square),
                Step::Skip(square) => on("skip", square),
                Step::Barred(square, (row, column)) => {
                    let (queens, words) = on("barred", square);
                    (queens, format!("{words} by the edge queen on {row},{column}"))
                }
                Step::Pass(edges) => {
                    let mut edges = edges.map(|(row, column)| format!("{row},{column}")).to_vec();
                    edges.sort_unstable();
                    edges.dedup();
                    (
                        0,
                        format!(
                            "pass with edge queens {} (counts {weight} times)",
                            edges.join(" ")
                        ),
                    )
                }
                Step::Undo(square) => on("undo", square),
                Step::Solution if weight == 1 => (n, format!("solution {found}")),
                Step::Solution => {
                    (n, format!("solution {found} (counts {weight} times, by symmetry)"))
                }
            };
            show.step(queens, &words, |recording| recording.push_queens(step, weight))?;
        }
        let Counters { solutions, nodes, conflicts, blocked, skipped, barred, found, steps } =
            trace.counters();
        let mut totals = format!("solutions {solutions}, nodes {nodes}, conflicts {conflicts}");
        let found = if found < solutions { found } else { 0 };
        for (name, steps) in
            [("blocked", blocked), ("skipped", skipped), ("barred", barred), ("found", found)]
        {
            totals.extend((steps > 0).then(|| format!(", {name} {steps}")));
        }
        // A trace has a side of at most 32, and 32! < 2^118.
        let permutations: u128 = (1..=u128::from(n)).product();
        let plural = if permutations == 1 { "" } else { "s" };
        totals += &format!(", steps {steps}; brute force tries {permutations} permutation{plural}");
        show.end(trace, &totals)
    }
}
