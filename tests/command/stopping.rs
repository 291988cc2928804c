//! Runs that end early: signals, time limits and output that fails.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{assert_fails, command, finish, run};

/// Counts that would run for years, through each kind of inner loop.
const ENDLESS: [&str; 4] = [
    "queens 32 -j 2",
    "queens 27 -j 1 --unique",
    "queens 32 -j 2 --method bitboard",
    "queens 30 -j 1 --method bitboard --symmetry none --split-depth 0 --stats",
];

#[test]
fn signals_stop_a_count_and_set_the_status() {
    for (arguments, (signal, status)) in
        ENDLESS.iter().zip([("-INT", 130), ("-TERM", 143)].repeat(2))
    {
        let mut child = command(&format!("{arguments} --progress always --time-limit 60s"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The first report of progress shows that the count is under way.
        let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(notes.next().unwrap().contains("% in "));
        // The shell's own `kill`, since small systems have no program of that name.
        let kill = format!("kill {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(notes.last().unwrap().contains("cancelled"), "{arguments}");
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout), (Some(status), vec![]), "{arguments}");
    }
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

#[test]
fn a_closed_pipe_ends_the_command_silently() {
    for arguments in [
        "queens 4..30 --time-limit 60s",
        "queens 30 --time-limit 60s",
        "info",
        "selftest",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = finish(command(arguments).stdout(writer));
        assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{arguments}");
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
