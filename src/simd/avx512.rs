//! 64-byte vectors on x86-64.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Block, NIBBLE_BITS, Rule, Segment, Simd, Word, intrinsics};

/// Proof that the CPU has Skylake's AVX-512 and, if `ICE_LAKE`, VBMI, BITALG and GFNI as well.
#[derive(Clone, Copy)]
pub(super) struct Avx512<const ICE_LAKE: bool>(());

impl<const ICE_LAKE: bool> Avx512<ICE_LAKE> {
    pub fn new() -> Option<Self> {
        let skylake = super::avx2::Avx2::new().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        let ice_lake = is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("gfni");
        (skylake && (ice_lake || !ICE_LAKE)).then_some(Self(()))
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
fn on_skylake<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(enable = "avx512vbmi,avx512bitalg,gfni")]
fn on_ice_lake<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

impl<const ICE_LAKE: bool> Simd for Avx512<ICE_LAKE> {
    type Vector = __m512i;
    const POOL: usize = if ICE_LAKE { 64 } else { 16 };

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `new` found every feature that the chosen function enables.
        unsafe { if ICE_LAKE { on_ice_lake(kernel) } else { on_skylake(kernel) } }
    }

    #[inline(always)]
    fn gather(self, segment: impl Fn(usize) -> Segment) -> __m512i {
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe {
            let vector = _mm512_castsi128_si512(cast(segment(0)));
            let vector = _mm512_inserti32x4::<1>(vector, cast(segment(1)));
            let vector = _mm512_inserti32x4::<2>(vector, cast(segment(2)));
            _mm512_inserti32x4::<3>(vector, cast(segment(3)))
        }
    }

    #[inline(always)]
    fn compress_ints(self, a: __m512i, keep: u32) -> __m512i {
        // SAFETY: `self` proves that the CPU has this instruction.
        unsafe { _mm512_mask_compress_epi32(a, keep as u16, a) }
    }

    intrinsics! {
        fn shuffle(table, indices) -> __m512i { _mm512_shuffle_epi8(table, indices) }
        fn shuffle_bytes(table, indices) -> __m512i {
            if !ICE_LAKE {
                return _mm512_shuffle_epi8(table, indices);
            }
            _mm512_permutexvar_epi8(indices, table)
        }
        fn ints_without(a, bits) -> u32 { _mm512_testn_epi32_mask(a, bits).into() }
        fn and(a, b) -> __m512i { _mm512_and_si512(a, b) }
        fn nor(a, b) -> __m512i { _mm512_xor_si512(_mm512_or_si512(a, b), _mm512_set1_epi8(-1)) }
        fn add_bytes(a, b) -> __m512i { _mm512_adds_epu8(a, b) }
        fn add_shorts(a, b) -> __m512i { _mm512_adds_epu16(a, b) }
        fn max_bytes(a, b) -> __m512i { _mm512_max_epu8(a, b) }
        fn has_full_byte(a) -> bool { _mm512_cmpeq_epi8_mask(a, _mm512_set1_epi8(-1)) != 0 }
        fn is_nonzero(a) -> bool { _mm512_test_epi32_mask(a, a) != 0 }
        fn pack_ints(a, b) -> ([__m512i; 2], usize) {
            let keep = _mm512_test_epi32_mask(a, a);
            let packed =
                [_mm512_mask_compress_epi32(a, keep, a), _mm512_mask_compress_epi32(b, keep, b)];
            (packed, u32::from(keep).count_ones() as usize)
        }
        fn zip_bytes(a, b) -> [__m512i; 2] {
            [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
        }
        fn zip_shorts(a, b) -> [__m512i; 2] {
            [_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)]
        }
        fn zip_words(a, b) -> [__m512i; 2] {
            [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)]
        }
        fn widen(a) -> [__m512i; 2] {
            let (low, high) = (_mm512_castsi512_si256(a), _mm512_extracti64x4_epi64::<1>(a));
            [_mm512_cvtepu8_epi16(low), _mm512_cvtepu8_epi16(high)]
        }
        fn count_bits(a) -> __m512i {
            if ICE_LAKE {
                return _mm512_popcnt_epi8(a);
            }
            let [low, high] = Self(()).count_nibbles(a);
            _mm512_add_epi8(low, high)
        }
        fn count_nibbles(a) -> [__m512i; 2] {
            let (table, nibble) = (_mm512_broadcast_i32x4(cast(NIBBLE_BITS)), _mm512_set1_epi8(15));
            let low = _mm512_and_si512(a, nibble);
            if ICE_LAKE {
                return [_mm512_popcnt_epi8(low), _mm512_popcnt_epi8(_mm512_andnot_si512(nibble, a))];
            }
            let high = _mm512_and_si512(_mm512_srli_epi16::<4>(a), nibble);
            [_mm512_shuffle_epi8(table, low), _mm512_shuffle_epi8(table, high)]
        }
    }

    #[inline(always)]
    fn smallest_meet(self, words: &[Word], blocks: &[Block], [among, read]: [u64; 2]) -> u64 {
        // SAFETY: `self` proves that the CPU has these instructions, none of which touches memory.
        unsafe {
            let (zero, mut least) = (_mm512_setzero_si512(), _mm512_set1_epi64(-1));
            let mut rest = read;
            while rest != 0 {
                let first = rest.trailing_zeros() & !7;
                let mut sizes = zero;
                for word in words {
                    let others = cast(blocks[word.block as usize + first as usize / 8]);
                    let common = self.and(others, _mm512_set1_epi64(word.bits as i64));
                    sizes = _mm512_add_epi64(sizes, _mm512_sad_epu8(self.count_bits(common), zero));
                }
                let sizes = _mm512_slli_epi64::<32>(_mm512_max_epu32(sizes, _mm512_set1_epi64(1)));
                let places = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
                let places = _mm512_or_si512(places, _mm512_set1_epi64(first.into()));
                let keys = _mm512_or_si512(sizes, places);
                least = _mm512_mask_min_epu64(least, (among >> first) as u8, least, keys);
                rest &= !(0xff << first);
            }
            _mm512_reduce_min_epu64(least)
        }
    }

    #[inline(always)]
    unsafe fn select_into(self, tests: &[u64], values: &[u64], rule: Rule, out: *mut u64) -> usize {
        // SAFETY: `self` proves that the CPU has these instructions. The loads are masked to the
        // words that the slices have. A store starts at most as far into `out` as the loads are
        // into the slices, and the caller leaves room for a vector beyond that.
        unsafe {
            let mask = _mm512_set1_epi64(rule.mask as i64);
            let want = _mm512_set1_epi64(rule.want as i64);
            let add = _mm512_set1_epi64(rule.add as i64);
            let mut kept = 0_usize;
            let mut step = {
                #[inline(always)]
                |at: usize, inside: u8| {
                    let test = _mm512_maskz_loadu_epi64(inside, tests.as_ptr().add(at).cast());
                    let value = _mm512_maskz_loadu_epi64(inside, values.as_ptr().add(at).cast());
                    let keep =
                        _mm512_mask_cmpeq_epi64_mask(inside, _mm512_and_si512(test, mask), want);
                    // Merging into `value` avoids the false dependency of the zeroing form on Zen.
                    let value = _mm512_add_epi64(value, add);
                    let packed = _mm512_mask_compress_epi64(value, keep, value);
                    _mm512_storeu_si512(out.add(kept).cast(), packed);
                    kept = kept.wrapping_add(u32::from(keep).count_ones() as usize);
                }
            };
            for chunk in 0..values.len() / 8 {
                step(8 * chunk, u8::MAX);
            }
            step(values.len() & !7, (1 << (values.len() % 8)) - 1);
            kept
        }
    }
}
