//! Matches long lists of pairings by splicing every pairing at once.
//!
//! It is the recursion of [`loops`](super::loops) on full arrays. The choices for the mate of end 0 are the lanes of a
//! vector, and each further level is a sum over a fixed table. What comes out is the weight for every rank.

use once_cell::race::OnceBox;

use super::loops::{PAIRINGS, TABLED, Weighted, has_tables, splice_tables};
use crate::simd::{Simd, vectorised};

/// The fewest paths for which it is worth while.
const LEAST_PATHS: usize = 5;

/// It is used if there is a state for so many pairings.
const SPARSEST: u64 = 48;

/// A weight for each mate of end 0.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes<T>([T; 16]);

/// Its buffers, for small weights and for large ones.
#[derive(Default)]
pub(super) struct Dense {
    narrow: [Vec<Lanes<u32>>; 2],
    wide: [Vec<Lanes<u64>>; 2],
}

/// For each mate of end 0 and each rank of one path fewer, the ranks that the splice takes there.
fn preimages(paths: usize) -> &'static [u16] {
    static TABLES: [OnceBox<Vec<u16>>; TABLED] = [const { OnceBox::new() }; TABLED];
    let of = |table: &Vec<u16>| {
        let is_open = |&rank: &u16| u64::from(table[usize::from(rank)]) < PAIRINGS[paths - 1];
        let mut ranks = Vec::from_iter((0..table.len() as u16).filter(is_open));
        ranks.sort_by_key(|&rank| table[usize::from(rank)]);
        ranks
    };
    TABLES[paths].get_or_init(|| Box::new(splice_tables(paths).iter().flat_map(of).collect()))
}

impl Dense {
    /// Whether it is the faster for lists of about so many states.
    pub fn suits(paths: usize, states: usize) -> bool {
        paths >= LEAST_PATHS && has_tables(paths) && states as u64 * SPARSEST > PAIRINGS[paths]
    }

    /// The memory of its buffers.
    pub fn bytes(&self) -> usize {
        2 * (size_of_val(&self.narrow[0][..]) + size_of_val(&self.wide[0][..]))
    }

    /// As [`Matcher::weigh`](super::loops::Matcher::weigh), for `ranks` in any order.
    pub fn weigh<S: Simd>(
        &mut self,
        simd: S,
        paths: usize,
        ranks: &[u64],
        sums: &mut [u64],
        others: &[Weighted],
    ) {
        // No sum passes that of all the weights.
        if others.iter().map(|other| other.1).sum::<u64>() <= u32::MAX.into() {
            vectorised!(simd, weigh(&mut self.narrow, paths, ranks, sums, others));
        } else {
            vectorised!(simd, weigh(&mut self.wide, paths, ranks, sums, others));
        }
    }
}

trait Weight: Copy + Default + Into<u64> {
    fn of(weight: u64) -> Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! weights {
    ($($integer:ty),*) => {$(
        impl Weight for $integer {
            #[inline(always)]
            fn of(weight: u64) -> Self {
                weight as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )*};
}
weights!(u32, u64);

#[inline(always)]
fn weigh<T: Weight>(
    buffers: &mut [Vec<Lanes<T>>; 2],
    paths: usize,
    ranks: &[u64],
    sums: &mut [u64],
    others: &[Weighted],
) {
    let size = PAIRINGS[paths - 1] as usize;
    // The place behind the last takes the splices that close a loop.
    buffers
        .iter_mut()
        .for_each(|buffer| buffer.resize(buffer.len().max(size + 1), Lanes::default()));
    let [mut from, mut to] = buffers.each_mut().map(|buffer| &mut buffer[..=size]);
    from.fill(Lanes::default());
    for (lane, table) in splice_tables(paths).iter().enumerate() {
        for &(rank, weight) in others {
            let sum = &mut from[usize::from(table[rank as usize])].0[lane % 16];
            *sum = sum.plus(T::of(weight));
        }
    }
    macro_rules! levels {
        ($($paths:literal $terms:literal),*) => {$(
            if $paths < paths {
                level::<T, $terms>(&from[..size], &mut to[..size], preimages($paths).as_chunks().0);
                std::mem::swap(&mut from, &mut to);
            }
        )*};
    }
    levels!(6 10, 5 8, 4 6, 3 4, 2 2);
    for (&rank, sum) in ranks.iter().zip(sums) {
        *sum = from[(rank as u32 % size as u32) as usize].0
            [(rank as u32 / size as u32) as usize % 16]
            .into();
    }
}

/// Splices each block of `from` in every way. An entry of `table` has the terms of one sum.
#[inline(always)]
fn level<T: Weight, const TERMS: usize>(
    from: &[Lanes<T>],
    to: &mut [Lanes<T>],
    table: &[[u16; TERMS]],
) {
    for (from, to) in from.chunks_exact(table.len()).zip(to.chunks_exact_mut(table.len())) {
        for (terms, out) in table.iter().zip(to) {
            let mut sum = Lanes::<T>::default();
            for &term in terms {
                let term = &from[usize::from(term)];
                (0..16).for_each(|lane| sum.0[lane] = sum.0[lane].plus(term.0[lane]));
            }
            *out = sum;
        }
    }
}
