//! `sample`, and the counts by place. The library's tests show that draws are uniform.

use std::collections::BTreeSet;

use crate::checkpoints::Folder;
use crate::support::{answer, assert_fails, fed, records, run};

const BOXES: &str =
    ".2...1.7. ...7...9. 7.6...54. 5.3.9.4.. 6.83....9 .6..81... .8....25. 9..61...7 ...54..6.";

#[test]
fn a_sample_has_the_lines_of_a_list_whatever_the_threads() {
    let folder = Folder::new();
    folder.write(
        "grid",
        "4932756181863945727528613949456872318319427562671534895".to_owned() + &".".repeat(26),
    );
    folder.write("six", format!("123456456123214365{}", ".".repeat(18)));
    folder.write("boxes", BOXES);
    folder.write("pairs", "a b c d\na\nb\nc\nd\na b\nb c\nc d\na d");
    for (puzzle, problem, formats) in [
        ("queens", "7 --block 0,0", "text json csv svg"),
        ("queens", "8 --unique", "text"),
        ("knight", "3 10 --closed --start 1,1", "text json csv svg"),
        ("graph", "--board 3x3 --piece wazir", "text json csv"),
        ("sudoku", "grid", "text json csv svg"),
        ("sudoku", "six", "text json"),
        ("rotating", "boxes --layout boxes", "text json csv"),
        ("cover", "pairs", "text json csv"),
        ("cover", "pairs --method memo", "text"),
    ] {
        for format in formats.split(' ') {
            let lines = |verb: &str| {
                folder.run(&format!("{puzzle} {verb} {problem} --format {format}"), 0).stdout
            };
            let (all, sample) = (lines("list"), lines("sample --count 2000 --seed 1 -j 3"));
            assert_eq!(
                sample.lines().count(),
                2000 + usize::from(format == "csv"),
                "{puzzle} {format}"
            );
            assert_eq!(
                BTreeSet::from_iter(sample.lines()),
                BTreeSet::from_iter(all.lines()),
                "{puzzle} {problem}"
            );
            assert!(
                sample.starts_with(&lines("sample --count 20 --seed 1 -j 1")),
                "{puzzle} {format}"
            );
            assert!(!sample.starts_with(&lines("sample --count 20 --seed 2")), "{puzzle} {format}");
        }
    }
}

#[test]
fn samples_beyond_any_list_pass_check() {
    for (puzzle, problem, rules) in [
        ("queens", "16", ""),
        ("queens", "40 --invariant quarter-turn", "--invariant quarter-turn"),
        ("knight", "6 30 --closed", "6 30 --closed"),
        ("graph", "--board 10x10 --piece wazir --closed", "--board 10x10 --piece wazir --closed"),
    ] {
        let sample = answer(&format!("{puzzle} sample {problem} --count 50 --seed 1"));
        assert_eq!(BTreeSet::from_iter(sample.lines()).len(), 50, "{problem}");
        assert_eq!(fed(&format!("{puzzle} check {rules}"), sample).stdout, "valid\n".repeat(50));
    }
}

#[test]
fn a_fresh_seed_is_told_and_no_solution_is_status_1() {
    let first = run("queens sample 12 --count 5");
    let seed = first.stderr.split(' ').nth(2).unwrap();
    assert_eq!(answer(&format!("queens sample 12 --count 5 --seed {seed}")), first.stdout);
    assert_ne!(answer("queens sample 12 --count 5"), first.stdout);
    assert_eq!(answer("queens sample 8 --count 0 --seed 1"), "");
    for problem in
        ["queens sample 3", "knight sample 4 4", "graph sample --board 3x3 --piece wazir --closed"]
    {
        assert_fails(problem, 1, "no solution to draw");
    }
    for (puzzle, input) in
        [("cover", "a b\na".into()), ("sudoku", "1".repeat(81)), ("rotating", "1".repeat(81))]
    {
        let run = fed(&format!("{puzzle} sample --seed 1"), input);
        assert!(
            run.status == Some(1)
                && run.stdout.is_empty()
                && run.stderr.contains("no solution to draw"),
            "{run:?}"
        );
    }
    assert_fails("queens sample 24 --time-limit 20ms", 3, "time limit");
    assert_fails("queens sample 8 --count -1", 2, "--count");
}

#[test]
fn each_puzzle_of_a_file_has_draws_of_its_own() {
    let puzzle = format!("{}{}", ".".repeat(27), &answer("sudoku solve examples/sudoku.txt")[27..]);
    let alone = fed("sudoku sample --count 4 --seed 1", &puzzle).stdout;
    let run = fed(
        "sudoku sample --count 4 --seed 1",
        format!("{puzzle}{puzzle}12\n{}\n", "1".repeat(81)),
    );
    let lines = Vec::from_iter(run.stdout.lines());
    assert!(
        run.stdout.starts_with(&alone) && lines[..4] != lines[4..8] && lines[8..] == ["error"],
        "{run:?}"
    );
    assert!(
        run.status == Some(2) && run.stderr.contains("line 4: there is no solution"),
        "{run:?}"
    );
    assert_eq!(fed("sudoku check", lines[..8].join("\n")).stdout, "valid\n".repeat(8));
    let endless = fed("sudoku sample --time-limit 50ms", ".".repeat(81) + "\n" + &".".repeat(81));
    assert!(
        endless.status == Some(3) && endless.stderr.contains("may never finish"),
        "{endless:?}"
    );
}

#[test]
fn the_table_of_the_squares_is_that_of_placing_a_queen_on_each() {
    let rules = "7 --block 1,2";
    for record in records(&format!("queens {rules} --each-square")) {
        let [row, column] = [0, 1].map(|at| record["square"][at].to_string());
        let placed = run(&format!("queens {rules} --place {row},{column}")).stdout;
        assert_eq!(
            record["count"],
            if placed.is_empty() { "0" } else { placed.trim() },
            "{record}"
        );
    }
    assert_fails("queens 8 --each-square --unique", 2, "--unique");
    assert_fails("queens 4..8 --each-square", 2, "one board");
}

#[test]
fn heat_maps_have_every_count_and_a_legend_and_merge_draws_them_too() {
    for problem in
        ["queens 9 --each-square", "queens 12 --place 0,5 --each-square", "knight 4 5 --each-start"]
    {
        let (table, folder) = (answer(problem), Folder::new());
        let picture = answer(&format!("{problem} --format svg"));
        for (row, line) in table.lines().enumerate() {
            for (column, count) in line.split('\t').enumerate() {
                assert!(
                    picture.contains(&format!("<title>{row},{column}: {count}</title>")),
                    "{problem}"
                );
            }
        }
        assert!(
            picture.starts_with("<svg")
                && picture.contains("url(#heat)")
                && picture.lines().count() == 1
        );
        assert_eq!(
            picture.contains("#1d3f8f"),
            problem.contains("place") || problem.contains("knight")
        );
        folder.run_shards(problem, 2);
        assert_eq!(folder.run("merge 1 2", 0).stdout, table);
        assert_eq!(folder.run("merge 1 2 --format svg", 0).stdout, picture);
        assert_fails(&format!("{problem} --shard 1/2 --format svg"), 2, "whole table");
    }
    assert_fails("queens 8 --format svg", 2, "--each-square");
}

#[test]
fn each_option_has_a_line_or_a_record_by_every_method() {
    let problem = "a b | x\na x:red\nb x:red\nb x:blue\na b\nx";
    for method in ["auto", "dlx", "bitset", "memo"] {
        let printed = |format| {
            fed(&format!("cover --each-option --method {method} --format {format}"), problem).stdout
        };
        assert_eq!(printed("text"), "1\ta x:red\n1\tb x:red\n0\tb x:blue\n1\ta b\n0\tx\n");
        assert!(printed("json").contains(r#""number":3,"option":["a","b"],"count":"1","method""#));
        assert!(printed("csv").contains(",2,b x:blue,0,"));
    }
    for flag in [
        "--limit 1",
        "--checkpoint saved",
        "--shard 1/2",
        "--estimate",
        "--second-route",
        "--samples 5",
    ] {
        assert_fails(
            &format!("cover examples/timetable.dlx --each-option {flag}"),
            2,
            "--each-option",
        );
    }
}
