//! The cells and weights that the tile plans and the tree plans have in common.
//!
//! A cell has four coordinates: its even rows, odd rows, even columns and odd columns. The even ones are
//! the outer halves. A *tile* is a few adjacent halves of odd rows, a box is a tile with a range of each
//! kind of columns, and a piece is a box with a range of even rows.

use std::ops::Range;

use super::classes::{Class, Half, classes};
use crate::Symmetry;
use crate::queens::colour::cells::{BoxNumber, Halves, WeightedSet};

/// The first `length` halves of a list, cut into `parts` nearly equal ranges.
#[derive(Clone, Copy)]
struct Cut {
    length: usize,
    parts: usize,
}

impl Cut {
    fn new(halves: &[Half], last_rank: Option<u32>, longest: usize) -> Self {
        let length = halves.partition_point(|half| last_rank.is_none_or(|last| half.rank <= last));
        Self { length, parts: length.div_ceil(longest) }
    }

    /// Takes one digit off a mixed-radix number, and returns that part of `halves`.
    fn take<'a>(self, halves: &'a [Half], number: &mut usize) -> &'a [Half] {
        let part = *number % self.parts;
        *number /= self.parts;
        &halves[part * self.length / self.parts..(part + 1) * self.length / self.parts]
    }
}

struct Tile {
    class: usize,
    odd_rows: Range<usize>,
    even_rows: Cut,
    even_columns: Cut,
    odd_columns: Cut,
    /// The numbers of its pieces.
    pieces: Range<u64>,
}

/// How a class is cut.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// The halves of odd rows in a tile.
    pub tile_rows: usize,
    /// The most halves of even rows in a piece.
    pub piece_rows: usize,
    /// The most halves of even columns in a box, and of odd ones.
    pub columns: [usize; 2],
}

pub struct Layout {
    n: u32,
    symmetry: Symmetry,
    classes: Vec<Class>,
    tiles: Vec<Tile>,
}

impl Layout {
    pub fn new(n: u32, symmetry: Symmetry, sizes: impl Fn(&Class) -> Sizes) -> Self {
        let mut layout = Self { n, symmetry, classes: Vec::new(), tiles: Vec::new() };
        for class in classes(n, symmetry) {
            layout.add(sizes(&class), class);
        }
        layout
    }

    fn add(&mut self, sizes: Sizes, class: Class) {
        // Twins must share a tile, and on an odd board both are listed.
        let ranks = sizes.tile_rows as u32 >> (self.n % 2);
        let mut before = class.odd_rows.len();
        for halves in class.odd_rows.chunk_by(|a, b| a.rank / ranks == b.rank / ranks).rev() {
            let odd_rows = before - halves.len()..before;
            before = odd_rows.start;
            let last = class.odd_rows[odd_rows.end - 1].rank;
            // Transposing exchanges rows and columns, so columns beyond the tile are left out.
            let last_column = (self.symmetry == Symmetry::Full).then_some(last);
            let last_row = class.halves_commute.then_some(last);
            let even_rows = Cut::new(&class.even_rows, last_row, sizes.piece_rows);
            let even_columns = Cut::new(&class.even_columns, last_column, sizes.columns[0]);
            let odd_columns = Cut::new(&class.odd_columns, last_column, sizes.columns[1]);
            let count = (even_rows.parts * even_columns.parts * odd_columns.parts) as u64;
            let pieces = self.len()..self.len() + count;
            let class = self.classes.len();
            self.tiles.push(Tile { class, odd_rows, even_rows, even_columns, odd_columns, pieces });
        }
        self.classes.push(class);
    }

    pub fn len(&self) -> u64 {
        self.tiles.last().map_or(0, |tile| tile.pieces.end)
    }

    pub fn piece(&self, number: u64) -> Piece<'_> {
        let index = self.tiles.partition_point(|tile| tile.pieces.end <= number);
        let tile = &self.tiles[index];
        let class = &self.classes[tile.class];
        let odd_rows = &class.odd_rows[tile.odd_rows.clone()];
        let mut digits = (number - tile.pieces.start) as usize;
        Piece {
            n: self.n,
            class,
            odd_rows,
            even_rows: tile.even_rows.take(&class.even_rows, &mut digits),
            box_number: [index, digits],
            even_columns: tile.even_columns.take(&class.even_columns, &mut digits),
            odd_columns: tile.odd_columns.take(&class.odd_columns, &mut digits),
            first_rank: if self.symmetry == Symmetry::Full { odd_rows[0].rank } else { 0 },
        }
    }
}

pub struct Piece<'a> {
    pub n: u32,
    pub class: &'a Class,
    pub box_number: BoxNumber,
    pub even_rows: &'a [Half],
    pub odd_rows: &'a [Half],
    pub even_columns: &'a [Half],
    pub odd_columns: &'a [Half],
    /// Sets of columns whose halves both rank below this stand for their transposes too.
    first_rank: u32,
}

impl Piece<'_> {
    /// These even rows with the odd ones, in a band for each of those.
    pub fn rows(&self, even_rows: Range<usize>) -> Vec<Vec<WeightedSet>> {
        let row = |even: Half, odd: Half| {
            let orders = match self.class.halves_commute {
                true => u32::from(even.rank <= odd.rank) + u32::from(even.rank < odd.rank),
                false => 1,
            };
            weighted(even, odd, self.class.weight * orders)
        };
        let even_rows = &self.even_rows[even_rows];
        let band = |&odd| even_rows.iter().map(|&even| row(even, odd)).collect();
        self.odd_rows.iter().map(band).collect()
    }

    /// The sets of columns that have this odd half.
    pub fn columns(&self, odd: Half) -> impl Iterator<Item = WeightedSet> {
        let first_rank = if odd.rank < self.first_rank { self.first_rank } else { 0 };
        let set = move |&even: &Half| weighted(even, odd, 1 + u32::from(even.rank < first_rank));
        self.even_columns.iter().map(set)
    }

    /// Whether two halves of odd columns give their sets the same weights.
    pub fn weigh_alike(&self, a: &Half, b: &Half) -> bool {
        a.weight == b.weight && (a.rank < self.first_rank) == (b.rank < self.first_rank)
    }
}

fn weighted(even: Half, odd: Half, times: u32) -> WeightedSet {
    let halves = Halves { outer: even.bits, inner: odd.bits, is_swapped: false };
    WeightedSet { halves, weight: times * even.weight * odd.weight }
}
