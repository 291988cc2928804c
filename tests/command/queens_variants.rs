//! The queens' other sequences, and what `bench` makes of them.

use crate::checkpoints::Folder;
use crate::support::{answer, assert_fails};

#[test]
fn each_variant_is_counted_listed_solved_checked_and_sharded() {
    // OEIS A032522, A033148, A051906 and A051223.
    for (flags, count) in [
        ("--invariant half-turn", 136),
        ("--invariant quarter-turn", 8),
        ("--toroidal", 4524),
        ("--piece superqueen", 1876),
    ] {
        let folder = Folder::new();
        assert_eq!(answer(&format!("queens 13 {flags} --format bfile")), format!("13 {count}\n"));
        folder.write(
            "all",
            answer(&format!("queens list 13 {flags}"))
                + &answer(&format!("queens solve 29 {flags}")),
        );
        assert_eq!(
            folder.run(&format!("queens check all {flags}"), 0).stdout,
            "valid\n".repeat(count + 1)
        );
        folder
            .write("other", answer("queens list 13 --limit 1 --place 0,0 --place 1,2 --place 2,5"));
        assert!(
            folder.run(&format!("queens check other {flags}"), 1).stdout.starts_with("invalid")
        );
        for shard in 1..=2 {
            folder.run(&format!("queens 13 {flags} --shard {shard}/2 --checkpoint {shard}"), 0);
        }
        assert_eq!(folder.run("merge 1 2", 0).stdout, format!("{count}\n"));
        folder.run("verify 1 2", 0);
    }
}

#[test]
fn theory_answers_at_any_size_and_limits_are_met_at_once() {
    assert_eq!(answer("queens 32..34 --toroidal --format bfile"), "32 0\n33 0\n34 0\n");
    assert_eq!(
        answer("queens 40..41 --invariant quarter-turn --format bfile"),
        "40 77184000\n41 101492736\n"
    );
    assert_fails("queens 64 --invariant half-turn --time-limit 10ms", 3, "time limit");
    assert_fails("queens 65 --invariant half-turn", 2, "64");
    assert_fails("queens 5..36 --toroidal", 2, "n = 35");
    assert_fails("queens 8 --toroidal --piece superqueen", 2, "leave out --piece");
    assert_fails("queens 8 --toroidal --method colour", 2, "bitboard");
    assert_fails("queens trace 8 --invariant half-turn", 2, "knows no turn");
}

#[test]
fn bench_writes_latex_and_plots_and_compares_two_runs() {
    let folder = Folder::new();
    folder.run(
        "bench queens 5,7 --toroidal --symmetry all --nodes --repeats 2 --warm-up 0 --out old",
        0,
    );
    assert!(
        folder.read("old.tex").contains("\\toprule") && folder.read("old.md").contains("date: 2")
    );
    assert!(
        ["time", "ratio", "nodes"]
            .iter()
            .all(|plot| folder.read(&format!("old-{plot}.svg")).starts_with("<svg"))
    );
    let same = folder.run("bench compare old.json old.json --fail-above 1.1", 0).stdout;
    assert_eq!(same.matches("within spread").count(), 6, "{same}");

    let mut run: serde_json::Value = serde_json::from_str(&folder.read("old.json")).unwrap();
    for field in ["seconds", "seconds_min", "seconds_max"] {
        run["cells"][0][field] = 100.into();
    }
    folder.write("new.json", run.to_string());
    assert_eq!(
        folder.run("bench compare old.json new.json", 0).stdout.matches("slower").count(),
        1
    );
    folder.run("bench compare old.json new.json --fail-above 1.1", 1);
    folder.run("bench compare new.json old.json --fail-above 1.1", 0);
    folder.assert_fails("bench compare old.json old.md", 2, "line 1: this is no JSON");
    assert_eq!(
        folder
            .run("bench knight 3x10..12 --closed --repeats 1 --format json", 0)
            .stdout
            .lines()
            .count(),
        3
    );
}
