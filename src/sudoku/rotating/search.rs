//! The rules and settings of a search, and solving with the fewest turns.

use std::ops::ControlFlow;

use super::classes::{Candidates, Prefix};
use super::puzzle::Puzzle;
use super::shortest::Moves;
use super::turns::{State, Turn};
use crate::engine::{Context, Runner};
use crate::methods::setters;
use crate::sudoku::{Grid, Method, Solver};
use crate::{Error, Isa, Result, Symmetry};

/// The nearest states that are tried one by one, without and with spin, before all classes are.
/// Either is a small part of the cost of trying all.
const PATIENCE: [usize; 2] = [1 << 8, 1 << 16];

/// Pieces in one task, when threads share the classes of one puzzle.
const PIECES_PER_TASK: usize = 64;

/// The rules of the game and the way to search. The default is clockwise turns, without spin.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search {
    pub(super) spin: bool,
    both_ways: bool,
    pub(super) method: Method,
    pub(super) symmetry: Symmetry,
    pub(super) isa: Isa,
}

/// A solution with the fewest turns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The turns, in the order in which they are made.
    pub turns: Vec<Turn>,
    /// Where they leave the boxes.
    pub state: State,
    /// The completed grid. Of several, the first in dictionary order.
    pub grid: Grid,
}

impl Default for Search {
    fn default() -> Self {
        let (method, symmetry) = (Method::Auto, Symmetry::Full);
        Self { spin: false, both_ways: false, method, symmetry, isa: Isa::best() }
    }
}

impl Search {
    /// A search with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Whether the digits inside a box make a quarter turn with it.
        spin(spin: bool) => spin;
        /// Whether an anticlockwise turn is one move too.
        both_ways(both_ways: bool) => both_ways;
        /// The solver. [`Method::Dlx`] is given every candidate, even those whose boxes conflict.
        method(method: Method) => method;
        /// The swaps of bands and stacks that save work: all, that of the outer stacks, or none.
        symmetry(symmetry: Symmetry) => symmetry;
        /// The instruction set of the solver. A run refuses one that the CPU lacks.
        isa(isa: Isa) => isa;
    }

    /// The fewest turns after which the grid can be completed, or `None` if no turns will do.
    ///
    /// Of equally short sequences it is the first in the order of [`Turn::ALL`], whatever the
    /// method, symmetry and threads.
    pub fn solve(&self, puzzle: &Puzzle, runner: &Runner) -> Result<Option<Answer>> {
        self.isa.require()?;
        let candidates = self.candidates(puzzle);
        let outcome = runner.in_stages(|team| {
            let goals = || {
                let pieces = candidates.pieces();
                let tasks: Vec<_> = pieces.chunks(PIECES_PER_TASK).collect();
                let found =
                    team.map(tasks.len(), 1.0, |task, own: &mut Option<Solver>, context| {
                        let solver = own.get_or_insert_with(|| self.solver());
                        solvable_states(&candidates, tasks[task], solver, context)
                    })?;
                Ok(found.concat())
            };
            let (context, mut solver) = (team.context(), self.solver());
            self.nearest(&candidates, &mut solver, &context, |_| goals())
        })?;
        Ok(outcome.answer)
    }

    /// The same on the caller's thread, with a solver from [`Search::solver`].
    pub(crate) fn solve_with(
        &self,
        puzzle: &Puzzle,
        solver: &mut Solver,
        context: &Context,
    ) -> Result<Option<Answer>> {
        let candidates = self.candidates(puzzle);
        let goals =
            |solver: &mut Solver| solvable_states(&candidates, &[Prefix::EMPTY], solver, context);
        context.sharing_memory(|| self.nearest(&candidates, solver, context, goals))
    }

    /// Whether any turns will do.
    pub(crate) fn is_solvable(
        &self,
        puzzle: &Puzzle,
        solver: &mut Solver,
        context: &Context,
    ) -> Result<bool> {
        let candidates = self.candidates(puzzle);
        let ending = candidates.each(Prefix::EMPTY, |state| {
            match can_complete(&candidates.tiles.grid(state), solver, context) {
                Ok(false) => ControlFlow::Continue(()),
                verdict => ControlFlow::Break(verdict),
            }
        });
        ending.break_value().unwrap_or(Ok(false))
    }

    /// One thread's solver.
    pub(crate) fn solver(&self) -> Solver {
        Solver::new(self.method, self.isa)
    }

    pub(super) fn candidates(&self, puzzle: &Puzzle) -> Candidates {
        Candidates::new(puzzle, self.spin, self.symmetry, self.method != Method::Dlx)
    }

    fn nearest(
        &self,
        candidates: &Candidates,
        solver: &mut Solver,
        context: &Context,
        goals: impl FnOnce(&mut Solver) -> Result<Vec<State>>,
    ) -> Result<Option<Answer>> {
        let moves = Moves { turns: Turn::allowed(self.both_ways), spin: self.spin };
        let is_goal = |solver: &mut Solver, state| {
            Ok(candidates.admits(state)
                && can_complete(&candidates.tiles.grid(state), solver, context)?)
        };
        let patience = PATIENCE[usize::from(self.spin)];
        let Some(turns) = moves.shortest(patience, solver, is_goal, goals, context)? else {
            return Ok(None);
        };
        let state = State::START.after_all(&turns, self.spin);
        let solution = solver.solve(&Grid(candidates.tiles.grid(state)), context)?;
        let lost = || Error::Inconsistent("a grid that was solvable has no solution".into());
        let grid = solution.ok_or_else(lost)?.grid;
        Ok(Some(Answer { turns, state, grid }))
    }
}

impl Puzzle {
    /// Whether any turns will do.
    pub(crate) fn is_solvable(&self, spin: bool, context: &Context) -> Result<bool> {
        let search = Search::new().spin(spin);
        search.is_solvable(self, &mut search.solver(), context)
    }
}

/// Every member of every solvable class in these pieces.
fn solvable_states(
    candidates: &Candidates,
    pieces: &[Prefix],
    solver: &mut Solver,
    context: &Context,
) -> Result<Vec<State>> {
    let mut states = Vec::new();
    for &piece in pieces {
        candidates.try_each(piece, |state| {
            if can_complete(&candidates.tiles.grid(state), solver, context)? {
                states.extend(candidates.swaps.members(state));
            }
            Ok(())
        })?;
    }
    Ok(states)
}

pub(super) fn can_complete(
    clues: &[u8; 81],
    solver: &mut Solver,
    context: &Context,
) -> Result<bool> {
    context.poll()?;
    Ok(solver.count(clues, Some(1), context)? > 0)
}
