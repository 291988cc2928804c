//! `--html FILE`: where a player goes, and with it the steps of a trace.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::destination::{Destination, ForceFlag, Kind};
use super::record::{output_error, print};
use super::status::Status;
use crate::Result;
use crate::error::refuse;
use crate::render::player::{self, MOST_STEPS, Recording};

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
    pub fn is_given(&self) -> bool {
        self.html.is_some()
    }

    /// Claims the file, if one is named, for a page of up to `steps` steps.
    pub fn open(&self, steps: u64) -> Result<Option<Destination>> {
        let Some(path) = self.html.clone() else { return Ok(None) };
        if steps > MOST_STEPS {
            refuse!("a player holds at most {MOST_STEPS} steps; lower --max-steps");
        } else if path == Path::new("-") {
            refuse!("--html cannot write to standard output; name a file");
        }
        self.force.claim(path, PLAYER).map(Some)
    }

    /// Begins a trace of up to `most` steps.
    pub fn show(&self, most: u64, recording: Recording) -> Result<Show> {
        let page = self.open(most)?.map(|file| (file, recording));
        Ok(Show { page, output: BufWriter::new(io::stdout()), steps: 0, most })
    }
}

/// Takes the steps of a trace: into a player if there is one, and otherwise as lines.
pub struct Show {
    page: Option<(Destination, Recording)>,
    output: BufWriter<Stdout>,
    pub steps: u64,
    most: u64,
}

impl Show {
    /// The next step of `trace`, unless the limit is reached.
    pub fn next<T: Iterator>(&self, trace: &mut T) -> Option<T::Item> {
        if self.steps < self.most { trace.next() } else { None }
    }

    /// Records a step, or prints its `words` after the number of pieces that it concerns.
    pub fn step(
        &mut self,
        pieces: u32,
        words: &str,
        record: impl FnOnce(&mut Recording),
    ) -> Result<()> {
        self.steps += 1;
        match &mut self.page {
            Some((_, recording)) => record(recording),
            None => writeln!(self.output, "{pieces:>3} {words}").map_err(output_error)?,
        }
        Ok(())
    }

    /// Prints the `totals`, wherever the steps went, and says so if the `rest` has more steps.
    pub fn end(mut self, mut rest: impl Iterator, totals: &str) -> Result<Status> {
        let (is_cut_short, steps) = (rest.next().is_some(), self.steps);
        self.output.flush().map_err(output_error)?;
        if let Some((file, recording)) = self.page {
            file.write(&recording.page(is_cut_short))?;
        }
        if is_cut_short {
            print(format!(
                "stopped at the limit of {steps} steps; raise --max-steps to see more\nso far: "
            ))?;
        }
        print(format!("{totals}\n")).map(|()| Status::Done)
    }
}
