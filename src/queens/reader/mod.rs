//! Reads a board that is drawn, or given as a CSPLib parameter file.

mod drawing;
mod parameters;

use super::Board;
use crate::Result;
use crate::input::{Input, Line};

/// The board in `input`. With `first_diagonals`, only that many of its forbidden diagonals count.
pub(crate) fn read(mut input: Input, first_diagonals: Option<u32>) -> Result<Board> {
    let mut lines = input.whole()?;
    lines.retain(|line| !is_comment(&line.text));
    let assigns = |line: &Line| {
        let text = line.text.trim_start().to_ascii_lowercase();
        text.starts_with("letting") || text.contains('=') && text.starts_with(char::is_alphabetic)
    };
    let (board, has_diagonals) = if lines.iter().any(assigns) {
        parameters::read(&input, &lines, first_diagonals)?
    } else {
        (drawing::read(&input, &lines)?, false)
    };
    if first_diagonals.is_some() && !has_diagonals {
        let name = input.name();
        return Err(crate::Error::Invalid(format!(
            "{name} has no list `diags` of forbidden diagonals; leave out --first-diagonals"
        )));
    }
    Ok(board)
}

/// A `#` also draws a blocked square, so it starts a comment only if a word follows.
fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    let is_prose = |letter: char| letter.is_alphabetic() && !"QqXx".contains(letter);
    ["$", "%", "//", "```"].iter().any(|mark| text.starts_with(mark))
        || text.starts_with('#') && text.chars().filter(|&letter| is_prose(letter)).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queens::Diagonal;

    fn board(text: &'static str, first_diagonals: Option<u32>) -> Result<Board> {
        read(Input::new("file", text.as_bytes()), first_diagonals)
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
            ("..\n..\n..", None, "line 3: there are 3 rows of 2"),
            ("Q*\n**", None, "could mean empty or blocked"),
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
