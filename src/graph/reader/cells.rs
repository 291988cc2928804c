//! Cuts the lines of an edge list into cells.

use super::names;
use crate::input::Line;

/// What may part the names, in the order in which they are tried.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b' '];

/// The lines that decide which does.
const VOTERS: usize = 100;

/// The cells of a line, without empty ones at its end.
pub(super) fn cells(text: &str, separator: u8) -> Result<Vec<String>, String> {
    // NetworkX writes an edge's attributes behind it.
    let is_attributes =
        |&at: &usize| text.trim_end().ends_with('}') && text[..at].ends_with(char::from(separator));
    let text = &text[..text.find('{').filter(is_attributes).unwrap_or(text.len())];
    let mut cells = if separator == b' ' {
        names::words(text)?
    } else if text.contains('"') {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder
            .delimiter(separator)
            .has_headers(false)
            .buffer_capacity(256)
            .from_reader(text.as_bytes());
        let record = reader
            .into_records()
            .next()
            .and_then(Result::ok)
            .filter(|_| text.matches('"').count().is_multiple_of(2));
        let record = record.ok_or("a name in quotes does not end; close it on its line")?;
        let bare = |cell: &str| {
            cell.trim()
                .strip_prefix('"')
                .and_then(|it| it.strip_suffix('"'))
                .unwrap_or(cell)
                .trim()
                .into()
        };
        record
            .iter()
            .map(|cell| if cell.starts_with(' ') { bare(cell) } else { cell.trim().into() })
            .collect()
    } else {
        let text = text.split(" #").next().unwrap_or(text);
        text.split(char::from(separator)).map(|cell| cell.trim().into()).collect()
    };
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    if separator == b' ' && cells.len() > 2 && ["-", "--", "<->"].contains(&&cells[1][..]) {
        cells.remove(1);
    }
    Ok(cells)
}

/// The first separator that cuts a line in two, or else in more.
fn separator_of(text: &str) -> Option<u8> {
    let cut = |separator: u8| cells(text, separator).unwrap_or_default();
    let cutting = SEPARATORS.into_iter().filter(|&separator| cut(separator).len() > 1);
    // In `a, b` and `New York,Rome,3`, the space parts nothing.
    let is_listed =
        |cell: &String| cell.ends_with([',', ';']) || cell.contains(',') && !is_pair(cell);
    let is_halving =
        |&it: &u8| cut(it).len() == 2 && (it != b' ' || !cut(it).iter().any(is_listed));
    cutting.clone().find(is_halving).or(cutting.clone().next())
}

/// That of most of the first lines. Tabs among spaces are spaces, unless they part names that have spaces.
pub(super) fn separator(lines: &[Line]) -> u8 {
    let lines = &lines[..lines.len().min(VOTERS)];
    let votes = Vec::from_iter(lines.iter().filter_map(|line| separator_of(&line.text)));
    let count = |separator: &u8| votes.iter().filter(|&vote| vote == separator).count();
    let has_spaces = |line: &Line| {
        line.text.contains('\t') && line.text.split('\t').any(|it| it.trim().contains(' '))
    };
    match SEPARATORS.into_iter().rev().max_by_key(count) {
        Some(b'\t') if votes.is_empty() || count(&b' ') > 0 && !lines.iter().any(has_spaces) => {
            b' '
        }
        most => most.unwrap_or(b' '),
    }
}

/// Whether a name is a square or a tuple.
fn is_pair(name: &str) -> bool {
    name.starts_with('(') || name.split_once(',').is_some_and(|(a, b)| is_whole(a) && is_whole(b))
}

pub(super) fn is_whole(name: &str) -> bool {
    name.parse::<i64>().is_ok()
}
