//! Queens on boards with placed queens and blocked squares.

use crate::support::{answer, assert_fails, records, run};

/// Nauck's puzzle of 1850, which has two solutions.
const NAUCK: &str = "8 --place 3,3 --place 4,1";

#[test]
fn every_method_completes_a_board() {
    for method in ["auto", "colour", "bitboard", "tight", "brute"] {
        assert_eq!(answer(&format!("queens {NAUCK} --method {method}")), "2\n");
    }
    assert_eq!(answer("queens 4..6 --place 0,1"), "4\t1\n5\t2\n6\t1\n");
    assert_eq!(records("queens 15 --block 3,4")[0]["method"], "colour");
}

#[test]
fn contradictions_give_zero_and_a_note() {
    for (constraints, note) in [
        ("--place 0,0 --place 3,3", "0,0 and 3,3 attack"),
        ("--place 2,1 --block 2,1", "2,1 is on a blocked square"),
    ] {
        for n in [8, 20, 1000] {
            let run = run(&format!("queens count {n} {constraints}"));
            assert_eq!((run.status, run.stdout.as_str()), (Some(0), "0\n"));
            assert!(run.stderr.contains(note), "{run:?}");
        }
    }
    assert_fails("queens 8 --place 8,0", 2, "square 8,0 is off");
    assert_fails("queens 4..8 --block 5,0", 2, "square 5,0 is off");
    assert_fails("queens 100 --block 5,0", 2, "at most 64");
}

#[test]
fn checkpoints_hold_the_whole_board() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let file = path("board");
    for method in ["colour", "bitboard", "tight"] {
        std::fs::write(&file, "n = 11\ninit = [[1, 4]]\nblocks = [[3, 1]]\ndiags = [[2, 0]]")
            .unwrap();
        let count = format!("queens --from {file} --method {method} --split-depth 2");
        let (total, parts) = (answer(&count), [1, 2].map(|i| path(&format!("{method}{i}"))));
        for (shard, part) in (1..).zip(&parts) {
            answer(&format!("{count} --shard {shard}/2 --checkpoint {part}"));
        }
        let other = run(&format!("{count} --block 9,9 --shard 1/2 --checkpoint {}", parts[0]));
        assert_eq!(other.status, Some(2), "{other:?}");
        std::fs::remove_file(&file).unwrap();
        assert_eq!(answer(&format!("merge {}", parts.join(" "))), total);
        answer(&format!("verify {}", parts.join(" ")));
    }
}

#[test]
fn tight_boards_are_listed_in_order_and_solved() {
    let board = "18 --place 0,3 --place 17,14 --place 5,9 --place 12,8";
    let parse = |line: &str| Vec::from_iter(line.split(',').map(|c| c.parse::<u32>().unwrap()));
    for flags in ["", "--unique"] {
        let all = answer(&format!("queens list {board} {flags}"));
        let count = answer(&format!("queens count {board} {flags} --method bitboard"));
        assert_eq!(format!("{}\n", all.lines().count()), count);
        assert!(all.lines().map(parse).is_sorted_by(|first, second| first < second));
        let first = answer(&format!("queens list {board} {flags} --limit 3 -j 1"));
        assert!(first.lines().count() == 3 && all.starts_with(&first));
    }
    let solution = parse(answer("queens solve 300 --place 7,9").trim());
    assert_eq!((solution[7], everyway::queens::check(&solution)), (9, None));
    assert_eq!(run("queens solve 6 --place 0,0").status, Some(1));
    assert_fails("queens solve 20001 --place 0,0", 2, "up to n = 20000");
}
