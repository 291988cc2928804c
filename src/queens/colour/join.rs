//! Counts one colour's cells for a box: its quarter on the odd rows is sliced, once, and its quarter
//! on the even rows is walked, for each batch.
//!
//! The choices here are tuning: they may depend on the CPU, and never change a sum.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::dense::{self, Dense, Tallies};
use super::listing::{Groups, Lines, Lister, Route};
use super::phase::{Phase, Tracker};
use super::plan::{Piece, STRIP};
use super::product::turn_strip;
use super::quarter::{Colour, Quarter};
use super::sets::Set;
use super::slicing::{Shape, Sliced, Slicer};
use super::sparse::{self, Hits, Sparse, Window};
use super::walk::{Records, Walked, Walker};
use crate::Result;
use crate::engine::Context;
use crate::simd::Simd;

/// Buffers that both colours use in turn.
pub(super) struct Workshop<S: Simd> {
    simd: S,
    pub tracker: Tracker,
    lister: Lister,
    listed: Groups,
    slicer: Slicer,
    walker: Walker<S>,
    tallies: Box<Tallies<S>>,
    hits: Box<Hits>,
    window: Window,
}

impl<S: Simd> Workshop<S> {
    pub fn new(simd: S) -> Self {
        let tracker = Tracker::default();
        Self {
            simd,
            lister: Lister::default(),
            listed: Groups::default(),
            slicer: Slicer::default(),
            walker: Walker::new(tracker.clone()),
            tracker,
            tallies: Box::new([S::Vector::zeroed(); 256]),
            hits: Box::new(Hits::new()),
            window: Window::default(),
        }
    }
}

/// The size of a box's matrix of cells: sets of even and of odd columns, each padded to whole vectors.
pub(super) fn matrix_sides<S: Simd>(piece: &Piece) -> [usize; 2] {
    [piece.even_columns, piece.odd_columns]
        .map(|sets| sets.len().next_multiple_of(S::BYTES.max(STRIP)))
}

pub(super) struct Join<S: Simd> {
    colour: Colour,
    is_sparse: bool,
    sides: [usize; 2],
    /// One for each set of odd rows, or one for all of them if sparse.
    sliced: Vec<Sliced<S>>,
    route: Option<Route>,
    walked: Walked,
    /// Shorts. If dense, a row for each sliced column set and a column for each walked one. If sparse,
    /// a row for each walked column set, and in it the sliced ones of each set of odd rows in turn.
    cells: Vec<S::Vector>,
    /// The shorts in a row of `cells`.
    stride: usize,
    turned: Vec<S::Vector>,
}

impl<S: Simd> Join<S> {
    const SHORTS: usize = S::BYTES / 2;

    pub fn new(colour: Colour) -> Self {
        Self {
            colour,
            is_sparse: false,
            sides: [0; 2],
            sliced: Vec::new(),
            route: None,
            walked: Walked::default(),
            cells: Vec::new(),
            stride: 0,
            turned: Vec::new(),
        }
    }

    fn records(&self, quarter: &Quarter) -> Records {
        Records::new(quarter, if self.is_sparse { sparse::group::<S>() } else { dense::GROUP })
    }

    /// Lists and slices the quarters on the box's odd rows.
    pub fn prepare(
        &mut self,
        piece: &Piece,
        shop: &mut Workshop<S>,
        context: &Context,
    ) -> Result<()> {
        self.is_sparse = sparse::wins::<S>(piece.n, piece.queens(self.colour));
        self.sides = matrix_sides::<S>(piece);
        let walked = piece.even_quarter(self.colour, piece.even_rows[0]);
        self.route = Some(route(piece, &walked));
        let shape = Shape {
            n: piece.n,
            lane: if self.is_sparse { 1 } else { 8 },
            keys: self.records(&walked).keys(),
        };
        let [width, height] = self.sides;
        let [walked_side, sliced_side] =
            if self.colour == Colour::Black { [width, height] } else { [height, width] };
        let together = if self.is_sparse { piece.odd_rows.len() } else { 1 };
        self.stride = if self.is_sparse { together * sliced_side } else { walked_side };
        let route = route(piece, &piece.odd_quarter(self.colour, piece.odd_rows[0]));
        // What the last box held goes first, so that the two are never held together.
        (self.sliced, self.walked) = Default::default();
        self.sliced.resize_with(piece.odd_rows.len() / together, Sliced::new);
        for (sliced, row_sets) in self.sliced.iter_mut().zip(piece.odd_rows.chunks(together)) {
            shop.tracker.enter(Phase::Listing);
            shop.slicer.clear();
            for (index, &rows) in row_sets.iter().enumerate() {
                let quarter =
                    piece.odd_quarter(self.colour, rows).turned(context.is_second_route());
                shop.lister.list(
                    shop.simd,
                    (&quarter.squares(), &route),
                    &Lines,
                    &mut shop.listed,
                    context,
                )?;
                for set in 0..route.sets {
                    let owner = u16::try_from(index * sliced_side + set).expect("boxes are small");
                    shop.slicer.add(shop.listed.group(set), owner, shape);
                }
            }
            shop.tracker.enter(Phase::Slicing);
            shop.slicer.slice(shop.simd, shape, sliced, context)?;
        }
        if shop.slicer.is_large() {
            // The walked lists will need this memory.
            (shop.slicer, shop.lister, shop.listed) = Default::default();
            shop.walker.release();
        }
        // Rows of padding are never counted into, and must be zero.
        self.cells.clear();
        self.cells.resize(together * width * height / Self::SHORTS, S::Vector::zeroed());
        self.turned.resize(STRIP * width / Self::SHORTS, S::Vector::zeroed());
        Ok(())
    }

    /// Lists the quarter on a batch's even rows. A sparse colour counts the whole batch now.
    pub fn begin_batch(
        &mut self,
        piece: &Piece,
        rows: Set,
        shop: &mut Workshop<S>,
        context: &Context,
    ) -> Result<()> {
        let quarter = piece.even_quarter(self.colour, rows).turned(context.is_second_route());
        let form = self.records(&quarter);
        let route = self.route.as_ref().expect("the box was prepared");
        shop.tracker.enter(Phase::Listing);
        shop.lister.list(
            shop.simd,
            (&quarter.squares(), route),
            &form,
            &mut shop.listed,
            context,
        )?;
        self.walked.set_quarter(&quarter, form);
        self.walked.records.clear();
        for first in (0..route.sets).step_by(form.group) {
            let records = shop.listed.span(first..route.sets.min(first + form.group));
            if self.is_sparse {
                // One group at a time, so that its records and its cells stay in the caches.
                self.walked.records.clear();
                self.walked.records.words.extend_from_slice(records);
                self.walked.records.close();
                let step = self.stride;
                let cells = &mut cast_slice_mut(&mut self.cells)[first * step..];
                shop.window.open(form.group.min(route.sets - first) * step);
                let mut sweep = Sparse { hits: &mut shop.hits, window: &mut shop.window, step };
                shop.walker.walk(shop.simd, &self.walked, &self.sliced[0], &mut sweep, context)?;
                shop.tracker.enter(Phase::Accumulating);
                shop.simd.run(
                    #[inline(always)]
                    || shop.window.close(cells),
                );
            } else {
                dense::interleave(records, &mut self.walked.records.words);
                self.walked.records.close();
            }
        }
        Ok(())
    }

    /// Makes sure that the cells of the box's `odd_rows`th set of odd rows are counted.
    pub fn count(
        &mut self,
        odd_rows: usize,
        shop: &mut Workshop<S>,
        context: &Context,
    ) -> Result<()> {
        if self.is_sparse {
            return Ok(());
        }
        shop.tracker.enter(Phase::Accumulating);
        self.cells.fill(S::Vector::zeroed());
        let sets = self.route.as_ref().expect("the box was prepared").sets;
        let mut sweep = Dense {
            tallies: &mut shop.tallies,
            cells: &mut self.cells,
            stride: self.stride / Self::SHORTS,
            sets,
        };
        shop.walker.walk(shop.simd, &self.walked, &self.sliced[odd_rows], &mut sweep, context)
    }

    /// A strip of those cells, with a row for each set of odd columns, and the distance between rows.
    pub fn strip(&mut self, simd: S, odd_rows: usize, strip: usize) -> (&[u16], usize) {
        let [width, height] = self.sides;
        let odd_rows = if self.is_sparse { odd_rows } else { 0 };
        if self.is_sparse == (self.colour == Colour::White) {
            return (
                &cast_slice(&self.cells)[strip * STRIP * self.stride + odd_rows * width..],
                self.stride,
            );
        }
        let strip = odd_rows * height / STRIP + strip;
        simd.run(
            #[inline(always)]
            || turn_strip(simd, &self.cells, self.stride, strip, &mut self.turned),
        );
        (cast_slice(&self.turned), width)
    }
}

/// The route to the box's column sets on a quarter.
fn route(piece: &Piece, quarter: &Quarter) -> Route {
    let sets = if quarter.column_parity == 0 { piece.even_columns } else { piece.odd_columns };
    let sets: Vec<u32> = sets.iter().map(|set| quarter.columns(set.bits)).collect();
    Route::new(piece.n, &sets)
}
