//! The knight's holes, ends and ranges, and the sweep as a sum of pieces.

use crate::checkpoints::Folder;
use crate::support::{answer, assert_fails};

const RING: &str = "# a ring\r\n. . .\r\n. x .\r\n. . .\r\n";

#[test]
fn every_verb_takes_holes_from_flags_or_a_file() {
    let folder = Folder::new();
    folder.write("ring", RING);
    for board in ["3 3 --block 1,1", "3x3 --block b2", "--from ring", "3x3 --from ring"] {
        for method in ["auto", "search", "frontier"] {
            assert_eq!(folder.run(&format!("knight {board} --method {method}"), 0).stdout, "16\n");
        }
        assert_eq!(
            folder.run(&format!("knight list {board} --closed"), 0).stdout.lines().count(),
            1
        );
        for format in ["text", "board", "json", "csv"] {
            let question = format!("{board} --start 0,0 --end 1,2");
            folder.write(
                "tour",
                folder.run(&format!("knight solve {question} --format {format}"), 0).stdout,
            );
            assert_eq!(folder.run(&format!("knight check {question} tour"), 0).stdout, "valid\n");
            let wrong = folder.run(&format!("knight check {board} --end 2,1 tour"), 1).stdout;
            assert!(wrong.contains("ends at 1,2"), "{wrong}");
        }
    }
    folder.write("tour", "1 4 7\n6 . 2\n3 8 5\n\n1 4 7\n6 9 2\n3 8 5\n\n0,0 1,2 2,0\n");
    let verdicts = folder.run("knight check --from ring tour", 1).stdout;
    assert!(verdicts.lines().map(|line| line == "valid").eq([true, false, false]), "{verdicts}");
}

#[test]
fn solve_searches_large_boards_with_holes_and_says_why_there_is_none() {
    let folder = Folder::new();
    for question in
        ["11x11 --block 5,5 --closed", "8x8 --start a1 --end h1", "8x16 --block 3,3 --end 0,1"]
    {
        folder.write("tour", folder.run(&format!("knight solve {question}"), 0).stdout);
        assert_eq!(folder.run(&format!("knight check {question} tour"), 0).stdout, "valid\n");
    }
    for (question, reason) in [
        ("8x8 --block a1 --block h8", "two colours"),
        ("8x8 --start a1 --end h8", "different colours"),
        ("4x4 --block 1,1", "complete search"),
    ] {
        assert!(folder.run(&format!("knight solve {question}"), 1).stderr.contains(reason));
    }
}

/// A dozen rows and columns, and so past the sweep, but only 26 squares.
const SPARSE: &str = "Sxxxxxxxxxxx xx.x.xxxxxxx xxxxxx.xxxxx x.x..xxxxxxx xxx.x.xxxxxx xxxxx.xxxxxx \
                      xxxxxx.xxx.. xxxxxx.x..xx xxxxxxx..x.. xxxxxxxx...x xxxxxxxx.xx. xxxxxxxxx.xx";

#[test]
fn holes_do_not_count_towards_the_limit_on_squares() {
    let folder = Folder::new();
    folder.write("sparse", SPARSE.replace(' ', "\n"));
    for flags in ["", "--method search", "--checkpoint one", "--checkpoint two --second-route"] {
        assert_eq!(folder.run(&format!("knight --from sparse {flags}"), 0).stdout, "4\n");
    }
    assert_eq!(folder.run("merge one", 0).stdout, "4\n");
    folder.run("verify one", 0);
    for (verb, tours) in [("list", 4), ("solve", 1)] {
        folder.write("tours", folder.run(&format!("knight {verb} --from sparse"), 0).stdout);
        let verdicts = folder.run("knight check --from sparse tours", 0).stdout;
        assert_eq!(verdicts, "valid\n".repeat(tours));
    }

    // Of the 130 squares of this board, the search takes 128.
    let question = "10x13 --block 0,0 --block 0,1";
    folder.write("tour", folder.run(&format!("knight solve {question}"), 0).stdout);
    assert_eq!(folder.run(&format!("knight check {question} tour"), 0).stdout, "valid\n");
    folder.assert_fails("knight solve 10x13 --block 0,0", 2, "with a hole has 129");
}

#[test]
fn a_range_gives_a_line_for_each_side() {
    // OEIS A070030.
    assert_eq!(answer("knight 3 12..14 --closed"), "12\t176\n13\t0\n14\t1536\n");
    assert_eq!(
        answer("knight 13..16x3 --closed --format bfile"),
        "13 0\n14 1536\n15 0\n16 15424\n"
    );
}

#[test]
fn doubtful_boards_are_refused() {
    for (arguments, reason) in [
        ("5", "COLS is missing"),
        ("5x", "cannot be COLS"),
        ("5x5 5", "one argument too many"),
        ("3..4 5..6", "only one side"),
        ("list 3 4..5", "only count takes a range"),
        ("5 5 --block 0,0 --start 0,0", "is blocked"),
        ("5 5 --block 5,0", "off the 5x5 board"),
        ("1 1 --block 0,0", "every square"),
        ("5 5 --each-start --format bfile", "a table of one board"),
        ("5 5..6 --shard 1/2", "one problem"),
        ("solve 12 12 --block 0,0", "128 squares"),
        ("trace 5 5 --block 0,0", "whole boards"),
    ] {
        assert_fails(&format!("knight {arguments}"), 2, reason);
    }
}

#[test]
fn auto_sweeps_in_shards_too_and_a_saved_search_stays_one() {
    let folder = Folder::new();
    for (question, total) in [("6 6", "6637920\n"), ("6 7 --block 0,0 --end 0,1 --each-start", "")]
    {
        for shard in 1..=3 {
            let flags = format!("--shard {shard}/3 --checkpoint {shard}");
            assert_eq!(folder.record(&format!("knight {question} {flags}"))["method"], "frontier");
        }
        let whole = answer(&format!("knight {question}"));
        assert!(whole.ends_with(total) && folder.run("merge 1 2 3", 0).stdout == whole);
        assert!(folder.run("verify 1 2 3", 0).stdout.contains("27 of 27 sums"));
        ["1", "2", "3"].iter().for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());
    }
    folder.run("knight 3 11 --method search --shard 1/2 --checkpoint 1", 0);
    assert_eq!(folder.record("knight 3 11 --shard 1/2 --checkpoint 1")["method"], "search");
    folder.run("knight 3 11 --shard 2/2 --checkpoint 2", 0);
    folder.assert_fails("merge 1 2", 1, "--method search");
}

#[test]
fn saved_sums_of_the_sweep_keep_their_meaning() {
    for (question, text) in [
        ("6 7", include_str!("../fixtures/plans/knight-slices")),
        ("6 6 --each-start", include_str!("../fixtures/plans/knight-slices-each-start")),
    ] {
        let folder = Folder::new();
        folder.write("saved", text);
        assert_eq!(folder.run("merge saved", 0).stdout, answer(&format!("knight {question}")));
        folder.run("verify saved", 0);
    }
}

#[test]
fn a_refusal_says_what_would_help() {
    assert_fails("knight 9 9 --memory 32G", 3, "`everyway knight 9 9 --shard I/");
    assert_fails("knight 8 10000", 3, "however it is sliced");
}

#[test]
fn auto_tries_the_methods_on_a_board_that_holes_make_easy() {
    let method = |board: &str, holes: &str| {
        let blocks = String::from_iter(holes.split(' ').map(|hole| format!(" --block {hole}")));
        let run = Folder::new().run(&format!("knight {board}{blocks} --memory 1G --stats"), 0);
        assert_eq!(run.stdout, "0\n");
        run.stderr
    };
    // The corner has one move left, so no loop passes it.
    assert!(method("8 8 --closed", "1,2 4,4").contains("method search"));
    let many =
        "3,9 6,2 7,9 2,0 5,5 8,4 7,5 1,1 8,0 4,8 8,2 2,1 5,10 4,1 5,0 5,4 1,6 3,2 6,9 7,0 8,9";
    assert!(method("9 11 --start 7,7", many).contains("method frontier"));
}
