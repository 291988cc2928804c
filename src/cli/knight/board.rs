//! The arguments that describe a board and its tours, which the verbs share.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::flags::formats;
use crate::cli::record::Format;
use crate::cli::sides::Sides;
use crate::cli::values;
use crate::error::refuse;
use crate::input::square::Spot;
use crate::input::{Input, quoted};
use crate::knight::{Board, Marks, Question};
use crate::{Error, Result};

#[derive(Args)]
pub struct TourArguments {
    /// The number of rows, or the board as 5x6. count also takes a range such as 10..20, for one side or alone for squares
    #[arg(value_name = "ROWS", allow_negative_numbers = true, required_unless_present = "from")]
    rows: Option<PathBuf>,
    /// The number of columns
    #[arg(value_name = "COLS", allow_negative_numbers = true)]
    columns: Option<PathBuf>,
    /// Start on this square: row and column from 0, or its name in chess (b1)
    #[arg(long, value_name = "R,C", value_parser = values::square, allow_hyphen_values = true)]
    start: Option<Spot>,
    /// End on this square
    #[arg(long, value_name = "R,C", value_parser = values::square, allow_hyphen_values = true)]
    #[arg(conflicts_with = "closed")]
    end: Option<Spot>,
    /// Only tours that end a move from their start: loops, whatever their start and direction
    #[arg(long)]
    closed: bool,
    /// Leave out this square; may repeat
    #[arg(long, value_name = "R,C", value_parser = values::square, allow_hyphen_values = true, help_heading = "Board")]
    block: Vec<Spot>,
    /// Read the board from a drawing: . a square, x a hole, S the start, E the end
    #[arg(long, value_name = "FILE", help_heading = "Board")]
    from: Option<PathBuf>,
}

impl TourArguments {
    /// The rows and columns, if they were typed, and any word that follows them.
    pub fn sides(&self) -> Result<(Option<Sides>, Option<&Path>)> {
        let Some(first) = &self.rows else { return Ok((None, None)) };
        let (text, second) = (first.to_string_lossy(), self.columns.as_deref());
        match (Sides::joined(&text), second) {
            (Some(Ok(sides)), _) => Ok((Some(sides), second)),
            (_, None) if self.from.is_some() && values::span(&text).is_err() => {
                Ok((None, Some(first)))
            }
            (Some(Err(fault)), _) => Err(fault),
            (None, Some(second)) => {
                Ok((Some(Sides::new(&text, Some(&second.to_string_lossy()))?), None))
            }
            (None, None) => match Sides::new(&text, None)? {
                squares if squares.range()?.is_some() => Ok((Some(squares), None)),
                _ => refuse!(
                    "COLS is missing; give both sides, as `{text} {text}` or `{text}x{text}`"
                ),
            },
        }
    }

    /// The same for a verb that takes no further word.
    pub fn only_sides(&self) -> Result<Option<Sides>> {
        match self.sides()? {
            (sides, None) => Ok(sides),
            (_, Some(word)) => Err(one_too_many(word)),
        }
    }

    /// The question about one board. It reads the file, so call it once.
    pub fn question(&self) -> Result<Question> {
        self.of_one(self.only_sides()?)
    }

    pub fn of_one(&self, sides: Option<Sides>) -> Result<Question> {
        let board = sides.map(|sides| sides.only()).transpose()?;
        let drawing = self.from.as_deref().map(|path| Input::open(Some(path))).transpose()?;
        Question::new(board, drawing, &self.marks())
    }

    pub fn has_file(&self) -> bool {
        self.from.is_some()
    }

    /// The question about one board of a range.
    pub fn on(&self, board: Board) -> Result<Question> {
        Question::new(Some(board), None, &self.marks())
    }

    fn marks(&self) -> Marks {
        Marks { block: self.block.clone(), start: self.start, end: self.end, closed: self.closed }
    }
}

pub fn one_too_many(word: &Path) -> Error {
    let word = quoted(&word.to_string_lossy());
    Error::Invalid(format!("{word} is one argument too many; give the board once, as 5 6 or 5x6"))
}

// For the verbs that print tours.
#[derive(Args)]
pub struct TourFlag {
    /// How to print a tour; text is its squares on one line, and board numbers them
    #[arg(long, default_value = "text", ignore_case = true, help_heading = "Output")]
    #[arg(value_parser = formats(&[Format::Board, Format::Svg], None))]
    pub format: Format,
}
