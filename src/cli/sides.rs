//! The size of a board as it is typed, which may be a range of boards.

use std::ops::RangeInclusive;

use super::values::{self, Span};
use crate::error::refuse;
use crate::input::quoted;
use crate::knight::Board;
use crate::{Error, Result};

/// The rows, and the columns unless the boards are square.
#[derive(Clone)]
pub struct Sides(Span, Option<Span>);

impl Sides {
    pub fn new(rows: &str, columns: Option<&str>) -> Result<Self> {
        let side = |name: &str, word: &str| {
            values::span(word).map_err(|cause| {
                Error::Invalid(format!("{} cannot be {name}: {cause}", quoted(word)))
            })
        };
        Ok(Self(side("ROWS", rows)?, columns.map(|columns| side("COLS", columns)).transpose()?))
    }

    /// Those of a word such as `5x6`, if it has that shape.
    pub fn joined(word: &str) -> Option<Result<Self>> {
        word.split_once(['x', 'X', '×']).map(|(rows, columns)| Self::new(rows, Some(columns)))
    }

    /// The values of the side that varies, if one does.
    pub fn range(&self) -> Result<Option<RangeInclusive<u32>>> {
        let mut ranges = [&self.0].into_iter().chain(&self.1).filter(|side| side.is_range);
        let first = ranges.next();
        if ranges.next().is_some() {
            refuse!(
                "only one side may be a range; give the other as a number, or for square boards leave it out"
            );
        }
        Ok(first.map(|side| side.values.clone()))
    }

    /// The board of the range that has this side.
    pub fn board(&self, side: u32) -> Result<Board> {
        let of = |span: &Span| if span.is_range { side } else { *span.values.end() };
        Board::new(of(&self.0), of(self.1.as_ref().unwrap_or(&self.0)))
    }

    /// The board, unless there is a range.
    pub fn only(&self) -> Result<Board> {
        if !matches!(self.range(), Ok(None)) {
            refuse!("only count takes a range, and not with --from; give one board, such as 5x6");
        }
        self.board(0)
    }
}
