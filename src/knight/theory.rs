//! Which boards and starts have a tour.
//!
//! Each [`Obstacle`] is a proof that there is none. Where there is no obstacle, `construct` builds
//! a tour, so the answer is exact. For closed tours it is Schwenk's theorem (*Which rectangular
//! chessboards have a knight's tour?*, Mathematics Magazine 64, 1991).

use std::fmt;

use super::{Board, Square, Tours};

/// Why no tour exists. It prints as a clause that gives the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// A side of 1 or 2, or the 3x3 board: some square cannot be reached at all.
    Disconnected,
    /// A closed tour of an odd number of squares.
    OddLoop,
    /// On a board with an odd number of squares, a start that lacks the colour of the corners.
    Colour,
    /// A closed tour of a board with a side of 4.
    LoopOfWidthFour,
    /// On a board with a side of 4, a start on one of the two inner lines.
    InnerLine,
    /// One of the few small cases that only a complete search rules out.
    SmallException,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Disconnected => "the board is too narrow for a knight to reach every square",
            Self::OddLoop => {
                "every move changes colour, so a loop needs an even number of squares \
                 (Schwenk's theorem)"
            }
            Self::Colour => {
                "every move changes colour, so with an odd number of squares a tour starts on \
                 the colour of the corners, where row plus column is even"
            }
            Self::LoopOfWidthFour => {
                "with a side of 4, a loop would alternate between outer and inner lines as well \
                 as between colours, and so miss half the squares (Schwenk's theorem)"
            }
            Self::InnerLine => {
                "with a side of 4, every move from the two outer lines lands on the two inner \
                 ones, so a tour must start and end on an outer line"
            }
            Self::SmallException => {
                "this is one of the few small cases in which every path runs into a dead end, \
                 as a complete search shows"
            }
        })
    }
}

/// Why the board has no such tours, or `None` if it has some. A start must be on the board.
pub(crate) fn obstacle(board: Board, tours: Tours) -> Option<Obstacle> {
    let (rows, columns) = (board.rows(), board.columns());
    let sides = (rows.min(columns), rows.max(columns));
    let is_odd = board.squares() % 2 == 1;
    match (tours, sides) {
        (Tours::Closed, _) if is_odd => Some(Obstacle::OddLoop),
        (_, (1, 1)) => None,
        (_, (1 | 2, _) | (3, 3)) => Some(Obstacle::Disconnected),
        (Tours::Closed, (4, _) | (_, 4)) => Some(Obstacle::LoopOfWidthFour),
        (Tours::Closed, (3, 6 | 8)) | (_, (3, 5 | 6) | (4, 4)) => Some(Obstacle::SmallException),
        (Tours::From((row, column)), _) if rows <= columns => at_start(sides, (row, column)),
        (Tours::From((row, column)), _) => at_start(sides, (column, row)),
        _ => None,
    }
}

/// The obstacle to one start, on a board that has tours and no more rows than columns.
fn at_start((rows, columns): (u32, u32), (row, column): Square) -> Option<Obstacle> {
    if rows % 2 == 1 && columns % 2 == 1 && row % 2 != column % 2 {
        return Some(Obstacle::Colour);
    }
    match (rows, columns, row, column) {
        (4, _, 1 | 2, _) | (_, 4, _, 1 | 2) => Some(Obstacle::InnerLine),
        (3, 7, 1, 3) | (3, 8, 1, 2 | 5) => Some(Obstacle::SmallException),
        _ => None,
    }
}
