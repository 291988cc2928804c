//! Reads the drawing of a board with holes.

use super::{Board, Region, Square};
use crate::Result;
use crate::input::table::{self, Shape, Size};
use crate::input::{Input, quoted};

const FREE: &str = ".·•□⬜░◻▫oO";
const STARTS: &str = "SsN♞♘";
const ENDS: &str = "Ee";
const CROSSES: &str = "Xx×✗";
/// These are holes too, unless they could be the squares themselves or a chessboard's shading.
const MARKS: &str = "#*■█⬛▓◼▪";

const REMEDY: &str =
    "write . for a square, x for a hole, and if you like S for the start and E for the end";

const SHAPE: Shape = Shape {
    size: Size::Any,
    is_symbol: |letter| {
        [FREE, STARTS, ENDS, CROSSES, MARKS].iter().any(|kind| kind.contains(letter))
    },
    packing: table::marks,
    noun: "square",
    remedy: REMEDY,
};

/// A board, with the start and the end if they are drawn.
#[derive(Debug, PartialEq)]
pub(crate) struct Drawing {
    pub region: Region,
    pub ends: [Option<Square>; 2],
}

fn is_in(kind: &str, cell: &str) -> bool {
    cell.chars().count() == 1 && kind.contains(cell)
}

pub(crate) fn read(mut input: Input) -> Result<Drawing> {
    let lines = input.whole()?;
    let table = SHAPE.only(&input, &lines)?;
    let (mut ends, mut holes, mut colours) = ([None; 2], Vec::new(), [[false; 2]; 2]);
    for (line, (row, column), cell) in table.cells() {
        let colour = (row + column) as usize % 2;
        if let Some(end) = [STARTS, ENDS].iter().position(|kind| is_in(kind, cell)) {
            if ends[end].replace((row, column)).is_some() {
                return Err(input.error(line, format!("{} is drawn twice; keep one", quoted(cell))));
            }
        } else if is_in(CROSSES, cell) || is_in(MARKS, cell) {
            holes.push((row, column));
            colours[1][colour] |= is_in(MARKS, cell);
        } else if is_in(FREE, cell) {
            colours[0][colour] = true;
        } else {
            return Err(input.error(line, SHAPE.no_cell(cell)));
        }
    }
    // Where marks are drawn, free squares of one colour alone would leave no move.
    if colours[1] != [false; 2] && colours[0] != [true; 2] {
        let fault = "its dark marks could mean squares, shading or holes";
        return Err(input.error(table.top(), format!("{fault}; {REMEDY}")));
    }
    let board = Region::from(Board::new(table.rows.len() as u32, table.columns.len() as u32)?);
    let region = holes.into_iter().try_fold(board, Region::block);
    Ok(Drawing { region: region.map_err(|fault| input.error(table.top(), fault))?, ends })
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
