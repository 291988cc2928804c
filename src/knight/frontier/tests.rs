//! The sweep against a plain search, and against published counts.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::loops::{Meeter, is_one_loop, mates};
use super::pairing::Splice;
use super::schedule::HUB;
use super::*;
use crate::engine::Random;
use crate::knight::Square;

fn sweep(rows: u32, columns: u32) -> Sweep {
    Sweep::new(Board::new(rows, columns).unwrap(), Symmetry::Full, Isa::best())
}

/// The tours that go on from the last of `path`: all of them, and those that end beside its first.
fn search(rows: u32, columns: u32, path: &mut Vec<Square>) -> (u64, u64) {
    let is_move = |a: Square, b: Square| a.0.abs_diff(b.0) * a.1.abs_diff(b.1) == 2;
    let here = path[path.len() - 1];
    if path.len() as u32 == rows * columns {
        return (1, is_move(here, path[0]).into());
    }
    let mut found = (0, 0);
    for next in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        if is_move(here, next) && !path.contains(&next) {
            path.push(next);
            let (open, closed) = search(rows, columns, path);
            path.pop();
            found = (found.0 + open, found.1 + closed);
        }
    }
    found
}

#[test]
fn small_boards_agree_with_a_plain_search() {
    let runner = Runner::new().threads(1);
    let boards =
        [(1, 1), (1, 2), (1, 5), (2, 3), (6, 2), (3, 3), (3, 4), (4, 4), (5, 4), (3, 7), (8, 3)];
    for (rows, columns) in boards {
        let starts: Vec<_> =
            (0..rows).flat_map(|row| (0..columns).map(move |c| (row, c))).collect();
        let found: Vec<_> =
            starts.iter().map(|&start| search(rows, columns, &mut vec![start])).collect();
        let each: Vec<BigUint> = found.iter().map(|found| found.0.into()).collect();
        for (symmetry, isa) in
            Symmetry::ALL.into_iter().zip([Isa::best(), Isa::Portable, Isa::best()])
        {
            let sweep = Sweep::new(Board::new(rows, columns).unwrap(), symmetry, isa);
            let count = |tours| sweep.count(tours, &runner).unwrap().answer;
            assert_eq!(sweep.each_start(&runner).unwrap().answer, each, "{rows}x{columns}");
            assert_eq!(
                starts.iter().map(|&start| count(Tours::From(start))).collect::<Vec<_>>(),
                each
            );
            assert_eq!(count(Tours::Open), each.iter().sum());
            assert_eq!(count(Tours::Closed), (found[0].1 / 2).into());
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
            let sweep = Sweep::new(Board::new(rows, columns).unwrap(), symmetry, isa);
            let found = sweep.count(tours, &Runner::new().threads(threads)).unwrap();
            assert_eq!(found.answer, count.into(), "{rows}x{columns} {symmetry} {isa}");
        }
    }
}

#[test]
fn counts_take_as_many_digits_as_they_need() {
    // OEIS A175855.
    let found = sweep(5, 40).count(Tours::Closed, &Runner::new()).unwrap();
    assert_eq!(found.answer.to_string(), "772473271844923268504474277422663237674924998");
}

#[test]
fn each_start_agrees_with_single_starts_across_batches_and_digits() {
    for (rows, columns) in [(5, 5), (6, 6), (3, 41), (30, 4)] {
        let (sweep, runner) = (sweep(rows, columns), Runner::new());
        let each = sweep.each_start(&runner).unwrap().answer;
        assert_eq!(each.iter().sum::<BigUint>(), sweep.count(Tours::Open, &runner).unwrap().answer);
        for square in (0..rows * columns).step_by(11) {
            let single = sweep.count(Tours::From((square / columns, square % columns)), &runner);
            assert_eq!(single.unwrap().answer, each[square as usize], "{rows}x{columns} {square}");
        }
    }
}

#[test]
fn too_little_memory_is_an_error_that_says_how_much_is_needed() {
    for limit in [1 << 10, 1 << 20] {
        let found = sweep(6, 8).count(Tours::Open, &Runner::new().memory_limit(limit));
        assert!(matches!(found, Err(Error::Memory { needed, .. }) if needed > limit));
    }
    assert!(matches!(sweep(9, 10).count(Tours::Closed, &Runner::new()), Err(Error::Invalid(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn splices_equal_the_plain_move_and_wide_pairings_survive_it(seed: u64) {
        struct Apply(Splice, u64);
        impl WithSimd for Apply {
            type Output = Option<u64>;
            fn call<S: Simd>(self, simd: S) -> Option<u64> {
                (!self.0.closes_loop(self.1)).then(|| self.0.apply(simd, self.1))
            }
        }
        // Nine pieces on eighteen slots, and then random moves, beside a list of the pieces.
        let (mut random, mut slots) = (Random::new(seed), Vec::from_iter((0..19).chain([HUB])));
        random.shuffle(&mut slots);
        let mut moves: Vec<[u32; 2]> = slots.as_chunks().0[..random.below(10) as usize].to_vec();
        moves.extend((0..40).map(|_| [0, 1].map(|_| slots[random.below(18) as usize])));
        let (mut pattern, mut pairing, mut pieces) = (0_u64, 0, Vec::<[u32; 2]>::new());
        for link in moves.into_iter().map(|[a, b]| [a.min(b), a.max(b)]) {
            if link[0] == link[1] || link.iter().any(|slot| pattern >> (2 * slot) & 2 != 0) {
                continue;
            }
            let target = pattern + (1 << (2 * link[0])) + (1 << (2 * link[1]));
            let plain = wide::after_move(pattern, pairing, link);
            prop_assert_eq!(plain.is_none(), pieces.contains(&link));
            for isa in Isa::available().filter(|_| !wide::is_wide(pattern) && !wide::is_wide(target)) {
                prop_assert_eq!(isa.with(Apply(Splice::of_move(pattern, link), pairing)).unwrap(), plain);
            }
            let Some(next) = plain else { continue };
            let [a, b] = link.map(|slot| match pieces.iter().position(|piece| piece.contains(&slot)) {
                Some(at) => pieces.swap_remove(at).iter().sum::<u32>() - slot,
                None => slot,
            });
            pieces.push([a.min(b), a.max(b)]);
            (pattern, pairing) = (target, next);
            for &piece in &pieces {
                prop_assert_eq!(wide::after_move(pattern, pairing, piece), None);
            }
        }
    }

    #[test]
    fn meeting_lists_equals_testing_every_pair(
        pieces in 1_usize..=8,
        mut ranks in prop::collection::vec(any::<u32>(), 0..60),
        mut others in prop::collection::vec((any::<u32>(), 1..1_u64 << 32), 0..60),
    ) {
        let pairings: u32 = (1..2 * pieces as u32).step_by(2).product();
        ranks.iter_mut().chain(others.iter_mut().map(|other| &mut other.0)).for_each(|rank| *rank %= pairings);
        ranks.sort();
        let mut sums = vec![7; ranks.len()];
        Meeter::default().meet(pieces, &ranks, &others, &mut sums);
        for (&rank, sum) in ranks.iter().zip(sums) {
            let fits = |other: &&(u32, u64)| is_one_loop(&mates(rank, pieces), &mates(other.0, pieces), pieces);
            prop_assert_eq!(sum, others.iter().filter(fits).map(|other| other.1).sum::<u64>());
        }
    }
}
