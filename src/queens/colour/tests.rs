//! The kernel against its plain twin, and its counters at their limits.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::dense::{self, Dense};
use super::listing::Form;
use super::quarter::{Colour, Quarter, line_count};
use super::slicing::{Shape, Sliced, Slicer};
use super::sparse::{Hits, Sparse, Window};
use super::walk::{MAX_PAIRS, Records, Walked, Walker};
use super::*;
use crate::engine::Runner;
use crate::simd::{Simd, WithSimd};

/// OEIS A000170.
const TOTALS: [u128; 16] =
    [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184];

#[test]
fn every_symmetry_and_back_end_gives_the_published_totals() {
    for (n, total) in (0..).zip(TOTALS) {
        for (symmetry, isa) in
            Symmetry::ALL.iter().flat_map(|&s| Isa::available().map(move |i| (s, i)))
        {
            let problem = ColourSplit::new(n, symmetry, isa).unwrap();
            assert_eq!(Runner::new().run(&problem).unwrap().answer, total, "{n} {symmetry} {isa}");
        }
    }
}

#[test]
fn the_plain_units_add_up_to_the_published_totals() {
    for (n, symmetry) in (0..=12).flat_map(|n| Symmetry::ALL.map(|symmetry| (n, symmetry))) {
        let layout = Layout::new(n, symmetry);
        let units = |number| {
            let piece = layout.piece(number);
            (0..piece.units())
                .map(move |unit| plain::unit(&piece, unit, &Context::default()).unwrap())
        };
        assert_eq!((0..layout.pieces()).flat_map(units).sum::<u128>(), TOTALS[n as usize]);
    }
}

/// Compares every back end with the plain join on a corner of a piece, so that large n stay quick.
fn compare_corner(n: u32, symmetry: Symmetry, seed: u64, column_sets: usize) {
    let (layout, context) = (Layout::new(n, symmetry), Context::default());
    // The last pieces are of the balanced classes, where the plain join is cheapest.
    let mut piece = layout
        .piece(layout.pieces() - 1 - seed % layout.pieces().div_ceil(if n > 22 { 50 } else { 1 }));
    piece.odd_rows = &piece.odd_rows[piece.odd_rows.len().saturating_sub(2)..];
    piece.even_columns =
        &piece.even_columns[piece.even_columns.len().saturating_sub(column_sets)..];
    piece.odd_columns = &piece.odd_columns[piece.odd_columns.len().saturating_sub(column_sets)..];
    let units = 0..piece.batch_units();
    let expected: Vec<_> = units.map(|unit| plain::unit(&piece, unit, &context).unwrap()).collect();
    for isa in Isa::available() {
        let mut sums = Vec::new();
        kernel::new(isa).batch(&piece, 0, &mut sums, &context).unwrap();
        assert_eq!(sums, expected, "n = {n}, {symmetry}, {isa}, seed {seed}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(2), ..Default::default() })]

    #[test]
    fn blocked_boards_equal_plain_backtracking(n in 1_u32..=11, seed: u64) {
        let (mut random, context) = (Random::new(seed), Context::default());
        // Each bit of `images` closes the blocked squares under one more reflection.
        for images in 0..8 {
            let mut blocked = Vec::from_iter((0..2).map(|_| [0, 1].map(|_| random.below(n.into()) as u32)));
            for reflection in [0, 1, 2, 0, 1].into_iter().filter(|bit| images >> bit & 1 == 1) {
                let image = |[r, c]: [u32; 2]| [[n - 1 - r, c], [r, n - 1 - c], [c, r]][reflection];
                blocked.extend(blocked.clone().into_iter().map(image));
            }
            let rows = Vec::from_iter(0..n);
            let open = |row| (0..n).map(move |column| (row, column)).filter(|&(r, c)| !blocked.contains(&[r, c]));
            let allowed = Vec::from_iter((0..n).map(|row| open(row).map(|(_, c)| 1 << c).sum()));
            let squares = Vec::from_iter((0..n).flat_map(open));
            let expected = crate::queens::plain::count_on(&rows, &squares, &context).unwrap();
            let problem = ColourSplit::with_allowed(&allowed, Symmetry::Full, Isa::best()).unwrap();
            prop_assert_eq!(Runner::new().threads(1).run(&problem).unwrap().answer, expected);
            let plainly = |piece| (0..problem.units(piece)).map(move |unit| (piece, unit));
            let units = (0..problem.plan().pieces).flat_map(plainly);
            let sums = units.map(|(piece, unit)| problem.recompute(piece, unit, &context).unwrap().unwrap());
            prop_assert_eq!(sums.sum::<u128>(), expected);
        }
    }

    #[test]
    fn sampled_units_equal_the_plain_join(n in 16_u32..=22, symmetry in 0_usize..3, seed: u64) {
        compare_corner(n, Symmetry::ALL[symmetry], seed, if n < 20 { 70 } else { 12 });
    }
}

#[test]
fn units_of_the_largest_boards_equal_the_plain_join() {
    for n in 23..=MAX_N {
        compare_corner(n, Symmetry::Full, 0x9e37_79b9 * u64::from(n), if n < 29 { 6 } else { 2 });
    }
}

#[test]
fn every_accepted_board_fits_the_words_that_hold_it() {
    for n in 0..=MAX_N {
        let most = (0..=n).filter(|&queens| sets::fits_one_colour(n, queens)).max().unwrap();
        assert!(most.div_ceil(2) <= 13 && 13 <= 2 * MAX_PAIRS);
        for colour in [Colour::Black, Colour::White] {
            let mut names = std::collections::HashMap::new();
            for parity in 0..2 {
                let all =
                    if colour == Colour::Black { (1 << sets::side(n, parity)) - 1 } else { 0 };
                let quarter = Quarter::new(n, colour, parity, all);
                for (&row, j) in
                    quarter.rows.iter().flat_map(|r| (0..quarter.width()).map(move |j| (r, j)))
                {
                    let column = 2 * j + quarter.column_parity;
                    let real = [(true, row + column), (false, row + n - column)];
                    for (line, real) in quarter.diagonals(row, j).into_iter().zip(real) {
                        assert!((line as usize) < line_count(n) && line < 64);
                        assert_eq!(*names.entry(line).or_insert(real), real);
                    }
                }
            }
        }
    }
    assert!(ColourSplit::new(MAX_N + 1, Symmetry::Full, Isa::Portable).is_err());
}

/// Joins `.0` copies of a placement with `.1` copies of one that fits it, and returns the cell.
struct Copies(usize, usize, bool);

impl WithSimd for Copies {
    type Output = u16;

    fn call<S: Simd>(self, simd: S) -> u16 {
        let Self(walked_copies, sliced_copies, is_sparse) = self;
        let context = Context::default();
        let quarter = Quarter::new(8, Colour::Black, 0, 1);
        let form = Records::new(&quarter, dense::GROUP);
        let mut walked = Walked::default();
        walked.set_quarter(&quarter, form);
        walked.records.words = vec![form.queen(0, 0, quarter.lines(0, 0)); walked_copies];
        walked.records.close();

        let lane = if is_sparse { 1 } else { 8 };
        let shape = Shape { n: 8, lane, keys: form.keys() };
        let (mut slicer, mut sliced) = (Slicer::default(), Sliced::new());
        let lines = Quarter::new(8, Colour::Black, 1, 1).lines(1, 2);
        slicer.add(&vec![lines; sliced_copies], 0, shape);
        slicer.slice(simd, shape, &mut sliced, &context).unwrap();

        let (mut walker, mut cells) = (Walker::new(Default::default()), [S::Vector::zeroed(); 2]);
        if is_sparse {
            let mut window = Window::default();
            window.open(1);
            let mut sweep = Sparse { hits: &mut Hits::new(), window: &mut window, step: 1 };
            walker.walk(simd, &walked, &sliced, &mut sweep, &context).unwrap();
            window.close(cast_slice_mut(&mut cells));
        } else {
            let tallies = &mut [S::Vector::zeroed(); 256];
            let mut sweep = Dense { tallies, cells: &mut cells, stride: 2, sets: 1 };
            walker.walk(simd, &walked, &sliced, &mut sweep, &context).unwrap();
        }
        cast_slice(&cells)[0]
    }
}

#[test]
fn a_full_tally_is_redone_and_a_full_cell_stays_full() {
    for (isa, is_sparse) in Isa::available().flat_map(|isa| [(isa, false), (isa, true)]) {
        let around_a_byte = [(254, 1), (255, 1), (256, 1), (31, 8), (32, 8), (1000, 13)];
        let around_a_short =
            [(32767, 2), (257, 255), (256, 256), (70, 1100), (600, 600), (70000, 1)];
        for (walked, sliced) in around_a_byte.into_iter().chain(around_a_short) {
            let cell = isa.with(Copies(walked, sliced, is_sparse)).unwrap();
            assert_eq!(usize::from(cell), (walked * sliced).min(65535), "{isa} {walked} {sliced}");
        }
    }
}

#[test]
fn a_row_of_the_largest_cells_does_not_wrap() {
    for cell in [1023, 1024, 8191, 8192, 32768, product::FULL - 1] {
        let (cells, wide) = ([cell; 1024], u64::from(cell));
        assert_eq!(product::row_sum(&cells, &cells, &[4; 1024]), Some(wide * wide * 4096));
        assert_eq!(product::row_sum(&[1; 1024], &cells, &[4; 1024]), Some(wide * 4096));
    }
}

#[test]
fn full_cells_are_recounted() {
    let (layout, context) = (Layout::new(15, Symmetry::Full), Context::default());
    let mut total = 0;
    for piece in (layout.pieces() - 40..layout.pieces()).map(|number| layout.piece(number)) {
        let (even, odd, columns) = piece.unit(0);
        let weights = [0, 1].map(|_| vec![1; piece.even_columns.len()]);
        let full = vec![product::FULL; columns.len() * piece.even_columns.len()];
        let unit = kernel::Unit {
            piece: &piece,
            rows: [even, odd],
            columns,
            cells: [(&full, piece.even_columns.len()); 2],
        };
        struct Sum<'a>(kernel::Unit<'a>, [Vec<u8>; 2]);
        impl WithSimd for Sum<'_> {
            type Output = u128;
            fn call<S: Simd>(self, simd: S) -> u128 {
                self.0.sum(simd, &self.1, &Context::default()).unwrap()
            }
        }
        let sum = Isa::best().with(Sum(unit, weights)).unwrap();
        let expected = plain::unit(&piece, 0, &context).unwrap();
        assert_eq!(sum * u128::from(piece.row_weight(even, odd)), expected);
        total += sum;
    }
    assert!(total > 0);
}
