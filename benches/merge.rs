//! The time and the memory of `everyway status` and `merge` on large runs, with 300 pieces in each file.
//!
//! ```text
//! cargo bench --bench merge
//! ```

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use everyway::Result;
use everyway::engine::{Checkpoint, Context, Plan, Problem, Runner, Shard};

const FILE_PIECES: u64 = 300;

/// So many pieces, whose sums are as long as those of Q(30).
struct Made(u64);

impl Problem for Made {
    type Tally = u128;
    type Scratch = ();

    fn plan(&self) -> Plan {
        Plan::new("made", 1, self.0)
    }

    fn scratch(&self) {}

    fn unit(&self, piece: u64, _: u64, (): &mut (), _: &Context) -> Result<u128> {
        Ok(10_u128.pow(18) + u128::from(piece) * 999_999_999_989)
    }
}

/// The seconds and the KiB of a command, by GNU time.
fn measure(verb: &str, run: &Path) -> (f64, u64) {
    let mut command = Command::new("time");
    command.args(["--format=%M", env!("CARGO_BIN_EXE_everyway"), verb]).arg(run);
    let started = Instant::now();
    let output = command.stdout(Stdio::null()).output().expect("install GNU time");
    assert!(output.status.success(), "{output:?}");
    let said = String::from_utf8_lossy(&output.stderr);
    let size = said.lines().last().and_then(|line| line.parse().ok());
    (started.elapsed().as_secs_f64(), size.expect("GNU time ends with the size"))
}

fn main() -> Result<()> {
    // A filter is meant for the other benchmarks.
    if std::env::args().skip(1).any(|word| word != "--bench") {
        return Ok(());
    }
    println!("| files | pieces | command | seconds | MiB |\n{}|", "|---".repeat(5));
    for files in [1000, 3000, 10_000] {
        let (run, problem) = (tempfile::tempdir().expect("a folder"), Made(files * FILE_PIECES));
        for index in 1..=files {
            let checkpoint = Checkpoint::new(run.path().join(index.to_string()), "made");
            let shard = Shard::new(index, files)?;
            Runner::new().threads(1).run_shard(&problem, shard, Some(&checkpoint))?;
        }
        for verb in ["status", "merge"] {
            let (seconds, size) = measure(verb, run.path());
            println!("| {files} | {} | {verb} | {seconds:.2} | {} |", problem.0, size >> 10);
        }
    }
    Ok(())
}
