//! Counts tours without visiting them, by sweeping each half of the board and joining the halves.
//!
//! Squares are retired in rows across the short side, and retiring one chooses its two moves. All
//! that the rest of the board can see of those choices is a *state*: the degree so far of each square
//! in the next two rows (its *pattern*), and which path ends belong together (its *pairing*). Equal
//! states merge and add their counts. An open tour is a loop through one extra square, the *hub*.
//!
//! Two middle rows separate the halves, as in McKay's *Knight's tours of an 8x8 chessboard* (1997). A
//! unit is one pattern of those rows, a *meeting*, and a piece is the meetings that begin alike.
//!
//! ```text
//! for each slice of the meetings that fits the memory:
//!     for each half: layer = the empty state
//!         for each square: layer = its choices applied to the layer, for patterns that lead to the slice
//!     for each meeting: total += weight * near count * far count, over the pairs that make one loop
//! ```
//!
//! | file | does |
//! |---|---|
//! | [`strip`], [`starts`] | turn the board, and find its symmetries |
//! | [`step`], [`half`] | list each half's steps |
//! | [`middle`] | numbers the meetings |
//! | [`problem`], [`run`], [`slice`](mod@slice) | take as many meetings together as the memory holds |
//! | [`patterns`] | finds the patterns that lead to those |
//! | [`layer`], [`chunk`], [`sources`], [`merger`] | take the states of those patterns through a step |
//! | [`pairing`], [`wide`] | add a move to a pairing |
//! | [`join`], [`loops`] | add up the pairs of states that make one loop |
//! | [`prefixes`] | keeps the first rows for the next board of a range |
//! | [`cost`] | predicts time and memory |
//! | [`plain`] | computes a unit with none of that |

mod chunk;
mod cost;
mod half;
mod join;
mod layer;
mod loops;
mod merger;
mod middle;
mod pairing;
mod patterns;
mod plain;
mod prefixes;
mod problem;
mod run;
mod slice;
mod sources;
mod starts;
mod step;
mod strip;
#[cfg(test)]
mod tests;
mod wide;

use super::search::{Options, Search};
use super::{Region, Tours};
use crate::engine::{Problem, TreeSearch};
use crate::{BigUint, Isa, Symmetry};
pub(crate) use cost::Cost;
use middle::Middle;
pub(crate) use prefixes::Prefixes;
use starts::Starts;
pub(crate) use strip::{MAX_LENGTH, MAX_WIDTH, Strip};

/// The tours of one board, as a sum over meetings.
pub(crate) struct Sweep {
    region: Region,
    strip: Strip,
    middle: Middle,
    /// For a table of starts.
    starts: Option<Starts>,
    /// The tours that a loop stands for: a path through the hub has two directions, unless an end is given.
    directions: u32,
    symmetry: Symmetry,
    isa: Isa,
    prefixes: Option<Prefixes>,
    /// What an estimate samples for the count, if the board is small enough.
    search: Option<TreeSearch<Search>>,
}

impl Sweep {
    pub fn new(
        region: &Region,
        strip: Strip,
        tours: Tours,
        is_table: bool,
        symmetry: Symmetry,
        isa: Isa,
    ) -> Self {
        let middle = Middle::new(&strip, symmetry, is_table);
        let options = Options { split_depth: Some(0), ..Options::default() };
        Self {
            region: region.clone(),
            starts: is_table.then(|| Starts::new(&strip, &middle)),
            directions: 1 + u32::from(tours == Tours::Open && !is_table),
            search: Search::plan(region, tours, false, options).ok(),
            prefixes: None,
            strip,
            middle,
            symmetry,
            isa,
        }
    }

    /// Shares its first rows with the other boards that have these prefixes.
    pub fn sharing(self, prefixes: Option<Prefixes>) -> Self {
        Self { prefixes, ..self }
    }

    pub fn cost(&self) -> Cost {
        Cost::of(&self.strip, self.starts.as_ref().map_or(0, Starts::kinds))
    }

    /// The first digits of a meeting's number, which are its piece. They belong to the plan.
    fn piece_digits(&self) -> u32 {
        match self.strip.width {
            _ if self.strip.length < middle::MIN_LENGTH => 0,
            width @ ..=3 => width,
            4..=6 => 3,
            7 | 8 => 4,
            _ => 8,
        }
    }

    fn pieces(&self) -> u64 {
        3_u64.pow(self.piece_digits())
    }

    fn piece_of(&self, number: u32) -> u64 {
        u64::from(number) / self.units(0)
    }

    /// A tally with all its entries.
    fn padded(&self, mut tally: Vec<BigUint>) -> Vec<BigUint> {
        tally.resize(1 + self.starts.as_ref().map_or(0, Starts::kinds) as usize, BigUint::ZERO);
        tally
    }
}
