//! What the cells of a sudoku mean: symbols, empty cells and pencil marks.

use super::puzzle::{Boxes, Puzzle, Symbols};
use crate::input::quoted;
use crate::input::square::is_number;
use crate::input::table::Fitted;

/// Whether a character is an empty cell in a grid of any size.
pub(crate) fn is_empty_mark(mark: char) -> bool {
    matches!(mark, '.' | '_' | '-' | '*' | '?' | '·' | '•')
}

/// What a cell holds: `None` if it is empty, and else a number, of which `A` is 10.
pub(crate) fn value(cell: &str, side: usize) -> Result<Option<u32>, ()> {
    let mut marks = cell.chars();
    match (marks.next(), marks.next(), marks.next()) {
        (Some('x' | 'X'), None, _) if side < 24 => Ok(None),
        (Some('o' | 'O'), None, _) if side <= 9 => Ok(None),
        (Some(mark), None, _) if !is_empty_mark(mark) => mark.to_digit(36).map(Some).ok_or(()),
        (.., None) if cell == "-1" || cell.chars().all(is_empty_mark) => Ok(None),
        (.., None) if is_number(cell) => cell.parse().map(Some).map_err(drop),
        _ => Err(()),
    }
}

/// Whether a cell is a group of candidates, such as `469`.
pub(crate) fn is_group(cell: &str) -> bool {
    is_number(cell) && !cell.starts_with('0') && cell.as_bytes().is_sorted_by(|a, b| a < b)
}

impl Puzzle {
    /// The grid that has these cells, each with its line: one for each square, or as many places for its
    /// pencil marks as there are symbols. If `is_filled`, 0 may take the place of 9.
    pub(crate) fn of_cells(
        cells: &[(u64, &str)],
        boxes: Boxes,
        are_parted: bool,
        is_filled: Option<bool>,
    ) -> Fitted<Self> {
        let (side, last) = (boxes.side(), boxes.side() as u32);
        let has_places = cells.len() > side * side;
        let mut puzzle = Self { boxes, symbols: Symbols::USUAL, cells: Vec::new() };
        if cells.len() == 81 && cells.iter().all(|cell| is_group(cell.1)) {
            let marks = |cell: &(u64, &str)| cell.1.bytes().map(|digit| 1 << (digit - b'1')).sum();
            return Ok(Self { cells: cells.iter().map(marks).collect(), ..puzzle });
        }
        let values = Vec::from_iter(cells.iter().map(|cell| value(cell.1, side)));
        let count = |wanted| values.iter().filter(|&&value| value == Ok(wanted)).count();
        let symbols = cells.iter().zip(&values).filter(|cell| matches!(cell.1, Ok(Some(1..))));
        let letters = symbols.clone().filter(|(cell, _)| !is_number(cell.1)).count();
        // 0 is a symbol if the last one is missing, and it stands beside another mark for an empty cell or
        // in that symbol's place. A small grid with more zeros than a symbol has mixes its marks.
        let (zeros, has_others) = (count(Some(0)), count(None) > 0);
        let are_few = zeros <= cells.len() / side && cells.len() != 729;
        let is_symbol = if has_others {
            side > 9 || are_few
        } else {
            are_few && is_filled.unwrap_or(side != 9)
        };
        let has_zero = zeros > 0 && count(Some(last)) == 0 && is_symbol;
        let first = if letters > 0 && letters == symbols.count() { 10 } else { (!has_zero).into() };
        let are_numbers = side > 9 && are_parted && letters == 0 && !has_places;
        puzzle.symbols = Symbols { first, are_numbers };
        let bit = |(at, (&(line, cell), value)): (usize, (_, Result<Option<u32>, ()>))| {
            let index = value.map(|value| value.filter(|&value| value > 0 || first == 0));
            let fault = match index.map(|index| Some(index?.wrapping_sub(first))) {
                Ok(None) => return Ok(0),
                Ok(Some(index)) if index < last && (!has_places || index as usize == at % side) => {
                    return Ok(1 << index);
                }
                Ok(Some(index)) if index < last => {
                    format!("is not what pencil mark {} may be", at + 1)
                }
                _ => format!("is no cell of a {side}x{side} grid"),
            };
            let [low, high] = [0, last - 1].map(|index| puzzle.symbol(index));
            Err((line, format!("{} {fault}; write {low} to {high}, or . if empty", quoted(cell))))
        };
        let bits: Vec<u32> =
            cells.iter().zip(values).enumerate().map(bit).collect::<Fitted<_>>()?;
        let sum = |bits: &[u32]| if bits == [0] { boxes.all() } else { bits.iter().sum() };
        Ok(Self {
            cells: bits.chunks(if has_places { side } else { 1 }).map(sum).collect(),
            ..puzzle
        })
    }

    /// The pencil marks of one row, if each row of this grid could be the places of a cell.
    pub(crate) fn marks(&self) -> Option<Vec<u32>> {
        let marks = |places: &[u32]| {
            let mut clues = (0..).zip(places).filter(|(_, place)| place.is_power_of_two());
            let marks =
                clues.try_fold(0, |marks, (at, &bit)| (bit == 1 << at).then_some(marks | bit));
            marks.filter(|&marks| marks != 0)
        };
        self.cells.chunks(self.boxes.side()).map(marks).collect()
    }

    /// The grid whose pencil marks are written as these, one for each row.
    pub(crate) fn of_rows_of_marks(rows: &[Self]) -> Option<Self> {
        let (boxes, symbols) = (rows[0].boxes, Symbols { are_numbers: false, ..rows[0].symbols });
        let alike =
            rows.iter().filter(|row| (row.boxes, row.symbols.first) == (boxes, symbols.first));
        let cells = Vec::from_iter(alike.flat_map(Self::marks).flatten());
        (cells.len() == rows[0].cells.len()).then_some(Self { boxes, symbols, cells })
    }

    /// Whether a cell has no pencil mark.
    pub(crate) fn has_dead_cell(&self) -> bool {
        self.cells.contains(&0)
    }

    /// Whether 0 is one of its symbols.
    pub(crate) fn has_zero(&self) -> bool {
        self.symbols.first == 0
    }

    /// The same puzzle for the fast solvers, if it has 9 by 9 digits and no pencil marks.
    pub(crate) fn classic(&self) -> Option<crate::sudoku::Grid> {
        let is_plain = |&marks: &u32| marks.is_power_of_two() || marks == self.boxes.all();
        let is_classic = self.symbols == Symbols::USUAL && self.cells.iter().all(is_plain);
        Some(crate::sudoku::Grid(self.cells().try_into().ok().filter(|_| is_classic)?))
    }
}
