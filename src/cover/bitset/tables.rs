//! A matrix as sets of options: one for each item, and one for each colour of an item.
//!
//! The sets are cut into *slabs* of 64 options, in which the words of all sets lie side by side. So one vector
//! holds a word of eight items.

use rustc_hash::FxHashMap;

use super::super::Matrix;
use crate::simd::{Block, Word};

/// The sets of a [`Block`].
pub(super) const BLOCK: usize = 8;

/// Some options in rising order, and the sets that they are in.
#[derive(Debug, Default)]
pub(super) struct Slabs {
    /// [`Tables::blocks`] for each slab.
    pub blocks: Vec<Block>,
    /// 64 for each slab but the last.
    pub options: Vec<u32>,
}

/// What all threads share.
#[derive(Debug)]
pub(in crate::cover) struct Tables {
    /// The blocks of a slab. The sets of the items come first, by their numbers.
    pub(super) blocks: usize,
    /// Of the options that have a primary item.
    pub(super) slabs: Slabs,
    /// For each primary item, the number of its options.
    pub(super) lengths: Vec<u32>,
    /// For each option: its items without a colour, of which the last is repeated to fill a triple, and then in
    /// pairs each item with a colour and the set of that colour.
    sets: Vec<u32>,
    /// For each option, its primary items as words of a set: their numbers and their bits.
    items: Vec<(usize, u64)>,
    /// Where those three parts of each option start.
    starts: Vec<[u32; 3]>,
}

/// The sets of one option.
#[derive(Clone, Copy)]
pub(super) struct Sets<'a> {
    pub plain: &'a [[u32; 3]],
    pub coloured: &'a [[u32; 2]],
}

impl Tables {
    /// The words of a slab.
    pub fn stride(matrix: &Matrix) -> usize {
        (matrix.items() + matrix.colourings()).next_multiple_of(BLOCK)
    }

    /// Those of its slabs.
    pub fn slab_bytes(matrix: &Matrix) -> u64 {
        matrix.options().div_ceil(64) as u64 * (8 * Self::stride(matrix) as u64 + 4 * 64)
    }

    /// Roughly the bytes that the tables of `matrix` take.
    pub fn bytes(matrix: &Matrix) -> u64 {
        let sets = matrix.entries() + matrix.coloured_entries() + 5 * matrix.options();
        let items = matrix.entries().min(matrix.options() * matrix.primary_items().div_ceil(64));
        Self::slab_bytes(matrix) + (4 * (sets + matrix.primary_items()) + 16 * items) as u64
    }

    pub fn new(matrix: &Matrix) -> Self {
        let primary = matrix.primary_items();
        let mut tables = Self {
            blocks: Self::stride(matrix) / BLOCK,
            slabs: Slabs::default(),
            lengths: vec![0; primary],
            sets: Vec::with_capacity(
                matrix.entries() + matrix.coloured_entries() + 2 * matrix.options(),
            ),
            items: Vec::with_capacity(matrix.options()),
            starts: Vec::with_capacity(matrix.options() + 1),
        };
        let (mut colours, mut slabs) = (FxHashMap::default(), Slabs::default());
        for option in 0..matrix.options() {
            let (entries, start) = (matrix.usable(option), tables.sets.len());
            let own = &entries[..entries.partition_point(|entry| (entry.item as usize) < primary)];
            own.iter().for_each(|entry| tables.lengths[entry.item as usize] += 1);
            let plain = entries.iter().filter(|entry| entry.colour.is_none());
            tables.sets.extend(plain.map(|entry| entry.item));
            while !(tables.sets.len() - start).is_multiple_of(3) {
                tables.sets.push(tables.sets[tables.sets.len() - 1]);
            }
            tables.starts.push([start, tables.sets.len(), tables.items.len()].map(|at| at as u32));
            tables.items.extend(own.chunk_by(|a, b| a.item / 64 == b.item / 64).map(|own| {
                let bits = own.iter().fold(0, |bits, entry| bits | 1 << (entry.item % 64));
                (own[0].item as usize / 64, bits)
            }));
            for entry in entries.iter().filter(|entry| entry.colour.is_some()) {
                let next = (matrix.items() + colours.len()) as u32;
                let set = *colours.entry((entry.item, entry.colour)).or_insert(next);
                tables.sets.extend([entry.item, set]);
            }
            slabs.options.extend((!entries.is_empty()).then_some(option as u32));
        }
        tables.starts.push([tables.sets.len(), 0, tables.items.len()].map(|at| at as u32));
        tables.fill(&mut slabs, 0);
        Self { slabs, ..tables }
    }

    pub(super) fn options(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub(super) fn sets_of(&self, option: usize) -> Sets<'_> {
        let [start, coloured, _] = self.starts[option].map(|at| at as usize);
        Sets {
            plain: self.sets[start..coloured].as_chunks().0,
            coloured: self.sets[coloured..self.starts[option + 1][0] as usize].as_chunks().0,
        }
    }

    #[inline(always)]
    pub(super) fn items_of(&self, option: usize) -> &[(usize, u64)] {
        &self.items[self.starts[option][2] as usize..self.starts[option + 1][2] as usize]
    }

    /// The words of so many options, which fill the slabs from `first` on.
    pub(super) fn all_of(&self, options: usize, first: usize) -> impl Iterator<Item = Word> {
        (0..options.div_ceil(64)).map(move |slab| Word {
            bits: !0 >> (64 - (options - 64 * slab).min(64)),
            number: (first + slab) as u32,
            block: ((first + slab) * self.blocks) as u32,
        })
    }

    /// Makes the sets of the slabs from `first` on, which have their options. Returns the members that it added.
    #[inline(always)]
    pub(super) fn fill(&self, Slabs { blocks, options }: &mut Slabs, first: usize) -> usize {
        blocks.truncate(first * self.blocks);
        blocks.resize(options.len().div_ceil(64) * self.blocks, Block::default());
        let slabs = blocks[first * self.blocks..].chunks_mut(self.blocks.max(1));
        let mut members = 0;
        for (slab, options) in slabs.zip(options[64 * first..].chunks(64)) {
            let words: &mut [u64] = bytemuck::cast_slice_mut(slab);
            for (bit, &option) in options.iter().enumerate() {
                let [start, end] = [0, 1].map(|at| self.starts[option as usize + at][0] as usize);
                self.sets[start..end].iter().for_each(|&set| words[set as usize] |= 1 << bit);
                members += end - start;
            }
        }
        members
    }
}
