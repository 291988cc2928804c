//! The plan for a plain board of even side, which counts a colour once for all its shifts.
//!
//! Moving the rows, or the columns, of a colour by one keeps its count. So only sets that begin at the
//! first row or column need a join. A shift turns each half of a set round, and all turns of a half are
//! a *ring*. So the cells whose four halves lie in given rings need no joins but their own.
//!
//! Rings that a symmetry exchanges are an *orbit*, and the orbits of a class are ranked. A *tile* is a
//! few orbits, for the inner rows. A box is a tile with a run of orbits for the outer columns and one for
//! the inner columns, and a piece is a box with some rings for the outer rows.
//!
//! | symmetry | saves by |
//! |---|---|
//! | the two halves of the rows exchanged | outer rows of no higher rank than the inner ones |
//! | the row flip, and for equal colours their exchange | outer rows from the first ring of each orbit |
//! | the column flip | outer columns from one ring of each mirrored pair |
//! | the transpose | columns of no later tile than the rows |
//!
//! Both pairings of the columns' halves with the rows' are taken, so a class also gives the one in which
//! the colours are exchanged.

use std::ops::Range;

use super::cuts::{self, Cuts, Version};
use crate::bits::members;
use crate::queens::colour::board::sets::{fits_one_colour, reversed};
use crate::queens::colour::cells::{
    BoxNumber, Cells, Halves, Pieces, Representative, Shape, WeightedSet,
};

/// The turns of a half, in rising order.
type Ring = Vec<u32>;

fn turns(half: u32, side: u32) -> impl Iterator<Item = u32> {
    (0..side).map(move |turn| (half << turn | half >> (side - turn)) & ((1 << side) - 1))
}

/// The least half of a ring, by which it is known.
fn least_turn(half: u32, side: u32) -> u32 {
    turns(half, side).min().unwrap_or(half)
}

fn distinct(halves: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut halves = Vec::from_iter(halves);
    halves.sort_unstable();
    halves.dedup();
    halves
}

/// The orbits of the halves of `queens` out of `side`, in order of rank, each as its rings' least halves.
fn ranked_orbits(side: u32, queens: u32) -> Vec<Vec<u32>> {
    let all = (1_u32 << side) - 1;
    let least = |half| least_turn(half, side);
    let orbit = |half: u32| {
        let other = if 2 * queens == side { half ^ all } else { half };
        let rings = distinct([half, reversed(half, side), other, reversed(other, side)].map(least));
        (rings[0] == half).then_some(rings)
    };
    let rings = (0..=all).filter(|&half| half.count_ones() == queens && half == least(half));
    let mut orbits = Vec::from_iter(rings.filter_map(orbit));
    let distance = |i: u32, j: u32| i.abs_diff(j).min(side - i.abs_diff(j));
    let spread = |half: u32| -> u32 {
        members(half).flat_map(|i| members(half).map(move |j| distance(i, j))).sum()
    };
    // A ring that a symmetry keeps saves less as outer rows, which the last ranks seldom are.
    let is_own_image = |half| least(reversed(half, side)) == half;
    orbits.sort_by_cached_key(|rings| {
        (4 - rings.len(), is_own_image(rings[0]), spread(rings[0]), rings[0])
    });
    orbits
}

/// Where a half stands in its class.
#[derive(Clone, Copy, Default)]
struct Place {
    rank: usize,
    /// The number of its ring in its orbit.
    ring: usize,
    /// The rings that its own stands for under the flip: 2, 1 if it is its own image, or 0.
    weight: u32,
}

/// How many halves some orbits have.
#[derive(Clone, Copy, Default)]
struct HalfCount {
    all: usize,
    weighted: usize,
}

struct Class {
    /// The rows of each parity.
    side: u32,
    /// The queens of colour 0 on each half.
    queens: u32,
    orbits: Vec<Vec<Ring>>,
    /// For each rank, the halves of lower ranks.
    before: Vec<HalfCount>,
    places: Vec<Place>,
    cuts: Cuts,
}

impl Class {
    fn new(n: u32, queens: u32, cuts: Cuts) -> Self {
        let side = n / 2;
        let mut places = vec![Place::default(); 1 << side];
        let mut before = vec![HalfCount::default()];
        let mut orbits = Vec::new();
        for (rank, leasts) in ranked_orbits(side, queens).into_iter().enumerate() {
            let rings = Vec::from_iter(leasts.iter().map(|&half| distinct(turns(half, side))));
            let mut count = before[rank];
            for (ring, halves) in rings.iter().enumerate() {
                let image = least_turn(reversed(halves[0], side), side);
                let weight = u32::from(halves[0] <= image) + u32::from(halves[0] < image);
                for &half in halves {
                    places[half as usize] = Place { rank, ring, weight };
                }
                count.all += halves.len();
                count.weighted += if weight > 0 { halves.len() } else { 0 };
            }
            before.push(count);
            orbits.push(rings);
        }
        Self { side, queens, orbits, before, places, cuts }
    }

    fn place(&self, half: u32) -> Place {
        self.places[half as usize]
    }

    fn halves(&self, ranks: &Range<usize>) -> impl Iterator<Item = u32> {
        self.orbits[ranks.clone()].iter().flatten().flatten().copied()
    }

    fn count(&self, ranks: &Range<usize>) -> HalfCount {
        let [start, end] = [ranks.start, ranks.end].map(|rank| self.before[rank]);
        HalfCount { all: end.all - start.all, weighted: end.weighted - start.weighted }
    }

    /// Cuts the first `ranks` into nearly equal runs of about `size` halves.
    fn cut(&self, ranks: usize, size: usize) -> Vec<Range<usize>> {
        let all = self.before[ranks].all;
        let parts = all.div_ceil(size);
        let end = |part| self.before.partition_point(|before| before.all < part * all / parts);
        (0..parts).map(|part| end(part)..end(part + 1)).filter(|run| !run.is_empty()).collect()
    }

    fn flipped(&self, Halves { outer, inner, is_swapped }: Halves) -> Halves {
        let [outer, inner] = [outer, inner].map(|half| reversed(half, self.side));
        Halves { outer, inner, is_swapped: !is_swapped }
    }

    /// The sets of rows that this one stands for. Of those that the symmetries exchange, it is the least
    /// that a piece has.
    fn row_weight(&self, rows: Halves) -> u32 {
        let is_balanced = 2 * self.queens == self.side;
        let other = rows.rows_of(is_balanced.into(), 2 * self.side);
        let images = [rows, self.flipped(rows), other, self.flipped(other)];
        let is_in_a_piece = |image: &Halves| {
            let outer = self.place(image.outer);
            outer.ring == 0 && outer.rank <= self.place(image.inner).rank
        };
        let order = |image: &Halves| {
            let unswapped = if image.is_swapped { image.exchanged() } else { *image };
            (self.place(image.inner).ring, unswapped.outer, unswapped.inner, image.is_swapped)
        };
        let both_ways = images.into_iter().flat_map(|image| [image, image.exchanged()]);
        if both_ways.filter(is_in_a_piece).min_by_key(order) != Some(rows) {
            return 0;
        }
        let fixed = images.iter().filter(|&&image| image == rows || image.exchanged() == rows);
        // With equal colours, the two pairings of the columns count each cell twice.
        (4 / fixed.count() as u32) >> u32::from(is_balanced)
    }
}

struct Tile {
    class: usize,
    ranks: Range<usize>,
    /// The runs of ranks for the columns. Each pair of them makes a box.
    runs: Vec<Range<usize>>,
    /// The tasks of a box, and its pieces.
    tasks: usize,
    parts: usize,
    /// The numbers of its pieces.
    pieces: Range<u64>,
}

pub struct Rings {
    /// Whether a box takes its two runs each way round, as in the first version.
    is_two_way: bool,
    classes: Vec<Class>,
    tiles: Vec<Tile>,
}

impl Rings {
    /// `n` is even and at least 2. `cuts` takes the queens of the fuller colour.
    pub fn new(n: u32, version: Version, cuts: impl Fn(u32) -> Cuts) -> Self {
        let is_two_way = version == Version::First;
        let mut rings = Self { is_two_way, classes: Vec::new(), tiles: Vec::new() };
        for queens in 1..=n / 4 {
            if fits_one_colour(n, 2 * queens) && fits_one_colour(n, n - 2 * queens) {
                rings.add(Class::new(n, queens, cuts(n - 2 * queens)));
            }
        }
        rings
    }

    fn add(&mut self, class: Class) {
        for ranks in class.cut(class.orbits.len(), class.cuts.tile_rows).into_iter().rev() {
            let runs = class.cut(ranks.end, class.cuts.columns);
            let tasks = ranks.end.div_ceil(class.cuts.task_rows.div_ceil(class.side as usize));
            let parts = tasks.div_ceil(class.cuts.piece_tasks);
            let boxes = match self.is_two_way {
                true => runs.len() * (runs.len() + 1) / 2,
                false => runs.len() * runs.len(),
            };
            let pieces = self.len()..self.len() + (boxes * parts) as u64;
            self.tiles.push(Tile { class: self.classes.len(), ranks, runs, tasks, parts, pieces });
        }
        self.classes.push(class);
    }
}

impl Pieces for Rings {
    fn len(&self) -> u64 {
        self.tiles.last().map_or(0, |tile| tile.pieces.end)
    }

    fn piece(&self, number: u64) -> Box<dyn Cells + '_> {
        let index = self.tiles.partition_point(|tile| tile.pieces.end <= number);
        let tile = &self.tiles[index];
        let number = (number - tile.pieces.start) as usize;
        let pair = number / tile.parts;
        let part = number % tile.parts;
        let later = ((8 * pair + 1).isqrt() - 1) / 2;
        let runs = match self.is_two_way {
            true => [pair - later * (later + 1) / 2, later],
            false => [pair % tile.runs.len(), pair / tile.runs.len()],
        };
        Box::new(Piece {
            class: &self.classes[tile.class],
            tile,
            box_number: [index, pair],
            runs: runs.map(|run| &tile.runs[run]),
            pairings: if self.is_two_way && runs[0] != runs[1] { 2 } else { 1 },
            tasks: part * tile.tasks / tile.parts..(part + 1) * tile.tasks / tile.parts,
        })
    }
}

struct Piece<'a> {
    class: &'a Class,
    tile: &'a Tile,
    box_number: BoxNumber,
    runs: [&'a Range<usize>; 2],
    /// 2 if it also takes them the other way round.
    pairings: usize,
    tasks: Range<usize>,
}

impl Piece<'_> {
    /// The ranks of the outer columns and those of the inner ones.
    fn pairings(&self) -> impl Iterator<Item = [&Range<usize>; 2]> {
        let [first, second] = self.runs;
        [[first, second], [second, first]].into_iter().take(self.pairings)
    }
}

/// The set with these halves in which the outer one is even, and that in which it is odd.
fn both_parities(outer: u32, inner: u32) -> [Halves; 2] {
    [false, true].map(|is_swapped| Halves { outer, inner, is_swapped })
}

/// The shift of a set to the first row or column. Those that then begin with the outer half are a
/// section, and the others another; `is_apart` makes two more.
fn shifted(halves: Halves, is_apart: bool) -> Representative {
    let [outer, inner] = halves.moved();
    let halves = [outer, inner].map(|half| half >> (outer | inner).trailing_zeros());
    Representative { section: 2 * usize::from(is_apart) + halves[0] as usize % 2, halves }
}

impl Cells for Piece<'_> {
    fn box_number(&self) -> BoxNumber {
        self.box_number
    }

    fn shape(&self) -> Shape {
        let Self { class, tile, .. } = self;
        let queens = [2 * class.queens, 2 * (class.side - class.queens)];
        let outer_rows = tile.ranks.end.div_ceil(tile.tasks) * class.side as usize;
        let columns = |[outer, inner]: [_; 2]| class.count(outer).weighted * class.count(inner).all;
        Shape {
            queens,
            tasks: self.tasks.len(),
            rows: 2 * outer_rows * class.count(&tile.ranks).all,
            columns: 2 * self.pairings().map(columns).sum::<usize>(),
            strip: cuts::strip(2 * class.side, queens),
        }
    }

    fn cost(&self) -> f64 {
        cuts::large_cost(2 * self.class.side, self.shape())
    }

    fn rows(&self, task: usize) -> Vec<Vec<WeightedSet>> {
        let Self { class, tile, .. } = self;
        let first_rank = |task| (self.tasks.start + task) * tile.ranks.end / tile.tasks;
        let orbits = &class.orbits[first_rank(task)..first_rank(task + 1)];
        let band = |ring: &Ring| {
            let mut band = Vec::new();
            for &outer in orbits.iter().flat_map(|orbit| &orbit[0]) {
                for halves in ring.iter().flat_map(|&inner| both_parities(outer, inner)) {
                    band.push(WeightedSet { halves, weight: class.row_weight(halves) });
                }
            }
            // Outer rows that a symmetry keeps need only some rings of an orbit.
            if band.iter().any(|set| set.weight > 0) { band } else { Vec::new() }
        };
        class.orbits[tile.ranks.clone()].iter().flatten().map(band).collect()
    }

    fn columns(&self) -> Vec<WeightedSet> {
        let Self { class, tile, .. } = self;
        let mut sets = Vec::new();
        for [outer_ranks, inner_ranks] in self.pairings() {
            for inner in class.halves(inner_ranks) {
                for outer in class.halves(outer_ranks) {
                    let Place { rank, weight, .. } = class.place(outer);
                    if weight > 0 {
                        let is_inside = rank.max(class.place(inner).rank) < tile.ranks.start;
                        let weight = weight << u32::from(is_inside);
                        let weighted = |halves| WeightedSet { halves, weight };
                        sets.extend(both_parities(outer, inner).map(weighted));
                    }
                }
            }
        }
        cuts::by_weight(sets)
    }

    fn row_representative(&self, rows: Halves) -> Representative {
        shifted(rows, false)
    }

    fn column_representative(&self, colour: usize, columns: Halves) -> Representative {
        let complement = if colour == 0 { 0 } else { (1 << self.class.side) - 1 };
        let place = |half: u32| self.class.place(half ^ complement);
        // The column flip keeps the count too.
        let is_flipped = place(columns.outer).weight == 0;
        let columns = if is_flipped { self.class.flipped(columns) } else { columns };
        shifted(columns, self.runs[0].contains(&place(columns.inner).rank))
    }
}
