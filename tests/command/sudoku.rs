//! `everyway sudoku`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::support::{Run, answer, assert_fails, command, records, run};

/// By Arto Inkala, 2012.
const HARD: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
const SOLVED: &str =
    "812753649943682175675491283154237896369845721287169534521974368438526917796318452";

/// The last band falls into three Latin squares of order 3, and there are 12 of those.
const TWO_BANDS: &str =
    "123456789456789123789123456231564897564897231897231564...........................";

fn saved(text: &str) -> (NamedTempFile, String) {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let path = file.path().display().to_string();
    (file, path)
}

fn on(text: &str, arguments: &str) -> Run {
    let (_file, path) = saved(text);
    run(&format!("sudoku {arguments} {path}"))
}

#[test]
fn a_bad_puzzle_keeps_its_place_and_the_highest_status_stands() {
    let text = format!("{HARD}\n{}\n88{}\n{TWO_BANDS}\n", &HARD[1..], &HARD[2..]);
    let solved = on(&text, "solve");
    assert_eq!(solved.status, Some(2));
    assert!(solved.stdout.starts_with(&format!("{SOLVED}\nerror\nnone\n123")), "{solved:?}");
    let notes = [
        "line 2: this grid has 80",
        "line 3: the clues clash: cells 0,0 and 0,1",
        "line 4: the solution is not unique",
    ];
    assert_eq!(solved.stderr.lines().count(), 3);
    assert!(solved.stderr.lines().zip(notes).all(|(line, note)| line.contains(note)), "{solved:?}");
    assert_eq!(on(&text, "count").stdout, "1\nerror\n0\n1728\n");
    let json = on(&text, "count --limit 2 --format json").stdout;
    let json: Vec<Value> = json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(json[0]["capped"].is_null() && json[1]["error"].is_string());
    assert!(json[3]["count"] == "2" && json[3]["capped"] == true);
    let csv = on(&text, "solve --format csv").stdout;
    assert!(csv.starts_with(&format!(
        "puzzle,line,grid,unique,error\nsudoku,1,{SOLVED},true,\nsudoku,2,,,\""
    )));
    assert_eq!(on(&format!("88{}", &HARD[2..]), "solve").status, Some(1));
    assert_fails("sudoku solve", 2, "holds no puzzle");
}

#[test]
fn no_answer_depends_on_threads_or_method() {
    let erased = |at: usize| -> String {
        SOLVED
            .char_indices()
            .map(
                |(cell, digit)| {
                    if (cell * cell + at * (cell + 7)) % 101 < 50 { '.' } else { digit }
                },
            )
            .chain(['\n'])
            .collect()
    };
    let text: String = (0..3000).map(erased).collect();
    for verb in
        ["solve", "count --limit 50", "count --limit 2", "count --limit 1", "list --limit 3"]
    {
        let expected = on(&text, &format!("{verb} -j 1")).stdout;
        assert!(expected.lines().count() >= 3000);
        for flags in ["-j 5", "-j 2 --method dlx"] {
            assert!(on(&text, &format!("{verb} {flags}")).stdout == expected, "{verb} {flags}");
        }
    }
}

#[test]
fn a_pipe_is_answered_before_it_closes() {
    for arguments in ["sudoku count -j 1", "sudoku count -j 3"] {
        let mut child =
            command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        let rows: String =
            (0..9).map(|row| format!("{}\r\n", &TWO_BANDS[9 * row..][..9])).collect();
        for (text, count) in [(format!("{HARD}\n"), "1"), (rows.clone(), "1728"), (rows, "1728")] {
            child.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), count);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn check_reads_what_list_prints_and_names_flaws() {
    let (_file, puzzle) = saved(TWO_BANDS);
    for format in ["text", "board", "json", "csv"] {
        let grids = answer(&format!("sudoku list {puzzle} --format {format}"));
        assert_eq!(
            on(&grids, &format!("check {puzzle}")).stdout,
            "valid\n".repeat(1728),
            "{format}"
        );
    }
    let other = on(SOLVED, &format!("check {puzzle}"));
    assert_eq!(
        (other.status, &*other.stdout),
        (Some(1), "invalid: line 1: cell 0,0 holds 8, but the clue is 1\n")
    );
    assert_eq!(on(&format!("{HARD},{SOLVED}"), "check").stdout, "valid\n");
    let (_file, two) = saved(&format!("{HARD}\n{HARD}\n"));
    assert_eq!(on(SOLVED, &format!("check {two}")).stdout, "valid\nerror\n");
}

#[test]
fn shards_of_a_sparse_puzzle_merge_and_verify() {
    let (_file, puzzle) = saved(TWO_BANDS);
    let folder = tempfile::tempdir().unwrap();
    let files = [1, 2].map(|part| {
        let file = folder.path().join(part.to_string()).display().to_string();
        answer(&format!("sudoku {puzzle} --split-depth 4 --shard {part}/2 --checkpoint {file}"));
        file
    });
    assert_eq!(answer(&format!("merge {}", files.join(" "))), "1728\n");
    answer(&format!("verify {} --sample all", files.join(" ")));
    assert!(
        records(&format!("sudoku {puzzle} --estimate -j 1"))[0].get("count_estimate").is_some()
    );
    let (_file, empty) = saved(&".".repeat(81));
    assert_fails(&format!("sudoku count {empty} --time-limit 0.2s"), 3, "time limit");
}

#[test]
fn no_name_hides_a_grid() {
    let checked = on(&format!("Grid 1 {SOLVED}\nGrid #2 {}\n", "1".repeat(81)), "check");
    assert_eq!(checked.status, Some(1));
    assert!(checked.stdout.starts_with("valid\ninvalid: line 2"), "{checked:?}");
    let digits = HARD.replace('.', "0");
    let text = format!("name,grid\n#1,{HARD}\n#2,8E+80\nhttps://a.example/{digits}.html\n# {HARD}");
    let counted = on(&text, "count");
    assert_eq!((counted.status, &*counted.stdout), (Some(2), "1\nerror\n1\n"));
    for words in ["line 3: a spreadsheet has rounded", "line 5: a grid in a comment"] {
        assert!(counted.stderr.contains(words), "{counted:?}");
    }
}
