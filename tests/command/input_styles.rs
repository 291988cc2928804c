//! Boards, solutions and tours in the styles that people draw and type them.

use everyway::knight::{self, Board, Tours};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{answer, assert_fails, fed, records};

type Cells = Vec<Vec<String>>;

/// The same random values on every run.
fn sample<T: std::fmt::Debug>(values: impl Strategy<Value = T>, count: usize) -> Vec<T> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| values.new_tree(&mut runner).unwrap().current()).collect()
}

/// A grid in each style that keeps a blank cell, and if it has none, in the others too.
fn drawings(cells: &Cells) -> Vec<String> {
    let rows = |open: &str, joint: &str, close: &str| {
        Vec::from_iter(cells.iter().map(|row| format!("{open}{}{close}", row.join(joint))))
    };
    let lines = |open, joint, close| rows(open, joint, close).join("\n");
    let width = cells[0].len();
    let rule = |open: &str, cell: &str| format!("\n{open}{}\n", cell.repeat(width));
    let (frame, markdown) = (rule("+", "---+"), rule("|", ":-:|"));
    let files = Vec::from_iter(('a'..='z').take(width).map(String::from));
    let numbers = Vec::from_iter((0..width).map(|column| column.to_string()));
    let ranked = |open, joint, close| {
        let ranks = (1..=cells.len()).rev().zip(rows(open, joint, close));
        String::from_iter(ranks.map(|(rank, row)| format!("{rank}{row}\n")))
    };
    let indexed = (0..).zip(rows(",", ",", "\n")).map(|(index, row)| format!("{index}{row}"));
    let mut styles = vec![
        lines("", ",", ""),
        lines("", ";", ""),
        lines("", "\t", ""),
        lines("\"", "\",\"", "\""),
        lines("|", "|", "|"),
        lines("  │ ", " │ ", " │"),
        lines("[", "][", "]"),
        format!("{frame}{}{frame}", rows("| ", " | ", " |").join(&frame)),
        format!("|{}{markdown}{}", " |".repeat(width), lines("| ", " | ", " |")),
        format!("[{}]", rows("['", "', '", "']").join(", ")),
    ];
    if width.min(cells.len()) > 2 {
        styles.push(format!("{}    {}", ranked(" | ", " | ", " |"), files.join("   ")));
        styles.push(format!(",{}\n{}", numbers.join(","), String::from_iter(indexed)));
    }
    if cells.iter().flatten().all(|cell| !cell.trim().is_empty()) {
        styles.extend([
            lines("", " ", ""),
            lines("", "\t", "\t"),
            lines("", ", ", ","),
            lines("", " | ", ""),
            lines("[", ", ", "]"),
            rows("", " ", "").join("\n\n"),
            format!("[{}]", rows("[", " ", "]").join("\n ")),
            format!("{{\n{}\n}}", lines("  {", ", ", "},")),
            format!("  {}\n{}", files.join(" "), ranked(" ", " ", "")),
        ]);
    }
    styles
}

fn board_drawings(n: usize, queens: &[(usize, usize)]) -> Vec<String> {
    let mut styles = Vec::new();
    for (queen, empty) in
        [("Q", [" "; 2]), ("Q", ["."; 2]), ("1", ["0"; 2]), ("♛", ["□", "■"]), ("q", ["-"; 2])]
    {
        let cell = |r, c| if queens.contains(&(r, c)) { queen } else { empty[(r + c) % 2] };
        let row = |r| Vec::from_iter((0..n).map(|c| cell(r, c).to_string()));
        let cells: Cells = (0..n).map(row).collect();
        styles.extend(drawings(&cells));
        if empty[0] != " " {
            let packed = Vec::from_iter(cells.iter().map(|row| row.concat()));
            styles.extend([packed.join("\n"), format!("{packed:?}"), format!("{packed:#?}")]);
        }
    }
    styles
}

/// The first word of each verdict, and the status.
fn verdicts(arguments: &str, input: &str) -> (String, i32) {
    let run = fed(arguments, input);
    let words = run.stdout.lines().map(|line| line.split(':').next().unwrap());
    (Vec::from_iter(words).join(" "), run.status.unwrap())
}

/// Checks that each input gets its verdict, with all of them in one file.
#[track_caller]
fn assert_verdicts(arguments: &str, cases: &[(&String, bool)]) {
    let word = |is_valid: bool| if is_valid { "valid" } else { "invalid" };
    let file = String::from_iter(cases.iter().map(|case| format!("{}\n\n", case.0)));
    let expected = Vec::from_iter(cases.iter().map(|case| word(case.1))).join(" ");
    if verdicts(arguments, &file).0 != expected {
        for (input, is_valid) in cases {
            assert_eq!(verdicts(arguments, input).0, word(*is_valid), "\n{input}");
        }
        panic!("these are read rightly alone, but not together:\n{file}");
    }
}

/// Checks files that hold the same solutions, one style at a time.
#[track_caller]
fn assert_styles(arguments: &str, solutions: &[(Vec<String>, bool)]) {
    assert!(solutions.iter().any(|one| one.1) && solutions.iter().any(|one| !one.1));
    for style in 0..solutions[0].0.len() {
        let cases = solutions.iter().map(|(styles, is_valid)| (&styles[style], *is_valid));
        assert_verdicts(arguments, &Vec::from_iter(cases));
    }
}

#[test]
fn a_placement_gets_the_plain_verdict_in_every_style() {
    let mut placements =
        sample((4..13_usize).prop_flat_map(|n| prop::collection::vec(0..n, n)), 30);
    for n in 4..13 {
        let solution = everyway::queens::construct(n).unwrap().unwrap();
        placements.push(solution.into_iter().map(|column| column as usize).collect());
    }
    placements.extend((0..4).map(|column| vec![column; 4]));
    let solutions = placements.iter().map(|columns| {
        let (n, queens) = (columns.len(), Vec::from_iter(columns.iter().copied().enumerate()));
        let clash = |a: &(usize, usize), b: &(usize, usize)| {
            a.0 < b.0 && [0, b.0 - a.0].contains(&a.1.abs_diff(b.1))
        };
        let name = |&(r, c): &(usize, usize)| format!("{}{}", char::from(b'a' + c as u8), n - r);
        let names = Vec::from_iter(queens.iter().rev().map(name));
        let mut styles = board_drawings(n, &queens);
        styles.extend([
            names.join(" "),
            names.join("\n"),
            format!("{names:?}"),
            format!("{queens:?}"),
        ]);
        (styles, !queens.iter().any(|a| queens.iter().any(|b| clash(a, b))))
    });
    assert_styles("queens check", &Vec::from_iter(solutions));
}

#[test]
fn from_reads_a_board_in_every_style() {
    // Each leaves one of the four solutions, and each has empty rows and columns at an edge.
    for (queen, solution) in [((4, 0), "2,5,1,4,0,3\n"), ((1, 3), "1,3,5,0,2,4\n")] {
        for text in board_drawings(6, &[queen]) {
            let run = fed("queens list --from -", &text);
            assert_eq!(run.stdout, solution, "\n{text}\n{run:?}");
        }
    }
    let shaded = fed("queens --from -", "□■□■\n■□■□\n".repeat(2));
    assert!(shaded.stdout == "2\n" && shaded.stderr.contains("shading"), "{shaded:?}");
}

#[test]
fn a_tour_gets_the_plain_verdict_in_every_style() {
    let whole = knight::solve(Board::new(5, 6).unwrap(), Tours::Closed).unwrap().unwrap();
    let solutions =
        sample((0..30_usize, 0..30_usize, any::<bool>()), 20).into_iter().map(|change| {
            let mut tour = whole.clone();
            tour.rotate_left(change.0);
            if change.2 {
                tour.swap(change.0, change.1);
            }
            let number = |square| tour.iter().position(|&at| at == square).unwrap() + 1;
            let row = |r| Vec::from_iter((0..6).map(|c| format!("{:2}", number((r, c)))));
            let mut styles = drawings(&(0..5).map(row).collect());
            let name = |&(r, c): &(u32, u32)| format!("{}{}", char::from(b'a' + c as u8), 5 - r);
            let names = Vec::from_iter(tour.iter().map(name));
            styles.extend([" ", ", ", "-", " -> ", "\n"].map(|joint| names.join(joint)));
            styles.extend([
                format!("{names:?}"),
                format!("{tour:?}"),
                format!("{{\"tour\":{names:?}}}"),
            ]);
            let is_move =
                |at: &[(u32, u32)]| at[0].0.abs_diff(at[1].0) * at[0].1.abs_diff(at[1].1) == 2;
            (styles, tour.windows(2).all(is_move))
        });
    assert_styles("knight check 5 6", &Vec::from_iter(solutions));
}

#[test]
fn every_solution_is_answered_or_refused() {
    for (input, expected, status) in [
        ("2 4 1 3\n2413\n1302", "valid valid valid", 0),
        ("[[1,3,0,2],[2,0,3,1]]", "valid valid", 0),
        ("[\n 1,\n 3,\n 0,\n 2\n]", "valid", 0),
        ("0,1\n1,3\n2,0\n3,2", "valid", 0),
        ("(1,2) (2,4) (3,1) (4,3)", "valid", 0),
        ("[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]", "valid", 0),
        ("Q\n.Q..\n...Q\nQ...\n..Q.\n..Q.\nQ...\n...Q\n.Q..", "valid valid valid", 0),
        ("#\n# 1\n,,,\n,Q,,\n,,,Q\nQ,,,\n,,Q,\n,,,\n,,,", "valid", 0),
        ("n = 4\ninit = [[0,1],[1,3],[2,0],[3,2]]", "valid", 0),
        ("0,0,0,0\n0,0,0,1\n0,0,0,2\n1,0", "invalid invalid invalid invalid", 1),
        (",,,\n,,,Q\nQ,,,\n,,Q,", "invalid", 1),
        ("#Q..\n#..Q\n#Q..\n#.Q.", "invalid", 1),
        ("a1 b3 c9 d2", "invalid", 1),
        (
            "name,columns\n#1,\"1,3,0,2\"\n# note\n#2,\"0,1\"\ncolumns,\"1,1\"",
            "valid invalid invalid",
            1,
        ),
        ("name,columns\nmine,0,0,0,0", "error", 2),
        (" Q\n Q\n Q\n Q", "error", 2),
        (" Q\n\n Q\n\n Q\n\n Q\n\n Q\n\n Q", "error", 2),
        (&"  | Q |   |  \n".repeat(4), "invalid", 1),
        ("# Q . .\n# . Q .\n1,3,0,2\n# 0 1\n.Q..\n...Q\nQ...\n..Q.", "valid valid", 0),
        ("1\n1\n1\n1", "error", 2),
        ("0\n0\n0\n0", "error", 2),
        (",Q\n,,,Q\nQ\n,,Q", "error", 2),
        ("0 1 0 0\n0 0 0 1\n1 0 0 0", "error", 2),
        (".Q..\n...Q\nQ...\n..Q.\n....", "error", 2),
        (",Q,,\n,,,Q\n,,,\nQ,,,\n,,Q,", "error", 2),
        (".X..\n...X\nX...\n..X.", "error", 2),
        (".Q..\n...Q\nQ...\n\n..Q.\nQ...\n...Q\n.Q..", "error valid", 2),
    ] {
        assert_eq!(verdicts("queens check", input), (expected.into(), status), "\n{input}");
    }
    assert!(fed("queens check", "2 4 1 3").stderr.contains("counting from 1"));
}

#[test]
fn every_tour_is_answered_or_refused() {
    let tour = "a3 c2 a1 b3 d2 b1 c3 a2 c1 d3 b2 d1";
    for (input, expected, status) in [
        (tour.replace("b3 ", "b3\n"), "valid", 0),
        (format!("{tour} {tour}").replace(' ', "\n"), "valid valid", 0),
        ("a3 c2\na1 b3\na3 c2".into(), "invalid invalid invalid", 1),
        (tour.replace("d1", "d4"), "invalid", 1),
        (format!("name,tour\n#1,{tour}\n#2,a1 a2\ntour,a1 a2"), "valid invalid invalid", 1),
        ("1,4,7,10\n8,,2,5\n3,6,9,12".into(), "error", 2),
        ("1,4,7,10\n8,11,2,5\n3,6,9,12\n3,6,9,12".into(), "error", 2),
    ] {
        assert_eq!(verdicts("knight check 3 4", &input), (expected.into(), status), "\n{input}");
    }
}

#[test]
fn a_square_may_be_named_wherever_it_is_typed() {
    assert_eq!(answer("queens list 4 --place b1"), "2,0,3,1\n");
    assert_eq!(answer("queens list 4 --block B1"), "1,3,0,2\n");
    assert_eq!(records("knight 5 4 --start b1")[0]["start"], serde_json::json!([4, 1]));
    assert!(answer("knight solve 5 6 --closed --start b1").starts_with("4,1 "));
    assert_eq!(fed("knight judge", "2\n5 4 a1\n5 5 c3").stdout, "32\n64\n");
    assert_fails("queens 4 --place e1", 2, "e1 is off the 4x4 board");
    assert_fails("knight 5 4 --start a6", 2, "a6 is off the 5x4 board");
    assert_fails("bench knight 5x5 6x5 --start a1", 2, "boards of one height");

    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved");
    answer(&format!("knight 5 4 --start a1 --checkpoint {}", saved.display()));
    assert!(std::fs::read_to_string(saved).unwrap().contains("--start 4,0"));
}
