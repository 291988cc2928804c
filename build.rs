//! Tells the library its compiler and the commit of its package, and compiles the macro that tells the
//! command the commit of its checkout.
//!
//! Cargo compiles the library again whenever this script runs, so it reads nothing that a commit
//! changes. The macro is no crate of its own, so that the project stays one package.

use std::env::var;
use std::process::Command;

// Named here so that it is linted and formatted, and that an edit of it runs this script.
#[allow(dead_code)]
#[path = "build/checkout.rs"]
mod checkout;

fn rustc() -> Command {
    Command::new(var("RUSTC").expect("Cargo sets it"))
}

fn compiler() -> Option<String> {
    let output = rustc().arg("--version").output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().into())
}

fn package_commit() -> Option<String> {
    let facts = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let commit = facts.split('"').skip_while(|&word| word != "sha1").nth(2)?.get(..12)?;
    Some(commit.to_owned() + if facts.contains("\"dirty\": true") { "-dirty" } else { "" })
}

fn compile_macro() {
    let folder = var("OUT_DIR").expect("Cargo sets it") + "/macro";
    let mut rustc = rustc();
    rustc.args(["build/checkout.rs", "--crate-name=everyway_checkout", "--crate-type=proc-macro"]);
    rustc.args(["--edition=2024", "--cfg=as_macro", "--cap-lints=allow", "--out-dir", &folder]);
    if let Ok(linker) = var("RUSTC_LINKER")
        && var("HOST") == var("TARGET")
    {
        rustc.arg(format!("-Clinker={linker}"));
    }
    assert!(rustc.status().is_ok_and(|status| status.success()), "cannot run {rustc:?}");
    println!("cargo::rustc-link-search=crate={folder}");
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    for (name, value) in [("PACKAGE_COMMIT", package_commit()), ("COMPILER", compiler())] {
        println!("cargo::rustc-env=EVERYWAY_{name}={}", value.as_deref().unwrap_or("unknown"));
    }
    if var("CARGO_FEATURE_CLI").is_ok() {
        compile_macro();
    }
}
