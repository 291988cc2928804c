//! Takes the outer placements to each block of inner ones.
//!
//! ```text
//! for each branch of the sliced placements:
//!     records = those of its parent that avoid the branch's common diagonal
//!     for each of its blocks:
//!         for each two rows, and each two squares in them:
//!             lookup[rows][squares] = the block's placements that neither square attacks
//!         sweep: a record's survivors = the AND of its entries in the lookup
//! ```

use bytemuck::Zeroable;

use super::quarter::Quarter;
use super::slicing::Sliced;
use crate::Result;
use crate::engine::Context;
use crate::queens::colour::board::listing::{Form, Groups};
use crate::simd::{Picker, Rule, Simd, prefetch, vectorised};

/// Up to n = 22 no class has more than 8 queens on a quarter.
pub const MAX_PAIRS: usize = 4;

/// The form of a quarter's outer placements. A *record* is one of them in a word:
///
/// ```text
///     bit 63    56 55      48 47      40            31                 0
///        | set    | rows 0, 1 | rows 2, 3 |  ...   | keys               |
/// ```
///
/// The set is the place of its columns within their group. Two rows have one code for the columns of
/// their queens. The *keys*, by which it is filtered, are as many of its lowest diagonals as there is room for.
#[derive(Clone, Copy)]
pub struct Records {
    queens: usize,
    width: usize,
    /// Sets of columns in a group: at most 256.
    pub group: usize,
}

impl Records {
    pub fn new(quarter: &Quarter, group: usize) -> Self {
        Self { queens: quarter.rows.len(), width: quarter.width() as usize, group }
    }

    pub fn pairs(self) -> usize {
        self.queens.div_ceil(2).max(1)
    }

    pub fn keys(self) -> u64 {
        (1 << (8 * (7 - self.pairs())).min(32)) - 1
    }
}

impl Form for Records {
    const IS_DIAGONALS: bool = false;

    #[inline(always)]
    fn set(&self, index: usize) -> u64 {
        ((index & (self.group - 1)) as u64) << SET_SHIFT
    }

    #[inline(always)]
    fn queen(&self, row: usize, half_column: usize, diagonals: u64) -> u64 {
        let code = if row % 2 == 1 { half_column * self.width } else { half_column };
        (code as u64) << (48 - row / 2 * 8) | diagonals & self.keys()
    }
}

/// The bit of a record at which its set starts.
pub const SET_SHIFT: u32 = 56;

/// A record's set of columns, as its place within its group.
#[inline(always)]
pub fn set_of(record: u64) -> usize {
    (record >> SET_SHIFT) as usize
}

/// For each pair of rows and each code, a block's placements that those queens leave unattacked.
pub struct Lookup<S: Simd>([[S::Vector; 256]; MAX_PAIRS]);

impl<S: Simd> Lookup<S> {
    /// The block's placements that fit a record.
    #[inline(always)]
    pub fn survivors<const PAIRS: usize>(
        &self,
        simd: S,
        picker: Picker<S::Vector>,
        record: u64,
    ) -> S::Vector {
        let mut alive = *picker.get(&self.0[0], record, 48);
        for pair in 1..PAIRS {
            alive = simd.and(alive, *picker.get(&self.0[pair], record, 48 - 8 * pair as u32));
        }
        alive
    }

    /// Fills the entries that records on `squares` can reach, from a block's `vectors`.
    #[inline(always)]
    fn fill(&mut self, simd: S, vectors: &[S::Vector], squares: &[Vec<Square>]) {
        let safe = {
            #[inline(always)]
            |square: &Square| {
                let [rising, falling] = square.diagonals.map(usize::from);
                simd.nor(vectors[rising], vectors[falling])
            }
        };
        if squares.is_empty() {
            // The other quarter is empty too, so only padding stands on a diagonal.
            self.0[0][0] = simd.nor(vectors[0], vectors[0]);
        }
        for (table, rows) in self.0.iter_mut().zip(squares.chunks(2)) {
            let mut firsts = [S::Vector::zeroed(); 16];
            for (first, square) in firsts.iter_mut().zip(&rows[0]) {
                *first = safe(square);
            }
            let Some(second_row) = rows.get(1) else {
                for (&first, square) in firsts.iter().zip(&rows[0]) {
                    table[usize::from(square.code)] = first;
                }
                continue;
            };
            for second in second_row {
                let alive = safe(second);
                for (&first, square) in firsts.iter().zip(&rows[0]) {
                    table[usize::from(second.code.wrapping_add(square.code))] =
                        simd.and(alive, first);
                }
            }
        }
    }
}

/// Where an outer queen may stand.
#[derive(Clone, Copy)]
struct Square {
    bits: u64,
    diagonals: [u8; 2],
    code: u8,
}

/// What is done with each block and the records that may fit it.
pub trait Sweep<S: Simd> {
    /// `owners` are those of the block. Must be `#[inline(always)]`.
    fn block<const PAIRS: usize>(
        &mut self,
        simd: S,
        lookup: &Lookup<S>,
        owners: &[u16],
        records: &Groups,
    );
}

/// The buffers of a walk.
pub struct Walker<S: Simd> {
    lookup: Box<Lookup<S>>,
    /// For each depth of the present branch, the records that avoid its common diagonals.
    filtered: Vec<Groups>,
    /// For each row, the squares off the present branch's common diagonals.
    open: Vec<Vec<Square>>,
}

/// A quarter's records, and the squares of each of its rows.
#[derive(Default)]
pub struct Outer {
    pub records: Groups,
    squares: Vec<Vec<Square>>,
}

impl Outer {
    pub fn set_quarter(&mut self, quarter: &Quarter, form: Records) {
        let square = |index: usize, j: u32| Square {
            bits: quarter.bits(quarter.rows[index], j),
            diagonals: quarter.diagonals(quarter.rows[index], j).map(|number| number as u8),
            code: form.queen(index, j as usize, 0).to_be_bytes()[1 + index / 2],
        };
        let row = |index| (0..quarter.width()).map(|j| square(index, j)).collect();
        self.squares = (0..quarter.rows.len()).map(row).collect();
    }
}

impl<S: Simd> Walker<S> {
    pub fn new() -> Self {
        let lookup = Box::new(Lookup([[S::Vector::zeroed(); 256]; MAX_PAIRS]));
        Self { lookup, filtered: Vec::new(), open: Vec::new() }
    }

    /// Gives back the memory of the filtered lists.
    pub fn release(&mut self) {
        self.filtered.clear();
    }

    /// Hands `sweep` each block, with the records that avoid the block's common diagonals.
    pub fn walk(
        &mut self,
        simd: S,
        outer: &Outer,
        sliced: &Sliced<S>,
        sweep: &mut impl Sweep<S>,
        context: &Context,
    ) -> Result<()> {
        self.filtered.resize_with(32, Groups::default);
        self.open.resize_with(outer.squares.len(), Vec::new);
        for branch in &sliced.branches {
            let records = match branch.depth.checked_sub(1) {
                None => &outer.records,
                Some(depth) => {
                    let (above, here) = self.filtered.split_at_mut(depth);
                    if branch.is_new {
                        filter(
                            simd,
                            above.last().unwrap_or(&outer.records),
                            branch.common,
                            &mut here[0],
                        );
                    }
                    &here[0]
                }
            };
            if records.words.is_empty() || branch.blocks.is_empty() {
                continue;
            }
            for (open, row) in self.open.iter_mut().zip(&outer.squares) {
                keep_open(row, branch.common, open);
            }
            for block in branch.blocks.clone() {
                if block % 8 == 0 {
                    context.poll()?;
                }
                let (vectors, owners) = sliced.block(block);
                let lookup = &mut *self.lookup;
                let open = &self.open;
                vectorised!(simd, lookup.fill(simd, vectors, open));
                // A box's blocks are too many for the nearer caches, and the sweep takes long enough.
                if block + 1 < sliced.blocks() {
                    let (vectors, owners) = sliced.block(block + 1);
                    prefetch(vectors);
                    prefetch(owners);
                }
                macro_rules! by_pairs {
                    ($($pairs:literal)+) => {
                        match open.len().div_ceil(2).max(1) {
                            $($pairs => vectorised!(simd, sweep.block::<$pairs>(simd, lookup, owners, records)),)+
                            _ => unreachable!("no class has so many queens on a quarter"),
                        }
                    };
                }
                by_pairs!(1 2 3 4);
            }
        }
        Ok(())
    }
}

/// Copies the records that stand on none of `diagonals`, group by group.
fn filter<S: Simd>(simd: S, records: &Groups, diagonals: u64, out: &mut Groups) {
    out.clear();
    vectorised!(simd, {
        for group in 0..records.len() {
            let group = records.group(group);
            simd.select(group, group, Rule::without(diagonals), &mut out.words);
            out.close();
        }
    });
}

/// Copies the squares that are on none of `diagonals`, without a branch to mispredict.
fn keep_open(row: &[Square], diagonals: u64, open: &mut Vec<Square>) {
    open.clear();
    open.extend_from_slice(row);
    let mut kept = 0;
    for square in row {
        open[kept] = *square;
        kept += usize::from(square.bits & diagonals == 0);
    }
    open.truncate(kept);
}
