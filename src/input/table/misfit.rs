//! Rows that are not one table: which tables they are, and what is wrong with the rest.

use super::{Fitted, Misfit, Row, Shape, Size, Style, Table, are_labels};
use crate::words::{counted, quoted};

type Tables<'a> = Vec<Fitted<Table<'a>>>;

impl Shape {
    /// The tables that these rows draw, with a fault in the place of each that is damaged. Rules and
    /// empty rows alone are none.
    pub fn tables(self, all: &[Row]) -> Tables<'_> {
        let is_drawn = |row: &Row| matches!(row.style, Style::Bars | Style::Title);
        let is_empty = all.iter().all(|row| row.is_hollow() && !is_drawn(row));
        if let Some(table) = self.fit(all).filter(|_| all.len() > 1 || !is_empty) {
            return vec![table];
        }
        let solid = Vec::from_iter((0..all.len()).filter(|&at| !all[at].is_hollow()));
        let (mut solid, mut start, mut tables) = (&solid[..], 0, Vec::new());
        while let [first, ..] = *solid {
            let is_speck = self.fit(&all[first..=first]).is_some();
            let model = if is_speck { &all[first] } else { typical(&all[first..]) };
            // A run goes on while its rows have one width, but for single ones that are damaged.
            let is_odd = |at: usize| solid.get(at).is_none_or(|&at| all[at].width != model.width);
            let mut ends = (0..solid.len()).step_by(self.height(model)).skip(1);
            let count = ends.find(|&at| is_odd(at) && (is_speck || is_odd(at + 1)));
            let end = count.map_or(all.len(), |count| solid[count - 1] + 1);
            tables.extend(self.stack(&all[start..end], self.height(model)));
            (solid, start) = (&solid[count.unwrap_or(solid.len())..], end);
        }
        // Among broken rows, one with a single cell is no table of its own.
        let has_speck = tables.iter().flatten().any(|table| table.cells().nth(1).is_none());
        let is_broken = tables.is_empty() || has_speck && tables.iter().any(Result::is_err);
        if is_broken && !is_empty { vec![Err(self.misfit(all))] } else { tables }
    }

    /// Tables one below the other, of about this height.
    fn stack(self, run: &[Row], height: usize) -> Tables<'_> {
        let count = run.iter().filter(|row| !row.is_hollow()).count();
        let by_solid = |height: usize| {
            let mut solid = (1..=height).cycle();
            let parts = run.split_inclusive(|row| !row.is_hollow() && solid.next() == Some(height));
            (count % height == 0).then(|| Vec::from_iter(parts.take(count / height)))
        };
        let least = if matches!(self.size, Size::Exactly(..)) { height } else { height.max(4) - 2 };
        // Labels and padding make a row wider, and a heading or an empty row a table taller.
        for height in least..=height {
            let even = [height, height + 1].map(|step| Vec::from_iter(run.chunks(step)));
            let fit =
                |part| self.fit(part)?.ok().filter(|table| table.rows.len() == height).map(Ok);
            let mut cuts = by_solid(height).into_iter().chain(even);
            if let Some(tables) = cuts.find_map(|parts| parts.into_iter().map(fit).collect()) {
                return tables;
            }
        }
        match by_solid(height).filter(|_| height > 1) {
            Some(parts) => parts.into_iter().map(|part| self.table(part)).collect(),
            None if height < 2 || 2 * count < 3 * height => vec![self.table(run)],
            // Nothing says where a row was lost, so every table is in doubt.
            None => {
                let ((line, fault), seeming) = (self.misfit(run), (count + height / 2) / height);
                let tops = run.iter().filter(|row| !row.is_hollow()).step_by(height).take(seeming);
                tops.map(|top| Err((top.line.max(line), fault.clone()))).collect()
            }
        }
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
        let (model, Self { noun, remedy, size, .. }) = (typical(all), self);
        let top =
            all.iter().position(|row| row.line == model.line || !row.is_hollow()).unwrap_or(0);
        let is_other = |row: &Row| row.is_heading() || row.is_hollow() && row.style != Style::Title;
        let rows = Vec::from_iter(
            all[top..].iter().filter(|row| row.width == model.width || !is_other(row)),
        );
        let firsts = rows.iter().filter_map(|row| row.filled().next());
        let labels = usize::from(are_labels(firsts.clone()) || are_labels(firsts.rev()));
        let cells = |row: &&'_ Row| {
            row.filled()
                .skip(labels)
                .find(|cell| !cell.chars().all(self.is_symbol))
                .map(|cell| self.no_cell(cell))
        };
        if let Some(misfit) = rows.iter().find_map(|row| Some((row.line, cells(row)?))) {
            return misfit;
        }
        let width = |row: &Row| row.inner_width() - labels;
        let (height, wanted) = if let Size::Exactly(rows, columns) = size {
            (rows, columns)
        } else {
            (width(model), width(model))
        };
        let odd = rows.iter().find(|row| width(row) != wanted && row.width != wanted);
        let (line, found, last) =
            (odd.unwrap_or(&rows[0]).line, rows.len(), rows[rows.len() - 1].line);
        let (check, other) = ("check the size", model.line);
        let fault = match (odd.map(|row| width(row)), size) {
            (Some(has), Size::Exactly(..)) => format!(
                "a row of the {height}x{wanted} board has {wanted} {noun}s, not {has}; {check}"
            ),
            (Some(has), _) => {
                format!(
                    "this row has {}, but line {other} has {wanted}; {remedy}",
                    counted(has, noun)
                )
            }
            (_, Size::Any) => format!("blanks between bars leave the columns in doubt; {remedy}"),
            _ if found == height && rows[1..].iter().any(|row| row.gap > 0) => {
                "blank lines cut this table unevenly; remove those inside it".into()
            }
            (_, Size::Exactly(..)) if found < height => {
                format!("the board stops after {found} rows; {check}")
            }
            (_, Size::Square) if found < height => {
                format!("the board stops after {found} of its {height} rows; draw every row")
            }
            _ => format!(
                "lines {line} to {last} hold {} of {wanted}; {check}",
                counted(found, "row")
            ),
        };
        (line, fault)
    }
}

/// Of the first three solid rows, one that has the width of another. There must be a row.
fn typical(rows: &[Row]) -> &Row {
    match Vec::from_iter(rows.iter().filter(|row| !row.is_hollow()).take(3))[..] {
        [first, second, third] if first.width != second.width && second.width == third.width => {
            second
        }
        [first, ..] => first,
        [] => &rows[0],
    }
}
