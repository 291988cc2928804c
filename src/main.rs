//! The `everyway` command.

fn main() -> std::process::ExitCode {
    everyway::cli::main()
}
