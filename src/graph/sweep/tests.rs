//! The sweep's kernels against plain code.

use proptest::prelude::*;

use super::loops::{Matcher, PAIRINGS, is_one_loop, mates, rank_of};
use super::pairing::{CLOSED, PADDING, Splice};
use super::pattern::ONES;
use super::wide;
use crate::Isa;
use crate::engine::{Context, Random};
use crate::simd::{Simd, WithSimd};

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::testing::seeded(4) })]

    #[test]
    fn splices_equal_the_plain_move_and_wide_pairings_survive_it(seed: u64) {
        struct Apply(Splice, u64);
        impl WithSimd for Apply {
            type Output = Option<u64>;
            fn call<S: Simd>(self, simd: S) -> Option<u64> {
                // Its neighbours in a vector are no pairings, and must change nothing.
                let (mut padded, mut out) = ([!self.1; 11 + PADDING], [0; 11 + PADDING]);
                let place = self.1 as usize % 11;
                padded[place] = self.1;
                self.0.apply(simd, &padded[..place + 1 + PADDING], &mut out);
                Some(out[place]).filter(|&pairing| pairing != CLOSED)
            }
        }
        // Some paths on all the slots, and then random moves, beside a list of the paths.
        let (mut random, mut slots) = (Random::new(seed), Vec::from_iter(0..32));
        random.shuffle(&mut slots);
        let mut moves: Vec<[u32; 2]> = slots.as_chunks().0[..random.below(17) as usize].to_vec();
        moves.extend((0..60).map(|_| [0, 1].map(|_| slots[random.below(32) as usize])));
        let (mut pattern, mut pairing, mut paths) = (0_u64, 0, Vec::<[u32; 2]>::new());
        for link in moves.into_iter().map(|[a, b]| [a.min(b), a.max(b)]) {
            if link[0] == link[1] || link.iter().any(|slot| pattern >> (2 * slot) & 2 != 0) {
                continue;
            }
            let target = pattern + (1 << (2 * link[0])) + (1 << (2 * link[1]));
            let plain = wide::Move::new(pattern & ONES, link).apply(pairing);
            prop_assert_eq!(plain.is_none(), paths.contains(&link));
            for isa in Isa::available().filter(|_| !wide::is_wide(pattern & ONES) && !wide::is_wide(target & ONES)) {
                prop_assert_eq!(isa.with(Apply(Splice::of_move(pattern & ONES, link), pairing)).unwrap(), plain);
            }
            let Some(next) = plain else { continue };
            let [a, b] = link.map(|slot| match paths.iter().position(|path| path.contains(&slot)) {
                Some(at) => paths.swap_remove(at).iter().sum::<u32>() - slot,
                None => slot,
            });
            paths.push([a.min(b), a.max(b)]);
            (pattern, pairing) = (target, next);
            for &path in &paths {
                prop_assert_eq!(wide::Move::new(pattern & ONES, path).apply(pairing), None);
            }
        }
    }

    #[test]
    fn matching_lists_equals_testing_every_pair(
        paths in 1_usize..=16,
        mut ranks in prop::collection::vec(any::<u64>(), 0..200),
        mut others in prop::collection::vec((any::<u64>(), 1..1_u64 << 32), 0..60),
    ) {
        let pairings: u64 = (1..2 * paths as u64).step_by(2).product();
        prop_assert_eq!(pairings, PAIRINGS[paths]);
        ranks.iter_mut().chain(others.iter_mut().map(|other| &mut other.0)).for_each(|rank| *rank %= pairings);
        // Those of a list that begin alike take the recursion to its depth.
        ranks.iter_mut().step_by(2).for_each(|rank| *rank %= PAIRINGS[paths.min(5)]);
        ranks.sort();
        let mut sums = vec![7; ranks.len()];
        Matcher::default().weigh(paths, &ranks, &mut sums, &others, &Context::default()).unwrap();
        for (&rank, sum) in ranks.iter().zip(sums) {
            prop_assert_eq!(rank_of(u32::MAX >> (32 - 2 * paths), |end| mates(rank, paths)[end as usize].into()), rank);
            let fits = |other: &&(u64, u64)| is_one_loop(&mates(rank, paths), &mates(other.0, paths), paths);
            prop_assert_eq!(sum, others.iter().filter(fits).map(|other| other.1).sum::<u64>());
        }
    }
}
