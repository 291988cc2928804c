//! The readers of boards, placements of queens and knight's tours.

use std::fmt::Debug;

use super::{accepted, assert_line, assert_showable, input, joined};
use crate::input::Readers;
use crate::input::solutions::{Fault, Solutions};
use crate::queens::Diagonal;
use crate::{Result, knight, queens};

/// The solutions that could be read.
fn readable<T: Debug>(found: Result<Solutions<T>>, bytes: &[u8]) -> Vec<Vec<T>> {
    let found = accepted(found, bytes).unwrap_or_default();
    assert!(found.is_sorted_by_key(|(line, _)| line), "{found:?}");
    for (line, solution) in &found {
        assert_line(*line, bytes);
        if let Err(Fault::Wrong(message) | Fault::Unreadable(message)) = solution {
            assert_showable(message);
        }
    }
    found.into_iter().filter_map(|(_, solution)| solution.ok()).collect()
}

pub fn board(bytes: &[u8]) -> bool {
    let Some(board) = accepted(queens::reader::read(input(bytes), None), bytes) else {
        return false;
    };
    let init = joined(board.placed().map(|(row, column)| format!("[{row},{column}]")), ",");
    let blocks = joined(board.blocked().map(|(r, c)| format!("[{},{}]", r + 1, c + 1)), ",");
    let diagonals = board.blocked_diagonals().map(|diagonal| match diagonal {
        Diagonal::Rising(number) => format!("[{number},1]"),
        Diagonal::Falling(number) => format!("[{number},0]"),
    });
    let (n, diags) = (board.side(), joined(diagonals, ","));
    let text = format!("n={n} init=[{init}] blocks=[{blocks}] diags=[{diags}]");
    assert_eq!(queens::reader::read(input(text), None).unwrap(), board);
    assert_eq!(8 % board.kept_symmetries().len(), 0, "the kept symmetries are a group");
    true
}

pub fn judge(bytes: &[u8]) -> bool {
    let Some(cases) = accepted(Readers::cases(input(bytes)), bytes) else { return false };
    let mut numbers = vec![cases.len() as u32];
    for (board, (row, column)) in cases {
        assert!(row < board.rows() && column < board.columns());
        numbers.extend([board.rows(), board.columns(), row, column]);
    }
    let text = joined(input(bytes).map(|line| line.unwrap().text), " ");
    assert!(text.split_whitespace().map(|word| word.parse::<u32>().unwrap()).eq(numbers));
    true
}

pub fn placements(bytes: &[u8]) -> bool {
    let found = readable(Readers::placements(input(bytes)), bytes);
    for columns in found.iter().filter(|columns| !columns.is_empty()) {
        let again = Readers::placements(input(format!("{columns:?}"))).unwrap();
        assert_eq!(again, [(1, Ok(columns.clone()))]);
        queens::check(columns).inspect(|flaw| assert_showable(&flaw.to_string()));
    }
    !found.is_empty()
}

pub fn tours(bytes: &[u8]) -> bool {
    let mut has_read = false;
    for (rows, columns) in [(1, 1), (3, 4)] {
        let board = knight::Board::new(rows, columns).unwrap();
        for tour in readable(Readers::tours(input(bytes), board), bytes) {
            let flaw = knight::check(board, knight::Tours::Open, &tour).unwrap();
            assert!(flaw.is_some() || tour.len() as u64 == board.squares());
            if flaw.is_none() {
                let again = Readers::tours(input(format!("{tour:?}")), board).unwrap();
                assert_eq!(again, [(1, Ok(tour))]);
                has_read = true;
            }
        }
    }
    has_read
}
