//! The `everyway` command.

#[cfg(unix)]
mod allocator;

fn main() -> std::process::ExitCode {
    everyway::cli::main()
}
