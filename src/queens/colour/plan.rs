//! Cuts the cells into pieces and units, and says what each cell weighs.
//!
//! A cell has four coordinates: its even rows, odd rows, even columns and odd columns. A *tile* is
//! a few adjacent sets of odd rows. A *box* is a tile with a range of each kind of column set; its
//! sliced quarters are prepared once. A *piece* is a box with a range of even row sets, and a
//! *batch* is one of those. A *unit* is one row set of a batch with a strip of odd column sets.
//!
//! Every constant here belongs to the plan: changing one changes what saved sums mean.

use std::ops::Range;

use super::quarter::{Allowed, Colour, Quarter, typical_placements};
use super::sets::{Class, Set, classes, side};
use crate::Symmetry;

/// Sets of odd columns in a unit.
pub(super) const STRIP: usize = 32;

/// The most column sets of either kind in a box. It bounds the matrices of cells.
const MAX_COLUMN_SETS: usize = 1024;

/// About the most placements that a box's sliced quarters, or a walked one, hold in one colour.
const MAX_PLACEMENTS: usize = 1 << 21;

/// Sets of odd rows in a tile. More make a sparse colour's blocks more alike, but small boards then
/// lose too much of the transpose's saving, and large ones overflow the caches or narrow their boxes.
fn tile_rows(n: u32) -> usize {
    if (19..=23).contains(&n) { 16 } else { 8 }
}

/// About this many batches share the preparing of a box: in one piece, or in a run of short ones.
pub(super) const SHARING_BATCHES: usize = 64;

/// Sets of even rows in a piece. Many repay the preparing of a box; few give small boards enough
/// pieces to share out evenly.
fn piece_rows(n: u32) -> usize {
    match n {
        ..=19 => 2,
        20 => 1,
        21 => 16,
        22 => 32,
        23..=26 => SHARING_BATCHES,
        // Longer pieces keep the checkpoint of n = 28 near 30 MB.
        _ => 2 * SHARING_BATCHES,
    }
}

/// The first `length` sets of a list, cut into `parts` nearly equal ranges.
#[derive(Clone, Copy)]
struct Cut {
    length: usize,
    parts: usize,
}

impl Cut {
    fn new(sets: &[Set], last_rank: Option<u32>, longest: usize) -> Self {
        let length = sets.partition_point(|set| last_rank.is_none_or(|last| set.rank <= last));
        Self { length, parts: length.div_ceil(longest) }
    }

    /// Takes one digit off a mixed-radix number, and returns that part of `sets`.
    fn take<'a>(self, sets: &'a [Set], number: &mut usize) -> &'a [Set] {
        let part = *number % self.parts;
        *number /= self.parts;
        &sets[part * self.length / self.parts..(part + 1) * self.length / self.parts]
    }
}

struct Tile {
    class: usize,
    odd_rows: Range<usize>,
    even_rows: Cut,
    even_columns: Cut,
    odd_columns: Cut,
    /// The number of the piece after this tile's last.
    end: u64,
}

pub(super) struct Layout {
    pub n: u32,
    pub symmetry: Symmetry,
    /// Squares that `symmetry` maps to themselves.
    pub allowed: Allowed,
    classes: Vec<Class>,
    tiles: Vec<Tile>,
}

/// How a class is cut: the sets of odd rows in a tile, the most of even rows in a piece, and the most
/// of even and of odd columns in a box.
pub(super) struct Sizes {
    pub tile_rows: usize,
    pub piece_rows: usize,
    pub columns: [usize; 2],
}

impl Layout {
    pub fn new(n: u32, symmetry: Symmetry) -> Self {
        let sizes = |class: &Class| Sizes {
            tile_rows: tile_rows(n),
            piece_rows: piece_rows(n),
            columns: box_widths(n, class),
        };
        Self::sized(n, symmetry, sizes)
    }

    pub fn sized(n: u32, symmetry: Symmetry, sizes: impl Fn(&Class) -> Sizes) -> Self {
        let classes = classes(n, symmetry);
        let (mut tiles, mut end) = (Vec::new(), 0);
        for (index, class) in classes.iter().enumerate() {
            let Sizes { tile_rows, piece_rows, columns: [even_width, odd_width] } = sizes(class);
            // Twins must share a tile, and on an odd board both are listed.
            let ranks = tile_rows as u32 >> (n % 2);
            let mut before = class.odd_rows.len();
            for sets in class.odd_rows.chunk_by(|a, b| a.rank / ranks == b.rank / ranks).rev() {
                let odd_rows = before - sets.len()..before;
                before = odd_rows.start;
                let last = class.odd_rows[odd_rows.end - 1].rank;
                // Transposing exchanges rows and columns, so columns beyond the tile are left out.
                let last_column = (symmetry == Symmetry::Full).then_some(last);
                let last_row = class.halves_commute.then_some(last);
                let even_rows = Cut::new(&class.even_rows, last_row, piece_rows);
                let even_columns = Cut::new(&class.even_columns, last_column, even_width);
                let odd_columns = Cut::new(&class.odd_columns, last_column, odd_width);
                end += (even_rows.parts * even_columns.parts * odd_columns.parts) as u64;
                tiles.push(Tile {
                    class: index,
                    odd_rows,
                    even_rows,
                    even_columns,
                    odd_columns,
                    end,
                });
            }
        }
        Self { n, symmetry, allowed: [u32::MAX; 32], classes, tiles }
    }

    pub fn pieces(&self) -> u64 {
        self.tiles.last().map_or(0, |tile| tile.end)
    }

    pub fn piece(&self, number: u64) -> Piece<'_> {
        let index = self.tiles.partition_point(|tile| tile.end <= number);
        let start = index.checked_sub(1).map_or(0, |before| self.tiles[before].end);
        let tile = &self.tiles[index];
        let class = &self.classes[tile.class];
        let odd_rows = &class.odd_rows[tile.odd_rows.clone()];
        let mut digits = (number - start) as usize;
        Piece {
            n: self.n,
            allowed: &self.allowed,
            class,
            odd_rows,
            even_rows: tile.even_rows.take(&class.even_rows, &mut digits),
            box_number: (index, digits),
            even_columns: tile.even_columns.take(&class.even_columns, &mut digits),
            odd_columns: tile.odd_columns.take(&class.odd_columns, &mut digits),
            first_rank: if self.symmetry == Symmetry::Full { odd_rows[0].rank } else { 0 },
        }
    }
}

/// The most sets of even columns, and of odd columns, in a box of this class.
fn box_widths(n: u32, class: &Class) -> [usize; 2] {
    let [black_walked, black_sliced] = class.black_queens;
    let white = side(n, 0) - black_walked;
    let width = |walked: u32, sliced: u32| {
        let sliced = typical_placements(n, sliced) * tile_rows(n);
        (MAX_PLACEMENTS / sliced.max(typical_placements(n, walked))).clamp(1, MAX_COLUMN_SETS)
    };
    [width(black_walked, white), width(white, black_sliced)]
}

pub(super) struct Piece<'a> {
    pub n: u32,
    allowed: &'a Allowed,
    class: &'a Class,
    /// Equal for the pieces of one box, and for no others.
    pub box_number: (usize, usize),
    pub even_rows: &'a [Set],
    pub odd_rows: &'a [Set],
    pub even_columns: &'a [Set],
    pub odd_columns: &'a [Set],
    /// Column sets whose halves both rank below this stand for their transposes too.
    first_rank: u32,
}

impl Piece<'_> {
    pub fn strips(&self) -> usize {
        self.odd_columns.len().div_ceil(STRIP)
    }

    pub fn batch_units(&self) -> u64 {
        (self.odd_rows.len() * self.strips()) as u64
    }

    pub fn units(&self) -> u64 {
        self.even_rows.len() as u64 * self.batch_units()
    }

    /// A unit's even rows, odd rows and sets of odd columns.
    pub fn unit(&self, unit: u64) -> (Set, Set, &[Set]) {
        let (rows, strip) = (unit as usize / self.strips(), unit as usize % self.strips());
        let columns = &self.odd_columns[strip * STRIP..];
        (
            self.even_rows[rows / self.odd_rows.len()],
            self.odd_rows[rows % self.odd_rows.len()],
            &columns[..columns.len().min(STRIP)],
        )
    }

    /// A cell weighs the product of this and [`Piece::column_weight`]. At most 4.
    pub fn row_weight(&self, even: Set, odd: Set) -> u32 {
        let order = if self.class.halves_commute {
            u32::from(even.rank <= odd.rank) + u32::from(even.rank < odd.rank)
        } else {
            1
        };
        self.class.weight * even.weight * odd.weight * order
    }

    /// At most 4.
    pub fn column_weight(&self, even: Set, odd: Set) -> u32 {
        (even.weight * odd.weight) << u32::from(self.is_inside(even) && self.is_inside(odd))
    }

    pub fn is_inside(&self, columns: Set) -> bool {
        columns.rank < self.first_rank
    }

    /// How many queens a colour has.
    pub fn queens(&self, colour: Colour) -> u32 {
        let black = self.class.black_queens.iter().sum();
        if colour == Colour::Black { black } else { self.n - black }
    }

    /// The quarter of `colour` on the even rows that black's taking `rows` gives it.
    pub fn even_quarter(&self, colour: Colour, rows: Set) -> Quarter {
        Quarter::new(self.n, colour, 0, rows.bits).within(self.allowed)
    }

    /// The same on the odd rows.
    pub fn odd_quarter(&self, colour: Colour, rows: Set) -> Quarter {
        Quarter::new(self.n, colour, 1, rows.bits).within(self.allowed)
    }

    /// About the bytes that a thread holds for this piece.
    pub fn memory(&self) -> u64 {
        let larger = self.queens(Colour::Black).max(self.queens(Colour::White)).div_ceil(2);
        let (even, odd) = (self.even_columns.len(), self.odd_columns.len());
        let placements = typical_placements(self.n, larger) * even.max(odd) * self.odd_rows.len();
        (64 * placements.min(MAX_PLACEMENTS) + 4 * even * odd * self.odd_rows.len()) as u64
    }

    pub fn cells(&self) -> usize {
        let rows = self.even_rows.len() * self.odd_rows.len();
        rows * self.even_columns.len() * self.odd_columns.len()
    }

    /// The expected time, in no particular unit. The exponent is fitted to measured pieces.
    pub fn cost(&self) -> f64 {
        let join = |colour| {
            let queens = self.queens(colour);
            let pairs = [queens / 2, queens.div_ceil(2)].map(|k| typical_placements(self.n, k));
            (pairs[0] as f64 * pairs[1] as f64).powf(0.4)
        };
        self.cells() as f64 * (join(Colour::Black) + join(Colour::White))
    }
}
