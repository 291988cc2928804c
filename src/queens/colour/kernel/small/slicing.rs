//! Sorts the inner placements into blocks that share diagonals, and bit-slices the blocks.
//!
//! ```text
//! grow(placements):
//!     while some busy diagonal has a whole block of them:
//!         take whole blocks of those on it out of placements, and grow(those)
//!     cut the rest into blocks, and slice each
//! ```
//!
//! If all of a block stands on one diagonal, no outer placement on that diagonal needs testing against
//! it. The rest promise nothing, so any placements that would leave a byte or a block partly empty
//! simply join them.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice_mut};

use super::quarter::diagonal_count;
use crate::Result;
use crate::bits::members;
use crate::engine::{Context, fault};
use crate::simd::{MAX_BYTES, Rule, Simd, vectorised};

/// The diagonals of a bit that holds no placement. It is on every diagonal, so it fits nothing.
const PADDING: u64 = u64::MAX;

/// How many placements are looked at to choose a diagonal.
const SAMPLE: usize = 128;

/// How many diagonals may turn out too thin before splitting stops.
const TRIES: usize = 2;

/// Blocks that share the diagonals `common`: those of the nearest earlier branch that is one
/// shallower, and one more. The first branch is the root, with none.
pub struct Branch {
    pub depth: usize,
    pub common: u64,
    /// False where a branch is listed again, after those below it, so that blocks come in order.
    pub is_new: bool,
    pub blocks: Range<usize>,
}

/// Bit-sliced placements. A block has one for each bit of a vector, and a vector for each diagonal:
///
/// ```text
///                     byte 0      byte 1
///     diagonal 0  | 0010 0000 | 1000 0001 | ...     the placements that stand on it
///     diagonal 1  | 1100 0101 | 0000 0000 | ...
///     owners      |     7     |     2     | ...     the sets that they count for, here by bytes
/// ```
pub struct Sliced<S: Simd> {
    pub branches: Vec<Branch>,
    vectors: Vec<S::Vector>,
    owners: Vec<u16>,
    /// The vectors of a block, and its owners.
    block_vectors: usize,
    block_owners: usize,
}

impl<S: Simd> Sliced<S> {
    /// A block's vectors, and its owners.
    #[inline(always)]
    pub fn block(&self, block: usize) -> (&[S::Vector], &[u16]) {
        (
            &self.vectors[block * self.block_vectors..][..self.block_vectors],
            &self.owners[block * self.block_owners..][..self.block_owners],
        )
    }

    pub fn blocks(&self) -> usize {
        self.owners.len() / self.block_owners
    }
}

/// How to slice.
#[derive(Clone, Copy)]
pub struct Format {
    pub n: u32,
    /// Neighbouring placements that have one owner: 1, or the 8 of a byte.
    pub per_owner: usize,
    /// The diagonals that the outer placements can be filtered by: at most the lowest 32.
    pub keys: u64,
}

/// Placements on their way to being sliced. An *item* is an index here, in its upper 32 bits, and
/// the lower half of that placement's diagonals.
#[derive(Default)]
pub struct Slicer {
    placements: Vec<u64>,
    owners: Vec<u16>,
    spare: Vec<Vec<u64>>,
}

impl Slicer {
    pub fn clear(&mut self) {
        self.placements.clear();
        self.owners.clear();
    }

    /// Whether the buffers are large enough to be worth giving back.
    pub fn is_large(&self) -> bool {
        self.placements.capacity() > 1 << 20
    }

    /// Adds placements, given by their diagonals, whose pairs will be counted for `owner`.
    pub fn add(&mut self, placements: &[u64], owner: u16, format: Format) {
        self.placements.extend(placements.iter().filter(|&&word| !fault::strikes(word)));
        self.placements.resize(self.placements.len().next_multiple_of(format.per_owner), PADDING);
        self.owners.resize(self.placements.len(), owner);
    }

    /// Slices all that was added.
    pub fn slice<S: Simd>(
        &mut self,
        simd: S,
        format: Format,
        context: &Context,
    ) -> Result<Sliced<S>> {
        let blocks = self.placements.len().div_ceil(8 * S::BYTES);
        let block_vectors = diagonal_count(format.n);
        let block_owners = 8 * S::BYTES / format.per_owner;
        let mut sliced = Sliced {
            branches: Vec::new(),
            vectors: Vec::with_capacity(blocks * block_vectors),
            owners: Vec::with_capacity(blocks * block_owners),
            block_vectors,
            block_owners,
        };
        let mut items = self.buffer();
        items.extend(self.placements.iter().zip(0..).map(|(word, i)| i << 32 | word & 0xffff_ffff));
        self.grow(simd, format, items, 0, &mut sliced, context).map(|()| sliced)
    }

    /// Adds the branch of `items`, which share the diagonals `common`, and the branches below it.
    fn grow<S: Simd>(
        &mut self,
        simd: S,
        format: Format,
        mut items: Vec<u64>,
        common: u64,
        out: &mut Sliced<S>,
        context: &Context,
    ) -> Result<()> {
        let depth = common.count_ones() as usize;
        out.branches.push(Branch { depth, common, is_new: true, blocks: 0..0 });
        let least = 8 * S::BYTES;
        let mut untried = format.keys & !common;
        let mut failures = 0;
        while items.len() > least && untried != 0 && failures < TRIES {
            context.poll()?;
            let [mut on, mut off] = [self.buffer(), self.buffer()];
            let diagonal = vectorised!(simd, {
                let diagonal = busiest(&items, untried, format.n);
                self.split(simd, format, &items, diagonal, &mut on, &mut off);
                diagonal
            });
            untried ^= diagonal;
            if on.len() >= least {
                self.recycle(std::mem::replace(&mut items, off));
                self.grow(simd, format, on, common | diagonal, out, context)?;
            } else {
                failures += 1;
                self.recycle(on);
                self.recycle(off);
            }
        }
        let first = out.blocks();
        vectorised!(
            simd,
            items.chunks(8 * S::BYTES).for_each(|block| self.push_block(block, format, out))
        );
        let blocks = first..out.blocks();
        match out.branches.last_mut() {
            Some(last) if last.depth == depth => last.blocks = blocks,
            _ => out.branches.push(Branch { depth, common, is_new: false, blocks }),
        }
        self.recycle(items);
        Ok(())
    }

    /// Puts whole blocks of the items that stand on `diagonal` into `on`, and all others into `off`.
    #[inline(always)]
    fn split<S: Simd>(
        &self,
        simd: S,
        format: Format,
        mut items: &[u64],
        diagonal: u64,
        on: &mut Vec<u64>,
        off: &mut Vec<u64>,
    ) {
        while let Some(&first) = items.first() {
            // With an owner for each byte, an owner's run must stay a whole number of bytes on both sides.
            let length = if format.per_owner == 1 {
                items.len()
            } else {
                let owner = self.owners[index(first)];
                let bytes = items.iter().step_by(8);
                8 * bytes.take_while(|&&item| self.owners[index(item)] == owner).count()
            };
            let run;
            (run, items) = items.split_at(length);
            simd.select(run, run, Rule::with(diagonal), on);
            simd.select(run, run, Rule::without(diagonal), off);
            off.extend(on.drain(on.len() & !(format.per_owner - 1)..));
        }
        off.extend(on.drain(on.len() - on.len() % (8 * S::BYTES)..));
    }

    /// Turns one block from a word for each placement into a vector for each diagonal.
    #[inline(always)]
    fn push_block<S: Simd>(&self, items: &[u64], format: Format, out: &mut Sliced<S>) {
        // `planes[bit][byte]` is the placement of that bit of that byte.
        let mut planes = [[PADDING; MAX_BYTES]; 8];
        for byte in 0..S::BYTES {
            // Neighbours often have one owner. Apart, their additions do not wait for each other.
            let first = 8 * (9 * byte % S::BYTES);
            for (bit, plane) in planes.iter_mut().enumerate() {
                let item = items.get(first + bit).map(|&item| index(item));
                plane[byte] = item.map_or(PADDING, |item| self.placements[item]);
                if bit & (format.per_owner - 1) == 0 {
                    out.owners.push(item.map_or(0, |item| self.owners[item]));
                }
            }
        }
        // Transposes the 8 by 8 bits that each byte position has across the planes.
        for (step, low) in [(1, 0x55), (2, 0x33), (4, 0x0f)] {
            let low = u64::from_ne_bytes([low; 8]);
            for upper in (0..8).filter(|plane| plane & step == 0) {
                let (above, below) = planes.split_at_mut(upper + step);
                for (above, below) in above[upper][..S::BYTES].iter_mut().zip(&mut below[0]) {
                    let swap = (*above >> step ^ *below) & low;
                    *above ^= swap << step;
                    *below ^= swap;
                }
            }
        }
        for diagonal in 0..out.block_vectors {
            let mut vector = [S::Vector::zeroed()];
            for (to, word) in
                cast_slice_mut::<_, u8>(&mut vector).iter_mut().zip(planes[diagonal % 8])
            {
                *to = (word >> (diagonal & 56)) as u8;
            }
            out.vectors.push(vector[0]);
        }
    }

    fn buffer(&mut self) -> Vec<u64> {
        self.spare.pop().unwrap_or_default()
    }

    /// Keeps a small buffer for reuse. Keeping the large ones would multiply the memory held.
    fn recycle(&mut self, mut buffer: Vec<u64>) {
        if buffer.capacity() <= 1 << 16 {
            buffer.clear();
            self.spare.push(buffer);
        }
    }
}

#[inline(always)]
fn index(item: u64) -> usize {
    (item >> 32) as usize
}

/// The diagonal among `candidates` that promises to save most: the number of items on it times
/// its length, which is in proportion to the outer placements on it.
#[inline(always)]
fn busiest(items: &[u64], candidates: u64, n: u32) -> u64 {
    let mut counts = [0_u32; 32];
    for &item in items.iter().step_by(items.len().div_ceil(SAMPLE) | 1) {
        for (bit, count) in counts.iter_mut().enumerate() {
            *count = count.wrapping_add(item as u32 >> bit & 1);
        }
    }
    let bits = members(candidates as u32);
    1 << bits.max_by_key(|&bit| counts[bit as usize] * n.saturating_sub(bit / 2)).unwrap_or(0)
}
