//! `everyway knight count` and `judge`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Run, answer, assert_fails, available_isas, command, finish, records, run};

const METHODS: [&str; 3] = ["auto", "search", "frontier"];

/// The tours from each square of the 5x5 board. They add up to the 1728 of OEIS A165134.
const TABLE: &str =
    "304\t0\t56\t0\t304\n0\t56\t0\t56\t0\n56\t0\t64\t0\t56\n0\t56\t0\t56\t0\n304\t0\t56\t0\t304\n";

#[track_caller]
fn assert_count(arguments: &str, count: &str) {
    assert_eq!(answer(&format!("knight {arguments}")), format!("{count}\n"), "{arguments}");
}

fn judge_with(flags: &str, input: impl AsRef<[u8]>) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    finish(command(&format!("knight judge {flags}")).stdin(file.reopen().unwrap()))
}

#[test]
fn every_method_gives_the_published_counts() {
    // OEIS A165134, A306282 and A118067 (open), and A001230, A175855 and A070030 (closed).
    let published = [
        ("1 1", "1"),
        ("4 4", "0"),
        ("3 4", "16"),
        ("8 3", "792"),
        ("4 6", "1488"),
        ("5 5", "1728"),
        ("6 5", "37568"),
        ("3 8 --closed", "0"),
        ("5 6 --closed", "8"),
        ("12 3 --closed", "176"),
        ("6 6 --closed", "9862"),
    ];
    for method in METHODS {
        for (problem, count) in published {
            assert_count(&format!("{problem} --method {method}"), count);
        }
        assert_count(&format!("count 5 4 --start 0,0 --method {method}"), "32");
    }
}

#[test]
fn counts_pass_128_bits() {
    // OEIS A175855.
    let count = "772473271844923268504474277422663237674924998";
    assert_eq!(records("knight 5 40 --closed")[0]["count"], count);
}

#[test]
fn settings_do_not_change_the_answer() {
    let search = ["--no-prune", "--symmetry none", "--symmetry mirror", "--split-depth 3", "-j 3"];
    for flags in search {
        assert_count(&format!("5 5 --method search {flags}"), "1728");
    }
    let isas = available_isas().into_iter().map(|isa| format!("--isa {isa}"));
    for flags in isas.chain(search.map(String::from)) {
        assert_count(&format!("5 6 --method frontier {flags}"), "37568");
    }
    assert_count("5 6 --closed --start 2,2", "8");
}

#[test]
fn each_start_in_every_format() {
    for method in METHODS {
        assert_eq!(answer(&format!("knight 5 5 --each-start --method {method}")), TABLE);
        assert_count(
            &format!("4 3 --each-start --method {method}"),
            "2\t4\t2\n0\t0\t0\n0\t0\t0\n2\t4\t2",
        );
        assert_count(&format!("2 3 --each-start --method {method}"), "0\t0\t0\n0\t0\t0");
    }
    let squares = records("knight 3 4 --each-start");
    assert_eq!(
        (squares.len(), &squares[4]["start"], &squares[4]["count"]),
        (12, &json!([1, 0]), &json!("4"))
    );
    let csv = answer("knight 3 4 --each-start --format csv");
    assert!(csv.starts_with("puzzle,rows,columns,start,count,"), "{csv}");
    assert!(csv.lines().nth(5).unwrap().starts_with("knight,3,4,1 0,4,"), "{csv}");
}

#[test]
fn a_record_names_the_problem_and_what_ran() {
    let record = &records("knight 5 4 --start 0,3 --method search --stats")[0];
    let expected =
        json!({"puzzle": "knight", "rows": 5, "columns": 4, "start": [0, 3], "count": "32"});
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&record[field], value);
    }
    assert!(record["seconds"].is_number() && record["nodes"].is_string(), "{record}");
    for (problem, method) in
        [("3 4", "search"), ("6 7 --closed", "frontier"), ("5 5 --closed", "theory")]
    {
        assert_eq!(records(&format!("knight {problem}"))[0]["method"], method);
    }
    assert_eq!(records("knight 5 5 --closed --method frontier")[0]["method"], "frontier");
}

#[test]
fn theory_answers_at_any_size() {
    for problem in ["9 9 --closed", "9 9 --start 0,1", "4 4000000000 --closed", "4000000000 2"] {
        assert_count(problem, "0");
    }
    assert_count("4294967295 4294967295 --start 4294967294,1", "0");
    assert!(run("knight 9 9 --closed --stats").stderr.contains("Schwenk"));
}

#[test]
fn a_board_out_of_reach_is_refused_with_its_cost() {
    assert_fails("knight 9 9 --memory 32G", 3, "--estimate");
    assert_fails("knight 8 8 --closed --memory 1M", 3, "iB of memory");
    assert_fails("knight 8 8 --closed --memory 1M --method frontier", 3, "memory");
    for problem in ["4000000000 4000000000", "3 4000000000", "4000000000 6 --closed"] {
        assert_fails(&format!("knight {problem}"), 2, "9 by 10000");
        for flags in ["--method search", "--method frontier", "--each-start", "--estimate"] {
            let refusal = run(&format!("knight {problem} {flags}"));
            assert!(refusal.status == Some(2) && refusal.stdout.is_empty(), "{refusal:?}");
        }
    }
}

#[test]
fn an_estimate_gives_the_cost_of_the_sweep() {
    let estimate = run("knight 6 7 --closed --estimate -j 1 --format json");
    let record: serde_json::Value = serde_json::from_str(&estimate.stdout).unwrap();
    // OEIS A175881.
    let ratio = record["count_estimate"].as_f64().unwrap() / 1_067_638.0;
    assert!((0.5..2.0).contains(&ratio) && record["count"].is_null(), "{record}");
    assert!(record["method"] == "frontier" && record["memory_bytes"].is_number(), "{record}");
    assert!(estimate.stderr.contains("frontier sweep"), "{estimate:?}");
}

#[test]
fn bad_arguments_are_status_2() {
    for (arguments, reason) in [
        ("0 4", "no squares"),
        ("5 -4", "whole number"),
        ("5 4 --start 0,4", "columns 0 to 3"),
        ("2 2 --closed --start 2,0", "off the 2x2 board"),
        ("5 4 --start 3", "such as 0,2"),
        ("5 4 --each-start --closed", "cannot be used"),
        ("12 12 --method search", "128"),
        ("2 4000000000 --each-start", "at most 1048576 squares"),
    ] {
        assert_fails(&format!("knight {arguments}"), 2, reason);
    }
}

#[test]
fn shards_merge_and_verify() {
    let problems = [
        ("6 6 --closed", "9862\n"),
        ("5 4 --start 0,0 --no-prune --symmetry none --split-depth 4", "32\n"),
        ("5 5 --each-start", TABLE),
        ("4 100 --closed", "0\n"),
    ];
    for (problem, total) in problems {
        let folder = tempfile::tempdir().unwrap();
        let inside = |arguments: &str| {
            let run = finish(command(arguments).current_dir(&folder));
            assert_eq!(run.status, Some(0), "{arguments}: {run:?}");
            run.stdout
        };
        for shard in 1..=2 {
            inside(&format!("knight {problem} --shard {shard}/2 --checkpoint {shard}"));
        }
        assert_eq!(inside("merge 1 2"), total);
        assert!(inside("verify 1 2 --sample 20").contains("all agree"));
        for _ in ["counted", "read back"] {
            assert_eq!(inside(&format!("knight {problem} --checkpoint whole")), total);
        }
    }
}

#[test]
fn the_judge_reads_any_spacing() {
    let clean = "3\n5 4 0 0\n5 5 2 2\n1 1 0 0\n";
    let utf16 = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spacings = [(" ", " "), ("\n", " "), (" ", "\n"), ("\n", "\r\n\r\n"), (" ", "\t\u{A0}")];
    for input in
        spacings.map(|(old, new)| clean.replace(old, new).into_bytes()).into_iter().chain([utf16])
    {
        let run = judge_with("", input);
        assert_eq!((run.status, &*run.stdout, &*run.stderr), (Some(0), "32\n64\n1\n", ""));
    }
    assert_eq!(judge_with("-", "0").status, Some(0));
}

#[test]
fn the_judge_keeps_apart_the_cases_that_no_symmetry_joins() {
    let (mut cases, mut expected) = (Vec::new(), String::new());
    for (rows, columns) in [(3, 7), (7, 3), (4, 5), (5, 4), (5, 5), (5, 6)] {
        cases.extend(
            (0..rows * columns)
                .map(|at| format!("{rows} {columns} {} {}", at / columns, at % columns)),
        );
        expected += &answer(&format!("knight {rows} {columns} --each-start")).replace('\t', "\n");
    }
    for method in METHODS {
        let input = format!("{}\n{}", cases.len(), cases.join("\n"));
        assert_eq!(judge_with(&format!("--method {method}"), input).stdout, expected, "{method}");
    }
}

#[test]
fn the_judge_names_the_line_and_keeps_the_earlier_answers() {
    for (rest, status, reason) in [
        ("5 4 5 0", 2, "line 3: the square 5,0 is off"),
        ("\n5 4 -1 0", 2, "line 4: `-1` cannot be x"),
        ("5 4 zero 0", 2, "line 3: `zero`"),
        ("5 99999999999 0 0", 2, "line 3: `99999999999`"),
        ("0 4 0 0", 2, "line 3: a board of 0 by 4"),
        ("5 4 0", 2, "line 3: case 2 ends before y"),
        ("", 2, "line 3: case 2 of 2 is missing"),
        ("10 10 0 0", 2, "line 3: the 10x10 board is out of reach"),
        ("8 10000 0 0", 3, "line 3: the 8x10000 board is out of reach"),
    ] {
        let run = judge_with("", format!("2\n5 4 0 0\n{rest}"));
        assert_eq!((run.status, &*run.stdout), (Some(status), "32\n"), "{rest}: {run:?}");
        assert!(run.stderr.contains(reason), "{rest}: {run:?}");
    }
    let stray = judge_with("", "1\n5 4 0 0\n\n5 5 0 0\n");
    assert_eq!((stray.status, &*stray.stdout), (Some(2), "32\n"));
    assert!(stray.stderr.contains("line 4: `5` follows the last case"), "{stray:?}");
    assert_fails("knight judge", 2, "empty");
    assert_fails("knight judge no-such-file", 2, "cannot read no-such-file");
    assert_fails("knight judge .", 2, "directory");
}

#[test]
fn the_judge_converses_over_a_pipe_that_stays_open() {
    let mut command = command("knight judge --time-limit 60");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, count) in [("2\n5 4 0 0\r", "32"), ("\n5 5 0 0\n", "304")] {
        questions.write_all(question.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), count);
    }
    assert!(child.wait().unwrap().success());
}
