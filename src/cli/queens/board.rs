//! The arguments that describe a board, which every verb shares.

use std::path::PathBuf;

use clap::Args;

use super::rules::RuleFlags;
use crate::Result;
use crate::cli::flags::formats;
use crate::cli::record::Format;
use crate::cli::status::note;
use crate::cli::values::{self, Span};
use crate::error::refuse;
use crate::input::Input;
use crate::input::square::Spot;
use crate::queens::Board;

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
        let file = self.from.as_deref().map(|path| Input::open(Some(path))).transpose()?;
        let (board, remark) = Board::asked(side, file, self.first_diagonals)?;
        remark.inspect(|remark| note(format_args!("note: {remark}")));
        self.constrain(board)
    }

    /// Adds `--place`, `--block` and the rules to `board`.
    pub fn constrain(&self, board: Board) -> Result<Board> {
        let board = board.marked(&self.place, &self.block)?;
        board.contradiction().inspect(|words| note(format_args!("note: {words}")));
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
