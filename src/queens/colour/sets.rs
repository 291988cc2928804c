//! The row and column sets of each class, ranked and weighted so as to use the symmetries.
//!
//! A set of rows is a set of even rows and a set of odd rows, each a bit mask of half-indices, and
//! so is a set of columns. A *class* holds the cells whose black queens take `a` even rows. They
//! then take `a` even columns, and `a - n mod 2` odd rows and odd columns.
//!
//! All of this file belongs to the plan: it decides what each saved sum means.

use crate::Symmetry;
pub(super) use crate::bits::members;

/// The even or the odd rows, or columns, that the black queens take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Set {
    pub bits: u32,
    /// Sets that a flip of the board exchanges have one rank. Each list is in order of rank.
    pub rank: u32,
    /// How many sets this one stands for: 2 if its twin is left out of the list.
    pub weight: u32,
}

pub(super) struct Class {
    /// How many queens the black quarters hold: even rows, then odd rows.
    pub black_queens: [u32; 2],
    /// 2 if the row flip gives another class, which is left out.
    pub weight: u32,
    /// Whether exchanging the ranks of a row set's two halves leaves its sum unchanged.
    pub halves_commute: bool,
    pub even_rows: Vec<Set>,
    pub even_columns: Vec<Set>,
    pub odd_rows: Vec<Set>,
    pub odd_columns: Vec<Set>,
}

/// How many rows, and columns, have this parity.
pub(super) fn side(n: u32, parity: u32) -> u32 {
    (n + 1 - parity) / 2
}

/// The classes that have to be computed, the most lopsided first since their pieces are longest.
pub(super) fn classes(n: u32, symmetry: Symmetry) -> Vec<Class> {
    let odd = n % 2;
    let flips_colours = odd == 0 && symmetry != Symmetry::None;
    let last = if flips_colours { n / 4 } else { side(n, 0) };
    let mut sizes: Vec<u32> = (odd..=last).collect();
    sizes.retain(|a| fits_one_colour(n, 2 * a - odd) && fits_one_colour(n, n + odd - 2 * a));
    sizes.sort_by_key(|a| std::cmp::Reverse((4 * a - 2 * odd).abs_diff(n)));
    let class = if odd == 1 { odd_class } else { even_class };
    sizes.into_iter().map(|a| class(n, a, symmetry)).collect()
}

/// False only if `queens` cannot stand on squares of one colour.
///
/// Let D be the sum of squared deviations from the mean. The k values of row + column are distinct
/// and of one parity, so their D is at least k(k² - 1)/3, and so is that of row - column. These two
/// add up to 2 D(rows) + 2 D(columns). D(rows) is at most the sum of the k largest squared
/// distances from the middle of the board, and so is D(columns).
pub(super) fn fits_one_colour(n: u32, queens: u32) -> bool {
    let doubled_distances = (0..queens).map(|i| n - 1 - i / 2 * 2);
    3 * doubled_distances.map(|d| d * d).sum::<u32>() >= 2 * (queens.pow(3) - queens)
}

/// On an even board the half turn exchanges the halves of a set, each reversed, so an odd set takes
/// the rank of its reversal. The row flip also exchanges the colours: it pairs class `a` with
/// `n/2 - a`, and within the balanced class it pairs a set with its complement.
fn even_class(n: u32, a: u32, symmetry: Symmetry) -> Class {
    let (side, balanced) = (n / 2, 4 * a == n);
    let twin = |bits| if balanced { bits ^ ((1 << side) - 1) } else { bits };
    let (even, one_of_each_twin) = ranked(side, a, twin);
    let as_odd = |sets: &[Set]| -> Vec<Set> {
        sets.iter().map(|&set| Set { bits: reversed(set.bits, side), ..set }).collect()
    };
    Class {
        black_queens: [a, a],
        weight: if balanced || symmetry == Symmetry::None { 1 } else { 2 },
        halves_commute: symmetry == Symmetry::Full || (symmetry == Symmetry::Mirror && balanced),
        odd_rows: as_odd(if symmetry == Symmetry::Full { &one_of_each_twin } else { &even }),
        odd_columns: as_odd(&even),
        even_rows: even.clone(),
        even_columns: even,
    }
}

/// On an odd board each flip reverses both halves of a set and keeps the colours. The even halves
/// break the flips, which leaves the sliced odd ones as long as they can be. The odd halves alone
/// break the transpose, so all even sets have rank 0.
fn odd_class(n: u32, a: u32, symmetry: Symmetry) -> Class {
    let (all, halved) = ranked(side(n, 0), a, |bits| reversed(bits, side(n, 0)));
    let (odd, _) = ranked(side(n, 1), a - 1, |bits| reversed(bits, side(n, 1)));
    let even = |is_halved| {
        let sets = if is_halved { &halved } else { &all };
        sets.iter().map(|&set| Set { rank: 0, ..set }).collect()
    };
    Class {
        black_queens: [a, a - 1],
        weight: 1,
        halves_commute: false,
        even_rows: even(symmetry != Symmetry::None),
        even_columns: even(symmetry == Symmetry::Full),
        odd_rows: odd.clone(),
        odd_columns: odd,
    }
}

/// The sets of `size` out of `side`, compact ones first: all of them, and one of each pair of twins.
fn ranked(side: u32, size: u32, twin: impl Fn(u32) -> u32) -> (Vec<Set>, Vec<Set>) {
    let mut firsts: Vec<u32> = (0..1_u32 << side)
        .filter(|&bits| bits.count_ones() == size && bits <= twin(bits))
        .collect();
    firsts.sort_by_cached_key(|&bits| spread(bits));
    let (mut all, mut halved) = (Vec::new(), Vec::new());
    for (bits, rank) in firsts.into_iter().zip(0..) {
        let has_twin = twin(bits) != bits;
        all.push(Set { bits, rank, weight: 1 });
        all.extend(has_twin.then(|| Set { bits: twin(bits), rank, weight: 1 }));
        halved.push(Set { bits, rank, weight: 1 + u32::from(has_twin) });
    }
    (all, halved)
}

/// The sum of the distances between all pairs of members.
fn spread(bits: u32) -> u32 {
    members(bits).flat_map(|i| members(bits & ((1 << i) - 1)).map(move |j| i - j)).sum()
}

pub(super) fn reversed(bits: u32, side: u32) -> u32 {
    bits.reverse_bits().checked_shr(32 - side).unwrap_or(0)
}
