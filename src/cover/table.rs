//! A problem as a matrix of 0s and 1s, with a row for each option.

use super::Document;
use super::document::{Builder, require};
use crate::input::square::{is_gap, is_number};
use crate::input::table::{Packing, Row, Shape, Size, Style, text};
use crate::input::{Input, Line, quoted};
use crate::{Error, Result};

/// The secondary item of a row that has no 1, which keeps the numbers of the later rows.
const NOTHING: &str = "(nothing)";

/// The most lines about a matrix that are none of its rows.
const MOST_OTHERS: usize = 32;

const SHAPE: Shape = Shape {
    size: Size::Any,
    is_symbol: |letter| matches!(letter, '0' | '1'),
    packing,
    noun: "entry",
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
        let is_labelled =
            !bare.starts_with("# ") && bare.starts_with('#') && bare.contains([',', ';', '\t']);
        let is_comment = text::is_comment(bare, SHAPE.is_symbol)
            || bare.starts_with('|') && !bare.ends_with('|');
        if is_comment && !is_labelled
            || text::is_rule(bare)
            || bare.chars().all(|c| "-_ ".contains(c))
        {
            return Ok(());
        }
        // A line is held twice more while it is cut.
        require(self.bytes + 3 * bare.len() as u64, budget)?;
        let text = if is_labelled { &line.text } else { text::without_comment(&line.text) };
        for row in SHAPE.rows(number, text).filter(|row| !row.is_blank()) {
            let (cells, bits) = (row.filled().count(), bits(&row));
            let is_listed = bits > 0 && text.contains([',', ';', '[']);
            self.is_listed |= is_listed && self.rows.is_empty();
            self.is_likely |= is_listed || bits > 1 && 2 * bits > cells;
            let is_row =
                bits > usize::from(
                    cells == 2
                        && !row.is_listed
                        && self.rows.is_empty()
                        && text.contains(char::is_alphabetic),
                ) && row.filled().skip(1).all(|cell| matches!(cell, "0" | "1"));
            let is_title = !is_row && text::is_title(text, SHAPE.is_symbol);
            (self.others, self.has_titles) =
                (self.others + usize::from(!is_row), self.has_titles || is_title);
            self.bytes += (size_of::<Row>() + 64 + 4 * row.width) as u64;
            require(self.bytes, budget)?;
            if self.others > MOST_OTHERS {
                let fault = self.finish(input, budget).err();
                return Err(fault.unwrap_or_else(|| input.error(number, SHAPE.no_cell(bare))));
            } else if !is_row && self.rows.is_empty() {
                self.above.push(Line { number, text: text.into() });
                break;
            }
            self.rows.push(if is_title && bits == 0 && !text.contains(char::is_numeric) {
                Row::title(number, text)
            } else {
                row
            });
        }
        Ok(())
    }

    pub fn finish(&self, input: &Input, budget: u64) -> Result<Document> {
        let at = |(line, fault)| input.error(line, fault);
        let is_size = |row: &Row| {
            row.typed() == format!("{},1", self.rows.len() - 1)
                && self.rows.last().is_some_and(|last| last.width == 1)
        };
        let rows = &self.rows[usize::from(self.rows.first().is_some_and(is_size))..];
        if rows.is_empty() {
            let Some(line) = self.above.last() else {
                return Err(Error::Invalid(format!(
                    "{} holds no matrix; {}",
                    input.name(),
                    SHAPE.remedy
                )));
            };
            return Err(at((line.number, stray(&line.text))));
        }
        let table = SHAPE.table(rows).map_err(at)?;
        let (first, items) = (&table.rows[0], table.columns.len());
        // A blank is 0 only in a matrix that writes none. There an empty column may be an item.
        let has_zeros = table.cells().any(|cell| cell.2 == "0");
        let is_entry = |cell: &str| matches!(cell, "0" | "1") || cell.is_empty() && !has_zeros;
        if let Some((line, _, cell)) = table.cells().find(|cell| !is_entry(cell.2)) {
            return Err(at((line, SHAPE.no_cell(cell))));
        }
        let is_padding = |end: usize| table.rows.iter().all(|row| row.margins()[end] > 0);
        if !has_zeros
            && first.style != Style::Bars
            && (is_padding(0) || is_padding(1) || table.columns.end < first.width)
            && table.cells().any(|cell| cell.2.is_empty())
        {
            return Err(at((
                first.line,
                "an empty column could be padding or an item; write the 0s".into(),
            )));
        }
        let mut builder = Builder::new(first.line, budget, self.bytes);
        builder.require(items)?;
        let (line, mut names) = self.names(table.rows.len(), items).map_err(at)?;
        if table.rows.iter().any(|row| {
            !row.cells().take(table.columns.end).skip(table.columns.start).any(|cell| cell == "1")
        }) {
            names.extend(
                (!names.contains(&"|".into()))
                    .then(|| "|".into())
                    .into_iter()
                    .chain([NOTHING.into()]),
            );
        }
        builder
            .add_items(names.iter().map(String::as_str))
            .map_err(|error| input.placed(line, error))?;
        names.retain(|name| name != "|");
        for row in &table.rows {
            let entries = row.cells().skip(table.columns.start).zip(&names[..items]);
            let held = entries.filter(|(cell, _)| *cell == "1").map(|(_, name)| name.as_str());
            let words = held.clone().chain(held.clone().next().is_none().then_some(NOTHING));
            builder.add_option(words).map_err(|error| input.placed(row.line, error))?;
        }
        Ok(builder.finish())
    }

    /// The items that the header names, or else their numbers, and the line of that.
    fn names(
        &self,
        height: usize,
        items: usize,
    ) -> std::result::Result<(u64, Vec<String>), (u64, String)> {
        let (mut names, sizes) = (None, [height, items].map(|size| size.to_string()));
        for (index, Line { number, text }) in self.above.iter().rev().enumerate() {
            // One bar in a header comes before the secondary items.
            let text = text.trim_matches(|letter| "[](){} ".contains(letter));
            let (before, after) =
                text.split_once('|').filter(|parts| !parts.1.contains('|')).unzip();
            let row = Row::of_fields(
                0,
                &before.zip(after).map_or(text.into(), |(a, b)| format!("{a}{b}")),
            );
            let mut given =
                Vec::from_iter(row.filled().map(|name| name.replace([' ', ':', '|'], "_")));
            let (count, is_numbers) = (given.len(), row.filled().all(is_number));
            let is_size = count < 3
                && given.iter().all(|size| sizes.contains(size))
                && (count == 1 || sizes.iter().all(|size| given.contains(size)));
            let may_name = row.is_heading()
                || row.typed() == "1,2"
                || 2 * bits(&row) < count && !(is_numbers && count < 3);
            let has_labels = self.rows[self.rows.len() / 2].filled().count()
                > bits(&self.rows[self.rows.len() / 2]);
            if names.is_none()
                && index < 2
                && may_name
                && (count == items || has_labels && count == items + 1)
            {
                given.drain(..count - items);
                let secondary = after.map(|after| Row::of_fields(0, after).filled().count());
                secondary
                    .into_iter()
                    .for_each(|count| given.insert(items.saturating_sub(count), "|".into()));
                names = Some((*number, given));
            } else if !is_size
                && (!text::is_title(text, SHAPE.is_symbol)
                    || names.is_none() && row.is_listed && count > 2
                    || bits(&row) > 1)
            {
                let fault = format!(
                    "{} is neither the size of this {height} by {items} matrix nor a name for each column; mend it",
                    quoted(text)
                );
                return Err((*number, if bits(&row) > 1 { stray(text) } else { fault }));
            }
        }
        Ok(names.unwrap_or_else(|| {
            (self.rows[0].line, (0..items).map(|item| item.to_string()).collect())
        }))
    }
}

/// Names the last word of a row that is no entry.
fn stray(text: &str) -> String {
    SHAPE.no_cell(text.rsplit(is_gap).find(|word| !matches!(*word, "" | "0" | "1")).unwrap_or(text))
}
