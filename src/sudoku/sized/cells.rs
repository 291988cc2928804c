//! What the cells of a sudoku mean: symbols, empty cells and pencil marks.

use super::{Boxes, Puzzle, Symbols};
use crate::input::quoted;
use crate::input::square::is_number;
use crate::input::table::Misfit;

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
        are_separated: bool,
        is_filled: Option<bool>,
    ) -> Result<Self, Misfit> {
        let (side, last) = (boxes.side(), boxes.side() as u32);
        let has_places = cells.len() > side * side;
        if side == 9 && cells.iter().all(|cell| is_group(cell.1)) && !has_places {
            let marks = |cell: &(u64, &str)| cell.1.bytes().map(|digit| 1 << (digit - b'1')).sum();
            return Ok(Self {
                boxes,
                symbols: Symbols::USUAL,
                cells: cells.iter().map(marks).collect(),
            });
        }
        let values = Vec::from_iter(cells.iter().map(|cell| value(cell.1, side)));
        let count =
            |wanted: Option<u32>| values.iter().filter(|&&value| value == Ok(wanted)).count();
        let is_letter =
            |cell: &(u64, &str)| cell.1.starts_with(|mark: char| mark.is_ascii_alphabetic());
        let symbols = cells.iter().zip(&values).filter(|(_, value)| matches!(value, Ok(Some(1..))));
        let letters = symbols.clone().filter(|(cell, _)| is_letter(cell)).count();
        // 0 is a symbol if the last one is missing, and it stands beside another mark for an empty cell or
        // in that symbol's place. A small grid with more zeros than a symbol has mixes its marks.
        let (zeros, has_others) = (count(Some(0)), count(None) > 0);
        let are_few = zeros <= cells.len() / side;
        let has_zero = zeros > 0
            && count(Some(last)) == 0
            && match has_others {
                true => side > 9 || are_few && !(side == 9 && has_places),
                false => are_few && is_filled.unwrap_or(side != 9),
            };
        let first =
            if letters > 0 && letters == symbols.count() { 10 } else { u32::from(!has_zero) };
        let are_numbers = side > 9 && are_separated && letters == 0 && !has_places;
        let mut puzzle = Self { boxes, symbols: Symbols { first, are_numbers }, cells: Vec::new() };
        let mut bits = Vec::with_capacity(cells.len());
        for (at, (&(line, cell), value)) in cells.iter().zip(values).enumerate() {
            let word = || quoted(cell);
            bits.push(match value {
                Ok(None) => 0,
                Ok(Some(0)) if first > 0 => 0,
                Ok(Some(value)) if (first..first + last).contains(&value) => 1 << (value - first),
                _ => {
                    let [low, high] = [0, last - 1].map(|index| puzzle.symbol(index));
                    let remedy = format!("write {low} to {high}, and . for an empty one");
                    return Err((
                        line,
                        format!("{} is no cell of a {side}x{side} grid; {remedy}", word()),
                    ));
                }
            });
            if has_places && bits[at] & !(1 << (at % side)) != 0 {
                let fault = format!("belongs in another of its cell's {side} places");
                return Err((line, format!("pencil mark {} is {}, which {fault}", at + 1, word())));
            }
        }
        puzzle.cells = match has_places {
            true => bits.chunks(side).map(|places| places.iter().sum()).collect(),
            false => bits.into_iter().map(|bit| if bit == 0 { boxes.all() } else { bit }).collect(),
        };
        Ok(puzzle)
    }

    /// The pencil marks of one row, if each row of this grid could be the places of a cell.
    pub(crate) fn as_row_of_marks(&self) -> Option<Vec<u32>> {
        let marks = |places: &[u32]| {
            let mut clues = (0..).zip(places).filter(|(_, place)| place.is_power_of_two());
            let marks = clues
                .try_fold(0, |marks, (at, &place)| (place == 1 << at).then_some(marks | place));
            marks.filter(|&marks| marks != 0)
        };
        self.cells.chunks(self.boxes.side()).map(marks).collect()
    }

    /// The grid whose pencil marks are written as these, one for each row.
    pub(crate) fn of_rows_of_marks<'a>(
        rows: impl Iterator<Item = &'a Self> + Clone,
    ) -> Option<Self> {
        let first = rows.clone().next()?;
        let is_alike = |row: &&Self| row.symbols.first == first.symbols.first;
        let cells = rows.filter(is_alike).flat_map(Self::as_row_of_marks).flatten();
        let symbols = Symbols { are_numbers: false, ..first.symbols };
        let puzzle = Self { boxes: first.boxes, symbols, cells: cells.collect() };
        (puzzle.cells.len() == first.cells.len()).then_some(puzzle)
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
