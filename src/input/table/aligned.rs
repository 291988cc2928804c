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
    /// The rows cut every `pitch` characters, unless that cuts a word. Something must show where a row
    /// ends: bars, equal lengths or the expected size.
    pub(super) fn aligned(self, rows: &[Row], pitch: usize) -> Option<Vec<Row>> {
        let parts = |row: &Row| {
            Vec::from_iter(row.drawn.split(BARS).map(|part| Vec::from_iter(part.chars())))
        };
        let model = parts(rows.iter().filter(|row| !row.is_hollow()).nth(1).or(rows.last())?);
        let (last, is_sized) = (model.len() - 1, matches!(self.size, Size::Exactly(..)));
        let is_drawn = |row: &&Row| {
            let is_row = !row.is_hollow() && !(is_sized && row.is_heading()) || row.is_blank();
            is_row && row.drawn.matches(BARS).count() == last
        };
        let lines = Vec::from_iter(rows.iter().filter(is_drawn).map(parts));
        let has_edge =
            last > 0 || is_sized || lines.iter().all(|line| line[0].len() == model[0].len());
        // Where a mark stands for an empty cell, a blank is a cell that was lost.
        let has_marks = lines.iter().flatten().flatten().any(|&mark| ".-_*?".contains(mark));
        if !has_edge || has_marks && !is_sized || model.concat().is_empty() {
            return None;
        }
        let is_framed = last > 1 && lines.iter().all(|line| line[last].iter().all(|&c| c == ' '));
        let (mut cells, mut bars) = (vec![vec![String::new()]; lines.len()], Vec::new());
        for part in 0..=last - usize::from(is_framed) {
            let length = lines.iter().map(|line| line[part].len()).max()?;
            let at = |line: &[Vec<char>], at: usize| line[part].get(at).copied().unwrap_or(' ');
            let step = if is_framed && part == 0 { length.max(1) } else { pitch };
            for end in (1..=length).rev().step_by(step).collect::<Vec<_>>().into_iter().rev() {
                let cell = |line: &Vec<_>| {
                    String::from_iter((end.saturating_sub(step)..end).map(|i| at(line, i)))
                };
                let column = Vec::from_iter(lines.iter().map(|line| cell(line).trim().to_string()));
                if pitch > 1
                    && lines.iter().any(|line| at(line, end - 1) != ' ' && at(line, end) != ' ')
                {
                    return None;
                } else if end >= pitch && step == pitch && !(is_framed && part == 0)
                    || !column.concat().is_empty()
                {
                    cells.iter_mut().zip(column).for_each(|(row, cell)| row.push(cell));
                }
            }
            bars.push(cells[0].len());
        }
        let (mut cells, style) =
            (cells.into_iter(), if last > 0 { Style::Bars } else { Style::Other });
        let cut = |row: &Row| {
            let Some(own) = cells.by_ref().take(is_drawn(&row).into()).next() else {
                return row.clone();
            };
            let Row { text, width, .. } = Row::new(0, own.into_iter().chain([String::new()]));
            Row {
                text,
                width,
                style,
                bars: bars.clone(),
                is_packed: pitch == 1,
                drawn: String::new(),
                ..*row
            }
        };
        Some(rows.iter().map(cut).collect())
    }
}
