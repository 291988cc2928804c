//! The counts of one group of outer sets, while the tree join adds to them.
//!
//! No counter wraps. One that has reached 128 is carried into shorts before more is added, and those stop at
//! 65,535.

use bytemuck::{Zeroable, cast_slice};

use super::sorted::MOST_SETS;
use crate::Result;
use crate::engine::{Context, Pages};
use crate::simd::{Simd, transpose};

/// ```text
///                            bytes                   carried, as shorts
///     inner set 0   | lane 0 | lane 1 | ... |    | lane 0 | lane 1 | ... |
///     inner set 1   | lane 0 | lane 1 | ... |    | lane 0 | lane 1 | ... |
/// ```
pub struct Counters<S: Simd> {
    /// Any 16-bit number is inside them, so the sweep needs no check.
    pub bytes: Pages<[S::Vector; 2]>,
    pub carried: Pages<[S::Vector; 4]>,
    /// The sets that the sweep has carried since all were.
    pub carries: usize,
    /// Whether all were carried for this group.
    has_carried: bool,
    sets: usize,
}

/// Adds bytes to shorts.
#[inline(always)]
pub fn carry<S: Simd>(simd: S, bytes: [S::Vector; 2], shorts: &mut [S::Vector; 4]) {
    for (bytes, shorts) in bytes.into_iter().zip(shorts.as_chunks_mut::<2>().0) {
        let [low, high] = simd.widen(bytes);
        *shorts = [simd.add_shorts(shorts[0], low), simd.add_shorts(shorts[1], high)];
    }
}

impl<S: Simd> Counters<S> {
    /// For so many inner sets. Only those take memory, which is reserved with the thread's other buffers.
    pub fn new(sets: usize) -> Result<Self> {
        let bytes = Pages::zeros(sets, MOST_SETS, &Context::default())?;
        let eights = sets.next_multiple_of(8);
        let carried = Pages::zeros(eights, eights, &Context::default())?;
        Ok(Self { bytes, carried, carries: 0, has_carried: false, sets })
    }

    /// Carries all sets once the sweep has carried many, since it takes twenty times as long for each.
    #[inline(always)]
    pub fn relieve(&mut self, simd: S) {
        if self.carries > self.sets / 32 {
            for (bytes, shorts) in self.bytes.iter_mut().zip(self.carried.iter_mut()) {
                carry(simd, std::mem::replace(bytes, Zeroable::zeroed()), shorts);
            }
            (self.carries, self.has_carried) = (0, true);
        }
    }

    /// Writes the counts of each of so many `lanes` to the start of its line of `table`, and clears them.
    #[inline(always)]
    pub fn unload(&mut self, simd: S, lanes: usize, table: &mut [u16], width: usize) {
        let has_carried =
            std::mem::take(&mut self.has_carried) | (std::mem::take(&mut self.carries) > 0);
        let eights = self.bytes.as_chunks_mut::<8>().0.iter_mut();
        let eights = eights.zip(self.carried.as_chunks_mut::<8>().0);
        for (first, (bytes, carried)) in (0..self.sets).step_by(8).zip(eights) {
            let mut quarters = [[S::Vector::zeroed(); 8]; 4];
            for set in 0..8 {
                let mut shorts = Zeroable::zeroed();
                if has_carried {
                    std::mem::swap(&mut shorts, &mut carried[set]);
                }
                carry(simd, std::mem::replace(&mut bytes[set], Zeroable::zeroed()), &mut shorts);
                (0..4).for_each(|quarter| quarters[quarter][set] = shorts[quarter]);
            }
            for quarter in &mut quarters {
                *quarter = transpose(simd, *quarter);
            }
            let segments: &[[u16; 8]] = cast_slice(&quarters);
            let each = S::BYTES / 16;
            for lane in 0..lanes {
                let (quarter, within) = (lane / (8 * each), lane % (8 * each));
                let counts = &segments[(8 * quarter + within % 8) * each + within / 8];
                let line = &mut table[lane * width + first..];
                match self.sets - first {
                    8.. => line[..8].copy_from_slice(counts),
                    last => line[..last].copy_from_slice(&counts[..last]),
                }
            }
        }
    }
}
