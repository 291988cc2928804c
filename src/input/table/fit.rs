//! Finds the tables in rows, by dropping headings, labels, frames and padding.

use std::borrow::Cow;

use super::{Misfit, Row, Shape, Size, Style, Table, are_labels, step};

/// The most blank columns beside a table whose cells may be blank too.
const WIDEST_MARGIN: usize = 32;

/// The most empty rows between two such tables.
const TALLEST_GAP: usize = 3;

/// Tables, or the doubt about which they are. `None` if the rows are no whole tables.
pub(super) type Fit<'a> = Option<Result<Vec<Table<'a>>, Misfit>>;

/// What was dropped above or below the rows.
#[derive(Clone, Copy)]
struct Heading {
    /// How many columns it names.
    names: usize,
    /// Whether it counts only together with labels.
    needs_labels: bool,
}

impl Shape {
    /// The one table that these rows draw. There must be a row.
    pub fn table(self, rows: &[Row]) -> Result<Table<'_>, Misfit> {
        let only = |mut tables: Vec<_>| tables.pop().filter(|_| tables.is_empty());
        self.fit(rows).transpose()?.and_then(only).ok_or_else(|| self.misfit(rows))
    }

    pub(super) fn fit(self, rows: &[Row]) -> Fit<'_> {
        self.fit_as_cut(rows).or_else(|| {
            [Self::without_endings, Self::aligned, Self::without_gutters].iter().find_map(|recut| {
                let rows = recut(self, rows)?;
                Some(
                    self.fit_as_cut(&rows)?
                        .map(|all| all.into_iter().map(Table::into_owned).collect()),
                )
            })
        })
    }

    /// Tries the rows as they are, and then without more and more of those that may name columns.
    fn fit_as_cut(self, rows: &[Row]) -> Fit<'_> {
        let top = rows.iter().position(|row| !row.is_hollow()).unwrap_or(0);
        let bottom = rows.iter().rposition(|row| !row.is_hollow()).unwrap_or(0);
        let without = |is_dropped: &dyn Fn(usize) -> bool, needs_labels: bool| {
            let dropped = (0..rows.len()).filter(|&at| is_dropped(at));
            let names = dropped.map(|at| rows[at].filled().count()).min()?;
            let kept = (0..rows.len()).filter(|&at| !is_dropped(at)).map(|at| &rows[at]);
            self.fit_rows(kept.collect(), Some(Heading { names, needs_labels }))
        };
        let [has_top, has_bottom] =
            [top, bottom].map(|at| rows.get(at).is_some_and(Row::is_heading));
        let (is_top, is_bottom) = (|at| has_top && at == top, |at| has_bottom && at == bottom);
        let headed = |needs_labels: bool| {
            (has_top || has_bottom).then_some(())?;
            without(&|at| is_top(at) || is_bottom(at), needs_labels)
                .or_else(|| without(&is_top, needs_labels))
                .or_else(|| without(&is_bottom, needs_labels))
                .or_else(|| without(&|at| rows[at].is_heading(), needs_labels))
        };
        // Markdown needs a heading, which may be empty.
        let is_markdown = matches!(rows, [first, second, third, ..]
            if first.is_blank() && first.style == Style::Bars && second.is_after_rule && !third.is_after_rule);
        headed(!matches!(self.size, Size::Any))
            .or_else(|| {
                self.fit_rows(rows.get(1..).filter(|_| is_markdown)?.iter().collect(), None)
            })
            .or_else(|| self.fit_rows(rows.iter().collect(), None))
            .or_else(|| headed(false))
    }

    /// Tries each size.
    fn fit_rows<'a>(self, mut rows: Vec<&'a Row>, heading: Option<Heading>) -> Fit<'a> {
        if matches!(self.size, Size::Any) {
            rows.truncate(rows.iter().rposition(|row| !row.is_blank())? + 1);
            rows.drain(..rows.iter().position(|row| !row.is_blank())?);
        }
        let is_solid = |row: &&Row| !row.is_hollow() || matches!(self.size, Size::Any);
        let solid = Vec::from_iter(rows.iter().copied().filter(is_solid));
        let width = solid.first().or(rows.first())?.width;
        if solid.iter().any(|row| row.width != width) {
            return None;
        }
        let [left, right] = margins(&solid, width);
        let span = width.saturating_sub(left + right);
        // A mark is a cell if the solid rows use it, or if they have no other for an empty cell.
        let is_cell = |mark: &str| {
            let mut cells = solid.iter().flat_map(|row| row.cells().skip(left).take(span));
            let is_empty = |cell: &str| {
                !cell.contains(|c: char| c.is_alphanumeric() && c != '0' || "♛♕👑".contains(c))
            };
            cells.clone().any(|cell| cell == mark) || !cells.any(is_empty)
        };
        let has_blanks = !matches!(self.size, Size::Any)
            && (span < width || solid.len() < rows.len())
            && is_cell("");
        if solid.len() < rows.len() {
            let marks = [("", has_blanks), ("-", is_cell("-")), ("_", is_cell("_"))];
            let is_unused =
                |row: &Row| marks.contains(&(row.filled().next().unwrap_or_default(), false));
            rows.retain(|row| is_solid(row) || row.width == width && !is_unused(row));
        }
        let widths = (span.saturating_sub(2).max(1)..=width)
            .filter(|&side| side <= span || has_blanks && width - side <= WIDEST_MARGIN)
            .filter(|&side| heading.is_none_or(|heading| side <= heading.names));
        let mut fits = Vec::from_iter(widths.filter_map(|side| {
            let height = match self.size {
                Size::Any => rows.len(),
                Size::Exactly(height, width) => (width == side).then_some(height)?,
                Size::Square => side,
                Size::Boxed(sides, _) => (side < 32 && sides >> side & 1 == 1).then_some(side)?,
            };
            let tables = |stack: Vec<Vec<&'a Row>>| {
                let starts = stack.iter().map(|rows| self.starts(rows, side, heading, has_blanks));
                let starts = starts.collect::<Option<Vec<_>>>()?;
                let table = |(rows, start): (Vec<&'a Row>, Result<usize, ()>)| {
                    Ok(Table {
                        rows: rows.into_iter().map(Cow::Borrowed).collect(),
                        columns: start?..start? + side,
                    })
                };
                Some(stack.into_iter().zip(starts).map(table).collect::<Result<Vec<_>, ()>>())
            };
            let mut readings = self.stacks(&rows, height).into_iter().filter_map(tables);
            let first = readings.next()?;
            Some((side, if readings.next().is_some() { Err(()) } else { first }))
        }));
        let sides = Vec::from_iter(fits.iter().map(|fit| fit.0));
        let side = match self.size {
            _ if sides.len() < 2 => Some(*sides.first()?),
            Size::Boxed(_, pick) => pick(&sides, &rows),
            Size::Square => sides.contains(&width).then_some(width),
            Size::Any | Size::Exactly(..) => Some(sides[0]),
        };
        fits.retain(|fit| Some(fit.0) == side);
        let flag = if side.is_none() && matches!(self.size, Size::Boxed(..)) {
            ", or give --boxes"
        } else {
            ""
        };
        let (first, last, noun) = (rows[0].line, rows[rows.len() - 1].line, self.noun);
        Some(fits.pop().and_then(|fit| fit.1.ok()).ok_or_else(|| {
            let doubt = "the edges could be padding and labels, or part of the table";
            (
                first,
                format!("in lines {first} to {last} {doubt}; write . in each empty {noun}{flag}"),
            )
        }))
    }

    /// The ways, up to two, in which the rows are tables of this height with hollow rows between them.
    fn stacks<'a>(self, rows: &[&'a Row], height: usize) -> Vec<Vec<Vec<&'a Row>>> {
        let is_solid = |at: &usize| !rows[*at].is_hollow() || matches!(self.size, Size::Any);
        let solid = Vec::from_iter((0..rows.len()).filter(is_solid));
        let is_pile =
            |tables: usize| height == 1 && tables > 1 && !matches!(self.size, Size::Exactly(..));
        let is_even =
            |table: &Vec<&Row>| step((1..height).filter(|&at| table[at].gap > 0), height).is_some();
        // Inside a table, one hollow row may part the bands of boxes.
        let is_compact = |table: &[usize]| {
            let cuts = (1..height).filter(|&at| table[at] > table[at - 1] + 1);
            let bands = step(cuts, height).filter(|_| matches!(self.size, Size::Boxed(..)));
            table[height - 1] - table[0] + 2 == height + bands.map_or(1, |band| height / band)
        };
        let mut stacks = Vec::new();
        if !solid.is_empty() && solid.len() % height == 0 && solid.chunks(height).all(is_compact) {
            stacks.push(Vec::from_iter(
                solid.chunks(height).map(|table| table.iter().map(|&at| rows[at]).collect()),
            ));
        } else if let (Some(&first), Some(&last)) = (solid.first(), solid.last()) {
            for (top, gap) in (first.saturating_sub(height - 1)..=first)
                .flat_map(|top| (0..=TALLEST_GAP).map(move |gap| (top, gap)))
            {
                let tops = (top..=last).step_by(height + gap);
                let is_inside = |at: &usize| (at - top) % (height + gap) < height;
                let is_new = gap == 0 || tops.clone().nth(1).is_some();
                if stacks.len() < 2
                    && is_new
                    && tops.clone().all(|top| top + height <= rows.len())
                    && solid.iter().all(is_inside)
                {
                    stacks.push(tops.map(|top| rows[top..top + height].to_vec()).collect());
                }
            }
        } else if rows.len() == height
            && height == rows[0].width - if rows[0].style == Style::Bars { 2 } else { 0 }
        {
            stacks.push(vec![rows.to_vec()]);
        }
        stacks.retain(|stack: &Vec<Vec<&Row>>| !is_pile(stack.len()) && stack.iter().all(is_even));
        stacks
    }

    /// The first of the table's `side` columns, if there is one, and an error if there are several.
    fn starts(
        self,
        rows: &[&Row],
        side: usize,
        heading: Option<Heading>,
        has_blanks: bool,
    ) -> Option<Result<usize, ()>> {
        let width = rows[0].width;
        let [left, right] = margins(rows, width);
        let column =
            |at: usize| rows.iter().map(move |row| row.cells().nth(at).unwrap_or_default());
        let is_labels = |at: usize| {
            width > side && left < width && (are_labels(column(at)) || are_labels(column(at).rev()))
        };
        let end = width - right;
        // Bars draw each cell, so that nothing but a frame is padding. A row that begins and ends with a
        // space may have none.
        let has_bars =
            rows.iter().all(|row| row.style == Style::Bars) && !matches!(self.size, Size::Any);
        let is_open = rows.iter().all(|row| row.drawn.starts_with(' ') && row.drawn.ends_with(' '));
        let frame = usize::from(has_bars && left.min(right) > 0 && !is_open);
        let most_padding = if has_bars {
            1
        } else if has_blanks {
            width
        } else {
            0
        };
        let is_padded = |before: usize, after: usize, free: [usize; 2]| {
            let padding =
                if has_bars { [before, after] } else { [free[0] - before, free[1] - after] };
            before.min(after) >= frame && padding.iter().all(|&padding| padding <= most_padding)
        };
        let spare = width.checked_sub(side)?;
        let is_start = |&start: &usize| is_padded(start, spare - start, [left, right]);
        let mut plain = (spare.saturating_sub(right)..=left.min(spare)).filter(is_start);
        let (is_left, is_right) = (is_labels(left), is_labels(end.saturating_sub(1)));
        let after = spare.checked_sub(left + 1);
        let labelled = if is_left
            && (is_right && after == Some(right + 1)
                || after
                    .is_some_and(|after| after <= right && is_padded(left, after, [left, right])))
        {
            Some((left + 1, left))
        } else {
            let start = spare.checked_sub(right + 1).filter(|&start| is_right && start <= left);
            start
                .filter(|&start| is_padded(start, right, [left, right]))
                .map(|start| (start, end - 1))
        };
        match (labelled, plain.next(), plain.next()) {
            (Some((_, labels)), Some(_), _)
                if heading.is_none()
                    && column(labels).all(|cell| cell.chars().all(self.is_symbol)) =>
            {
                Some(Err(()))
            }
            (Some((start, _)), ..) => Some(Ok(start)),
            _ if heading.is_some_and(|heading| heading.needs_labels) => None,
            (None, start, other) => start.map(|start| other.map_or(Ok(start), |_| Err(()))),
        }
    }
}

/// The columns at the left and at the right that are blank in all the rows.
fn margins(rows: &[&Row], width: usize) -> [usize; 2] {
    let margins = rows.iter().map(|row| row.margins());
    margins.fold([width; 2], |least, own| [least[0].min(own[0]), least[1].min(own[1])])
}
