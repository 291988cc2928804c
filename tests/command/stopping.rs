//! Runs that end early: signals, time limits and output that fails.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;

use crate::support::{Run, answer, assert_fails, command, finish, run, signal};

/// Counts that would run for years, through each kind of inner loop.
const ENDLESS: [&str; 4] = [
    "queens 32 -j 2",
    "queens 27 -j 1 --unique",
    "queens 32 -j 2 --method bitboard",
    "queens 30 -j 1 --method bitboard --symmetry none --split-depth 0 --stats",
];

#[test]
fn signals_stop_a_count_and_the_process_dies_by_them() {
    let signals = [("INT", 2), ("TERM", 15), ("HUP", 1), ("INT", 2)];
    for (arguments, (name, number)) in ENDLESS.iter().zip(signals) {
        let mut child = command(&format!("{arguments} --progress always --time-limit 60s"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The first report of progress shows that the count is under way.
        let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(notes.next().unwrap().contains("% in "));
        signal(&child, name);
        assert!(notes.last().unwrap().contains("cancelled"), "{arguments}");
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), output.stdout), (Some(number), vec![]), "{arguments}");
    }
}

#[test]
fn a_signal_that_was_inherited_as_ignored_stays_so() {
    let mut command = command("queens 32 -j 1 --progress always --time-limit 60s");
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_IGN);
            Ok(())
        });
    }
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    notes.next().unwrap();
    signal(&child, "INT");
    signal(&child, "USR1");
    assert!(notes.next().unwrap().contains("% in "));
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
fn a_second_ctrl_c_ends_a_run_that_cannot_stop() {
    // Notes that nobody reads fill their pipe, and the run blocks where it does not poll.
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, format!("11{}\n", ".".repeat(79)).repeat(50_000)).unwrap();
    let mut command = command("sudoku solve");
    command.arg(input.path()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    notes.next().unwrap().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    signal(&child, "INT");
    std::thread::sleep(std::time::Duration::from_millis(200));
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().signal(), Some(2));
}

#[test]
fn the_time_limit_covers_reading_and_writing() {
    for arguments in ["cover", "cover solve", "queens --from -", "queens solve 1000000"] {
        // The input is silent, and the output is never read.
        let ((input, _writer), (_reader, output)) =
            (std::io::pipe().unwrap(), std::io::pipe().unwrap());
        let mut command = command(&format!("{arguments} --time-limit 100ms"));
        let run = finish(command.stdin(input).stdout(output));
        assert_eq!(run.status, Some(3), "{arguments}: {run:?}");
        assert!(run.stderr.contains("time limit of 100ms"), "{arguments}: {run:?}");
    }
}

#[test]
fn the_time_limit_stops_an_estimate() {
    let run =
        crate::support::fed("rotating count --spin --estimate --time-limit 200ms", ".".repeat(81));
    let has_interval = run.status == Some(0) && run.stdout.starts_with("estimate: ");
    assert!(
        (run.status == Some(3) || has_interval) && run.stderr.contains("time limit"),
        "{run:?}"
    );
}

#[test]
fn the_time_limit_stops_every_method() {
    for arguments in ENDLESS.into_iter().chain(["queens 13 --method brute -j 1"]) {
        assert_fails(&format!("{arguments} --time-limit 50ms"), 3, "time limit of 50ms");
    }
}

#[test]
fn a_range_keeps_the_counts_that_it_finished() {
    let run = run("queens 4..30 --time-limit 1s -j 1");
    assert_eq!(run.status, Some(3));
    assert!(run.stdout.starts_with("4\t2\n5\t10\n") && run.stdout.ends_with('\n'), "{run:?}");
}

/// Runs a command whose reader has left before it starts.
fn unread(arguments: &str, input: &str) -> Run {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    finish(command(arguments).stdin(file.reopen().unwrap()).stdout(writer))
}

#[test]
fn a_closed_pipe_ends_the_command_silently() {
    for arguments in [
        "queens 4..30 --time-limit 60s",
        "queens 30 --time-limit 60s",
        "queens solve 8",
        "info",
        "--help",
    ] {
        let run = unread(arguments, "");
        assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let clash = format!("11{}\n", ".".repeat(79));
    for (arguments, input) in [
        ("queens solve 3", ""),
        ("queens solve 4 --place 0,0", ""),
        ("knight solve 4 4", ""),
        ("cover solve", "a b\na\n"),
        ("queens check", "0,0,0,0\n"),
        ("knight check 3 4", "0,0 0,1\n"),
        ("sudoku check", &clash),
        ("sudoku solve", &clash),
        ("sudoku solve --format csv", &clash),
        ("rotating solve", &clash),
    ] {
        let run = unread(arguments, input);
        // A loaded machine may notice the pipe before the verdict.
        let is_early = run.status == Some(3) && run.stderr.contains("before the verdict");
        assert!(run.status == Some(1) || is_early, "{arguments}: {run:?}");
    }
    let folder = tempfile::tempdir().unwrap();
    let (saved, other) = (folder.path().join("saved"), folder.path().join("other"));
    answer(&format!("queens 8 --checkpoint {}", saved.display()));
    fs::write(&other, "no checkpoint").unwrap();
    for tool in ["verify", "status"] {
        let run = unread(&format!("{tool} {} {}", saved.display(), other.display()), "");
        assert_eq!(run.status, Some(1), "{tool}: {run:?}");
    }
}

#[test]
fn a_check_that_is_cut_short_has_not_passed() {
    let solved = crate::support::fed("sudoku solve", ".".repeat(81)).stdout;
    for (arguments, input) in [
        ("selftest", String::new()),
        ("queens check", "1,3,0,2\n".repeat(2)),
        ("knight check 5 5", answer("knight list 5 5 --limit 2")),
        ("sudoku check", solved.repeat(2)),
    ] {
        let run = unread(arguments, &input);
        assert!(run.status == Some(3) && run.stderr.contains("before the verdict"), "{run:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_status_3_unless_only_notes_are_lost() {
    let full = || std::fs::File::options().write(true).open("/dev/full").unwrap();
    let run = finish(command("queens 8").stdout(full()));
    assert_eq!(run.status, Some(3));
    assert!(run.stderr.contains("cannot write to standard output"), "{run:?}");

    let run = finish(command("queens 8 --stats --progress always").stderr(full()));
    assert_eq!((run.status, &*run.stdout), (Some(0), "92\n"));
}
