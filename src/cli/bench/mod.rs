//! `everyway bench`.

use super::signals::Signals;
use super::status::Status;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  everyway bench")]
pub struct Arguments {}

impl Arguments {
    pub fn run(&self, _: &Signals) -> Result<Status> {
        Err(Error::Invalid("this build has no benchmarks".into()))
    }
}
