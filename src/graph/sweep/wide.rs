//! Adds a move to a pairing one end at a time. It is the plain twin of [`Splice`], and serves the few
//! patterns that have too many ends for that.
//!
//! Such a pairing is stored as the mates of its paths' lower ends, five bits each, or if those are too many as its rank.
//!
//! [`Splice`]: super::pairing::Splice

use super::loops::{self, Mates};
use super::pairing::{MAX_ENDS, mate, with_mate};
use crate::bits::members;

/// The most ends whose mates fit a word.
const LISTED: u32 = 24;

/// Whether these ends of a pattern are too many for a [`Splice`](super::pairing::Splice).
#[inline(always)]
pub(super) fn is_wide(ends: u64) -> bool {
    ends.count_ones() as usize > MAX_ENDS
}

/// The mates of a pairing of so many ends.
#[inline(always)]
pub(super) fn mates(mut pairing: u64, ends: u32) -> Mates {
    let mut mates = [0; 32];
    if ends as usize <= MAX_ENDS {
        (0..MAX_ENDS).for_each(|end| mates[end] = mate(pairing, end as u32) as u8);
        return mates;
    } else if ends > LISTED {
        return loops::mates(pairing, ends as usize / 2);
    }
    let mut left = (1_u32 << ends) - 1;
    for _ in 0..ends / 2 {
        let end = left.trailing_zeros() % 32;
        let mate = pairing as u32 % 32;
        (mates[end as usize], mates[mate as usize]) = (mate as u8, end as u8);
        (left, pairing) = (left ^ 1 << end ^ 1 << mate, pairing >> 5);
    }
    mates
}

/// The inverse of [`mates`].
#[inline(always)]
fn pairing(ends: u32, mate: impl Fn(u32) -> u32) -> u64 {
    if ends as usize <= MAX_ENDS {
        return (0..ends).fold(0, |pairing, end| pairing | with_mate(end, mate(end)));
    } else if ends > LISTED {
        return loops::rank_of(u32::MAX >> (32 - ends), mate);
    }
    let (mut left, mut pairing) = ((1_u32 << ends) - 1, 0);
    for path in 0..ends / 2 {
        let end = left.trailing_zeros() % 32;
        let mate = mate(end) % 32;
        (left, pairing) = (left ^ 1 << end ^ 1 << mate, pairing | u64::from(mate) << (5 * path));
    }
    pairing
}

/// A move between two slots of a pattern.
pub(super) struct Move {
    /// How many ends there are before it, and after it.
    ends: [u32; 2],
    /// The numbers of its slots as ends. One that is no end yet has a spare number, and is its own mate.
    link: [u8; 2],
    /// The new number of each end, and the old number of each new one.
    renamed: [u8; 64],
    origin: Mates,
}

const SPARE: [u8; 2] = [32, 33];

impl Move {
    /// `ends` are those of the pattern before it.
    pub fn new(ends: u64, slots: [u32; 2]) -> Self {
        let mut change = Self { ends: [0; 2], link: SPARE, renamed: [0; 64], origin: [0; 32] };
        for slot in members(ends | 1 << (2 * slots[0]) | 1 << (2 * slots[1])).map(|bit| bit / 2) {
            let is_end = ends >> (2 * slot) & 1 == 1;
            let side = slots.iter().position(|&at| at == slot);
            let old = side.filter(|_| !is_end).map_or(change.ends[0] as u8, |side| SPARE[side]);
            side.inspect(|&side| change.link[side] = old);
            change.ends[0] += u32::from(is_end);
            if is_end != side.is_some() {
                change.renamed[usize::from(old)] = change.ends[1] as u8;
                change.origin[change.ends[1] as usize] = old;
                change.ends[1] += 1;
            }
        }
        change
    }

    /// The pairing afterwards, or `None` if the move closes a loop.
    #[inline(always)]
    pub fn apply(&self, before: u64) -> Option<u64> {
        let mut all = [0; 64];
        all[..32].copy_from_slice(&mates(before, self.ends[0]));
        let (mut mates, at) = (all, |end: u8| usize::from(end % 64));
        SPARE.iter().for_each(|&spare| mates[at(spare)] = spare);
        let [a, b] = self.link.map(|end| mates[at(end)]);
        (mates[at(a)], mates[at(b)]) = (b, a);
        let mate = |end: u32| self.renamed[at(mates[at(self.origin[end as usize % 32])])].into();
        (a != self.link[1]).then(|| pairing(self.ends[1], mate))
    }
}
