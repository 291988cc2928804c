//! Tells the program its commit and its compiler, for checkpoints and `--version`.

use std::path::Path;
use std::process::Command;

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .filter(|_| output.status.success())
        .map(|text| text.trim().into())
}

fn commit() -> Option<String> {
    // A package names its commit, and may have been unpacked inside another repository.
    if let Ok(facts) = std::fs::read_to_string(".cargo_vcs_info.json") {
        let commit = facts.split('"').skip_while(|&word| word != "sha1").nth(2)?.get(..12)?;
        return Some(format!(
            "{commit}{}",
            if facts.contains("\"dirty\": true") { "-dirty" } else { "" }
        ));
    }
    Path::new(".git").exists().then_some(())?;
    let log = output("git", &["rev-parse", "--git-path", "logs/HEAD"])
        .filter(|log| Path::new(log).exists());
    log.inspect(|log| println!("cargo::rerun-if-changed={log}"));
    output("git", &["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"])
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    let compiler = std::env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
    for (name, value) in [("COMMIT", commit()), ("COMPILER", compiler)] {
        println!("cargo::rustc-env=EVERYWAY_{name}={}", value.as_deref().unwrap_or("unknown"));
    }
}
