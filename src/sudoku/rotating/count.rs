//! Counting the solvable classes and their solutions.

use super::classes::{Candidates, Prefix, Swaps};
use super::puzzle::Puzzle;
use super::search::Search;
use crate::engine::{Context, Outcome, Plan, Probe, Problem, Random, Runner, Tally};
use crate::sudoku::{Grid, Method, Solver};
use crate::{Error, Result, Symmetry};

/// The most candidates of a piece that a probe takes.
const PROBED_CANDIDATES: usize = 64;

/// A probe adds clues until a grid has fewer solutions than this.
const PROBED_SOLUTIONS: u64 = 4096;

/// The answer of a count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The solvable classes. With spin, the solvable states that turns can reach.
    pub classes: u128,
    /// Their solutions, summed over one member of each class, or with spin over the states.
    pub solutions: u128,
}

impl Tally for Totals {
    fn zero() -> Self {
        Self::default()
    }

    fn accumulate(&mut self, other: &Self) -> Result<()> {
        self.classes.accumulate(&other.classes)?;
        self.solutions.accumulate(&other.solutions)
    }

    fn to_text(&self) -> String {
        format!("{},{}", self.classes, self.solutions)
    }

    fn from_text(text: &str) -> Option<Self> {
        let (classes, solutions) = text.split_once(',')?;
        Some(Self { classes: Tally::from_text(classes)?, solutions: Tally::from_text(solutions)? })
    }

    fn approximate(&self) -> f64 {
        self.solutions as f64
    }
}

/// One puzzle's count as a [`Problem`], for checkpoints, shards and estimates.
pub(crate) struct Count {
    search: Search,
    candidates: Candidates,
    pieces: Vec<Prefix>,
}

impl Search {
    /// Finds every solvable class and every solution.
    pub fn count(&self, puzzle: &Puzzle, runner: &Runner) -> Result<Outcome<Totals>> {
        runner.run(&self.problem(puzzle)?)
    }

    /// The count, cut into pieces.
    pub(crate) fn problem(&self, puzzle: &Puzzle) -> Result<Count> {
        self.isa.require()?;
        let candidates = self.candidates(puzzle);
        Ok(Count { search: *self, pieces: candidates.pieces(), candidates })
    }

    /// The count on the caller's thread, with a solver from [`Search::solver`]. It stops at the
    /// class with which the solutions reach `limit`.
    pub(crate) fn count_with(
        &self,
        puzzle: &Puzzle,
        limit: Option<u64>,
        solver: &mut Solver,
        context: &Context,
    ) -> Result<Totals> {
        self.scaled(sum(&self.candidates(puzzle), Prefix::EMPTY, limit, solver, context)?)
    }

    /// The states that a candidate stands for, and those that count as one in the answer.
    fn scale(&self) -> (u128, u128) {
        let size = |symmetry| Swaps::new(symmetry, self.spin).class_size() as u128;
        (size(self.symmetry), size(if self.spin { Symmetry::None } else { Symmetry::Full }))
    }

    /// From sums over the candidates to the answer.
    fn scaled(&self, totals: Totals) -> Result<Totals> {
        let (times, over) = self.scale();
        let scale = |sum: u128| match sum.checked_mul(times).ok_or(Error::Overflow)? {
            states if states % over == 0 => Ok(states / over),
            _ => Err(Error::Inconsistent("the members of a class have different counts".into())),
        };
        Ok(Totals { classes: scale(totals.classes)?, solutions: scale(totals.solutions)? })
    }
}

/// Adds up the candidates that begin with `prefix`, or enough of them to reach `limit` solutions.
pub(super) fn sum(
    candidates: &Candidates,
    prefix: Prefix,
    limit: Option<u64>,
    solver: &mut Solver,
    context: &Context,
) -> Result<Totals> {
    let (mut totals, mut tried) = (Totals::default(), 0_u32);
    candidates.try_each(prefix, |state| {
        if limit.is_some_and(|limit| totals.solutions >= limit.into()) {
            return Ok(());
        }
        // Most candidates fail in less time than a look at the clock takes.
        tried += 1;
        if tried % 64 == 0 {
            context.poll()?;
        }
        let solutions = solver.count(&candidates.tiles.grid(state), limit, context)?.into();
        totals.accumulate(&Totals { classes: u128::from(solutions > 0), solutions })
    })?;
    Ok(totals)
}

impl Problem for Count {
    type Tally = Totals;
    type Scratch = Solver;

    fn plan(&self) -> Plan {
        let name = if self.search.method == Method::Dlx { "all" } else { "conflict-free" };
        Plan::new(format!("rotating-{name}"), 1, self.pieces.len() as u64)
    }

    fn scratch(&self) -> Solver {
        self.search.solver()
    }

    fn unit(&self, piece: u64, _: u64, own: &mut Solver, context: &Context) -> Result<Totals> {
        sum(&self.candidates, self.pieces[piece as usize], None, own, context)
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<Totals>> {
        let other = self.search.method.other();
        Some(self.unit(piece, unit, &mut self.search.method(other).solver(), context))
    }

    fn probe(&self, piece: u64, seed: u64, own: &mut Solver, context: &Context) -> Result<Probe> {
        let (mut states, mut random) = (Vec::new(), Random::new(seed));
        let mut whole = Probe::measure(|| {
            let keep = |state| {
                states.push(state);
                if states.len() % 1024 == 0 { context.poll() } else { Ok(()) }
            };
            self.candidates.try_each(self.pieces[piece as usize], keep).map(|()| 0.0)
        })?;
        random.shuffle(&mut states);
        let weight = (states.len() as f64 / PROBED_CANDIDATES as f64).max(1.0);
        let (times, over) = self.search.scale();
        for &state in states.iter().take(PROBED_CANDIDATES) {
            let clues = self.candidates.tiles.grid(state);
            let part = probe_grid(clues, &mut random, own, context)?.times(weight);
            whole.count += part.count * times as f64 / over as f64;
            whole.seconds += part.seconds;
        }
        Ok(whole)
    }

    fn finish(&self, total: Totals) -> Result<Totals> {
        self.search.scaled(total)
    }
}

/// Knuth's random probe: guess cells until the rest is quick to count, and weigh that by the choices.
fn probe_grid(
    mut cells: [u8; 81],
    random: &mut Random,
    solver: &mut Solver,
    context: &Context,
) -> Result<Probe> {
    let mut weight = 1.0;
    loop {
        context.poll()?;
        let count = || Ok(solver.count(&cells, Some(PROBED_SOLUTIONS), context)? as f64);
        let probe = Probe::measure(count)?;
        if probe.count < PROBED_SOLUTIONS as f64 {
            return Ok(probe.times(weight));
        }
        let (cell, digits) = Grid(cells).tightest().expect("it is not unique");
        let digits = Vec::from_iter(digits);
        cells[cell] = digits[random.below(digits.len() as u64) as usize];
        weight *= digits.len() as f64;
    }
}
