//! What one line of a sudoku file is, seen by itself.

use super::words::{
    CELLS, cell, foreign_marks, grids, is_commented_out, is_separator, miscount, no_cell, plain,
    remains, shown, words,
};
use crate::sudoku::Grid;

/// More cells than this on a line were meant as a whole grid, and fewer as a row.
const LONGEST_ROW: usize = 16;

pub(super) enum Kind {
    /// Nothing, or a comment, and whether that holds a grid.
    Blank(bool),
    /// A line that is drawn between boxes.
    Rule,
    /// Nine dashes: an empty row or a rule.
    Dashes,
    /// Words or a short number, with no trace of a grid.
    Words,
    /// Nine cells and whether a dash is among them, or what is wrong.
    Row(Result<([u8; 9], bool), String>),
    /// A grid and the solution that may follow it, or what is wrong.
    Whole(Result<(Grid, Option<Grid>), String>),
}

pub(super) fn classify(text: &str) -> Kind {
    if let Some(grid) = plain(text) {
        return Kind::Whole(Ok((grid, None)));
    }
    if is_commented_out(text, LONGEST_ROW) {
        return Kind::Blank(matches!(grids(text), Some(Ok((grid, _))) if grid.clues() > 0));
    }
    if let Some(content) = grids(text) {
        return Kind::Whole(content);
    }
    if let Some(error) = fields(text).find(|field| is_cell_error(field)) {
        let fault = format!("{} is no cell; {CELLS}", shown(error));
        let is_row = fields(text).count() == 9;
        return if is_row { Kind::Row(Err(fault)) } else { Kind::Whole(Err(fault)) };
    }
    let bare = text.split('#').next().and_then(|text| text.split("//").next()).unwrap_or_default();
    // Source code may name its array.
    let bare = bare
        .split_once('=')
        .filter(|(_, value)| value.trim_start().starts_with(['[', '{']))
        .map_or(bare, |(_, value)| value);
    if let Some(cells) = delimited(bare).or_else(|| ruled(bare)) {
        return of_cells(&cells, bare);
    }
    let cells: Vec<_> = bare.chars().filter_map(cell).collect();
    let is_cells = foreign_marks(bare).is_empty() && (cells.len() > 4 || bare.contains('|'));
    // A grid that lacks a cell must not take one from the rating beside it.
    let is_parted = cells.len() == 81 && words(bare).all(|word| word.chars().count() <= 27);
    match remains(text) {
        Some(fault) if !(is_cells && (cells.len() == 9 || is_parted)) => Kind::Whole(Err(fault)),
        _ if bare.trim().is_empty() || bare.trim_start().starts_with('%') => {
            let name = text.trim_start().strip_prefix('#').unwrap_or_default();
            let is_record = name.starts_with(|mark: char| mark.is_ascii_digit()) && is_table(text);
            if is_record { among_words(text) } else { Kind::Blank(false) }
        }
        _ if is_rule(bare, cells.len()) && (bare.len() == text.len() || !is_table(text)) => {
            let is_row = cells.len() == 9 && bare.chars().all(|mark| "-| ".contains(mark));
            if is_row { Kind::Dashes } else { Kind::Rule }
        }
        _ if is_cells => {
            let is_row = cells.len() == 9 && fields(bare).count() == 9;
            match fields(bare).find(|field| is_row && field.chars().filter_map(cell).count() > 1) {
                Some(field) => Kind::Row(Err(format!("{} is no cell; {CELLS}", shown(field)))),
                None => of_cells(&cells, bare),
            }
        }
        _ => among_words(text),
    }
}

/// A line with more than cells on it is a damaged row or grid, if it has as many cells as one.
fn among_words(text: &str) -> Kind {
    let is_stump = |word: &&str| {
        word.len() > 9
            && word.contains("..")
            && word.contains(|mark: char| mark.is_ascii_digit())
            && word.chars().all(|mark| cell(mark).is_some())
    };
    if let Some(stump) = words(text).find(is_stump) {
        return Kind::Whole(Err(miscount(stump.chars().count())));
    }
    let is_group = |word: &&str| {
        // After a comma, three digits are part of a number.
        matches!((word.chars().count(), text.contains(',')), (1 | 9, _) | (3, false))
            && word.chars().all(|mark| cell(mark).is_some())
            && word.contains(|mark| !"-*".contains(mark))
            && !matches!(word.as_bytes(), [b'0'..=b'9', b'.', b'0'..=b'9'])
    };
    let cells: usize = words(text).filter(is_group).map(|word| word.chars().count()).sum();
    let (foreign, marks) =
        (foreign_marks(text), text.chars().filter(|&m| !is_separator(m)).count());
    let is_misspelt = foreign.len() == 1
        && (matches!(marks, 9 | 81) && !text.contains(['o', 'O']) || cells > 4)
        && text.contains(|mark: char| mark.is_ascii_digit());
    let is_table_row = fields(text).count() >= 9
        && fields(text).any(|field| matches!(field.as_bytes(), [b'0'..=b'9']));
    let bad_field = fields(text).find(|field| is_table_row && !foreign_marks(field).is_empty());
    let fault = match (bad_field, foreign.first()) {
        (Some(field), _) => format!("{} is no cell; {CELLS}", shown(field)),
        (_, Some(&mark)) if is_misspelt || cells >= 9 && !text.contains("://") => no_cell(mark),
        _ => return Kind::Words,
    };
    if cells > LONGEST_ROW || is_misspelt && marks == 81 {
        return Kind::Whole(Err(fault));
    }
    Kind::Row(Err(fault))
}

pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"'))
}

/// Whether a line has fields. A comma with a space after it is prose.
pub(super) fn is_table(text: &str) -> bool {
    text.trim().contains([';', '\t', '|']) || text.split(',').skip(1).any(|f| !f.starts_with(' '))
}

/// What a spreadsheet writes, in any language, in a cell that it cannot compute.
fn is_cell_error(field: &str) -> bool {
    let is_shouted = !field.contains(|mark: char| mark.is_lowercase() || mark == ' ');
    matches!(field, "#N/A" | "#NV" | "#N/D")
        || field.starts_with('#') && field.ends_with(['!', '?']) && is_shouted
}

/// Cells between commas, semicolons, tabs or bars, where an empty field is an empty cell.
fn delimited(text: &str) -> Option<Vec<u8>> {
    let delimiter = [',', ';', '\t', '|'].into_iter().find(|&mark| text.contains(mark))?;
    let mut fields: Vec<_> =
        text.split(delimiter).map(|field| field.trim().trim_matches(['"', '\'']).trim()).collect();
    if let ('|', ["", inner @ .., ""]) = (delimiter, &fields[..])
        && inner.len() >= 9
    {
        fields = inner.to_vec();
    }
    // A last delimiter only ends the row, unless empty fields are cells here.
    if matches!(fields.len(), 10 | 82)
        && fields.iter().position(|field| field.is_empty()) == Some(fields.len() - 1)
    {
        fields.pop();
    }
    let is_bare = fields.iter().all(|field| field.is_empty());
    if fields.len() < 6 || (is_bare && !matches!(fields.len(), 9 | 81)) {
        return None;
    }
    let digit = |field: &&str| {
        // A column of numbers with gaps is often saved as floating point.
        let mut marks = field.strip_suffix(".0").filter(|f| f.len() == 1).unwrap_or(field).chars();
        marks.next().map_or(Some(0), cell).filter(|_| marks.next().is_none())
    };
    fields.iter().map(digit).collect()
}

/// A row drawn as `| 5 3   |   7   |       |`, where a space is an empty cell.
fn ruled(text: &str) -> Option<Vec<u8>> {
    let marks: [char; 25] = text.trim().chars().collect::<Vec<_>>().try_into().ok()?;
    let mut cells = Vec::new();
    for (place, mark) in marks.into_iter().enumerate() {
        match (place % 8, mark) {
            (0, '|' | '│' | '║' | '┃') | (1 | 3 | 5 | 7, ' ') => {}
            (2 | 4 | 6, ' ') => cells.push(0),
            (2 | 4 | 6, _) => cells.push(cell(mark)?),
            _ => return None,
        }
    }
    Some(cells)
}

fn is_rule(text: &str, cells: usize) -> bool {
    let is_drawn = |mark: char| is_separator(mark) || "-=~*_.".contains(mark);
    let is_solid = cells > 10 && cells != 81 && !text.contains('.');
    text.chars().all(is_drawn)
        && (is_solid
            || text.contains(['-', '=', '~', '─', '━', '═'])
            || text.chars().all(is_separator))
}

fn of_cells(cells: &[u8], text: &str) -> Kind {
    match (cells.try_into(), cells.try_into(), cells.len()) {
        (Ok(row), _, _) => Kind::Row(Ok((row, text.contains('-')))),
        (_, Ok(grid), _) => Kind::Whole(Ok((Grid(grid), None))),
        (_, _, count) if count > LONGEST_ROW => Kind::Whole(Err(miscount(count))),
        (_, _, count) => Kind::Row(Err(format!("this row has {count} cells, not 9; {CELLS}"))),
    }
}
