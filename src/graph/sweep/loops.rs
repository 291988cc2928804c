//! For each pairing of one list, the total weight of those in another that make one loop with it.
//!
//! Testing every pair would take the product of the lengths. Instead, the pairings of the first list
//! are grouped by the mate of end 0. Splicing that one path into all of the second list leaves the
//! same question with two ends fewer, on a list that has shrunk by merging.
//!
//! A pairing of k paths is named by its *rank* below (2k - 1)!!: the mate of the lowest end among
//! the others is the top digit, and the rank of what remains is the rest.

use once_cell::race::OnceBox;

use super::pairing::mate;
use crate::Result;
use crate::engine::Context;

/// The most paths of a meeting.
const MAX_PATHS: usize = 16;

/// The mate of each end.
pub(super) type Mates = [u8; 2 * MAX_PATHS];

/// The most paths whose splices are kept in tables.
pub(super) const TABLED: usize = 7;

/// The most paths for which lists are merged in an array with a place for each rank.
const DENSE: usize = 8;

/// How many pairings there are of each number of paths.
pub(super) const PAIRINGS: [u64; MAX_PATHS + 1] = {
    let (mut all, mut paths) = ([1; MAX_PATHS + 1], 1);
    while paths <= MAX_PATHS {
        all[paths] = all[paths - 1] * (2 * paths as u64 - 1);
        paths += 1;
    }
    all
};

/// With at most this many paths, each pairing's partners are simply listed.
const FEW: usize = 4;

/// Where there is no table, so few pairings are tested against each of the others.
const TESTED: usize = 4;

/// The rank of the pairing in which each of the ends `left` has the mate `mate(end)`.
#[inline(always)]
pub(super) fn rank_of(mut left: u32, mate: impl Fn(u32) -> u32) -> u64 {
    let mut rank = 0_u64;
    for paths in (2..=u64::from(left.count_ones() / 2)).rev() {
        let mate = 1_u32 << (mate(left.trailing_zeros()) % 32);
        left &= left.wrapping_sub(1);
        let digit = (left & mate.wrapping_sub(1)).count_ones();
        rank = rank.wrapping_mul(2 * paths - 1).wrapping_add(digit.into());
        left ^= mate;
    }
    rank
}

/// The same for at most 8 paths.
#[inline(always)]
pub(super) fn rank(pairing: u64, paths: usize) -> u64 {
    rank_of(
        (1 << (2 * paths)) - 1,
        #[inline(always)]
        |end| mate(pairing, end),
    )
}

/// The mates of the pairing with this rank.
pub(super) fn mates(mut rank: u64, paths: usize) -> Mates {
    // It is built from its last path, among ends that are numbered as if the earlier paths were not there.
    let mut mates = [0; 2 * MAX_PATHS];
    let mut ends = [0_u8; 2 * MAX_PATHS];
    for path in 0..paths {
        let choices = 2 * path as u64 + 1;
        let mate = (rank % choices) as u8 + 1;
        rank /= choices;
        ends =
            ends.map(|end| end.wrapping_add(1).wrapping_add((end.wrapping_add(1) >= mate).into()));
        ends = std::array::from_fn(|at| match at.wrapping_sub(2 * path) {
            0 => 0,
            1 => mate,
            _ => ends[at],
        });
    }
    for &[a, b] in &ends.as_chunks().0[..paths] {
        (mates[usize::from(a % 32)], mates[usize::from(b % 32)]) = (b, a);
    }
    mates
}

/// The rank after ends 0 and `end` are connected, or one past the last if that closes a loop.
#[inline(always)]
fn spliced(mut mates: Mates, paths: usize, end: usize) -> u64 {
    let a = mates[0];
    let b = mates[end];
    if b == 0 {
        return PAIRINGS[paths - 1];
    }
    (mates[usize::from(a)], mates[usize::from(b)]) = (b, a);
    rank_of(u32::MAX >> (32 - 2 * paths) ^ 1 ^ 1 << end, |end| mates[end as usize].into())
}

static SPLICES: [OnceBox<Vec<Vec<u16>>>; TABLED + 1] = [const { OnceBox::new() }; TABLED + 1];

/// [`spliced`] for each end from 1 and every rank, of 2 to [`TABLED`] paths.
pub(super) fn splice_tables(paths: usize) -> &'static [Vec<u16>] {
    SPLICES[paths].get_or_init(|| {
        let all = Vec::from_iter((0..PAIRINGS[paths]).map(|rank| mates(rank, paths)));
        let table = |end| all.iter().map(|&mates| spliced(mates, paths, end) as u16).collect();
        Box::new((1..2 * paths).map(table).collect())
    })
}

/// Those tables, if they are at hand or worth making after so many splices without them.
fn splices(paths: usize, without: u64) -> Option<&'static [Vec<u16>]> {
    (has_tables(paths) || paths <= TABLED && without > 2 * PAIRINGS[paths])
        .then(|| splice_tables(paths))
}

pub(super) fn has_tables(paths: usize) -> bool {
    SPLICES.get(paths).is_some_and(|tables| tables.get().is_some())
}

/// For each rank of 1 to [`FEW`] paths, the ranks that make one loop with it.
fn partners(paths: usize) -> &'static [Vec<u8>] {
    static TABLES: [OnceBox<Vec<Vec<u8>>>; FEW + 1] = [const { OnceBox::new() }; FEW + 1];
    TABLES[paths].get_or_init(|| {
        let all: Vec<_> = (0..PAIRINGS[paths]).map(|rank| mates(rank, paths)).collect();
        let of = |one| {
            (0..all.len() as u8)
                .filter(|&other| is_one_loop(one, &all[other as usize], paths))
                .collect()
        };
        Box::new(all.iter().map(of).collect())
    })
}

/// Whether two pairings make a single loop: the walk from end 0 returns only after every path.
pub(super) fn is_one_loop(one: &Mates, other: &Mates, paths: usize) -> bool {
    let walk =
        std::iter::successors(Some(0), |&end| Some(other[usize::from(one[usize::from(end)])]));
    walk.skip(1).take(paths - 1).all(|end| end != 0)
}

/// A rank and a weight, which is not 0. All the weights of a list together fit 64 bits.
pub(super) type Weighted = (u64, u64);

/// Buffers for each number of paths.
#[derive(Default)]
pub(super) struct Matcher {
    levels: [Level; MAX_PATHS],
}

#[derive(Default)]
struct Level {
    /// By rank, and zero between uses.
    weights: Vec<u64>,
    list: Vec<Weighted>,
    /// Where there is no table, the mates of the list that it is made from.
    mates: Vec<Mates>,
    /// How many it has spliced so.
    spliced: u64,
}

impl Matcher {
    /// The memory of its buffers.
    pub fn bytes(&self) -> usize {
        let words = |level: &Level| {
            level.weights.capacity() + 2 * level.list.capacity() + 4 * level.mates.capacity()
        };
        8 * self.levels.iter().map(words).sum::<usize>()
    }

    /// Sets `sums[i]` to the weight of the `others` that make one loop with `ranks[i]`. The ranks are
    /// in rising order, and `paths` is at least 1.
    pub fn weigh(
        &mut self,
        paths: usize,
        ranks: &[u64],
        sums: &mut [u64],
        others: &[Weighted],
        context: &Context,
    ) -> Result<()> {
        weigh(&mut self.levels[..paths], 0, ranks, sums, others, context)
    }
}

/// `levels` are as many as the paths. `base` has to be taken off each of `ranks`.
fn weigh(
    levels: &mut [Level],
    base: u64,
    ranks: &[u64],
    sums: &mut [u64],
    others: &[Weighted],
    context: &Context,
) -> Result<()> {
    let paths = levels.len();
    if paths <= FEW {
        let others = others.iter().map(|&(rank, weight)| (rank as u8, weight));
        weigh_few(paths, base, ranks, others, sums);
        return Ok(());
    }
    let (level, below) = levels.split_last_mut().expect("there are several");
    let closed = PAIRINGS[paths - 1];
    let mut first = 0;
    let mut decoded = std::mem::take(&mut level.mates);
    let tables = splices(paths, level.spliced);
    if tables.is_none() {
        decoded.splice(.., others.iter().map(|&(rank, _)| mates(rank, paths)));
        level.spliced += (others.len() * ranks.len().min(paths)) as u64;
    }
    while first < ranks.len() {
        let digit = (ranks[first] - base) / closed;
        let end = digit as usize + 1;
        let base = base + digit * closed;
        let last = first + ranks[first..].partition_point(|&rank| rank < base + closed);
        let ranks = &ranks[first..last];
        let sums = &mut sums[first..last];
        first = last;
        match tables.map(|tables| &tables[end - 1]) {
            None if ranks.len() <= TESTED => {
                for (rank, sum) in ranks.iter().zip(sums) {
                    let own = mates(rank - base + digit * closed, paths);
                    let pairs = decoded.iter().zip(others);
                    *sum = pairs.filter(|it| is_one_loop(&own, it.0, paths)).map(|it| it.1.1).sum();
                }
                continue;
            }
            None => {
                context.poll()?;
                level.merge(closed, others, |at, _| spliced(decoded[at], paths, end));
            }
            Some(table) if paths == FEW + 1 => {
                let others =
                    others.iter().map(|&(rank, weight)| (table[rank as usize] as u8, weight));
                weigh_few(FEW, base, ranks, others, sums);
                continue;
            }
            Some(table) => level.merge(closed, others, |_, rank| table[rank as usize].into()),
        }
        weigh(below, base, ranks, sums, &level.list, context)?;
    }
    level.mates = decoded;
    Ok(())
}

#[inline(always)]
fn weigh_few(
    paths: usize,
    base: u64,
    ranks: &[u64],
    others: impl Iterator<Item = (u8, u64)>,
    sums: &mut [u64],
) {
    let mut weights = [0_u64; 128];
    let partners = partners(paths);
    for (rank, weight) in others {
        let sum = &mut weights[usize::from(rank) % 128];
        *sum = sum.wrapping_add(weight);
    }
    for (rank, sum) in ranks.iter().zip(sums) {
        let partners = &partners[(rank - base) as usize][..];
        let add = |sum: u64, &other: &u8| sum.wrapping_add(weights[usize::from(other) % 128]);
        // With their number known, the usual loop is unrolled.
        *sum = <&[u8; 48]>::try_from(partners)
            .map_or_else(|_| partners.iter().fold(0, add), |all| all.iter().fold(0, add));
    }
}

impl Level {
    /// Makes the list `others` under `map`, with equal ranks merged and the rank `closed` left out.
    #[inline(always)]
    fn merge(&mut self, closed: u64, others: &[Weighted], map: impl Fn(usize, u64) -> u64) {
        if closed > PAIRINGS[DENSE] || closed > (others.len() as u64) << 12 {
            let all =
                others.iter().enumerate().map(|(at, &(rank, weight))| (map(at, rank), weight));
            self.list.splice(.., all.filter(|&(rank, _)| rank != closed));
            self.list.sort_unstable();
            return self.list.dedup_by(|later, kept| {
                kept.1 += if later.0 == kept.0 { later.1 } else { 0 };
                later.0 == kept.0
            });
        }
        self.weights.resize(closed as usize + 1, 0);
        self.list.resize(others.len(), (0, 0));
        let weights = &mut self.weights[..];
        let list = &mut self.list[..];
        let mut length = 0_usize;
        // Not zero, so that it is never listed.
        weights[closed as usize] = 1;
        for (at, &(rank, weight)) in others.iter().enumerate() {
            let rank = map(at, rank);
            let sum = &mut weights[rank as usize];
            list[length].0 = rank;
            length = length.wrapping_add(usize::from(*sum == 0));
            *sum = sum.wrapping_add(weight);
        }
        self.list.truncate(length);
        for (rank, weight) in &mut self.list {
            *weight = std::mem::take(&mut weights[*rank as usize]);
        }
    }
}
