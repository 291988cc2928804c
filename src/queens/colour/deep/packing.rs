//! Packs the lanes that reach a leaf into few layers, although their lengths differ widely.
//!
//! A *column* is the same byte of several layers, whose counts are simply added. In the first layers of
//! a pass each lane has its *own* column. Those of the others are *shared* out among the lanes that
//! have placements left, and their sums are sent home by one shuffle for each *round*.

use std::array::from_fn;

use super::board::bits;
use crate::simd::{MAX_BYTES, Simd};

/// The most layers of each kind in a pass, and of both. With more, too little of the leaf's table is in
/// the first-level cache.
const OWN: usize = 2;
const SHARED: usize = 4;
pub(super) const PASS: usize = OWN + SHARED;

/// The most shared columns that one lane may have.
pub(super) const ROUNDS: usize = 4;

// The placements of one lane in a pass fit a byte.
const _: () = assert!(8 * (OWN + SHARED * ROUNDS) <= 255);

/// As the index of a shuffle it gives 0, since the last shared column stays empty.
const NO_COLUMN: u8 = 255;

/// Some layers, with the placements `firsts[i]..ends[i]` in column i, eight to a layer.
pub(super) struct Columns {
    pub layers: usize,
    pub firsts: [u32; MAX_BYTES],
    pub ends: [u32; MAX_BYTES],
}

/// The layers that are tested together.
pub(super) struct Pass {
    pub own: Columns,
    pub shared: Columns,
    /// For each round, the shared column that each lane takes a count from, within its pool.
    pub homeward: [[u8; MAX_BYTES]; ROUNDS],
}

impl Pass {
    /// Takes a pass from the placements `firsts[i]..ends[i]` of each lane i, unless there are none.
    #[inline(always)]
    pub fn take<S: Simd>(firsts: &mut [u32; MAX_BYTES], ends: &[u32; MAX_BYTES]) -> Option<Self> {
        let needed = from_fn(|lane| {
            (ends[lane].wrapping_sub(firsts[lane]).wrapping_add(7) / 8).min(255) as u8
        });
        let [own, shared] = heights::<S>(&needed)?;
        let next = from_fn(|lane| firsts[lane].wrapping_add(8 * own as u32).min(ends[lane]));
        let mut pass = Self {
            own: Columns { layers: own, firsts: std::mem::replace(firsts, next), ends: next },
            shared: Columns { layers: shared, firsts: [0; MAX_BYTES], ends: [0; MAX_BYTES] },
            homeward: [[NO_COLUMN; MAX_BYTES]; ROUNDS],
        };
        for pool in (0..S::BYTES).step_by(S::POOL).filter(|_| shared > 0) {
            let (height, mut column, mut rounds) = (8 * shared as u32, 0, [0; MAX_BYTES]);
            // In case not all fit, the columns that will be full come first.
            for least in [height; ROUNDS].into_iter().chain([1]) {
                let is_long = |lanes, lane: usize| {
                    lanes | u64::from(ends[lane].wrapping_sub(firsts[lane]) >= least) << lane
                };
                for lane in bits((pool..pool + S::POOL).fold(0, is_long)) {
                    if column < room::<S>(pool) && rounds[lane] < ROUNDS {
                        pass.homeward[rounds[lane]][lane] = column as u8;
                        pass.shared.firsts[pool + column] = firsts[lane];
                        firsts[lane] = ends[lane].min(firsts[lane] + height);
                        pass.shared.ends[pool + column] = firsts[lane];
                        (column, rounds[lane]) = (column + 1, rounds[lane] + 1);
                    }
                }
            }
        }
        Some(pass)
    }

    /// Each layer, as its columns and its number among those.
    pub fn layers(&self) -> impl Iterator<Item = (&Columns, usize)> {
        let kinds = [&self.own, &self.shared].into_iter();
        kinds.flat_map(|columns| (0..columns.layers).map(move |layer| (columns, layer)))
    }
}

/// The shared columns of the pool that begins at this byte.
#[inline(always)]
fn room<S: Simd>(pool: usize) -> usize {
    S::POOL - usize::from(pool + S::POOL == S::BYTES)
}

/// The fewest own and shared layers that hold lanes of so many bytes, or else those for a part of them.
#[inline(always)]
fn heights<S: Simd>(needed: &[u8; MAX_BYTES]) -> Option<[usize; 2]> {
    let needed = &needed[..S::BYTES];
    let most = usize::from(needed.iter().fold(0, |most, &bytes| bytes.max(most)));
    if most <= 1 {
        return (most == 1).then_some([1, 0]);
    }
    let all = needed.iter().fold(0, |sum: u16, &bytes| sum.wrapping_add(bytes.into()));
    for layers in usize::from(all).div_ceil(S::BYTES)..=PASS {
        if most <= layers.min(OWN) {
            return Some([most, 0]);
        }
        let fewest = most.saturating_sub(layers).div_ceil(ROUNDS - 1);
        for shared in fewest.max(layers.saturating_sub(OWN))..=layers.min(SHARED) {
            let own = layers - shared;
            let with_lane = |columns: u16, &bytes: &u8| {
                let needs = |round: usize| u16::from(bytes > (own + round * shared) as u8);
                (0..ROUNDS).map(needs).fold(columns, u16::wrapping_add)
            };
            let fits = |pool: usize| {
                usize::from(needed[pool..][..S::POOL].iter().fold(0, with_lane)) <= room::<S>(pool)
            };
            if (0..S::BYTES).step_by(S::POOL).all(fits) {
                return Some([own, shared]);
            }
        }
    }
    Some([0, SHARED])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Isa;
    use crate::engine::Random;
    use crate::simd::WithSimd;

    struct Packs(u64);

    impl WithSimd for Packs {
        type Output = ();

        fn call<S: Simd>(self, _: S) {
            let (mut random, mut lanes) = (Random::new(self.0), Vec::new());
            let (least, spread) =
                (self.0 % 3 * 9, [2, 9, 20, 50, 150, 3000][self.0 as usize / 3 % 6]);
            let (mut firsts, mut ends) = ([0; MAX_BYTES], [0; MAX_BYTES]);
            for lane in 0..S::BYTES {
                let bound = 1 + random.below(spread);
                firsts[lane] = lanes.len() as u32;
                lanes.resize(lanes.len() + (least + random.below(bound)) as usize, Some(lane));
                ends[lane] = lanes.len() as u32;
            }
            while let Some(Pass { own, shared, homeward }) = Pass::take::<S>(&mut firsts, &ends) {
                assert!(own.layers <= OWN && shared.layers <= SHARED);
                assert_eq!(shared.firsts[S::BYTES - 1], shared.ends[S::BYTES - 1]);
                for lane in 0..S::BYTES {
                    let pool = lane / S::POOL * S::POOL;
                    let columns =
                        homeward.iter().map(|round| round[lane]).filter(|&at| at != NO_COLUMN);
                    let columns = columns.map(|at| (&shared, pool + usize::from(at)));
                    for (kind, column) in columns.chain([(&own, lane)]) {
                        let placements = kind.firsts[column] as usize..kind.ends[column] as usize;
                        assert!(placements.len() <= 8 * kind.layers && column < pool + S::POOL);
                        placements.for_each(|at| assert_eq!(lanes[at].take(), Some(lane)));
                    }
                }
            }
            assert!(lanes.iter().all(Option::is_none));
        }
    }

    #[test]
    fn every_placement_counts_once_and_for_its_own_lane() {
        for isa in Isa::available() {
            (0..200).for_each(|seed| isa.with(Packs(seed)).unwrap());
        }
    }
}
