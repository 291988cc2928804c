//! What every kernel does: it fills tables of counts.
//!
//! Take n = 4, and a task of the one set of rows {1, 2} with the sets of columns {0, 1} and {0, 3}. The
//! kernel shows one table, for row 0 and strip 0. Its counts of colour 0 are the ways to put black queens
//! on rows {1, 2} and each set of columns, `[0, 1]`. Those of colour 1 are the ways to put white queens on
//! the other rows and columns, `[1, 1]`. A kernel never weighs or multiplies them.

use crate::Result;
use crate::engine::{Context, Probe, Random};
use crate::queens::colour::cells::{Shape, Task};

/// A count with this value may really be larger: additions stop at it, so that none wraps.
pub const FULL: u16 = u16::MAX;

/// The most counts in a line of a table, with its padding.
pub const MAX_LINE: usize = 1 << 10;

/// Both colours' counts in the cells of one unit, in the order of its columns and cut into lines.
///
/// ```text
///              <------------- stride -------------->
///              <------- padded ------->
///              <--- width --->
///     counts:  | c0  c1  c2  | 0   0  | anything   |
///              | c3  c4  0   | 0   0  | anything   |     the last line may be short of counts, or end early
/// ```
#[derive(Clone, Copy)]
pub struct Table<'a> {
    /// The number of its set of rows in the task.
    pub row: usize,
    pub strip: usize,
    pub counts: [&'a [u16]; 2],
    pub strides: [usize; 2],
    pub width: usize,
    pub padded: usize,
}

impl<'a> Table<'a> {
    /// The tables of a set of rows that has these counts in all its columns.
    pub fn of_row(shape: Shape, row: usize, counts: [&'a [u16]; 2]) -> impl Iterator<Item = Self> {
        (0..shape.strips()).map(move |strip| {
            let counts = counts.map(|counts| &counts[shape.strip_columns(strip)]);
            Self { row, strip, counts, strides: [MAX_LINE; 2], width: MAX_LINE, padded: MAX_LINE }
        })
    }

    /// Where a colour has the count of the unit's cell of this number.
    pub fn place(&self, colour: usize, cell: usize) -> usize {
        cell / self.width * self.strides[colour] + cell % self.width
    }

    pub fn cell(&self, cell: usize) -> [u16; 2] {
        [0, 1].map(|colour| self.counts[colour][self.place(colour, cell)])
    }
}

/// Takes each table of a task, which lasts only for the call.
pub type Show<'a> = &'a mut (dyn FnMut(&Task, Table, &Context) -> Result<()> + Send);

/// One thread's means to count. After an error it must not be used again.
pub trait Kernel: Send {
    /// Shows a table for each unit of a task, except for the rows that weigh nothing.
    fn count(&mut self, task: &Task, show: Show, context: &Context) -> Result<()>;

    /// An unbiased guess at the time of a piece, from a random `task` of it. It may do a part of that work.
    fn time(
        &mut self,
        task: &Task,
        random: &mut Random,
        show: Show,
        context: &Context,
    ) -> Result<Timing>;
}

/// The processor time of a piece, with its share of preparing its box.
pub struct Timing {
    /// Seconds, by name.
    pub phases: Vec<(&'static str, f64)>,
    /// About the most memory that it takes.
    pub bytes: u64,
    /// Whether the tables that were shown are all that [`Kernel::count`] shows. Otherwise they mean nothing.
    pub has_counted: bool,
}

impl Timing {
    pub fn seconds(&self) -> f64 {
        self.phases.iter().map(|(_, seconds)| seconds).sum()
    }
}

/// The processor time that `work` takes.
pub fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    Ok(Probe::measure(|| work().map(|()| 0.0))?.seconds)
}

/// Numbers of outer and of inner placements whose products lie around the limits of a kernel's counters.
#[cfg(test)]
#[rustfmt::skip]
pub const LIMITS: [[usize; 2]; 18] = [
    [127, 1], [1, 127], [128, 1], [1, 128], [1, 144], [254, 1], [255, 1], [256, 1], [31, 8], [32, 8],
    [1000, 13], [32767, 2], [257, 255], [256, 256], [70, 1100], [600, 600], [70000, 1], [1, 70000],
];
