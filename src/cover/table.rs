//! A problem as a matrix of 0s and 1s, with a row for each option.

use super::Document;
use super::document::Builder;
use crate::input::square::is_number;
use crate::input::table::{Packing, Row, Shape, Size, are_labels, text};
use crate::input::{Input, Line, quoted};
use crate::{Error, Result};

/// The secondary item of a row that has no 1, which keeps the numbers of the later rows.
const NOTHING: &str = "(nothing)";

/// The most titles, sizes and headers above a matrix.
const MOST_ABOVE: usize = 32;

const SHAPE: Shape = Shape {
    size: Size::Any,
    is_symbol: |letter| matches!(letter, '0' | '1'),
    packing,
    noun: "entry of a matrix",
    remedy: "write 0 or 1",
};

/// Entries stand side by side in a word that is alone, in a list of strings, or after a label.
fn packing(row: &Row) -> Packing {
    let is_labelled = row.width == 2 && !row.filled().all(is_number);
    if row.width == 1 || row.is_listed || is_labelled {
        |word| word.chars().all(SHAPE.is_symbol)
    } else {
        |_| false
    }
}

fn is_bit(cell: &str) -> bool {
    matches!(cell, "0" | "1")
}

/// The lines of a matrix so far.
#[derive(Default)]
pub(super) struct Reader {
    /// Each line above it, cut as a header is, and whether it could be a title.
    above: Vec<(Row, bool)>,
    rows: Vec<Row>,
    /// The first title below it.
    caption: Option<Line>,
    bytes: u64,
    /// Whether a line is mostly 0s and 1s, so that the text was meant as a matrix.
    pub is_likely: bool,
    /// Whether its entries have commas or brackets, which hardly any name of an item has.
    pub is_listed: bool,
}

impl Reader {
    pub fn has_titles(&self) -> bool {
        self.caption.is_some() || self.above.iter().any(|above| above.1)
    }

    pub fn push(&mut self, input: &Input, line: &Line, budget: u64) -> Result<()> {
        let bare = line.text.trim();
        // `#1` and `#` may be labels, and Markdown's rows end in a bar as no comment does.
        let is_labelled =
            bare.starts_with('#') && !bare.starts_with("# ") && bare.contains([',', ';', '\t']);
        let is_comment = text::is_comment(bare, SHAPE.is_symbol)
            || bare.starts_with('|') && !bare.ends_with('|');
        if is_comment && !is_labelled
            || text::is_rule(bare)
            || bare.chars().all(|mark| "-_ ".contains(mark))
        {
            return Ok(());
        }
        // A long line is held twice more while it is cut.
        require(self.bytes + 3 * line.text.len() as u64, budget)?;
        let text = if is_labelled { &line.text } else { text::without_comment(&line.text) };
        let is_title = || text::is_title(text, SHAPE.is_symbol);
        for list in text::lists(text).filter(|list| !list.is_empty()) {
            for row in SHAPE.rows(line.number, list).into_iter().filter(|row| !row.is_blank()) {
                let (cells, bits) =
                    (row.filled().count(), row.filled().filter(|cell| is_bit(cell)).count());
                let stray = row
                    .filled()
                    .skip(1)
                    .find(|cell| !is_bit(cell))
                    .or(row.filled().next().filter(|_| bits == 0));
                self.is_likely |= 2 * bits > cells && bits > 1
                    || bits > 0 && (row.is_listed || list.len() < text.len());
                self.is_listed |=
                    self.rows.is_empty() && bits > 0 && text.contains([',', ';', '[']);
                let is_data = stray.is_none()
                    && !(cells == 2
                        && !row.is_listed
                        && self.rows.is_empty()
                        && self.above.is_empty()
                        && is_title());
                if is_data
                    || cells == 1
                        && row.width > 1
                        && (self.has_header() || !self.rows.is_empty() && !is_title())
                {
                    if let Some(Line { number, text }) = &self.caption {
                        return Err(input.error(*number, SHAPE.no_cell(text.trim())));
                    }
                    let row = row.shrunk();
                    self.bytes += row.bytes() as u64;
                    self.rows.push(row);
                    require(self.bytes, budget)?;
                } else if self.rows.is_empty() && self.above.len() < MOST_ABOVE {
                    self.above.push((Row::of_fields(line.number, list), is_title()));
                    break;
                } else if !self.rows.is_empty()
                    && bits == 0
                    && (cells == 1 || !row.is_listed)
                    && is_title()
                {
                    self.caption.get_or_insert_with(|| line.clone());
                } else {
                    return Err(input.error(line.number, SHAPE.no_cell(stray.unwrap_or(bare))));
                }
            }
        }
        Ok(())
    }

    fn has_header(&self) -> bool {
        self.above.last().is_some_and(|(row, _)| {
            row.is_listed && row.filled().count() > 1 && !row.filled().all(is_number)
        })
    }

    pub fn finish(&self, input: &Input, budget: u64) -> Result<Document> {
        let (mut above, mut rows) = (
            Vec::from_iter(self.above.iter().map(|(row, is_title)| (row, *is_title))),
            &self.rows[..],
        );
        // The size of a matrix with one column looks like a row.
        if let [size, next, ..] = rows
            && (size.filled().count(), next.filled().count()) == (2, 1)
            && size.typed() == format!("{},1", rows.len() - 1)
        {
            rows = &rows[1..];
        }
        let Some(width) = rows.iter().map(|row| row.width).max() else {
            return Err(match above.last() {
                Some((row, _)) => input.error(row.line, stray(row)),
                None => Error::Invalid(format!(
                    "{} holds no matrix; give a row of 0s and 1s for each option",
                    input.name()
                )),
            });
        };
        let mut is_used = vec![false; width];
        let mut note_use = |row: &Row| {
            is_used
                .iter_mut()
                .zip(row.cells())
                .for_each(|(is_used, cell)| *is_used |= !cell.is_empty())
        };
        rows.iter().for_each(&mut note_use);
        let top = above
            .last()
            .map(|above| above.0)
            .filter(|top| top.is_listed && top.filled().count() > 1);
        let top = top.filter(|top| {
            top.width == width && self.has_header() || top.is_heading() && top.width == width
        });
        top.into_iter().for_each(note_use);

        let first = is_used.iter().position(|&is_used| is_used).unwrap_or(0);
        let firsts = rows.iter().map(|row| row.cells().nth(first).unwrap_or_default());
        let has_labels = are_labels(firsts.clone())
            || 2 * firsts.filter(|cell| !is_bit(cell) && !cell.is_empty()).count() > rows.len()
                && is_used.len() > first + 1
            || top.is_some_and(|top| top.cells().nth(first) == Some(""));
        is_used[first] &= !has_labels;
        let is_entry = |&(_, at): &(&str, usize)| is_used[at];
        let entries = |row| {
            Row::cells(row)
                .chain(std::iter::repeat(""))
                .zip(0..width)
                .filter(is_entry)
                .map(|(cell, _)| cell)
        };
        let items = is_used.iter().filter(|&&is_used| is_used).count();

        let is_size = |row: &Row| {
            let sizes = [rows.len(), items].map(|size| size.to_string());
            let given = Vec::from_iter(row.filled().take(3));
            given == sizes
                || given.iter().rev().eq(&sizes)
                || sizes.iter().any(|size| given == [size])
        };
        above.retain(|(row, _)| {
            !is_size(row) || row.typed() == "1,2" && items == 2 && rows.len() > 2
        });
        let is_header = |(row, _): &mut (&Row, bool)| {
            let (names, bits) =
                (row.filled().count(), row.filled().filter(|cell| is_bit(cell)).count());
            let is_counting = row.is_heading() || row.typed() == "1,2";
            let may_be_size = names < 3 && row.filled().all(is_number);
            (names == items || has_labels && names == items + 1)
                && (is_counting || 2 * bits < names && !may_be_size)
        };
        let header = above.pop_if(is_header).map(|(row, _)| row);
        let is_loose = |&&(row, is_title): &&(&Row, bool)| {
            !is_title || header.is_none() && row.is_listed && row.filled().count() > 2
        };
        if let Some((row, _)) = above.iter().find(is_loose) {
            let (count, height) = (row.filled().count(), rows.len());
            return Err(input.error(row.line, match 2 * row.filled().filter(|cell| is_bit(cell)).count() >= count && count > 1 {
                true => stray(row),
                false => format!("{} is neither the size of this {height} by {items} matrix nor a name for each column; mend it", quoted(&row.typed())),
            }));
        }

        // A blank is 0 only in a matrix that writes none. There an empty column may be an item.
        let has_zeros = rows.iter().any(|row| entries(row).any(|cell| cell == "0"));
        let has_blanks = !has_zeros && rows.iter().any(|row| entries(row).any(str::is_empty));
        let frame = usize::from(rows[0].style == crate::input::table::Style::Bars && first > 0);
        if has_blanks && header.is_none() && items + usize::from(has_labels) + 2 * frame < width {
            let fault = "an empty column could be padding, or an item that no option holds; write its 0s, or name the columns";
            return Err(input.error(rows[0].line, fault));
        }
        let model = rows.iter().find(|row| entries(row).all(is_bit)).unwrap_or(&rows[0]);
        for row in rows {
            if let Some(cell) = entries(row).find(|cell| !is_bit(cell) && !cell.is_empty()) {
                return Err(input.error(row.line, SHAPE.no_cell(cell)));
            } else if entries(row).any(str::is_empty) && (has_zeros || row.width != width) {
                let (found, line) = (entries(row).filter(|cell| is_bit(cell)).count(), model.line);
                let fault = format!(
                    "this row has {found} entries, but line {line} has {items}; give one for each item"
                );
                return Err(input.error(row.line, fault));
            }
        }

        let tidy = |name: &str| {
            name.replace(|letter: char| letter.is_whitespace() || ":|".contains(letter), "_")
        };
        let top = header.unwrap_or(&rows[0]);
        let mut given = header
            .map(|header| header.filled().skip(header.filled().count().saturating_sub(items)));
        let mut name = |item: usize| {
            given.as_mut().and_then(Iterator::next).map_or_else(|| item.to_string(), tidy)
        };
        let mut builder = Builder::new(top.line, budget.saturating_sub(self.bytes));
        let at_line = |line: u64| {
            move |error| match error {
                Error::Memory { needed, .. } => {
                    Error::Memory { needed: needed + self.bytes, limit: budget }
                }
                error => input.placed(line, error),
            }
        };
        builder.require(items).map_err(at_line(top.line))?;
        let names = Vec::from_iter((0..items).map(&mut name));
        let held = |row| {
            entries(row).zip(&names).filter(|(cell, _)| *cell == "1").map(|(_, name)| name.as_str())
        };
        let nothing = rows.iter().any(|row| held(row).next().is_none()).then_some(NOTHING);
        let words = names
            .iter()
            .map(String::as_str)
            .chain(nothing.into_iter().flat_map(|item| ["|", item]));
        builder.add_items(words).map_err(at_line(top.line))?;
        for row in rows {
            let words = held(row).chain(held(row).next().is_none().then_some(NOTHING));
            builder.add_option(words).map_err(at_line(row.line))?;
        }
        Ok(builder.finish())
    }
}

/// Names the first cell of a row that is no entry.
fn stray(row: &Row) -> String {
    let mut cells = row.filled().filter(|cell| !is_bit(cell));
    let first = cells.next().unwrap_or_default();
    SHAPE.no_cell(cells.next().filter(|_| !is_number(first)).unwrap_or(first))
}

pub(super) fn require(needed: u64, limit: u64) -> Result<()> {
    if needed > limit { Err(Error::Memory { needed, limit }) } else { Ok(()) }
}
