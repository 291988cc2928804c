//! Gathers the rows that belong together.
//!
//! Blank lines part tables, but also the bands or the rows of one. So short parts are held until a wider
//! gap or a long part shows their end. Nothing is cut into tables before that, since one lost row would
//! join the halves of two.

use super::misfit::inner_width;
use super::{Row, Shape, Size};

/// Whole tables are let go once this many rows are held, so that memory stays flat.
const MANY_ROWS: usize = 9 << 12;

/// The most rows that are held after that, to make the last table whole.
const MORE_ROWS: usize = 1 << 12;

/// The most blank lines inside a table.
const WIDEST_GAP: usize = 2;

/// Rows that wait for the end of their tables. Each method gives the groups that have ended.
pub(crate) struct Pending {
    shape: Shape,
    rows: Vec<Row>,
    /// How many came before the last blank line.
    earlier: usize,
    /// The blank lines just passed.
    gap: usize,
    is_after_rule: bool,
    /// The rows of the first table, once very many are held.
    height: Option<usize>,
}

impl Pending {
    pub fn new(shape: Shape) -> Self {
        Self { shape, rows: Vec::new(), earlier: 0, gap: 0, is_after_rule: false, height: None }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Adds a row. What it gives back has run on for very long, and may not have ended.
    pub fn add(&mut self, mut row: Row) -> Vec<Row> {
        (row.gap, row.is_after_rule) =
            (std::mem::take(&mut self.gap), std::mem::take(&mut self.is_after_rule));
        self.rows.push(row);
        let held = self.rows.len();
        if held < MANY_ROWS {
            return Vec::new();
        }
        // The rows from the top of one table to that of the next.
        let period = *self.height.get_or_insert_with(|| {
            let fit = |rows: usize| self.shape.fit(&self.rows[..rows]).is_some();
            (1..MORE_ROWS).find(|&rows| fit(rows) && fit(2 * rows) && fit(3 * rows)).unwrap_or(0)
        });
        if held.is_multiple_of(period) || held >= MANY_ROWS + MORE_ROWS {
            self.take()
        } else {
            Vec::new()
        }
    }

    /// Takes a rule. Two together are one table's lower edge and the next one's upper.
    pub fn rule(&mut self) -> Vec<Vec<Row>> {
        let is_second = std::mem::replace(&mut self.is_after_rule, true) && self.gap == 0;
        self.gap = 0;
        if is_second && self.is_whole(&self.rows) { self.end() } else { Vec::new() }
    }

    /// Takes a blank line, which also ends rows that are `is_list`.
    pub fn pause(&mut self, is_list: impl Fn(&[Row]) -> bool) -> Vec<Vec<Row>> {
        self.gap += 1;
        let (before, part) = self.rows.split_at(self.earlier);
        let Some(last) = part.last() else {
            let inside = self.rows.iter().skip(1).map(|row| row.gap).find(|&gap| gap > 0);
            return if self.gap > inside.unwrap_or(WIDEST_GAP) { self.end() } else { Vec::new() };
        };
        let height =
            if let Size::Exactly(height, _) = self.shape.size { height } else { inner_width(last) };
        let band = 1 + before.iter().skip(1).take_while(|row| row.gap == 0).count();
        // One table's last band and the next one's first need no blank line between them.
        let is_seam =
            band > 1 && part.len() == 2 * band && (before.len() + band).is_multiple_of(height);
        let is_long = height > 1 && 3 * part.len() > 2 * height || self.is_whole(part);
        // Uneven parts that have a row too few or too many end here, and the next table may be sound.
        let rest = (self.rows.len() + 1) % height;
        let is_damaged = !before.is_empty()
            && !is_seam
            && self.rows.len() + 1 >= height
            && rest <= 2
            && !self
                .rows
                .chunk_by(|_, next| next.gap == 0)
                .rev()
                .take(height)
                .all(|part| part.len() % band == 0);
        if is_long && !is_seam || is_list(part) {
            let last = self.rows.split_off(self.earlier);
            vec![self.take(), last]
        } else if is_damaged {
            vec![self.take()]
        } else {
            self.earlier = self.rows.len();
            Vec::new()
        }
    }

    /// All the rows, in two groups if those after the last blank line are a table.
    pub fn end(&mut self) -> Vec<Vec<Row>> {
        let is_apart = self.earlier > 0 && self.is_whole(&self.rows[self.earlier..]);
        let last = is_apart.then(|| self.rows.split_off(self.earlier));
        Some(self.take()).filter(|rows| !rows.is_empty()).into_iter().chain(last).collect()
    }

    /// All the rows if they are whole tables, for when the next line may be long in coming.
    pub fn take_whole(&mut self) -> Vec<Row> {
        if self.is_whole(&self.rows) { self.take() } else { Vec::new() }
    }

    /// Whether the rows are tables that more rows would not make into others.
    fn is_whole(&self, rows: &[Row]) -> bool {
        let is_speck = rows.len() < 2 && !matches!(self.shape.size, Size::Exactly(..));
        !is_speck && self.shape.fit(rows).is_some()
    }

    fn take(&mut self) -> Vec<Row> {
        (self.earlier, self.height) = (0, None);
        std::mem::take(&mut self.rows)
    }
}
