//! Sets of small numbers as the bits of one integer.

/// An unsigned integer that holds a set.
pub(crate) trait BitSet: Copy {
    /// Removes the least member.
    fn pop(&mut self) -> Option<u32>;
}

macro_rules! bit_sets {
    ($($integer:ty),*) => {$(
        impl BitSet for $integer {
            #[inline(always)]
            fn pop(&mut self) -> Option<u32> {
                let least = (*self != 0).then(|| self.trailing_zeros())?;
                *self &= *self - 1;
                Some(least)
            }
        }
    )*};
}
bit_sets!(u32, u64, u128);

/// The members of a set, in rising order.
#[inline(always)]
pub(crate) fn members(mut set: impl BitSet) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || set.pop())
}

/// The same, to index with.
#[inline(always)]
pub(crate) fn indices(set: impl BitSet) -> impl Iterator<Item = usize> {
    members(set).map(|member| member as usize)
}
