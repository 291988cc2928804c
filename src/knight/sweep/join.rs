//! Multiplies the counts of the near and far states that make one loop together.

use super::chunk::Group;
use super::layer::Layer;
use super::loops::{Matcher, Weighted, rank, rank_of};
use super::pairing::Splice;
use super::step::path_ends;
use super::wide::{self, is_wide};
use crate::engine::{Context, Reserved};
use crate::simd::{Simd, WithSimd, vectorised};
use crate::{BigUint, Result};

/// Some meetings: for each, its pattern in either half and its weight.
pub(super) struct Join<'a, I> {
    pub joiner: &'a mut Joiner,
    /// The last layers of the two halves. Only the first may have more counters than one.
    pub layers: [&'a Layer; 2],
    pub width: u32,
    pub meetings: I,
    /// It is set to whether each meeting has a loop.
    pub has_loops: &'a mut [bool],
    pub context: &'a Context,
}

impl<I: Iterator<Item = ([u64; 2], u32)>> WithSimd for Join<'_, I> {
    /// The total of each counter.
    type Output = Result<Vec<BigUint>>;

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        let Self { joiner, layers: [near, far], width, meetings, has_loops, context } = self;
        let places = near.digits + far.digits;
        let mut totals = Totals { sums: vec![0; near.counters * places], places };
        let (patterns, partners, weights): (Vec<_>, Vec<_>, Vec<_>) =
            meetings.map(|([pattern, partner], weight)| (pattern, partner, weight)).collect();
        let groups = near.find(&patterns).into_iter().zip(far.find(&partners));
        for (((near, far), (partner, weight)), has_loops) in
            groups.zip(partners.into_iter().zip(weights)).zip(has_loops)
        {
            let ends = path_ends(partner);
            let Some((near, far)) = near.zip(far).filter(|_| ends != 0) else { continue };
            if near.pairings().len() > 1000 {
                context.poll()?;
                joiner.reserve([near, far], context)?;
            }
            // The other half has the two middle rows in the other order.
            let row =
                |row: u32| (ends >> (2 * width * row) & ((1 << (2 * width)) - 1)).count_ones();
            let rows = [row(0), row(1)];
            let paths = ends.count_ones() as usize / 2;
            if is_wide(partner) {
                joiner.rank_wide([near, far], rows, ends.count_ones());
            } else {
                let turn = Splice::exchange(rows[0] as u8, rows[1] as u8, ends.count_ones());
                vectorised!(simd, joiner.rank(simd, [near, far], &turn, paths));
            }
            *has_loops = joiner.multiply([near, far], paths, weight, &mut totals, context)?;
        }
        let total = |digits: &[u128]| {
            digits.iter().rev().fold(BigUint::ZERO, |high, &digit| (high << 32) + digit)
        };
        Ok(totals.sums.chunks(places).map(total).collect())
    }
}

/// For each counter, a number in base 2^32 whose digits have not been carried.
///
/// A term is below 2^32 * 2^58 * 4. Passing 128 bits would take 2^36 of them, and is checked.
struct Totals {
    sums: Vec<u128>,
    places: usize,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Joiner {
    matcher: Matcher,
    /// The near states in order of rank: rank above place, and then rank alone.
    order: Vec<u64>,
    near_ranks: Vec<u32>,
    /// The far states as the near half sees them, and their ranks.
    turned: Vec<u64>,
    far_ranks: Vec<u32>,
    weighted: Vec<Weighted>,
    sums: Vec<u64>,
    /// For all of these buffers.
    memory: Option<Reserved>,
}

impl Joiner {
    fn reserve(&mut self, [near, far]: [Group; 2], context: &Context) -> Result<()> {
        let lists = 20 * near.pairings().len() + 44 * far.pairings().len();
        context.hold_at_least(&mut self.memory, lists + self.matcher.bytes())
    }

    /// The far half has `lower` ends in its first row, and `upper` in its second.
    fn rank_wide(&mut self, [near, far]: [Group; 2], [lower, upper]: [u32; 2], ends: u32) {
        let rank = |pairing: u64, [lower, upper]: [u32; 2]| {
            let turned = |end: u32, lower: u32, upper: u32| match end {
                _ if end < lower => end + upper,
                _ if end < lower + upper => end - lower,
                _ => end,
            };
            let mates = wide::mates(pairing, ends);
            let mate = |end| turned(mates[turned(end, upper, lower) as usize].into(), lower, upper);
            rank_of((1 << ends) - 1, mate)
        };
        let placed =
            |(&pairing, place): (&u64, u64)| u64::from(rank(pairing, [0; 2])) << 32 | place;
        self.order.splice(.., near.pairings().iter().zip(0..).map(placed));
        self.far_ranks
            .splice(.., far.pairings().iter().map(|&pairing| rank(pairing, [lower, upper])));
    }

    #[inline(always)]
    fn rank<S: Simd>(&mut self, simd: S, [near, far]: [Group; 2], turn: &Splice, paths: usize) {
        self.order.clear();
        for (&pairing, place) in near.pairings().iter().zip(0..) {
            self.order.push(u64::from(rank(pairing, paths)) << 32 | place);
        }
        self.far_ranks.clear();
        self.turned.resize(far.padded.len(), 0);
        turn.apply(simd, far.padded, &mut self.turned);
        for &pairing in &self.turned[..far.pairings().len()] {
            self.far_ranks.push(rank(pairing, paths));
        }
    }

    /// Matches the near states with each digit of the far states' ways in turn. Says whether any make a loop.
    fn multiply(
        &mut self,
        [near, far]: [Group; 2],
        paths: usize,
        weight: u32,
        totals: &mut Totals,
        context: &Context,
    ) -> Result<bool> {
        let mut has_loops = false;
        self.order.sort_unstable();
        self.near_ranks.clear();
        self.near_ranks.extend(self.order.iter().map(|entry| (entry >> 32) as u32));
        self.sums.resize(self.order.len(), 0);
        let [near_size, far_size] =
            [near, far].map(|group| group.counts.len() / group.pairings().len());
        for far_digit in 0..far.digits {
            let digits = far.counts[far_digit..].iter().step_by(far_size);
            self.weighted.clear();
            self.weighted.extend(
                self.far_ranks.iter().zip(digits).map(|(&rank, &digit)| (rank, digit.into())),
            );
            self.weighted.retain(|&(_, digit)| digit != 0);
            self.matcher.weigh(paths, &self.near_ranks, &mut self.sums, &self.weighted, context)?;
            has_loops |= self.sums.iter().any(|&sum| sum != 0);
            for at in 0..near_size {
                let product = |(&entry, &sum): (&u64, &u64)| {
                    u128::from(near.counts[entry as u32 as usize * near_size + at])
                        * u128::from(sum)
                };
                let place = at / near.digits * totals.places + at % near.digits + far_digit;
                totals.sums[place] += u128::from(weight)
                    * self.order.iter().zip(&self.sums).map(product).sum::<u128>();
            }
        }
        Ok(has_loops)
    }
}
