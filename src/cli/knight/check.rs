//! `everyway knight check`.

use std::path::PathBuf;

use clap::Args;

use super::board::{TourArguments, one_too_many};
use crate::cli::flags::FormatFlag;
use crate::cli::record::Record;
use crate::cli::status::Status;
use crate::cli::verdicts::Verdicts;
use crate::input::Input;
use crate::input::solutions::Fault;
use crate::knight;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway knight check 8 8 tour.txt --closed              valid, or the first bad move
  everyway knight solve 30 30 | everyway knight check 30 30";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
    /// Tours: squares such as 0,2 or b1, or numbered boards; - or nothing is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    output: FormatFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let (sides, file) = self.tour.sides()?;
        if let Some((_, second)) = file.zip(self.file.as_deref()) {
            return Err(one_too_many(second));
        }
        let question = self.tour.of_one(sides)?;
        let board = question.region.board();
        knight::require_size(&question.region)?;
        let input = Input::open(file.or(self.file.as_deref()))?;
        let name = input.name().to_owned();
        let mut verdicts = Verdicts::new(self.output.format, Some(&name));
        let ended = knight::reader::read(input, &question.region, |line, tour| {
            let fault = match tour {
                Ok(tour) => question.flaw(&tour)?.map(|flaw| Fault::Wrong(flaw.to_string())),
                Err(fault) => Some(fault),
            };
            let puzzle = Record::default().with("puzzle", "knight").with("rows", board.rows());
            verdicts.print(puzzle.with("columns", board.columns()), line, fault)
        });
        let nothing = format!("{name} holds no tour; give what `knight solve` or `list` prints");
        verdicts.status(ended, Error::Invalid(nothing))
    }
}
