//! Vectors as arrays of ints or words, in plain Rust that the compiler turns into vector instructions.

use bytemuck::{Pod, cast_slice, cast_slice_mut, pod_read_unaligned};

/// The vector at the start of `ints`.
#[inline(always)]
pub(crate) fn load<V: Pod>(ints: &[u32]) -> V {
    pod_read_unaligned(cast_slice(&ints[..size_of::<V>() / 4]))
}

/// Writes `vector` to the start of `ints`.
#[inline(always)]
pub(crate) fn store<V: Pod>(vector: V, ints: &mut [u32]) {
    ints[..size_of::<V>() / 4].copy_from_slice(cast_slice(&[vector]));
}

/// A vector of equal ints.
#[inline(always)]
pub(crate) fn splat<V: Pod>(int: u32) -> V {
    load(&[int; super::MAX_BYTES / 4])
}

/// Applies `operation` in each lane, which holds an int or a word.
#[inline(always)]
pub(crate) fn each_lane<V: Pod, T: Pod>(a: V, b: V, operation: impl Fn(T, T) -> T) -> V {
    let (mut a, b) = ([a], [b]);
    for (a, &b) in cast_slice_mut(&mut a).iter_mut().zip(cast_slice(&b)) {
        *a = operation(*a, b);
    }
    a[0]
}

/// Transposes the bits of `rows` in squares as large as they are many: 8 by 8 in each byte, or 32 by 32
/// in each int.
#[inline(always)]
pub(crate) fn transpose_bits<V: Pod, const N: usize>(rows: &mut [V; N]) {
    macro_rules! round {
        ($($step:literal $low:literal),*) => {$(
            for first in 0..if $step < N { N / 2 } else { 0 } {
                let upper = first + (first & !($step - 1));
                let [above, below] = [rows[upper], rows[upper + $step]];
                let swap = each_lane(above, below, |a: u32, b| (a >> $step ^ b) & $low);
                rows[upper] = each_lane(above, swap, |a: u32, swap| a ^ swap << $step);
                rows[upper + $step] = each_lane(below, swap, |b: u32, swap| b ^ swap);
            }
        )*};
    }
    round!(1 0x5555_5555, 2 0x3333_3333, 4 0x0f0f_0f0f, 8 0x00ff_00ff, 16 0x0000_ffff);
}

/// The position of the first set bit, with the bytes in their order in memory. Vectors can find it
/// only as the exponent of a float, which is exact for a power of two.
#[inline(always)]
pub(crate) fn first_bit(int: u32) -> u32 {
    let int = u32::from_le(int);
    let float = (int & int.wrapping_neg()) as i32 as f32;
    ((float.to_bits() >> 23) + 1) % 32
}

/// Clears that bit.
#[inline(always)]
pub(crate) fn without_first_bit(int: u32) -> u32 {
    let int = u32::from_le(int);
    (int & int.wrapping_sub(1)).to_le()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_bit_is_found_whatever_stands_behind_it() {
        for bit in 0..32 {
            for pattern in [1, u32::MAX, 0x9e37_79b9] {
                let int = pattern << bit;
                assert_eq!(first_bit(int.to_le()), bit);
                assert_eq!(without_first_bit(int.to_le()), (int ^ 1 << bit).to_le());
            }
        }
    }
}
