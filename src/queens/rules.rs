//! The rules that make other sequences of the queens: another piece, a torus, or a turn that keeps a solution.

use super::check::{Flaw, check};
use super::plain::{self, Square};

/// What stands on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Piece {
    /// It attacks along rows, columns and diagonals.
    #[default]
    Queen,
    /// It also moves as a knight.
    Superqueen,
    /// A queen whose diagonals wrap round the edges.
    Toroidal,
}

/// A rotation of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Rules {
    pub piece: Piece,
    /// The turn that must leave a solution unchanged.
    pub invariant: Option<Turn>,
}

impl Turn {
    pub(crate) fn name(self) -> &'static str {
        if self == Self::Half { "half-turn" } else { "quarter-turn" }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Half, Self::Quarter].into_iter().find(|turn| turn.name() == name)
    }

    /// A square and its images.
    pub(super) fn orbit(self, n: u32, square: Square) -> impl Iterator<Item = Square> {
        let quarters =
            std::iter::successors(Some(square), move |&(row, column)| Some((column, n - 1 - row)));
        quarters.take(4).step_by(if self == Self::Half { 2 } else { 1 })
    }
}

impl Piece {
    /// Whether two of them on different squares attack each other, on a board of side `n`.
    pub(super) fn attacks(self, n: u32, a: Square, b: Square) -> bool {
        let (rows, columns) = (u64::from(a.0.abs_diff(b.0)), u64::from(a.1.abs_diff(b.1)));
        plain::attack(a, b)
            || match self {
                Self::Queen => false,
                Self::Superqueen => rows * columns == 2,
                Self::Toroidal => rows + columns == u64::from(n),
            }
    }
}

#[doc(hidden)]
impl Rules {
    pub fn are_usual(self) -> bool {
        self == Self::default()
    }

    /// Why no board of side `n` has a solution, if theory says so. The first is due to Pólya (1918).
    pub fn obstacle(self, n: u32) -> Option<&'static str> {
        if self.piece == Piece::Toroidal && n > 0 && (n.is_multiple_of(2) || n.is_multiple_of(3)) {
            return Some("on a torus the side must share no factor with 6");
        }
        (self.invariant == Some(Turn::Quarter) && n % 4 > 1)
            .then_some("a quarter turn moves the queens round in fours, but for one on the centre")
    }

    /// The flags that ask for them, each with its value.
    pub fn flags(self) -> Vec<(&'static str, Option<&'static str>)> {
        let piece = match self.piece {
            Piece::Queen => None,
            Piece::Superqueen => Some(("piece", Some("superqueen"))),
            Piece::Toroidal => Some(("toroidal", None)),
        };
        piece
            .into_iter()
            .chain(self.invariant.map(|turn| ("invariant", Some(turn.name()))))
            .collect()
    }

    /// What keeps `columns` from being a solution under them, in linear time.
    pub fn check(self, columns: &[u32]) -> Option<Flaw> {
        let (n, queens) = (columns.len(), columns.iter().copied().enumerate());
        let by_piece = || match self.piece {
            Piece::Queen => None,
            Piece::Superqueen => queens.clone().find_map(|(row, column)| {
                let mut above = (row.saturating_sub(2)..row).map(|above| (above, columns[above]));
                Some(Flaw::Leap(
                    above.find(|other| {
                        (row - other.0) as u64 * u64::from(column.abs_diff(other.1)) == 2
                    })?,
                    (row, column),
                ))
            }),
            Piece::Toroidal => {
                let mut holders = vec![[usize::MAX; 2]; n];
                queens.clone().find_map(|(row, column)| {
                    let lines =
                        [row + column as usize, row + n - column as usize].into_iter().enumerate();
                    let mut others = lines
                        .map(|(way, line)| std::mem::replace(&mut holders[line % n][way], row));
                    others
                        .find(|&other| other < n)
                        .map(|other| Flaw::Wrapped((other, columns[other]), (row, column)))
                })
            }
        };
        let by_turn = || {
            let is_moved = |&(row, column): &(usize, u32)| {
                self.invariant.is_some_and(|turn| {
                    turn.orbit(n as u32, (row as u32, column))
                        .any(|(row, column)| columns[row as usize] != column)
                })
            };
            queens.clone().find(is_moved).map(Flaw::Moved)
        };
        check(columns).or_else(by_piece).or_else(by_turn)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Board, Count, List, Method, Step, Trace, brute, solve};
    use super::*;
    use crate::Symmetry;
    use crate::engine::{Problem, Runner};
    use crate::testing::{assert_recomputed, visited};

    const PIECES: [Piece; 3] = [Piece::Queen, Piece::Superqueen, Piece::Toroidal];

    fn listed(list: List) -> Vec<Vec<u32>> {
        visited(|keep| list.for_each(&Runner::new(), keep))
    }

    #[test]
    fn every_verb_agrees_with_checking_the_plain_solutions() {
        let runner = Runner::new().threads(1);
        let blocked = Board::new(11).block(0, 2).unwrap().block(0, 8).unwrap();
        for board in [0, 1, 4, 5, 7, 8, 10, 11, 12, 13]
            .map(Board::new)
            .into_iter()
            .chain([blocked, Board::new(13).place(6, 6).unwrap()])
        {
            let all = listed(List::new(board.clone()));
            for (piece, invariant) in PIECES.into_iter().flat_map(|piece| {
                [None, Some(Turn::Half), Some(Turn::Quarter)].map(|turn| (piece, turn))
            }) {
                let board =
                    invariant.into_iter().fold(board.clone().piece(piece), Board::invariant);
                let expected = Vec::from_iter(
                    all.iter().filter(|columns| board.check(columns).is_none()).cloned(),
                );
                assert_eq!(listed(List::new(board.clone())), expected, "{board:?}");
                assert_eq!(
                    solve(&board, &runner).unwrap().map(|found| expected.contains(&found)),
                    expected.first().map(|_| true),
                    "{board:?}"
                );
                let classes = listed(List::new(board.clone()).unique(true)).len() as u128;
                assert_eq!(
                    Count::new(board.clone()).unique(true).run(&runner).unwrap().answer,
                    classes,
                    "{board:?}"
                );
                for symmetry in Symmetry::ALL.into_iter().filter(|_| !board.rules().are_usual()) {
                    let count = Count::new(board.clone()).symmetry(symmetry);
                    let found = count
                        .run(&runner.clone().second_route(symmetry == Symmetry::Mirror))
                        .unwrap();
                    assert_eq!(found.answer, expected.len() as u128, "{board:?} {symmetry}");
                    let problem = count.split_depth(3).problem().unwrap();
                    assert_recomputed(
                        &problem,
                        0..problem.plan().pieces.min(12),
                        (&board, symmetry),
                    );
                }
            }
        }
    }

    #[test]
    fn the_check_is_that_of_comparing_pairs() {
        for columns in [5, 7, 8].into_iter().flat_map(brute::solutions) {
            let queens = Vec::from_iter((0..).zip(columns.iter().copied()));
            for piece in PIECES {
                let is_safe = queens.iter().all(|&a| {
                    queens.iter().all(|&b| a == b || !piece.attacks(queens.len() as u32, a, b))
                });
                assert_eq!(Rules { piece, invariant: None }.check(&columns).is_none(), is_safe);
            }
        }
    }

    #[test]
    fn counts_are_the_published_ones() {
        // OEIS A051906, A051223 and A051224.
        let count = |n, piece, unique| {
            let count = Count::new(Board::new(n).piece(piece)).unique(unique);
            count.run(&Runner::new()).unwrap().answer
        };
        assert_eq!([13, 17, 1000].map(|n| count(n, Piece::Toroidal, false)), [4524, 140_692, 0]);
        assert_eq!([false, true].map(|unique| count(14, Piece::Superqueen, unique)), [5180, 653]);
        let trace = Trace::new(Board::new(7).piece(Piece::Toroidal), Symmetry::None).unwrap();
        assert_eq!(trace.filter(|&step| step == Step::Solution).count(), 28);
        assert!(
            Count::new(Board::new(7).piece(Piece::Toroidal)).method(Method::Colour).job().is_err()
        );
    }
}
