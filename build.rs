//! Tells the program its commit and its compiler, for checkpoints and `--version`.

use std::path::Path;
use std::process::Command;

/// All that the program is made from. Its commit is "dirty" if one of them differs from it, and Cargo
/// runs this script again when one of them changes.
const SOURCES: [&str; 5] = ["src", "scripts", "build.rs", "Cargo.toml", "Cargo.lock"];

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .filter(|_| output.status.success())
        .map(|text| text.trim().into())
}

fn watch(path: &Path) {
    // Cargo would run the script at every build for a path that does not exist.
    if path.exists() {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}

/// Watches the files of Git that change when `HEAD` comes to mean another commit.
fn watch_head() {
    let path_of = |name: &str| output("git", &["rev-parse", "--git-path", name]);
    for path in ["HEAD", "reftable"].into_iter().filter_map(path_of) {
        watch(Path::new(&path));
    }
    if let Some(branch) = output("git", &["symbolic-ref", "HEAD"]).and_then(|name| path_of(&name)) {
        // A packed branch has no file until it moves.
        Path::new(&branch).ancestors().find(|path| path.exists()).into_iter().for_each(watch);
    }
}

/// The commit, and whether the sources differ from it.
fn commit() -> Option<(String, bool)> {
    // A package names its commit, and may have been unpacked inside another repository.
    if let Ok(facts) = std::fs::read_to_string(".cargo_vcs_info.json") {
        let commit = facts.split('"').skip_while(|&word| word != "sha1").nth(2)?.get(..12)?;
        return Some((commit.into(), facts.contains("\"dirty\": true")));
    }
    Path::new(".git").exists().then_some(())?;
    watch_head();
    let commit = output("git", &["rev-parse", "--short=12", "HEAD"])?;
    let changes = output("git", &[&["diff", "--numstat", "HEAD", "--"], &SOURCES[..]].concat())?;
    Some((commit, !changes.is_empty()))
}

fn main() {
    SOURCES.map(Path::new).into_iter().for_each(watch);
    let commit = commit().map(|(commit, is_dirty)| commit + if is_dirty { "-dirty" } else { "" });
    let compiler = std::env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
    for (name, value) in [("COMMIT", commit), ("COMPILER", compiler)] {
        println!("cargo::rustc-env=EVERYWAY_{name}={}", value.as_deref().unwrap_or("unknown"));
    }
}
