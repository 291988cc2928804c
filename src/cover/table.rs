//! A problem as a matrix of 0s and 1s, with a row for each option.

use super::Document;
use super::document::{Builder, require};
use crate::input::square::{is_gap, is_number};
use crate::input::table::{Fitted, Packing, Row, Shape, Size, Style, text};
use crate::input::{Input, Line, quoted};
use crate::{Error, Result};

/// The secondary item of a row that has no 1, which keeps the numbers of the later rows.
const NOTHING: &str = "(nothing)";

/// The most lines about a matrix that are none of its rows.
const MOST_OTHERS: usize = 32;

const LISTS: [char; 3] = [',', ';', '\t'];

const SHAPE: Shape = Shape {
    size: Size::Any,
    is_symbol: |letter| matches!(letter, '0' | '1'),
    packing,
    noun: "cell",
    remedy: "write 0 or 1 for each item",
};

/// Entries stand side by side in a word that is alone, in a list of strings, or after a label.
fn packing(row: &Row) -> Packing {
    match row.filled().count() {
        2 if !row.is_listed => |word| word.len() > 2 && word.chars().all(SHAPE.is_symbol),
        3.. if !row.is_listed => |_| false,
        _ => |word| word.chars().all(SHAPE.is_symbol),
    }
}

fn bits(row: &Row) -> usize {
    row.filled().filter(|cell| matches!(*cell, "0" | "1")).count()
}

/// The lines of a matrix so far.
#[derive(Default)]
pub(super) struct Reader {
    /// The titles, sizes and header above it.
    above: Vec<Line>,
    rows: Vec<Row>,
    others: usize,
    bytes: u64,
    /// Whether a line is mostly 0s and 1s, so that the text was meant as a matrix.
    pub is_likely: bool,
    /// Whether its entries have commas or brackets, which hardly any name of an item has.
    pub is_listed: bool,
    pub has_titles: bool,
}

impl Reader {
    pub fn push(&mut self, input: &Input, line: &Line, budget: u64) -> Result<()> {
        let (number, bare) = (line.number, line.text.trim());
        // `#1` may be a label, and Markdown's rows end in a bar as no comment does.
        let is_label = bare.starts_with(['#', '$', '%'])
            && !bare[1..].starts_with(' ')
            && bare.contains(LISTS);
        let is_barred =
            bare.starts_with('|') && !bare.ends_with('|') && bare.contains(char::is_alphabetic);
        let is_rule = text::is_rule(bare) || bare.chars().all(|mark| "-_|: ".contains(mark));
        self.is_listed |=
            self.rows.is_empty() && ["+--", "[[", "{\""].iter().any(|it| bare.starts_with(it));
        // Markdown's heading may name two columns as their entries look.
        if is_rule
            && bare.starts_with("|-")
            && self.above.is_empty()
            && matches!(&self.rows[..], [row] if row.typed() == "0,1")
        {
            self.rows.clear();
        }
        if text::is_comment(bare, SHAPE.is_symbol) && !is_label || is_barred || is_rule {
            return Ok(());
        }
        // A line is held twice more while it is cut.
        require(self.bytes + 3 * bare.len() as u64, budget)?;
        let text = if is_label { &line.text } else { text::without_comment(&line.text) };
        let text = &*text::whole_numbers(text);
        // Names such as `Col 1` are no rows.
        let is_header = self.rows.is_empty()
            && text.starts_with(|c: char| c == ',' || c.is_alphabetic())
            && !text.contains('[');
        let head = is_header.then(|| Row::of_fields(number, text)).filter(|row| {
            row.is_listed
                && bits(row) == 0
                && row.filled().all(|it| it.contains(char::is_alphabetic))
        });
        let rest = head.is_none().then(|| SHAPE.rows(number, text)).into_iter().flatten();
        for row in head.into_iter().chain(rest).filter(|row| !row.is_blank()) {
            let (cells, bits, is_first) = (row.filled().count(), bits(&row), self.rows.is_empty());
            let has_fields = row.is_listed && !row.filled().any(|cell| cell.contains(' '));
            let is_listed = bits > 0 && (has_fields || bare.starts_with(['[', '|']));
            self.is_listed |= is_listed && is_first;
            self.is_likely |= is_listed || bits > 1 && 2 * bits > cells;
            // `Matrix 1` is a title, and no row with a label.
            let is_row = bits > usize::from(is_first && cells == 2 && bits == 1 && !row.is_listed)
                && row.filled().skip(1).all(|cell| matches!(cell, "0" | "1"));
            self.others += usize::from(!is_row);
            self.has_titles |= !is_row && text::is_title(text, SHAPE.is_symbol);
            self.bytes += (3 * size_of::<Row>() + 96 + 4 * row.width) as u64;
            require(self.bytes, budget)?;
            if self.others > MOST_OTHERS {
                return self.finish(input, budget).and(Err(input.error(number, stray(text))));
            } else if !is_row && is_first {
                self.above.push(Line { number, text: text.into() });
                break;
            }
            self.rows.push(row);
        }
        Ok(())
    }

    pub fn finish(&self, input: &Input, budget: u64) -> Result<Document> {
        let (at, rows) = (|(line, fault)| input.error(line, fault), &self.rows);
        if rows.is_empty() {
            let empty = || Error::Invalid(format!("{} holds no matrix", input.name()));
            return Err(self
                .above
                .last()
                .map_or_else(empty, |it| at((it.number, stray(&it.text)))));
        }
        let mut table = SHAPE.table(rows).map_err(at)?;
        // A header with a blank corner stands above labels, whatever they are.
        if let Some(header) = self.above.last().map(|line| Row::of_fields(0, &line.text))
            && header.cells().nth(table.columns.start) == Some("")
            && header.filled().count() + 1 == table.columns.len()
        {
            table.columns.start += 1;
        }
        let (first, items) = (&table.rows[0], table.columns.len());
        // A blank is 0 only in a matrix that writes none. There an empty column may be an item.
        let has_zeros = table.cells().any(|cell| cell.2 == "0");
        let is_entry = |cell: &str| matches!(cell, "0" | "1") || cell.is_empty() && !has_zeros;
        if let Some((line, _, cell)) = table.cells().find(|cell| !is_entry(cell.2)) {
            return Err(at((line, SHAPE.no_cell(cell))));
        }
        let is_padded = |end: usize| table.rows.iter().all(|row| row.margins()[end] > 0);
        let has_padding = (is_padded(0) || is_padded(1)) && first.style != Style::Bars;
        if has_padding && table.cells().any(|cell| cell.2.is_empty()) {
            let doubt = "an empty column could be padding or an item; write the 0s";
            return Err(input.error(first.line, doubt));
        }
        let mut builder = Builder::new(first.line, budget, self.bytes);
        builder.require(items)?;
        let (line, names) = self.names(table.rows.len(), items).map_err(at)?;
        let held = |row| {
            let entries = Row::cells(row).skip(table.columns.start).zip(&names);
            entries.filter(|(cell, _)| *cell == "1").map(|(_, name)| name.as_str())
        };
        let nothing = |row| held(row).next().is_none().then_some(NOTHING);
        let secondary = table.rows.iter().find_map(|row| nothing(row)).map(|item| ["|", item]);
        let words = names.iter().map(String::as_str).chain(secondary.into_iter().flatten());
        builder.add_items(words).map_err(|error| input.placed(line, error))?;
        for row in &table.rows {
            let words = held(row).chain(nothing(row));
            builder.add_option(words).map_err(|error| input.placed(row.line, error))?;
        }
        builder.finish(input.name())
    }

    /// The items that the header names, or else their numbers, and the line of that.
    fn names(&self, height: usize, items: usize) -> Fitted<(u64, Vec<String>)> {
        let (mut names, model) = (None, &self.rows[self.rows.len() / 2]);
        let sizes = format!("{height} {items} {height},{items} {items},{height}");
        for Line { number, text } in self.above.iter().rev() {
            let row = Row::of_fields(0, text.trim_matches(|letter| "[](){}, ".contains(letter)));
            let (count, bits) = (row.filled().count(), bits(&row));
            let has_corner = count == items + 1 && model.filled().count() > self::bits(model);
            let may_be_size = count < 3 && row.filled().all(is_number) && row.typed() != "1,2";
            let may_name =
                row.is_heading() || row.typed() == "1,2" || 2 * bits < count && !may_be_size;
            let is_header = names.is_none() && row.is_listed && count > 2;
            if names.is_none() && may_name && (count == items || has_corner) {
                let given = row.filled().skip(count - items);
                names =
                    Some((*number, given.map(|name| name.replace([' ', ':', '|'], "_")).collect()));
            } else if bits >= items.min(2) && !may_be_size {
                return Err((*number, stray(text)));
            } else if !sizes.split(' ').any(|size| size == row.typed())
                && (is_header || text.contains('|') || !text::is_title(text, SHAPE.is_symbol))
            {
                let fault = format!("is neither the size of this {height} by {items} matrix");
                return Err((
                    *number,
                    format!("{} {fault} nor a name for each column", quoted(text)),
                ));
            }
        }
        let numbers = || (0..items).map(|item| item.to_string()).collect();
        Ok(names.unwrap_or_else(|| (self.rows[0].line, numbers())))
    }
}

/// Names the last word of a row that is no entry.
fn stray(text: &str) -> String {
    SHAPE.no_cell(text.rsplit(is_gap).find(|word| !matches!(*word, "" | "0" | "1")).unwrap_or(text))
}
