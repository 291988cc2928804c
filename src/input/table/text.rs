//! What a line is before it is cut into cells: a comment, a rule, a title, or lists.

use std::borrow::Cow;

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
    if !text.contains(|letter: char| {
        letter.is_alphabetic() && !is_symbol(letter) || "=x".contains(letter)
    }) {
        return false;
    }
    let text = without_name(text);
    let is_cell =
        |word: &str| word.chars().all(is_symbol) || is_number(word) || Spot::is_name(word);
    let (mut prose, mut cells) = (usize::from(text.contains('=')), 0);
    for word in text.split(|c| is_gap(c) || ":=".contains(c)) {
        let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let (length, letters) = (word.chars().count(), bare.matches(char::is_alphabetic).count());
        let side = bare.split_once('x').filter(|(a, b)| a == b).and_then(|it| it.0.parse().ok());
        if matches!(side, Some(4..=9 | 11..=99)) {
            prose += 1;
        } else if word.trim_end_matches('.').contains("..") || length == 9 && is_cell(word) {
            cells += length;
        } else if is_cell(word) && !word.chars().all(|mark| "-*#".contains(mark)) {
            cells += if word.contains(char::is_numeric) { 1 } else { 2 };
        } else {
            prose += usize::from(letters > 1 && 2 * letters > bare.chars().count());
        }
    }
    // A row with a word in it has cells in its brackets, or in other fields than a title's second.
    let fields = text.split([',', ';', '\t']).map(|field| field.trim_matches('"')).enumerate();
    let is_filled =
        |(at, field): (usize, &str)| at != 1 && (1..4).contains(&field.len()) && is_cell(field);
    let is_row = fields.clone().nth(2).is_some() && fields.clone().any(is_filled)
        || text.starts_with("[[")
        || text.starts_with('[') && cells > 1;
    prose > 0 && cells <= 2 * prose + 1 && !is_row && !text.split(is_gap).any(is_cell_error)
}

/// A row of numbers as people write them: 4 for `4.0` and `4,0;`, and a dot for `None`. In other lines
/// a dot may be a cell.
pub(crate) fn whole_numbers(text: &str) -> Cow<'_, str> {
    let is_sign = |pair: &[u8]| {
        matches!(pair, [b'0'..=b'9', b'.' | b';' | b'E'] | [b'n' | b'N', _] | [_, b'='])
    };
    if !text.as_bytes().windows(2).any(is_sign) {
        return text.into();
    }
    let text = text.split_once(", dtype=").map_or(text, |(list, _)| list);
    let has_commas =
        text.contains(",0;") && text.split(';').all(|it| !it.contains(',') || it.ends_with(",0"));
    let is_end = |letter: char| is_gap(letter) && !(has_commas && letter == ',');
    let is_list = text.contains(['[', ']', ',', ';', '\t']) && !text.contains(['"', '\'']);
    let whole = |word: &str| {
        let is_missing = matches!(word, "None" | "null" | "nan" | "NaN");
        let is_fraction = word.contains(['.', ',', '+']) && (is_list || !word.ends_with('.'));
        let number =
            (is_fraction && !word.starts_with('.')).then(|| word.replace(',', ".").parse::<f64>());
        let number = number.and_then(Result::ok).filter(|it| it.fract() == 0.0 && it.abs() < 1e9);
        number.map(|number| number.to_string()).or(is_missing.then(|| ".".into()))
    };
    let words = without_name(text).split(is_end).filter(|word| !word.is_empty());
    let is_cell = |word: &str| word.len() < 3 || is_number(word) || whole(word).is_some();
    let found =
        words.clone().filter(|word| word.len() > 1 && whole(word).is_some()).take(2).count();
    let is_long =
        || words.clone().nth(3).is_some() || text.matches([',', ';', '\t']).nth(1).is_some();
    if found == 0 || !(found > 1 || is_long()) || !words.clone().skip(1).all(is_cell) {
        return text.into();
    }
    let parts =
        text.split_inclusive(is_end).map(|part| part.split_at(part.trim_end_matches(is_end).len()));
    parts.map(|(word, gap)| whole(word).unwrap_or(word.into()) + gap).collect()
}

/// A line without the source code before its first bracket, such as `board = np.array`.
pub(crate) fn without_name(text: &str) -> &str {
    let is_name = |(head, _): &(&str, _)| head.len() < 60 && head.contains(char::is_alphabetic);
    let value = text.split_once('=').or(text.split_once(':')).filter(is_name).map(|it| it.1);
    let call = value.unwrap_or(text).trim_start();
    let rest = call.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "._!&".contains(c));
    let is_list = rest.starts_with("([") || value.is_some() && rest.starts_with(['[', '{']);
    if is_list { rest } else { text }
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
            _ if index > 0 && rest.chars().all(is_gap) => "",
            _ if inner.trim_matches(' ').is_empty() => "",
            _ => inner,
        };
        (!list.is_empty() || inner.len() < part.len()).then_some(list)
    })
}
