//! `everyway knight trace`.

use clap::Args;

use super::board::TourArguments;
use crate::Result;
use crate::cli::page::HtmlFlag;
use crate::cli::status::Status;
use crate::error::refuse;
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
        let question = self.tour.question()?;
        let (board, tours) = (question.region.board(), question.tours());
        if !question.region.is_whole() || tours.end().is_some() {
            refuse!(
                "trace shows whole boards with a free end; `knight list` takes holes and --end"
            );
        }
        let mut trace = begin(board, tours)?;
        let recording = Recording::of_knight(board, tours, !self.no_prune, trace.work().nodes);
        let mut show = self.html.show(self.max_steps, recording)?;
        let (mut length, mut dead_ends, mut solutions) = (0, 0, 0);
        while let Some(step) = show.next(&mut trace) {
            length += u32::from(matches!(step, Step::Place(_)));
            dead_ends += u64::from(matches!(step, Step::DeadEnd(_)));
            solutions += u64::from(step == Step::Solution);
            let pruning = trace.pruning();
            let reason = pruning.map_or("", |it| &it.reason);
            let words = match step {
                Step::Place((row, column)) => format!("place {row},{column}"),
                Step::DeadEnd(_) => format!("dead end: {reason}"),
                Step::RuleOut => {
                    let squares = pruning.iter().flat_map(|it| &it.ruled_out);
                    let squares =
                        Vec::from_iter(squares.map(|(row, column)| format!("{row},{column}")));
                    format!("rule out {}: {reason}", squares.join(" "))
                }
                Step::Solution => format!("solution {solutions}"),
                Step::Undo((row, column)) => format!("undo {row},{column}"),
            };
            show.step(length, &words, |recording| recording.push_knight(step, pruning))?;
            length -= u32::from(matches!(step, Step::Undo(_)));
        }
        let (nodes, pruned, steps) = (trace.work().nodes, trace.work().pruned, show.steps);
        let totals = format!(
            "solutions {solutions}, nodes {nodes}, pruned {pruned}, dead ends {dead_ends}, steps {steps}"
        );
        show.end(trace, &totals)
    }
}
