//! A problem as a matrix of 0s and 1s, with a row for each option. It is put into the words of the DLX format.

use crate::Result;
use crate::input::square::is_gap;
use crate::input::{Input, Line, quoted};

/// The secondary item of a row that has no 1, which keeps the numbers of the later rows.
const NOTHING: &str = "(nothing)";

/// The cells of a line. Between commas, semicolons or tabs, one may be empty.
fn cells(text: &str) -> Vec<String> {
    let text = text.trim_matches([' ']).strip_prefix("array(").unwrap_or(text.trim_matches([' ']));
    let Some(delimiter) = [b'\t', b';', b',']
        .into_iter()
        .find(|&mark| text.as_bytes().contains(&mark))
        .filter(|_| !text.contains(['[', ']', '{', '}']))
    else {
        let words = Vec::from_iter(
            text.split(|letter| is_gap(letter) && letter != '|').filter(|word| !word.is_empty()),
        );
        return match words[..] {
            [word] if word.bytes().all(|byte| matches!(byte, b'0' | b'1')) => {
                word.chars().map(String::from).collect()
            }
            _ => words.into_iter().map(String::from).collect(),
        };
    };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .from_reader(text.as_bytes());
    let record = reader.records().next().and_then(|record| record.ok()).unwrap_or_default();
    record.iter().map(|cell| cell.trim().into()).collect()
}

fn bit(cell: &str) -> Option<bool> {
    match cell {
        "0" | "0." | "0.0" | "" => Some(false),
        "1" | "1." | "1.0" => Some(true),
        _ => None,
    }
}

fn are_bits(cells: &[String]) -> bool {
    cells.iter().all(|cell| bit(cell).is_some()) && cells.iter().any(|cell| !cell.is_empty())
}

/// Whether a line holds nothing of a matrix.
pub(super) fn is_blank(text: &str) -> bool {
    text.trim_start().starts_with(['#', '|', '%'])
        || text.trim_start().starts_with("//")
        || text.chars().all(is_gap)
}

/// Whether the first two lines that are not blank begin a matrix. Text that may be DLX is that.
pub(super) fn begins(first: &str, second: Option<&str>) -> bool {
    let (head, next) = (cells(first), second.map(cells).unwrap_or_default());
    let (items, mut option) = (
        Vec::from_iter(first.split_whitespace()),
        Vec::from_iter(second.unwrap_or_default().split_whitespace()),
    );
    let is_distinct = |words: &mut Vec<&str>| {
        words.sort_unstable();
        words.windows(2).all(|pair| pair[0] != pair[1])
    };
    let may_be_dlx = is_distinct(&mut items.clone())
        && is_distinct(&mut option)
        && option.iter().all(|word| items.contains(word));
    match are_bits(&head) {
        true => {
            first.contains([',', ';', '['])
                || !may_be_dlx && second.is_none_or(|_| next.len() == head.len())
                || items.len() > 2
        }
        false => {
            !may_be_dlx
                && next.len() > 1
                && (are_bits(&next)
                    || next.len() > 2
                        && next.len() >= head.len()
                        && are_bits(&next[1..])
                        && !items.contains(&&*next[0]))
        }
    }
}

/// The lines of the same problem in the DLX format.
pub(super) fn translate(mut input: Input) -> Result<Vec<Line>> {
    let (mut lines, mut names, mut skipped) = (Vec::new(), Vec::<String>::new(), None);
    while let Some(Line { number, text }) = input.next().transpose()? {
        let mut row = cells(&text);
        if is_blank(&text) {
            continue;
        } else if lines.is_empty() {
            let has_header = !are_bits(&row);
            let name = |(column, cell): (usize, &String)| match cell.as_str() {
                "|" => cell.clone(),
                _ if !has_header => column.to_string(),
                _ => cell
                    .replace(|letter: char| letter.is_whitespace() || ":|".contains(letter), "_"),
            };
            names.extend(row.iter().enumerate().map(name));
            lines.push(Line { number, text: names.join(" ") });
            names.retain(|name| name != "|");
            if has_header {
                continue;
            }
            skipped = Some(0);
        }
        // The rows may have labels, whose column may have a name.
        if skipped.is_none() {
            let has_labels =
                row.len() == names.len() + 1 || names[0].is_empty() || bit(&row[0]).is_none();
            if has_labels && row.len() == names.len() {
                lines[0].text.drain(..names.remove(0).len());
            }
            if let Some(column) = names.iter().position(String::is_empty) {
                return Err(input.error(
                    lines[0].number,
                    format!("column {} has no name; name every item", column + 1),
                ));
            }
            skipped = Some(usize::from(has_labels));
        }
        row.drain(..skipped.unwrap_or(0).min(row.len()));
        row.retain(|cell| cell != "|");
        if let Some(cell) = row.iter().find(|cell| bit(cell).is_none()) {
            return Err(input
                .error(number, format!("{} is no entry of a matrix; write 0 or 1", quoted(cell))));
        } else if row.len() != names.len() {
            let (found, wanted, first) = (row.len(), names.len(), lines[0].number);
            let fault = format!(
                "this row has {found} entries, but line {first} has {wanted}; give one for each item"
            );
            return Err(input.error(number, fault));
        }
        let held = names.iter().zip(&row).filter(|(_, cell)| bit(cell) == Some(true));
        let text = Vec::from_iter(held.map(|(name, _)| name.as_str())).join(" ");
        lines.push(Line { number, text: if text.is_empty() { NOTHING.into() } else { text } });
    }
    if lines.iter().any(|line| line.text == NOTHING) {
        let bar = if lines[0].text.contains('|') { "" } else { " |" };
        lines[0].text += &format!("{bar} {NOTHING}");
    }
    Ok(lines)
}
