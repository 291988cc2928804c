//! The choice between the two solvers, and an order of solutions that depends on neither.

use std::ops::ControlFlow;

use super::Grid;
use super::bitboard::Bitboard;
use super::links::Dlx;
use crate::engine::Context;
use crate::methods::methods;
use crate::{Isa, Result};

/// The most solutions that are sorted at once.
const MOST_SORTED: u64 = 1 << 14;

/// How to solve. The answer never depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The fastest.
    #[default]
    Auto,
    /// Candidates as bitboards.
    Bitboard,
    /// Dancing links, on the puzzle as an exact cover.
    Dlx,
}

methods!(Method {
    Auto ["auto"] heeds [Isa, SplitDepth],
    Bitboard ["bitboard"] heeds [Isa, SplitDepth],
    Dlx ["dlx"] heeds [SplitDepth],
});

impl Method {
    /// The method that will run: never [`Method::Auto`].
    pub(crate) fn chosen(self) -> Self {
        if self == Self::Auto { Self::Bitboard } else { self }
    }

    /// The method that shares no code with this one.
    pub(crate) fn other(self) -> Self {
        if self == Self::Dlx { Self::Bitboard } else { Self::Dlx }
    }
}

/// The solution of a puzzle, or the least of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The filled grid.
    pub grid: Grid,
    /// Whether the puzzle has no other.
    pub is_unique: bool,
}

/// One thread's solver. Clashing clues have no solution.
pub(crate) enum Solver {
    Bitboard(Bitboard),
    Dlx(Box<Dlx>),
}

impl Solver {
    pub fn new(method: Method, isa: Isa) -> Self {
        match method {
            Method::Auto | Method::Bitboard => Self::Bitboard(Bitboard::new(isa)),
            Method::Dlx => Self::Dlx(Box::new(Dlx::new())),
        }
    }

    /// Shows `visit` the solutions, in an order that depends on the puzzle and the method.
    pub fn search(
        &mut self,
        puzzle: &[u8; 81],
        context: &Context,
        visit: impl FnMut(&[u8; 81]) -> ControlFlow<()>,
    ) -> Result<()> {
        match self {
            Self::Bitboard(solver) => solver.search(puzzle, context, visit),
            Self::Dlx(solver) => solver.search(puzzle, context, visit),
        }
    }

    /// The number of solutions, or `limit` if there are more.
    pub fn count(
        &mut self,
        puzzle: &[u8; 81],
        limit: Option<u64>,
        context: &Context,
    ) -> Result<u64> {
        // The second route exchanges the rows with the columns, and the digits with each other.
        let image = |cell: usize| (10 - puzzle[cell % 9 * 9 + cell / 9]) % 10;
        let puzzle = if context.is_second_route() { &std::array::from_fn(image) } else { puzzle };
        match self {
            Self::Bitboard(solver) => solver.count(puzzle, limit, context),
            Self::Dlx(solver) => solver.count(puzzle, limit, context),
        }
    }

    /// The solution that is least as a string of digits, whatever the method.
    pub fn solve(&mut self, puzzle: &Grid, context: &Context) -> Result<Option<Solution>> {
        let mut found: Option<Solution> = None;
        self.search(&puzzle.0, context, |cells| {
            let is_unique = found.is_none();
            found = Some(Solution { grid: Grid(*cells), is_unique });
            if is_unique { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if let Some(Solution { grid, is_unique: false }) = &mut found {
            self.lower(*puzzle, grid, context)?;
        }
        Ok(found)
    }

    /// Replaces `solution` by the least one: each cell in turn gets the least digit that leaves any.
    fn lower(&mut self, mut puzzle: Grid, solution: &mut Grid, context: &Context) -> Result<()> {
        for cell in 0..81 {
            let digits = if puzzle.0[cell] == 0 { puzzle.candidates()[cell] } else { 0 };
            for digit in (1..10).filter(|digit| digits >> digit & 1 != 0) {
                if digit >= solution.0[cell] {
                    break;
                }
                self.search(&puzzle.with(cell, digit).0, context, |cells| {
                    *solution = Grid(*cells);
                    ControlFlow::Break(())
                })?;
            }
            puzzle.0[cell] = solution.0[cell];
        }
        Ok(())
    }

    /// Shows `visit` the solutions in increasing order, whatever the method, up to `limit` of them.
    ///
    /// A puzzle with few solutions has them sorted. Any other is split at its first empty cell.
    pub fn list(
        &mut self,
        puzzle: &Grid,
        limit: Option<u64>,
        context: &Context,
        mut visit: impl FnMut(&Grid) -> Result<()>,
    ) -> Result<()> {
        let (mut wanted, mut pending, mut found) =
            (limit.unwrap_or(u64::MAX), vec![*puzzle], Vec::new());
        while let Some(puzzle) = pending.pop().filter(|_| wanted > 0) {
            context.poll()?;
            let most = wanted.min(MOST_SORTED) as usize;
            found.clear();
            self.search(&puzzle.0, context, |cells| {
                found.push(Grid(*cells));
                if found.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            if found.len() > most {
                split_in_order(puzzle, &mut pending);
            } else {
                found.sort_unstable();
                found.iter().try_for_each(&mut visit)?;
                wanted -= found.len() as u64;
            }
        }
        Ok(())
    }

    /// The first `limit` of those, outside any run.
    pub fn first(&mut self, puzzle: &Grid, limit: u64) -> Vec<Grid> {
        let mut found = Vec::new();
        let keep = |grid: &Grid| {
            found.push(*grid);
            Ok(())
        };
        let ending = self.list(puzzle, Some(limit), &Context::default(), keep);
        ending.expect("nothing stops a search that belongs to no run");
        found
    }
}

/// Pushes the ways to fill the first cell that has a choice, the greatest first.
fn split_in_order(mut puzzle: Grid, pending: &mut Vec<Grid>) {
    while let Some(cell) = puzzle.0.iter().position(|&digit| digit == 0) {
        let digits = puzzle.candidates()[cell];
        if !digits.is_power_of_two() {
            let choices = (1..10).rev().filter(|digit| digits >> digit & 1 != 0);
            return pending.extend(choices.map(|digit| puzzle.with(cell, digit)));
        }
        puzzle.0[cell] = digits.trailing_zeros() as u8;
    }
    pending.push(puzzle);
}
