//! The sweep against a plain search, and against published counts.

use super::search::{board, count_plainly};
use crate::engine::{Random, Runner, Selection, Shard};
use crate::graph::sweep::Prefixes;
use crate::knight::sweep::Strip;
use crate::knight::{self, Count, List, Method, Region, Square, Tours};
use crate::testing::sharded;
use crate::{BigUint, Error, Isa, Symmetry};

fn sweep(board: impl Into<Region>, tours: Tours) -> Count {
    Count::new(board, tours).method(Method::Frontier)
}

fn total(count: Count) -> BigUint {
    count.run(&Runner::new().threads(1)).unwrap().answer
}

#[test]
fn small_boards_agree_with_a_plain_search() {
    let runner = Runner::new().threads(1);
    let boards =
        [(1, 1), (1, 2), (1, 5), (2, 3), (6, 2), (3, 3), (3, 4), (4, 4), (5, 4), (3, 7), (8, 3)];
    for (rows, columns) in boards {
        let board = board(rows, columns);
        let plainly = |tours| BigUint::from(count_plainly(board, tours));
        let starts = || board.all().map(Tours::From);
        let each = Vec::from_iter(starts().map(plainly));
        for (symmetry, isa) in
            Symmetry::ALL.into_iter().zip([Isa::best(), Isa::Portable, Isa::best()])
        {
            let sweep = |tours| sweep(board, tours).symmetry(symmetry).isa(isa);
            let count = |tours| total(sweep(tours));
            assert_eq!(sweep(Tours::Open).each_start(&runner).unwrap().answer, each, "{board}");
            assert_eq!(Vec::from_iter(starts().map(count)), each);
            assert_eq!(count(Tours::Open), each.iter().sum());
            assert_eq!(count(Tours::Closed), plainly(Tours::Closed));
        }
    }
}

#[test]
fn every_symmetry_back_end_and_thread_count_gives_the_published_counts() {
    // OEIS A001230, A175855, A175881, A165134 and A306282.
    let published = [
        (6, 6, Tours::Closed, 9862_u64),
        (5, 8, Tours::Closed, 44_202),
        (7, 6, Tours::Closed, 1_067_638),
        (5, 5, Tours::Open, 1728),
        (5, 6, Tours::Open, 37_568),
        (6, 6, Tours::Open, 6_637_920),
        (7, 5, Tours::Open, 1_245_736),
    ];
    for (rows, columns, tours, count) in published {
        let settings = Symmetry::ALL
            .into_iter()
            .cycle()
            .zip(Vec::from_iter(Isa::available()).into_iter().cycle())
            .zip(1..=5);
        for ((symmetry, isa), threads) in settings {
            let sweep = sweep(board(rows, columns), tours).symmetry(symmetry).isa(isa);
            let found =
                sweep.run(&Runner::new().threads(threads).second_route(threads % 2 == 0)).unwrap();
            assert_eq!(found.answer, count.into(), "{rows}x{columns} {symmetry} {isa}");
        }
    }
}

#[test]
fn counts_take_as_many_digits_as_they_need() {
    // OEIS A175855.
    assert_eq!(
        total(sweep(board(5, 40), Tours::Closed)).to_string(),
        "772473271844923268504474277422663237674924998"
    );
}

#[test]
fn each_start_agrees_with_single_starts_across_batches_and_digits() {
    for (rows, columns) in [(5, 5), (6, 6), (3, 41), (30, 4)] {
        let sweep = |tours| sweep(board(rows, columns), tours);
        let each = sweep(Tours::Open).each_start(&Runner::new()).unwrap().answer;
        assert_eq!(each.iter().sum::<BigUint>(), total(sweep(Tours::Open)));
        for square in (0..rows * columns).step_by(11) {
            let single = total(sweep(Tours::From((square / columns, square % columns))));
            assert_eq!(single, each[square as usize], "{rows}x{columns} {square}");
        }
    }
}

#[test]
fn too_little_memory_is_an_error_that_says_how_much_is_needed() {
    for limit in [1 << 10, 1 << 16] {
        let found = sweep(board(6, 8), Tours::Open).run(&Runner::new().memory_limit(limit));
        assert!(matches!(found, Err(Error::Memory { needed, .. }) if needed > limit));
    }
    assert!(matches!(sweep(board(10, 10), Tours::Closed).job(), Err(Error::Invalid(_))));
}

#[test]
fn thin_slices_shards_and_both_routes_give_the_same_pieces() {
    let folder = tempfile::tempdir().unwrap();
    for (count, is_table, limit) in [
        (sweep(board(6, 7), Tours::From((0, 0))), false, 3 << 20),
        (sweep(board(6, 6), Tours::Open), true, 3 << 20),
        (sweep(board(7, 6), Tours::Closed), false, 600 << 10),
    ] {
        let job = if is_table { count.each_start_job() } else { count.job() }.unwrap();
        let (ample, thin) = (Runner::new(), Runner::new().threads(2).memory_limit(limit));
        let files = ["1", "2", "whole"]
            .map(|name| folder.path().join(format!("{name} {}", job.definition())));
        for (index, file) in (1..).zip(&files[..2]) {
            job.run_shard(&thin, Shard::new(index, 2).unwrap(), Some(&job.checkpoint(file)))
                .unwrap();
        }
        let whole = job.run_shard(&ample, Shard::WHOLE, Some(&job.checkpoint(&files[2]))).unwrap();
        assert_eq!(job.merge(&files[..2]).unwrap(), whole.answer);
        assert!(job.compare(&files[..2], &files[2..]).unwrap().is_sound());
        let found = job.verify(&files[..2], &ample, &Selection::default()).unwrap();
        assert!(found.is_sound() && found.sums == 27 && found.units > 0, "{found:?}");
    }
}

#[test]
fn the_boards_of_a_range_share_their_first_rows() {
    for (width, tours) in [(3, Tours::Closed), (5, Tours::Open), (4, Tours::From((0, 1)))] {
        let prefixes = Prefixes::default();
        for length in 2..=13 {
            let count = sweep(board(width, length), tours);
            assert_eq!(total(count.clone().sharing(&prefixes)), total(count), "{width}x{length}");
        }
        assert!(prefixes.bytes() > 0);
    }
}

/// The sum of all pieces of a board that is swept along its rows, even if those are the longer.
fn the_long_way(region: &Region, tours: Tours) -> BigUint {
    let strip = Strip::turned(region, tours, false);
    let sweep = knight::sweep::sweep(
        &region.paths(tours).unwrap(),
        &strip,
        false,
        Symmetry::Full,
        Isa::best(),
    );
    Runner::new().run(&sweep).unwrap().answer.swap_remove(0)
}

#[test]
fn rows_of_nine_count_as_the_same_boards_do_the_short_way() {
    for (rows, tours) in [(4, Tours::Open), (5, Tours::Between((0, 0), (0, 4))), (6, Tours::Closed)]
    {
        let region = board(rows, 9).into();
        assert_eq!(the_long_way(&region, tours), total(sweep(&region, tours)), "{rows}x9");
    }
}

#[test]
fn boards_with_a_short_last_column_give_the_published_counts() {
    // OEIS A383664 and A389757, which counts each open tour for both its directions.
    for (rows, squares, tours, count) in [
        (8, 26, Tours::Closed, 4_u64),
        (8, 38, Tours::Closed, 101_730),
        (8, 44, Tours::Closed, 2_408_624),
        (7, 19, Tours::Open, 2 * 4),
        (7, 33, Tours::Open, 2 * 1_151_375),
        (7, 38, Tours::Open, 2 * 11_791_551),
    ] {
        let whole = Region::from(board(rows, u32::div_ceil(squares, rows)));
        let region = (squares % rows..rows)
            .try_fold(whole, |region, row| region.block((row, squares / rows)));
        assert_eq!(total(sweep(region.unwrap(), tours)), count.into(), "{squares}");
    }
}

#[test]
fn random_boards_with_holes_and_ends_agree_by_every_method() {
    let (mut random, runner, mut nonzero) = (Random::new(15), Runner::new().threads(1), 0);
    for round in 0..1500 {
        let [rows, columns] =
            [[1, 4], [3, 3], [4, 3], [3, 7], [5, 5], [6, 4], [5, 6], [4, 7]][round % 8];
        let mut region = Region::from(board(rows, columns));
        let flip = random.below(4);
        let holes = random.below(u64::from(rows * columns).min(12) / 4 + 1);
        let mut draw = || (random.below(rows.into()) as u32, random.below(columns.into()) as u32);
        for (row, column) in (0..holes).map(|_| draw()) {
            let image = [(row, column), (rows - 1 - row, column), (row, columns - 1 - column)]
                [flip as usize % 3];
            region = region.block((row, column)).unwrap().block(image).unwrap();
        }
        let (start, end) = (draw(), draw());
        let tours = [
            Tours::Open,
            Tours::Closed,
            Tours::From(start),
            Tours::To(end),
            Tours::Between(start, end),
        ][round % 5];
        if region.require(tours).is_err() {
            continue;
        }
        let (case, symmetry) = (format!("{region:?} {tours:?}"), Symmetry::ALL[round % 3]);
        let mut listed = vec![BigUint::ZERO; (rows * columns) as usize];
        let visit = |tour: &[Square]| {
            assert_eq!(knight::check(&region, tours, tour).unwrap(), None, "{case}");
            listed[(tour[0].0 * columns + tour[0].1) as usize] += 1_u8;
            std::ops::ControlFlow::Continue(())
        };
        let count = List::new(&region, tours).for_each(&runner, visit).unwrap();
        nonzero += u32::from(count > 0);
        let found = knight::solve(&region, tours).unwrap().ok();
        assert_eq!(
            found.map(|tour| knight::check(&region, tours, &tour).unwrap()),
            (count > 0).then_some(None),
            "{case}"
        );
        for method in [Method::Search, Method::Frontier] {
            let by = Count::new(&region, tours)
                .method(method)
                .symmetry(symmetry)
                .prune(round % 7 > 0 || rows * columns > 21);
            let runner = runner.clone().second_route(round % 11 < 4);
            assert_eq!(by.run(&runner).unwrap().answer, count.into(), "{case} {method} {symmetry}");
            if matches!(tours, Tours::Open | Tours::To(_)) {
                assert_eq!(
                    by.each_start(&runner).unwrap().answer,
                    listed,
                    "{case} {method} {symmetry}"
                );
            }
            if round % 13 == 0 {
                assert_eq!(
                    sharded(&by.job().unwrap(), 1, &runner),
                    count.into(),
                    "{case} {method}"
                );
            }
        }
    }
    assert!(nonzero > 200, "{nonzero}");
}
