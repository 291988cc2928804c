//! The one geometry that both joins use, and the lists of placements on it.
//!
//! Any two quarters of a colour can be moved so that one stands on even rows and even columns and the
//! other on odd ones, if the board has a line more on each side. The first gives the *lanes* of a join,
//! and the second its *records*.

use bytemuck::Pod;

use super::super::listing::{Groups, Lines, Lister, Route, Squares};
use super::super::quarter::{Allowed, typical_placements};
use super::super::sets::members;
use crate::Result;
use crate::engine::{Context, fault};
use crate::simd::Simd;

/// The bit that stands for no diagonal. The others are the rising diagonals from bit 0, and the
/// falling ones from bit 32: n - 1 of each.
pub(super) const NO_DIAGONAL: usize = 63;

/// Which quarter of a join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Lanes = 0,
    Records = 1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Board {
    pub n: u32,
    /// On a constrained board: its squares, and the columns by which this colour has been moved.
    pub allowed: Option<(Allowed, u32)>,
    /// Whether the diagonals have the numbers of the second route.
    pub is_turned: bool,
}

impl Board {
    /// The diagonals of a square, but for those that only a corner of the larger board stands on.
    fn diagonals(&self, role: Role, row: u32, column: u32) -> u64 {
        let count = self.n.saturating_sub(1);
        let rising = (row + column + role as u32).wrapping_sub(1);
        let falling = (row + self.n.div_ceil(2)).wrapping_sub(column + 1);
        let bit = |half: u32, number: u32| match number < count {
            true if self.is_turned => 1 << (32 * (1 - half) + count - 1 - number),
            true => 1 << (32 * half + number),
            false => 0,
        };
        bit(0, rising) | bit(1, falling)
    }

    fn squares(&self, role: Role, rows: u32) -> Squares {
        let width = self.n / 2 + 1;
        let is_open = |row: u32, column: u32| {
            let Some((allowed, shift)) = &self.allowed else { return true };
            let (row, column) =
                (2 * row + role as u32, (2 * column + role as u32).wrapping_sub(*shift));
            column < self.n && allowed[row as usize] >> column & 1 == 1
        };
        let lines = |row| std::array::from_fn(|column| self.diagonals(role, row, column as u32));
        let open = |row| (0..width).map(|column| u32::from(is_open(row, column)) << column).sum();
        Squares {
            width,
            lines: members(rows).map(lines).collect(),
            open: members(rows).map(open).collect(),
        }
    }

    /// The bytes of each half of a word that hold diagonals.
    pub fn bytes(&self) -> usize {
        self.n.saturating_sub(1).div_ceil(8) as usize
    }

    /// About how many placements there are on a set of rows like this one.
    pub fn typical(&self, set: u32) -> usize {
        typical_placements(self.n, set.count_ones())
    }
}

/// Every row set with every column set, as bit masks of half-indices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sets {
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
}

impl Sets {
    pub fn len(&self) -> usize {
        self.rows.len() * self.columns.len()
    }
}

/// The buffers of a listing.
#[derive(Default)]
pub(super) struct Listing {
    lister: Lister,
    groups: Groups,
}

impl Listing {
    /// Shows `visit` the placements of each row set and column set, with the indices of the two.
    pub fn each<S: Simd>(
        &mut self,
        (simd, board, role): (S, &Board, Role),
        sets: &Sets,
        context: &Context,
        mut visit: impl FnMut(usize, usize, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let route = Route::new(board.n + 2, &sets.columns);
        for (row, &rows) in sets.rows.iter().enumerate() {
            let squares = board.squares(role, rows);
            self.lister.list(simd, (&squares, &route), &Lines, &mut self.groups, context)?;
            (0..sets.columns.len())
                .try_for_each(|column| visit(row, column, self.groups.group(column)))?;
        }
        Ok(())
    }
}

/// Appends one half of each word: 0 for its rising diagonals, or 1 for its falling ones.
pub(super) fn push_half(words: &[u64], half: usize, out: &mut Vec<u32>) {
    let kept = words.iter().filter(|&&word| !fault::strikes(word));
    out.extend(kept.map(|word| (word >> (32 * half)) as u32));
}

/// A vector of equal ints.
#[inline(always)]
pub(super) fn splat<V: Pod>(int: u32) -> V {
    crate::simd::ints::load(&[int; crate::simd::MAX_BYTES / 4])
}

/// The places of a word's bits, in rising order.
#[inline(always)]
pub(super) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// Transposes the bits of `rows` in squares as large as they are many: 8 by 8 in each byte, or 32 by 32
/// in each int.
#[inline(always)]
pub(super) fn transpose_bits<V: Pod, const N: usize>(rows: &mut [V; N]) {
    use crate::simd::ints::each_lane;

    macro_rules! round {
        ($($step:literal $low:literal),*) => {$(
            for first in 0..if $step < N { N / 2 } else { 0 } {
                let upper = first + (first & !($step - 1));
                let swap = each_lane(rows[upper], rows[upper + $step], |a: u32, b| (a >> $step ^ b) & $low);
                rows[upper] = each_lane(rows[upper], swap, |a: u32, swap| a ^ swap << $step);
                rows[upper + $step] = each_lane(rows[upper + $step], swap, |b: u32, swap| b ^ swap);
            }
        )*};
    }
    round!(1 0x5555_5555, 2 0x3333_3333, 4 0x0f0f_0f0f, 8 0x00ff_00ff, 16 0x0000_ffff);
}
