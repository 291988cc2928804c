//! `everyway batch`.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Run, command, finish, ignoring_children, signal};

const TIMETABLE: &str = include_str!("../../examples/timetable.dlx");

/// Notes each start. Its own job `await FILE` lasts until FILE exists, or the folder is gone.
const PROGRAM: &str = r#"#!/bin/sh
trap 'echo >stopped; trap - TERM; kill $$' TERM
echo "$*" >>started
case $1 in
await) while [ ! -e "$2" ] && [ -e started ]; do sleep 0.02; done ;;
touch) echo >"$2" ;;
echo) echo "$*" ;;
wrap) shift; "$REAL" "$@"; exit ;;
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

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(5));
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

/// The inputs of `fixtures/batch-inputs/jobs.txt`.
fn with_inputs() -> Folder {
    let folder = Folder::with_jobs(include_str!("../fixtures/batch-inputs/jobs.txt"));
    folder.write("named", "a b\na\nb\na b\n");
    folder.write("fed", "a\na\n");
    folder.write("ring", "...\n.x.\n...\n");
    folder
}

#[test]
fn a_job_runs_again_if_and_only_if_its_input_has_changed() {
    let folder = with_inputs();
    let more =
        "queens 6 --checkpoint saved\nqueens trace 4 --html page\nmerge sav*\ncover absent\n";
    folder.write("jobs", folder.read("jobs") + more);
    let started = || {
        folder.run(1, "jobs out");
        folder.started()
    };
    assert_eq!(started().split('|').count(), 8);
    assert!(folder.column("out", "/output").starts_with("2|1|16|2|4|"));

    // Neither the same contents anew nor what a job writes is a change.
    folder.write("named", folder.read("named"));
    fs::remove_file(folder.path("page")).unwrap();
    assert_eq!(started(), "");

    // Nor do the length and the time of a file hide one.
    let time = fs::metadata(folder.path("named")).unwrap().modified().unwrap();
    folder.write("named", "a b\na\na\na b\n");
    fs::File::open(folder.path("named")).unwrap().set_modified(time).unwrap();
    assert_eq!(started(), "cover named");
    folder.write("fed", "a\na\na\n");
    folder.write("ring", "S..\n.x.\n...\n");
    assert_eq!(started(), "cover|knight --from=ring");
    assert!(folder.column("out", "/output").starts_with("1|2|2|2|4|"));
    assert_eq!(folder.column("out.old", "/output"), "2|1|16");

    folder.write("saved-too", folder.read("saved"));
    folder.write("absent", "a\na\n");
    fs::remove_file(folder.path("named")).unwrap();
    assert_eq!(started(), "cover named|merge saved saved-too|cover absent");
    assert_eq!(started(), "");
}

#[test]
fn stored_results_resume_with_and_without_digests() {
    let without = include_str!("../fixtures/batch-inputs/without-digests.jsonl");
    let with = include_str!("../fixtures/batch-inputs/with-digests.jsonl");
    for results in [without, with, &format!("\u{FEFF}{without}")] {
        let folder = with_inputs();
        folder.write("out", results);
        folder.run(0, "jobs out");
        assert_eq!((&*folder.started(), &*folder.read("out")), ("", with));
        folder.write("fed", "a\na\na\n");
        folder.run(0, "jobs out");
        assert_eq!(folder.column("out", "/output"), "2|2|16|2");
    }

    // Without a digest, an input that is newer than the results may have changed.
    let folder = with_inputs();
    folder.write("out", without);
    let long_ago = SystemTime::now() - Duration::from_secs(3600);
    fs::File::open(folder.path("out")).unwrap().set_modified(long_ago).unwrap();
    folder.run(0, "jobs out");
    assert_eq!(folder.started(), "cover named|cover|knight --from=ring");
}

#[test]
fn a_job_that_reads_a_pipe_always_runs() {
    let folder = Folder::with_jobs("cover pipe\ncover < pipe\n");
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    for _ in 0..2 {
        // Nothing writes to it, and that holds up neither the digest nor the batch.
        folder.run(1, "jobs out --timeout 0.1 --jobs 2");
        assert_eq!(folder.column("out", "/status"), "timeout|invalid");
    }
    assert_eq!(folder.column("out.old", "/status"), "timeout|invalid");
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
fn only_what_is_not_quoted_is_expanded() {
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
fn patterns_select_the_files_that_a_shell_does() {
    let patterns = r#"[^1].x [!1].x [1^].x [\^1].x [^]].x []1].x [1-a].x [1\-a].x [[:digit:]].x
        [^[:alpha:]1].x "e f"/* 'a*'* a\** ./?.x */ */1.x d//* d/.k* ?h.x [a [.x d/../a?"#;
    let line = format!("echo {}", patterns.replace('\n', " "));
    let folder = Folder::with_jobs(&line);
    for name in ["d", "e f"] {
        fs::create_dir(folder.path(name)).unwrap();
    }
    for name in "1.x|2.x|a.x|B.x|^.x|].x|[.x|.h.x|a*|ab|d/1.x|d/.k|e f/2.x".split('|') {
        folder.write(name, "");
    }
    folder.run(0, "jobs out");
    let mut shell = Command::new("bash");
    let said = finish(shell.args(["-c", &line]).env("LC_ALL", "C").current_dir(&folder.0)).stdout;
    assert!(said.starts_with("2.x B.x [.x ].x ^.x a.x 2.x "), "{said}");
    assert_eq!(folder.started(), format!("echo {}", said.trim_end()));

    folder.write("jobs", "echo ?.y");
    folder.write("♞.y", "");
    folder.run(0, "jobs out");
    assert_eq!(folder.started(), "echo ♞.y");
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
        wait_until(|| folder.started().contains("await"));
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

/// It outlasts [`wait_until`], and holds the lock of its checkpoint.
const LONG_JOB: &str = "queens 22 --method bitboard -j 1 --time-limit 90s --checkpoint saved";

fn await_the_lock(folder: &Folder) -> fs::File {
    let lock = folder.path(".saved.everyway-lock");
    wait_until(|| folder.path("saved").exists());
    fs::File::open(lock).unwrap()
}

#[test]
fn no_job_outlives_a_batch_that_is_killed() {
    for wrapper in ["", "wrap"] {
        let folder = Folder::with_jobs(&format!("{wrapper} {LONG_JOB}"));
        let mut batch = folder.batch("jobs out").spawn().unwrap();
        let lock = await_the_lock(&folder);
        assert!(lock.try_lock().is_err());
        batch.kill().unwrap();
        batch.wait().unwrap();
        wait_until(|| lock.try_lock().is_ok());
        assert_eq!(folder.read("out"), "");
    }
}

#[test]
fn a_job_whose_checkpoint_was_in_use_runs_again() {
    let folder = Folder::with_jobs(&format!("{LONG_JOB}\nqueens eight\n"));
    let mut other = command(LONG_JOB).current_dir(&folder.0).spawn().unwrap();
    await_the_lock(&folder);
    folder.run(1, "jobs out");
    other.kill().unwrap();
    other.wait().unwrap();
    assert_eq!(folder.column("out", "/kind"), "io|bad_input");
    folder.run(1, "jobs out --timeout 0.1");
    assert_eq!(folder.column("out", "/kind"), "time_limit|bad_input");
    assert_eq!(folder.column("out.old", "/kind"), "io");
}

#[test]
fn an_ignored_sigchld_loses_no_status() {
    let folder = Folder::with_jobs("queens 4\nqueens solve 3\n");
    let run = finish(ignoring_children(&mut folder.batch("jobs out --timeout 60")));
    assert_eq!((run.status, &*folder.column("out", "/exit_code")), (Some(1), "0|1"), "{run:?}");
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_file_system_without_locks_holds_results() {
    for error in ["ENOLCK", "ENOSYS"] {
        let folder = Folder::with_jobs("queens 6 --checkpoint saved\n");
        let source = format!("int flock(int file, int how) {{ errno = {error}; return -1; }}");
        folder.write("flock.c", format!("#include <errno.h>\n{source}\n"));
        let mut compile = Command::new("cc");
        compile.args(["-shared", "-fPIC", "-o", "flock.so", "flock.c"]).current_dir(&folder.0);
        assert!(compile.status().unwrap().success());
        for ran in ["ran 1 of 1", "ran 0 of 1"] {
            let run = finish(folder.batch("jobs out").env("LD_PRELOAD", "./flock.so"));
            assert_eq!(run.stderr, format!("batch: {ran} jobs; out has 1 ok\n"));
        }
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
