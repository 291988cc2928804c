//! Checkpoints and shards, and the commands that read them.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, command, finish};

/// A file of format version 1, which every release must read.
const VERSION_1: &str = include_str!("../fixtures/checkpoint-version-1");
const ITS_COMMAND: &str = "queens 9 --method bitboard --split-depth 1 --checkpoint saved";

/// A temporary folder in which commands run.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = command(arguments);
        command.current_dir(&self.0);
        command
    }

    /// Runs a command that must end with `status`.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Run {
        let run = finish(&mut self.command(arguments));
        assert_eq!(run.status, Some(status), "{arguments}: {run:?}");
        run
    }

    #[track_caller]
    pub fn record(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --format json"), 0).stdout).unwrap()
    }

    #[track_caller]
    pub fn assert_fails(&self, arguments: &str, status: i32, reason: &str) {
        let run = self.run(arguments, status);
        assert!(run.stdout.is_empty() && run.stderr.contains(reason), "{arguments}: {run:?}");
    }

    /// Every name in the folder, hidden ones too, with spaces between.
    pub fn names(&self) -> String {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        Vec::from_iter(entries.map(|name| name.into_string().unwrap())).join(" ")
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the shards `1..=count` into files named by their numbers, and returns what they print.
    pub fn run_shards(&self, problem: &str, count: u32) -> Vec<String> {
        let shard = |index| format!("{problem} --shard {index}/{count} --checkpoint {index}");
        (1..=count).map(|index| self.run(&shard(index), 0).stdout).collect()
    }
}

#[test]
fn shards_of_every_method_merge_and_verify() {
    for (problem, count, total) in [
        ("queens 12", 5, 14_200),
        ("queens 12 --unique", 3, 1787),
        ("queens 10 --method bitboard --symmetry mirror --split-depth 3", 4, 724),
        ("queens 7 --method brute", 2, 40),
        ("queens 4", 9, 2),
        ("queens 0 --method colour", 2, 1),
    ] {
        let folder = Folder::new();
        let sums = folder.run_shards(problem, count);
        if !problem.contains("unique") {
            assert_eq!(
                sums.iter().map(|sum| sum.trim().parse::<u32>().unwrap()).sum::<u32>(),
                total
            );
        }
        let files = folder.names();
        assert_eq!(folder.run(&format!("merge {files}"), 0).stdout, format!("{total}\n"));
        assert_eq!(folder.run(&format!("status {files} --missing"), 0).stdout, "");
        assert_eq!(folder.record(&format!("status {files}"))["complete"], true);
        let checked = folder.record(&format!("verify {files} --whole --sample all"));
        assert_eq!(checked["pieces_checked"], checked["pieces_saved"]);
        assert_eq!(folder.record(&format!("verify {files} --sample 1"))["pieces_checked"], "1");
    }
}

#[test]
fn a_shard_says_that_it_is_a_part() {
    let folder = Folder::new();
    assert!(folder.run("queens 12 --shard 2/3", 0).stderr.contains("shard 2/3 only"));
    let record = folder.record("queens 12 --shard 2/3");
    assert_eq!((&record["shard"], &record["partial"]), (&"2/3".into(), &true.into()));
    assert!(record["plan"].as_str().unwrap().starts_with("colour"));
    assert!(record.get("empty").is_none());
    assert!(folder.run("queens 30 --shard 5/18446744073709551615", 0).stderr.contains("is empty"));
    let shards = (1..=3).map(|index| folder.record(&format!("queens 4 --shard {index}/3")));
    assert_eq!(shards.filter(|record| record["empty"] == true).count(), 2);
}

#[test]
fn merge_and_status_name_what_is_wrong() {
    let folder = Folder::new();
    folder.run_shards("queens 13", 6);
    folder.run("queens 12 --shard 3/6 --checkpoint other", 0);
    folder.run("queens 13 --checkpoint whole", 0);
    let second = folder.read("2");
    folder.write("short", &second[..second.len() * 2 / 3]);
    folder.write("damaged", second.replace("start", "stark"));
    folder.write("notes", "to do");
    for (files, reason, missing) in [
        ("1 5", "missing shards of 6: 2-4,6", "2-4,6\n"),
        ("1 short 3 4 5 6", "short (shard 2/6) is unfinished", "2\n"),
        ("1 damaged 3 4 5 6", "damaged is damaged at line 5", "2\n"),
        ("other 1 2 4 5 6", "other is from another problem", "3\n"),
        ("1 2 3 4 5 absent", "cannot read absent", "6\n"),
        ("1 2 3 4 5 6 notes", "notes is not an everyway checkpoint", ""),
    ] {
        folder.assert_fails(&format!("merge {files}"), 1, reason);
        assert_eq!(folder.run(&format!("status {files} --missing"), 0).stdout, missing);
    }
    folder.run("queens 13 --shard 1/2 --checkpoint half", 0);
    folder.assert_fails("status half 3 --missing", 2, "different numbers of shards");
    assert_eq!(folder.run("status half 3 --missing --shard 1-2/2", 0).stdout, "2\n");
    folder.assert_fails("merge notes", 2, "not an everyway checkpoint");
    folder.run("verify damaged", 1);
    assert!(folder.run("status 1 short", 0).stdout.contains("missing shards of 6: 3-6"));
    assert_eq!(folder.run("merge whole .whole.everyway-lock", 0).stdout, "73712\n");
}

#[test]
fn files_of_others_are_refused_and_left_untouched() {
    let folder = Folder::new();
    for (text, arguments, reason) in [
        ("my thesis\n", ITS_COMMAND, "not an everyway checkpoint"),
        ("everyway checkpoint 3\n", ITS_COMMAND, "format version 3"),
        (VERSION_1, &ITS_COMMAND.replace('9', "10"), "another problem"),
        (VERSION_1, &format!("{ITS_COMMAND} --unique"), "another problem"),
        (VERSION_1, &format!("{ITS_COMMAND} --symmetry none"), "another problem"),
        (VERSION_1, &format!("{ITS_COMMAND} --shard 1/2"), "holds shard 1/1, not 1/2"),
    ] {
        folder.write("saved", text);
        folder.assert_fails(arguments, 2, reason);
        assert_eq!((&*folder.read("saved"), &*folder.names()), (text, "saved"));
    }
}

#[test]
fn bad_flags_and_paths_fail_before_the_work() {
    let folder = Folder::new();
    for (arguments, status, reason) in [
        ("queens 30 --checkpoint absent/saved", 3, "cannot write the checkpoint absent/saved"),
        ("queens 30 --checkpoint .", 2, "name a file"),
        ("queens 4..30 --checkpoint absent/saved", 3, "cannot make the directory absent/saved"),
        ("queens 4..30 --shard 1/2", 2, "not a range"),
        ("queens 30 --shard 0/2", 2, "1 <= I <= N"),
        ("queens 30 --estimate --checkpoint saved", 2, "cannot be used with"),
        ("verify saved --sample 0", 2, "1 or more"),
    ] {
        folder.assert_fails(arguments, status, reason);
    }
    assert_eq!(folder.names(), "");
}

#[test]
fn a_file_of_version_1_is_read_however_it_was_saved() {
    let folder = Folder::new();
    let windows = format!("\u{feff}{}\r\n", VERSION_1.replace('\n', "\r\n"));
    let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [VERSION_1.as_bytes(), windows.as_bytes(), &wide] {
        folder.write("saved", bytes);
        assert_eq!(folder.run("merge saved", 0).stdout, "352\n");
        folder.run("verify saved --whole --sample all", 0);

        folder.write("saved", &bytes[..bytes.len() / 2]);
        let resumed = folder.record(&format!("{ITS_COMMAND} --stats"));
        assert_eq!((&resumed["count"], &resumed["nodes"]), (&"352".into(), &Value::Null));
        assert_eq!(folder.run("merge saved", 0).stdout, "352\n");
    }
}

#[test]
fn utf16_without_a_mark_is_refused_by_every_reader() {
    let folder = Folder::new();
    let readers = "merge,status,verify,cover,sudoku,sudoku check,rotating,queens check,queens --from,\
                   knight judge,knight check 5 5";
    for split in [u16::to_le_bytes, u16::to_be_bytes] {
        folder.write("wide", Vec::from_iter(VERSION_1.encode_utf16().flat_map(split)));
        for reader in readers.split(',').chain(["queens 9 --checkpoint"]) {
            let run = folder.run(&format!("{reader} wide"), 2);
            assert!(run.stderr.contains("UTF-16 without a byte order mark"), "{reader}: {run:?}");
        }
    }
}

#[test]
fn shards_and_saved_units_are_those_of_version_1() {
    let folder = Folder::new();
    let problem = "queens 9 --method bitboard --split-depth 1";
    assert_eq!(folder.run_shards(problem, 3).concat(), "148\n104\n100\n");
    folder.run(&format!("{ITS_COMMAND} -j 1"), 0);
    let without_times = |text: &str| {
        let pieces = text.lines().filter(|line| line.starts_with(char::is_numeric));
        Vec::from_iter(pieces.map(|line| Vec::from_iter(line.split(' ').take(4)).join(" ")))
    };
    assert_eq!(without_times(&folder.read("saved")), without_times(VERSION_1));
}

/// The stand-in makes locks bar reading, as flock(2) says that they do on an SMB mount.
#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_checkpoint_works_and_has_one_owner_where_locks_bar_reading() {
    let folder = Folder::new();
    folder.write("smb.c", include_str!("../fixtures/smb.c"));
    let mut compile = Command::new("cc");
    compile.args(["-shared", "-fPIC", "-o", "smb.so", "smb.c"]).current_dir(folder.path("."));
    assert!(compile.status().unwrap().success());
    let count = |file: &str| {
        let mut command = folder.command(&format!("queens 10 --checkpoint {file}"));
        finish(command.env("LD_PRELOAD", folder.path("smb.so")))
    };
    let run = count("free");
    assert_eq!((run.status, run.stdout.as_str()), (Some(0), "724\n"), "{run:?}");
    assert!(!folder.names().contains("lock"));

    let owner = fs::File::create(folder.path(".held.everyway-lock")).unwrap();
    owner.lock().unwrap();
    let run = count("held");
    assert!(run.status == Some(3) && run.stderr.contains("in use by another process"), "{run:?}");
    owner.unlock().unwrap();
    assert_eq!(count("held").stdout, "724\n");
}
