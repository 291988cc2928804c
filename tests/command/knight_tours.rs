//! `knight solve` and `knight check`.

use crate::support::{Run, answer, assert_fails, command, finish, records, run};

/// A tour of the 3x4 board, as a line and as a numbered board.
const LINE: &str = "0,0 1,2 2,0 0,1 1,3 2,1 0,2 1,0 2,2 0,3 1,1 2,3";
const BOARD: &str = " 1  4  7 10\n 8 11  2  5\n 3  6  9 12\n";

fn check(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    finish(command(&format!("knight check {arguments}")).stdin(file.reopen().unwrap()))
}

#[track_caller]
fn assert_checks(arguments: &str, input: impl AsRef<[u8]>, status: i32, verdicts: &str) {
    let run = check(arguments, input);
    assert_eq!((run.status, run.stdout.as_str()), (Some(status), verdicts), "{run:?}");
}

#[test]
fn check_reads_what_solve_prints() {
    for problem in ["1 1", "4 3", "7 9 --start 3,5", "6 5 --closed --start 4,1", "101 120"] {
        for format in ["text", "board", "json", "csv"] {
            let tour = answer(&format!("knight solve {problem} --format {format}"));
            assert_checks(problem, &tour, 0, "valid\n");
            assert_checks(problem, tour.repeat(2), 0, "valid\nvalid\n");
        }
    }
}

#[test]
fn a_million_squares() {
    let tour = answer("knight solve 1000 1000 --closed --start 500,7");
    assert!(tour.starts_with("500,7 "));
    assert_checks("1000 1000 --closed", tour, 0, "valid\n");
}

#[test]
fn json_holds_the_squares_of_the_text() {
    let record = &records("knight solve 100 99")[0];
    let tour: Vec<(u32, u32)> = serde_json::from_value(record["tour"].clone()).unwrap();
    let words: Vec<_> = tour.iter().map(|(row, column)| format!("{row},{column}")).collect();
    assert_eq!(words.join(" ") + "\n", answer("knight solve 100 99"));
}

#[test]
fn solve_says_why_there_is_none() {
    for (problem, reason) in [
        ("2 50", "too narrow"),
        ("5 5 --closed", "no closed tour: every move changes colour"),
        ("4 9 --closed", "Schwenk"),
        ("5 5 --start 0,1", "no tour from 0,1"),
        ("9 4 --start 3,2", "outer line"),
        ("3 8 --start 1,2", "small cases"),
    ] {
        let run = run(&format!("knight solve {problem}"));
        assert_eq!((run.status, run.stdout.as_str()), (Some(1), "none\n"));
        assert!(run.stderr.contains(reason), "{run:?}");
    }
    assert!(run("knight solve 4 4 --format json").stdout.ends_with("\"tour\":null}\n"));
}

#[test]
fn bad_arguments_are_refused() {
    assert_fails("knight solve 5001 5000", 2, "at most 25000000");
    assert_fails("knight check 5001 5000", 2, "at most 25000000");
    assert_fails("knight solve 6 6 --closed --start 6,0", 2, "off the 6x6 board");
    assert_fails("knight check 5 5", 2, "holds no tour");
}

#[test]
fn check_reads_tours_as_people_write_them() {
    let bracketed = format!("[({})]", LINE.replace(' ', "), ("));
    for input in [
        format!("\u{FEFF}# mine\r\n\r\n{LINE}\r\n"),
        LINE.replace(' ', "\n"),
        LINE.replace(',', ", "),
        bracketed,
        BOARD.replace('\n', "\n\n"),
        "0 3 6 9\n7 10 1 4\n2 5 8 11".into(),
        format!("Name;Tour\nmine;{LINE}\n;\n"),
    ] {
        assert_checks("3 4", input, 0, "valid\n");
    }
    let tour = answer("knight solve 6 6 --closed");
    assert_checks("6 6 --closed", format!("{} 0,0", tour.trim()), 0, "valid\n");
}

#[test]
fn check_names_each_fault_and_goes_on() {
    let bent = LINE.replace("2,0 0,1", "0,1 2,0");
    let bad_move = "invalid: line 2: move 2, from 1,2 to 0,1, is not a knight's move";
    assert_checks(
        "3 4",
        format!("{LINE}\n{bent}\n{BOARD}"),
        1,
        &format!("valid\n{bad_move}\nvalid\n"),
    );
    let twice = "invalid: line 1: the number 7 on 1,0 is also on 0,2\n";
    assert_checks("3 4", BOARD.replace('8', "7"), 1, twice);
    assert_checks("3 4", "none\n", 1, "invalid: line 1: there is no tour here\n");
    assert_eq!(check("3 4 --closed", LINE).status, Some(1));
    assert_eq!(check("3 4 --start 2,3", LINE).status, Some(1));
    for (input, reason) in [
        ("0,0 1,x\n", "line 1: expected a row and a column such as 0,2, but found `1,x`"),
        ("0,99999999999\n", "found `0,99999999999`"),
        ("1,4,7,10\n", "stops after 1 rows"),
        ("{\"tour\":[[0]]}\n", "not a list of squares"),
        ("1 4 7 10\n", "stops after 1 rows"),
        (&BOARD.replace("11", ""), "line 2: a row of the 3x4 board has 4 numbers, not 3"),
    ] {
        let run = check("3 4", format!("{input}{LINE}"));
        assert_eq!((run.status, run.stdout.as_str()), (Some(2), "error\nvalid\n"), "{run:?}");
        assert!(run.stderr.contains(reason), "{run:?}");
    }
}
