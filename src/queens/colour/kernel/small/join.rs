//! Counts one colour in a box. Its quarter on the odd rows is the inner one.
//!
//! The choices here are tuning: they may depend on the CPU, and never change a count.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::dense::{self, Counters, Dense};
use super::quarter::Quarter;
use super::slicing::{Format, Sliced, Slicer};
use super::sparse::{self, Hits, Sparse, Window};
use super::walk::{Outer, Records, Walker};
use crate::Result;
use crate::engine::Context;
use crate::queens::colour::board::listing::{Diagonals, Lister, Subsets};
use crate::queens::colour::board::sets::complement;
use crate::queens::colour::cells::{Grid, Task};
use crate::simd::{Segment, Simd, transpose, vectorised};

const STRIP: usize = Grid::STRIP;

/// What both colours use in turn.
pub struct Buffers<S: Simd> {
    pub simd: S,
    lister: Lister,
    slicer: Slicer,
    walker: Walker<S>,
    counters: Box<Counters<S>>,
    hits: Box<Hits>,
    window: Window,
}

impl<S: Simd> Buffers<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            lister: Lister::default(),
            slicer: Slicer::default(),
            walker: Walker::new(),
            counters: Box::new([S::Vector::zeroed(); 256]),
            hits: Box::new(Hits::new()),
            window: Window::default(),
        }
    }
}

/// A number of halves of columns, padded to whole vectors and strips.
pub fn padded<S: Simd>(halves: usize) -> usize {
    halves.next_multiple_of(S::BYTES.max(STRIP))
}

/// One colour's inner placements, and its counts. Those are shorts, and their padding is zero:
///
/// ```text
///     dense: one set of rows at a time         sparse: the whole task at once
///
///                outer columns                              row 0           row 1
///              +-------------+---+                      inner columns   inner columns
///        inner |             |pad|                     +-----------+---+-----------+---+
///      columns |             |   |               outer |           |pad|           |pad|
///              +-------------+---+             columns |           |   |           |   |
///              |      pad        |                     +-----------+---+-----------+---+
///              +-----------------+                     |              pad              |
///              <---- stride ----->                     +-------------------------------+
/// ```
///
/// Black's outer columns are the even ones, and white's the odd ones.
pub struct Join<S: Simd> {
    colour: u32,
    is_sparse: bool,
    /// The halves of even columns, and of odd ones, with their padding.
    sides: [usize; 2],
    /// One for each half of odd rows, or one for all of them if sparse.
    sliced: Vec<Sliced<S>>,
    outer_columns: Subsets,
    /// How many halves those are.
    outer_sets: usize,
    outer: Outer,
    counts: Vec<S::Vector>,
    stride: usize,
    /// A strip of `counts`, transposed.
    turned: Vec<S::Vector>,
}

impl<S: Simd> Join<S> {
    const SHORTS: usize = S::BYTES / 2;

    pub fn new(colour: u32) -> Self {
        Self {
            colour,
            is_sparse: false,
            sides: [0; 2],
            sliced: Vec::new(),
            outer_columns: Subsets::default(),
            outer_sets: 0,
            outer: Outer::default(),
            counts: Vec::new(),
            stride: 0,
            turned: Vec::new(),
        }
    }

    fn outer_quarter<'a>(&self, task: &Task<'a>, context: &Context) -> (Quarter<'a>, Records) {
        let rows = task.rows[0].halves.outer;
        let quarter = Quarter::new(task.board, self.colour, 0, rows, context.is_second_route());
        let group = if self.is_sparse { sparse::group::<S>() } else { dense::GROUP };
        let form = Records::new(&quarter, group);
        (quarter, form)
    }

    /// The halves of columns of one parity that this colour takes.
    fn columns(&self, n: u32, grid: &Grid, parity: u32) -> Vec<u32> {
        let black = if parity == 0 { &grid.even_columns } else { &grid.odd_columns };
        let own = |&half| if self.colour == 0 { half } else { complement(half, n, parity) };
        black.iter().map(own).collect()
    }

    /// Lists and slices the inner placements of a box.
    pub fn prepare(
        &mut self,
        task: &Task,
        grid: &Grid,
        buffers: &mut Buffers<S>,
        context: &Context,
    ) -> Result<()> {
        let n = task.board.n;
        self.is_sparse = sparse::wins(n, task.shape.queens[self.colour as usize]);
        self.sides =
            [&grid.even_columns, &grid.odd_columns].map(|halves| padded::<S>(halves.len()));
        let [outer, inner] = [self.colour, 1 - self.colour].map(|odd| self.columns(n, grid, odd));
        self.outer_columns = Subsets::new(n, &outer);
        self.outer_sets = outer.len();
        let inner_columns = Subsets::new(n, &inner);
        let inner_side = padded::<S>(inner.len());
        let together = if self.is_sparse { grid.odd_rows.len() } else { 1 };
        self.stride = if self.is_sparse { together * inner_side } else { padded::<S>(outer.len()) };
        let keys = self.outer_quarter(task, context).1.keys();
        let format = Format { n, per_owner: if self.is_sparse { 1 } else { 8 }, keys };

        // What the last box held goes first, so that the two are never held together.
        self.sliced.clear();
        self.outer = Outer::default();
        let Buffers { simd, lister, slicer, walker, .. } = buffers;
        for halves in grid.odd_rows.chunks(together) {
            slicer.clear();
            for (index, &rows) in halves.iter().enumerate() {
                let quarter =
                    Quarter::new(task.board, self.colour, 1, rows, context.is_second_route());
                let listed =
                    lister.list(*simd, &quarter.to_list(), &inner_columns, &Diagonals, context)?;
                for set in 0..inner.len() {
                    let owner = u16::try_from(index * inner_side + set).expect("boxes are small");
                    slicer.add(listed.group(set), owner, format);
                }
            }
            self.sliced.push(slicer.slice(*simd, format, context)?);
        }
        if slicer.is_large() {
            // The outer placements will need this memory.
            (*slicer, *lister) = Default::default();
            walker.release();
        }
        let [width, height] = self.sides;
        self.counts.clear();
        self.counts.resize(together * width * height / Self::SHORTS, S::Vector::zeroed());
        self.turned.resize(STRIP * width / Self::SHORTS, S::Vector::zeroed());
        Ok(())
    }

    /// Lists the outer placements of a task. A sparse colour counts the whole task now.
    pub fn begin(
        &mut self,
        task: &Task,
        buffers: &mut Buffers<S>,
        context: &Context,
    ) -> Result<()> {
        let Buffers { simd, lister, walker, hits, window, .. } = buffers;
        let (quarter, form) = self.outer_quarter(task, context);
        let listed = lister.list(*simd, &quarter.to_list(), &self.outer_columns, &form, context)?;
        self.outer.set_quarter(&quarter, form);
        self.outer.records.clear();
        for first in (0..self.outer_sets).step_by(form.group) {
            let sets = first..self.outer_sets.min(first + form.group);
            let records = listed.span(sets.clone());
            if self.is_sparse {
                // One group at a time, so that its records and its counts stay in the caches.
                self.outer.records.clear();
                self.outer.records.words.extend_from_slice(records);
                self.outer.records.close();
                window.open(sets.len() * self.stride);
                let mut sweep = Sparse { hits, window, stride: self.stride };
                walker.walk(*simd, &self.outer, &self.sliced[0], &mut sweep, context)?;
                let counts = &mut cast_slice_mut(&mut self.counts)[first * self.stride..];
                vectorised!(simd, window.close(counts));
            } else {
                dense::interleave(records, &mut self.outer.records.words);
                self.outer.records.close();
            }
        }
        Ok(())
    }

    /// Makes sure that the task's `row`th set of rows is counted.
    pub fn count(&mut self, row: usize, buffers: &mut Buffers<S>, context: &Context) -> Result<()> {
        if self.is_sparse {
            return Ok(());
        }
        self.counts.fill(S::Vector::zeroed());
        let mut sweep = Dense {
            counters: &mut buffers.counters,
            counts: &mut self.counts,
            stride: self.stride / Self::SHORTS,
            sets: self.outer_sets,
        };
        buffers.walker.walk(buffers.simd, &self.outer, &self.sliced[row], &mut sweep, context)
    }

    /// A strip of those counts, with a line for each half of odd columns, and the distance between lines.
    pub fn strip(&mut self, simd: S, row: usize, strip: usize) -> (&[u16], usize) {
        let [width, height] = self.sides;
        let row = if self.is_sparse { row } else { 0 };
        if self.is_sparse == (self.colour == 1) {
            let start = strip * STRIP * self.stride + row * width;
            return (&cast_slice(&self.counts)[start..], self.stride);
        }
        let strip = row * height / STRIP + strip;
        vectorised!(simd, turn_strip(simd, &self.counts, self.stride, strip, &mut self.turned));
        (cast_slice(&self.turned), width)
    }
}

/// Copies one strip of the columns of `matrix`, whose lines have `stride` shorts, into the lines of
/// `turned`. A line of `turned` is as long as `matrix` is high.
#[inline(always)]
fn turn_strip<S: Simd>(
    simd: S,
    matrix: &[S::Vector],
    stride: usize,
    strip: usize,
    turned: &mut [S::Vector],
) {
    let segments: &[Segment] = cast_slice(matrix);
    let stride = stride / 8;
    let vectors = turned.len() / STRIP;
    for (vector, lines) in segments.chunks_exact(stride * S::BYTES / 2).enumerate() {
        for eighth in 0..STRIP / 8 {
            let lines = &lines[strip * STRIP / 8 + eighth..];
            let mut rows = [S::Vector::zeroed(); 8];
            for (row, to) in rows.iter_mut().enumerate() {
                *to = simd.gather(|i| lines[(8 * i + row).wrapping_mul(stride)]);
            }
            let columns = transpose(simd, rows);
            for (column, counts) in columns.into_iter().enumerate() {
                turned[(8 * eighth + column) * vectors + vector] = counts;
            }
        }
    }
}
