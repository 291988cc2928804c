//! Rows that are not one table: which tables they are, and what is wrong with the rest.

use super::{Misfit, Row, Shape, Size, Style, Table, are_labels};
use crate::input::quoted;

impl Shape {
    /// The tables that these rows draw, with a fault in the place of each that is damaged. Rules and
    /// empty rows alone are none.
    pub fn tables(self, all: &[Row]) -> Vec<Result<Table<'_>, Misfit>> {
        let is_filler =
            |row: &Row| row.is_hollow() && !matches!(row.style, Style::Bars | Style::Title);
        let is_empty = all.iter().all(is_filler);
        if let Some(table) = self.fit(all).filter(|_| all.len() > 1 || !is_empty) {
            return vec![table];
        }
        let (mut rows, mut tables, mut runs) = (all, Vec::new(), 0);
        while let Some(first) = rows.iter().position(|row| !row.is_hollow()) {
            let is_speck = self.fit(&rows[first..=first]).is_some();
            let model = if is_speck { &rows[first] } else { typical(rows) };
            let height = self.height(model);
            // A run goes on while its rows have one width, but for single ones that are damaged.
            let mut ends =
                Vec::from_iter((1..=rows.len()).filter(|end| !rows[end - 1].is_hollow()));
            let is_odd =
                |at: usize| ends.get(at).is_none_or(|end| rows[end - 1].width != model.width);
            let is_end = |&at: &usize| is_odd(at) && (is_speck || is_odd(at + 1));
            ends.truncate((height..ends.len()).step_by(height).find(is_end).unwrap_or(ends.len()));
            let is_last = rows[ends[ends.len() - 1]..].iter().all(Row::is_hollow);
            let run;
            (run, rows) = rows.split_at(if is_last { rows.len() } else { ends[ends.len() - 1] });
            tables.extend(self.stack(run, &ends, height));
            runs += 1;
        }
        // Among broken rows, one with a single cell is no table of its own.
        let has_speck = tables.iter().flatten().any(|table| table.cells().nth(1).is_none());
        let is_rubble = has_speck || runs != 1 && tables.iter().all(Result::is_err);
        if is_rubble && !is_empty && (tables.is_empty() || tables.iter().any(Result::is_err)) {
            return vec![Err(self.misfit(all))];
        }
        tables
    }

    /// Tables one below the other, of about this height. `ends` are those of the solid rows.
    fn stack<'a>(
        self,
        run: &'a [Row],
        ends: &[usize],
        height: usize,
    ) -> Vec<Result<Table<'a>, Misfit>> {
        let by_solid = |height: usize| {
            let ends = ends.iter().copied().skip(height - 1).step_by(height);
            Vec::from_iter(
                [0].into_iter().chain(ends.clone()).zip(ends).map(|(start, end)| &run[start..end]),
            )
        };
        // Labels and padding make a row wider, and a heading or an empty row a table taller.
        let mut cuts = (height.saturating_sub(2).max(2)..=height).flat_map(|height| {
            let solid = ends.len().is_multiple_of(height).then(|| by_solid(height));
            let even = [height, height + 1].map(|step| Vec::from_iter(run.chunks(step)));
            solid.into_iter().chain(even).map(move |parts| (parts, height))
        });
        let whole = cuts.find_map(|(parts, height)| {
            let fit =
                |part| self.fit(part)?.ok().filter(|table| table.rows.len() == height).map(Ok);
            parts.into_iter().map(fit).collect()
        });
        whole.or_else(|| self.fit(run).map(|table| vec![table])).unwrap_or_else(|| {
            if height > 1 && ends.len().is_multiple_of(height) {
                return by_solid(height).into_iter().map(|part| self.table(part)).collect();
            }
            // Nothing says where a row was lost, so every table is in doubt.
            let (line, fault) = self.misfit(run);
            let others =
                ends.iter().step_by(height).skip(1).map(|&end| run[end - 1].line.max(line));
            let seeming = if height > 1 { (ends.len() + height / 2) / height } else { 1 };
            [line]
                .into_iter()
                .chain(others)
                .take(seeming.max(1))
                .map(|line| Err((line, fault.clone())))
                .collect()
        })
    }

    /// The rows of a table that has this one.
    pub(super) fn height(self, row: &Row) -> usize {
        if let Size::Exactly(height, _) = self.size { height } else { row.inner_width() }
    }

    pub fn no_cell(self, word: &str) -> String {
        let found = if word.is_empty() { "a blank".into() } else { quoted(word) };
        format!("{found} is no {}; {}", self.noun, self.remedy)
    }

    pub(super) fn misfit(self, all: &[Row]) -> Misfit {
        let (model, Self { noun, remedy, .. }) = (typical(all), self);
        let is_row = |row: &&Row| {
            row.width == model.width
                || !(row.is_heading() || row.is_hollow() && row.width > 1 || row.is_blank())
        };
        let (top, bottom) = (
            all.iter().position(|row| !row.is_hollow()),
            all.iter().rposition(|row| !row.is_hollow()),
        );
        let rows = Vec::from_iter(
            all[top.unwrap_or(0)..=bottom.unwrap_or(all.len() - 1)].iter().filter(is_row),
        );
        let firsts = rows.iter().filter_map(|row| row.filled().next());
        let labels = usize::from(are_labels(firsts.clone()) || are_labels(firsts.rev()));
        let mut cells =
            rows.iter().flat_map(|row| row.filled().skip(labels).map(|cell| (row.line, cell)));
        let width = |row: &Row| row.inner_width() - labels;
        let (height, wanted) = if let Size::Exactly(height, width) = self.size {
            (height, width)
        } else {
            (width(model), width(model))
        };
        let (line, found) = (rows[0].line, rows.len());
        if let Some((line, cell)) = cells.find(|(_, cell)| !cell.chars().all(self.is_symbol)) {
            (line, self.no_cell(cell))
        } else if let Some(row) =
            rows.iter().find(|row| width(row) != wanted && row.width != wanted)
        {
            (
                row.line,
                match self.size {
                    Size::Exactly(..) => format!(
                        "a row of the {height}x{wanted} board has {wanted} {noun}s, not {}; check the size, or write squares as 0,2",
                        width(row)
                    ),
                    _ => format!(
                        "this row has {} {noun}s, but that on line {} has {wanted}; {remedy}",
                        width(row),
                        model.line
                    ),
                },
            )
        } else if matches!(self.size, Size::Any) {
            (line, format!("blanks between bars leave the columns in doubt; {remedy}"))
        } else if found == height && rows[1..].iter().any(|row| row.gap > 0) {
            (line, "blank lines cut this table unevenly; remove those inside it".into())
        } else if found < height && !matches!(self.size, Size::Boxed(..)) {
            let of = if matches!(self.size, Size::Square) {
                format!(" of its {height}")
            } else {
                String::new()
            };
            (
                line,
                format!(
                    "the board stops after {found}{of} rows; check its size, and draw every row"
                ),
            )
        } else {
            let (last, remedy) =
                (rows[found - 1].line, "check the size, and put a blank line between tables");
            (
                line,
                format!("lines {line} to {last} hold {found} rows of {wanted} {noun}s; {remedy}"),
            )
        }
    }
}

/// Of the first three solid rows, one that has the width of another. There must be a row.
fn typical(rows: &[Row]) -> &Row {
    match Vec::from_iter(rows.iter().filter(|row| !row.is_hollow()).take(3))[..] {
        [_, second, third] if second.width == third.width => second,
        [first, ..] => first,
        [] => &rows[0],
    }
}
