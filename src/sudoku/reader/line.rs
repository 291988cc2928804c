//! What one line of a sudoku file is, seen by itself.

use crate::sudoku::Grid;

/// More cells than this on a line were meant as a whole grid, and fewer as a row.
const LONGEST_ROW: usize = 18;

/// A word of more cells than this was meant as a whole grid.
const LONGEST_WORD: usize = 40;

const CELLS: &str = "write 1 to 9, and . or 0 for an empty cell";

pub(super) enum Kind {
    /// Nothing, or a comment.
    Blank,
    /// A line that is drawn between boxes.
    Rule,
    /// Nine dashes: an empty row or a rule.
    Dashes,
    /// Words, or a short number.
    Title,
    /// Nine cells and whether a dash is among them, or what is wrong.
    Row(Result<([u8; 9], bool), String>),
    /// A grid and the solution that may follow it, or what is wrong.
    Whole(Result<(Grid, Option<Grid>), String>),
}

/// The digit that a mark stands for: 0 for an empty cell.
fn cell(mark: char) -> Option<u8> {
    match mark {
        '0'..='9' => Some(mark as u8 - b'0'),
        '.' | '_' | '-' | '*' | '?' | 'x' | 'X' | '·' | '•' => Some(0),
        _ => None,
    }
}

fn is_separator(mark: char) -> bool {
    mark.is_whitespace()
        || matches!(mark, '\u{2500}'..='\u{257F}')
        || ",;:|!+/\"'`[](){}".contains(mark)
}

pub(super) fn classify(text: &str) -> Kind {
    if let Some(grid) = plain(text) {
        return Kind::Whole(Ok((grid, None)));
    }
    if let Some(kind) = damaged_table_row(text) {
        return kind;
    }
    let text = text.split('#').next().and_then(|text| text.split("//").next()).unwrap_or_default();
    // Source code may name its array.
    let text = text
        .split_once('=')
        .filter(|(_, value)| value.trim_start().starts_with(['[', '{']))
        .map_or(text, |(_, value)| value);
    if let Some(kind) = among_words(text) {
        return kind;
    }
    if let Some(cells) = delimited(text).or_else(|| ruled(text)) {
        return of_cells(&cells, text);
    }
    if text.trim().is_empty() || text.trim_start().starts_with('%') {
        return Kind::Blank;
    }
    let cells: Vec<_> = text.chars().filter_map(cell).collect();
    if is_rule(text, cells.len()) {
        let is_row = cells.len() == 9 && text.chars().all(|mark| "-| ".contains(mark));
        return if is_row { Kind::Dashes } else { Kind::Rule };
    }
    let mut foreign = text.chars().filter(|&mark| cell(mark).is_none() && !is_separator(mark));
    let Some(mark) = foreign.next() else {
        return if cells.len() <= 4 && !text.contains('|') {
            Kind::Title
        } else {
            of_cells(&cells, text)
        };
    };
    let fault = format!("{mark:?} is no cell; {CELLS}");
    match cells.len() {
        count if count > LONGEST_WORD => Kind::Whole(Err(fault)),
        count if count <= 4 || foreign.count() >= 2 => Kind::Title,
        count if count > LONGEST_ROW => Kind::Whole(Err(fault)),
        _ => Kind::Row(Err(fault)),
    }
}

/// The usual line, read quickly: 81 digits and dots.
fn plain(text: &str) -> Option<Grid> {
    let marks: &[u8; 81] = text.as_bytes().try_into().ok()?;
    let cells = marks.map(|mark| if mark == b'.' { 0 } else { mark.wrapping_sub(b'0') });
    (cells.iter().fold(0, |most, &digit| digit.max(most)) <= 9).then_some(Grid(cells))
}

/// A spreadsheet's row with one bad cell, which must pass for neither a comment nor a title.
fn damaged_table_row(text: &str) -> Option<Kind> {
    let fields = || text.split([',', ';', '\t']).map(str::trim);
    let fault = |field: &str| {
        format!("{:?} is no cell; {CELLS}", String::from_iter(field.chars().take(12)))
    };
    let is_error = |field: &str| {
        let is_shouted = !field.contains(|mark: char| mark.is_lowercase() || mark == ' ');
        field == "#N/A" || field.starts_with('#') && field.ends_with(['!', '?']) && is_shouted
    };
    if fields().take(10).count() != 9 {
        return fields().next().filter(|field| is_error(field)).map(|f| Kind::Whole(Err(fault(f))));
    }
    let mut bad = fields().filter(|field| field.chars().nth(1).is_some());
    let (field, None) = (bad.next()?, bad.next()) else { return None };
    let has_digit = fields().any(|field| matches!(field.as_bytes(), [b'0'..=b'9']));
    let is_word = field.contains(char::is_alphabetic)
        && !field.contains(['#', '=', '%'])
        && !field.contains("//");
    (has_digit && (is_word || is_error(field))).then(|| Kind::Row(Err(fault(field))))
}

/// A grid that is one word, among others such as a name and a rating.
fn among_words(text: &str) -> Option<Kind> {
    let is_long = |word: &&str| {
        word.len() > LONGEST_WORD
            && word.chars().filter_map(cell).count() > LONGEST_WORD
            && !word.trim_matches('-').is_empty()
    };
    let read = |word: &str| -> Result<Grid, String> {
        if let Some(grid) = plain(word) {
            return Ok(grid);
        }
        let digit = |mark| cell(mark).ok_or_else(|| format!("{mark:?} is no cell; {CELLS}"));
        let cells = word.chars().map(digit).collect::<Result<Vec<_>, _>>()?;
        cells[..].try_into().map(Grid).map_err(|_| miscount(cells.len()))
    };
    let mut words = text
        .split(|mark: char| {
            !mark.is_ascii_digit() && mark != '.' && (is_separator(mark) || mark == '=')
        })
        .filter(is_long)
        .peekable();
    // Rules, and names such as hashes, are long words too.
    words.peek().filter(|_| !is_rule(text, 0) || text.contains('.'))?;
    let (grids, faults): (Vec<_>, Vec<_>) =
        words.map(|word| (read(word), word.len())).partition(|(grid, _)| grid.is_ok());
    let mut faults = faults.into_iter().filter(|&(_, length)| grids.is_empty() || length > 70);
    Some(Kind::Whole(match (faults.next(), &grids[..]) {
        (Some((Err(fault), _)), _) => Err(fault),
        (_, [(Ok(grid), _)]) => Ok((*grid, None)),
        (_, [(Ok(grid), _), (Ok(solution), _)]) if solution.clues() == 81 => {
            Ok((*grid, Some(*solution)))
        }
        _ => Err(format!(
            "this line holds {} grids; give each puzzle a line of its own",
            grids.len()
        )),
    }))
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
        let mut marks = field.chars();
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

fn miscount(cells: usize) -> String {
    format!("this grid has {cells} cells, not 81; {CELLS}")
}
