//! Sets of rows and of columns.
//!
//! A set of rows has two *halves*, its even rows and its odd ones, and so has a set of columns. A half
//! is a bit mask of *half-indices*: bit i stands for row 2i, or for row 2i + 1.
//!
//! The plans depend on all of this file, so it uses integers alone.

use crate::bits::members;

/// How many rows, and columns, have this parity.
pub fn side(n: u32, parity: u32) -> u32 {
    (n + 1 - parity) / 2
}

/// The rows, or the columns, of this parity that are not in `half`.
pub fn complement(half: u32, n: u32, parity: u32) -> u32 {
    half ^ ((1 << side(n, parity)) - 1)
}

pub fn reversed(half: u32, side: u32) -> u32 {
    half.reverse_bits().checked_shr(32 - side).unwrap_or(0)
}

/// The sum of the distances between all pairs of members. Halves that are near in this have about as
/// many placements.
pub fn spread(half: u32) -> u32 {
    members(half).flat_map(|i| members(half & ((1 << i) - 1)).map(move |j| i - j)).sum()
}

/// False only if `queens` cannot stand on squares of one colour.
///
/// Let D be the sum of squared deviations from the mean. The k values of row + column are distinct
/// and of one parity, so their D is at least k(k² - 1)/3, and so is that of row - column. These two
/// add up to 2 D(rows) + 2 D(columns). D(rows) is at most the sum of the k largest squared
/// distances from the middle of the board, and so is D(columns).
pub fn fits_one_colour(n: u32, queens: u32) -> bool {
    let doubled_distances = (0..queens).map(|i| n - 1 - i / 2 * 2);
    3 * doubled_distances.map(|d| d * d).sum::<u32>() >= 2 * (queens.pow(3) - queens)
}

/// About how many placements of `queens` a quarter has on given rows and columns: each pair of
/// queens survives with a chance near 1 - 3.2/n.
pub fn typical_placements(n: u32, queens: u32) -> usize {
    let tenths = 10 * u64::from(n.max(4));
    let mut scaled = 1_u64 << 16;
    for earlier in 0..u64::from(queens) {
        scaled *= earlier + 1;
        for _ in 0..earlier {
            scaled = scaled * (tenths - 32) / tenths;
        }
    }
    (scaled >> 16).max(1) as usize
}

/// About how many pairs of placements, one on each quarter, a colour of `queens` has in a cell.
pub fn typical_pairs(n: u32, queens: u32) -> u64 {
    [queens / 2, queens.div_ceil(2)].map(|half| typical_placements(n, half) as u64).iter().product()
}
