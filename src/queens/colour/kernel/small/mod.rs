//! The kernel for the [grids](Grid) of small boards.
//!
//! ```text
//! once for a box, in each colour:
//!     list the inner placements, sort them into blocks that share diagonals, and bit-slice those
//! for a task, in each colour:
//!     list the outer placements
//!     for each block:
//!         keep those that avoid the diagonals that the block shares
//!         test each against the whole block, and add the pairs that fit to their cells
//! ```
//!
//! | module | does |
//! |---|---|
//! | [`join`] | all of that, for one colour |
//! | [`quarter`] | numbers the diagonals |
//! | [`slicing`] | makes the blocks |
//! | [`walk`] | filters the outer placements for each block, and builds the block's lookup tables |
//! | [`dense`], [`sparse`] | test them, where many pairs fit and where few do |

mod dense;
mod join;
mod quarter;
mod slicing;
mod sparse;
#[cfg(test)]
mod tests;
mod walk;

use super::table::{Kernel, Show, Table, Timing, seconds};
use crate::Result;
use crate::engine::{Context, Random, Reserved};
use crate::queens::colour::board::sets::typical_placements;
use crate::queens::colour::cells::{BoxNumber, Grid, Task};
use crate::simd::Simd;
use join::{Buffers, Join, padded};

/// The largest board that it serves. Above it the other kernel is the faster on the same cells.
pub const MAX_N: u32 = 22;

/// About so many tasks share the preparing of a box: in one piece, or in a run of short ones.
const SHARING_TASKS: f64 = 64.0;

pub struct Small<S: Simd> {
    buffers: Buffers<S>,
    joins: [Join<S>; 2],
    /// The box that the joins hold, and its halves of even columns.
    prepared: Option<(BoxNumber, usize)>,
    /// The memory of the buffers, which only grow.
    held: Option<Reserved>,
}

impl<S: Simd> Small<S> {
    pub fn new(simd: S) -> Self {
        let joins = [0, 1].map(Join::new);
        Self { buffers: Buffers::new(simd), joins, prepared: None, held: None }
    }

    /// Prepares the task's box. Returns its halves of even columns.
    fn prepare(&mut self, task: &Task, context: &Context) -> Result<usize> {
        let grid = task.piece.grid().expect("only grids are given to this kernel");
        context.hold_at_least(&mut self.held, bytes(task, &grid))?;
        for join in &mut self.joins {
            join.prepare(task, &grid, &mut self.buffers, context)?;
        }
        self.prepared = Some((task.piece.box_number(), grid.even_columns.len()));
        Ok(grid.even_columns.len())
    }
}

/// About the bytes that a thread holds for a box: 64 for each inner placement, and 4 for each cell of a task.
fn bytes(task: &Task, grid: &Grid) -> usize {
    let [black, white] = task.shape.queens;
    let columns = grid.even_columns.len().max(grid.odd_columns.len());
    let placements = typical_placements(task.board.n, black.max(white).div_ceil(2)) * columns;
    task.shape.rows * (64 * placements + 4 * task.shape.columns)
}

impl<S: Simd> Kernel for Small<S> {
    fn count(&mut self, task: &Task, show: Show, context: &Context) -> Result<()> {
        let width = match self.prepared {
            Some((number, width)) if number == task.piece.box_number() => width,
            _ => self.prepare(task, context)?,
        };
        for join in &mut self.joins {
            join.begin(task, &mut self.buffers, context)?;
        }
        for row in (0..task.rows.len()).filter(|&row| task.rows[row].weight > 0) {
            for join in &mut self.joins {
                join.count(row, &mut self.buffers, context)?;
            }
            for strip in 0..task.shape.strips() {
                let counts =
                    self.joins.each_mut().map(|join| join.strip(self.buffers.simd, row, strip));
                let strides = counts.map(|(_, stride)| stride);
                let counts = counts.map(|(counts, _)| counts);
                let padded = padded::<S>(width);
                show(task, Table { row, strip, counts, strides, width, padded }, context)?;
            }
        }
        Ok(())
    }

    fn time(&mut self, task: &Task, _: &mut Random, show: Show, run: &Context) -> Result<Timing> {
        let slicing = seconds(|| self.prepare(task, run).map(drop))? / SHARING_TASKS;
        let joining = seconds(|| self.count(task, show, run))?;
        let tasks = task.shape.tasks as f64;
        let phases = vec![("slicing", tasks * slicing), ("joins and products", tasks * joining)];
        let bytes = self.held.as_ref().map_or(0, Reserved::bytes) as u64;
        Ok(Timing { phases, bytes, has_counted: true })
    }
}
