//! The small kernel's words and counters at their limits.

use std::collections::HashMap;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::dense::{self, Dense};
use super::quarter::{Quarter, diagonal_count};
use super::slicing::{Format, Slicer};
use super::sparse::{Hits, Sparse, Window};
use super::walk::{MAX_PAIRS, Outer, Records, Walker};
use super::*;
use crate::Isa;
use crate::queens::colour::board::Board;
use crate::queens::colour::board::listing::Form;
use crate::queens::colour::board::sets::{fits_one_colour, side};
use crate::simd::WithSimd;

#[test]
fn every_board_fits_the_words_that_hold_it() {
    for board in (0..=MAX_N).map(|n| Board::new(n).unwrap()) {
        let n = board.n;
        // On an even board both quarters of a colour have the same number of queens.
        let queens = (0..=n).step_by(2 - n as usize % 2);
        let most = queens.filter(|&queens| fits_one_colour(n, queens)).max().unwrap();
        assert!(most.div_ceil(2) as usize <= 2 * MAX_PAIRS);
        for (colour, is_turned) in [(0, false), (1, false), (0, true), (1, true)] {
            let mut names = HashMap::new();
            for parity in 0..2 {
                let black = if colour == 0 { (1 << side(n, parity)) - 1 } else { 0 };
                let quarter = Quarter::new(&board, colour, parity, black, is_turned);
                let columns = |row| (0..quarter.width()).map(move |j| (row, j));
                for (&row, j) in quarter.rows.iter().flat_map(columns) {
                    let column = 2 * j + (parity ^ colour);
                    let real = [(is_turned, row + column), (!is_turned, row + n - column)];
                    let real = if is_turned { [real[1], real[0]] } else { real };
                    for (number, real) in quarter.diagonals(row, j).into_iter().zip(real) {
                        assert!((number as usize) < diagonal_count(n));
                        assert_eq!(*names.entry(number).or_insert(real), real);
                    }
                }
            }
        }
    }
}

/// Joins copies of a placement with copies of one that fits it, and returns the count.
struct Copies {
    outer: usize,
    inner: usize,
    is_sparse: bool,
}

impl WithSimd for Copies {
    type Output = u16;

    fn call<S: Simd>(self, simd: S) -> u16 {
        let context = Context::default();
        let board = Board::new(8).unwrap();
        let quarter = Quarter::new(&board, 0, 0, 1, false);
        let form = Records::new(&quarter, dense::GROUP);
        let mut outer = Outer::default();
        outer.set_quarter(&quarter, form);
        outer.records.words = vec![form.queen(0, 0, quarter.bits(0, 0)); self.outer];
        outer.records.close();

        let per_owner = if self.is_sparse { 1 } else { 8 };
        let format = Format { n: 8, per_owner, keys: form.keys() };
        let mut slicer = Slicer::default();
        slicer.add(&vec![Quarter::new(&board, 0, 1, 1, false).bits(1, 2); self.inner], 0, format);
        let sliced = slicer.slice(simd, format, &context).unwrap();

        let mut counts = [S::Vector::zeroed(); 2];
        if self.is_sparse {
            let mut window = Window::default();
            window.open(1);
            let mut sweep = Sparse { hits: &mut Hits::new(), window: &mut window, stride: 1 };
            Walker::new().walk(simd, &outer, &sliced, &mut sweep, &context).unwrap();
            window.close(cast_slice_mut(&mut counts));
        } else {
            let counters = &mut [S::Vector::zeroed(); 256];
            let mut sweep = Dense { counters, counts: &mut counts, stride: 2, sets: 1 };
            Walker::new().walk(simd, &outer, &sliced, &mut sweep, &context).unwrap();
        }
        cast_slice(&counts)[0]
    }
}

#[test]
fn a_full_counter_is_redone_and_a_full_count_stays_full() {
    for (isa, is_sparse) in Isa::available().flat_map(|isa| [(isa, false), (isa, true)]) {
        for [outer, inner] in super::super::table::LIMITS {
            let count = isa.run(Copies { outer, inner, is_sparse }).unwrap();
            assert_eq!(usize::from(count), (outer * inner).min(65535), "{isa} {outer} {inner}");
        }
    }
}
