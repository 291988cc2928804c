//! The placements of a quarter, by plain backtracking where they stand on the board.

use super::board::Board;
use super::cells::Halves;
use crate::Result;
use crate::bits::members;
use crate::engine::Context;

/// Some rows and columns of one quarter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Squares {
    rows: u32,
    columns: u32,
    row_parity: u32,
    column_parity: u32,
}

/// A queen on each of those rows and columns.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub diagonals: u64,
    /// Four bits for each half-index of a row: that of its queen's column.
    columns: u64,
}

impl Squares {
    /// Those of a colour in a cell: on its outer quarter, and on its inner one.
    pub fn of(board: &Board, colour: usize, rows: Halves, columns: Halves) -> [Self; 2] {
        let (rows, columns) = (rows.rows_of(colour, board.n), columns.columns_of(colour, board.n));
        [(rows, columns), (rows.exchanged(), columns.exchanged())].map(|(rows, columns)| Self {
            rows: rows.outer,
            columns: columns.outer,
            row_parity: rows.is_swapped.into(),
            column_parity: columns.is_swapped.into(),
        })
    }

    /// Shows `visit` each placement that fills them.
    pub fn place(
        self,
        board: &Board,
        context: &Context,
        visit: &mut impl FnMut(Placement),
    ) -> Result<()> {
        self.extend(Placement::default(), board, context, visit)
    }

    fn extend(
        self,
        before: Placement,
        board: &Board,
        context: &Context,
        visit: &mut impl FnMut(Placement),
    ) -> Result<()> {
        let Some(half_row) = members(self.rows).next() else {
            visit(before);
            return Ok(());
        };
        if self.rows.count_ones() > 6 {
            context.poll()?;
        }
        let row = 2 * half_row + self.row_parity;
        for half in members(self.columns & board.open(row, self.column_parity)) {
            let column = 2 * half + self.column_parity;
            let own = 1 << ((row + column) / 2) | 1 << (32 + (row + 31 - column) / 2);
            if before.diagonals & own == 0 {
                let free = Self {
                    rows: self.rows ^ 1 << half_row,
                    columns: self.columns ^ 1 << half,
                    ..self
                };
                let columns = before.columns | u64::from(half) << (4 * half_row);
                free.extend(
                    Placement { diagonals: before.diagonals | own, columns },
                    board,
                    context,
                    visit,
                )?;
            }
        }
        Ok(())
    }

    /// The queens of a placement on its rows, as squares of the board that was asked for.
    pub fn queens(self, board: &Board, placement: Placement) -> impl Iterator<Item = (u32, u32)> {
        members(self.rows).map(move |half_row| {
            let half = (placement.columns >> (4 * half_row) & 15) as u32;
            board.asked((2 * half_row + self.row_parity, 2 * half + self.column_parity))
        })
    }
}

/// The ways to fill a colour of one cell: the pairs of placements, one on each quarter, that share no diagonal.
pub struct Pairs<'a> {
    board: &'a Board,
    quarters: [Squares; 2],
    pairs: Vec<[Placement; 2]>,
}

impl<'a> Pairs<'a> {
    pub fn of(board: &'a Board, quarters: [Squares; 2], context: &Context) -> Result<Self> {
        let (mut inner, mut pairs) = (Vec::new(), Vec::new());
        quarters[1].place(board, context, &mut |placement| inner.push(placement))?;
        quarters[0].place(board, context, &mut |one| {
            let fitting = inner.iter().filter(|other| one.diagonals & other.diagonals == 0);
            pairs.extend(fitting.map(|&other| [one, other]));
        })?;
        Ok(Self { board, quarters, pairs })
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Those of the pair of this number.
    pub fn queens(&self, number: usize) -> impl Iterator<Item = (u32, u32)> {
        let each = self.quarters.into_iter().zip(self.pairs[number]);
        each.flat_map(|(squares, placement)| squares.queens(self.board, placement))
    }
}
