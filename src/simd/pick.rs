//! Looks up a vector by one byte of a word, in two instructions.
//!
//! For plain indexing the compiler emits four: it copies the word, shifts it, takes the byte and
//! scales it. That is half of a sweep's instructions. A rotation and a mask do the same, provided
//! that the compiler cannot see the mask.

use std::marker::PhantomData;

/// Indexes tables of 256 vectors `V`. Make one outside the loop.
#[derive(Clone, Copy)]
pub(crate) struct Picker<V> {
    /// Always 255 times the size of a vector.
    mask: usize,
    vector: PhantomData<V>,
}

impl<V> Picker<V> {
    #[inline(always)]
    pub fn new() -> Self {
        const { assert!(size_of::<V>().is_power_of_two()) };
        Self { mask: std::hint::black_box(255 * size_of::<V>()), vector: PhantomData }
    }

    /// The byte of `word` that starts at bit `shift`, times the size of a vector.
    #[inline(always)]
    fn offset(&self, word: u64, shift: u32) -> usize {
        word.rotate_right(shift.wrapping_sub(size_of::<V>().ilog2())) as usize & self.mask
    }

    /// `table[word >> shift & 255]`, for a shift of at most 56.
    #[inline(always)]
    pub fn get<'a>(&self, table: &'a [V; 256], word: u64, shift: u32) -> &'a V {
        // SAFETY: the mask leaves a multiple of the vector's size, and at most 255 of them.
        unsafe { &*table.as_ptr().byte_add(self.offset(word, shift)) }
    }

    /// As [`Picker::get`], to change the entry.
    #[inline(always)]
    pub fn get_mut<'a>(&self, table: &'a mut [V; 256], word: u64, shift: u32) -> &'a mut V {
        // SAFETY: as in `get`.
        unsafe { &mut *table.as_mut_ptr().byte_add(self.offset(word, shift)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn equals_indexing<const BYTES: usize>() {
        let mut table: [[u8; BYTES]; 256] = std::array::from_fn(|index| [index as u8; BYTES]);
        let picker = Picker::new();
        for word in (0..2000_u64).map(|i| !i.wrapping_mul(0x9e37_79b9_7f4a_7c15)) {
            for shift in (0..64).step_by(8) {
                let expected = [(word >> shift) as u8; BYTES];
                assert_eq!(*picker.get(&table, word, shift), expected);
                assert_eq!(*picker.get_mut(&mut table, word, shift), expected);
            }
        }
    }

    #[test]
    fn picking_equals_indexing_at_every_vector_width() {
        equals_indexing::<16>();
        equals_indexing::<32>();
        equals_indexing::<64>();
    }
}
