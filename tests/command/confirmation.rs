//! What confirms a piece: a file's route, copies, and how much of the problem a verdict covers.

use std::fs;

use serde_json::{Value, json};

use crate::checkpoints::Folder;
use crate::verification::falsify;

/// A count of 21 pieces.
const COUNT: &str = "queens 8 --method bitboard --symmetry mirror --split-depth 2 -j 1";

fn count(folder: &Folder, flags: &str) -> String {
    folder.run(&format!("{COUNT} {flags}"), 0).stderr
}

/// Writes what `from` held when it had saved so many pieces.
fn copy_start(folder: &Folder, from: &str, to: &str, pieces: usize) {
    let lines = folder.read(from);
    folder.write(to, String::from_iter(lines.split_inclusive('\n').take(5 + pieces)));
}

/// Changes each line, under valid checksums.
fn edit(folder: &Folder, name: &str, change: impl Fn(&mut Vec<&str>)) {
    let changed = |line: &str| {
        let mut words = Vec::from_iter(line.split(' '));
        change(&mut words);
        words.join(" ") + "\n"
    };
    let text = String::from_iter(folder.read(name).lines().map(changed));
    folder.write(name, everyway::fuzzing::resealed(text.as_bytes()));
}

#[track_caller]
fn verify(folder: &Folder, arguments: &str, status: i32) -> Value {
    let run = folder.run(&format!("verify {arguments} --format json"), status);
    let record: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(record["verified"], status == 0, "{arguments}: {record}");
    record
}

fn routes(folder: &Folder, name: &str) -> Value {
    folder.record(&format!("status {name}"))["hosts"][0]["routes"].clone()
}

#[test]
fn a_file_keeps_its_route() {
    let folder = Folder::new();
    count(&folder, "--checkpoint first");
    count(&folder, "--second-route --checkpoint second");
    copy_start(&folder, "second", "second", 7);
    assert!(count(&folder, "--checkpoint second").contains("by the second route"));
    folder.run("repair second --piece 3", 0);
    count(&folder, "--checkpoint second");
    assert_eq!(routes(&folder, "second"), json!(["second"]));
    verify(&folder, "first --against second --complete", 0);

    copy_start(&folder, "first", "begun", 7);
    for name in ["first", "begun"] {
        let (before, arguments) =
            (folder.read(name), format!("--second-route --checkpoint {name}"));
        folder.assert_fails(&format!("{COUNT} {arguments}"), 2, "begun by the first route");
        assert_eq!(folder.read(name), before);
    }

    count(&folder, "--shard 1/2 --second-route --checkpoint 1");
    count(&folder, "--shard 2/2 --checkpoint 2");
    assert!(folder.run("status 1 2", 0).stdout.contains("2 takes the first route"));
}

#[test]
fn a_stored_file_of_both_routes_goes_on_by_the_second_and_each_piece_keeps_its_own() {
    let folder = Folder::new();
    count(&folder, "--checkpoint first");
    for flags in ["", "--second-route"] {
        fs::copy("tests/fixtures/checkpoint-both-routes", folder.path("both")).unwrap();
        count(&folder, &format!("{flags} --checkpoint both"));
        // Pieces 7 to 13 took the first route.
        assert_eq!(verify(&folder, "first --against both --complete", 1)["other_route"], "14");
        verify(&folder, "both --complete", 0);
    }
}

#[test]
fn a_copy_confirms_nothing_but_what_was_computed_after_it() {
    let folder = Folder::new();
    count(&folder, "--checkpoint a");
    count(&folder, "--checkpoint b");
    folder.write("copy", folder.read("a"));
    folder.write("windows", folder.read("a").replace('\n', "\r\n"));
    copy_start(&folder, "a", "resumed", 8);
    count(&folder, "--checkpoint resumed");
    copy_start(&folder, "b", "half", 10);
    // Resuming drops the damaged line, and with it all that describes the run.
    folder.write("nameless", folder.read("a").replace("start", "stark"));
    count(&folder, "--checkpoint nameless");
    for (others, confirmed) in [
        ("b", 21),
        ("copy b", 21),
        ("b b", 21),
        ("copy", 0),
        ("windows", 0),
        ("nameless", 0),
        ("resumed", 13),
        ("half", 10),
        ("half half copy", 10),
        ("half resumed", 21),
    ] {
        let found = verify(&folder, &format!("a --against {others}"), i32::from(confirmed < 21));
        assert_eq!(found["sums_checked"], confirmed.to_string(), "{others}");
        assert_eq!(found["unconfirmed"], (21 - confirmed).to_string(), "{others}");
        assert_eq!(found["share_of_work"] == 1.0, confirmed == 21, "{others}");
        assert_eq!(found["complete"], false, "{others}");
    }
    assert!(folder.run("verify a --against copy", 1).stdout.contains("copies of one"));
    assert!(folder.run("verify a --against half", 1).stdout.contains("no other computation of 11"));
    folder.run("repair a --against half", 0);
    folder.run("repair a --against copy", 1);
}

#[test]
fn runs_are_told_apart_by_their_dates_or_else_by_their_times() {
    let folder = Folder::new();
    let is_piece = |words: &[&str]| words[0].starts_with(char::is_numeric);
    for name in ["a", "b"] {
        count(&folder, &format!("--checkpoint {name}"));
        edit(&folder, name, |words| {
            if is_piece(words) {
                (words[4], words[6]) = ("0", "1");
            }
        });
    }
    verify(&folder, "a --against b", 0);
    for name in ["a", "b"] {
        edit(&folder, name, |words| {
            if words[0] == "start" {
                words[3] = "2026-12-29T17:04:05Z";
            }
        });
    }
    verify(&folder, "a --against b", 1);
    falsify(&folder, "b", 6, 1, |piece| piece == "4");
    verify(&folder, "a --against b", 0);
}

#[test]
fn a_file_of_version_1_took_the_first_route_and_its_copies_confirm_nothing() {
    let (folder, count) = (Folder::new(), "queens 9 --method bitboard --split-depth 1");
    for name in ["old", "copy", "other"] {
        fs::copy("tests/fixtures/checkpoint-version-1", folder.path(name)).unwrap();
    }
    verify(&folder, "old --against copy", 1);
    let recount = format!("{count} --second-route --checkpoint copy");
    folder.assert_fails(&recount, 2, "begun by the first route");
    copy_start(&folder, "old", "resumed", 100);
    folder.run(&format!("{count} --checkpoint resumed"), 0);
    assert_eq!(verify(&folder, "old --against resumed", 1)["unconfirmed"], "100");
    // Another run of that version, in which a piece took a millisecond more.
    edit(&folder, "other", |words| {
        if words[0] == "50" {
            words.splice(4.., ["99"]);
        }
    });
    assert_eq!(verify(&folder, "old --against other", 0)["complete"], false);
    folder.run(&format!("{count} --second-route --checkpoint second"), 0);
    verify(&folder, "old --against second --complete", 0);
}

#[test]
fn every_verdict_gives_its_share_of_the_whole_problem() {
    let folder = Folder::new();
    count(&folder, "--checkpoint a");
    count(&folder, "--second-route --checkpoint second");
    count(&folder, "--shard 1/3 --checkpoint third");
    copy_start(&folder, "a", "begun", 7);
    // A run without a name, in which each piece took as long as in another, would pass for a copy.
    edit(&folder, "second", |words| {
        if words[0] == "0" {
            words[4] = "99";
        }
    });
    folder.write("nameless", folder.read("second").replace("start", "stark"));
    assert!(count(&folder, "--checkpoint nameless").contains("no longer says which route"));
    folder.run("queens 8 --method colour --checkpoint plan", 0);
    folder.run("queens 8 --method colour --second-route --checkpoint plan-second", 0);
    let third = 1.0 / 3.0;
    for (arguments, status, share, is_complete) in [
        ("a", 0, 1.0, true),
        ("a a", 0, 1.0, true),
        ("nameless", 0, 1.0, true),
        ("a --sample 7", 0, third, false),
        ("begun", 0, third, false),
        ("third third third", 0, third, false),
        ("third --against second", 0, third, false),
        ("a --against second", 0, 1.0, true),
        ("a --against nameless", 0, 1.0, false),
        ("a --against plan", 0, 1.0, false),
        ("a --against plan-second", 0, 1.0, true),
        ("begun --against plan-second", 1, 0.0, false),
    ] {
        let found = verify(&folder, arguments, status);
        assert!((found["share_of_work"].as_f64().unwrap() - share).abs() < 1e-9, "{found}");
        assert_eq!((&found["complete"], &found["pieces"]), (&is_complete.into(), &"21".into()));
        let text = folder.run(&format!("verify {arguments} --complete"), i32::from(!is_complete));
        let percent = (share * 100.0_f64).floor();
        assert!(text.stdout.contains(&format!("({percent}")), "{arguments}: {text:?}");
        assert_eq!(text.stdout.contains("\ncomplete: "), is_complete, "{arguments}: {text:?}");
    }
    assert_eq!(verify(&folder, "third third third", 0)["pieces_saved"], "7");
    let units = folder.run("verify a --units-only --format csv", 0).stdout;
    assert!(units.contains(",pieces,complete\n") && units.ends_with(",21,false\n"), "{units}");
    assert_eq!(verify(&folder, "a --units-only", 0)["share_of_work"], 0.0);
    folder.assert_fails("verify a --complete --units-only", 2, "cannot be used with");

    // However long the pieces claim to take, `--complete` recounts them all.
    falsify(&folder, "a", 6, 3_600_000_000, |_| true);
    assert_eq!(verify(&folder, "a", 0)["complete"], false);
    verify(&folder, "a --complete", 0);
    falsify(&folder, "a", 1, 8, |piece| piece == "20");
    assert_eq!(verify(&folder, "a --complete", 1)["complete"], false);
}
