//! The macro `commit!()`, which gives `src/main.rs` and the Python module the commit of its checkout.
//!
//! It expands to an `Option<&str>`, beside an `include_bytes!` of each file on which that depends. So
//! Cargo compiles `src/main.rs` again when one of them changes, and leaves the library alone.

extern crate proc_macro;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

/// All that the program is made from. Its commit is "dirty" if one of them differs from it.
const SOURCES: [&str; 8] = [
    "src",
    "scripts",
    "build",
    "build.rs",
    "Cargo.toml",
    "Cargo.lock",
    "python/src",
    "python/everyway",
];

/// The commit of the checkout, or `None` for a package or any other plain folder.
#[cfg_attr(as_macro, proc_macro)]
pub fn commit(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let package = folder("CARGO_MANIFEST_DIR");
    // The Python module is a package in a folder of the project.
    let has_this_file = |folder: &&Path| folder.join("build/checkout.rs").exists();
    let root = package.ancestors().find(has_this_file).unwrap_or(&package);
    // A package may have been unpacked inside another repository.
    let is_checkout = root.join(".git").exists() && !root.join(".cargo_vcs_info.json").exists();
    let commit = is_checkout.then(|| describe(root)).flatten();
    let mut code = String::new();
    if is_checkout {
        let files = commit.as_ref().and_then(|_| files_to_watch(root));
        for file in files.unwrap_or_else(|| vec![file_that_is_always_new()]) {
            code += &format!("const _: &[u8] = include_bytes!({:?});", file.to_string_lossy());
        }
    }
    format!("{{ {code} {commit:?} }}").parse().expect("it is an expression")
}

fn folder(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect("Cargo sets it").into()
}

fn git(root: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").current_dir(root).args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
    Some(text.trim_end_matches('\n').into())
}

fn describe(root: &Path) -> Option<String> {
    let commit = git(root, &["rev-parse", "--short=12", "HEAD"])?;
    let changes = git(root, &[&["diff", "--numstat", "HEAD", "--"], &SOURCES[..]].concat())?;
    Some(commit + if changes.is_empty() { "" } else { "-dirty" })
}

/// The sources, and the files of Git that change when `HEAD` comes to mean another commit. `None` if
/// one is missing, since only a file that exists can be included.
fn files_to_watch(root: &Path) -> Option<Vec<PathBuf>> {
    let of_git = |name: &str| {
        let path = root.join(git(root, &["rev-parse", "--git-path", name])?);
        path.is_file().then_some(path)
    };
    // A reftable keeps even a detached `HEAD` in files that come and go.
    if of_git("reftable/tables.list").is_some() {
        return None;
    }
    let mut files = vec![of_git("HEAD")?];
    if let Some(branch) = git(root, &["symbolic-ref", "HEAD"]) {
        // A packed branch has no file until it moves, but its log grows then.
        files.push(of_git(&branch).or_else(|| of_git(&format!("logs/{branch}")))?);
    }
    let names = git(root, &[&["ls-files", "-z", "--with-tree=HEAD", "--"], &SOURCES[..]].concat())?;
    files.extend(names.split_terminator('\0').map(|name| root.join(name)));
    files.iter().all(|file| file.is_file()).then_some(files)
}

/// A file that is dated in the future, so that the macro is expanded at every build.
fn file_that_is_always_new() -> PathBuf {
    let path = folder("OUT_DIR").join("always-new");
    let future = SystemTime::now() + Duration::from_secs(3650 * 24 * 3600);
    File::create(&path).and_then(|file| file.set_modified(future)).expect("OUT_DIR is writable");
    path
}
