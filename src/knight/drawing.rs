//! Reads the drawing of a board with holes.

use super::{Board, Region, Square};
use crate::input::grid::{self, Row, Shape, are_labels};
use crate::input::solutions::{is_blank, is_cell_error};
use crate::input::{Input, quoted};
use crate::{Error, Result};

const FREE: &str = ".·•□⬜░◻▫oO";
const STARTS: &str = "SsN♞♘";
const ENDS: &str = "Ee";
const CROSSES: &str = "Xx×✗";
/// These are holes too, unless they could be the squares themselves or a chessboard's shading.
const MARKS: &str = "#*■█⬛▓◼▪";

const REMEDY: &str =
    "write . for a square, x for a hole, and if you like S for the start and E for the end";

/// A board, with the start and the end if they are drawn.
#[derive(Debug, PartialEq)]
pub(crate) struct Drawing {
    pub region: Region,
    pub ends: [Option<Square>; 2],
}

fn is_in(kind: &str, cell: &str) -> bool {
    cell.chars().count() == 1 && kind.contains(cell)
}

/// `#` also draws a hole, so it begins a comment only before a word.
fn is_comment(text: &str) -> bool {
    let is_foreign = |letter: char| {
        letter.is_alphanumeric() && ![FREE, STARTS, ENDS, CROSSES].concat().contains(letter)
    };
    match text.strip_prefix('#') {
        Some(rest) => rest.matches(is_foreign).nth(1).is_some() && !is_cell_error(text),
        None => is_blank(text),
    }
}

pub(crate) fn read(mut input: Input) -> Result<Drawing> {
    let mut rows = Vec::new();
    for line in input.whole()? {
        if !is_comment(line.text.trim()) && !grid::is_frame(&line.text) {
            let lists = grid::lists(&line.text).filter(|list| !list.is_empty());
            rows.extend(lists.flat_map(|list| Shape::Square.rows(line.number, list)));
        }
    }
    rows.pop_if(|row| row.is_heading());
    let rows = &rows[usize::from(rows.first().is_some_and(Row::is_heading))..];
    let mut cells = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.cells())));
    // Frames, a spreadsheet's padding and the labels of rows.
    let edges: [fn(usize) -> usize; 2] = [|_| 0, |length| length - 1];
    for edge in edges {
        while !cells.is_empty() && cells.iter().all(|row| row.len() > 1) {
            let column = cells.iter().map(|row| row[edge(row.len())]);
            if !(column.clone().all(str::is_empty)
                || are_labels(column.clone())
                || are_labels(column.rev()))
            {
                break;
            }
            cells.iter_mut().for_each(|row| _ = row.remove(edge(row.len())));
        }
    }
    let Some(width) = cells.first().map(Vec::len) else {
        return Err(Error::Invalid(format!("{} holds no board; {REMEDY}", input.name())));
    };
    let (mut ends, mut holes, mut colours) = ([None; 2], Vec::new(), [[false; 2]; 2]);
    for ((row, cells), line) in (0..).zip(&cells).zip(rows.iter().map(|row| row.line)) {
        for (column, &cell) in (0..).zip(cells) {
            let colour = (row + column) as usize % 2;
            if let Some(end) = [STARTS, ENDS].iter().position(|kind| is_in(kind, cell)) {
                if ends[end].replace((row, column)).is_some() {
                    return Err(
                        input.error(line, format!("{} is drawn twice; keep one", quoted(cell)))
                    );
                }
            } else if is_in(CROSSES, cell) || is_in(MARKS, cell) {
                holes.push((row, column));
                colours[1][colour] |= is_in(MARKS, cell);
            } else if is_in(FREE, cell) {
                colours[0][colour] = true;
            } else {
                let found = if cell.is_empty() { "a blank".into() } else { quoted(cell) };
                return Err(input.error(line, format!("{found} is no square; {REMEDY}")));
            }
        }
        if cells.len() != width {
            let fault = format!(
                "this row has {} squares, but that on line {} has {width}",
                cells.len(),
                rows[0].line
            );
            return Err(input.error(line, format!("{fault}; draw every square, with x for a hole")));
        }
    }
    // Where marks are drawn, free squares of one colour alone would leave no move.
    if colours[1] != [false; 2] && colours[0] != [true; 2] {
        let fault = "its dark marks could mean squares, shading or holes";
        return Err(input.error(rows[0].line, format!("{fault}; {REMEDY}")));
    }
    let board = Region::from(Board::new(cells.len() as u32, width as u32)?);
    let region = holes.into_iter().try_fold(board, Region::block);
    Ok(Drawing { region: region.map_err(|fault| input.error(rows[0].line, fault))?, ends })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawing(text: &'static str) -> Result<Drawing> {
        read(Input::new("file", text.as_bytes()))
    }

    #[test]
    fn every_spelling_reads_alike() {
        let region = Board::new(3, 4).unwrap().block((0, 0)).unwrap().block((2, 1)).unwrap();
        let expected = Drawing { region, ends: [Some((1, 2)), None] };
        for text in [
            "x...\n..S.\n.x..",
            "# my board\r\n\r\n# . . .\r\n. . N .\r\n. # . .\r\n",
            "x,.,.,.,,\n.,.,S,.,,\n.,x,.,.,,\n,,,,,",
            "+---+\n|x|.|.|.|\n|.|.|♞|.|\n|.|x|.|.|\n+---+",
            "3 x . . .\n2 . . S .\n1 . x . .\n  a b c d",
            "[\"x...\",\"..S.\",\".x..\"]",
        ] {
            assert_eq!(drawing(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn doubts_are_refused_with_their_line() {
        for (text, fault) in [
            ("", "holds no board"),
            ("...\n..", "line 2: this row has 2"),
            ("..\n.1", "line 2: `1` is no square"),
            (".,.,.\n.,,.", "line 2: a blank is no square"),
            ("S.\n.S", "line 2: `S` is drawn twice"),
            ("###\n###", "could mean"),
            ("□■□\n■□■", "could mean"),
            ("xx\nxx", "every square"),
        ] {
            let message = drawing(text).unwrap_err().to_string();
            assert!(message.contains(fault), "{text}: {message}");
        }
    }
}
