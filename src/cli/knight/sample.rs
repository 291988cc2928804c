//! `everyway knight sample`.

use clap::Args;

use super::board::{TourArguments, TourFlag};
use crate::cli::flags::{ClassFlags, PathMethodFlags, RunFlags, SampleFlags};
use crate::cli::listing;
use crate::cli::status::Status;
use crate::knight::{Count, Square};
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  everyway knight sample 6 6 --closed --format board      one loop, as likely as any other
  everyway knight sample 5 8 --start 0,0 --count 100 --seed 7";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    classes: ClassFlags,
    #[command(flatten)]
    output: TourFlag,
    #[command(flatten)]
    method: PathMethodFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let question = self.tour.question()?;
        let region = &question.region;
        let layout = render::knight::layout(self.output.format, region, question.is_closed)?;
        let count = Count::new(region, question.tours()).by(self.method.settings(false)?);
        let count = count.undirected(self.classes.undirected).unique(self.classes.unique);
        let encode = |tour: &Vec<Square>, text: &mut Vec<u8>| {
            layout.solution(&question.from_start(tour), text)
        };
        let label = format!("knight {}", region.board());
        listing::sample(
            (&self.sample, &self.run),
            &label,
            &layout.frame,
            |runner| count.sampler(runner),
            encode,
        )
    }
}
