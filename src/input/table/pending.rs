//! Gathers the rows that belong together.
//!
//! Blank lines part tables, but also the bands or the rows of one. So short parts are held until a wider
//! gap or a long part shows their end. Nothing is cut into tables before that, since one lost row would
//! join the halves of two.

use std::mem::take;

use super::{Row, Shape, Style};

/// Whole tables are let go once this many rows are held, so that memory stays flat.
pub(crate) const MANY_ROWS: usize = 9 << 12;

/// The most blank lines inside a table.
const WIDEST_GAP: usize = 2;

/// Rows that wait for the end of their tables. Each method gives the groups that have ended.
#[derive(Default)]
pub(crate) struct Pending {
    pub rows: Vec<Row>,
    /// How many came before the last blank line, and whether their parts differ in length.
    earlier: usize,
    is_uneven: bool,
    /// The blank lines just passed, or else whether a rule was.
    gap: usize,
    is_after_rule: bool,
}

impl Pending {
    /// Adds a row. What it gives back has run on for very long, and may not have ended.
    pub fn add(&mut self, row: Row, shape: Shape) -> Vec<Row> {
        self.rows.push(Row {
            gap: take(&mut self.gap),
            is_after_rule: take(&mut self.is_after_rule),
            ..row
        });
        let (held, rows) = (self.rows.len(), &self.rows);
        let fits = |height: &usize| rows.get(..*height).is_some_and(|top| shape.fit(top).is_some());
        let height = || (shape.height(&rows[0]).max(4) - 2..=shape.height(&rows[0])).find(fits);
        let is_whole = || height().is_some_and(|height| held % height == 0);
        let is_due = held >= MANY_ROWS && (is_whole() || held >= 2 * MANY_ROWS.max(rows[0].width));
        if is_due { self.all() } else { Vec::new() }
    }

    /// Takes a rule. Two together are one table's lower edge and the next one's upper.
    pub fn rule(&mut self, shape: Shape) -> Option<Vec<Row>> {
        let is_second = take(&mut self.gap) == 0 && self.is_after_rule;
        self.is_after_rule = true;
        is_second.then(|| self.take_whole(shape))
    }

    /// Takes a blank line, which also ends rows that are `is_list`.
    pub fn pause(&mut self, shape: Shape, is_list: impl Fn(&[Row]) -> bool) -> [Vec<Row>; 2] {
        self.gap += 1;
        let (before, part) = self.rows.split_at(self.earlier);
        let Some(last) = part.last().filter(|last| last.style != Style::Title) else {
            let inside = self.rows.iter().skip(1).map(|row| row.gap).find(|&gap| gap > 0);
            let is_over = part.is_empty() && self.gap > inside.unwrap_or(WIDEST_GAP);
            return [if is_over { self.all() } else { Vec::new() }, Vec::new()];
        };
        let (height, held) = (shape.height(last), self.rows.len());
        let band = self.rows.chunk_by(|_, next| next.gap == 0).next().map_or(1, <[_]>::len);
        // Where a band is due, a long part may be the end of one table and the start of the next.
        let is_due =
            band > 1 && height % band == 0 && before.len() % height != 0 && part.len() % band == 0;
        let least = if shape.is_boxed() { 2 * height / 3 + 1 } else { height };
        let is_long =
            height > 1 && part.len() >= least || last.width > 1 && shape.fit(part).is_some();
        self.is_uneven |= part.len() % band != 0 || height % band != 0 || is_long;
        if is_long && !(is_due && shape.is_boxed()) || is_list(part) {
            let last = self.rows.split_off(self.earlier);
            [self.all(), last]
        } else if self.is_uneven && (held >= least && (held + 1) % height <= 2 || held > 2 * height)
        {
            // A table with a row too few or too many ends here, and the next may be sound.
            [self.all(), Vec::new()]
        } else {
            self.earlier = held;
            Default::default()
        }
    }

    /// All the rows, in two groups if those after the last blank line are a table.
    pub fn end(&mut self, shape: Shape) -> [Vec<Row>; 2] {
        let [earlier, last] = self.pause(shape, |_| false);
        if self.rows.is_empty() { [earlier, last] } else { [earlier, self.all()] }
    }

    /// All the rows if they are whole tables, for when the next line may be long in coming.
    pub fn take_whole(&mut self, shape: Shape) -> Vec<Row> {
        let is_whole = self.rows.len() > 1 && shape.tables(&self.rows).iter().all(Result::is_ok);
        if is_whole && !self.rows.iter().all(Row::is_hollow) { self.all() } else { Vec::new() }
    }

    fn all(&mut self) -> Vec<Row> {
        (self.earlier, self.is_uneven) = (0, false);
        take(&mut self.rows)
    }
}
