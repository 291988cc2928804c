//! Finds the tours in a file: lists of squares, numbered boards, JSON records or CSV rows.

use super::check::is_move;
use super::{Board, Region, Square};
use crate::Result;
use crate::input::solutions::{Fault, Object, Parsed, Records, is_blank, is_title};
use crate::input::square::{self, is_number, words};
use crate::input::table::{Pending, Row, Shape, Size, Table, are_labels, text};
use crate::input::{Input, Line, quoted};

/// The bytes that a line may spend on each square.
const BYTES_PER_SQUARE: usize = 20;

/// What a numbered board may have on a hole, besides 0, -1 or nothing. A mark may be repeated.
const HOLES: &str = "xX#.-*_·";

fn is_hole_mark(cell: &str) -> bool {
    cell == "-1" || cell.chars().all(|mark| HOLES.contains(mark))
}

fn is_symbol(letter: char) -> bool {
    letter.is_ascii_digit() || HOLES.contains(letter)
}

/// Gives `take` each tour and its line, or its fault and the line of that.
pub(crate) fn read(
    input: Input,
    region: &Region,
    mut take: impl FnMut(u64, Parsed<Square>) -> Result<()>,
) -> Result<()> {
    let (board, region) = (region.board(), region.clone());
    let shape = Shape {
        size: Size::Exactly(board.rows() as usize, board.columns() as usize),
        is_symbol: if region.is_whole() { |letter| letter.is_ascii_digit() } else { is_symbol },
        packing: |_| |_| false,
        noun: "number",
        remedy: "give each square its place in the tour",
    };
    let take =
        move |line, tour: Parsed<Square>| take(line, tour.map(|tour| from_zero(board, tour)));
    let (table, pending, path, starts) = Default::default();
    let mut reader = Reader { take, board, region, shape, table, pending, path, starts };
    for line in input.longest_line(board.squares() as usize * BYTES_PER_SQUARE) {
        reader.line(&line?)?;
    }
    reader.end()
}

/// Moves squares that count from 1, as shows where one is off the board and none is in a row or column 0.
fn from_zero(board: Board, mut tour: Vec<Square>) -> Vec<Square> {
    let (rows, columns) = (board.rows(), board.columns());
    if tour.iter().all(|(row, column)| (1..=rows).contains(row) && (1..=columns).contains(column))
        && tour.iter().any(|&(row, column)| row == rows || column == columns)
    {
        tour.iter_mut().for_each(|square| *square = (square.0 - 1, square.1 - 1));
    }
    tour
}

struct Reader<F> {
    take: F,
    board: Board,
    region: Region,
    shape: Shape,
    table: Option<Records>,
    pending: Pending,
    /// The squares of lines that are each too short for a tour, and so may be one together.
    path: Vec<Square>,
    /// The number of each such line, and where it begins in `path`.
    starts: Vec<(u64, usize)>,
}

impl<F: FnMut(u64, Parsed<Square>) -> Result<()>> Reader<F> {
    fn line(&mut self, line: &Line) -> Result<()> {
        let whole = text::whole_numbers(&line.text);
        let (number, text, board) = (line.number, whole.trim(), self.board);
        // A row with holes must not pass for a comment or a rule.
        let is_holes = !self.region.is_whole()
            && words(text).count() == board.columns() as usize
            && words(text).all(|word| word.chars().all(is_symbol))
            && words(text).any(is_hole_mark)
            && !(text::is_rule(text) && text.contains("---"));
        if is_holes {
            return text::lists(&whole).try_for_each(|list| self.row(number, list));
        } else if is_blank(text)
            && !self.table.as_mut().is_some_and(|table| table.has_row(&line.text))
        {
            if self.path.len() as u64 >= self.region.squares() {
                self.end_path()?;
            }
            let ended = self.pending.pause(self.shape, |_| false);
            return ended.iter().try_for_each(|rows| self.answer(rows));
        } else if text::is_rule(text) || text.chars().all(|letter| "-_".contains(letter)) {
            return self.pending.rule(self.shape).iter().try_for_each(|rows| self.answer(rows));
        }
        let tour = if Object::begins(text) {
            record(board, text)
        } else if let Some(table) = Records::of_header(&line.text, "tour") {
            self.table = Some(table);
            return Ok(());
        } else if let Some(table) = &mut self.table {
            table.read(&line.text).and_then(|cell| squares(board, cell))
        } else if is_title(text, is_symbol) {
            self.end()?;
            return self.add(Row::title(number, text));
        } else {
            let tour = squares(board, text::without_name(text));
            if self.is_drawn(text, tour.is_ok()) {
                return text::lists(&whole).try_for_each(|list| self.row(number, list));
            }
            match tour {
                Ok(part) if (part.len() as u64) < self.region.squares() => {
                    return self.extend(number, part);
                }
                tour => tour,
            }
        };
        self.end()?;
        (self.take)(number, tour)
    }

    fn end(&mut self) -> Result<()> {
        self.end_board()?;
        self.end_path()
    }

    /// Whether a line is rows of a numbered board, or only the brackets around them.
    fn is_drawn(&self, text: &str, is_squares: bool) -> bool {
        let Some(list) = text::lists(text).find(|list| !list.is_empty()) else {
            return text != "[]";
        };
        let columns = self.board.columns() as usize;
        let length = words(list).take(columns + 3).count();
        // `0,0 1,2` parts its numbers in two ways, and a row in one.
        let is_even = || !list.contains(',') || list.split(',').all(|cell| words(cell).count() < 2);
        if are_labels(words(list)) && !(is_squares && list.starts_with(char::is_alphabetic)) {
            return true;
        } else if is_squares {
            return (3..=columns).contains(&length)
                && words(list).all(is_number)
                && list.contains(',')
                && is_even();
        }
        if length == 2 && columns != 2 && list.contains(',') && self.pending.rows.is_empty() {
            return false;
        }
        let has_numbers = words(list).any(is_number) && !list.contains(':');
        let is_first = words(list).next().is_some_and(|word| word.starts_with(is_symbol));
        length == 0
            || is_even() && (is_first || has_numbers && (columns..columns + 2).contains(&length))
    }

    fn row(&mut self, line: u64, list: &str) -> Result<()> {
        if list.is_empty() {
            return self.end_board();
        }
        self.end_path()?;
        self.shape.rows(line, list).try_for_each(|row| self.add(row))
    }

    fn add(&mut self, row: Row) -> Result<()> {
        let ended = self.pending.add(row, self.shape);
        self.answer(&ended)
    }

    fn end_board(&mut self) -> Result<()> {
        self.pending.end(self.shape).iter().try_for_each(|rows| self.answer(rows))
    }

    fn answer(&mut self, rows: &[Row]) -> Result<()> {
        self.shape.tables(rows).into_iter().try_for_each(|grid| {
            let (line, tour) = match grid {
                Ok(grid) => in_order(&self.region, &grid),
                Err((line, fault)) => (line, Err(Fault::Unreadable(fault))),
            };
            (self.take)(line, tour)
        })
    }

    /// Adds a short line to the path if it carries the path on, and otherwise begins another.
    fn extend(&mut self, line: u64, part: Vec<Square>) -> Result<()> {
        self.end_board()?;
        if let (Some(first), Some(&last)) = (self.path.first(), self.path.last()) {
            let room = self.region.squares() + u64::from(part.last() == Some(first));
            let fits = (self.path.len() + part.len()) as u64 <= room;
            let is_upright = self.starts.len() == self.path.len() && part.len() == 1;
            if !(is_upright || fits && is_move(last, part[0])) {
                self.end_path()?;
            }
        }
        self.starts.push((line, self.path.len()));
        self.path.extend(part);
        Ok(())
    }

    fn end_path(&mut self) -> Result<()> {
        let (path, mut starts) = (std::mem::take(&mut self.path), std::mem::take(&mut self.starts));
        let (length, whole) = (path.len(), self.region.squares() as usize);
        if starts.len() == length || length >= whole {
            // Tours with a square a line may follow each other, and loops may repeat their start.
            let size = [whole, whole + 1].into_iter().find(|size| length % size == 0);
            starts.retain(|(_, start)| start % size.unwrap_or(length) == 0);
        }
        let ends = starts.iter().skip(1).map(|&(_, start)| start).chain([length]);
        let mut tours = starts.iter().zip(ends);
        tours.try_for_each(|(&(line, start), end)| (self.take)(line, Ok(path[start..end].to_vec())))
    }
}

/// Reads `0,0 1,2 …` or `a1 b3 …`, with or without brackets.
fn squares(board: Board, text: &str) -> Parsed<Square> {
    let mut head = words(text);
    if matches!((head.next(), head.next()), (None | Some("none"), None)) {
        return Err(no_tour());
    }
    // By then a square has come twice, and the rest cannot matter.
    let spots = square::list(text).take(board.squares() as usize + 2);
    let square = |spot: std::result::Result<square::Spot, &str>| match spot {
        Ok(spot) => spot.on(board.rows(), board.columns()).map_err(Fault::Wrong),
        Err(word) => Err(Fault::Unreadable(format!(
            "expected a row and a column such as 0,2, but found {}; a square may also be named, as b1",
            quoted(word)
        ))),
    };
    spots.map(square).collect()
}

fn record(board: Board, text: &str) -> Parsed<Square> {
    let object = Object::read(text, r#"{"tour":[[0,0],[1,2]]}"#)?;
    let tour = object.field("tour")?;
    if tour.contains('"') {
        return squares(board, tour);
    }
    let tour: Option<Vec<Square>> = serde_json::from_str(tour)
        .map_err(|_| object.fault("its `tour` is not a list of squares"))?;
    tour.ok_or_else(no_tour)
}

fn no_tour() -> Fault {
    Fault::Wrong("there is no tour here".into())
}

/// The squares in the order of their numbers, which count from 1, or from 0 if there is a 0.
fn in_order(region: &Region, grid: &Table) -> (u64, Parsed<Square>) {
    const UNSET: Square = (u32::MAX, u32::MAX);
    let is_hole = |square, cell| {
        !region.has(square) && (is_hole_mark(cell) || cell.bytes().all(|digit| digit == b'0'))
    };
    let cells = grid.cells().filter(|&(_, square, cell)| !is_hole(square, cell));
    let mut numbers = Vec::new();
    for (line, (row, column), cell) in cells.clone() {
        let Ok(number) = cell.parse::<u32>() else {
            let found = if cell.is_empty() { "nothing".into() } else { quoted(cell) };
            let fault = format!("expected a square's number on {row},{column}, but found {found}");
            return (line, Err(Fault::Unreadable(fault)));
        };
        numbers.push(number);
    }
    let lowest = u32::from(!numbers.contains(&0));
    let mut tour = vec![UNSET; numbers.len()];
    for ((_, (row, column), _), &number) in cells.zip(&numbers) {
        let fault = match tour.get_mut((number - lowest) as usize) {
            Some(slot) if *slot == UNSET => {
                *slot = (row, column);
                continue;
            }
            Some(other) => format!("is also on {},{}", other.0, other.1),
            None => format!("is too large for {} squares", numbers.len()),
        };
        let reason = format!("the number {number} on {row},{column} {fault}");
        return (grid.top(), Err(Fault::Wrong(reason)));
    }
    (grid.top(), Ok(tour))
}
