//! Fills one colour's table of counts, by whichever join suits it.
//!
//! The choices here are tuning: they may depend on the CPU and the memory, and never change a sum.
//! The tree join is the faster for a colour that leads by 5 queens, and the bisecting join for one that
//! leads by 6. Listing a part again under its diagonals costs far more than moving it.

use bytemuck::{Zeroable, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::bisect::{Bisector, PLACEMENT_BYTES};
use super::board::{Board, Listing, Role, Sets};
use super::cells::Axis;
use super::hits::Hits;
use super::sweep::Sweeper;
use super::tree::{GROWING_BYTES, RECORD_BYTES, Tree};
use crate::Result;
use crate::engine::{Context, Reserved};
use crate::simd::{MAX_BYTES, Simd};

/// Cells before the first and after the last, to which a vector that reaches past them adds zeros.
pub(super) const MARGIN: usize = MAX_BYTES;

/// The most placements of the lanes that are bisected at once.
pub(super) const LONGEST_LIST: usize = 5 << 19;

/// Whether so few of a colour's pairs fit that bisecting beats the tree join.
fn is_bisected(n: u32, queens: u32) -> bool {
    2 * queens >= n + 6
}

/// One join: a panel of a table's rows with a panel of its columns.
pub(super) struct Join {
    pub board: Board,
    /// If it is bisected, about the most placements of the lanes that are taken together.
    longest: Option<usize>,
    pub lanes: Sets,
    pub records: Sets,
    /// The place of its first cell, and the cells in a row of the table.
    start: usize,
    width: usize,
}

impl Join {
    /// The joins of a table.
    pub fn all(
        board: Board,
        queens: u32,
        [rows, columns]: [&Axis; 2],
        longest: usize,
    ) -> Vec<Self> {
        let pairs = rows
            .panels
            .iter()
            .flat_map(|rows| columns.panels.iter().map(move |columns| (rows, columns)));
        let (longest, width) = (is_bisected(board.n, queens).then_some(longest), columns.len);
        Vec::from_iter(pairs.map(|(rows, columns)| Self {
            board,
            longest,
            lanes: Sets { rows: rows.lanes.clone(), columns: columns.lanes.clone() },
            records: Sets { rows: rows.records.clone(), columns: columns.records.clone() },
            start: MARGIN + rows.start * width + columns.start,
            width,
        }))
    }

    pub fn is_bisected(&self) -> bool {
        self.longest.is_some()
    }

    /// The sets of lanes that go down the tree together, if a vector has so many bytes.
    pub fn group(&self, bytes: usize) -> usize {
        let groups = |longest| self.placements(&self.lanes).div_ceil(longest);
        self.longest.map_or(bytes, |longest| self.lanes.len().div_ceil(groups(longest)))
    }

    /// The place of a cell is the sum of this for its lanes and for its records.
    fn place(&self, role: Role, row: usize, column: usize) -> usize {
        match role {
            Role::Lanes => self.start + row * self.width + column,
            Role::Records => {
                row * self.lanes.rows.len() * self.width + column * self.lanes.columns.len()
            }
        }
    }

    /// About how many placements there are on these sets.
    pub fn placements(&self, sets: &Sets) -> usize {
        sets.len() * self.board.typical(sets.rows[0])
    }

    /// About the bytes of its tree, and those that growing it takes besides.
    pub fn tree_bytes(&self) -> [u64; 2] {
        let each =
            if self.is_bisected() { [GROWING_BYTES, 0] } else { [RECORD_BYTES, GROWING_BYTES] };
        each.map(|bytes| bytes * self.placements(&self.records) as u64)
    }

    /// About the placements of a group of lanes, for the widest vector.
    fn grouped(&self) -> usize {
        self.group(MAX_BYTES) * self.board.typical(self.lanes.rows[0])
    }

    /// About the bytes of the lists that a thread holds, for a table of so many cells.
    pub fn list_bytes(&self, cells: usize) -> u64 {
        PLACEMENT_BYTES * self.grouped() as u64 + self.longest.map_or(0, |_| Hits::bytes(cells))
    }
}

/// One thread's buffers for both joins.
pub(super) struct Joiner<S: Simd> {
    simd: S,
    listing: Listing,
    sweeper: Sweeper<S>,
    bisector: Bisector<S>,
}

impl<S: Simd> Joiner<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            listing: Default::default(),
            sweeper: Sweeper::new(simd),
            bisector: Bisector::new(simd),
        }
    }

    /// Gives back the lists of the bisecting join.
    pub fn release(&mut self) {
        self.bisector = Bisector::new(self.simd);
    }

    /// Touches the memory of the lists, which a probe must not time.
    pub fn warm(&mut self, join: &Join, cells: usize) {
        self.bisector.meeting.hits.prepare(join.longest.map_or(0, |_| cells));
        self.bisector.arena.top = 0;
        self.bisector.arena.make_room(join.longest.map_or(0, |_| 3 * join.grouped()));
    }

    pub fn grow(&mut self, join: &Join, context: &Context) -> Result<(Tree, Reserved)> {
        let [kept, passing] = join.tree_bytes();
        let (kept, _passing) = (context.hold(kept)?, context.hold(passing)?);
        let (sets, bisected) = ([&join.records, &join.lanes], join.longest.map(|_| join.grouped()));
        Ok((
            Tree::grow((self.simd, &join.board), sets, bisected, &mut self.listing, context)?,
            kept,
        ))
    }

    /// Adds a join's counts to `table`. `run` gets the number of each group of lanes, and its work.
    pub fn join(
        &mut self,
        (join, tree): (&Join, &Tree),
        table: &mut [u16],
        mut run: impl FnMut(usize, &mut dyn FnMut() -> Result<()>) -> Result<()>,
        context: &Context,
    ) -> Result<()> {
        let Self { simd, listing, sweeper, bisector } = self;
        let (simd, group, width) = (*simd, join.group(S::BYTES), join.records.columns.len());
        let place = |role, row, column| {
            u32::try_from(join.place(role, row, column)).expect("a plan's tables are smaller")
        };
        let places = Vec::from_iter(
            (0..join.records.len()).map(|set| place(Role::Records, set / width, set % width)),
        );
        listing.each(
            (simd, &join.board, Role::Lanes),
            &join.lanes,
            context,
            |row, column, words| {
                let number = row * join.lanes.columns.len() + column;
                let (lane, place) = (number % group, place(Role::Lanes, row, column));
                if join.is_bisected() {
                    bisector.arena.top = if lane == 0 { 0 } else { bisector.arena.top };
                    bisector.arena.extend(words.iter().map(|&word| (word, place)));
                } else {
                    sweeper.stack[0].set(lane, words);
                }
                if lane + 1 < group && number + 1 < join.lanes.len() {
                    return Ok(());
                }
                run(number / group, &mut || {
                    if join.is_bisected() {
                        return bisector.join((tree, &places), table, context);
                    }
                    sweeper.join(tree, join.records.len(), join.board.bytes(), context)?;
                    simd.run(
                        #[inline(always)]
                        || unload(simd, sweeper, join, number - lane..number + 1, table),
                    );
                    Ok(())
                })
            },
        )
    }
}

/// Adds the tallies of these lanes to their cells. Lanes of one row set have theirs side by side.
#[inline(always)]
fn unload<S: Simd>(
    simd: S,
    sweeper: &mut Sweeper<S>,
    join: &Join,
    lanes: std::ops::Range<usize>,
    table: &mut [u16],
) {
    let (columns, mut runs) = (join.lanes.columns.len(), Vec::new());
    for row in lanes.start / columns..lanes.end.div_ceil(columns) {
        let own = lanes.start.max(row * columns)..lanes.end.min((row + 1) * columns);
        let mut mask = [S::Vector::zeroed(); 2];
        cast_slice_mut::<_, u16>(&mut mask)[own.start - lanes.start..own.end - lanes.start]
            .fill(u16::MAX);
        runs.push((
            join.place(Role::Lanes, row, own.start % columns) - (own.start - lanes.start),
            mask,
        ));
    }
    let record_columns = join.records.columns.len();
    for row in 0..join.records.rows.len() {
        for column in 0..record_columns {
            let counts = sweeper.tallies.take(simd, row * record_columns + column);
            for (start, mask) in &runs {
                let cells =
                    &mut table[start + join.place(Role::Records, row, column)..][..S::BYTES];
                for (half, cells) in cells.chunks_exact_mut(S::BYTES / 2).enumerate() {
                    let sum = simd.add_shorts(
                        pod_read_unaligned(cast_slice(cells)),
                        simd.and(counts[half], mask[half]),
                    );
                    cast_slice_mut(cells).copy_from_slice(bytes_of(&sum));
                }
            }
        }
    }
}
