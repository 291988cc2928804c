//! Reads a board that is drawn or given as a CSPLib parameter file, and solutions to check.

mod drawing;
mod parameters;
mod placement;
pub(crate) mod solutions;

use super::Board;
use crate::Result;
use crate::input::Input;

/// The board in `input`, and a note if its drawing could be read in another way. With
/// `first_diagonals`, only that many of its forbidden diagonals count.
pub(crate) fn read(
    mut input: Input,
    first_diagonals: Option<u32>,
) -> Result<(Board, Option<String>)> {
    let mut lines = input.whole()?;
    lines.retain(|line| !drawing::is_comment(line.text.trim()));
    let ((board, note), has_diagonals) = if lines.iter().any(|line| parameters::assigns(&line.text))
    {
        let (board, has_diagonals) = parameters::read(&input, &lines, first_diagonals)?;
        ((board, None), has_diagonals)
    } else {
        (drawing::read(&input, &mut lines)?, false)
    };
    if first_diagonals.is_some() && !has_diagonals {
        let name = input.name();
        return Err(crate::Error::Invalid(format!(
            "{name} has no list `diags` of forbidden diagonals; leave out --first-diagonals"
        )));
    }
    Ok((board, note))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queens::Diagonal;

    fn board(text: &'static str, first_diagonals: Option<u32>) -> Result<Board> {
        read(Input::new("file", text.as_bytes()), first_diagonals).map(|(board, _)| board)
    }

    #[test]
    fn a_chessboards_shading_blocks_nothing() {
        let noted = |text: &'static str| read(Input::new("file", text.as_bytes()), None).unwrap();
        let (empty, note) = noted("□■□■\n■□■□\n□■□■\n■□■□");
        assert!(empty == Board::new(4) && note.unwrap().contains("shading"));
        let expected = Board::new(3).place(0, 1).unwrap().block(2, 0).unwrap();
        assert_eq!(noted("⬛♛⬛\n⬜⬛⬜\nx⬜⬛").0, expected);
        let (uneven, note) = noted("□♛□\n□□□\n■□□");
        assert!(uneven == expected && note.unwrap().contains("blocked"));
        let (crossed, note) = noted(".x.x\nx.x.\n.x.x\nx.x.");
        assert!(crossed.blocked().len() == 8 && note.is_some());
        assert_eq!(noted(".Q.\n...\n#.."), (expected, None));
    }

    #[test]
    fn every_spelling_reads_alike() {
        let expected = Board::new(3).place(0, 1).unwrap().block(2, 0).unwrap();
        for text in [
            ".Q.\n...\nx..",
            "# a board\n\n . q .\n . . .\n X . . \n\n",
            "-Q-\n---\n#--",
            "_ ♛ _\n_ _ _\n* _ _",
            ",Q,\n,,\nx,,",
            "\tQ\t\n\t\t\nx\t\t",
            ".;Q;.\n.;.;.\nx;.;.\n;;",
            "+---+---+---+\n|   | Q |   |\n+---+---+---+\n|   |   |   |\n| x |   |   |\n+---+",
            "┌─────┐\n│. ♕ .│\n│. . .│\n│x . .│\n└─────┘",
            "-----\n|.Q.|\n|...|\n|x..|\n-----",
            "|.|Q|.|\n|---|---|---|\n|.|.|.|\n|x|.|.|",
            "[\".Q.\",\"...\",\"x..\"]",
            "[[0, 1, 0],\n [0, 0, 0],\n [x, 0, 0]]",
            "language ESSENCE' 1.0\nletting n be 3 $ side\nletting init = [[0, 1]]\nblocks=[[3,1],\n]",
        ] {
            assert_eq!(board(text, None).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn diagonals_are_taken_in_the_order_of_the_file() {
        let text = "n = 4\nnumdiags = 3\ndiags = [[1, 1], [0, 0], [3, 0]]";
        let board = board(text, Some(2)).unwrap();
        let squares = board.blocked_diagonals().flat_map(|diagonal| board.along(diagonal));
        assert_eq!(Vec::from_iter(squares), [(0, 1), (1, 0), (0, 3)]);
        assert_eq!(board.blocked_diagonals().last(), Some(Diagonal::Falling(0)));
    }

    #[test]
    fn faults_name_their_line() {
        for (text, first, fault) in [
            ("", None, "holds no board"),
            ("..\n.k", None, "line 2: `k` is no square"),
            ("...\n\n..\n...", None, "line 3: this row has 2"),
            ("..\n..\n..", None, "lines 1 to 3 hold 3 rows of 2"),
            ("Q*\n**", None, "could mean empty or blocked"),
            ("■Q\n■■", None, "could mean empty or blocked"),
            (".#.#\n#.#.\n.#.#\n#.#.", None, "could mean empty or blocked"),
            ("..\n..\n\n..\n..", None, "hold 4 rows of 2"),
            ("language ESSENCE' 1.0 letting n be 4\nn = 4", None, "`n` is given twice"),
            ("..\n..", Some(1), "leave out --first-diagonals"),
            ("n = 4\ninit = [[4, 0]]", None, "line 2: square 4,0 is off"),
            ("n = 4\nblocks = [\n[0, 1]]", None, "line 3: [0, 1] is off"),
            ("n = 4\nblocks = [[1, 1],", None, "cut short"),
            ("n = 4\nn = 5", None, "line 2: `n` is given twice"),
            ("n = 4\ndiags = [[7, 0]]", Some(0), "line 2: diagonal 7 is off"),
            ("n = 4\ndiags = [[1, 2]]", None, "0 or 1"),
            ("n = 4\ndiags = [[1, 1]]", Some(2), "ends after 1"),
            ("n = 4\nnumdiags = 2\ndiags = []", None, "line 2: `numdiags` is 2"),
            ("init = []", None, "the side is missing"),
        ] {
            let message = board(text, first).unwrap_err().to_string();
            assert!(message.contains(fault), "{text}: {message}");
        }
    }
}
