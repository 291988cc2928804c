//! Finds the one table in some rows, by dropping titles, headings, labels, frames and padding.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::{Misfit, Row, Shape, Size, Style, Table, aligned, are_labels, step};

/// A table, or the doubt about which it is. `None` if the rows are no table.
pub(super) type Fit<'a> = Option<Result<Table<'a>, Misfit>>;

/// The rows or columns of a table: they hold the `core`, and lie within the `room`.
struct Span {
    core: Range<usize>,
    room: Range<usize>,
}

impl Span {
    fn starts(&self, length: usize) -> Range<usize> {
        let first = self.core.end.saturating_sub(length).max(self.room.start);
        first..(self.room.end + 1).saturating_sub(length).min(self.core.start + 1)
    }
}

impl Shape {
    /// The table that these rows draw. There must be a row.
    pub fn table(self, rows: &[Row]) -> Result<Table<'_>, Misfit> {
        self.fit(rows).unwrap_or_else(|| Err(self.misfit(rows)))
    }

    /// Tries the rows as they were cut, by the places of their words, and without their blanks.
    pub(super) fn fit(self, rows: &[Row]) -> Fit<'_> {
        let recut = |rows: Vec<Row>| Some(self.headed(&rows)?.map(Table::into_owned));
        let aligned =
            || [2, 3, 4, 5, 1].iter().find_map(|&pitch| recut(self.aligned(rows, pitch)?));
        let squeezed = |row: &Row| {
            let Row { text, width, .. } = Row::new(0, row.filled());
            Row { text, width, ..row.clone() }
        };
        match (aligned::has_gaps(rows), self.size) {
            (true, Size::Any) if rows.iter().any(|row| row.drawn.trim().contains("  ")) => None,
            (true, Size::Exactly(..) | Size::Square | Size::Boxed(..)) => {
                aligned().or_else(|| self.headed(rows))
            }
            (_, Size::Any) => self.headed(rows),
            _ => self.headed(rows).or_else(aligned).or_else(|| {
                let has_marks = rows.iter().flat_map(Row::filled).any(is_empty_mark);
                recut(has_marks.then(|| rows.iter().map(squeezed).collect())?)
            }),
        }
    }

    /// Tries the rows with and without those at the ends that may name columns.
    fn headed(self, rows: &[Row]) -> Fit<'_> {
        let top = rows.iter().position(|row| !row.is_hollow()).unwrap_or(0);
        let bottom = rows.iter().rposition(|row| !row.is_hollow()).unwrap_or(0);
        let [start, end] = [top, bottom].map(|at| rows.get(at).filter(|row| row.is_heading()));
        let without = |start: Option<&Row>, end: Option<&Row>, needs_labels: bool| {
            let names = start.or(end)?.filled().count();
            let rest =
                rows.get(start.map_or(0, |_| top + 1)..end.map_or(rows.len(), |_| bottom))?;
            self.sized(rest, Some(names), needs_labels)
        };
        // Markdown needs a heading, which may be empty.
        let is_markdown = matches!(rows, [first, second, third, ..]
            if first.is_blank() && second.is_after_rule && !third.is_after_rule);
        without(start, end, !matches!(self.size, Size::Any))
            .or_else(|| self.sized(rows.get(1..).filter(|_| is_markdown)?, None, false))
            .or_else(|| self.sized(rows, None, false))
            .or_else(|| {
                [(start, end), (start, None), (None, end)]
                    .iter()
                    .find_map(|&(a, b)| without(a, b, false))
            })
    }

    /// Tries each size, which `names` may give.
    fn sized(self, all: &[Row], names: Option<usize>, needs_labels: bool) -> Fit<'_> {
        let is_any = matches!(self.size, Size::Any);
        let is_bare = all.iter().all(Row::is_hollow) && !is_any;
        let is_solid = |row: &&Row| {
            row.style != Style::Title && (is_bare || !row.is_hollow() || is_any && !row.is_blank())
        };
        let solid = Vec::from_iter(all.iter().filter(is_solid));
        let (first, last) = (solid.first()?, solid.last()?);
        let is_inside =
            |row: &Row| row.style == Style::Title && (first.line..last.line).contains(&row.line);
        if solid.iter().any(|row| row.width != first.width) || all.iter().any(is_inside) {
            return None;
        }
        let width = first.width;
        let margins =
            [0, 1].map(|end| solid.iter().map(|row| row.margins()[end]).min().unwrap_or(0));
        let core = if first.is_blank() { 0..width } else { margins[0]..width - margins[1] };
        // A mark is a cell if the solid rows use it, or if they have no other for an empty cell.
        let is_cell = |mark: &str| {
            let mut cells =
                solid.iter().flat_map(|row| row.cells().take(core.end).skip(core.start));
            let is_other = |cell: &str| cell.is_empty() || is_empty_mark(cell);
            !is_any && (cells.clone().any(|cell| cell == mark) || !cells.any(is_other))
        };
        let is_row = |row: &&Row| {
            let mark = row.filled().next().unwrap_or_default();
            row.width == width
                && row.style != Style::Title
                && (matches!(mark, "#" | "*") || is_cell(mark))
        };
        let mut rows = Vec::from_iter(all.iter().filter(|row| is_solid(row) || is_row(row)));
        let top = rows.iter().position(is_solid)?;
        let mut down =
            Span { core: top..rows.iter().rposition(is_solid)? + 1, room: 0..rows.len() };
        // One empty row may part the bands of boxes.
        let gaps = down.core.clone().filter(|&at| !is_solid(&rows[at]));
        let band = step((0..).zip(gaps).map(|(before, at)| at - top - before), solid.len());
        if matches!(self.size, Size::Boxed(..))
            && solid.len() >= core.len()
            && band.is_some_and(|band| band < solid.len())
            && down.core.len() > width
        {
            (rows, down) = (solid.clone(), Span { core: 0..solid.len(), room: 0..solid.len() });
        }

        let has_blanks = core.len() < width && is_cell("");
        let mut readings = Vec::new();
        for across in self.columns(&solid, core, has_blanks, needs_labels) {
            for side in across.core.len().max(1)..=across.room.len() {
                let height = match self.size {
                    _ if names.is_some_and(|names| {
                        names != side
                            && (names != side + 1
                                || across.room.start == 0
                                || !is_any && across.core.len() < side)
                    }) =>
                    {
                        continue;
                    }
                    Size::Any => down.core.len(),
                    Size::Exactly(height, width) if width == side => height,
                    Size::Square => side,
                    Size::Boxed(sides, _) if side < 32 && sides >> side & 1 == 1 => side,
                    _ => continue,
                };
                let places = down
                    .starts(height)
                    .flat_map(|top| across.starts(side).map(move |left| (top, left)));
                readings.extend(
                    places.take(2).map(|(top, left)| (top..top + height, left..left + side)),
                );
            }
        }
        readings.retain(|(down, _)| {
            step((1..down.len()).filter(|at| rows[down.start + at].gap > 0), down.len()).is_some()
        });
        let sides = Vec::from_iter(readings.iter().map(|reading| reading.1.len()));
        let side = match self.size {
            _ if sides.iter().min()? == sides.iter().max()? => Some(sides[0]),
            Size::Boxed(_, pick) => pick(&sides, &solid),
            _ => sides.contains(&width).then_some(width),
        };
        readings.retain(|reading| Some(reading.1.len()) == side);
        let [(down, columns)] = &readings[..] else {
            let flag = if side.is_none() && matches!(self.size, Size::Boxed(..)) {
                ", or give --boxes"
            } else {
                ""
            };
            let doubt = "the edges of this table could be padding or labels, or part of it";
            return Some(Err((
                rows[0].line,
                format!("{doubt}; leave no {} blank{flag}", self.noun),
            )));
        };
        let rows = rows[down.clone()].iter().map(|&row| Cow::Borrowed(row)).collect();
        Some(Ok(Table { rows, columns: columns.clone() }))
    }

    /// Where the columns may lie: beside labels, and without any.
    fn columns(
        self,
        rows: &[&Row],
        filled: Range<usize>,
        has_blanks: bool,
        needs_labels: bool,
    ) -> Vec<Span> {
        let width = rows[0].width;
        let (mut core, mut room) =
            (filled.clone(), if has_blanks { 0..width } else { filled.clone() });
        // Bars draw each cell, so that only a frame is padding. A row with a space at each end may have none.
        if rows.iter().all(|row| row.style == Style::Bars) && width > 2 {
            let is_open =
                rows.iter().all(|row| row.drawn.starts_with(' ') && row.drawn.ends_with(' '));
            let frame = usize::from(rows.iter().all(|row| row.inner_width() < width) && !is_open);
            core =
                if frame == 1 { 1..width - 1 } else { core.start.min(1)..core.end.max(width - 1) };
            room = if matches!(self.size, Size::Any) { core.clone() } else { frame..width - frame };
        }
        let column =
            |at: usize| rows.iter().map(move |row| row.cells().nth(at).unwrap_or_default());
        let is_cells = |cell: &str| cell.chars().all(self.is_symbol);
        let counts = |at: usize| {
            filled.len() > 1 && (are_labels(column(at)) || are_labels(column(at).rev()))
        };
        // Names may stand in the place of labels that count.
        let are_names = filled.len() > 1
            && rows.len() > 1
            && !column(filled.start).any(is_cells)
            && HashSet::<_>::from_iter(column(filled.start)).len() == rows.len();
        let has_left = are_names
            || counts(filled.start)
            || filled.len() == 1 && has_blanks && are_labels(column(filled.start));
        let has_right = width > rows.len() && counts(filled.end - 1);
        let beside = |span: &Range<usize>| {
            (if has_left { filled.start + 1 } else { span.start })..if has_right {
                filled.end - 1
            } else {
                span.end
            }
        };
        let labelled =
            (has_left || has_right).then(|| Span { core: beside(&core), room: beside(&room) });
        let may_be_plain = !needs_labels
            && (!has_left || column(filled.start).all(is_cells))
            && (!has_right || column(filled.end - 1).all(is_cells));
        labelled.into_iter().chain(may_be_plain.then_some(Span { core, room })).collect()
    }
}

fn is_empty_mark(cell: &str) -> bool {
    matches!(cell, "." | "0" | "_" | "-" | "*" | "?" | "·" | "□")
}
