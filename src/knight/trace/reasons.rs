//! Why the search leaves moves out, in words that can be checked on the board.

use std::fmt;

use crate::graph::Paths;
use crate::graph::search::{Bits, View};
use crate::knight::Square;
use crate::knight::check::is_move;
use crate::knight::search::squares;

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

/// The legal moves that the search does not try from a square, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pruning {
    /// The free squares a move away that are not tried.
    pub ruled_out: Vec<Square>,
    /// The squares that the reason is about.
    pub causes: Vec<Square>,
    /// The square on which the tour must end, if only one is left for that.
    pub last: Option<Square>,
    /// The reason, with the facts on which it rests. The square 0,0 is light.
    pub reason: String,
}

/// The knight on a square, with what it sees and the moves that it will try.
pub(super) struct Landing<'a> {
    pub paths: &'a Paths,
    pub square: Square,
    pub view: &'a View<u128>,
    pub moves: u128,
}

fn name((row, column): Square) -> String {
    format!("{row},{column}")
}

fn shade((row, column): Square, moves: usize) -> &'static str {
    ["light", "dark"][((row + column) as usize + moves) % 2]
}

impl Landing<'_> {
    fn list(&self, set: u128) -> Vec<Square> {
        set.members().map(|at| squares(self.paths)[at]).collect()
    }

    /// Why there are no moves.
    pub fn dead_end(&self) -> DeadEnd {
        let View { near, ends, tight, cut_off, .. } = *self.view;
        if !near.any() {
            return DeadEnd::NoMove;
        }
        if !ends.any() {
            return if self.paths.is_closed { DeadEnd::NoReturn } else { DeadEnd::Colour };
        }
        match (&self.list(cut_off)[..], &self.list(tight & !ends)[..], &self.list(tight)[..]) {
            (&[square, ..], _, _) => DeadEnd::CutOff(square),
            (_, &[first, second, ..], _) => DeadEnd::Rivals(first, second),
            (_, _, &[first, second, third, ..]) => DeadEnd::ThreeRivals(first, second, third),
            _ => DeadEnd::LastTooEarly(squares(self.paths)[ends.first()]),
        }
    }

    /// The account of a landing that is a dead end, or leaves out some moves.
    pub fn pruning(&self) -> Pruning {
        let View { near, ends, .. } = *self.view;
        let (causes, reason) = if self.moves.any() { self.why_some() } else { self.why_all() };
        let last = (ends.len() == 1).then(|| squares(self.paths)[ends.first()]);
        Pruning { ruled_out: self.list(near ^ self.moves), causes, last, reason }
    }

    fn why_some(&self) -> (Vec<Square>, String) {
        let View { ends, tight, .. } = *self.view;
        match (&self.list(tight & !ends)[..], &self.list(tight)[..]) {
            (&[forced], _) => {
                let (exit, why) = (self.exits(&[forced]), self.why_not_last(forced));
                let words = format!("must come next; {exit}, and it cannot be last, since {why}");
                (vec![forced], format!("{} {words}", name(forced)))
            }
            (_, &[first, second]) => {
                let exits = self.exits(&[first, second]);
                let words = format!("must come next; {exits}, and only one of them can be last");
                (vec![first, second], format!("{} or {} {words}", name(first), name(second)))
            }
            _ => (self.list(ends), format!("it is too early, since {}", self.why_last())),
        }
    }

    fn why_all(&self) -> (Vec<Square>, String) {
        let end = self.dead_end();
        let (causes, facts) = match end {
            DeadEnd::NoMove | DeadEnd::NoReturn => return (Vec::new(), end.to_string()),
            DeadEnd::Colour => {
                let ([light, dark], next) =
                    (["light", "dark"].map(|it| self.free_of(it)), shade(self.square, 1));
                (Vec::new(), format!("{light} are light and {dark} dark, and the next is {next}"))
            }
            DeadEnd::CutOff(square) => (vec![square], "the tour would end there too early".into()),
            DeadEnd::Rivals(first, second) => {
                let (exits, why) = (self.exits(&[first, second]), self.why_not_last(first));
                (vec![first, second], format!("{exits}, and neither can be last, since {why}"))
            }
            DeadEnd::ThreeRivals(first, second, third) => {
                (vec![first, second, third], self.exits(&[first, second, third]))
            }
            DeadEnd::LastTooEarly(square) => (vec![square], self.why_last()),
        };
        (causes, format!("{end}; {facts}"))
    }

    fn free_of(&self, colour: &str) -> usize {
        self.list(self.view.free).into_iter().filter(|&at| shade(at, 0) == colour).count()
    }

    /// Names the one exit of each of these squares.
    fn exits(&self, squares: &[Square]) -> String {
        let free = self.list(self.view.free);
        let exit = |&(row, column): &Square| {
            let is_near = |to: &&Square| is_move((row, column), **to);
            let exits = Vec::from_iter(free.iter().filter(is_near).map(|&to| name(to)));
            format!("{row},{column} leads only to {}", exits.join(" "))
        };
        Vec::from_iter(squares.iter().map(exit)).join(" and ")
    }

    fn why_not_last(&self, square: Square) -> String {
        let left = self.view.free.len() as usize;
        match shade(self.square, left) {
            last if last == shade(square, 0) => self.why_last(),
            last => format!("colours alternate and {left} more moves end on a {last} square"),
        }
    }

    /// Why the tour can end on one square only.
    fn why_last(&self) -> String {
        let last = squares(self.paths)[self.view.ends.first()];
        let (colour, last) = (shade(last, 0), name(last));
        if self.paths.is_closed || self.paths.end.is_some() {
            format!("the search is for tours that end on {last}")
        } else if self.free_of(colour) == 1 {
            format!("the tour ends on {last}, the only {colour} square left")
        } else {
            format!("the tour ends on {last}, which the knight passed when it had one exit")
        }
    }
}
