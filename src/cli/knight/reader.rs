//! Reads tours: as lines of squares, numbered boards, JSON records or CSV rows.

use std::iter::Peekable;

use crate::Result;
pub(super) use crate::input::solutions::Fault;
use crate::input::solutions::{Column, Object, Solutions, is_blank};
use crate::input::{Input, Line, Readers, quoted};
use crate::knight::{Board, Square};

/// The bytes that a line may spend on each square.
const BYTES_PER_SQUARE: usize = 20;

type Parsed<T = Vec<Square>> = std::result::Result<T, Fault>;

pub(super) struct TourReader {
    lines: Peekable<Input>,
    board: Board,
    /// After a CSV header, its `tour` column.
    table: Option<Column>,
}

impl TourReader {
    pub fn new(input: Input, board: Board) -> Self {
        let lines = input.longest_line(board.squares() as usize * BYTES_PER_SQUARE).peekable();
        Self { lines, board, table: None }
    }

    /// The next tour and its line, or its fault and the line of that.
    pub fn next_tour(&mut self) -> Result<Option<(u64, Parsed)>> {
        while let Some(line) = self.lines.next().transpose()? {
            let text = line.text.trim();
            if is_blank(text) {
                continue;
            }
            if let Some(table) = header(text) {
                self.table = Some(table);
                continue;
            }
            let tour = match self.table {
                _ if text.starts_with('{') => self.record(text),
                Some(column) => column.cell(&line.text).and_then(|cell| self.squares(cell)),
                None if is_board_row(text) => return Ok(Some(self.numbered_board(line))),
                None => self.squares(text).map(|tour| self.continued(tour)),
            };
            return Ok(Some((line.number, tour)));
        }
        Ok(None)
    }

    /// A lone square begins a tour that is written one square a line.
    fn continued(&mut self, mut tour: Vec<Square>) -> Vec<Square> {
        if tour.len() != 1 || self.board.squares() == 1 {
            return tour;
        }
        while let Some(Ok(line)) = self.lines.peek() {
            let is_full = tour.len() as u64 >= self.board.squares();
            match split_square(line.text.trim_start_matches(is_gap)) {
                Some((square, rest)) if rest.chars().all(is_gap) => tour.push(square),
                _ if !is_full && is_blank(line.text.trim()) => {}
                _ => break,
            }
            self.lines.next();
            if is_full {
                break;
            }
        }
        tour
    }

    /// Reads `0,0 1,2 …`, with or without brackets.
    fn squares(&self, text: &str) -> Parsed {
        let (mut tour, mut rest) = (Vec::new(), text.trim_start_matches(is_gap));
        if rest.is_empty() || rest == "none" {
            return Err(no_tour());
        }
        // By then a square has come twice, and the rest cannot matter.
        while !rest.is_empty() && tour.len() as u64 <= self.board.squares() + 1 {
            let Some((square, after)) = split_square(rest) else {
                return Err(Fault::Unreadable(format!(
                    "expected a row and a column such as 0,2, but found {}",
                    quoted(rest.split_whitespace().next().unwrap_or(rest))
                )));
            };
            tour.push(square);
            rest = after.trim_start_matches(is_gap);
        }
        Ok(tour)
    }

    fn record(&self, text: &str) -> Parsed {
        let object = Object::read(text, r#"{"tour":[[0,0],[1,2]]}"#)?;
        let tour = object.field("tour")?;
        if tour.starts_with('"') {
            return self.squares(tour);
        }
        let tour: Option<Vec<Square>> = serde_json::from_str(tour)
            .map_err(|_| object.fault("its `tour` is not a list of squares"))?;
        tour.ok_or_else(no_tour)
    }

    /// Reads a board's rows, all of them even after a fault, so that the next board is in step.
    fn numbered_board(&mut self, first: Line) -> (u64, Parsed) {
        let (board, top) = (self.board, first.number);
        let (mut numbers, mut fault, mut next) = (Vec::new(), None, Some(first));
        for row in 0..board.rows() {
            let Some(line) = next.take().or_else(|| self.next_row()) else {
                let short = format!("the board stops after {row} rows; check that it is {board}");
                return fault.unwrap_or((top, Err(Fault::Unreadable(short))));
            };
            if fault.is_none() {
                let read = read_row(board, &line.text, &mut numbers);
                fault = read.err().map(|fault| (line.number, Err(fault)));
            }
        }
        fault.unwrap_or_else(|| (top, in_order(board, &numbers)))
    }

    fn next_row(&mut self) -> Option<Line> {
        let mut next_if = |is_wanted: fn(&str) -> bool| {
            self.lines.next_if(|line| line.as_ref().is_ok_and(|line| is_wanted(line.text.trim())))
        };
        while next_if(is_blank).is_some() {}
        next_if(|text| !text.contains(','))?.ok()
    }
}

fn no_tour() -> Fault {
    Fault::Wrong("there is no tour here".into())
}

fn is_board_row(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit()) && !text.contains(',')
}

/// Whether a letter may stand between two squares.
fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '"' | '(' | ')' | '[' | ']')
}

/// The square at the front of `text`, and what follows it.
fn split_square(text: &str) -> Option<(Square, &str)> {
    fn split_number(text: &str) -> Option<(u32, &str)> {
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        Some((digits.parse().ok()?, rest))
    }
    let (row, rest) = split_number(text)?;
    let (column, rest) = split_number(rest.trim_start().strip_prefix(',')?.trim_start())?;
    // `1,4,7` is a row of numbers, not a square and a half.
    let runs_on = rest.strip_prefix(',').and_then(split_number).is_some();
    (!runs_on && rest.chars().next().is_none_or(is_gap)).then_some(((row, column), rest))
}

/// The `tour` column, if the line is a CSV header.
fn header(text: &str) -> Option<Column> {
    if text.starts_with(|letter: char| letter == '{' || letter.is_ascii_digit()) {
        return None;
    }
    Column::find(text, "tour")
}

fn read_row(board: Board, text: &str, numbers: &mut Vec<u32>) -> Parsed<()> {
    let length = text.split_whitespace().count();
    if length != board.columns() as usize {
        return Err(Fault::Unreadable(format!(
            "a row of the {board} board has {} numbers, not {length}; \
             check the size, or write squares as 0,2",
            board.columns()
        )));
    }
    for word in text.split_whitespace() {
        numbers.push(word.parse().map_err(|_| {
            Fault::Unreadable(format!("expected a square's number, but found {}", quoted(word)))
        })?);
    }
    Ok(())
}

/// The squares in the order of their numbers, which count from 1, or from 0 if there is a 0.
fn in_order(board: Board, numbers: &[u32]) -> Parsed {
    const UNSET: Square = (u32::MAX, u32::MAX);
    let lowest = u32::from(!numbers.contains(&0));
    let mut tour = vec![UNSET; numbers.len()];
    for (place, &number) in (0..).zip(numbers) {
        let (row, column) = (place / board.columns(), place % board.columns());
        let fault = match tour.get_mut((number - lowest) as usize) {
            Some(slot) if *slot == UNSET => {
                *slot = (row, column);
                continue;
            }
            Some(other) => format!("is also on {},{}", other.0, other.1),
            None => format!("is too large for {} squares", numbers.len()),
        };
        return Err(Fault::Wrong(format!("the number {number} on {row},{column} {fault}")));
    }
    Ok(tour)
}

impl Readers {
    pub(crate) fn tours(input: Input, board: Board) -> Result<Solutions<Square>> {
        let mut reader = TourReader::new(input, board);
        std::iter::from_fn(|| reader.next_tour().transpose()).collect()
    }
}
