//! The plan for odd and constrained boards, which have no shifts: the tiles and weights of
//! [`plan`](super::super::plan), in boxes that suit the deep joins.

use super::super::plan::Piece;
use super::super::quarter::Colour;
use super::cells::{Cells, Halves, Link};

/// A piece, and the sets of even rows in each of its tasks.
pub(super) struct Tiles<'a>(pub Piece<'a>, pub usize);

impl Cells for Tiles<'_> {
    fn box_number(&self) -> (usize, usize) {
        self.0.box_number
    }

    fn queens(&self) -> [u32; 2] {
        [Colour::Black, Colour::White].map(|colour| self.0.queens(colour))
    }

    fn tasks(&self) -> usize {
        self.0.even_rows.len().div_ceil(self.1)
    }

    fn sides(&self) -> [usize; 2] {
        let Piece { even_rows, odd_rows, even_columns, odd_columns, .. } = self.0;
        [
            even_rows.len().div_ceil(self.tasks()) * odd_rows.len(),
            even_columns.len() * odd_columns.len(),
        ]
    }

    fn rows(&self, task: usize) -> Vec<Vec<Link>> {
        let (piece, all) = (&self.0, self.0.even_rows.len());
        let even_rows =
            &piece.even_rows[task * all / self.tasks()..(task + 1) * all / self.tasks()];
        let band = |&odd| {
            even_rows
                .iter()
                .map(|&even| link(even.bits, odd, piece.row_weight(even, odd)))
                .collect()
        };
        piece.odd_rows.iter().map(band).collect()
    }

    fn columns(&self) -> Vec<Link> {
        let piece = &self.0;
        let with = |&odd| {
            piece
                .even_columns
                .iter()
                .map(move |&even| link(even.bits, odd, piece.column_weight(even, odd)))
        };
        let mut links = Vec::from_iter(piece.odd_columns.iter().flat_map(with));
        links.sort_by_key(|link| link.weight);
        links
    }
}

fn link(lanes: u32, records: super::super::sets::Set, weight: u32) -> Link {
    Link { halves: Halves { lanes, records: records.bits, is_swapped: false }, weight }
}
