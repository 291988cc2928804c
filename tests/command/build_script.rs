//! `build.rs`, on a repository of its own: the commit that it records, and what it has Cargo watch.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCES: [&str; 5] =
    ["src/lib.rs", "scripts/lib/task", "build.rs", "Cargo.toml", "Cargo.lock"];

#[track_caller]
fn run(folder: &Path, program: impl AsRef<Path>, arguments: &str) -> String {
    let mut command = Command::new(program.as_ref());
    // In a hook, these would lead Git to the repository that is being tested.
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("GIT_") {
            command.env_remove(name);
        }
    }
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command.current_dir(folder).args(arguments.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The name and the bytes of every file at or under `path`.
fn contents(path: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| contents(&entry.unwrap().path())).collect(),
        Err(_) => vec![(path.into(), fs::read(path).ok())],
    }
}

#[test]
fn the_commit_is_dirty_exactly_while_a_source_differs_and_is_never_stale() {
    let temporary = tempfile::tempdir().unwrap();
    let (script, root) = (temporary.path().join("build"), &temporary.path().join("repository"));
    fs::copy("build.rs", temporary.path().join("build.rs")).unwrap();
    run(temporary.path(), "rustc", "--edition 2024 build.rs");
    for name in SOURCES.into_iter().chain(["README.md"]) {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), "").unwrap();
    }
    let git = |arguments: &str| run(root, "git", arguments);
    let commit = "-c user.name=test -c user.email=test@example.invalid commit -qam test";
    for step in ["init", "config core.logAllRefUpdates false", "add .", commit] {
        git(step);
    }

    // Like Cargo, this runs the script again only if something that it watches has changed.
    let watched = |output: &str| {
        let paths = output.lines().filter_map(|line| line.strip_prefix("cargo::rerun-if-changed="));
        Vec::from_iter(paths.flat_map(|path| contents(&root.join(path))))
    };
    let mut output = run(root, &script, "");
    let mut seen = watched(&output);
    let mut assert_records = |suffix: &str| {
        if watched(&output) != seen {
            output = run(root, &script, "");
            seen = watched(&output);
        }
        let line = format!("EVERYWAY_COMMIT={}{suffix}\n", &git("rev-parse HEAD")[..12]);
        assert!(output.contains(&line), "{line}{output}");
    };

    fs::write(root.join("README.md"), "edited").unwrap();
    for name in SOURCES {
        fs::write(root.join(name), "edited").unwrap();
        assert_records("-dirty");
        git(&format!("checkout {name}"));
        assert_records("");
    }
    for (text, before) in [("1", "status"), ("2", "pack-refs --all"), ("3", "checkout --detach")] {
        git(before);
        fs::write(root.join("Cargo.toml"), text).unwrap();
        assert_records("-dirty");
        git(commit);
        assert_records("");
    }
}
