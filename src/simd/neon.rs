//! 16-byte vectors on aarch64.

use std::arch::aarch64::*;

use super::{Segment, Simd, intrinsics};

/// Proof that the CPU has NEON.
#[derive(Clone, Copy)]
pub(super) struct Neon(());

impl Neon {
    pub fn new() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

#[target_feature(enable = "neon")]
#[inline(never)]
fn on_neon<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// For each set of the four ints, the shuffle of bytes that moves them to the front, and their number.
static PACK: [(Segment, usize); 16] = {
    let (mut table, mut keep) = ([([0; 16], 0); 16], 0);
    while keep < 16 {
        let (mut byte, mut at) = (0, 0);
        while byte < 16 {
            table[keep].0[at] = byte;
            (at, byte) = (at + (keep >> (byte / 4) & 1), byte + 1);
        }
        table[keep].1 = at / 4;
        keep += 1;
    }
    table
};

impl Simd for Neon {
    type Vector = uint8x16_t;

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `new` found the feature that the function enables.
        unsafe { on_neon(kernel) }
    }

    #[inline(always)]
    fn gather(self, segment: impl Fn(usize) -> Segment) -> uint8x16_t {
        bytemuck::cast(segment(0))
    }

    #[inline(always)]
    fn compress_ints(self, a: uint8x16_t, keep: u32) -> uint8x16_t {
        self.shuffle(a, bytemuck::cast(PACK[keep as usize % 16].0))
    }

    intrinsics! {
        fn shuffle(table, indices) -> uint8x16_t { vqtbl1q_u8(table, indices) }
        fn ints_without(a, bits) -> u32 {
            let some = vtstq_u32(vreinterpretq_u32_u8(a), vreinterpretq_u32_u8(bits));
            vaddvq_u32(vbicq_u32(bytemuck::cast([1_u32, 2, 4, 8]), some))
        }
        fn and(a, b) -> uint8x16_t { vandq_u8(a, b) }
        fn nor(a, b) -> uint8x16_t { vmvnq_u8(vorrq_u8(a, b)) }
        fn count_bits(a) -> uint8x16_t { vcntq_u8(a) }
        fn add_bytes(a, b) -> uint8x16_t { vqaddq_u8(a, b) }
        fn add_shorts(a, b) -> uint8x16_t {
            vreinterpretq_u8_u16(vqaddq_u16(vreinterpretq_u16_u8(a), vreinterpretq_u16_u8(b)))
        }
        fn max_bytes(a, b) -> uint8x16_t { vmaxq_u8(a, b) }
        fn has_full_byte(a) -> bool { vmaxvq_u8(a) == u8::MAX }
        fn is_nonzero(a) -> bool { vmaxvq_u32(vreinterpretq_u32_u8(a)) != 0 }
        fn pack_ints(a, b) -> ([uint8x16_t; 2], usize) {
            let ints = vreinterpretq_u32_u8(a);
            let bits = vandq_u32(vtstq_u32(ints, ints), bytemuck::cast([1_u32, 2, 4, 8]));
            let (places, kept) = PACK[vaddvq_u32(bits) as usize % 16];
            let places = bytemuck::cast(places);
            ([vqtbl1q_u8(a, places), vqtbl1q_u8(b, places)], kept)
        }
        fn zip_bytes(a, b) -> [uint8x16_t; 2] { [vzip1q_u8(a, b), vzip2q_u8(a, b)] }
        fn zip_shorts(a, b) -> [uint8x16_t; 2] {
            let (a, b) = (vreinterpretq_u16_u8(a), vreinterpretq_u16_u8(b));
            [vreinterpretq_u8_u16(vzip1q_u16(a, b)), vreinterpretq_u8_u16(vzip2q_u16(a, b))]
        }
        fn zip_words(a, b) -> [uint8x16_t; 2] {
            let (a, b) = (vreinterpretq_u64_u8(a), vreinterpretq_u64_u8(b));
            [vreinterpretq_u8_u64(vzip1q_u64(a, b)), vreinterpretq_u8_u64(vzip2q_u64(a, b))]
        }
        fn widen(a) -> [uint8x16_t; 2] {
            [vreinterpretq_u8_u16(vmovl_u8(vget_low_u8(a))), vreinterpretq_u8_u16(vmovl_high_u8(a))]
        }
    }
}
