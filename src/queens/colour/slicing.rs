//! Sorts placements into blocks that share diagonals, and bit-slices the blocks.
//!
//! A block has a placement for each bit of a vector. If they all stand on one diagonal, no walked
//! placement on that diagonal needs testing against the block. So the placements are split again
//! and again, into those on some busy diagonal and the rest. The rest promise nothing, so any
//! placements that would leave a lane or a block partly empty simply join them.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice_mut};

use super::quarter::line_count;
use crate::Result;
use crate::engine::Context;
use crate::simd::{MAX_BYTES, Rule, Simd};

/// The lines of a slot that holds no placement. It is on every diagonal, so it fits nothing.
const PADDING: u64 = u64::MAX;

/// How many placements are looked at to choose a diagonal.
const SAMPLE: usize = 128;

/// How many diagonals may turn out too thin before splitting stops.
const TRIES: usize = 2;

/// Blocks that share the diagonals `common`: those of the nearest earlier branch that is one
/// shallower, and one more. The first branch is the root, with none.
pub(super) struct Branch {
    pub depth: usize,
    pub common: u64,
    /// False where a branch is listed again, after those below it, so that blocks come in order.
    pub is_new: bool,
    pub blocks: Range<usize>,
}

/// Bit-sliced placements.
pub(super) struct Sliced<S: Simd> {
    pub branches: Vec<Branch>,
    /// For each block and diagonal, the placements that stand on the diagonal.
    lines: Vec<S::Vector>,
    /// For each block, the owner of each lane.
    owners: Vec<u16>,
    line_count: usize,
    lanes: usize,
}

impl<S: Simd> Sliced<S> {
    pub fn new() -> Self {
        Self {
            branches: Vec::new(),
            lines: Vec::new(),
            owners: Vec::new(),
            line_count: 0,
            lanes: 0,
        }
    }

    /// A block's vectors, and the owners of its lanes.
    #[inline(always)]
    pub fn block(&self, block: usize) -> (&[S::Vector], &[u16]) {
        (
            &self.lines[block * self.line_count..][..self.line_count],
            &self.owners[block * self.lanes..][..self.lanes],
        )
    }

    pub fn blocks(&self) -> usize {
        self.owners.len() / self.lanes
    }
}

/// How to slice.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub n: u32,
    /// Placements in a lane, which have one owner: 1, or the 8 of a byte.
    pub lane: usize,
    /// The diagonals that the walked placements can be filtered by: at most the lowest 32.
    pub keys: u64,
}

/// Placements on their way to being sliced. An *item* is an index here, in its upper 32 bits, and
/// the lower half of that placement's lines.
#[derive(Default)]
pub(super) struct Slicer {
    lines: Vec<u64>,
    owners: Vec<u16>,
    spare: Vec<Vec<u64>>,
}

impl Slicer {
    pub fn clear(&mut self) {
        self.lines.clear();
        self.owners.clear();
    }

    /// Whether the buffers are large enough to be worth giving back.
    pub fn is_large(&self) -> bool {
        self.lines.capacity() > 1 << 20
    }

    /// Adds placements, given by their lines, whose pairs will be counted for `owner`.
    pub fn add(&mut self, lines: &[u64], owner: u16, shape: Shape) {
        self.lines.extend(lines.iter().filter(|&&lines| !crate::engine::fault::strikes(lines)));
        self.lines.resize(self.lines.len().next_multiple_of(shape.lane), PADDING);
        self.owners.resize(self.lines.len(), owner);
    }

    /// Slices all that was added into `out`.
    pub fn slice<S: Simd>(
        &mut self,
        simd: S,
        shape: Shape,
        out: &mut Sliced<S>,
        context: &Context,
    ) -> Result<()> {
        out.branches.clear();
        out.lines.clear();
        out.owners.clear();
        (out.line_count, out.lanes) = (line_count(shape.n), 8 * S::BYTES / shape.lane);
        let blocks = self.lines.len().div_ceil(8 * S::BYTES);
        out.lines.reserve_exact(blocks * out.line_count);
        out.owners.reserve_exact(blocks * out.lanes);
        let mut items = self.buffer();
        items.extend(self.lines.iter().zip(0..).map(|(lines, i)| i << 32 | lines & 0xffff_ffff));
        self.grow(simd, shape, items, 0, out, context)
    }

    /// Adds the branch of `items`, which share the diagonals `common`, and the branches below it.
    fn grow<S: Simd>(
        &mut self,
        simd: S,
        shape: Shape,
        mut items: Vec<u64>,
        common: u64,
        out: &mut Sliced<S>,
        context: &Context,
    ) -> Result<()> {
        let depth = common.count_ones() as usize;
        out.branches.push(Branch { depth, common, is_new: true, blocks: 0..0 });
        let least = 8 * S::BYTES;
        let (mut untried, mut failures) = (shape.keys & !common, 0);
        while items.len() > least && untried != 0 && failures < TRIES {
            context.poll()?;
            let (mut on, mut off) = (self.buffer(), self.buffer());
            let diagonal = simd.run(
                #[inline(always)]
                || {
                    let diagonal = busiest(&items, untried, shape.n);
                    self.split(simd, shape, &items, diagonal, &mut on, &mut off);
                    diagonal
                },
            );
            untried ^= diagonal;
            if on.len() >= least {
                self.recycle(std::mem::replace(&mut items, off));
                self.grow(simd, shape, on, common | diagonal, out, context)?;
            } else {
                failures += 1;
                self.recycle(on);
                self.recycle(off);
            }
        }
        let first = out.blocks();
        simd.run(
            #[inline(always)]
            || items.chunks(8 * S::BYTES).for_each(|block| self.push_block(block, shape, out)),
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
        shape: Shape,
        mut items: &[u64],
        diagonal: u64,
        on: &mut Vec<u64>,
        off: &mut Vec<u64>,
    ) {
        while let Some(&first) = items.first() {
            // With byte lanes, each owner's run must stay a whole number of lanes on both sides.
            let length = if shape.lane == 1 {
                items.len()
            } else {
                let owner = self.owners[index(first)];
                let lanes = items.iter().step_by(8);
                8 * lanes.take_while(|&&item| self.owners[index(item)] == owner).count()
            };
            let run;
            (run, items) = items.split_at(length);
            simd.select(run, run, Rule::with(diagonal), on);
            simd.select(run, run, Rule::without(diagonal), off);
            off.extend(on.drain(on.len() & !(shape.lane - 1)..));
        }
        off.extend(on.drain(on.len() - on.len() % (8 * S::BYTES)..));
    }

    /// Turns one block from a word for each placement into a vector for each diagonal.
    #[inline(always)]
    fn push_block<S: Simd>(&self, items: &[u64], shape: Shape, out: &mut Sliced<S>) {
        // `planes[bit][byte]` is the placement of that bit of that byte.
        let mut planes = [[PADDING; MAX_BYTES]; 8];
        for byte in 0..S::BYTES {
            // Neighbours often have one owner. Apart, their additions do not wait for each other.
            let first = 8 * (9 * byte % S::BYTES);
            for (bit, plane) in planes.iter_mut().enumerate() {
                let item = items.get(first + bit).map(|&item| index(item));
                plane[byte] = item.map_or(PADDING, |item| self.lines[item]);
                if bit & (shape.lane - 1) == 0 {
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
        for line in 0..out.line_count {
            let mut vector = [S::Vector::zeroed()];
            for (to, word) in cast_slice_mut::<_, u8>(&mut vector).iter_mut().zip(planes[line % 8])
            {
                *to = (word >> (line & 56)) as u8;
            }
            out.lines.push(vector[0]);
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
/// its length, which is in proportion to the walked placements on it.
#[inline(always)]
fn busiest(items: &[u64], candidates: u64, n: u32) -> u64 {
    let mut counts = [0_u32; 32];
    for &item in items.iter().step_by(items.len().div_ceil(SAMPLE) | 1) {
        for (line, count) in counts.iter_mut().enumerate() {
            *count = count.wrapping_add(item as u32 >> line & 1);
        }
    }
    let lines = (0..32).filter(|line| candidates >> line & 1 == 1);
    1 << lines.max_by_key(|&line| counts[line as usize] * n.saturating_sub(line / 2)).unwrap_or(0)
}
