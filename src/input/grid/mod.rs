//! The one reader of drawn grids: boards of queens, their solutions, and numbered tours.
//!
//! It finds the cells, and leaves their meaning to the puzzle. Frames, labels and padding are dropped
//! only where exactly a board is left.

mod row;

use std::ops::Range;

pub(crate) use row::{Row, Style, are_labels, is_frame, lists};

/// Rows that run on without a break are answered once they are this many.
const MANY_ROWS: usize = 1 << 16;

/// The boards that a puzzle expects.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// Squares of any side, with a letter in each cell, so that cells may stand side by side.
    Square,
    /// This many rows and columns of numbers.
    Numbers(usize, usize),
}

/// The cells of one board.
pub(crate) struct Grid<'a> {
    rows: Vec<&'a Row>,
    columns: Range<usize>,
}

/// A line, and what is wrong there.
pub(crate) type Misfit = (u64, String);

impl<'a> Grid<'a> {
    /// The line of the first row.
    pub fn top(&self) -> u64 {
        self.rows[0].line
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Each cell row by row, with its line and its square.
    pub fn cells(&self) -> impl Iterator<Item = (u64, (u32, u32), &'a str)> + Clone {
        (0..).zip(&self.rows).flat_map(|(index, &row)| {
            let cells = row.cells().take(self.columns.end).skip(self.columns.start);
            (0..).zip(cells).map(move |(column, cell)| (row.line, (index, column), cell))
        })
    }
}

impl Shape {
    /// The rows of one of a line's [`lists`].
    pub fn rows(self, line: u64, list: &str) -> Vec<Row> {
        Row::all(line, list, matches!(self, Self::Square))
    }

    /// The one board that these rows draw. There must be a row.
    pub fn grid(self, rows: &[Row]) -> Result<Grid<'_>, Misfit> {
        self.fit(rows).ok_or_else(|| self.misfit(rows))
    }

    /// The boards that these rows draw, with nothing between them. Filler alone is none.
    pub fn grids(self, mut rows: &[Row]) -> Vec<Result<Grid<'_>, Misfit>> {
        if rows.is_empty() {
            return Vec::new();
        }
        let whole = self.fit(rows);
        let is_filler = |row: &Row| row.is_hollow() && row.style != Style::Bars;
        if rows.iter().all(is_filler) && whole.as_ref().is_none_or(|grid| grid.height() == 1) {
            return Vec::new();
        } else if let Some(grid) = whole {
            return vec![Ok(grid)];
        }
        let (all, mut grids) = (rows, Vec::new());
        while let Some(first) = rows.iter().find(|row| !row.is_hollow()) {
            let solid = rows.iter().filter(|row| !row.is_hollow());
            let run = Vec::from_iter(solid.take_while(|row| row.width == first.width));
            let heights = Vec::from_iter(spans(&run).iter().map(|span| self.height(span.len())));
            // A column of queens is no pile of boards with one square each.
            let least = if matches!(self, Self::Square) { 2 } else { 1 };
            let height = heights.iter().find(|&&height| height >= least && run.len() % height == 0);
            let height = height.copied().unwrap_or(run.len().max(heights[0]));
            for _ in 0..run.len().div_ceil(height) {
                let mut solid = (1..).zip(rows).filter(|(_, row)| !row.is_hollow());
                let end = solid.nth(height - 1).map_or(rows.len(), |(end, _)| end);
                grids.push(self.grid(&rows[..end]));
                rows = &rows[end..];
            }
        }
        // Among broken rows, one with a single square is no board of its own.
        let has_speck = grids.iter().flatten().any(|grid| grid.cells().nth(1).is_none());
        if grids.is_empty() || has_speck && grids.iter().any(Result::is_err) {
            return vec![Err(self.misfit(all))];
        }
        grids
    }

    /// Whether the rows are a board that more rows would not make into another.
    fn is_whole(self, rows: &[Row]) -> bool {
        self.fit(rows).is_some_and(|grid| grid.height() > 1 || matches!(self, Self::Numbers(..)))
    }

    fn height(self, width: usize) -> usize {
        if let Self::Numbers(height, _) = self { height } else { width }
    }

    /// Tries the rows as they are, and then without more and more of what may be no part of a board.
    fn fit(self, rows: &[Row]) -> Option<Grid<'_>> {
        let mut rows = Vec::from_iter(rows);
        if let (Self::Numbers(..), Some(grid)) = (self, self.exactly(&rows)) {
            return Some(grid);
        }
        let has_heading = rows.first()?.is_heading();
        rows.drain(..usize::from(has_heading));
        // Numbers below a board could be the next solution, unless they repeat its heading.
        rows.pop_if(|row| row.is_heading() && (has_heading || row.typed().starts_with(['a', 'A'])));
        self.exactly(&rows)
            .or_else(|| {
                // Markdown needs a heading, which may be empty.
                let (first, rest) = rows.split_first()?;
                let is_above_rule = rest.first()?.line == first.line + 2;
                let is_heading = first.style == Style::Bars && first.filled().next().is_none();
                self.exactly(rest).filter(|_| is_heading && is_above_rule)
            })
            .or_else(|| self.exactly(&without_filler(&rows)))
    }

    fn exactly<'a>(self, rows: &[&'a Row]) -> Option<Grid<'a>> {
        let (height, width) = match self {
            Self::Square => (rows.len(), rows.len()),
            Self::Numbers(height, width) => (height, width),
        };
        let first = rows.first().filter(|_| rows.len() == height)?;
        if rows.iter().any(|row| row.width != first.width) {
            return None;
        }
        let columns = spans(rows).into_iter().find(|span| span.len() == width)?;
        Some(Grid { rows: rows.to_vec(), columns })
    }

    fn misfit(self, all: &[Row]) -> Misfit {
        let mut rows = without_filler(&Vec::from_iter(all));
        if rows.is_empty() {
            rows.extend(all);
        }
        let (first, found, top) = (rows[0], rows.len(), rows[0].line);
        if let Self::Numbers(height, columns) = self {
            let board = format!("{height}x{columns}");
            let mut lengths = rows.iter().map(|row| (row.line, row.filled().count()));
            return if let Some((line, length)) = lengths.find(|row| row.1 != columns) {
                let fault = format!("a row of the {board} board has {columns} numbers");
                (line, format!("{fault}, not {length}; check the size, or write squares as 0,2"))
            } else if found < height {
                (top, format!("the board stops after {found} rows; check that it is {board}"))
            } else {
                (
                    top,
                    format!("these {found} rows do not line up as a {board} board; check the size"),
                )
            };
        }
        let width_of = |row: &Row| spans(&[row])[0].len();
        let width = width_of(first);
        if let Some(row) = rows.iter().find(|row| row.width != first.width) {
            let fault = format!("this row has {} squares", width_of(row));
            (row.line, format!("{fault}, but that on line {top} has {width}; draw every square"))
        } else if found < width {
            (top, format!("the board stops after {found} of its {width} rows; draw every row"))
        } else {
            let remedy = "draw a square board, with . for each empty square";
            let line = rows[width.min(found - 1)].line;
            (line, format!("there are {found} rows of {width} squares; {remedy}"))
        }
    }
}

/// Drops the hollow rows that are unlike the others, and the rules and blank rows at either end.
fn without_filler<'a>(rows: &[&'a Row]) -> Vec<&'a Row> {
    let solid = Vec::from_iter(rows.iter().filter(|row| !row.is_hollow()));
    let (Some(first), Some(last)) = (solid.first(), solid.last()) else { return Vec::new() };
    let framing = |row: &Row| if row.style == Style::Bars { 2 } else { 0 };
    let uses = |mark: &str| {
        let blanks = |row: &Row| if mark.is_empty() { framing(row) } else { 0 };
        solid.iter().any(|row| row.cells().filter(|&cell| cell == mark).count() > blanks(row))
    };
    let used = ["", "-", "_"].map(|mark| (mark, uses(mark)));
    let is_row = |row: &&Row| {
        let mark = row.filled().next().unwrap_or_default();
        let is_inside = (first.line..=last.line).contains(&row.line);
        let is_drawn = row.style == Style::Bars || row.style == Style::Other && !mark.is_empty();
        !row.is_hollow()
            || row.width == first.width && used.contains(&(mark, true)) && (is_inside || is_drawn)
    };
    rows.iter().copied().filter(is_row).collect()
}

/// The columns that may be the board's, the likeliest first. The rows have one width.
fn spans(rows: &[&Row]) -> Vec<Range<usize>> {
    let width = rows[0].width;
    let margins = rows.iter().map(|row| {
        let is_blank = |cell: &&str| cell.is_empty();
        (row.cells().take_while(is_blank).count(), row.cells().rev().take_while(is_blank).count())
    });
    let (left, right) = margins.fold((width, width), |a, b| (a.0.min(b.0), a.1.min(b.1)));
    let has_bars = rows.iter().all(|row| row.style == Style::Bars);
    let frame = usize::from(has_bars && left.min(right) > 0 && width > 2);
    let inner = frame..width - frame;
    let is_labels = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.cells().nth(column));
        usize::from(are_labels(cells.clone()) || are_labels(cells.rev()))
    };
    let start = inner.start + is_labels(inner.start);
    let end = inner.end - is_labels(inner.end - 1) * (start - inner.start);
    let mut others = Vec::new();
    if has_bars && frame == 0 && right > 0 {
        others.push(start..width - 1);
    }
    if left + right > 0 && rows.iter().all(|row| row.filled().count() + left + right == width) {
        others.push(left.max(start)..width - right);
    }
    if rows.iter().all(|row| row.is_open) {
        others.push(0..width);
    }
    others.retain(|span| span.len() > 1);
    [start..end, inner].into_iter().filter(|span| !span.is_empty()).chain(others).collect()
}

/// Rows that wait for the end of their board.
#[derive(Default)]
pub(crate) struct Pending {
    rows: Vec<Row>,
    /// How many came before the last blank line.
    earlier: usize,
}

impl Pending {
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Adds rows. It gives back whole boards if very many have run on.
    pub fn add(&mut self, rows: Vec<Row>, shape: Shape) -> Vec<Row> {
        self.rows.extend(rows);
        let length = self.rows.len();
        let is_due = length >= MANY_ROWS && {
            let height = shape.height(spans(&[&self.rows[0]])[0].len());
            length.is_multiple_of(height)
        };
        if is_due { self.all() } else { Vec::new() }
    }

    /// What a blank line ends, in order: a board or what `is_list`, and any rows left before it. A board
    /// that is not yet whole goes on after the blank line.
    pub fn pause(&mut self, shape: Shape, is_list: impl Fn(&[Row]) -> bool) -> [Vec<Row>; 2] {
        let Some(first) = self.rows.first().filter(|_| self.earlier < self.rows.len()) else {
            return Default::default();
        };
        let height = shape.height(first.width);
        let is_long = height > 1 && self.rows.len() > 2 * height + 2;
        let least = shape.height(first.filled().count().saturating_sub(2));
        if is_list(&self.rows[self.earlier..]) || shape.is_whole(&self.rows[self.earlier..]) {
            let last = self.rows.split_off(self.earlier);
            [self.all(), last]
        } else if is_long || self.rows.len() >= least && shape.is_whole(&self.rows) {
            [self.all(), Vec::new()]
        } else {
            self.earlier = self.rows.len();
            Default::default()
        }
    }

    /// All the rows, in two parts if those after the last blank line are a board.
    pub fn end(&mut self, shape: Shape) -> [Vec<Row>; 2] {
        let is_apart = self.earlier > 0 && shape.is_whole(&self.rows[self.earlier..]);
        let last = if is_apart { self.rows.split_off(self.earlier) } else { Vec::new() };
        [self.all(), last]
    }

    fn all(&mut self) -> Vec<Row> {
        std::mem::take(self).rows
    }
}
