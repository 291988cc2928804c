//! 32-byte vectors on x86-64.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::portable::Portable;
use super::{NIBBLE_BITS, Rule, Segment, Simd, intrinsics};

/// Proof that the CPU has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn new() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn on_haswell<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// For each set of the four words, the shuffle of 32-bit halves that moves them to the front.
static PACK: [__m256i; 16] = {
    let mut shuffles = [[0_u32; 8]; 16];
    let mut keep = 0;
    while keep < 16 {
        let (mut word, mut at) = (0, 0);
        while word < 4 {
            if keep >> word & 1 == 1 {
                shuffles[keep][at] = 2 * word;
                shuffles[keep][at + 1] = 2 * word + 1;
                at += 2;
            }
            word += 1;
        }
        keep += 1;
    }
    // SAFETY: both are 512 bytes of plain integers.
    unsafe { std::mem::transmute(shuffles) }
};

/// For each byte, the positions of its set bits.
static SET_BITS: [[u8; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut at) = (byte as u8, 0);
        while rest != 0 {
            table[byte][at] = rest.trailing_zeros() as u8;
            (rest, at) = (rest & (rest - 1), at + 1);
        }
        byte += 1;
    }
    table
};

impl Simd for Avx2 {
    type Vector = __m256i;

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `new` found every feature that the function enables.
        unsafe { on_haswell(kernel) }
    }

    #[inline(always)]
    fn gather(self, segment: impl Fn(usize) -> Segment) -> __m256i {
        // SAFETY: `self` proves that the CPU has this instruction.
        unsafe { _mm256_set_m128i(cast(segment(1)), cast(segment(0))) }
    }

    #[inline(always)]
    fn compress_ints(self, a: __m256i, keep: u32) -> __m256i {
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe {
            let places = _mm_cvtsi64_si128(cast(SET_BITS[keep as usize & 255]));
            _mm256_permutevar8x32_epi32(a, _mm256_cvtepu8_epi32(places))
        }
    }

    intrinsics! {
        fn shuffle(table, indices) -> __m256i { _mm256_shuffle_epi8(table, indices) }
        fn ints_without(a, bits) -> u32 {
            let none = _mm256_cmpeq_epi32(_mm256_and_si256(a, bits), _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(none)) as u32
        }
        fn and(a, b) -> __m256i { _mm256_and_si256(a, b) }
        fn nor(a, b) -> __m256i { _mm256_xor_si256(_mm256_or_si256(a, b), _mm256_set1_epi8(-1)) }
        fn add_bytes(a, b) -> __m256i { _mm256_adds_epu8(a, b) }
        fn add_shorts(a, b) -> __m256i { _mm256_adds_epu16(a, b) }
        fn max_bytes(a, b) -> __m256i { _mm256_max_epu8(a, b) }
        fn has_full_byte(a) -> bool {
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_set1_epi8(-1))) != 0
        }
        fn is_nonzero(a) -> bool { _mm256_testz_si256(a, a) == 0 }
        fn pack_ints(a, b) -> ([__m256i; 2], usize) {
            let zero = _mm256_cmpeq_epi32(a, _mm256_setzero_si256());
            let zero = _mm256_movemask_ps(_mm256_castsi256_ps(zero)) as usize & 255;
            let places = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(cast(SET_BITS[zero ^ 255])));
            let packed =
                [_mm256_permutevar8x32_epi32(a, places), _mm256_permutevar8x32_epi32(b, places)];
            (packed, 8 - zero.count_ones() as usize)
        }
        fn zip_bytes(a, b) -> [__m256i; 2] {
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
        }
        fn zip_shorts(a, b) -> [__m256i; 2] {
            [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)]
        }
        fn zip_words(a, b) -> [__m256i; 2] {
            [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)]
        }
        fn widen(a) -> [__m256i; 2] {
            let (low, high) = (_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a));
            [_mm256_cvtepu8_epi16(low), _mm256_cvtepu8_epi16(high)]
        }
        fn has_high_bit(a) -> bool { _mm256_movemask_epi8(a) != 0 }
        fn count_bits(a) -> __m256i {
            let [low, high] = Self(()).count_nibbles(a);
            _mm256_add_epi8(low, high)
        }
        fn count_nibbles(a) -> [__m256i; 2] {
            let table = _mm256_broadcastsi128_si256(cast(NIBBLE_BITS));
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_and_si256(a, nibble);
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(a), nibble);
            [_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high)]
        }
    }

    #[inline(always)]
    unsafe fn select_into(self, tests: &[u64], values: &[u64], rule: Rule, out: *mut u64) -> usize {
        let ((tests, last_tests), (values, last_values)) =
            (tests.as_chunks::<4>(), values.as_chunks::<4>());
        // SAFETY: `self` proves that the CPU has these instructions. `kept` is at most the number
        // of values before the present ones, and the caller leaves room for a vector beyond that.
        unsafe {
            let mask = _mm256_set1_epi64x(rule.mask as i64);
            let want = _mm256_set1_epi64x(rule.want as i64);
            let add = _mm256_set1_epi64x(rule.add as i64);
            let mut kept = 0_usize;
            for (&test, &value) in tests.iter().zip(values) {
                let passes = _mm256_cmpeq_epi64(_mm256_and_si256(cast(test), mask), want);
                let keep = _mm256_movemask_pd(_mm256_castsi256_pd(passes)) as usize & 15;
                let value = _mm256_add_epi64(cast(value), add);
                let packed = _mm256_permutevar8x32_epi32(value, PACK[keep]);
                _mm256_storeu_si256(out.add(kept).cast(), packed);
                kept = kept.wrapping_add(keep.count_ones() as usize);
            }
            kept.wrapping_add(Portable.select_into(last_tests, last_values, rule, out.add(kept)))
        }
    }
}
