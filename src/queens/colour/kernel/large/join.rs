//! One join, by whichever way suits it.
//!
//! ```text
//! for each group of outer sets:
//!     list their placements
//!     take those down the tree of the inner ones: by the tree join, or by the bisecting join
//! ```
//!
//! The choices here are tuning: they may depend on the CPU and the memory, and never change a count.
//! Listing a part again under its diagonals costs far more than moving it.

use std::ops::Range;

use bytemuck::{Zeroable, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::bisect::{Bisector, PLACEMENT_BYTES};
use super::geometry::{Geometry, Role, Sets};
use super::hits::Hits;
use super::sweep::Sweeper;
use super::tree::{GROWING_BYTES, MOST_SETS, RECORD_BYTES, Record, Sample, Tree};
use crate::Result;
use crate::engine::{Context, Random, Reserved};
use crate::queens::colour::board::listing::Lister;
use crate::simd::{MAX_BYTES, Simd, vectorised};

/// The most outer placements that are bisected at once.
pub const LONGEST_LIST: usize = 5 << 19;

/// About the outer placements by which a tree's splits are judged.
const SAMPLE: usize = 1 << 14;

/// Every outer set with every inner set, and where a matrix has their counts.
pub struct Join {
    pub geometry: Geometry,
    /// If it is bisected, about the most outer placements that are taken together.
    pub longest: Option<usize>,
    pub outer: Sets,
    pub inner: Sets,
    /// The place of its first count.
    pub start: usize,
    /// The counts in a line of the matrix.
    pub width: usize,
}

impl Join {
    /// Whether so few of a colour's pairs fit that bisecting wins. The tree join is still the faster for a
    /// colour that leads by 5 queens.
    pub fn suits_bisecting(n: u32, queens: u32) -> bool {
        2 * queens >= n + 6
    }

    pub fn is_bisected(&self) -> bool {
        self.longest.is_some()
    }

    /// The outer sets that go down the tree together, if a vector has so many bytes.
    pub fn group(&self, bytes: usize) -> usize {
        let groups = |longest| self.placements(&self.outer).div_ceil(longest);
        self.longest.map_or(bytes, |longest| self.outer.len().div_ceil(groups(longest)))
    }

    /// The place of a count is the sum of this for its outer set and [`Join::inner_places`] for its inner one.
    fn outer_place(&self, set: usize) -> usize {
        let columns = self.outer.columns.len();
        self.start + set / columns * self.width + set % columns
    }

    pub fn inner_places(&self) -> Vec<u32> {
        let mut places = Vec::with_capacity(self.inner.len());
        for row in 0..self.inner.rows.len() {
            let start = row * self.outer.rows.len() * self.width;
            let place = |column| narrow(start + column * self.outer.columns.len());
            places.extend((0..self.inner.columns.len()).map(place));
        }
        places
    }

    /// About how many placements there are on these sets.
    fn placements(&self, sets: &Sets) -> usize {
        sets.len() * self.geometry.typical(sets)
    }

    /// About the bytes of its tree.
    pub fn tree_bytes(&self) -> u64 {
        let each = if self.is_bisected() { GROWING_BYTES } else { RECORD_BYTES };
        each * self.placements(&self.inner) as u64
    }

    /// About the bytes that growing its tree takes besides.
    pub fn growing_bytes(&self) -> u64 {
        if self.is_bisected() { 0 } else { GROWING_BYTES * self.placements(&self.inner) as u64 }
    }

    /// About the placements of a group, for the widest vector.
    fn grouped(&self) -> usize {
        self.group(MAX_BYTES) * self.geometry.typical(&self.outer)
    }

    /// About the bytes of the lists that a thread holds, for a matrix of so many counts.
    pub fn list_bytes(&self, counts: usize) -> u64 {
        PLACEMENT_BYTES * self.grouped() as u64 + self.longest.map_or(0, |_| Hits::bytes(counts))
    }
}

fn narrow(place: usize) -> u32 {
    u32::try_from(place).expect("a plan's pieces are smaller")
}

/// Gets the number of each group, and its work.
type RunGroup<'a> = &'a mut dyn FnMut(usize, &mut dyn FnMut() -> Result<()>) -> Result<()>;

/// One thread's buffers for both joins.
pub struct Joiner<S: Simd> {
    simd: S,
    lister: Lister,
    sweeper: Sweeper<S>,
    bisector: Bisector<S>,
}

impl<S: Simd> Joiner<S> {
    pub fn new(simd: S) -> Self {
        let lister = Lister::default();
        Self { simd, lister, sweeper: Sweeper::new(simd), bisector: Bisector::new(simd) }
    }

    /// Gives back the lists of the bisecting join.
    pub fn release(&mut self) {
        self.bisector = Bisector::new(self.simd);
    }

    /// Touches the memory of the lists, which a probe must not time.
    pub fn warm(&mut self, join: &Join, counts: usize) {
        if join.is_bisected() {
            self.bisector.warm(3 * join.grouped(), counts);
        }
    }

    pub fn grow(&mut self, join: &Join, context: &Context) -> Result<(Tree, Reserved)> {
        assert!(join.inner.len() <= MOST_SETS, "a plan's boxes are smaller");
        let held = context.hold(join.tree_bytes())?;
        let _growing = context.hold(join.growing_bytes())?;
        let sample = self.sample(join, context)?;
        let mut records = Vec::new();
        let mut add = |set: usize, words: &[u64]| {
            records.extend(words.iter().map(|&diagonals| Record { diagonals, set: set as u16 }));
            Ok(())
        };
        let Self { simd, lister, .. } = self;
        join.geometry.list(*simd, Role::Inner, &join.inner, lister, context, &mut add)?;
        Ok((Tree::grow(records, &sample, join.is_bisected(), context)?, held))
    }

    /// The placements of a few random outer sets.
    fn sample(&mut self, join: &Join, context: &Context) -> Result<Sample> {
        let mut random = Random::new(u64::from(join.geometry.is_turned));
        let mut draw = |all: &[u32], size: usize| {
            let mut some = all.to_vec();
            random.shuffle(&mut some);
            some.truncate(size.max(1));
            some
        };
        let wanted = SAMPLE / join.geometry.typical(&join.outer);
        let rows = draw(&join.outer.rows, wanted.isqrt());
        let sets = Sets { columns: draw(&join.outer.columns, wanted / rows.len()), rows };
        let mut words = Vec::new();
        let mut add = |_: usize, some: &[u64]| {
            words.extend_from_slice(some);
            Ok(())
        };
        join.geometry.list(self.simd, Role::Outer, &sets, &mut self.lister, context, &mut add)?;
        random.shuffle(&mut words);
        let scale = match join.is_bisected() {
            true => join.grouped() as f64 / words.len().max(1) as f64,
            false => 1.0 / sets.len() as f64,
        };
        Ok(Sample { words, scale })
    }

    /// Adds a join's counts to `matrix`.
    pub fn join(
        &mut self,
        join: &Join,
        tree: &Tree,
        matrix: &mut [u16],
        run: RunGroup,
        context: &Context,
    ) -> Result<()> {
        let simd = self.simd;
        let group = join.group(S::BYTES);
        let places = join.inner_places();
        let mut lister = std::mem::take(&mut self.lister);
        join.geometry.list(
            simd,
            Role::Outer,
            &join.outer,
            &mut lister,
            context,
            &mut |set, words| {
                let first = set - set % group;
                self.add(join, first..set + 1, words);
                if set + 1 < join.outer.len().min(first + group) {
                    return Ok(());
                }
                run(set / group, &mut || {
                    self.count(join, first..set + 1, tree, &places, matrix, context)
                })
            },
        )?;
        self.lister = lister;
        Ok(())
    }

    /// Takes the placements of the last of some outer sets, whose earlier ones it has.
    pub fn add(&mut self, join: &Join, sets: Range<usize>, words: &[u64]) {
        if join.is_bisected() {
            self.bisector.add(sets.len() == 1, words, narrow(join.outer_place(sets.end - 1)));
        } else {
            self.sweeper.add(sets.len() - 1, words);
        }
    }

    /// Adds the counts of those outer sets to `matrix`.
    pub fn count(
        &mut self,
        join: &Join,
        sets: Range<usize>,
        tree: &Tree,
        inner_places: &[u32],
        matrix: &mut [u16],
        context: &Context,
    ) -> Result<()> {
        if join.is_bisected() {
            return self.bisector.join(tree, inner_places, matrix, context);
        }
        self.sweeper.join(tree, inner_places.len(), join.geometry.bytes(), context)?;
        vectorised!(self.simd, self.unload(join, sets, inner_places, matrix));
        Ok(())
    }

    /// Adds the sweeper's counters to the matrix. The outer sets of one half of rows have their counts side
    /// by side there, so a mask picks each such run of lanes.
    #[inline(always)]
    fn unload(
        &mut self,
        join: &Join,
        sets: Range<usize>,
        inner_places: &[u32],
        matrix: &mut [u16],
    ) {
        let simd = self.simd;
        let columns = join.outer.columns.len();
        let mut runs = Vec::new();
        for row in sets.start / columns..sets.end.div_ceil(columns) {
            let run = sets.start.max(row * columns)..sets.end.min((row + 1) * columns);
            let lanes = run.start - sets.start..run.end - sets.start;
            let mut mask = [S::Vector::zeroed(); 2];
            cast_slice_mut::<_, u16>(&mut mask)[lanes.clone()].fill(u16::MAX);
            runs.push((join.outer_place(run.start) - lanes.start, mask));
        }
        for (set, &place) in inner_places.iter().enumerate() {
            let counts = self.sweeper.counters.take(simd, set);
            for (start, mask) in &runs {
                let cells = &mut matrix[start + place as usize..][..S::BYTES];
                for (half, cells) in cells.chunks_exact_mut(S::BYTES / 2).enumerate() {
                    let before = pod_read_unaligned(cast_slice(cells));
                    let sum = simd.add_shorts(before, simd.and(counts[half], mask[half]));
                    cast_slice_mut(cells).copy_from_slice(bytes_of(&sum));
                }
            }
        }
    }
}
