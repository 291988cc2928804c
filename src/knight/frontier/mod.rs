//! Counts tours without visiting them, by sweeping each half of the board and joining the halves.
//!
//! Squares are retired in rows across the short side, and retiring one chooses its two moves. All
//! that the rest of the board can see of those choices is a *state*: the degree so far of each square
//! in the next two rows (its *pattern*), and which path ends belong together (its *pairing*). Equal
//! states merge and add their counts. An open tour is a loop through one extra square, the *hub*.
//!
//! Two middle rows separate the halves, as in McKay's *Knight's tours of an 8x8 chessboard* (1997).
//!
//! | file | does |
//! |---|---|
//! | [`schedule`] | lists each half's steps, and says how the halves' patterns meet |
//! | [`patterns`] | finds the patterns that lie on a way from one end of the board to the other |
//! | [`layer`] | takes the states of those patterns through a step |
//! | [`pairing`], [`wide`] | add a move to a pairing |
//! | [`join`], [`loops`] | add up the pairs of states that make one loop |
//! | [`reach`] | predicts time and memory |

mod join;
mod layer;
mod loops;
mod pairing;
mod patterns;
mod reach;
mod schedule;
#[cfg(test)]
mod tests;
mod wide;

use num_bigint::BigUint;

use super::{Board, Tours};
use crate::engine::{Outcome, Runner, Team};
use crate::simd::{Simd, WithSimd};
use crate::{Error, Isa, Result, Symmetry};
use layer::Layer;
use patterns::{Index, Layers};
pub(crate) use reach::{Cost, cost};
use schedule::{Schedule, Step, Strip};

/// The longest short side. A wider board has more path ends than the join takes.
pub(crate) const MAX_WIDTH: u32 = 8;

/// The longest long side.
pub(crate) const MAX_LENGTH: u32 = 10_000;

/// The most starts that one sweep counts for. Each takes a counter in every state.
const MAX_MARKS: usize = 16;

/// Counts the tours of one board.
pub(crate) struct Sweep {
    board: Board,
    symmetry: Symmetry,
    isa: Isa,
}

impl Sweep {
    pub fn new(board: Board, symmetry: Symmetry, isa: Isa) -> Self {
        Self { board, symmetry, isa }
    }

    pub fn count(&self, tours: Tours, runner: &Runner) -> Result<Outcome<BigUint>> {
        if let Tours::From(start) = tours {
            self.board.require(start)?;
        }
        self.run(tours, 0, runner, |strip, team| {
            let Some(schedule) = Schedule::new(strip, tours, &[], self.symmetry) else {
                return Ok(u8::from(self.board.squares() == 1 && tours != Tours::Closed).into());
            };
            let loops = self.loops(&schedule, 1.0, team)?.swap_remove(0);
            // A loop through the hub is a path with two directions, unless its start is given.
            Ok(loops << u8::from(tours == Tours::Open))
        })
    }

    /// The tours from each square, row by row.
    pub fn each_start(&self, runner: &Runner) -> Result<Outcome<Vec<BigUint>>> {
        let marks = Strip::new(self.board).kinds_of_start();
        self.run(Tours::Open, marks.len().min(MAX_MARKS), runner, |strip, team| {
            let mut counts = Vec::new();
            for batch in marks.chunks(MAX_MARKS) {
                let Some(schedule) = Schedule::new(strip, Tours::Open, batch, self.symmetry) else {
                    return Ok(vec![u8::from(self.board.squares() == 1).into(); strip.squares()]);
                };
                let ends = self.loops(&schedule, batch.len() as f64 / marks.len() as f64, team)?;
                let per_square = |(ends, &mark): (BigUint, _)| ends / strip.marked_squares(mark);
                counts.extend(ends.into_iter().skip(1).zip(batch).map(per_square));
            }
            let count = |row, column| {
                let kind = marks.binary_search(&strip.kind_of_start((row, column)));
                kind.map_or(BigUint::ZERO, |kind| counts[kind].clone())
            };
            let row = |row| (0..self.board.columns()).map(move |column| count(row, column));
            Ok((0..self.board.rows()).flat_map(row).collect())
        })
    }

    /// Refuses what clearly cannot fit, and otherwise does `work`.
    fn run<T>(
        &self,
        tours: Tours,
        marks: usize,
        runner: &Runner,
        work: impl FnOnce(Strip, &Team) -> Result<T>,
    ) -> Result<Outcome<T>> {
        self.isa.require()?;
        let Some(cost) = cost(self.board, tours) else {
            return Err(Error::Invalid(format!(
                "the frontier method takes boards up to {MAX_WIDTH} by {MAX_LENGTH}, not {}; \
                 choose a smaller board",
                self.board
            )));
        };
        let expected = (cost.bytes * (1.0 + marks as f64 / 3.0)) as u64;
        let limit = runner.memory_budget();
        if expected / 2 > limit {
            return Err(Error::Memory { needed: expected, limit });
        }
        runner.in_stages(|team| work(Strip::new(self.board), team)).map_err(|error| match error {
            Error::Memory { needed, limit } => {
                Error::Memory { needed: expected.max(needed + needed / 4), limit }
            }
            error => error,
        })
    }

    fn loops(&self, schedule: &Schedule, share: f64, team: &Team) -> Result<Vec<BigUint>> {
        self.isa.with(Loops { schedule, share, team }).expect("the instruction set was checked")
    }
}

/// Counts a schedule's loops, and then the moves that they make from the hub to each mark.
struct Loops<'a> {
    schedule: &'a Schedule,
    /// Of the progress.
    share: f64,
    team: &'a Team,
}

impl WithSimd for Loops<'_> {
    type Output = Result<Vec<BigUint>>;

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        let Self { schedule, share, team } = self;
        let index = Index::new(schedule, team)?;
        let (near, far) = patterns::useful(schedule, &index, 0.15 * share, team)?;
        let sweeping = near.iter().chain(far.iter().flatten()).map(|patterns| patterns.len());
        let share_of_pattern = 0.65 * share / sweeping.sum::<usize>().max(1) as f64;
        let sweep = |steps: &[Step], layers: Layers, counters| -> Result<Layer> {
            let mut layers = layers.into_iter();
            let mut layer = Layer::first(layers.next().expect("there is a first"), counters, team)?;
            for (step, patterns) in steps.iter().zip(layers) {
                let share = share_of_pattern * patterns.len() as f64;
                layer = layer.next(simd, step, patterns, &index, share, team)?;
            }
            Ok(layer)
        };
        let near = sweep(&schedule.near, near, schedule.counters)?;
        let far = schedule.far.as_ref().zip(far).map(|(steps, far)| sweep(steps, far, 1));
        let far = far.transpose()?;
        join::join(
            simd,
            schedule,
            [&near, far.as_ref().unwrap_or(&near)],
            &index,
            0.2 * share,
            team,
        )
    }
}
