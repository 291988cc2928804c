//! The tree plans: the cells of a [`Layout`] in large pieces. They serve boards that have no shifts.

use super::classes::Class;
use super::cuts::{self, Cuts};
use super::layout::{Layout, Piece, Sizes};
use crate::Symmetry;
use crate::queens::colour::cells::{BoxNumber, Cells, Pieces, Shape, WeightedSet};

pub struct Trees<C> {
    layout: Layout,
    /// For a class whose fuller colour has so many queens.
    cuts: C,
}

impl<C: Fn(u32) -> Cuts> Trees<C> {
    pub fn new(n: u32, symmetry: Symmetry, cuts: C) -> Self {
        let sizes = |class: &Class| {
            let Cuts { tile_rows, columns, task_rows, piece_tasks } = cuts(fuller(n, class));
            Sizes { tile_rows, piece_rows: task_rows * piece_tasks, columns: [columns; 2] }
        };
        Self { layout: Layout::new(n, symmetry, sizes), cuts }
    }
}

fn fuller(n: u32, class: &Class) -> u32 {
    let [black, white] = class.queens(n);
    black.max(white)
}

impl<C: Fn(u32) -> Cuts + Send + Sync> Pieces for Trees<C> {
    fn len(&self) -> u64 {
        self.layout.len()
    }

    fn piece(&self, number: u64) -> Box<dyn Cells + '_> {
        let piece = self.layout.piece(number);
        let cuts = (self.cuts)(fuller(piece.n, piece.class));
        Box::new(TreePiece { tasks: piece.even_rows.len().div_ceil(cuts.task_rows), piece })
    }
}

struct TreePiece<'a> {
    piece: Piece<'a>,
    tasks: usize,
}

impl Cells for TreePiece<'_> {
    fn box_number(&self) -> BoxNumber {
        self.piece.box_number
    }

    fn shape(&self) -> Shape {
        let Self { ref piece, tasks } = *self;
        let queens = piece.class.queens(piece.n);
        Shape {
            queens,
            tasks,
            rows: piece.even_rows.len().div_ceil(tasks) * piece.odd_rows.len(),
            columns: piece.even_columns.len() * piece.odd_columns.len(),
            strip: cuts::strip(piece.n, queens),
        }
    }

    fn cost(&self) -> f64 {
        cuts::large_cost(self.piece.n, self.shape())
    }

    fn rows(&self, task: usize) -> Vec<Vec<WeightedSet>> {
        let all = self.piece.even_rows.len();
        self.piece.rows(task * all / self.tasks..(task + 1) * all / self.tasks)
    }

    fn columns(&self) -> Vec<WeightedSet> {
        let sets = self.piece.odd_columns.iter().flat_map(|&odd| self.piece.columns(odd));
        cuts::by_weight(sets.collect())
    }
}
