//! `knight list` and `knight trace`.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use crate::support::{answer, assert_fails, command, finish, records, run};

#[test]
fn a_list_is_the_same_at_any_thread_count_and_split_depth() {
    let whole = answer("knight list 5 6 --start 0,0 -j 1");
    assert_eq!(whole.lines().count(), 4542);
    for flags in ["-j 3", "-j 2 --split-depth 0", "-j 2 --split-depth 9"] {
        assert_eq!(answer(&format!("knight list 5 6 --start 0,0 {flags}")), whole, "{flags}");
    }
    for limit in [0, 1, 1000, 9999] {
        let some = answer(&format!("knight list 5 6 --start 0,0 -j 2 --limit {limit}"));
        assert!(some.lines().eq(whole.lines().take(limit)), "{limit}");
    }
}

#[test]
fn check_accepts_every_format_of_a_list() {
    let folder = tempfile::tempdir().unwrap();
    for format in ["text", "board", "json", "csv"] {
        let path = folder.path().join(format);
        std::fs::write(&path, answer(&format!("knight list 5 6 --closed --format {format}")))
            .unwrap();
        let run = finish(command("knight check 5 6 --closed").arg(&path));
        assert_eq!(run.status, Some(0), "{format}: {run:?}");
    }
    assert_eq!(answer("knight list 5 6 --closed --format board").split("\n\n").count(), 8);
    assert_eq!(answer("knight list 5 6 --closed --format csv").lines().count(), 9);
    let loops = records("knight list 5 6 --closed --start 2,3");
    assert_eq!(loops.len(), 8);
    assert!(loops.iter().all(|record| record["tour"][0] == serde_json::json!([2, 3])));
}

#[test]
fn an_empty_list_says_why_and_bad_arguments_are_refused() {
    let empty = run("knight list 9 9 --closed --format csv");
    assert_eq!((empty.status, &*empty.stdout), (Some(0), "puzzle,rows,columns,tour\n"));
    assert!(empty.stderr.contains("even number of squares"), "{empty:?}");
    for verb in ["list", "trace"] {
        assert_fails(&format!("knight {verb} 12 12"), 2, "up to 128 squares");
        assert_fails(&format!("knight {verb} 5 5 --start 5,0"), 2, "off the 5x5 board");
    }
}

#[test]
fn an_endless_list_ends_silently_when_its_reader_leaves() {
    for threads in [1, 2] {
        let mut list = command(&format!("knight list 8 8 -j {threads}"));
        let mut child = list.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert_eq!(first.split(' ').count(), 64);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[cfg(unix)]
#[test]
fn a_time_limit_stops_a_list_that_nobody_reads_after_a_whole_line() {
    for threads in [1, 2] {
        let mut list = command(&format!("knight list 8 8 --time-limit 0.3s -j {threads}"));
        let mut child = list.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(3));
        let mut text = String::new();
        child.stdout.unwrap().read_to_string(&mut text).unwrap();
        assert!(text.split_inclusive('\n').all(|line| line.len() == 64 * 4));
    }
}

#[test]
fn a_trace_shows_each_step_and_ends_with_the_counters() {
    let trace = answer("knight trace 3 4 --start 0,0");
    let lines = |word| trace.lines().filter(|line| line[3..].starts_with(word)).count();
    assert!(trace.starts_with("  1 place 0,0\n  2 place 1,2\n"), "{trace}");
    assert_eq!((lines(" solution"), lines(" undo")), (2, lines(" place")));
    assert!(lines(" dead end: ") > 0);
    let counters = format!("solutions 2, nodes {}, ", lines(" place"));
    assert!(trace.lines().last().unwrap().starts_with(&counters), "{trace}");

    let steps = trace.lines().count() - 1;
    assert_eq!(answer(&format!("knight trace 3 4 --start 0,0 --max-steps {steps}")), trace);
    assert!(answer("knight trace 3 4 --start 0,0 --no-prune").len() > trace.len());
}

#[test]
fn a_long_trace_says_where_it_stopped() {
    let trace = answer("knight trace 8 8 --max-steps 5");
    assert_eq!(trace.lines().count(), 7);
    assert!(trace.contains("limit of 5 steps; raise --max-steps"), "{trace}");
}
