//! What one line of a file of sudokus of any size is, seen by itself.

use super::{Boxes, Puzzle, Symbols};
use crate::input::grid::is_frame;
use crate::input::square::{is_gap, is_number};
use crate::words::quoted;

/// The cells of a row, or of a whole grid, as they were written.
#[derive(Clone)]
pub(super) struct Cells {
    pub words: Vec<String>,
    /// Whether separators stood between them, so that `12` is one cell.
    pub are_separated: bool,
    /// The cells between two bars, where those are drawn at even steps.
    pub box_width: Option<usize>,
}

fn is_empty(word: &str) -> bool {
    word.chars().all(|mark| "._-*?·".contains(mark)) && word.chars().count() < 3
}

/// The side of the grid that has this many cells to the `power`.
pub(super) fn side_of(cells: usize, power: u32, boxes: Option<Boxes>) -> Option<usize> {
    let sides = boxes.map_or(4..=super::MAX_SIDE, |boxes| boxes.side()..=boxes.side());
    sides.into_iter().find(|side| side.pow(power) == cells && Boxes::usual(*side).is_some())
}

/// Whether a line is drawn between boxes. A row of empty cells may look alike, and has no corners.
pub(super) fn is_rule(text: &str) -> bool {
    is_frame(text)
        || text.contains("---") && text.chars().all(|mark| is_gap(mark) || "-.:*+=".contains(mark))
}

/// The cells of a line, if they are as many as a row, a grid or its pencil marks.
pub(super) fn cells(text: &str, boxes: Option<Boxes>) -> Option<Cells> {
    let text = text.split('#').next().and_then(|text| text.split("//").next()).unwrap_or_default();
    let text = text.replace(['│', '┃', '║'], "|");
    let fits = |count: usize| (1..=3).any(|power| side_of(count, power, boxes).is_some());
    let words =
        Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty()).map(String::from));
    let is_cell = |word: &String| {
        is_empty(word)
            || word.chars().count() == 1
            || is_number(word)
                && word.parse().is_ok_and(|number: usize| number <= super::MAX_SIDE)
                && word.len() < 3
    };
    let delimiter = [',', ';', '\t']
        .into_iter()
        .find(|&mark| text.contains(mark) && !text.contains(['[', ']']));
    let fields = delimiter.map(|mark| {
        Vec::from_iter(text.split(mark).map(|field| field.trim_matches(is_gap).to_string()))
    });
    let is_group = |word: &String| {
        is_number(word) && word.as_bytes().is_sorted_by(|a, b| a < b) && !word.starts_with('0')
    };
    let letters = Vec::from_iter(words.iter().flat_map(|word| word.chars()).map(String::from));
    let is_long = |word: &&String| word.len() >= 16 && fits(word.chars().count());
    let long = Vec::from_iter(words.iter().filter(is_long).cloned());
    let (words, are_separated) = match fields {
        Some(fields) if fits(fields.len()) && fields.iter().all(is_cell) => (fields, true),
        _ if fits(words.len()) && words.iter().all(is_cell) => (words, true),
        _ if words.len() == 9
            && words.iter().all(is_group)
            && boxes.is_none_or(|boxes| boxes.side() == 9) =>
        {
            (words, true)
        }
        // A grid may have a name beside it.
        _ if long.len() == 1 => (long[0].chars().map(String::from).collect(), false),
        _ if fits(letters.len()) => (letters, false),
        _ => return None,
    };
    let parts = Vec::from_iter(
        text.split('|')
            .map(|part| {
                part.split(is_gap)
                    .filter(|word| !word.is_empty())
                    .map(|word| if are_separated { 1 } else { word.chars().count() })
                    .sum::<usize>()
            })
            .filter(|&cells| cells > 0),
    );
    let box_width = parts
        .first()
        .copied()
        .filter(|&width| width > 1 && parts.len() > 1 && parts.iter().all(|&part| part == width));
    Some(Cells { words, are_separated, box_width })
}

/// The grid of `side` that has these cells: one each, or `side` places for the pencil marks of each.
pub(super) fn puzzle(cells: &Cells, side: usize, boxes: Option<Boxes>) -> Result<Puzzle, String> {
    let drawn = cells
        .box_width
        .filter(|&width| side.is_multiple_of(width))
        .and_then(|width| Boxes::new(side / width, width).ok());
    let boxes = boxes.or(drawn).or(Boxes::usual(side)).ok_or("this side has no boxes")?;
    let (words, last) = (&cells.words, side as u32);
    if side == 9 && words.iter().filter(|word| word.len() > 1 && is_number(word)).nth(1).is_some() {
        let marks = |word: &String| {
            let digits = word.chars().map(|digit| digit.to_digit(10).filter(|&digit| digit > 0));
            digits
                .map(|digit| Some(1 << (digit? - 1)))
                .try_fold(0, |marks, bit| Some(marks | bit?))
                .filter(|&marks| marks != 0)
                .ok_or(format!(
                    "{} is no group of candidates; give each cell its digits",
                    quoted(word)
                ))
        };
        return Ok(Puzzle {
            boxes,
            symbols: Symbols::USUAL,
            cells: words.iter().map(marks).collect::<Result<_, _>>()?,
        });
    }
    let is_blank = |word: &str| {
        is_empty(word) || side <= 16 && matches!(word, "x" | "X") || side <= 9 && word == "o"
    };
    let value = |word: &String| {
        u32::from_str_radix(word, if word.len() == 1 { 36 } else { 10 })
            .ok()
            .filter(|_| !is_blank(word) && !word.starts_with('+'))
    };
    let values = Vec::from_iter(words.iter().filter_map(value));
    let are_letters = words.iter().all(|word| word == "0" || !is_number(word));
    let zeros = values.iter().filter(|&&value| value == 0).count();
    // 0 is a symbol if it stands beside another mark for an empty cell, or in the place of the last symbol.
    let has_zero = zeros > 0
        && side > 9
        && !values.contains(&last)
        && (values.len() < words.len() || zeros <= side);
    let first = if are_letters && values.iter().any(|&value| value > 9) {
        10
    } else {
        u32::from(!has_zero)
    };
    let symbols = Symbols {
        first,
        are_numbers: side > 9
            && cells.are_separated
            && words.iter().all(|word| is_number(word) || is_blank(word)),
    };
    let index = |word: &String| match value(word) {
        _ if is_blank(word) => Ok(None),
        Some(0) if first > 0 => Ok(None),
        Some(value) if (first..first + last).contains(&value) => Ok(Some(value - first)),
        _ => {
            let range = Puzzle { boxes, symbols, cells: Vec::new() };
            let (word, [low, high]) =
                (quoted(word), [0, last - 1].map(|index| range.symbol(index)));
            Err(format!(
                "{word} is no cell of a {side}x{side} grid; write {low} to {high}, and . for an empty one"
            ))
        }
    };
    let indices = words.iter().map(index).collect::<Result<Vec<_>, _>>()?;
    if words.len() == side * side {
        return Ok(Puzzle {
            boxes,
            symbols,
            cells: indices
                .iter()
                .map(|index| index.map_or(boxes.all(), |index| 1 << index))
                .collect(),
        });
    }
    if let Some(at) =
        (0..indices.len()).find(|&at| indices[at].is_some_and(|index| index as usize != at % side))
    {
        return Err(format!(
            "pencil mark {} is {}, which belongs in another of its cell's {side} places",
            at + 1,
            quoted(&words[at])
        ));
    }
    let marks = |places: &[Option<u32>]| places.iter().flatten().map(|index| 1 << index).sum();
    Ok(Puzzle {
        boxes,
        symbols: Symbols { are_numbers: false, ..symbols },
        cells: indices.chunks(side).map(marks).collect(),
    })
}
