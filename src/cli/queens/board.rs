//! The arguments that describe a board, which every verb shares.

use std::path::PathBuf;

use clap::Args;

use super::rules::RuleFlags;
use crate::cli::flags::formats;
use crate::cli::record::Format;
use crate::cli::status::note;
use crate::cli::values::{self, Span};
use crate::error::refuse;
use crate::input::Input;
use crate::input::square::Spot;
use crate::queens::{Board, reader};
use crate::{Error, Result};

#[derive(Args)]
pub struct BoardArguments {
    /// The side of the board. count also takes an inclusive range such as 4..18
    #[arg(value_parser = values::span, allow_negative_numbers = true)]
    #[arg(required_unless_present = "from")]
    n: Option<Span>,
    /// Demand a queen on this square, counted from 0 or named as in chess (b1); may repeat
    #[arg(long, value_name = "ROW,COLUMN", value_parser = values::square, help_heading = "Board")]
    place: Vec<Spot>,
    /// Forbid this square; may repeat
    #[arg(long, value_name = "ROW,COLUMN", value_parser = values::square, help_heading = "Board")]
    block: Vec<Spot>,
    /// Read the board: a drawing (Q queen, x blocked, . empty) or a CSPLib parameter file
    #[arg(long, value_name = "FILE", help_heading = "Board")]
    pub(super) from: Option<PathBuf>,
    /// Take only the file's first D forbidden diagonals
    #[arg(long, value_name = "D", value_parser = values::number, help_heading = "Board")]
    #[arg(requires = "from")]
    first_diagonals: Option<u32>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl BoardArguments {
    /// The sides, if N was typed as a range.
    pub fn range(&self) -> Option<std::ops::RangeInclusive<u32>> {
        self.n.as_ref().filter(|n| n.is_range).map(|n| n.values.clone())
    }

    /// The one board. It reads the file, and notes constraints that contradict each other, so call
    /// it once.
    pub fn board(&self) -> Result<Board> {
        if self.range().is_some() {
            refuse!("only count takes a range, and not with --from; give one side, such as 8");
        }
        let side = self.n.as_ref().map(|n| *n.values.end());
        let board = match &self.from {
            Some(path) => {
                let (board, remark) = reader::read(Input::open(Some(path))?, self.first_diagonals)?;
                remark.inspect(|remark| note(format_args!("note: {remark}")));
                board
            }
            None => Board::new(side.unwrap_or_default()),
        };
        if let Some(side) = side.filter(|&side| side != board.side()) {
            let n = board.side();
            refuse!("the file holds a board of side {n}, not {side}; leave out the {side}");
        }
        self.constrain(board)
    }

    /// Adds `--place`, `--block` and the rules to `board`.
    pub fn constrain(&self, mut board: Board) -> Result<Board> {
        let n = board.side();
        for spot in &self.place {
            let (row, column) = spot.on(n, n).map_err(Error::Invalid)?;
            board = board.place(row, column)?;
        }
        for spot in &self.block {
            let (row, column) = spot.on(n, n).map_err(Error::Invalid)?;
            board = board.block(row, column)?;
        }
        if let Some([(a, b), (c, d)]) = board.clash() {
            note(format_args!("note: the queens placed on {a},{b} and {c},{d} attack each other"));
        } else if let Some((row, column)) = board.blocked_queen() {
            note(format_args!("note: the queen placed on {row},{column} is on a blocked square"));
        }
        Ok(board.under(self.rules.rules()?))
    }
}

// For the verbs that print solutions.
#[derive(Args)]
pub struct SolutionFlag {
    /// How to print a solution; text, or columns, is the column of each row's queen
    #[arg(long, default_value = "text", ignore_case = true, help_heading = "Output")]
    #[arg(value_parser = formats(&[Format::Board, Format::Leetcode, Format::Svg], Some("columns")))]
    pub format: Format,
}
