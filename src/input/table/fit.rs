//! Finds the one table in some rows, by dropping titles, headings, labels, frames and padding.

use std::borrow::Cow;
use std::ops::Range;

use super::{Fitted, Misfit, Row, Shape, Size, Style, Table, aligned, are_labels, step};
use crate::input::square::BARS;

/// A table, or the doubt about which it is. `None` if the rows are no table.
pub(super) type Fit<'a> = Option<Fitted<Table<'a>>>;

/// The marks for an empty cell that rule out blanks as cells.
const EMPTY: [&str; 9] = ["", ".", "0", "_", "-", "*", "?", "·", "□"];

/// The rows or columns of a table: they hold the first range, and lie within the second.
struct Span(Range<usize>, Range<usize>);

impl Span {
    fn places(&self, length: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let Self(core, room) = self;
        let first = core.end.saturating_sub(length).max(room.start);
        let last = (room.end + 1).saturating_sub(length).min(core.start + 1);
        (first..last).take(2).map(move |start| start..start + length)
    }
}

impl Shape {
    /// The table that these rows draw. There must be a row.
    pub fn table(self, rows: &[Row]) -> Fitted<Table<'_>> {
        self.fit(rows).unwrap_or_else(|| Err(self.misfit(rows)))
    }

    /// Tries the rows as they were cut, by the places of their words, and without their blanks.
    pub(super) fn fit(self, rows: &[Row]) -> Fit<'_> {
        let recut = |rows: Vec<Row>| Some(self.headed(&rows)?.map(Table::into_owned));
        // A frame has no rows of padding.
        let barred = || rows.iter().filter(|row| row.drawn.contains(BARS)).count();
        let is_all =
            |fit: &Fitted<Table>| fit.as_ref().is_ok_and(|it| it.rows.len() + 1 >= barred());
        let by = |pitch| recut(self.aligned(rows, pitch)?).filter(is_all);
        let aligned = || [2, 3, 4, 5, 1].into_iter().find_map(by);
        let squeezed = || {
            let has_marks = rows.iter().flat_map(Row::filled).any(|cell| EMPTY.contains(&cell));
            let mut cut = has_marks.then(|| rows.to_vec())?;
            cut.iter_mut().zip(rows).for_each(|(cut, row)| cut.set(row.filled()));
            recut(cut)
        };
        match (self.size, aligned::has_gaps(rows)) {
            (Size::Any, true) if rows.iter().any(|row| row.drawn.trim().contains("  ")) => None,
            (Size::Any, _) => self.headed(rows).or_else(squeezed),
            (_, true) => aligned().or_else(|| self.headed(rows)),
            (_, false) => self.headed(rows).or_else(aligned).or_else(squeezed),
        }
    }

    /// Tries the rows with and without those at the ends that may name columns.
    fn headed(self, rows: &[Row]) -> Fit<'_> {
        let top = rows.iter().position(|row| !row.is_hollow()).unwrap_or(0);
        let bottom = rows.iter().rposition(|row| !row.is_hollow()).unwrap_or(0);
        let [start, end] = [top, bottom].map(|at| rows.get(at).filter(|row| row.is_heading()));
        let without = |&[start, end]: &[Option<&Row>; 2]| {
            let rest = start.map_or(0, |_| top + 1)..end.map_or(rows.len(), |_| bottom);
            self.sized(rows.get(rest)?, Some(start.or(end)?))
        };
        let headed = || [[start, end], [start, None], [None, end]].iter().find_map(without);
        // A heading that begins as no row does comes first. Markdown needs one, which may be empty.
        let is_sure = start
            .or(end)
            .is_some_and(|row| !row.text.starts_with(|c| c != '0' && (self.is_symbol)(c)));
        let is_markdown = matches!(rows, [first, second, third, ..]
            if first.is_blank() && second.is_after_rule && !third.is_after_rule);
        let first =
            if is_markdown { self.sized(&rows[1..], None) } else { is_sure.then(headed).flatten() };
        first.or_else(|| match (self.sized(rows, None), headed()) {
            (Some(Ok(_)), Some(Ok(other))) => Some(Err(self.doubt(other.top(), ""))),
            (plain, headed) => plain.or(headed),
        })
    }

    /// Tries each size, which a heading may give.
    fn sized<'a>(self, all: &'a [Row], heading: Option<&Row>) -> Fit<'a> {
        let (is_any, is_boxed) = (matches!(self.size, Size::Any), self.is_boxed());
        let is_bare = all.iter().all(Row::is_hollow) && !is_any;
        let is_drawn =
            |row: &Row| row.style != Style::Title && (is_bare || is_any && !row.is_blank());
        let is_solid = |row: &&Row| !row.is_hollow() || is_drawn(row);
        let solid = Vec::from_iter(all.iter().filter(is_solid));
        let first = solid.first()?;
        let is_astray = |row: &Row| row.style == Style::Title && row.line > first.line;
        let width =
            Some(first.width).filter(|&width| solid.iter().all(|row| row.width == width))?;
        let margin = |end: usize| solid.iter().map(|row| row.margins()[end] % width).min();
        let filled = margin(0)?..width - margin(1).filter(|_| !all.iter().any(is_astray))?;
        // A mark is a cell if the solid rows use it, or have no other for an empty cell beside any labels.
        let cells =
            |from| solid.iter().flat_map(move |row| row.cells().take(filled.end).skip(from));
        let has_other = || cells(filled.start + 1).any(|cell| EMPTY.contains(&cell));
        let is_used = |mark: &str| cells(filled.start).any(|cell| cell == mark);
        let is_cell =
            |mark: &str| !is_any && (mark == "#" || mark == "*" || is_used(mark) || !has_other());
        let is_row =
            |row: &Row| row.style != Style::Title && is_cell(row.filled().next().unwrap_or(""));
        let mut rows = Vec::from_iter(
            all.iter().filter(|row| is_solid(row) || row.width == width && is_row(row)),
        );
        let mut core = rows.iter().position(is_solid)?..rows.iter().rposition(is_solid)? + 1;
        // One empty row may part the bands of boxes.
        let gaps = (core.start..).zip(core.clone().filter(|&at| !is_solid(&rows[at])));
        let has_bands = step(gaps.map(|(earlier, at)| at - earlier), solid.len()).is_some();
        if is_boxed && has_bands && core.len() > width.max(solid.len()) {
            (rows, core) = (solid.clone(), 0..solid.len());
        }

        let (rows, down, mut readings) = (&rows, Span(core, 0..rows.len()), Vec::new());
        let has_blanks = filled.len() < width && is_cell("");
        for across in self.columns(&solid, filled.clone(), has_blanks) {
            for side in across.0.len().max(1)..=across.1.len() {
                let height = match self.size {
                    _ if heading.is_some_and(|row| row.names() != side) => continue,
                    Size::Any => down.0.len(),
                    Size::Exactly(height, width) if width == side => height,
                    Size::Square if side > 1 || first.inner_width() == 1 => side,
                    Size::Boxed(sides, _) if side < 32 && sides >> side & 1 == 1 => side,
                    _ => continue,
                };
                let gaps =
                    |top: usize| (1..height).filter(move |at| is_boxed && rows[top + at].gap > 0);
                for own in down.places(height).filter(|own| step(gaps(own.start), height).is_some())
                {
                    readings.extend(across.places(side).map(|columns| (own.clone(), columns)));
                }
            }
        }
        let sides = Vec::from_iter(readings.iter().map(|reading| reading.1.len()));
        let (side, flag) = match self.size {
            _ if sides.iter().min()? == sides.iter().max()? => (Some(sides[0]), ""),
            Size::Boxed(_, pick) => (pick(&sides, &solid), ", or give --boxes"),
            _ => (Some(width), ""),
        };
        readings.retain(|reading| Some(reading.1.len()) == side);
        let Ok([(own, columns)]) = <[_; 1]>::try_from(readings) else {
            return Some(Err(self.doubt(first.line, flag)));
        };
        Some(Ok(Table { rows: rows[own].iter().map(|&row| Cow::Borrowed(row)).collect(), columns }))
    }

    fn doubt(self, line: u64, flag: &str) -> Misfit {
        let doubt = "the edges of this table could be padding or labels, or part of it";
        (line, format!("{doubt}; leave no {} blank{flag}", self.noun))
    }

    /// Where the columns may lie: beside labels, and without any.
    fn columns(self, rows: &[&Row], filled: Range<usize>, has_blanks: bool) -> Vec<Span> {
        let width = rows[0].width;
        let mut plain = Span(filled.clone(), if has_blanks { 0..width } else { filled.clone() });
        // Bars draw each cell, so that only a frame is padding. A row with a space at each end may have none.
        if rows.iter().all(|row| row.style == Style::Bars) && width > 2 {
            let is_open = |row: &&Row| row.drawn.starts_with(' ') && row.drawn.ends_with(' ');
            let core = filled.start.min(1)..filled.end.max(width - 1);
            let is_shut = core.len() == width - 2 && !rows.iter().all(is_open);
            let is_tight = is_shut || matches!(self.size, Size::Any);
            plain = Span(core.clone(), if is_tight { core } else { 0..width });
        }
        let column = |at: usize| rows.iter().filter_map(move |row| row.cells().nth(at));
        let counts = |at: usize| are_labels(column(at)) || are_labels(column(at).rev());
        let longest = if matches!(self.size, Size::Any) { 1 } else { usize::MAX };
        let is_cell =
            |cell: &str| cell.chars().count() <= longest && cell.chars().all(self.is_symbol);
        let (first, last) = (column(filled.start), filled.end - 1);
        // Names may stand in the place of labels that count.
        let are_names = !first.clone().any(is_cell) && first.clone().min() != first.clone().max();
        if !are_names && !counts(filled.start) || plain.1.len() < 2 {
            return vec![plain];
        }
        let end = |span: &Range<usize>| if width > 2 && counts(last) { last } else { span.end };
        let labelled = Span(filled.start + 1..end(&plain.0), filled.start + 1..end(&plain.1));
        [labelled].into_iter().chain(first.clone().all(is_cell).then_some(plain)).collect()
    }
}
