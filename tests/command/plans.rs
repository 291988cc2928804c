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
        "12 --plan colour-rings.v2",
        "12 --plan other",
        "9..12 --plan other",
    ] {
        assert!(folder.run(&format!("queens {flags}"), 2).stderr.contains("no plan of this count"));
    }
    assert_eq!(folder.run("queens 12 --unique --plan colour-rings.v1", 0).stdout, "1787\n");
}
