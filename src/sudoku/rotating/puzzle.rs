//! The nine boxes, and the grid that they make in each state.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::turns::{State, TILES};
use crate::sudoku::Grid;
use crate::{Error, Result};

/// The cells of a box, row by row. 0 is empty.
pub(super) type Cells = [u8; 9];

/// For each cell of a box, the cell whose digit a clockwise quarter turn brings there.
const QUARTER_TURN: [usize; 9] = [6, 3, 0, 7, 4, 1, 8, 5, 2];

/// Nine boxes of clues, in the order of their positions.
///
/// As text it is nine words of nine characters, with `.` or `0` for an empty cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle([Cells; 9]);

impl Puzzle {
    /// The puzzle of these boxes. Each is row-major, and 0 is an empty cell.
    pub fn new(boxes: [[u8; 9]; 9]) -> Result<Self> {
        match boxes.as_flattened().iter().find(|&&cell| cell > 9) {
            Some(cell) => Err(Error::Invalid(format!("a cell holds {cell}; use 0 to 9"))),
            None => Ok(Self(boxes)),
        }
    }

    /// The boxes, as [`Puzzle::new`] takes them.
    pub fn boxes(&self) -> &[[u8; 9]; 9] {
        &self.0
    }

    /// The clues in `state`.
    pub fn grid(&self, state: State) -> Grid {
        Grid(Tiles::new(self, true).grid(state))
    }

    /// The puzzle that is drawn as these cells, row by row.
    pub(super) fn from_rows(cells: &[u8; 81]) -> Self {
        Self(std::array::from_fn(|row| std::array::from_fn(|column| cells[row * 9 + column])))
            .other_layout()
    }

    /// The puzzle whose rows are this one's boxes, and whose boxes are this one's rows.
    pub(crate) fn other_layout(&self) -> Self {
        let cell =
            |row: usize, column: usize| self.0[row / 3 * 3 + column / 3][row % 3 * 3 + column % 3];
        Self(std::array::from_fn(|row| std::array::from_fn(|column| cell(row, column))))
    }

    /// Each box that holds a digit more than once, with that digit. No turn can mend it.
    pub(crate) fn repeats(&self) -> impl Iterator<Item = (usize, u8)> {
        self.0.into_iter().enumerate().flat_map(|(label, cells)| {
            let is_repeated =
                move |digit: &u8| cells.iter().filter(|&cell| cell == digit).count() > 1;
            (1..=9).filter(is_repeated).map(move |digit| (label, digit))
        })
    }
}

impl Display for Puzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |cell| if cell == 0 { '.' } else { char::from(b'0' + cell) };
        formatter.write_str(&self.0.map(|cells| String::from_iter(cells.map(letter))).join(" "))
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let cell = |letter: char| if letter == '.' { Some(0) } else { letter.to_digit(10) };
        let cells = |word: &str| -> Option<Cells> {
            let cells: Option<Vec<_>> =
                word.chars().map(|letter| Some(cell(letter)? as u8)).collect();
            cells?.try_into().ok()
        };
        let refusal = |line: usize, fault: String| {
            Error::Invalid(format!(
                "line {line}: {fault}; a rotating puzzle is nine words, each of nine digits or dots"
            ))
        };
        let (mut boxes, mut last) = (Vec::new(), 1);
        for (line, words) in (1..).zip(text.lines()) {
            for word in words.split_whitespace() {
                let bad = || refusal(line, format!("box {} is not nine cells", boxes.len()));
                let cells = cells(word).ok_or_else(bad)?;
                boxes.push(cells);
                last = line;
            }
        }
        let count = boxes.len();
        boxes.try_into().map(Self).map_err(|_| refusal(last, format!("there are {count} boxes")))
    }
}

/// The cells of every tile.
pub(super) struct Tiles(pub [Cells; TILES]);

impl Tiles {
    /// Without `spin`, only the upright tiles are filled in.
    pub fn new(puzzle: &Puzzle, spin: bool) -> Self {
        let mut tiles = [[0; 9]; TILES];
        for (orientations, &upright) in tiles.chunks_mut(4).zip(&puzzle.0) {
            orientations[0] = upright;
            for quarters in 1..if spin { 4 } else { 1 } {
                orientations[quarters] = QUARTER_TURN.map(|from| orientations[quarters - 1][from]);
            }
        }
        Self(tiles)
    }

    pub fn grid(&self, state: State) -> [u8; 81] {
        let mut grid = [0; 81];
        for (position, tile) in state.0.into_iter().enumerate() {
            let cells = &self.0[usize::from(tile)];
            for row in 0..3 {
                let first = position / 3 * 27 + row * 9 + position % 3 * 3;
                grid[first..first + 3].copy_from_slice(&cells[row * 3..row * 3 + 3]);
            }
        }
        grid
    }
}
