//! Running the command.

use std::process::{Command, Stdio};

use serde_json::Value;

/// What a run left behind.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The command with these space-separated arguments, and no input.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_everyway"));
    command.args(arguments.split_whitespace()).stdin(Stdio::null());
    #[cfg(unix)]
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        // The tests may themselves run in the background or under `nohup`.
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    command
}

/// Has the command inherit SIGCHLD as ignored, as from some daemons and job runners.
#[cfg(unix)]
pub fn ignoring_children(command: &mut Command) -> &mut Command {
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::signal(libc::SIGCHLD, libc::SIG_IGN);
            Ok(())
        })
    }
}

/// Sends a signal, such as "INT", by the shell's own `kill`: small systems have no such program.
#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Runs a prepared command to its end.
pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs the command to its end.
pub fn run(arguments: &str) -> Run {
    finish(&mut command(arguments))
}

/// Runs the command to its end, with this standard input.
pub fn fed(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    finish(command(arguments).stdin(file.reopen().unwrap()))
}

/// The standard output of a run that must succeed.
#[track_caller]
pub fn answer(arguments: &str) -> String {
    let run = run(arguments);
    assert_eq!(run.status, Some(0), "{arguments}: {run:?}");
    run.stdout
}

/// The JSON records of a run that must succeed.
#[track_caller]
pub fn records(arguments: &str) -> Vec<Value> {
    let lines = answer(&format!("{arguments} --format json"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Checks that a run ends with `status`, prints no answer, and gives `reason`.
#[track_caller]
pub fn assert_fails(arguments: &str, status: i32, reason: &str) {
    let run = run(arguments);
    assert_eq!((run.status, run.stdout.as_str()), (Some(status), ""), "{arguments}: {run:?}");
    assert!(run.stderr.contains(reason), "{arguments}: {run:?}");
}

/// The instruction sets that this CPU has.
pub fn available_isas() -> Vec<String> {
    serde_json::from_value(records("info")[0]["available"].clone()).unwrap()
}
