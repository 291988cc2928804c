//! The fast solver: candidates as bitboards, with all nine digits propagated at once.
//!
//! A digit's places in a band (three rows) are 27 bits, nine a row, so that one octal digit is the
//! part of a row in one box. The nine digits' boards lie side by side, and every rule is the same
//! arithmetic on each, which the compiler turns into vector instructions.
//!
//! Within a band a digit matches rows to boxes, and within a stack it matches bands to columns. Places
//! that are in no such matching go, which covers hidden singles and locked candidates. Working band by
//! band is the idea of the solver JCZSolve.

use std::ops::ControlFlow;

use crate::engine::Context;
use crate::simd::{Simd, WithSimd};
use crate::{Isa, Result};

/// Nine digits, padded with empty boards to a whole vector.
const LANES: usize = 16;

const BAND: u32 = 0o777_777_777;
/// The first cell of each row, and the last.
const FIRST: u32 = 0o001_001_001;
const LAST: u32 = 0o400_400_400;

/// Guesses between two polls: about a millisecond.
const GUESSES_PER_POLL: u32 = 1 << 12;

/// For each band and digit, the cells where the digit can still stand.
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

/// The rows in which `cells` has any cell, filled.
#[inline(always)]
fn rows_of(cells: u32) -> u32 {
    let lower = BAND ^ LAST;
    let occupied = ((cells & lower).wrapping_add(lower) | cells) & LAST;
    (occupied << 1).wrapping_sub(occupied >> 8)
}

/// Keeps the cells whose row and box belong to a matching of all three rows to the three boxes.
#[inline(always)]
fn match_boxes(cells: u32) -> u32 {
    let parts = (cells | cells >> 1 | cells >> 2) & 0o111_111_111;
    // What the next box, and the one after it, has in each row.
    let next = parts >> 3 & 0o011_011_011 | parts << 6 & 0o100_100_100;
    let after = parts >> 6 & 0o001_001_001 | parts << 3 & 0o110_110_110;
    let below = |rows: u32, by: u32| rows >> (9 * by) | rows << (27 - 9 * by);
    let kept = parts & (below(next, 1) & below(after, 2) | below(after, 1) & below(next, 2));
    cells & (kept << 3).wrapping_sub(kept)
}

/// Keeps the cells whose band and column belong to a matching of the bands to a stack's columns.
#[inline(always)]
fn match_columns(bands: [u32; 3]) -> [u32; 3] {
    let (mut next, mut after) = ([0; 3], [0; 3]);
    for band in 0..3 {
        let columns = bands[band] | bands[band] >> 9 | bands[band] >> 18;
        next[band] = columns >> 1 & 0o333 | columns << 2 & 0o444;
        after[band] = columns >> 2 & 0o111 | columns << 1 & 0o666;
    }
    let keep = |band: usize, one: usize, other: usize| {
        let kept = next[one] & after[other] | after[one] & next[other];
        bands[band] & (kept | kept << 9 | kept << 18)
    };
    [keep(0, 1, 2), keep(1, 2, 0), keep(2, 0, 1)]
}

/// The cells that are on at least one of the boards, and those that are on at least two.
#[inline(always)]
fn overlap(boards: &[u32; LANES]) -> (u32, u32) {
    let (mut any, mut twice) = (0, 0);
    for &board in &boards[..9] {
        twice |= any & board;
        any |= board;
    }
    (any, twice)
}

impl Candidates {
    fn new(grid: &[u8; 81]) -> Self {
        let mut bands = [[0; LANES]; 3];
        for (boards, cells) in bands.iter_mut().zip(grid.as_chunks::<27>().0) {
            let mut clues = [0_u32; LANES];
            for (cell, &digit) in cells.iter().enumerate() {
                clues[usize::from(digit) % LANES] |= 1 << cell;
            }
            for digit in 0..9 {
                boards[digit] = clues[0] | clues[digit + 1];
            }
        }
        Self(bands)
    }

    /// Applies the rules until nothing changes. Returns the cells that still have a choice, or `None`
    /// if there is no solution.
    #[inline(always)]
    fn propagate(&mut self) -> Option<[u32; 3]> {
        loop {
            let before = self.0;
            // The cells that are a digit's only place in their row.
            let mut placed = [[0; LANES]; 3];
            let mut is_dead = false;
            for digit in 0..LANES {
                let bands = match_columns([before[0][digit], before[1][digit], before[2][digit]]);
                for band in 0..3 {
                    // Every row now has a cell or none has, so the subtraction borrows from no other.
                    let cells = match_boxes(bands[band]);
                    placed[band][digit] = cells & !rows_of(cells & cells.wrapping_sub(FIRST));
                    self.0[band][digit] = cells;
                    is_dead |= (cells == 0) & (digit < 9);
                }
            }
            let (mut open, mut contested, mut changed) = ([0; 3], 0, 0);
            for band in 0..3 {
                let taken = placed[band].iter().fold(0, |taken, cells| taken | cells);
                let (any, several) = overlap(&self.0[band]);
                is_dead |= any != BAND;
                (open[band], contested) = (several, contested | several & taken);
                for digit in 0..LANES {
                    let cells = self.0[band][digit] & (placed[band][digit] | !taken);
                    // A cell with no other candidate takes the digit from the rest of its row. If two
                    // in a row are such, the second is left empty, which the next round notices.
                    let forced = cells & !several;
                    let first = forced & !(forced | LAST).wrapping_sub(FIRST);
                    self.0[band][digit] = cells & (first | !rows_of(forced));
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
            let (mut once, mut twice) = (0, 0);
            for &board in &boards[..9] {
                *pairs &= !(twice & board);
                twice |= once & board;
                once |= board;
            }
        }
        // Of the cells with two candidates, the one that sees most open cells.
        let mut best = 0;
        for band in 0..3 {
            let mut rest = pairs[band];
            while rest != 0 {
                let bit = rest.trailing_zeros();
                rest &= rest - 1;
                let peers = &PEERS[band][bit as usize % 32];
                let seen: u32 = (0..3).map(|other| (peers[other] & open[other]).count_ones()).sum();
                best = best.max(1 << 16 | seen << 8 | (band as u32) << 5 | bit);
            }
        }
        if best == 0 {
            return self.guess_without_pairs(open);
        }
        self.first_candidate(best as usize >> 5 & 3, 1 << (best & 31))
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
        let mut grid = [0; 81];
        for (cells, boards) in grid.as_chunks_mut::<27>().0.iter_mut().zip(&self.0) {
            for (digit, &board) in (1..=9).zip(boards) {
                let mut rest = board;
                for _ in 0..3 {
                    cells[rest.trailing_zeros() as usize] = digit;
                    rest &= rest.wrapping_sub(1);
                }
            }
        }
        grid
    }
}

/// The rows, columns and boxes.
static HOUSES: [[u32; 3]; 27] = {
    let (mut houses, mut i) = ([[0; 3]; 27], 0);
    while i < 9 {
        houses[i][i / 3] = 0o777 << (i % 3 * 9);
        houses[9 + i] = [FIRST << i; 3];
        houses[18 + i][i / 3] = 0o007_007_007 << (i % 3 * 3);
        i += 1;
    }
    houses
};

/// For each band and bit, the cells that share a house with that cell.
static PEERS: [[[u32; 3]; 32]; 3] = {
    let (mut peers, mut cell) = ([[[0; 3]; 32]; 3], 0);
    while cell < 81 {
        let (band, bit) = (cell / 27, cell % 27);
        peers[band][bit] = HOUSES[9 + cell % 9];
        peers[band][bit][band] |=
            HOUSES[cell / 9][band] | HOUSES[18 + band * 3 + bit % 9 / 3][band];
        cell += 1;
    }
    peers
};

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
        let (limit, mut found) = (limit.unwrap_or(u64::MAX), 0);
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
        simd.run(
            #[inline(always)]
            || {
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
            },
        )
    }
}
