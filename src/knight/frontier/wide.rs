//! Adds a move to a pairing one end at a time. It is the plain twin of [`Splice`], and serves the one
//! pattern that has too many ends for that: on a board of width 8, every live square and the hub.
//!
//! Such a pairing is stored as the mates of its pieces' lower ends, five bits each.
//!
//! [`Splice`]: super::pairing::Splice

use super::pairing::{MAX_ENDS, mate, with_mate};
use super::schedule::{HUB, path_ends};

const SLOTS: usize = HUB as usize + 1;

/// Whether a pattern has too many ends for a [`Splice`](super::pairing::Splice).
#[inline(always)]
pub(super) fn is_wide(pattern: u64) -> bool {
    path_ends(pattern).count_ones() as usize > MAX_ENDS
}

/// The pairing after a move between two slots of a pattern, or `None` if that closes a loop.
pub(super) fn after_move(pattern: u64, pairing: u64, [a, b]: [u32; 2]) -> Option<u64> {
    // Each slot's mate. A slot that is no end is its own.
    let mut mates: [usize; SLOTS] = std::array::from_fn(|slot| slot);
    let ends: Vec<usize> = (0..SLOTS).filter(|slot| pattern >> (2 * slot) & 1 == 1).collect();
    let mut rest = pairing;
    for (end, &slot) in ends.iter().enumerate() {
        if !is_wide(pattern) {
            mates[slot] = ends[mate(pairing, end as u32) as usize];
        } else if mates[slot] == slot {
            let mate = ends[rest as usize & 31];
            (mates[slot], mates[mate], rest) = (mate, slot, rest >> 5);
        }
    }

    let (a, b) = (a as usize, b as usize);
    let (beyond_a, beyond_b) = (mates[a], mates[b]);
    if beyond_a == b {
        return None;
    }
    (mates[a], mates[b]) = (a, b);
    (mates[beyond_a], mates[beyond_b]) = (beyond_b, beyond_a);

    let ends: Vec<usize> = (0..SLOTS).filter(|&slot| mates[slot] != slot).collect();
    let pairs = (0..)
        .zip(&ends)
        .map(|(end, &slot)| (end, ends.partition_point(|&other| other < mates[slot]) as u32));
    Some(if ends.len() <= MAX_ENDS {
        pairs.fold(0, |pairing, (end, mate)| pairing | with_mate(end, mate))
    } else {
        let pieces = pairs.filter(|(end, mate)| end < mate);
        pieces.zip(0..).fold(0, |pairing, ((_, mate), at)| pairing | u64::from(mate) << (5 * at))
    })
}
