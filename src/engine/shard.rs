//! Parts of a problem, for machines that share nothing.

use std::fmt;
use std::str::FromStr;

use super::Random;
use super::ledger::Ledger;
use crate::error::refuse;
use crate::{Error, Result};

/// Part I of N of a problem's pieces, written `I/N`.
///
/// Pieces are dealt like cards, N to a round, so every shard gets heavy and light ones alike. Each
/// round starts at a scattered shard, so that no period in the pieces' costs falls in step with N.
/// The rule is part of the checkpoint format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The one shard that holds every piece.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Part `index` of `count`, from 1. If there are more shards than pieces, some are empty.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if !(1..=count).contains(&index) {
            refuse!(
                "there is no shard {index}/{count}; shards count from 1, so I/N needs 1 <= I <= N"
            );
        }
        Ok(Self { index, count })
    }

    /// The I of `I/N`.
    pub fn index(self) -> u64 {
        self.index
    }

    /// The N of `I/N`.
    pub fn count(self) -> u64 {
        self.count
    }

    /// This shard's pieces, of a plan that has `pieces`.
    pub(crate) fn of(self, pieces: u64) -> Hand {
        let rounds = pieces / self.count;
        Hand { shard: self, len: rounds + u64::from(self.place(rounds) < pieces % self.count) }
    }

    /// Which of a round's pieces falls to this shard.
    fn place(self, round: u64) -> u64 {
        if self.count == 1 {
            return 0;
        }
        let turn = Random::new(round).below(self.count);
        ((u128::from(self.index - 1) + u128::from(turn)) % u128::from(self.count)) as u64
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse()));
        let Some((Ok(index), Ok(count))) = numbers else {
            refuse!("expected I/N, such as 3/100, with N below 2^64");
        };
        Self::new(index, count)
    }
}

/// The pieces that one shard is dealt, in rising order: one from each round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hand {
    shard: Shard,
    pub len: u64,
}

impl Hand {
    /// The round in which `piece` is dealt to this shard, if it is.
    pub fn round(self, piece: u64) -> Option<u64> {
        Some(piece / self.shard.count).filter(|&at| at < self.len && self.piece(at) == piece)
    }
}

impl Ledger for Hand {
    fn saves(&self) -> bool {
        false
    }

    fn len(&self) -> u64 {
        self.len
    }

    fn piece(&self, position: u64) -> u64 {
        position * self.shard.count + self.shard.place(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dealt(index: u64, count: u64, pieces: u64) -> Vec<u64> {
        let hand = Shard::new(index, count).unwrap().of(pieces);
        (0..hand.len).map(|round| hand.piece(round)).collect()
    }

    #[test]
    fn shards_hold_every_piece_once() {
        for (count, pieces) in (1..30).flat_map(|count| (0..70).map(move |all| (count, all))) {
            let mut all: Vec<_> = (1..=count).flat_map(|i| dealt(i, count, pieces)).collect();
            all.sort_unstable();
            assert_eq!(all, Vec::from_iter(0..pieces), "{count} shards");
            let hand = Shard::new(count, count).unwrap().of(pieces);
            let held = (0..2 * pieces).filter(|&piece| hand.round(piece).is_some());
            assert_eq!(Vec::from_iter(held), dealt(count, count, pieces));
        }
    }

    #[test]
    fn the_largest_numbers_do_not_wrap() {
        assert!(dealt(u64::MAX, u64::MAX, 5).is_empty());
        assert_eq!(dealt(u64::MAX, u64::MAX, u64::MAX).len(), 1);
    }

    #[test]
    fn a_period_in_the_pieces_is_spread_over_the_shards() {
        for index in 1..=10 {
            let heavy = dealt(index, 10, 100_000).iter().filter(|&piece| piece % 10 == 0).count();
            assert!((900..1100).contains(&heavy), "shard {index} has {heavy}");
        }
    }

    #[test]
    fn bad_shards_are_refused() {
        for text in ["", "3", "0/4", "5/4", "1/0", "-1/4", "1/2/3", "1/18446744073709551616"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
