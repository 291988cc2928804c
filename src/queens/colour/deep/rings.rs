//! The plan for a plain board of even side, which counts a colour once for all its shifts.
//!
//! Moving the rows, or the columns, of a colour by one line keeps its count. So only sets that begin at
//! the first line need a join. A shift turns each half of a set round, and all turns of a half are a
//! *ring*. So the cells whose four halves lie in given rings need no joins but their own.
//!
//! Rings that a symmetry exchanges are an *orbit*, and the orbits of a class are ranked. A *tile* is a
//! few orbits, for the records' rows. A *box* is a tile with two *blocks* of orbits for the columns, and a
//! piece is a box with some rings for the lanes' rows.
//!
//! | symmetry | saves by |
//! |---|---|
//! | the two halves of the rows exchanged | lanes of no higher rank than the records |
//! | the row flip, and for equal colours their exchange | lanes from the first ring of each orbit |
//! | the column flip | lanes from one ring of each mirrored pair |
//! | the transpose | columns of no later tile than the rows |
//!
//! Both pairings of the columns' halves with the rows' are taken, so a class also gives the one in which
//! the colours are exchanged. All of this file belongs to the plan: it decides what each saved sum means.

use std::ops::Range;

use super::super::sets::{fits_one_colour, members, reversed};
use super::Cuts;
use super::cells::{Cells, Halves, Key, Link};

/// What is known of a half set.
#[derive(Clone, Copy, Default)]
struct Facts {
    rank: usize,
    /// The place of its ring in its orbit.
    ring: usize,
    /// The rings that its own stands for under the flip: 2, 1 if it is its own image, or 0.
    weight: u32,
}

struct Class {
    /// The lines of a half, and the first colour's queens on them.
    side: u32,
    queens: u32,
    /// The rings of each orbit.
    orbits: Vec<Vec<Vec<u32>>>,
    /// For each rank, the sets of lower ranks, and the sets among them that have a weight.
    before: Vec<[usize; 2]>,
    facts: Vec<Facts>,
    cuts: Cuts,
}

impl Class {
    fn new(n: u32, queens: u32, cuts: Cuts) -> Self {
        let (side, all) = (n / 2, (1_u32 << (n / 2)) - 1);
        let turns =
            |set: u32| (0..side).map(move |turn| (set << turn | set >> (side - turn)) & all);
        let least = |set: u32| turns(set).min().unwrap_or(set);
        let mut orbits = Vec::new();
        for set in (0..=all).filter(|&set| set.count_ones() == queens && set == least(set)) {
            let others = if 2 * queens == side { set ^ all } else { set };
            let mut rings =
                [set, reversed(set, side), others, reversed(others, side)].map(least).to_vec();
            rings.sort_unstable();
            rings.dedup();
            if rings[0] == set {
                orbits.push(rings);
            }
        }
        // A ring that a symmetry keeps saves less as lanes, which the last ranks seldom are.
        let spread = |set| {
            members(set)
                .flat_map(|i| members(set).map(move |j| i.abs_diff(j).min(side - i.abs_diff(j))))
                .sum::<u32>()
        };
        orbits.sort_by_cached_key(|rings| {
            (
                4 - rings.len(),
                least(reversed(rings[0], side)) == rings[0],
                spread(rings[0]),
                rings[0],
            )
        });

        let (mut facts, mut before) = (vec![Facts::default(); 1 << side], vec![[0; 2]]);
        let mut expand = |(rank, rings): (usize, Vec<u32>)| {
            let mut sums = before[rank];
            let rings = Vec::from_iter(rings.iter().enumerate().map(|(place, &ring)| {
                let mut sets = Vec::from_iter(turns(ring));
                sets.sort_unstable();
                sets.dedup();
                let image = least(reversed(ring, side));
                let weight = u32::from(ring <= image) + u32::from(ring < image);
                sets.iter()
                    .for_each(|&set| facts[set as usize] = Facts { rank, ring: place, weight });
                sums = [sums[0] + sets.len(), sums[1] + if weight > 0 { sets.len() } else { 0 }];
                sets
            }));
            before.push(sums);
            rings
        };
        let orbits = orbits.into_iter().enumerate().map(&mut expand).collect();
        Self { side, queens, orbits, before, facts, cuts }
    }

    fn facts(&self, set: u32) -> Facts {
        self.facts[set as usize]
    }

    fn sets(&self, ranks: &Range<usize>) -> impl Iterator<Item = u32> + Clone {
        self.orbits[ranks.clone()].iter().flatten().flatten().copied()
    }

    /// Cuts the first `ranks` into nearly equal runs of about `size` sets, and returns their ends.
    fn cut(&self, ranks: usize, size: usize) -> Vec<usize> {
        let all = self.before[ranks][0];
        let parts = all.div_ceil(size);
        let end =
            |part: usize| self.before.partition_point(|before| before[0] < part * all / parts);
        let mut ends = Vec::from_iter((0..=parts).map(end));
        ends.dedup();
        ends
    }

    fn flipped(&self, Halves { lanes, records, is_swapped }: Halves) -> Halves {
        let [lanes, records] = [lanes, records].map(|set| reversed(set, self.side));
        Halves { lanes, records, is_swapped: !is_swapped }
    }

    /// The sets of rows that this one stands for. Of those that the symmetries exchange, it is the least
    /// that a piece has.
    fn row_weight(&self, rows: Halves) -> u32 {
        let is_balanced = 2 * self.queens == self.side;
        let other = if is_balanced { rows.other_rows(2 * self.side) } else { rows };
        let images = [rows, self.flipped(rows), other, self.flipped(other)];
        let lines =
            |h: Halves| if h.is_swapped { (h.records, h.lanes) } else { (h.lanes, h.records) };
        let is_taken = |h: &Halves| {
            self.facts(h.lanes).ring == 0 && self.facts(h.lanes).rank <= self.facts(h.records).rank
        };
        let taken =
            images.into_iter().flat_map(|image| [image, image.exchanged()]).filter(is_taken);
        let fixed =
            images.iter().filter(|&&image| image == rows || image.exchanged() == rows).count()
                as u32;
        // With equal colours, the two pairings of the columns count each cell twice.
        if taken.min_by_key(|&h| (self.facts(h.records).ring, lines(h), h.is_swapped)) == Some(rows)
        {
            (4 / fixed) >> u32::from(is_balanced)
        } else {
            0
        }
    }
}

struct Tile {
    class: usize,
    ranks: Range<usize>,
    /// The ends of the blocks of columns.
    blocks: Vec<usize>,
    /// The pieces of a box.
    parts: usize,
    /// The number of the piece after this tile's last.
    end: u64,
}

impl Tile {
    fn tasks(&self, class: &Class) -> usize {
        self.ranks.end.div_ceil(class.cuts.task_rows.div_ceil(class.side as usize))
    }
}

pub(super) struct Rings {
    classes: Vec<Class>,
    tiles: Vec<Tile>,
}

impl Rings {
    /// `n` is even and at least 2. `cuts` takes the queens of the fuller colour.
    pub fn new(n: u32, cuts: impl Fn(u32) -> Cuts) -> Self {
        let queens =
            (1..=n / 4).filter(|a| fits_one_colour(n, 2 * a) && fits_one_colour(n, n - 2 * a));
        let classes = Vec::from_iter(queens.map(|a| Class::new(n, a, cuts(n - 2 * a))));
        let (mut tiles, mut end) = (Vec::new(), 0);
        for (index, class) in classes.iter().enumerate() {
            for ends in class.cut(class.orbits.len(), class.cuts.tile_rows).windows(2).rev() {
                let blocks = class.cut(ends[1], class.cuts.columns);
                let mut tile =
                    Tile { class: index, ranks: ends[0]..ends[1], blocks, parts: 0, end };
                tile.parts = tile.tasks(class).div_ceil(class.cuts.piece_tasks);
                end += (tile.parts * tile.blocks.len() * (tile.blocks.len() - 1) / 2) as u64;
                tiles.push(Tile { end, ..tile });
            }
        }
        Self { classes, tiles }
    }

    pub fn pieces(&self) -> u64 {
        self.tiles.last().map_or(0, |tile| tile.end)
    }

    pub fn piece(&self, number: u64) -> Piece<'_> {
        let index = self.tiles.partition_point(|tile| tile.end <= number);
        let start = index.checked_sub(1).map_or(0, |before| self.tiles[before].end);
        let (tile, number) = (&self.tiles[index], (number - start) as usize);
        let (class, pair, part) =
            (&self.classes[tile.class], number / tile.parts, number % tile.parts);
        let later = ((8 * pair + 1).isqrt() - 1) / 2;
        let blocks =
            [pair - later * (later + 1) / 2, later].map(|at| tile.blocks[at]..tile.blocks[at + 1]);
        let all = tile.tasks(class);
        let tasks = part * all / tile.parts..(part + 1) * all / tile.parts;
        Piece { class, tile, box_number: (index, pair), blocks, tasks }
    }
}

pub(super) struct Piece<'a> {
    class: &'a Class,
    tile: &'a Tile,
    box_number: (usize, usize),
    blocks: [Range<usize>; 2],
    tasks: Range<usize>,
}

impl Piece<'_> {
    /// The block of the lanes and that of the records, each way round.
    fn pairings(&self) -> impl Iterator<Item = [&Range<usize>; 2]> {
        let [first, second] = &self.blocks;
        [[first, second], [second, first]].into_iter().take(if first == second { 1 } else { 2 })
    }
}

/// The join that has the count of these lines: that of their shift to the first line.
fn shifted(halves: Halves, panel: u8) -> Key {
    let [lanes, records] = halves.moved();
    let sets = [lanes, records].map(|set| set >> (lanes | records).trailing_zeros());
    Key { panel: 2 * panel + (sets[0] & 1) as u8, sets }
}

impl Cells for Piece<'_> {
    fn box_number(&self) -> (usize, usize) {
        self.box_number
    }

    fn queens(&self) -> [u32; 2] {
        [self.class.queens, self.class.side - self.class.queens].map(|half| 2 * half)
    }

    fn tasks(&self) -> usize {
        self.tasks.len()
    }

    fn sides(&self) -> [usize; 2] {
        let Class { before, side, .. } = self.class;
        let count =
            |ranks: &Range<usize>, kind: usize| before[ranks.end][kind] - before[ranks.start][kind];
        let lanes = self.tile.ranks.end.div_ceil(self.tile.tasks(self.class)) * *side as usize;
        let columns = self.pairings().map(|[lanes, records]| count(lanes, 1) * count(records, 0));
        [2 * lanes * count(&self.tile.ranks, 0), 2 * columns.sum::<usize>()]
    }

    fn rows(&self, task: usize) -> Vec<Vec<Link>> {
        let (class, ranks, all) = (self.class, self.tile.ranks.end, self.tile.tasks(self.class));
        let task = self.tasks.start + task;
        let lanes = class.orbits[task * ranks / all..(task + 1) * ranks / all]
            .iter()
            .flat_map(|orbit| &orbit[0]);
        let band = |ring: &Vec<u32>| {
            let pairs =
                lanes.clone().flat_map(|&lanes| ring.iter().map(move |&records| (lanes, records)));
            let rows = pairs.flat_map(|(lanes, records)| {
                [false, true].map(|is_swapped| Halves { lanes, records, is_swapped })
            });
            rows.map(|halves| Link { halves, weight: class.row_weight(halves) }).collect()
        };
        // Lanes that a symmetry keeps need only some rings of an orbit.
        let bands = class.orbits[self.tile.ranks.clone()].iter().flatten().map(band);
        bands.filter(|band: &Vec<Link>| band.iter().any(|link| link.weight > 0)).collect()
    }

    fn columns(&self) -> Vec<Link> {
        let (class, mut links) = (self.class, Vec::new());
        for [lanes, records] in self.pairings() {
            let lanes = class.sets(lanes).filter(|&set| class.facts(set).weight > 0);
            for (records, lanes) in class
                .sets(records)
                .flat_map(|records| lanes.clone().map(move |lanes| (records, lanes)))
            {
                let is_inside =
                    class.facts(lanes).rank.max(class.facts(records).rank) < self.tile.ranks.start;
                let weight = class.facts(lanes).weight << u32::from(is_inside);
                links.extend([false, true].map(|is_swapped| Link {
                    halves: Halves { lanes, records, is_swapped },
                    weight,
                }));
            }
        }
        links.sort_by_key(|link| link.weight);
        links
    }

    fn row_key(&self, halves: Halves) -> Key {
        shifted(halves, 0)
    }

    fn column_key(&self, colour: usize, halves: Halves) -> Key {
        let facts = |set: u32| {
            self.class.facts(if colour == 0 { set } else { set ^ ((1 << self.class.side) - 1) })
        };
        // The column flip keeps the count too.
        let halves =
            if facts(halves.lanes).weight == 0 { self.class.flipped(halves) } else { halves };
        shifted(halves, self.blocks[0].contains(&facts(halves.records).rank).into())
    }
}
