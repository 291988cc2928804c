//! The search as a stream of typed steps.

use std::collections::VecDeque;
use std::fmt;

use super::bits::Bits;
use super::rules::View;
use super::tree::{Paths, Position};
use super::walk::{Observer, Walk};
use crate::engine::{Tree, Work};
use crate::knight::{Board, Square, Tours};
use crate::{Result, Symmetry};

/// One thing that the search does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The knight lands on a square.
    Place(Square),
    /// No tour continues the path.
    DeadEnd(DeadEnd),
    /// The path is a tour.
    Solution,
    /// The knight leaves the path's last square again.
    Undo(Square),
}

/// Why no tour continues a path. It prints as a clause that gives the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeadEnd {
    /// Every square a move away has been visited.
    NoMove,
    /// The colours of the free squares cannot alternate.
    Colour,
    /// No loop can return to its start, by the board's shape or the colours of its squares.
    NoReturn,
    /// This square is a move away, but has no way onward.
    CutOff(Square),
    /// Each of these squares has one way onward, and so must come next, but only one can.
    Rivals(Square, Square),
    /// Each of these squares must come next or last.
    ThreeRivals(Square, Square, Square),
    /// The only move is to this square, which must be the last.
    LastTooEarly(Square),
}

impl fmt::Display for DeadEnd {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoMove => write!(formatter, "no free square is a move away"),
            Self::Colour => write!(formatter, "the colours of the free squares cannot alternate"),
            Self::NoReturn => write!(formatter, "no last square leads back to the start"),
            Self::CutOff((r, c)) => write!(formatter, "{r},{c} has no way onward"),
            Self::Rivals((r, c), (s, d)) => {
                write!(formatter, "{r},{c} and {s},{d} must both come next")
            }
            Self::ThreeRivals((r, c), (s, d), (t, e)) => {
                write!(formatter, "{r},{c}, {s},{d} and {t},{e} must each come next or last")
            }
            Self::LastTooEarly((r, c)) => {
                write!(formatter, "the only move is to {r},{c}, which must come last")
            }
        }
    }
}

/// The steps of the search that counts tours, without symmetries, made as they are asked for.
///
/// ```
/// use everyway::knight::{Board, Step, Tours, Trace};
///
/// let trace = Trace::new(Board::new(3, 4)?, Tours::From((0, 0)))?;
/// assert_eq!(trace.filter(|&step| step == Step::Solution).count(), 2);
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Debug)]
pub struct Trace {
    walk: Box<Walk<u128>>,
    starts: std::vec::IntoIter<Position>,
    narrator: Narrator,
    work: Work,
}

impl Trace {
    /// The search for such tours, on a board of up to 128 squares.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if the board is too large or the start is off it.
    pub fn new(board: Board, tours: Tours) -> Result<Self> {
        Paths::new(board, tours, Symmetry::None, true).map(Self::of)
    }

    /// The same without pruning: the textbook search. It fails as [`Trace::new`] does.
    pub fn unpruned(board: Board, tours: Tours) -> Result<Self> {
        Paths::new(board, tours, Symmetry::None, false).map(Self::of)
    }

    fn of(tree: Paths) -> Self {
        let starts: Vec<_> = tree.beginnings().map(|path| path.position).collect();
        Self {
            walk: Box::new(Walk::new(&tree)),
            starts: starts.into_iter(),
            work: Work { nodes: tree.root().is_none().into(), pruned: 0 },
            narrator: Narrator { tree, path: Vec::new(), steps: VecDeque::new(), pruned: 0 },
        }
    }

    /// The work of the steps so far.
    pub fn work(&self) -> Work {
        self.work
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.narrator.steps.is_empty() {
            if self.walk.is_finished() {
                match self.starts.next() {
                    Some(start) => self.walk.start(start),
                    None => self.narrator.retreat(0),
                }
            }
            self.walk.advance(1, &mut self.narrator);
        }
        let step = self.narrator.steps.pop_front()?;
        if let Step::Place(_) = step {
            self.work.nodes += 1;
            self.work.pruned += u128::from(self.narrator.pruned);
        }
        Some(step)
    }
}

/// Turns each move of a walk into steps.
#[derive(Debug)]
struct Narrator {
    tree: Paths,
    path: Vec<Square>,
    steps: VecDeque<Step>,
    /// The moves that were ruled out at the latest square.
    pruned: u32,
}

impl Narrator {
    /// Shortens the path to `length`, square by square.
    fn retreat(&mut self, length: usize) {
        self.steps.extend(self.path.drain(length..).rev().map(Step::Undo));
    }

    /// Why `view` has no moves.
    fn reason(&self, view: &View<u128>) -> DeadEnd {
        let list = |set: u128| set.squares().map(|at| self.tree.square(at)).collect::<Vec<_>>();
        if !view.near.any() {
            return DeadEnd::NoMove;
        }
        if !view.ends.any() {
            let is_loop = self.tree.tours == Tours::Closed;
            return if is_loop { DeadEnd::NoReturn } else { DeadEnd::Colour };
        }
        match (&list(view.cut_off)[..], &list(view.tight & !view.ends)[..], &list(view.tight)[..]) {
            (&[square, ..], _, _) => DeadEnd::CutOff(square),
            (_, &[first, second, ..], _) => DeadEnd::Rivals(first, second),
            (_, _, &[first, second, third, ..]) => DeadEnd::ThreeRivals(first, second, third),
            _ => DeadEnd::LastTooEarly(self.tree.square(view.ends.first())),
        }
    }
}

impl Observer<u128> for Narrator {
    fn land(&mut self, square: u8, left: u8, view: &View<u128>, moves: u128) {
        self.retreat(self.tree.board.squares() as usize - 1 - usize::from(left));
        let square = self.tree.square(square);
        self.path.push(square);
        self.steps.push_back(Step::Place(square));
        self.pruned = (view.near ^ moves).len();
        if left == 0 {
            self.steps.push_back(Step::Solution);
        } else if !moves.any() {
            self.steps.push_back(Step::DeadEnd(self.reason(view)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{board, squares};
    use super::super::{Options, Search, plain};
    use super::*;
    use crate::engine::{Context, Runner};

    #[test]
    fn steps_replay_to_the_count_and_its_work_and_dead_ends_are_dead() {
        for (board, tours, prune) in [
            (board(1, 1), Tours::Open, true),
            (board(1, 1), Tours::Closed, true),
            (board(3, 4), Tours::Open, false),
            (board(4, 5), Tours::Open, true),
            (board(5, 5), Tours::From((0, 1)), true),
            (board(3, 10), Tours::Closed, true),
        ] {
            let mut trace = if prune { Trace::new } else { Trace::unpruned }(board, tours).unwrap();
            let (mut path, mut found, all) = (Vec::new(), 0, squares(board));
            let ends = if tours == Tours::Closed { &[(2, 1)] } else { &all[..] };
            for step in &mut trace {
                let free: Vec<_> = all.iter().copied().filter(|at| !path.contains(at)).collect();
                match step {
                    Step::Place(square) => path.push(square),
                    Step::Undo(square) => assert_eq!(path.pop(), Some(square)),
                    Step::Solution => found += u128::from(free.is_empty()),
                    Step::DeadEnd(_) => {
                        let below =
                            plain::count(path[path.len() - 1], &free, ends, &Context::default());
                        assert_eq!(below.unwrap(), 0);
                    }
                }
            }
            let symmetry = Symmetry::None;
            let options = Options { symmetry, prune, split_depth: Some(2), count_work: true };
            let count =
                Runner::new().run(&Search::<u128>::plan(board, tours, options).unwrap()).unwrap();
            assert_eq!((found, Some(trace.work()), path), (count.answer, count.work, Vec::new()));
        }
    }
}
