//! `everyway scripts`.

use std::fs;
use std::process::Command;

use crate::support::{command, finish};

#[test]
fn the_runners_work_wherever_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let (written, moved) = (folder.path().join("a/b"), folder.path().join("it's $here"));
    assert_eq!(finish(command("scripts").arg(&written)).status, Some(0));
    fs::rename(written, &moved).unwrap();
    // With every shard finished, a runner needs its scheduler only to exist.
    fs::create_dir_all(folder.path().join("run/shards")).unwrap();
    for shard in 1..=2 {
        let count = format!("queens 8 --shard {shard}/2 --checkpoint run/shards/{shard}");
        assert_eq!(finish(command(&count).current_dir(&folder)).status, Some(0));
    }
    for name in ["sbatch", "parallel"] {
        let script =
            format!("printf '#!/bin/sh\\necho GNU parallel 20221122' >{name}; chmod +x {name}");
        finish(Command::new("sh").args(["-c", &script]).current_dir(&folder));
    }
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    for name in ["run-slurm", "run-parallel"] {
        let mut runner = Command::new(moved.join(name));
        runner.args(["run", "2", env!("CARGO_BIN_EXE_everyway"), "queens", "8"]);
        let run = finish(runner.current_dir(&folder).env("PATH", &path));
        assert_eq!(run.stdout, "92\n", "{run:?}");
    }
    assert!(finish(&mut Command::new(moved.join("lib/slurm-task"))).stderr.contains("$1"));
}

#[test]
fn only_our_own_scripts_are_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let write = |arguments| finish(command(arguments).current_dir(&folder));
    let (theirs, text) = (folder.path().join("run-slurm"), "#!/usr/bin/env bash\n# Mine.\n");
    fs::write(&theirs, text).unwrap();
    let run = write("scripts .");
    assert!(run.status == Some(2) && run.stderr.contains("--force"), "{run:?}");
    assert_eq!(fs::read_to_string(&theirs).unwrap(), text);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(write("scripts run-slurm").status, Some(2));
    assert_eq!([write("scripts . --force").status, write("scripts .").status], [Some(0); 2]);
    assert!(fs::read_to_string(&theirs).unwrap().contains("sbatch"));
}
