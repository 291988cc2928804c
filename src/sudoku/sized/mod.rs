//! Sudoku of any size from 4 by 4 to 25 by 25, and with pencil marks, through exact cover.
//!
//! ```
//! use everyway::Solutions;
//! use everyway::engine::Runner;
//! use everyway::sudoku::sized::Puzzle;
//!
//! let empty: Puzzle = "....\n....\n....\n....".parse()?;
//! assert_eq!(empty.count(&Runner::new())?, 288_u32.into());
//! assert_eq!(empty.solve(&Runner::new())?.unwrap().to_string(), "1234341221434321");
//! # Ok::<(), everyway::Error>(())
//! ```

pub(super) mod cells;
mod generate;
mod solver;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use super::reader::{Reader, Settings, only};
use crate::input::Input;
use crate::{Error, Result};
pub use generate::generate;
pub(crate) use solver::read_job;

/// The largest side.
pub(super) const MAX_SIDE: usize = 25;

/// Reads the puzzles of a file, in any spelling that the command takes. They have these boxes, or without
/// them any size. One that is damaged is an error that names its line, and the others follow it.
///
/// ```
/// let file = format!("1..4..1......3..\n123456{}\n", ".".repeat(30));
/// let puzzles = everyway::sudoku::sized::read(std::io::Cursor::new(file), None);
/// let sides = puzzles.map(|puzzle| puzzle.map(|puzzle| puzzle.boxes().side()));
/// assert_eq!(sides.collect::<Result<Vec<_>, _>>()?, [4, 6]);
/// # Ok::<(), everyway::Error>(())
/// ```
pub fn read(
    source: impl std::io::Read + Send + 'static,
    boxes: Option<Boxes>,
) -> impl Iterator<Item = Result<Puzzle>> {
    let reader = Reader::new(Input::new("the input", source), Settings::of(boxes));
    reader.map(|(_, content)| Ok(content?.0.into()))
}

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
            return Err(Error::Invalid(format!(
                "there are no boxes of {rows}x{columns}; give at least 2x2, and at most {MAX_SIDE} cells"
            )));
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
    fn houses(self, cell: usize) -> [usize; 3] {
        let (row, column) = (cell / self.side(), cell % self.side());
        [row, column, row / self.rows * self.rows + column / self.columns]
    }

    /// A bit for each symbol.
    fn all(self) -> u32 {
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
struct Symbols {
    /// The value of the first, in base 36: 1, 0, or 10 for `A`.
    first: u32,
    /// Whether 10 is `10`, and not `A`.
    are_numbers: bool,
}

impl Symbols {
    const USUAL: Self = Self { first: 1, are_numbers: false };
}

/// A sudoku of any size, solved or not. It prints as one line that reads back, given its [`Boxes`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    boxes: Boxes,
    symbols: Symbols,
    /// For each cell, a bit for each symbol that it may hold.
    cells: Vec<u32>,
}

impl Puzzle {
    /// The grid with these cells, row by row: each a symbol from 1, or 0 if it is empty.
    pub fn new(boxes: Boxes, cells: &[u8]) -> Result<Self> {
        let side = boxes.side();
        if cells.len() != side * side || cells.iter().any(|&cell| usize::from(cell) > side) {
            return Err(Error::Invalid(format!(
                "boxes of {boxes} need {} cells, each from 0 to {side}",
                side * side
            )));
        }
        let cells =
            cells.iter().map(|&cell| cell.checked_sub(1).map_or(boxes.all(), |symbol| 1 << symbol));
        Ok(Self { boxes, symbols: Symbols::USUAL, cells: cells.collect() })
    }

    /// Reads one grid that has these boxes, or without them the usual ones for its size.
    pub fn read(text: &str, boxes: Option<Boxes>) -> Result<Self> {
        let reader = Reader::new(Input::of_text(text), Settings::of(boxes));
        only(reader.map(|(_, content)| Ok(content?.0.into())))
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

    fn symbol(&self, index: u32) -> String {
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
            let ([one, other], symbol) =
                ([first, second].map(|cell| self.place(cell)), self.shown(first));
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
            let (place, symbol) = (self.place(cell), self.shown(cell));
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

impl From<&super::Grid> for Puzzle {
    fn from(grid: &super::Grid) -> Self {
        Self::new(Boxes { rows: 3, columns: 3 }, grid.cells()).expect("it has 81 digits")
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text, None)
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
