//! `everyway knight list`.

use clap::Args;

use super::board::{TourArguments, TourFlag};
use crate::cli::flags::RunFlags;
use crate::cli::status::{Status, note};
use crate::cli::{listing, values};
use crate::knight::{List, Square, theory};
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  everyway knight list 5 4 --start 0,0                       one tour a line
  everyway knight list 8 8 --closed --limit 1 --format board  the first loop, numbered";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
    /// Stop after this many tours
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    #[command(flatten)]
    output: TourFlag,
    /// Moves that the tours of one unit of work share [default: automatic]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true, help_heading = "Method")]
    split_depth: Option<u32>,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let question = self.tour.question()?;
        let (board, tours) = (&question.region, question.tours());
        let layout = render::knight::layout(self.output.format, board, question.is_closed)?;
        let list = self.limit.into_iter().fold(List::new(board, tours), List::limit);
        let list = self.split_depth.into_iter().fold(list, List::split_depth);
        let encode =
            |tour: &[Square], text: &mut Vec<u8>| layout.solution(&question.from_start(tour), text);
        let label = format!("knight {}", board.board());
        listing::list(&self.run, &label, &layout.frame, |runner, print| {
            list.stream(runner, &encode, print)
        })?;
        if let Some(obstacle) = theory::obstacle(board, tours) {
            note(format_args!("note: there is no such tour: {obstacle}"));
        }
        Ok(Status::Done)
    }
}
