//! The pieces that some shards are dealt.

use super::ledger::Ledger;
use super::shard::{Shards, turn};

/// Those pieces in rising order, perhaps without some. The list is computed and never stored.
#[derive(Clone, Debug)]
pub(crate) struct Hand {
    /// The N of `I/N`.
    count: u64,
    /// For each range of the shards: its first, counted from 0, and how many shards come before it. Last
    /// come `count` and their number.
    starts: Vec<[u64; 2]>,
    /// For each piece that is left out, in order, how many before it are not.
    kept_before: Vec<u64>,
    pub len: u64,
}

impl Shards {
    /// Their pieces, of a plan that has so many.
    pub(crate) fn of(&self, pieces: u64) -> Hand {
        self.of_all_but(pieces, [])
    }

    /// The same without these. They may come in any order, repeat, or be of other shards.
    pub(crate) fn of_all_but(&self, pieces: u64, others: impl IntoIterator<Item = u64>) -> Hand {
        let (mut starts, mut shards) = (Vec::new(), 0);
        for [first, last] in self.indices.ranges() {
            starts.push([first - 1, shards]);
            shards += last - first + 1;
        }
        starts.push([self.count(), shards]);
        let mut hand = Hand { count: self.count(), starts, kept_before: Vec::new(), len: 0 };
        let others = others.into_iter().filter(|&piece| piece < pieces && self.is_dealt(piece));
        let mut positions = Vec::from_iter(others.map(|piece| hand.dealt_before(piece)));
        positions.sort_unstable();
        positions.dedup();
        hand.len = hand.dealt_before(pieces) - positions.len() as u64;
        hand.kept_before = positions.into_iter().zip(0..).map(|(at, others)| at - others).collect();
        hand
    }
}

/// Shards count from 0 here. A round gives its first piece to shard `count - turn`, and goes round from there.
impl Hand {
    fn shards(&self) -> u64 {
        self.starts[self.starts.len() - 1][1]
    }

    /// Whether it holds this piece.
    pub fn has(&self, piece: u64) -> bool {
        let (mut low, mut high) = (0, self.len);
        while low < high {
            let middle = low + (high - low) / 2;
            if self.piece(middle) < piece { low = middle + 1 } else { high = middle }
        }
        low < self.len && self.piece(low) == piece
    }

    /// How many of its shards are below this one.
    fn shards_below(&self, shard: u64) -> u64 {
        let next = self.starts.partition_point(|start| start[0] < shard);
        let Some([first, before]) = next.checked_sub(1).map(|at| self.starts[at]) else { return 0 };
        (before + (shard - first)).min(self.starts[next][1])
    }

    /// The shard that has so many of its shards below it.
    fn shard(&self, below: u64) -> u64 {
        let [first, before] = self.starts[self.starts.partition_point(|at| at[1] <= below) - 1];
        first + (below - before)
    }

    /// How many pieces below this one it is dealt.
    fn dealt_before(&self, piece: u64) -> u64 {
        let (round, place) = (piece / self.count, piece % self.count);
        let turn = turn(round, self.count);
        let late = self.shards_below(self.count - turn);
        let in_round = match place.checked_sub(turn) {
            None => self.shards_below(self.count - turn + place) - late,
            Some(shard) => self.shards() - late + self.shards_below(shard),
        };
        round * self.shards() + in_round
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
        let position = position + self.kept_before.partition_point(|&kept| kept <= position) as u64;
        if self.shards() == self.count {
            return position;
        }
        let (round, at) = (position / self.shards(), position % self.shards());
        let turn = turn(round, self.count);
        let late = self.shards_below(self.count - turn);
        let place = match at.checked_sub(self.shards() - late) {
            None => self.shard(late + at) - (self.count - turn),
            Some(at) => self.shard(at) + turn,
        };
        round * self.count + place
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Random;

    fn all(hand: &Hand) -> Vec<u64> {
        (0..hand.len).map(|position| hand.piece(position)).collect()
    }

    fn dealt(shards: &str, pieces: u64) -> Vec<u64> {
        all(&shards.parse::<Shards>().unwrap().of(pieces))
    }

    #[test]
    fn a_hand_is_what_the_documented_rule_deals_to_its_shards() {
        let mut random = Random::new(1);
        for (count, pieces) in (1..20).flat_map(|count| (0..50).map(move |all| (count, all))) {
            let indices =
                Vec::from_iter((0..=random.below(count)).map(|_| 1 + random.below(count)));
            let others = Vec::from_iter((0..random.below(9)).map(|_| random.below(60)));
            let piece = |round, index| round * count + (index - 1 + turn(round, count)) % count;
            let is_dealt = |at: u64| indices.iter().any(|&index| piece(at / count, index) == at);
            let list = Vec::from_iter(indices.iter().map(u64::to_string)).join(",");
            let shards: Shards = format!("{list}/{count}").parse().unwrap();
            assert!((0..pieces).all(|at| shards.is_dealt(at) == is_dealt(at)));
            let expected = (0..pieces).filter(|at| is_dealt(*at) && !others.contains(at));
            let hand = shards.of_all_but(pieces, others.clone());
            assert_eq!(all(&hand), Vec::from_iter(expected));
            assert_eq!(all(&hand), Vec::from_iter((0..60).filter(|&at| hand.has(at))));
        }
    }

    #[test]
    fn the_largest_numbers_do_not_wrap() {
        let most = u64::MAX;
        assert!(dealt(&format!("{most}/{most}"), 5).is_empty());
        assert_eq!(dealt(&format!("{most}/{most}"), most).len(), 1);
        assert_eq!(dealt(&format!("1-{most}/{most}"), 3), [0, 1, 2]);
        let hand = format!("2-{most}/{most}").parse::<Shards>().unwrap().of(most);
        assert_eq!((hand.len, hand.piece(most - 2)), (most - 1, most - 1));
    }

    #[test]
    fn a_period_in_the_pieces_is_spread_over_the_shards() {
        for index in 1..=10 {
            let pieces = dealt(&format!("{index}/10"), 100_000);
            let heavy = pieces.iter().filter(|&piece| piece % 10 == 0).count();
            assert!((900..1100).contains(&heavy), "shard {index} has {heavy}");
        }
    }
}
