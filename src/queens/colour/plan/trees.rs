//! The cells of a [`Layout`] in large pieces: the tree plans, and the ring plan of a plain board of odd side.
//!
//! There, moving a colour's rows or columns by two lines keeps its quarters and its count. So only sets that
//! have one of the first two lines need a join, and the cells whose halves lie in given
//! [rings](super::turns) need no joins but their own.

use super::classes::Class;
use super::cuts::{self, Cuts};
use super::layout::{Cut, Layout, Piece, Sizes};
use crate::Symmetry;
use crate::queens::colour::cells::{
    BoxNumber, Cells, Halves, Pieces, Representative, Shape, WeightedSet,
};

pub struct Trees {
    layout: Layout,
    /// For a class whose fuller colour has so many queens, the even rows of a task.
    task_rows: Vec<usize>,
}

impl Trees {
    /// `cuts` takes the queens of the fuller colour.
    pub fn new(
        n: u32,
        symmetry: Symmetry,
        classes: Vec<Class>,
        cuts: impl Fn(u32) -> Cuts,
    ) -> Self {
        let mut task_rows = vec![0; n as usize + 1];
        for queens in classes.iter().map(|class| fuller(n, class)) {
            task_rows[queens as usize] = cuts(queens).task_rows;
        }
        let sizes = |class: &Class| {
            let Cuts { tile_rows, columns, task_rows, piece_tasks } = cuts(fuller(n, class));
            Sizes { tile_rows, piece_rows: task_rows * piece_tasks, columns: [columns; 2] }
        };
        Self { layout: Layout::new(n, symmetry, classes, sizes), task_rows }
    }
}

fn fuller(n: u32, class: &Class) -> u32 {
    let [black, white] = class.queens(n);
    black.max(white)
}

impl Pieces for Trees {
    fn len(&self) -> u64 {
        self.layout.len()
    }

    fn piece(&self, number: u64) -> Box<dyn Cells + '_> {
        let piece = self.layout.piece(number);
        let task_rows = self.task_rows[fuller(piece.n, piece.class) as usize];
        let tasks = Cut::new(piece.even_rows, None, piece.class.step(piece.n, 0), task_rows);
        Box::new(TreePiece { tasks, piece })
    }
}

struct TreePiece<'a> {
    piece: Piece<'a>,
    /// Of its even rows.
    tasks: Cut,
}

impl TreePiece<'_> {
    /// The set itself, or its shift to the first two lines. Those that then begin with the outer half are a
    /// section, and the others another.
    fn representative(&self, halves: Halves) -> Representative {
        if !self.piece.class.has_rings {
            return Representative { section: 0, halves: halves.moved() };
        }
        let shift = (halves.outer | halves.inner).trailing_zeros() % 32;
        let halves =
            Halves { outer: halves.outer >> shift, inner: halves.inner >> shift, ..halves };
        Representative { section: halves.outer as usize % 2, halves: halves.moved() }
    }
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
            tasks: tasks.parts,
            rows: tasks.longest() * piece.odd_rows.len(),
            columns: piece.even_columns.len() * piece.odd_columns.len(),
            strip: cuts::strip(piece.n, queens),
        }
    }

    fn cost(&self) -> f64 {
        cuts::cost(self.piece.n, self.shape(), cuts::EXPONENT)
    }

    fn rows(&self, task: usize) -> Vec<Vec<WeightedSet>> {
        self.piece.rows(self.tasks.part(task))
    }

    fn columns(&self) -> Vec<WeightedSet> {
        let sets = self.piece.odd_columns.iter().flat_map(|&odd| self.piece.columns(odd));
        cuts::by_weight(sets.collect())
    }

    fn row_representative(&self, rows: Halves) -> Representative {
        self.representative(rows)
    }

    fn column_representative(&self, _: usize, columns: Halves) -> Representative {
        self.representative(columns)
    }
}
