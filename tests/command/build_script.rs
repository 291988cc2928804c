//! `build.rs` and its macro, in a package of their own: the commit that they record, and what Cargo
//! compiles again.

use std::fs;
use std::path::Path;
use std::process::Command;

const MANIFEST: &str = r#"
package = { name = "toy", version = "0.1.0", edition = "2024" }
features = { default = ["cli"], cli = [] }
"#;

const MAIN: &str = r#"
extern crate everyway_checkout;
fn main() {
    print!("{}", everyway_checkout::commit!().unwrap_or(toy::COMMIT));
}
"#;

const LIBRARY: &str = r#"pub const COMMIT: &str = env!("EVERYWAY_PACKAGE_COMMIT");"#;

const COMMIT: &str = "-c user.name=test -c user.email=test@example.invalid commit -qam test";

#[track_caller]
fn run(folder: &Path, program: &str, arguments: &str) -> String {
    let mut command = Command::new(program);
    // In a hook, these would lead Git to the repository that is being tested, and Cargo to its build.
    for (name, _) in std::env::vars_os() {
        if ["GIT_", "CARGO_TARGET_DIR", "CARGO_BUILD_"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            command.env_remove(name);
        }
    }
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command.current_dir(folder).args(arguments.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Writes the package, and commits it.
fn repository(root: &Path) {
    let copies =
        ["build.rs", "build/checkout.rs"].map(|name| (name, fs::read_to_string(name).unwrap()));
    let own = [
        ("Cargo.toml", MANIFEST),
        ("src/main.rs", MAIN),
        ("src/lib.rs", LIBRARY),
        ("scripts/lib/task", ""),
        ("README.md", ""),
    ];
    for (name, text) in copies.into_iter().chain(own.map(|(name, text)| (name, text.into()))) {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    run(root, env!("CARGO"), "generate-lockfile --offline");
    for step in ["init", "add .", COMMIT] {
        run(root, "git", step);
    }
}

/// Builds the package. Returns the commit that it names, and the kinds of target that were compiled.
fn build(root: &Path) -> (String, Vec<String>) {
    let messages = run(root, env!("CARGO"), "build --locked --offline --message-format json");
    let messages = messages.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
    let compiled = messages.filter(|message| message["fresh"] == false);
    let kinds = compiled.map(|message| message["target"]["kind"][0].as_str().unwrap().into());
    (run(root, root.join("target/debug/toy").to_str().unwrap(), ""), kinds.collect())
}

fn edit(path: &Path) {
    fs::write(path, fs::read_to_string(path).unwrap() + "\n").unwrap();
}

#[test]
fn the_commit_is_dirty_exactly_while_a_source_differs_and_is_never_stale() {
    let temporary = tempfile::tempdir().unwrap();
    let root = temporary.path();
    repository(root);
    let git = |arguments: &str| run(root, "git", arguments);
    let compiled_for = |suffix: &str| {
        let (commit, compiled) = build(root);
        assert_eq!(commit, git("rev-parse HEAD")[..12].to_owned() + suffix);
        compiled
    };
    compiled_for("");
    edit(&root.join("README.md"));
    assert!(compiled_for("").is_empty());

    for name in ["src/lib.rs", "build.rs", "build/checkout.rs", "Cargo.toml", "Cargo.lock"] {
        edit(&root.join(name));
        compiled_for("-dirty");
        git(&format!("checkout {name}"));
        compiled_for("");
    }
    let script = &root.join("scripts/lib/task");
    fs::remove_file(script).unwrap();
    assert_eq!(compiled_for("-dirty"), ["bin"]);
    git("checkout scripts");
    assert_eq!(compiled_for(""), ["bin"]);

    let without_logs = "config core.logAllRefUpdates false";
    for before in ["status", "pack-refs --all", without_logs, "checkout --detach"] {
        git(before);
        if before == without_logs {
            fs::remove_dir_all(root.join(".git/logs")).unwrap();
            git("pack-refs --all");
        }
        edit(script);
        assert_eq!(compiled_for("-dirty"), ["bin"], "{before}");
        git(COMMIT);
        assert_eq!(compiled_for(""), ["bin"], "{before}");
        assert!(compiled_for("").is_empty(), "{before}");
    }
}

#[test]
fn a_package_names_its_own_commit_and_a_plain_folder_none() {
    let temporary = tempfile::tempdir().unwrap();
    let root = temporary.path();
    repository(root);
    let commit = run(root, "git", "rev-parse --short=12 HEAD");
    run(root, env!("CARGO"), "package --offline --no-verify");
    run(root, "tar", "-xf target/package/toy-0.1.0.crate");
    assert_eq!(build(&root.join("toy-0.1.0")).0, commit.trim());
    fs::remove_dir_all(root.join(".git")).unwrap();
    assert_eq!(build(root).0, "unknown");
}
