//! Drawings in which a blank is a cell, so that only the places of the words tell their columns.

use super::{Row, Shape, Size, Style};
use crate::input::square::BARS;

/// Whether the rows have several cells between bars, and spaces in different places.
pub(super) fn has_gaps(rows: &[Row]) -> bool {
    let mut barred = rows.iter().filter(|row| row.drawn.contains(BARS) && !row.is_heading());
    let spaces = |row: &Row| Vec::from_iter(row.drawn.chars().map(|letter| letter == ' '));
    barred.clone().any(|row| row.style != Style::Bars || row.inner_width() == 1)
        && barred.next().map(spaces).is_some_and(|first| barred.any(|row| spaces(row) != first))
}

impl Shape {
    /// The rows cut every `pitch` characters, counting from each bar on the right, unless that cuts a word.
    pub(super) fn aligned(self, rows: &[Row], pitch: usize) -> Option<Vec<Row>> {
        let model = rows.iter().filter(|row| !row.is_hollow()).nth(1).or(rows.last())?;
        let bars = model.drawn.matches(BARS).count();
        let is_sized = matches!(self.size, Size::Exactly(..));
        let is_row = |row: &Row| !(row.is_hollow() || is_sized && row.is_heading());
        let is_like = |row: &Row| row.drawn.matches(BARS).count() == bars && !row.is_listed;
        let is_drawn = |row: &&Row| is_like(row) && (is_row(row) || row.is_blank());
        let lines = || rows.iter().filter(is_drawn).map(|row| &row.drawn);
        // Something must show where a row ends. Beside a mark for an empty cell, a blank is a lost one.
        let is_even = lines().all(|line| line.len() == model.drawn.len());
        let has_edge = bars > 0 || is_even && self.is_boxed();
        let has_marks = lines().any(|line| line.contains(['.', '-', '_', '*', '?']));
        (if is_sized { (self.is_symbol)('x') } else { has_edge && !has_marks }).then_some(())?;

        let is_framed = bars > 1 && lines().all(|line| line.trim_end().ends_with(BARS));
        let blank = Vec::from_iter((bars > 0).then(String::new));
        let (mut cells, mut stops) = (vec![blank.clone(); lines().count()], Vec::new());
        for part in 0..=bars - usize::from(is_framed) {
            let texts = Vec::from_iter(lines().filter_map(|line| line.split(BARS).nth(part)));
            let length = texts.iter().map(|text| text.chars().count()).max()?;
            // Outside a frame there is one label at most.
            let step = if is_framed && part == 0 { length + 1 } else { pitch };
            for end in (1..=length).filter(|end| (length - end) % step == 0) {
                let cell = |text: &&str| {
                    String::from_iter(text.chars().take(end).skip(end.saturating_sub(step)))
                };
                let is_cut = |text: &&str| {
                    text.chars().skip(end - 1).take(2).filter(|&c| c != ' ').count() > 1
                };
                let is_several = |text: &&str| cell(text).trim().contains(' ');
                (pitch == 1 || !texts.iter().any(|text| is_cut(text) || is_several(text)))
                    .then_some(())?;
                if end >= step || texts.iter().any(|text| !cell(text).trim().is_empty()) {
                    cells.iter_mut().zip(&texts).for_each(|(row, text)| row.push(cell(text)));
                }
            }
            stops.push(cells.first()?.len());
        }
        let (mut cut, style) = (rows.to_vec(), if bars > 0 { Style::Bars } else { Style::Other });
        for (row, cells) in cut.iter_mut().filter(|row| is_drawn(&&**row)).zip(cells) {
            row.set(cells.iter().chain(&blank).map(|cell| cell.trim()));
            (row.style, row.bars, row.is_packed) = (style, stops.clone(), pitch == 1);
        }
        Some(cut)
    }
}
