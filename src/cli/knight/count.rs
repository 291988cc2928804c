//! `everyway knight count`.

use clap::Args;

use super::TourArguments;
use crate::cli::signals::Signals;
use crate::cli::status::Status;
use crate::{Error, Result};

#[derive(Args)]
#[command(after_help = super::EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
}

impl Arguments {
    pub fn run(&self, _signals: &Signals) -> Result<Status> {
        let (board, tours) = (self.tour.board()?, self.tour.tours());
        Err(Error::Invalid(format!("no method counts {tours:?} tours on {board}")))
    }
}
