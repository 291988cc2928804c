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

/// The most paths of a meeting, and their ends.
const MAX_PATHS: usize = 9;
const MAX_ENDS: usize = 2 * MAX_PATHS;

/// The most paths whose splices are kept in tables.
const TABLED: usize = 7;

/// How many pairings there are of each number of paths.
pub(super) const PAIRINGS: [u32; 11] =
    [1, 1, 3, 15, 105, 945, 10_395, 135_135, 2_027_025, 34_459_425, 654_729_075];

/// With at most this many paths, each pairing's partners are simply listed.
const FEW: usize = 4;

/// The rank of the pairing in which each of the ends `left` has the mate `mate(end)`.
#[inline(always)]
pub(super) fn rank_of(mut left: u32, mate: impl Fn(u32) -> u32) -> u32 {
    let mut rank = 0_u32;
    for paths in (2..=left.count_ones() / 2).rev() {
        let mate = 1_u32 << (mate(left.trailing_zeros()) % 32);
        left &= left.wrapping_sub(1);
        let digit = (left & mate.wrapping_sub(1)).count_ones();
        rank = rank.wrapping_mul(2 * paths - 1).wrapping_add(digit);
        left ^= mate;
    }
    rank
}

#[inline(always)]
pub(super) fn rank(pairing: u64, paths: usize) -> u32 {
    rank_of(
        (1 << (2 * paths)) - 1,
        #[inline(always)]
        |end| mate(pairing, end),
    )
}

/// The mates of the pairing with this rank.
pub(super) fn mates(mut rank: u32, paths: usize) -> [u8; MAX_ENDS] {
    // The ends that have no mate yet, five bits each.
    let all = const {
        let mut all = 0;
        let mut end = MAX_ENDS as u128;
        while end > 0 {
            end -= 1;
            all = all << 5 | end;
        }
        all
    };
    let mut mates = [0; MAX_ENDS];
    let mut left = all;
    for rest in (0..paths).rev() {
        let at = 5 * (rank / PAIRINGS[rest]);
        rank %= PAIRINGS[rest];
        let end = left & 31;
        let others = left >> 5;
        let mate = others >> at & 31;
        (mates[end as usize], mates[mate as usize]) = (mate as u8, end as u8);
        left = others >> at >> 5 << at | others & ((1 << at) - 1);
    }
    mates
}

/// The rank after ends 0 and `end` are connected, or one past the last if that closes a loop.
#[inline(always)]
fn spliced(mut mates: [u8; MAX_ENDS], paths: usize, end: usize) -> u32 {
    let a = mates[0];
    let b = mates[end];
    if b == 0 {
        return PAIRINGS[paths - 1];
    }
    (mates[usize::from(a)], mates[usize::from(b)]) = (b, a);
    rank_of(((1 << (2 * paths)) - 2) ^ 1 << end, |end| mates[end as usize].into())
}

/// [`spliced`] for every rank, of 2 to [`TABLED`] paths.
fn splices(paths: usize, end: usize) -> &'static [u16] {
    static TABLES: [OnceBox<Vec<Vec<u16>>>; TABLED + 1] = [const { OnceBox::new() }; TABLED + 1];
    let all = || {
        let all = Vec::from_iter((0..PAIRINGS[paths]).map(|rank| mates(rank, paths)));
        let table = |end| all.iter().map(|&mates| spliced(mates, paths, end) as u16).collect();
        Box::new((1..2 * paths).map(table).collect())
    };
    &TABLES[paths].get_or_init(all)[end - 1]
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
pub(super) fn is_one_loop(one: &[u8; MAX_ENDS], other: &[u8; MAX_ENDS], paths: usize) -> bool {
    let walk =
        std::iter::successors(Some(0), |&end| Some(other[usize::from(one[usize::from(end)])]));
    walk.skip(1).take(paths - 1).all(|end| end != 0)
}

/// A rank and a weight, which is not 0. All the weights of a list together fit 64 bits.
pub(super) type Weighted = (u32, u64);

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
    mates: Vec<[u8; MAX_ENDS]>,
}

impl Matcher {
    /// The memory of its buffers.
    pub fn bytes(&self) -> usize {
        let words = |level: &Level| {
            level.weights.capacity() + 2 * level.list.capacity() + 3 * level.mates.capacity()
        };
        8 * self.levels.iter().map(words).sum::<usize>()
    }

    /// Sets `sums[i]` to the weight of the `others` that make one loop with `ranks[i]`. The ranks are
    /// in rising order, and `paths` is at least 1.
    pub fn weigh(
        &mut self,
        paths: usize,
        ranks: &[u32],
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
    base: u32,
    ranks: &[u32],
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
    if paths > TABLED {
        decoded.splice(.., others.iter().map(|&(rank, _)| mates(rank, paths)));
    }
    while first < ranks.len() {
        let digit = (ranks[first] - base) / closed;
        let end = digit as usize + 1;
        let base = base + digit * closed;
        let last = first + ranks[first..].partition_point(|&rank| rank < base + closed);
        let ranks = &ranks[first..last];
        let sums = &mut sums[first..last];
        first = last;
        if paths > TABLED {
            context.poll()?;
            level.merge(closed, others, |at, _| spliced(decoded[at], paths, end));
        } else {
            let table = splices(paths, end);
            if paths == FEW + 1 {
                let others =
                    others.iter().map(|&(rank, weight)| (table[rank as usize] as u8, weight));
                weigh_few(FEW, base, ranks, others, sums);
                continue;
            }
            level.merge(closed, others, |_, rank| table[rank as usize].into());
        }
        weigh(below, base, ranks, sums, &level.list, context)?;
    }
    level.mates = decoded;
    Ok(())
}

#[inline(always)]
fn weigh_few(
    paths: usize,
    base: u32,
    ranks: &[u32],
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
        let partners = partners[(rank - base) as usize].iter();
        *sum = partners
            .fold(0, |sum: u64, &other| sum.wrapping_add(weights[usize::from(other) % 128]));
    }
}

impl Level {
    /// Makes the list `others` under `map`, with equal ranks merged and the rank `closed` left out.
    #[inline(always)]
    fn merge(&mut self, closed: u32, others: &[Weighted], map: impl Fn(usize, u32) -> u32) {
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
