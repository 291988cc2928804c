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
//! | file | does |
//! |---|---|
//! | [`strip`], [`starts`] | turn the board, and find its symmetries |
//! | [`step`], [`schedule`] | list each half's steps, and say how the halves meet |
//! | [`run`], [`slice`](mod@slice) | take as many meetings together as the memory holds |
//! | [`patterns`] | finds the patterns that lead to those |
//! | [`layer`], [`sources`], [`merger`] | take the states of those patterns through a step |
//! | [`pairing`], [`wide`] | add a move to a pairing |
//! | [`join`], [`loops`] | add up the pairs of states that make one loop |
//! | [`trunks`] | keeps the first rows for the next board of a range |
//! | [`reach`] | predicts time and memory |
//! | [`plain`] | computes a unit with none of that |

mod join;
mod layer;
mod loops;
mod merger;
mod pairing;
mod patterns;
mod plain;
mod reach;
mod run;
mod schedule;
mod slice;
mod sources;
mod starts;
mod step;
mod strip;
#[cfg(test)]
mod tests;
mod trunks;
mod wide;

use super::search::{AnyWalk, MAX_SQUARES, Options, Search};
use super::{Region, Tours};
use crate::engine::{Context, Plan, Probe, Problem, Staged, TreeSearch};
use crate::words::{core_time, size};
use crate::{BigUint, Error, Isa, Result, Symmetry};
pub(crate) use reach::Cost;
use schedule::Middle;
use starts::Starts;
use strip::Strip;
pub(crate) use trunks::Trunks;

/// The longest short side. A wider board has more slots than a pattern holds.
pub(crate) const MAX_WIDTH: u32 = 9;

/// The longest long side.
pub(crate) const MAX_LENGTH: u32 = 10_000;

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
    trunks: Option<Trunks>,
    /// What an estimate samples for the count, if the board is small enough.
    search: Option<TreeSearch<Search<u128>>>,
}

impl Sweep {
    /// `None` beyond the limits of the method.
    pub fn new(
        region: &Region,
        question: (Tours, bool),
        symmetry: Symmetry,
        isa: Isa,
    ) -> Option<Self> {
        Some(Self::of(region, Strip::new(region, question.0)?, question, symmetry, isa))
    }

    fn of(
        region: &Region,
        strip: Strip,
        (tours, is_table): (Tours, bool),
        symmetry: Symmetry,
        isa: Isa,
    ) -> Self {
        let middle = Middle::new(&strip, symmetry, is_table);
        let options = Options { split_depth: Some(0), ..Options::default() };
        Self {
            region: region.clone(),
            starts: is_table.then(|| Starts::new(&strip, &middle)),
            directions: 1 + u32::from(tours == Tours::Open && !is_table),
            search: Search::plan(region, tours, options).ok(),
            trunks: None,
            strip,
            middle,
            symmetry,
            isa,
        }
    }

    /// Shares its first rows with the other boards that have these trunks.
    pub fn sharing(self, trunks: Option<Trunks>) -> Self {
        Self { trunks, ..self }
    }

    pub fn cost(&self) -> Cost {
        Cost::of(&self.strip, self.starts.as_ref().map_or(0, Starts::kinds))
    }

    /// The first digits of a meeting's number, which are its piece. They belong to the plan.
    fn piece_digits(&self) -> u32 {
        match self.strip.width {
            _ if self.strip.length < schedule::MIN_LENGTH => 0,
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

impl Problem for Sweep {
    type Tally = Vec<BigUint>;
    type Scratch = Option<AnyWalk>;

    fn plan(&self) -> Plan {
        let table = if self.starts.is_some() { "-each-start" } else { "" };
        Plan::new(format!("knight-slices{table}-{}", self.symmetry), 1, self.pieces())
    }

    fn staged(&self) -> Option<&dyn Staged<Self::Tally>> {
        (self.pieces() > 1).then_some(self)
    }

    fn shares_pieces(&self) -> bool {
        true
    }

    /// About the threads that the layers of a piece keep busy.
    fn parts(&self, _: u64) -> u64 {
        1 << self.strip.width.saturating_sub(4)
    }

    fn units(&self, _: u64) -> u64 {
        if self.pieces() == 1 { 1 } else { 3_u64.pow(self.middle.digits() - self.piece_digits()) }
    }

    fn cost(&self, piece: u64) -> f64 {
        Self::heft(piece as u32)
    }

    fn scratch(&self) -> Self::Scratch {
        self.search.as_ref().map(Problem::scratch)
    }

    fn unit(
        &self,
        piece: u64,
        unit: u64,
        _: &mut Self::Scratch,
        context: &Context,
    ) -> Result<Self::Tally> {
        let fault =
            || Error::OutOfReach("a meeting of this board is too large to count alone".into());
        self.recompute(piece, unit, context).unwrap_or_else(|| Err(fault()))
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<Self::Tally>> {
        if self.pieces() == 1 {
            return Some(Ok(plain::every_path(self)));
        }
        match plain::meeting(self, (piece * self.units(piece) + unit) as u32, context) {
            Err(Error::Memory { .. }) => None,
            tally => tally.transpose(),
        }
    }

    /// Only its time, from the model.
    fn probe(&self, piece: u64, _: u64, _: &mut Self::Scratch, context: &Context) -> Result<Probe> {
        let all: f64 = (0..self.pieces()).map(|piece| Problem::cost(self, piece)).sum();
        let seconds = self.cost().seconds_within(context.memory_budget(u64::MAX));
        Ok(Probe { count: 0.0, seconds: seconds * Problem::cost(self, piece) / all })
    }

    /// The count from a probe of the search, and the time from the model.
    fn probe_whole(
        &self,
        seed: u64,
        own: &mut Self::Scratch,
        context: &Context,
    ) -> Option<Result<Probe>> {
        let (cost, budget) = (self.cost(), context.memory_budget(u64::MAX));
        let seconds = cost.seconds_within(budget);
        let Some((search, own)) = self.search.as_ref().zip(own.as_mut()) else {
            return Some(Err(Error::Invalid(format!(
                "--estimate samples the search, which takes up to {MAX_SQUARES} squares; without it, the \
                 frontier sweep gives the exact count, with about {} of memory and {}",
                size(cost.bytes_within(budget)),
                core_time(seconds)
            ))));
        };
        Some(search.probe_whole(seed, own, context)?.map(|probe| Probe { seconds, ..probe }))
    }

    fn finish(&self, total: Self::Tally) -> Result<Self::Tally> {
        let Some(starts) = &self.starts else { return Ok(self.padded(total)) };
        let tours = |square| match self.region.has(square) {
            true => starts.tours(self.strip.place(square), &total),
            false => BigUint::ZERO,
        };
        Ok(self.region.board().all().map(tours).collect())
    }
}
