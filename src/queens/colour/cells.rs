//! What a plan says of a piece, which is all that a kernel knows of it.
//!
//! A piece is every one of some sets of rows with every one of some sets of columns. A *task* is a part
//! of its rows, and a *unit* is one set of rows with a *strip* of the columns:
//!
//! ```text
//!                      sets of columns
//!                 strip 0  strip 1  strip 2
//!               +--------+--------+-----+
//!          row  | unit 0 | unit 1 |  2  |  task 0
//!          row  |   3    |   4    |  5  |
//!               +--------+--------+-----+
//!          row  |   6    |   7    |  8  |  task 1: it has fewer rows, so units 9 to 11 are 0
//!               +--------+--------+-----+
//! ```
//!
//! A colour's count in a cell is a *join*: the pairs of placements, one on each of its quarters, that
//! share no diagonal. The rows of the *outer* quarter change from task to task. Those of the *inner* one
//! are the same throughout a *box* of pieces, so a kernel may prepare the inner placements once for all of them.
//!
//! The colours are numbered 0 and 1, and the sets are those that colour 0 takes.

use super::board::Board;
use super::board::sets::complement;

/// The rows, or the columns, that one colour takes in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Halves {
    pub outer: u32,
    pub inner: u32,
    /// Whether the outer half is the odd one.
    pub is_swapped: bool,
}

impl Halves {
    /// The rows of a colour, if colour 0 has these.
    pub fn rows_of(self, colour: usize, n: u32) -> Self {
        if colour == 0 {
            return self;
        }
        let outer = complement(self.outer, n, self.is_swapped.into());
        let inner = complement(self.inner, n, (!self.is_swapped).into());
        Self { outer, inner, ..self }
    }

    /// The same for columns, which the quarters of colour 1 pair with the rows the other way round.
    pub fn columns_of(self, colour: usize, n: u32) -> Self {
        if colour == 0 { self } else { self.rows_of(colour, n).exchanged() }
    }

    /// The same rows or columns, with the roles of the halves exchanged.
    pub fn exchanged(self) -> Self {
        Self { outer: self.inner, inner: self.outer, is_swapped: !self.is_swapped }
    }

    /// The outer and the inner half, moved on by one if need be so that the outer one is even.
    pub fn moved(self) -> [u32; 2] {
        [self.outer << u32::from(self.is_swapped), self.inner]
    }
}

/// A set of rows or of columns, and how many like it it stands for: at most 4. A cell weighs the product
/// of its two weights.
#[derive(Clone, Copy, Debug)]
pub struct WeightedSet {
    pub halves: Halves,
    pub weight: u32,
}

/// The set whose join gives the count of some set, which a plan may know to be the same for many.
#[derive(Clone, Copy)]
pub struct Representative {
    /// Below [`Representative::SECTIONS`]. The representatives of a section are few outer halves with few
    /// inner ones, so joining each of those with each wastes little.
    pub section: usize,
    /// As [`Halves::moved`] gives them.
    pub halves: [u32; 2],
}

impl Representative {
    pub const SECTIONS: usize = 4;
}

/// The sizes of a piece.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The queens of each colour.
    pub queens: [u32; 2],
    pub tasks: usize,
    /// The most sets of rows in a task.
    pub rows: usize,
    pub columns: usize,
    /// The sets of columns in every strip but the last.
    pub strip: usize,
}

impl Shape {
    pub fn strips(&self) -> usize {
        self.columns.div_ceil(self.strip)
    }

    pub fn task_units(&self) -> usize {
        self.rows * self.strips()
    }

    /// The numbers of the sets of columns in a strip.
    pub fn strip_columns(&self, strip: usize) -> std::ops::Range<usize> {
        strip * self.strip..self.columns.min((strip + 1) * self.strip)
    }
}

/// A box in which colour 0 is black, and takes every combination of some halves. A task is one half of
/// even rows with each of `odd_rows`. The columns are each of `odd_columns` with each of `even_columns`,
/// which change faster.
pub struct Grid {
    pub odd_rows: Vec<u32>,
    pub even_columns: Vec<u32>,
    pub odd_columns: Vec<u32>,
}

impl Grid {
    /// The halves of odd columns in a strip.
    pub const STRIP: usize = 32;
}

/// Equal for the pieces of one box, and for no others.
pub type BoxNumber = [usize; 2];

/// A piece.
pub trait Cells: Sync {
    fn box_number(&self) -> BoxNumber;

    fn shape(&self) -> Shape;

    /// Its expected time, in no particular unit.
    fn cost(&self) -> f64;

    /// The rows of a task, in *bands* whose joins serve no other band. Each task has the same inner
    /// halves in a band, or none.
    fn rows(&self, task: usize) -> Vec<Vec<WeightedSet>>;

    fn columns(&self) -> Vec<WeightedSet>;

    /// The weights of the columns.
    fn weights(&self) -> Vec<u8> {
        self.columns().iter().map(|set| set.weight as u8).collect()
    }

    fn grid(&self) -> Option<Grid> {
        None
    }

    /// For the rows of either colour.
    fn row_representative(&self, rows: Halves) -> Representative {
        Representative { section: 0, halves: rows.moved() }
    }

    fn column_representative(&self, _colour: usize, columns: Halves) -> Representative {
        Representative { section: 0, halves: columns.moved() }
    }
}

/// Some rows of a piece, with all its columns.
pub struct Task<'a> {
    pub board: &'a Board,
    pub piece: &'a dyn Cells,
    pub shape: Shape,
    pub number: usize,
    pub rows: Vec<WeightedSet>,
    /// Where each band of `rows` starts, and where the last ends.
    pub bands: Vec<usize>,
}

impl<'a> Task<'a> {
    pub fn new(board: &'a Board, piece: &'a dyn Cells, number: usize) -> Self {
        let mut task =
            Self { board, piece, shape: piece.shape(), number, rows: Vec::new(), bands: vec![0] };
        for band in piece.rows(number) {
            task.rows.extend(band);
            task.bands.push(task.rows.len());
        }
        task
    }

    pub fn all(board: &'a Board, piece: &'a dyn Cells) -> Vec<Self> {
        (0..piece.shape().tasks).map(|number| Self::new(board, piece, number)).collect()
    }

    /// The number in the piece of the unit that has this set of its rows and this strip.
    pub fn unit(&self, row: usize, strip: usize) -> u64 {
        (self.number * self.shape.task_units() + row * self.shape.strips() + strip) as u64
    }
}

/// The pieces of a count.
pub trait Pieces: Send + Sync {
    fn len(&self) -> u64;

    fn piece(&self, number: u64) -> Box<dyn Cells + '_>;
}
