//! Lists a quarter's placements for given column sets.
//!
//! The placements of the first k rows on a column set S are those of the first k - 1 rows on S
//! without j, plus a queen in column j, for each j in S. That is one vector selection for each j.

use std::ops::Range;

use super::quarter::typical_placements;
use super::sets::members;
use crate::Result;
use crate::engine::Context;
use crate::simd::{Rule, Simd};

/// About the most partial placements that one level may hold.
const MAX_LEVEL: usize = 1 << 19;

/// The squares of a quarter's rows, by row and half-column.
pub(super) struct Squares {
    pub width: u32,
    /// The diagonals of each, as bits.
    pub lines: Vec<[u64; 17]>,
    /// For each row, the half-columns in which it may have its queen.
    pub open: Vec<u32>,
}

/// Words in consecutive groups.
#[derive(Default)]
pub(super) struct Groups {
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

/// The subsets that listing some column sets passes through, whatever the rows.
pub(super) struct Route {
    /// For each run of column sets that is listed together, its subsets of each size from 1 up.
    runs: Vec<Vec<Vec<u32>>>,
    pub sets: usize,
}

impl Route {
    /// `sets` are half-columns, and all of one size.
    pub fn new(n: u32, sets: &[u32]) -> Self {
        let mut route = Self { runs: Vec::new(), sets: sets.len() };
        route.add(n, sets);
        route
    }

    fn add(&mut self, n: u32, sets: &[u32]) {
        let mut seen = vec![false; 1 << n.div_ceil(2)];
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

/// What a listing says of each placement: the sum of a term for its column set and one for each queen.
pub(super) trait Form {
    /// Whether the sum is just the placement's lines, which the listing knows anyway.
    const IS_LINES: bool;
    fn set(&self, index: usize) -> u64;
    /// `row` indexes the quarter's rows.
    fn queen(&self, row: usize, half_column: usize, lines: u64) -> u64;
}

/// Each placement as its lines.
pub(super) struct Lines;

impl Form for Lines {
    const IS_LINES: bool = true;

    fn set(&self, _: usize) -> u64 {
        0
    }

    fn queen(&self, _: usize, _: usize, lines: u64) -> u64 {
        lines
    }
}

#[derive(Default)]
struct Level {
    lines: Vec<u64>,
    sums: Vec<u64>,
}

/// The buffers of a listing.
#[derive(Default)]
pub(super) struct Lister {
    levels: [Level; 2],
    /// For each subset of the columns, where its placements are in their level.
    spans: Vec<Range<usize>>,
}

impl Lister {
    /// Fills `out` with one group for each column set of the route.
    pub fn list<S: Simd, F: Form>(
        &mut self,
        simd: S,
        (quarter, route): (&Squares, &Route),
        form: &F,
        out: &mut Groups,
        context: &Context,
    ) -> Result<()> {
        out.clear();
        if quarter.lines.is_empty() {
            out.words.push(form.set(0));
            out.close();
            return Ok(());
        }
        self.spans.resize(1 << quarter.width, 0..0);
        self.spans[0] = 0..1;
        for run in &route.runs {
            self.levels[0].lines.splice(.., [0]);
            self.levels[0].sums.splice(.., [0]);
            for (row, sets) in run.iter().enumerate() {
                context.poll()?;
                let out = (row + 1 == run.len()).then_some(&mut *out);
                simd.run(
                    #[inline(always)]
                    || self.add_row(simd, quarter, row, sets, form, out),
                );
            }
        }
        Ok(())
    }

    /// Extends the placements of the rows before `row`: into the next level, or at last into `out`.
    #[inline(always)]
    fn add_row<S: Simd, F: Form>(
        &mut self,
        simd: S,
        quarter: &Squares,
        row: usize,
        sets: &[u32],
        form: &F,
        mut out: Option<&mut Groups>,
    ) {
        let mut queens = [(0, 0); 17];
        for j in 0..quarter.width {
            let lines = quarter.lines[row][j as usize];
            queens[j as usize] = (lines, form.queen(row, j as usize, lines));
        }
        let open = quarter.open[row];
        let [before, next] = &mut self.levels;
        next.lines.clear();
        next.sums.clear();
        for &set in sets {
            let start = next.lines.len();
            for j in members(set & open) {
                let span = self.spans[(set ^ 1 << j) as usize].clone();
                let tests = &before.lines[span.clone()];
                let sums = if F::IS_LINES { tests } else { &before.sums[span] };
                let (lines, term) = queens[j as usize];
                let safe = Rule::without(lines);
                if let Some(out) = &mut out {
                    let rule = safe.adding(term + form.set(out.len()));
                    simd.select(tests, sums, rule, &mut out.words);
                } else {
                    simd.select(tests, tests, safe.adding(lines), &mut next.lines);
                    if !F::IS_LINES {
                        simd.select(tests, sums, safe.adding(term), &mut next.sums);
                    }
                }
            }
            match &mut out {
                Some(out) => out.close(),
                None => self.spans[set as usize] = start..next.lines.len(),
            }
        }
        self.levels.swap(0, 1);
    }
}
