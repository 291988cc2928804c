//! Multiplies the counts of the near and far states that make one loop together.

use super::chunk::Group;
use super::dense::Dense;
use super::layer::Layer;
use super::loops::{Matcher, PAIRINGS, Weighted, rank, rank_of};
use super::pairing::{MAX_ENDS, Splice};
use super::pattern::Format;
use super::wide;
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
        // For each counter, a number in base 2^32 whose digits have not been carried. A term is below 2^32 * 2^63 * 4.
        // Passing 128 bits would take 2^31 of them, and is checked.
        let mut totals = vec![0_u128; near.counters * places];
        let (patterns, partners, weights): (Vec<_>, Vec<_>, Vec<_>) =
            meetings.map(|([pattern, partner], weight)| (pattern, partner, weight)).collect();
        let groups = near.find(&patterns).into_iter().zip(far.find(&partners));
        for (at, (near, far)) in groups.enumerate() {
            let [ends, others] = [patterns[at], partners[at]].map(|it| it & format.ones());
            let Some((near, far)) = near.zip(far) else { continue };
            if ends == 0 && format.closed == 0 {
                continue;
            }
            let near_size = near.counts.len() / near.pairings().len();
            let add = |far_digit: usize, states: &[(u64, u32)], sums: &[u64]| {
                has_loops[at] |= sums.iter().any(|&sum| sum != 0);
                for digit in 0..near_size {
                    let product = |(state, &sum): (&(u64, u32), &u64)| {
                        u128::from(near.counts[state.1 as usize * near_size + digit])
                            * u128::from(sum)
                    };
                    let place = digit / near.digits * places + digit % near.digits + far_digit;
                    totals[place] += u128::from(weights[at])
                        * states.iter().zip(sums).map(product).sum::<u128>();
                }
            };
            let order = &far_numbers([ends, others], across)[..ends.count_ones() as usize];
            joiner.weigh(simd, [near, far], order, context, add)?;
        }
        let total = |digits: &[u128]| {
            digits.iter().rev().fold(BigUint::ZERO, |high, &digit| (high << 32) + digit)
        };
        Ok(totals.chunks(places).map(total).collect())
    }
}

/// For each end of the first of two patterns, its number among the ends of the second.
#[inline(always)]
fn far_numbers([ends, others]: [u64; 2], across: &[u8; 32]) -> [u8; 32] {
    let mut order = [0; 32];
    for (number, bit) in order.iter_mut().zip(members(ends)) {
        let below = !(!0 << (2 * across[bit as usize / 2]));
        *number = (others & below).count_ones() as u8;
    }
    order
}

/// The states of one meeting, with the ends of its two patterns.
pub(super) struct Weigh<'a> {
    pub joiner: &'a mut Joiner,
    pub groups: [Group<'a>; 2],
    pub ends: [u64; 2],
    pub across: &'a [u8; 32],
    pub context: &'a Context,
}

impl WithSimd for Weigh<'_> {
    /// The far half's number of each near end. Then for each near state and each digit of the far half's counts, the
    /// sum of that digit over the far states that make one loop with it.
    type Output = Result<(Vec<u8>, Vec<u64>)>;

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        let Self { joiner, groups: [near, far], ends, across, context } = self;
        let order = far_numbers(ends, across)[..ends[0].count_ones() as usize].to_vec();
        let mut partners = vec![0; near.pairings().len() * far.digits];
        joiner.weigh(simd, [near, far], &order, context, |digit, states, sums| {
            states
                .iter()
                .zip(sums)
                .for_each(|(state, &sum)| partners[state.1 as usize * far.digits + digit] = sum);
        })?;
        Ok((order, partners))
    }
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

    /// Matches the near states with each digit of the far states' ways in turn. `add` takes the number of that digit, the
    /// near states' ranks and places, and for each its sum. `order` has the far half's number of each near end.
    #[inline(always)]
    fn weigh<S: Simd>(
        &mut self,
        simd: S,
        [near, far]: [Group; 2],
        order: &[u8],
        context: &Context,
        mut add: impl FnMut(usize, &[(u64, u32)], &[u64]),
    ) -> Result<()> {
        if near.pairings().len() > 1000 {
            context.poll()?;
            self.reserve([near, far], context)?;
        }
        // Two halves without paths are matched as those with one are.
        let paths = (order.len() / 2).max(1);
        if order.len() > MAX_ENDS {
            self.rank_wide([near, far], order);
        } else {
            vectorised!(simd, self.rank(simd, [near, far], &Splice::reordering(order), paths));
        }
        let is_dense = Dense::suits(paths, self.order.len().min(self.far_ranks.len()));
        if !is_dense {
            sort(&mut self.order, &mut self.spare, paths);
        }
        self.near_ranks.clear();
        self.near_ranks.extend(self.order.iter().map(|entry| entry.0));
        self.sums.resize(self.order.len(), 0);
        let far_size = far.counts.len() / far.pairings().len();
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
            add(far_digit, &self.order, &self.sums);
        }
        Ok(())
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
