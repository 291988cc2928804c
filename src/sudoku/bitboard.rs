//! The fast solver: candidates as bitboards, with all nine digits propagated at once.
//!
//! The nine digits' [boards](super::bands) lie side by side, and every rule is the same arithmetic on
//! each, which the compiler turns into vector instructions.
//!
//! ```text
//! while candidates = pending.pop():
//!     apply the rules until nothing changes, and drop the candidates on a contradiction
//!     if no cell is open: visit. Else guess, push the case that the guess is wrong, and go on
//! ```

use std::ops::ControlFlow;

use super::bands::{
    BAND, HOUSES, best_cell, clue_boards, digits, keep_forced, match_boxes, match_columns, placed,
    rows_of,
};
use crate::engine::Context;
use crate::simd::{Simd, WithSimd, vectorised};
use crate::{Isa, Result};

/// Nine digits, padded with empty boards to a whole vector.
const LANES: usize = 16;

/// Guesses between two polls: about a millisecond.
const GUESSES_PER_POLL: u32 = 1 << 12;

/// For each band and digit, the cells where the digit can still stand.
///
/// ```text
/// lane          0         1      ...     8      9..16
/// each band  board of 1  of 2           of 9    empty
/// ```
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Candidates([[u32; LANES]; 3]);

/// A digit from 0, in a cell given as its band and its bit.
#[derive(Clone, Copy)]
struct Guess {
    band: usize,
    cell: u32,
    digit: usize,
}

/// The cells that are on at least one of the boards, and those that are on at least two.
#[inline(always)]
fn overlap(boards: &[u32; LANES]) -> (u32, u32) {
    let mut any = 0;
    let mut twice = 0;
    for &board in &boards[..9] {
        twice |= any & board;
        any |= board;
    }
    (any, twice)
}

impl Candidates {
    fn new(grid: &[u8; 81]) -> Self {
        let mut bands = [[0; LANES]; 3];
        for (band, boards) in bands.iter_mut().zip(clue_boards(grid)) {
            band[..9].copy_from_slice(&boards);
        }
        Self(bands)
    }

    /// Applies the rules until nothing changes. Returns the cells that still have a choice, or `None`
    /// if there is no solution.
    #[inline(always)]
    fn propagate(&mut self) -> Option<[u32; 3]> {
        loop {
            let before = self.0;
            let mut alone = [[0; LANES]; 3];
            let mut is_dead = false;
            for digit in 0..LANES {
                let bands = match_columns([before[0][digit], before[1][digit], before[2][digit]]);
                for band in 0..3 {
                    let cells = match_boxes(bands[band]);
                    alone[band][digit] = placed(cells);
                    self.0[band][digit] = cells;
                    is_dead |= (cells == 0) & (digit < 9);
                }
            }
            let mut open = [0; 3];
            let mut contested = 0;
            let mut changed = 0;
            for band in 0..3 {
                let taken = alone[band].iter().fold(0, |taken, cells| taken | cells);
                let (any, several) = overlap(&self.0[band]);
                is_dead |= any != BAND;
                (open[band], contested) = (several, contested | several & taken);
                for digit in 0..LANES {
                    let cells = self.0[band][digit] & (alone[band][digit] | !taken);
                    self.0[band][digit] = keep_forced(cells, several);
                    changed |= self.0[band][digit] ^ before[band][digit];
                }
            }
            if is_dead {
                return None;
            }
            if changed == 0 {
                return (contested == 0).then_some(open);
            }
        }
    }

    /// A guess that has few alternatives and many consequences. Some cell must be `open`.
    #[inline(always)]
    fn guess(&self, open: [u32; 3]) -> Guess {
        let mut pairs = open;
        for (pairs, boards) in pairs.iter_mut().zip(&self.0) {
            let mut once = 0;
            let mut twice = 0;
            for &board in &boards[..9] {
                *pairs &= !(twice & board);
                twice |= once & board;
                once |= board;
            }
        }
        match best_cell(pairs, open) {
            Some((band, cell)) => self.first_candidate(band, cell),
            None => self.guess_without_pairs(open),
        }
    }

    #[inline(always)]
    fn first_candidate(&self, band: usize, cell: u32) -> Guess {
        let digits = (0..9).fold(0_u32, |digits, digit| {
            digits | u32::from(self.0[band][digit] & cell != 0) << digit
        });
        Guess { band, cell, digit: digits.trailing_zeros() as usize }
    }

    /// A guess in the cell, row, column or box that leaves the fewest choices. Looking at cells alone
    /// can take hours to refute a sparse grid.
    #[cold]
    fn guess_without_pairs(&self, open: [u32; 3]) -> Guess {
        let cells = (0..3).flat_map(|band| (0..27).map(move |bit| (band, 1 << bit)));
        let by_cell = cells.filter(|&(band, cell)| open[band] & cell != 0).map(|(band, cell)| {
            let choices = self.0[band].iter().filter(|&board| board & cell != 0).count() as u32;
            (choices, self.first_candidate(band, cell))
        });
        let by_house = (0..9).flat_map(|digit| {
            HOUSES.iter().filter_map(move |house| {
                let places = [0, 1, 2].map(|band| self.0[band][digit] & house[band]);
                let choices = places.iter().map(|cells| cells.count_ones()).sum();
                let band = places.iter().position(|&cells| cells != 0).filter(|_| choices > 1)?;
                Some((choices, Guess { band, cell: 1 << places[band].trailing_zeros(), digit }))
            })
        });
        by_cell.chain(by_house).min_by_key(|&(choices, _)| choices).expect("a cell is open").1
    }

    /// Makes the guess, and returns the candidates in which it is wrong.
    #[inline(always)]
    fn split(&mut self, Guess { band, cell, digit }: Guess) -> Self {
        let mut otherwise = *self;
        for other in 0..3 {
            let cell = if other == band { cell } else { 0 };
            let rest_of_row = rows_of(cell) ^ cell;
            for lane in 0..LANES {
                self.0[other][lane] &= !if lane == digit { rest_of_row } else { cell };
                otherwise.0[other][lane] &= !if lane == digit { cell } else { 0 };
            }
        }
        otherwise
    }

    /// The grid, when every cell has one candidate.
    #[inline(always)]
    fn grid(&self) -> [u8; 81] {
        digits(|band, digit| self.0[band][digit])
    }
}

/// One thread's solver.
pub(crate) struct Bitboard {
    isa: Isa,
    /// The alternatives to the guesses in force: at most one for each cell.
    pending: Vec<Candidates>,
}

impl Bitboard {
    /// An instruction set that the CPU lacks is replaced by the portable one.
    pub fn new(isa: Isa) -> Self {
        Self { isa: if isa.is_available() { isa } else { Isa::Portable }, pending: Vec::new() }
    }

    /// Shows `visit` the solutions, in an order that depends on the puzzle alone.
    pub fn search(
        &mut self,
        puzzle: &[u8; 81],
        context: &Context,
        mut visit: impl FnMut(&[u8; 81]) -> ControlFlow<()>,
    ) -> Result<()> {
        self.run(puzzle, context, false, &mut |solved, _| visit(&solved.grid()))
    }

    /// The number of solutions, or `limit` if there are more.
    pub fn count(
        &mut self,
        puzzle: &[u8; 81],
        limit: Option<u64>,
        context: &Context,
    ) -> Result<u64> {
        let limit = limit.unwrap_or(u64::MAX);
        let mut found = 0;
        if limit > 0 {
            self.run(puzzle, context, true, &mut |_, solutions| {
                found += solutions;
                if found < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        }
        Ok(found.min(limit))
    }

    fn run(
        &mut self,
        puzzle: &[u8; 81],
        context: &Context,
        only_counts: bool,
        visit: Visit,
    ) -> Result<()> {
        self.pending.clear();
        self.pending.push(Candidates::new(puzzle));
        let search = Search { pending: &mut self.pending, context, only_counts, visit };
        self.isa.with(search).expect("the instruction set was checked")
    }
}

/// Is shown candidates and how many solutions they have: 1, unless the search only counts.
type Visit<'a> = &'a mut dyn FnMut(&Candidates, u64) -> ControlFlow<()>;

struct Search<'a, 'b> {
    pending: &'a mut Vec<Candidates>,
    context: &'a Context,
    only_counts: bool,
    visit: Visit<'b>,
}

impl WithSimd for Search<'_, '_> {
    type Output = Result<()>;

    fn call<S: Simd>(self, simd: S) -> Result<()> {
        let Self { pending, context, only_counts, visit } = self;
        let mut guesses = 0_u32;
        vectorised!(simd, {
            while let Some(mut candidates) = pending.pop() {
                while let Some(open) = candidates.propagate() {
                    // Four open cells are a rectangle of two digits, and both ways to fill it work.
                    let choices: u32 = open.iter().map(|cells| cells.count_ones()).sum();
                    if choices == 0 || (choices == 4 && only_counts) {
                        let solved = candidates;
                        if visit(&solved, 1 + u64::from(choices / 4)).is_break() {
                            return Ok(());
                        }
                        break;
                    }
                    guesses = guesses.wrapping_add(1);
                    if guesses.is_multiple_of(GUESSES_PER_POLL) {
                        context.poll()?;
                    }
                    pending.push(candidates.split(candidates.guess(open)));
                }
            }
            Ok(())
        })
    }
}
