//! Counts of queens under a plan that is not the board's usual one.

use std::fs;

use crate::checkpoints::Folder;

#[test]
fn saved_sums_of_the_deep_plans_keep_their_meaning() {
    for (n, plan, text, total) in [
        (16, "colour-rings.v1", include_str!("../fixtures/plans/colour-rings"), "14772512\n"),
        (15, "colour-trees-full.v1", include_str!("../fixtures/plans/colour-trees"), "2279184\n"),
    ] {
        let folder = Folder::new();
        fs::write(folder.path("saved"), text).unwrap();
        assert_eq!(folder.run("merge saved", 0).stdout, total);
        folder.run("verify saved", 0);
        assert_eq!(folder.run(&format!("queens {n} --checkpoint saved"), 0).stdout, total);
        folder.run(&format!("queens {n} --plan {plan} --checkpoint again"), 0);
        folder.run("verify saved --against again", 0);
    }
}

#[test]
fn merge_names_the_flag_that_mends_mixed_plans() {
    let folder = Folder::new();
    folder.run("queens 12 --shard 1/3 --checkpoint 1 --plan colour-rings.v1", 0);
    folder.run("queens 12 --shard 2/3 --checkpoint 2 --plan colour-rings.v1", 0);
    folder.run("queens 12 --shard 3/3 --checkpoint stray", 0);
    assert!(folder.run("merge 1 2 stray", 1).stderr.contains("--plan 'colour-rings.v1'"));
    folder.run("queens 12 --shard 3/3 --checkpoint 3 --plan colour-rings.v1", 0);
    assert_eq!(folder.run("merge 1 2 3", 0).stdout, "14200\n");
}

#[test]
fn a_plan_that_the_count_cannot_have_is_refused() {
    let folder = Folder::new();
    for flags in [
        "13 --plan colour-rings.v1",
        "12 --plan colour-rings.v3",
        "12 --plan other",
        "9..12 --plan other",
    ] {
        assert!(folder.run(&format!("queens {flags}"), 2).stderr.contains("no plan of this count"));
    }
    assert_eq!(folder.run("queens 12 --unique --plan colour-rings.v1", 0).stdout, "1787\n");
}

#[test]
fn plans_that_were_saved_under_another_name_keep_opening() {
    let copied = |name: &str| {
        let folder = Folder::new();
        fs::copy(format!("tests/fixtures/renamed-plans/{name}"), folder.path("saved")).unwrap();
        folder
    };
    let turned = "--block 2,3 --block 3,10 --block 10,9 --block 9,2";
    for (name, problem, total) in [
        ("half-turn", "4 --block 0,1 --invariant half-turn", "1\n"),
        ("no-solution", "6 --invariant quarter-turn", "0\n"),
        ("unique", &format!("13 {turned} --invariant half-turn --unique"), "64\n"),
    ] {
        let folder = copied(name);
        assert_eq!(folder.run("merge saved", 0).stdout, total);
        assert_eq!(folder.record("status saved")["complete"], true);
        folder.run("verify saved --complete", 0);
        folder.run(&format!("queens {problem} --second-route --checkpoint again"), 0);
        assert_eq!(folder.record("verify saved --against again")["check"], "pieces");
        folder.run("repair saved --piece 0", 0);
        assert_eq!(folder.run(&format!("queens {problem} --checkpoint saved"), 0).stdout, total);
    }

    let (folder, problem) = (copied("shard"), "queens 18 --block 0,1 --invariant half-turn");
    // Resuming rewrites the header, under which the saved lines must stay sound.
    let saved = folder.read("saved");
    folder.write("saved", &saved[..saved.len() - 100]);
    folder.run(&format!("{problem} --shard 1/2 --checkpoint saved"), 0);
    folder.write("stored", saved);
    folder.run(&format!("{problem} --shard 2/2 --checkpoint later"), 0);
    for first in ["saved", "stored"] {
        assert_eq!(folder.run(&format!("merge {first} later"), 0).stdout, "17624\n");
    }
}
