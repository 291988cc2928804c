//! Where each count of a colour is kept, and the joins that give them.
//!
//! A colour's rows fall into a few sections, and so do its columns. Each section of rows with each section
//! of columns is one join, which has a table of its own. The counts of one set of rows are a *line*:
//!
//! ```text
//!                section 0 of the columns              section 1
//!          outer half 0     outer half 1
//!         | inner halves  | inner halves  | ... |      ...        |
//! ```

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::geometry::{Geometry, Role, Sets};
use super::join::Join;
use crate::queens::colour::board::Board;
use crate::queens::colour::board::sets::spread;
use crate::queens::colour::cells::{Cells, Representative, Task};

/// Every outer half with every inner half, along one side of a matrix.
struct Section {
    outer: Vec<u32>,
    inner: Vec<u32>,
    /// The places of its pairs.
    places: Range<usize>,
}

/// The rows or the columns of one colour's matrix.
pub struct Axis {
    sections: Vec<Section>,
    /// The place of each of the plan's sets.
    pub places: Vec<u32>,
}

impl Axis {
    /// The smallest axis that has a place for each of these.
    fn new(representatives: &[Representative]) -> Self {
        // For each section, the numbers of its outer halves and of its inner ones.
        let mut numbers: [[FxHashMap<u32, usize>; 2]; Representative::SECTIONS] =
            Default::default();
        for &Representative { section, halves } in representatives {
            for (numbers, half) in numbers[section].iter_mut().zip(halves) {
                numbers.insert(half, 0);
            }
        }
        let mut sections = Vec::new();
        let mut end = 0;
        for numbers in &mut numbers {
            let [outer, inner] = numbers.each_mut().map(|numbers| {
                let mut halves = Vec::from_iter(numbers.keys().copied());
                // Neighbours then have about as many placements at a leaf, and fill their layers evenly.
                halves.sort_by_cached_key(|&half| spread(half) << 17 | half);
                numbers.extend(halves.iter().copied().zip(0..));
                halves
            });
            let places = end..end + outer.len() * inner.len();
            end = places.end;
            sections.push(Section { outer, inner, places });
        }
        let place = |&Representative { section, halves }: &Representative| {
            let [outer, inner] = [0, 1].map(|role| numbers[section][role][&halves[role]]);
            (sections[section].places.start + outer * sections[section].inner.len() + inner) as u32
        };
        let places = representatives.iter().map(place).collect();
        sections.retain(|section| !section.outer.is_empty());
        Self { sections, places }
    }

    /// The columns of a piece, in one colour.
    pub fn of_columns(board: &Board, piece: &dyn Cells, colour: usize) -> Self {
        let own = piece.columns().into_iter().map(|set| set.halves.columns_of(colour, board.n));
        Self::new(&Vec::from_iter(own.map(|own| piece.column_representative(colour, own))))
    }

    pub fn len(&self) -> usize {
        self.sections.last().map_or(0, |last| last.places.end)
    }
}

/// A set of rows of some task.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub task: &'a Task<'a>,
    /// Its number in that.
    pub number: usize,
}

/// One colour's counts in some rows.
pub struct Matrix<'a> {
    rows: Axis,
    pub columns: &'a Axis,
    /// For each section of rows, one for each section of columns.
    pub joins: Vec<Vec<Join>>,
}

impl<'a> Matrix<'a> {
    /// There must be a row.
    pub fn new(rows: &[Row], columns: &'a Axis, colour: usize) -> Self {
        let Task { board, piece, shape, .. } = *rows[0].task;
        let own = rows.iter().map(|row| row.task.rows[row.number].halves.rows_of(colour, board.n));
        let rows = Axis::new(&Vec::from_iter(own.map(|own| piece.row_representative(own))));
        let queens = shape.queens[colour];
        let join = |rows: &Section, columns: &Section| Join {
            geometry: Geometry::new(*board, colour),
            is_bisected: Join::suits_bisecting(board.n, queens),
            sets: [
                Sets {
                    role: Role::Outer,
                    rows: rows.outer.clone(),
                    columns: columns.outer.clone(),
                },
                Sets {
                    role: Role::Inner,
                    rows: rows.inner.clone(),
                    columns: columns.inner.clone(),
                },
            ],
            phase: if 2 * queens > board.n { "fuller" } else { "lighter" },
        };
        let joins = |rows| columns.sections.iter().map(|columns| join(rows, columns)).collect();
        Self { joins: rows.sections.iter().map(joins).collect(), rows, columns }
    }

    /// The section of the `row`th of its rows.
    pub fn section(&self, row: usize) -> usize {
        let place = self.rows.places[row] as usize;
        self.rows.sections.partition_point(|section| section.places.end <= place)
    }

    /// Copies the counts of its `row`th row to `line`, from the `tables` of that row's section. A probe
    /// leaves some of those empty.
    pub fn copy_line(&self, row: usize, tables: &[&[u16]], line: &mut [u16]) {
        let rows = &self.rows.sections[self.section(row)];
        let place = self.rows.places[row] as usize - rows.places.start;
        let (outer, inner) = (place / rows.inner.len(), place % rows.inner.len());
        for (columns, table) in self.columns.sections.iter().zip(tables) {
            let length = columns.inner.len();
            let sets = table.chunks(rows.inner.len() * length).skip(outer * columns.outer.len());
            for (counts, set) in line[columns.places.clone()].chunks_mut(length).zip(sets) {
                counts.copy_from_slice(&set[inner * length..][..length]);
            }
        }
    }
}
