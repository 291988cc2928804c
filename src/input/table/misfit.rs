//! Rows that are no whole tables: which of them can be saved, and what is wrong with the rest.

use super::{Misfit, Row, Shape, Size, Style, Table, are_labels};
use crate::input::quoted;

impl Shape {
    /// The tables that these rows draw, with a fault in the place of each that is damaged. Hollow rows
    /// alone are none.
    pub fn tables(self, all: &[Row]) -> Vec<Result<Table<'_>, Misfit>> {
        let listed = |fit: Result<Vec<_>, _>| {
            fit.map_or_else(|doubt| vec![Err(doubt)], |all| all.into_iter().map(Ok).collect())
        };
        let is_filler = all.iter().all(|row| row.is_hollow() && row.style != Style::Bars);
        if let Some(fit) = self.fit(all).filter(|_| all.len() > 1 || !is_filler) {
            return listed(fit);
        }
        let (mut rows, mut tables, mut runs) = (all, Vec::new(), 0);
        while let Some((width, height)) = self.likely_size(rows) {
            // The run goes on while its rows have one width, but for single ones that are damaged.
            let (mut solid, mut ends) =
                ((0..rows.len()).filter(|&at| !rows[at].is_hollow()).peekable(), Vec::new());
            while let Some(at) = solid.next() {
                let is_next_alike =
                    solid.peek().is_some_and(|&next| rows[next].width == width && width > 1);
                if rows[at].width != width
                    && !ends.is_empty()
                    && ends.len() % height == 0
                    && !is_next_alike
                {
                    break;
                }
                ends.push(at + 1);
            }
            let (run, count);
            (count, (run, rows)) = (ends.len(), rows.split_at(ends[ends.len() - 1]));
            runs += 1;
            if let Some(fit) = self.fit(run) {
                tables.extend(listed(fit));
            } else if height > 1 && count % height == 0 {
                let ends = ends.iter().copied().skip(height - 1).step_by(height);
                let starts = std::iter::once(0).chain(ends.clone());
                tables.extend(starts.zip(ends).map(|(start, end)| self.table(&run[start..end])));
            } else {
                // Nothing says where a row was lost, so every table of the run is in doubt.
                let seeming = if height > 1 { ((count + height / 2) / height).max(1) } else { 1 };
                let (line, fault) = self.misfit(run);
                let lines = ends.iter().step_by(height).skip(1).map(|&end| run[end - 1].line);
                tables.extend(
                    std::iter::once(line)
                        .chain(lines)
                        .take(seeming)
                        .map(|line| Err((line, fault.clone()))),
                );
            }
        }
        // Among broken rows, one with a single cell is no table of its own.
        let has_speck = tables.iter().flatten().any(|table| table.height() * table.width() == 1);
        let is_rubble = has_speck || runs > 1 && tables.iter().all(Result::is_err);
        if is_rubble && tables.iter().any(Result::is_err)
            || tables.is_empty() && !is_filler && all.len() > 1
        {
            return vec![Err(self.misfit(all))];
        }
        tables
    }

    /// The cells of a typical row of the first table, and the rows of that table.
    fn likely_size(self, rows: &[Row]) -> Option<(usize, usize)> {
        let first = rows.iter().find(|row| !row.is_hollow())?;
        let model = if first.width == 1 && self.table(std::slice::from_ref(first)).is_ok() {
            first
        } else {
            typical(rows)
        };
        let side = inner_width(model);
        let height = match self.size {
            Size::Exactly(height, _) => height,
            _ => {
                let ends = || (1..=rows.len()).filter(|&end| !rows[end - 1].is_hollow());
                let fits = |&side: &usize| {
                    ends().nth(side - 1).is_some_and(|end| self.fit(&rows[..end]).is_some())
                };
                (side.saturating_sub(2).max(2)..=side).rev().find(fits).unwrap_or(side)
            }
        };
        Some((model.width, height))
    }

    pub fn no_cell(self, word: &str) -> String {
        let found = if word.is_empty() { "a blank".into() } else { quoted(word) };
        format!("{found} is no {}; {}", self.noun, self.remedy)
    }

    pub(super) fn misfit(self, all: &[Row]) -> Misfit {
        let (model, noun) = (typical(all), self.noun);
        let is_row = |row: &&Row| {
            !row.is_hollow()
                || row.width == model.width
                || matches!(self.size, Size::Any) && !row.is_blank()
        };
        let rows = Vec::from_iter(all.iter().filter(is_row));
        let firsts =
            rows.iter().filter(|row| !row.is_heading()).filter_map(|row| row.filled().next());
        let labels = usize::from(are_labels(firsts.clone()) || are_labels(firsts.rev()));
        let body = || rows.iter().filter(|row| !row.is_heading() || row.width == model.width);
        let foreign = body().filter(|row| !row.is_heading()).find_map(|row| {
            Some((
                row.line,
                row.filled().skip(labels).find(|cell| !cell.chars().all(self.is_symbol))?,
            ))
        });
        let width = |row: &Row| inner_width(row).saturating_sub(labels);
        let (first, last, found) = (rows[0].line, rows[rows.len() - 1].line, body().count());
        let (height, wanted) = match self.size {
            Size::Exactly(height, width) => (height, width),
            _ => (width(model), width(model)),
        };
        let odd = body().find(|row| row.width != model.width);
        if let Some((line, cell)) = foreign {
            (line, self.no_cell(cell))
        } else if let (Size::Exactly(..), Some(row)) = (
            self.size,
            body().find(|row| width(row) != wanted).filter(|row| row.filled().count() != wanted),
        ) {
            let fault = format!("a row of the {height}x{wanted} board has {wanted} {noun}s");
            (
                row.line,
                format!("{fault}, not {}; check the size, or write squares as 0,2", width(row)),
            )
        } else if let Some(row) = odd {
            let fault = format!(
                "this row has {} {noun}s, but that on line {} has {wanted}",
                width(row),
                model.line
            );
            (row.line, format!("{fault}; {}", self.remedy))
        } else if found % height.max(1) == 0 && rows.iter().skip(1).any(|row| row.gap > 0) {
            (
                first,
                format!(
                    "blank lines cut lines {first} to {last} unevenly; remove those inside a grid"
                ),
            )
        } else {
            let expected = match self.size {
                Size::Exactly(..) => format!("the board has {height}; check its size"),
                Size::Boxed(sides, _) if wanted > 31 || sides >> wanted & 1 == 0 => {
                    let sides =
                        (0..32).filter(|side| sides >> side & 1 == 1).map(|side| side.to_string());
                    format!("a grid has a side of {}; count them", Vec::from_iter(sides).join(", "))
                }
                Size::Boxed(..) => {
                    format!("a grid has {height}; mend them, and put a blank line between grids")
                }
                _ => format!("a board has {height}; {}", self.remedy),
            };
            let count = if found == 1 { "is 1 row".into() } else { format!("are {found} rows") };
            (
                first,
                format!(
                    "in lines {first} to {last} there {count} of {wanted} {noun}s, but {expected}"
                ),
            )
        }
    }
}

/// Of the first three solid rows, one that has the width of another. There must be a row.
fn typical(rows: &[Row]) -> &Row {
    let solid = Vec::from_iter(rows.iter().filter(|row| !row.is_hollow()).take(3));
    match solid[..] {
        [first, second, third] if first.width != second.width && second.width == third.width => {
            second
        }
        _ => solid.first().copied().unwrap_or(&rows[0]),
    }
}

/// The cells of a row inside any frame.
pub(super) fn inner_width(row: &Row) -> usize {
    let is_framed = row.style == Style::Bars && row.width > 2 && !row.margins().contains(&0);
    row.width - 2 * usize::from(is_framed)
}
