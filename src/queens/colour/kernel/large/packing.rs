//! Packs the lanes that reach a leaf into few layers, although their lengths differ widely.
//!
//! ```text
//! while some lane has placements left:
//!     choose the fewest own and shared layers that hold them all, or else an equal part of those
//!     give each lane its own slot
//!     give the shared slots to the lanes that have more, or else to those that have most
//! ```

use std::array::from_fn;

use crate::simd::{MAX_BYTES, Simd};

/// The placements that one lane has in a layer.
pub const NIBBLE: usize = 4;

pub const MAX_LANES: usize = 2 * MAX_BYTES;

/// The lanes of a vector. Its low nibbles are the first half of them, and the high nibbles the second.
#[inline(always)]
pub const fn lanes<S: Simd>() -> usize {
    2 * S::BYTES
}

/// The most layers in a pass. With more, too little of the leaf's lookup is in the first-level cache.
pub const PASS: usize = 6;

/// The most shared slots that one lane may have.
pub const ROUNDS: usize = 4;

// A counter below 128 can take the placements of one lane in a pass.
const _: () = assert!(NIBBLE * PASS * ROUNDS <= 128);

/// As the index of a shuffle it gives 0, since the last shared slot of a vector stays empty.
const NO_SLOT: u8 = 255;

/// Some layers, with the placements from `firsts[i]` on in slot i, four to a layer, but none from `ends[i]`.
pub struct Slots {
    pub layers: usize,
    pub firsts: [u32; MAX_LANES + ROUNDS],
    pub ends: [u32; MAX_LANES + ROUNDS],
}

/// The layers that are tested together. A layer is a vector of four placements a nibble, and a *slot* is the
/// same nibble of several layers, whose counts are simply added. Here lane A is long, B short and C empty:
///
/// ```text
///                      slot 0   slot 1   slot 2   slot 3
///     own     layer 0 |   A    |   B    |        |   D    |    each lane has the slot of its own number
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
    pub rounds: usize,
    pub shuffles: [[u8; MAX_LANES]; ROUNDS],
    /// Whether it leaves no placement for another pass.
    pub is_last: bool,
}

/// For each lane, a number of nibbles or of slots.
type PerLane = [u8; MAX_LANES];

impl Pass {
    pub fn new() -> Self {
        let slots = || Slots { layers: 0, firsts: from_fn(|_| 0), ends: from_fn(|_| 0) };
        let shuffles = [[NO_SLOT; MAX_LANES]; ROUNDS];
        Self { own: slots(), shared: slots(), rounds: 0, shuffles, is_last: true }
    }

    /// Becomes the next pass of the placements `firsts[i]..ends[i]` of each lane i, and takes those off.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, firsts: &mut [u32; MAX_LANES], ends: &[u32]) {
        let lanes = lanes::<S>();
        let ends = &ends[..lanes];
        let mut needed = [0; MAX_LANES];
        for lane in 0..lanes {
            let nibbles = ends[lane].wrapping_sub(firsts[lane]).wrapping_add(3) / NIBBLE as u32;
            needed[lane] = nibbles.min(127) as u8;
        }
        let counts;
        (self.own.layers, self.shared.layers, counts, self.is_last) = shape::<S>(&needed);
        let [own, height] = [&self.own, &self.shared].map(|slots| (NIBBLE * slots.layers) as u32);
        self.own.firsts[..lanes].copy_from_slice(&firsts[..lanes]);
        self.own.ends[..lanes].copy_from_slice(ends);
        self.rounds = counts[..lanes].iter().fold(0, |most, &count| count.max(most)).into();
        if self.shared.layers > 0 {
            let mut bases = [0; MAX_LANES];
            for pool in (0..lanes).step_by(S::POOL) {
                let mut slot = 0;
                for eight in (pool..pool + S::POOL).step_by(8) {
                    // Each byte is the first slot of a lane. No sum is above the size of the pool.
                    let counts = u64::from_le_bytes(from_fn(|lane| counts[eight + lane]));
                    let next = (counts + slot).wrapping_mul(0x0101_0101_0101_0101);
                    let own_bases = next.wrapping_sub(counts).to_le_bytes();
                    slot = next >> 56;
                    bases[eight..eight + 8].copy_from_slice(&own_bases);
                    // A lane's slots that it does not take are written again, or else no lane adds them.
                    for (lane, base) in (eight..).zip(own_bases) {
                        let at = (pool + usize::from(base)).min(MAX_LANES);
                        let first = firsts[lane].wrapping_add(own);
                        let slots: [u32; ROUNDS] =
                            from_fn(|round| first.wrapping_add(height.wrapping_mul(round as u32)));
                        self.shared.firsts[at..at + ROUNDS].copy_from_slice(&slots);
                        self.shared.ends[at..at + ROUNDS].fill(ends[lane]);
                    }
                }
            }
            if S::POOL == S::BYTES {
                [self.shared.ends[S::BYTES - 1], self.shared.ends[lanes - 1]] = [0; 2];
            }
            for (shuffle, round) in self.shuffles.iter_mut().zip(0_u8..ROUNDS as u8) {
                for lane in 0..lanes {
                    let slot = bases[lane].wrapping_add(round);
                    shuffle[lane] = if round < counts[lane] { slot } else { NO_SLOT };
                }
            }
        }
        if !self.is_last {
            for lane in 0..lanes {
                let taken = height.wrapping_mul(counts[lane].into()).wrapping_add(own);
                firsts[lane] = firsts[lane].wrapping_add(taken).min(ends[lane]);
            }
        }
    }

    /// Each layer, as its slots and its number among those. The shared ones come first.
    pub fn layers(&self) -> impl Iterator<Item = (&Slots, usize)> {
        let kinds = [&self.shared, &self.own].into_iter();
        kinds.flat_map(|slots| (0..slots.layers).map(move |layer| (slots, layer)))
    }
}

/// The shared slots of this `height` that each lane takes for its nibbles above `level`, if there are enough.
#[inline(always)]
fn shared_slots<S: Simd>(needed: &PerLane, level: usize, height: usize) -> Option<PerLane> {
    let mut counts = [0_u8; MAX_LANES];
    for round in 0..ROUNDS {
        let below = (level + round * height).min(127) as i8;
        for lane in 0..lanes::<S>() {
            counts[lane] = counts[lane].wrapping_add(u8::from(needed[lane] as i8 > below));
        }
    }
    // A shuffle of a whole vector has no index for zero, and so needs an empty slot.
    let room = S::POOL - usize::from(S::POOL == S::BYTES);
    let mut fullest = 0;
    for pool in counts[..lanes::<S>()].chunks_exact(S::POOL) {
        fullest =
            fullest.max(pool.iter().map(|&count| u32::from(count)).fold(0, u32::wrapping_add));
    }
    (fullest as usize <= room).then_some(counts)
}

/// For lanes of so many nibbles: the own layers, the shared ones, the shared slots of each lane, and whether
/// those hold all.
#[inline(always)]
fn shape<S: Simd>(needed: &PerLane) -> (usize, usize, PerLane, bool) {
    let lanes = lanes::<S>();
    let most = usize::from(needed[..lanes].iter().fold(0, |most, &nibbles| nibbles.max(most)));
    let all = needed[..lanes].iter().map(|&nibbles| u32::from(nibbles)).fold(0, u32::wrapping_add);
    // The pools are never equally full.
    let least = ((all + all / 8) as usize).div_ceil(lanes);
    for layers in least..=PASS {
        if most <= layers {
            return (most, 0, [0; MAX_LANES], true);
        }
        for shared in (most - layers).div_ceil(ROUNDS - 1)..=layers {
            if let Some(counts) = shared_slots::<S>(needed, layers - shared, shared) {
                return (layers - shared, shared, counts, true);
            }
        }
    }
    let layers = least.div_ceil(least.div_ceil(PASS).max(2)).clamp(PASS / 2 + 1, PASS);
    let shared = layers.div_ceil(2);
    let mut level = layers - shared;
    loop {
        if let Some(counts) = shared_slots::<S>(needed, level, shared) {
            return (layers - shared, shared, counts, false);
        }
        level += 1 + level / 8;
    }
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
            let mut owners = Vec::new();
            let least = self.0 % 3 * 9;
            let spread = [2, 9, 20, 50, 150, 3000][self.0 as usize / 3 % 6];
            let [mut firsts, mut ends] = [[0; MAX_LANES]; 2];
            for lane in 0..lanes::<S>() {
                let bound = 1 + random.below(spread);
                firsts[lane] = owners.len() as u32;
                owners.resize(owners.len() + (least + random.below(bound)) as usize, Some(lane));
                ends[lane] = owners.len() as u32;
            }
            let mut pass = Pass::new();
            loop {
                pass.take::<S>(&mut firsts, &ends);
                let Pass { own, shared, rounds, shuffles, is_last } = &pass;
                assert!(own.layers + shared.layers <= PASS);
                for lane in 0..lanes::<S>() {
                    let pool = lane / S::POOL * S::POOL;
                    let slots = shuffles[..*rounds].iter().map(|round| round[lane]);
                    let slots = slots.filter(|&at| at != NO_SLOT);
                    let slots = slots.map(|at| (shared, pool + usize::from(at)));
                    for (kind, slot) in slots.chain([(own, lane)]) {
                        assert!(slot < pool + S::POOL);
                        let placements = kind.firsts[slot] as usize..kind.ends[slot] as usize;
                        for at in placements.take(NIBBLE * kind.layers) {
                            assert_eq!(owners[at].take(), Some(lane));
                        }
                    }
                }
                if *is_last {
                    break;
                }
            }
            assert!(owners.iter().all(Option::is_none));
        }
    }

    #[test]
    fn every_placement_counts_once_and_for_its_own_lane() {
        for isa in Isa::available() {
            (0..200).for_each(|seed| isa.with(Packs(seed)).unwrap());
        }
    }
}
