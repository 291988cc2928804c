//! What a line is before it is cut into cells: a comment, a rule, a title, or lists.

use crate::input::square::{BARS, Spot, is_gap, is_number};

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];

/// Whether a line is empty, a Markdown fence, a spreadsheet's `sep=` or a comment. `#` may also be a
/// cell, and then it begins a comment only on a line with something that a row cannot hold.
pub(crate) fn is_comment(text: &str, is_symbol: fn(char) -> bool) -> bool {
    let bare = text.trim();
    let Some(rest) = bare.strip_prefix('#') else {
        let marks = ["//", "%", "$", "```", "sep=", "\"sep="];
        return bare.is_empty() && !text.contains('\t')
            || marks.iter().any(|mark| bare.starts_with(mark));
    };
    let rest = rest.trim_start_matches('#').strip_prefix(' ').unwrap_or(rest);
    let is_foreign = |letter| !is_symbol(letter) && !is_gap(letter) && letter != '…';
    // One stray letter in a row is a slip, and must not hide the row.
    let slips = usize::from(rest.matches(is_symbol).nth(1).is_some());
    !is_cell_error(bare) && (!is_symbol('#') || rest.matches(is_foreign).nth(slips).is_some())
}

/// A line without the comment at its end.
pub(crate) fn without_comment(text: &str) -> &str {
    let begins = |&(at, _): &(usize, &str)| {
        let (before, rest) = text.split_at(at);
        (rest.starts_with("//") || rest.starts_with('#') && !is_cell_error(rest))
            && !before.ends_with([',', ';', '\t', '"', ':'])
    };
    &text[..text.match_indices(['#', '/']).find(begins).map_or(text.len(), |(at, _)| at)]
}

/// Whether a text begins with what a spreadsheet writes, in any language, in a cell that it cannot compute.
pub(crate) fn is_cell_error(text: &str) -> bool {
    let word = text.split(is_gap).next().unwrap_or_default();
    matches!(word, "#N/A" | "#NV" | "#N/D")
        || word.starts_with('#')
            && word.len() > 4
            && word.ends_with(['!', '?'])
            && !word.contains(char::is_lowercase)
}

/// Whether a line is part of a frame, such as `+---+---+` or Markdown's `|---|---|`.
pub(crate) fn is_rule(text: &str) -> bool {
    let is_corner =
        |c: char| "+=~".contains(c) || ('\u{2500}'..='\u{257F}').contains(&c) && !BARS.contains(&c);
    text.chars().all(|c| is_corner(c) || BARS.contains(&c) || "-: \t".contains(c))
        && (text.contains(is_corner)
            || text.contains(":-")
            || text.contains("--") && text.matches('|').count() > 2)
}

/// Whether a line is words, among which there are too few cells for a row.
pub(crate) fn is_title(text: &str, is_symbol: fn(char) -> bool) -> bool {
    let (mut prose, mut cells) = (0, 0);
    let text =
        if text.contains(|letter: char| letter.is_alphabetic()) { without_name(text) } else { "" };
    for word in text.split(|c| is_gap(c) || ":=".contains(c)) {
        let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let (length, letters) = (word.chars().count(), bare.matches(char::is_alphabetic).count());
        let is_size = bare.split_once(['x', '×']).is_some_and(|(a, b)| {
            a == b && a.parse::<u8>().is_ok_and(|side| (4..100).contains(&side) && side != 10)
        });
        if !is_size && (word.chars().all(is_symbol) || is_number(word) || Spot::is_name(word)) {
            let weight = if length == 9 || length > 3 && word.contains("..") { length } else { 1 };
            cells += if word.chars().all(|mark| "-*#".contains(mark)) { 0 } else { weight };
        } else {
            prose += usize::from(
                is_size
                    || letters > 1 && 2 * letters > bare.chars().count() && !bare.contains(".."),
            );
        }
    }
    prose > 0 && cells <= 2 * prose + 1 && !text.split(is_gap).any(is_cell_error)
}

/// A line without the source code before its first bracket, such as `board = np.array`.
fn without_name(text: &str) -> &str {
    let is_name = |head: &str| head.len() < 60 && head.contains(char::is_alphabetic);
    let value = text
        .split_once('=')
        .or(text.split_once(':'))
        .filter(|(head, _)| is_name(head))
        .map(|(_, value)| value);
    let call = value.unwrap_or(text).trim_start();
    let rest = call.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "._!&".contains(c));
    if rest.starts_with("([") || value.is_some() && rest.starts_with(['[', '{']) {
        rest
    } else {
        text
    }
}

/// The lists of a line, of which `[1,2],[3,4]` and `[1 2; 3 4]` have two. An empty one is the end of a
/// list of lists.
pub(crate) fn lists(text: &str) -> impl Iterator<Item = &str> {
    let text = without_name(text);
    // `[ ][Q][ ]` and `[ 1][14][ 9]` box each cell of one row.
    let is_cell = |part: &str| {
        let cell = part.trim_start().strip_prefix('[').map(str::trim);
        cell.is_some_and(|cell| cell.chars().count() < 2 || is_number(cell) && cell.len() < 4)
    };
    let is_boxed = text.trim_end().split_terminator(']').all(is_cell);
    let is_boxed = is_boxed && text.matches(']').nth(1).is_some();
    let has_rows =
        text.trim_start().starts_with('[') && text.contains(';') && text.contains([',', ' ']);
    // Brackets that open in the middle of a row are part of it.
    let bracket = text.find(|letter| OPENERS.contains(&letter) || CLOSERS.contains(&letter));
    let is_one = is_boxed
        || bracket
            .is_some_and(|at| text[at..].starts_with(OPENERS) && !text[..at].chars().all(is_gap));
    let is_end =
        move |letter: char| !is_one && (CLOSERS.contains(&letter) || has_rows && letter == ';');
    text.split_inclusive(is_end).enumerate().filter_map(move |(index, part)| {
        let inner = part.trim_end_matches(is_end);
        let rest = inner.trim_start_matches(|c: char| c.is_whitespace() || ",;".contains(c));
        let list = match rest.starts_with(OPENERS) {
            true if !is_boxed => {
                rest.trim_start_matches(|c: char| c.is_whitespace() || OPENERS.contains(&c))
            }
            _ if index > 0 && (rest.chars().all(is_gap) || rest.starts_with("dtype=")) => "",
            _ if inner.trim_matches(' ').is_empty() => "",
            _ => inner,
        };
        (!list.is_empty() || inner.len() < part.len()).then_some(list)
    })
}
