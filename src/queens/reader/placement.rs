//! One solution, from its columns, its squares or its drawing.

use super::drawing;
use crate::input::quoted;
use crate::input::solutions::{Fault, Parsed};
use crate::input::square::{self, Spot, is_number, words};
use crate::input::table::Table;
use crate::queens::Board;

const FROM_ONE: &str =
    "a solution whose columns are exactly 1 to n is read as counting from 1; verdicts count from 0";

/// A solution, or its fault.
pub(crate) struct Entry {
    /// Where it begins, or where its fault is.
    pub line: u64,
    /// The column of each row's queen.
    pub placement: Parsed<u32>,
    /// How it was read, if there was a choice.
    pub remark: Option<&'static str>,
}

impl Entry {
    pub(super) fn new(line: u64, placement: Parsed<u32>) -> Self {
        Self { line, placement, remark: None }
    }

    pub(super) fn unreadable(line: u64, fault: impl Into<String>) -> Self {
        Self::new(line, Err(Fault::Unreadable(fault.into())))
    }

    fn wrong(line: u64, reason: impl Into<String>) -> Self {
        Self::new(line, Err(Fault::Wrong(reason.into())))
    }

    /// Reads `1,3,0,2`, `1302` or `b4 d3 a2 c1`, with commas or spaces, and with or without brackets.
    pub(super) fn of_list(line: u64, text: &str) -> Self {
        let mut head = words(text);
        let columns = match (head.next(), head.next()) {
            (None, _) | (Some("none" | "null"), None) => {
                return Self::wrong(line, "there is no solution here");
            }
            (Some(digits), None) if is_number(digits) => {
                let columns = Vec::from_iter(digits.bytes().map(|digit| u32::from(digit - b'0')));
                let is_on_board = columns.iter().all(|&column| column as usize <= columns.len());
                (is_on_board && columns.len() <= 10).then_some(columns).ok_or(digits)
            }
            _ => match Self::of_squares(line, text, 1) {
                Some(entry) => return entry,
                None => words(text).map(|word| word.parse().map_err(|_| word)).collect(),
            },
        };
        match columns {
            Ok(mut columns) => {
                let remark = shifted(&mut columns).then_some(FROM_ONE);
                Self { line, placement: Ok(columns), remark }
            }
            Err(word) => {
                let expected =
                    "expected columns such as 1,3,0,2, squares such as b1 or a drawn board";
                let fault = format!("{expected}, but found {}", quoted(word));
                Self::unreadable(line, format!("{fault}; begin a comment with #"))
            }
        }
    }

    /// Reads a list of at least `least` squares, if the text is one.
    pub(super) fn of_squares(line: u64, text: &str, least: usize) -> Option<Self> {
        let spots: Vec<Spot> = square::list(text).collect::<Result<_, _>>().ok()?;
        let n = spots.len() as u32;
        let squares: Result<Vec<_>, _> = spots.iter().map(|spot| spot.on(n, n)).collect();
        if let Some(Spot::At(..)) = spots.first() {
            // `1,3` and `1,3, 0,2` are columns, unless each pair has its own brackets.
            let is_wide = |&(row, column): &(u32, u32)| row.max(column) >= 2 * n - 1;
            let has_brackets = text.matches([')', ']']).nth(1).is_some();
            if n == 1 || !has_brackets && squares.iter().flatten().any(is_wide) {
                return None;
            }
        }
        (spots.len() >= least).then(|| match squares {
            Ok(squares) => {
                let (mut rows, mut columns): (Vec<_>, Vec<_>) = squares.iter().copied().unzip();
                if shifted(&mut rows) && shifted(&mut columns) {
                    let queens = rows.into_iter().zip(columns).map(|square| (line, square));
                    return Self {
                        remark: Some(FROM_ONE),
                        ..Self::of_queens(line, n, queens.collect())
                    };
                }
                Self::of_queens(line, n, squares.into_iter().map(|square| (line, square)).collect())
            }
            Err(reason) => Self::wrong(line, reason),
        })
    }

    pub(super) fn of_grid(grid: &Table) -> Self {
        let (top, n) = (grid.top(), grid.rows.len());
        let marks = || grid.cells().map(|cell| cell.2).filter(|cell| drawing::is_marked(cell));
        match drawing::queens(grid) {
            Err((line, fault)) => Self::unreadable(line, fault),
            // A lone `0` is the column of one queen.
            Ok(_) if n == 1 && grid.cells().all(|cell| cell.2 == "0") => {
                Self::new(top, Ok(vec![0]))
            }
            Ok(queens) if queens.is_empty() && marks().count() == n => {
                let mark = quoted(marks().next().unwrap_or_default());
                let doubt = format!("{mark} could mean a queen or a blocked square here");
                Self::unreadable(top, format!("{doubt}; write Q for a queen"))
            }
            Ok(queens) => Self::of_queens(top, n as u32, queens),
        }
    }

    /// The queens that a parameter file places.
    pub(super) fn of_board(line: u64, board: &Board) -> Self {
        if let Some((r, c)) = board.blocked_queen() {
            return Self::wrong(line, format!("the queen on {r},{c} is on a blocked square"));
        }
        Self::of_queens(line, board.side(), board.placed().map(|square| (line, square)).collect())
    }

    /// Requires one queen in each of `n` rows. Each comes with its line.
    fn of_queens(top: u64, n: u32, mut queens: Vec<(u64, (u32, u32))>) -> Self {
        queens.sort_unstable_by_key(|&(_, square)| square);
        let mut columns = Vec::new();
        for (line, (row, column)) in queens {
            if row >= n {
                return Self::wrong(line, format!("the queen on {row},{column} is off the board"));
            } else if let Some(other) = columns.get(row as usize) {
                let pair = format!("{row},{other} and {row},{column}");
                return Self::wrong(line, format!("the queens on {pair} share a row"));
            } else if row as usize == columns.len() {
                columns.push(column);
            }
        }
        match columns.len() {
            row if row < n as usize => Self::wrong(top, format!("row {row} has no queen")),
            _ => Self::new(top, Ok(columns)),
        }
    }

    /// Reads a record's list, and compares its length with the side that it states, if it does.
    pub(super) fn of_record(line: u64, text: &str, n: Option<&str>) -> Self {
        let entry = Self::of_list(line, text);
        let Some(n) = n.filter(|n| !n.is_empty()) else { return entry };
        match (n.parse::<usize>(), &entry.placement) {
            (Err(_), _) => {
                let found = quoted(n);
                Self::unreadable(line, format!("expected a whole number for n, but found {found}"))
            }
            (Ok(0), _) if words(text).next().is_none() => Self::new(line, Ok(Vec::new())),
            (Ok(n), Ok(columns)) if columns.len() != n => {
                Self::wrong(line, format!("n is {n}, but the queens number {}", columns.len()))
            }
            _ => entry,
        }
    }
}

/// Subtracts 1 from each number if they are exactly 1 to n, and says whether it did.
fn shifted(numbers: &mut [u32]) -> bool {
    if numbers.contains(&0) {
        return false;
    }
    let mut is_seen = vec![false; numbers.len()];
    let is_new = |&number: &u32| {
        is_seen.get_mut(number as usize - 1).is_some_and(|seen| !std::mem::replace(seen, true))
    };
    let is_from_one = numbers.iter().all(is_new);
    numbers.iter_mut().for_each(|number| *number -= u32::from(is_from_one));
    is_from_one
}
