//! The one geometry that both joins use, and the lists of placements on it.
//!
//! Any two quarters of a colour can be moved so that the outer one stands on even rows and even columns
//! and the inner one on odd ones, if the board has a row and a column more on each side. They then have
//! n - 1 rising diagonals in common, and as many falling ones. A placement is a word with a bit for each
//! of its diagonals, which each join numbers afresh. Those that most of its pairs share are the *key*:
//!
//! ```text
//!     bit 63                      48 47                                  0
//!        | none | key: busiest first | the others                        |
//! ```

use std::ops::Range;

use crate::Result;
use crate::bits::{indices, members};
use crate::engine::{Context, Random};
use crate::queens::colour::board::Board;
use crate::queens::colour::board::listing::{Diagonals, Lister, Row, Subsets};
use crate::queens::colour::board::sets::typical_placements;
use crate::simd::Simd;

/// The bit that stands for no diagonal.
pub const NO_DIAGONAL: usize = 63;

/// The first bit of the key.
pub const KEY: u32 = 48;

/// The bits of the diagonals outside the key.
pub const OTHERS: u64 = (1 << KEY) - 1;

/// About the most placements that are listed at once.
const RUN: usize = 1 << 19;

/// About the placements of a sample.
const SAMPLE: usize = 1 << 15;

/// The placements by which [`shares`] judges.
pub const LOOKED_AT: usize = 192;

/// Which quarter of a join.
#[derive(Clone, Copy)]
pub enum Role {
    Outer = 0,
    Inner = 1,
}

/// Every half of rows with every half of columns of one quarter. The *sets* are numbered row by row.
#[derive(Clone)]
pub struct Sets {
    pub role: Role,
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
}

impl Sets {
    pub fn len(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// Those of each of its placements.
    pub fn queens(&self) -> u32 {
        self.rows[0].count_ones()
    }
}

/// The placements of a few random sets, in random order.
pub struct Sample {
    pub words: Vec<u64>,
    pub sets: usize,
}

impl Sample {
    /// About the placements of so many sets.
    pub fn placements(&self, sets: usize) -> usize {
        self.words.len() * sets / self.sets
    }
}

#[derive(Clone, Copy)]
pub struct Geometry {
    board: Board,
    /// On a constrained board, the columns by which this colour has been moved.
    shift: u32,
    /// The bit of each rising diagonal, and from 32 on that of each falling one.
    bits: [u8; 64],
    /// The diagonals of the key.
    pub key_bits: u32,
}

impl Geometry {
    /// Its diagonals are not yet ranked.
    pub fn new(board: Board, colour: usize) -> Self {
        let shift = if board.is_plain() { 0 } else { colour as u32 };
        Self { board, shift, bits: std::array::from_fn(|bit| bit as u8), key_bits: 0 }
    }

    /// The diagonals of each direction.
    fn count(&self) -> u32 {
        self.board.n.saturating_sub(1)
    }

    /// The diagonals outside the key.
    pub fn others(&self) -> u32 {
        2 * self.count() - self.key_bits
    }

    /// The same quarters with their diagonals ranked by `samples` of both, which have this geometry. The
    /// key has as near to so many bits as it can. The second route exchanges neighbours in the order.
    pub fn ranked(
        &self,
        samples: &[Sample; 2],
        key_bits: u32,
        is_bisected: bool,
        context: &Context,
    ) -> Self {
        let all = 2 * self.count();
        let key_bits = key_bits.clamp(all.saturating_sub(KEY), all.min(NO_DIAGONAL as u32 - KEY));
        let [outer, inner] = samples.each_ref().map(|sample| {
            let mut counts = [0_u64; 64];
            let bits = sample.words.iter().take(1 << 11).flat_map(|&word| indices(word));
            bits.for_each(|bit| counts[bit] += 1);
            counts
        });
        let mut order = Vec::from_iter((0..self.count() as usize).flat_map(|at| [at, 32 + at]));
        order.sort_by_key(|&at| u64::MAX - outer[at] * inner[at]);
        if !is_bisected {
            // In the order of the board, fewer pairs of them follow each other in the records of a leaf.
            order[key_bits as usize..].sort_unstable();
        }
        let mut ranked = Self { key_bits, ..*self };
        for (at, rank) in order.into_iter().zip(0..) {
            let rank = rank ^ u32::from(context.is_second_route());
            let bit = rank.checked_sub(key_bits).unwrap_or_else(|| KEY + key_bits - 1 - rank);
            ranked.bits[at] = bit as u8;
        }
        ranked
    }

    /// The diagonals of a square, but for those that only a corner of the larger board stands on.
    fn diagonals(&self, role: Role, row: u32, column: u32) -> u64 {
        let rising = (row + column + role as u32).wrapping_sub(1);
        let falling = (row + self.board.n.div_ceil(2)).wrapping_sub(column + 1);
        let bit = |first: u32, number: u32| match number < self.count() {
            true => 1 << self.bits[(first + number) as usize],
            false => 0,
        };
        bit(0, rising) | bit(32, falling)
    }

    fn row(&self, role: Role, row: u32) -> Row {
        let parity = role as u32;
        let open = match self.board.is_plain() {
            true => (2 << (self.board.n / 2)) - 1,
            // The move takes odd columns to the next half-index.
            false => {
                self.board.open(2 * row + parity, parity ^ self.shift) << (self.shift & !parity)
            }
        };
        Row::new(open, |column| self.diagonals(role, row, column))
    }

    /// About how many placements each of these sets has, before any is listed.
    pub fn typical(&self, sets: &Sets) -> usize {
        typical_placements(self.board.n, sets.queens())
    }

    /// About the bytes of a [`Lister`] for these sets.
    pub fn lister_bytes(&self, sets: &Sets) -> usize {
        let run = (sets.columns.len() * self.typical(sets)).min(RUN).max(self.typical(sets));
        (32 << self.board.n.div_ceil(2)) + 64 * run
    }

    /// Shows `visit` the placements of each set that has one of these `numbers`, in order.
    pub fn list<S: Simd>(
        &self,
        simd: S,
        (sets, mut numbers): (&Sets, Range<usize>),
        lister: &mut Lister,
        context: &Context,
        visit: &mut dyn FnMut(usize, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let width = sets.columns.len();
        let longest = width.div_ceil((width * self.typical(sets)).div_ceil(RUN));
        let mut last = (0..0, Subsets::default());
        while !numbers.is_empty() {
            let first = numbers.start % width;
            let run = first..width.min(first + numbers.len().min(longest));
            if last.0 != run {
                last = (run.clone(), Subsets::new(self.board.n + 2, &sets.columns[run.clone()]));
            }
            let rows = members(sets.rows[numbers.start / width]);
            let rows = Vec::from_iter(rows.map(|row| self.row(sets.role, row)));
            let listed = lister.list(simd, &rows, &last.1, &Diagonals, context)?;
            for at in 0..run.len() {
                visit(numbers.start + at, listed.group(at))?;
            }
            numbers.start += run.len();
        }
        Ok(())
    }

    /// A sample of a quarter. Its sets depend on nothing but the route.
    pub fn sample<S: Simd>(&self, simd: S, all: &Sets, context: &Context) -> Result<Sample> {
        let mut random = Random::new(context.is_second_route().into());
        let mut draw = |all: &[u32], size: usize| {
            let mut some = all.to_vec();
            random.shuffle(&mut some);
            some.truncate(size.max(3));
            some
        };
        let wanted = SAMPLE.min(all.len() * self.typical(all) / 16) / self.typical(all);
        let rows = draw(&all.rows, wanted.isqrt());
        let sets = Sets { role: all.role, columns: draw(&all.columns, wanted / rows.len()), rows };
        let mut words = Vec::new();
        let mut add = |_: usize, some: &[u64]| {
            words.extend_from_slice(some);
            Ok(())
        };
        self.list(simd, (&sets, 0..sets.len()), &mut Lister::default(), context, &mut add)?;
        random.shuffle(&mut words);
        Ok(Sample { words, sets: sets.len() })
    }
}

/// The share of a list's words that have each bit, from a few at even steps.
#[inline(always)]
pub fn shares(length: usize, word: impl Fn(usize) -> u64) -> [f32; 64] {
    let seen = length.min(LOOKED_AT);
    let step = (length << 16) / seen.max(1);
    // Each byte counts one bit.
    let mut sums = [0_u64; 8];
    for word in (0..seen).map(|at| word(at.wrapping_mul(step) >> 16)) {
        for (bit, sum) in sums.iter_mut().enumerate() {
            *sum = sum.wrapping_add(word >> bit & 0x0101_0101_0101_0101);
        }
    }
    let each = 1.0 / seen.max(1) as f32;
    std::array::from_fn(|bit| f32::from((sums[bit % 8] >> (bit & 56)) as u8) * each)
}
