//! Cuts a piece into as few *parts* as the memory allows. A part is some of its rows, with all its columns.

use super::join::Join;
use super::matrix::{Axis, Matrix, Row};
use crate::queens::colour::cells::Task;

/// A tree is worth growing for about so many outer sets.
const OUTER_SETS: usize = 2000;

pub struct Part<'a> {
    /// None of them weighs nothing.
    pub rows: Vec<Row<'a>>,
    /// By colour.
    pub matrices: [Matrix<'a>; 2],
    /// The colour with more queens, or else 1.
    pub fuller: usize,
}

impl<'a> Part<'a> {
    /// Some bands of some tasks, unless those weigh nothing.
    fn new(tasks: &'a [Task], bands: &[usize], columns: &'a [Axis; 2]) -> Option<Self> {
        let own = |task: &'a Task| {
            let numbers = task.bands[bands[0]]..task.bands[bands[bands.len() - 1] + 1];
            numbers.filter(|&at| task.rows[at].weight > 0).map(move |number| Row { task, number })
        };
        let rows = Vec::from_iter(tasks.iter().flat_map(own));
        let [first, second] = rows.first()?.task.shape.queens;
        let matrices = [0, 1].map(|colour| Matrix::new(&rows, &columns[colour], colour));
        Some(Self { rows, matrices, fuller: usize::from(second >= first) })
    }

    fn joins(&self) -> impl Iterator<Item = &Join> {
        self.matrices.iter().flat_map(|matrix| matrix.joins.iter().flatten())
    }

    /// The bytes of the tables that it has at one time: all of the lighter colour, and those of one section
    /// of the fuller colour's rows.
    pub fn table_bytes(&self) -> usize {
        let cells = |joins: &Vec<Join>| joins.iter().map(Join::cells).sum::<usize>();
        let lighter: usize = self.matrices[1 - self.fuller].joins.iter().map(cells).sum();
        2 * (lighter + self.matrices[self.fuller].joins.iter().map(cells).max().unwrap_or(0))
    }

    /// The bytes of so many threads' own buffers, for joins or for products.
    pub fn thread_bytes(&self, threads: usize) -> usize {
        let lines = self.matrices.iter().map(|of| 2 * (of.columns.len() + of.columns.places.len()));
        threads * self.joins().map(Join::thread_bytes).fold(lines.sum(), usize::max)
    }

    /// The bytes with which no join is sliced, beside those two.
    pub fn list_bytes(&self, threads: usize) -> usize {
        self.joins().map(|join| join.wanted_bytes(threads)).max().unwrap_or(0)
    }

    /// Whether it leaves its lists what they want, or else half of what the threads leave.
    fn fits(&self, budget: usize, threads: usize) -> bool {
        let room = budget.saturating_sub(self.thread_bytes(threads));
        self.table_bytes() + self.list_bytes(threads).min(room / 2) <= room
    }

    /// Whether fewer outer sets would cost it less than fewer inner ones.
    fn can_spare_outer_sets(&self) -> bool {
        let joins = Vec::from_iter(self.matrices[self.fuller].joins.iter().flatten());
        let [outer, inner] =
            [0, 1].map(|side| joins.iter().map(|join| join.sets[side].len()).sum());
        let least: usize = if joins[0].is_bisected { inner } else { OUTER_SETS * joins.len() };
        least.min(inner) < outer
    }
}

/// Equal runs of `items`.
fn runs<T>(items: &[T], runs: usize) -> impl Iterator<Item = &[T]> + Clone {
    (0..runs).map(move |run| &items[run * items.len() / runs..(run + 1) * items.len() / runs])
}

/// Takes fewer tasks together, or fewer bands, until each part fits `budget` or can be cut no further.
pub fn cut<'a>(
    tasks: &'a [Task],
    columns: &'a [Axis; 2],
    budget: usize,
    threads: usize,
) -> Vec<Part<'a>> {
    let bands = Vec::from_iter(0..tasks[0].bands.len() - 1);
    let most = [tasks.len(), bands.len()];
    let mut cuts = most.map(|most| most.min(1));
    loop {
        let parts = runs(tasks, cuts[0]).flat_map(|tasks| {
            runs(&bands, cuts[1]).filter_map(move |bands| Part::new(tasks, bands, columns))
        });
        let parts = Vec::from_iter(parts);
        let large = parts.iter().find(|part| !part.fits(budget, threads)).filter(|_| cuts != most);
        let Some(large) = large else { return parts };
        let by_tasks = cuts[1] == most[1] || cuts[0] < most[0] && large.can_spare_outer_sets();
        let side = usize::from(!by_tasks);
        // The next number that makes the longest run shorter.
        cuts[side] = most[side].div_ceil(most[side].div_ceil(cuts[side]) - 1);
    }
}
