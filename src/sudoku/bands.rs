//! Candidates as bitboards, and the rules that the fast solvers apply to them.
//!
//! A *board* is a digit's places in a band (three rows). One octal digit is the part of a row in one box.
//!
//! ```text
//! bits    0  1  2 |  3  4  5 |  6  7  8     one round of the rules, for each digit:
//!         9 10 11 | 12 13 14 | 15 16 17         boards = match_boxes(match_columns(boards))
//!        18 19 20 | 21 22 23 | 24 25 26         take the other digits' `placed` cells; keep_forced
//! ```
//!
//! Within a band a digit matches rows to boxes, and within a stack it matches bands to columns. Places
//! that are in no such matching go, which covers hidden singles and locked candidates. Working band by
//! band is the idea of the solver JCZSolve.

use crate::bits::members;

pub(super) const BAND: u32 = 0o777_777_777;
/// The first cell of each row, and the last.
const FIRST: u32 = 0o001_001_001;
const LAST: u32 = 0o400_400_400;

/// The rows in which `cells` has any cell, filled.
#[inline(always)]
pub(super) fn rows_of(cells: u32) -> u32 {
    let lower = BAND ^ LAST;
    let occupied = ((cells & lower).wrapping_add(lower) | cells) & LAST;
    (occupied << 1).wrapping_sub(occupied >> 8)
}

/// Keeps the cells whose row and box belong to a matching of all three rows to the three boxes.
#[inline(always)]
pub(super) fn match_boxes(cells: u32) -> u32 {
    let parts = (cells | cells >> 1 | cells >> 2) & 0o111_111_111;
    // What the next box, and the one after it, has in each row.
    let next = parts >> 3 & 0o011_011_011 | parts << 6 & 0o100_100_100;
    let after = parts >> 6 & 0o001_001_001 | parts << 3 & 0o110_110_110;
    let below = |rows: u32| rows >> 9 | rows << 18;
    let kept = parts & below(next & below(after) | after & below(next));
    cells & (kept << 3).wrapping_sub(kept)
}

/// Keeps the cells whose band and column belong to a matching of the bands to a stack's columns.
#[inline(always)]
pub(super) fn match_columns(bands: [u32; 3]) -> [u32; 3] {
    let mut next = [0; 3];
    let mut after = [0; 3];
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

/// The cells that are the only one in their row. Every row must have a cell, or none, so that the
/// subtraction borrows from no other.
#[inline(always)]
pub(super) fn placed(cells: u32) -> u32 {
    cells & !rows_of(cells & cells.wrapping_sub(FIRST))
}

/// A cell that is not among those with `several` candidates takes the digit from the rest of its row.
/// If two in a row are such, the second is left empty, which the next round notices.
#[inline(always)]
pub(super) fn keep_forced(cells: u32, several: u32) -> u32 {
    let forced = cells & !several;
    let first = forced & !(forced | LAST).wrapping_sub(FIRST);
    cells & (first | !rows_of(forced))
}

/// Of the `choices`, the band and the bit of the one that sees most of `others`.
#[inline(always)]
pub(super) fn best_cell(choices: [u32; 3], others: [u32; 3]) -> Option<(usize, u32)> {
    let mut best = 0;
    for band in 0..3 {
        for bit in members(choices[band]) {
            let peers = &PEERS[band][bit as usize % 32];
            let seen: u32 = (0..3).map(|at| (peers[at] & others[at]).count_ones()).sum();
            best = best.max(1 << 16 | seen << 8 | (band as u32) << 5 | bit);
        }
    }
    (best != 0).then_some((best as usize >> 5 & 3, 1 << (best & 31)))
}

/// The boards of each band, where a digit may stand in its own clues and in the empty cells.
#[inline(always)]
pub(super) fn clue_boards(grid: &[u8; 81]) -> [[u32; 9]; 3] {
    let mut bands = [[0; 9]; 3];
    for (boards, cells) in bands.iter_mut().zip(grid.as_chunks::<27>().0) {
        // Bit k of every cell's digit. The product gathers the low bits of eight bytes in the top one.
        let mut planes = [0_u32; 4];
        for first in [0, 8, 16, 19] {
            let word = u64::from_le_bytes(*cells[first..].first_chunk().expect("eight cells"));
            for (k, plane) in planes.iter_mut().enumerate() {
                let bits = (word >> k & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080);
                *plane |= ((bits >> 56) as u32) << first;
            }
        }
        let holding = |digit: usize| {
            let plane = |k: usize| if digit >> k & 1 == 1 { planes[k] } else { !planes[k] };
            BAND & plane(0) & plane(1) & plane(2) & plane(3)
        };
        for (digit, board) in (1..=9).zip(boards) {
            *board = holding(0) | holding(digit);
        }
    }
    bands
}

/// The grid, when the `board` of every band and digit has three cells.
#[inline(always)]
pub(super) fn digits(board: impl Fn(usize, usize) -> u32) -> [u8; 81] {
    let mut grid = [0; 81];
    for (band, cells) in grid.as_chunks_mut::<27>().0.iter_mut().enumerate() {
        for digit in 0..9 {
            let mut rest = board(band, digit);
            for _ in 0..3 {
                cells[rest.trailing_zeros() as usize] = digit as u8 + 1;
                rest &= rest.wrapping_sub(1);
            }
        }
    }
    grid
}

/// The rows, columns and boxes.
pub(super) static HOUSES: [[u32; 3]; 27] = {
    let mut houses = [[0; 3]; 27];
    let mut i = 0;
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
    let mut peers = [[[0; 3]; 32]; 3];
    let mut cell = 0;
    while cell < 81 {
        let band = cell / 27;
        let bit = cell % 27;
        peers[band][bit] = HOUSES[9 + cell % 9];
        peers[band][bit][band] |=
            HOUSES[cell / 9][band] | HOUSES[18 + band * 3 + bit % 9 / 3][band];
        cell += 1;
    }
    peers
};
