//! The readers of sudokus, rotating sudokus and exact-cover problems.

use super::support::{accepted, assert_showable, input, joined};
use crate::Result;
use crate::cover::Document;
use crate::input::Input;
use crate::sudoku::rotating::Puzzle;
use crate::sudoku::rotating::answers::{self, Given};
use crate::sudoku::rotating::reader::Reader;
use crate::sudoku::{self, reader, sized};

/// Sudokus of every size.
pub fn grids(bytes: &[u8]) -> bool {
    let entries =
        Vec::from_iter(reader::Reader::new(input(bytes), reader::Settings::default()).puzzles());
    assert!(entries.is_sorted_by_key(|entry| entry.0), "out of order");
    let reads_back = |puzzle: &sized::Puzzle| {
        let again = sized::Puzzle::read(&puzzle.to_string(), Some(puzzle.boxes())).unwrap();
        assert_eq!(again.to_string().replace(' ', ""), puzzle.to_string().replace(' ', ""));
    };
    let puzzles = entries.into_iter().filter_map(|(_, puzzle)| accepted(puzzle, bytes));
    puzzles.map(sized::Puzzle::from).inspect(reads_back).count() > 0
}

fn puzzles_of(input: Input) -> Vec<(u64, Result<Puzzle>)> {
    Reader::new(input, None).map(|(line, found)| (line, found.map(|found| found.puzzle))).collect()
}

pub fn boxes(bytes: &[u8]) -> bool {
    let entries = puzzles_of(input(bytes));
    assert!(entries.is_sorted_by_key(|entry| entry.0), "out of order");
    let puzzles = Vec::from_iter(entries.into_iter().filter_map(|(_, one)| accepted(one, bytes)));
    let again = puzzles_of(input(joined(puzzles.iter().map(Puzzle::to_string), "\n")));
    assert_eq!(Vec::from_iter(again.into_iter().map(|(_, one)| one.unwrap())), puzzles);
    !puzzles.is_empty()
}

pub fn answers(bytes: &[u8]) -> bool {
    let claims_of = |mut input: Input| -> Result<Vec<_>> {
        let mut claims = Vec::new();
        while let Some(given) = answers::read(&mut input)? {
            if let Given::Answer(claim) = given {
                claims.push(claim);
            }
        }
        Ok(claims)
    };
    let claims = accepted(claims_of(input(bytes)), bytes).unwrap_or_default();
    let empty = Puzzle::new([[0; 9]; 9]).unwrap();
    for claim in &claims {
        let is_solved = claim.flaw(&empty, true).is_none();
        assert!(!is_solved || sudoku::check(&claim.grid, None).is_none());
        let turns = joined(claim.turns.iter().map(ToString::to_string), " ");
        let again = claims_of(input(format!("turns: {turns}\n{}", claim.grid))).unwrap();
        assert_eq!((&again[0].turns, again[0].grid), (&claim.turns, claim.grid));
    }
    !claims.is_empty()
}

pub fn dlx(bytes: &[u8]) -> bool {
    let read = |bytes: &[u8]| Document::read(input(bytes), None, u64::MAX);
    let Some(document) = accepted(read(bytes), bytes) else { return false };
    document.oddities().iter().for_each(|note| assert_showable(note));
    // A checkpoint holds the problem in this form.
    assert_eq!(Document::of_dlx(&document.to_string()).unwrap(), document);
    true
}
