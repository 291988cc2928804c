//! The macro `commit!()` needs the `OUT_DIR` that only a package with a build script has.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}
