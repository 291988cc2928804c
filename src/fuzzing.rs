//! What must hold of each parser on any bytes, for `fuzz/` and the tests. It is no part of the API.

use std::fmt::Debug;
use std::io::Cursor;

use crate::cover::Document;
use crate::engine::{Shard, Survey};
use crate::input::solutions::{Fault, Solutions};
use crate::input::{Input, Readers};
use crate::queens::Diagonal;
use crate::sudoku::Grid;
use crate::sudoku::rotating::Puzzle;
use crate::{Error, Result, knight, queens, sudoku};

/// A parser under test.
#[derive(Clone, Copy)]
pub struct Parser {
    /// Also the name of its folder in `tests/fixtures/seeds`.
    pub name: &'static str,
    /// Panics on a fault of the parser, and otherwise says whether it read anything.
    pub feed: fn(&[u8]) -> bool,
}

/// Every parser.
pub const PARSERS: [Parser; 12] = [
    Parser { name: "answers", feed: answers },
    Parser { name: "boxes", feed: boxes },
    Parser { name: "checkpoint", feed: checkpoint },
    Parser { name: "csplib", feed: board },
    Parser { name: "dlx", feed: dlx },
    Parser { name: "drawing", feed: board },
    Parser { name: "flags", feed: flags },
    Parser { name: "judge", feed: judge },
    Parser { name: "placements", feed: placements },
    Parser { name: "problem", feed: problem },
    Parser { name: "sudoku", feed: grids },
    Parser { name: "tours", feed: tours },
];

const NAME: &str = "file";

fn input(bytes: impl AsRef<[u8]>) -> Input {
    Input::new(NAME, Cursor::new(bytes.as_ref().to_vec()))
}

fn joined(items: impl IntoIterator<Item = String>, joint: &str) -> String {
    Vec::from_iter(items).join(joint)
}

#[track_caller]
fn assert_line(line: u64, bytes: &[u8]) {
    assert!((1..=input(bytes).count() as u64 + 2).contains(&line), "there is no line {line}");
}

/// A message must be short, and must not drive the terminal.
#[track_caller]
fn assert_showable(message: &str) {
    assert!(message.len() < 1000 && !message.contains(char::is_control), "{message:?}");
}

/// The value, or `None` after checking that the error is a refusal that names its place.
#[track_caller]
fn accepted<T: Debug>(result: Result<T>, bytes: &[u8]) -> Option<T> {
    let Err(Error::Invalid(message)) = result else { return Some(result.unwrap()) };
    assert_showable(&message);
    match message.strip_prefix("file, line ").and_then(|rest| rest.split_once(':')) {
        Some((line, _)) => assert_line(line.parse().unwrap(), bytes),
        None => assert!(["holds no", "names no"].iter().any(|m| message.contains(m)), "{message}"),
    }
    None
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

fn grids(bytes: &[u8]) -> bool {
    let (mut reader, mut last, mut has_read) = (sudoku::Reader::default(), 0, false);
    input(bytes).flatten().for_each(|line| reader.push(line.number, &line.text));
    reader.finish();
    while let Some(item) = reader.pop() {
        assert!(std::mem::replace(&mut last, item.line) < item.line, "out of order");
        match item.content {
            Ok((grid, _)) => {
                has_read = true;
                assert_eq!(grid.to_string().parse::<Grid>().unwrap(), grid);
            }
            Err((line, message)) => {
                assert_line(line, bytes);
                assert_showable(&message);
            }
        }
    }
    has_read
}

fn boxes(bytes: &[u8]) -> bool {
    let entries = Readers::rotating_puzzles(input(bytes));
    assert!(entries.is_sorted_by(|a, b| a.0 < b.0), "out of order");
    let puzzles = Vec::from_iter(entries.into_iter().filter_map(|(_, one)| accepted(one, bytes)));
    let again =
        Readers::rotating_puzzles(input(joined(puzzles.iter().map(Puzzle::to_string), "\n")));
    assert_eq!(Vec::from_iter(again.into_iter().map(|(_, one)| one.unwrap())), puzzles);
    !puzzles.is_empty()
}

fn answers(bytes: &[u8]) -> bool {
    let claims = accepted(Readers::claims(input(bytes)), bytes).unwrap_or_default();
    let empty = Puzzle::new([[0; 9]; 9]).unwrap();
    for claim in &claims {
        let is_solved = claim.flaw(&empty, true).is_none();
        assert!(!is_solved || sudoku::check(&claim.grid, None).is_none());
        let turns = joined(claim.turns.iter().map(ToString::to_string), " ");
        let again = Readers::claims(input(format!("turns: {turns}\n{}", claim.grid))).unwrap();
        assert_eq!((&again[0].turns, again[0].grid), (&claim.turns, claim.grid));
    }
    !claims.is_empty()
}

fn dlx(bytes: &[u8]) -> bool {
    let read = |bytes: &[u8]| {
        Document::read(NAME, input(bytes).map(|line| line.map(|line| (line.number, line.text))))
    };
    let Some(document) = accepted(read(bytes), bytes) else { return false };
    document.oddities().iter().for_each(|note| assert_showable(note));
    // A checkpoint holds the problem in this form.
    assert_eq!(read(document.to_string().as_bytes()).unwrap(), document);
    true
}

fn board(bytes: &[u8]) -> bool {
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

fn judge(bytes: &[u8]) -> bool {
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

fn placements(bytes: &[u8]) -> bool {
    let found = readable(Readers::placements(input(bytes)), bytes);
    for columns in found.iter().filter(|columns| !columns.is_empty()) {
        let again = Readers::placements(input(format!("{columns:?}"))).unwrap();
        assert_eq!(again, [(1, Ok(columns.clone()))]);
        queens::check(columns).inspect(|flaw| assert_showable(&flaw.to_string()));
    }
    !found.is_empty()
}

fn tours(bytes: &[u8]) -> bool {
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

fn flags(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let values = Readers::flag_values(&text);
    for (kind, value) in values.iter().enumerate() {
        if let Ok(plain) = value {
            assert_eq!(&Readers::flag_values(plain)[kind], value);
        }
    }
    let shard = text.parse::<Shard>();
    shard.iter().for_each(|shard| assert_eq!(shard.to_string().parse::<Shard>().unwrap(), *shard));
    shard.is_ok() || values.iter().any(|value| value.is_ok())
}

/// The text with the checksums that `docs/checkpoints.md` specifies, in place of any that it has.
pub fn resealed(bytes: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.lines();
    let mut header = lines.next().unwrap_or_default().to_string();
    let (mut sealed, mut is_in_header) = (format!("{header}\n"), true);
    for line in lines {
        let old = line.rsplit_once(' ').filter(|(_, checksum)| checksum.len() == 8);
        let content = old.map_or(line, |(content, _)| content);
        let covered = format!("{header}{content}");
        sealed += &format!("{content} {:08x}\n", crc32fast::hash(covered.as_bytes()));
        if is_in_header {
            (header, is_in_header) = (covered, !content.starts_with("shard "));
        }
    }
    sealed.into()
}

fn checkpoint(bytes: &[u8]) -> bool {
    let surveys = [bytes.to_vec(), resealed(bytes)].map(Survey::of_bytes);
    for survey in surveys.iter().flatten() {
        let saved = &survey.files[0];
        let pieces = survey.pieces();
        assert!(pieces.is_sorted_by(|a, b| a < b) && pieces.len() as u64 <= saved.hand().len);
        let is_whole = survey.shortfalls().is_empty() && survey.bad_files().is_empty();
        assert!(!is_whole || pieces.len() as u64 == saved.header.plan.pieces);
        let again = Survey::of_bytes(saved.repaired().into()).unwrap();
        let sum = |survey: &Survey| survey.files[0].sum::<Vec<u128>>().ok();
        assert_eq!((again.header(), again.pieces()), (survey.header(), pieces));
        assert_eq!((again.files[0].damage(), sum(&again)), (None, sum(survey)));
    }
    surveys[1].is_ok()
}

fn problem(bytes: &[u8]) -> bool {
    let result = Survey::of_bytes(resealed(bytes)).and_then(|survey| Readers::rebuild(&survey));
    if let Err(error) = &result {
        error.to_string().lines().for_each(|line| assert!(!line.contains(char::is_control)));
    }
    result.is_ok()
}
