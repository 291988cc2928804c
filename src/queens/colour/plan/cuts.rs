//! The sizes of the plans with large pieces.

use crate::queens::colour::board::sets::typical_pairs;
use crate::queens::colour::cells::{Shape, WeightedSet};

/// The version of a ring plan or a tree plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    /// Joins of a few million placements.
    First = 1,
    /// Joins as large as pays in 16 GiB.
    Second = 2,
}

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
    pub fn of_trees(n: u32, queens: u32, version: Version) -> Self {
        let task_rows = if is_lopsided(n, queens) { 16 } else { 4 };
        match version {
            Version::First => Self::first(n, queens, 48, task_rows, 40 << 20),
            Version::Second => Self::second(n, queens, false),
        }
    }

    /// The same. A ring has n / 2 halves at most.
    pub fn of_rings(n: u32, queens: u32, version: Version) -> Self {
        let ring = u64::from(n / 2);
        let tile_rows = if 2 * queens == n { 4 * ring } else { 2 * ring };
        match version {
            Version::First => Self::first(n, queens, tile_rows, ring, 24 << 20),
            Version::Second => Self::second(n, queens, true),
        }
    }

    /// Sizes that make each join as large as pays, in a piece of some minutes.
    fn second(n: u32, queens: u32, has_rings: bool) -> Self {
        let placements = typical_pairs(n, queens).isqrt();
        // The inner sets and the outer ones of the largest join. A tree's sets have 16-bit numbers, and
        // with so many outer ones its growing takes a few percent. A bisecting join wants equal lists,
        // and gains less from longer ones where many pairs fit.
        let [inner, outer] = match (2 * queens).saturating_sub(n) {
            ..6 => {
                let inner = ((130 << 20) / placements).min(60_000);
                let work = if n < 29 { 1000 << 30 } else { 600 << 30 };
                [inner, (work / (inner * placements)).min(12_000)]
            }
            6..8 => [((64 << 20) / placements).min(20_000); 2],
            _ => [((160 << 20) / placements).min(20_000); 2],
        };
        // Larger tiles lose more of the transpose's saving, and twice as much with rings.
        let halves = binomial(n / 2, queens / 2).max(2);
        let tile_rows =
            (inner / (halves * 3 / 4).min(720)).min(halves / if has_rings { 9 } else { 5 });
        let [step, least] = if has_rings { [n.into(); 2] } else { [8, 24] };
        let tile_rows = ((tile_rows + step / 2) / step * step).max(least);
        let task_rows = step / 2;
        let columns = (inner / tile_rows).clamp(task_rows, 800);
        // The flip of the columns spares a ring plan half of the outer ones.
        let piece_rows = (outer << u32::from(has_rings)) / columns.min(halves);
        Self {
            tile_rows: tile_rows as usize,
            columns: columns as usize,
            task_rows: task_rows as usize,
            piece_tasks: piece_rows.div_ceil(task_rows).max(1) as usize,
        }
    }

    /// A box has about `most_inner` placements on its inner quarters at most.
    fn first(n: u32, queens: u32, tile_rows: u64, task_rows: u64, most_inner: u64) -> Self {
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

fn binomial(all: u32, some: u32) -> u64 {
    (0..some).fold(1, |ways, at| ways * u64::from(all.saturating_sub(at)) / u64::from(at + 1))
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

/// The same for a large piece, fitted to measured ones. The fewer pairs fit, the more bisecting saves.
pub fn large_cost(n: u32, shape: Shape) -> f64 {
    let lead = shape.queens[0].abs_diff(shape.queens[1]);
    cost(n, shape, 0.5) * 0.6_f64.powi(lead.clamp(5, 8) as i32 - 5)
}

/// The columns of a large piece in the order of its strips.
pub fn by_weight(mut columns: Vec<WeightedSet>) -> Vec<WeightedSet> {
    columns.sort_by_key(|set| set.weight);
    columns
}
