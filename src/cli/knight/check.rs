//! `everyway knight check`.

use std::path::PathBuf;

use clap::Args;

use super::TourArguments;
use crate::cli::flags::FormatFlag;
use crate::cli::record::{Record, RecordWriter};
use crate::cli::status::{Status, note};
use crate::input::Input;
use crate::input::solutions::Fault;
use crate::knight::{self, Board, Flaw, Square, Tours};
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
        let board = self.tour.board()?;
        knight::require_size(board)?;
        let input = Input::open(self.file.as_deref())?;
        let name = input.name().to_owned();
        let (mut writer, mut worst) = (RecordWriter::new(self.output.format), None);
        knight::reader::read(input, board, |line, tour| {
            let fault = match tour {
                Ok(tour) => self.flaw(board, &tour)?.map(|flaw| Fault::Wrong(flaw.to_string())),
                Err(fault) => Some(fault),
            };
            let (status, text, reason, error) = match fault {
                None => (Status::Done, "valid".into(), None, None),
                Some(Fault::Wrong(reason)) => (
                    Status::Negative,
                    format!("invalid: line {line}: {reason}"),
                    Some(reason),
                    None,
                ),
                Some(Fault::Unreadable(error)) => {
                    note(format_args!("error: {name}, line {line}: {error}"));
                    (Status::BadInput, "error".into(), None, Some(error))
                }
            };
            let record = Record::default()
                .with("puzzle", "knight")
                .with("rows", board.rows())
                .with("columns", board.columns())
                .with("line", line)
                .with_optional("valid", error.is_none().then_some(reason.is_none()))
                .with_optional("reason", reason)
                .with_optional("error", error);
            worst = worst.max(Some(status));
            writer.write(&record, text)
        })?;
        worst.ok_or_else(|| {
            Error::Invalid(format!(
                "{name} holds no tour; give what `knight solve` or `list` prints"
            ))
        })
    }

    fn flaw(&self, board: Board, mut tour: &[Square]) -> Result<Option<Flaw>> {
        // People often write a loop with its start again at the end.
        if let [first, .., last] = tour
            && self.tour.closed
            && first == last
            && tour.len() as u64 == board.squares() + 1
        {
            tour = &tour[..tour.len() - 1];
        }
        match knight::check(board, self.tour.start()?.map_or(Tours::Open, Tours::From), tour)? {
            None if self.tour.closed => knight::check(board, Tours::Closed, tour),
            flaw => Ok(flaw),
        }
    }
}
