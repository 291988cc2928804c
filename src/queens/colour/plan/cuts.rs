//! The sizes of the plans with large pieces.

use crate::queens::colour::board::sets::typical_pairs;
use crate::queens::colour::cells::{Shape, WeightedSet};

/// How a class is cut.
#[derive(Clone, Copy)]
pub struct Cuts {
    /// About the inner halves of rows in a tile.
    pub tile_rows: usize,
    /// About the halves of columns of each kind in a box.
    pub columns: usize,
    /// About the outer halves of rows in a task.
    pub task_rows: usize,
    /// The most tasks in a piece.
    pub piece_tasks: usize,
}

impl Cuts {
    /// For a class whose fuller colour has so many queens.
    pub fn of_trees(n: u32, queens: u32) -> Self {
        Self::new(n, queens, 48, if is_lopsided(n, queens) { 16 } else { 4 }, 40 << 20)
    }

    /// The same. A ring has n / 2 halves at most.
    pub fn of_rings(n: u32, queens: u32) -> Self {
        let ring = u64::from(n / 2);
        Self::new(n, queens, if 2 * queens == n { 4 * ring } else { 2 * ring }, ring, 24 << 20)
    }

    /// A box has about `most_inner` placements on its inner quarters at most.
    fn new(n: u32, queens: u32, tile_rows: u64, task_rows: u64, most_inner: u64) -> Self {
        let task_cells: u64 = if is_lopsided(n, queens) { 28 << 20 } else { 44 << 20 };
        let rows = tile_rows * task_rows;
        let placements = typical_pairs(n, queens).isqrt();
        let columns = (task_cells / rows).isqrt().min(most_inner / (tile_rows * placements));
        let columns = columns.clamp(u64::from(n / 2).max(1), 800);
        // A task takes about a nanosecond for each cell and placement, and more on the largest boards.
        let work: u64 = if n < 27 { 1 << 39 } else { 1 << 38 };
        let piece_tasks = (work / (rows * columns * columns * placements)).clamp(1, 32);
        Self {
            tile_rows: tile_rows as usize,
            columns: columns as usize,
            task_rows: task_rows as usize,
            piece_tasks: piece_tasks as usize,
        }
    }
}

fn is_lopsided(n: u32, queens: u32) -> bool {
    2 * queens >= n + 5
}

/// The sets of columns in a unit: few enough for the plain join to take about a second at most.
pub fn strip(n: u32, [first, second]: [u32; 2]) -> usize {
    ((1 << 30) / typical_pairs(n, first.max(second))).clamp(64, 1 << 13) as usize
}

/// The expected time of a piece, if that of a join goes with this power of its pairs.
pub fn cost(n: u32, shape: Shape, exponent: f64) -> f64 {
    let joins = shape.queens.map(|queens| (typical_pairs(n, queens) as f64).powf(exponent));
    (shape.tasks * shape.rows * shape.columns) as f64 * (joins[0] + joins[1])
}

/// The power for large pieces, fitted to measured ones.
pub const EXPONENT: f64 = 0.5;

/// The columns of a large piece in the order of its strips.
pub fn by_weight(mut columns: Vec<WeightedSet>) -> Vec<WeightedSet> {
    columns.sort_by_key(|set| set.weight);
    columns
}

#[test]
fn the_inner_sets_of_a_box_have_numbers_of_16_bits() {
    for n in 1..=32 {
        for queens in n / 2..=n.min(26) {
            // A run of orbits may be one longer than was asked for.
            let orbit = 2 * n as usize;
            for (cuts, more) in
                [(Cuts::of_trees(n, queens), 0), (Cuts::of_rings(n.max(2), queens), orbit)]
            {
                assert!((cuts.tile_rows + more) * (cuts.columns + more) <= 1 << 16, "{n} {queens}");
            }
        }
    }
}
