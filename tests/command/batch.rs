//! `everyway batch`.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Run, command, finish, signal};

const TIMETABLE: &str = include_str!("../../examples/timetable.dlx");

/// Notes each start. Its own job `await FILE` lasts until FILE exists, or the folder is gone.
const PROGRAM: &str = r#"#!/bin/sh
trap 'echo >stopped; trap - TERM; kill $$' TERM
echo "$*" >>started
case $1 in
await) while [ ! -e "$2" ] && [ -e started ]; do sleep 0.02; done ;;
touch) echo >"$2" ;;
echo) echo "$*" ;;
*) exec "$REAL" "$@" ;;
esac
"#;

struct Folder(TempDir);

impl Folder {
    fn with_jobs(jobs: &str) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("it's a $dir; ").tempdir().unwrap());
        folder.write("jobs", jobs);
        // A file that this process had open for writing might be too busy to run.
        folder.write("text", PROGRAM);
        let mut install = Command::new("sh");
        finish(install.args(["-c", "cp text program; chmod +x program"]).current_dir(&folder.0));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn batch(&self, arguments: &str) -> Command {
        self.write("started", "");
        let mut batch = command(&format!("batch {arguments}"));
        batch.current_dir(&self.0).env("REAL", env!("CARGO_BIN_EXE_everyway"));
        batch.env("EVERYWAY", "./program").env("HOME", "/home/me");
        batch
    }

    #[track_caller]
    fn run(&self, status: i32, arguments: &str) -> Run {
        let run = finish(&mut self.batch(arguments));
        assert_eq!((run.status, &*run.stdout), (Some(status), ""), "{arguments}: {run:?}");
        run
    }

    fn started(&self) -> String {
        Vec::from_iter(self.read("started").lines()).join("|")
    }

    /// The value at a JSON pointer in each record, or nothing, with bars between.
    fn column(&self, name: &str, pointer: &str) -> String {
        let cell = |line| match serde_json::from_str::<Value>(line).unwrap().pointer(pointer) {
            Some(Value::String(text)) => text.clone(),
            other => other.map(Value::to_string).unwrap_or_default(),
        };
        Vec::from_iter(self.read(name).lines().map(cell)).join("|")
    }
}

const MIXED: &str = r#"everyway queens 8
# A comment, and a blank line.

  knight 5 5 --format json   # it's 1728
cover "a <b>; #c.dlx"
cover count <a\ \<b\>\;\ #c.dlx
queens solve 3
queens --no-such-flag
queens 24 -j 1 --time-limit 10ms
queens 8 > made; touch made
queens $(touch made)
queens '8
cover < absent
queens 10 --shard 1/2 --checkpoint part1
queens 10 --shard=2/2 --checkpoint part2
merge part*
merge 'part*'
sudoku solve
"#;

#[test]
fn every_job_of_a_mixed_file_gets_its_record_once() {
    for arguments in ["jobs out", "jobs out --jobs 8"] {
        let folder = Folder::with_jobs(&format!("\u{FEFF}{}", MIXED.replace('\n', "\r\n")));
        let column = |pointer| folder.column("out", pointer);
        folder.write("a <b>; #c.dlx", TIMETABLE);
        folder.run(1, arguments);
        let lines = "1|4|5|6|7|8|9|10|11|12|13|14|15|16|17|18";
        assert_eq!(column("/line"), lines);
        assert_eq!(
            column("/status"),
            "ok|ok|ok|ok|failed|failed|timeout|invalid|invalid|invalid|invalid|ok|ok|ok|failed|failed"
        );
        assert_eq!(column("/exit_code"), "0|0|0|0|1|2|3|null|null|null|null|0|0|0|2|2");
        assert_eq!(column("/kind"), "|||||bad_input|time_limit||||||||bad_input|bad_input");
        assert_eq!(column("/partial"), "|||||||||||true|true|||");
        let outputs = column("/output");
        assert!(outputs.starts_with("92||2|2|") && outputs.ends_with("|724||"), "{outputs}");
        assert!(column("/records/0/count").starts_with("|1728|"));
        let errors = column("/stderr");
        for reason in ["--time-limit|", "column 10: > needs", "8: the quote '", "read absent"] {
            assert!(errors.contains(reason), "{reason}: {errors}");
        }
        assert!(!errors.contains("\"kind\"") && !folder.path("made").exists(), "{errors}");

        let before = folder.read("out");
        folder.run(1, arguments);
        assert_eq!((folder.started(), folder.read("out")), (String::new(), before));

        folder.write("absent", TIMETABLE);
        folder.run(1, &format!("{arguments} --retry"));
        assert_eq!(folder.read("started").lines().count(), 6);
        assert_eq!(column("/line"), lines);
        assert_eq!(column("/output").split('|').nth(10), Some("2"));
        assert_eq!(folder.column("out.old", "/line"), "7|8|9|10|11|12|13|17|18");
    }
}

#[test]
fn an_edited_file_runs_only_its_new_jobs() {
    let folder = Folder::with_jobs("queens 4\nqueens 5\nqueens 5\nqueens 6\n");
    folder.run(0, "jobs out");
    assert_eq!(folder.started(), "queens 4|queens 5|queens 5|queens 6");
    let jobs = "queens 7\neveryway  queens \"6\" # moved\n\nqueens 5\nqueens 5\nqueens 5\n";
    folder.write("jobs", jobs);
    folder.run(0, "jobs out");
    assert_eq!(folder.started(), "queens 7|queens 5");
    assert_eq!(folder.column("out", "/line"), "1|2|4|5|6");
    assert_eq!(folder.column("out", "/repeat"), "1|1|1|2|3");
    assert_eq!(folder.column("out.old", "/output"), "2");

    for (cut, zeros, started) in [(1, 0, ""), (20, 0, "queens 5"), (20, 9, "queens 5")] {
        let whole = folder.read("out");
        folder.write("out", whole[..whole.len() - cut].to_string() + &"\0".repeat(zeros));
        folder.run(0, "jobs out");
        assert_eq!(folder.started(), started);
        assert_eq!(folder.column("out", "/output"), "40|4|10|10|10");
    }

    let wide = format!("\u{FEFF}{jobs}");
    folder.write("wide", Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    let run = finish(folder.batch("- out").stdin(fs::File::open(folder.path("wide")).unwrap()));
    assert_eq!(run.stderr, "batch: ran 0 of 5 jobs; out has 5 ok\n");
}

#[test]
fn the_results_of_release_0_1_resume() {
    let jobs = include_str!("../fixtures/batch-0.1/jobs.txt");
    let results = include_str!("../fixtures/batch-0.1/results.jsonl");
    let folder = Folder::with_jobs(jobs);
    folder.write("out", results);
    let run = folder.run(1, "jobs out");
    assert_eq!(
        run.stderr,
        "batch: ran 0 of 9 jobs; out has 5 ok, 1 timeout, 1 failed, 2 invalid\n"
    );
    assert_eq!(folder.read("out"), results);
    folder.write("jobs", format!("queens 6\n{jobs}"));
    folder.run(1, "jobs out");
    assert_eq!(folder.started(), "queens 6");
    assert_eq!(folder.column("out", "/line"), "1|2|4|5|6|7|8|9|10|11");
    assert_eq!(folder.column("out", "/output"), "4|92||10|10||0|||");
}

#[test]
fn mistakes_are_refused_and_other_files_left_alone() {
    let folder = Folder::with_jobs("queens 4\nqueens 5\n");
    folder.run(0, "jobs out");
    let records = folder.read("out");
    for (arguments, status, reason) in [
        ("out jobs", 2, "JOBS first"),
        ("jobs jobs", 2, "jobs, line 1"),
        ("nothing out", 2, "cannot read nothing"),
        ("/dev/null out", 2, "no jobs"),
        ("jobs .", 2, "not a plain file"),
        ("jobs new --everyway ./nothing", 2, "cannot find the program"),
        ("jobs new --timeout nan", 2, "seconds"),
        ("jobs new --jobs 0", 2, "--jobs"),
        ("jobs nowhere/out", 3, "cannot write nowhere/out"),
    ] {
        assert!(folder.run(status, arguments).stderr.contains(reason), "{arguments}");
    }
    assert_eq!(
        (folder.read("jobs"), folder.read("out")),
        ("queens 4\nqueens 5\n".into(), records.clone())
    );
    assert!(!folder.path("new").exists());

    let damaged = records.replacen('\n', "\ndamage", 1);
    for (text, line) in [(&*damaged, 2), ("{\"line\":\"mine\"}", 1), ("\0\0\0", 1), ("mine", 1)] {
        folder.write("other", text);
        assert!(folder.run(2, "jobs other").stderr.contains(&format!("other, line {line}:")));
        assert_eq!(folder.read("other"), text);
    }

    folder.write("out.old", "mine\n");
    folder.run(0, "jobs out");
    folder.write("jobs", "queens 6\n");
    assert!(folder.run(2, "jobs out").stderr.contains("out.old"));
    assert_eq!(
        [folder.read("out.old"), folder.read("out"), folder.started()],
        ["mine\n", &records, ""]
    );
}

#[test]
fn only_bare_words_are_expanded() {
    let folder = Folder::with_jobs("echo *.x **.x '*.x' *.y [ ~/a '~' ~nobody-at-all \"$HOME\"\n");
    for name in ["b.x", "a.x", ".hidden.x", "-f.x"] {
        folder.write(name, "");
    }
    folder.run(0, "jobs out");
    assert_eq!(
        folder.started(),
        "echo ./-f.x a.x b.x ./-f.x a.x b.x *.x *.y [ /home/me/a ~ ~nobody-at-all $HOME"
    );
}

#[test]
fn large_output_goes_whole_to_a_file() {
    let folder = Folder::with_jobs("queens solve 300000\n");
    assert_eq!(finish(folder.batch("jobs out").env_remove("EVERYWAY")).status, Some(0));
    let file = folder.column("out", "/output_file");
    assert!(file.starts_with("out.files/output-"), "{file}");
    assert_eq!(finish(command("queens check").arg(folder.path(&file))).stdout, "valid\n");
}

#[test]
fn a_slow_job_is_stopped_at_its_timeout() {
    let folder = Folder::with_jobs("queens 24 -j 1\n");
    folder.run(1, "jobs out --timeout 0.2");
    let found = ["/status", "/exit_code", "/kind"].map(|field| folder.column("out", field));
    assert_eq!(found, ["timeout", "143", "time_limit"]);
}

#[test]
fn jobs_run_at_once_and_their_records_are_in_order() {
    let folder = Folder::with_jobs("await sign\nqueens 4\ntouch sign\n");
    folder.run(0, "jobs out --jobs 2 --timeout 60");
    assert_eq!(folder.column("out", "/command"), "await sign|queens 4|touch sign");

    let twice = "queens 24 -j 1 --time-limit 200ms --checkpoint same --method bitboard\n".repeat(2);
    folder.write("jobs", twice);
    folder.run(1, "jobs turns --jobs 2");
    assert_eq!(folder.column("turns", "/status"), "timeout|timeout");
}

#[test]
fn a_signal_stops_the_batch_and_the_next_run_goes_on() {
    for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1), ("KILL", 9)] {
        let folder = Folder::with_jobs("queens 4\nawait sign\nqueens 5\n");
        let mut batch = folder.batch("jobs out").stderr(Stdio::null()).spawn().unwrap();
        let start = Instant::now();
        while !folder.started().contains("await") {
            assert!(start.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(5));
        }
        assert!(folder.run(2, "jobs out").stderr.contains("another batch"));
        signal(&batch, name);
        assert_eq!(batch.wait().unwrap().signal(), Some(number));
        assert_eq!(folder.path("stopped").exists(), name != "KILL");
        assert_eq!(folder.column("out", "/output"), "2");
        folder.write("sign", "");
        folder.run(0, "jobs out");
        assert_eq!(folder.started(), "await sign|queens 5");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_hold_the_lines() {
    // Invalid lines start no process. The last job reads the peak of the batch, which is its parent.
    let peak = |jobs| {
        let line = |n| format!("queens {n} | {}\n", "a long line ".repeat(20));
        let last = "-c 'grep VmHWM /proc/$PPID/status; false'";
        let folder = Folder::with_jobs(&(String::from_iter((0..jobs).map(line)) + last));
        let peaks = ["", "--retry"].map(|flag| {
            folder.run(1, &format!("jobs out --everyway sh {flag}"));
            assert_eq!(folder.read("out").lines().count(), jobs + 1);
            let output = folder.column("out", "/output");
            output.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
        });
        peaks[0].max(peaks[1])
    };
    let (few, many) = (peak(1000), peak(10_000));
    assert!(many < few + 1536, "{few} kB, then {many} kB");
}
