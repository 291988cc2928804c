//! One small vector trait, a back end for each instruction set, and the choice between them.
//!
//! All of the crate's vector `unsafe` lives here. A back end is a value that only its constructor
//! can make, after asking the CPU, so holding one proves that its instructions exist.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod ints;
mod isa;
mod meet;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pick;
mod portable;
#[cfg(test)]
mod tests;

pub use isa::Isa;
pub(crate) use isa::WithSimd;
pub(crate) use meet::{Block, Word};
pub(crate) use pick::Picker;

/// Sixteen bytes. Every vector is a whole number of these, and zips work within each.
pub(crate) type Segment = [u8; 16];

/// The bytes of the widest vector.
pub(crate) const MAX_BYTES: usize = 64;

/// The operations that the kernels use. A "short" is 16 bits, an "int" 32 and a "word" 64.
///
/// The methods become single instructions only inside [`vectorised`].
pub(crate) trait Simd: Copy + Send + Sync + 'static {
    type Vector: bytemuck::Pod + Send + Sync;
    const BYTES: usize = size_of::<Self::Vector>();

    /// The bytes among which [`Simd::shuffle_bytes`] chooses: a segment, or more.
    const POOL: usize = 16;

    /// Calls `kernel` from a function that is compiled for this instruction set. Use it through [`vectorised`].
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// The vector whose segment `i` is `segment(i)`.
    fn gather(self, segment: impl Fn(usize) -> Segment) -> Self::Vector;

    /// In each segment, `table[index]` for each index below 16, and 0 for each of 128 or more.
    fn shuffle(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The bits that are set in neither.
    fn nor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The population count of each byte.
    fn count_bits(self, a: Self::Vector) -> Self::Vector;

    /// That of the low nibble of each byte, and that of the high one.
    #[inline(always)]
    fn count_nibbles(self, a: Self::Vector) -> [Self::Vector; 2] {
        let [low, high] = [self.gather(|_| [0x0f; 16]), self.gather(|_| [0xf0; 16])];
        [self.count_bits(self.and(a, low)), self.count_bits(self.and(a, high))]
    }

    /// Whether some byte is 128 or more.
    #[inline(always)]
    fn has_high_bit(self, a: Self::Vector) -> bool {
        self.is_nonzero(self.and(a, self.gather(|_| [0x80; 16])))
    }

    /// Adds bytes, stopping at 255.
    fn add_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Adds shorts, stopping at 65,535.
    fn add_shorts(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn max_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Whether some byte is 255.
    fn has_full_byte(self, a: Self::Vector) -> bool;

    /// Whether some bit is set.
    fn is_nonzero(self, a: Self::Vector) -> bool;

    /// Moves the ints of `a` that are not zero to its front, and those in the same places of `b` to
    /// the front of that. Says how many they are; the ints behind them may be anything.
    fn pack_ints(self, a: Self::Vector, b: Self::Vector) -> ([Self::Vector; 2], usize);

    /// [`Simd::shuffle`] in each pool. An index of 255 gives 0 if the last byte of `table` is 0.
    #[inline(always)]
    fn shuffle_bytes(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector {
        self.shuffle(table, indices)
    }

    /// A bit for each int of `a` that has none of the bits of that in `bits`.
    fn ints_without(self, a: Self::Vector, bits: Self::Vector) -> u32;

    /// Moves the ints that have a bit in `keep` to the front. Those behind them may be anything.
    fn compress_ints(self, a: Self::Vector, keep: u32) -> Self::Vector;

    /// Interleaves the bytes of each segment's lower halves, and those of its upper halves.
    fn zip_bytes(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// As [`Simd::zip_bytes`], for shorts.
    fn zip_shorts(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// As [`Simd::zip_bytes`], for words.
    fn zip_words(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// The bytes as shorts, in order.
    fn widen(self, a: Self::Vector) -> [Self::Vector; 2];

    /// The first of the sets `among` those of `blocks` that has the fewest members in `words`, where none counts
    /// as one. The result is that number times 2^32, plus the place of the set. The second mask has those sets and
    /// perhaps more, which may be read too: that is faster if it is the same from call to call.
    #[inline(always)]
    fn smallest_meet(self, words: &[Word], blocks: &[Block], [among, _]: [u64; 2]) -> u64 {
        meet::smallest(words, blocks, among)
    }

    /// Appends `values[i] + rule.add` to `out` for each `i` at which `tests[i]` passes the rule.
    #[inline(always)]
    fn select(self, tests: &[u64], values: &[u64], rule: Rule, out: &mut Vec<u64>) {
        assert_eq!(tests.len(), values.len());
        out.reserve(values.len() + MAX_BYTES / 8);
        // SAFETY: the lengths are equal and the room was reserved just above. `select_into` has
        // initialised as many words as it returns, which is at most `values.len()`.
        unsafe {
            let kept = self.select_into(tests, values, rule, out.as_mut_ptr().add(out.len()));
            out.set_len(out.len().wrapping_add(kept));
        }
    }

    /// The loop of [`Simd::select`]. Returns how many words it kept.
    ///
    /// # Safety
    /// The slices must be equally long, and `out` must have room for one vector more than them.
    #[inline(always)]
    unsafe fn select_into(self, tests: &[u64], values: &[u64], rule: Rule, out: *mut u64) -> usize {
        let mut kept = 0_usize;
        for (test, value) in tests.iter().zip(values) {
            // SAFETY: `kept` is at most the number of values before this one.
            unsafe { out.add(kept).write(value.wrapping_add(rule.add)) };
            kept = kept.wrapping_add(usize::from(test & rule.mask == rule.want));
        }
        kept
    }
}

/// Compiles an expression for the instruction set of `$simd`. All that it calls must be
/// `#[inline(always)]` to be compiled that way too.
macro_rules! vectorised {
    ($simd:expr, $expression:expr) => {
        $simd.run(
            #[inline(always)]
            || $expression,
        )
    };
}
pub(crate) use vectorised;

/// Which words [`Simd::select`] keeps, and what it adds to them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    mask: u64,
    want: u64,
    add: u64,
}

impl Rule {
    /// Keeps the words that have none of `bits`.
    pub fn without(bits: u64) -> Self {
        Self { mask: bits, want: 0, add: 0 }
    }

    /// Keeps the words whose bits under `mask` are `want`.
    pub fn matching(mask: u64, want: u64) -> Self {
        Self { mask, want, add: 0 }
    }

    /// Keeps the words that have all of `bits`.
    pub fn with(bits: u64) -> Self {
        Self { mask: bits, want: bits, add: 0 }
    }

    pub fn adding(self, add: u64) -> Self {
        Self { add, ..self }
    }
}

/// Asks the CPU to fetch `items` into its cache. It is only a hint, and some targets have none.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T]) {
    for line in items.chunks((64 / size_of::<T>()).max(1)) {
        prefetch_at(line, 0);
    }
}

/// The same for one item, which may be beyond the last.
#[inline(always)]
pub(crate) fn prefetch_at<T>(items: &[T], at: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has the instruction, and it changes nothing, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(at).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, at);
}

/// The population counts of 0 to 15, for back ends that look them up.
#[cfg(target_arch = "x86_64")]
const NIBBLE_BITS: Segment = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// Transposes, within each segment, the square that has these rows: sixteen of bytes, or eight of shorts.
#[inline(always)]
pub(crate) fn transpose<S: Simd, const N: usize>(
    simd: S,
    mut rows: [S::Vector; N],
) -> [S::Vector; N] {
    const { assert!(N == 16 || N == 8) };
    // One round rotates the bits of an item's (row, column) address by one place.
    for _ in 0..N.ilog2() {
        let before = rows;
        for i in 0..N / 2 {
            let [a, b] = [before[i], before[i + N / 2]];
            [rows[2 * i], rows[2 * i + 1]] =
                if N == 16 { simd.zip_bytes(a, b) } else { simd.zip_shorts(a, b) };
        }
    }
    rows
}

/// Implements methods whose bodies are intrinsics that touch no memory.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident),+) -> $output:ty $body:block)+) => {$(
        #[inline(always)]
        fn $name(self, $($argument: Self::Vector),+) -> $output {
            // SAFETY: `self` proves that the CPU has these instructions.
            unsafe { $body }
        }
    )+};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use intrinsics;
