//! What a plan says of a piece, and how the kernel lays out the counts that it needs.
//!
//! A cell is a set of rows and a set of columns, and a piece is every one of some sets of rows with every
//! one of some sets of columns. A *task* is a part of the rows.

use rustc_hash::FxHashMap;

use super::super::sets::{members, side};

/// The rows, or the columns, that one colour takes in a cell: two sets of half-indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Halves {
    pub lanes: u32,
    pub records: u32,
    /// Whether the lanes have the odd lines. The lanes' rows always go with the lanes' columns.
    pub is_swapped: bool,
}

impl Halves {
    /// The rows of the other colour.
    pub fn other_rows(self, n: u32) -> Self {
        let all = |is_odd: bool| (1 << side(n, is_odd.into())) - 1;
        Self {
            lanes: self.lanes ^ all(self.is_swapped),
            records: self.records ^ all(!self.is_swapped),
            ..self
        }
    }

    /// The columns of the other colour, whose quarters pair the halves the other way.
    pub fn other_columns(self, n: u32) -> Self {
        self.other_rows(n).exchanged()
    }

    /// The same lines, with the roles of the halves exchanged.
    pub fn exchanged(self) -> Self {
        Self { lanes: self.records, records: self.lanes, is_swapped: !self.is_swapped }
    }

    /// The two sets on a [`Board`](super::board::Board), where the lanes have the even lines.
    pub fn moved(self) -> [u32; 2] {
        [self.lanes << u32::from(self.is_swapped), self.records]
    }
}

/// A set of rows or of columns of the first colour, and how many like it it stands for. A cell weighs
/// the product of its two weights, which is at most 16.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub halves: Halves,
    pub weight: u32,
}

/// Where a count is found: in the join of these two sets. The sets of one `panel` are joined together.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub panel: u8,
    pub sets: [u32; 2],
}

/// A piece.
pub(super) trait Cells {
    /// Equal for pieces that have the same columns and the same records.
    fn box_number(&self) -> (usize, usize);

    /// The queens of each colour.
    fn queens(&self) -> [u32; 2];

    fn tasks(&self) -> usize;

    /// The most sets of rows in a task, and the number of sets of columns.
    fn sides(&self) -> [usize; 2];

    /// The rows of a task, in *bands* whose joins serve no other band.
    fn rows(&self, task: usize) -> Vec<Vec<Link>>;

    /// The columns, in order of weight.
    fn columns(&self) -> Vec<Link>;

    fn row_key(&self, halves: Halves) -> Key {
        Key { panel: 0, sets: halves.moved() }
    }

    /// `colour` is 0 or 1.
    fn column_key(&self, _colour: usize, halves: Halves) -> Key {
        Key { panel: 0, sets: halves.moved() }
    }
}

/// Every set of lanes with every set of records, along one side of a table.
pub(super) struct Panel {
    pub lanes: Vec<u32>,
    pub records: Vec<u32>,
    /// The place of the first pair. The lanes of one set of records follow each other.
    pub start: usize,
}

/// The rows or the columns of one colour's table.
pub(super) struct Axis {
    pub panels: Vec<Panel>,
    pub len: usize,
    /// The place of each link.
    pub places: Vec<u32>,
}

impl Axis {
    /// The smallest axis that has a place for each key.
    pub fn new(keys: impl Iterator<Item = Key>) -> Self {
        let keys = Vec::from_iter(keys);
        let mut indices: [[FxHashMap<u32, usize>; 2]; 4] = Default::default();
        for key in &keys {
            for (index, set) in indices[usize::from(key.panel)].iter_mut().zip(key.sets) {
                index.insert(set, 0);
            }
        }
        let (mut panels, mut len) = (Vec::new(), 0);
        for pair in &mut indices {
            let [lanes, records] = pair.each_mut().map(|index| {
                let mut sets = Vec::from_iter(index.keys().copied());
                sets.sort_by_cached_key(|&set| (likeness(set), set));
                index.extend(sets.iter().copied().zip(0..));
                sets
            });
            let start = len;
            len += lanes.len() * records.len();
            panels.push(Panel { lanes, records, start });
        }
        let place = |key: &Key| {
            let ([lanes, records], panel) =
                (&indices[usize::from(key.panel)], &panels[usize::from(key.panel)]);
            (panel.start + records[&key.sets[1]] * panel.lanes.len() + lanes[&key.sets[0]]) as u32
        };
        let places = keys.iter().map(place).collect();
        panels.retain(|panel| !panel.lanes.is_empty());
        Self { panels, len, places }
    }
}

/// Sets that are near in this have about as many placements at a leaf, and so fill their layers evenly.
fn likeness(set: u32) -> u32 {
    members(set).flat_map(|i| members(set & ((1 << i) - 1)).map(move |j| i - j)).sum()
}
