//! The `everyway` command.

// `build.rs` compiles this macro from `build/checkout.rs`.
extern crate everyway_checkout;

#[cfg(unix)]
mod allocator;

fn main() -> std::process::ExitCode {
    everyway::cli::main(everyway_checkout::commit!())
}
