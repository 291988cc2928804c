//! 16-byte vectors in plain Rust, which the compiler maps to whatever the target always has.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast};

use super::{Segment, Simd};

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Bytes(Storage);

/// Only holds the bytes. Given an array, the compiler may move it through integer registers, byte by
/// byte, which makes a sweep several times slower.
#[cfg(target_arch = "x86_64")]
type Storage = std::arch::x86_64::__m128i;
#[cfg(target_arch = "aarch64")]
type Storage = std::arch::aarch64::uint8x16_t;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
type Storage = [u64; 2];

#[inline(always)]
fn each<T: Pod, const N: usize>(a: Bytes, b: Bytes, operation: impl Fn(T, T) -> T) -> Bytes {
    let (a, b): ([T; N], [T; N]) = (cast(a), cast(b));
    cast(from_fn::<T, N, _>(|i| operation(a[i], b[i])))
}

#[inline(always)]
fn zip<T: Pod, const N: usize>(a: Bytes, b: Bytes) -> [Bytes; 2] {
    let both: [[T; N]; 2] = [cast(a), cast(b)];
    let half = |first: usize| cast(from_fn::<T, N, _>(|i| both[i % 2][first + i / 2]));
    [half(0), half(N / 2)]
}

impl Simd for Portable {
    type Vector = Bytes;

    // Each kernel keeps a function of its own, as with the other back ends.
    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn gather(self, segment: impl Fn(usize) -> Segment) -> Bytes {
        cast(segment(0))
    }

    #[inline(always)]
    fn shuffle(self, table: Bytes, indices: Bytes) -> Bytes {
        let (table, indices): (Segment, Segment) = (cast(table), cast(indices));
        let entry =
            |index: u8| table[usize::from(index % 16)] & u8::from(index < 128).wrapping_neg();
        cast(indices.map(entry))
    }

    #[inline(always)]
    fn and(self, a: Bytes, b: Bytes) -> Bytes {
        each::<u8, 16>(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn nor(self, a: Bytes, b: Bytes) -> Bytes {
        each::<u8, 16>(a, b, |a, b| !(a | b))
    }

    #[inline(always)]
    fn count_bits(self, a: Bytes) -> Bytes {
        each::<u8, 16>(a, a, |byte, _| byte.count_ones() as u8)
    }

    #[inline(always)]
    fn add_bytes(self, a: Bytes, b: Bytes) -> Bytes {
        each::<u8, 16>(a, b, u8::saturating_add)
    }

    #[inline(always)]
    fn add_shorts(self, a: Bytes, b: Bytes) -> Bytes {
        each::<u16, 8>(a, b, u16::saturating_add)
    }

    #[inline(always)]
    fn max_bytes(self, a: Bytes, b: Bytes) -> Bytes {
        each::<u8, 16>(a, b, u8::max)
    }

    #[inline(always)]
    fn has_full_byte(self, a: Bytes) -> bool {
        cast::<_, Segment>(a).iter().fold(false, |found, &byte| found | (byte == u8::MAX))
    }

    #[inline(always)]
    fn is_nonzero(self, a: Bytes) -> bool {
        let [low, high]: [u64; 2] = cast(a);
        low | high != 0
    }

    #[inline(always)]
    fn pack_ints(self, a: Bytes, b: Bytes) -> ([Bytes; 2], usize) {
        let (mut both, mut kept): ([[u32; 4]; 2], _) = (cast([a, b]), 0);
        for (a, b) in both[0].into_iter().zip(both[1]) {
            (both[0][kept], both[1][kept]) = (a, b);
            kept += usize::from(a != 0);
        }
        (cast(both), kept)
    }

    #[inline(always)]
    fn ints_without(self, a: Bytes, bits: Bytes) -> u32 {
        let common: [u32; 4] = cast(self.and(a, bits));
        (0..4).fold(0, |mask, int| mask | u32::from(common[int] == 0) << int)
    }

    #[inline(always)]
    fn compress_ints(self, a: Bytes, keep: u32) -> Bytes {
        let (mut ints, mut kept): ([u32; 4], _) = (cast(a), 0);
        for (place, int) in ints.into_iter().enumerate() {
            ints[kept] = int;
            kept += (keep >> place & 1) as usize;
        }
        cast(ints)
    }

    #[inline(always)]
    fn zip_bytes(self, a: Bytes, b: Bytes) -> [Bytes; 2] {
        zip::<u8, 16>(a, b)
    }

    #[inline(always)]
    fn zip_shorts(self, a: Bytes, b: Bytes) -> [Bytes; 2] {
        zip::<u16, 8>(a, b)
    }

    #[inline(always)]
    fn zip_words(self, a: Bytes, b: Bytes) -> [Bytes; 2] {
        zip::<u64, 2>(a, b)
    }

    #[inline(always)]
    fn widen(self, a: Bytes) -> [Bytes; 2] {
        cast(cast::<_, Segment>(a).map(u16::from))
    }
}
