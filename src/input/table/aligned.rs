//! Other ways to cut the rows of a table, which need all of them to be seen.

use super::text::BARS;
use super::{Row, Shape, Size};

/// A word of a drawing: its row, its part between bars, and its first and last places in that part.
#[derive(Clone, Copy)]
struct Word {
    row: usize,
    part: usize,
    ends: [usize; 2],
}

impl Shape {
    /// The rows without the separators that end some of them, if no cell is blank.
    pub(super) fn without_endings(self, rows: &[Row]) -> Option<Vec<Row>> {
        let is_full =
            |row: &Row| row.filled().count() + row.margins().iter().sum::<usize>() >= row.width;
        let cut = |row: &Row| row.with(row.cells().take(row.width - row.margins()[1]));
        rows.iter().all(is_full).then(|| rows.iter().map(cut).collect())
    }

    /// The rows without the blank columns that part their boxes.
    pub(super) fn without_gutters(self, rows: &[Row]) -> Option<Vec<Row>> {
        let mut is_used = vec![false; rows.iter().map(|row| row.width).max()?];
        for row in rows {
            is_used
                .iter_mut()
                .zip(row.cells())
                .for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
        }
        let first = is_used.iter().position(|&is_used| is_used)?;
        let gutters =
            (first..is_used.iter().rposition(|&is_used| is_used)?).filter(|&at| !is_used[at]);
        let side = is_used.iter().filter(|&&is_used| is_used).count();
        let bars = Vec::from_iter(gutters.enumerate().map(|(dropped, at)| at - first - dropped));
        let step = super::step(bars.iter().copied(), side).filter(|&step| 1 < step && step < side);
        let cut = |row: &Row| {
            let cells = row.cells().zip(&is_used).filter(|(_, is_used)| **is_used);
            let mut row = row.with(cells.map(|(cell, _)| cell));
            row.bars.clone_from(&bars);
            row
        };
        let is_even = rows.iter().all(|row| row.width == is_used.len() || row.is_hollow());
        step.filter(|_| is_even && matches!(self.size, Size::Boxed(..)))
            .map(|_| rows.iter().map(cut).collect())
    }

    /// The rows cut where their words line up, so that a blank is a cell. Something must show where
    /// a row ends: bars, equal lengths or the expected size.
    pub(super) fn aligned(self, rows: &[Row]) -> Option<Vec<Row>> {
        let solid = Vec::from_iter(rows.iter().filter(|row| !row.is_hollow()));
        let model = solid.get(solid.len() / 2).copied().or(rows.first())?;
        let (bars, is_sized) =
            (model.drawn.matches(BARS).count(), matches!(self.size, Size::Exactly(..)));
        let is_drawn = |row: &Row| {
            (!row.is_hollow() || row.is_blank())
                && row.drawn.matches(BARS).count() == bars
                && !(bars == 0 && is_sized && row.is_heading())
        };
        let drawn = || rows.iter().filter(|row| is_drawn(row));
        let length = |row: &Row| row.drawn.chars().count();
        let has_edge = bars > 0 || is_sized || drawn().all(|row| length(row) == length(model));
        // Where a mark stands for an empty cell, a blank is a cell that was lost.
        let has_marks =
            drawn().flat_map(Row::filled).any(|cell| cell.len() == 1 && ".-_*?".contains(cell));
        if !has_edge
            || has_marks && !is_sized
            || drawn().any(|row| row.drawn.is_empty() || row.drawn.contains('\t'))
        {
            return None;
        }
        let parts = |row: &Row| {
            Vec::from_iter(row.drawn.split(BARS).map(|part| Vec::from_iter(part.chars())))
        };
        let lines = Vec::from_iter(
            rows.iter().map(|row| if is_drawn(row) { parts(row) } else { Vec::new() }),
        );
        let mut words = words(&lines, false);
        let fits = |&(pitch, _): &(usize, usize)| {
            words.iter().all(|word| word.ends[1] - word.ends[0] + 1 < pitch)
        };
        let (pitch, end) = match [1, 0].map(|end| (pitch(&words, end), end)).into_iter().find(fits)
        {
            Some(lattice) => lattice,
            None if is_sized => return None,
            None => {
                words = self::words(&lines, true);
                (1, 0)
            }
        };
        // Where each part's first cell is among those of a row.
        let mut starts = vec![0];
        for part in 0..=bars {
            let own = words.iter().find(|word| word.part == part);
            let phase = own.or(words.last()).map_or(1, |word| word.ends[end] % pitch);
            let width = lines.iter().filter_map(|line| line.get(part)).map(Vec::len).max()?;
            let is_outside = own.is_none() && (part == 0 || part == bars);
            starts.push(
                starts[part] + if is_outside { 0 } else { (phase..width).step_by(pitch).count() },
            );
        }
        let mut cells = vec![vec![String::new(); starts[bars + 1]]; rows.len()];
        for word in words {
            let letters = &lines[word.row][word.part][word.ends[0]..=word.ends[1]];
            cells[word.row][starts[word.part] + word.ends[end] / pitch] =
                String::from_iter(letters);
        }
        starts.dedup();
        let cut = |(row, cells): (&Row, &Vec<String>)| {
            let mut cut = if is_drawn(row) {
                row.with(cells.iter().map(String::as_str))
            } else {
                row.clone()
            };
            cut.bars.clone_from(&starts);
            cut.is_packed = pitch == 1;
            cut
        };
        Some(rows.iter().zip(&cells).map(cut).collect())
    }
}

/// The words of a drawing, or if `is_packed` its characters.
fn words(lines: &[Vec<Vec<char>>], is_packed: bool) -> Vec<Word> {
    let mut words = Vec::<Word>::new();
    for (row, line) in lines.iter().enumerate() {
        for (part, letters) in line.iter().enumerate() {
            for at in (0..letters.len()).filter(|&at| letters[at] != ' ') {
                match words.last_mut().filter(|_| !is_packed && at > 0 && letters[at - 1] != ' ') {
                    Some(word) => word.ends[1] = at,
                    None => words.push(Word { row, part, ends: [at; 2] }),
                }
            }
        }
    }
    words
}

/// The longest step at which one `end` of the words comes in every part. It is 2 if nothing shows it.
fn pitch(words: &[Word], end: usize) -> usize {
    let (mut firsts, mut pitch) = (std::collections::BTreeMap::new(), 0);
    for word in words {
        let mut distance =
            firsts.entry(word.part).or_insert(word.ends[end]).abs_diff(word.ends[end]);
        while distance > 0 {
            (pitch, distance) = (distance, pitch % distance);
        }
    }
    if pitch == 0 { 2 } else { pitch }
}
