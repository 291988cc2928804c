//! Where each count of a colour is kept, and the joins that fill its matrix.
//!
//! ```text
//!                           section 0 of the columns          section 1
//!                     inner half 0     inner half 1
//!                    | outer halves  | outer halves  | ... |            |
//!                    +---------------+---------------+-----+------------+
//!     inner   outer  |                                     |            |
//!     half 0  halves |                                     |            |
//!                    +              one join               +  another   +
//!     inner   outer  |                                     |            |
//!     half 1  halves |                                     |            |
//!                    +-------------------------------------+------------+
//! ```
//!
//! The lines follow each other as shorts, between two margins.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::geometry::{Geometry, Sets};
use super::join::{Join, LONGEST_LIST};
use crate::engine::Context;
use crate::queens::colour::board::sets::spread;
use crate::queens::colour::cells::{BoxNumber, Representative, Task, WeightedSet};
use crate::simd::MAX_BYTES;

/// Counts before the first and after the last, to which a vector that reaches past them adds zeros.
const MARGIN: usize = MAX_BYTES;

/// Lists of outer placements are not made shorter than this to save memory.
const SHORTEST_LIST: usize = 1 << 14;

/// Every outer half with every inner half, along one side of a matrix.
struct Section {
    outer: Vec<u32>,
    inner: Vec<u32>,
    /// The place of the first pair.
    start: usize,
}

/// The rows or the columns of one colour's matrix.
pub struct Axis {
    sections: Vec<Section>,
    len: usize,
    /// The place of each of the plan's sets.
    pub places: Vec<u32>,
}

impl Axis {
    /// The smallest axis that has a place for the representative of each set.
    fn new(sets: &[WeightedSet], represent: impl Fn(&WeightedSet) -> Representative) -> Self {
        let representatives = Vec::from_iter(sets.iter().map(represent));
        // For each section, the numbers of its outer halves and of its inner ones.
        let mut numbers: [[FxHashMap<u32, usize>; 2]; Representative::SECTIONS] =
            Default::default();
        for &Representative { section, halves } in &representatives {
            for (numbers, half) in numbers[section].iter_mut().zip(halves) {
                numbers.insert(half, 0);
            }
        }
        let mut sections = Vec::new();
        let mut len = 0;
        for numbers in &mut numbers {
            let [outer, inner] = numbers.each_mut().map(|numbers| {
                let mut halves = Vec::from_iter(numbers.keys().copied());
                // Neighbours then have about as many placements at a leaf, and fill their layers evenly.
                halves.sort_by_cached_key(|&half| spread(half) << 17 | half);
                numbers.extend(halves.iter().copied().zip(0..));
                halves
            });
            let start = len;
            len += outer.len() * inner.len();
            sections.push(Section { outer, inner, start });
        }
        let place = |&Representative { section, halves }: &Representative| {
            let [outer, inner] = [0, 1].map(|role| numbers[section][role][&halves[role]]);
            (sections[section].start + inner * sections[section].outer.len() + outer) as u32
        };
        let places = representatives.iter().map(place).collect();
        sections.retain(|section| !section.outer.is_empty());
        Self { sections, len, places }
    }
}

/// The columns of a box, for both colours.
pub struct Columns {
    pub box_number: BoxNumber,
    pub axes: [Axis; 2],
}

impl Columns {
    pub fn new(&Task { board, piece, .. }: &Task) -> Self {
        let sets = piece.columns();
        let axes = [0, 1].map(|colour| {
            let own = |set: &WeightedSet| set.halves.columns_of(colour, board.n);
            Axis::new(&sets, |set| piece.column_representative(colour, own(set)))
        });
        Self { box_number: piece.box_number(), axes }
    }
}

/// Some rows of a task, which are counted together.
pub struct Rows<'a> {
    /// Their numbers in the task.
    pub numbers: Range<usize>,
    pub columns: &'a Columns,
    axes: [Axis; 2],
    pub joins: [Vec<Join>; 2],
    /// The shorts of each matrix.
    pub sizes: [usize; 2],
}

/// About the memory that some rows take.
#[derive(Default)]
pub struct Bytes {
    /// A thread's matrices and lists.
    pub own: u64,
    /// All trees together.
    trees: u64,
    /// The largest tree, while it grows.
    growing: u64,
}

impl Bytes {
    pub fn all(&self) -> u64 {
        self.own + self.trees + self.growing
    }
}

impl<'a> Rows<'a> {
    /// A bisecting join takes about `longest` outer placements together at most.
    pub fn new(
        task: &Task,
        numbers: Range<usize>,
        columns: &'a Columns,
        longest: usize,
        context: &Context,
    ) -> Self {
        let axes = [0, 1].map(|colour| {
            let own = |set: &WeightedSet| set.halves.rows_of(colour, task.board.n);
            Axis::new(&task.rows[numbers.clone()], |set| task.piece.row_representative(own(set)))
        });
        let joins = [0, 1].map(|colour| {
            let geometry = Geometry::new(*task.board, colour, context.is_second_route());
            let width = columns.axes[colour].len;
            let join = |rows: &Section, columns: &Section| Join {
                geometry,
                longest: Join::suits_bisecting(task.board.n, task.shape.queens[colour])
                    .then_some(longest),
                outer: Sets { rows: rows.outer.clone(), columns: columns.outer.clone() },
                inner: Sets { rows: rows.inner.clone(), columns: columns.inner.clone() },
                start: MARGIN + rows.start * width + columns.start,
                width,
            };
            let mut joins = Vec::new();
            for rows in &axes[colour].sections {
                joins.extend(columns.axes[colour].sections.iter().map(|each| join(rows, each)));
            }
            joins
        });
        let sizes = [0, 1].map(|colour| axes[colour].len * columns.axes[colour].len + 2 * MARGIN);
        Self { numbers, columns, axes, joins, sizes }
    }

    /// Where a colour's matrix has the counts of the task's `row`th set of rows.
    pub fn line(&self, colour: usize, row: usize) -> Range<usize> {
        let width = self.columns.axes[colour].len;
        let start = MARGIN + self.axes[colour].places[row - self.numbers.start] as usize * width;
        start..start + width
    }

    /// The first joins, whose trees together take less than `bytes`.
    pub fn first_joins(&self, bytes: u64) -> Vec<&Join> {
        let mut sum = 0;
        let fits = |join: &&Join| {
            sum += join.tree_bytes();
            sum < bytes
        };
        self.joins.iter().flatten().take_while(fits).collect()
    }

    pub fn bytes(&self) -> Bytes {
        let mut bytes = Bytes::default();
        for join in self.joins.iter().flatten() {
            bytes.own = bytes.own.max(join.list_bytes(self.sizes[0].max(self.sizes[1])));
            bytes.trees += join.tree_bytes();
            bytes.growing = bytes.growing.max(join.tree_bytes() + join.growing_bytes());
        }
        bytes.own += 2 * (self.sizes[0] + self.sizes[1]) as u64;
        bytes
    }
}

/// Cuts a task for little memory: with one tree at a time, fewer bands together and shorter lists, until
/// each part fits `budget` or can be cut no further.
pub fn cut<'a>(task: &Task, columns: &'a Columns, budget: u64, context: &Context) -> Vec<Rows<'a>> {
    let bands = task.bands.len() - 1;
    let mut together = bands.max(1);
    let mut longest = LONGEST_LIST;
    loop {
        let part = |first: usize| {
            let numbers = task.bands[first]..task.bands[bands.min(first + together)];
            Rows::new(task, numbers, columns, longest, context)
        };
        let parts = Vec::from_iter((0..bands).step_by(together).map(part));
        let fits = parts.iter().map(Rows::bytes).all(|bytes| bytes.own + bytes.growing <= budget);
        if fits || together == 1 && longest <= SHORTEST_LIST {
            return parts;
        }
        together = together.div_ceil(2);
        longest = longest / 2 + 1;
    }
}
