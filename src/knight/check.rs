//! Whether a list of squares is a tour.

use std::fmt;

use super::region::require_size;
use super::{Region, Square, Tours};
use crate::Result;

/// The first thing wrong with a tour. Move `k` leads to `tour[k]`, so the start is move 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The tour does not begin on the square that was asked for.
    #[non_exhaustive]
    WrongStart {
        /// Where it begins.
        square: Square,
        /// Where it should.
        expected: Square,
    },
    /// A square is not on the board.
    #[non_exhaustive]
    OffBoard {
        /// The number of the move.
        index: usize,
        /// Where it lands.
        square: Square,
    },
    /// A move is not a knight's.
    #[non_exhaustive]
    NotAMove {
        /// The number of the move.
        index: usize,
        /// Where it leaves.
        from: Square,
        /// Where it lands.
        to: Square,
    },
    /// A square is visited for the second time.
    #[non_exhaustive]
    Repeat {
        /// The number of the move.
        index: usize,
        /// Where it lands.
        square: Square,
        /// The number of the move that landed there before.
        earlier: usize,
    },
    /// The tour stops before it has covered the board.
    #[non_exhaustive]
    Short {
        /// The number of squares that it visits.
        length: usize,
        /// The first square, row by row, that it misses.
        missed: Square,
    },
    /// The tour should be closed, but its last square is not a move from its first.
    #[non_exhaustive]
    NotClosed {
        /// Where it ends.
        last: Square,
        /// Where it begins.
        first: Square,
    },
    /// A square is a hole.
    #[non_exhaustive]
    Blocked {
        /// The number of the move.
        index: usize,
        /// Where it lands.
        square: Square,
    },
    /// The tour does not end on the square that was asked for.
    #[non_exhaustive]
    WrongEnd {
        /// Where it ends.
        square: Square,
        /// Where it should.
        expected: Square,
    },
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |(row, column): Square| format!("{row},{column}");
        formatter.write_str(&match *self {
            Self::WrongStart { square, expected } => {
                format!("the tour starts at {}, not at {}", name(square), name(expected))
            }
            Self::WrongEnd { square, expected } => {
                format!("the tour ends at {}, not at {}", name(square), name(expected))
            }
            Self::Blocked { index: 0, square } => {
                format!("the start, {}, is blocked", name(square))
            }
            Self::Blocked { index, square } => {
                format!("move {index}, to {}, lands on a blocked square", name(square))
            }
            Self::OffBoard { index: 0, square } => {
                format!("the start, {}, is off the board", name(square))
            }
            Self::OffBoard { index, square } => {
                format!("move {index}, to {}, leaves the board", name(square))
            }
            Self::NotAMove { index, from, to } => {
                format!("move {index}, from {} to {}, is not a knight's move", name(from), name(to))
            }
            Self::Repeat { index, square, earlier: 0 } => {
                format!("move {index} returns to the start, {}", name(square))
            }
            Self::Repeat { index, square, earlier } => {
                format!("move {index} returns to {}, where move {earlier} landed", name(square))
            }
            Self::Short { length, missed } => {
                format!("the tour stops at length {length} and never visits {}", name(missed))
            }
            Self::NotClosed { last, first } if is_move(last, first) => {
                "the tour is not closed: a loop cannot take one move twice".into()
            }
            Self::NotClosed { last, first } => format!(
                "the tour is not closed: from {} back to {} is not a knight's move",
                name(last),
                name(first)
            ),
        })
    }
}

/// As [`check`] for [`Tours::Closed`], but the loop must begin on any given `start`, and may have its
/// first square again at the end, as people often write it.
pub fn check_loop(
    board: impl Into<Region>,
    start: Option<Square>,
    tour: &[Square],
) -> Result<Option<Flaw>> {
    let region = board.into();
    let is_repeated = tour.len() as u64 == region.squares() + 1 && tour.first() == tour.last();
    let tour = &tour[..tour.len() - usize::from(is_repeated)];
    match check(&region, Tours::open(start, None), tour)? {
        None => check(region, Tours::Closed, tour),
        flaw => Ok(flaw),
    }
}

/// The first flaw of `tour` as one of the board's `tours`, or `None` if it is one. Takes linear time.
///
/// A closed tour lists each square once: its start is not repeated at the end.
///
/// ```
/// use everyway::knight::{Board, Tours, check};
///
/// let flaw = check(Board::new(3, 4)?, Tours::Open, &[(0, 0), (1, 2), (2, 2)])?;
/// assert_eq!(flaw.unwrap().to_string(), "move 2, from 1,2 to 2,2, is not a knight's move");
/// # Ok::<(), everyway::Error>(())
/// ```
///
/// # Errors
/// If a given end of `tours` is off the board or blocked, or the board has more than 25 million squares.
pub fn check(board: impl Into<Region>, tours: Tours, tour: &[Square]) -> Result<Option<Flaw>> {
    let region = board.into();
    require_size(&region)?;
    region.require(tours)?;
    let other = |given: Option<Square>, found: Option<&Square>| {
        found.copied().zip(given).filter(|(square, expected)| square != expected)
    };
    if let Some((square, expected)) = other(tours.start(), tour.first()) {
        return Ok(Some(Flaw::WrongStart { square, expected }));
    }
    Ok(path_flaw(&region, tour).or_else(|| {
        if let Some((square, expected)) = other(tours.end(), tour.last()) {
            return Some(Flaw::WrongEnd { square, expected });
        }
        // Two squares are no loop, since it would take one move twice.
        let (&first, &last) = (tour.first()?, tour.last()?);
        let is_loop = is_move(last, first) && tour.len() > 2;
        (tours == Tours::Closed && !is_loop).then_some(Flaw::NotClosed { last, first })
    }))
}

pub(super) fn is_move(from: Square, to: Square) -> bool {
    matches!((from.0.abs_diff(to.0), from.1.abs_diff(to.1)), (1, 2) | (2, 1))
}

fn path_flaw(region: &Region, tour: &[Square]) -> Option<Flaw> {
    let (board, columns) = (region.board(), region.board().columns() as usize);
    let mut is_visited = vec![false; board.squares() as usize];
    region
        .holes()
        .for_each(|(row, column)| is_visited[row as usize * columns + column as usize] = true);
    for (index, &square) in tour.iter().enumerate() {
        if square.0 >= board.rows() || square.1 >= board.columns() {
            return Some(Flaw::OffBoard { index, square });
        }
        if index > 0 && !is_move(tour[index - 1], square) {
            return Some(Flaw::NotAMove { index, from: tour[index - 1], to: square });
        }
        let place = square.0 as usize * columns + square.1 as usize;
        if std::mem::replace(&mut is_visited[place], true) {
            if !region.has(square) {
                return Some(Flaw::Blocked { index, square });
            }
            let earlier = tour.iter().take_while(|&&other| other != square).count();
            return Some(Flaw::Repeat { index, square, earlier });
        }
    }
    let place = is_visited.iter().position(|&is_visited| !is_visited)?;
    let missed = ((place / columns) as u32, (place % columns) as u32);
    Some(Flaw::Short { length: tour.len(), missed })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knight::{Board, solve};

    #[test]
    fn each_flaw_is_named_with_its_move() {
        let said = |tours, tour: &[Square]| {
            check(Board::new(3, 4).unwrap(), tours, tour).unwrap().unwrap().to_string()
        };
        let open = |tour: &[Square]| said(Tours::Open, tour);
        assert_eq!(open(&[(3, 0)]), "the start, 3,0, is off the board");
        assert_eq!(open(&[(1, 2), (0, 4)]), "move 1, to 0,4, leaves the board");
        assert_eq!(open(&[(0, 0), (1, 1)]), "move 1, from 0,0 to 1,1, is not a knight's move");
        assert_eq!(open(&[(0, 0), (1, 2), (0, 0)]), "move 2 returns to the start, 0,0");
        let repeat = open(&[(0, 0), (1, 2), (2, 0), (1, 2)]);
        assert_eq!(repeat, "move 3 returns to 1,2, where move 1 landed");
        assert_eq!(open(&[(0, 0), (1, 2)]), "the tour stops at length 2 and never visits 0,1");
        assert_eq!(open(&[]), "the tour stops at length 0 and never visits 0,0");
        assert_eq!(said(Tours::From((1, 0)), &[(0, 0)]), "the tour starts at 0,0, not at 1,0");
        let tour = solve(Board::new(3, 4).unwrap(), Tours::Open).unwrap().unwrap();
        assert!(said(Tours::Closed, &tour).starts_with("the tour is not closed"));
    }

    #[test]
    fn changing_any_square_of_a_tour_spoils_it() {
        let board = Board::new(5, 6).unwrap();
        let tour = solve(board, Tours::Closed).unwrap().unwrap();
        for index in 0..tour.len() {
            for &square in tour.iter().chain(&[(5, 0), (0, 6), (u32::MAX, u32::MAX)]) {
                let mut changed = tour.clone();
                changed[index] = square;
                let flaw = check(board, Tours::Closed, &changed).unwrap();
                assert_eq!(flaw.is_none(), square == tour[index], "{changed:?}");
            }
        }
    }
}
