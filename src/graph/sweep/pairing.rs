//! Which path ends belong together, and what a move does to that.
//!
//! A pattern's ends are numbered in slot order. A *pairing* gives each end's mate, in four bits, and
//! has zeros beyond the last end. Unpacked to a byte an end, any move changes it by four shuffles
//! whose tables depend on the pattern alone.
//!
//! ```text
//! mates = unpack(pairing)                          a byte an end, a pairing to each 16 bytes
//! mates = renamed[mates] | renamed[across[mates]]  follow the move, and number the ends anew
//! mates = mates[origin]                            put each end in its new place
//! pairing = CLOSED if the move joined two mates, else pack(mates) | fresh
//! ```

use once_cell::race::OnceBox;

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use crate::simd::ints::each_lane;
use crate::simd::{MAX_BYTES, Segment, Simd};

/// The most ends that a pairing holds.
pub(super) const MAX_ENDS: usize = 16;

/// What a move that closes a loop makes of a pairing. No pairing has this value, however many its ends.
pub(super) const CLOSED: u64 = u64::MAX;

/// The words behind a list of pairings that a splice may read or write.
pub(super) const PADDING: usize = MAX_BYTES / 8 - 1;

/// As an index, it makes a shuffle give 0.
const NONE: u8 = 0x80;

const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

/// The mate of an end. Ends 0 to 7 have the low nibbles, which makes unpacking cheap.
#[inline(always)]
pub(super) fn mate(pairing: u64, end: u32) -> u32 {
    (pairing >> shift(end)) as u32 & 15
}

/// The bits of a pairing that give `end` this mate.
pub(super) fn with_mate(end: u32, mate: u32) -> u64 {
    u64::from(mate) << shift(end)
}

#[inline(always)]
const fn shift(end: u32) -> u32 {
    end % 8 * 8 + end / 8 * 4
}

/// A change of pairing.
///
/// ```text
/// bits of a pairing    63..60 59..56  ...  15..12 11..8  7..4  3..0
/// the mate of end        15      7           9      1     8     0
/// ```
#[derive(Clone, Copy)]
pub(super) struct Splice {
    /// The new number of each old end, or 0 if it is an end no more.
    renamed: Segment,
    /// For each of two ends that the move connects, the other.
    across: Segment,
    /// The old end whose mate each new end takes.
    origin: Segment,
    /// The mates of two new ends that make a new path.
    fresh: u64,
    /// The pairing's bits under `.0` are `.1` exactly if the move would close a loop.
    closing: (u64, u64),
    /// The bits of the ends that there are afterwards.
    used: u64,
}

/// Every link, by whether each of its slots is an end, and how many ends are before each.
#[inline(always)]
fn links() -> &'static [Splice] {
    static LINKS: OnceBox<Vec<Splice>> = OnceBox::new();
    let side = |code: usize| (code % 2 == 1, code / 2);
    let link = |code| Splice::link(side(code / SIDES), side(code % SIDES));
    LINKS.get_or_init(|| Box::new((0..SIDES * SIDES).map(link).collect()))
}
const SIDES: usize = 2 * (MAX_ENDS + 1);

impl Splice {
    /// The change when a move connects two slots, the lower first, of a pattern that has these `ends`. Neither
    /// the pattern nor the result may have more than [`MAX_ENDS`].
    #[inline(always)]
    pub fn of_move(ends: u64, slots: [u32; 2]) -> Self {
        let side = |slot: u32| {
            2 * (ends & ((1 << (2 * slot)) - 1)).count_ones() as usize
                + (ends >> (2 * slot) & 1) as usize
        };
        let after = (ends ^ 1 << (2 * slots[0]) ^ 1 << (2 * slots[1])).count_ones();
        Self { used: used(after), ..links()[side(slots[0]) * SIDES + side(slots[1])] }
    }

    /// Puts the ends in another order, in which they had these numbers.
    #[inline(always)]
    pub fn reordering(order: &[u8]) -> Self {
        let (mut renamed, mut origin) = ([0; 16], [NONE; 16]);
        for (new, &old) in (0..).zip(order) {
            (renamed[usize::from(old % 16)], origin[usize::from(new % 16)]) = (new, old);
        }
        let used = used(order.len() as u32);
        Self { renamed, across: [NONE; 16], origin, fresh: 0, closing: (0, 1), used }
    }

    /// Each side is whether its slot is an end, and how many ends come before the slot.
    fn link(low: (bool, usize), high: (bool, usize)) -> Self {
        // The ends afterwards: the old ones, and `None` for a slot that becomes one.
        let mut after = Vec::with_capacity(MAX_ENDS + 3);
        for old in 0..=MAX_ENDS {
            after.extend([low, high].iter().filter(|&&side| side == (false, old)).map(|_| None));
            if ![low, high].contains(&(true, old)) {
                after.push(Some(old));
            }
        }
        let lost: Vec<_> =
            [low, high].iter().filter(|side| side.0).map(|side| side.1 % 16).collect();
        let mut splice = Self::reordering(&[]);
        let mut new_path = Vec::new();
        for (new, old) in after.into_iter().take(MAX_ENDS).enumerate() {
            // If one slot was an end, the other takes over from it.
            match old.or(lost.first().copied()).filter(|&old| old < MAX_ENDS) {
                Some(old) => (splice.renamed[old], splice.origin[new]) = (new as u8, old as u8),
                None if old.is_none() => new_path.push(new as u32),
                None => {}
            }
        }
        if let [a, b] = new_path[..] {
            splice.fresh = with_mate(a, b) | with_mate(b, a);
        }
        if let [a, b] = lost[..] {
            (splice.across[a], splice.across[b]) = (b as u8, a as u8);
            splice.closing = (with_mate(a as u32, 15), with_mate(a as u32, b as u32));
        }
        splice
    }

    /// Writes what becomes of each of the `padded` pairings to `out`. Both lists end in [`PADDING`].
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, padded: &[u64], out: &mut [u64]) {
        let renamed = simd.gather(|_| self.renamed);
        let across = simd.gather(|_| self.across);
        let origin = simd.gather(|_| self.origin);
        let length = padded.len().wrapping_sub(PADDING).wrapping_add(S::BYTES / 8 - 1);
        let from = cast_slice(&padded[..length]).chunks_exact(S::BYTES);
        for (from, to) in from.zip(cast_slice_mut(&mut out[..length]).chunks_exact_mut(S::BYTES)) {
            let old: S::Vector = pod_read_unaligned(from);
            let low = each_lane(old, old, |word: u64, _| (word & LOW_NIBBLES).to_le());
            let high = each_lane(old, old, |word: u64, _| (word >> 4 & LOW_NIBBLES).to_le());
            let mut both = simd.zip_words(low, high);
            for mates in &mut both {
                let renamed = simd.shuffle(renamed, *mates);
                // An end whose mate is connected to another end gets that one's mate.
                let beyond = simd.shuffle(renamed, simd.shuffle(across, *mates));
                *mates = simd.shuffle(each_lane(renamed, beyond, |a: u64, b| a | b), origin);
            }
            let [low, high] = simd.zip_words(both[0], both[1]);
            let new =
                each_lane(low, high, |low: u64, high| u64::from_le(low) | u64::from_le(high) << 4);
            let new = each_lane(new, old, |new: u64, old| {
                let closes = u64::from((old & self.closing.0 == self.closing.1) | (old == CLOSED))
                    .wrapping_neg();
                new & self.used | self.fresh | closes & CLOSED
            });
            to.copy_from_slice(bytes_of(&new));
        }
    }
}

/// The bits of the first `ends` ends.
#[inline(always)]
fn used(ends: u32) -> u64 {
    const USED: [u64; MAX_ENDS + 1] = {
        let (mut table, mut end) = ([0; MAX_ENDS + 1], 0);
        while end < MAX_ENDS {
            table[end + 1] = table[end] | 15 << shift(end as u32);
            end += 1;
        }
        table
    };
    USED[ends as usize]
}
