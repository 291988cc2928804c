//! A run as a set of pieces in any files: copies, disputes, dealing the rest again, and the report.

use std::fs;

use serde_json::Value;

use crate::checkpoints::Folder;
use crate::support::finish;
use crate::verification::{falsify, run_on};

/// A count of 234 pieces.
const COUNT: &str = "queens 9 --method bitboard --symmetry none --split-depth 3 -j 1";
const TOTAL: &str = "352\n";

/// A folder with the directory `run`.
fn with_run() -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("run/more")).unwrap();
    folder
}

fn count(folder: &Folder, flags: &str) -> Value {
    folder.record(&format!("{COUNT} {flags}"))
}

fn number(value: &Value) -> u64 {
    value.as_str().unwrap().parse().unwrap()
}

fn pieces(folder: &Folder, name: &str) -> Vec<u64> {
    folder.read(name).lines().filter_map(|line| line.split(' ').next()?.parse().ok()).collect()
}

/// Runs the commands that `status` prints, and returns them.
fn finish_on(folder: &Folder, paths: &str, machines: u32) -> Vec<String> {
    let commands = folder.run(&format!("status {paths} --machines {machines}"), 0).stdout;
    let commands = Vec::from_iter(commands.lines().map(String::from));
    commands.iter().for_each(|line| drop(folder.run(line.strip_prefix("everyway ").unwrap(), 0)));
    commands
}

#[test]
fn copies_add_nothing_and_a_second_computation_confirms() {
    let folder = with_run();
    count(&folder, "--checkpoint run/whole");
    let alone = folder.record("merge run");
    let text = folder.read("run/whole");
    folder.write("run/more/copy", &text);
    folder.write("run/more/old", &text[..text.len() / 2]);
    folder.write("run/stub", &text[..30]);
    folder.write("run/empty", "");
    folder.write("run/notes", "to do");
    let merged = folder.run("merge run run/whole run/empty", 0);
    assert_eq!(merged.stdout, TOTAL);
    assert!(merged.stderr.contains("run/stub and 1 more are passed over"), "{merged:?}");
    let copied = folder.record("merge run");
    for field in ["seconds", "core_seconds", "hosts", "pieces_confirmed", "digest"] {
        assert_eq!(copied[field], alone[field], "{field}");
    }
    assert_eq!(copied["pieces_confirmed"], "0");

    count(&folder, "--shard 1/2 --checkpoint run/half");
    count(&folder, "--shard 2/4 --second-route --checkpoint run/quarter");
    let [half, quarter] = ["run/half", "run/quarter"].map(|name| pieces(&folder, name));
    let twice = half.len() + quarter.iter().filter(|piece| !half.contains(piece)).count();
    let status = folder.record("status run");
    assert_eq!(number(&status["pieces_confirmed"]), twice as u64);
    assert_eq!(number(&status["pieces_by_two_routes"]), quarter.len() as u64);
    assert_eq!(folder.run("status run --missing", 0).stdout, "");

    let sampled = folder.record("verify run --sample 3");
    assert_eq!(number(&sampled["sums_checked"]), twice as u64 + 3);
    let all = folder.record("verify run --complete");
    assert_eq!(number(&all["pieces_checked"]), number(&all["pieces"]) - quarter.len() as u64);
    count(&folder, "--second-route --checkpoint run/second");
    let all = folder.record("verify run --complete");
    assert_eq!((&all["pieces_checked"], &all["complete"]), (&"0".into(), &true.into()));
}

#[test]
fn two_sums_for_a_piece_give_no_total_and_name_both_hosts() {
    let folder = with_run();
    run_on(&folder, "sound", &format!("{COUNT} --checkpoint run/a"));
    run_on(&folder, "faulty", &format!("{COUNT} --shard 1-2/2 --checkpoint run/b"));
    falsify(&folder, "run/b", 1, 8, |piece| piece == "5");
    for command in ["merge run --report page", "status run", "verify run --sample 1"] {
        let said = folder.run(command, 1).stderr;
        let line = said.lines().find(|line| line.starts_with("piece 5 differs")).unwrap();
        assert!(line.contains("run/a, by host sound") && line.contains("run/b, by host faulty"));
    }
    assert!(!folder.path("page").exists());
    assert!(folder.run("verify run --piece 5", 1).stderr.contains("host faulty computed it"));
    folder.run("repair run --sample 1", 0);
    folder.assert_fails("merge run", 1, "missing 1 piece of 234, of which the first is 5");
    assert_eq!(finish_on(&folder, "run", 3).len(), 1);
    assert_eq!(folder.run("merge run", 0).stdout, TOTAL);
}

#[test]
fn a_list_of_shards_is_what_status_says_is_missing() {
    let folder = with_run();
    count(&folder, "--shard 1-2,4-6,10/10 --checkpoint run/most");
    let missing = folder.run("status run --missing", 0).stdout;
    assert_eq!(missing, "3,7-9\n");
    assert_eq!(folder.run("status run --missing --shard 1-7/10", 0).stdout, "3,7\n");
    let together = count(&folder, &format!("--shard {}/10 --checkpoint run/rest", missing.trim()));
    let apart = [3, 7, 8, 9].map(|index| count(&folder, &format!("--shard {index}/10")));
    assert_eq!(
        number(&together["count"]),
        apart.iter().map(|one| number(&one["count"])).sum::<u64>()
    );
    assert_eq!((&together["shard"], &together["partial"]), (&"3,7-9/10".into(), &true.into()));
    assert_eq!(folder.run("merge run", 0).stdout, TOTAL);
    let other = format!("{COUNT} --shard 3/10 --checkpoint run/rest");
    folder.assert_fails(&other, 2, "holds shard 3,7-9/10, not 3/10");
    folder.assert_fails(&format!("{COUNT} --shard /10"), 2, "no shard is named");
}

#[test]
fn except_leaves_out_just_the_saved_pieces() {
    let folder = with_run();
    assert_eq!(
        count(&folder, "--except run --shard 1/3 --checkpoint run/1")["pieces_excepted"],
        "0"
    );
    for index in [1, 2] {
        let rest =
            count(&folder, &format!("--except run --shard {index}/2 --checkpoint run/r{index}"));
        assert!(rest["partial"] == true && number(&rest["pieces_excepted"]) > 0, "{rest}");
    }
    let mut all = ["run/1", "run/r1", "run/r2"].map(|name| pieces(&folder, name)).concat();
    all.sort_unstable();
    assert_eq!(all, Vec::from_iter(0..234));
    assert_eq!(folder.run("merge run", 0).stdout, TOTAL);

    // The same command gives the same sum, though its own file is now among those left out.
    let (before, again) = (folder.read("run/r2"), "--except run --shard 2/2 --checkpoint run/r2");
    let sum = count(&folder, "--except run/1 --shard 2/2")["count"].clone();
    assert_eq!((&count(&folder, again)["count"], folder.read("run/r2")), (&sum, before));
    let nothing = count(&folder, "--except run");
    assert_eq!((&nothing["count"], &nothing["partial"]), (&"0".into(), &true.into()));

    folder.write("notes", "to do");
    for (arguments, reason) in [
        ("queens 10 --except run", "another problem"),
        ("queens 9 --except absent", "cannot read absent"),
        ("queens 9 --except run notes", "notes is not an everyway checkpoint"),
        ("queens 9 --except run --estimate", "cannot be used with"),
        ("queens 9 --except run --format bfile", "whole counts"),
    ] {
        folder.assert_fails(arguments, 2, reason);
    }
}

#[test]
fn the_rest_of_any_puzzle_takes_the_plan_of_its_files() {
    let inputs = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1/inputs");
    for (problem, choice) in [
        ("queens 14", "--plan colour-trees-full.v1"),
        ("queens 11 --unique", ""),
        ("queens --from board", ""),
        ("knight 5 5 --each-start", "--method search"),
        ("knight 5 5 --block 2,2", ""),
        ("cover pairs", "--method memo"),
        ("sudoku sudoku", ""),
        ("rotating boxes", ""),
    ] {
        let folder = with_run();
        for name in ["board", "pairs", "sudoku", "boxes"] {
            fs::copy(format!("{inputs}/{name}"), folder.path(name)).unwrap();
        }
        let total = folder.run(problem, 0).stdout;
        folder.run(&format!("{problem} {choice} --shard 1/3 --checkpoint run/first"), 0);
        folder.run(&format!("{problem} --except run --shard 1/2 --checkpoint run/second"), 0);
        finish_on(&folder, "run", 2);
        assert_eq!(folder.run("merge run", 0).stdout, total, "{problem}");
    }
}

#[test]
fn one_slow_shard_is_dealt_evenly_to_as_many_machines_by_its_route() {
    let folder = with_run();
    count(&folder, "--shard 1-3/4 --second-route --checkpoint run/most");
    let said = folder.run("status run --machines 4", 0).stderr;
    assert!(said.contains("core-seconds are left, in 4 commands"), "{said}");
    let commands = finish_on(&folder, "run", 4);
    let sizes = commands.iter().map(|line| pieces(&folder, line.rsplit(' ').next().unwrap()).len());
    assert!(sizes.clone().all(|size| (13..=16).contains(&size)), "{:?}", Vec::from_iter(sizes));
    let merged = folder.record("merge run");
    assert_eq!((&merged["count"], &merged["pieces_confirmed"]), (&"352".into(), &"0".into()));
    assert_eq!(merged["hosts"][0]["routes"], serde_json::json!(["second"]));
    assert_eq!(finish_on(&folder, "run", 4), [""; 0]);
}

#[test]
#[cfg(unix)]
fn printed_commands_keep_paths_as_text() {
    let (folder, name) = (Folder::new(), "-it's $(a) run");
    fs::create_dir(folder.path(name)).unwrap();
    count(&folder, "--shard 1/2 --checkpoint half");
    fs::rename(folder.path("half"), folder.path(name).join("half")).unwrap();
    let commands = finish(folder.command("status --machines 1 --").arg(name)).stdout;
    let script = commands.replacen("everyway", "\"$0\"", 1);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_everyway")]).current_dir(folder.path("."));
    assert_eq!(finish(&mut shell).status, Some(0), "{script}");
    assert_eq!(finish(folder.command("merge --").arg(name)).stdout, TOTAL);
}

#[test]
fn the_report_has_what_a_referee_needs() {
    let folder = with_run();
    run_on(&folder, "a|<b>", &format!("{COUNT} --checkpoint run/first"));
    run_on(
        &folder,
        "other",
        &format!("{COUNT} --second-route --shard 1/2 --checkpoint run/second"),
    );
    let digest = folder.record("merge run --report page")["digest"].clone();
    // By `awk '/^[0-9]/ {print $1, $2}' run/first | sort -n | sha256sum`.
    assert_eq!(digest, "d9502f2bdea68496d4b85403f113deb8ccda557830ab39d539021b0996667dec");
    let page = folder.read("page");
    for part in [
        "total: **352**",
        "plan: queens-bitboard-none-depth-3.v1",
        "second route: 117 pieces, 5",
        "- the total is the published value",
        "| a\\|&lt;b> ",
        "| other ",
        "core time: ",
        env!("CARGO_PKG_VERSION"),
        digest.as_str().unwrap(),
    ] {
        assert!(page.contains(part), "{part}: {page}");
    }
    assert!(!page.contains("two routes computed every piece"));
    let command = page.lines().find_map(|line| line.strip_prefix("    everyway ")).unwrap();
    assert_eq!(folder.record(&command.replace(" P", " 7"))["pieces_checked"], "1");

    folder.run("merge run --report page", 0);
    let before = folder.read("run/first");
    folder.assert_fails("merge run --report run/first", 2, "--force");
    assert_eq!(folder.read("run/first"), before);
}

#[test]
#[cfg(unix)]
fn a_batch_merges_again_when_a_directory_has_changed() {
    let folder = with_run();
    let records = |jobs: &str| {
        folder.write("jobs", jobs);
        finish(&mut folder.command("batch jobs results"));
        let lines = folder.read("results");
        Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()))
    };
    let half = format!("{COUNT} --shard 1/2 --checkpoint run/1\n");
    assert_ne!(records(&format!("{half}merge run\n"))[1]["status"], "ok");
    let all = records(&format!("{half}finish run --checkpoint run/2\nmerge run\n"));
    assert_eq!((&all[1]["partial"], &all[2]["status"]), (&true.into(), &"ok".into()));
}
