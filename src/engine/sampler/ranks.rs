//! Random ranks, and the parts of a sum that they fall in.

use std::ops::{AddAssign, Sub};

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::{BigUint, Error, Result};

/// Unbiased random integers of any size, which are the same on every machine.
pub(super) struct Ranks(ChaCha20Rng);

impl Ranks {
    /// Those of different streams are independent.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha20Rng::from_seed(key);
        generator.set_stream(stream);
        Self(generator)
    }

    /// It draws as many bits as `bound - 1` has, until they are below `bound`, which is not 0.
    pub fn below(&mut self, bound: &BigUint) -> BigUint {
        let bits = (bound - 1_u8).bits();
        loop {
            let words = (0..bits.div_ceil(32))
                .map(|word| self.0.next_u32() >> (32 * word + 32).saturating_sub(bits));
            let rank = BigUint::new(words.collect());
            if rank < *bound {
                return rank;
            }
        }
    }
}

/// A part of a sum, and the ranks that fall in it. They count from its start, in rising order.
pub(crate) struct Hit<P, R = u128> {
    pub part: P,
    pub ranks: Vec<R>,
}

/// Lays some `parts` of these weights end to end, and gives those that the sorted `ranks` fall in. It looks at no
/// part after the last of them.
pub(crate) fn locate<P, R>(
    mut ranks: &[R],
    parts: impl IntoIterator<Item = Result<(P, R)>>,
) -> Result<Vec<Hit<P, R>>>
where
    R: Clone + Default + Ord + AddAssign,
    for<'a> &'a R: Sub<Output = R>,
{
    let (mut hits, mut end, mut parts) = (Vec::new(), R::default(), parts.into_iter());
    while !ranks.is_empty() {
        let (part, weight) = parts.next().ok_or_else(lost)??;
        let start = end.clone();
        end += weight;
        let (inside, rest) = ranks.split_at(ranks.partition_point(|rank| *rank < end));
        if !inside.is_empty() {
            hits.push(Hit { part, ranks: inside.iter().map(|rank| rank - &start).collect() });
        }
        ranks = rest;
    }
    Ok(hits)
}

/// The error for a rank that has no solution.
pub(crate) fn lost() -> Error {
    Error::Inconsistent(
        "a part of the count has fewer solutions than it was counted to have".into(),
    )
}
