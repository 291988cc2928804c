//! `--html FILE`: where a player goes.

use std::path::{Path, PathBuf};

use clap::Args;

use super::destination::{Destination, ForceFlag, Kind};
use crate::render::player::{self, MOST_STEPS};
use crate::{Error, Result};

const PLAYER: Kind = Kind { name: "a player", is_head: player::is_head };

#[derive(Args)]
pub struct HtmlFlag {
    /// Write a player: one web page that needs no network
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
}

impl HtmlFlag {
    /// Claims the file, if one is named, for a page of up to `steps` steps.
    pub fn open(&self, steps: u64) -> Result<Option<Destination>> {
        let Some(path) = self.html.clone() else { return Ok(None) };
        let fault = if steps > MOST_STEPS {
            format!("a player holds at most {MOST_STEPS} steps; lower --max-steps")
        } else if path == Path::new("-") {
            "--html cannot write to standard output; name a file".into()
        } else {
            return self.force.claim(path, PLAYER).map(Some);
        };
        Err(Error::Invalid(fault))
    }
}
