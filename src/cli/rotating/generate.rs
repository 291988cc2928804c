//! `everyway rotating generate`.

use clap::Args;

use crate::Result;
use crate::cli::flags::FormatFlag;
use crate::cli::record::{Record, RecordWriter};
use crate::cli::status::Status;
use crate::cli::values;
use crate::sudoku::rotating;

const EXAMPLES: &str = "\
Examples:
  everyway rotating generate --seed 7              nine boxes on one line
  everyway rotating generate --seed 7 --clues 40   an easier one";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Any whole number; the same one gives the same puzzle
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: u64,
    /// The number of clues; fewer than 25 are seldom reached
    #[arg(long, value_name = "K", default_value_t = 30, value_parser = values::number, allow_negative_numbers = true)]
    clues: u32,
    #[command(flatten)]
    output: FormatFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let puzzle = rotating::generate(self.seed, self.clues as usize)?;
        let record = Record::default()
            .with("puzzle", "rotating")
            .with("seed", self.seed.to_string())
            .with("clues", self.clues)
            .with("boxes", puzzle.to_string());
        RecordWriter::new(self.output.format).write(&record, puzzle)?;
        Ok(Status::Done)
    }
}
