//! `queens list`, `solve`, `check` and `trace`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Run, answer, assert_fails, command, finish, run};

const FORMATS: [&str; 6] = ["columns", "text", "board", "leetcode", "json", "csv"];

fn check(text: &str) -> Run {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    finish(command("queens check").arg(file.path()))
}

#[test]
fn list_prints_each_format() {
    for (format, expected) in [
        ("columns", "1,3,0,2\n2,0,3,1\n"),
        ("board", ". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n. . Q .\nQ . . .\n. . . Q\n. Q . .\n"),
        (
            "leetcode",
            "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]\n",
        ),
        ("csv", "puzzle,n,columns\nqueens,4,\"1,3,0,2\"\nqueens,4,\"2,0,3,1\"\n"),
    ] {
        assert_eq!(answer(&format!("queens list 4 --format {format}")), expected);
    }
    assert_eq!(
        answer("queens list 4 --format json --unique"),
        "{\"puzzle\":\"queens\",\"n\":4,\"columns\":[1,3,0,2]}\n"
    );
    assert_eq!(answer("queens list 3 --format leetcode"), "[]\n");
    assert_eq!(answer("queens list 3"), "");
    assert_eq!(answer("queens list 4 --block 0,1"), "2,0,3,1\n");
    assert_fails("queens list 4..6", 2, "only count takes a range");
}

#[test]
fn list_has_the_same_bytes_however_it_is_split() {
    for format in ["columns", "board", "leetcode"] {
        let list = format!("queens list 12 --format {format} --limit 9000");
        let expected = answer(&format!("{list} -j 1"));
        for flags in ["-j 2", "-j 5 --split-depth 4", "-j 3 --split-depth 0"] {
            assert!(answer(&format!("{list} {flags}")) == expected, "{format} {flags}");
        }
    }
}

/// The first solutions are those of OEIS A141843, counted from 0.
#[test]
fn endless_lists_begin_and_stop() {
    let mut child = command("queens list 20").stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, "0,2,4,1,3,12,14,11,17,19,16,8,15,18,7,9,6,13,5,10");
    child.wait().unwrap();
    assert_eq!(check(&answer("queens list 32 --limit 2")).stdout, "valid\nvalid\n");
}

#[test]
fn check_reads_all_that_list_and_solve_print() {
    for format in FORMATS {
        for (verb, solutions) in [
            ("list 0", 1),
            ("list 1", 1),
            ("list 8", 92),
            ("solve 0", 1),
            ("solve 1", 1),
            ("solve 1031", 1),
            ("solve 9 --place 4,4", 1),
        ] {
            let run = check(&answer(&format!("queens {verb} --format {format}")));
            let expected = (Some(0), "valid\n".repeat(solutions));
            assert_eq!((run.status, run.stdout), expected, "{verb} {format}");
        }
        for n in [2, 3] {
            let none = run(&format!("queens solve {n} --format {format}"));
            assert!(none.status == Some(1) && none.stderr.contains("no solution"), "{none:?}");
            assert_eq!(
                check(&none.stdout).stdout.split(": ").last(),
                Some("there is no solution here\n")
            );
        }
    }
    assert_eq!(check(&answer("queens solve 1000000")).stdout, "valid\n");
}

#[test]
fn solve_refuses_what_is_past_its_limits() {
    assert_fails("queens solve 100000001", 2, "choose n from 0 to 100000000");
    assert_fails("queens solve 10001 --format board", 2, "--format columns");
}

#[test]
fn check_names_the_fault_and_goes_on() {
    for (text, status, words) in [
        ("1,3,2,0", 1, "line 1: the queens on 1,3 and 2,2 share a diagonal"),
        ("1 3 1 2", 1, "the queens on 0,1 and 2,1 share a column"),
        ("[2, 4, 1, 1]", 1, "the queen on 1,4 is off the board, whose columns are 0 to 3"),
        (".Q..\nQ..Q\nQ...\n..Q.", 1, "line 2: the queens on 1,0 and 1,3 share a row"),
        (".Q..\n....\nQ...\n..Q.", 1, "row 1 has no queen"),
        (r#"{"n":5,"columns":[1,3,0,2]}"#, 1, "n is 5, but the queens number 4"),
        (".Q..\n...Q", 2, "the board stops after 2 of its 4 rows"),
        ("#DIV/0!,3,0,2", 2, "found `#DIV/0!`"),
        ("1,3,-1,2", 2, "line 1: expected columns such as 1,3,0,2"),
    ] {
        let run = check(&format!("{text}\n2,0,3,1\n"));
        assert!(run.status == Some(status) && run.stdout.ends_with("\nvalid\n"), "{run:?}");
        assert!(format!("{}{}", run.stdout, run.stderr).contains(words), "{run:?}");
    }
    assert_fails("queens check", 2, "holds no solution");
}

#[test]
fn check_reads_solutions_as_people_save_them() {
    for text in [
        "\u{feff}# four queens\r\n\r\n(1, 3, 0, 2)\r\n",
        "[\n  [\n    \".Q..\",\n    \"...Q\",\n    \"Q...\",\n    \"..Q.\"\n  ]\n]\n",
        "[['.Q..', '...Q', 'Q...', '..Q.']]",
        "Columns;N\n1,3,0,2;4\n",
    ] {
        assert_eq!(check(text).stdout, "valid\n", "{text}");
    }
}

#[test]
fn trace_ends_with_its_counters_or_its_limit() {
    let trace = answer("queens trace 4");
    assert!(
        trace.starts_with("  1 place 0,0\n  2 conflict 1,0\n  2 conflict 1,1\n  2 place 1,2\n")
    );
    let counters =
        "solutions 2, nodes 17, conflicts 44, steps 78; brute force tries 24 permutations\n";
    assert!(trace.ends_with(counters), "{trace}");
    assert!(
        answer("queens trace 4 --symmetry mirror").contains("  1 skip 0,3\nsolutions 2, nodes 9")
    );
    assert!(answer("queens trace 4 --block 0,0").starts_with("  1 blocked 0,0\n"));
    assert!(answer("queens trace 32 --max-steps 9").contains("stopped at the limit of 9 steps"));
    assert!(!answer("queens trace 4 --max-steps 78").contains("stopped"));
    assert!(!answer("queens trace 8").contains("stopped"));
    assert_fails("queens trace 33", 2, "choose n from 0 to 32");
}
