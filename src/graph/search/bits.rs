//! Sets of vertices as the bits of one integer, or of a few.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A set of vertices.
pub(crate) trait Bits:
    Copy
    + Debug
    + Eq
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const EMPTY: Self;

    /// The most members.
    const SIZE: usize = 8 * size_of::<Self>();

    /// The set of one vertex.
    fn only(vertex: usize) -> Self;

    /// All but the first vertex.
    fn rest(self) -> Self;

    /// The first vertex of a set that is not empty.
    fn first(self) -> usize;

    fn len(self) -> u32;

    /// The vertices in ascending order.
    fn members(self) -> impl Iterator<Item = usize>;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    /// Whether there are at least two vertices.
    #[inline(always)]
    fn several(self) -> bool {
        self.rest().any()
    }

    #[inline(always)]
    fn has(self, vertex: usize) -> bool {
        (self & Self::only(vertex)).any()
    }

    fn of(members: impl IntoIterator<Item = usize>) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, vertex| set | Self::only(vertex))
    }

    /// The members that come after a vertex.
    fn after(self, vertex: usize) -> Self {
        Self::of(self.members().filter(|&other| other > vertex))
    }
}

macro_rules! bits {
    ($integer:ty) => {
        impl Bits for $integer {
            const EMPTY: Self = 0;

            #[inline(always)]
            fn only(vertex: usize) -> Self {
                1 << vertex
            }

            #[inline(always)]
            fn rest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn first(self) -> usize {
                (self.trailing_zeros() % Self::BITS) as usize
            }

            #[inline(always)]
            fn len(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn members(self) -> impl Iterator<Item = usize> {
                crate::bits::indices(self)
            }
        }
    };
}

bits!(u64);
bits!(u128);

/// A set of so many words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Words<const N: usize>([u64; N]);

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<const N: usize> $name for Words<N> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|at| self.0[at].$method(other.0[at])))
            }
        }
    )*};
}
operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

impl<const N: usize> Bits for Words<N> {
    const EMPTY: Self = Self([0; N]);

    fn only(vertex: usize) -> Self {
        Self::of([vertex])
    }

    fn rest(mut self) -> Self {
        self.0.iter_mut().find(|word| **word != 0).into_iter().for_each(|word| *word = word.rest());
        self
    }

    fn first(self) -> usize {
        self.members().next().unwrap_or(0)
    }

    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn members(self) -> impl Iterator<Item = usize> {
        (0..N).flat_map(move |at| self.0[at].members().map(move |bit| 64 * at + bit))
    }

    fn has(self, vertex: usize) -> bool {
        self.0[vertex / 64].has(vertex % 64)
    }

    fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        members.into_iter().for_each(|vertex| set.0[vertex / 64] |= 1 << (vertex % 64));
        set
    }
}

/// The most vertices that a set holds.
pub(crate) const MOST_SEARCHED: usize = 4096;

/// Evaluates an expression in which `$bits` is the narrowest set of so many vertices, or else the widest.
macro_rules! with_bits {
    ($vertices:expr, $bits:ident => $expression:expr) => {
        match $vertices {
            ..=64 => {
                type $bits = u64;
                $expression
            }
            65..=128 => {
                type $bits = u128;
                $expression
            }
            129..=512 => {
                type $bits = $crate::graph::search::Words<8>;
                $expression
            }
            _ => {
                type $bits = $crate::graph::search::Words<64>;
                $expression
            }
        }
    };
}
pub(crate) use with_bits;
