//! A range of boards, saved in a directory.

use std::fs;

use crate::checkpoints::Folder;
use crate::verification::falsify;

#[test]
fn a_saved_range_prints_what_an_unsaved_one_does_and_resumes() {
    for (range, longer) in
        [("queens 0..11", "queens 0..12"), ("knight 5 4..8 --closed", "knight 5 4..10 --closed")]
    {
        let folder = Folder::new();
        let table = |range: &str, flags: &str| folder.run(&format!("{range} {flags}"), 0).stdout;
        assert_eq!(table(range, "--checkpoint saved"), table(range, ""));
        let (kept, cut) = (folder.read("saved/side-6"), folder.read("saved/side-7"));
        for length in [0, cut.find("start ").unwrap()] {
            folder.write("saved/side-7", &cut[..length]);
            let unfinished = folder.run("merge saved", 1);
            assert!(unfinished.stdout.lines().last().unwrap().starts_with("6\t"), "{unfinished:?}");
        }
        assert!(folder.run("status saved", 0).stdout.contains("saved/side-7 (shard 1/1) is unfin"));

        let bfile = table(longer, "--format bfile");
        assert_eq!(table(longer, "--checkpoint saved --format bfile"), bfile);
        assert_eq!(folder.read("saved/side-6"), kept);
        assert_eq!(table("merge saved", "--format bfile --report page"), bfile);
        assert_eq!(folder.read("page").matches("\n## Hosts").count(), bfile.lines().count());
        assert_eq!(table("verify saved", "--format json").lines().count(), bfile.lines().count());
    }
}

#[test]
fn a_range_has_shards_a_rest_and_a_second_run() {
    let folder = Folder::new();
    let range = "queens 8..12";
    let table = folder.run(range, 0).stdout;
    folder.run(&format!("{range} --shard 1/2 --checkpoint a"), 0);
    folder.run(&format!("{range} --except a --checkpoint b"), 0);
    assert_eq!(folder.run("merge a b", 0).stdout, table);
    assert_eq!(folder.run("merge a/side-12 b/side-12", 0).stdout, "14200\n");
    assert_eq!(folder.record("merge a/side-12 b/side-12")["pieces_confirmed"], "0");
    folder.run(&format!("{range} --second-route --checkpoint again"), 0);
    folder.run("verify a b --against again --complete", 0);

    falsify(&folder, "again/side-9", 1, 8, |piece| piece == "0");
    folder.run("verify again", 1);
    folder.run("repair again", 0);
    assert_eq!(folder.run(&format!("{range} --checkpoint again"), 0).stdout, table);
    fs::remove_file(folder.path("again/side-10")).unwrap();
    for (arguments, reason) in [
        ("verify a b --against again", "the side 10"),
        ("status a --missing", "such as a/side-12"),
        ("merge a/side-12 --format bfile", "the directory of a range"),
        ("queens 8..12 --checkpoint a/side-8", "is a file"),
        ("queens 8..12 --except a/side-8 --checkpoint c", "one board"),
        ("queens 8..12 --unique --checkpoint b", "another problem"),
    ] {
        folder.assert_fails(arguments, 2, reason);
    }
}

#[test]
fn each_board_of_a_range_resumes_by_its_own_plan() {
    let folder = Folder::new();
    fs::create_dir(folder.path("saved")).unwrap();
    folder.run("queens 12 --plan colour-rings.v1 --checkpoint saved/side-12", 0);
    assert_eq!(folder.run("queens 12..13 --checkpoint saved", 0).stdout, "12\t14200\n13\t73712\n");
}

#[test]
fn shards_that_are_only_named_like_sides_are_one_run() {
    let folder = Folder::new();
    for index in [1, 2] {
        folder.run(&format!("queens 8 --shard {index}/2 --checkpoint side-{index}"), 0);
    }
    assert_eq!(folder.run("merge .", 0).stdout, "92\n");
}
