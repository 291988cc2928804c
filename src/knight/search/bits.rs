//! Sets of squares as the bits of one integer. The squares that are no holes are numbered row by row.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::bits::{BitSet, members};

/// A set of squares: `u64` for boards that fit it, otherwise `u128`.
pub(crate) trait Bits:
    BitSet
    + Debug
    + Eq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const EMPTY: Self;

    /// The same set, which must fit.
    fn narrow(set: u128) -> Self;

    /// All but the first square.
    fn rest(self) -> Self;

    /// The first square of a set that is not empty.
    fn first(self) -> u8;

    fn len(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    /// Whether there are at least two squares.
    #[inline(always)]
    fn several(self) -> bool {
        self.rest().any()
    }

    /// The squares in ascending order.
    fn squares(self) -> impl Iterator<Item = u8> {
        members(self).map(|square| square as u8)
    }
}

macro_rules! bits {
    ($integer:ty) => {
        impl Bits for $integer {
            const EMPTY: Self = 0;

            #[inline(always)]
            fn narrow(set: u128) -> Self {
                set as Self
            }

            #[inline(always)]
            fn rest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn first(self) -> u8 {
                (self.trailing_zeros() % Self::BITS) as u8
            }

            #[inline(always)]
            fn len(self) -> u32 {
                self.count_ones()
            }
        }
    };
}

bits!(u64);
bits!(u128);
