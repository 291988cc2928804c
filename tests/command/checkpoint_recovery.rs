//! Runs with a checkpoint that are killed, signalled, run twice or run out of disk.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::checkpoints::Folder;
use crate::support::{available_isas, finish, signal};

/// Takes many minutes, in short pieces.
const LONG: &str = "queens 19 --method bitboard --symmetry none --checkpoint saved -j 1";

fn pieces_done(folder: &Folder) -> u64 {
    folder.record("status saved")["pieces_done"].as_str().unwrap().parse().unwrap()
}

fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Starts the long count, and returns once it has saved more than `done` pieces.
fn start_long(folder: &Folder, done: u64) -> Child {
    let mut command = folder.command(&format!("{LONG} --time-limit 120s"));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| folder.path("saved").exists() && pieces_done(folder) > done);
    child
}

/// Kills one count `kills` times, or as often as it lasts, and returns how often that was.
fn kill_and_resume(n: u32, total: &str, kills: u64, longest_life: Duration, seed: u64) -> u64 {
    let (folder, isas, mut state) = (Folder::new(), available_isas(), seed);
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let (count, mut killed) = (format!("queens {n} --checkpoint saved"), 0);
    while killed < kills {
        let arguments = format!("{count} -j {} --isa {}", 1 + below(4), isas[below(isas.len())]);
        let mut command = folder.command(&arguments);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(longest_life * below(1000) as u32 / 1000);
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(!String::from_utf8_lossy(&output.stderr).contains("damaged"), "{output:?}");
        if let Some(status) = output.status.code() {
            assert_eq!(status, 0, "{output:?}");
            break;
        }
        killed += 1;
    }
    assert_eq!(folder.run(&count, 0).stdout.trim(), total);
    assert_eq!(folder.run(&format!("merge {}", folder.names()), 0).stdout.trim(), total);
    folder.run("verify saved --sample 20", 0);
    killed
}

#[test]
fn a_count_that_is_killed_again_and_again_ends_on_the_total() {
    assert!(kill_and_resume(18, "666090624", 25, Duration::from_millis(50), 1) > 0);
}

#[test]
#[ignore = "takes half a minute"]
fn a_count_that_is_killed_200_times_ends_on_the_total() {
    assert_eq!(kill_and_resume(20, "39029188884", 200, Duration::from_millis(50), 2), 200);
}

#[test]
fn signals_report_progress_or_save_and_stop() {
    let (folder, mut done) = (Folder::new(), 0);
    for (name, status) in [("TERM", 15), ("INT", 2)] {
        let mut child = start_long(&folder, done);
        let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        signal(&child, "USR1");
        assert!(notes.any(|line| line.contains("% in ") && line.ends_with(" left")));
        signal(&child, name);
        assert!(notes.any(|line| line.contains("the same command resumes")));
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), output.stdout), (Some(status), vec![]));
        let text = fs::read_to_string(folder.path("saved")).unwrap();
        assert!(text.lines().last().unwrap().starts_with("stop "));
        assert_eq!(folder.names(), "saved");
        done = pieces_done(&folder);
    }
    let before = folder.record("status saved")["seconds"].as_f64();
    folder.assert_fails(&format!("{LONG} --time-limit 500ms"), 3, "the same command resumes");
    assert!(folder.record("status saved")["seconds"].as_f64() > before);
}

#[test]
fn a_live_owner_keeps_its_file_and_a_killed_one_does_not() {
    let folder = Folder::new();
    let mut owner = start_long(&folder, 0);
    std::os::unix::fs::symlink("saved", folder.path("link")).unwrap();
    for arguments in [LONG.to_string(), LONG.replace("saved", "link")] {
        let reason = format!("in use by process {}", owner.id());
        folder.assert_fails(&format!("{arguments} --time-limit 60s"), 3, &reason);
    }
    owner.kill().unwrap();
    owner.wait().unwrap();
    let mut next = start_long(&folder, pieces_done(&folder));
    next.kill().unwrap();
    next.wait().unwrap();
}

#[test]
fn a_full_disk_keeps_the_last_good_state() {
    let folder = Folder::new();
    let count = "queens 15 --checkpoint saved";
    let with_room_for = |blocks: u32| {
        let script = format!("ulimit -f {blocks}; exec \"$0\" {count}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_everyway")]).current_dir(folder.path(""));
        let run = finish(&mut shell);
        assert_eq!((run.status, &*run.stdout), (Some(3), ""), "{run:?}");
        assert!(run.stderr.contains("cannot write the checkpoint saved"), "{run:?}");
    };
    with_room_for(0);
    assert_eq!(folder.names(), "");
    with_room_for(2);
    assert!(pieces_done(&folder) > 0);
    let before = fs::read(folder.path("saved")).unwrap();
    with_room_for(1);
    assert_eq!((fs::read(folder.path("saved")).unwrap(), &*folder.names()), (before, "saved"));
    assert_eq!(folder.run(count, 0).stdout, "2279184\n");
}
