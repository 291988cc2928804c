//! Parts of a problem, for machines that share nothing.

use std::fmt;
use std::str::FromStr;

use super::Random;
use super::numbers::Numbers;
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
}

/// By how many shards the deal of a round is turned.
pub(super) fn turn(round: u64, count: u64) -> u64 {
    Random::new(round).below(count)
}

/// The I of the shard that is dealt `piece`, if there are `count` shards.
pub(super) fn index_of(piece: u64, count: u64) -> u64 {
    let (place, turn) = (piece % count, turn(piece / count, count));
    1 + place.checked_sub(turn).unwrap_or_else(|| count - turn + place)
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

/// One or more [`Shard`]s of the same N, written as in `3,7-9/60`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shards {
    count: u64,
    pub(super) indices: Numbers,
}

impl Shards {
    /// The shards `first` to `last` of `count`, which must exist.
    pub(crate) fn range([first, last]: [u64; 2], count: u64) -> Self {
        assert!(1 <= first && first <= last && last <= count);
        Self { count, indices: Numbers::of([[first, last]]) }
    }

    /// The N of `I/N`.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether one of them is dealt this piece, in a plan that has it.
    pub(crate) fn is_dealt(&self, piece: u64) -> bool {
        self.indices.meets([index_of(piece, self.count); 2])
    }
}

impl From<Shard> for Shards {
    fn from(shard: Shard) -> Self {
        Self::range([shard.index; 2], shard.count)
    }
}

impl fmt::Display for Shards {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.indices, self.count)
    }
}

impl FromStr for Shards {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed =
            || Error::Invalid("expected I/N, such as 3/100 or 3,7-9/100, with N below 2^64".into());
        let number = |word: &str| word.trim().parse::<u64>().map_err(|_| malformed());
        let (list, count) = text.split_once('/').ok_or_else(malformed)?;
        let count = number(count)?;
        if list.trim().is_empty() {
            refuse!(
                "no shard is named before the /; `status --missing` names none if all are done"
            );
        }
        let range = |words: &str| {
            let (first, last) = words.split_once('-').unwrap_or((words, words));
            let [first, last] = [number(first)?, number(last)?];
            if first > last {
                refuse!("the shards {first}-{last} run backwards; write {last}-{first}");
            }
            Shard::new(first, count).and(Shard::new(last, count)).map(|_| [first, last])
        };
        let ranges: Result<Vec<_>> = list.split(',').map(range).collect();
        Ok(Self { count, indices: Numbers::of(ranges?) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_shards_are_refused() {
        for text in ["", "3", "0/4", "5/4", "1/0", "-1/4", "1/2/3", "1/18446744073709551616"] {
            assert!(text.parse::<Shard>().is_err() && text.parse::<Shards>().is_err(), "{text}");
        }
        for text in ["/4", "1,/4", "3-2/4", "0-2/4", "2-5/4", "1-2-3/4", "1-/4", "1,2"] {
            assert!(text.parse::<Shards>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_list_has_one_spelling() {
        assert_eq!(" 9, 3,7 - 8,8 / 60".parse::<Shards>().unwrap().to_string(), "3,7-9/60");
    }
}
