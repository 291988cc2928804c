//! Answers as `solve` prints them.

use std::fmt::Display;

use crate::cli::record::Record;
use crate::render;
use crate::sudoku::rotating::answers::NO_TURNS;
use crate::sudoku::rotating::{Answer, Turn};

/// An answer's record. Without an answer, every field is null.
pub fn record(answer: Option<&Answer>, spin: bool) -> Record {
    let turns = |answer: &Answer| Vec::from_iter(answer.turns.iter().map(Turn::to_string));
    let mut record =
        Record::default().with("arrangement", answer.map(|answer| answer.state.arrangement()));
    if spin {
        record = record.with("orientations", answer.map(|answer| answer.state.orientations()));
    }
    record
        .with("turns", answer.map(turns))
        .with("grid", answer.map(|answer| answer.grid.to_string()))
}

/// Appends an answer in the text format.
pub fn text(answer: Option<&Answer>, spin: bool, text: &mut Vec<u8>) {
    let Some(Answer { turns, state, grid }) = answer else { return text.extend(b"none") };
    let turns = if turns.is_empty() { NO_TURNS.into() } else { spaced(turns) };
    text.extend(format!("turns: {turns}\narrangement: {}\n", spaced(&state.arrangement())).bytes());
    if spin {
        text.extend(format!("orientations: {}\n", spaced(&state.orientations())).bytes());
    }
    render::sudoku::board(&grid.into(), text);
}

/// The items, with a space between two.
pub fn spaced(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
