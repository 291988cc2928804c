//! Lists a quarter's placements for given sets of columns.
//!
//! ```text
//! placements[{}] = one empty placement
//! for the k-th row, and each subset S of k columns that the wanted sets contain:
//!     for each column j in S:
//!         placements[S] += those of placements[S - j] that leave (row, j) safe, plus that queen
//! ```
//!
//! The last line is one vector selection.

use std::ops::Range;

use super::sets::typical_placements;
use crate::Result;
use crate::bits::{indices, members};
use crate::engine::Context;
use crate::simd::{Rule, Simd, vectorised};

/// About the most partial placements that one level may hold.
const MAX_LEVEL: usize = 1 << 19;

/// The most columns of a quarter, on a board with a column to spare on each side.
const MAX_WIDTH: usize = 17;

/// A row of a quarter.
pub struct Row {
    /// For each half-column, the diagonals of its square, as bits.
    diagonals: [u64; MAX_WIDTH],
    /// The half-columns in which it may have its queen.
    open: u32,
}

impl Row {
    pub fn new(open: u32, diagonals: impl Fn(u32) -> u64) -> Self {
        let mut row = Self { diagonals: [0; MAX_WIDTH], open };
        members(open).for_each(|column| row.diagonals[column as usize] = diagonals(column));
        row
    }
}

/// Words in consecutive groups.
#[derive(Default)]
pub struct Groups {
    pub words: Vec<u64>,
    ends: Vec<usize>,
}

impl Groups {
    pub fn clear(&mut self) {
        self.words.clear();
        self.ends.clear();
    }

    /// Makes a group of the words that were added since the last one.
    #[inline(always)]
    pub fn close(&mut self) {
        self.ends.push(self.words.len());
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The words of a range of groups.
    #[inline(always)]
    pub fn span(&self, groups: Range<usize>) -> &[u64] {
        let start = |group: usize| group.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.words[start(groups.start)..start(groups.end)]
    }

    #[inline(always)]
    pub fn group(&self, group: usize) -> &[u64] {
        self.span(group..group + 1)
    }
}

/// The subsets that listing some sets of columns passes through, whatever the rows.
#[derive(Default)]
pub struct Subsets {
    /// For each run of sets that is listed together, its subsets of each size from 1 up.
    runs: Vec<Vec<Vec<u32>>>,
    /// The columns of the quarter, at most.
    width: u32,
}

impl Subsets {
    /// `sets` are halves on a board of side `n`, and all of one size.
    pub fn new(n: u32, sets: &[u32]) -> Self {
        let mut subsets = Self { runs: Vec::new(), width: n.div_ceil(2) };
        subsets.add(n, sets);
        subsets
    }

    fn add(&mut self, n: u32, sets: &[u32]) {
        let mut seen = vec![false; 1 << self.width];
        let mut levels = vec![sets.to_vec()];
        for size in (1..sets[0].count_ones()).rev() {
            let larger = levels[levels.len() - 1].iter();
            let mut level: Vec<u32> =
                larger.flat_map(|&set| members(set).map(move |j| set ^ 1 << j)).collect();
            level.retain(|&set| !std::mem::replace(&mut seen[set as usize], true));
            if sets.len() > 1 && level.len() * typical_placements(n, size) > MAX_LEVEL {
                let (first, second) = sets.split_at(sets.len() / 2);
                self.add(n, first);
                return self.add(n, second);
            }
            levels.push(level);
        }
        levels.reverse();
        self.runs.push(levels);
    }
}

/// What a listing says of each placement: the sum of a term for its set of columns and one for each queen.
pub trait Form {
    /// Whether the sum is just the placement's diagonals, which the listing knows anyway.
    const IS_DIAGONALS: bool;
    fn set(&self, index: usize) -> u64;
    /// `row` indexes the quarter's rows.
    fn queen(&self, row: usize, half_column: usize, diagonals: u64) -> u64;
}

/// Each placement as a bit for each of its diagonals.
pub struct Diagonals;

impl Form for Diagonals {
    const IS_DIAGONALS: bool = true;

    fn set(&self, _: usize) -> u64 {
        0
    }

    fn queen(&self, _: usize, _: usize, diagonals: u64) -> u64 {
        diagonals
    }
}

/// The placements of the first few rows, subset after subset.
#[derive(Default)]
struct Level {
    diagonals: Vec<u64>,
    sums: Vec<u64>,
}

/// The buffers of a listing.
#[derive(Default)]
pub struct Lister {
    levels: [Level; 2],
    /// For each subset of the columns, where its placements are in their level.
    spans: Vec<Range<usize>>,
    listed: Groups,
}

impl Lister {
    /// The placements of a queen on each of `rows`, in one group for each set of columns.
    pub fn list<S: Simd, F: Form>(
        &mut self,
        simd: S,
        rows: &[Row],
        columns: &Subsets,
        form: &F,
        context: &Context,
    ) -> Result<&Groups> {
        self.listed.clear();
        if rows.is_empty() {
            self.listed.words.push(form.set(0));
            self.listed.close();
            return Ok(&self.listed);
        }
        self.spans.resize(1 << columns.width, 0..0);
        self.spans[0] = 0..1;
        for run in &columns.runs {
            for words in [&mut self.levels[0].diagonals, &mut self.levels[0].sums] {
                words.clear();
                words.push(0);
            }
            for (row, sets) in run.iter().enumerate() {
                context.poll()?;
                vectorised!(simd, self.add_row(simd, rows, row, sets, form));
            }
        }
        Ok(&self.listed)
    }

    /// Extends the placements of the rows before `row`: into the next level, or at last into the list.
    #[inline(always)]
    fn add_row<S: Simd, F: Form>(
        &mut self,
        simd: S,
        rows: &[Row],
        row: usize,
        sets: &[u32],
        form: &F,
    ) {
        let Row { diagonals, open } = &rows[row];
        let terms: [u64; MAX_WIDTH] = std::array::from_fn(|j| form.queen(row, j, diagonals[j]));
        let is_last = row + 1 == rows.len();
        let [before, next] = &mut self.levels;
        next.diagonals.clear();
        next.sums.clear();
        for &set in sets {
            let start = next.diagonals.len();
            for j in indices(set & open) {
                let span = self.spans[set as usize ^ 1 << j].clone();
                let tests = &before.diagonals[span.clone()];
                let sums = if F::IS_DIAGONALS { tests } else { &before.sums[span] };
                let safe = Rule::without(diagonals[j]);
                if is_last {
                    let rule = safe.adding(terms[j] + form.set(self.listed.len()));
                    simd.select(tests, sums, rule, &mut self.listed.words);
                } else {
                    simd.select(tests, tests, safe.adding(diagonals[j]), &mut next.diagonals);
                    if !F::IS_DIAGONALS {
                        simd.select(tests, sums, safe.adding(terms[j]), &mut next.sums);
                    }
                }
            }
            if is_last {
                self.listed.close();
            } else {
                self.spans[set as usize] = start..next.diagonals.len();
            }
        }
        self.levels.swap(0, 1);
    }
}
