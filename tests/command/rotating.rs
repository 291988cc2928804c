//! `everyway rotating`.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, answer, assert_fails, command, finish};

/// One turn from its only solution.
const NEAR: &str =
    ".2...1.7. ...7...9. 7.6..2543 5.3.984.2 6.83....9 .6..81... .8....25. 9..61...7 ..954..6.";

/// Nine solvable classes, with 253 solutions.
const LOOSE: &str =
    ".....5..8 ....74..6 ..7.5..9. 6...8.23. .......7. .89....6. 1.89..... 2..85..3. 3.4.1...9";

/// Solvable only with spin, in eight states.
const SPUN: &str =
    "..9...8.3 ..4..9.8. 6853.7... ...4....9 83..94..5 74......2 58.6.7..4 ..7...9.. 3645172.8";

/// Runs `rotating ARGUMENTS` in `folder`, after writing `text` to its file `p`.
fn run_in(folder: &TempDir, text: &str, arguments: &str) -> Run {
    std::fs::write(folder.path().join("p"), text).unwrap();
    finish(command(&format!("rotating {arguments}")).current_dir(folder))
}

fn run_on(text: &str, arguments: &str) -> Run {
    run_in(&TempDir::new().unwrap(), text, arguments)
}

fn check(puzzles: &str, given: &str) -> Run {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("a"), given).unwrap();
    run_in(&folder, puzzles, "check p a")
}

/// The rows of the grid that `boxes` make.
fn rows(boxes: &str) -> Vec<String> {
    let boxes: Vec<_> = boxes.split(' ').collect();
    let third = |row: usize, stack: usize| &boxes[row / 3 * 3 + stack][row % 3 * 3..][..3];
    (0..9).map(|row| (0..3).map(|stack| third(row, stack)).collect()).collect()
}

#[test]
fn count_answers_in_order_and_goes_on_after_a_bad_puzzle() {
    assert_eq!(run_on(LOOSE, "count p").stdout, "9\t253\n");
    assert!(run_on(SPUN, "count p --spin").stdout.starts_with("8\t"));
    let run = run_on(&format!("{NEAR}\n{}\n{LOOSE}\n", &NEAR[10..]), "count p -j 3");
    assert_eq!((run.status, run.stdout.as_str()), (Some(2), "1\t1\nerror\n9\t253\n"));
    assert!(run.stderr.contains("line 2: the puzzle has 8 boxes"), "{run:?}");
    let record: Value =
        serde_json::from_str(&run_on(LOOSE, "count p --format json").stdout).unwrap();
    assert_eq!((&record["classes"], &record["count"]), (&json!("9"), &json!("253")));
}

#[test]
fn every_spelling_is_the_same_puzzle() {
    let (boxes, rows) = (Vec::from_iter(NEAR.split(' ')), rows(NEAR));
    let drawn =
        rows.iter().map(|row| format!("| {} | {} | {} |\n", &row[..3], &row[3..6], &row[6..]));
    let drawn = Vec::from_iter(drawn).chunks(3).map(<[_]>::concat).collect::<Vec<_>>();
    let expected = run_on(NEAR, "solve p").stdout;
    for (text, flags, is_guess) in [
        (NEAR.replace('.', "0").replace(' ', ","), "", false),
        (format!("let boxes: [&str; 9] = {boxes:#?}; // shuffled"), "", false),
        (format!("boxes = {boxes:?}").replace('"', "'").replace('.', " "), "", false),
        (format!("{}\n{}\n{}", &NEAR[..30], &NEAR[30..60], &NEAR[60..]), "", false),
        (format!("\u{FEFF}# mine\r\n{NEAR}\t35\r\n"), "", false),
        (boxes.join("\n"), "--layout boxes", false),
        (drawn.join("+-----+-----+-----+\n"), "", false),
        (drawn.join("\n"), "", false),
        (rows.join("\n"), "", true),
        (rows.concat(), "", true),
    ] {
        let run = run_on(&text, &format!("solve p {flags}"));
        assert_eq!(run.stdout, expected, "{text}: {run:?}");
        assert_eq!(run.stderr.contains("--layout boxes"), is_guess, "{text}: {run:?}");
    }
    for text in [&NEAR[1..], &format!("{NEAR}1"), &NEAR.replace('5', "x"), &rows[1..].join("\n")] {
        let run = run_on(text, "count p");
        assert_eq!((run.status, run.stdout.as_str()), (Some(2), "error\n"), "{text}");
    }
    assert_fails("rotating count", 2, "holds no puzzle");
}

#[test]
fn no_solution_comes_with_its_reasons() {
    for (text, reason) in [
        (NEAR.replacen(".2.", "72.", 1), "box 0 holds the digit 7 more than once"),
        (NEAR.replace(' ', "\n"), "has a solution with --layout boxes"),
        (SPUN.into(), "has a solution with --spin"),
    ] {
        let run = run_on(&text, "solve p");
        assert_eq!((run.status, run.stdout.as_str()), (Some(1), "none\n"));
        assert!(run.stderr.contains(reason), "{run:?}");
        assert!(run_on(&text, "count p").stderr.contains(reason));
    }
    let none = run_on(SPUN, "solve p --format json").stdout;
    assert!(none.contains(r#""arrangement":null,"turns":null,"grid":null"#), "{none}");
}

#[test]
fn check_reads_what_solve_prints_and_finds_what_is_wrong() {
    let puzzles = format!("{NEAR}\n{SPUN}\n{LOOSE}\n");
    for flags in ["", "--format json", "--both-ways", "--spin", "--spin --format json"] {
        let puzzles = if flags.contains("--spin") { SPUN } else { &puzzles };
        let run = check(puzzles, &run_on(puzzles, &format!("solve p {flags}")).stdout);
        assert_eq!(run.stdout, "valid\n".repeat(puzzles.lines().count()), "{flags}: {run:?}");
    }
    let right: Value = serde_json::from_str(&run_on(NEAR, "solve p --format json").stdout).unwrap();
    let grid = right["grid"].as_str().unwrap();
    for (field, value, reason) in [
        ("turns", json!([]), "the turns give the arrangement"),
        ("grid", json!(format!("{}.", &grid[..80])), "cell 8,8 is empty"),
        ("grid", json!(grid.replace('1', "2")), "the turns bring the clue 1"),
    ] {
        let mut wrong = right.clone();
        wrong[field] = value;
        let run = check(NEAR, &wrong.to_string());
        assert!(run.status == Some(1) && run.stdout.contains(reason), "{run:?}");
    }
    assert_eq!(check(NEAR, "none").status, Some(1));
    assert_eq!(check(NEAR, "turns: 4").status, Some(2));
}

#[test]
fn list_prints_what_count_counts_in_one_order() {
    let all = run_on(LOOSE, "list p -j 1").stdout;
    assert!(all.lines().count() == 253 && all.lines().is_sorted_by(|a, b| a < b));
    assert_eq!(run_on(LOOSE, "list p -j 3 --method dlx").stdout, all);
    let first = run_on(LOOSE, "list p --limit 5").stdout;
    assert!(first.lines().count() == 5 && all.starts_with(&first));
    let lines = run_on(SPUN, "list p --spin").stdout.lines().count();
    assert_eq!(run_on(SPUN, "count p --spin").stdout, format!("8\t{lines}\n"));
}

#[test]
fn shards_merge_and_verify() {
    let folder = TempDir::new().unwrap();
    for shard in 1..=2 {
        let arguments = format!("count p --symmetry none --shard {shard}/2 --checkpoint s{shard}");
        assert_eq!(run_in(&folder, LOOSE, &arguments).status, Some(0));
    }
    assert_eq!(finish(command("merge s1 s2").current_dir(&folder)).stdout, "9\t253\n");
    assert_eq!(finish(command("verify s1 s2").current_dir(&folder)).status, Some(0));
    assert_eq!(run_on(&format!("{NEAR}\n{NEAR}"), "count p --shard 1/2").status, Some(2));
}

#[test]
fn the_example_is_the_puzzle_of_its_seed() {
    assert!(
        include_str!("../../examples/rotating.txt")
            .ends_with(&answer("rotating generate --seed 1"))
    );
    assert_fails("rotating generate --seed 1 --clues 16", 2, "at least 17");
}

#[test]
fn quoted_rows_are_not_taken_for_boxes_in_silence() {
    let grid = format!("{:#?}\n", rows(NEAR));
    for verb in ["count", "list", "solve"] {
        let run = run_on(&grid.repeat(2), &format!("{verb} p"));
        assert_eq!(run.stderr.matches("give --layout rows").count(), 1, "{run:?}");
        assert_eq!(run.stderr.matches("solution with --layout rows").count(), 2, "{run:?}");
    }
    assert!(check(&grid, "none").stderr.contains("solution with --layout rows"));
    let run = run_on(&grid.repeat(2), "count p --layout rows");
    assert_eq!((&*run.stdout, &*run.stderr), ("1\t1\n1\t1\n", ""));
}

#[test]
fn no_name_hides_a_puzzle() {
    let short = &NEAR[10..];
    let text = format!(
        "#1 {NEAR}\n\"#2\",{LOOSE}\n# {NEAR}\n#3 {short}\n#4,2.1E+79\nhttps://a.example/,{NEAR}\n"
    );
    assert_eq!(run_on(&text, "count p").stdout, "1\t1\n9\t253\nerror\nerror\n1\t1\n");
    let twice = check(NEAR, &format!("turns: 3\n{}", run_on(NEAR, "solve p").stdout));
    assert!(twice.stderr.contains("line 2: `turns` comes twice"), "{twice:?}");
}
