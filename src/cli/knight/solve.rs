//! `everyway knight solve`.

use clap::Args;

use super::board::{TourArguments, TourFlag};
use crate::cli::listing;
use crate::cli::status::{Status, note};
use crate::engine::Context;
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  everyway knight solve 8 8 --closed --format board    a loop, with the squares numbered
  everyway knight solve 1000 1000 --start 500,7        a million squares on one line
  everyway knight solve 5 5 --start 0,1                none, and why";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
    #[command(flatten)]
    output: TourFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let question = self.tour.question()?;
        let (board, tours) = (&question.region, question.tours());
        let layout = render::knight::layout(self.output.format, board, question.is_closed)?;
        let tour = match question.solve(&Context::default())? {
            Ok(tour) => tour,
            Err(obstacle) => {
                let mut kind =
                    String::from(if question.is_closed { "closed tour" } else { "tour" });
                kind.extend(tours.start().map(|(row, column)| format!(" from {row},{column}")));
                kind.extend(tours.end().map(|(row, column)| format!(" to {row},{column}")));
                note(format_args!("the {board} has no {kind}: {obstacle}"));
                return listing::solution(&layout, None);
            }
        };
        listing::solution(&layout, Some(&tour))
    }
}
