//! The small boards that a large one is cut into, and the path that each must hold.

use super::links::Point;
use super::search::find_path;
use crate::knight::Square;
use crate::{Error, Result};

/// A small board, as rows and columns, with what is asked of its path.
#[derive(Clone, Copy, Debug)]
pub(super) enum Block {
    /// A core whose path ends a move from its start.
    Loop { size: (u32, u32) },
    /// A core whose path has a given start. If strips extend it, it leaves them their corners.
    Path { size: (u32, u32), start: Square, is_extended: bool },
    /// A strip entered at (2, 0), and left at a square that is a move from (2, -2).
    Strip { size: (u32, u32) },
}

impl Block {
    /// The block's path. Only a block that no board is cut into can lack one.
    pub fn solve(self) -> Result<Vec<Point>> {
        let path = match self {
            Self::Loop { size } => find_path(&squares(size), (0, 0), |end| end == (1, 2)),
            Self::Path { size, start, is_extended } => open_path(size, start, is_extended),
            Self::Strip { size } => strip_path(size),
        };
        path.ok_or_else(|| Error::Inconsistent(format!("no path covers the block {self:?}")))
    }
}

fn squares((rows, columns): (u32, u32)) -> Vec<Point> {
    (0..rows as i32).flat_map(|row| (0..columns as i32).map(move |column| (row, column))).collect()
}

fn is_light((row, column): Point) -> bool {
    (row + column) % 2 == 0
}

/// Whether a square of a board with four rows is in the first or the last.
fn is_outer((row, _): Point) -> bool {
    row == 0 || row == 3
}

fn open_path(size: (u32, u32), start: Square, is_extended: bool) -> Option<Vec<Point>> {
    let (start, squares) = ((start.0 as i32, start.1 as i32), squares(size));
    let is_corner = |(row, column): Point| {
        [0, size.0 as i32 - 1].contains(&row) && [0, size.1 as i32 - 1].contains(&column)
    };
    // A strip needs one corner of its side not to be an end, and with a width of 4 both.
    let spares_corners = is_extended && (size.0 == 4 || is_corner(start));
    find_path(&squares, start, |end| {
        // The first two conditions hold of every tour, and only shorten the search.
        (is_light(end) == is_light(start)) == (squares.len() % 2 == 1)
            && (size.0 != 4 || is_outer(end))
            && !(spares_corners && is_corner(end))
    })
}

fn strip_path(size: (u32, u32)) -> Option<Vec<Point>> {
    let mut squares = squares(size);
    if size.0 == 4 {
        // Moves between outer and inner rows keep to one half of the squares.
        squares.retain(|&square| is_light(square) != is_outer(square));
    }
    find_path(&squares, (2, 0), |end| end == (1, 0) || end == (3, 0))
}
