//! The kernel for any cells, whose joins filter far more deeply than those of the small one.
//!
//! ```text
//! for each colour:
//!     lay its counts out in a matrix, with a place for each representative
//!     for each section of its rows with each section of its columns:
//!         sort the inner placements into a tree, unless some thread has that tree
//!         take the outer placements down the tree, and add the pairs that fit to the matrix
//! for each set of rows and each strip:
//!     copy its cells' counts out of both matrices, and show them
//! ```
//!
//! | module | does |
//! |---|---|
//! | [`matrix`] | lays the counts out, and cuts a task to fit the memory |
//! | [`geometry`] | numbers the diagonals, and lists placements |
//! | [`join`] | does one join, by whichever way suits it |
//! | [`tree`], [`cache`] | grow the trees, and share them among the threads |
//! | [`sweep`], [`lanes`], [`packing`] | are the tree join, for a colour whose pairs often fit |
//! | [`bisect`], [`lists`], [`pairs`], [`hits`] | are the bisecting join, for one whose pairs seldom do |
//! | [`timing`] | times a part of a task |

mod bisect;
mod cache;
mod geometry;
mod hits;
mod join;
mod lanes;
mod lists;
mod matrix;
mod packing;
mod pairs;
mod sweep;
#[cfg(test)]
mod tests;
mod timing;
mod tree;

use std::sync::Arc;

use super::table::{Kernel, MAX_LINE, Show, Table, Timing, seconds};
use crate::Result;
use crate::engine::{Context, Random, Reserved};
use crate::queens::colour::cells::Task;
use crate::simd::{Simd, prefetch};
use cache::SharedTree;
pub use cache::TreeCache;
use join::{Join, Joiner, LONGEST_LIST};
use matrix::{Columns, Rows};
use sweep::Sweeper;

/// The rows whose products a probe times.
const TIMED_ROWS: usize = 8;

pub struct Large<S: Simd> {
    joiner: Joiner<S>,
    /// Those of the last box.
    columns: Option<Columns>,
    matrices: [Vec<u16>; 2],
    /// The counts of one unit.
    table: [Vec<u16>; 2],
    cache: Arc<TreeCache>,
    /// The trees of the last task, which the next will often need too.
    kept: Vec<Arc<SharedTree>>,
    /// The memory of the buffers.
    held: Option<Reserved>,
}

impl<S: Simd> Large<S> {
    pub fn new(simd: S, cache: Arc<TreeCache>) -> Self {
        Self {
            joiner: Joiner::new(simd),
            columns: None,
            matrices: Default::default(),
            table: Default::default(),
            cache,
            kept: Vec::new(),
            held: None,
        }
    }

    fn take_columns(&mut self, task: &Task) -> Columns {
        let same = |columns: &Columns| columns.box_number == task.piece.box_number();
        self.columns.take().filter(same).unwrap_or_else(|| Columns::new(task))
    }

    /// The memory that does not depend on how the task is cut.
    fn fixed_bytes(task: &Task) -> u64 {
        Sweeper::<S>::BYTES + 48 * task.shape.columns as u64
    }

    /// Reserves the buffers for some rows, and lets go of any that are far larger than that.
    fn hold(&mut self, task: &Task, rows: &Rows, context: &Context) -> Result<()> {
        let bytes = Self::fixed_bytes(task) + rows.bytes().own;
        let suits = |held: &Reserved| (bytes..=bytes + bytes / 4).contains(&(held.bytes() as u64));
        if !self.held.as_ref().is_some_and(suits) {
            self.held = None;
            self.matrices = Default::default();
            self.joiner.release();
            self.held = Some(context.hold(bytes)?);
        }
        Ok(())
    }

    /// Fills the matrices. If `is_roomy`, trees are shared and the first are kept. All others are dropped
    /// after their use.
    fn fill(&mut self, rows: &Rows, is_roomy: bool, context: &Context) -> Result<()> {
        let shared = |join: &Join| self.cache.get(&join.geometry, &join.inner);
        let kept = rows.first_joins(if is_roomy { self.cache.most_kept } else { 0 });
        self.kept = kept.iter().copied().map(shared).collect();
        // Threads that start together grow different trees.
        for (join, tree) in kept.iter().zip(&self.kept) {
            tree.try_get(&mut || self.joiner.grow(join, context))?;
        }
        let mut kept = self.kept.iter();
        for (colour, matrix) in self.matrices.iter_mut().enumerate() {
            matrix.clear();
            matrix.reserve_exact(rows.sizes[colour]);
            matrix.resize(rows.sizes[colour], 0);
            for join in &rows.joins[colour] {
                let passing = || if is_roomy { shared(join) } else { Arc::default() };
                let tree = kept.next().cloned().unwrap_or_else(passing);
                let tree = tree.get(&mut || self.joiner.grow(join, context), context)?;
                self.joiner.join(join, tree, matrix, &mut |_, work| work(), context)?;
            }
        }
        Ok(())
    }

    /// Shows the tables of the task's `row`th set of rows, which is one of `rows`.
    fn show(&mut self, task: &Task, rows: &Rows, row: usize, show: Show) -> Result<()> {
        if task.rows[row].weight == 0 {
            return Ok(());
        }
        let lines = [0, 1].map(|colour| &self.matrices[colour][rows.line(colour, row)]);
        // Their counts are read in no order, which from memory would take twice as long.
        lines.into_iter().for_each(prefetch);
        for strip in 0..task.shape.strips() {
            let columns = task.shape.strip_columns(strip);
            let width = columns.len().next_multiple_of(64).min(MAX_LINE);
            for (colour, counts) in self.table.iter_mut().enumerate() {
                counts.resize(columns.len().next_multiple_of(width), 0);
                counts[columns.len()..].fill(0);
                gather(lines[colour], &rows.columns.axes[colour].places[columns.clone()], counts);
            }
            let counts = self.table.each_ref().map(Vec::as_slice);
            show(Table { row, strip, counts, strides: [width; 2], width, padded: width })?;
        }
        Ok(())
    }
}

/// Copies the counts at `places` to the start of `out`.
#[inline(never)]
fn gather(counts: &[u16], places: &[u32], out: &mut [u16]) {
    let (eights, rest) = places.as_chunks::<8>();
    let (out_eights, out_rest) = out[..places.len()].as_chunks_mut::<8>();
    for (out, places) in out_eights.iter_mut().zip(eights) {
        for at in 0..8 {
            out[at] = counts[places[at] as usize];
        }
    }
    for (out, &place) in out_rest.iter_mut().zip(rest) {
        *out = counts[place as usize];
    }
}

impl<S: Simd> Kernel for Large<S> {
    fn count(&mut self, task: &Task, show: Show, context: &Context) -> Result<()> {
        let columns = self.take_columns(task);
        let whole = Rows::new(task, 0..task.rows.len(), &columns, LONGEST_LIST, context);
        let fixed = Self::fixed_bytes(task);
        let wanted = fixed + whole.bytes().all();
        let budget = context.memory_budget(wanted);
        let is_roomy = wanted <= budget;
        let parts = if is_roomy {
            vec![whole]
        } else {
            self.kept.clear();
            matrix::cut(task, &columns, budget.saturating_sub(fixed), context)
        };
        for rows in parts {
            self.hold(task, &rows, context)?;
            self.fill(&rows, is_roomy, context)?;
            for row in rows.numbers.clone() {
                self.show(task, &rows, row, show)?;
                context.poll()?;
            }
        }
        self.columns = Some(columns);
        Ok(())
    }

    /// It does parts of one join of each colour, and a few products.
    fn time(
        &mut self,
        task: &Task,
        random: &mut Random,
        show: Show,
        context: &Context,
    ) -> Result<Timing> {
        let columns = self.take_columns(task);
        let all = task.rows.len();
        let rows = Rows::new(task, 0..all, &columns, LONGEST_LIST, context);
        self.hold(task, &rows, context)?;
        let queens = task.shape.queens;
        // With equal colours the two share their trees, as the tasks of a piece do.
        let sharing = task.shape.tasks as f64 * if queens[0] == queens[1] { 2.0 } else { 1.0 };
        let mut phases = Vec::new();
        for (colour, matrix) in self.matrices.iter_mut().enumerate() {
            matrix.clear();
            matrix.resize(rows.sizes[colour], 1);
            let clear = || {
                matrix.fill(0);
                Ok(())
            };
            phases.push(("products", seconds(clear)?));
            let joins = &rows.joins[colour];
            let join = &joins[random.below(joins.len() as u64) as usize];
            let time = timing::of_join(&mut self.joiner, join, matrix, random, context)?;
            let name = if queens[colour] > queens[1 - colour] { "heavier" } else { "lighter" };
            let own =
                [("trees", time.tree / sharing), ("listing", time.listing), (name, time.pairs)];
            phases.extend(own.map(|(name, seconds)| (name, seconds * joins.len() as f64)));
        }
        let first = random.below(all as u64) as usize;
        let mut timed = (first..first + TIMED_ROWS).map(|row| row % all);
        let products = seconds(|| timed.try_for_each(|row| self.show(task, &rows, row, show)))?;
        phases.push(("products", products * all as f64 / TIMED_ROWS as f64));
        Ok(Timing { phases, has_counted: false })
    }
}
