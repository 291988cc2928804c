//! Verifies a solution in linear time.

use std::fmt;
use std::mem::replace;

/// The first thing wrong with a placement, from the top. It prints as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The queen with this row and column stands beyond the last column.
    OffBoard((usize, u32)),
    /// The queens on these squares, the upper one first, share a column or a diagonal.
    Clash((usize, u32), (usize, u32)),
    /// These superqueens are a knight's move apart.
    Leap((usize, u32), (usize, u32)),
    /// These queens share a diagonal that wraps round.
    Wrapped((usize, u32), (usize, u32)),
    /// The turn takes this queen to an empty square.
    Moved((usize, u32)),
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OffBoard((r, c)) => write!(formatter, "the queen on {r},{c} is off the board"),
            Self::Leap((r, c), (s, d)) => {
                write!(formatter, "the queens on {r},{c} and {s},{d} are a knight's move apart")
            }
            Self::Wrapped((r, c), (s, d)) => write!(
                formatter,
                "the queens on {r},{c} and {s},{d} share a diagonal that wraps round"
            ),
            Self::Moved((r, c)) => {
                write!(formatter, "turning takes the queen on {r},{c} to an empty square")
            }
            Self::Clash((r, c), (s, d)) => {
                let line = if c == d { "column" } else { "diagonal" };
                write!(formatter, "the queens on {r},{c} and {s},{d} share a {line}")
            }
        }
    }
}

/// What keeps `columns`, the column of each row's queen, from being a solution. `None` if it is one.
///
/// ```
/// use everyway::queens::{Flaw, check};
///
/// assert_eq!(check(&[1, 3, 0, 2]), None);
/// assert_eq!(check(&[1, 3, 2, 0]), Some(Flaw::Clash((1, 3), (2, 2))));
/// ```
#[must_use]
pub fn check(columns: &[u32]) -> Option<Flaw> {
    let n = columns.len();
    let [mut files, mut rising, mut falling] = [n, 2 * n, 2 * n].map(|lines| vec![false; lines]);
    for (row, &column) in columns.iter().enumerate() {
        let at = column as usize;
        if at >= n {
            return Some(Flaw::OffBoard((row, column)));
        }
        let lines = [&mut files[at], &mut rising[row + at], &mut falling[row + n - at]];
        if lines.into_iter().any(|is_taken| replace(is_taken, true)) {
            let attacks = |&(above, other): &(usize, u32)| {
                other == column || other.abs_diff(column) as usize == row - above
            };
            let attacker = columns[..row].iter().copied().enumerate().find(attacks);
            return Some(Flaw::Clash(attacker.expect("a queen took the line"), (row, column)));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::super::plain::attack;
    use super::*;

    #[test]
    fn every_small_placement_gets_the_verdict_of_comparing_pairs() {
        for n in 0..=5_u32 {
            for code in 0..(n + 1).pow(n) {
                let columns: Vec<_> = (0..n).map(|row| code / (n + 1).pow(row) % (n + 1)).collect();
                let square = |row: u32| (row, columns[row as usize]);
                let wide = |row: u32| (row as usize, square(row).1);
                let expected = (0..n).find_map(|row| {
                    if square(row).1 == n {
                        return Some(Flaw::OffBoard(wide(row)));
                    }
                    let above = (0..row).find(|&above| attack(square(above), square(row)))?;
                    Some(Flaw::Clash(wide(above), wide(row)))
                });
                assert_eq!(check(&columns), expected, "{columns:?}");
            }
        }
    }
}
