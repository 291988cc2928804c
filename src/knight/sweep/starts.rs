//! The squares for which a table of starts has counters.
//!
//! Squares that a symmetry exchanges are of one *kind*, and have as many tours. One of each kind is
//! *marked*, with its mirror image if meetings stand for theirs. A table's tally has the loops through the
//! hub, and then for each kind the moves that they make from the hub to its marks.

use std::collections::HashMap;
use std::ops::Range;

use super::middle::Middle;
use super::strip::Strip;
use crate::BigUint;
use crate::knight::Square;

/// The most kinds that one sweep counts for. Each takes a counter in every state.
const MOST_KINDS: usize = 16;

pub(super) struct Starts {
    /// The kind of each square that may start a tour, and whether it is marked.
    squares: HashMap<Square, (u32, bool)>,
    /// The number of marks of each kind.
    marks: Vec<u32>,
    /// The kinds that are marked in the near half, which are the first.
    near: u32,
}

impl Starts {
    pub fn new(strip: &Strip, middle: &Middle) -> Self {
        let codes = Vec::from_iter((0..8).filter(|&code| strip.keeps(code)));
        let mut starts = Self { squares: HashMap::new(), marks: Vec::new(), near: 0 };
        for square in strip.squares().filter(|&square| strip.may_end(square)) {
            if starts.squares.contains_key(&square) {
                continue;
            }
            let kind = starts.kinds();
            let twin = strip.image(middle.mirrors.into(), square);
            for image in codes.iter().map(|&code| strip.image(code, square)) {
                starts.squares.insert(image, (kind, image == square || image == twin));
            }
            starts.marks.push(1 + u32::from(twin != square));
            starts.near += u32::from(square.0 <= middle.row);
        }
        starts
    }

    pub fn kinds(&self) -> u32 {
        self.marks.len() as u32
    }

    /// The kind of a marked square.
    pub fn marked(&self, square: Square) -> Option<u32> {
        self.squares.get(&square).filter(|(_, is_marked)| *is_marked).map(|&(kind, _)| kind)
    }

    /// The kinds of each sweep, and whether they are marked in the far half.
    pub fn passes(&self) -> Vec<(Range<u32>, bool)> {
        let cut = |(kinds, is_far): (Range<u32>, bool)| {
            let end = move |first: u32| kinds.end.min(first + MOST_KINDS as u32);
            kinds.step_by(MOST_KINDS).map(move |first| (first..end(first), is_far))
        };
        [(0..self.near, false), (self.near..self.kinds(), true)].into_iter().flat_map(cut).collect()
    }

    /// The tours from a square, given the tally of all pieces.
    pub fn tours(&self, square: Square, tally: &[BigUint]) -> BigUint {
        let tours = |&(kind, _): &(u32, bool)| {
            Some(tally.get(kind as usize + 1)? / self.marks[kind as usize])
        };
        self.squares.get(&square).and_then(tours).unwrap_or_default()
    }
}
