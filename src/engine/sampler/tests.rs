//! The sampler, and the two checks that every puzzle's sampler must pass.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::ranks::Ranks;
use super::*;
use crate::BigUint;
use crate::engine::{Context, Expansion, Leaves, Runner, Tree, TreeSearch};

/// Whether some counts could be those of equally likely cells: their chi-square is within five standard
/// deviations of its mean, on the scale of Wilson and Hilferty.
fn could_be_uniform(counts: &[u64]) -> bool {
    let expected = counts.iter().sum::<u64>() as f64 / counts.len() as f64;
    let square: f64 =
        counts.iter().map(|&count| (count as f64 - expected).powi(2) / expected).sum();
    let freedom = (counts.len() - 1) as f64;
    let variance = 2.0 / (9.0 * freedom);
    counts.len() < 2 || ((square / freedom).cbrt() - 1.0 + variance).abs() < 5.0 * variance.sqrt()
}

/// How often each of `all` occurs among some solutions, which must be of them.
fn frequencies<T: Ord + Debug>(found: impl IntoIterator<Item = T>, all: &[T]) -> Vec<u64> {
    let places = BTreeMap::from_iter(all.iter().zip(0..));
    assert_eq!(places.len(), all.len(), "the list has a solution twice");
    let mut counts = vec![0; all.len()];
    for solution in found {
        counts[*places.get(&solution).unwrap_or_else(|| panic!("{solution:?} is not listed"))] += 1;
    }
    counts
}

/// Whether a seeded sample of 40 for each of `all` passes the chi-square test.
pub fn passes_chi_square<T: Ord + Debug>(sampler: &Sampler<T>, all: &[T]) -> bool {
    let sample = sampler.sample(40 * all.len() as u64, 29, &Runner::new().threads(2)).unwrap();
    assert_eq!(sample.len(), 40 * all.len());
    could_be_uniform(&frequencies(sample, all))
}

/// Whether each of `all` has equally many ranks, which proves what the chi-square test suggests.
pub fn is_exact<T: Ord + Debug>(sampler: &Sampler<T>, all: &[T]) -> bool {
    let ranks = Vec::from_iter((0..u64::try_from(&sampler.ranks).unwrap()).map(BigUint::from));
    let found = (sampler.take)(&ranks, &Runner::new().threads(1)).unwrap();
    let counts = frequencies(found.into_iter().flatten(), all);
    counts.iter().all(|&count| count > 0 && count == counts[0])
}

/// Both of those, and that a sample depends on nothing but its seed.
#[track_caller]
pub fn assert_uniform<T: Ord + Debug>(sampler: &Sampler<T>, all: &[T], case: impl Debug) {
    assert_eq!(sampler.is_empty(), all.is_empty(), "{case:?}");
    if all.is_empty() {
        return assert!(sampler.sample(3, 0, &Runner::new()).unwrap().is_empty());
    }
    assert!(is_exact(sampler, all), "{case:?} favours some solutions");
    assert!(passes_chi_square(sampler, all), "{case:?} fails the chi-square test");
    let [few, more] = [(3, 1), (9, 3)]
        .map(|(count, threads)| sampler.sample(count, 7, &Runner::new().threads(threads)).unwrap());
    assert_eq!(few, more[..3], "{case:?}");
}

/// The numbers below 50, of which the first `doubled` have two ranks.
fn numbers(doubled: u64) -> Sampler<'static, u64> {
    Sampler::new((50 + doubled).into(), 8, |ranks, _| {
        Ok(ranks.iter().map(|rank| u64::try_from(rank).unwrap() % 50).collect())
    })
}

#[test]
fn both_checks_fail_if_a_weight_is_wrong() {
    let all = Vec::from_iter(0..50);
    assert_uniform(&numbers(0), &all, "even");
    assert!(!is_exact(&numbers(1), &all));
    assert!(!passes_chi_square(&numbers(5), &all));
}

#[test]
fn ranks_of_any_size_are_unbiased_and_keep_their_values() {
    let mut random = Ranks::new(1, 0);
    for bits in [0_u32, 1, 30, 31, 32, 62, 63, 64, 200] {
        // Reducing a word modulo this would make the first third twice as likely.
        let bound = BigUint::from(3_u8) << bits;
        let ranks = Vec::from_iter((0..3000).map(|_| random.below(&bound)));
        let digit = |rank: BigUint| u8::try_from(rank).unwrap();
        assert!(could_be_uniform(&frequencies(
            ranks.iter().map(|rank| digit(rank >> bits)),
            &[0, 1, 2]
        )));
        assert!(could_be_uniform(&frequencies(
            ranks.iter().map(|rank| digit(rank % 3_u8)),
            &[0, 1, 2]
        )));
    }
    assert_eq!(random.below(&1_u8.into()), BigUint::ZERO);
    // The first word of ChaCha20 under a key of zeros, from RFC 8439.
    assert_eq!(Ranks::new(0, 0).below(&(1_u64 << 32).into()), 0xade0_b876_u32.into());
    assert_ne!(Ranks::new(0, 1).below(&(1_u64 << 32).into()), 0xade0_b876_u32.into());
}

#[test]
fn a_sample_is_the_same_in_batches_of_any_size() {
    let sampler =
        numbers(0).spread(2, |number, half| number + 50 * half as u64).keeping(3, |n| n % 3 == 0);
    assert_uniform(&sampler, &Vec::from_iter((0..100).step_by(3)), "thirds");
    let expected = sampler.sample(20_000, 5, &Runner::new()).unwrap();
    let mut found = Vec::new();
    let calls = sampler.for_each(u64::MAX, 5, &Runner::new().memory_limit(10_000), |number| {
        found.push(number);
        if found.len() < 20_000 {
            std::ops::ControlFlow::Continue(())
        } else {
            std::ops::ControlFlow::Break(())
        }
    });
    assert!(calls.unwrap() == 20_000 && found == expected);
    assert_eq!(sampler.sample(u64::MAX, 5, &Runner::new()).unwrap_err().kind(), "memory");
}

/// The ordered sums of parts from 2 to 4, whose tree has dead ends, and leaves at many depths.
struct Compositions(u32);

impl Tree for Compositions {
    type Node = Vec<u32>;

    fn root(&self) -> Vec<u32> {
        Vec::new()
    }

    fn expand(&self, parts: &Vec<u32>, children: &mut Vec<Vec<u32>>) -> Expansion {
        let rest = self.0 - parts.iter().sum::<u32>();
        children.extend((2..=rest.min(4)).map(|part| [parts, &[part][..]].concat()));
        if rest == 0 { Expansion::Leaf } else { Expansion::Branch { pruned: 0 } }
    }
}

#[test]
fn the_leaves_of_any_tree_are_uniform_wherever_it_is_cut() {
    let runner = Runner::new();
    for (total, depth) in
        [0, 1, 5, 17].into_iter().flat_map(|total| [0, 2, 30].map(|depth| (total, depth)))
    {
        let tree = Leaves(Compositions(total));
        let search = TreeSearch::split("sums", tree, Some(depth), &Context::default()).unwrap();
        let all = crate::testing::visited(|keep| search.for_each(&runner, keep));
        assert_uniform(&search.sampler(&runner).unwrap(), &all, (total, depth));
    }
}
