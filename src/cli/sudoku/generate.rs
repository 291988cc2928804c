//! `everyway sudoku generate`.

use clap::Args;

use super::shared::draw;
use crate::Result;
use crate::cli::driver::Driver;
use crate::cli::flags::{RunFlags, formats};
use crate::cli::record::{Format, Record, RecordWriter};
use crate::cli::status::Status;
use crate::cli::values;
use crate::sudoku::Sudoku;
use crate::sudoku::sized::{Boxes, generate};

const EXAMPLES: &str = "\
Examples:
  everyway sudoku generate --seed 7                          81 cells on one line
  everyway sudoku generate --seed 7 --clues 40               an easier one
  everyway sudoku generate --seed 7 --boxes 2x3 --format board";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Any whole number; the same one gives the same puzzle
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: u64,
    /// The number of clues [default: as few as one round of leaving out gives]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true)]
    clues: Option<u32>,
    /// The rows and columns of a box
    #[arg(long, value_name = "RxC", default_value = "3x3")]
    boxes: Boxes,
    /// How to print the puzzle; text is its cells on one line
    #[arg(long, default_value = "text", ignore_case = true, help_heading = "Output")]
    #[arg(value_parser = formats(&[Format::Board], None))]
    format: Format,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let clues = self.clues.map(|clues| clues as usize);
        let mut text = Vec::new();
        let puzzle = Driver::new(&self.run)
            .run("sudoku generate", |runner| generate(self.boxes, self.seed, clues, runner))?;
        let record = Record::default()
            .with("puzzle", "sudoku")
            .with("seed", self.seed.to_string())
            .with("boxes", self.boxes.to_string())
            .with("clues", puzzle.clues())
            .with("grid", puzzle.to_string());
        let puzzle = Sudoku::Sized(puzzle);
        draw(self.format, &puzzle, Some(&puzzle), &mut text);
        RecordWriter::new(self.format).write(&record, String::from_utf8_lossy(&text).trim_end())?;
        Ok(Status::Done)
    }
}
