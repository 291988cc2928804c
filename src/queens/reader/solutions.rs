//! Finds the solutions in a file: lists, drawn boards, JSON records, CSV rows or a parameter file.

use super::drawing::{self, SHAPE};
use super::parameters;
pub(crate) use super::placement::Entry;
use crate::Result;
use crate::input::solutions::{Fault, Object, Records, is_blank, is_title};
use crate::input::square::{Spot, is_number, words};
use crate::input::table::{Pending, Row, Style, are_labels, text};
use crate::input::{Input, Line};
use crate::queens::MAX_SIDE;

/// The bytes that a line may spend on each queen.
const BYTES_PER_QUEEN: usize = 11;

/// Gives `take` each solution, or its fault.
pub(crate) fn read(input: Input, take: impl FnMut(Entry) -> Result<()>) -> Result<()> {
    let mut input = input.longest_line(MAX_SIDE as usize * BYTES_PER_QUEEN);
    let mut reader = Reader { take, table: None, pending: Pending::default() };
    let (mut is_first, mut is_one_empty_line) = (true, false);
    while let Some(line) = input.next().transpose()? {
        is_one_empty_line = line.number == 1 && line.text.is_empty();
        let (number, text) = (line.number, line.text.trim());
        if is_first && !text.is_empty() && !drawing::is_comment(text) {
            is_first = false;
            if parameters::assigns(text) {
                let mut lines = Vec::from_iter(std::iter::once(line).chain(input.whole()?));
                lines.retain(|line| !drawing::is_comment(line.text.trim()));
                let (board, _) = parameters::read(&input, &lines, None)?;
                return (reader.take)(Entry::of_board(number, &board));
            }
        }
        reader.line(&line)?;
    }
    if is_one_empty_line {
        let remark = Some("the input is one empty line, which is the solution for n = 0");
        return (reader.take)(Entry { remark, ..Entry::new(1, Ok(Vec::new())) });
    }
    reader.end_drawing()
}

struct Reader<F> {
    take: F,
    table: Option<Records>,
    pending: Pending,
}

impl<F: FnMut(Entry) -> Result<()>> Reader<F> {
    fn line(&mut self, line: &Line) -> Result<()> {
        let whole = text::whole_numbers(&line.text);
        let (number, text) = (line.number, whole.trim());
        let is_comment = drawing::is_comment(text) || self.table.is_some() && is_blank(text);
        let is_empty = text.is_empty() && !line.text.contains('\t');
        if is_empty || is_comment && !self.table.as_mut().is_some_and(|t| t.has_row(&line.text)) {
            let ended = self.pending.pause(SHAPE, is_upright_list);
            return ended.iter().try_for_each(|rows| self.answer(rows));
        } else if text::is_rule(text) {
            return self.pending.rule(SHAPE).iter().try_for_each(|rows| self.answer(rows));
        }
        let is_picture = || words(text).all(is_symbols) && !text.contains(['0', '1']);
        let entry = if Object::begins(text) {
            record(number, text)
        } else if let Some(table) = Records::of_header(&line.text, "columns") {
            self.table = Some(table);
            return self.end_drawing();
        } else if let Some(table) = self.table.as_mut().filter(|_| !is_picture()) {
            match table.read(&line.text).map(str::to_owned) {
                Ok(cell) => Entry::of_record(number, &cell, table.cell("n")),
                Err(fault) => Entry::new(number, Err(fault)),
            }
        } else if text == "[[]]" {
            Entry::new(number, Ok(Vec::new()))
        } else if text == "[]" {
            Entry::of_list(number, text)
        } else if let Some(entry) =
            Entry::of_squares(number, text, 2).filter(|_| !are_labels(words(text)))
        {
            entry
        } else if is_title(text, drawing::is_symbol) {
            self.end_drawing()?;
            return self.add(Row::title(number, text));
        } else {
            return text::lists(&drawing::without_fen(&whole))
                .try_for_each(|list| self.list(number, list));
        };
        self.end_drawing()?;
        (self.take)(entry)
    }

    fn list(&mut self, line: u64, list: &str) -> Result<()> {
        if list.is_empty() {
            return self.end_drawing();
        }
        let rows = Vec::from_iter(
            self.may_be_row(list).then(|| SHAPE.rows(line, list)).into_iter().flatten(),
        );
        if rows.is_empty() {
            self.end_drawing()?;
            return (self.take)(Entry::of_list(line, list));
        }
        let is_whole_board = rows.len() > 1 && rows.len() == rows[0].width;
        if is_whole_board {
            self.pending.rows.pop_if(|row| row.style == Style::Title);
            self.end_drawing()?;
            return self.answer(&rows);
        }
        rows.into_iter().try_for_each(|row| self.add(row))
    }

    fn add(&mut self, row: Row) -> Result<()> {
        let ended = self.pending.add(row, SHAPE);
        self.answer(&ended)
    }

    /// Whether a list belongs with its neighbours, as the rows of a board do. No solution with more
    /// than one queen is such a list.
    fn may_be_row(&self, list: &str) -> bool {
        let mut words = words(list);
        let all = words.clone();
        let Some(first) = words.next() else { return true };
        match words.clone().take(2).count() {
            // Four digits or more are a whole solution, unless numbers came one a line before them.
            0 if is_number(first) && !is_symbols(first) => {
                return first.len() < 4 || is_upright_list(&self.pending.rows);
            }
            0 if Spot::is_name(first) => return true,
            1 if all.clone().all(is_number) => return true,
            _ => {}
        }
        let is_prose = |letter: char| letter.is_alphabetic() && !drawing::is_symbol(letter);
        let is_drawn =
            |word: &str| word.contains(drawing::is_symbol) && !word.contains(char::is_numeric);
        (is_number(first) || is_symbols(first) || Spot::is_name(first)) && words.all(is_symbols)
            || list
                .contains(|letter: char| !letter.is_ascii_digit() && !matches!(letter, ',' | ' '))
                && all.clone().any(is_drawn)
                && all.clone().all(|word| word.matches(is_prose).nth(1).is_none())
            || are_labels(all)
    }

    fn end_drawing(&mut self) -> Result<()> {
        self.pending.end(SHAPE).iter().try_for_each(|rows| self.answer(rows))
    }

    /// Answers rows that belong together: boards, or lists of numbers that only looked like one.
    fn answer(&mut self, rows: &[Row]) -> Result<()> {
        let Some(first) = rows.first() else { return Ok(()) };
        let solid = || rows.iter().filter(|row| !row.is_hollow());
        if is_upright_list(rows) {
            let list = Vec::from_iter(solid().map(Row::typed)).join(" ");
            return (self.take)(Entry::of_list(first.line, &list));
        }
        let entries = SHAPE.tables(rows).into_iter().map(|grid| match grid {
            Ok(grid) => Entry::of_grid(&grid),
            Err((line, fault)) => Entry::unreadable(line, fault),
        });
        let entries = Vec::from_iter(entries);
        let is_read =
            !entries.iter().any(|entry| matches!(entry.placement, Err(Fault::Unreadable(_))));
        // `# . Q . .` is a comment, unless it is a row of a board.
        let is_comment =
            |row: &Row| row.cells().next() == Some("#") && row.filled().all(is_symbols);
        if !is_read && rows.iter().any(is_comment) {
            return self
                .answer(&Vec::from_iter(rows.iter().filter(|row| !is_comment(row)).cloned()));
        }
        let is_list = |row: &Row| {
            row.style != Style::Nothing && row.filled().all(|c| is_number(c) || Spot::is_name(c))
        };
        let is_matrix_row = |row: &Row| row.filled().filter(|&cell| cell != "0").eq(["1"]);
        let is_matrix = || match solid().count() {
            0 | 1 => solid().all(|row| row.filled().count() < row.width.min(2)),
            count => 2 * solid().filter(|row| is_matrix_row(row)).count() > count,
        };
        let is_column = || solid().count() > 1 && solid().all(|row| row.filled().count() == 1);
        if is_read || !solid().all(is_list) || is_matrix() || is_column() {
            return entries.into_iter().try_for_each(&mut self.take);
        }
        solid().try_for_each(|row| (self.take)(Entry::of_list(row.line, &row.typed())))
    }
}

/// Whether the rows are one solution, with one column or one square on each line. Zeros and ones
/// alone could be several solutions.
fn is_upright_list(rows: &[Row]) -> bool {
    let mut solid = rows.iter().filter(|row| !row.is_hollow());
    let is_word = |row: &Row| row.style == Style::Nothing || row.filled().count() == 1;
    let is_column = |row: &Row| is_word(row) && is_number(&row.typed());
    let is_square = |row: &Row| row.filled().count() <= 3 && Spot::parse(&row.typed()).is_some();
    let is_pair = |row: &Row| row.filled().count() == 2 && row.style != Style::Nothing;
    // Two lines of two numbers are likelier to be two placements.
    let least = if solid.clone().all(is_pair) { 3 } else { 2 };
    solid.clone().nth(least - 1).is_some()
        && (solid.clone().all(is_column) || solid.clone().all(is_square))
        && solid.any(|row| !row.filled().all(is_symbols))
}

fn is_symbols(word: &str) -> bool {
    word.chars().all(|letter| drawing::is_symbol(letter) || "…\u{FE0E}\u{FE0F}".contains(letter))
}

fn record(line: u64, text: &str) -> Entry {
    let entry = Object::read(text, r#"{"columns":[1,3,0,2]}"#).and_then(|object| {
        let field = |name| object.field(name).map(|value| value.trim_matches('"'));
        Ok(Entry::of_record(line, field("columns")?, field("n").ok()))
    });
    entry.unwrap_or_else(|fault| Entry::new(line, Err(fault)))
}
