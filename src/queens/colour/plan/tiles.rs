//! The tile plans: the cells of a [`Layout`] in small pieces, each of which is a [`Grid`].

use super::classes::{Class, Half};
use super::cuts;
use super::layout::{Layout, Piece, Sizes};
use crate::Symmetry;
use crate::queens::colour::board::sets::{side, typical_placements};
use crate::queens::colour::cells::{BoxNumber, Cells, Grid, Pieces, Shape, WeightedSet};

/// The most halves of columns of either kind in a box.
const MAX_COLUMNS: usize = 1024;

/// About the most placements that a box's inner quarters, or an outer one, hold in one colour.
const MAX_PLACEMENTS: usize = 1 << 21;

pub struct Tiles(pub Layout);

impl Tiles {
    pub fn new(n: u32, symmetry: Symmetry) -> Self {
        Self(Layout::new(n, symmetry, |class| sizes(n, class)))
    }
}

fn sizes(n: u32, class: &Class) -> Sizes {
    // Larger tiles have more placements that are alike, but small boards then lose too much of the
    // transpose's saving, and large ones overflow the caches or narrow their boxes.
    let tile_rows = if (19..=23).contains(&n) { 16 } else { 8 };
    // Long pieces repay the preparing of a box; short ones give small boards enough to share out evenly.
    let piece_rows = match n {
        ..=19 => 2,
        20 => 1,
        21 => 16,
        22 => 32,
        23..=26 => 64,
        _ => 128,
    };
    let width = |outer_queens: u32, inner_queens: u32| {
        let inner = typical_placements(n, inner_queens) * tile_rows;
        (MAX_PLACEMENTS / inner.max(typical_placements(n, outer_queens))).clamp(1, MAX_COLUMNS)
    };
    let [black_outer, black_inner] = class.black_queens;
    let white = side(n, 0) - black_outer;
    Sizes { tile_rows, piece_rows, columns: [width(black_outer, white), width(white, black_inner)] }
}

impl Pieces for Tiles {
    fn len(&self) -> u64 {
        self.0.len()
    }

    fn piece(&self, number: u64) -> Box<dyn Cells + '_> {
        Box::new(TilePiece(self.0.piece(number)))
    }
}

struct TilePiece<'a>(Piece<'a>);

impl Cells for TilePiece<'_> {
    fn box_number(&self) -> BoxNumber {
        self.0.box_number
    }

    fn shape(&self) -> Shape {
        let Self(piece) = self;
        Shape {
            queens: piece.class.queens(piece.n),
            tasks: piece.even_rows.len(),
            rows: piece.odd_rows.len(),
            columns: piece.odd_columns.len() * piece.even_columns.len(),
            strip: Grid::STRIP * piece.even_columns.len(),
        }
    }

    /// The exponent is fitted to measured pieces.
    fn cost(&self) -> f64 {
        cuts::cost(self.0.n, self.shape(), 0.4)
    }

    fn rows(&self, task: usize) -> Vec<Vec<WeightedSet>> {
        self.0.rows(task..task + 1)
    }

    fn columns(&self) -> Vec<WeightedSet> {
        self.0.odd_columns.iter().flat_map(|&odd| self.0.columns(odd)).collect()
    }

    /// Listing the columns would take a small board a good part of its time.
    fn weights(&self) -> Vec<u8> {
        let mut weights = Vec::new();
        for alike in self.0.odd_columns.chunk_by(|a, b| self.0.weigh_alike(a, b)) {
            let line = Vec::from_iter(self.0.columns(alike[0]).map(|set| set.weight as u8));
            alike.iter().for_each(|_| weights.extend_from_slice(&line));
        }
        weights
    }

    fn grid(&self) -> Option<Grid> {
        let bits = |halves: &[Half]| halves.iter().map(|half| half.bits).collect();
        Some(Grid {
            odd_rows: bits(self.0.odd_rows),
            even_columns: bits(self.0.even_columns),
            odd_columns: bits(self.0.odd_columns),
        })
    }
}
