//! Packs the lanes that reach a leaf into few layers, although their lengths differ widely.
//!
//! ```text
//! while some lane has placements left:
//!     choose the fewest own and shared layers that hold them all, or else as many as a pass may have
//!     give each lane its own slot
//!     give the shared slots to the lanes that have more, the fullest first
//! ```

use std::array::from_fn;

use crate::bits::indices;
use crate::simd::{MAX_BYTES, Simd};

/// The most layers of each kind in a pass, and of both. With more, too little of the leaf's lookup is in
/// the first-level cache.
const OWN: usize = 2;
const SHARED: usize = 4;
pub const PASS: usize = OWN + SHARED;

/// The most shared slots that one lane may have.
pub const ROUNDS: usize = 4;

// The placements of one lane in a pass fit a byte.
const _: () = assert!(8 * (OWN + SHARED * ROUNDS) <= 255);

/// As the index of a shuffle it gives 0, since the last shared slot stays empty.
const NO_SLOT: u8 = 255;

/// Some layers, with the placements `firsts[i]..ends[i]` in slot i, eight to a layer.
pub struct Slots {
    pub layers: usize,
    pub firsts: [u32; MAX_BYTES],
    pub ends: [u32; MAX_BYTES],
}

/// The layers that are tested together. A layer is a vector of eight placements a byte, and a *slot* is the
/// same byte of several layers, whose counts are simply added. Here lane A is long, B short and C empty:
///
/// ```text
///                      byte 0   byte 1   byte 2   byte 3
///     own     layer 0 |   A    |   B    |        |   D    |    each lane has the slot of its own byte
///             layer 1 |   A    |        |        |   D    |
///     shared  layer 2 |   A    |   A    |   D    |        |    any lane of the pool may have a slot
///             layer 3 |   A    |   A    |        |        |
///
///     shuffles[0]     |   0    |  none  |  none  |   2    |    the shared slots that each lane adds to
///     shuffles[1]     |   1    |  none  |  none  |  none  |    its own, one in each *round*
/// ```
pub struct Pass {
    pub own: Slots,
    pub shared: Slots,
    pub shuffles: [[u8; MAX_BYTES]; ROUNDS],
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
            own: Slots { layers: own, firsts: std::mem::replace(firsts, next), ends: next },
            shared: Slots { layers: shared, firsts: [0; MAX_BYTES], ends: [0; MAX_BYTES] },
            shuffles: [[NO_SLOT; MAX_BYTES]; ROUNDS],
        };
        for pool in (0..S::BYTES).step_by(S::POOL).filter(|_| shared > 0) {
            let height = 8 * shared as u32;
            let mut slot = 0;
            let mut rounds = [0; MAX_BYTES];
            // In case not all fit, the slots that will be full come first.
            for least in [height; ROUNDS].into_iter().chain([1]) {
                let is_long = |lanes: u64, lane: usize| {
                    lanes | u64::from(ends[lane].wrapping_sub(firsts[lane]) >= least) << lane
                };
                for lane in indices((pool..pool + S::POOL).fold(0, is_long)) {
                    if slot < room::<S>(pool) && rounds[lane] < ROUNDS {
                        pass.shuffles[rounds[lane]][lane] = slot as u8;
                        pass.shared.firsts[pool + slot] = firsts[lane];
                        firsts[lane] = ends[lane].min(firsts[lane] + height);
                        pass.shared.ends[pool + slot] = firsts[lane];
                        slot += 1;
                        rounds[lane] += 1;
                    }
                }
            }
        }
        Some(pass)
    }

    /// Each layer, as its slots and its number among those.
    pub fn layers(&self) -> impl Iterator<Item = (&Slots, usize)> {
        let kinds = [&self.own, &self.shared].into_iter();
        kinds.flat_map(|slots| (0..slots.layers).map(move |layer| (slots, layer)))
    }
}

/// The shared slots of the pool that begins at this byte.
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
            let with_lane = |slots: u16, &bytes: &u8| {
                let needs = |round: usize| u16::from(bytes > (own + round * shared) as u8);
                (0..ROUNDS).map(needs).fold(slots, u16::wrapping_add)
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
            let mut random = Random::new(self.0);
            let mut lanes = Vec::new();
            let least = self.0 % 3 * 9;
            let spread = [2, 9, 20, 50, 150, 3000][self.0 as usize / 3 % 6];
            let [mut firsts, mut ends] = [[0; MAX_BYTES]; 2];
            for lane in 0..S::BYTES {
                let bound = 1 + random.below(spread);
                firsts[lane] = lanes.len() as u32;
                lanes.resize(lanes.len() + (least + random.below(bound)) as usize, Some(lane));
                ends[lane] = lanes.len() as u32;
            }
            while let Some(Pass { own, shared, shuffles }) = Pass::take::<S>(&mut firsts, &ends) {
                assert!(own.layers <= OWN && shared.layers <= SHARED);
                assert_eq!(shared.firsts[S::BYTES - 1], shared.ends[S::BYTES - 1]);
                for lane in 0..S::BYTES {
                    let pool = lane / S::POOL * S::POOL;
                    let slots =
                        shuffles.iter().map(|round| round[lane]).filter(|&at| at != NO_SLOT);
                    let slots = slots.map(|at| (&shared, pool + usize::from(at)));
                    for (kind, slot) in slots.chain([(&own, lane)]) {
                        let placements = kind.firsts[slot] as usize..kind.ends[slot] as usize;
                        assert!(placements.len() <= 8 * kind.layers && slot < pool + S::POOL);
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
