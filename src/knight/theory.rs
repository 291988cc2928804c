//! Which boards and starts have a tour.
//!
//! Each [`Obstacle`] is a proof that there is none. On a whole board with at most one given end
//! and no obstacle, `construct` builds a tour, so there the answer is exact. For closed tours it is Schwenk's theorem (*Which rectangular
//! chessboards have a knight's tour?*, Mathematics Magazine 64, 1991).

use std::fmt;

use super::{Board, Region, Square, Tours};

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
    /// Holes leave too many squares of one colour.
    Unbalanced,
    /// A given start or end has a colour that no such tour can have there.
    EndColour,
    /// The start is also the end.
    SameSquare,
    /// On a board with holes or a given end, a complete search has found no tour.
    Exhausted,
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
            Self::Unbalanced => {
                "every move changes colour, so the two colours must have as many squares, or for \
                 an open tour differ by one"
            }
            Self::EndColour => {
                "every move changes colour, so a tour starts and ends on the commoner colour, or \
                 with an even number of squares on different colours"
            }
            Self::SameSquare => "a tour visits its start only once; --closed asks for loops",
            Self::Exhausted => "a complete search finds none",
            Self::SmallException => {
                "this is one of the few small cases in which every path runs into a dead end, \
                 as a complete search shows"
            }
        })
    }
}

/// Why the region has no such tours, if theory says so. Their given ends must be in it.
pub(crate) fn obstacle(region: &Region, tours: Tours) -> Option<Obstacle> {
    if region.is_whole() {
        let mut weaker = tours.ends().map(Tours::From).chain([tours]);
        if let Some(obstacle) = weaker.find_map(|tours| on_whole(region.board(), tours)) {
            return Some(obstacle);
        }
    }
    let signs = Vec::from_iter(tours.ends().map(|end| if end.0 % 2 == end.1 % 2 { 1 } else { -1 }));
    match (tours, region.excess()) {
        (Tours::Closed, -1 | 1) => Some(Obstacle::OddLoop),
        (_, ..=-2 | 2..) => Some(Obstacle::Unbalanced),
        (Tours::Between(start, end), _) if start == end && region.squares() > 1 => {
            Some(Obstacle::SameSquare)
        }
        (_, 0) => matches!(signs[..], [start, end] if start == end).then_some(Obstacle::EndColour),
        (_, excess) => signs.iter().any(|&sign| sign != excess).then_some(Obstacle::EndColour),
    }
}

fn on_whole(board: Board, tours: Tours) -> Option<Obstacle> {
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
