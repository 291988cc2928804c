//! Multiplies the counts of the near and far states that make one loop together.

use super::chunk::Group;
use super::dense::Dense;
use super::layer::Layer;
use super::loops::{Matcher, PAIRINGS, Weighted, rank, rank_of};
use super::pairing::Splice;
use super::pattern::Format;
use super::wide::{self, is_wide};
use crate::bits::members;
use crate::engine::{Context, Reserved};
use crate::simd::{Simd, WithSimd, vectorised};
use crate::{BigUint, Result};

/// Some meetings: for each, its pattern in either half and its weight.
pub(super) struct Join<'a, I> {
    pub joiner: &'a mut Joiner,
    /// The last layers of the two halves. Only the first may have more counters than one.
    pub layers: [&'a Layer; 2],
    pub format: Format,
    /// For each slot of the first, that of the same vertex in the second.
    pub across: &'a [u8; 32],
    pub meetings: I,
    /// It is set to whether each meeting has a loop.
    pub has_loops: &'a mut [bool],
    pub context: &'a Context,
}

impl<I: Iterator<Item = ([u64; 2], u32)>> WithSimd for Join<'_, I> {
    /// The total of each counter.
    type Output = Result<Vec<BigUint>>;

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        let Self { joiner, layers: [near, far], format, across, meetings, has_loops, context } =
            self;
        let places = near.digits + far.digits;
        let mut totals = Totals { sums: vec![0; near.counters * places], places };
        let (patterns, partners, weights): (Vec<_>, Vec<_>, Vec<_>) =
            meetings.map(|([pattern, partner], weight)| (pattern, partner, weight)).collect();
        let groups = near.find(&patterns).into_iter().zip(far.find(&partners));
        for (at, (near, far)) in groups.enumerate() {
            let [ends, others] = [patterns[at], partners[at]].map(|it| it & format.ones());
            let Some((near, far)) = near.zip(far) else { continue };
            if ends == 0 && format.closed == 0 {
                continue;
            }
            if near.pairings().len() > 1000 {
                context.poll()?;
                joiner.reserve([near, far], context)?;
            }
            // For each near end, its number among the far ends.
            let mut order = [0; 32];
            for (number, bit) in order.iter_mut().zip(members(ends)) {
                let below = !(!0 << (2 * across[bit as usize / 2]));
                *number = (others & below).count_ones() as u8;
            }
            let order = &order[..ends.count_ones() as usize];
            // Two halves without paths are matched as those with one are.
            let paths = (order.len() / 2).max(1);
            if is_wide(ends) {
                joiner.rank_wide([near, far], order);
            } else {
                vectorised!(
                    simd,
                    joiner.rank(simd, [near, far], &Splice::reordering(order), paths)
                );
            }
            has_loops[at] =
                joiner.multiply(simd, [near, far], paths, weights[at], &mut totals, context)?;
        }
        let total = |digits: &[u128]| {
            digits.iter().rev().fold(BigUint::ZERO, |high, &digit| (high << 32) + digit)
        };
        Ok(totals.sums.chunks(places).map(total).collect())
    }
}

/// For each counter, a number in base 2^32 whose digits have not been carried.
///
/// A term is below 2^32 * 2^63 * 4. Passing 128 bits would take 2^31 of them, and is checked.
struct Totals {
    sums: Vec<u128>,
    places: usize,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Joiner {
    matcher: Matcher,
    dense: Dense,
    /// The near states, in order of rank unless they are dense: rank and place, and then rank alone.
    order: Vec<(u64, u32)>,
    spare: Vec<(u64, u32)>,
    near_ranks: Vec<u64>,
    /// The far states as the near half sees them, and their ranks.
    turned: Vec<u64>,
    far_ranks: Vec<u64>,
    weighted: Vec<Weighted>,
    sums: Vec<u64>,
    /// For all of these buffers.
    memory: Option<Reserved>,
}

impl Joiner {
    fn reserve(&mut self, [near, far]: [Group; 2], context: &Context) -> Result<()> {
        let lists = 48 * near.pairings().len() + 48 * far.pairings().len();
        context.hold_at_least(&mut self.memory, lists + self.matcher.bytes() + self.dense.bytes())
    }

    /// `order` has the far half's number of each near end.
    fn rank_wide(&mut self, [near, far]: [Group; 2], order: &[u8]) {
        let (ends, mut renamed) = (order.len() as u32, [0; 32]);
        (0..).zip(order).for_each(|(new, &old)| renamed[usize::from(old)] = new);
        let all = u32::MAX >> (32 - ends);
        let placed = |(&pairing, place): (&u64, u32)| {
            let mates = wide::mates(pairing, ends);
            (rank_of(all, |end| mates[end as usize].into()), place)
        };
        let turned = |&pairing: &u64| {
            let mates = wide::mates(pairing, ends);
            rank_of(all, |end| renamed[usize::from(mates[usize::from(order[end as usize])])])
        };
        self.order.splice(.., near.pairings().iter().zip(0..).map(placed));
        self.far_ranks.splice(.., far.pairings().iter().map(turned));
    }

    #[inline(always)]
    fn rank<S: Simd>(&mut self, simd: S, [near, far]: [Group; 2], turn: &Splice, paths: usize) {
        self.order.clear();
        for (&pairing, place) in near.pairings().iter().zip(0..) {
            self.order.push((rank(pairing, paths), place));
        }
        self.far_ranks.clear();
        self.turned.resize(far.padded.len(), 0);
        turn.apply(simd, far.padded, &mut self.turned);
        for &pairing in &self.turned[..far.pairings().len()] {
            self.far_ranks.push(rank(pairing, paths));
        }
    }

    /// Matches the near states with each digit of the far states' ways in turn. Says whether any make a loop.
    fn multiply<S: Simd>(
        &mut self,
        simd: S,
        [near, far]: [Group; 2],
        paths: usize,
        weight: u32,
        totals: &mut Totals,
        context: &Context,
    ) -> Result<bool> {
        let mut has_loops = false;
        let is_dense = Dense::suits(paths, self.order.len().min(self.far_ranks.len()));
        if !is_dense {
            sort(&mut self.order, &mut self.spare, paths);
        }
        self.near_ranks.clear();
        self.near_ranks.extend(self.order.iter().map(|entry| entry.0));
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
            if is_dense {
                self.dense.weigh(simd, paths, &self.near_ranks, &mut self.sums, &self.weighted);
            } else {
                self.matcher.weigh(
                    paths,
                    &self.near_ranks,
                    &mut self.sums,
                    &self.weighted,
                    context,
                )?;
            }
            has_loops |= self.sums.iter().any(|&sum| sum != 0);
            for at in 0..near_size {
                let product = |(entry, &sum): (&(u64, u32), &u64)| {
                    u128::from(near.counts[entry.1 as usize * near_size + at]) * u128::from(sum)
                };
                let place = at / near.digits * totals.places + at % near.digits + far_digit;
                totals.sums[place] += u128::from(weight)
                    * self.order.iter().zip(&self.sums).map(product).sum::<u128>();
            }
        }
        Ok(has_loops)
    }
}

/// Sorts states of so many paths by their ranks, a byte at a time if they are many.
fn sort(states: &mut Vec<(u64, u32)>, spare: &mut Vec<(u64, u32)>, paths: usize) {
    let bits = PAIRINGS[paths].ilog2() + 1;
    if states.len() < 4 * bits as usize {
        return states.sort_unstable_by_key(|state| state.0);
    }
    let width = bits.div_ceil(bits.div_ceil(9));
    spare.resize(states.len(), (0, 0));
    for shift in (0..bits).step_by(width as usize) {
        let digit = |state: &(u64, u32)| (state.0 >> shift) as usize % (1 << width) % 512;
        let mut places = [0_u32; 512];
        // No sum passes the number of states, which fits.
        states.iter().for_each(|state| places[digit(state)] = places[digit(state)].wrapping_add(1));
        places[..1 << width]
            .iter_mut()
            .fold(0_u32, |sum, place| sum.wrapping_add(std::mem::replace(place, sum)));
        for state in &*states {
            let place = &mut places[digit(state)];
            spare[*place as usize] = *state;
            *place = place.wrapping_add(1);
        }
        std::mem::swap(states, spare);
    }
}
