//! The `everyway` command.

// `build.rs` compiles this macro from `build/checkout.rs`.
extern crate everyway_checkout;

#[cfg(unix)]
use everyway::cli::allocator;

#[cfg(unix)]
#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator(|_| allocator::give_up());

fn main() -> std::process::ExitCode {
    everyway::cli::main(everyway_checkout::commit!())
}
