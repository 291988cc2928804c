//! A shift of the board turns each half of a set round. All turns of a half are a *ring*.

use crate::bits::members;

/// The turns of a half, in rising order.
pub type Ring = Vec<u32>;

fn turns(half: u32, side: u32) -> impl Iterator<Item = u32> {
    (0..side).map(move |turn| (half << turn | half >> (side - turn)) & ((1 << side) - 1))
}

pub fn ring(half: u32, side: u32) -> Ring {
    distinct(turns(half, side).chain([half]))
}

/// The least half of a ring, by which it is known.
pub fn least_turn(half: u32, side: u32) -> u32 {
    turns(half, side).min().unwrap_or(half)
}

/// The least halves of all rings that have `queens` out of `side`.
pub fn leasts(side: u32, queens: u32) -> impl Iterator<Item = u32> {
    (0..1_u32 << side)
        .filter(move |&half| half.count_ones() == queens && half == least_turn(half, side))
}

pub fn distinct(halves: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut halves = Vec::from_iter(halves);
    halves.sort_unstable();
    halves.dedup();
    halves
}

/// The sum of the distances between all pairs of members, round the ring.
pub fn ring_spread(half: u32, side: u32) -> u32 {
    let distance = |i: u32, j: u32| i.abs_diff(j).min(side - i.abs_diff(j));
    members(half).flat_map(|i| members(half).map(move |j| distance(i, j))).sum()
}
