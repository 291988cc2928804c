//! `everyway knight solve`.

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use super::TourArguments;
use crate::Result;
use crate::cli::record::output_error;
use crate::cli::status::{Status, note};
use crate::knight::{self, Board, Square, Tours};
use crate::render;

const EXAMPLES: &str = "\
Examples:
  everyway knight solve 8 8 --closed --format board    a loop, with the squares numbered
  everyway knight solve 1000 1000 --start 500,7        a million squares on one line
  everyway knight solve 5 5 --start 0,1                none, and why";

/// Squares printed in one write, so that the text of a long tour is never held whole.
const SQUARES_PER_WRITE: usize = 1 << 13;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
    /// Squares on one line, a numbered board, a JSON object, CSV with a header, or a picture
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: TourFormat,
}

/// The values of `--format` where the answer is a tour.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum TourFormat {
    #[default]
    Text,
    Board,
    Json,
    Csv,
    Svg,
}

impl TourFormat {
    /// Refuses a board that is too large for this format.
    pub(super) fn require_fit(self, board: Board) -> Result<()> {
        match self {
            Self::Svg => render::svg::require_drawable(board.rows().into(), board.columns().into()),
            _ => Ok(()),
        }
    }
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let (board, tours) = (self.tour.board()?, self.tour.tours()?);
        self.format.require_fit(board)?;
        let mut tour = match knight::solve(board, tours)? {
            Ok(tour) => tour,
            Err(obstacle) => {
                let kind = match tours {
                    Tours::From((row, column)) => format!("tour from {row},{column}"),
                    Tours::Closed => "closed tour".into(),
                    Tours::Open => "tour".into(),
                };
                note(format_args!("the {board} board has no {kind}: {obstacle}"));
                return Status::Negative.despite(self.print_none(board).map_err(output_error));
            }
        };
        // Only a loop can have been built from elsewhere, and it may begin on any square.
        let first = self.tour.start()?.and_then(|start| tour.iter().position(|&at| at == start));
        tour.rotate_left(first.unwrap_or(0));
        self.print(board, &tour).map_err(output_error)?;
        Ok(Status::Done)
    }

    /// What comes before the tour.
    fn opening(&self, board: Board) -> String {
        let (rows, columns) = (board.rows(), board.columns());
        match self.format {
            TourFormat::Text | TourFormat::Board | TourFormat::Svg => String::new(),
            TourFormat::Json => {
                format!(r#"{{"puzzle":"knight","rows":{rows},"columns":{columns},"tour":"#)
            }
            TourFormat::Csv => format!("puzzle,rows,columns,tour\nknight,{rows},{columns},"),
        }
    }

    fn print_none(&self, board: Board) -> io::Result<()> {
        let none = match self.format {
            TourFormat::Text | TourFormat::Board | TourFormat::Svg => "none",
            TourFormat::Json => "null}",
            TourFormat::Csv => "",
        };
        writeln!(io::stdout(), "{}{none}", self.opening(board))
    }

    fn print(&self, board: Board, tour: &[Square]) -> io::Result<()> {
        let (mut output, mut text) = (io::stdout().lock(), self.opening(board).into_bytes());
        let (before, between, after) = match self.format {
            TourFormat::Text => ("", " ", "\n"),
            TourFormat::Csv => ("\"", " ", "\"\n"),
            TourFormat::Json => ("[", ",", "]}\n"),
            TourFormat::Svg => {
                render::svg::knight(board, tour, self.tour.closed, &mut text);
                text.push(b'\n');
                return output.write_all(&text);
            }
            TourFormat::Board => {
                render::knight::board(board, tour, &mut text);
                return output.write_all(&text);
            }
        };
        for (index, part) in tour.chunks(SQUARES_PER_WRITE).enumerate() {
            text.extend(if index == 0 { before } else { between }.as_bytes());
            match self.format {
                TourFormat::Json => render::knight::pairs(part, &mut text),
                _ => render::knight::line(part, &mut text),
            }
            output.write_all(&text)?;
            text.clear();
        }
        output.write_all(after.as_bytes())
    }
}
