//! The line of JSON that a failure leaves on standard error.

use serde_json::Value;

use crate::support::{Run, command, fed, finish, run};

#[track_caller]
fn assert_kind(run: Run, status: i32, kind: &str, message: &str) {
    let lines = Vec::from_iter(run.stderr.lines().skip_while(|line| !line.starts_with('{')));
    assert_eq!((run.status, lines.len()), (Some(status), 1), "{run:?}");
    let failure: Value = serde_json::from_str(lines[0]).unwrap();
    assert_eq!(failure["kind"], kind, "{run:?}");
    assert!(failure["message"].as_str().unwrap().contains(message), "{run:?}");
}

#[test]
fn a_failure_ends_with_one_line_that_names_its_kind() {
    for (arguments, status, kind, message) in [
        ("queens 8 --uniqeu --format json", 2, "bad_input", "--uniqeu"),
        ("queens 99 --format=JSON", 2, "bad_input", "32"),
        ("queens 24 -j 1 --time-limit 10ms --format json", 3, "time_limit", "--time-limit"),
        ("queens 18 --method colour --memory 1 --format json", 3, "memory", "--memory"),
        ("knight 30 30 --format json", 2, "bad_input", "9 by 10000"),
        ("knight 8 10000 --format json", 3, "out_of_reach", "8x10000"),
    ] {
        assert_kind(run(arguments), status, kind, message);
    }
    assert_kind(fed("sudoku count --format json", "123\n"), 2, "bad_input", "");
}

#[test]
fn a_merge_without_a_total_is_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments| finish(command(arguments).current_dir(&folder));
    assert_eq!(here("queens 10 --shard 1/2 --checkpoint part").status, Some(0));
    assert_kind(here("merge part --format json"), 1, "no_total", "one sound sum");
}

#[test]
fn a_time_limit_that_runs_out_while_reading_has_its_kind() {
    let (reader, _writer) = std::io::pipe().unwrap();
    let run = finish(command("cover --time-limit 10ms --format json").stdin(reader));
    assert_kind(run, 3, "time_limit", "10ms");
}

#[test]
fn the_line_comes_only_when_asked_for_and_never_for_an_answer() {
    for arguments in ["queens 99", "queens 99 --format csv", "queens solve 3 --format json"] {
        assert!(!run(arguments).stderr.contains("\"kind\""), "{arguments}");
    }
    assert_kind(finish(command("queens 99").env("EVERYWAY_ERRORS", "json")), 2, "bad_input", "32");
}
