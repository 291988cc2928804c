//! `verify`, `repair`, what `merge` checks, and who computed what.

use std::fs;

use crate::checkpoints::Folder;
use crate::support::{answer, finish, records};

/// Adds `more` to a field of the pieces that are `chosen`, under valid checksums.
pub fn falsify(
    folder: &Folder,
    name: &str,
    field: usize,
    more: u64,
    chosen: impl Fn(&str) -> bool,
) {
    let change = |line: &str| {
        let mut fields = Vec::from_iter(line.split(' ').map(String::from));
        if line.starts_with(char::is_numeric) && chosen(&fields[0]) {
            fields[field] = (fields[field].parse::<u64>().unwrap() + more).to_string();
        }
        fields.join(" ") + "\n"
    };
    let text = String::from_iter(folder.read(name).lines().map(change));
    folder.write(name, everyway::fuzzing::resealed(text.as_bytes()));
}

pub fn run_on(folder: &Folder, host: &str, arguments: &str) {
    assert_eq!(finish(folder.command(arguments).env("EVERYWAY_HOST", host)).status, Some(0));
}

#[test]
fn verify_names_a_piece_that_was_computed_wrongly() {
    let folder = Folder::new();
    for (name, field) in [("unit", 3), ("sum", 1)] {
        run_on(&folder, "node 7", &format!("queens 13 --checkpoint {name}"));
        falsify(&folder, name, field, 1, |piece| piece == "7");
    }
    for arguments in [
        "unit",
        "unit --piece 7",
        "unit --units-only",
        "sum",
        "sum --whole --piece 7",
        "sum --whole --sample all",
    ] {
        let run = folder.run(&format!("verify {arguments}"), 1);
        assert!(run.stderr.contains("piece 7 differs") && run.stdout.contains("[7]"), "{run:?}");
        assert!(run.stderr.contains("host node_7"), "{run:?}");
    }
    let verdict = folder.run("verify sum --whole --piece 6 --piece 8", 0).stdout;
    assert!(verdict.contains("recounted 2 of") && verdict.contains("would be missed"), "{verdict}");
    assert!(folder.run("verify sum --units-only", 0).stdout.starts_with("recounted 0 of"));
    folder.assert_fails("verify sum --piece 99999", 2, "piece 99999");
}

#[test]
fn a_long_run_gets_a_fresh_sample_that_its_seed_repeats() {
    let folder = Folder::new();
    folder.run("queens 12 --method bitboard --split-depth 2 --checkpoint saved", 0);
    let all = folder.record("verify saved");
    assert_eq!((&all["sums_checked"], &all["share_of_work"]), (&all["pieces_saved"], &1.0.into()));
    assert!(all.get("seed").is_none() && all["could_miss"] == "0" && all["units_checked"] != "0");

    // Each piece now claims ten core-seconds, and is wrong, so the sample shows in the verdict.
    falsify(&folder, "saved", 6, 9_900_000, |_| true);
    falsify(&folder, "saved", 1, 1, |_| true);
    let verify = |flags: &str| -> serde_json::Value {
        serde_json::from_str(
            &folder.run(&format!("verify saved -j 1 --format json {flags}"), 1).stdout,
        )
        .unwrap()
    };
    let (first, second) = (verify(""), verify(""));
    assert!(first["sums_checked"] == "5" && first["seed"] != second["seed"], "{first}");
    assert!(first["could_miss"] != "0" && first["share_of_work"].as_f64().unwrap() < 0.5);
    let again = verify(&format!("--seed {}", first["seed"].as_str().unwrap()));
    assert_eq!(again["differing"], first["differing"]);
}

#[test]
fn two_runs_are_compared_whatever_their_shards_and_the_wrong_one_is_repaired() {
    let folder = Folder::new();
    run_on(&folder, "alpha", "queens 13 --checkpoint a");
    for shard in 1..=2 {
        run_on(
            &folder,
            "beta",
            &format!("queens 13 --shard {shard}/2 --second-route --checkpoint b{shard}"),
        );
    }
    let agreed = folder.record("verify a --against b1 b2");
    assert!(
        agreed["other_route"] == agreed["pieces_saved"] && agreed["could_miss"] == "0",
        "{agreed}"
    );
    folder.run("verify b1 --against b2", 1);
    folder.assert_fails("verify a --against ./a", 2, "named for both");

    falsify(&folder, "a", 1, 8, |piece| piece == "5");
    let run = folder.run("verify a --against b1 b2", 1);
    assert!(
        ["piece 5 differs", "host alpha", "host beta"]
            .iter()
            .all(|words| run.stderr.contains(words)),
        "{run:?}"
    );
    let wrong = folder.read("a").lines().find(|line| line.starts_with("5 ")).unwrap().to_string();
    assert_eq!(folder.record("repair a --against b1 b2")["dropped"], serde_json::json!([5]));
    assert!(
        folder.read("a.everyway-dropped").contains(&wrong) && !folder.read("a").contains("result")
    );
    folder.run("merge a a.everyway-dropped", 1);
    run_on(&folder, "gamma", "queens 13 --checkpoint a");
    assert_eq!(folder.run("merge a a.everyway-dropped", 0).stdout, "73712\n");
    folder.run("verify a --against b1 b2", 0);

    let hosts = &folder.record("merge a")["hosts"];
    assert!(
        hosts[0]["host"] == "alpha" && hosts[1]["host"] == "gamma" && hosts[1]["pieces"] == "1",
        "{hosts}"
    );
    folder.assert_fails("repair a --host delta", 2, "alpha, gamma");
    folder.run("repair a --host alpha", 0);
    assert_eq!(folder.record("status a")["pieces_done"], "1");
}

#[test]
fn runs_of_different_plans_are_compared_by_their_totals() {
    let folder = Folder::new();
    for (name, problem) in [("a", "8"), ("b", "8 --method colour"), ("c", "9"), ("d", "8 --unique")]
    {
        folder.run(&format!("queens {problem} --checkpoint {name}"), 0);
    }
    assert_eq!(folder.record("verify a --against b")["check"], "totals");
    folder.assert_fails("verify a --against c", 2, "different things");
    folder.assert_fails("verify a --against d", 2, "different things");
    falsify(&folder, "a", 1, 8, |_| true);
    assert!(folder.run("verify a --against b", 1).stderr.contains("the totals differ"));
    folder.run("repair a", 0);
    assert_eq!(folder.run("queens 8 --checkpoint a", 0).stdout, "92\n");
}

#[test]
fn no_command_prints_or_vouches_for_a_total_that_is_not_the_published_one() {
    for problem in [
        "queens 8 --split-depth 3",
        "queens 8 --invariant half-turn",
        "queens 7 --toroidal",
        "knight 5 6",
        "knight 6 5 --closed",
        "knight 3 5 --method search",
    ] {
        let folder = Folder::new();
        folder.run(&format!("{problem} --checkpoint saved"), 0);
        folder.run(&format!("{problem} --second-route --checkpoint again"), 0);
        assert!(
            folder.run("merge saved", 0).stderr.contains("is the published value"),
            "{problem}"
        );
        for name in ["saved", "again"] {
            falsify(&folder, name, 1, 8, |piece| piece == "0");
        }
        let fault = "differs from the published value";
        folder.assert_fails("merge saved", 1, fault);
        for flags in ["", "--shard 1/1", "--format json"] {
            folder.assert_fails(&format!("{problem} {flags} --checkpoint saved"), 3, fault);
        }
        let status = folder.run("status saved", 1);
        assert!(status.stderr.contains(fault) && !status.stdout.contains("prints the total"));
        for files in ["saved", "saved saved"] {
            let agreed = folder.run(&format!("verify {files} --against again"), 1).stdout;
            assert!(
                agreed.contains(fault) && agreed.contains("not complete"),
                "{problem}: {agreed}"
            );
        }
    }
}

#[test]
fn a_resumed_run_neither_prints_nor_saves_a_total_that_is_withheld() {
    let (folder, count) = (Folder::new(), "queens 8 --split-depth 3 --checkpoint saved");
    folder.run(count, 0);
    folder.run("repair saved --piece 1", 0);
    falsify(&folder, "saved", 1, 8, |piece| piece == "0");
    folder.assert_fails(count, 3, "`everyway verify saved --sample all` names wrong pieces");
    assert!(!folder.read("saved").contains("result"));
    folder.run("repair saved", 0);
    assert_eq!(folder.run(count, 0).stdout, "92\n");
}

#[test]
fn a_run_records_its_program_and_machine_and_its_processor_time() {
    let (folder, info) = (Folder::new(), &records("info")[0]);
    run_on(&folder, "alpha", "queens 16 -j 16 --checkpoint saved");
    let status = folder.record("status saved");
    let host = &status["hosts"][0];
    for (fact, name) in
        [("versions", "version"), ("commits", "commit"), ("cpus", "cpu"), ("isas", "isa")]
    {
        assert_eq!(host[fact], serde_json::json!([info[name]]));
    }
    assert!(
        host["dates"][0].as_str().unwrap().ends_with('Z') && host["pieces"] == status["pieces"]
    );
    let [core, wall] = ["core_seconds", "seconds"].map(|name| status[name].as_f64().unwrap());
    let saved = folder.read("saved");
    let pieces = saved.lines().filter(|line| line.starts_with(char::is_numeric));
    let micros: f64 =
        pieces.map(|line| line.split(' ').nth(6).unwrap().parse::<f64>().unwrap()).sum();
    assert!(0.0 < core && (core - micros / 1e6).abs() < 0.001 && wall > 0.0, "{status}");
    assert!(folder.run("status saved", 0).stdout.contains("host     alpha: "));
    for fact in ["commit", "compiler"] {
        assert!(answer("--version").contains(info[fact].as_str().unwrap()));
    }
}

#[test]
fn a_file_of_version_2_keeps_opening() {
    let folder = Folder::new();
    fs::copy("tests/fixtures/checkpoint-version-2", folder.path("saved")).unwrap();
    let merged = folder.record("merge saved");
    assert!(merged["count"] == "352" && merged["hosts"].as_array().unwrap().len() == 2, "{merged}");
    folder.run("verify saved", 0);
    folder.run("repair saved --host unknown", 0);
    assert_eq!(
        folder.run("queens 9 --method bitboard --split-depth 1 --checkpoint saved", 0).stdout,
        "352\n"
    );
}
