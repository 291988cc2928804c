//! Multiplies the counts of the near and far states that make one loop together.

use num_bigint::BigUint;

use super::layer::{CHUNK, Group, Layer};
use super::loops::{Meeter, Weighted, rank};
use super::pairing::Splice;
use super::patterns::Index;
use super::schedule::{Schedule, path_ends};
use crate::Result;
use crate::engine::{Reserved, Team};
use crate::simd::Simd;

/// The total of each of the near half's counters.
pub(super) fn join<S: Simd>(
    simd: S,
    schedule: &Schedule,
    [near, far]: [&Layer; 2],
    index: &Index,
    share: f64,
    team: &Team,
) -> Result<Vec<BigUint>> {
    let places = near.digits + far.digits;
    let parts = index.holding(&far.patterns, team, || {
        team.map(
            near.patterns.len().div_ceil(CHUNK),
            share,
            |task, joiner: &mut Joiner, context| {
                let mut totals = Totals { sums: vec![0; near.counters * places], places };
                for (place, &pattern) in
                    near.patterns.iter().enumerate().skip(task * CHUNK).take(CHUNK)
                {
                    let (weight, partner) = (schedule.weight(pattern), schedule.partner(pattern));
                    let Some(far_place) = index.find(partner).filter(|_| weight > 0) else {
                        continue;
                    };
                    let (groups, ends) =
                        ([near.group(place), far.group(far_place)], path_ends(partner));
                    if ends == 0 || groups.iter().any(|group| group.pairings.is_empty()) {
                        continue;
                    }
                    if groups[0].pairings.len() > 1000 {
                        context.poll()?;
                    }
                    // The far half has the two middle rows in the other order.
                    let row = |row: u32| {
                        (ends >> (2 * schedule.width * row) & ((1 << (2 * schedule.width)) - 1))
                            .count_ones()
                    };
                    let turn = Splice::exchange(row(0) as u8, row(1) as u8, ends.count_ones());
                    let pieces = ends.count_ones() as usize / 2;
                    simd.run(
                        #[inline(always)]
                        || joiner.rank(simd, groups, &turn, pieces),
                    );
                    joiner.multiply(groups, pieces, weight, &mut totals);
                }
                joiner.reserve(team)?;
                Ok(totals.sums)
            },
        )
    })?;
    let total = |counter: usize| {
        let place = |place| parts.iter().map(|sums| sums[counter * places + place]).sum::<u128>();
        (0..places).map(|at| BigUint::from(place(at)) << (32 * at)).sum()
    };
    Ok((0..near.counters).map(total).collect())
}

/// For each counter, a number in base 2^32 whose digits have not been carried.
///
/// A term is below 2^32 * 2^53 * 4. Passing 128 bits would take 2^41 of them, and is checked.
struct Totals {
    sums: Vec<u128>,
    places: usize,
}

#[derive(Default)]
struct Joiner {
    meeter: Meeter,
    /// The near states in order of rank: rank above place, and then rank alone.
    order: Vec<u64>,
    near_ranks: Vec<u32>,
    far_ranks: Vec<u32>,
    weighted: Vec<Weighted>,
    sums: Vec<u64>,
    /// For all of these buffers.
    memory: Option<Reserved>,
}

impl Joiner {
    fn reserve(&mut self, team: &Team) -> Result<()> {
        let words = self.order.capacity() + 2 * self.weighted.capacity() + self.sums.capacity();
        let ranks = self.near_ranks.capacity() + self.far_ranks.capacity();
        team.reserve_up_to(&mut self.memory, 8 * words + 4 * ranks + self.meeter.bytes())
    }

    #[inline(always)]
    fn rank<S: Simd>(&mut self, simd: S, [near, far]: [Group; 2], turn: &Splice, pieces: usize) {
        self.order.clear();
        for (&pairing, place) in near.pairings.iter().zip(0..) {
            self.order.push(u64::from(rank(pairing, pieces)) << 32 | place);
        }
        self.far_ranks.clear();
        for &pairing in far.pairings {
            self.far_ranks.push(rank(turn.apply(simd, pairing), pieces));
        }
    }

    /// Meets the near states with each digit of the far states' ways in turn.
    fn multiply(
        &mut self,
        [near, far]: [Group; 2],
        pieces: usize,
        weight: u32,
        totals: &mut Totals,
    ) {
        self.order.sort_unstable();
        self.near_ranks.clear();
        self.near_ranks.extend(self.order.iter().map(|entry| (entry >> 32) as u32));
        self.sums.resize(self.order.len(), 0);
        let [near_size, far_size] =
            [near, far].map(|group| group.counts.len() / group.pairings.len());
        for far_digit in 0..far.digits {
            let digits = far.counts[far_digit..].iter().step_by(far_size);
            self.weighted.clear();
            self.weighted.extend(
                self.far_ranks.iter().zip(digits).map(|(&rank, &digit)| (rank, digit.into())),
            );
            self.weighted.retain(|&(_, digit)| digit != 0);
            self.meeter.meet(pieces, &self.near_ranks, &self.weighted, &mut self.sums);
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
    }
}
