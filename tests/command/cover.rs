//! `everyway cover`.

use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, answer, assert_fails, command, fed, finish, records};

const TIMETABLE: &str = "examples/timetable.dlx";

const COVERS: [&str; 2] = [
    "optics first lab:physics | circuits second lab:physics | acids third",
    "optics second lab:physics | circuits third lab:physics | acids first",
];

/// Langford pairs, which OEIS A014552 counts up to reversal.
fn langford(n: usize) -> String {
    let numbers = (1..=n).map(|number| format!("d{number} "));
    let mut text: String = numbers.chain((0..2 * n).map(|slot| format!("s{slot} "))).collect();
    for number in 1..=n {
        for slot in 0..2 * n - number - 1 {
            write!(text, "\nd{number} s{slot} s{}", slot + number + 1).unwrap();
        }
    }
    text
}

fn run_in(folder: &Path, arguments: &str) -> Run {
    finish(command(arguments).current_dir(folder))
}

#[test]
fn the_example_in_every_format() {
    assert_eq!(answer(&format!("cover {TIMETABLE}")), "2\n");
    assert_eq!(answer(&format!("cover list {TIMETABLE}")), COVERS.join("\n") + "\n");
    assert_eq!(answer(&format!("cover solve {TIMETABLE}")).trim_end(), COVERS[0]);
    let csv = answer(&format!("cover list {TIMETABLE} --limit 1 --format csv"));
    assert_eq!(csv, format!("puzzle,numbers,cover\ncover,0 2 6,{}\n", COVERS[0]));
    let listed = records(&format!("cover list {TIMETABLE}"));
    assert_eq!(listed[1]["numbers"], json!([1, 3, 5]));
    assert_eq!(listed[1]["cover"][2], json!(["acids", "first"]));
    assert_eq!(records(&format!("cover solve {TIMETABLE}")), listed[..1]);
}

#[test]
fn a_limit_that_stops_the_count_is_reported() {
    for (limit, count, capped) in [(1, "1", json!(true)), (3, "2", Value::Null)] {
        let record = &records(&format!("cover count {TIMETABLE} --limit {limit}"))[0];
        assert_eq!((&record["count"], &record["capped"]), (&json!(count), &capped));
    }
    assert_fails(&format!("cover {TIMETABLE} --limit 1 --shard 1/2"), 2, "--limit");
}

#[test]
fn no_cover_is_an_answer_to_count_and_a_failure_of_solve() {
    for (arguments, status, output) in [
        ("cover", 0, "0\n"),
        ("cover list - --format csv", 0, "puzzle,numbers,cover\n"),
        ("cover solve", 1, "none\n"),
        (
            "cover solve --format json",
            1,
            "{\"puzzle\":\"cover\",\"numbers\":null,\"cover\":null}\n",
        ),
    ] {
        let run = fed(arguments, "a b | x\na\nx");
        assert_eq!((run.status, run.stdout.as_str()), (Some(status), output));
        assert!(run.stderr.contains("item `b`") && run.stderr.contains("never chosen"), "{run:?}");
    }
}

#[test]
fn bad_input_is_refused_and_names_stay_text() {
    let run = fed("cover", "| note\na b\na c\n");
    assert_eq!((run.status, run.stdout.as_str()), (Some(2), ""));
    assert!(run.stderr.contains("standard input, line 3: unknown item `c`"), "{run:?}");
    assert_fails("cover", 2, "names no items");
    assert_fails(&format!("cover {TIMETABLE} --memory 1"), 3, "memory");
    let csv = fed("cover list --format csv", "=a,\"\n=a,\"").stdout;
    assert_eq!(csv, "puzzle,numbers,cover\ncover,0,\"'=a,\"\"\"\n");
    let utf16 = "\u{FEFF}é b\r\né b\r\nb é\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(fed("cover", utf16.collect::<Vec<_>>()).stdout, "2\n");
}

#[test]
fn shards_of_either_method_merge_and_verify_without_the_input() {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, input) = (temporary.path(), temporary.path().join("in"));
    std::fs::write(&input, langford(8)).unwrap();
    let shard = |index, method| {
        let flags = format!("--split-depth 2 --shard {index}/2 --checkpoint {index}");
        run_in(folder, &format!("cover in --method {method} {flags}"))
    };
    assert_eq!([shard(1, "dlx").status, shard(2, "bitset").status], [Some(0); 2]);
    std::fs::write(&input, langford(7)).unwrap();
    assert!(shard(1, "dlx").stderr.contains("with other input"));
    std::fs::remove_file(&input).unwrap();
    assert_eq!(run_in(folder, "merge 1 2").stdout, "300\n");
    assert!(run_in(folder, "verify 1 2").stdout.contains("all agree"));
}

#[test]
fn a_count_out_of_reach_stops_at_its_time_limit() {
    let run = fed("cover --time-limit 0.2s --split-depth 2", langford(24));
    assert_eq!((run.status, run.stdout.as_str()), (Some(3), ""), "{run:?}");
}

#[test]
fn comments_bars_and_colours_as_other_programs_write_them() {
    for (text, covers) in [
        ("// shifts\n//a b\na b // days\na // alone\n//b\n  // b\nb\n", "a | b\n"),
        ("a b |x y\na x\nb y\nb x\n", "a x | b y\n"),
        ("a b| x\na x\nb\nb x\n", "a x | b\n"),
        ("a b|x\na x\nb\nb x\n", "a x | b\n"),
        ("a b | x\na x::\na x:|\nb x:|\n", "a x:| | b x:|\n"),
        ("a b | x\na x::\nb x::\nb x:|\n", "a x:: | b x::\n"),
        ("a //b\na\n//b\n", "a | //b\n"),
    ] {
        assert_eq!(fed("cover list", text).stdout, covers, "{text}");
    }
    for text in ["0|a b\na b", "b 1:2|a:c\na b", "a |x|y\na", "a | x\na x::red"] {
        assert_eq!(fed("cover", text).status, Some(2), "{text}");
    }
}
