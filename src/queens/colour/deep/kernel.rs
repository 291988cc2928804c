//! Computes the units of a task: both colours' tables, and then their product.

use std::sync::Arc;

use super::board::Board;
use super::cells::{Axis, Cells, Link};
use super::forest::Plot;
use super::sweep::Sweeper;
use super::table::{Join, Joiner, LONGEST_LIST, MARGIN};
use super::{Deep, strip};
use crate::engine::{Context, Probe, Random, Reserved};
use crate::simd::{Simd, WithSimd};
use crate::{Isa, Result};

/// A cell with this value may really be larger.
const FULL: u16 = u16::MAX;

/// The groups of lanes that a probe times.
const TIMED_GROUPS: usize = 8;

/// The most bytes of trees that are kept from task to task. It holds a process to about 4 GiB.
const KEPT_TREES: u64 = 5 << 29;

/// Processor time, by phase.
#[derive(Default)]
pub(super) struct Seconds {
    /// Listing the records, and sorting them into trees.
    trees: f64,
    /// Listing the lanes.
    listing: f64,
    /// Joining the colour with fewer queens, and that with more. Equal colours count as the first.
    joins: [f64; 2],
    /// Clearing the tables and multiplying them.
    products: f64,
}

impl Seconds {
    /// All of them, in the order above.
    pub fn phases(&self) -> [f64; 5] {
        [self.trees, self.listing, self.joins[0], self.joins[1], self.products]
    }
}

/// One thread's kernel, whatever its instruction set.
pub(super) trait Kernel: Send {
    /// Fills `sums` with the units of a task's rows.
    fn task(
        &mut self,
        deep: &Deep,
        cells: &dyn Cells,
        task: usize,
        sums: &mut Vec<u128>,
        context: &Context,
    ) -> Result<()>;

    /// An unbiased guess at the seconds of a piece, from parts of one join of each colour.
    fn seconds(
        &mut self,
        deep: &Deep,
        cells: &dyn Cells,
        random: &mut Random,
        context: &Context,
    ) -> Result<Seconds>;
}

/// A kernel for an instruction set that the CPU has.
pub(super) fn new(isa: Isa) -> Box<dyn Kernel> {
    struct New;
    impl WithSimd for New {
        type Output = Box<dyn Kernel>;
        fn call<S: Simd>(self, simd: S) -> Self::Output {
            let (columns, tables, plots, held) = Default::default();
            Box::new(Generic { simd, joiner: Joiner::new(simd), columns, tables, plots, held })
        }
    }
    isa.with(New).expect("the instruction set was checked when the problem was made")
}

/// The columns of a box.
struct Columns {
    box_number: (usize, usize),
    links: Vec<Link>,
    axes: [Axis; 2],
    /// The place of each link in both axes.
    places: Vec<[u32; 2]>,
}

impl Columns {
    fn new(n: u32, cells: &dyn Cells) -> Self {
        let links = cells.columns();
        let axes = [0, 1].map(|colour| {
            let own =
                |link: &Link| if colour == 0 { link.halves } else { link.halves.other_columns(n) };
            Axis::new(links.iter().map(|link| cells.column_key(colour, own(link))))
        });
        let places = axes[0].places.iter().zip(&axes[1].places).map(|(&a, &b)| [a, b]).collect();
        Self { box_number: cells.box_number(), links, axes, places }
    }
}

/// Some rows of a task, with the joins that they need.
struct Sheet {
    rows: Vec<Link>,
    axes: [Axis; 2],
    joins: [Vec<Join>; 2],
    /// The cells of each table.
    sizes: [usize; 2],
}

impl Sheet {
    fn new(
        deep: &Deep,
        cells: &dyn Cells,
        bands: &[Vec<Link>],
        (columns, longest): (&Columns, usize),
        context: &Context,
    ) -> Self {
        let (n, rows) = (deep.n, bands.concat());
        let axes = [0, 1].map(|colour| {
            let own =
                |link: &Link| if colour == 0 { link.halves } else { link.halves.other_rows(n) };
            Axis::new(rows.iter().map(|link| cells.row_key(own(link))))
        });
        let joins = [0, 1].map(|colour| {
            let allowed = deep.constraints().map(|allowed| (*allowed, colour as u32));
            let board = Board { n, allowed, is_turned: context.is_second_route() };
            Join::all(
                board,
                cells.queens()[colour],
                [&axes[colour], &columns.axes[colour]],
                longest,
            )
        });
        let sizes = [0, 1].map(|colour| axes[colour].len * columns.axes[colour].len + 2 * MARGIN);
        Self { rows, axes, joins, sizes }
    }

    /// The first joins, whose trees together take less than `bytes`.
    fn kept_trees(&self, bytes: u64) -> Vec<&Join> {
        let mut sum = 0;
        let fits = |join: &&Join| {
            sum += join.tree_bytes()[0];
            sum < bytes
        };
        self.joins.iter().flatten().take_while(fits).collect()
    }

    /// About the bytes of the tables and lists, of all trees together, and of the largest as it grows.
    fn bytes(&self) -> [u64; 3] {
        let (mut lists, mut trees, mut largest) = (0, 0, 0);
        let cells = self.sizes[0].max(self.sizes[1]);
        for join in self.joins.iter().flatten() {
            let [kept, passing] = join.tree_bytes();
            (lists, trees, largest) =
                (join.list_bytes(cells).max(lists), trees + kept, (kept + passing).max(largest));
        }
        [2 * self.sizes.iter().sum::<usize>() as u64 + lists, trees, largest]
    }
}

struct Generic<S: Simd> {
    simd: S,
    joiner: Joiner<S>,
    columns: Option<Columns>,
    tables: [Vec<u16>; 2],
    /// The trees of the last task, which the next will often need too.
    plots: Vec<Arc<Plot>>,
    /// The memory of the buffers.
    held: Option<(u64, Reserved)>,
}

impl<S: Simd> Generic<S> {
    fn columns(&mut self, deep: &Deep, cells: &dyn Cells) -> Columns {
        let columns =
            self.columns.take().filter(|columns| columns.box_number == cells.box_number());
        columns.unwrap_or_else(|| Columns::new(deep.n, cells))
    }

    /// The memory that does not depend on how the task is cut.
    fn fixed_bytes(columns: &Columns) -> u64 {
        Sweeper::<S>::BYTES + 48 * columns.links.len() as u64
    }

    /// Reserves `bytes` for the buffers, and lets go of any that are far larger than that.
    fn hold(&mut self, bytes: u64, context: &Context) -> Result<()> {
        if self.held.as_ref().is_none_or(|(held, _)| !(bytes..=bytes + bytes / 4).contains(held)) {
            (self.held, self.tables) = Default::default();
            self.joiner.release();
            self.held = Some((bytes, context.hold(bytes)?));
        }
        Ok(())
    }

    /// Fills the tables. If `is_roomy`, trees are shared and the first are kept. All others are dropped after their use.
    fn fill(
        &mut self,
        deep: &Deep,
        sheet: &Sheet,
        is_roomy: bool,
        context: &Context,
    ) -> Result<()> {
        let shared = |join: &Join| deep.forest.plot(&join.board, &join.records);
        let kept = sheet.kept_trees(if is_roomy { KEPT_TREES } else { 0 });
        self.plots = kept.iter().copied().map(shared).collect();
        // Threads that start together grow different trees.
        for (join, plot) in kept.iter().zip(&self.plots) {
            plot.try_tree(|| self.joiner.grow(join, context))?;
        }
        let mut plots = self.plots.iter();
        for ((table, joins), size) in self.tables.iter_mut().zip(&sheet.joins).zip(sheet.sizes) {
            table.clear();
            table.reserve_exact(size);
            table.resize(size, 0);
            for join in joins {
                let passing = || if is_roomy { shared(join) } else { Arc::default() };
                let plot = plots.next().cloned().unwrap_or_else(passing);
                let tree = plot.tree(|| self.joiner.grow(join, context), context)?;
                self.joiner.join((join, tree), table, |_, work| work(), context)?;
            }
        }
        Ok(())
    }

    /// Appends the units of one set of rows.
    fn multiply(
        &self,
        deep: &Deep,
        (sheet, row): (&Sheet, usize),
        (columns, strip): (&Columns, usize),
        sums: &mut Vec<u128>,
        context: &Context,
    ) -> Result<()> {
        let rows = sheet.rows[row];
        let [first, second] = [0, 1].map(|colour| {
            let width = columns.axes[colour].len;
            &self.tables[colour][MARGIN + sheet.axes[colour].places[row] as usize * width..]
                [..width]
        });
        if rows.weight == 0 {
            sums.resize(sums.len() + columns.links.len().div_ceil(strip), 0);
            return Ok(());
        }
        let highest = self.simd.run(
            #[inline(always)]
            || [first, second].map(|cells| cells.iter().fold(0, |most, &cell| cell.max(most))),
        );
        for (mut links, mut places) in columns.links.chunks(strip).zip(columns.places.chunks(strip))
        {
            let mut sum = 0;
            if highest.contains(&FULL) {
                for (link, place) in links.iter().zip(places) {
                    let is_full =
                        first[place[0] as usize] == FULL || second[place[1] as usize] == FULL;
                    let quick = u128::from(rows.weight * link.weight)
                        * u128::from(dot(first, second, &[*place]));
                    sum += if is_full { deep.plain().sum(rows, &[*link], context)? } else { quick };
                }
                links = &[];
            }
            while let Some(&Link { weight, .. }) = links.first() {
                let run = links.partition_point(|link| link.weight == weight);
                sum += u128::from(rows.weight * weight)
                    * u128::from(dot(first, second, &places[..run]));
                (links, places) = (&links[run..], &places[run..]);
            }
            sums.push(sum);
        }
        context.poll()
    }
}

/// The sum of the products of the cells at `places`. They are fewer than 2^32, so it fits.
#[inline(never)]
fn dot(first: &[u16], second: &[u16], places: &[[u32; 2]]) -> u64 {
    let product =
        |&[a, b]: &[u32; 2]| u64::from(first[a as usize]).wrapping_mul(second[b as usize].into());
    let (fours, rest) = places.as_chunks::<4>();
    let sum = |places: &[[u32; 2]]| places.iter().map(product).fold(0, u64::wrapping_add);
    fours.iter().map(|four| sum(four)).fold(sum(rest), u64::wrapping_add)
}

impl<S: Simd> Kernel for Generic<S> {
    fn task(
        &mut self,
        deep: &Deep,
        cells: &dyn Cells,
        task: usize,
        sums: &mut Vec<u128>,
        context: &Context,
    ) -> Result<()> {
        let (bands, columns) = (cells.rows(task), self.columns(deep, cells));
        let (fixed, whole) = (
            Self::fixed_bytes(&columns),
            Sheet::new(deep, cells, &bands, (&columns, LONGEST_LIST), context),
        );
        let need = fixed + whole.bytes().iter().sum::<u64>();
        let (budget, mut together, mut longest) =
            (context.memory_budget(need), bands.len(), LONGEST_LIST);
        let box_columns = &columns;
        let cut = |together: usize, longest: usize| {
            bands
                .chunks(together)
                .map(move |bands| Sheet::new(deep, cells, bands, (box_columns, longest), context))
        };
        // With less memory: one tree at a time, fewer rows and shorter lists.
        while need > budget && (together > 1 || longest > 1 << 14) {
            let fits = |sheet: Sheet| {
                let [own, _, tree] = sheet.bytes();
                fixed + own + tree <= budget
            };
            if cut(together, longest).all(fits) {
                break;
            }
            (together, longest) = (together.div_ceil(2), longest / 2 + 1);
        }
        sums.clear();
        for sheet in if need <= budget { vec![whole] } else { cut(together, longest).collect() } {
            self.plots.retain(|_| need <= budget);
            self.hold(fixed + sheet.bytes()[0], context)?;
            self.fill(deep, &sheet, need <= budget, context)?;
            for row in 0..sheet.rows.len() {
                self.multiply(
                    deep,
                    (&sheet, row),
                    (&columns, strip(deep.n, cells)),
                    sums,
                    context,
                )?;
            }
        }
        self.columns = Some(columns);
        Ok(())
    }

    fn seconds(
        &mut self,
        deep: &Deep,
        cells: &dyn Cells,
        random: &mut Random,
        context: &Context,
    ) -> Result<Seconds> {
        let time = |work: &mut dyn FnMut() -> Result<()>| {
            Probe::measure(|| work().map(|()| 0.0)).map(|probe| probe.seconds)
        };
        let (bands, columns) =
            (cells.rows(random.below(cells.tasks() as u64) as usize), self.columns(deep, cells));
        let (sheet, tasks) = (
            Sheet::new(deep, cells, &bands, (&columns, LONGEST_LIST), context),
            cells.tasks() as f64,
        );
        self.hold(Self::fixed_bytes(&columns) + sheet.bytes()[0], context)?;
        let (mut seconds, queens) = (Seconds::default(), cells.queens());
        for (colour, table) in self.tables.iter_mut().enumerate() {
            table.clear();
            table.resize(sheet.sizes[colour], 1);
            seconds.products += tasks
                * time(&mut || {
                    table.fill(0);
                    Ok(())
                })?;
            let (joins, joiner, mut grown) = (&sheet.joins[colour], &mut self.joiner, None);
            let (join, scale) =
                (&joins[random.below(joins.len() as u64) as usize], joins.len() as f64);
            joiner.warm(join, table.len());
            // With equal colours the two share their trees.
            let sharing = if queens[0] == queens[1] { 2.0 } else { 1.0 };
            seconds.trees += scale / sharing
                * time(&mut || joiner.grow(join, context).map(|tree| grown = Some(tree)))?;
            let (tree, groups) =
                (&grown.expect("it has grown").0, join.lanes.len().div_ceil(join.group(S::BYTES)));
            let step = if join.is_bisected() { groups } else { groups.div_ceil(TIMED_GROUPS) };
            let (first, mut timed) = (random.below(step as u64) as usize, 0.0);
            let mut some = |group: usize, work: &mut dyn FnMut() -> Result<()>| {
                timed += if group % step == first { time(work)? } else { 0.0 };
                Ok(())
            };
            let all = time(&mut || joiner.join((join, tree), table, &mut some, context))?;
            seconds.listing += scale * tasks * (all - timed).max(0.0);
            seconds.joins[usize::from(queens[colour] > queens[1 - colour])] +=
                scale * tasks * step as f64 * timed;
        }
        let (rows, sums) = (sheet.rows.len(), &mut Vec::new());
        let first = random.below(rows as u64) as usize;
        let mut product = || {
            (first..first + 8).try_for_each(|row| {
                self.multiply(deep, (&sheet, row % rows), (&columns, 1 << 13), sums, context)
            })
        };
        seconds.products += tasks * rows as f64 / 8.0 * time(&mut product)?;
        Ok(seconds)
    }
}
