//! The halves of each class, ranked and weighted so as to use the flips and the transpose.
//!
//! A *class* holds the cells whose black queens take `a` even rows. They then take `a` even columns,
//! and `a - n mod 2` odd rows and odd columns.

use crate::Symmetry;
use crate::queens::colour::board::sets::{fits_one_colour, reversed, side, spread};

/// The even or the odd rows, or columns, that the black queens take.
#[derive(Clone, Copy, Debug)]
pub struct Half {
    pub bits: u32,
    /// Halves that a flip of the board exchanges are *twins*, and have one rank. Each list is in order of rank.
    pub rank: u32,
    /// How many halves this one stands for: 2 if its twin is left out of the list.
    pub weight: u32,
}

pub struct Class {
    /// How many queens the black quarters hold: even rows, then odd rows.
    pub black_queens: [u32; 2],
    /// 2 if the row flip gives another class, which is left out.
    pub weight: u32,
    /// Whether exchanging the ranks of a row set's two halves leaves its sum unchanged.
    pub halves_commute: bool,
    pub even_rows: Vec<Half>,
    pub even_columns: Vec<Half>,
    pub odd_rows: Vec<Half>,
    pub odd_columns: Vec<Half>,
}

impl Class {
    /// The black queens, and the white.
    pub fn queens(&self, n: u32) -> [u32; 2] {
        let black = self.black_queens.iter().sum();
        [black, n - black]
    }
}

/// The classes that have to be computed, the most lopsided first since their pieces are longest.
pub fn classes(n: u32, symmetry: Symmetry) -> Vec<Class> {
    let odd = n % 2;
    let flips_colours = odd == 0 && symmetry != Symmetry::None;
    let last = if flips_colours { n / 4 } else { side(n, 0) };
    let mut sizes: Vec<u32> = (odd..=last).collect();
    sizes.retain(|a| fits_one_colour(n, 2 * a - odd) && fits_one_colour(n, n + odd - 2 * a));
    sizes.sort_by_cached_key(|a| u32::MAX - (4 * a - 2 * odd).abs_diff(n));
    let class = if odd == 1 { odd_class } else { even_class };
    sizes.into_iter().map(|a| class(n, a, symmetry)).collect()
}

/// On an even board the half turn exchanges the halves of a set, each reversed, so an odd half takes
/// the rank of its reversal. The row flip also exchanges the colours: it pairs class `a` with
/// `n/2 - a`, and within the balanced class it pairs a half with its complement.
fn even_class(n: u32, a: u32, symmetry: Symmetry) -> Class {
    let side = n / 2;
    let is_balanced = 4 * a == n;
    let twin = |bits| if is_balanced { bits ^ ((1 << side) - 1) } else { bits };
    let Ranked { all, untwinned } = Ranked::new(side, a, &twin);
    let as_odd = |halves: &[Half]| -> Vec<Half> {
        halves.iter().map(|&half| Half { bits: reversed(half.bits, side), ..half }).collect()
    };
    Class {
        black_queens: [a, a],
        weight: if is_balanced || symmetry == Symmetry::None { 1 } else { 2 },
        halves_commute: symmetry == Symmetry::Full || (symmetry == Symmetry::Mirror && is_balanced),
        odd_rows: as_odd(if symmetry == Symmetry::Full { &untwinned } else { &all }),
        odd_columns: as_odd(&all),
        even_rows: all.clone(),
        even_columns: all,
    }
}

/// On an odd board each flip reverses both halves of a set and keeps the colours. The even halves
/// break the flips, which leaves the lists of odd ones as long as they can be. The odd halves alone
/// break the transpose, so all even ones have rank 0.
fn odd_class(n: u32, a: u32, symmetry: Symmetry) -> Class {
    let even = Ranked::new(side(n, 0), a, &|bits| reversed(bits, side(n, 0)));
    let odd = Ranked::new(side(n, 1), a - 1, &|bits| reversed(bits, side(n, 1))).all;
    let even = |uses_flip| {
        let halves = if uses_flip { &even.untwinned } else { &even.all };
        halves.iter().map(|&half| Half { rank: 0, ..half }).collect()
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

/// The halves of one size, compact ones first.
#[derive(Default)]
struct Ranked {
    all: Vec<Half>,
    /// One of each pair of twins.
    untwinned: Vec<Half>,
}

impl Ranked {
    fn new(side: u32, size: u32, twin: &dyn Fn(u32) -> u32) -> Self {
        let mut firsts: Vec<u32> = (0..1_u32 << side)
            .filter(|&bits| bits.count_ones() == size && bits <= twin(bits))
            .collect();
        firsts.sort_by_cached_key(|&bits| spread(bits));
        let mut ranked = Self::default();
        for (bits, rank) in firsts.into_iter().zip(0..) {
            let has_twin = twin(bits) != bits;
            ranked.all.push(Half { bits, rank, weight: 1 });
            ranked.all.extend(has_twin.then(|| Half { bits: twin(bits), rank, weight: 1 }));
            ranked.untwinned.push(Half { bits, rank, weight: 1 + u32::from(has_twin) });
        }
        ranked
    }
}
