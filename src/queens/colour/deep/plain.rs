//! The plain twin of the deep kernel. It counts each cell where it stands on the board, with no shift.

use super::super::plain::{fitting_pairs, placements};
use super::super::quarter::{Allowed, Quarter};
use super::cells::{Halves, Link};
use crate::Result;
use crate::engine::Context;

/// The board of a count.
#[derive(Clone, Copy)]
pub(super) struct Plain<'a> {
    pub n: u32,
    pub allowed: &'a Allowed,
}

impl Plain<'_> {
    /// The count of one colour, 0 or 1, in the cell of which the first colour has these lines.
    pub fn colour(
        self,
        colour: usize,
        [rows, columns]: [Halves; 2],
        context: &Context,
    ) -> Result<u64> {
        let (rows, columns) = match colour {
            0 => (rows, columns),
            _ => (rows.other_rows(self.n), columns.other_columns(self.n)),
        };
        let list = |rows: Halves, columns: Halves| {
            let quarter = Quarter::on(self.n, [rows.is_swapped, columns.is_swapped], rows.lanes);
            placements(&quarter.within(self.allowed), columns.lanes, context)
        };
        fitting_pairs(&list(rows, columns)?, &list(rows.exchanged(), columns.exchanged())?, context)
    }

    /// The weighted sum of some cells of one set of rows.
    pub fn sum(self, rows: Link, columns: &[Link], context: &Context) -> Result<u128> {
        let queens = (rows.halves.lanes.count_ones() + rows.halves.records.count_ones()) * 2;
        // The colour with fewer queens is the cheaper, and where it gives 0 the other is not needed.
        let colours = if queens <= self.n { [0, 1] } else { [1, 0] };
        let mut sum = 0;
        for link in columns {
            let mut product = u128::from(rows.weight * link.weight);
            for colour in colours {
                if product != 0 {
                    product *=
                        u128::from(self.colour(colour, [rows.halves, link.halves], context)?);
                }
            }
            sum += product;
        }
        Ok(sum)
    }
}
