//! The readers of boards, placements of queens and knight's tours.

use std::fmt::Debug;

use super::support::{accepted, assert_line, assert_showable, input, joined};
use crate::input::Input;
use crate::input::solutions::{Fault, Parsed};
use crate::input::square::Spot;
use crate::knight::cases::{Case, Cases};
use crate::queens::Diagonal;
use crate::{Result, knight, queens};

/// Solutions, or their faults, each with its line.
type Solutions<T> = Vec<(u64, Parsed<T>)>;

pub fn all_placements(input: Input) -> Result<Solutions<u32>> {
    let mut found = Vec::new();
    let read = queens::reader::solutions::read(input, |entry| {
        entry.remark.inspect(|remark| assert_showable(remark));
        found.push((entry.line, entry.placement));
        Ok(())
    });
    read.map(|()| found)
}

fn all_tours(input: Input, board: &knight::Region) -> Result<Solutions<knight::Square>> {
    let mut found = Vec::new();
    let read = knight::reader::read(input, board, |line, tour| {
        found.push((line, tour));
        Ok(())
    });
    read.map(|()| found)
}

fn all_cases(input: Input) -> Result<Vec<Case>> {
    let mut cases = Cases::new(input);
    let found = std::iter::from_fn(|| cases.next_case().transpose()).collect::<Result<_>>()?;
    cases.require_end().map(|()| found)
}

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
    let Some((board, _)) = accepted(queens::reader::read(input(bytes), None), bytes) else {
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
    assert_eq!(queens::reader::read(input(text), None).unwrap().0, board);
    assert_eq!(8 % board.kept_symmetries().len(), 0, "the kept symmetries are a group");
    true
}

pub fn judge(bytes: &[u8]) -> bool {
    let Some(cases) = accepted(all_cases(input(bytes)), bytes) else { return false };
    let text = joined(input(bytes).map(|line| line.unwrap().text), " ");
    let mut words = text.split_whitespace().peekable();
    let number = |word: Option<&str>| word.unwrap().parse::<u32>().unwrap();
    assert_eq!(number(words.next()) as usize, cases.len());
    for Case { board, start, .. } in cases {
        assert_eq!((number(words.next()), number(words.next())), (board.rows(), board.columns()));
        let named = words.next_if(|word| Spot::parse(word).is_some()).and_then(Spot::parse);
        let spot = named.unwrap_or_else(|| Spot::At(number(words.next()), number(words.next())));
        assert_eq!(board.locate(spot).unwrap(), start);
    }
    assert_eq!(words.next(), None);
    true
}

pub fn placements(bytes: &[u8]) -> bool {
    let found = readable(all_placements(input(bytes)), bytes);
    for columns in found.iter().filter(|columns| !columns.is_empty()) {
        let again = all_placements(input(format!("{columns:?}"))).unwrap();
        match queens::check(columns) {
            None => assert_eq!(again, [(1, Ok(columns.clone()))]),
            Some(flaw) => assert_showable(&flaw.to_string()),
        }
        assert_eq!(again.len(), 1);
    }
    !found.is_empty()
}

pub fn holes(bytes: &[u8]) -> bool {
    let Some(drawing) = accepted(knight::drawing::read(input(bytes)), bytes) else { return false };
    let board = drawing.region.board();
    let cell = |square| match drawing.ends.iter().position(|&end| end == Some(square)) {
        Some(end) => ['S', 'E'][end],
        None if drawing.region.has(square) => '.',
        None => 'x',
    };
    let row = |row| (0..board.columns()).map(|column| cell((row, column))).collect();
    assert_eq!(
        knight::drawing::read(input(joined((0..board.rows()).map(row), "\n"))).unwrap(),
        drawing
    );
    true
}

pub fn tours(bytes: &[u8]) -> bool {
    let mut has_read = false;
    let [one, twelve, nine] =
        [(1, 1), (3, 4), (3, 3)].map(|(r, c)| knight::Board::new(r, c).unwrap());
    for board in &[one.into(), twelve.into(), nine.block((1, 1)).unwrap()] {
        for tour in readable(all_tours(input(bytes), board), bytes) {
            let flaw = knight::check(board, knight::Tours::Open, &tour).unwrap();
            assert!(flaw.is_some() || tour.len() as u64 == board.squares());
            if flaw.is_none() {
                let again = all_tours(input(format!("{tour:?}")), board).unwrap();
                assert_eq!(again, [(1, Ok(tour))]);
                has_read = true;
            }
        }
    }
    has_read
}
