//! A grid of any size, with the shape of its boxes.

use std::fmt;
use std::str::FromStr;

use crate::error::refuse;
use crate::sudoku::Grid;
use crate::{Error, Result};

/// The largest side.
pub(crate) const MAX_SIDE: usize = 25;

/// The rows and the columns of a box. Their product is the side of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Boxes {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl Boxes {
    /// Boxes of at least 2 by 2, and of at most 25 cells.
    pub fn new(rows: usize, columns: usize) -> Result<Self> {
        if rows.min(columns) < 2 || rows.saturating_mul(columns) > MAX_SIDE {
            refuse!(
                "there are no boxes of {rows}x{columns}; give at least 2x2, and at most {MAX_SIDE} cells"
            );
        }
        Ok(Self { rows, columns })
    }

    /// The squarest boxes of a grid with this side, which are no taller than wide.
    pub fn usual(side: usize) -> Option<Self> {
        let rows = (2..=side.isqrt()).rev().find(|&rows| side.is_multiple_of(rows))?;
        Self::new(rows, side / rows).ok()
    }

    /// The side of the grid.
    pub fn side(self) -> usize {
        self.rows * self.columns
    }

    /// The row, the column and the box of a cell.
    pub(super) fn houses(self, cell: usize) -> [usize; 3] {
        let row = cell / self.side();
        let column = cell % self.side();
        [row, column, row / self.rows * self.rows + column / self.columns]
    }

    /// A bit for each symbol.
    pub(super) fn all(self) -> u32 {
        (1 << self.side()) - 1
    }
}

impl fmt::Display for Boxes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.rows, self.columns)
    }
}

/// Reads `2x3`.
impl FromStr for Boxes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .map(|(rows, columns)| (rows.trim().parse(), columns.trim().parse()));
        let Some((Ok(rows), Ok(columns))) = sides else {
            return Err(Error::Invalid(
                "expected the rows and columns of a box, such as 2x3".into(),
            ));
        };
        Self::new(rows, columns)
    }
}

/// How the symbols of a grid are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Symbols {
    /// The value of the first, in base 36: 1, 0, or 10 for `A`.
    pub(super) first: u32,
    /// Whether 10 is `10`, and not `A`.
    pub(super) are_numbers: bool,
}

impl Symbols {
    pub(super) const USUAL: Self = Self { first: 1, are_numbers: false };
}

/// A sudoku of any size, solved or not. It prints as one line that reads back, given its [`Boxes`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    pub(super) boxes: Boxes,
    pub(super) symbols: Symbols,
    /// For each cell, a bit for each symbol that it may hold.
    pub(super) cells: Vec<u32>,
}

impl Puzzle {
    /// The grid with these cells, row by row: each a symbol from 1, or 0 if it is empty.
    pub fn new(boxes: Boxes, cells: &[u8]) -> Result<Self> {
        let side = boxes.side();
        if cells.len() != side * side || cells.iter().any(|&cell| usize::from(cell) > side) {
            refuse!("boxes of {boxes} need {} cells, each from 0 to {side}", side * side);
        }
        let cells =
            cells.iter().map(|&cell| cell.checked_sub(1).map_or(boxes.all(), |symbol| 1 << symbol));
        Ok(Self { boxes, symbols: Symbols::USUAL, cells: cells.collect() })
    }

    /// The shape of its boxes.
    pub fn boxes(&self) -> Boxes {
        self.boxes
    }

    /// Its cells as [`Puzzle::new`] takes them. One with several pencil marks is 0.
    pub fn cells(&self) -> Vec<u8> {
        self.cells
            .iter()
            .map(|cell| if cell.is_power_of_two() { cell.ilog2() as u8 + 1 } else { 0 })
            .collect()
    }

    /// The number of cells that hold a symbol.
    pub fn clues(&self) -> usize {
        self.cells.iter().filter(|cell| cell.is_power_of_two()).count()
    }

    pub(super) fn symbol(&self, index: u32) -> String {
        match char::from_digit(self.symbols.first + index, 36).filter(|_| !self.symbols.are_numbers)
        {
            Some(letter) => letter.to_ascii_uppercase().into(),
            None => (self.symbols.first + index).to_string(),
        }
    }

    /// What a cell holds, or a dot.
    pub(crate) fn shown(&self, cell: usize) -> String {
        Some(self.cells[cell])
            .filter(|marks| marks.is_power_of_two())
            .map_or(".".into(), |marks| self.symbol(marks.ilog2()))
    }

    fn place(&self, cell: usize) -> String {
        format!("{},{}", cell / self.boxes.side(), cell % self.boxes.side())
    }

    /// The first two cells of one row, column or box that hold the same symbol, in words.
    pub(crate) fn clash(&self) -> Option<String> {
        let mut filled = (0..self.cells.len()).filter(|&cell| self.cells[cell].is_power_of_two());
        filled.find_map(|second| {
            let mut equal = (0..second).filter(|&first| self.cells[first] == self.cells[second]);
            let (first, house) = equal.find_map(|first| {
                let [one, other] = [first, second].map(|cell| self.boxes.houses(cell));
                Some((
                    first,
                    ["row", "column", "box"][(0..3).find(|&kind| one[kind] == other[kind])?],
                ))
            })?;
            let [one, other] = [first, second].map(|cell| self.place(cell));
            let symbol = self.shown(first);
            Some(format!("cells {one} and {other} share a {house} and both hold {symbol}"))
        })
    }

    /// Why it is no solution, of `puzzle` if there is one, in words. `None` if it is valid.
    pub fn flaw(&self, puzzle: Option<&Self>) -> Option<String> {
        if let Some(other) =
            puzzle.map(Self::boxes).filter(|other| other.side() != self.boxes.side())
        {
            return Some(format!(
                "the grid has a side of {}, and its puzzle one of {}",
                self.boxes.side(),
                other.side()
            ));
        }
        let wrong_cell = (0..self.cells.len()).find_map(|cell| {
            let place = self.place(cell);
            let symbol = self.shown(cell);
            if !self.cells[cell].is_power_of_two() {
                return Some(format!("cell {place} is empty"));
            }
            // The two may count their symbols from different ones.
            let puzzle = puzzle.filter(|puzzle| puzzle.cells[cell] != self.boxes.all())?;
            let index =
                (self.symbols.first + self.cells[cell].ilog2()).checked_sub(puzzle.symbols.first);
            match index.and_then(|index| puzzle.cells[cell].checked_shr(index)) {
                Some(marks) if marks & 1 == 1 => None,
                _ if puzzle.cells[cell].is_power_of_two() => Some(format!(
                    "cell {place} holds {symbol}, but the clue is {}",
                    puzzle.shown(cell)
                )),
                _ => {
                    Some(format!("cell {place} holds {symbol}, which is none of its pencil marks"))
                }
            }
        });
        wrong_cell.or_else(|| {
            Self { boxes: puzzle.map_or(self.boxes, Self::boxes), ..self.clone() }.clash()
        })
    }
}

impl From<&Grid> for Puzzle {
    fn from(grid: &Grid) -> Self {
        Self::new(Boxes { rows: 3, columns: 3 }, grid.cells()).expect("it has 81 digits")
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.cells.iter().all(|&marks| marks.is_power_of_two() || marks == self.boxes.all()) {
            let cells = Vec::from_iter((0..self.cells.len()).map(|cell| self.shown(cell)));
            return formatter.pad(&cells.join(if self.symbols.are_numbers { " " } else { "" }));
        }
        let marks = |&marks: &u32| {
            (0..self.boxes.side() as u32)
                .map(move |at| if marks >> at & 1 == 1 { self.symbol(at) } else { ".".into() })
        };
        formatter.pad(&String::from_iter(self.cells.iter().flat_map(marks)))
    }
}
