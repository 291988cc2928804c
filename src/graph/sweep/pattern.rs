//! The bits of a pattern.
//!
//! A *slot* holds a vertex from its first edge until it is retired. Slots are in the order in which they were
//! filled. The fields above the hub are there only if the problem needs them.
//!
//! ```text
//! | length | odd | closed | hub | ... | slot 1 | slot 0 |      two bits for each degree so far
//! ```

use super::network::Network;

/// The low bit of every pair.
pub(super) const ONES: u64 = 0x5555_5555_5555_5555;

/// The most that one choice adds to the length.
const LONGEST_CHOICE: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Format {
    /// The hub's slot, and so the number of the others.
    pub hub: u32,
    /// The bit that says that the loop is complete, that for an odd number of odd edges, and the lowest of the
    /// length. Each may be 0.
    pub closed: u64,
    pub odd: u64,
    pub length: u64,
    /// The bits of those three fields.
    pub extra_bits: u32,
    /// The pattern of having chosen nothing, which is the least. Its length is not 0, so that undoing a choice never borrows.
    pub first: u64,
    pub most_length: u64,
}

impl Format {
    /// `closes` is whether a loop may be completed before the join.
    pub fn new(network: &Network, closes: bool) -> Self {
        let most_length = network.max_length.map_or(0, u64::from);
        let margin = ((most_length + 1).next_power_of_two() / 2).max(LONGEST_CHOICE);
        let length_bits = network.max_length.map_or(0, |_| (most_length + 2 * margin).ilog2() + 1);
        let widths = [u32::from(closes), network.is_odd.into(), length_bits];
        let extra_bits: u32 = widths.iter().sum();
        let hub = (64 - extra_bits) / 2 - 1;
        let [closed, odd, length] = [0, 1, 2].map(|field| match widths[field] {
            0 => 0,
            _ => 1 << (2 * hub + 2 + widths[..field].iter().sum::<u32>()),
        });
        Self { hub, closed, odd, length, extra_bits, first: margin * length, most_length }
    }

    /// The low bits of the slots, that of the hub included.
    #[inline(always)]
    pub fn ones(&self) -> u64 {
        ONES >> (62 - 2 * self.hub)
    }

    /// The greatest pattern whose length is allowed.
    pub fn last(&self) -> u64 {
        (self.first + self.most_length * self.length) | self.length.wrapping_sub(1)
    }
}

/// What a step does to the places of the slots, in the form that inner loops take.
///
/// A *sum* is a pattern plus a choice. Retiring a slot, whose degree is then 2, moves those above it down.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    ones: u64,
    /// The bits of a sum that move, the retired slot's degree, and the bits that stay.
    moved: u64,
    retired: u64,
    kept: u64,
}

impl Shift {
    pub fn new(format: &Format, retired: Option<u32>) -> Self {
        let from = |slot: u32| !0 << (2 * slot) & !(!0 << (2 * format.hub));
        let (moved, kept) = retired.map_or((0, !0), |slot| (from(slot + 1), !from(slot)));
        Self {
            ones: format.ones(),
            moved,
            retired: retired.map_or(0, |slot| 2 << (2 * slot)),
            kept,
        }
    }

    /// The pattern that a sum leads to.
    #[inline(always)]
    pub fn lowered(&self, sum: u64) -> u64 {
        sum & self.kept | (sum & self.moved) >> 2
    }

    /// The inverse of that. Both keep the order of patterns.
    #[inline(always)]
    pub fn lifted(&self, pattern: u64) -> u64 {
        pattern & self.kept | pattern << 2 & self.moved | self.retired
    }

    /// The slots of degree 1, at their low bits.
    #[inline(always)]
    pub fn ends(&self, pattern: u64) -> u64 {
        pattern & self.ones
    }

    /// A pattern with both bits set in each slot of degree 2, so that a mask can ask for a least degree.
    #[inline(always)]
    pub fn filled(&self, pattern: u64) -> u64 {
        pattern | pattern >> 1 & self.ones
    }
}
